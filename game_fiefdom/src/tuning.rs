//! The numbers that set the game's pace and look.

use firn_engine::render::{Lamp, Lighting, RenderSettings};
use firn_engine::snow::SnowSettings;
use glam::Vec3;

use crate::street;

pub const WALKING_SPEED: f32 = 1.7;
pub const RUNNING_SPEED: f32 = 3.8;

/// Weather time runs this much faster than action time.
pub const WEATHER_PACE: f64 = 60.0;
/// Of water: about 2.5 cm of snow in a minute of play.
pub const PRECIPITATION_MM_PER_HOUR: f64 = 2.5;
pub const FLAKES_PER_M3: f32 = 1.6;
/// The same air costs a CPU too many triangles.
pub const SOFTWARE_FLAKES_PER_M3: f32 = 0.6;
/// Shadows and flakes reach this far from what the camera looks at.
pub const SCENE_RADIUS_M: f32 = 22.0;

pub const STREET_LAMP: Vec3 = Vec3::new(7.6, 4.3, 1.45);
pub const SHOP_LIGHT: Vec3 = Vec3::new(3.2, 1.75, 0.6);

pub fn snow() -> SnowSettings {
    let mut snow = SnowSettings::new(street::SOUTH_EAST - street::NORTH_WEST, 0.05);
    snow.corner_m = street::NORTH_WEST;
    snow.mesh_stride = 2;
    // A fifth of a second, so that the game keeps its pace down to about 10 frames a second.
    snow.lag_ticks = 12;
    snow.collider = false;
    snow
}

pub fn rendering(software: bool) -> RenderSettings {
    let mut settings = RenderSettings::default();
    if software {
        (settings.multisampled, settings.snow_shadows, settings.shadow_texels) = (false, false, 1024);
    }
    settings
}

pub fn dusk(lamps: Vec<Lamp>) -> Lighting {
    let mut light = Lighting::default();
    light.to_key = Vec3::new(-0.75, 0.5, 0.45);
    light.key_colour = Vec3::new(0.15, 0.16, 0.27);
    light.sky_colour = Vec3::new(0.075, 0.1, 0.235);
    light.bounce_colour = Vec3::new(0.15, 0.135, 0.2);
    light.haze_colour = Vec3::new(0.07, 0.085, 0.19);
    (light.haze_start_m, light.haze_halving_m) = (16.0, 22.0);
    light.lamps = lamps;
    light
}
