//! The shapes of vehicles. Each faces south from its middle, with a windscreen larger than life.

use std::sync::LazyLock;

use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::math::Pose;
use firn_engine::snow::{Fixture, Role};
use glam::{Quat, Vec2, Vec3, vec3};

use super::Blade;
use crate::plan::{Make, above};

const DARK: u32 = 0x23242c;
const CHROME: u32 = 0xb4b8c0;
/// The top of a section rounds off over this width and this height.
const SHOULDER_M: Vec2 = Vec2::new(0.13, 0.06);

/// What the body is made of between one section and the one before it.
#[derive(Clone, Copy, PartialEq)]
enum Panel {
    /// It is paintwork that holds a coat of snow.
    Deck,
    /// It is paintwork that is too steep for that.
    Bevel,
    Windscreen,
    /// It is a deck with windows under it.
    Roof,
    RearWindow,
    /// It is a box of this colour.
    Load(u32),
}

/// A cut across the body: its z, its height, how far its top draws in from the sides, and the panel ahead of it.
#[derive(Clone, Copy)]
struct Section(f32, f32, f32, Panel);

/// A body's sections, from nose to tail, and the height of the foot of its windows.
struct Profile {
    sections: &'static [Section],
    waist_m: f32,
    wheel_radius_m: f32,
}

#[rustfmt::skip]
fn profile(make: Make) -> Profile {
    use Panel::{Bevel, Deck, Load, RearWindow, Roof, Windscreen};
    const CAB: [Section; 4] = [
        Section(2.6, 1.05, 0.14, Bevel), Section(2.5, 1.32, 0.06, Bevel),
        Section(2.05, 1.38, 0.05, Deck), Section(1.55, 2.1, 0.16, Windscreen),
    ];
    let (waist_m, wheel_radius_m, sections): (_, _, &[_]) = match make {
        Make::Saloon => (0.88, 0.36, &[
            Section(2.1, 0.62, 0.16, Bevel), Section(1.92, 0.82, 0.08, Bevel), Section(1.05, 0.95, 0.05, Deck),
            Section(0.35, 1.46, 0.2, Windscreen), Section(-0.25, 1.52, 0.19, Roof), Section(-0.85, 1.46, 0.2, Roof),
            Section(-1.4, 1.0, 0.06, RearWindow), Section(-2.0, 0.94, 0.08, Deck), Section(-2.1, 0.7, 0.14, Bevel),
        ]),
        Make::Estate => (0.88, 0.36, &[
            Section(2.1, 0.64, 0.14, Bevel), Section(1.95, 0.84, 0.07, Bevel), Section(1.1, 0.95, 0.05, Deck),
            Section(0.45, 1.48, 0.19, Windscreen), Section(-0.3, 1.54, 0.18, Roof), Section(-1.05, 1.54, 0.18, Roof),
            Section(-1.8, 1.5, 0.19, Roof), Section(-2.06, 0.98, 0.06, RearWindow), Section(-2.1, 0.7, 0.1, Bevel),
        ]),
        Make::Hatchback => (0.88, 0.34, &[
            Section(1.75, 0.6, 0.2, Bevel), Section(1.56, 0.84, 0.1, Bevel), Section(1.0, 0.97, 0.05, Deck),
            Section(0.35, 1.47, 0.2, Windscreen), Section(-0.35, 1.55, 0.18, Roof), Section(-1.05, 1.45, 0.2, Roof),
            Section(-1.62, 0.98, 0.08, RearWindow), Section(-1.75, 0.66, 0.16, Bevel),
        ]),
        Make::Pickup => (1.08, 0.42, &[
            Section(2.2, 0.86, 0.1, Bevel), Section(2.1, 1.06, 0.06, Bevel), Section(1.15, 1.14, 0.05, Deck),
            Section(0.65, 1.7, 0.17, Windscreen), Section(-0.3, 1.72, 0.17, Roof), Section(-0.42, 1.12, 0.03, RearWindow),
            Section(-2.1, 1.12, 0.03, Load(0x3a3c46)), Section(-2.2, 1.1, 0.03, Bevel),
        ]),
        Make::Van => (1.1, 0.38, &[
            Section(2.2, 0.76, 0.16, Bevel), Section(2.06, 1.04, 0.08, Bevel), Section(1.6, 1.16, 0.05, Deck),
            Section(1.0, 1.86, 0.14, Windscreen), Section(0.3, 2.0, 0.12, Roof), Section(-2.12, 2.0, 0.12, Deck),
            Section(-2.2, 1.8, 0.12, Bevel),
        ]),
        Make::Truck => (1.32, 0.5, &[
            CAB[0], CAB[1], CAB[2], CAB[3], Section(0.6, 2.15, 0.15, Roof),
            Section(0.55, 2.55, 0.0, Load(0xd8d2c2)), Section(-2.6, 2.55, 0.0, Load(0xd8d2c2)),
        ]),
        Make::Plough => (1.32, 0.5, &[
            CAB[0], CAB[1], CAB[2], CAB[3], Section(0.6, 2.15, 0.15, Roof),
            Section(0.5, 1.9, 0.0, Bevel), Section(-2.6, 1.9, 0.0, Load(0x6d727c)),
        ]),
    };
    Profile { sections, waist_m, wheel_radius_m }
}

/// Returns what the snow knows of a parked vehicle. All of one make share a cap, which is baked once.
pub fn shelter(make: Make, at: Vec2, facing: Vec2) -> Fixture {
    static BODIES: LazyLock<[Fixture; Make::ALL.len()]> =
        LazyLock::new(|| Make::ALL.map(|make| Fixture::new(&body(make), Role::Solid)));
    let orientation = Quat::from_rotation_y(facing.x.atan2(facing.y));
    BODIES[make as usize].posed(Pose { position: above(at, 0.0), orientation })
}

/// Builds a vehicle. Only a plough has the blade.
pub fn of(make: Make, blade: Blade) -> Model {
    let mut model = body(make);
    let Profile { sections, waist_m, .. } = profile(make);
    for pair in sections.windows(2).filter(|pair| pair[1].3 == Panel::Roof) {
        let [_, foot, top, _] = outline(make, pair[1]);
        for side in [Vec3::ONE, vec3(-1.0, 1.0, 1.0)] {
            model.add_rod((foot.with_y(waist_m) * side, 0.055), (top * side, 0.055), 4, dyed());
        }
    }
    let holds_snow = |pair: &[Section]| {
        matches!(pair[1].3, Panel::Deck | Panel::Roof | Panel::Load(_)) && pair[0].0 - pair[1].0 > 0.2
    };
    let pairs: Vec<_> = sections.windows(2).collect();
    for run in pairs.chunk_by(|a, b| holds_snow(a) && holds_snow(b)).filter(|run| holds_snow(run[0])) {
        add_coat(&mut model, [run[0][0], run[run.len() - 1][1]].map(|section| outline(make, section)[2]));
    }
    add_running_gear(&mut model, make);
    if make == Make::Plough {
        add_blade(&mut model, blade);
    }
    model
}

fn dyed() -> Paint {
    Paint::hex(0).finished(Finish::Dyed)
}

/// Returns the left half of a section: its sill, its waist, its shoulder and the edge of its top.
fn outline(make: Make, Section(z, height_m, inset_m, _): Section) -> [Vec3; 4] {
    let half_m = make.size().x / 2.0;
    let waist_m = profile(make).waist_m;
    let is_low = height_m < waist_m + 0.2;
    let flank_m = if is_low { half_m - inset_m + 0.05 } else { half_m };
    [
        vec3(flank_m - 0.04, make.clearance_m() + 0.06, z),
        vec3(flank_m, waist_m.min(height_m - 0.2), z),
        vec3(half_m - inset_m, height_m - SHOULDER_M.y, z),
        vec3(half_m - inset_m - SHOULDER_M.x, height_m, z),
    ]
}

/// Lofts a closed body through its sections.
fn body(make: Make) -> Model {
    let mut model = Model::default();
    let sections = profile(make).sections;
    let mirrored = |point: Vec3| point.with_x(-point.x);
    let glass = Paint::hex(0).finished(Finish::Pane);
    for pair in sections.windows(2) {
        let [front, back] = [pair[0], pair[1]].map(|section| outline(make, section));
        let (side, shoulder, top) = match pair[1].3 {
            Panel::Deck | Panel::Bevel => (dyed(), dyed(), dyed()),
            Panel::Windscreen => (glass, dyed(), Paint::hex(0).finished(Finish::Windscreen)),
            Panel::Roof => (glass, dyed(), dyed()),
            Panel::RearWindow => (dyed(), dyed(), glass),
            Panel::Load(colour) if make == Make::Pickup => (dyed(), dyed(), Paint::hex(colour)),
            Panel::Load(colour) => (Paint::hex(colour), Paint::hex(colour), Paint::hex(colour)),
        };
        for (strip, paint) in [dyed(), side, shoulder].into_iter().enumerate() {
            let mut face = [front[strip], back[strip], back[strip + 1], front[strip + 1]];
            model.add_face(&face, paint);
            face.reverse();
            model.add_face(&face.map(mirrored), paint);
        }
        model.add_face(&[mirrored(front[3]), front[3], back[3], mirrored(back[3])], top);
        model.add_face(&[front[0], mirrored(front[0]), mirrored(back[0]), back[0]], Paint::hex(DARK));
    }
    for (section, is_tail) in [(sections[0], false), (sections[sections.len() - 1], true)] {
        let left = outline(make, section);
        let mut face: Vec<_> = left.into_iter().chain(left.into_iter().rev().map(mirrored)).collect();
        if is_tail {
            face.reverse();
        }
        model.add_face(&face, if let Panel::Load(colour) = section.3 { Paint::hex(colour) } else { dyed() });
    }
    model
}

/// Adds a loaf of snow between two left shoulders and their mirror images.
fn add_coat(model: &mut Model, [front, back]: [Vec3; 2]) {
    let snow = Paint::hex(0).finished(Finish::Coat);
    let ring = |inset_m: f32, lift_m: f32| {
        let [front, back] = [front + vec3(-inset_m, lift_m, -inset_m), back + vec3(-inset_m, lift_m, inset_m)];
        [front.with_x(-front.x), front, back, back.with_x(-back.x)]
    };
    let [bottom, top] = [ring(0.0, 0.0), ring(0.12, SHOULDER_M.y + 0.09)];
    for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        model.add_face(&[bottom[side], bottom[next], top[next], top[side]], snow);
    }
    model.add_face(&top, snow);
}

/// Adds the wheels in their arches, the lamps, the bumpers and the grille.
fn add_running_gear(model: &mut Model, make: Make) {
    let half = make.size() / 2.0;
    let Profile { sections, wheel_radius_m, .. } = profile(make);
    let bumper_m = make.clearance_m() + 0.08;
    for (end, section, colour) in [(1.0, sections[0], 0xfff6d0), (-1.0, sections[sections.len() - 1], 0xff4838)] {
        let lamp_m = (section.1 - 0.06).min(bumper_m + 0.42);
        for side in [-1.0, 1.0] {
            let hub = |out_m: f32| vec3(side * (half.x + out_m), wheel_radius_m - 0.02, end * half.z * 0.62);
            model.add_rod((hub(-0.25), wheel_radius_m), (hub(0.03), wheel_radius_m), 10, Paint::hex(DARK));
            let cap_m = wheel_radius_m * 0.5;
            model.add_rod((hub(0.0), cap_m), (hub(0.05), cap_m), 6, Paint::hex(CHROME));
            let lamp = vec3(side * (half.x - 0.32), lamp_m, end * (half.z - 0.03));
            let reach = vec3(0.18, 0.08, 0.08);
            model.add_box(lamp - reach, lamp + reach, Paint::hex(colour).glowing(1.0).finished(Finish::Pane));
        }
        let [near, far] = [half.z - 0.12, half.z + 0.06].map(|z| z * end);
        model.add_box(
            vec3(0.08 - half.x, bumper_m, near),
            vec3(half.x - 0.08, bumper_m + 0.13, far),
            Paint::hex(0x8a8e98),
        );
    }
    let grille = vec3(0.34, sections[0].1 - 0.04, half.z + 0.02);
    model.add_box(vec3(-grille.x, bumper_m + 0.15, half.z - 0.05), grille, Paint::hex(DARK));
}

/// Adds the plough's blade, and its beacon.
fn add_blade(model: &mut Model, blade: Blade) {
    let [left, right] = blade.ends();
    let raised = |end: Vec3, [up_m, ahead_m]: [f32; 2]| end + vec3(0.0, up_m, ahead_m);
    for [low, high] in [[[0.02, 0.0], [0.5, -0.25]], [[0.5, -0.25], [1.0, -0.1]]] {
        let mut face = [raised(right, low), raised(left, low), raised(left, high), raised(right, high)];
        model.add_face(&face, Paint::hex(0xf0c030));
        face.reverse();
        model.add_face(&face, Paint::hex(0xb88a24));
    }
    model.add_box(vec3(-0.3, 0.4, 2.6), vec3(0.3, 0.6, 2.9), Paint::hex(DARK));
    let beacon = Paint::hex(0xffb030).glowing(1.0).finished(Finish::Pane);
    model.add_box(vec3(-0.16, 2.1, 0.85), vec3(0.16, 2.65, 1.15), beacon);
}
