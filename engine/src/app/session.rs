//! One run of a game, tick by tick.

use std::collections::BTreeSet;
use std::path::Path;

use glam::UVec2;

use super::replay::{Recorder, Replay};
use super::{Game, Moment, Tick};
use crate::error::{Result, require};
use crate::graph::Frame;
use crate::input::{Input, Key};

/// A recording notes the time this often, so that a crash loses little of its length.
const HEARTBEAT_TICKS: u64 = 60;

pub struct Session<G> {
    pub game: G,
    pub replay: Option<Replay>,
    pub ticks: u64,
    held: BTreeSet<Key>,
    recorder: Option<Recorder>,
}

impl<G: Game> Session<G> {
    pub fn new(game: G, seed: u64, replay: Option<Replay>, record: Option<&Path>) -> Result<Self> {
        require!(G::TICKS_PER_SECOND > 0, "a game must tick at least once a second");
        let recorder = record.map(|path| Recorder::create(path, G::NAME, seed)).transpose()?;
        Ok(Self { game, replay, ticks: 0, held: BTreeSet::new(), recorder })
    }

    /// A replay's keys take the place of the `live` ones.
    pub fn tick(&mut self, frame: &mut Frame, live: BTreeSet<Key>) -> Result<()> {
        let number = self.ticks;
        let held = self.replay.as_mut().map_or(live, |replay| replay.keys(number));
        if let Some(recorder) =
            self.recorder.as_mut().filter(|_| held != self.held || number.is_multiple_of(HEARTBEAT_TICKS))
        {
            recorder.note(number, &held)?;
        }
        let input = Input { held_before: std::mem::replace(&mut self.held, held.clone()), held };
        self.ticks += 1;
        self.game.tick(frame, &Tick { number, seconds: (G::TICKS_PER_SECOND as f32).recip(), input })
    }

    pub fn draw(&mut self, frame: &mut Frame, blend: f32) -> Result<()> {
        let seconds = (self.ticks as f64 - 1.0 + f64::from(blend)).max(0.0) / f64::from(G::TICKS_PER_SECOND);
        self.game.draw(frame, &Moment { seconds, blend })
    }

    /// Nobody sees these frames, so none is drawn.
    pub fn play_unseen(&mut self, frame: &mut Frame, ticks: u64) -> Result<()> {
        while self.ticks < ticks && !self.game.is_over() {
            if self.game.ready(frame)? {
                self.tick(frame, BTreeSet::new())?;
                frame.submit()?;
            } else {
                frame.finish()?;
                std::thread::yield_now();
            }
        }
        Ok(())
    }

    /// The screenshot shows the last tick exactly, so a replay's matches its recording's.
    pub fn end(mut self, frame: &mut Frame, screenshot: Option<&Path>) -> Result<()> {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(self.ticks, &BTreeSet::new())?;
        }
        let Some(path) = screenshot else { return frame.finish() };
        frame.use_offscreen(frame.screen_size().max(UVec2::ONE), 1)?;
        self.draw(frame, 1.0)?;
        let picture = frame.screenshot();
        frame.wait_for(picture)?.save(path)
    }
}
