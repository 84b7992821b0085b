//! Any gamepads that are plugged in, all acting as one.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use crate::input::{Controls, Key};

const TURN_RADIANS_PER_SECOND: f32 = 2.4;
const BUTTONS: [(Button, Key); 16] = [
    (Button::RightTrigger2, Key::Primary),
    (Button::LeftTrigger2, Key::Secondary),
    (Button::South, Key::Confirm),
    (Button::East, Key::Back),
    (Button::LeftThumb, Key::Stick),
    (Button::RightThumb, Key::Stick),
    (Button::Start, Key::Menu),
    (Button::Select, Key::Select),
    (Button::West, Key::West),
    (Button::North, Key::North),
    (Button::LeftTrigger, Key::LeftBumper),
    (Button::RightTrigger, Key::RightBumper),
    (Button::DPadUp, Key::PadUp),
    (Button::DPadDown, Key::PadDown),
    (Button::DPadLeft, Key::PadLeft),
    (Button::DPadRight, Key::PadRight),
];

pub struct Gamepads(Gilrs);

impl Gamepads {
    pub fn open() -> Option<Self> {
        Gilrs::new().inspect_err(|cause| tracing::warn!("playing without gamepads: {cause}")).ok().map(Self)
    }

    pub fn add_to(&mut self, controls: &mut Controls, seconds: f32) {
        let events = std::iter::from_fn(|| self.0.next_event());
        let tapped: Vec<_> = events
            .filter_map(|event| if let EventType::ButtonPressed(button, _) = event.event { Some(button) } else { None })
            .collect();
        for (_, pad) in self.0.gamepads() {
            let stick = |right, up| Vec2::new(pad.value(right), -pad.value(up));
            let sticks = [stick(Axis::LeftStickX, Axis::LeftStickY), stick(Axis::RightStickX, Axis::RightStickY)];
            apply(controls, sticks, |button| pad.is_pressed(button) || tapped.contains(&button), seconds);
        }
    }
}

fn apply(controls: &mut Controls, [left, right]: [Vec2; 2], is_down: impl Fn(Button) -> bool, seconds: f32) {
    controls.held.extend(BUTTONS.into_iter().filter(|&(button, _)| is_down(button)).map(|(_, key)| key));
    controls.walk = (controls.walk + left).clamp_length_max(1.0);
    // Squared, for fine aim near the middle.
    controls.look += right * right.length() * TURN_RADIANS_PER_SECOND * seconds;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sticks_and_buttons_add_to_the_mouse_and_keys() {
        let mut controls = Controls { look: Vec2::Y, ..Controls::default() };
        apply(&mut controls, [Vec2::ONE, Vec2::X * 0.5], |button| button == Button::RightTrigger2, 0.5);
        assert!(controls.held == [Key::Primary].into());
        assert!(controls.walk.is_normalized());
        assert!(controls.look.abs_diff_eq(Vec2::new(0.3, 1.0), 1e-6));
    }
}
