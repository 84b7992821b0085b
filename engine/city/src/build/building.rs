//! A building's walls and roof, from any footprint.

use fastrand::Rng;
use firn_engine::geometry::{Finish, Paint};
use firn_engine::render::pixel::{Hue, Light};
use glam::{Vec2, Vec3, vec2, vec3};

use super::facade::{BuildingStyle, Facade, ShopFront};
use super::piece::{Layer, Piece, lit};
use super::polygon::{add_flat, add_prism, add_walls, area_m2, clipped, within, without};
use super::{Square, above, roof, standing};
use crate::Palette;
use crate::plan::{Building, BuildingKind, KERB_M, Rings, Roof, Side, edges, extent, is_inside, nearest_on};

const SLATE: u32 = 0x4d5566;
const COPPER: u32 = 0x5d9484;
/// What shows when a building is cut away.
const FLOOR: u32 = 0x3a3040;
/// A longer wall is dressed in lengths, each of which belongs to one chunk.
const MAX_FACADE_M: f32 = 19.0;
const NARROWEST_SHOP_M: f32 = 3.5;
const WIDEST_SHOP_M: f32 = 9.5;
/// A sloping roof starts this far above the walls, so that the flat one under it gathers no cap.
const EAVE_LIFT_M: f32 = 0.02;

/// A stretch of wall that is dressed as one.
struct Stretch {
    ends: [Vec2; 2],
    side: Side,
    is_whole_wall: bool,
}

/// Builds all of it, or the part within a square.
pub fn of(building: &Building, part: Option<Square>, palette: &Palette) -> Piece {
    let style = BuildingStyle::of(building, palette);
    if building.clearance_m > 0.0 {
        return raised(building, part, palette, style);
    }
    let mut piece = Piece::default();
    let mut rng = Rng::with_seed(building.seed);
    let top_m = KERB_M + building.eave_m();
    let usual_roofing = palette.roofs[rng.usize(..palette.roofs.len())];
    let roofing = Paint::hex(building.roof_colour.unwrap_or(usual_roofing));
    for rings in part.map_or_else(|| vec![building.rings.clone()], |square| within(&building.rings, &square.rings())) {
        add_walls(&mut piece[Layer::House], &rings, [0.0, top_m], style.walls);
        add_flat(&mut piece[Layer::House], &rings, top_m, roofing);
        add_flat(&mut piece[Layer::Detail], &rings, KERB_M + 0.03, Paint::hex(FLOOR));
        add_prism(&mut piece[Layer::Obstacle], &rings, [0.0, top_m], roofing);
    }
    let is_in_part = |spot: Vec2| part.is_none_or(|square| square.holds(spot));
    let mut has_door = false;
    let stretches = stretches(building);
    for (index, &Stretch { ends: [from, to], side, is_whole_wall }) in stretches.iter().enumerate() {
        let seed = rng.u64(..);
        let with_door = side == Side::Front && (!has_door || !is_whole_wall);
        has_door |= with_door;
        if is_in_part(from.midpoint(to)) {
            let width_m = from.distance(to);
            let facade =
                Facade { building, style, palette, width_m, rng: Rng::with_seed(seed), piece: Piece::default() };
            let dressed = facade.dress(side, with_door, &fronts_on(building, &stretches, index, palette));
            piece.add(&dressed, standing(above(from.midpoint(to), KERB_M), (to - from).normalize().perp()));
        }
    }
    let is_roofed = building.roof.is_some_and(|roof| add_roof(&mut piece, (building, roof), part, palette, style));
    match (building.kind, &building.rings[0][..]) {
        _ if is_roofed => {}
        (BuildingKind::Hall, &[a, b, c, d]) if part.is_none() => gable(&mut piece, [a, b, c, d], top_m, style),
        (BuildingKind::Tower, &[a, b, c, d]) if part.is_none() => spire(&mut piece, [a, b, c, d], top_m),
        _ => clutter(&mut piece, &building.rings, top_m, style, &mut rng, &is_in_part),
    }
    for (at, height_m, facing) in building.clocks().filter(|(at, ..)| is_in_part(*at)) {
        piece.add(&clock_face(), standing(above(at, height_m), facing));
    }
    piece
}

fn stretches(building: &Building) -> Vec<Stretch> {
    let walls = building.rings.iter().flat_map(|ring| edges(ring)).enumerate();
    let of_wall = |(index, [from, to]): (usize, [Vec2; 2])| {
        let side = building.sides.get(index).copied().unwrap_or(Side::Back);
        let count = (from.distance(to) / MAX_FACADE_M).ceil();
        let ends = move |stretch: u32| [stretch, stretch + 1].map(|end| from.lerp(to, end as f32 / count));
        (0..count as u32).map(move |stretch| Stretch { ends: ends(stretch), side, is_whole_wall: count <= 1.0 })
    };
    walls.flat_map(of_wall).collect()
}

/// Returns the names on one stretch of wall, from left to right. Each of a building's goes on the front nearest to it.
fn fronts_on<'a>(building: &'a Building, stretches: &[Stretch], index: usize, palette: &Palette) -> Vec<ShopFront<'a>> {
    let [from, to] = stretches[index].ends;
    let width_m = from.distance(to);
    let is_front =
        |stretch: &Stretch| stretch.side == Side::Front && stretch.ends[0].distance(stretch.ends[1]) > NARROWEST_SHOP_M;
    if !is_front(&stretches[index]) {
        return Vec::new();
    }
    let Some(signs) = &building.signs else {
        let name = palette.shop_signs[(building.seed as usize >> 8) % palette.shop_signs.len()];
        let is_shop = building.kind == BuildingKind::Shop;
        return is_shop.then_some(ShopFront { name, middle_m: 0.0, width_m }).into_iter().collect();
    };
    let nearest = |spot: Vec2| {
        let distance_m = |index: usize| nearest_on(stretches[index].ends, spot).distance(spot);
        (0..stretches.len())
            .filter(|&index| is_front(&stretches[index]))
            .min_by(|&a, &b| distance_m(a).total_cmp(&distance_m(b)))
    };
    let mut here: Vec<_> = signs.iter().filter(|sign| nearest(sign.near) == Some(index)).collect();
    here.sort_by(|a, b| a.near.dot(to - from).total_cmp(&b.near.dot(to - from)));
    here.truncate((width_m / NARROWEST_SHOP_M) as usize);
    let share_m = width_m / here.len() as f32;
    let front = |(place, sign): (usize, &'a crate::plan::ShopSign)| ShopFront {
        name: &sign.text,
        middle_m: (place as f32 + 0.5) * share_m - width_m / 2.0,
        width_m: share_m.min(WIDEST_SHOP_M),
    };
    here.into_iter().enumerate().map(front).collect()
}

/// Adds a sloping roof, and returns whether the footprint could take one.
fn add_roof(
    piece: &mut Piece,
    (building, roof): (&Building, Roof),
    part: Option<Square>,
    palette: &Palette,
    style: BuildingStyle,
) -> bool {
    let usual = palette.tiles[(building.seed >> 16) as usize % palette.tiles.len()];
    let tiles = Paint::hex(building.roof_colour.unwrap_or(usual)).finished(Finish::Brick);
    let faces = roof::faces(building, roof, KERB_M + roof.eave_m + EAVE_LIFT_M);
    for face in &faces {
        let corners = part.map_or_else(|| face.corners.clone(), |square| clipped(&face.corners, square.0));
        if corners.len() > 2 {
            piece[Layer::House].add_face(&corners, if face.is_gable { style.walls } else { tiles });
        }
    }
    !faces.is_empty()
}

/// Builds a canopy or an upper storey, on posts, with open ground under it.
fn raised(building: &Building, part: Option<Square>, palette: &Palette, style: BuildingStyle) -> Piece {
    let mut piece = Piece::default();
    let span_m @ [foot_m, _] = span_m(building);
    for rings in part.map_or_else(|| vec![building.rings.clone()], |square| within(&building.rings, &square.rings())) {
        add_prism(&mut piece[Layer::Solid], &rings, span_m, Paint::hex(building.colour.unwrap_or(palette.roofs[1])));
        add_prism(&mut piece[Layer::Obstacle], &rings, span_m, Paint::hex(0));
    }
    for &corner in building.rings[0].iter().filter(|&&corner| part.is_none_or(|square| square.holds(corner))) {
        let [bottom, top] = [0.0, foot_m].map(|height_m| (above(corner, height_m), 0.12));
        piece[Layer::Detail].add_rod(bottom, top, 4, Paint::hex(palette.roofs[2]));
    }
    if let Some(roof) = building.roof.filter(|roof| roof.eave_m >= building.height_m) {
        add_roof(&mut piece, (building, roof), part, palette, style);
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
                thing[Layer::House].add_box(vec3(-0.3, 0.0, -0.5), vec3(0.3, 1.15, 0.5), style.walls);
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
        piece[Layer::House].add_face(&end, style.walls);
    }
}

fn spire(piece: &mut Piece, corners: [Vec2; 4], eave_m: f32) {
    let middle = corners[0].midpoint(corners[2]);
    for [from, to] in edges(&corners) {
        let [from_in, to_in] = [from, to].map(|corner| above(corner.lerp(middle, 0.12), eave_m));
        piece[Layer::House].add_face(&[from_in, to_in, above(middle, eave_m + 7.0)], Paint::hex(COPPER));
    }
    piece[Layer::Detail].add_ball(above(middle, eave_m + 7.1), Vec3::splat(0.2), 6, 0.0, lit(0xffd98a));
}

/// Builds a dial that faces south from the origin. Its hands move, and so are not scenery.
fn clock_face() -> Piece {
    let mut clock = Piece::default();
    let iron = Paint::hex(0x23222b);
    clock[Layer::Detail].add_rod((Vec3::ZERO, 1.25), (Vec3::Z * 0.05, 1.25), 12, iron);
    clock[Layer::Detail].add_rod((Vec3::ZERO, 1.08), (Vec3::Z * 0.07, 1.08), 12, Paint::hex(0xf6e7b8).glowing(1.0));
    for mark in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        clock.pane(mark * 0.95 - 0.07, mark * 0.95 + 0.07, 0.085, iron);
    }
    clock.lights.push(Light::new(Vec3::Z * 1.2, Hue::Warm, 0.5, 2.9));
    clock
}
