//! The hands of the towers' clocks.

use std::f32::consts::TAU;

use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{Mover, PixelScene};
use glam::{Quat, Vec2, vec3};

use super::StreetModels;
use crate::plan::{Building, above};

/// A clock's spot, its height, and the way that it faces.
pub type Dial = (Vec2, f32, Vec2);

pub fn dials_of(building: &Building) -> Vec<Dial> {
    building.bodies().iter().flat_map(Building::clocks).collect()
}

/// Returns the hour hand and the minute hand. Each points up, before a dial that faces south.
pub fn hands() -> [Model; 2] {
    [(0.1, 0.6), (0.06, 0.95)].map(|(half_m, length_m)| {
        let mut hand = Model::default();
        hand.add_box(vec3(-half_m, -0.1, 0.1), vec3(half_m, length_m, 0.13), Paint::hex(0x23222b).glowing(1.0));
        hand
    })
}

pub fn add_to<'a>(scene: &mut PixelScene<'a>, models: &'a StreetModels, dials: &[Dial], hour: f64) {
    let minutes = (hour * 60.0).floor();
    for &(at, height_m, facing) in dials {
        for (hand, minutes_per_turn) in models.clock_hands.iter().zip([720.0, 60.0]) {
            let turn = Quat::from_rotation_z((minutes / minutes_per_turn).fract() as f32 * -TAU);
            let orientation = Quat::from_rotation_y(facing.x.atan2(facing.y)) * turn;
            let mut mover = Mover::new(Pose { position: above(at, height_m), orientation });
            mover.is_still = true;
            scene.mover(hand, mover);
        }
    }
}
