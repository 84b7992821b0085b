//! Fiefdom: a pixel-art city where snow drifts, is trodden and melts in the sun.
//!
//! This library is for the game's own program, its tests and `firn`. It is no public interface.

#![forbid(unsafe_code)]

mod camera;
mod commands;
mod controls;
mod films;
mod game;
mod hud;
mod interface;
mod launch;
pub mod life;
mod map;
mod panel;
mod places;
pub mod presets;
pub mod props;
mod saved_city;
mod saves;
pub mod scenes;
mod setup;
mod shift;
mod sky;
mod sounds;
pub mod storm;
pub mod town;
pub mod tuning;

pub use game::{Environment, Fiefdom, Opening};
pub use launch::Launch;
