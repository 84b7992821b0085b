//! Fiefdom: a pixel-art city where snow drifts, is trodden and melts in the sun.
//!
//! This library is for the game's own program, its tests and `firn`. It is no public interface.

#![forbid(unsafe_code)]

pub mod build;
mod camera;
mod controls;
mod errands;
mod game;
pub mod life;
pub mod osm;
mod panel;
pub mod plan;
pub mod presets;
pub mod props;
mod saves;
pub mod scenes;
mod settings;
mod sky;
mod sounds;
pub mod timelapse;
pub mod tuning;

pub use game::{Fiefdom, Opening};
pub use saves::Slot;
