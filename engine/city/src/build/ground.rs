//! Roadway, pavement, lawns, paths, paint and stairs.

use firn_engine::geometry::{Finish, Paint};
use glam::{IVec2, Vec2, vec3};

use super::piece::{Layer, Piece};
use super::polygon::{add_flat, add_walls, strip, thick_line, within, without};
use super::{City, Square, above, standing, water};
use crate::plan::{Item, KERB_M, Lane, Plan, Stairs, Street, edges};

/// A chunk's snow needs to know the ground this far beyond its border.
const APRON_M: f32 = 2.0;
const KERBSTONE_M: f32 = 0.2;
const QUAY_M: f32 = 0.4;
const GAUGE_M: f32 = 1.44;
const SLEEPER_SPACING_M: f32 = 0.7;
pub const PATH_HALF_WIDTH_M: f32 = 1.0;
/// Each layer of paint lies this far above the last.
const LAYER_M: f32 = 0.005;

/// Returns a chunk's own ground, and the pavement and water around it that its snow must know of.
pub fn of(city: &City, chunk: IVec2, square: Square) -> [Piece; 2] {
    let mut surroundings = Piece::default();
    let around = without(&square.grown(APRON_M).rings(), &square.rings()).concat();
    let mut piece = Piece::default();
    let plan = &city.plan;
    let whole = square.rings();
    let mut roads = Vec::new();
    let mut kerbed = Vec::new();
    let mut lawns = Vec::new();
    let mut paths = Vec::new();
    let mut paint = Vec::new();
    let mut waters = Vec::new();
    let mut rails = Vec::new();
    for item in city.index.over(chunk) {
        match item {
            Item::Street(street) => {
                roads.extend(roadway(plan, street, 0.0));
                kerbed.extend(roadway(plan, street, KERBSTONE_M));
                paint.extend(markings(plan, street));
            }
            Item::Lawn(index) => lawns.extend(plan.lawns[index].iter().cloned()),
            Item::Path(index) => paths.push(strip(plan.paths[index], PATH_HALF_WIDTH_M, PATH_HALF_WIDTH_M / 2.0)),
            Item::Rail(index) => rails.push(plan.rails[index]),
            Item::Water(index) => waters.extend(within(&plan.waters[index], &square.grown(APRON_M).rings()).concat()),
            _ => {}
        }
    }
    if !waters.is_empty() {
        piece = water::of(&waters, chunk, square, &city.palette);
        surroundings[Layer::Warm] = water::surface(&within(&around, &waters), Paint::hex(0));
        // The pavement ends at a quay as it does at a street, in kerbstones.
        kerbed.extend(waters.iter().flat_map(|ring| edges(ring)).map(|edge| strip(edge, QUAY_M, QUAY_M / 2.0)));
        kerbed.extend(waters.iter().cloned());
        roads.extend(waters);
    }
    add_flat(&mut piece[Layer::Detail], &whole, 0.0, Paint::hex(city.palette.asphalt));
    for rings in within(&paint, &whole).iter() {
        add_flat(&mut piece[Layer::Detail], rings, LAYER_M, Paint::hex(0xb9b6ac));
    }
    for rings in without(&whole, &roads) {
        add_flat(&mut piece[Layer::Walkable], &rings, KERB_M, Paint::hex(city.palette.kerbs));
        add_walls(&mut piece[Layer::Detail], &rings, [0.0, KERB_M], Paint::hex(city.palette.kerbs));
    }
    for rings in without(&around, &roads) {
        add_flat(&mut surroundings[Layer::Walkable], &rings, KERB_M, Paint::hex(0));
    }
    let paved = without(&whole, &kerbed).concat();
    let grass = within(&paved, &lawns).concat();
    let layers = [
        (without(&paved, &lawns), Paint::hex(city.palette.paving).finished(Finish::Slabs)),
        (without(&grass, &paths), Paint::hex(city.palette.grass)),
        (within(&grass, &paths), Paint::hex(city.palette.gravel)),
    ];
    for (shapes, paint) in layers {
        for rings in shapes.iter() {
            add_flat(&mut piece[Layer::Detail], rings, KERB_M + LAYER_M, paint);
        }
    }
    add_tracks(&mut piece, &rails, &whole, &roads);
    [piece, surroundings]
}

/// Adds rails, which their trams and trains keep clear of snow. Off the roadway they lie on sleepers.
fn add_tracks(piece: &mut Piece, tracks: &[[Vec2; 2]], square: &[Vec<Vec2>], roads: &[Vec<Vec2>]) {
    let [near, far] = crate::plan::extent(square[0].iter().copied());
    let rails = |half_width_m: f32| {
        let pair = |&[from, to]: &[Vec2; 2]| {
            let aside = (to - from).normalize_or_zero().perp() * GAUGE_M / 2.0;
            [aside, -aside].map(|aside| strip([from + aside, to + aside], half_width_m, 0.05))
        };
        within(&tracks.iter().flat_map(pair).collect::<Vec<_>>(), square).concat()
    };
    let sleepers_of = |&[from, to]: &[Vec2; 2]| {
        let (along, length_m) = (to - from).normalize_and_length();
        let spots = (0..(length_m / SLEEPER_SPACING_M) as u32)
            .map(move |index| from + along * index as f32 * SLEEPER_SPACING_M);
        let is_here = move |spot: &Vec2| spot.cmpge(near).all() && spot.cmplt(far).all();
        spots
            .filter(is_here)
            .map(move |spot| strip([-1.0, 1.0].map(|side| spot + along.perp() * side * 1.15), 0.12, 0.0))
    };
    if tracks.is_empty() {
        return;
    }
    for rings in without(&tracks.iter().flat_map(sleepers_of).collect::<Vec<_>>(), roads) {
        add_flat(&mut piece[Layer::Detail], &rings, KERB_M + LAYER_M * 2.0, Paint::hex(0x4a3c34));
    }
    for (layer, half_width_m, lift_m, colour) in
        [(Layer::Warm, 0.11, 3.0, 0x2e2c33), (Layer::Detail, 0.04, 4.0, 0xa8b0bc)]
    {
        let rails = rails(half_width_m);
        for (shapes, ground_m) in [(within(&rails, roads), 0.0), (without(&rails, roads), KERB_M)] {
            for rings in &shapes {
                add_flat(&mut piece[layer], rings, ground_m + LAYER_M * lift_m, Paint::hex(colour));
            }
        }
    }
}

fn roadway(plan: &Plan, street: usize, grown_m: f32) -> [Vec<Vec2>; 3] {
    thick_line(plan.line(street), plan.streets[street].half_width_m + grown_m)
}

/// Returns the outlines of zebra crossings at signals, and dashes down the middle of a busy street.
fn markings(plan: &Plan, street: usize) -> Vec<Vec<Vec2>> {
    let Street { ends, half_width_m, traffic, .. } = plan.streets[street];
    let mut marks = Vec::new();
    for from in ends.into_iter().filter(|&end| plan.junctions[end].has_signal) {
        let heading = plan.heading(Lane { street, from });
        let middle = plan.junctions[from].at + heading * (plan.reach_m(from) - 1.7);
        let stripes = (half_width_m - 0.5) as i32;
        marks.extend(
            (-stripes..=stripes)
                .map(|index| middle + heading.perp() * index as f32)
                .map(|at| strip([at - heading, at + heading], 0.25, 0.0)),
        );
    }
    let [from, to] = plan.run_of(Lane { street, from: ends[0] });
    let heading = (to - from).normalize_or_zero();
    let dashes = if traffic > 0.45 { from.distance(to) / 4.0 } else { 0.0 };
    let middle = crate::plan::nearest_on(plan.line(street), from);
    marks.extend(
        (0..dashes as u32)
            .map(|index| strip([1.0, 3.0].map(|on_m| middle + heading * (index as f32 * 4.0 + on_m)), 0.07, 0.0)),
    );
    marks
}

pub fn stairs(Stairs { foot, head, width_m, steps, landing_m }: &Stairs) -> Piece {
    let mut piece = Piece::default();
    let stone = Paint::hex(0xa39c94);
    let run_m = foot.distance(*head);
    let mut block = |half_m: f32, [back_m, front_m]: [f32; 2], risers: u32| {
        let corner = vec3(-half_m, 0.0, back_m);
        let opposite = vec3(half_m, KERB_M * risers as f32, front_m);
        piece[Layer::Walkable].add_box(corner, opposite, stone);
        piece.add_obstacle(corner, opposite);
    };
    let tread_m = run_m / *steps as f32;
    for index in 0..*steps {
        block(width_m / 2.0, [index, index + 1].map(|edge| edge as f32 * tread_m), steps - index);
    }
    block(landing_m.x / 2.0, [-landing_m.y, 0.0], *steps);
    Piece::default().with(&piece, standing(above(*head, KERB_M), (foot - head).normalize_or(Vec2::Y)))
}
