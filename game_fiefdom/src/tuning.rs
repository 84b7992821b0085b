//! The numbers that set the game's pace and look.

use firn_engine::render::{Lamp, Lighting, RenderSettings};
use firn_engine::snow::SnowSettings;
use firn_engine::weather::Weather;
use glam::Vec3;

use crate::street;

pub const WALKING_SPEED: f32 = 1.7;
pub const RUNNING_SPEED: f32 = 3.8;

/// Weather time runs this much faster than action time.
pub const WEATHER_PACE: f64 = 60.0;
/// And this much faster again in a time-lapse.
pub const TIME_LAPSE: f64 = 15.0;
/// Philadelphia.
pub const LATITUDE: f64 = 39.95;
pub const LONGITUDE: f64 = -75.17;
/// The lamps are lit while the sun is lower than this.
const LAMPS_LIT_DEGREES: f64 = 2.0;
/// Shadows and flakes reach this far from what the camera looks at.
pub const SCENE_RADIUS_M: f32 = 22.0;

pub const STREET_LAMP: Vec3 = Vec3::new(7.6, 4.3, 1.45);
pub const SHOP_LIGHT: Vec3 = Vec3::new(3.2, 1.75, 0.6);

pub fn snow() -> SnowSettings {
    let mut snow = SnowSettings::new(street::SOUTH_EAST - street::NORTH_WEST, 0.1);
    snow.corner_m = street::NORTH_WEST;
    // A fifth of a second, so that the game keeps its pace down to about 10 frames a second.
    snow.lag_ticks = 12;
    snow.collider = false;
    snow
}

pub fn rendering(software: bool) -> RenderSettings {
    let mut settings = RenderSettings::default();
    if software {
        (settings.multisampled, settings.snow_shadows, settings.shadow_texels) = (false, false, 1024);
        settings.most_flakes = 7000;
    }
    settings
}

pub fn lighting(weather: &Weather, lamps: &[Lamp]) -> Lighting {
    let mut light = Lighting::outdoors(weather);
    if weather.sun.elevation_degrees < LAMPS_LIT_DEGREES {
        light.lamps = lamps.to_vec();
    }
    light
}
