//! The numbers that set the game's pace.

use firn_city::life::Population;

/// The player's speeds are in m/s, on bare ground.
pub const WALKING_SPEED: f32 = 1.9;
pub const RUNNING_SPEED: f32 = 4.4;
/// Weather time runs this much faster than action time.
pub const WEATHER_PACE: f64 = 60.0;
/// A time-lapse speeds both up this much.
pub const TIME_LAPSE: f32 = 15.0;
/// Roofs over this height come into view from far toward the camera. Where they are common, chunks are
/// kept this much further that way.
pub const TALL_M: f32 = 16.0;
pub const LEAD_M: f32 = 14.0;
/// A city with more buildings than this needs no greater number of tall ones for that.
pub const MANY_BUILDINGS: usize = 600;
/// Snowfall raises no spot above the first depth, and wind none above the second.
pub const DEEPEST_M: [f32; 2] = [0.75, 1.0];
pub const POPULATION: Population = Population::new(56, 10);
