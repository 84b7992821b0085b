//! A house that someone lives in. Its front lies along x at z = 0, and faces south.

use std::f32::consts::{PI, TAU};

use firn_engine::geometry::{Model, Paint};
use glam::{Affine3A, Mat3, Vec2, Vec3, uvec2, vec2, vec3};

use super::{BULBS, FUR, GOLD, NEEDLES, RED, add_bulb, add_cord};

const DEPTH_M: f32 = 5.4;
const EAVES_M: f32 = 2.45;
const PITCH: f32 = 0.62;
const SLAB_M: f32 = 0.12;
const OVERHANG_M: f32 = 0.35;
const DOOR_X: f32 = -1.45;
const WINDOW_M: Vec2 = vec2(0.5, 0.52);

/// Returns the point of the front roof that is over a spot.
pub fn on_roof(x: f32, z: f32) -> Vec3 {
    vec3(x, EAVES_M + SLAB_M - z * PITCH, z)
}

/// Builds what holds snow, and then the trimmings. With `fine`, the front roof has faces enough to show tracks.
pub fn house(width_m: f32, colour: u32, fine: bool) -> [Model; 2] {
    let [mut house, mut trimmings] = <[Model; 2]>::default();
    let half_m = width_m / 2.0;
    let reach_m = half_m + 0.25;
    let [wall, trim, slates] = [colour, FUR, 0x4a3c3c].map(Paint::hex);
    house.add_box(vec3(-half_m, 0.0, -DEPTH_M), vec3(half_m, EAVES_M, 0.0), wall);
    for side in [1.0, -1.0] {
        let mut slope = Model::default();
        let ridge = on_roof(half_m, -DEPTH_M / 2.0) - Vec3::Y * SLAB_M;
        slope.add_face(&[vec3(half_m, EAVES_M, 0.0), vec3(half_m, EAVES_M, -DEPTH_M), ridge], wall);
        let quads = if fine && side > 0.0 { uvec2(56, 26) } else { uvec2(1, 1) };
        let across = |at: Vec2| on_roof((at.x * 2.0 - 1.0) * reach_m, OVERHANG_M - at.y * (DEPTH_M / 2.0 + OVERHANG_M));
        slope.add_sheet(quads, |at| (across(at), slates));
        let mut slab = Model::default();
        slab.add_box(vec3(-reach_m, -0.04, -DEPTH_M / 2.0), vec3(reach_m, SLAB_M - 0.005, OVERHANG_M), trim);
        let tilt = Mat3::from_cols(Vec3::X, Vec3::Y, vec3(0.0, -PITCH, 1.0));
        let about_middle = Affine3A::from_translation(Vec3::Z * (side - 1.0) * DEPTH_M / 2.0)
            * Affine3A::from_scale(vec3(side, 1.0, side));
        house.add(&slope, about_middle);
        trimmings.add(&slab, about_middle * Affine3A::from_mat3_translation(tilt, Vec3::Y * EAVES_M));
        trimmings.add_box(vec3(side * half_m, 0.0, -0.1), vec3(side * (half_m - 0.13), EAVES_M, 0.04), trim);
    }
    let chimney = vec3(half_m - 1.3, EAVES_M + 2.35, -2.35);
    house.add_box(chimney.with_y(EAVES_M) - 0.36, chimney + vec3(0.36, 0.0, 0.36), Paint::hex(0x94483a));
    house.add_box(chimney - vec3(0.43, 0.0, 0.43), chimney + vec3(0.43, 0.12, 0.43), Paint::hex(0x77706c));
    for board in (0..14).map(|index| index as f32 * 0.175) {
        // Each clapboard darkens under the one above it.
        let shaded = |at: Vec2| wall.lerp(Paint::hex(0), at.y * 0.45);
        let at = |at: Vec2| vec3((at.x * 2.0 - 1.0) * half_m, board + at.y * 0.175, 0.022 - at.y * 0.02);
        trimmings.add_sheet(uvec2(1, 1), |place| (at(place), shaded(place)));
    }
    for (room, x) in [0.9 - half_m, 0.35, half_m - 1.3].into_iter().enumerate() {
        house.add_box(vec3(x - 0.64, 0.9, 0.0), vec3(x + 0.64, 0.96, 0.17), trim);
        trimmings.add(&window(room), Affine3A::from_translation(vec3(x, 1.53, 0.05)));
    }
    trimmings.add(&door(), Affine3A::from_translation(Vec3::X * DOOR_X));
    let count = (width_m * 4.0) as usize;
    for index in 0..count {
        let x = width_m * (index as f32 / (count - 1) as f32 - 0.5);
        let sag = Vec3::Y * (0.2 + (index as f32 * PI / 5.0).sin().abs() * 0.09);
        add_bulb(&mut trimmings, on_roof(x, OVERHANG_M + 0.03) - sag, 0.026, index);
    }
    [house, trimmings]
}

/// Builds a window about its middle. Its rooms have a tree, a cat and candles.
fn window(room: usize) -> Model {
    let mut model = Model::default();
    let trim = Paint::hex(FUR).glowing(0.08);
    let [lit, dim] = [Paint::hex(0xffcf80).glowing(2.2), Paint::hex(0xd9702c).glowing(0.5)];
    model.add_box((-WINDOW_M - 0.07).extend(-0.05), (WINDOW_M + 0.07).extend(-0.005), trim);
    model.add_sheet(uvec2(6, 6), |at| {
        (((at * 2.0 - 1.0) * WINDOW_M).extend(0.0), lit.lerp(dim, (at.distance(vec2(0.5, 0.3)) * 1.5).min(1.0)))
    });
    let shadow = Paint::hex(0x2a1712);
    match room {
        0 => {
            model.add_ball(vec3(0.1, -0.39, 0.0), vec3(0.11, 0.15, 0.012), 10, 0.0, shadow);
            model.add_ball(vec3(0.07, -0.2, 0.0), vec3(0.07, 0.06, 0.012), 10, 0.0, shadow);
            for ear in [0.03, 0.11] {
                model.add_rod((vec3(ear, -0.18, -0.012), 0.028), (vec3(ear, -0.09, 0.004), 0.002), 4, shadow);
            }
            add_cord(&mut model, 6, 0.014, shadow, |t| vec3(0.2 + (t * 2.6).sin() * 0.09, t * 0.26 - 0.5, 0.004));
        }
        1 => {
            for (tier, y) in [-0.52, -0.3, -0.08].into_iter().enumerate() {
                let half_m = 0.27 - tier as f32 * 0.06;
                let corners = [vec2(-half_m, y), vec2(half_m, y), vec2(0.0, y + 0.4)];
                model.add_face(&corners.map(|corner| corner.extend(0.004)), Paint::hex(NEEDLES).glowing(0.3));
                for (index, x) in [-0.55, 0.1, 0.6].into_iter().enumerate() {
                    add_bulb(&mut model, vec3(x * half_m, y + 0.05 + x * 0.03, 0.01), 0.014, tier * 2 + index);
                }
            }
        }
        _ => {
            for x in [-0.2_f32, -0.1, 0.0, 0.1, 0.2] {
                let top = vec3(x, -0.22 - x.abs() * 0.7, 0.012);
                model.add_box(vec3(x - 0.013, -WINDOW_M.y, 0.0), top + Vec3::X * 0.013, shadow);
                model.add_ball(top + Vec3::Y * 0.04, vec3(0.016, 0.034, 0.01), 6, 0.0, Paint::hex(FUR).glowing(6.0));
            }
        }
    }
    let [fold, crease] = [Paint::hex(RED).glowing(0.9), Paint::hex(0x5c1016).glowing(0.4)];
    let mut curtain = Model::default();
    curtain.add_sheet(uvec2(7, 6), |at| {
        let width = 0.3 + (at.y - 0.3).max(0.0).powi(2) * 1.35 + (0.3 - at.y).max(0.0) * 0.3;
        let paint = fold.lerp(crease, (at.x * 7.0 * PI).cos() * 0.5 + 0.5);
        ((vec2(at.x * width - 1.0, at.y * 2.0 - 1.0) * WINDOW_M).extend(0.026), paint)
    });
    curtain.add_box(vec3(-0.86, -0.56, -0.03), vec3(-0.6, 0.56, 0.01), Paint::hex(0x24483c));
    for side in [1.0, -1.0] {
        model.add(&curtain, Affine3A::from_scale(vec3(side, 1.0, 1.0)));
    }
    model.add_box(vec3(-WINDOW_M.x, 0.17, 0.03), vec3(WINDOW_M.x, 0.2, 0.04), trim);
    model.add_box(vec3(-0.014, 0.2, 0.03), vec3(0.014, WINDOW_M.y, 0.04), trim);
    model
}

fn door() -> Model {
    let mut model = Model::default();
    let green = Paint::hex(NEEDLES).glowing(0.1);
    model.add_box(vec3(-0.53, 0.0, 0.0), vec3(0.53, 2.12, 0.04), Paint::hex(FUR));
    model.add_box(vec3(-0.43, 0.0, 0.0), vec3(0.43, 2.03, 0.06), Paint::hex(0xa02028));
    model.add_box(vec3(-0.32, 1.78, 0.0), vec3(0.32, 1.95, 0.065), Paint::hex(0xffb860).glowing(1.6));
    model.add_ball(vec3(0.33, 1.02, 0.09), Vec3::splat(0.035), 8, 0.0, Paint::hex(GOLD).glowing(0.4));
    for index in 0..14 {
        let at = vec3(0.0, 1.42, 0.1) + Vec3::Y.rotate_z(index as f32 * TAU / 14.0) * 0.19;
        model.add_ball(at, Vec3::splat(0.062), 6, 0.6, green);
        model.add_ball(at + Vec3::Z * 0.06, Vec3::splat(0.017), 4, 0.0, Paint::hex(BULBS[index % 2]).glowing(1.5));
    }
    model.add_ball(vec3(0.72, 1.95, 0.14), vec3(0.07, 0.1, 0.07), 8, 0.0, Paint::hex(0xffc266).glowing(5.0));
    model
}
