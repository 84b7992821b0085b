//! The fixed things that snow lies on, under and against.

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Mat4, Vec3};

use super::CapMesh;
use crate::error::{Result, require};
use crate::geometry::{Collider, Model};
use crate::math::{Bounds, Pose};
use crate::snow::grid::Grid;
use crate::terrain::Terrain;

/// A cap serves a fixture until that has tipped by 60°, which has this cosine.
const MIN_UPRIGHT: f32 = 0.5;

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
    pub(crate) slippery: bool,
    pub(crate) porosity: f32,
}

pub struct Shape {
    pub role: Role,
    pub bounds: Bounds,
    pub collider: Collider,
    pub cap: OnceLock<CapMesh>,
    /// Where the model's own origin and axes are now.
    pose: Pose,
    /// The same thing in another pose, whose cap this one borrows.
    lender: Option<Arc<Shape>>,
}

impl Shape {
    fn new(role: Role, collider: Collider, cap: OnceLock<CapMesh>) -> Self {
        let bounds = Bounds::around(collider.triangles().flatten());
        Self { role, bounds, collider, cap, pose: Pose::default(), lender: None }
    }

    fn motion_to(&self, pose: Pose) -> Mat4 {
        pose.world_from_local() * self.pose.local_from_world()
    }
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

    /// Makes the snow on its slopes slide off in a thaw, as from slate or metal.
    pub fn slippery(self) -> Self {
        Self { slippery: true, ..self }
    }

    /// Returns the same thing with its model placed at `pose`, for [`Snow::replace_fixture`](crate::snow::Snow::replace_fixture).
    /// Its cap is not baked again, unless it has tipped so far that other faces are on top.
    pub fn posed(&self, pose: Pose) -> Self {
        let pose = Pose { orientation: pose.orientation.normalize(), ..pose };
        let lender = self.lender();
        let motion = lender.motion_to(pose);
        let triangles = lender.collider.triangles().map(|corners| corners.map(|at| motion.transform_point3(at)));
        let lender = (motion.y_axis.y >= MIN_UPRIGHT).then(|| lender.clone());
        let shape = Shape { pose, lender, ..Shape::new(self.shape.role, Collider::of(triangles), OnceLock::new()) };
        Self { shape: Arc::new(shape), ..self.clone() }
    }

    /// Lets this share of the wind through a solid, from 0 to 1, as a slatted fence does. Give it the fence's
    /// outline, and not its slats. At a half it gathers the longest drift. Default: 0.
    pub fn porous(self, porosity: f32) -> Self {
        Self { porosity, ..self }
    }

    /// Makes it shelter and shade, but gather no cap. This is for what belongs to a neighbouring chunk.
    /// Adding and removing it refits no other cap.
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
        Self {
            shape: Arc::new(Shape::new(role, collider, cap)),
            glass: false,
            heated: false,
            bare: false,
            slippery: false,
            porosity: 0.0,
        }
    }

    /// Refuses a fixture that is too far from the field, too high, or of an impossible porosity.
    pub(in crate::snow) fn check(&self, grid: Grid, terrain: &Terrain) -> Result<()> {
        require!((0.0..=1.0).contains(&self.porosity), "porosity is {}, but must be 0 to 1", self.porosity);
        let Pose { position, orientation } = self.shape.pose;
        require!(position.is_finite() && orientation.is_finite(), "the fixture's pose is not finite");
        self.triangles().try_for_each(|corners| grid.check_points(terrain, &corners))
    }

    pub(in crate::snow) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.shape.collider.triangles()
    }

    /// Returns its cap, which is baked by whichever thread first asks.
    pub(in crate::snow) fn cap(&self) -> &CapMesh {
        // A bare fixture shares its shape with clones that are not bare, so it must leave their cap alone.
        static NO_CAP: LazyLock<CapMesh> = LazyLock::new(CapMesh::default);
        if self.bare {
            return &NO_CAP;
        }
        self.shape.cap.get_or_init(|| match &self.shape.lender {
            Some(lender) => self.as_baked().cap().moved(lender.motion_to(self.shape.pose)),
            None => CapMesh::bake(self),
        })
    }

    /// Returns it in the pose that its cap was baked in.
    pub(in crate::snow) fn as_baked(&self) -> Self {
        Self { shape: self.lender().clone(), ..self.clone() }
    }

    /// Returns whether both are poses of one thing, whose caps have the same points.
    pub(in crate::snow) fn shares_cap_with(&self, other: &Self) -> bool {
        !self.bare && !other.bare && Arc::ptr_eq(self.lender(), other.lender())
    }

    fn lender(&self) -> &Arc<Shape> {
        self.shape.lender.as_ref().unwrap_or(&self.shape)
    }
}
