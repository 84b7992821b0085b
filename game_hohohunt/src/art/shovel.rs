//! The shovel, the hands that hold it, and the snow on it.

use std::f32::consts::{PI, TAU};

use firn_engine::bodies::Shovel;
use firn_engine::geometry::{Model, Paint};
use glam::{Affine3A, Vec2, Vec3, uvec2, vec2, vec3};
use hohohunt_event::brand::Colour;

use super::{FUR, GOLD, RED, add_cord, add_panel};

/// Builds a shovel with its origin at the blade's neck.
pub fn shovel(shaft_m: f32, colour: Colour) -> Model {
    let mut model = Model::default();
    let painted = colour.paint().glowing(0.06);
    let steel = Paint::hex(0xc4ccd6).glowing(0.08);
    let Vec2 { x: width_m, y: length_m } = Shovel::BLADE_M;
    // Across it, and along it from the back wall to the edge, as a reach and a rise.
    let across = [vec2(-0.52, 0.06), vec2(-0.47, 0.0), vec2(-0.2, -0.004), vec2(-0.16, 0.008), vec2(-0.12, -0.004)];
    let across: Vec<_> =
        across.into_iter().chain(across.into_iter().rev().map(|point| point * vec2(-1.0, 1.0))).collect();
    let along = [vec2(-0.12, 0.09), vec2(-0.02, 0.02), vec2(0.15, 0.0), vec2(0.9, 0.0), vec2(1.0, 0.0)];
    let point =
        |side: Vec2, end: Vec2| vec3(side.x * width_m, end.y.max(side.y * (1.0 - end.x * end.x)), -end.x * length_m);
    for (sides, ends) in across.windows(2).flat_map(|sides| along.windows(2).map(move |ends| (sides, ends))) {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(side, end)| point(sides[side], ends[end]));
        add_panel(&mut model, corners, if ends[1].x == 1.0 { steel } else { painted });
    }
    let shaft = |back_m: f32| Vec3::Z.rotate_x(-Shovel::LIFT_RADIANS) * back_m;
    model.add_rod((shaft(0.0) + vec3(0.0, 0.012, -0.04), 0.016), (shaft(0.22), 0.024), 10, painted);
    model.add_rod((shaft(0.2), 0.018), (shaft(shaft_m + 0.06), 0.018), 10, Paint::hex(0xc8965a).glowing(0.06));
    model.add_rod(
        (shaft(shaft_m + 0.07) - Vec3::X * 0.06, 0.018),
        (shaft(shaft_m + 0.07) + Vec3::X * 0.06, 0.018),
        8,
        painted,
    );
    model
}

/// Builds a shovel's glowing outline, as [`shovel`] places it.
pub fn outline(model: &mut Model) {
    let glow = Paint::hex(GOLD).glowing(4.0);
    let shaft = Vec3::Z.rotate_x(-Shovel::LIFT_RADIANS);
    let blade = [[0.0, 0.0], [0.45, 0.0], [0.5, 1.0], [-0.5, 1.0], [-0.45, 0.0], [0.0, 0.0]]
        .map(|[x, z]| vec3(x * Shovel::BLADE_M.x, 0.0, -z * Shovel::BLADE_M.y));
    let handle = [[Vec3::ZERO, shaft * 0.7], [shaft * 0.7 - Vec3::X * 0.06, shaft * 0.7 + Vec3::X * 0.06]];
    for ends in blade.windows(2).chain(handle.iter().map(|ends| &ends[..])) {
        model.add_rod((ends[0], 0.008), (ends[1], 0.008), 5, glow);
    }
}

/// Builds a level ring of radius 1.
pub fn ring(model: &mut Model) {
    add_cord(model, 28, 0.035, Paint::hex(GOLD).glowing(4.0), |along| Vec3::X.rotate_y(along * TAU));
}

/// Builds a gloved hand and its sleeve, closed round a shaft that runs along z. `side` is −1 for the left, and else 1.
pub fn hand(model: &mut Model, side: f32, sleeve_m: f32) {
    let mut right = Model::default();
    let glove = Paint::hex(0x2f8a55).glowing(0.1);
    let mut add_finger = |z: f32, [from, to]: [f32; 2], lean_m: f32| {
        let joint = |index: u8| {
            let along = f32::from(index) / 6.0;
            let at = (Vec2::from_angle(from + (to - from) * along) * 0.03).extend(z - lean_m * along);
            (at, if index == 6 { 0.002 } else { 0.0135 })
        };
        right.add_tube(&(0..=6).map(joint).collect::<Vec<_>>(), 6, glove);
    };
    for z in [-0.036, -0.012, 0.012, 0.034] {
        add_finger(z, [0.2, PI * 1.2], 0.008);
    }
    add_finger(-0.03, [-0.3, -PI * 0.8], 0.04);
    right.add_ball(vec3(0.04, 0.0, 0.008), vec3(0.032, 0.036, 0.056), 10, 0.0, glove);
    let arm = |back_m: f32| vec3(0.05, -0.004, 0.035) + vec3(0.48, -0.64, 0.6) * back_m;
    right.add_tube(&[(arm(0.0), 0.03), (arm(0.05), 0.032)], 10, glove);
    for index in 0..9 {
        let around = vec3(0.78, 0.0, -0.62).rotate_axis(arm(1.0) - arm(0.0), index as f32 * TAU / 9.0) * 0.033;
        right.add_ball(arm(0.06) + around, Vec3::splat(0.022), 6, 0.3, Paint::hex(FUR).glowing(0.12));
    }
    let sleeve = [(0.06, 0.036), (0.16, 0.052), (sleeve_m, 0.045 + sleeve_m * 0.07), (sleeve_m + 0.02, 0.002)]
        .map(|(back_m, radius_m)| (arm(back_m), radius_m));
    right.add_tube(&sleeve, 10, Paint::hex(RED).glowing(0.1));
    model.add(&right, Affine3A::from_scale(vec3(side, 1.0, 1.0)));
}

/// Builds a block of snow 1 m each way, standing on the origin. It has cut sides and a worn top.
pub fn block(model: &mut Model) {
    let worn = |at: Vec3| {
        let wave = vec3(
            (at.y * 9.0 + at.z * 5.0).sin(),
            (at.x * 7.0).sin() + (at.z * 8.0 + 1.0).sin(),
            (at.y * 8.0 - at.x * 6.0).sin(),
        );
        let chipped = 1.0 - (at.length() - 0.68).max(0.0) * 0.8;
        (at * chipped + wave * 0.017 + Vec3::Y * 0.5, Paint::hex(FUR))
    };
    for turn in 0..4 {
        model.add_sheet(uvec2(4, 4), |at| worn((at - 0.5).extend(0.5).rotate_y(turn as f32 * PI / 2.0)));
    }
    model.add_sheet(uvec2(4, 4), |at| worn(vec3(at.x - 0.5, 0.5, 0.5 - at.y)));
}
