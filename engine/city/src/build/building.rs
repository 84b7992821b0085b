//! A building's walls and roof, from any footprint.

use fastrand::Rng;
use firn_engine::geometry::{Finish, Paint};
use firn_engine::render::pixel::{Hue, Light};
use glam::{Vec2, Vec3, vec2, vec3};

use super::facade::{BuildingStyle, Facade};
use super::piece::{Layer, Piece, lit};
use super::polygon::{add_flat, add_prism, add_walls, area_m2, within, without};
use super::{Square, above, standing};
use crate::Palette;
use crate::plan::{Building, BuildingKind, KERB_M, Rings, Side, edges, extent, is_inside, nearest_on};

const SLATE: u32 = 0x4d5566;
const COPPER: u32 = 0x5d9484;
/// What shows when a building is cut away.
const FLOOR: u32 = 0x3a3040;
/// A longer wall is dressed in lengths, each of which belongs to one chunk.
const MAX_FACADE_M: f32 = 19.0;

/// Builds all of it, or the part within a square.
pub fn of(building: &Building, part: Option<Square>, palette: &Palette) -> Piece {
    if building.clearance_m > 0.0 {
        return raised(building, part, palette);
    }
    let mut piece = Piece::default();
    let mut rng = Rng::with_seed(building.seed);
    let style = BuildingStyle::of(building, palette);
    let top_m = KERB_M + building.height_m;
    let roofing = Paint::hex(palette.roofs[rng.usize(..palette.roofs.len())]);
    for rings in part.map_or_else(|| vec![building.rings.clone()], |square| within(&building.rings, &square.rings())) {
        add_walls(&mut piece[Layer::House], &rings, [0.0, top_m], Paint::hex(style.brick).finished(Finish::Brick));
        add_flat(&mut piece[Layer::House], &rings, top_m, roofing);
        add_flat(&mut piece[Layer::Detail], &rings, KERB_M + 0.03, Paint::hex(FLOOR));
        add_prism(&mut piece[Layer::Obstacle], &rings, [0.0, top_m], roofing);
    }
    let is_in_part = |spot: Vec2| part.is_none_or(|square| square.holds(spot));
    let mut has_door = false;
    for (index, [from, to]) in building.rings.iter().flat_map(|ring| edges(ring)).enumerate() {
        let side = building.sides.get(index).copied().unwrap_or(Side::Back);
        let lengths = (from.distance(to) / MAX_FACADE_M).ceil();
        for middle in (0..lengths as u32).map(|length| from.lerp(to, (length as f32 + 0.5) / lengths)) {
            let width_m = from.distance(to) / lengths;
            let seed = rng.u64(..);
            let with_door = side == Side::Front && (!has_door || lengths > 1.0);
            has_door |= with_door;
            if is_in_part(middle) {
                let facade =
                    Facade { building, style, palette, width_m, rng: Rng::with_seed(seed), piece: Piece::default() };
                piece.add(
                    &facade.dress(side, with_door),
                    standing(above(middle, KERB_M), (to - from).normalize().perp()),
                );
            }
        }
    }
    match (building.kind, &building.rings[0][..]) {
        (BuildingKind::Hall, &[a, b, c, d]) if part.is_none() => gable(&mut piece, [a, b, c, d], top_m, style),
        (BuildingKind::Tower, &[a, b, c, d]) if part.is_none() => spire(&mut piece, [a, b, c, d], top_m),
        _ => clutter(&mut piece, &building.rings, top_m, style, &mut rng, &is_in_part),
    }
    piece
}

/// Builds a canopy or an upper storey, on posts, with open ground under it.
fn raised(building: &Building, part: Option<Square>, palette: &Palette) -> Piece {
    let mut piece = Piece::default();
    let span_m @ [foot_m, _] = span_m(building);
    for rings in part.map_or_else(|| vec![building.rings.clone()], |square| within(&building.rings, &square.rings())) {
        add_prism(&mut piece[Layer::Solid], &rings, span_m, Paint::hex(palette.roofs[1]));
        add_prism(&mut piece[Layer::Obstacle], &rings, span_m, Paint::hex(0));
    }
    for &corner in building.rings[0].iter().filter(|&&corner| part.is_none_or(|square| square.holds(corner))) {
        let [bottom, top] = [0.0, foot_m].map(|height_m| (above(corner, height_m), 0.12));
        piece[Layer::Detail].add_rod(bottom, top, 4, Paint::hex(palette.roofs[2]));
    }
    piece
}

/// Returns the heights of its foot and its top, when it stands on the pavement.
fn span_m(building: &Building) -> [f32; 2] {
    let foot_m = if building.clearance_m > 0.0 { KERB_M + building.clearance_m } else { 0.0 };
    [foot_m, KERB_M + building.height_m]
}

/// Builds the plain bulk of what lies just outside a square.
pub fn mass_around(building: &Building, square: Square) -> Piece {
    let mut piece = Piece::default();
    for rings in without(&within(&building.rings, &square.grown(super::SHADING_M).rings()).concat(), &square.rings()) {
        for layer in [Layer::Solid, Layer::Obstacle] {
            add_prism(&mut piece[layer], &rings, span_m(building), Paint::hex(0));
        }
    }
    piece
}

/// Chimneys, hatches and vents.
fn clutter(
    piece: &mut Piece,
    rings: &Rings,
    top_m: f32,
    style: BuildingStyle,
    rng: &mut Rng,
    is_in_part: &dyn Fn(Vec2) -> bool,
) {
    let [min, max] = extent(rings[0].iter().copied());
    let facing = (rings[0][1] - rings[0][0]).normalize_or(Vec2::X).perp();
    let mut taken = Vec::<Vec2>::new();
    for _ in 0..(area_m2(rings) / 6.0).clamp(1.0, 400.0) as usize {
        let at = min + (max - min) * vec2(rng.f32(), rng.f32());
        let is_clear = |other: Vec2, room_m: f32| other.distance(at) > room_m;
        let has_room = is_inside(rings, at)
            && rings.iter().flat_map(|ring| edges(ring)).all(|edge| is_clear(nearest_on(edge, at), 0.9))
            && taken.iter().all(|&other| is_clear(other, 2.4 + taken.len() as f32 * 0.1));
        if has_room {
            taken.push(at);
        }
        if !(has_room && is_in_part(at)) {
            continue;
        }
        let mut thing = Piece::default();
        let metal = Paint::hex(0x8d939c);
        match taken.len() % 4 {
            1 => {
                thing[Layer::House].add_box(
                    vec3(-0.3, 0.0, -0.5),
                    vec3(0.3, 1.15, 0.5),
                    Paint::hex(style.brick).finished(Finish::Brick),
                );
                thing[Layer::House].add_box(vec3(-0.37, 1.15, -0.57), vec3(0.37, 1.28, 0.57), Paint::hex(style.trim));
                for z in [-0.24, 0.24] {
                    thing[Layer::Detail].add_rod(
                        (vec3(0.0, 1.28, z), 0.13),
                        (vec3(0.0, 1.8, z), 0.11),
                        5,
                        Paint::hex(0xb8683f),
                    );
                }
            }
            2 => thing[Layer::House].add_box(vec3(-0.45, 0.0, -0.55), vec3(0.45, 0.55, 0.55), Paint::hex(0x6f5a48)),
            3 => thing.turn(Layer::Detail, &[(0.0, 0.11), (0.75, 0.11), (0.76, 0.22), (0.95, 0.04)], 6, metal),
            _ => thing[Layer::House].add_box(vec3(-0.6, 0.0, -0.4), vec3(0.6, 0.85, 0.4), metal),
        }
        piece.add(&thing, standing(above(at, top_m), facing));
    }
}

/// Adds a gabled roof. Its ridge runs along the first edge.
fn gable(piece: &mut Piece, [a, b, c, d]: [Vec2; 4], eave_m: f32, style: BuildingStyle) {
    let [left, right] = [a.midpoint(d), b.midpoint(c)].map(|end| above(end, eave_m + a.distance(d) * 0.36));
    let [a, b, c, d] = [a, b, c, d].map(|corner| above(corner, eave_m + 0.02));
    for slope in [[a, b, right, left], [c, d, left, right]].iter() {
        piece[Layer::House].add_face(slope, Paint::hex(SLATE));
    }
    for end in [[d, a, left], [b, c, right]] {
        piece[Layer::House].add_face(&end, Paint::hex(style.brick).finished(Finish::Brick));
    }
}

/// Adds a spire, with a clock under each of its faces.
fn spire(piece: &mut Piece, corners: [Vec2; 4], eave_m: f32) {
    let middle = corners[0].midpoint(corners[2]);
    for [from, to] in edges(&corners) {
        let [from_in, to_in] = [from, to].map(|corner| above(corner.lerp(middle, 0.12), eave_m));
        piece[Layer::House].add_face(&[from_in, to_in, above(middle, eave_m + 7.0)], Paint::hex(COPPER));
        let mut clock = Piece::default();
        let iron = Paint::hex(0x23222b);
        clock[Layer::Detail].add_rod((Vec3::ZERO, 1.25), (Vec3::Z * 0.05, 1.25), 12, iron);
        clock[Layer::Detail].add_rod((Vec3::ZERO, 1.08), (Vec3::Z * 0.07, 1.08), 12, Paint::hex(0xf6e7b8).glowing(1.0));
        clock.pane(vec2(-0.06, -0.1), vec2(0.06, 0.9), 0.1, iron);
        clock.pane(vec2(-0.62, -0.07), vec2(0.1, 0.07), 0.1, iron);
        clock.lights.push(Light::new(Vec3::Z * 1.2, Hue::Warm, 0.5, 3.0));
        piece.add(&clock, standing(above(from.midpoint(to), eave_m - 2.3), (to - from).normalize().perp()));
    }
    piece[Layer::Detail].add_ball(above(middle, eave_m + 7.1), Vec3::splat(0.2), 6, 0.0, lit(0xffd98a));
}
