//! Poses, boxes and rectangles. Units are metres; x is east, y is up and z is south.

use std::ops::Range;

use glam::{IVec2, Mat4, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// A place and a facing. Unturned, it looks along −z with y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub orientation: Quat,
}

impl Pose {
    /// Stands at `position` and faces `target`, as upright as it can.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        let ahead = (target - position).normalize_or(Vec3::NEG_Z);
        // Subtracting makes no negative zero, which would put south at the top when looking straight down.
        let yaw = Quat::from_rotation_y(f32::atan2(0.0 - ahead.x, 0.0 - ahead.z));
        Self { position, orientation: yaw * Quat::from_rotation_x(ahead.y.clamp(-1.0, 1.0).asin()) }
    }

    /// Where a point that is given in its own axes lies.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.orientation * local
    }

    /// The way that it faces.
    pub fn ahead(self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    /// From itself at 0 to `other` at 1.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            orientation: self.orientation.slerp(other.orientation, share),
        }
    }

    pub(crate) fn world_from_local(self) -> Mat4 {
        Mat4::from_rotation_translation(self.orientation, self.position)
    }

    pub(crate) fn local_from_world(self) -> Mat4 {
        Mat4::from_quat(self.orientation.inverse()) * Mat4::from_translation(-self.position)
    }
}

/// One of a headset's eyes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Eye {
    pub pose: Pose,
    /// Of the angles to its left, right, lower and upper edges. Left and lower are negative.
    pub tangents: [f32; 4],
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the points. With no points, `min` lies above `max`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    /// The extent along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| Vec3::select([1, 2, 4].map(|axis| corner & axis != 0).into(), self.max, self.min))
    }
}

/// What a camera can see, as inward-facing planes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn of(clip_from_world: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y, z, w - z])
    }

    pub fn any_may_see(frusta: &[Self], bounds: Bounds) -> bool {
        frusta.iter().any(|frustum| frustum.may_see(bounds))
    }

    fn may_see(&self, bounds: Bounds) -> bool {
        self.0.iter().all(|plane| {
            let furthest_in = Vec3::select(plane.truncate().cmpge(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot(furthest_in.extend(1.0)) >= 0.0
        })
    }
}

/// The grid squares from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn of_size(size: IVec2) -> Self {
        Self { min: IVec2::ZERO, max: size }
    }

    pub fn at(square: IVec2) -> Self {
        Self { min: square, max: square + 1 }
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub fn contains(self, square: IVec2) -> bool {
        square.cmpge(self.min).all() && square.cmplt(self.max).all()
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn within(self, limit: Self) -> Self {
        Self { min: self.min.max(limit.min), max: self.max.min(limit.max) }
    }

    /// The least rectangle that holds both.
    pub fn with(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    pub fn row(self, nth: i32) -> Self {
        Self { min: self.min + IVec2::Y * nth, max: self.max.with_y(self.min.y + nth + 1) }
    }

    /// The squares that this touches in a grid `factor` times coarser.
    pub fn coarsened(self, factor: i32) -> Self {
        if self.is_empty() {
            return Self::of_size(IVec2::ZERO);
        }
        let factor = IVec2::splat(factor);
        Self { min: self.min.div_euclid(factor), max: (self.max - 1).div_euclid(factor) + 1 }
    }

    /// The squares that this covers in a grid `factor` times finer.
    pub fn refined(self, factor: i32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// Split across its longer side.
    pub fn halves(self) -> [Self; 2] {
        let (axis, mut first, mut second) = (self.size().max_position(), self, self);
        first.max[axis] = self.min[axis].midpoint(self.max[axis]);
        second.min[axis] = first.max[axis];
        [first, second]
    }

    /// Row by row.
    pub fn squares(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// Where a square comes in [`Self::squares`].
    pub fn index_of(self, square: IVec2) -> usize {
        let offset = square - self.min;
        offset.y as usize * self.size().x as usize + offset.x as usize
    }

    pub fn square_at(self, index: usize) -> IVec2 {
        let width = self.size().x as usize;
        self.min + IVec2::new((index % width) as i32, (index / width) as i32)
    }
}

/// Of stretches that lie end to end, each a length and whether it is wanted, the runs that hold
/// the wanted ones. A gap of up to `most_bridged` is included, being cheaper than another draw.
pub(crate) fn runs(stretches: impl Iterator<Item = (u32, bool)>, most_bridged: u32) -> Vec<Range<u32>> {
    let (mut runs, mut end) = (Vec::<Range<u32>>::new(), 0);
    for (len, is_wanted) in stretches {
        end += len;
        match runs.last_mut() {
            _ if !is_wanted || len == 0 => {}
            Some(run) if end - len - run.end <= most_bridged => run.end = end,
            _ => runs.push(end - len..end),
        }
    }
    runs
}

/// Smooth, between 0 and 1, with an unrelated value at each whole point.
pub(crate) fn value_noise(at: Vec2) -> f32 {
    let value = |x: i32, y: i32| {
        let point = (at.floor().as_ivec2().wrapping_add(IVec2::new(x, y))).as_uvec2();
        fastrand::Rng::with_seed(u64::from(point.x) << 32 | u64::from(point.y)).f32()
    };
    let Vec2 { x, y } = at.fract_gl().map(|along| along * along * (3.0 - 2.0 * along));
    let row = |nth| value(0, nth) * (1.0 - x) + value(1, nth) * x;
    row(0) * (1.0 - y) + row(1) * y
}
