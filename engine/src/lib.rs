//! Firn: a Vulkan engine for snow that behaves like snow.
//!
//! Start at [`app`] to write a game and at [`snow`] for the snow itself; [`graph`] runs your own
//! passes. Units are metres, seconds, kilograms and °C. x is east, y is up and z is south.
#![warn(missing_docs)]

mod error;
mod files;
mod gpu;
pub mod graph;
pub mod jobs;
pub mod math;
mod picture;
mod plan;
pub mod profile;

pub use error::{Error, Result};
pub use glam;
pub use picture::Picture;
