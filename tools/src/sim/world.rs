//! A scene in play.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use firn_engine::bodies::Footsteps;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::snow::{Carrier, Snow};
use firn_engine::weather::Sun;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::object::Object;
use super::path::{Station, moves, on_ground};
use super::record::Records;
use super::scene::Scene;
use super::step::{Blade, Drive, RATE, ROLLING_SPEED, RUNNING_SPEED, Step, WALKING_SPEED, Weather};

pub struct World<'a> {
    scene: &'a Scene,
    standing: Vec<&'a Object>,
    /// The names of the snow's fixtures, in its order.
    fixtures: Vec<&'a str>,
    time: SystemTime,
    blade: Carrier,
    snow: Snow,
    records: Records,
    frame: Frame,
}

impl<'a> World<'a> {
    pub fn new(scene: &'a Scene, gpu: &GpuSettings, out: &Path) -> Result<Self> {
        let mut frame = Frame::open(gpu, &Jobs::default())?;
        let standing: Vec<_> = scene.objects.iter().collect();
        let (fixtures, shapes) = fixtures_of(&standing);
        let mut snow = Snow::new(&mut frame, &scene.field, shapes)?;
        let (blade, records) = (snow.add_carrier(f32::INFINITY)?, Records::new(&mut frame, &snow, out)?);
        Ok(Self { scene, standing, fixtures, time: scene.start, blade, snow, records, frame })
    }

    /// Plays a step until the snow has come to rest.
    pub fn play(&mut self, step: &Step) -> Result<()> {
        match *step {
            Step::Weather(ref weather) => self.hold_weather(weather)?,
            Step::Brush { at, radius, amount } => self.snow.brush(at, radius, amount)?,
            Step::Blade(ref blade) => self.push_blade(blade)?,
            Step::Throw { from, velocity } => self.snow.throw(self.blade, from, velocity)?,
            Step::Blur { at, radius } => self.snow.blur(at, radius)?,
            Step::Walk { ref path, run } => self.walk(path, run)?,
            Step::Drive(ref drive) => self.drive(drive)?,
            Step::Roll { ref path, radius } => self.roll(path, radius)?,
            Step::Remove { ref name } => self.remove(name)?,
            Step::Reload {} => self.reload()?,
            Step::Record { ref name } => {
                let sun = Sun::at(self.scene.latitude, self.scene.longitude, self.time)?;
                self.records.add(&mut self.frame, name, &self.snow, &self.scene.field, &self.standing, sun)?;
            }
        }
        Ok(self.snow.settle(&mut self.frame)?)
    }

    pub fn write_report(mut self) -> Result<PathBuf> {
        self.frame.finish()?;
        self.records.write_report(&self.frame.gpu().name)
    }

    fn hold_weather(&mut self, weather: &Weather) -> Result<()> {
        let seconds = weather.hours * 3600.0;
        for nth in 0..(seconds / weather.tick).ceil() as u64 {
            let length = weather.tick.min(seconds - nth as f64 * weather.tick).max(0.0);
            self.snow.fall(weather.precipitation * length / 3600.0)?;
            self.snow.tick_blocking(&mut self.frame, RATE.recip())?;
        }
        self.time += Duration::from_secs_f64(seconds);
        Ok(())
    }

    fn push_blade(&mut self, &Blade { ref path, width, speed, rate, capacity }: &Blade) -> Result<()> {
        let blade = self.blade;
        self.snow.set_capacity(blade, capacity.unwrap_or(f32::INFINITY))?;
        self.follow(path, speed, rate, |snow, from, to| snow.sweep(blade, from.edge(width), to.edge(width)))
    }

    fn walk(&mut self, path: &[Vec2], running: bool) -> Result<()> {
        let (mut feet, speed) = (Footsteps::new(path[0]), if running { RUNNING_SPEED } else { WALKING_SPEED });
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

    /// One tick for each move along the path.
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
        self.standing.retain(|object| object.name != name);
        if let Some(index) = self.fixtures.iter().position(|&fixture| fixture == name) {
            self.snow.remove_fixture(&mut self.frame, index)?;
        }
        Ok(())
    }

    fn reload(&mut self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("world.snow");
        self.snow.save(&mut self.frame, &file)?;
        let (fixtures, shapes) = fixtures_of(&self.standing);
        (self.snow, self.fixtures) = (Snow::load(&mut self.frame, &file, shapes)?, fixtures);
        Ok(())
    }
}

fn fixtures_of<'a>(objects: &[&'a Object]) -> (Vec<&'a str>, Vec<firn_engine::snow::Fixture>) {
    objects.iter().filter_map(|object| Some((object.name.as_str(), object.fixture()?))).unzip()
}
