//! The fixed things that snow lies on, under and against.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::Vec3;

use super::CapMesh;
use crate::error::{Result, require};
use crate::geometry::{Collider, Model};
use crate::math::Bounds;
use crate::snow::grid::Grid;

/// What a [`Fixture`] does to the snow. All but walkable and warm ones gather a cap of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Keeps snow from where it stands, shelters what lies over 0.3 m below it, casts shade and a
    /// lee, and stops thrown snow. One that stands on the ground and is under 0.5 m tall is ground
    /// itself: the field runs over it, and it has no cap.
    Solid,
    /// Raises the ground, as a pavement or a stair does. Snow lies on top.
    Walkable,
    /// Shelters nothing, as a cable, a signal arm or a bare tree.
    Thin,
    /// A leafy crown, which casts shade and lets three tenths of the fall through.
    Foliage,
    /// Melts all snow on the ground under its outline, as a manhole does.
    Warm,
}

/// A model, already placed in the world, as the snow knows it. Clones share their shape and cap.
#[derive(Clone)]
pub struct Fixture {
    pub(in crate::snow) shape: Arc<Shape>,
    pub(in crate::snow) glass: bool,
    pub(in crate::snow) heated: bool,
    pub(in crate::snow) bare: bool,
    pub(crate) porosity: f32,
}

pub struct Shape {
    pub role: Role,
    pub bounds: Bounds,
    pub collider: Collider,
    pub cap: OnceLock<CapMesh>,
}

impl Fixture {
    /// Copies the model's shape, without the holes that its alpha cuts, or triangles that are not finite.
    pub fn new(model: &Model, role: Role) -> Self {
        Self::of(Collider::of(model.solid_triangles()), role, OnceLock::new())
    }

    /// Makes it take more frost than other things do, on its sides too.
    pub fn glass(self) -> Self {
        Self { glass: true, ..self }
    }

    /// Makes warmth from within slowly melt its cap, which feeds icicles by night as well as by day.
    pub fn heated(self) -> Self {
        Self { heated: true, ..self }
    }

    /// Lets this share of the wind through a solid, from 0 to 1, as a slatted fence does. Give it the fence's
    /// outline, and not its slats. At a half it gathers the longest drift. Default: 0.
    pub fn porous(self, porosity: f32) -> Self {
        Self { porosity, ..self }
    }

    /// Makes it shelter and shade, but gather no cap. This is for what belongs to a neighbouring chunk, or
    /// carries a [`Coat`](crate::snow::Coat) of its own. Adding and removing it refits no other cap.
    pub fn bare(self) -> Self {
        Self { bare: true, ..self }
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.bare
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.shape.bounds
    }

    pub(in crate::snow) fn of(collider: Collider, role: Role, cap: OnceLock<CapMesh>) -> Self {
        let bounds = Bounds::around(collider.triangles().flatten());
        Self {
            shape: Arc::new(Shape { role, bounds, collider, cap }),
            glass: false,
            heated: false,
            bare: false,
            porosity: 0.0,
        }
    }

    /// Refuses a fixture that is too far from the field, too high, or of an impossible porosity.
    pub(in crate::snow) fn check(&self, grid: Grid) -> Result<()> {
        require!((0.0..=1.0).contains(&self.porosity), "porosity is {}, but must be 0 to 1", self.porosity);
        self.triangles().try_for_each(|corners| grid.check_points(&corners))
    }

    pub(in crate::snow) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.shape.collider.triangles()
    }

    /// Returns its cap, which is baked by whichever thread first asks.
    pub(in crate::snow) fn cap(&self) -> &CapMesh {
        // A bare fixture shares its shape with clones that are not bare, so it must leave their cap alone.
        static NO_CAP: LazyLock<CapMesh> = LazyLock::new(CapMesh::default);
        if self.bare { &NO_CAP } else { self.shape.cap.get_or_init(|| CapMesh::bake(self)) }
    }
}
