//! What stops bodies.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::{ChunkKey, chunk};
use crate::geometry::{Collider, Contact, Hit};

/// The [obstacles](super::Chunk::obstacles) of a world's resident chunks.
#[derive(Default)]
pub struct Obstacles(pub(super) BTreeMap<ChunkKey, Collider>);

impl Obstacles {
    /// Returns how a sphere of up to a metre's radius overlaps them.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        self.at(centre)?.contact(centre, radius_m)
    }

    /// Returns the first on the way from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let hits = self.0.values().filter_map(|collider| collider.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    fn at(&self, point: Vec3) -> Option<&Collider> {
        self.0.get(&chunk::under(point.xz()).to_array())
    }
}
