//! The controllers: one action set, bound for each common kind.

use openxr as xr;

use super::Asking;
use super::space::{Coasting, Floor};
use crate::error::Result;
use crate::feedback::Pulse;
use crate::input::{Controls, Key};

const HANDS: [&str; 2] = ["/user/hand/left", "/user/hand/right"];
const BUTTONS: [(Key, &str); 6] = [
    (Key::Primary, "primary"),
    (Key::Secondary, "secondary"),
    (Key::Confirm, "confirm"),
    (Key::Back, "back"),
    (Key::Stick, "stick"),
    (Key::Menu, "menu"),
];
/// Each kind of controller, with its inputs for the buttons above, on the left hand and on the right. A dash is none.
const PROFILES: [(&str, [[&str; 6]; 2]); 5] = [
    (
        "oculus/touch_controller",
        [
            ["trigger/value", "squeeze/value", "x/click", "y/click", "thumbstick/click", "menu/click"],
            ["trigger/value", "squeeze/value", "a/click", "b/click", "thumbstick/click", "-"],
        ],
    ),
    (
        "valve/index_controller",
        [
            ["trigger/value", "squeeze/value", "a/click", "-", "thumbstick/click", "b/click"],
            ["trigger/value", "squeeze/value", "a/click", "b/click", "thumbstick/click", "-"],
        ],
    ),
    (
        "htc/vive_controller",
        [
            ["trigger/value", "squeeze/click", "-", "-", "trackpad/click", "menu/click"],
            ["trigger/value", "squeeze/click", "trackpad/click", "menu/click", "-", "-"],
        ],
    ),
    (
        "microsoft/motion_controller",
        [
            ["trigger/value", "squeeze/click", "trackpad/click", "-", "thumbstick/click", "menu/click"],
            ["trigger/value", "squeeze/click", "trackpad/click", "menu/click", "thumbstick/click", "-"],
        ],
    ),
    (
        "khr/simple_controller",
        [["-", "-", "select/click", "-", "-", "menu/click"], ["-", "-", "select/click", "menu/click", "-", "-"]],
    ),
];

pub struct Hands {
    spaces: Vec<xr::Space>,
    coasting: [Coasting; 2],
    buttons: Vec<xr::Action<bool>>,
    buzz: xr::Action<xr::Haptic>,
    set: xr::ActionSet,
    paths: Vec<xr::Path>,
}

impl Hands {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self> {
        Self::bind(session).asking("binding the controllers")
    }

    pub fn read(&mut self, session: &xr::Session<xr::Vulkan>, floor: &Floor, time: xr::Time) -> Result<Controls> {
        session.sync_actions(&[(&self.set).into()]).asking("reading the controllers")?;
        let mut controls = Controls::default();
        for (side, space) in self.spaces.iter().enumerate() {
            controls.hands[side] = self.coasting[side].follow(floor.locate(space, time)?, time.as_nanos());
        }
        for ((key, _), action) in BUTTONS.iter().zip(&self.buttons) {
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
            BUTTONS.iter().map(|(_, name)| set.create_action(name, name, &[])).collect::<xr::Result<Vec<_>>>()?;

        for (profile, inputs) in PROFILES {
            let mut bindings = Vec::new();
            for (hand, inputs) in HANDS.into_iter().zip(inputs) {
                let path = |part: &str| instance.string_to_path(&format!("{hand}/{part}"));
                bindings.extend([
                    xr::Binding::new(&grip, path("input/grip/pose")?),
                    xr::Binding::new(&buzz, path("output/haptic")?),
                ]);
                for (input, action) in inputs.into_iter().zip(&buttons).filter(|(input, _)| *input != "-") {
                    bindings.push(xr::Binding::new(action, path(&format!("input/{input}"))?));
                }
            }
            let path = instance.string_to_path(&format!("/interaction_profiles/{profile}"))?;
            // A runtime may refuse controllers that it does not have.
            if let Err(code) = instance.suggest_interaction_profile_bindings(path, &bindings) {
                tracing::warn!("no bindings for {profile}: {code}");
            }
        }
        session.attach_action_sets(&[&set])?;
        let spaces = paths
            .iter()
            .map(|&hand| grip.create_space(session, hand, xr::Posef::IDENTITY))
            .collect::<xr::Result<_>>()?;
        Ok(Self { spaces, coasting: Default::default(), buttons, buzz, set, paths })
    }
}
