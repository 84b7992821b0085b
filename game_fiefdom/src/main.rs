//! The `fiefdom` command.

#![forbid(unsafe_code)]

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use clap::Parser;
use firn_engine::app::{self, Options, Start};
use firn_engine::graph::Frame;
use firn_engine::weather::parse_time;
use game_fiefdom::osm::Map;
use game_fiefdom::plan::Plan;
use game_fiefdom::presets::Preset;
use game_fiefdom::timelapse::{self, TimeLapse};
use game_fiefdom::{Fiefdom, Opening, props};
use glam::UVec2;

#[derive(Parser)]
#[command(name = "fiefdom", version, about = "A pixel-art city under snow")]
#[command(
    after_help = "WASD or the arrows walk and drive, Shift runs, Space shovels, B rolls a snowball, F gets in and out.
Q and E turn the view, Z and X zoom, Tab opens the panel, I hides all words, Escape quits.
1 to 5 choose the presets, R steps through sleet, rain and ice, N lets the days run,
holding T hurries them, M evens out the melt, and O steps through the overlays."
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
    #[command(flatten)]
    common: Options,
}

fn main() -> ExitCode {
    let Arguments { map, props, preset, weather, from, timelapse, mut common } = Arguments::parse();
    let tells_story = timelapse.is_some() && preset.is_none() && weather.is_none();
    let preset = preset.unwrap_or(if tells_story { Preset::FirstFlakes } else { Preset::default() });
    let opening = weather.map_or(Opening::Preset(preset), |path| Opening::File(path, from));
    let make = |frame: &mut Frame, start: &Start| {
        let mut plan = match map.as_deref().map(Map::read).transpose()? {
            Some(Map { plan, report }) => {
                report.warn();
                plan
            }
            None => Plan::generate(start.seed),
        };
        props.iter().try_for_each(|folder| props::place(&mut plan, folder))?;
        Fiefdom::new(frame, start, plan, &opening)
    };
    let Some(path) = timelapse else { return app::run(&common, make) };
    common.headless = true;
    common.size.get_or_insert(UVec2::new(640, 360));
    common.frames.get_or_insert(timelapse::PICTURES);
    app::run(&common, |frame, start| {
        make(frame, start).and_then(|game| TimeLapse::new(frame, game, &path, tells_story))
    })
}
