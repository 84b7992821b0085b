//! What stands in the street. Each faces south from the origin, and its small parts are larger than life.

use firn_engine::geometry::Paint;
use firn_engine::render::pixel::{Hue, Light};
use glam::{Affine3A, Vec3, vec3};

use super::piece::{Layer, Piece, lit};

pub const IRON: u32 = 0x30363f;
pub const WOOD: u32 = 0x96643c;
pub const BULBS: [u32; 4] = [0xffd27a, 0xff6a4d, 0x8fe0a0, 0x7fc8ff];
/// The heights of a signal's red, amber and green.
pub const SIGNAL_LIGHTS_M: [f32; 3] = [3.2, 2.92, 2.64];
/// A line this thick is never under a pixel wide.
pub const LINE_M: f32 = 0.038;
/// Snow lies on a cable as on a ribbon this wide.
const CABLE_TOP_M: f32 = 0.06;
const SIGNAL_ARM_M: f32 = 4.2;

pub fn street_lamp() -> Piece {
    let mut lamp = Piece::default();
    let iron = Paint::hex(IRON);
    lamp.turn(Layer::Metal, &[(0.0, 0.17), (0.75, 0.13)], 6, iron);
    lamp.turn(Layer::Metal, &[(0.75, 0.075), (3.75, 0.06)], 6, iron);
    lamp.turn(Layer::Detail, &[(3.75, 0.06), (3.85, 0.15)], 6, iron);
    lamp.turn(Layer::Detail, &[(3.85, 0.15), (4.3, 0.25)], 6, lit(0xfff0c0));
    lamp.turn(Layer::Lantern, &[(4.3, 0.36), (4.44, 0.07)], 6, iron);
    lamp.add_post_obstacle(0.13);
    lamp.lights.push(Light::new(Vec3::Y * 4.05, Hue::Warm, 1.15, 6.9).with_halo(0.62).with_shadows());
    lamp
}

/// Builds a signal, whose arm reaches west over the street and bears the name of the one that crosses it.
pub fn signal(street: &str) -> Piece {
    let mut signal = Piece::default();
    let iron = Paint::hex(IRON);
    signal.turn(Layer::Metal, &[(0.0, 0.14), (0.7, 0.11)], 6, iron);
    signal.turn(Layer::Metal, &[(0.7, 0.06), (2.5, 0.06)], 6, iron);
    signal[Layer::Lantern].add_box(vec3(-0.15, 2.45, -0.15), vec3(0.15, 3.4, 0.15), Paint::hex(0x3b3a2c));
    signal.turn(Layer::Detail, &[(3.4, 0.06), (4.5, 0.05)], 4, iron);
    signal[Layer::Lantern].add_box(vec3(-SIGNAL_ARM_M, 4.4, -0.06), vec3(0.0, 4.5, 0.06), iron);
    let name = street.split_whitespace().rev().find(|word| !is_street_word(word)).unwrap_or(street);
    if !name.is_empty() {
        let width_m = (name.chars().count() as f32 * 0.29 + 0.3).min(SIGNAL_ARM_M - 0.6);
        let board = board(name, width_m, 0.46, [0x2a6a48, 0xf0f4ec]);
        signal.add(&board, Affine3A::from_translation(vec3(-0.1 - width_m / 2.0, 4.15, 0.0)));
    }
    signal.add_post_obstacle(0.1);
    signal
}

fn is_street_word(word: &str) -> bool {
    ["Street", "Row", "Road", "Avenue", "Boulevard", "Circle", "Square", "Straße", "Terrace", "Place"].contains(&word)
}

/// Builds a board about the origin, which reads from both sides.
fn board(text: &str, width_m: f32, height_m: f32, [colour, ink]: [u32; 2]) -> Piece {
    let mut side = Piece::default();
    let half = glam::vec2(width_m, height_m) / 2.0;
    side.pane(-half, half, 0.03, Paint::hex(colour));
    side.write(text, Vec3::Z * 0.03, width_m, ink);
    Piece::default().with(&side, Affine3A::IDENTITY).with(&side, Affine3A::from_rotation_y(std::f32::consts::PI))
}

pub fn nameplate(name: &str) -> Piece {
    let half_m = name.chars().count() as f32 * 0.145 + 0.2;
    let mut plate = Piece::default();
    plate.add(&board(name, half_m * 2.0, 0.62, [0x24407c, 0xf7dc8a]), Affine3A::from_translation(Vec3::Y * 2.0));
    plate[Layer::Thin].add_box(vec3(-half_m, 2.31, -0.06), vec3(half_m, 2.37, 0.06), Paint::hex(IRON));
    for x in [-half_m, half_m] {
        plate[Layer::Detail].add_rod((Vec3::X * x, 0.06), (vec3(x, 2.31, 0.0), 0.06), 4, Paint::hex(IRON));
    }
    plate
}

pub fn bench() -> Piece {
    let mut bench = Piece::default();
    let wood = Paint::hex(WOOD);
    bench[Layer::Solid].add_box(vec3(-0.85, 0.42, -0.22), vec3(0.85, 0.5, 0.26), wood);
    bench[Layer::Solid].add_box(vec3(-0.85, 0.78, -0.32), vec3(0.85, 0.95, -0.22), wood);
    bench[Layer::Detail].add_box(vec3(-0.85, 0.58, -0.3), vec3(0.85, 0.7, -0.22), wood);
    for x in [-0.78, 0.68] {
        bench[Layer::Detail].add_box(vec3(x, 0.0, -0.36), vec3(x + 0.1, 0.9, -0.28), Paint::hex(IRON));
        bench[Layer::Detail].add_box(vec3(x, 0.0, 0.15), vec3(x + 0.1, 0.42, 0.24), Paint::hex(IRON));
    }
    bench.add_obstacle(vec3(-0.8, 0.0, -0.25), vec3(0.8, 0.9, 0.2));
    bench
}

/// Builds something round and solid, with a band of another colour.
fn drum(profile: &[(f32, f32)], colour: u32, bands: &[(f32, f32)], band_colour: u32) -> Piece {
    let mut drum = Piece::default();
    drum.turn(if colour == WOOD { Layer::Solid } else { Layer::Metal }, profile, 8, Paint::hex(colour));
    for &(height_m, radius_m) in bands {
        drum.turn(Layer::Detail, &[(height_m, radius_m), (height_m + 0.07, radius_m)], 8, Paint::hex(band_colour));
    }
    drum.add_post_obstacle(profile[0].1);
    drum
}

pub fn bin() -> Piece {
    drum(&[(0.0, 0.25), (0.9, 0.31)], 0x3f6650, &[(0.68, 0.32)], IRON)
}

pub fn barrel() -> Piece {
    drum(&[(0.0, 0.31), (0.48, 0.38), (0.96, 0.31)], WOOD, &[(0.2, 0.36), (0.68, 0.37)], IRON)
}

pub fn hydrant() -> Piece {
    let mut hydrant = drum(&[(0.0, 0.16), (0.72, 0.16), (0.86, 0.08)], 0xd0402e, &[(0.62, 0.21)], 0xe8c860);
    hydrant[Layer::Detail].add_rod(
        (vec3(-0.28, 0.46, 0.0), 0.08),
        (vec3(0.28, 0.46, 0.0), 0.08),
        5,
        Paint::hex(0xd0402e),
    );
    hydrant
}

pub fn post_box() -> Piece {
    let mut post_box = Piece::default();
    post_box[Layer::Metal].add_box(vec3(-0.3, 0.0, -0.3), vec3(0.3, 1.25, 0.3), Paint::hex(0x3560a8));
    post_box.pane(glam::vec2(-0.2, 0.95), glam::vec2(0.2, 1.07), 0.32, Paint::hex(0x1a1c28));
    post_box.pane(glam::vec2(-0.14, 0.5), glam::vec2(0.14, 0.74), 0.32, Paint::hex(0xe4dccb));
    post_box.add_post_obstacle(0.3);
    post_box
}

pub fn packing_case() -> Piece {
    let mut case = Piece::default();
    case[Layer::Solid].add_box(vec3(-0.4, 0.0, -0.4), vec3(0.4, 0.7, 0.4), Paint::hex(0xb0854e));
    for y in [0.1, 0.5] {
        case[Layer::Detail].add_box(vec3(-0.42, y, -0.42), vec3(0.42, y + 0.1, 0.42), Paint::hex(0x7a5634));
    }
    case.add_post_obstacle(0.42);
    case
}

pub fn manhole() -> Piece {
    let mut manhole = Piece::default();
    manhole.turn(Layer::Warm, &[(0.0, 0.55), (0.012, 0.55)], 12, Paint::hex(0x2e2c33));
    manhole.turn(Layer::Detail, &[(0.0, 0.42), (0.02, 0.42)], 12, Paint::hex(0x6d6260));
    manhole
}

/// Returns the joints of a line that sags between two points.
fn sagging(from: Vec3, to: Vec3, sag_m: f32, lengths: usize) -> Vec<Vec3> {
    (0..=lengths)
        .map(|index| index as f32 / lengths as f32)
        .map(|along| from.lerp(to, along) - Vec3::Y * along * (1.0 - along) * 4.0 * sag_m)
        .collect()
}

fn string(piece: &mut Piece, joints: &[Vec3]) {
    for pair in joints.windows(2) {
        piece[Layer::Detail].add_rod((pair[0], LINE_M), (pair[1], LINE_M), 4, Paint::hex(0x23252e));
        let corner = |joint: Vec3, side: f32| joint + vec3(side * CABLE_TOP_M / 2.0, LINE_M * 0.8, 0.0);
        let ribbon = [corner(pair[0], -1.0), corner(pair[1], -1.0), corner(pair[1], 1.0), corner(pair[0], 1.0)];
        piece[Layer::Thin].add_face(&ribbon, Paint::hex(0x23252e));
    }
}

/// Builds a pole whose cables reach `span_m` south.
pub fn pole(span_m: f32) -> Piece {
    let mut pole = Piece::default();
    let wood = Paint::hex(0x5e4838);
    pole.turn(Layer::Solid, &[(0.0, 0.14), (7.0, 0.1)], 6, wood);
    pole[Layer::Thin].add_box(vec3(-0.7, 6.4, -0.08), vec3(0.7, 6.54, 0.08), wood);
    for x in [-0.6, 0.6].into_iter().filter(|_| span_m > 0.0) {
        string(&mut pole, &sagging(vec3(x, 6.6, 0.0), vec3(x, 6.6, span_m), 0.8, 10));
    }
    pole.add_post_obstacle(0.14);
    pole
}

pub fn garland(span_m: f32) -> Piece {
    let mut garland = Piece::default();
    let joints = sagging(Vec3::Y * 3.75, vec3(0.0, 3.75, span_m), 0.5, 16);
    string(&mut garland, &joints);
    for (index, &joint) in joints.iter().enumerate().skip(1) {
        garland[Layer::Detail].add_box(
            joint - vec3(0.05, 0.17, 0.05),
            joint + vec3(0.05, -0.03, 0.05),
            lit(BULBS[index % BULBS.len()]),
        );
    }
    garland
}

/// Railings that run south.
pub fn fence(length_m: f32) -> Piece {
    let mut fence = Piece::default();
    let iron = Paint::hex(IRON);
    fence[Layer::Thin].add_box(vec3(-0.05, 0.82, 0.0), vec3(0.05, 0.9, length_m), iron);
    let bars = (length_m / 0.566).max(1.0) as u32;
    for z in (0..=bars).map(|index| index as f32 / bars as f32 * length_m) {
        fence[Layer::Detail].add_rod((Vec3::Z * z, LINE_M), (vec3(0.0, 1.05, z), LINE_M), 3, iron);
    }
    fence.add_obstacle(vec3(-0.04, 0.0, 0.0), vec3(0.04, 1.0, length_m));
    fence
}
