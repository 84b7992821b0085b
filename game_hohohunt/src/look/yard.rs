//! The paving, the fence, the lantern and the boards.

use fastrand::Rng;
use firn_engine::Picture;
use firn_engine::geometry::{Model, Paint};
use glam::{Affine3A, Quat, UVec2, Vec3, vec2, vec3};
use hohohunt_event::brand::Brand;

use super::signs::{BANNER, CLOCK, LEADERS};
use crate::tuning::{FENCE_M, LANTERN, YARD};

pub const BULBS: [u32; 5] = [0xffcf70, 0xff5a40, 0x5fd67a, 0xffcf70, 0x62b4ff];
const WOOD: [u32; 3] = [0x9a7350, 0x8b6646, 0xa67f5a];
const IRON: u32 = 0x23262d;

/// Builds paving that is dark, so that what has been cleared shows at a glance.
pub fn paving(rng: &mut Rng) -> Model {
    const SLAB_M: f32 = 0.3;
    let mut paving = Model::default();
    let size = YARD[1] - YARD[0];
    let mut slab = |[min, max]: [glam::Vec2; 2], y: f32, colour| {
        let corners = [min, vec2(min.x, max.y), max, vec2(max.x, min.y)];
        paving.add_face(&corners.map(|corner| vec3(corner.x, y, corner.y)), Paint::hex(colour));
    };
    slab([YARD[0] - 1.0, YARD[1] + 1.0], -0.006, 0x17181c);
    for (column, row) in (0..=(size.x / SLAB_M) as u32)
        .flat_map(|column| (0..(size.y / SLAB_M).round() as u32).map(move |row| (column, row)))
    {
        let corner = YARD[0] + vec2(column as f32 - (row % 2) as f32 / 2.0, row as f32) * SLAB_M;
        slab([corner, corner + SLAB_M - 0.018], -0.001, [0x55494a, 0x4a4346, 0x5c4f4b, 0x454149][rng.usize(..4)]);
    }
    paving
}

/// Builds the fence. Its rail lies where the yard's own snow caps it.
pub fn fence(rng: &mut Rng) -> Model {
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
        for index in 0..21 {
            let sag_m = (index as f32 / 7.0 * std::f32::consts::PI).sin().abs() * 0.1;
            let at = vec3((index as f32 + 0.5) / 10.5 * half_m - half_m, FENCE_M - 0.07 - sag_m, 0.025);
            side.add_ball(at, vec3(0.013, 0.019, 0.013), 5, 0.0, Paint::hex(BULBS[index % BULBS.len()]).glowing(3.5));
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
    for (middle, yaw, [width_m, height_m]) in [CLOCK, LEADERS].into_iter().chain(brand.logo.is_some().then_some(BANNER))
    {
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
    model.add_rod((flame.with_y(0.0), 0.03 * size), at(-0.14, 0.022), 6, iron);
    model.add_rod(at(-0.15, 0.03), at(-0.11, 0.075), 6, iron);
    model.add_rod(at(-0.11, 0.062), at(0.1, 0.098), 6, Paint::hex(0xffc266).glowing(3.2));
    model.add_rod(at(0.1, 0.135), at(0.17, 0.02), 6, iron);
}
