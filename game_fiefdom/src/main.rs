//! Fiefdom: a street corner where snow falls, lies and takes your footprints.
#![forbid(unsafe_code)]

mod camera;
mod figure;
mod game;
mod history;
mod props;
mod sky;
mod street;
mod tuning;
mod walker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use firn_engine::app::{self, Options};

#[derive(Parser)]
#[command(name = "fiefdom", version, about = "A street corner under falling snow")]
#[command(after_help = "WASD or the arrows walk, Shift runs, Q and E turn the view, Z and X zoom, Escape quits.
1 to 5 choose the presets, N lets the weather run by itself, holding T hurries it, and M evens out the melt.")]
struct Arguments {
    /// Stand the glTF models in this folder on the pavement
    #[arg(long, value_name = "DIR")]
    props: Option<PathBuf>,
    /// The weather to open in [default: snow at dusk]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    preset: Option<sky::Preset>,
    #[command(flatten)]
    common: Options,
}

fn main() -> ExitCode {
    let Arguments { props, preset, common } = Arguments::parse();
    app::run(&common, |frame, start| {
        game::Fiefdom::new(frame, start.seed, preset.unwrap_or_default(), props.as_deref())
    })
}
