//! Where Android enters a game.

/// Makes the entry point of a Quest build, from a `fn(Options, &Path) -> ExitCode`. That is given
/// the options to run with, and a folder that holds the APK's assets. Elsewhere it makes nothing.
///
/// It needs the `xr` feature. Standard error goes to logcat, under the tag `RustStdoutStderr`.
#[macro_export]
macro_rules! android_main {
    ($main:path) => {
        #[cfg(target_os = "android")]
        #[unsafe(no_mangle)]
        fn android_main(activity: $crate::app::android::AndroidApp) {
            $crate::app::android::enter(activity, $main);
        }
        const _: fn($crate::app::Options, &::std::path::Path) -> ::std::process::ExitCode = $main;
    };
}

/// If this file is in the data folder, the next start is scripted, and leaves a capture beside it.
pub const CHECK_REQUEST: &str = "check";
pub const CHECK_CAPTURE: &str = "check.capture";

#[cfg(all(target_os = "android", feature = "xr"))]
pub use entry::*;

#[cfg(all(target_os = "android", feature = "xr"))]
mod entry {
    use std::path::Path;
    use std::process::ExitCode;
    use std::thread;
    use std::time::{Duration, Instant};

    use super::{CHECK_CAPTURE, CHECK_REQUEST};
    use crate::app::Options;
    use crate::error::Result;
    use crate::platform::android;
    pub use crate::platform::android::AndroidApp;

    type Main = fn(Options, &Path) -> ExitCode;

    const GAME_STACK_BYTES: usize = 8 << 20;
    const BATTERY_PERIOD: Duration = Duration::from_secs(20);
    /// Android gives up on an activity that takes 10 s to end.
    const ENDING: Duration = Duration::from_secs(8);
    /// Standard error reaches logcat through another thread.
    const LAST_WORDS: Duration = Duration::from_millis(100);

    /// The game has a thread of its own, so this one is always free to answer Android. The process ends with the game,
    /// since OpenXR's loader has hung on a Quest when it was started twice in one.
    pub fn enter(activity: AndroidApp, main: Main) {
        if !android::adopt(activity.clone()) {
            return;
        }
        let game = thread::Builder::new().name("game".into()).stack_size(GAME_STACK_BYTES).spawn(move || {
            play(main).unwrap_or_else(|error| {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            })
        });
        let is_over = || game.as_ref().ok().is_none_or(thread::JoinHandle::is_finished);
        let mut battery_due = Instant::now();
        while !is_over() && !android::is_destroyed() {
            android::answer_events(&activity);
            if Instant::now() >= battery_due {
                android::read_battery();
                battery_due = Instant::now() + BATTERY_PERIOD;
            }
        }

        let deadline = Instant::now() + ENDING;
        if !android::is_destroyed() && android::finish().is_ok() {
            while !android::is_destroyed() && Instant::now() < deadline {
                android::answer_events(&activity);
            }
        }
        while !is_over() && Instant::now() < deadline {
            thread::sleep(LAST_WORDS);
        }
        thread::sleep(LAST_WORDS);
        android::exit(is_over() && game.is_ok_and(|game| game.join().is_ok_and(|code| code == ExitCode::SUCCESS)));
    }

    fn play(main: Main) -> Result<ExitCode> {
        android::attach_thread()?;
        let data = android::data_folder()?;
        // The request is for one start only.
        let scripted = std::fs::remove_file(data.join(CHECK_REQUEST)).is_ok();
        let capture = scripted.then(|| data.join(CHECK_CAPTURE));
        Ok(main(Options { data: Some(data), scripted, capture, ..Options::default() }, &android::unpack_assets()?))
    }
}
