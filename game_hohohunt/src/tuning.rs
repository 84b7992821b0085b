//! The numbers that set the game's size and pace.

use firn_engine::render::RenderSettings;
use glam::{Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::{Brand, Difficulty};

/// The player starts at the origin and faces north, toward the house.
pub const YARD: [Vec2; 2] = [vec2(-2.4, -2.9), vec2(2.4, 1.9)];
/// The middle of the house's front.
pub const HOUSE: Vec2 = vec2(-0.9, -5.8);
pub const PLAY_AREA_HALF_M: f32 = 1.0;
pub const CELL_M: f32 = 0.024;
pub const FENCE_M: f32 = 0.8;

pub const USUAL_EYE_HEIGHT_M: f32 = 1.65;
pub const EYE_HEIGHTS_M: [f32; 2] = [1.0, 2.1];

pub const INTRO_SECONDS: f32 = 6.0;
/// The music races for these last ones, or for the last third of a short round.
pub const HURRY_SECONDS: f32 = 20.0;
/// A gift pops out once this much of it is clear.
pub const FREED_EXPOSURE: f32 = 0.65;
/// A smaller scoop does not count as a stroke.
pub const MIN_STROKE_M3: f64 = 0.003;

pub const LANTERN: Vec3 = vec3(-1.85, 1.55, -1.2);
pub const DOOR_LAMP: Vec3 = vec3(-1.63, 1.9, -5.3);
pub const STREET_LAMP: Vec3 = vec3(7.6, 3.0, -7.2);
pub const VIEW_HEIGHT_RADIANS: f32 = 1.25;

/// Returns how many gifts are buried, and how deep the snow lies.
pub fn burial(difficulty: Difficulty) -> (usize, f32) {
    match difficulty {
        Difficulty::Easy => (7, 0.3),
        Difficulty::Normal => (10, 0.36),
        Difficulty::Hard => (10, 0.43),
    }
}

pub fn rendering(software: bool, brand: &Brand) -> RenderSettings {
    let mut settings = RenderSettings::default();
    settings.grain = brand.snow.clone();
    settings.multisampled = !software;
    settings.shadow_texels = if software { 1024 } else { 2048 };
    settings
}
