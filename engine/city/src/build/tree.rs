//! Trees.

use std::f32::consts::TAU;

use fastrand::Rng;
use firn_engine::geometry::Paint;
use firn_engine::render::pixel::{Hue, Light};
use glam::{Vec3, vec3};

use super::furniture::BULBS;
use super::piece::{Layer, Piece, lit};

const BARK: u32 = 0x5e4a40;

pub fn bare(rng: &mut Rng) -> Piece {
    let mut tree = Piece::default();
    let height_m = 2.0 + rng.f32() * 0.6;
    limb(&mut tree, rng, Vec3::ZERO, Vec3::Y * height_m, 0.18, 3);
    tree.add_post_obstacle(0.18);
    tree
}

/// Builds a fir. A festive one is taller, and strung with lights.
pub fn fir(rng: &mut Rng, is_festive: bool) -> Piece {
    let mut tree = Piece::default();
    let tiers = if is_festive { 7 } else { rng.u32(4..=5) };
    tree.turn(Layer::Detail, &[(0.0, 0.16), (0.8, 0.14)], 6, Paint::hex(BARK));
    for tier in 0..tiers {
        let foot_m = 0.6 + tier as f32 * 0.78;
        let radius_m = 0.25 + (tiers - tier) as f32 * 0.27;
        // Steep above, and flaring to a skirt that holds snow.
        let profile = [
            (foot_m - 0.2, radius_m * 0.9),
            (foot_m, radius_m),
            (foot_m + 0.2, radius_m - 0.26),
            (foot_m + 1.25, (radius_m - 0.55).max(0.02)),
        ];
        tree.turn(Layer::Leaves, &profile, 7 + tier as usize % 2, Paint::hex([0x2f6a4c, 0x3a7752][tier as usize % 2]));
        let bulbs = if is_festive { 4 + (tiers - tier) * 2 } else { 0 };
        for bulb in 0..bulbs {
            let at = vec3(radius_m, foot_m - 0.05 + rng.f32() * 0.15, 0.0)
                .rotate_y((bulb as f32 + rng.f32() * 0.5) * TAU / bulbs as f32);
            tree[Layer::Detail].add_box(at - 0.06, at + 0.06, lit(BULBS[rng.usize(..BULBS.len())]));
        }
    }
    if is_festive {
        tree[Layer::Detail].add_ball(Vec3::Y * 6.6, Vec3::splat(0.22), 6, 0.0, lit(0xffeaa0));
        tree.lights.extend([
            Light::new(Vec3::Y * 6.6, Hue::Warm, 0.3, 2.0).with_halo(0.6),
            Light::new(Vec3::Y * 1.6, Hue::Warm, 0.6, 5.5),
        ]);
    }
    tree.add_post_obstacle(0.9);
    tree
}

fn limb(tree: &mut Piece, rng: &mut Rng, from: Vec3, reach: Vec3, radius_m: f32, forks: u32) {
    let tip = from + reach;
    let tip_radius_m = (radius_m * 0.68).max(0.036);
    // Twigs would hold under a pixel of snow.
    let layer = if forks > 0 { Layer::Thin } else { Layer::Detail };
    tree[layer].add_rod((from, radius_m), (tip, tip_radius_m), [3, 4, 4, 6][forks as usize], Paint::hex(BARK));
    let axis = reach.normalize();
    let twist = rng.f32() * TAU;
    let branches = [0, 3, 3, 4][forks as usize];
    for branch in 0..branches {
        let outward = axis.any_orthonormal_vector().rotate_axis(axis, twist + branch as f32 * TAU / branches as f32);
        let heading = (axis + outward * (0.55 + rng.f32() * 0.5) + Vec3::Y * 0.15).normalize();
        let length_m = reach.length() * (0.55 + rng.f32() * 0.2);
        limb(tree, rng, tip, heading * length_m, (tip_radius_m * 0.8).max(0.04), forks - 1);
    }
}
