//! How vehicles look. Each faces south from its middle, with a windscreen larger than life.

use firn_engine::geometry::{Finish, Model, Paint};
use glam::{Vec3, vec3};

use crate::plan::Make;

/// The ends of the plough's blade, left and right, where it meets the ground.
pub const BLADE: [Vec3; 2] = [vec3(1.35, 0.0, 3.55), vec3(-1.35, 0.0, 2.85)];

/// A level rectangle: its half-width and height, and the z of its back and front.
#[derive(Clone, Copy)]
struct Deck(f32, f32, [f32; 2]);

pub fn of(make: Make) -> Model {
    let mut model = Model::default();
    let half = make.size() / 2.0;
    let body = Paint::hex(0).finished(Finish::Dyed);
    let dark = Paint::hex(0x23242c);
    let is_car = matches!(make, Make::Saloon | Make::Estate);
    let (waist_m, sill, roof) = match make {
        Make::Saloon => (0.9, [-1.45, 1.15], Deck(0.7, 1.48, [-0.95, 0.3])),
        Make::Estate => (0.9, [-2.0, 1.15], Deck(0.7, 1.52, [-1.85, 0.3])),
        Make::Truck | Make::Plough => (1.3, [0.55, 2.05], Deck(0.86, 2.08, [0.55, 1.5])),
    };
    let hip = Deck(half.x, waist_m - 0.2, [-half.z, half.z]);
    let waist = Deck(half.x - 0.07, waist_m, [0.08 - half.z, half.z - 0.14]);
    taper(&mut model, Deck(half.x - 0.03, 0.3, [0.05 - half.z, half.z - 0.05]), hip, [body; 4], None);
    taper(&mut model, hip, waist, [body; 4], Some(body));
    let [glass, windscreen] = [Finish::Pane, Finish::Windscreen].map(|finish| Paint::hex(0).finished(finish));
    let sill = Deck(waist.0 - 0.03, waist_m, sill);
    taper(&mut model, sill, roof, [windscreen, glass, glass, glass], None);
    let top = Deck(roof.0 - 0.03, roof.1 + 0.07, roof.2);
    taper(&mut model, Deck(roof.0 + 0.02, roof.1, roof.2), top, [body; 4], Some(body));
    for (low, high) in corners(sill).into_iter().zip(corners(roof)) {
        model.add_rod((low, 0.06), (high, 0.06), 4, body);
    }
    for side in [-1.0, 1.0] {
        if is_car {
            model.add_rod(
                (vec3(side * sill.0, sill.1, -0.3), 0.06),
                (vec3(side * roof.0, roof.1, -0.3), 0.06),
                4,
                body,
            );
        }
        for (end, colour) in [(1.0, 0xfff6d0), (-1.0, 0xff4838)] {
            let radius_m = if is_car { 0.37 } else { 0.5 };
            let hub = |out_m: f32| vec3(side * (half.x + out_m), radius_m - 0.02, end * half.z * 0.62);
            model.add_rod((hub(-0.25), radius_m), (hub(0.03), radius_m), 8, dark);
            model.add_rod((hub(0.0), radius_m * 0.45), (hub(0.05), radius_m * 0.45), 6, Paint::hex(0xb4b8c0));
            let lamp = vec3(side * (half.x - 0.24), waist_m - 0.27, end * half.z);
            model.add_box(
                lamp - vec3(0.17, 0.09, 0.04),
                lamp + vec3(0.17, 0.09, 0.04),
                Paint::hex(colour).glowing(1.0).finished(Finish::Pane),
            );
            model.add_box(
                vec3(0.0, 0.3, end * (half.z - 0.1)),
                vec3(side * half.x, 0.44, end * (half.z + 0.06)),
                Paint::hex(0x8a8e98),
            );
        }
    }
    coat(&mut model, top);
    coat(&mut model, Deck(waist.0, waist_m, [sill.2[1], waist.2[1]]));
    match make {
        Make::Saloon => coat(&mut model, Deck(waist.0, waist_m, [waist.2[0], sill.2[0]])),
        Make::Estate => {}
        Make::Truck | Make::Plough => {
            let load = Deck(half.x, if make == Make::Truck { 2.5 } else { 1.95 }, [-half.z, 0.45]);
            let paint = Paint::hex(if make == Make::Truck { 0xd8d2c2 } else { 0x6d727c });
            taper(&mut model, Deck(half.x, waist_m - 0.2, load.2), load, [paint; 4], Some(paint));
            coat(&mut model, load);
        }
    }
    if make == Make::Plough {
        let [left, right] = BLADE;
        let raised = |end: Vec3, [up_m, ahead_m]: [f32; 2]| end + vec3(0.0, up_m, ahead_m);
        for [low, high] in [[[0.02, 0.0], [0.5, -0.25]], [[0.5, -0.25], [1.0, -0.1]]] {
            let mut face = [raised(right, low), raised(left, low), raised(left, high), raised(right, high)];
            model.add_face(&face, Paint::hex(0xf0c030));
            face.reverse();
            model.add_face(&face, Paint::hex(0xb88a24));
        }
        model.add_box(vec3(-0.3, 0.4, half.z), vec3(0.3, 0.6, 2.9), dark);
        model.add_box(
            vec3(-0.16, top.1, 0.85),
            vec3(0.16, top.1 + 0.42, 1.15),
            Paint::hex(0xffb030).glowing(1.0).finished(Finish::Pane),
        );
    }
    model
}

/// Returns a deck's corners, from its front right, anticlockwise from above.
fn corners(Deck(half_m, y, [back, front]): Deck) -> [Vec3; 4] {
    [vec3(-half_m, y, front), vec3(half_m, y, front), vec3(half_m, y, back), vec3(-half_m, y, back)]
}

/// Adds a block that narrows from one deck to another. Its sides are the front, the left, the back and the right.
fn taper(model: &mut Model, bottom: Deck, top: Deck, sides: [Paint; 4], lid: Option<Paint>) {
    let bottom = corners(bottom);
    let top = corners(top);
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        model.add_face(&[bottom[side], bottom[next], top[next], top[side]], sides[side]);
    }
    if let Some(paint) = lid {
        model.add_face(&top, paint);
    }
}

fn coat(model: &mut Model, on @ Deck(half_m, y, [back, front]): Deck) {
    let snow = Paint::hex(0).finished(Finish::Coat);
    taper(model, on, Deck(half_m - 0.03, y + 0.03, [back + 0.03, front - 0.03]), [snow; 4], Some(snow));
}
