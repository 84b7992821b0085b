//! Firn: a Vulkan engine for snow that behaves like snow.
//!
//! Start at [`app`] to write a game and at [`snow`] for the snow itself; [`graph`] runs your own
//! passes. Units are metres, seconds, kilograms and °C. x is east, y is up and z is south.
#![warn(missing_docs)]
#![cfg_attr(not(all(feature = "winit", feature = "xr")), allow(dead_code, reason = "only platforms lend screens"))]

pub mod app;
#[cfg(feature = "sound")]
mod audio;
pub mod bodies;
mod error;
pub mod feed;
pub mod feedback;
#[doc(hidden)]
pub mod files;
pub mod geometry;
mod gpu;
pub mod graph;
pub mod input;
pub mod jobs;
#[doc(hidden)]
pub mod lettering;
pub mod level;
pub mod math;
mod picture;
mod plan;
#[cfg(any(feature = "winit", feature = "xr"))]
mod platform;
pub mod profile;
pub mod render;
pub mod snow;
pub mod terrain;
#[cfg(feature = "ui")]
pub mod ui;
pub mod weather;
pub mod world;

pub use error::{Error, Result};
pub use glam;
pub use parry3d;
pub use picture::Picture;
