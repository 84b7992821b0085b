//! Fiefdom: a street corner where snow falls, lies and takes your footprints.
#![forbid(unsafe_code)]

mod camera;
mod figure;
mod game;
mod history;
mod notes;
mod props;
mod sky;
mod street;
mod tuning;
mod walker;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use clap::Parser;
use firn_engine::app::{self, Options};
use firn_engine::weather::parse_time;

#[derive(Parser)]
#[command(name = "fiefdom", version, about = "A street corner under falling snow")]
#[command(
    after_help = "WASD or the arrows walk, Shift runs, Q and E turn the view, Z and X zoom, I hides the notes, Escape quits.
1 to 5 choose the presets, R steps through sleet, rain and ice, N lets the weather run by itself,
 holding T hurries it, and M evens out the melt."
)]
struct Arguments {
    /// Stand the glTF models in this folder on the pavement
    #[arg(long, value_name = "DIR")]
    props: Option<PathBuf>,
    /// The weather to open in [default: snow at dusk]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    preset: Option<sky::Preset>,
    /// Play real weather, from an EnergyPlus EPW or an Open-Meteo CSV
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    weather: Option<PathBuf>,
    /// Where in it to start, in UTC, as 2024-02-13T06:00:00Z [default: just before its biggest snowfall]
    #[arg(long, value_name = "TIME", requires = "weather", value_parser = parse_time)]
    from: Option<SystemTime>,
    #[command(flatten)]
    common: Options,
}

fn main() -> ExitCode {
    let Arguments { props, preset, weather, from, common } = Arguments::parse();
    app::run(&common, |frame, start| {
        let sky = match weather {
            Some(path) => sky::Sky::from_file(&path, from, start.seed)?,
            None => sky::Sky::new(preset.unwrap_or_default(), start.seed)?,
        };
        game::Fiefdom::new(frame, start.seed, sky, props.as_deref())
    })
}
