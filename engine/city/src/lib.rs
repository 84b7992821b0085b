//! Cities for Firn's streamed worlds, drawn in the pixel-art look.
//!
//! 1. Get a [`plan::Plan`], which is plain data: generate one, read one from [`osm`], or fill one in.
//! 2. Make a [`City`] of it. That is a [`Land`](firn_engine::world::Land), so a `World` can stream it.
//! 3. If the streets should not be empty, add a [`life::StreetLife`]. The game keeps its own players.
//!
//! A spot is x and z, in metres.
//!
//! ```
//! use std::sync::Arc;
//!
//! use firn_city::life::{Players, Population, LifeTick, StreetLife};
//! use firn_city::plan::{GridLayout, Plan};
//! use firn_city::{City, Palette};
//! use firn_engine::graph::{Frame, GpuSettings};
//! use firn_engine::jobs::Jobs;
//! use firn_engine::render::Powder;
//! use firn_engine::weather::Weather;
//! use firn_engine::world::{World, WorldSettings};
//!
//! let mut layout = GridLayout::default();
//! layout.half_size_m = 150.0;
//! let mut palette = Palette::default();
//! palette.bricks = [0xd8d2c2; 8];
//! let city = Arc::new(City::with_palette(Plan::generate(7, &layout), palette));
//! let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
//! let mut world = World::new(&mut frame, city.clone(), &WorldSettings::default())?;
//! let mut streets = StreetLife::new(city.clone(), Population::new(20, 4));
//!
//! // This is one tick. A game would go on to call `world.tick`, and draw with `streets.add_to`.
//! let player = city.plan().start;
//! let mut tick = LifeTick {
//!     world: &mut world,
//!     weather: &Weather::new(-3.0, 0.0),
//!     rng: &mut fastrand::Rng::with_seed(7),
//!     powder: &mut Powder::default(),
//!     seconds: 1.0 / 60.0,
//! };
//! streets.begin_tick(&mut tick, player);
//! streets.advance(&mut tick, Players { spots: &[player], cars: &[] }, |_footstep, _rng| {})?;
//! assert_eq!(streets.people(1.0).count(), 20);
//! # Ok::<(), firn_engine::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod build;
mod city;
pub mod district;
pub mod life;
mod map;
pub mod osm;
mod palette;
pub mod plan;
pub mod sandbox;

pub use city::City;
pub use palette::Palette;
