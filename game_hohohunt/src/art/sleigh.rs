//! The sleigh, its sack and its reindeer. All face toward −x, and stand at y = 0.

use std::f32::consts::{PI, TAU};

use firn_engine::geometry::{Model, Paint};
use glam::{Affine3A, FloatExt, Vec2, Vec3, uvec2, vec2, vec3};

use super::{FUR, GOLD, RED, add_cloth, add_cord};

pub const RUNNER_Z: f32 = 0.4;
/// Each reindeer stands this far ahead of the sleigh's middle.
pub const TEAM_M: [f32; 2] = [2.05, 3.5];

pub fn sleigh(model: &mut Model) {
    let gold = Paint::hex(GOLD).glowing(0.5);
    let [lacquer, deep] = [RED, 0x6c0e18].map(|colour| Paint::hex(colour).glowing(0.2));
    // The hull goes from the nose, along one side, to the middle of the back.
    let hull = |at: Vec2| {
        let (sine, cosine) = (at.x * PI).sin_cos();
        let x = -cosine.signum() * cosine.abs().powf(0.75);
        let rim_m = 0.56 + (x + 0.25).powi(2) * if x < -0.25 { 0.62 } else { 0.36 };
        let flare = 0.62.lerp(1.0, at.y.sqrt());
        vec3(x * flare * 1.02, 0.22.lerp(rim_m, at.y), sine.max(0.0).powf(0.4) * 0.45 * flare)
    };
    let mut half = Model::default();
    add_cloth(&mut half, uvec2(18, 4), |at| (hull(at), deep.lerp(lacquer, at.y.sqrt())));
    add_cord(&mut half, 24, 0.028, gold, |along| hull(vec2(along, 1.0)));
    let scroll = |along: f32| vec2(0.72, 0.55) + Vec2::from_angle(along * 11.0) * vec2(0.1, 0.3) * (1.0 - along * 0.85);
    add_cord(&mut half, 22, 0.011, gold, |along| hull(scroll(along)) + Vec3::Z * 0.01);
    add_cord(&mut half, 20, 0.026, gold, |along| {
        let curl = (along * 1.3 - 0.3).max(0.0);
        let turned = vec2(0.0, 0.3) + Vec2::from_angle(-PI / 2.0 - curl * 7.5) * (0.3 - curl * 0.21);
        (vec2(1.15.lerp(-1.0, (along * 1.3 / 0.3).min(1.0)), 0.02) + turned).extend(RUNNER_Z)
    });
    for x in [-0.5, 0.0, 0.5] {
        half.add_rod((vec3(x * 1.25, 0.02, RUNNER_Z), 0.02), (vec3(x, 0.26, 0.26), 0.02), 5, gold);
    }
    add_cord(&mut half, 10, 0.011, gold, |along| {
        vec3(-0.95.lerp(TEAM_M[1] + 0.3, along), 0.8 - (along * TAU).sin().abs() * 0.13, 0.2)
    });
    for side in [1.0, -1.0] {
        model.add(&half, Affine3A::from_scale(vec3(1.0, 1.0, side)));
    }
    model.add_box(vec3(-0.62, 0.2, -0.28), vec3(0.62, 0.25, 0.28), deep);
    model.add_ball(vec3(-1.05, 1.04, 0.0), vec3(0.06, 0.085, 0.06), 8, 0.0, Paint::hex(0xffc266).glowing(5.0));
}

/// Builds the sack, whose foot is at the origin.
pub fn sack(model: &mut Model) {
    let [cloth, fold] = [0xc9975a, 0x7a4e2a].map(|colour| Paint::hex(colour).glowing(0.15));
    model.add_sheet(uvec2(20, 12), |at| {
        let belly_m = (at.y / 0.8 * PI).sin().max(0.0).powf(0.6) * 0.4 * (1.0 - at.y * 0.25);
        let radius_m = belly_m.max(0.08 + (at.y - 0.8).max(0.0) * 0.7);
        let pleat = (at.x * TAU * 5.0 + at.y * 3.0).sin() * at.y;
        let way = Vec3::X.rotate_y(at.x * TAU) * radius_m * (1.0 + pleat * 0.13);
        (way + vec3(at.y * at.y * 0.12, at.y, 0.0), cloth.lerp(fold, (0.3 - pleat * 0.5).clamp(0.0, 1.0)))
    });
    let rope = |along: f32| vec3(0.08, 0.8, 0.0) + Vec3::X.rotate_y(along * TAU) * 0.105;
    add_cord(model, 10, 0.025, Paint::hex(RED).glowing(0.4), rope);
}

/// Builds a reindeer whose legs are a `stride` apart, from 0, standing, to 1, leaping.
pub fn reindeer(model: &mut Model, stride: f32) {
    let [hide, pale, dark] = [0x9a6338, 0xead9bd, 0x2a1c18].map(|colour| Paint::hex(colour).glowing(0.12));
    let mut add_limb = |path: &[[f32; 3]], z: f32, paint: Paint| {
        let path: Vec<_> = path.iter().map(|&[x, y, radius_m]| (vec3(x, y, z), radius_m)).collect();
        model.add_tube(&path, 8, paint);
    };
    let body = [[0.5, 0.8, 0.01], [0.44, 0.79, 0.14], [0.26, 0.77, 0.2], [-0.18, 0.76, 0.21], [-0.36, 0.86, 0.16]];
    let neck = [[-0.47, 1.06, 0.1], [-0.52, 1.2, 0.1], [-0.64, 1.24, 0.088], [-0.8, 1.18, 0.05], [-0.83, 1.17, 0.01]];
    add_limb(&[body, neck].concat(), 0.0, hide);
    for (x, lean, z) in [(-0.24, -1.0, 0.1), (-0.3, -0.8, -0.1), (0.33, 1.0, 0.11), (0.28, 0.8, -0.11)] {
        let joint = |down_m: f32, back_m: f32, radius_m: f32| {
            let at = vec2(x, 0.76) + Vec2::from_angle(lean * stride).rotate(vec2(back_m * lean, -down_m));
            [at.x, at.y, radius_m]
        };
        add_limb(&[joint(0.0, 0.0, 0.095), joint(0.33, 0.05, 0.042), joint(0.72, 0.01, 0.028)], z, hide);
        add_limb(&[joint(0.7, 0.01, 0.032), joint(0.8, 0.01, 0.042)], z, dark);
    }
    model.add_ball(vec3(-0.42, 0.84, 0.0), vec3(0.13, 0.2, 0.13), 10, 0.35, pale);
    model.add_ball(vec3(0.52, 0.9, 0.0), vec3(0.05, 0.08, 0.04), 6, 0.2, Paint::hex(FUR));
    model.add_ball(vec3(-0.83, 1.18, 0.0), Vec3::splat(0.032), 6, 0.0, dark);
    let girth = |along: f32| vec3(-0.1, 0.76, 0.0) + Vec3::Y.rotate_x(along * TAU) * 0.21;
    add_cord(model, 12, 0.028, Paint::hex(RED).glowing(0.4), girth);
    for side in [-1.0, 1.0] {
        model.add_ball(vec3(-0.65, 1.27, 0.072 * side), Vec3::splat(0.018), 6, 0.0, dark);
        model.add_ball(vec3(-0.46, 1.3, 0.11 * side), vec3(0.06, 0.03, 0.04), 6, 0.0, hide);
        let beam = |up: f32| vec3(-0.55 + (up * 2.2).sin() * 0.24, 1.3 + up * 0.5, (0.04 + up * 0.2) * side);
        add_cord(model, 5, 0.016, pale, beam);
        for up in [0.15, 0.45, 0.72] {
            model.add_rod((beam(up), 0.015), (beam(up) + vec3(-0.17, 0.13, 0.02 * side), 0.006), 4, pale);
        }
    }
}
