//! Rays and spheres against a model.

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::query::{self, Ray, RayCast};
use parry3d::shape::{Ball, Shape, TriMesh};
use smallvec::SmallVec;

use super::Model;

/// Where a ray met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point met.
    pub position: Vec3,
    /// The normal of the triangle met, on the side that the ray came from.
    pub normal: Vec3,
    /// The distance from the ray's origin.
    pub distance_m: f32,
}

/// How a sphere overlaps a surface, at the deepest point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The way out for the sphere.
    pub normal: Vec3,
    /// How far it must go that way.
    pub depth_m: f32,
}

/// A model's triangles, indexed for queries. They are a shell: a sphere wholly inside touches nothing.
#[derive(Clone)]
pub struct Collider(Option<TriMesh>);

impl Collider {
    /// Triangles that are not finite are left out.
    pub fn new(model: &Model) -> Self {
        Self::of(model.triangles().map(|corners| corners.map(|corner| corner.position)))
    }

    pub(crate) fn of(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let corners: Vec<_> =
            triangles.into_iter().filter(|corners| corners.iter().all(|corner| corner.is_finite())).flatten().collect();
        let indices = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        Self(TriMesh::new(corners, indices).ok())
    }

    /// Returns the first surface on the way from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        Hit::first(self.0.as_ref()?, from, to)
    }

    /// Returns a sphere's deepest overlap, or `None` if the sphere touches nothing.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        sphere_contact(self.0.as_ref()?, centre, radius_m)
    }

    pub(crate) fn into_mesh(self) -> Option<TriMesh> {
        self.0
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.0.iter().flat_map(|mesh| mesh.vertices().as_chunks().0).copied()
    }

    /// Returns the triangles that may lie over or under the rectangle between two corners, given as x and z.
    pub(crate) fn triangles_over(&self, [min, max]: [Vec2; 2]) -> SmallVec<[[Vec3; 3]; 16]> {
        let Some(mesh) = &self.0 else { return SmallVec::new() };
        let column = Aabb::new(Vec3::new(min.x, f32::MIN, min.y), Vec3::new(max.x, f32::MAX, max.y));
        mesh.bvh().intersect_aabb(&column).map(|index| mesh.vertices().as_chunks().0[index as usize]).collect()
    }
}

impl Contact {
    /// Makes a contact for an obstacle of a game's own.
    pub fn new(normal: Vec3, depth_m: f32) -> Self {
        Self { normal, depth_m }
    }
}

impl Hit {
    pub(crate) fn first(shape: &impl RayCast, from: Vec3, to: Vec3) -> Option<Self> {
        let ray = Ray::new(from, (to - from).try_normalize()?);
        let hit = shape.cast_local_ray_and_get_normal(&ray, from.distance(to), false)?;
        Some(Self { position: ray.point_at(hit.time_of_impact), normal: hit.normal, distance_m: hit.time_of_impact })
    }
}

pub(crate) fn sphere_contact(shape: &dyn Shape, centre: Vec3, radius_m: f32) -> Option<Contact> {
    if !(centre.is_finite() && radius_m.is_finite() && radius_m > 0.0) {
        return None;
    }
    let contact = query::contact(&Pose::IDENTITY, shape, &Pose::from_translation(centre), &Ball::new(radius_m), 0.0);
    contact.ok()?.map(|contact| Contact { normal: contact.normal1, depth_m: -contact.dist })
}
