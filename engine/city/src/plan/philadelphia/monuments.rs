//! Statues, gates and the like. Each faces south from the origin.

use firn_engine::geometry::{Model, Paint};
use glam::{Vec3, vec3};

use crate::plan::PropModel;

const BRONZE: u32 = 0x5a5240;
const STONE: u32 = 0xc8c0b0;

fn solid(model: Model) -> PropModel {
    PropModel { model, is_thin: false }
}

fn thin(model: Model) -> PropModel {
    PropModel { model, is_thin: true }
}

/// Adds a shape turned about an upright axis, from pairs of height and radius.
fn turn(model: &mut Model, foot: Vec3, profile: &[(f32, f32)], sides: usize, colour: u32) {
    for pair in profile.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(|(height_m, radius_m)| (foot + Vec3::Y * height_m, radius_m));
        model.add_rod(from, to, sides, Paint::hex(colour));
    }
}

pub fn william_penn() -> PropModel {
    let mut model = Model::default();
    let coat = [(0.0, 0.5), (0.3, 0.32), (0.9, 0.3), (0.92, 0.56), (2.1, 0.42), (2.25, 0.2), (2.7, 0.22)];
    turn(&mut model, Vec3::ZERO, &coat, 8, BRONZE);
    turn(&mut model, Vec3::Y * 2.65, &[(0.0, 0.56), (0.09, 0.56), (0.1, 0.26), (0.34, 0.22)], 8, BRONZE);
    model.add_rod((vec3(-0.42, 2.0, 0.0), 0.13), (vec3(-0.7, 1.45, 0.5), 0.1), 4, Paint::hex(BRONZE));
    thin(model)
}

pub fn love() -> PropModel {
    const DOT_M: f32 = 0.2;
    const ROWS: [&str; 11] = [
        "#.....###.",
        "#....#...#",
        "#....#...#",
        "#....#...#",
        "####..###.",
        "..........",
        "#...#.####",
        "#...#.#...",
        ".#.#..###.",
        ".#.#..#...",
        "..#...####",
    ];
    let mut model = Model::default();
    for x in [-0.8, 0.8] {
        model.add_box(vec3(x - 0.06, 0.0, -0.06), vec3(x + 0.06, 1.5, 0.06), Paint::hex(0x8d939c));
    }
    model.add_box(vec3(-1.05, 1.5, -0.25), vec3(1.05, 1.6, 0.25), Paint::hex(0x8d939c));
    for (row, dots) in ROWS.into_iter().rev().enumerate() {
        for (column, _) in dots.match_indices('#') {
            let corner = vec3(column as f32 * DOT_M - 1.0, 1.6 + row as f32 * DOT_M, -0.06);
            model.add_box(corner, corner + vec3(DOT_M, DOT_M, 0.12), Paint::hex(0xe02c28).glowing(1.0));
        }
    }
    thin(model)
}

pub fn fountain() -> PropModel {
    let mut model = Model::default();
    turn(&mut model, Vec3::ZERO, &[(0.0, 4.4), (0.6, 4.5)], 16, STONE);
    turn(
        &mut model,
        Vec3::ZERO,
        &[(0.6, 0.9), (1.5, 0.4), (1.9, 1.5), (2.0, 1.5), (2.01, 0.3), (3.1, 0.15)],
        8,
        0x5d9484,
    );
    for third in 0..3 {
        let at = vec3(2.4, 1.0, 0.0).rotate_y(third as f32 * 2.094);
        model.add_ball(at, vec3(0.7, 0.55, 0.5), 6, 0.15, Paint::hex(0x5d9484));
    }
    solid(model)
}

/// Returns flagpoles, each with a flag of three stripes.
pub fn flags() -> impl Iterator<Item = PropModel> {
    let [red, white, blue, green, gold] = [0xd03434, 0xf0f0e8, 0x2c50a0, 0x2c8c50, 0xf0c030];
    let stripes = [
        [blue, white, red],
        [green, white, red],
        [blue, gold, blue],
        [red, gold, green],
        [red, white, red],
        [green, white, gold],
    ];
    stripes.into_iter().map(|colours| {
        let mut model = Model::default();
        turn(&mut model, Vec3::ZERO, &[(0.0, 0.09), (5.4, 0.05)], 6, 0xb4b8c0);
        for (index, colour) in colours.into_iter().enumerate() {
            let corner = vec3(0.06 + index as f32 * 0.42, 4.4 - index as f32 * 0.06, -0.02);
            model.add_box(corner, corner + vec3(0.42, 0.9, 0.04), Paint::hex(colour));
        }
        thin(model)
    })
}

/// Returns six columns under a pediment.
pub fn portico() -> PropModel {
    let mut model = Model::default();
    let stone = Paint::hex(0xe4cc98);
    for index in 0..6 {
        turn(&mut model, Vec3::X * (index as f32 * 2.3 - 5.75), &[(0.0, 0.46), (6.6, 0.38)], 8, 0xe4cc98);
    }
    model.add_box(vec3(-6.6, 6.6, -1.6), vec3(6.6, 7.5, 0.7), stone);
    let [left, peak, right] = [vec3(-6.9, 7.5, 0.9), vec3(0.0, 10.1, 0.9), vec3(6.9, 7.5, 0.9)];
    let back = Vec3::NEG_Z * 2.5;
    model.add_face(&[left, right, peak], stone);
    model.add_face(&[left, peak, peak + back, left + back], Paint::hex(0x5d8f9c));
    model.add_face(&[peak, right, right + back, peak + back], Paint::hex(0x5d8f9c));
    thin(model)
}

pub fn liberty_bell() -> PropModel {
    let mut model = Model::default();
    turn(&mut model, Vec3::Y * 0.7, &[(0.0, 0.8), (0.2, 0.62), (0.9, 0.48), (1.2, 0.25)], 10, 0x7c6a48);
    model.add_rod((vec3(0.1, 0.72, 0.78), 0.045), (vec3(-0.05, 1.5, 0.52), 0.04), 4, Paint::hex(0x1e1a24));
    model.add_box(vec3(-1.15, 1.9, -0.15), vec3(1.15, 2.25, 0.15), Paint::hex(0x5e4030));
    for x in [-1.1, 1.1] {
        model.add_box(vec3(x - 0.07, 0.0, -0.1), vec3(x + 0.07, 1.9, 0.1), Paint::hex(0x8d939c));
    }
    thin(model)
}

/// Returns Chinatown's gate, which spans a street.
pub fn friendship_gate() -> PropModel {
    let mut model = Model::default();
    for x in [-5.0, 5.0] {
        turn(&mut model, Vec3::X * x, &[(0.0, 0.34), (6.4, 0.3)], 8, 0xc02c28);
    }
    for (height_m, colour) in [(4.6, 0x2f8a7c), (5.2, 0xe0b040), (5.8, 0x31568f)] {
        model.add_box(vec3(-5.0, height_m, -0.2), vec3(5.0, height_m + 0.6, 0.2), Paint::hex(colour));
    }
    model.add_box(vec3(-1.8, 6.4, -0.25), vec3(1.8, 7.3, 0.25), Paint::hex(0xc02c28));
    for (x, half_m, eave_m) in [(-3.9, 2.1, 6.4), (3.9, 2.1, 6.4), (0.0, 2.7, 7.3)] {
        let [west, east] = [-1.0, 1.0].map(|side| vec3(x + side * (half_m - 0.6), eave_m + 0.8, 0.0));
        let [a, b, c, d] =
            [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)].map(|(side, z)| vec3(x + side * half_m, eave_m, z));
        for face in [&[a, b, east, west][..], &[c, d, west, east], &[b, c, east], &[d, a, west]] {
            model.add_face(face, Paint::hex(0xe0a030));
        }
    }
    thin(model)
}

/// Returns a tower of the Benjamin Franklin Bridge, with its cables. The road passes through it.
pub fn bridge_tower() -> PropModel {
    let mut model = Model::default();
    let steel = Paint::hex(0x5c9cd0);
    for x in [-7.2, 7.2] {
        model.add_box(vec3(x - 0.5, 0.0, -0.6), vec3(x + 0.5, 15.0, 0.6), steel);
        for (low, high) in [(6.0, 10.0), (10.0, 14.0)] {
            model.add_rod((vec3(x, low, 0.0), 0.25), (vec3(-x, high, 0.0), 0.25), 4, steel);
        }
        let on_cable = |index: i32| vec3(x, 2.0 + 13.0 * (1.0 - index.abs() as f32 / 9.0).powi(2), index as f32 * 5.0);
        for index in -9..9 {
            model.add_rod((on_cable(index), 0.14), (on_cable(index + 1), 0.14), 4, steel);
            model.add_rod((on_cable(index), 0.05), (on_cable(index).with_y(0.0), 0.05), 3, steel);
        }
    }
    thin(model)
}
