//! Questions about rings and lines on the ground.

use glam::{Vec2, Vec3};

use super::Rings;

/// A rectangle at any angle.
#[derive(Clone, Copy)]
pub struct Outline {
    pub middle: Vec2,
    pub along: Vec2,
    /// Half of its width, and half of its length.
    pub half_size: Vec2,
}

impl Outline {
    pub fn of_line([from, to]: [Vec2; 2], half_width_m: f32) -> Self {
        let half_size = Vec2::new(half_width_m, from.distance(to) / 2.0);
        Self { middle: from.midpoint(to), along: (to - from).normalize_or(Vec2::X), half_size }
    }

    /// Lists spots around its edge, no further apart than `spacing_m`.
    pub fn rim(self, spacing_m: f32) -> impl Iterator<Item = Vec2> {
        let corner = move |x: f32, z: f32| {
            self.middle + self.along.perp() * self.half_size.x * x + self.along * self.half_size.y * z
        };
        let corners = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
        (0..4).flat_map(move |side| {
            let [from, to] = [corners[side], corners[(side + 1) % 4]];
            let count = (from.distance(to) / spacing_m).ceil();
            (0..count as u32).map(move |index| from.lerp(to, index as f32 / count))
        })
    }

    pub fn overlaps(self, other: Self) -> bool {
        let reach_m = |outline: Self, axis: Vec2| {
            outline.half_size.dot(Vec2::new(outline.along.perp_dot(axis), outline.along.dot(axis)).abs())
        };
        let axes = [self.along, self.along.perp(), other.along, other.along.perp()];
        axes.into_iter()
            .all(|axis| (other.middle - self.middle).dot(axis).abs() < reach_m(self, axis) + reach_m(other, axis))
    }
}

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
