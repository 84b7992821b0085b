//! A scene in play.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use firn_engine::bodies::Footsteps;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::snow::{Carrier, Fixture, Snow};
use firn_engine::weather::{Climate, Sun, WeatherFile};
use firn_shaders::passes::{MAX_DEPTH, MAX_MASS};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::object::Standing;
use super::path::{Station, moves, on_ground};
use super::record::SimRecorder;
use super::results::Results;
use super::scene::SimScene;
use super::step::{Blade, Drive, MAX_POSES, Move, RATE, ROLLING_SPEED, RUNNING_SPEED, SceneStep, WALKING_SPEED};
use super::weather::Held;

/// The sun moves in steps of this many seconds, wherever the ticks fall.
const SUN_SECONDS: f64 = 60.0;
/// A file's weather changes only by the hour, so a replay takes longer steps than a game.
const REPLAY_STEP_SECONDS: u32 = 1200;
const GAME_STEP_SECONDS: u32 = 300;
/// A longer tick is handed to the snow in pieces.
const MAX_TICK_SECONDS: f64 = 3600.0;
/// An object that moves goes at least this far between poses, and takes at most this many.
const MIN_STRIDE_M: f32 = 0.05;
const MAX_STRIDES: f32 = 500.0;
/// A cell refuses the whole of a fall that would overfill it, so it stops short of its most.
const NEARLY_FULL: f32 = 0.9;

pub struct Simulation<'a> {
    scene: &'a SimScene,
    /// The object behind each of the snow's fixtures, by its number.
    standing: Vec<Option<Standing<'a>>>,
    climate: Climate,
    /// The weather time since the start.
    seconds: f64,
    held_sun: Option<Sun>,
    blade: Carrier,
    snow: Snow,
    records: SimRecorder<'a>,
    has_warned_of_depth: bool,
    frame: Frame,
}

impl<'a> Simulation<'a> {
    pub fn new(scene: &'a SimScene, gpu: &GpuSettings, results: Results, with_pictures: bool) -> Result<Self> {
        let mut frame = Frame::open(gpu, &Jobs::default())?;
        let standing: Vec<_> =
            scene.objects.iter().filter(|object| !object.later).map(Standing::new).map(Some).collect();
        let mut snow = Snow::new(&mut frame, &scene.field, fixtures_of(&standing))?;
        let climate = Climate::dated(scene.latitude, scene.longitude, scene.start, 0)?;
        let blade = snow.add_carrier(f32::INFINITY)?;
        let records = SimRecorder::new(&mut frame, scene, &snow, results, with_pictures)?;
        Ok(Self {
            scene,
            standing,
            climate,
            seconds: 0.0,
            held_sun: None,
            blade,
            snow,
            records,
            has_warned_of_depth: false,
            frame,
        })
    }

    /// Plays a step until the snow has come to rest.
    pub fn play(&mut self, step: &SceneStep) -> Result<()> {
        // These leave the weather since the last step pending, so that they do not change the result.
        if !matches!(step, SceneStep::Weather(_) | SceneStep::Reload {}) {
            self.snow.settle(&mut self.frame)?;
        }
        match *step {
            SceneStep::Weather(ref weather) => return self.hold_weather(weather),
            SceneStep::Replay(ref replay) => {
                replay.opened.iter().try_for_each(|(file, hours)| self.replay(file, *hours))?
            }
            SceneStep::Brush { at, radius, amount } => self.snow.brush(at, radius, amount)?,
            SceneStep::Blade(ref blade) => self.push_blade(blade)?,
            SceneStep::Throw { from, velocity } => self.snow.throw(self.blade, from, velocity)?,
            SceneStep::Blur { at, radius } => self.snow.blur(at, radius)?,
            SceneStep::Walk { ref path, run } => self.walk(path, run)?,
            SceneStep::Drive(ref drive) => self.drive(drive)?,
            SceneStep::Roll { ref path, radius } => self.roll(path, radius)?,
            SceneStep::Remove { ref name } => self.remove(name)?,
            SceneStep::Place { ref name } => self.place(name)?,
            SceneStep::Move(ref moving) => self.move_object(moving)?,
            SceneStep::Reload {} => return self.reload(),
            SceneStep::Record { ref name, export } => {
                let sun = self.held_sun.map_or_else(|| self.climate.sun(self.seconds), Ok)?;
                self.records.add(&mut self.frame, (name, export), &mut self.snow, &self.standing, sun)?;
                self.warn_if_full();
            }
        }
        Ok(self.snow.settle(&mut self.frame)?)
    }

    pub fn write_report(mut self) -> Result<PathBuf> {
        self.frame.finish()?;
        self.records.keep(&self.frame.gpu().name)
    }

    /// Warns if a cell is nearly full. Even with no `limit`, a cell's integers hold only so much.
    fn warn_if_full(&mut self) {
        let [kg_per_m2, depth_m] = [MAX_MASS, MAX_DEPTH].map(|max| max as f32 / 1e6);
        let is_full = |map: Vec<f32>, max: f32| map.into_iter().any(|value| value > max * NEARLY_FULL);
        if !self.has_warned_of_depth
            && (is_full(self.snow.mass_map(), kg_per_m2) || is_full(self.snow.depth_map(), depth_m))
        {
            tracing::warn!(
                "a spot holds at most {kg_per_m2} kg/m² and {depth_m} m of snow, and takes no fall beyond that"
            );
            self.has_warned_of_depth = true;
        }
    }

    fn hold_weather(&mut self, held: &Held) -> Result<()> {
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
        let mut sun_until = f64::MIN;
        let mut weather = held.under(Sun::new(0.0, 0.0));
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
            self.snow.tick_blocking(&mut self.frame, RATE.recip())?;
            while may_shed && !self.snow.is_at_rest() {
                self.snow.tick_blocking(&mut self.frame, RATE.recip())?;
            }
        }
        Ok(())
    }

    /// Plays a weather file. The steps after it carry on at the file's site and time.
    fn replay(&mut self, file: &WeatherFile, hours: f64) -> Result<()> {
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
            self.records.add_hour(file.start() + Duration::from_secs(hour * 3600), &weather, &self.snow);
            if hour % 24 == 23 {
                self.warn_if_full();
            }
        }
        Ok(self.snow.set_weather_step(GAME_STEP_SECONDS)?)
    }

    fn push_blade(&mut self, &Blade { ref path, width, speed, rate, capacity }: &Blade) -> Result<()> {
        let blade = self.blade;
        self.snow.set_capacity(blade, capacity.unwrap_or(f32::INFINITY))?;
        self.follow(path, speed, rate, |snow, from, to| snow.sweep(blade, from.edge(width), to.edge(width)))
    }

    fn walk(&mut self, path: &[Vec2], running: bool) -> Result<()> {
        let mut feet = Footsteps::new(path[0]);
        let speed = if running { RUNNING_SPEED } else { WALKING_SPEED };
        self.follow(&on_ground(path), speed, RATE, |snow, _, to| feet.walk_to(snow, to.spot(), running))
    }

    fn drive(&mut self, &Drive { ref path, track, tyre, clearance, speed }: &Drive) -> Result<()> {
        self.follow(&on_ground(path), speed, RATE, |snow, from, to| {
            for (from, to) in from.edge(track).into_iter().zip(to.edge(track)) {
                snow.tyre(from.xz(), to.xz(), tyre)?;
            }
            let underside = Vec3::Y * (snow.ground_at(to.spot()).unwrap_or(0.0) + clearance);
            let [from, to] = [from, to].map(|station| station.edge(track + tyre).map(|end| end + underside));
            snow.underbody(from, to)
        })
    }

    fn roll(&mut self, path: &[Vec2], radius: f32) -> Result<()> {
        let ball = self.snow.add_carrier(f32::INFINITY)?;
        self.follow(&on_ground(path), ROLLING_SPEED, RATE, |snow, from, to| {
            snow.roll(ball, from.spot(), to.spot(), radius).map(drop)
        })
    }

    /// Runs one tick for each move along the path.
    fn follow(
        &mut self,
        path: &[Vec3],
        speed: f32,
        rate: f32,
        mut edit: impl FnMut(&mut Snow, Station, Station) -> firn_engine::Result<()>,
    ) -> Result<()> {
        for [from, to] in moves(path, speed / rate) {
            edit(&mut self.snow, from, to)?;
            self.snow.tick_blocking(&mut self.frame, rate.recip())?;
        }
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        for (index, object) in self.standing.iter_mut().enumerate() {
            if object.take_if(|standing| standing.object.name == name).is_some() {
                self.snow.remove_fixture(&mut self.frame, index)?;
            }
        }
        Ok(())
    }

    fn place(&mut self, name: &str) -> Result<()> {
        for object in self.scene.objects.iter().filter(|object| object.name == name) {
            self.snow.add_fixture(&mut self.frame, object.fixture.clone())?;
            self.standing.push(Some(Standing::new(object)));
        }
        Ok(())
    }

    /// The object is posed anew each time that it has gone a cell, and the snow that it spills falls meanwhile.
    fn move_object(&mut self, moving: &Move) -> Result<()> {
        for (index, standing) in self.standing.iter_mut().enumerate() {
            let Some(standing) = standing.as_mut().filter(|standing| standing.object.name == moving.name) else {
                continue;
            };
            let start = standing.placement;
            let goal = moving.goal(start);
            let travel_m = standing.travel_m(goal);
            let ticks = travel_m / moving.speed * RATE;
            ensure!(ticks <= MAX_POSES, "it takes {ticks:.0} poses at this speed, and the limit is {MAX_POSES}");
            let poses =
                (travel_m / self.scene.field.cell_m.max(MIN_STRIDE_M)).min(ticks).ceil().clamp(1.0, MAX_STRIDES);
            for pose in 1..=poses as u32 {
                standing.move_to(start.lerp(goal, pose as f32 / poses));
                self.snow.replace_fixture(&mut self.frame, index, standing.fixture.clone())?;
                for _ in 0..(ticks / poses).round().max(1.0) as u32 {
                    self.snow.tick_blocking(&mut self.frame, RATE.recip())?;
                }
            }
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("world.snow");
        self.snow.save(&mut self.frame, &file)?;
        self.standing.retain(Option::is_some);
        self.snow = Snow::load(&mut self.frame, &file, fixtures_of(&self.standing))?;
        Ok(())
    }
}

fn fixtures_of(objects: &[Option<Standing>]) -> Vec<Fixture> {
    objects.iter().flatten().map(|object| object.fixture.clone()).collect()
}
