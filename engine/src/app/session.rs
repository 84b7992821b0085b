//! One run of a game, tick by tick.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::profiler::Profiler;
use super::replay::{Moves, Recorder, Replay};
use super::signals::Signals;
use super::{Game, Moment, Tick};
use crate::error::{Error, Result};
use crate::feedback::Feedback;
use crate::files;
use crate::graph::Frame;
use crate::input::{Controls, Input, Key};
use crate::math::Eye;
use crate::profile::{Wait, waiting, zone};

/// A recording notes the time this often, so that a crash loses little of its length.
const HEARTBEAT_TICKS: u64 = 60;
const WARM_UP_FRAMES: u64 = 12;
/// This is less than a world gives its workers for a chunk.
const MAX_AHEAD: Duration = Duration::from_millis(250);

pub struct Session<G> {
    pub game: G,
    pub profiler: Profiler,
    pub replay: Option<Replay>,
    /// A headset's, as last seen.
    pub eyes: Vec<Eye>,
    pub is_scripted: bool,
    ticks: u64,
    seconds: f64,
    last: Tick,
    recorder: Option<Recorder>,
    signals: Signals,
}

impl<G: Game> Session<G> {
    pub fn new(game: G, profiler: Profiler, replay: Option<Replay>, recorder: Option<Recorder>) -> Result<Self> {
        let last = Tick::new(0, Self::FIXED_SECONDS, Input::default());
        let signals = Signals::catch()?;
        Ok(Self {
            game,
            profiler,
            replay,
            eyes: Vec::new(),
            is_scripted: false,
            ticks: 0,
            seconds: 0.0,
            last,
            recorder,
            signals,
        })
    }

    const FIXED_SECONDS: f32 = 1.0 / G::TICKS_PER_SECOND as f32;

    /// Returns the length of the next tick, unless a headset sets the pace.
    pub fn tick_seconds(&mut self) -> f32 {
        self.replay.as_mut().and_then(|replay| replay.at(self.ticks).seconds).unwrap_or(Self::FIXED_SECONDS)
    }

    pub fn is_over(&self) -> bool {
        self.must_stop() || self.replay.as_ref().is_some_and(|replay| self.ticks >= replay.ticks)
    }

    fn must_stop(&self) -> bool {
        self.game.is_over() || self.signals.has_one_come()
    }

    /// Runs one tick. A replay's controls take the place of the `live` ones.
    pub fn tick(&mut self, frame: &mut Frame, seconds: f32, mut live: Controls) -> Result<Feedback> {
        let number = self.ticks;
        let _zone = zone("tick");
        if !self.game.wants_text() {
            live.typed.clear();
        }
        match &mut self.replay {
            Some(replay) => live = replay.at(number).controls.clone(),
            None => self.game.steer(&mut live, seconds),
        }
        let tick = Tick::new(number, seconds, self.last.input.then(live));
        let has_changed = (tick.input.controls(), seconds) != (self.last.input.controls(), self.last.seconds);
        if let Some(recorder) = self.recorder.as_mut().filter(|_| has_changed || number.is_multiple_of(HEARTBEAT_TICKS))
        {
            let seconds = (seconds != Self::FIXED_SECONDS).then_some(seconds);
            recorder.note(Moves { tick: number, seconds, controls: tick.input.controls().clone() })?;
        }
        self.ticks = number + 1;
        self.seconds += f64::from(seconds);
        self.last = tick;
        let input = &self.last.input;
        if input.pressed(Key::F3) || (input.pressed(Key::Stick) && input.held(Key::Menu)) {
            self.profiler.switch_overlay(frame)?;
        }
        self.game.tick(frame, &self.last)?;
        Ok(self.game.feedback())
    }

    pub fn draw(&mut self, frame: &mut Frame, blend: f32) -> Result<()> {
        let _zone = zone("draw");
        let seconds = (self.seconds - f64::from((1.0 - blend) * self.last.seconds)).max(0.0);
        let moment =
            Moment { eyes: self.eyes.clone(), is_scripted: self.is_scripted, ..Moment::new(frame, seconds, blend) };
        self.game.draw(frame, &moment)?;
        self.profiler.draw_overlay(frame, &self.eyes)
    }

    /// Plays with no display. Nobody sees these frames, so they are drawn only to be measured.
    pub fn play_unseen(&mut self, frame: &mut Frame, ticks: u64, sketch: Option<&Path>) -> Result<()> {
        // A display would have held the frames back until then, and workers would have had that time.
        let mut due = Instant::now();
        while self.ticks < ticks && !self.must_stop() {
            if self.game.ready(frame)? {
                let seconds = self.tick_seconds();
                self.tick(frame, seconds, Controls::default())?;
                // The first frames are unlike the rest: they draw what is then cached.
                let is_sketched = sketch.is_some() && (self.ticks + WARM_UP_FRAMES > ticks || self.game.is_over());
                if self.profiler.was_asked_for() || is_sketched {
                    self.draw(frame, 1.0)?;
                }
                if let Some(path) = sketch.filter(|_| is_sketched) {
                    files::write(path, &serde_json::to_vec(&frame.sketch()?).map_err(Error::in_file(path))?)?;
                }
                frame.submit()?;
                self.profiler.end_frame(frame, true);
                due = (due + Duration::from_secs_f32(seconds)).clamp(Instant::now(), Instant::now() + MAX_AHEAD);
            } else if Instant::now() < due {
                waiting(Wait::Workers, || -> Result<()> {
                    while Instant::now() < due && !self.game.ready(frame)? {
                        frame.finish()?;
                        std::thread::yield_now();
                    }
                    Ok(())
                })?;
            } else {
                frame.finish()?;
                std::thread::yield_now();
            }
        }
        Ok(())
    }

    /// Runs `play`, and then lets the game save, even after an error, a panic or a signal.
    pub fn run(
        mut self,
        frame: &mut Frame,
        screenshot: Option<&Path>,
        play: impl FnOnce(&mut Self, &mut Frame) -> Result<()>,
    ) -> Result<()> {
        let played = panic::catch_unwind(AssertUnwindSafe(|| play(&mut self, frame)));
        let is_whole = matches!(played, Ok(Ok(()))) && !self.signals.has_one_come();
        let ended = self.end(frame, screenshot.filter(|_| is_whole));
        if let (Err(error), false) = (&ended, matches!(played, Ok(Ok(())))) {
            tracing::error!("{error}");
        }
        played.unwrap_or_else(|panic| panic::resume_unwind(panic)).and(ended)?;
        self.signals.obey();
        Ok(())
    }

    /// Ends the game and writes the run's files. A file that cannot be written stops none of the others, nor the game's
    /// own saving.
    fn end(&mut self, frame: &mut Frame, screenshot: Option<&Path>) -> Result<()> {
        let last = Moves { tick: self.ticks, ..Moves::default() };
        let recorded = self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.note(last));
        let captured = self.profiler.end(frame);
        let pictured = screenshot.map_or(Ok(()), |path| self.save_screenshot(frame, path));
        self.game.end(frame).and(frame.finish()).and(recorded).and(captured).and(pictured)
    }

    /// It shows the last tick exactly, so a replay's matches its recording's.
    fn save_screenshot(&mut self, frame: &mut Frame, path: &Path) -> Result<()> {
        frame.use_offscreen(frame.screen_size().max(UVec2::ONE), frame.screen_views())?;
        self.draw(frame, 1.0)?;
        let picture = frame.screenshot();
        frame.wait_for(picture)?.save(path)
    }
}
