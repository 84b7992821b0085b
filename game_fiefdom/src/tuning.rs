//! The numbers that set the game's pace.

use crate::life::Population;

/// In m/s, on bare ground.
pub const WALKING_SPEED: f32 = 1.9;
pub const RUNNING_SPEED: f32 = 4.4;
/// Weather time runs this much faster than action time.
pub const WEATHER_PACE: f64 = 60.0;
/// A time-lapse speeds both up this much.
pub const TIME_LAPSE: f32 = 15.0;
/// Philadelphia.
pub const LATITUDE: f64 = 39.95;
pub const LONGITUDE: f64 = -75.17;
/// Roofs over this height come into view from far toward the camera. Where they are common, chunks are
/// kept this much further that way.
pub const TALL_M: f32 = 16.0;
pub const LEAD_M: f32 = 14.0;
pub const POPULATION: Population = Population { walkers: 56, cars: 10, reach_m: 60.0, walkers_reach_m: 60.0 };
