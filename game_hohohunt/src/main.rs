//! Ho-Ho Hunt: the sleigh has crashed, and its gifts lie buried in the yard below.
#![forbid(unsafe_code)]

mod game;
mod look;
mod play;
mod records;
mod sound;
mod steering;
#[cfg(test)]
mod tests;
mod tuning;

use std::process::ExitCode;

use clap::Parser;
use firn_engine::app::{self, Options};

/// Longer than any round, so that a bot's run ends with its round.
const BOT_FRAMES: u64 = 20_000;
const CONTROLS: &str = "In a headset, take hold of the shovel and dig. On the desktop, aim with the mouse, hold its left button to \
scoop and let go to throw; WASD steps, Tab changes the mode, Enter starts again and Escape quits.";

#[derive(Parser)]
#[command(name = "hohohunt", version, about = "Shovel the gifts out of the snow before the time runs out", after_help = CONTROLS)]
struct Arguments {
    #[command(flatten)]
    choices: game::Choices,
    #[command(flatten)]
    common: Options,
}

fn main() -> ExitCode {
    let Arguments { choices, mut common } = Arguments::parse();
    let reports = common.headless && (choices.bot || common.replay.is_some());
    if common.headless && choices.bot && common.replay.is_none() {
        common.frames.get_or_insert(BOT_FRAMES);
    }
    app::run(&common, |frame, start| {
        if choices.stereo {
            frame.use_offscreen(frame.screen_size(), 2)?;
        }
        if !cfg!(feature = "sound") && !common.headless {
            tracing::warn!("this build is silent: tools/play, or `--features sound,gamepad`, makes one that is not");
        }
        let run = game::Run { reports, keeps_records: common.replay.is_none() };
        game::HoHoHunt::new(frame, start, &choices, run)
    })
}
