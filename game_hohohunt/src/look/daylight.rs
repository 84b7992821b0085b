//! The light and the sky at each time of day.

use firn_engine::render::{Lamp, Lighting, Sky};
use glam::{Vec3, vec3};

use crate::play::advent::Hour;
use crate::play::sleigh::WRECK;
use crate::tuning::{DOOR_LAMP, LANTERN, STREET_LAMP};

pub fn at(hour: Hour, cloud: f32) -> (Lighting, Sky) {
    // These are the way to the key light, its colour, the sky's light, the horizon, the zenith, and the glow.
    let [to_key, key, ambient, horizon, zenith, glow] = match hour {
        Hour::Dawn => [
            [0.85, 0.2, -0.5],
            [2.0, 1.0, 0.75],
            [0.27, 0.3, 0.55],
            [0.72, 0.42, 0.42],
            [0.12, 0.2, 0.48],
            [0.9, 0.45, 0.2],
        ],
        Hour::Night => [
            [0.62, 0.47, -0.63],
            [0.24, 0.42, 0.85],
            [0.06, 0.11, 0.3],
            [0.03, 0.055, 0.14],
            [0.003, 0.007, 0.03],
            [0.1, 0.15, 0.26],
        ],
        Hour::Noon => [
            [0.75, 0.45, 0.45],
            [1.75, 1.5, 1.1],
            [0.3, 0.44, 0.8],
            [0.55, 0.68, 0.85],
            [0.08, 0.25, 0.7],
            [0.7, 0.7, 0.6],
        ],
        Hour::Dusk => [
            [-0.7, 0.5, -0.5],
            [0.3, 0.27, 0.55],
            [0.17, 0.17, 0.45],
            [0.3, 0.15, 0.3],
            [0.015, 0.025, 0.13],
            [0.2, 0.12, 0.2],
        ],
        Hour::Sunset => [
            [-0.9, 0.24, 0.35],
            [2.5, 1.1, 0.35],
            [0.24, 0.24, 0.48],
            [0.8, 0.36, 0.16],
            [0.08, 0.1, 0.34],
            [0.9, 0.3, 0.15],
        ],
        Hour::Aurora => [
            [0.62, 0.47, -0.63],
            [0.22, 0.42, 0.8],
            [0.05, 0.13, 0.28],
            [0.022, 0.055, 0.13],
            [0.003, 0.007, 0.03],
            [0.08, 0.14, 0.24],
        ],
    }
    .map(Vec3::from);
    let mut light = Lighting::default();
    light.to_key = to_key;
    light.key_colour = key * (1.0 - cloud * 0.4);
    light.sky_colour = ambient;
    light.bounce_colour = ambient * 0.45 + key * 0.1 + vec3(0.05, 0.035, 0.02);
    light.haze_colour = horizon;
    light.haze_start_m = 8.0;
    light.haze_halving_m = 26.0 - cloud * 14.0;
    if hour != Hour::Noon {
        light.lamps = vec![
            Lamp::new(LANTERN, vec3(4.4, 2.6, 1.0), 5.6).with_shadows(),
            Lamp::new(DOOR_LAMP, vec3(3.0, 1.6, 0.5), 2.7),
            Lamp::new(WRECK + vec3(-1.2, 1.0, 1.3), vec3(3.6, 2.2, 1.0), 3.5),
            Lamp::new(STREET_LAMP, vec3(3.6, 2.1, 0.8), 6.0),
        ];
    }
    let mut sky = Sky::new(zenith, glow);
    sky.cloud = cloud;
    sky.stars = (1.0 - zenith.z * 5.0).max(0.0);
    sky.aurora = f32::from(hour == Hour::Aurora);
    (light, sky)
}
