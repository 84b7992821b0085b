//! Trees.

use std::f32::consts::TAU;

use fastrand::Rng;
use firn_engine::geometry::{Model, Paint};
use glam::{Vec3, vec3};

use super::furniture::turn;
use super::{Piece, Stuff};

const BARK: u32 = 0x4a3a33;

pub fn bare(dice: &mut Rng) -> Piece {
    let mut tree = Piece::of(Stuff::Thin);
    limb(&mut tree.standing, dice, Vec3::ZERO, Vec3::Y * 2.1, 0.15, 4);
    turn(&mut tree.obstacles, &[(0.0, 0.16), (2.0, 0.16)], 6, Paint::hex(BARK));
    tree
}

/// A small fir, strung with lights.
pub fn festive(dice: &mut Rng) -> Piece {
    const BULBS: [u32; 4] = [0xffd27a, 0xff6a4d, 0xffd27a, 0x7fd0ff];
    let mut tree = Piece::of(Stuff::Leaves);
    turn(&mut tree.standing, &[(0.0, 0.09), (0.6, 0.08)], 6, Paint::hex(BARK));
    for tier in 0..4 {
        let (foot_m, radius_m) = (0.45 + tier as f32 * 0.52, 0.95 - tier as f32 * 0.19);
        // Steep above, and flaring to a skirt that holds snow.
        let profile = [
            (foot_m - 0.08, radius_m * 0.92),
            (foot_m, radius_m),
            (foot_m + 0.16, radius_m - 0.22),
            (foot_m + 0.9, radius_m * 0.2),
        ];
        turn(&mut tree.standing, &profile, 9, Paint::hex(0x2a5f43));
        let bulbs = 11 - tier * 2;
        for bulb in 0..bulbs {
            let up = dice.f32() * 0.25;
            let at = vec3(radius_m - 0.21 - up * 0.5, foot_m + 0.2 + up, 0.0)
                .rotate_y((bulb as f32 + dice.f32() * 0.5) * TAU / bulbs as f32);
            tree.standing.add_box(at - 0.03, at + 0.03, Paint::hex(BULBS[dice.usize(..BULBS.len())]).glowing(4.0));
        }
    }
    turn(&mut tree.standing, &[(2.8, 0.01), (2.92, 0.09), (3.06, 0.01)], 4, Paint::hex(BULBS[0]).glowing(4.0));
    turn(&mut tree.obstacles, &[(0.0, 0.7), (2.0, 0.7)], 8, Paint::hex(BARK));
    tree
}

fn limb(model: &mut Model, dice: &mut Rng, from: Vec3, reach: Vec3, radius_m: f32, forks: u32) {
    let (tip, tip_radius_m) = (from + reach, radius_m * 0.66);
    model.add_rod((from, radius_m), (tip, tip_radius_m), if forks > 2 { 6 } else { 3 }, Paint::hex(BARK));
    let (axis, twist) = (reach.normalize(), dice.f32() * TAU);
    let branches = [0, 2, 2, 3, 3][forks as usize];
    for branch in 0..branches {
        let outward = axis.any_orthonormal_vector().rotate_axis(axis, twist + branch as f32 * TAU / branches as f32);
        let heading = (axis + outward * (0.5 + dice.f32() * 0.4) + Vec3::Y * 0.2).normalize();
        let length_m = reach.length() * (0.58 + dice.f32() * 0.2);
        limb(model, dice, tip, heading * length_m, tip_radius_m * 0.85, forks - 1);
    }
}
