//! Ho-Ho Hunt: the sleigh has crashed, and its gifts lie buried in the yard below.
//!
//! This library is internal. The Quest build is made from it, and `firn profile` plays it.
#![forbid(unsafe_code)]

mod art;
mod event_files;
mod game;
mod look;
mod play;
mod setup;
mod sound;
mod steering;
#[cfg(test)]
mod tests;
mod tuning;
mod yard_scan;

use std::path::Path;
use std::process::ExitCode;

use firn_engine::app::{self, Game, Options};
pub use game::HuntOptions;
use game::{HoHoHunt, RunSettings};

/// This is longer than any round, so that a bot's run ends with its round.
const BOT_FRAMES: u64 = 50_000;

firn_engine::android_main!(play_on_quest);

fn play_on_quest(options: Options, assets: &Path) -> ExitCode {
    play(HuntOptions { packed: Some(assets.to_owned()), bot: options.scripted, ..HuntOptions::default() }, options)
}

pub fn play(choices: HuntOptions, mut options: Options) -> ExitCode {
    let reports = (options.headless || options.scripted) && (choices.bot || options.replay.is_some());
    if options.headless && choices.bot && options.replay.is_none() {
        options.frames.get_or_insert(BOT_FRAMES);
    }
    // On Android, the game may be unable to read a folder that adb made. So it makes this one for adb to fill.
    if choices.packed.is_some() {
        std::fs::create_dir_all(options.data_folder(HoHoHunt::NAME).join("brand")).ok();
    }
    // Of the outputs, only a picture could pass for one of the brand's files. A fault in those is reported later.
    if options.screenshot.is_some()
        && let Ok((brand, _)) = event_files::find_brand_and_board(&choices, &options.data_folder(HoHoHunt::NAME))
    {
        options.inputs.extend(brand.files.into_values());
    }
    app::run(&options, |frame, start| {
        if options.replay.is_some() && start.setup.is_none() {
            tracing::warn!("this replay does not hold its mode, advent day or rules, so it may play something else");
        }
        if choices.stereo {
            frame.use_offscreen(frame.screen_size(), 2)?;
        }
        if !cfg!(feature = "sound") && !options.headless {
            tracing::warn!("this build is silent: tools/play, or `--features sound,gamepad`, makes one that is not");
        }
        let is_live = options.replay.is_none();
        let run = RunSettings {
            reports: reports && !choices.quiet,
            keeps_records: is_live,
            takes_orders: is_live && options.record.is_none(),
            follows_date: is_live && options.record.is_none() && choices.day.is_none() && !choices.bot,
        };
        HoHoHunt::new(frame, start, &choices, run)
    })
}
