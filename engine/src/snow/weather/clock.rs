//! Weather time, gathered into steps.

use firn_shaders::passes::{FRESH_DENSITY, Forcing, PER_DEGREE};
use glam::Vec2;

use super::forcing::Step;
use super::lapse::Lapse;
use super::wind;
use crate::error::{Result, require};
use crate::snow::scene::WindMaps;
use crate::weather::Weather;

const MAX_SECONDS: f64 = 12.0 * 3600.0;
const MAX_FALL_KG_PER_M2: f64 = 1000.0;
const SECOND: u64 = 1_000_000_000;
const USUAL_STEP_SECONDS: u32 = 300;
pub const LONGEST_STEP_SECONDS: u32 = 1800;
/// Lighter air than this has no direction to speak of.
const MIN_WIND_M_PER_S: f32 = 0.3;
/// The lees and the drifts follow the wind once it has turned by 20°.
const SAME_WAY: f32 = 0.94;
/// A wind that carries this many kg across a metre in an hour packs the snow this much faster.
const PACKING_KG_PER_M: f32 = 100.0;
const WIND_PACKING: f32 = 4.0;

/// Some time in which nothing changed.
#[derive(Clone, Copy)]
pub struct Spell {
    pub weather: Weather,
    pub even_melt: bool,
    pub nanoseconds: u64,
}

impl Spell {
    pub fn checked(weather: &Weather, seconds: f64, even_melt: bool) -> Result<Self> {
        weather.check()?;
        require!((0.0..=MAX_SECONDS).contains(&seconds), "{seconds} s of weather must be 0 to {MAX_SECONDS} s");
        Ok(Self { weather: *weather, even_melt, nanoseconds: (seconds * 1e9).round() as u64 })
    }
}

#[derive(Clone, Default)]
pub struct Clock {
    /// The weather time since the field was made.
    pub nanoseconds: u64,
    /// The length of a step, if it is not the usual one.
    pub step_seconds: Option<u32>,
    /// What has happened since the last step.
    pub spells: Vec<Spell>,
    pub latest: Option<Weather>,
    /// The way that the wind last blew while it carried anything.
    pub heading: Option<Vec2>,
    /// The maps that the next step will need, as far as its spells have shown. It is only a hint, and is not saved.
    pub coming_wind: Option<WindMaps>,
    /// Wind may move lying snow.
    pub is_drifting: bool,
    /// How long the snow's surface has lain.
    pub snow_age_hours: f32,
    pub ground_is_set: bool,
    /// It is `None` on level ground.
    pub lapse: Option<Lapse>,
    /// Fall that has not yet made a whole µm.
    pub spare_um: f64,
    pub due: Vec<Step>,
    /// When the last step was taken, unless it was shown at once.
    pub easing_since: Option<u64>,
}

impl Clock {
    pub fn steps_in(&self, seconds: f64) -> usize {
        (seconds * 1e9 / self.step() as f64).ceil() as usize
    }

    pub fn hold(&mut self, mut spell: Spell) {
        if !self.ground_is_set {
            self.warm_ground(spell.weather.air_c);
        }
        self.latest = Some(spell.weather);
        while spell.nanoseconds > 0 {
            let nanoseconds = spell.nanoseconds.min(self.step() - self.nanoseconds % self.step());
            match self.spells.last_mut() {
                Some(last) if (last.weather, last.even_melt) == (spell.weather, spell.even_melt) => {
                    last.nanoseconds += nanoseconds
                }
                _ => self.spells.push(Spell { nanoseconds, ..spell }),
            }
            self.foresee(&spell.weather);
            spell.nanoseconds -= nanoseconds;
            self.nanoseconds += nanoseconds;
            if self.nanoseconds.is_multiple_of(self.step()) {
                self.flush();
                self.easing_since = Some(self.nanoseconds);
            }
        }
    }

    /// Steps now, if anything has happened, and shows the result at once.
    pub fn flush(&mut self) {
        self.easing_since = None;
        self.coming_wind = None;
        if self.spells.is_empty() {
            return;
        }
        let spells = std::mem::take(&mut self.spells);
        let spare_um = self.spare_um;
        let mut step = Step::of(&spells, &mut self.spare_um);
        step.aloft = self.lapse.map(|lapse| lapse.of_spells(&spells, spare_um));
        for Spell { weather, nanoseconds, .. } in &spells {
            let hours = *nanoseconds as f32 / (3600 * SECOND) as f32;
            self.heading = self.heading_after(self.heading, weather);
            step.drift.kg_per_m += self.transport_kg_per_m(weather) * hours;
            self.snow_age_hours = wind::aged(self.snow_age_hours, weather, hours);
        }
        let packing = WIND_PACKING * (step.drift.kg_per_m / step.hours / PACKING_KG_PER_M).min(1.0);
        step.forcing.settling += (step.forcing.settling as f32 * packing) as u32;
        self.due.push(Step { heading: self.heading, number: self.nanoseconds / self.step(), ..step });
    }

    /// Returns the kg of lying snow that a wind would now carry across each metre in an hour.
    pub fn transport_kg_per_m(&self, weather: &Weather) -> f32 {
        if self.is_drifting { wind::transport_kg_per_m(weather, self.snow_age_hours) } else { 0.0 }
    }

    pub fn lay(&mut self, kg_per_m2: f64) -> Result<()> {
        require!(
            (0.0..=MAX_FALL_KG_PER_M2).contains(&kg_per_m2),
            "a fall of {kg_per_m2} kg/m² must be 0 to {MAX_FALL_KG_PER_M2}"
        );
        self.flush();
        let weather = Weather { wind: self.latest.map_or(Vec2::ZERO, |latest| latest.wind), ..Weather::new(-5.0, 1.0) };
        self.heading = self.heading_after(self.heading, &weather);
        self.snow_age_hours = wind::aged(self.snow_age_hours, &Weather::new(-5.0, kg_per_m2 as f32), 1.0);
        let mut step = Step::instant(&weather);
        step.forcing.laid = (kg_per_m2 * 1e6 / f64::from(FRESH_DENSITY)).round() as u32;
        self.due.push(Step { heading: self.heading, ..step });
        Ok(())
    }

    pub fn set_ground(&mut self, celsius: f32) -> Result<()> {
        require!((-90.0..=60.0).contains(&celsius), "ground is {celsius} °C, but must be -90 to 60");
        self.warm_ground(celsius);
        Ok(())
    }

    fn warm_ground(&mut self, celsius: f32) {
        self.flush();
        self.ground_is_set = true;
        let mut step = Step::instant(&Weather::new(celsius, 0.0));
        // It is rounded away from 0, so that ground which is only just frozen stays so.
        let warmth = |celsius: f32| ((celsius.abs() * PER_DEGREE as f32).ceil() * celsius.signum()) as i32;
        step.forcing.warmth_set = warmth(celsius);
        step.aloft = self
            .lapse
            .map(|lapse| lapse.of_bands(celsius, |celsius| Forcing { warmth_set: warmth(celsius), ..step.forcing }));
        self.due.push(Step { heading: self.heading, ..step });
    }

    pub fn step_left(&self, easing_since: Option<u64>) -> f32 {
        easing_since.map_or(0.0, |since| (1.0 - (self.nanoseconds - since) as f32 / self.step() as f32).max(0.0))
    }

    /// Checks a clock that was read from a file.
    pub fn is_possible(&self) -> bool {
        let since_step = self.spells.iter().fold(0u64, |sum, spell| sum.saturating_add(spell.nanoseconds));
        self.spells.iter().map(|spell| &spell.weather).chain(&self.latest).all(|weather| weather.check().is_ok())
            && self.spells.iter().all(|spell| spell.nanoseconds > 0)
            && since_step < u64::from(LONGEST_STEP_SECONDS) * SECOND
            && self.nanoseconds < 1 << 63
            && self.spare_um.abs() <= 1.0
            && (0.0..1e9).contains(&self.snow_age_hours)
            && self.heading.is_none_or(Vec2::is_normalized)
    }

    fn step(&self) -> u64 {
        u64::from(self.step_seconds.unwrap_or(USUAL_STEP_SECONDS)) * SECOND
    }

    fn foresee(&mut self, weather: &Weather) {
        let before = self.coming_wind;
        let with_wakes = before.is_some_and(|wind| wind.with_wakes) || self.transport_kg_per_m(weather) > 0.0;
        let heading = self.heading_after(before.map(|wind| wind.heading).or(self.heading), weather);
        self.coming_wind = heading.map(|heading| WindMaps { heading, with_wakes });
    }

    fn heading_after(&self, heading: Option<Vec2>, weather: &Weather) -> Option<Vec2> {
        let carries_snow = weather.falling().is_some() || self.transport_kg_per_m(weather) > 0.0;
        let way = weather.wind.try_normalize().filter(|_| carries_snow && weather.wind.length() >= MIN_WIND_M_PER_S);
        let has_turned = |way: &Vec2| heading.is_none_or(|heading| heading.dot(*way) < SAME_WAY);
        way.filter(has_turned).or(heading)
    }
}
