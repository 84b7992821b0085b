//! A running round's yard, painted from above.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use firn_engine::Picture;
use glam::{FloatExt, UVec2, Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::{Brand, Colour};
use hohohunt_event::messages::{BARE, RunningRound, YARD_POINTS};

const PIXELS: u32 = 180;
const PAVING: Vec3 = vec3(62.0, 56.0, 64.0);
const SHADED_SNOW: Vec3 = vec3(84.0, 112.0, 178.0);
const LIT_SNOW: Vec3 = vec3(246.0, 249.0, 255.0);
/// The marks' sizes are shares of the yard.
const GIFT: f32 = 0.03;
const BLADE: f32 = 0.035;

pub fn data_url(round: &RunningRound, brand: &Brand) -> Result<String> {
    let picture = Picture::from_fn(UVec2::splat(PIXELS), |pixel| {
        let at = (pixel.as_vec2() + 0.5) / PIXELS as f32;
        let colour =
            mark(round, brand, at).map_or_else(|| ground(round, at), |mark| mark.bytes().map(f32::from).into());
        colour.extend(255.0).to_array().map(|level| level as u8)
    });
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(picture.to_png()?)))
}

fn mark(round: &RunningRound, brand: &Brand, at: Vec2) -> Option<Colour> {
    if (BLADE * 0.55..BLADE).contains(&at.distance(round.blade)) {
        return Some(brand.colours.shovel);
    }
    let wrapping = &brand.wrappings[0];
    let within = round.buried.iter().map(|&gift| (at - gift).abs()).find(|off| off.max_element() < GIFT)?;
    Some(if within.min_element() < GIFT * 0.22 { wrapping.ribbon } else { wrapping.paper })
}

/// Returns the ground's colour. It is lit from the north-west, and bluer the deeper it is dug.
fn ground(round: &RunningRound, at: Vec2) -> Vec3 {
    let depth_cm = depth_cm(round, at);
    let rise_cm = self::depth_cm(round, at + 0.012) - self::depth_cm(round, at - 0.012);
    let light = (0.25 + (depth_cm / 55.0).min(0.7) + rise_cm * 0.022).clamp(0.0, 1.0);
    PAVING.lerp(SHADED_SNOW.lerp(LIT_SNOW, light), (depth_cm / 4.0).min(1.0))
}

fn depth_cm(round: &RunningRound, at: Vec2) -> f32 {
    let at = (at * YARD_POINTS as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(YARD_POINTS as f32 - 1.001));
    let point =
        |at: Vec2| f32::from(round.depths.as_bytes()[at.y as usize * YARD_POINTS + at.x as usize].saturating_sub(BARE));
    let row = |down: f32| point(at + vec2(0.0, down)).lerp(point(at + vec2(1.0, down)), at.x.fract());
    row(0.0).lerp(row(1.0), at.y.fract())
}
