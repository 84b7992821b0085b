//! What bodies need of the snow under them.

use glam::{Vec2, Vec3};

use super::Snow;
use crate::error::Result;

/// Snow that can be walked and driven on: one field, or a world of them. Each call is [`Snow`]'s of that name.
#[allow(missing_docs, reason = "`Snow` documents them")]
pub trait Trodden {
    fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()>;
    fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()>;
    fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()>;
    fn depth_at(&self, at: Vec2) -> Option<f32>;
    fn ground_at(&self, at: Vec2) -> Option<f32>;
}

impl Trodden for Snow {
    fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()> {
        self.boot(at, heading, running)
    }

    fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()> {
        self.tyre(from, to, width_m)
    }

    fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.underbody(from, to)
    }

    fn depth_at(&self, at: Vec2) -> Option<f32> {
        self.depth_at(at)
    }

    fn ground_at(&self, at: Vec2) -> Option<f32> {
        self.ground_at(at)
    }
}
