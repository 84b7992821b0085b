//! The `fiefdom` command.

#![forbid(unsafe_code)]

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use clap::Parser;
use firn_engine::app::{self, Game, Options, Start};
use firn_engine::graph::Frame;
use firn_engine::weather::parse_time;
use game_fiefdom::osm::Map;
use game_fiefdom::plan::Plan;
use game_fiefdom::presets::Preset;
use game_fiefdom::timelapse::{self, TimeLapse};
use game_fiefdom::{Fiefdom, Opening, props};
use glam::UVec2;

const AUTOSAVE_SECONDS: f64 = 120.0;

#[derive(Parser)]
#[command(name = "fiefdom", version, about = "A pixel-art city under snow")]
#[command(
    after_help = "WASD or the arrows walk and drive, Shift runs, Space shovels, B rolls a snowball, F gets in and out.
Q and E turn the view, Z and X zoom, Tab opens the panel, I hides all words, Escape quits.
1 to 5 choose the presets, R steps through sleet, rain and ice, N lets the days run,
holding T hurries them, M evens out the melt, and O steps through the overlays.
P pauses, K saves, L loads, and C takes a screenshot. The panel's Game page rebinds keys."
)]
struct Arguments {
    /// Walk a real place, from OpenStreetMap XML or PBF
    #[arg(long, value_name = "FILE", conflicts_with = "props")]
    map: Option<PathBuf>,
    /// Stand the glTF models in this folder on the pavement
    #[arg(long, value_name = "DIR")]
    props: Option<PathBuf>,
    /// The weather to open in [default: snow at dusk]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    preset: Option<Preset>,
    /// Play real weather, from an EnergyPlus EPW or an Open-Meteo CSV
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    weather: Option<PathBuf>,
    /// Where in it to start, in UTC, as 2024-02-13T06:00:00Z [default: just before its biggest snowfall]
    #[arg(long, value_name = "TIME", requires = "weather", value_parser = parse_time)]
    from: Option<SystemTime>,
    /// With no window, write two days as a GIF, a frame to 20 minutes: a storm and its thaw, or the weather asked for
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "replay"])]
    timelapse: Option<PathBuf>,
    /// Carry on from a saved game. Those of the K key and the autosave are under `saves` in the data folder
    #[arg(long, value_name = "FILE", conflicts_with_all = ["preset", "weather"])]
    load: Option<PathBuf>,
    /// Between autosaves, or 0 for none [default: 120, and headless 0]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with_all = ["record", "replay"])]
    autosave: Option<f64>,
    #[command(flatten)]
    common: Options,
}

fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds)).ok_or("it must be from 0 to a million")
}

fn main() -> ExitCode {
    let Arguments { map, props, preset, weather, from, timelapse, load, autosave, mut common } = Arguments::parse();
    let tells_story = timelapse.is_some() && preset.is_none() && weather.is_none() && load.is_none();
    let must_repeat = common.record.is_some() || common.replay.is_some();
    let autosave = autosave.unwrap_or(if common.headless || timelapse.is_some() { 0.0 } else { AUTOSAVE_SECONDS });
    let preset = preset.unwrap_or(if tells_story { Preset::FirstFlakes } else { Preset::default() });
    let opening = weather.map_or(Opening::Preset(preset), |path| Opening::File(path, from));
    let opening = load.map_or(opening, Opening::Saved);
    let make = |frame: &mut Frame, start: &Start| {
        let mut plan = match map.as_deref().map(Map::read).transpose()? {
            Some(Map { plan, report }) => {
                report.warn();
                plan
            }
            None => Plan::generate(start.seed),
        };
        props.iter().try_for_each(|folder| props::place(&mut plan, folder))?;
        let mut game = Fiefdom::new(frame, start, plan, &opening)?;
        if !must_repeat {
            game.keep_things_in(&start.data_folder);
            game.saves.autosave_every =
                Some((autosave * f64::from(Fiefdom::TICKS_PER_SECOND)).ceil() as u64).filter(|&ticks| ticks > 0);
        }
        Ok(game)
    };
    let Some(path) = timelapse else { return app::run(&common, make) };
    common.headless = true;
    common.size.get_or_insert(UVec2::new(640, 360));
    let pictures = *common.frames.get_or_insert(timelapse::PICTURES);
    app::run(&common, |frame, start| {
        make(frame, start).and_then(|game| TimeLapse::new(frame, game, &path, tells_story, pictures))
    })
}
