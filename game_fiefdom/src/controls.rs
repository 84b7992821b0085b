//! What the keys, the mouse and a gamepad mean.

use firn_engine::app::PlayerSettings;
use firn_engine::input::{Input, Key};
use firn_engine::render::pixel::PixelCamera;
use glam::vec2;

use crate::camera::Camera;
use crate::life::Orders;
use crate::presets::{Air, Preset};

/// The actions that can be rebound, each with its default key.
pub const ACTIONS: [(Key, &str); 17] = [
    (Key::W, "up"),
    (Key::A, "left"),
    (Key::S, "down"),
    (Key::D, "right"),
    (Key::Shift, "run"),
    (Key::Space, "shovel"),
    (Key::B, "snowball"),
    (Key::F, "door"),
    (Key::Q, "turn left"),
    (Key::E, "turn right"),
    (Key::Z, "zoom in"),
    (Key::X, "zoom out"),
    (Key::T, "time-lapse"),
    (Key::P, "pause"),
    (Key::C, "screenshot"),
    (Key::K, "save"),
    (Key::L, "load"),
];
const PRESET_KEYS: [Key; 6] = [Key::One, Key::Two, Key::Three, Key::Four, Key::Five, Key::Six];
/// The right stick turns the camera once it is pushed this far, in radians a tick.
const FLICK: f32 = 0.02;

/// Returns the line of keys at the foot of the screen.
pub fn hints(settings: &PlayerSettings, is_driving: bool) -> String {
    let hint = |(keys, action): &(&[Key], &str)| {
        keys.iter().map(|&key| settings.label(key) + " ").collect::<String>() + action
    };
    let of_mode: &[(&[Key], _)] = match is_driving {
        true => &[(&[Key::W, Key::S], "pedals"), (&[Key::A, Key::D], "steer"), (&[Key::F], "get out")],
        false => &[
            (&[Key::W, Key::A, Key::S, Key::D], "walk"),
            (&[Key::Shift], "run"),
            (&[Key::Space], "shovel"),
            (&[Key::B], "snowball"),
            (&[Key::F], "get in"),
        ],
    };
    let shared: [(&[Key], _); 4] =
        [(&[Key::Q, Key::E], "turn"), (&[Key::Z, Key::X], "zoom"), (&[Key::P], "pause"), (&[], "1–6 weather")];
    of_mode.iter().chain(&shared).map(hint).collect::<Vec<_>>().join(" · ")
}

/// Reads the player's orders. `has_mouse` is false while the panel has it.
pub fn orders(input: &Input, view: &PixelCamera, has_mouse: bool) -> Orders {
    let keys = vec2(
        input.axis(&[Key::A, Key::Left], &[Key::D, Key::Right]),
        input.axis(&[Key::W, Key::Up], &[Key::S, Key::Down]),
    );
    let stick = keys + input.controls().walk;
    // A gamepad's triggers are its pedals. With a mouse about, they are the mouse's buttons.
    let triggers =
        if input.controls().pointer.is_none() { input.axis(&[Key::Secondary], &[Key::Primary]) } else { 0.0 };
    let pressed = |keys: &[Key]| keys.iter().any(|&key| input.pressed(key));
    Orders {
        walk: view.over_ground(stick.clamp_length_max(1.0)),
        drive: vec2(stick.x, triggers - stick.y),
        run: input.held(Key::Shift) || input.held(Key::Stick) || input.held(Key::Secondary),
        shovel: input.held(Key::Space) || (input.held(Key::Primary) && has_mouse),
        door: pressed(&[Key::F, Key::Enter, Key::Confirm]),
        snowball: pressed(&[Key::B, Key::Back]),
    }
}

pub fn move_camera(input: &Input, camera: &mut Camera, has_mouse: bool) {
    let step = |less, more| f32::from(input.pressed(more)) - f32::from(input.pressed(less));
    let controls = input.controls();
    let flick = if controls.look.x.abs() > FLICK && !camera.is_turning() { controls.look.x.signum() } else { 0.0 };
    camera.turn(step(Key::Q, Key::E) + flick);
    camera
        .zoom((step(Key::X, Key::Z) + if has_mouse { controls.wheel.round().clamp(-1.0, 1.0) } else { 0.0 }) as isize);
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
