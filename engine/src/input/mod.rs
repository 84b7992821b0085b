//! What the player is doing, as plain data that can be recorded.

mod hand;
mod layout;
#[doc(hidden)]
pub mod lifecycle;
mod pad_pointer;
mod wearing;

use std::collections::BTreeSet;

use glam::Vec2;
pub use hand::{ShakyHands, aim_of, grip_of};
pub use layout::KeyboardLayout;
pub use pad_pointer::PadPointer;
use serde::{Deserialize, Serialize};

use crate::math::Pose;

/// Nothing that is tracked can be further than this from the origin, even in a world.
const MAX_DISTANCE_M: f32 = 32_000.0;

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key by its place on a US keyboard, so WASD is the same shape in every layout, or a button.
        /// [`Controls::layout`] has its name for hints.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each is named for its key")]
        pub enum Key {
            $($key,)*
            /// The left mouse button, a gamepad's right trigger, or either hand's trigger.
            Primary,
            /// The right mouse button, a gamepad's left trigger, or either hand's grip.
            Secondary,
            /// A gamepad's south button, a Touch controller's A or X, or a simple one's select.
            Confirm,
            /// A gamepad's east button, a Touch controller's B or Y, or a simple one's menu.
            Back,
            /// A click of any thumbstick.
            Stick,
            /// A gamepad's start, or the left Touch controller's menu.
            Menu,
            /// A gamepad's select.
            Select,
            /// A gamepad's west button.
            West,
            /// A gamepad's north button.
            North,
            LeftBumper,
            RightBumper,
            /// This and the next three are a gamepad's directional pad.
            PadUp,
            PadDown,
            PadLeft,
            PadRight,
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    One Two Three Four Five Six
    Up Down Left Right Space Enter Escape Tab Shift Control F3
}

/// Everything that the player can move or press, as it stands for one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Controls {
    /// A tap that is shorter than a tick is held for one.
    pub held: BTreeSet<Key>,
    /// What is printed on the player's keys. It is not recorded, so use it only for hints.
    #[serde(skip)]
    pub layout: KeyboardLayout,
    /// The pose between the eyes, above the middle of the floor. It is `None` if the head is not tracked.
    #[serde(skip_serializing_if = "is_default")]
    pub head: Option<Pose>,
    /// The hands, left and right, as OpenXR's grip pose: −z runs through the fist toward the thumb.
    /// [`aim_of`] gives the way that the controller points.
    #[serde(skip_serializing_if = "is_default")]
    pub hands: [Option<Pose>; 2],
    /// The radians that the mouse or the right stick has turned in this tick, rightward and downward.
    #[serde(skip_serializing_if = "is_default")]
    pub look: Vec2,
    /// A gamepad's left stick, rightward and backward.
    #[serde(skip_serializing_if = "is_default")]
    pub walk: Vec2,
    /// The mouse's pointer, from the screen's top left corner and in screen heights. `None` if it
    /// is elsewhere, or held for looking around.
    #[serde(skip_serializing_if = "is_default")]
    pub pointer: Option<Vec2>,
    /// The notches that the mouse's wheel has turned in this tick, away from the player.
    #[serde(skip_serializing_if = "is_default")]
    pub wheel: f32,
    /// What was typed in this tick, in the player's own layout, if the game [wants text](crate::app::Game::wants_text).
    /// A backspace is U+0008.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: String,
    /// The player is busy with something else, so the game should pause.
    #[serde(skip_serializing_if = "is_default")]
    pub unfocused: bool,
    /// The floor's origin has moved, so the poses have jumped although the player has not.
    #[serde(skip_serializing_if = "is_default")]
    pub recentred: bool,
    /// The last player has gone, and the next is not ready. See
    /// [`Game::TURNOVER_SECONDS`](crate::app::Game::TURNOVER_SECONDS).
    #[serde(skip_serializing_if = "is_default")]
    pub vacant: bool,
}

/// The controls during one tick, and what has changed since the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    controls: Controls,
    held_before: BTreeSet<Key>,
}

impl Controls {
    /// Returns it without what is not a number, or not a pose, such as the zeros of a lost controller.
    pub(crate) fn sanitised(self) -> Self {
        let real = |pose: Option<Pose>| {
            pose.filter(|pose| pose.position.length() <= MAX_DISTANCE_M && pose.orientation.is_normalized())
        };
        let finite = |way: Vec2| if way.is_finite() { way } else { Vec2::ZERO };
        Self {
            head: real(self.head),
            hands: self.hands.map(real),
            look: finite(self.look),
            walk: finite(self.walk),
            pointer: self.pointer.filter(|at| at.is_finite()),
            wheel: finite(Vec2::X * self.wheel).x,
            ..self
        }
    }
}

impl Input {
    /// Returns the input of the tick after this one. A pose that is not a real one counts as untracked.
    pub fn then(&self, controls: Controls) -> Self {
        Self { controls: controls.sanitised(), held_before: self.controls.held.clone() }
    }

    /// Returns the controls as they stand.
    pub fn controls(&self) -> &Controls {
        &self.controls
    }

    /// Returns whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.controls.held.contains(&key)
    }

    /// Returns whether the key went down in this tick.
    pub fn pressed(&self, key: Key) -> bool {
        self.held(key) && !self.held_before.contains(&key)
    }

    /// Returns −1, 0 or 1, by which side has a key down.
    pub fn axis(&self, negative: &[Key], positive: &[Key]) -> f32 {
        let side = |keys: &[Key]| f32::from(keys.iter().any(|&key| self.held(key)));
        side(positive) - side(negative)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
