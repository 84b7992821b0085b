//! What the tests share: a validated device, a field of snow, and the built commands.

use std::env;
use std::fmt::Debug;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use glam::{Vec2, Vec3};

pub const TICK: f32 = 1.0 / 72.0;
/// It is only there to end a test that would wait for ever.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// Preloading this library lets a test set a program's clock.
pub const FAKETIME: &str = "/usr/$LIB/faketime/libfaketime.so.1";

/// Returns how many cases a seeded check tries: `usual`, or twenty times that under `tools/test --long`.
pub fn cases(usual: usize) -> usize {
    if env::var_os("FIRN_LONG").is_some() { usual * 20 } else { usual }
}

pub fn frame() -> Frame {
    frame_with(|_| {})
}

pub fn frame_with(change: impl FnOnce(&mut GpuSettings)) -> Frame {
    let mut settings = GpuSettings::default();
    settings.validation = true;
    change(&mut settings);
    Frame::open(&settings, &Jobs::new(1)).unwrap()
}

pub fn lying(size: [f32; 2], cell_m: f32, depth_m: f32) -> SnowSettings {
    let mut settings = SnowSettings::new(size.into(), cell_m);
    settings.depth_m = depth_m;
    settings
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Model {
    let mut model = Model::default();
    model.add_box(min.into(), max.into(), Paint::hex(0xa8604a));
    model
}

pub fn solid(min: [f32; 3], max: [f32; 3]) -> Fixture {
    Fixture::new(&block(min, max), Role::Solid)
}

/// Returns a level edge across z, for a blade that moves along x.
pub fn edge(x: f32, y: f32, z: f32, width: f32) -> [Vec3; 2] {
    [-0.5, 0.5].map(|side| Vec3::new(x, y, z + side * width))
}

pub struct Field {
    pub snow: Snow,
    pub frame: Frame,
    pub cell_m: f32,
}

impl Field {
    pub fn open(size: [f32; 2], cell_m: f32, depth_m: f32) -> Self {
        Self::new(&lying(size, cell_m, depth_m), Vec::new())
    }

    pub fn new(settings: &SnowSettings, fixtures: Vec<Fixture>) -> Self {
        Self::on(frame(), settings, fixtures)
    }

    pub fn on(mut frame: Frame, settings: &SnowSettings, fixtures: Vec<Fixture>) -> Self {
        Self { snow: Snow::new(&mut frame, settings, fixtures).unwrap(), frame, cell_m: settings.cell_m }
    }

    pub fn tick(&mut self) {
        self.snow.tick_blocking(&mut self.frame, TICK).unwrap();
    }

    /// Settles, checks the ledger, and returns each cell's centre and depth.
    pub fn settled(&mut self) -> Vec<(Vec2, f32)> {
        self.snow.settle(&mut self.frame).unwrap();
        assert!(self.snow.ledger().balanced, "{:?}", self.snow.ledger());
        let across = self.snow.cells().x as usize;
        let centre = |index: usize| (Vec2::new((index % across) as f32, (index / across) as f32) + 0.5) * self.cell_m;
        self.snow.depth_map().into_iter().enumerate().map(|(index, depth)| (centre(index), depth)).collect()
    }

    pub fn volume(&mut self) -> f64 {
        self.settled().iter().map(|&(_, depth)| f64::from(depth * self.cell_m * self.cell_m)).sum()
    }

    pub fn depth(&self, x: f32, z: f32) -> f32 {
        self.snow.depth_at(Vec2::new(x, z)).unwrap()
    }
}

#[track_caller]
pub fn assert_near(got: impl Into<f64>, wanted: f64, tolerance: f64) {
    let got = got.into();
    assert!((got - wanted).abs() <= tolerance, "{got} is not within {tolerance} of {wanted}");
}

/// Returns a path from the repository's root.
pub fn in_repo(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("run the tests through cargo")).join("..").join(path)
}

/// Returns a path in the folder of built commands, which `FIRN_BUILT` names if this program was not built beside them.
pub fn built(name: &str) -> PathBuf {
    let beside = || env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    env::var_os("FIRN_BUILT").map_or_else(beside, PathBuf::from).join(name)
}

pub fn command(name: &str) -> Command {
    assert!(built(name).exists(), "{name} is not built: run tools/test, or cargo test --workspace");
    let mut command = Command::new(built(name));
    command
        .env("FIRN_VALIDATE", "1")
        .env("XDG_DATA_HOME", built("data"))
        .env("XDG_CACHE_HOME", built("data"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command
}

/// Returns its standard output and standard error.
#[track_caller]
pub fn succeeds(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{command:?} failed:\n{errors}");
    (out, errors)
}

/// It must end with one message that has each of `words`, and no panic.
#[track_caller]
pub fn refuses(command: &mut Command, words: &[&str]) {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?}: {errors}");
    assert!(output.stdout.is_empty(), "{command:?}: {errors}");
    let messages: Vec<_> =
        errors.lines().filter(|line| line.starts_with("error: ") && !line.contains("XDG_RUNTIME_DIR")).collect();
    assert_eq!(messages.len(), 1, "{words:?} is not in: {errors}");
    assert!(words.iter().all(|word| messages[0].contains(word)), "{words:?} is not in: {errors}");
}

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|cause| panic!("{command:?}: {cause}")))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Tries until it works.
#[track_caller]
pub fn eventually<T, E: Debug>(mut attempt: impl FnMut() -> Result<T, E>) -> T {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(_) if began.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(100)),
            outcome => return outcome.unwrap(),
        }
    }
}

/// It hands back every answer as it came.
pub fn http() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0).build().into()
}
