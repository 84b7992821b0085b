//! The flags that every game takes.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use glam::UVec2;

use crate::error::Result;
use crate::files::{self, Output};
use crate::graph::GpuSettings;

pub const MAX_PIXELS_ACROSS: u32 = 8192;

/// The common flags. Read them with [`Options::from_command_line`], or `#[command(flatten)]` them
/// into a clap 4 parser that adds the game's own.
#[derive(Clone, Debug, Default, clap::Parser)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    /// Run with no window, one tick to a frame
    #[arg(long)]
    pub headless: bool,
    /// Use the window even if there is a headset
    #[arg(long)]
    pub desktop: bool,
    /// Fill the screen. F11 switches between that and a window
    #[arg(long, conflicts_with = "headless")]
    pub full_screen: bool,
    /// Stop after this many frames [default: when closed; headless, the replay's length or 5 s]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// The picture's size in pixels, or each eye's
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// What the world is generated from
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The folder for saves and settings [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Write the game's setup and the input to a replay file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Take the game's setup and the input from a replay file
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Save what each frame cost, for `firn report`
    #[arg(long, value_name = "FILE")]
    pub capture: Option<PathBuf>,
    /// Start with the profiler's overlay showing. F3 switches it, or a stick click with Menu held
    #[arg(long)]
    pub overlay: bool,
    /// A script plays, and the headset may lie on a table: it draws from the game's own head, and never waits for a
    /// wearer. `firn install --check` turns it on.
    #[arg(long, hide = true)]
    pub scripted: bool,
    /// For `firn profile`: the name that a capture gives its scene.
    #[doc(hidden)]
    #[arg(skip)]
    pub scene: Option<String>,
    /// For `firn graph`: where the plan of a headless run's last frame goes.
    #[doc(hidden)]
    #[arg(skip)]
    pub sketch: Option<PathBuf>,
    /// The Vulkan device, by index or part of its name [default: FIRN_GPU, or the best]
    #[arg(long, value_name = "NAME")]
    pub gpu: Option<String>,
    /// The files and folders that the game's own flags name. No output may replace any of them.
    #[arg(skip)]
    pub inputs: Vec<PathBuf>,
}

impl Options {
    /// Parses the program's arguments. On `--help` or a mistake, it prints and exits.
    pub fn from_command_line() -> Self {
        clap::Parser::parse()
    }

    /// Refuses an output that would replace an input, or a file of another kind.
    pub(super) fn check_outputs(&self) -> Result<()> {
        let replay = |path| Output { path, kind: "a replay", signature: br#"{"firn_replay""# };
        let capture = |path| Output { path, kind: "a capture", signature: br#"{"firn_capture""# };
        let outputs = [
            self.screenshot.as_deref().map(Output::png),
            self.record.as_deref().map(replay),
            self.capture.as_deref().map(capture),
        ];
        let inputs: Vec<_> = self.inputs.iter().chain(&self.replay).map(PathBuf::as_path).collect();
        files::check_outputs(&outputs.into_iter().flatten().collect::<Vec<_>>(), &inputs)
    }

    pub(super) fn gpu(&self, data_folder: &Path) -> GpuSettings {
        let usual = GpuSettings::default();
        let pipeline_cache = (!self.headless).then(|| data_folder.join("pipelines.cache"));
        GpuSettings { device: self.gpu.clone().or(usual.device), pipeline_cache, ..usual }
    }

    /// Returns what [`Start::data_folder`](super::Start::data_folder) will be, for the game of this
    /// [name](super::Game::NAME).
    pub fn data_folder(&self, game: &str) -> PathBuf {
        let usual = || ProjectDirs::from("", "", "firn").map(|folders| folders.data_dir().join(game));
        self.data.clone().or_else(usual).unwrap_or_default()
    }

    /// Returns the game's cache folder. With `--data`, everything goes in that one folder.
    pub(super) fn cache_folder(&self, game: &str) -> PathBuf {
        let usual = || ProjectDirs::from("", "", "firn").map(|folders| folders.cache_dir().join(game));
        self.data.clone().or_else(usual).unwrap_or_default()
    }
}

/// Reads the value of `--size`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let parse = || {
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)))
    };
    let fits = |size: &UVec2| size.min_element() >= 1 && size.max_element() <= MAX_PIXELS_ACROSS;
    parse().filter(fits).ok_or(format!("write it as 1280x720, with each side from 1 to {MAX_PIXELS_ACROSS}"))
}
