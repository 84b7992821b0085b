//! The numbers that set the game's size, pace and light.

use firn_engine::render::{Lamp, Lighting, RenderSettings};
use glam::{Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::Difficulty;

/// The player starts at the origin and faces north, toward the house.
pub const YARD: [Vec2; 2] = [vec2(-1.8, -2.2), vec2(1.8, 1.4)];
pub const PLAY_AREA_HALF_M: f32 = 1.0;
pub const CELL_M: f32 = 0.02;
pub const FENCE_M: f32 = 0.72;

pub const USUAL_EYE_HEIGHT_M: f32 = 1.65;
pub const EYE_HEIGHTS_M: [f32; 2] = [1.0, 2.1];

pub const INTRO_SECONDS: f32 = 6.0;
/// The music races for these last ones, or for the last third of a short round.
pub const HURRY_SECONDS: f32 = 20.0;
/// A gift pops out once this much of it is clear.
pub const FREED_EXPOSURE: f32 = 0.65;
/// A smaller scoop does not count as a stroke.
pub const MIN_STROKE_M3: f64 = 0.003;

pub const LANTERN: Vec3 = vec3(-1.68, 1.0, -1.3);
pub const DOOR_LAMP: Vec3 = vec3(-2.7, 1.9, -4.7);
pub const STREET_LAMP: Vec3 = vec3(8.2, 3.3, -6.5);
pub const TO_MOON: Vec3 = vec3(0.62, 0.47, -0.63);
pub const VIEW_HEIGHT_RADIANS: f32 = 1.25;

/// Returns how many gifts are buried, and how deep the snow lies.
pub fn burial(difficulty: Difficulty) -> (usize, f32) {
    match difficulty {
        Difficulty::Easy => (7, 0.3),
        Difficulty::Normal => (10, 0.36),
        Difficulty::Hard => (10, 0.43),
    }
}

pub fn night() -> Lighting {
    let mut light = Lighting::default();
    light.to_key = TO_MOON;
    light.key_colour = vec3(0.3, 0.5, 0.95);
    light.sky_colour = vec3(0.045, 0.085, 0.24);
    light.bounce_colour = vec3(0.1, 0.115, 0.2);
    light.haze_colour = vec3(0.008, 0.016, 0.055);
    light.haze_start_m = 7.0;
    light.haze_halving_m = 16.0;
    light.lamps = vec![
        Lamp::new(LANTERN, vec3(6.0, 3.8, 1.7), 4.4),
        Lamp::new(DOOR_LAMP, vec3(3.6, 1.9, 0.6), 4.6),
        Lamp::new(STREET_LAMP, vec3(4.2, 2.5, 0.9), 7.0),
    ];
    light
}

pub fn rendering(software: bool) -> RenderSettings {
    let mut settings = RenderSettings::default();
    settings.multisampled = !software;
    settings.shadow_texels = if software { 1024 } else { 2048 };
    settings
}
