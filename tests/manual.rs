//! The manual's Rust, as doctests. These are the names that it shows, which a user's program may rely on.
//!
//! ```
//! #![allow(unused_imports)]
//! use firn_engine::app::{Game, Moment, Options, Tick, run};
//! use firn_engine::bodies::{Footsteps, Shovel, Vehicle, Walker};
//! use firn_engine::geometry::{Finish, Model, Paint};
//! use firn_engine::graph::{Buffer, Depth, Dispatch, Draw, Frame, Image, Target};
//! use firn_engine::input::{Controls, Input, Key};
//! use firn_engine::math::{Bounds, Pose};
//! use firn_engine::profile::{Counters, zone};
//! use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, SnowGrain, View};
//! use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
//! use firn_engine::weather::{Climate, Sun, Weather, WeatherFile};
//! use firn_engine::world::{Save, World};
//! use firn_engine::{Result, glam, ui};
//!
//! let _ = (Snow::new, Snow::tick, Snow::weather, Snow::fall, Snow::sweep, Snow::throw, Snow::depth_at, Snow::cast_ray);
//! let _ = (Snow::ready, Snow::ledger, Snow::explain, Snow::set_weather_step, Snow::flurry, Snow::add_carrier);
//! let _ = (Snow::load_of, Snow::settle, Fixture::to_bytes);
//!
//! fn keep(frame: &mut Frame, snow: &mut Snow, save: Save) -> Result<Snow> {
//!     save.write("a.save")?;
//!     snow.save(frame, "a.snow")?;
//!     Snow::load(frame, "a.snow", Vec::new())
//! }
//! ```
#![cfg(doctest)]

include!(concat!(env!("OUT_DIR"), "/manual.rs"));
