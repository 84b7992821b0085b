//! Weather time, gathered into steps.

use firn_shaders::passes::{FRESH_DENSITY, PER_DEGREE};
use glam::Vec2;

use super::forcing::Step;
use crate::error::{Result, require};
use crate::weather::Weather;

const MAX_SECONDS: f64 = 12.0 * 3600.0;
const MAX_FALL_KG_PER_M2: f64 = 1000.0;
const SECOND: u64 = 1_000_000_000;
const USUAL_STEP_SECONDS: u32 = 300;
pub const LONGEST_STEP_SECONDS: u32 = 1800;
/// A storm has ended after this long with no snow.
const LULL_NANOSECONDS: u64 = 3600 * SECOND;
/// Lighter air than this has no direction to speak of.
const MIN_WIND_M_PER_S: f32 = 0.3;
/// Between storms, the lees follow the wind once it has turned by 20°.
const SAME_WAY: f32 = 0.94;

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

#[derive(Clone, Copy, Default)]
pub struct StormWind {
    /// The way that the drifts stretch.
    pub heading: Option<Vec2>,
    /// They keep that way until this time.
    pub lasts_until: u64,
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
    pub storm: StormWind,
    pub ground_is_set: bool,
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
        if self.spells.is_empty() {
            return;
        }
        let spells = std::mem::take(&mut self.spells);
        for spell in spells.iter() {
            self.blow(&spell.weather);
        }
        let step = Step::of(&spells, &mut self.spare_um);
        self.due.push(Step { heading: self.storm.heading, number: self.nanoseconds / self.step(), ..step });
    }

    pub fn lay(&mut self, kg_per_m2: f64) -> Result<()> {
        require!(
            (0.0..=MAX_FALL_KG_PER_M2).contains(&kg_per_m2),
            "a fall of {kg_per_m2} kg/m² must be 0 to {MAX_FALL_KG_PER_M2}"
        );
        self.flush();
        let weather = Weather { wind: self.latest.map_or(Vec2::ZERO, |latest| latest.wind), ..Weather::new(-5.0, 1.0) };
        self.blow(&weather);
        let mut step = Step::instant(&weather);
        step.forcing.laid = (kg_per_m2 * 1e6 / f64::from(FRESH_DENSITY)).round() as u32;
        self.due.push(Step { heading: self.storm.heading, ..step });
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
        // Away from 0, so that ground which is only just frozen stays so.
        step.forcing.warmth_set = ((celsius.abs() * PER_DEGREE as f32).ceil() * celsius.signum()) as i32;
        self.due.push(step);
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
            && self.storm.heading.is_none_or(Vec2::is_normalized)
    }

    fn step(&self) -> u64 {
        u64::from(self.step_seconds.unwrap_or(USUAL_STEP_SECONDS)) * SECOND
    }

    fn blow(&mut self, weather: &Weather) {
        if weather.falling().is_none() {
            return;
        }
        let is_held = self.nanoseconds < self.storm.lasts_until;
        let blowing = weather.wind.try_normalize().filter(|_| weather.wind.length() >= MIN_WIND_M_PER_S);
        let has_turned = |way: &Vec2| self.storm.heading.is_none_or(|heading| heading.dot(*way) < SAME_WAY);
        self.storm.heading = blowing.filter(|way| !is_held && has_turned(way)).or(self.storm.heading);
        if weather.fall().snow > 0.0 && (is_held || blowing.is_some()) {
            self.storm.lasts_until = self.nanoseconds + LULL_NANOSECONDS;
        }
    }
}
