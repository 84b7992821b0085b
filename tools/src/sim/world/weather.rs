//! Playing the `weather` and `replay` steps.

use std::time::Duration;

use anyhow::Result;
use firn_engine::weather::{Climate, Sun, WeatherFile};

use super::Simulation;
use crate::sim::step::RATE;
use crate::sim::weather::Held;

/// The sun moves in steps of this many seconds, wherever the ticks fall.
const SUN_SECONDS: f64 = 60.0;
/// A file's weather changes only by the hour, so a replay takes longer steps than a game.
const REPLAY_STEP_SECONDS: u32 = 1200;
const GAME_STEP_SECONDS: u32 = 300;
/// A longer tick is handed to the snow in pieces.
const MAX_TICK_SECONDS: f64 = 3600.0;

impl Simulation<'_> {
    pub(super) fn hold_weather(&mut self, held: &Held) -> Result<()> {
        if let Some(celsius) = held.ground {
            self.snow.set_ground_temperature(celsius)?;
        }
        self.snow.set_even_melt(held.even_melt);
        self.held_sun = held.sun();
        let start = self.seconds;
        let end = self.seconds + held.hours * 3600.0;
        // A slab must land before the next step of weather, or the result would depend on the tick.
        let may_shed = self.standing.iter().flatten().any(|standing| standing.object.slippery);
        let tick = held.tick().min(if may_shed { GAME_STEP_SECONDS.into() } else { MAX_TICK_SECONDS });
        let between_pictures = self.film_frames().map(|frames| (end - start) / f64::from(frames - 1));
        let tick = between_pictures.filter(|&seconds| seconds > 0.0).map_or(tick, |seconds| tick.min(seconds));
        let mut sun_until = f64::MIN;
        let mut weather = held.under(Sun::new(0.0, 0.0));
        self.weather = weather;
        for index in 1..=((end - start) / tick).ceil().max(1.0) as u64 {
            let tick_end = (start + index as f64 * tick).min(end);
            loop {
                if self.seconds >= sun_until {
                    sun_until = ((self.seconds / SUN_SECONDS).floor() + 1.0) * SUN_SECONDS;
                    weather.sun = self.held_sun.map_or_else(|| self.climate.sun(sun_until - SUN_SECONDS / 2.0), Ok)?;
                }
                // Rounded as the snow rounds it, so that no error builds up.
                let [from, to] = [self.seconds, tick_end.min(sun_until)].map(|seconds| (seconds * 1e9).round());
                self.snow.weather(&weather, (to - from) / 1e9)?;
                self.seconds = tick_end.min(sun_until);
                if self.seconds >= tick_end {
                    break;
                }
            }
            let share = (tick_end - start) / (end - start);
            self.tick(RATE.recip(), share)?;
            while may_shed && !self.snow.is_at_rest() {
                self.tick(RATE.recip(), share)?;
            }
        }
        Ok(())
    }

    /// Plays a weather file. The steps after it carry on at the file's site and time.
    pub(super) fn replay(&mut self, file: &WeatherFile, hours: f64) -> Result<()> {
        let [latitude, longitude] = file.site();
        self.climate = Climate::dated(latitude, longitude, file.start(), 0)?;
        self.seconds = 0.0;
        self.held_sun = None;
        self.snow.set_even_melt(false);
        self.snow.set_weather_step(REPLAY_STEP_SECONDS)?;
        for hour in 0..hours.ceil() as u64 {
            let end = (hour as f64 + 1.0).min(hours) * 3600.0;
            let weather = file.weather(self.seconds)?;
            while self.seconds < end {
                let length = f64::from(REPLAY_STEP_SECONDS).min(end - self.seconds);
                self.snow.weather(&file.weather(self.seconds + length / 2.0)?, length)?;
                self.seconds += length;
            }
            self.snow.settle(&mut self.frame)?;
            if let Some(records) = &mut self.records {
                records.add_hour(file.start() + Duration::from_secs(hour * 3600), &weather, &self.snow);
            }
            self.weather = weather;
            self.film(RATE.recip(), (self.seconds / 3600.0 / hours).min(1.0))?;
            if hour % 24 == 23 {
                self.warn_if_full();
            }
        }
        Ok(self.snow.set_weather_step(GAME_STEP_SECONDS)?)
    }
}
