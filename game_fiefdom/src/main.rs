//! The `fiefdom` command.

#![forbid(unsafe_code)]

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use firn_engine::app::{self, Game, Options, Start, TimeLapse};
use firn_engine::graph::Frame;
use game_fiefdom::presets::Preset;
use game_fiefdom::storm::{self, Storm};
use game_fiefdom::{Fiefdom, Launch};
use glam::UVec2;

/// With glibc's, the frame thread stalls for milliseconds while workers grow their heaps for a chunk or a save.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const AUTOSAVE_SECONDS: f64 = 120.0;

#[derive(Parser)]
#[command(name = "fiefdom", version, about = "A pixel-art city under snow")]
#[command(
    after_help = "WASD or the arrows walk and drive, Shift runs, Space shovels, B rolls a snowball, F gets in and out.
Q and E turn the view, Z and X zoom, Tab opens the panel, I hides all words, F11 fills the screen, Escape quits.
1 to 6 choose the presets, R steps through sleet, rain and ice, N lets the days run,
holding T hurries them, M evens out the melt, and O steps through the overlays.
G takes the next tool, Y turns a thing or spreads salt, U undoes, J opens the map, and a right-drag looks around.
V saves a clip of the last few seconds, and H films a time-lapse of the street.
P pauses, K saves, L loads the newest save, and C takes a screenshot.
The panel's Saves page loads any other, and its Game page rebinds keys.
These are the keys' places on a US keyboard. The game's own hints show your letters."
)]
struct FiefdomArguments {
    #[command(flatten)]
    launch: Launch,
    /// With no window, write two days as a GIF, a frame to 20 minutes: a storm and its thaw, or the weather asked for
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "replay"])]
    timelapse: Option<PathBuf>,
    /// Between autosaves, or 0 for none, even on leaving [default: 120, and headless 0]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with_all = ["record", "replay"])]
    autosave: Option<f64>,
    #[command(flatten)]
    common: Options,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).ok_or("it must be from 0 to a million")
}

fn main() -> ExitCode {
    let FiefdomArguments { mut launch, timelapse, autosave, mut common } = FiefdomArguments::parse();
    common.inputs = launch.inputs();
    let Some(path) = timelapse else {
        let autosave = autosave.unwrap_or(if common.headless { 0.0 } else { AUTOSAVE_SECONDS });
        return app::run(&common, |frame, start| open(frame, start, &launch, &common, autosave));
    };
    let tells_story = !launch.has_weather();
    if tells_story {
        launch.preset = Some(Preset::FirstFlakes);
    }
    common.headless = true;
    common.size.get_or_insert(UVec2::new(640, 360));
    common.frames.get_or_insert(storm::PICTURES);
    app::run(&common, |frame, start| {
        TimeLapse::new(frame, &common, &path, |frame| Ok(Storm::new(launch.open(frame, start, false)?, tells_story)))
    })
}

fn open(
    frame: &mut Frame,
    start: &Start,
    launch: &Launch,
    common: &Options,
    autosave: f64,
) -> firn_engine::Result<Fiefdom> {
    let mut game = launch.open(frame, start, common.record.is_some())?;
    if common.replay.is_none() {
        game.keep_things_in(&start.data_folder);
        game.must_repeat = common.record.is_some();
        let ticks = (autosave * f64::from(Fiefdom::TICKS_PER_SECOND)).ceil() as u64;
        game.saves.autosave_ticks = (ticks > 0).then_some(ticks);
    }
    Ok(game)
}
