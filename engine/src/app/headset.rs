//! A run in a headset: a picture while the game loads, and a record of how the start went.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::session::Session;
use super::{Game, Options, shown};
use crate::error::{Error, Result};
use crate::graph::Frame;
use crate::jobs::Jobs;
use crate::platform::Platform;
use crate::platform::xr::{Headset, Runtime, StartLog, Wishes};
use crate::render::{View, loading};

const IDLE_POLL: Duration = Duration::from_millis(20);

/// Opens the headset of a runtime that has been found.
pub fn open<G: Game>(
    runtime: Runtime,
    options: &Options,
    data_folder: &Path,
    jobs: &Jobs,
) -> Result<(Headset, Frame, StartLog)> {
    let gpu = options.gpu(data_folder);
    let log = StartLog::begin(data_folder, gpu.pipeline_cache.as_deref())?;
    let wishes = Wishes {
        size: options.size,
        hertz: G::TICKS_PER_SECOND as f32,
        turnover_seconds: G::TURNOVER_SECONDS.filter(|_| !options.scripted),
        is_scripted: options.scripted,
    };
    let opened = Headset::open(runtime, wishes, &gpu, jobs, log.clone());
    let (headset, frame) = opened.inspect_err(|error| log.end(Some(error)))?;
    Ok((headset, frame, log))
}

/// Makes the game with `begin` and plays it. However that ends, the log is told.
pub fn play<G: Game>(
    (mut headset, mut frame, log): (Headset, Frame, StartLog),
    options: &Options,
    begin: impl FnOnce(&mut Frame) -> Result<Session<G>>,
) -> Result<()> {
    let played = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut session = while_loading(&mut headset, &mut frame, begin)?;
        session.is_scripted = options.scripted;
        headset.begin_game();
        session.run(&mut frame, options.screenshot.as_deref(), |session, frame| {
            shown::play(session, &mut headset, frame, options.frames)?;
            // A signal ends the program once the game has saved, and must not pass for a crash.
            log.end(None);
            Ok(())
        })
    }));
    let played = played.unwrap_or_else(|panic| Err(Error::of_panic(&*panic)));
    log.end(played.as_ref().err());
    played
}

/// Runs `load` on this thread, while another keeps the headset's frames going.
fn while_loading<T>(headset: &mut Headset, frame: &mut Frame, load: impl FnOnce(&mut Frame) -> Result<T>) -> Result<T> {
    let is_loaded = AtomicBool::new(false);
    let mut companion = frame.companion();
    thread::scope(|scope| {
        let showing = scope.spawn(|| show_loading(headset, &mut companion, &is_loaded));
        let loaded = panic::catch_unwind(AssertUnwindSafe(|| load(frame)));
        is_loaded.store(true, Ordering::Relaxed);
        let shown = showing.join();
        let loaded = loaded.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        shown.unwrap_or_else(|panic| panic::resume_unwind(panic)).map(|()| loaded)
    })
}

fn show_loading(headset: &mut Headset, frame: &mut Frame, is_loaded: &AtomicBool) -> Result<()> {
    #[cfg(target_os = "android")]
    crate::platform::android::attach_thread()?;
    let began = Instant::now();
    let mut drawn = 0;
    while !is_loaded.load(Ordering::Relaxed) && headset.hear_events()? {
        if !headset.is_running() {
            thread::sleep(IDLE_POLL);
        } else if headset.wait_for_frame(frame)?.is_some() {
            if headset.begin_drawing(frame)?
                && let [left, right] = headset.eyes()[..]
            {
                loading::draw(frame, [left, right].map(View::of_eye), began.elapsed().as_secs_f32());
                drawn += 1;
            }
            headset.end_frame(frame)?;
        }
    }
    tracing::info!("loaded in {:.1} s, behind {drawn} frames of a tracked picture", began.elapsed().as_secs_f32());
    frame.finish()
}
