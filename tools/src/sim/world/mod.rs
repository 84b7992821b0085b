//! A scene in play.

mod weather;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use firn_engine::bodies::Footsteps;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::snow::{Carrier, Snow};
use firn_engine::weather::{Climate, Sun, Weather};
use firn_shaders::passes::{MAX_DEPTH, MAX_MASS};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::film::PICTURES_PER_SECOND;
use super::object::{Standing, fixtures_of};
use super::painter::Stage;
use super::path::{Station, moves, on_ground};
use super::record::SimRecorder;
use super::results::Results;
use super::scene::SimScene;
use super::step::{Blade, Drive, MAX_POSES, Move, RATE, ROLLING_SPEED, RUNNING_SPEED, SceneStep, Step, WALKING_SPEED};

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
    /// The latest weather, for the light of a picture.
    weather: Weather,
    blade: Carrier,
    snow: Snow,
    /// It is `None` if nothing is to be written.
    records: Option<SimRecorder<'a>>,
    has_warned_of_depth: bool,
    frame: Frame,
}

impl<'a> Simulation<'a> {
    pub fn new(scene: &'a SimScene, gpu: &GpuSettings) -> Result<Self> {
        let mut frame = Frame::open(gpu, &Jobs::default())?;
        let standing: Vec<_> =
            scene.objects.iter().filter(|object| !object.later).map(Standing::new).map(Some).collect();
        let mut snow = scene.starting_snow.lay(&mut frame, &scene.field, fixtures_of(&standing))?;
        let climate = Climate::dated(scene.latitude, scene.longitude, scene.start, 0)?;
        let blade = snow.add_carrier(f32::INFINITY)?;
        let mut weather = Weather::new(0.0, 0.0);
        weather.cloud = 0.0;
        Ok(Self {
            scene,
            standing,
            climate,
            seconds: 0.0,
            held_sun: None,
            blade,
            snow,
            weather,
            records: None,
            has_warned_of_depth: false,
            frame,
        })
    }

    /// Has its records and films written to `results`.
    pub fn record_to(&mut self, results: Results, with_pictures: bool) -> Result<()> {
        self.records = Some(SimRecorder::new(&mut self.frame, self.scene, &self.snow, results, with_pictures)?);
        Ok(())
    }

    /// Plays a step until the snow has come to rest.
    pub fn play(&mut self, Step { action, film, .. }: &'a Step) -> Result<()> {
        // These leave the weather since the last step pending, so that they do not change the result.
        if !matches!(action, SceneStep::Weather(_) | SceneStep::Reload {}) {
            self.snow.settle(&mut self.frame)?;
        }
        if let Some((records, film)) = self.records.as_mut().zip(film.as_ref()) {
            records.begin_film(&mut self.frame, film)?;
        }
        self.film(0.0, 0.0)?;
        self.act(action)?;
        self.film(RATE.recip(), f64::INFINITY)
    }

    pub fn stage(&self) -> Result<Stage<'_, 'a>> {
        Ok(Stage { snow: &self.snow, objects: &self.standing, weather: self.weather_now()? })
    }

    pub fn save(&mut self, path: &Path) -> Result<()> {
        Ok(self.snow.save(&mut self.frame, path)?)
    }

    fn act(&mut self, step: &SceneStep) -> Result<()> {
        match *step {
            SceneStep::Weather(ref weather) => return self.hold_weather(weather),
            SceneStep::Replay(ref replay) => {
                replay.opened.iter().try_for_each(|(file, hours)| self.replay(file, *hours))?
            }
            SceneStep::Brush { at, radius, amount } => self.snow.brush(at, radius, amount)?,
            SceneStep::Blade(ref blade) => self.push_blade(blade)?,
            SceneStep::Stamp(ref stamping) => {
                stamping.opened.iter().try_for_each(|stamp| self.snow.stamp(stamp, stamping.pose()))?
            }
            SceneStep::Throw { from, velocity } => self.snow.throw(self.blade, from, velocity)?,
            SceneStep::Blur { at, radius } => self.snow.blur(at, radius)?,
            SceneStep::Walk { ref path, run } => self.walk(path, run)?,
            SceneStep::Drive(ref drive) => self.drive(drive)?,
            SceneStep::Roll { ref path, radius } => self.roll(path, radius)?,
            SceneStep::Remove { ref name } => self.remove(name)?,
            SceneStep::Place { ref name } => self.place(name)?,
            SceneStep::Move(ref moving) => self.move_object(moving)?,
            SceneStep::Reload {} => return self.reload(),
            SceneStep::Record(ref recording) => {
                let weather = self.weather_now()?;
                if let Some(records) = &mut self.records {
                    records.add(&mut self.frame, recording, &mut self.snow, &self.standing, weather)?;
                }
                self.warn_if_full();
            }
        }
        // A step that takes no time of its own is filmed as its snow comes to rest.
        let is_sudden = matches!(step, SceneStep::Throw { .. } | SceneStep::Remove { .. } | SceneStep::Stamp(_));
        let pictures = self.film_frames().filter(|_| is_sudden).map_or(0, |frames| frames - 1);
        let ticks = (pictures as f32 / PICTURES_PER_SECOND * RATE) as u32;
        for tick in 1..ticks {
            self.tick(RATE.recip(), f64::from(tick) / f64::from(ticks))?;
        }
        Ok(self.snow.settle(&mut self.frame)?)
    }

    pub fn write_report(mut self) -> Result<PathBuf> {
        self.frame.finish()?;
        self.records.context("nothing was recorded")?.keep(&self.frame.gpu().name)
    }

    /// Runs a tick, after which `share` of the step is done.
    fn tick(&mut self, seconds: f32, share: f64) -> Result<()> {
        self.snow.tick_blocking(&mut self.frame, seconds)?;
        self.film(seconds, share.min(1.0))
    }

    fn film(&mut self, seconds: f32, share: f64) -> Result<()> {
        if self.film_frames().is_none() {
            return Ok(());
        }
        let stage = Stage { snow: &self.snow, objects: &self.standing, weather: self.weather_now()? };
        self.records.iter_mut().try_for_each(|records| records.film(&mut self.frame, stage, seconds, share))
    }

    fn film_frames(&self) -> Option<u32> {
        self.records.as_ref()?.film_frames()
    }

    fn weather_now(&self) -> Result<Weather> {
        let mut weather = self.weather;
        weather.sun = self.held_sun.map_or_else(|| self.climate.sun(self.seconds), Ok)?;
        Ok(weather)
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
            let terrain = snow.terrain();
            let lift = Vec3::Y * (snow.floor_at(to.spot()) - terrain.height_m(to.spot()) + clearance);
            let [from, to] =
                [from, to].map(|station| station.edge(track + tyre).map(|end| terrain.point(end.xz()) + lift));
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
        let moves = moves(path, speed / rate);
        for (done, &[from, to]) in (1..).zip(&moves) {
            edit(&mut self.snow, from, to)?;
            self.tick(rate.recip(), f64::from(done) / moves.len() as f64)?;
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
        let is_part = |standing: &Standing| standing.object.name == moving.name;
        let parts = || self.standing.iter().flatten().filter(|standing| is_part(standing));
        let Some(start) = parts().next().map(|standing| standing.placement) else { return Ok(()) };
        let goal = moving.goal(start);
        let travel_m = parts().map(|standing| standing.travel_m(goal)).fold(0.0, f32::max);
        let ticks = travel_m / moving.speed * RATE;
        ensure!(ticks <= MAX_POSES, "it takes {ticks:.0} poses at this speed, and the limit is {MAX_POSES}");
        let poses = (travel_m / self.scene.field.cell_m.max(MIN_STRIDE_M)).min(ticks).ceil().clamp(1.0, MAX_STRIDES);
        for pose in 1..=poses as u32 {
            for (index, standing) in self.standing.iter_mut().enumerate() {
                if let Some(standing) = standing.as_mut().filter(|standing| is_part(standing)) {
                    standing.move_to(start.lerp(goal, pose as f32 / poses));
                    self.snow.replace_fixture(&mut self.frame, index, standing.fixture.clone())?;
                }
            }
            for _ in 0..(ticks / poses).round().max(1.0) as u32 {
                self.tick(RATE.recip(), f64::from(pose) / f64::from(poses))?;
            }
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("world.snow");
        self.snow.save(&mut self.frame, &file)?;
        self.standing.retain(Option::is_some);
        self.snow = Snow::load_on(&mut self.frame, &file, &self.scene.field.terrain, fixtures_of(&self.standing))?;
        Ok(())
    }
}
