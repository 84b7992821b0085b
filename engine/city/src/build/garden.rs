//! What stands in gardens, courts and back lots. Each faces south from the origin.

use fastrand::Rng;
use firn_engine::geometry::{Finish, Paint};
use glam::{Vec3, vec2, vec3};

use super::furniture::{IRON, LINE_M, WOOD};
use super::piece::{Layer, Piece};

const PAINTS: [u32; 4] = [0x3f7a5e, 0x9a3c34, 0x3c6c9c, 0xc29a34];

/// Builds a block that runs south, and stops bodies.
fn boundary(length_m: f32, half_m: f32, height_m: f32, paint: Paint) -> Piece {
    let mut boundary = Piece::default();
    let [corner, opposite] = [vec3(-half_m, 0.0, 0.0), vec3(half_m, height_m, length_m)];
    boundary[Layer::Solid].add_box(corner, opposite, paint);
    boundary.add_obstacle(corner, opposite);
    boundary
}

pub fn hedge(length_m: f32) -> Piece {
    boundary(length_m, 0.3, 1.1, Paint::hex(0x3a6444).finished(Finish::Brick))
}

pub fn wall(length_m: f32) -> Piece {
    boundary(length_m, 0.14, 1.25, Paint::hex(0x96604c).finished(Finish::Brick))
}

pub fn bush(rng: &mut Rng) -> Piece {
    let mut bush = Piece::default();
    let radius_m = 0.55 + rng.f32() * 0.3;
    bush[Layer::Solid].add_ball(
        Vec3::Y * radius_m * 0.55,
        vec3(1.0, 0.85, 1.0) * radius_m,
        7,
        0.2,
        Paint::hex(0x3a6a48),
    );
    bush.add_post_obstacle(radius_m * 0.7);
    bush
}

pub fn shed(rng: &mut Rng) -> Piece {
    let mut shed = Piece::default();
    let boards = Paint::hex([WOOD, 0x6f5a48, 0x5c7868][rng.usize(..3)]);
    shed[Layer::Solid].add_box(vec3(-1.0, 0.0, -0.8), vec3(1.0, 1.8, 0.8), boards);
    shed.add_obstacle(vec3(-1.0, 0.0, -0.8), vec3(1.0, 1.8, 0.8));
    for turn in [Vec3::ONE, vec3(-1.0, 1.0, -1.0)] {
        let slope = [vec3(0.0, 2.4, 0.95), vec3(1.15, 1.72, 0.95), vec3(1.15, 1.72, -0.95), vec3(0.0, 2.4, -0.95)];
        shed[Layer::Solid].add_face(&slope.map(|corner| corner * turn), Paint::hex(0x4b4d58));
        let gable = [vec3(-1.0, 1.8, 0.8), vec3(1.0, 1.8, 0.8), vec3(0.0, 2.38, 0.8)];
        shed[Layer::Detail].add_face(&gable.map(|corner| corner * turn), boards);
    }
    shed.pane(vec2(-0.36, 0.05), vec2(0.36, 1.62), 0.82, Paint::hex(PAINTS[rng.usize(..PAINTS.len())]));
    shed
}

pub fn skip(rng: &mut Rng) -> Piece {
    let mut skip = Piece::default();
    skip[Layer::Metal].add_box(
        vec3(-0.65, 0.0, -0.45),
        vec3(0.65, 1.15, 0.45),
        Paint::hex(PAINTS[rng.usize(..PAINTS.len())]),
    );
    skip[Layer::Detail].add_box(vec3(-0.69, 0.98, -0.49), vec3(0.69, 1.1, 0.49), Paint::hex(IRON));
    skip.add_obstacle(vec3(-0.65, 0.0, -0.45), vec3(0.65, 1.15, 0.45));
    skip
}

/// Builds a bicycle that stands along x.
pub fn bicycle(rng: &mut Rng) -> Piece {
    let mut bicycle = Piece::default();
    let mut line = |from: Vec3, to: Vec3, colour| {
        bicycle[Layer::Detail].add_rod((from, LINE_M), (to, LINE_M), 3, Paint::hex(colour))
    };
    let [back, front] = [vec3(-0.56, 0.36, 0.0), vec3(0.56, 0.36, 0.0)];
    for (hub, index) in [back, front].into_iter().flat_map(|hub| (0..6).map(move |index| (hub, index))) {
        let [from, to] =
            [index, index + 1].map(|end| hub + (Vec3::Y * 0.35).rotate_z(end as f32 * std::f32::consts::FRAC_PI_3));
        line(from, to, 0x23252e);
    }
    let [seat, crank, head] = [vec3(-0.22, 0.95, 0.0), vec3(-0.05, 0.33, 0.0), vec3(0.4, 1.05, 0.0)];
    let colour = PAINTS[rng.usize(..PAINTS.len())];
    for (from, to) in [(back, seat), (seat, crank), (crank, head), (seat, head), (head, front)] {
        line(from, to, colour);
    }
    bicycle[Layer::Thin].add_box(seat - vec3(0.14, 0.0, 0.08), seat + vec3(0.14, 0.07, 0.08), Paint::hex(0x42302a));
    bicycle
}

pub fn bollard() -> Piece {
    let mut bollard = Piece::default();
    bollard.turn(Layer::Metal, &[(0.0, 0.11), (0.9, 0.1)], 6, Paint::hex(0x50545f));
    bollard
}

pub fn swing() -> Piece {
    let mut swing = Piece::default();
    let frame = Paint::hex(PAINTS[1]);
    swing[Layer::Thin].add_box(vec3(-1.05, 2.1, -0.06), vec3(1.05, 2.2, 0.06), frame);
    for (x, z) in [(-1.0, -0.7), (-1.0, 0.7), (1.0, -0.7), (1.0, 0.7)] {
        swing[Layer::Detail].add_rod((vec3(x, 0.0, z), 0.055), (vec3(x, 2.1, 0.0), 0.055), 4, frame);
    }
    for x in [-0.27, 0.27] {
        swing[Layer::Detail].add_rod((vec3(x, 0.65, 0.0), LINE_M), (vec3(x, 2.1, 0.0), LINE_M), 3, Paint::hex(IRON));
    }
    swing[Layer::Thin].add_box(vec3(-0.32, 0.6, -0.14), vec3(0.32, 0.67, 0.14), Paint::hex(PAINTS[3]));
    swing
}
