//! What the keys, the mouse and a gamepad mean.

use firn_city::sandbox::Pointer;
use firn_engine::app::PlayerSettings;
use firn_engine::input::{Controls, Input, Key};
use firn_engine::render::pixel::PixelCamera;
use glam::{UVec2, vec2};

use crate::camera::Camera;
use crate::life::Orders;
use crate::presets::{Air, Preset};

/// The actions that can be rebound, each with its default key.
pub const ACTIONS: [(Key, &str); 23] = [
    (Key::W, "up"),
    (Key::A, "left"),
    (Key::S, "down"),
    (Key::D, "right"),
    (Key::Shift, "run"),
    (Key::Space, "shovel"),
    (Key::B, "snowball"),
    (Key::F, "door"),
    (Key::G, "tool, blade"),
    (Key::Y, "turn, salt"),
    (Key::U, "undo"),
    (Key::J, "map"),
    (Key::Q, "turn left"),
    (Key::E, "turn right"),
    (Key::Z, "zoom in"),
    (Key::X, "zoom out"),
    (Key::T, "time-lapse"),
    (Key::P, "pause"),
    (Key::C, "screenshot"),
    (Key::V, "clip"),
    (Key::H, "film"),
    (Key::K, "save"),
    (Key::L, "load"),
];
/// What a gamepad has for each of these keys.
const PAD_NAMES: [(Key, &str); 12] = [
    (Key::Shift, "LT"),
    (Key::Space, "RT"),
    (Key::B, "B"),
    (Key::Escape, "B"),
    (Key::F, "A"),
    (Key::G, "LB RB"),
    (Key::Y, "X"),
    (Key::U, "Y"),
    (Key::J, "Select"),
    (Key::Tab, "Start"),
    (Key::Q, "D-pad"),
    (Key::W, "left stick"),
];
const PRESET_KEYS: [Key; 6] = [Key::One, Key::Two, Key::Three, Key::Four, Key::Five, Key::Six];
/// The right stick turns the camera once it is pushed this far, in radians a tick.
const FLICK: f32 = 0.02;
/// A key or a button turns a thing as far as this many notches of the wheel.
const NOTCHES_PER_PRESS: f32 = 3.0;

/// Names the keys as the player's keyboard or gamepad has them.
pub struct KeyNames {
    pub settings: PlayerSettings,
    pub is_for_pad: bool,
}

impl KeyNames {
    /// It is empty for a key that a gamepad has no button for.
    pub fn of(&self, key: Key) -> String {
        if self.is_for_pad {
            return PAD_NAMES.iter().find(|entry| entry.0 == key).map_or("", |entry| entry.1).into();
        }
        self.settings.label(key)
    }

    pub fn panning(&self) -> &'static str {
        if self.is_for_pad { "LT + right stick" } else { "right-drag" }
    }

    /// Returns the line of keys at the foot of the screen, while no tool is in hand.
    pub fn hints(&self, is_driving: bool, has_blade: bool) -> String {
        use Key::*;
        let mut hints: Vec<(&[Key], &str)> = match is_driving {
            true if self.is_for_pad => vec![(&[Space, Shift], "pedals"), (&[W], "steer"), (&[F], "get out")],
            true => vec![(&[W, S], "pedals"), (&[A, D], "steer"), (&[F], "get out")],
            false => vec![
                (&[W, A, S, D], "walk"),
                (&[Shift], "run"),
                (&[Space], "shovel"),
                (&[B], "snowball"),
                (&[Y], "salt"),
            ],
        };
        if has_blade {
            hints.extend([
                (if self.is_for_pad { &[U][..] } else { &[Space] }, "lift blade"),
                (&[G], "angle it"),
                (&[Y], "salt"),
            ]);
        }
        hints.extend([(&[Q, E][..], "turn"), (&[Z, X], "zoom"), (&[P], "pause")]);
        let hint = |(keys, action): (&[Key], &str)| {
            let names: Vec<_> = keys.iter().map(|&key| self.of(key)).filter(|name| !name.is_empty()).collect();
            let action = if self.is_for_pad && keys == [Q, E] { "turn, zoom" } else { action };
            (!names.is_empty()).then(|| format!("{} {action}", names.join(" ")))
        };
        let panning = (!is_driving).then(|| format!("{} look around", self.panning()));
        hints.into_iter().filter_map(hint).chain(panning).collect::<Vec<_>>().join(" · ")
    }
}

/// Makes Ctrl+Z undo, wherever the player's keyboard has its Z. It is for the controls as they come from the window.
pub fn translate_undo(controls: &mut Controls, settings: &PlayerSettings) {
    let z = controls.held.iter().copied().find(|&key| controls.layout.label(key) == "Z");
    if let Some(z) = z.filter(|_| controls.held.contains(&Key::Control)) {
        controls.held.remove(&z);
        controls.held.insert(settings.key_for(Key::U));
    }
}

pub fn any_pressed(input: &Input, keys: &[Key]) -> bool {
    keys.iter().any(|&key| input.pressed(key))
}

/// Returns the steps along the toolbar, or of the blade's angle, that are asked for.
pub fn steps(input: &Input) -> isize {
    let of_key = isize::from(input.pressed(Key::G)) * if input.held(Key::Shift) { -1 } else { 1 };
    of_key + isize::from(input.pressed(Key::RightBumper)) - isize::from(input.pressed(Key::LeftBumper))
}

/// Reads the player's orders. `has_mouse` is false while the panel has it.
pub fn orders(input: &Input, (view, screen): (&PixelCamera, UVec2), has_mouse: bool, has_tool: bool) -> Orders {
    let controls = input.controls();
    let keys = vec2(
        input.axis(&[Key::A, Key::Left], &[Key::D, Key::Right]),
        input.axis(&[Key::W, Key::Up], &[Key::S, Key::Down]),
    );
    let stick = keys + controls.walk;
    // A gamepad's triggers are its pedals. With a mouse about, they are the mouse's buttons.
    let triggers = if controls.pointer.is_none() { input.axis(&[Key::Secondary], &[Key::Primary]) } else { 0.0 };
    let pointer = controls.pointer.filter(|_| has_mouse).map(|at| Pointer {
        ray: view.ray(screen, at * screen.y as f32),
        is_down: input.held(Key::Primary),
        notches: controls.wheel.clamp(-6.0, 6.0)
            + f32::from(any_pressed(input, &[Key::Y, Key::West])) * NOTCHES_PER_PRESS,
    });
    Orders {
        walk: view.over_ground(stick.clamp_length_max(1.0)),
        drive: vec2(stick.x, triggers - stick.y),
        run: input.held(Key::Shift) || input.held(Key::Stick) || input.held(Key::Secondary),
        shovel: input.held(Key::Space) || (input.held(Key::Primary) && has_mouse && !has_tool),
        door: any_pressed(input, &[Key::F, Key::Enter, Key::Confirm]),
        snowball: any_pressed(input, &[Key::B, Key::Back]),
        salt: (input.held(Key::Y) || input.held(Key::West)) && !has_tool,
        lift_blade: any_pressed(input, &[Key::Space, Key::North]),
        angle_blade: steps(input),
        pointer,
    }
}

/// Turns and zooms the camera. `has_wheel` is false while the wheel does something else.
pub fn move_camera(input: &Input, camera: &mut Camera, has_wheel: bool) {
    let step =
        |less: [Key; 2], more: [Key; 2]| f32::from(any_pressed(input, &more)) - f32::from(any_pressed(input, &less));
    let controls = input.controls();
    let is_flicked = controls.look.x.abs() > FLICK && !camera.is_turning() && !input.held(Key::Secondary);
    let flick = if is_flicked { controls.look.x.signum() } else { 0.0 };
    camera.turn(step([Key::Q, Key::PadLeft], [Key::E, Key::PadRight]) + flick);
    let wheel = if has_wheel { controls.wheel.round().clamp(-1.0, 1.0) } else { 0.0 };
    camera.zoom((step([Key::X, Key::PadDown], [Key::Z, Key::PadUp]) + wheel) as isize);
}

pub fn preset(input: &Input) -> Option<Preset> {
    PRESET_KEYS.iter().zip(Preset::NAMED).find(|(key, _)| input.pressed(**key)).map(|(_, (preset, _))| preset)
}

/// Steps from sleet to rain, to freezing rain, and round again.
pub fn next_wet(air: Option<Air>) -> Air {
    let [sleet, rain, ice] =
        [(0.5, 4.0), (7.0, 6.0), (-2.0, 4.0)].map(|(celsius, mm)| Air::falling(celsius, mm, vec2(1.5, 0.0)));
    match air {
        Some(air) if air == sleet => rain,
        Some(air) if air == rain => Air { freezing_rain: true, ..ice },
        _ => sleet,
    }
}
