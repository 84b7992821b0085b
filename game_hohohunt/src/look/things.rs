//! The models of what moves.

use firn_engine::Result;
use firn_engine::bodies::Shovel;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::render::GpuModel;
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::{Brand, Colour, Wrapping};

use crate::play::gift::GIFT_M;

const RED: u32 = 0xd8302c;
const GOLD: u32 = 0xf2c14e;
const SNOW: u32 = 0xf3f5fa;

pub struct Things {
    pub gifts: Vec<GpuModel>,
    pub ribbon: GpuModel,
    pub sleigh: GpuModel,
    pub mitten: GpuModel,
    /// These two have a radius of 1.
    pub lump: GpuModel,
    pub face: GpuModel,
    pub stake: GpuModel,
}

impl Things {
    pub fn new(frame: &mut Frame, brand: &Brand) -> Result<Self> {
        let mut made = |build: &dyn Fn(&mut Model)| {
            let mut model = Model::default();
            build(&mut model);
            GpuModel::new(frame, &model)
        };
        Ok(Self {
            gifts: brand
                .wrappings
                .iter()
                .map(|wrapping| made(&|model| gift(model, wrapping)))
                .collect::<Result<_>>()?,
            ribbon: made(&|model| bow(model, Vec3::ZERO, 0.085, Paint::hex(RED).glowing(0.7)))?,
            sleigh: made(&sleigh)?,
            mitten: made(&mitten)?,
            lump: made(&|model| model.add_ball(Vec3::ZERO, Vec3::ONE, 16, 0.2, Paint::hex(SNOW).glowing(0.22)))?,
            face: made(&face)?,
            stake: made(&|model| {
                model.add_rod((Vec3::ZERO, 0.012), (Vec3::Y * 0.45, 0.012), 6, Paint::hex(RED).glowing(0.3));
                model.add_ball(Vec3::Y * 0.47, Vec3::splat(0.03), 8, 0.0, Paint::hex(GOLD).glowing(3.0));
            })?,
        })
    }
}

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
        let mut corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(side, end)| point(sides[side], ends[end]));
        let paint = if ends[1].x == 1.0 { steel } else { painted };
        model.add_face(&corners, paint);
        corners.reverse();
        model.add_face(&corners, paint);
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

fn gift(model: &mut Model, Wrapping { paper, ribbon, picture }: &Wrapping) {
    // They glow a little, to stay bright at the bottom of a hole.
    let half = GIFT_M / 2.0;
    let [paper, ribbon] = [paper, ribbon].map(|colour| colour.paint().glowing(0.3));
    model.add_box(-half * vec3(0.95, 1.0, 0.95), half * 0.95, paper);
    model.add_box((-half).with_y(half.y * 0.55), half, paper);
    if let Some(picture) = picture {
        let side_m = half.x * 0.95 + 0.001;
        let lid = half + 0.001;
        let print = Some(Paint::hex(0xffffff).glowing(0.3));
        let square = [vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)];
        model.add_picture(square.map(|corner| lid * vec3(corner.x, 1.0, -corner.y)), picture, print);
        for turn in (0..4).map(|side| side as f32 * std::f32::consts::FRAC_PI_2) {
            let corners = square.map(|corner| vec3(corner.x * side_m, corner.y * half.y, side_m).rotate_y(turn));
            model.add_picture(corners, picture, print);
        }
    }
    for band in [half.with_x(0.018), half.with_z(0.018)].map(|band| band + 0.003) {
        model.add_box(-band, band, ribbon);
    }
    bow(model, Vec3::Y * half.y, 0.07, ribbon);
}

fn bow(model: &mut Model, knot: Vec3, size_m: f32, paint: Paint) {
    const LOOP: [Vec2; 6] =
        [vec2(0.0, 0.0), vec2(0.35, 0.65), vec2(0.8, 0.9), vec2(1.05, 0.6), vec2(0.7, 0.2), vec2(0.0, 0.0)];
    for (side, ends) in [-1.0, 1.0].into_iter().flat_map(|side| LOOP.windows(2).map(move |ends| (side, ends))) {
        let point = |end: usize, edge: f32| {
            knot + (ends[end] * vec2(side, 1.0)).extend(edge * (0.1 + ends[end].x * 0.15)) * size_m
        };
        let mut corners = [point(0, -1.0), point(0, 1.0), point(1, 1.0), point(1, -1.0)];
        model.add_face(&corners, paint);
        corners.reverse();
        model.add_face(&corners, paint);
    }
}

fn mitten(model: &mut Model) {
    let red = Paint::hex(RED).glowing(0.1);
    model.add_ball(Vec3::ZERO, vec3(0.046, 0.045, 0.062), 12, 0.05, red);
    model.add_ball(vec3(0.0, 0.03, -0.05), vec3(0.018, 0.018, 0.035), 8, 0.0, red);
    model.add_ball(vec3(0.0, 0.01, 0.058), vec3(0.044, 0.042, 0.02), 12, 0.25, Paint::hex(SNOW).glowing(0.12));
}

/// It looks toward −z.
fn face(model: &mut Model) {
    let coal = Paint::hex(0x17171c);
    for at in
        [vec2(-0.33, 0.3), vec2(0.33, 0.3), vec2(-0.36, -0.3), vec2(-0.13, -0.42), vec2(0.13, -0.42), vec2(0.36, -0.3)]
    {
        model.add_ball(
            at.extend(-(1.0 - at.length_squared()).sqrt()),
            Vec3::splat(if at.y > 0.0 { 0.13 } else { 0.08 }),
            6,
            0.0,
            coal,
        );
    }
    model.add_rod((Vec3::NEG_Z * 0.8, 0.16), (Vec3::NEG_Z * 1.75, 0.02), 7, Paint::hex(0xf07d1a).glowing(0.2));
    model.add_rod((Vec3::Y * 0.78, 1.05), (Vec3::Y * 0.88, 1.05), 14, coal);
    model.add_rod((Vec3::Y * 0.88, 0.68), (Vec3::Y * 1.1, 0.68), 14, Paint::hex(RED));
    model.add_rod((Vec3::Y * 1.1, 0.67), (Vec3::Y * 1.9, 0.72), 14, coal);
}

/// Builds the sleigh. Its nose is toward −x, and its runners are at y = 0.
fn sleigh(model: &mut Model) {
    // Along the side, as x, the foot's y and the rim's y.
    const SIDE: [Vec3; 8] = [
        vec3(-1.05, 0.62, 0.88),
        vec3(-0.92, 0.34, 0.8),
        vec3(-0.65, 0.22, 0.56),
        vec3(-0.3, 0.2, 0.46),
        vec3(0.1, 0.2, 0.52),
        vec3(0.5, 0.22, 0.72),
        vec3(0.78, 0.32, 0.98),
        vec3(0.92, 0.66, 1.06),
    ];
    const RUNNER: [Vec2; 7] = [
        vec2(1.1, 0.03),
        vec2(-0.85, 0.0),
        vec2(-1.2, 0.12),
        vec2(-1.38, 0.36),
        vec2(-1.3, 0.56),
        vec2(-1.15, 0.52),
        vec2(-1.17, 0.42),
    ];
    let red = Paint::hex(RED).glowing(0.3);
    let gold = Paint::hex(GOLD).glowing(0.7);
    let mut half = Model::default();
    let mut panel = |mut corners: [Vec3; 4]| {
        half.add_face(&corners, red);
        corners.reverse();
        half.add_face(&corners, red);
    };
    for ends in SIDE.windows(2) {
        let [feet, rims] = [1, 2].map(|axis| [0, 1].map(|end| vec3(ends[end].x, ends[end][axis], 0.36)));
        panel([feet[0], feet[1], rims[1], rims[0]]);
        panel([feet[0], feet[1], feet[1].with_z(0.0), feet[0].with_z(0.0)]);
    }
    for end in [SIDE[0], SIDE[7]] {
        panel([(end.y, 0.0), (end.y, 0.36), (end.z, 0.36), (end.z, 0.0)].map(|(y, z)| vec3(end.x, y, z)));
    }
    let mut trim = |from: Vec3, to: Vec3| half.add_rod((from, 0.028), (to, 0.028), 5, gold);
    for ends in SIDE.windows(2) {
        trim(vec3(ends[0].x, ends[0].z, 0.36), vec3(ends[1].x, ends[1].z, 0.36));
    }
    for ends in RUNNER.windows(2) {
        trim(ends[0].extend(0.38), ends[1].extend(0.38));
    }
    for x in [-0.55, 0.5] {
        trim(vec3(x, 0.0, 0.38), vec3(x, 0.24, 0.35));
    }
    for side in [1.0, -1.0] {
        model.add(&half, Affine3A::from_scale(vec3(1.0, 1.0, side)));
    }
}
