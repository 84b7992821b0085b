//! `firn view`: a scene's records in a window.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::input::Key;
use firn_engine::snow::Snow;
use firn_engine::weather::Weather;
use glam::UVec2;
use indicatif::ProgressBar;

use super::object::{Standing, fixtures_of};
use super::orbit::Orbit;
use super::painter::{Painter, Stage};
use super::scene::SimScene;
use super::shot::Shot;
use super::step::SceneStep;
use super::world::Simulation;

const HINTS: &str = "Drag to turn, right-drag to move, scroll to zoom. Space: next record. R: reset";

#[derive(clap::Args)]
pub struct ViewArguments {
    /// The scene, in TOML, or a glTF level to see under snow
    scene: PathBuf,
    /// The record to open on [default: the first]
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = app::parse_size)]
    size: Option<UVec2>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Stop after this many frames [default: when closed]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
}

/// The scene as one of its records found it.
struct Record<'a> {
    name: &'a str,
    shot: Shot,
    snow_file: PathBuf,
    objects: Vec<Option<Standing<'a>>>,
    weather: Weather,
}

struct Viewer<'a> {
    scene: &'a SimScene,
    records: Vec<Record<'a>>,
    shown: usize,
    snow: Snow,
    painter: Painter<'a>,
    orbit: Orbit,
    is_closed: bool,
}

pub fn view(arguments: ViewArguments, gpu: &GpuSettings) -> Result<ExitCode> {
    let ViewArguments { scene: file, start, size, screenshot, frames } = arguments;
    let is_level = file.extension().is_some_and(|end| ["gltf", "glb"].iter().any(|it| end.eq_ignore_ascii_case(it)));
    let scene = if is_level { SimScene::of_level(&file)? } else { SimScene::read(&file)? };
    let names: Vec<_> = scene.steps.iter().filter_map(|step| step.action.record_name()).collect();
    let shown = start.map_or(Ok(0), |start| {
        let index = names.iter().position(|name| *name == start);
        index.with_context(|| format!("{}: it has no record \"{start}\", only {names:?}", file.display()))
    })?;
    let folder = tempfile::tempdir()?;
    let records = play(&scene, gpu, folder.path()).with_context(|| file.display().to_string())?;

    let mut options = Options::default();
    options.size = size;
    options.screenshot = screenshot;
    options.frames = frames;
    options.gpu = gpu.device.clone();
    options.inputs = scene.inputs.clone();
    Ok(app::run(&options, |frame, _| Viewer::new(frame, &scene, records, shown)))
}

/// Plays the whole scene, and keeps each record's snow in `folder`. A scene with no record is kept at its end.
fn play<'a>(scene: &'a SimScene, gpu: &GpuSettings, folder: &Path) -> Result<Vec<Record<'a>>> {
    let mut world = Simulation::new(scene, gpu)?;
    let mut records = Vec::new();
    let keep = |world: &mut Simulation<'a>, index: usize, name, shot| -> Result<Record<'a>> {
        let snow_file = folder.join(format!("{index}.snow"));
        world.save(&snow_file)?;
        let Stage { objects, weather, .. } = world.stage()?;
        Ok(Record { name, shot, snow_file, objects: objects.to_vec(), weather })
    };
    let progress = ProgressBar::new(scene.steps.len() as u64);
    for step in progress.wrap_iter(scene.steps.iter()) {
        world.play(step).with_context(|| step.place.clone())?;
        if let SceneStep::Record(record) = &step.action {
            records.push(keep(&mut world, records.len(), &record.name, record.shot.clone())?);
        }
    }
    progress.finish_and_clear();
    if records.is_empty() {
        records.push(keep(&mut world, 0, "the end", Shot::default())?);
    }
    Ok(records)
}

impl Record<'_> {
    fn load(&self, frame: &mut Frame, scene: &SimScene) -> firn_engine::Result<Snow> {
        Snow::load_on(frame, &self.snow_file, &scene.field.terrain, fixtures_of(&self.objects))
    }
}

impl<'a> Viewer<'a> {
    fn new(
        frame: &mut Frame,
        scene: &'a SimScene,
        records: Vec<Record<'a>>,
        shown: usize,
    ) -> firn_engine::Result<Self> {
        let snow = records[shown].load(frame, scene)?;
        let painter = Painter::new(frame, scene, &snow)?;
        let orbit = Orbit::new(records[shown].shot.camera(scene.subject, frame.screen_aspect()));
        Ok(Self { scene, records, shown, snow, painter, orbit, is_closed: false })
    }
}

impl Game for Viewer<'_> {
    const NAME: &'static str = "view";
    const TITLE: &'static str = "firn view";

    fn tick(&mut self, frame: &mut Frame, Tick { input, seconds, .. }: &Tick) -> firn_engine::Result<()> {
        let count = self.records.len();
        let is_next = input.pressed(Key::Right) || input.pressed(Key::Space);
        let wanted = (self.shown + count + usize::from(is_next) - usize::from(input.pressed(Key::Left))) % count;
        let record = &self.records[wanted];
        if wanted != self.shown {
            self.snow = record.load(frame, self.scene)?;
        }
        if input.pressed(Key::R) || wanted != self.shown && record.shot.is_aimed() {
            self.orbit = Orbit::new(record.shot.camera(self.scene.subject, frame.screen_aspect()));
        }
        self.shown = wanted;
        self.orbit.steer(input, *seconds);
        self.is_closed |= input.pressed(Key::Escape);
        Ok(())
    }

    fn draw(&mut self, frame: &mut Frame, _: &Moment) -> firn_engine::Result<()> {
        let Record { name, shot, objects, weather, .. } = &self.records[self.shown];
        let credit = self.scene.map.as_ref().and_then(|city| city.plan().credit).unwrap_or_default();
        let caption = format!("{name} ({} of {})\n{HINTS}\n{credit}", self.shown + 1, self.records.len());
        let stage = Stage { snow: &self.snow, objects, weather: *weather };
        self.painter.draw(frame, stage, shot, self.orbit.camera, Some(&caption))
    }

    fn is_over(&self) -> bool {
        self.is_closed
    }
}
