//! `firn profile`: playing a named scene or a replay with no window, and reporting on its frames.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use firn_engine::app::{self, Options};
use game_fiefdom::Launch;
use game_fiefdom::scenes::{self, Scripted};
use game_fiefdom::town;
use game_hohohunt::HuntOptions;
use glam::UVec2;

use super::{ProfileArguments, ReportOptions};

/// A Quest 3's, for each eye.
const EYE: UVec2 = UVec2::new(1680, 1760);
const SCREEN: UVec2 = UVec2::new(1920, 1080);
/// This is 30 s, of which the first six are the crash.
const DIG_FRAMES: u64 = 2160;
const STANDING_FRAMES: u64 = 600;

#[derive(Clone, Copy, PartialEq)]
enum ProfiledScene {
    City(scenes::ScriptedScene),
    Dig,
}

/// What to play.
#[derive(clap::Args)]
pub struct Playing {
    /// What to play [default: walk, or standing in the city that other flags name]
    #[arg(conflicts_with_all = ["replay", "Launch"])]
    scene: Option<ProfiledScene>,
    /// Play a replay of either game in its place
    #[arg(long, value_name = "FILE", conflicts_with = "Launch")]
    pub replay: Option<PathBuf>,
    #[command(flatten)]
    launch: Option<Launch>,
    /// What the city or the yard is generated from
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "replay")]
    seed: u64,
    /// Stop after this many frames [default: the scene's own length]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// The picture's height in pixels [default: 1080, and 1760 for each eye in the yard]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(9..=4320))]
    height: Option<u32>,
    /// In the city: this many walkers, in place of the scene's own number
    #[arg(long, value_name = "N", conflicts_with_all = ["replay", "Launch"], value_parser = clap::value_parser!(u16).range(..=10_000))]
    walkers: Option<u16>,
    /// In the city: this many times its area
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with_all = ["replay", "Launch"], value_parser = clap::value_parser!(u32).range(1..=20))]
    area: u32,
}

#[derive(clap::Args)]
pub struct SceneArguments {
    #[command(flatten)]
    playing: Playing,
    /// Keep the capture, for `firn report` and `firn compare`
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
}

impl ValueEnum for ProfiledScene {
    fn value_variants<'a>() -> &'a [Self] {
        use scenes::ScriptedScene::*;
        &[
            Self::City(Walk),
            Self::City(Pan),
            Self::City(Turn),
            Self::City(Drive),
            Self::City(Thaw),
            Self::City(BlizzardNight),
            Self::Dig,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::City(scene) => scene.to_possible_value(),
            Self::Dig => Some(PossibleValue::new("dig").help("The bot in Ho-Ho Hunt's yard, in stereo")),
        }
    }
}

impl Playing {
    pub fn options(&self, gpu: Option<String>) -> Options {
        let mut options = Options::default();
        let usual = if self.is_in_yard() { EYE } else { SCREEN };
        let size = self.height.map_or(usual, |height| UVec2::new(usual.x * height / usual.y, height));
        options.headless = true;
        options.size = Some(size);
        options.gpu = gpu;
        options.replay = self.replay.clone();
        options.seed = self.seed;
        options.inputs = self.launch.iter().flat_map(Launch::inputs).collect();
        let (name, frames) = match self.scene() {
            Some(ProfiledScene::City(city)) => (city.to_possible_value(), Some(city.frames())),
            Some(dig) => (dig.to_possible_value(), Some(DIG_FRAMES)),
            None if self.launch.is_some() => (Some(PossibleValue::new("stand")), Some(STANDING_FRAMES)),
            None => (None, None),
        };
        options.scene = name.map(|name| name.get_name().to_owned());
        options.frames = self.frames.or(frames);
        options
    }

    pub fn play(&self, mut options: Options) -> Result<ExitCode> {
        if self.is_in_yard() {
            // The user's own scores, brand and board stay out of it.
            let data = tempfile::tempdir()?;
            options.data = Some(data.path().into());
            return Ok(game_hohohunt::play(
                HuntOptions { bot: true, stereo: true, quiet: true, ..HuntOptions::default() },
                options,
            ));
        }
        let saves = tempfile::tempdir()?;
        Ok(match self.scene() {
            Some(ProfiledScene::City(scene)) => app::run(&options, |frame, start| {
                let mut scripted = Scripted::new(frame, start, town::enlarged(start.seed, self.area), scene)?;
                scripted.save_in(saves.path());
                let walkers = &mut scripted.game.life.streets.population.walkers;
                *walkers = self.walkers.map_or(*walkers, usize::from);
                Ok(scripted)
            }),
            _ => app::run(&options, |frame, start| {
                self.launch.as_ref().unwrap_or(&Launch::default()).open(frame, start, false)
            }),
        })
    }

    fn scene(&self) -> Option<ProfiledScene> {
        (self.replay.is_none() && self.launch.is_none())
            .then(|| self.scene.unwrap_or(ProfiledScene::City(scenes::ScriptedScene::Walk)))
    }

    fn is_in_yard(&self) -> bool {
        self.scene == Some(ProfiledScene::Dig) || self.replay.as_deref().is_some_and(is_of_hohohunt)
    }
}

pub fn run(arguments: SceneArguments, gpu: Option<String>) -> Result<ExitCode> {
    let SceneArguments { playing, capture, screenshot, report } = arguments;
    let folder = tempfile::tempdir()?;
    let mut options = playing.options(gpu);
    let capture = capture.unwrap_or_else(|| folder.path().join("run.capture"));
    options.capture = Some(capture.clone());
    options.screenshot = screenshot;
    let ended = playing.play(options.clone())?;
    if ended != ExitCode::SUCCESS {
        return Ok(ended);
    }
    let fill = playing.is_in_yard() && !report.json;
    super::open(&ProfileArguments { capture, options: report, fill, html: None, perfetto: None }, options.gpu)
}

/// Returns whether a replay is Ho-Ho Hunt's. The game itself reports one that cannot be read.
fn is_of_hohohunt(replay: &Path) -> bool {
    let start = std::fs::File::open(replay).map(|file| BufReader::new(file).fill_buf().map(<[u8]>::to_vec));
    start.flatten().is_ok_and(|start| String::from_utf8_lossy(&start).contains("\"hohohunt\""))
}
