//! A yard, painted as it would be seen from over the player's shoulder.

use firn_engine::Picture;
use glam::{FloatExt, UVec2, Vec2, Vec3, vec2, vec3};

use super::depths::DepthGrid;
use crate::brand::{Brand, Colour};
use crate::messages::DugYard;

const TV_PIXELS: u32 = 256;
/// Lengths are in widths of the yard, with x east, y south and z up. Heights are drawn half as large again.
const CM: f32 = 1.5 / 480.0;
const FENCE: Vec2 = vec2(0.02, 62.0 * CM);
/// The yard is this wide in the picture at its far side and its near one, which lie this far down it.
const WIDTHS: [f32; 2] = [0.8, 1.25];
const ROWS: [f32; 2] = [0.25, 1.22];
const LANTERN: Vec3 = vec3(0.1, 0.3, 0.45);
const NIGHT: Vec3 = vec3(14.0, 24.0, 58.0);
const MOONLIGHT: Vec3 = vec3(0.36, 0.46, 0.74);
const LAMPLIGHT: Vec3 = vec3(0.95, 0.72, 0.38);
const PAVING: Vec3 = vec3(70.0, 60.0, 62.0);
const WOOD: Vec3 = vec3(170.0, 125.0, 85.0);
const SNOW: Vec3 = vec3(250.0, 252.0, 255.0);
/// The marks' sizes are shares of the picture.
const GIFT: f32 = 0.026;
const BLADE: Vec2 = vec2(0.048, 0.032);
const SHAFT: f32 = 0.2;
const HANDS: Vec2 = vec2(0.56, 0.86);
const BULBS: u8 = 15;
const BULB: f32 = 0.024;
const STARS: usize = 70;

/// The colours of the shovel, and of each wrapping's paper and ribbon.
pub struct YardColours(Colour, Vec<[Colour; 2]>);

impl YardColours {
    /// Picks them from a brand.
    pub fn of(brand: &Brand) -> Self {
        Self(brand.colours.shovel, brand.wrappings.iter().map(|wrapping| [wrapping.paper, wrapping.ribbon]).collect())
    }
}

/// Paints a running round for the TV. `blade` is in shares of the yard.
pub fn live_yard(yard: &DugYard, blade: Vec2, colours: &YardColours) -> Picture {
    let grid = DepthGrid::of(yard);
    let mut columns = scenery(&grid, TV_PIXELS);
    add_gifts(&mut columns, &grid, yard, colours);
    let blade = on_snow(&grid, blade) - Vec2::Y * BLADE.y;
    let shaft = (HANDS - blade).normalize_or(Vec2::Y);
    stamp(&mut columns, blade, SHAFT, |off, under| match vec2(off.perp_dot(shaft), off.dot(shaft)) {
        off if off.abs().cmplt(BLADE).all() => levels(colours.0),
        off if off.x.abs() < 0.006 && (0.0..SHAFT).contains(&off.y) => levels(Colour(0xc8965a)),
        _ => under,
    });
    picture(&columns)
}

/// Paints a finished round for its card, under stars and a string of lights.
pub fn finished_yard(yard: &DugYard, colours: &YardColours, pixels: u32) -> Picture {
    let grid = DepthGrid::of(yard).subdivided().subdivided();
    let mut columns = scenery(&grid, pixels * 3 / 2);
    let mut rng = fastrand::Rng::with_seed(24);
    for _ in 0..STARS {
        let radius = 0.001 + rng.f32() * 0.0016;
        stamp(&mut columns, vec2(rng.f32(), rng.f32() * ROWS[0] * 2.0), radius, |off, under| {
            if under == NIGHT { under.lerp(SNOW, (1.0 - off.length() / radius).max(0.0)) } else { under }
        });
    }
    for index in 0..BULBS {
        let along = (f32::from(index) + 0.5) / f32::from(BULBS);
        let sag = (along * 3.0 * std::f32::consts::PI).sin().abs() * 14.0 * CM;
        stamp(&mut columns, projected(vec3(along, 0.0, FENCE.y - sag)), BULB, |off, under| {
            let nearness = (1.0 - off.length() / BULB).max(0.0);
            under + LAMPLIGHT * (nearness.powi(3) * 200.0 + nearness.powi(8) * 900.0)
        });
    }
    add_gifts(&mut columns, &grid, yard, colours);
    picture(&columns).shrunk_to(pixels)
}

fn scenery(grid: &DepthGrid, pixels: u32) -> Vec<Vec<Vec3>> {
    (0..pixels).map(|x| column(grid, (x as f32 + 0.5) / pixels as f32, pixels)).collect()
}

fn add_gifts(columns: &mut [Vec<Vec3>], grid: &DepthGrid, yard: &DugYard, colours: &YardColours) {
    for (&spot, &[paper, ribbon]) in yard.buried.iter().zip(colours.1.iter().cycle()) {
        stamp(columns, on_snow(grid, spot), GIFT * 1.8, |off, under| {
            let off = off / GIFT;
            let from_loop = vec2(off.x.abs() - 0.4, (off.y + 1.25) * 1.5).length();
            let is_box = off.abs().max_element() < 1.0;
            let shade = if off.y > -0.5 { 0.82 } else { 1.0 };
            if (0.18..0.45).contains(&from_loop) || (is_box && off.x.abs() < 0.22) {
                levels(ribbon)
            } else if is_box {
                levels(paper) * shade
            } else {
                under * (vec2(off.x / 1.7, (off.y - 0.95) / 0.5).length() * 0.5 + 0.5).min(1.0)
            }
        });
    }
}

fn picture(columns: &[Vec<Vec3>]) -> Picture {
    Picture::from_fn(UVec2::splat(columns.len() as u32), |pixel| {
        let Vec3 { x, y, z } = columns[pixel.x as usize][pixel.y as usize];
        [x as u8, y as u8, z as u8, u8::MAX]
    })
}

fn levels(colour: Colour) -> Vec3 {
    colour.bytes().map(f32::from).into()
}

fn on_snow(grid: &DepthGrid, spot: Vec2) -> Vec2 {
    projected(spot.extend(height(grid, spot)))
}

fn scale(south: f32) -> f32 {
    WIDTHS[0].recip().lerp(WIDTHS[1].recip(), south).recip()
}

fn projected(at: Vec3) -> Vec2 {
    let nearness = f32::inverse_lerp(WIDTHS[0], WIDTHS[1], scale(at.y));
    vec2(0.5 + (at.x - 0.5) * scale(at.y), ROWS[0].lerp(ROWS[1], nearness) - at.z * scale(at.y) * 0.7)
}

/// Paints one column of the picture from near to far. Each spot shows where it stands above all that is nearer.
fn column(grid: &DepthGrid, x: f32, pixels: u32) -> Vec<Vec3> {
    let steps = pixels * 2 / 3;
    let mut colours = vec![NIGHT; pixels as usize];
    let mut painted_from = colours.len();
    for step in 0..steps {
        let south = 1.0.lerp(-FENCE.x, step as f32 / (steps - 1) as f32);
        let spot = vec2(0.5 + (x - 0.5) / scale(south), south);
        let top = ((projected(spot.extend(height(grid, spot))).y * pixels as f32) as usize).min(painted_from);
        if top < painted_from {
            colours[top..painted_from].fill(colour(grid, spot, painted_from - top > 3));
            painted_from = top;
        }
    }
    colours
}

fn colour(grid: &DepthGrid, spot: Vec2, is_face: bool) -> Vec3 {
    let top = height(grid, spot);
    let to_lamp = LANTERN - spot.extend(top);
    let falloff = 0.9 / (1.0 + to_lamp.length_squared() * 1.6);
    if beyond(spot) > FENCE.x {
        return NIGHT.lerp(SNOW * MOONLIGHT * 0.55, (1.0 - beyond(spot) * 6.0).max(0.0));
    } else if beyond(spot) > 0.0 {
        let board = if ((spot.x + spot.y) * 32.0).rem_euclid(1.0) < 0.15 { WOOD * 0.5 } else { WOOD };
        return if is_face { board } else { SNOW } * (MOONLIGHT + LAMPLIGHT * falloff * 0.6);
    }
    let rise = Vec2::AXES.map(|axis| grid.cm_at(spot + axis * 0.008) - grid.cm_at(spot - axis * 0.008));
    let normal = (Vec2::from(rise) * -CM / 0.016).extend(1.0).normalize();
    let is_shaded = |share: f32| grid.cm_at(spot + to_lamp.truncate() * share) * CM > top + to_lamp.z * share + CM;
    let seen = if [0.02, 0.05, 0.1, 0.18].into_iter().any(is_shaded) { 0.15 } else { 1.0 };
    let light = MOONLIGHT * (0.55 + (top / CM / 60.0).min(0.6))
        + LAMPLIGHT * normal.dot(to_lamp.normalize()).max(0.0) * falloff * seen;
    // Bright light is eased off, so that the snow by the lantern keeps its shape.
    PAVING.lerp(SNOW, (top / CM / 4.0).min(1.0)) * light / (1.0 + light.powf(6.0)).powf(1.0 / 6.0)
}

/// Paints the square about a point. `colour` is given each pixel's offset from that, and its colour so far.
fn stamp(columns: &mut [Vec<Vec3>], middle: Vec2, reach: f32, colour: impl Fn(Vec2, Vec3) -> Vec3) {
    let pixels = columns.len() as u32;
    let [min, max] =
        [middle - reach, middle + reach].map(|at| (at * pixels as f32).as_uvec2().min(UVec2::splat(pixels)));
    for (x, y) in (min.x..max.x).flat_map(|x| (min.y..max.y).map(move |y| (x, y))) {
        let pixel = &mut columns[x as usize][y as usize];
        *pixel = colour(vec2(x as f32 + 0.5, y as f32 + 0.5) / pixels as f32 - middle, *pixel);
    }
}

/// Returns how far a spot is outside the yard. The near side is left open.
fn beyond(spot: Vec2) -> f32 {
    (-spot.min_element()).max(spot.x - 1.0)
}

fn height(grid: &DepthGrid, spot: Vec2) -> f32 {
    match beyond(spot) {
        ..=0.0 => grid.cm_at(spot) * CM,
        outside if outside <= FENCE.x => FENCE.y,
        _ => 20.0 * CM,
    }
}
