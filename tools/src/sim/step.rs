//! A scene's `[[step]]`s, with their defaults and limits.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde::Deserialize;
use toml::{Table, Value};

use super::film::Film;
use super::limits::{check_name, near, within};
use super::object::Placement;
use super::path::{self, on_ground};
use super::replay::WeatherReplay;
use super::scene::from_table;
use super::shape::Stamping;
use super::shot::Shot;
use super::weather::Held;

/// Poses a second, for every step that has no `rate` of its own.
pub const RATE: f32 = 72.0;
pub const WALKING_SPEED: f32 = 1.4;
pub const RUNNING_SPEED: f32 = 3.5;
pub const ROLLING_SPEED: f32 = 1.0;

pub const MAX_POSES: f32 = 1e6;

pub struct Step {
    /// Where it is in the file, for errors.
    pub place: String,
    pub action: SceneStep,
    pub film: Option<Film>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum SceneStep {
    Weather(Held),
    Replay(WeatherReplay),
    Brush {
        at: Vec2,
        radius: f32,
        amount: f32,
    },
    Blade(Blade),
    Stamp(Stamping),
    Throw {
        from: Vec3,
        velocity: Vec3,
    },
    Blur {
        at: Vec2,
        radius: f32,
    },
    Walk {
        path: Vec<Vec2>,
        #[serde(default)]
        run: bool,
    },
    Drive(Drive),
    Roll {
        path: Vec<Vec2>,
        radius: f32,
    },
    Remove {
        name: String,
    },
    Place {
        name: String,
    },
    Move(Move),
    Reload {},
    Record(Recording),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub name: String,
    #[serde(default)]
    pub export: bool,
    #[serde(default)]
    pub keep: bool,
    #[serde(skip)]
    pub shot: Shot,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blade {
    pub path: Vec<Vec3>,
    pub width: f32,
    #[serde(default = "usual::blade_speed")]
    pub speed: f32,
    #[serde(default = "usual::rate")]
    pub rate: f32,
    pub capacity: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drive {
    pub path: Vec<Vec2>,
    #[serde(default = "usual::track")]
    pub track: f32,
    #[serde(default = "usual::tyre")]
    pub tyre: f32,
    #[serde(default = "usual::clearance")]
    pub clearance: f32,
    #[serde(default = "usual::driving_speed")]
    pub speed: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub name: String,
    at: Vec3,
    yaw: Option<f32>,
    pitch: Option<f32>,
    #[serde(default = "usual::moving_speed")]
    pub speed: f32,
}

impl Move {
    /// Returns where it takes an object. An angle that it does not give stays as it is.
    pub fn goal(&self, from: Placement) -> Placement {
        Placement { at: self.at, yaw: self.yaw.unwrap_or(from.yaw), pitch: self.pitch.unwrap_or(from.pitch) }
    }
}

/// serde takes a default only as a function.
#[rustfmt::skip]
mod usual {
    pub fn blade_speed() -> f32 { 1.0 }
    pub fn moving_speed() -> f32 { 1.0 }
    pub fn rate() -> f32 { super::RATE }
    pub fn track() -> f32 { 1.6 }
    pub fn tyre() -> f32 { 0.25 }
    pub fn clearance() -> f32 { 0.45 }
    pub fn driving_speed() -> f32 { 8.0 }
}

impl Step {
    pub fn read(mut keys: Table, place: String) -> Result<Self> {
        let action = keys.remove("do");
        let action =
            action.as_ref().and_then(Value::as_str).context("it needs `do`, as in do = \"weather\"")?.to_lowercase();
        let film = keys.remove("film").map(Film::read).transpose().context("`film`")?;
        ensure!(film.is_none() || !["record", "reload"].contains(&&*action), "a `{action}` step has nothing to `film`");
        let shot = if action == "record" { Shot::take(&mut keys)? } else { Shot::default() };
        let mut action: SceneStep = from_table(Table::from_iter([(action, keys.into())]))?;
        if let SceneStep::Record(record) = &mut action {
            record.shot = shot;
        }
        action.check()?;
        Ok(Self { place, action, film })
    }

    /// Raises every point that it names.
    pub fn lift(&mut self, lift_m: f32) {
        match &mut self.action {
            SceneStep::Blade(Blade { path, .. }) => path.iter_mut().for_each(|point| point.y += lift_m),
            SceneStep::Throw { from: at, .. }
            | SceneStep::Move(Move { at, .. })
            | SceneStep::Stamp(Stamping { at, .. }) => at.y += lift_m,
            SceneStep::Record(record) => record.shot.lift(lift_m),
            _ => {}
        }
        if let Some(film) = &mut self.film {
            film.shot.lift(lift_m);
        }
    }
}

impl SceneStep {
    pub fn record_name(&self) -> Option<&str> {
        if let Self::Record(record) = self { Some(&record.name) } else { None }
    }

    fn check(&self) -> Result<()> {
        match self {
            Self::Weather(weather) => weather.check(),
            Self::Brush { at, radius, amount } => {
                check_patch(*at, *radius).and(within("amount", *amount, -10.0..=10.0))
            }
            Self::Blur { at, radius } => check_patch(*at, *radius),
            Self::Blade(Blade { path, width, speed, rate, capacity }) => {
                within("width", *width, 0.01..=20.0)?;
                within("speed", *speed, 0.001..=100.0)?;
                within("rate", *rate, 1.0..=10_000.0)?;
                within("capacity", capacity.unwrap_or(0.0), 0.0..=f64::INFINITY)?;
                check_path(path, speed / rate)
            }
            Self::Throw { from, velocity } => {
                near("from", &from.to_array()).and(within("velocity", velocity.length(), 0.0..=100.0))
            }
            Self::Walk { path, .. } => check_path(&on_ground(path), WALKING_SPEED / RATE),
            Self::Drive(Drive { path, track, tyre, clearance, speed }) => {
                within("track", *track, 0.0..=10.0)?;
                within("tyre", *tyre, 0.01..=5.0)?;
                within("clearance", *clearance, 0.0..=10.0)?;
                within("speed", *speed, 0.001..=100.0)?;
                check_path(&on_ground(path), speed / RATE)
            }
            Self::Roll { path, radius } => {
                within("radius", *radius, 0.01..=10.0).and(check_path(&on_ground(path), ROLLING_SPEED / RATE))
            }
            Self::Move(moving) => {
                moving.goal(Placement::default()).check().and(within("speed", moving.speed, 0.001..=100.0))
            }
            Self::Record(record) => check_name(&record.name),
            Self::Replay(_) | Self::Stamp(_) | Self::Remove { .. } | Self::Place { .. } | Self::Reload {} => Ok(()),
        }
    }
}

fn check_patch(at: Vec2, radius: f32) -> Result<()> {
    near("at", &at.to_array()).and(within("radius", radius, 0.001..=1000.0))
}

fn check_path(points: &[Vec3], stride_m: f32) -> Result<()> {
    ensure!(points.len() >= 2, "`path` needs at least two points");
    points.iter().try_for_each(|point| near("path", &point.to_array()))?;
    let poses = path::length(points) / stride_m;
    ensure!(poses <= MAX_POSES, "`path` takes {poses:.0} poses at this speed, and the limit is {MAX_POSES}");
    Ok(())
}
