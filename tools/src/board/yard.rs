//! A running round's yard, painted as it would be seen from over the player's shoulder.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use firn_engine::Picture;
use glam::{FloatExt, UVec2, Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::{Brand, Colour};
use hohohunt_event::messages::{BARE, RunningRound, YARD_POINTS};

const PIXELS: u32 = 256;
/// Lengths are in widths of the yard, with x east, y south and z up. Heights are drawn half as large again.
const CM: f32 = 1.5 / 480.0;
const FENCE: Vec2 = vec2(0.02, 62.0 * CM);
/// The yard is this wide in the picture at its far side and its near one, which lie this far down it.
const WIDTHS: [f32; 2] = [0.8, 1.25];
const ROWS: [f32; 2] = [0.25, 1.22];
const STEPS: u32 = 170;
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

/// The colours of the shovel, and of each wrapping's paper and ribbon.
pub struct MarkColours(Colour, Vec<[Colour; 2]>);

impl MarkColours {
    pub fn of(brand: &Brand) -> Self {
        Self(brand.colours.shovel, brand.wrappings.iter().map(|wrapping| [wrapping.paper, wrapping.ribbon]).collect())
    }
}

pub fn data_url(round: &RunningRound, colours: &MarkColours) -> Result<String> {
    let mut columns: Vec<_> = (0..PIXELS).map(|x| column(round, (x as f32 + 0.5) / PIXELS as f32)).collect();
    let on_snow = |spot: Vec2| projected(spot.extend(height(round, spot)));
    let blade = on_snow(round.blade) - Vec2::Y * BLADE.y;
    let MarkColours(shovel, wrappings) = colours;
    for (&spot, &[paper, ribbon]) in round.buried.iter().zip(wrappings.iter().cycle()) {
        stamp(&mut columns, on_snow(spot), GIFT, |off| {
            Some(if off.abs().min_element() < GIFT * 0.22 { ribbon } else { paper })
        });
    }
    let shaft = (HANDS - blade).normalize_or(Vec2::Y);
    stamp(&mut columns, blade, SHAFT, |off| match vec2(off.perp_dot(shaft), off.dot(shaft)) {
        off if off.abs().cmplt(BLADE).all() => Some(*shovel),
        off => (off.x.abs() < 0.006 && (0.0..SHAFT).contains(&off.y)).then_some(Colour(0xc8965a)),
    });
    let picture = Picture::from_fn(UVec2::splat(PIXELS), |pixel| {
        let Vec3 { x, y, z } = columns[pixel.x as usize][pixel.y as usize];
        [x as u8, y as u8, z as u8, u8::MAX]
    });
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture.to_png()?)))
}

fn scale(south: f32) -> f32 {
    WIDTHS[0].recip().lerp(WIDTHS[1].recip(), south).recip()
}

fn projected(at: Vec3) -> Vec2 {
    let nearness = f32::inverse_lerp(WIDTHS[0], WIDTHS[1], scale(at.y));
    vec2(0.5 + (at.x - 0.5) * scale(at.y), ROWS[0].lerp(ROWS[1], nearness) - at.z * scale(at.y) * 0.7)
}

/// Paints one column of the picture from near to far. Each spot shows where it stands above all that is nearer.
fn column(round: &RunningRound, x: f32) -> Vec<Vec3> {
    let mut colours = vec![NIGHT; PIXELS as usize];
    let mut painted_from = colours.len();
    for step in 0..STEPS {
        let south = 1.0.lerp(-FENCE.x, step as f32 / (STEPS - 1) as f32);
        let spot = vec2(0.5 + (x - 0.5) / scale(south), south);
        let top = ((projected(spot.extend(height(round, spot))).y * PIXELS as f32) as usize).min(painted_from);
        if top < painted_from {
            colours[top..painted_from].fill(colour(round, spot, painted_from - top > 3));
            painted_from = top;
        }
    }
    colours
}

fn colour(round: &RunningRound, spot: Vec2, is_face: bool) -> Vec3 {
    let top = height(round, spot);
    let to_lamp = LANTERN - spot.extend(top);
    let falloff = 0.9 / (1.0 + to_lamp.length_squared() * 1.6);
    if beyond(spot) > FENCE.x {
        return NIGHT.lerp(SNOW * MOONLIGHT * 0.55, (1.0 - beyond(spot) * 6.0).max(0.0));
    } else if beyond(spot) > 0.0 {
        let board = if ((spot.x + spot.y) * 32.0).rem_euclid(1.0) < 0.15 { WOOD * 0.5 } else { WOOD };
        return if is_face { board } else { SNOW } * (MOONLIGHT + LAMPLIGHT * falloff * 0.6);
    }
    let rise = Vec2::AXES.map(|axis| depth_cm(round, spot + axis * 0.008) - depth_cm(round, spot - axis * 0.008));
    let normal = (Vec2::from(rise) * -CM / 0.016).extend(1.0).normalize();
    let is_shaded = |share: f32| depth_cm(round, spot + to_lamp.truncate() * share) * CM > top + to_lamp.z * share + CM;
    let seen = if [0.02, 0.05, 0.1, 0.18].into_iter().any(is_shaded) { 0.15 } else { 1.0 };
    let light = MOONLIGHT * (0.55 + (top / CM / 60.0).min(0.6))
        + LAMPLIGHT * normal.dot(to_lamp.normalize()).max(0.0) * falloff * seen;
    PAVING.lerp(SNOW, (top / CM / 4.0).min(1.0)) * light
}

/// Paints the square about a point. `colour` is given each pixel's offset from that.
fn stamp(columns: &mut [Vec<Vec3>], middle: Vec2, reach: f32, colour: impl Fn(Vec2) -> Option<Colour>) {
    let [min, max] =
        [middle - reach, middle + reach].map(|at| (at * PIXELS as f32).as_uvec2().min(UVec2::splat(PIXELS)));
    for (x, y) in (min.x..max.x).flat_map(|x| (min.y..max.y).map(move |y| (x, y))) {
        if let Some(colour) = colour(vec2(x as f32 + 0.5, y as f32 + 0.5) / PIXELS as f32 - middle) {
            columns[x as usize][y as usize] = colour.bytes().map(f32::from).into();
        }
    }
}

/// Returns how far a spot is outside the yard. The near side is left open.
fn beyond(spot: Vec2) -> f32 {
    (-spot.min_element()).max(spot.x - 1.0)
}

fn height(round: &RunningRound, spot: Vec2) -> f32 {
    match beyond(spot) {
        ..=0.0 => depth_cm(round, spot) * CM,
        outside if outside <= FENCE.x => FENCE.y,
        _ => 20.0 * CM,
    }
}
fn depth_cm(round: &RunningRound, at: Vec2) -> f32 {
    let at = (at * YARD_POINTS as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(YARD_POINTS as f32 - 1.001));
    let point =
        |at: Vec2| f32::from(round.depths.as_bytes()[at.y as usize * YARD_POINTS + at.x as usize].saturating_sub(BARE));
    let row = |down: f32| point(at + vec2(0.0, down)).lerp(point(at + vec2(1.0, down)), at.x.fract());
    row(0.0).lerp(row(1.0), at.y.fract())
}
