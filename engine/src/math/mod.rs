//! Poses, boxes and rectangles. Units are metres; x is east, y is up and z is south.

mod bounds;
mod noise;
mod pose;
mod rect;
mod runs;

pub use bounds::Bounds;
pub use pose::Pose;
pub(crate) use {bounds::Frustum, noise::seeded_noise, noise::value_noise, pose::Eye, rect::Rect, runs::runs};

/// This is in m/s².
pub(crate) const GRAVITY: glam::Vec3 = glam::Vec3::new(0.0, -9.81, 0.0);
