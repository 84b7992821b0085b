//! What stops bodies.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::{ChunkKey, chunk};
use crate::geometry::{Collider, Contact, Hit};

/// The [obstacles](super::Chunk::obstacles) of a world's resident chunks, and then those of its placed things.
#[derive(Default)]
pub struct Obstacles(pub(super) BTreeMap<ChunkKey, Collider>, pub(super) BTreeMap<u64, Collider>);

impl Obstacles {
    /// Returns how a sphere of up to a metre's radius overlaps them.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        let colliders = self.at(centre).into_iter().chain(self.1.values());
        colliders
            .filter_map(|collider| collider.contact(centre, radius_m))
            .max_by(|a, b| a.depth_m.total_cmp(&b.depth_m))
    }

    /// Returns the first on the way from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let hits = self.0.values().chain(self.1.values()).filter_map(|collider| collider.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    fn at(&self, point: Vec3) -> Option<&Collider> {
        self.0.get(&chunk::under(point.xz()).to_array())
    }
}
