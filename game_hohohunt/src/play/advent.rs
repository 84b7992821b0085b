//! The advent calendar: a patch to clear each day, growing from a doorstep to a driveway.

use firn_engine::snow::Snow;
use firn_engine::weather::Weather;
use glam::{FloatExt, Vec2, vec2};
use hohohunt_event::records::ADVENT_DAYS;

const DOORSTEP: [Vec2; 2] = [vec2(-0.4, -1.3), vec2(0.4, -0.7)];
const DRIVEWAY: [Vec2; 2] = [vec2(-1.2, -2.0), vec2(1.2, 0.6)];
const DEPTHS_M: [f32; 2] = [0.12, 0.2];
/// It is done when this share of it has less than this on it.
const DONE_SHARE: f32 = 0.85;
const CLEAR_M: f32 = 0.035;
const PROBES: u32 = 20;

/// The weathers are each a cloud cover, a fall in mm an hour, a wind now, and the wind that drifted the yard.
const WEATHERS: [[f32; 4]; 4] =
    [[0.0, 0.0, 0.0, 0.0], [0.3, 5.0, 0.5, 11.0], [0.9, 16.0, 0.3, 0.0], [0.55, 7.0, 6.0, 12.0]];
const HOURS: [Hour; 6] = [Hour::Dawn, Hour::Night, Hour::Noon, Hour::Dusk, Hour::Sunset, Hour::Aurora];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hour {
    Dawn,
    Night,
    Noon,
    Dusk,
    Sunset,
    Aurora,
}

/// The time of day and the weather.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    pub hour: Hour,
    pub cloud: f32,
    pub weather: Weather,
    pub drifting_m_per_s: f32,
}

impl Outlook {
    /// The hunt is played on this day's night.
    pub const OF_THE_HUNT: u32 = 6;

    /// No two days have the same hour and weather, and each differs from the last in both.
    pub fn of_day(number: u32) -> Self {
        let index = number as usize - 1;
        let [cloud, mm_per_hour, wind_m_per_s, drifting_m_per_s] = WEATHERS[(index + index / 12) % WEATHERS.len()];
        let mut weather = Weather::new(-5.0, mm_per_hour);
        weather.wind = vec2(0.9, 0.4) * wind_m_per_s;
        Self { hour: HOURS[index % HOURS.len()], cloud, weather, drifting_m_per_s }
    }
}

pub struct AdventDay {
    /// The day of the calendar, from 1.
    pub number: u32,
    /// From 0 to 1, when it is done.
    pub progress: f32,
}

impl AdventDay {
    pub fn new(number: u32) -> Self {
        Self { number, progress: 0.0 }
    }

    pub fn patch(&self) -> [Vec2; 2] {
        [0, 1].map(|corner| DOORSTEP[corner].lerp(DRIVEWAY[corner], self.lateness()))
    }

    pub fn depth_m(&self) -> f32 {
        DEPTHS_M[0].lerp(DEPTHS_M[1], self.lateness())
    }

    /// Returns `Some(true)` once it is done.
    pub fn tick(&mut self, snow: &Snow) -> Option<bool> {
        let [min, max] = self.patch();
        let probes = (0..PROBES * PROBES).map(|index| {
            min + (max - min) * (vec2((index % PROBES) as f32, (index / PROBES) as f32) + 0.5) / PROBES as f32
        });
        // By mass, so that stamping it flat does not count.
        let is_clear = |&probe: &Vec2| {
            snow.depth_at(probe)
                .zip(snow.density_at(probe))
                .is_some_and(|(depth_m, density)| depth_m * density < CLEAR_M * 100.0)
        };
        self.progress = (probes.filter(is_clear).count() as f32 / (PROBES * PROBES) as f32 / DONE_SHARE).min(1.0);
        (self.progress >= 1.0).then_some(true)
    }

    fn lateness(&self) -> f32 {
        (self.number - 1) as f32 / (ADVENT_DAYS - 1) as f32
    }
}
