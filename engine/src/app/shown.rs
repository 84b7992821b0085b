//! The loop of a game that is being watched, at the display's own pace.

use super::Game;
use super::session::Session;
use crate::error::Result;
use crate::graph::Frame;
use crate::platform::Platform;
use crate::profile::{Wait, waiting};

/// After a longer stall the game loses time, rather than racing to catch up.
const MAX_OWED_SECONDS: f32 = 0.25;

pub fn play<G: Game, P: Platform>(
    session: &mut Session<G>,
    platform: &mut P,
    frame: &mut Frame,
    frames: Option<u64>,
) -> Result<()> {
    #[cfg(feature = "sound")]
    let mut speakers = if platform.is_silent() { None } else { crate::audio::Speakers::open() };
    let mut owed_seconds = 0.0;
    for _ in 0..frames.unwrap_or(u64::MAX) {
        if session.is_over() {
            break;
        }
        let Some(elapsed) = waiting(Wait::Display, || platform.wait_for_frame(frame))? else { break };
        owed_seconds = (owed_seconds + elapsed).min(MAX_OWED_SECONDS + session.tick_seconds());
        loop {
            let is_paced = P::TICKS_WITH_FRAMES && session.replay.is_none();
            let seconds = if is_paced { owed_seconds } else { session.tick_seconds() };
            if seconds == 0.0 || owed_seconds < seconds || session.is_over() || !session.game.ready(frame)? {
                break;
            }
            let feedback = session.tick(frame, seconds, platform.controls(seconds))?;
            feedback.pulses.iter().try_for_each(|&pulse| platform.pulse(pulse))?;
            #[cfg(feature = "sound")]
            if let Some(speakers) = &mut speakers {
                speakers.play(&feedback);
            }
            owed_seconds -= seconds;
        }
        let is_drawn = waiting(Wait::Display, || platform.begin_drawing(frame))?;
        if is_drawn {
            session.eyes = platform.eyes();
            let blend = if P::TICKS_WITH_FRAMES { 1.0 } else { (owed_seconds / session.tick_seconds()).min(1.0) };
            session.draw(frame, blend)?;
        }
        platform.end_frame(frame)?;
        session.profiler.end_frame(frame, is_drawn);
    }
    Ok(())
}
