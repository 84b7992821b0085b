//! The loop of a game that is being watched: fixed ticks against the display's own pace.

use super::Game;
use super::session::Session;
use crate::error::Result;
use crate::graph::Frame;
use crate::platform::Platform;

/// After a longer stall the game loses time, rather than racing to catch up.
const MOST_OWED_SECONDS: f32 = 0.25;

pub fn play<G: Game>(
    session: &mut Session<G>,
    platform: &mut impl Platform,
    frame: &mut Frame,
    frames: Option<u64>,
) -> Result<()> {
    let rate = G::TICKS_PER_SECOND as f32;
    let is_over = |session: &Session<G>| {
        session.game.is_over() || session.replay.as_ref().is_some_and(|replay| session.ticks >= replay.ticks)
    };
    let mut owed_ticks = 0.0;
    for _ in 0..frames.unwrap_or(u64::MAX) {
        let Some(elapsed) = platform.wait_for_frame(frame)?.filter(|_| !is_over(session)) else { break };
        owed_ticks = (owed_ticks + elapsed.as_secs_f32() * rate).min(MOST_OWED_SECONDS * rate + 1.0);
        while owed_ticks >= 1.0 && !is_over(session) && session.game.ready(frame)? {
            session.tick(frame, platform.keys())?;
            owed_ticks -= 1.0;
        }
        if platform.begin_drawing(frame)? {
            session.draw(frame, owed_ticks.min(1.0))?;
        }
        platform.end_frame(frame)?;
    }
    Ok(())
}
