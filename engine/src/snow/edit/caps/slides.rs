//! Where snow leaves a cap.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::math::{Bounds, Rect};
use crate::snow::caps::SLIDING_UPWARD;
use crate::snow::edit::flight::Departure;
use crate::snow::grid::amount::Amount;
use crate::snow::scene::{Fixture, area_normal};

/// Snow that leaves within a box of this size falls as one piece. A large fixture has larger boxes, and no more than
/// about this many across.
const PIECE_M: f32 = 0.5;
const MAX_PIECES_ACROSS: f32 = 24.0;
/// A slide is followed in steps of this length, over rises and drops of up to these heights.
const STEP_M: f32 = 0.1;
const MAX_RISE_M: f32 = 0.12;
const MAX_DROP_M: f32 = 0.35;
const LONGEST_SLIDE_M: f32 = 60.0;
/// A heap's excess goes this far before it is laid down again.
const OUTWARD_M: f32 = 1.0;
const LEAVING_M_PER_S: f32 = 0.8;
/// A piece sets off this far above the surface.
const LIFT_M: f32 = 0.05;

/// How snow moves before it falls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slide {
    /// What it lay on has gone.
    Straight,
    /// It runs down the slope to the eave.
    Downhill,
    /// It runs off a heap that is too high, having done so this many times before.
    Outward(u32),
}

/// The snow that leaves in one box. All but `weight` are multiplied by the weight.
#[derive(Default)]
struct Piece {
    weight: f32,
    from: Vec3,
    way: Vec2,
    spacing_m: f32,
}

/// Shares snow out over the faces of a cap, by the depth that was taken from each point, and returns how it falls.
pub fn departures(
    fixture: &Fixture,
    depth_at: &dyn Fn(u32) -> u64,
    slide: Slide,
    snow: Amount,
) -> Vec<(Departure, Amount)> {
    let bounds = fixture.bounds();
    let piece_m = PIECE_M.max(bounds.size().max_element() / MAX_PIECES_ACROSS);
    let tops = &fixture.cap().tops;
    let mut pieces = BTreeMap::<[i32; 3], Piece>::new();
    for &triangle in &tops.triangles {
        let corners = tops.corners(triangle);
        let (normal, area_m2) = area_normal(corners).normalize_and_length();
        let weight = triangle.map(depth_at).iter().sum::<u64>() as f32 * area_m2;
        if weight <= 0.0 || (slide == Slide::Downhill && normal.y >= SLIDING_UPWARD) {
            continue;
        }
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        let (way, length_m) = match slide {
            Slide::Straight => (Vec2::ZERO, 0.0),
            Slide::Outward(_) if normal.y >= SLIDING_UPWARD => {
                ((middle - bounds.centre()).xz().normalize_or(Vec2::X), OUTWARD_M)
            }
            Slide::Outward(_) => (normal.xz().normalize_or_zero(), OUTWARD_M),
            Slide::Downhill => (normal.xz().normalize_or_zero(), LONGEST_SLIDE_M),
        };
        let from = slid(fixture, middle, way, length_m) + Vec3::Y * LIFT_M;
        let piece = pieces.entry((from / piece_m).floor().as_ivec3().into()).or_default();
        piece.weight += weight;
        piece.from += (from - bounds.centre()) * weight;
        piece.way += way * weight;
        piece.spacing_m += (area_m2 * 2.0).sqrt() * weight;
    }
    if pieces.is_empty() {
        return spread_over(bounds, snow);
    }

    let hops = if let Slide::Outward(hops) = slide { hops + 1 } else { 0 };
    let departure = |Piece { weight, from, way, spacing_m }| {
        let velocity = Vec3::new(way.x, 0.0, way.y) / weight * LEAVING_M_PER_S;
        let radius_m = (spacing_m / weight).max(piece_m.min(bounds.size().xz().max_element() / 2.0));
        (Departure::Dropped { from: bounds.centre() + from / weight, velocity, radius_m, hops }, weight)
    };
    shared_out(snow, pieces.into_values().map(departure).collect())
}

/// Returns how snow falls that lay evenly on top of a box.
pub fn spread_over(bounds: Bounds, snow: Amount) -> Vec<(Departure, Amount)> {
    let size = bounds.size().xz();
    let counts = (size / PIECE_M).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_PIECES_ACROSS));
    let departure = |square: IVec2| {
        let spot = bounds.min.xz() + (square.as_vec2() + 0.5) / counts * size;
        let from = Vec3::new(spot.x, bounds.max.y + LIFT_M, spot.y);
        (Departure::Dropped { from, velocity: Vec3::ZERO, radius_m: (size / counts).max_element(), hops: 0 }, 1.0)
    };
    shared_out(snow, Rect::of_size(counts.as_ivec2()).squares().map(departure).collect())
}

/// Divides snow by weight, exactly, and leaves out the departures that get none.
fn shared_out(mut snow: Amount, weighted: Vec<(Departure, f32)>) -> Vec<(Departure, Amount)> {
    let mut weight_left: f64 = weighted.iter().map(|&(_, weight)| f64::from(weight)).sum();
    let last = weighted.len() - 1;
    let share = |(index, (departure, weight)): (usize, (Departure, f32))| {
        let part = snow.split_off_share(if index == last { 2.0 } else { (f64::from(weight) / weight_left) as f32 });
        weight_left -= f64::from(weight);
        (departure, part)
    };
    weighted.into_iter().enumerate().map(share).filter(|(_, part)| part.depth > 0).collect()
}

/// Follows a fixture's surface, and returns the first point past its edge, or the last before a wall.
fn slid(fixture: &Fixture, mut at: Vec3, way: Vec2, length_m: f32) -> Vec3 {
    let collider = &fixture.shape.collider;
    let rise = Vec3::Y * MAX_RISE_M;
    for _ in 0..(length_m / STEP_M) as u32 {
        let next = at + Vec3::new(way.x, 0.0, way.y) * STEP_M;
        if collider.cast_ray(at + rise, next + rise).is_some() {
            break;
        }
        match collider.cast_ray(next + rise, next - Vec3::Y * MAX_DROP_M) {
            Some(hit) => at = hit.position,
            None => return next,
        }
    }
    at
}
