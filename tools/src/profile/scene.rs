//! `firn profile`: playing a named scene or a replay with no window, and reporting on its frames.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use firn_engine::app::{self, Options};
use game_fiefdom::plan::Plan;
use game_fiefdom::presets::Preset;
use game_fiefdom::scenes::{Scene, Scripted};
use game_fiefdom::{Fiefdom, Opening};
use glam::UVec2;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to play in the city
    #[arg(required_unless_present = "replay", conflicts_with = "replay")]
    scene: Option<Scene>,
    /// Play a replay of `fiefdom` in its place
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Keep the capture, for `firn report` and `firn compare`
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,
    /// Stop after this many frames [default: the scene's own length]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// The picture's height in pixels. It is 16:9
    #[arg(long, value_name = "PIXELS", default_value_t = 1080, value_parser = clap::value_parser!(u32).range(9..=4320))]
    height: u32,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, gpu: Option<String>) -> Result<ExitCode> {
    let Arguments { scene, replay, capture, frames, height, screenshot, json } = arguments;
    ensure!(frames != Some(0), "--frames is 0, which leaves nothing to report");
    let folder = tempfile::tempdir()?;
    let capture = capture.unwrap_or_else(|| folder.path().join("run.capture"));
    let mut options = Options::default();
    (options.headless, options.size, options.gpu) = (true, Some(UVec2::new(height * 16 / 9, height)), gpu);
    (options.replay, options.capture, options.screenshot) = (replay, Some(capture.clone()), screenshot);
    options.frames = frames.or(scene.map(Scene::frames));
    let ended = match scene {
        Some(scene) => app::run(&options, |frame, start| Scripted::new(frame, start, scene)),
        None => app::run(&options, |frame, start| {
            Fiefdom::new(frame, start, Plan::generate(start.seed), &Opening::Preset(Preset::default()))
        }),
    };
    if ended == ExitCode::SUCCESS {
        super::report(&super::Arguments { capture, json, html: None, perfetto: None })?;
    }
    Ok(ended)
}
