//! Questions about rings and lines on the ground.

use glam::{Vec2, Vec3};

use super::Rings;

/// Returns the point at a height above a spot.
pub fn above(spot: Vec2, height_m: f32) -> Vec3 {
    Vec3::new(spot.x, height_m, spot.y)
}

/// Returns the corners of a rectangle, as a ring whose edges face south, east, north and west.
pub fn rectangle(min: Vec2, max: Vec2) -> Vec<Vec2> {
    vec![min.with_y(max.y), max, max.with_y(min.y), min]
}

pub fn edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Returns the least and greatest corner.
pub fn extent(spots: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    spots.into_iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], spot| [min.min(spot), max.max(spot)])
}

/// Returns the point of a line segment that is nearest to a spot.
pub fn nearest_on([from, to]: [Vec2; 2], spot: Vec2) -> Vec2 {
    from.lerp(to, ((spot - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0))
}

pub fn is_inside(rings: &Rings, spot: Vec2) -> bool {
    let crosses = |[a, b]: &[Vec2; 2]| {
        (a.y > spot.y) != (b.y > spot.y) && a.x + (spot.y - a.y) / (b.y - a.y) * (b.x - a.x) > spot.x
    };
    rings.iter().flat_map(|ring| edges(ring)).filter(crosses).count() % 2 == 1
}
