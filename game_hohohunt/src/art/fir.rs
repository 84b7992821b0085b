//! A fir, bough by bough.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use firn_engine::geometry::{Model, Paint};
use glam::{Vec3, vec3};

use super::{GOLD, NEEDLES, add_bulb, add_panel};

const SPRAYS: u8 = 5;

/// Builds the tops of its boughs, which hold snow, and all the rest, which holds none.
pub fn fir(foot: Vec3, height_m: f32, has_lights: bool) -> [Model; 2] {
    let [mut tops, mut rest] = <[Model; 2]>::default();
    let mut rng = Rng::with_seed(foot.x.to_bits().into());
    let [dark, light] = [0x173f2c, NEEDLES].map(Paint::hex);
    let trunk = |up: f32, radius: f32| (foot + Vec3::Y * height_m * up, height_m * radius);
    rest.add_rod(trunk(0.0, 0.03), trunk(0.3, 0.025), 6, Paint::hex(0x4a3a33));
    rest.add_rod(trunk(0.22, 0.15), trunk(1.0, 0.004), 7, dark);
    let tiers = if height_m < 4.0 { 6 } else { 7 };
    for tier in 0..tiers {
        let up = tier as f32 / tiers as f32;
        let count = 8 - tier * 2 / 3;
        for index in 0..count {
            let way = Vec3::X.rotate_y((index as f32 + rng.f32() * 0.5) * TAU / count as f32 + tier as f32 * 1.9);
            let length_m = height_m * (0.33 - up * 0.29) * (0.82 + rng.f32() * 0.3);
            let root = foot + Vec3::Y * height_m * (0.31 + up * 0.7 + (rng.f32() - 0.5) * 0.05);
            let at = |along: f32, aside: f32| {
                let droop = along * (0.16 + along * 0.22);
                root + (way * along + way.cross(Vec3::Y) * aside - Vec3::Y * droop) * length_m
            };
            for ends in [[(0.34, 0.13), (0.66, 0.19)], [(0.66, 0.19), (0.93, 0.06)]] {
                let corner = |end: usize, side: f32| at(ends[end].0, ends[end].1 * side);
                tops.add_face(&[corner(0, 1.0), corner(1, 1.0), corner(1, -1.0), corner(0, -1.0)], dark);
            }
            for (spray, side) in (0..SPRAYS).flat_map(|spray| [(spray, -1.0), (spray, 1.0)]) {
                let along = 0.15 + f32::from(spray) / f32::from(SPRAYS) * 0.8;
                let reach = 0.4 * (along * PI * 0.95).sin().max(0.2);
                let tip = at(along + 0.3, side * reach) - Vec3::Y * length_m * (0.05 + reach * 0.3);
                let corners = [at(along - 0.1, 0.0), tip, at(along + 0.24, 0.0)].map(|at| at - Vec3::Y * 0.012);
                add_panel(&mut rest, corners, dark.lerp(light, 0.3 + rng.f32() * 0.7));
            }
            if has_lights {
                add_bulb(&mut rest, at(1.04, 0.12) - Vec3::Y * 0.07, 0.018, index + tier);
            }
        }
    }
    if has_lights {
        let top = foot + Vec3::Y * (height_m + 0.08);
        add_star(&mut rest, top, 0.14, Paint::hex(GOLD).glowing(4.0));
    }
    [tops, rest]
}

/// Adds a star of five points that faces south.
pub fn add_star(model: &mut Model, middle: Vec3, radius_m: f32, paint: Paint) {
    let point = |index: u8| {
        middle + Vec3::Y.rotate_z(f32::from(index) * TAU / 10.0) * radius_m * [1.0, 0.45][usize::from(index % 2)]
    };
    for index in 0..10 {
        add_panel(model, [middle + vec3(0.0, 0.0, radius_m * 0.3), point(index), point(index + 1)], paint);
    }
}
