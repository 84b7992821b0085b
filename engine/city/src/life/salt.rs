//! Salt on the ground, which melts the snow on it for a while.

use std::collections::BTreeMap;

use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{Mover, PixelScene};
use firn_engine::world::World;
use glam::{FloatExt, IVec2, Quat, Vec2, vec3};
use serde::{Deserialize, Serialize};

use super::StreetModels;
use crate::plan::above;

/// Salt is washed away after this much weather.
const LASTING_SECONDS: f32 = 3.0 * 3600.0;
/// Each square melts a dent this wide, so that those of a salted road overlap.
const DENT_RADIUS_M: f32 = 1.2;
/// The middle of a dent sinks this fast.
const MELTING_M_PER_HOUR: f32 = 0.13;
/// It does nothing at the first temperature, and all that it can from the second.
const WORKING_C: [f32; 2] = [-12.0, -6.0];
/// Each square is worked on once in this much weather, and they take turns.
const ROUND_SECONDS: f32 = 120.0;
const MAX_SQUARES: usize = 4000;

/// The square metres that have been salted. A save holds it as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(IVec2, f32)>", into = "Vec<(IVec2, f32)>")]
pub struct Salt {
    /// The seconds of weather for which each will still work.
    squares: BTreeMap<[i32; 2], f32>,
    /// How far through a round it is, from 0 to 1.
    turn: f32,
}

impl Salt {
    /// Salts the squares within reach of a spot, but no more than `max_squares` of them. Those that are still
    /// fresh are passed over. Returns how many it salted.
    pub fn spread(&mut self, at: Vec2, radius_m: f32, max_squares: usize) -> usize {
        let reach = radius_m.min(10.0).ceil() as i32;
        let mut count = 0;
        let offsets = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
        for square in offsets.map(|offset| at.round().as_ivec2() + offset) {
            let is_fresh = self.squares.get(&square.to_array()).is_some_and(|&seconds| seconds > LASTING_SECONDS / 2.0);
            let has_room = count < max_squares && self.squares.len() < MAX_SQUARES;
            if square.as_vec2().distance(at) <= radius_m && !is_fresh && has_room {
                self.squares.insert(square.into(), LASTING_SECONDS);
                count += 1;
            }
        }
        count
    }

    /// Melts snow for this much weather. The ledger books it as melted.
    pub fn weather(&mut self, world: &mut World, air_c: f32, seconds: f32) -> Result<()> {
        let strength = f32::inverse_lerp(WORKING_C[0], WORKING_C[1], air_c).clamp(0.0, 1.0);
        let turns = [self.turn, self.turn + seconds / ROUND_SECONDS];
        self.turn = turns[1].fract();
        for (&square, seconds_left) in &mut self.squares {
            let offset =
                (square[0].wrapping_mul(7).wrapping_add(square[1].wrapping_mul(3))).rem_euclid(16) as f32 / 16.0;
            let rounds = (turns[1] + offset).floor() - (turns[0] + offset).floor();
            let worked_seconds = (rounds * ROUND_SECONDS).min(*seconds_left);
            *seconds_left -= worked_seconds;
            let at = IVec2::from(square).as_vec2();
            let depth_m = MELTING_M_PER_HOUR * strength * worked_seconds / 3600.0;
            if depth_m > 0.0 && world.snow.ground_at(at).is_some() {
                world.snow.melt(at, DENT_RADIUS_M, depth_m)?;
            }
        }
        self.squares.retain(|_, seconds_left| *seconds_left > 0.0);
        Ok(())
    }

    /// Adds its grains.
    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, world: &World) {
        for at in self.squares.keys().map(|&square| IVec2::from(square).as_vec2()) {
            if let Some(height_m) = world.snow.height_at(at) {
                let orientation = Quat::from_rotation_y(at.dot(Vec2::new(2.3, 5.1)));
                scene.mover(&models.salt, Mover::new(Pose { position: above(at, height_m), orientation }));
            }
        }
    }
}

impl From<Vec<(IVec2, f32)>> for Salt {
    fn from(squares: Vec<(IVec2, f32)>) -> Self {
        let squares = squares.into_iter().map(|(square, seconds)| (square.into(), seconds.clamp(0.0, LASTING_SECONDS)));
        Self { squares: squares.take(MAX_SQUARES).collect(), turn: 0.0 }
    }
}

impl From<Salt> for Vec<(IVec2, f32)> {
    fn from(salt: Salt) -> Self {
        salt.squares.into_iter().map(|(square, seconds)| (square.into(), seconds)).collect()
    }
}

/// Builds the grains on one square.
pub fn grains() -> Model {
    let mut model = Model::default();
    for [x, z] in [[-0.3, 0.1], [0.25, 0.3], [0.1, -0.32]] {
        let corner = vec3(x, 0.0, z);
        model.add_box(corner, corner + 0.1, Paint::hex(0xf08868));
    }
    model
}
