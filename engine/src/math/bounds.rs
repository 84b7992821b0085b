//! Boxes, and whether a camera can see them.

use glam::{Mat3, Mat4, Vec3, Vec4};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Returns the smallest box that holds the points. With no points, `min` lies above `max`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    /// Returns the extent along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Returns its middle.
    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    /// Returns a box around this one, once it has been moved, turned and scaled.
    pub(crate) fn placed(self, placement: &Mat4) -> Self {
        let centre = placement.transform_point3(self.centre());
        let reach = Mat3::from_mat4(*placement).abs() * self.size() / 2.0;
        Self { min: centre - reach, max: centre + reach }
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

    pub fn may_see(&self, bounds: Bounds) -> bool {
        self.0.iter().all(|plane| {
            let furthest_in = Vec3::select(plane.truncate().cmpge(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot(furthest_in.extend(1.0)) >= 0.0
        })
    }
}
