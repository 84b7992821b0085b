//! A sky, as a model for [`Scene::backdrop`](super::Scene::backdrop).

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3};

use super::Lighting;
use crate::geometry::{Model, Paint};
use crate::math::value_noise;

const RADIUS_M: f32 = 300.0;
const DOME_QUADS: UVec2 = UVec2::new(144, 30);
const STARS: f32 = 700.0;
const DISC_RADIANS: f32 = 0.03;
const FAR_TREES: u32 = 420;
const AURORA: [Vec3; 2] = [Vec3::new(0.03, 0.42, 0.2), Vec3::new(0.14, 0.03, 0.22)];

/// What the sky has in it. Its horizon has the colour of the haze, and its sun or moon is where the key light is.
/// Colours are linear, and are shown as they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sky {
    /// The colour overhead.
    pub zenith: Vec3,
    /// The colour of the glow round the sun or moon, and of the clouds' lit sides.
    pub glow: Vec3,
    /// How much of it has cloud, from 0 to 1. Default: 0.3.
    pub cloud: f32,
    /// How many stars there are, from 0 to 1. Default: 0.
    pub stars: f32,
    /// How bright the northern lights are, from 0 to 1. Default: 0.
    pub aurora: f32,
    /// It has wooded hills on the horizon. Default: on.
    pub woods: bool,
}

impl Sky {
    /// Makes a sky with a few clouds.
    pub fn new(zenith: Vec3, glow: Vec3) -> Self {
        Self { zenith, glow, cloud: 0.3, stars: 0.0, aurora: 0.0, woods: true }
    }

    /// Builds it around the origin.
    pub fn model(&self, lighting: &Lighting) -> Model {
        let mut sky = Model::default();
        let mut rng = Rng::with_seed(24);
        let to_key = lighting.to_key.normalize_or(Vec3::Y);
        sky.add_sheet(DOME_QUADS, |at| {
            let way = toward(at.x * TAU, (at.y * 0.6 + at.y.powi(4) * 0.42 - 0.02) * FRAC_PI_2);
            (way * RADIUS_M, Paint::of_linear(self.colour(way, to_key, lighting.haze_colour)))
        });
        let mut add_disc = |way: Vec3, radians: f32, sides: u32, colour: Vec3| {
            let spoke = way.any_orthonormal_vector() * radians;
            let corner = |side| (way + spoke.rotate_axis(way, side as f32 * TAU / sides as f32)) * RADIUS_M * 0.95;
            sky.add_face(&(0..sides).map(corner).collect::<Vec<_>>(), Paint::of_linear(colour));
        };
        add_disc(to_key, DISC_RADIANS, 24, Vec3::new(1.0, 0.97, 0.85));
        for _ in 0..(STARS * self.stars) as u32 {
            let way = toward(rng.f32() * TAU, 0.1 + rng.f32().asin() * 0.9);
            let light = rng.f32().powi(3);
            if self.cloud_toward(way) < 0.25 {
                let colour = self.colour(way, to_key, lighting.haze_colour) + 0.15 + light * 0.8;
                add_disc(way, 0.0013 + light * 0.0013, 4, colour);
            }
        }
        for (distance, shade) in [(0.9, 0.8), (0.8, 0.55)].into_iter().filter(|_| self.woods) {
            let paint = Paint::of_linear(lighting.haze_colour * shade);
            for index in 0..FAR_TREES {
                let azimuth = index as f32 * TAU / FAR_TREES as f32;
                let hill = value_noise(Vec2::from_angle(azimuth) * 2.2 + distance * 40.0) * (distance - 0.72) * 0.7;
                let corners = [(-0.05, -0.08), (0.05, -0.08), (0.0, hill + 0.012 + rng.f32() * 0.018)];
                sky.add_face(&corners.map(|(aside, up)| toward(azimuth + aside, up) * RADIUS_M * distance), paint);
            }
        }
        sky
    }

    fn colour(&self, way: Vec3, to_key: Vec3, horizon: Vec3) -> Vec3 {
        let height = way.y.max(0.0);
        let nearness = way.dot(to_key).max(0.0);
        let halo = nearness.powi(6) * 0.22 + nearness.powi(90) * 0.6;
        let open = horizon.lerp(self.zenith, 1.0 - (-height * 4.5).exp()) + self.glow * halo * (height * 12.0).min(1.0);

        // A curtain has a sharp, green hem, and fades upward in violet rays.
        let azimuth = f32::atan2(way.x, -way.z);
        let above_hem = height - 0.4 - (azimuth * 2.3 + 0.6).sin() * 0.075 - (azimuth * 6.1).sin() * 0.025;
        let rays = 0.35 + value_noise(Vec2::new(azimuth * 13.0 + height * 3.0, 0.5)).powi(2) * 1.3;
        let curtain = (above_hem * 25.0 + 1.0).clamp(0.0, 1.0) * (-above_hem.max(0.0) * 7.5).exp() * rays;
        let northern = (1.0 - (azimuth / 1.9).powi(2)).max(0.0) * self.aurora;
        let lights = AURORA[0].lerp(AURORA[1], (above_hem * 4.5).clamp(0.0, 1.0)) * curtain * northern;
        (open + lights).lerp(horizon * 1.15 + self.glow * (0.1 + halo), self.cloud_toward(way))
    }

    fn cloud_toward(&self, way: Vec3) -> f32 {
        let at = Vec2::new(way.x, way.z * 1.8) / (way.y.max(0.0) + 0.22);
        let thickness = value_noise(at * 1.1) * 0.65 + value_noise(at * 3.1 + 7.0) * 0.35;
        ((thickness - 0.8 + self.cloud * 0.7) * 4.0).clamp(0.0, 0.85) * (way.y * 8.0).clamp(0.0, 1.0)
    }
}

fn toward(azimuth: f32, elevation: f32) -> Vec3 {
    Vec3::NEG_Z.rotate_x(elevation).rotate_y(-azimuth)
}
