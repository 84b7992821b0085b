//! Ho-Ho Hunt's command line.
#![forbid(unsafe_code)]

use std::process::ExitCode;

use clap::Parser;
use firn_engine::app::Options;
use game_hohohunt::HuntOptions;

const CONTROLS: &str = "In a headset, take hold of the shovel and dig. On the desktop, aim with the mouse, hold its left button to \
scoop and let go to throw; WASD steps, Tab changes the mode, Enter starts again, F11 fills the screen and Escape quits.";

#[derive(Parser)]
#[command(name = "hohohunt", version, about = "Shovel the gifts out of the snow before the time runs out", after_help = CONTROLS)]
struct HuntArguments {
    #[command(flatten)]
    choices: HuntOptions,
    #[command(flatten)]
    common: Options,
}

fn main() -> ExitCode {
    let HuntArguments { choices, common } = HuntArguments::parse();
    game_hohohunt::play(choices, common)
}
