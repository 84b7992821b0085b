//! Poses, boxes and rectangles. Units are metres; x is east, y is up and z is south.

mod bounds;
mod noise;
mod pose;
mod rect;
mod runs;

pub use bounds::Bounds;
pub use pose::Pose;
pub(crate) use {bounds::Frustum, noise::seeded_noise, noise::value_noise, pose::Eye, rect::Rect, runs::runs};
