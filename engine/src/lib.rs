//! Firn: a Vulkan engine for snow that behaves like snow.
//!
//! Start at [`app`] to write a game and at [`snow`] for the snow itself; [`graph`] runs your own
//! passes. Units are metres, seconds, kilograms and °C. x is east, y is up and z is south.
#![warn(missing_docs)]
#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "only a platform lends a screen"))]

pub mod app;
pub mod bodies;
mod error;
mod files;
pub mod geometry;
mod gpu;
pub mod graph;
pub mod input;
pub mod jobs;
pub mod math;
mod picture;
mod plan;
#[cfg(feature = "window")]
mod platform;
pub mod profile;
pub mod render;
pub mod snow;
pub mod weather;

pub use error::{Error, Result};
pub use glam;
pub use picture::Picture;
