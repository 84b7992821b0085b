//! What stands in the street. Each faces south from the origin.

use firn_engine::geometry::{Model, Paint};
use glam::{Vec3, vec3};

use super::{Piece, Stuff};
use crate::tuning::STREET_LAMP;

const IRON: u32 = 0x252b33;

pub fn street_lamp() -> Piece {
    const REACH_M: f32 = 8.5;
    let (mut lamp, iron) = (Piece::of(Stuff::Thin), Paint::hex(IRON));
    turn(&mut lamp.standing, &[(0.0, 0.15), (0.55, 0.12), (0.7, 0.06), (3.3, 0.045), (3.4, 0.14)], 8, iron);
    turn(&mut lamp.standing, &[(3.4, 0.13), (3.85, 0.23)], 6, Paint::hex(0xffd08a).glowing(4.0));
    turn(&mut lamp.standing, &[(3.85, 0.29), (4.0, 0.08), (4.14, 0.02)], 6, iron);
    turn(&mut lamp.obstacles, &[(0.0, 0.12), (2.0, 0.12)], 6, iron);
    lamp.lamps.push((Vec3::Y * 3.6, STREET_LAMP, REACH_M));
    lamp
}

pub fn bench() -> Piece {
    let (mut bench, wood, iron) = (Piece::default(), Paint::hex(0x8a5a36), Paint::hex(IRON));
    for z in [-0.2, -0.04, 0.12] {
        bench.standing.add_box(vec3(-0.85, 0.44, z), vec3(0.85, 0.48, z + 0.13), wood);
    }
    for y in [0.58, 0.76] {
        bench.standing.add_box(vec3(-0.85, y, -0.28), vec3(0.85, y + 0.13, -0.23), wood);
    }
    for x in [-0.74, 0.68] {
        bench.standing.add_box(vec3(x, 0.0, -0.32), vec3(x + 0.06, 0.88, -0.27), iron);
        bench.standing.add_box(vec3(x, 0.0, 0.18), vec3(x + 0.06, 0.44, 0.24), iron);
    }
    bench.add_obstacle(vec3(-0.8, 0.44, -0.25), vec3(0.8, 0.88, 0.2));
    bench
}

pub fn hydrant() -> Piece {
    let (mut hydrant, red) = (Piece::default(), Paint::hex(0xc23a2b));
    turn(
        &mut hydrant.standing,
        &[(0.0, 0.14), (0.6, 0.13), (0.62, 0.18), (0.68, 0.17), (0.8, 0.08), (0.86, 0.03)],
        8,
        red,
    );
    hydrant.standing.add_rod((vec3(-0.23, 0.46, 0.0), 0.065), (vec3(0.23, 0.46, 0.0), 0.065), 6, red);
    turn(&mut hydrant.obstacles, &[(0.0, 0.15), (1.0, 0.15)], 6, red);
    hydrant
}

pub fn post_box() -> Piece {
    let (mut post_box, blue) = (Piece::default(), Paint::hex(0x2c4f8f));
    let model = &mut post_box.standing;
    model.add_box(vec3(-0.27, 0.0, -0.27), vec3(0.27, 1.0, 0.27), blue);
    model.add_rod((vec3(-0.265, 1.0, 0.0), 0.28), (vec3(0.265, 1.0, 0.0), 0.28), 10, blue);
    model.add_box(vec3(-0.19, 0.82, 0.0), vec3(0.19, 0.9, 0.29), Paint::hex(IRON));
    model.add_box(vec3(-0.13, 0.45, 0.0), vec3(0.13, 0.65, 0.28), Paint::hex(0xe4dccb));
    post_box.add_obstacle(vec3(-0.18, 0.0, -0.18), vec3(0.18, 1.2, 0.18));
    post_box
}

pub fn car(colour: u32) -> Piece {
    let (mut car, body, glass) = (Piece::default(), Paint::hex(colour), Paint::hex(0x1c2438));
    let (model, mut windows) = (&mut car.standing, Model::default());
    taper(model, [vec3(0.84, 0.28, 2.05), vec3(0.86, 0.66, 2.1)], 0.0, body);
    taper(model, [vec3(0.86, 0.66, 2.1), vec3(0.8, 0.9, 1.98)], 0.0, body);
    taper(&mut windows, [vec3(0.77, 0.9, 1.25), vec3(0.67, 1.36, 1.04)], -0.25, glass);
    taper(model, [vec3(0.69, 1.36, 1.07), vec3(0.63, 1.43, 0.98)], -0.25, body);
    for side in [-1.0, 1.0] {
        model.add_rod((vec3(side * 0.77, 0.9, -0.25), 0.045), (vec3(side * 0.65, 1.37, -0.25), 0.045), 4, body);
        for end in [-1.0, 1.0] {
            let hub = |out_m: f32| vec3(side * out_m, 0.33, end * 1.3);
            model.add_rod((hub(0.66), 0.34), (hub(0.89), 0.34), 10, Paint::hex(0x18191d));
            model.add_rod((hub(0.89), 0.18), (hub(0.9), 0.16), 8, Paint::hex(0xaeb2b8));
            let light = Paint::hex(if end > 0.0 { 0xf0ead0 } else { 0xd03a2a });
            model.add_box(vec3(side * 0.5, 0.55, end * 2.0), vec3(side * 0.78, 0.7, end * 2.12), light);
        }
    }
    car.parts.push((windows, Stuff::Glass));
    car.add_obstacle(vec3(-0.75, 0.28, -1.95), vec3(0.75, 1.4, 1.95));
    car
}

pub fn manhole() -> Piece {
    let mut manhole = Piece::of(Stuff::Warm);
    turn(&mut manhole.standing, &[(0.0, 0.48), (0.002, 0.48)], 14, Paint::hex(0xb5aaa2));
    turn(&mut manhole.standing, &[(0.0, 0.38), (0.003, 0.38)], 14, Paint::hex(0x857a76));
    manhole
}

pub fn low_crate() -> Piece {
    let mut low_crate = Piece::default();
    low_crate.standing.add_box(vec3(-0.4, 0.0, -0.3), vec3(0.4, 0.38, 0.3), Paint::hex(0x9a7040));
    low_crate
}

/// It sags on its way from the origin to `end`.
pub fn cable(end: Vec3) -> Piece {
    const LENGTHS: usize = 12;
    let mut cable = Piece::of(Stuff::Thin);
    let point = |nth: usize| {
        let along = nth as f32 / LENGTHS as f32;
        (end * along - Vec3::Y * along * (1.0 - along) * 1.6, 0.016)
    };
    (0..LENGTHS).for_each(|nth| cable.standing.add_rod(point(nth), point(nth + 1), 4, Paint::hex(IRON)));
    cable
}

/// A shape turned about the y axis, from pairs of height and radius.
pub fn turn(model: &mut Model, profile: &[(f32, f32)], sides: usize, paint: Paint) {
    for pair in profile.windows(2) {
        model.add_rod((Vec3::Y * pair[0].0, pair[0].1), (Vec3::Y * pair[1].0, pair[1].1), sides, paint);
    }
}

/// A block between two level rectangles, each given by its half-width, height and half-length.
fn taper(model: &mut Model, rectangles: [Vec3; 2], z: f32, paint: Paint) {
    let signs = [vec3(-1.0, 1.0, 1.0), Vec3::ONE, vec3(1.0, 1.0, -1.0), vec3(-1.0, 1.0, -1.0)];
    let [bottom, top] = rectangles.map(|half| signs.map(|sign| half * sign + Vec3::Z * z));
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        model.add_face(&[bottom[side], bottom[next], top[next], top[side]], paint);
    }
    model.add_face(&top, paint);
}
