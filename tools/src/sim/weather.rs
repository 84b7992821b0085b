//! The `weather` step.

use anyhow::{Result, ensure};
use firn_engine::weather::{Sun, Weather};
use glam::{DVec2, Vec2};
use serde::Deserialize;

use super::limits::within;

const MAX_TICKS: f64 = 1e8;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    pub hours: f64,
    air: f32,
    #[serde(default)]
    precipitation: f32,
    tick: Option<f64>,
    #[serde(default)]
    wind: Vec2,
    cloud: Option<f32>,
    humidity: Option<f32>,
    pub ground: Option<f32>,
    sun: Option<DVec2>,
    #[serde(default)]
    freezing_rain: bool,
    #[serde(default)]
    pub even_melt: bool,
}

impl Held {
    pub fn tick(&self) -> f64 {
        self.tick.unwrap_or(60.0)
    }

    pub fn sun(&self) -> Option<Sun> {
        self.sun.map(|sun| Sun::new(sun.x, sun.y))
    }

    pub fn under(&self, sun: Sun) -> Weather {
        let mut weather = Weather::new(self.air, self.precipitation);
        weather.wind = self.wind;
        weather.cloud = self.cloud.unwrap_or(1.0);
        weather.humidity_percent = self.humidity;
        weather.sun = sun;
        weather.freezing_rain = self.freezing_rain;
        weather
    }

    pub fn check(&self) -> Result<()> {
        within("hours", self.hours, 0.0..=20_000.0)?;
        within("air", self.air, -90.0..=60.0)?;
        within("ground", self.ground.unwrap_or(0.0), -90.0..=60.0)?;
        within("precipitation", self.precipitation, 0.0..=500.0)?;
        within("wind", self.wind.length(), 0.0..=100.0)?;
        within("cloud", self.cloud.unwrap_or(0.0), 0.0..=1.0)?;
        within("humidity", self.humidity.unwrap_or(0.0), 0.0..=100.0)?;
        let sun = self.sun.unwrap_or_default();
        ensure!(
            sun.abs().cmple(DVec2::new(360.0, 90.0)).all(),
            "`sun` is {sun}, but must be an azimuth within ±360 and an elevation within ±90"
        );
        within("tick", self.tick(), 0.0001..=1e8)?;
        let ticks = self.hours * 3600.0 / self.tick();
        ensure!(ticks <= MAX_TICKS, "`hours` and `tick` make {ticks:.0} updates, and the limit is {MAX_TICKS}");
        Ok(())
    }
}
