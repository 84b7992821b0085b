//! The controllers: one action set, bound for Touch and for the simple controller.

use openxr as xr;

use super::{Asking, located};
use crate::error::Result;
use crate::feedback::Pulse;
use crate::input::{Controls, Key};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
const PROFILES: [&str; 2] =
    ["/interaction_profiles/oculus/touch_controller", "/interaction_profiles/khr/simple_controller"];

/// Each button's action, and for each profile, its input on each hand.
type Button = (Key, &'static str, [[Option<&'static str>; 2]; 2]);
const BUTTONS: [Button; 6] = [
    (Key::Primary, "primary", [[Some("trigger/value"); 2], [None; 2]]),
    (Key::Secondary, "secondary", [[Some("squeeze/value"); 2], [None; 2]]),
    (Key::Confirm, "confirm", [[Some("x/click"), Some("a/click")], [Some("select/click"); 2]]),
    (Key::Back, "back", [[Some("y/click"), Some("b/click")], [Some("menu/click"); 2]]),
    (Key::Stick, "stick", [[Some("thumbstick/click"); 2], [None; 2]]),
    (Key::Menu, "menu", [[Some("menu/click"), None], [None; 2]]),
];

pub struct Hands {
    spaces: Vec<xr::Space>,
    buttons: Vec<xr::Action<bool>>,
    buzz: xr::Action<xr::Haptic>,
    set: xr::ActionSet,
    paths: Vec<xr::Path>,
}

impl Hands {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self> {
        Self::bind(session).asking("binding the controllers")
    }

    pub fn read(&self, session: &xr::Session<xr::Vulkan>, floor: &xr::Space, time: xr::Time) -> Result<Controls> {
        session.sync_actions(&[(&self.set).into()]).asking("reading the controllers")?;
        let mut controls = Controls::default();
        for (hand, space) in controls.hands.iter_mut().zip(&self.spaces) {
            *hand = located(space, floor, time)?;
        }
        for ((key, ..), action) in BUTTONS.iter().zip(&self.buttons) {
            let state = action.state(session, xr::Path::NULL).asking("reading a button")?;
            controls.held.extend(state.current_state.then_some(*key));
        }
        Ok(controls)
    }

    pub fn pulse(&self, session: &xr::Session<xr::Vulkan>, Pulse { hand, strength, seconds }: Pulse) -> Result<()> {
        let Some(&path) = self.paths.get(hand) else { return Ok(()) };
        let buzz =
            xr::HapticVibration::new().amplitude(strength).duration(xr::Duration::from_nanos((seconds * 1e9) as i64));
        self.buzz
            .apply_feedback(session, path, &buzz.frequency(xr::FREQUENCY_UNSPECIFIED))
            .asking("buzzing a controller")
    }

    fn bind(session: &xr::Session<xr::Vulkan>) -> xr::Result<Self> {
        let instance = session.instance();
        let paths = HANDS.iter().map(|hand| instance.string_to_path(hand)).collect::<xr::Result<Vec<_>>>()?;
        let set = instance.create_action_set("play", "Play", 0)?;
        let grip = set.create_action::<xr::Posef>("grip", "Hand", &paths)?;
        let buzz = set.create_action::<xr::Haptic>("buzz", "Vibration", &paths)?;
        let buttons =
            BUTTONS.iter().map(|(_, name, _)| set.create_action(name, name, &[])).collect::<xr::Result<Vec<_>>>()?;

        for (index, profile) in PROFILES.into_iter().enumerate() {
            let mut bindings = Vec::new();
            for (side, hand) in HANDS.into_iter().enumerate() {
                let path = |part: &str| instance.string_to_path(&format!("{hand}/{part}"));
                bindings.extend([
                    xr::Binding::new(&grip, path("input/grip/pose")?),
                    xr::Binding::new(&buzz, path("output/haptic")?),
                ]);
                for ((.., inputs), action) in BUTTONS.iter().zip(&buttons) {
                    if let Some(input) = inputs[index][side] {
                        bindings.push(xr::Binding::new(action, path(&format!("input/{input}"))?));
                    }
                }
            }
            instance.suggest_interaction_profile_bindings(instance.string_to_path(profile)?, &bindings)?;
        }
        session.attach_action_sets(&[&set])?;
        let spaces = paths
            .iter()
            .map(|&hand| grip.create_space(session, hand, xr::Posef::IDENTITY))
            .collect::<xr::Result<_>>()?;
        Ok(Self { spaces, buttons, buzz, set, paths })
    }
}
