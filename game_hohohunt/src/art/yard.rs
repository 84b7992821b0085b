//! The paving, the fence, the shed, the lantern and the boards.

use fastrand::Rng;
use firn_engine::Picture;
use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use glam::{Affine3A, BVec2, Quat, UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use hohohunt_event::brand::Brand;

use super::{add_bulb, add_cord, fir::fir};
use crate::look::signs::{BANNERS, CLOCK, LEADERS};
use crate::tuning::{FENCE_M, LANTERN, YARD};

/// The woodshed's west and east, and its back and front.
const SHED: [Vec2; 2] = [vec2(-2.38, -2.88), vec2(-1.4, -2.2)];
const SHED_HEIGHTS_M: [f32; 2] = [1.02, 0.86];
const WOOD: [u32; 3] = [0x9a7350, 0x8b6646, 0xa67f5a];
const IRON: u32 = 0x23262d;
const GROUT: u32 = 0x17181c;
const SLAB_M: f32 = 0.3;
const GROUT_M: f32 = 0.018;

/// Builds all that the neighbourhood lays no snow on. The yard lays its own.
pub fn all_the_rest(rng: &mut Rng) -> Model {
    let mut all = Model::default();
    for model in [apron(), fence(rng), shed(), logs(rng), stumps()].into_iter().chain(tree()) {
        all.add(&model, Affine3A::IDENTITY);
    }
    all
}

pub fn tree() -> [Model; 2] {
    fir(vec3(2.0, 0.0, -0.95), 1.95, true)
}

/// Builds chopping blocks, which the wind scours round and leaves a tail behind.
pub fn stumps() -> Model {
    let mut stumps = Model::default();
    for (at, height_m) in [(vec3(-0.75, 0.0, -2.25), 0.62), (vec3(-1.9, 0.0, 0.55), 0.7)] {
        stumps.add_rod((at, 0.19), (at + Vec3::Y * height_m, 0.16), 9, Paint::hex(0x6b4a30));
    }
    stumps
}

pub fn shed() -> Model {
    let mut shed = Model::default();
    let [min, max] = SHED;
    let [back_m, front_m] = SHED_HEIGHTS_M;
    shed.add_box(vec3(min.x, 0.0, min.y), vec3(max.x, front_m, max.y), Paint::hex(0x3a281e));
    let side = [vec2(min.y, 0.0), vec2(min.y, back_m), vec2(max.y, front_m), vec2(max.y, 0.0)];
    shed.add_face(&side.map(|at| vec3(max.x + 0.004, at.y, at.x)), Paint::hex(0x8c3a2e));
    let roof = |at: Vec2| {
        let spot = vec2(min.x, max.y + 0.1) + (max - min + 0.1) * at * vec2(1.0, -1.0);
        vec3(spot.x, front_m + (back_m - front_m) * at.y + 0.04, spot.y)
    };
    shed.add_sheet(uvec2(5, 4), |at| (roof(at), Paint::hex(0x4a3c3c)));
    shed
}

/// Builds the shed's boards, and the ends of the logs in it.
fn logs(rng: &mut Rng) -> Model {
    let mut logs = Model::default();
    let [min, max] = SHED;
    let [back_m, front_m] = SHED_HEIGHTS_M;
    for (row, column) in (0..6).flat_map(|row| (0..7 - row % 2).map(move |column| (row as f32, column as f32))) {
        let at = vec3(min.x + 0.1 + (column + row % 2.0 / 2.0) * 0.13, 0.16 + row * 0.118, max.y);
        let [out, radius_m] = [0.02 + rng.f32() * 0.05, 0.05 + rng.f32() * 0.014];
        logs.add_rod(
            (at, radius_m),
            (at + Vec3::Z * out, radius_m),
            7,
            Paint::hex(0xd9ac6c).lerp(Paint::hex(0x7a5230), rng.f32()),
        );
    }
    let trim = Paint::hex(super::FUR);
    let eave = vec3(max.x + 0.08, front_m + 0.005, max.y + 0.08);
    for end in [eave.with_x(min.x), vec3(eave.x, back_m, min.y)] {
        logs.add_rod((eave, 0.04), (end, 0.04), 4, trim);
    }
    logs.add_box(vec3(max.x - 0.03, 0.0, max.y - 0.03), vec3(max.x + 0.03, front_m, max.y + 0.05), trim);
    logs
}

/// Builds paving that is dark, so that what has been cleared shows at a glance.
/// Builds a slab of each colour with its grout, and gives the places of each. Those under the snow are then not drawn.
pub fn paving(rng: &mut Rng) -> [(Model, Vec<Pose>); 4] {
    let mut kinds = [0x55494a, 0x4a4346, 0x5c4f4b, 0x454149].map(|colour| {
        let mut slab = Model::default();
        add_floor(&mut slab, [Vec2::ZERO, Vec2::splat(SLAB_M - GROUT_M)], -0.001, colour);
        // The grout runs on under the next slabs, so that no crack shows.
        for axis in Vec2::AXES {
            add_floor(&mut slab, [axis * (SLAB_M - GROUT_M * 2.0), Vec2::splat(SLAB_M + GROUT_M)], -0.006, GROUT);
        }
        (slab, Vec::new())
    });
    let slabs = (YARD[1] - YARD[0]) / SLAB_M;
    for (column, row) in
        (0..=slabs.x as u32).flat_map(|column| (0..slabs.y.round() as u32).map(move |row| (column, row)))
    {
        let corner = YARD[0] + vec2(column as f32 - (row % 2) as f32 / 2.0, row as f32) * SLAB_M;
        kinds[rng.usize(..4)].1.push(Pose { position: vec3(corner.x, 0.0, corner.y), ..Pose::default() });
    }
    kinds
}

/// Builds the bare ground around the paving.
fn apron() -> Model {
    let mut apron = Model::default();
    let [min, max] = [YARD[0] - 1.0, YARD[1] + 1.0];
    for axis in [BVec2::new(true, false), BVec2::new(false, true)] {
        add_floor(&mut apron, [min, Vec2::select(axis, YARD[0] + GROUT_M, max)], -0.006, GROUT);
        add_floor(&mut apron, [Vec2::select(axis, YARD[1] - SLAB_M, min), max], -0.006, GROUT);
    }
    apron
}

fn add_floor(model: &mut Model, [min, max]: [Vec2; 2], y: f32, colour: u32) {
    let corners = [min, vec2(min.x, max.y), max, vec2(max.x, min.y)];
    model.add_face(&corners.map(|corner| vec3(corner.x, y, corner.y)), Paint::hex(colour));
}

/// Builds the fence. Its rail lies where the yard's own snow caps it.
fn fence(rng: &mut Rng) -> Model {
    const BOARD_M: f32 = 0.15;
    let mut fence = Model::default();
    let middle = YARD[0].midpoint(YARD[1]);
    let half_m = (YARD[1].x - YARD[0].x) / 2.0;
    for quarter in 0..4 {
        let mut side = Model::default();
        for left in (0..(half_m * 2.0 / BOARD_M).round() as u32).map(|index| index as f32 * BOARD_M - half_m) {
            side.add_box(
                vec3(left, 0.0, -0.02),
                vec3(left + BOARD_M - 0.012, FENCE_M - 0.03, 0.005),
                Paint::hex(WOOD[rng.usize(..3)]),
            );
        }
        side.add_box(vec3(-half_m - 0.08, FENCE_M - 0.04, -0.08), vec3(half_m, FENCE_M, 0.012), Paint::hex(WOOD[1]));
        let wire = |along: f32| {
            let sag_m = (along * 4.0 * std::f32::consts::PI).sin().abs() * 0.11;
            vec3((along * 2.0 - 1.0) * half_m, FENCE_M - 0.05 - sag_m, 0.02)
        };
        add_cord(&mut side, 28, 0.003, Paint::hex(IRON), wire);
        for index in 0..28 {
            add_bulb(&mut side, wire((index as f32 + 0.5) / 28.0) - Vec3::Y * 0.02, 0.013, index);
        }
        let turn = Affine3A::from_rotation_y(quarter as f32 * std::f32::consts::FRAC_PI_2);
        fence.add(
            &side,
            Affine3A::from_translation(vec3(middle.x, 0.0, middle.y))
                * turn
                * Affine3A::from_translation(Vec3::NEG_Z * half_m),
        );
    }
    fence
}

/// Builds the lantern's post and the boards.
pub fn furniture(brand: &Brand) -> Model {
    let mut model = Model::default();
    lantern(&mut model, LANTERN, 1.0);
    let banners = BANNERS.into_iter().zip([&brand.logo, &brand.second_logo]).filter(|(_, logo)| logo.is_some());
    for (middle, yaw, [width_m, height_m]) in [CLOCK, LEADERS].into_iter().chain(banners.map(|(sign, _)| sign)) {
        let mut sign = Model::default();
        let half = vec3(width_m, height_m, 0.03) / 2.0;
        sign.add_box(-half, half, brand.colours.background.paint());
        // Dark words would be lost on a board that the night has dimmed, so theirs keeps its exact colour.
        if brand.colours.has_dark_words() {
            let face = Picture::from_fn(UVec2::ONE, |_| brand.colours.background.opaque());
            let corners = [[-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(|[x, y]| half * vec3(x, y, 1.3));
            sign.add_picture(corners, &face, None);
        }
        sign.add_box(-half - vec3(0.04, 0.04, 0.04), half + vec3(0.04, 0.04, -0.01), brand.colours.frame.paint());
        sign.add_box(vec3(-half.x - 0.08, half.y + 0.04, -0.09), half + vec3(0.08, 0.065, 0.05), Paint::hex(WOOD[1]));
        for x in [-0.8, 0.8].map(|side| side * half.x) {
            sign.add_box(vec3(x - 0.03, -middle.y, -0.11), vec3(x + 0.03, 0.0, -0.055), Paint::hex(WOOD[1]));
        }
        model.add(&sign, Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), middle));
    }
    model
}

pub fn lantern(model: &mut Model, flame: Vec3, size: f32) {
    let at = |up_m: f32, radius_m: f32| (flame + Vec3::Y * up_m * size, radius_m * size);
    let iron = Paint::hex(IRON);
    // It hangs from a crook, so that its post shades only what is behind that.
    let foot = flame.with_y(0.0) + Vec3::NEG_X * 0.4 * size;
    let crook = |along: f32| at(0.17, 0.0).0 + (Vec3::X.rotate_z(along * std::f32::consts::PI) - Vec3::X) * 0.2 * size;
    model.add_rod((foot, 0.028 * size), (crook(1.0), 0.016 * size), 6, iron);
    add_cord(model, 8, 0.012 * size, iron, crook);
    model.add_rod(at(-0.15, 0.03), at(-0.11, 0.075), 6, iron);
    model.add_rod(at(-0.11, 0.062), at(0.1, 0.098), 6, Paint::hex(0xffc266).glowing(3.2));
    model.add_rod(at(0.1, 0.135), at(0.17, 0.02), 6, iron);
}
