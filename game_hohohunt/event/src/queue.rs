//! Keeping a queue moving: each visitor gets one timed round, and is then asked to make way.

use firn_engine::input::{Input, Key};
use glam::Vec2;

use crate::messages::{Allowed, Command, Stage};

/// The clock starts by itself once a visitor has been there this long without digging.
const READY_SECONDS: f32 = 30.0;
/// The result is shown this long, before the visitor is asked to make way.
const RESULT_SECONDS: f32 = 15.0;
/// A desktop that is left alone this long has lost its visitor. A headset knows when it is taken off.
const LEFT_SECONDS: f32 = 10.0;
const LEFT_IN_FREE_PLAY_SECONDS: f32 = 60.0;
/// Once one of these has been held this long, and until it is let go, everything is allowed.
const ATTENDANT_KEYS: [Key; 2] = [Key::K, Key::Stick];
const ATTENDANT_SECONDS: f32 = 3.0;

/// One station's visitors. It reads only its arguments, so a replay repeats it.
pub struct Queue {
    /// What the operator lets visitors do.
    allowed: Allowed,
    is_headset: bool,
    stage: Stage,
    /// How long the stage has lasted. Before a round, only the time with a visitor there counts.
    stage_seconds: f32,
    idle_seconds: f32,
    attendant_seconds: f32,
    has_played: bool,
}

impl Queue {
    /// Starts with no visitor.
    pub fn new(allowed: Allowed, is_headset: bool) -> Self {
        Self {
            allowed,
            is_headset,
            stage: Stage::Vacant,
            stage_seconds: 0.0,
            idle_seconds: 0.0,
            attendant_seconds: 0.0,
            has_played: false,
        }
    }

    /// Forgets the visitor.
    pub fn next_visitor(&mut self) {
        *self = Self { attendant_seconds: self.attendant_seconds, ..Self::new(self.allowed, self.is_headset) };
    }

    /// Runs one tick, and returns what the game must do to keep the queue moving. `allowed` is the operator's latest word.
    pub fn tick(&mut self, input: &Input, stage: Stage, allowed: Option<Allowed>, seconds: f32) -> Option<Command> {
        let had_free_play = self.allowed.free_play;
        self.allowed = allowed.unwrap_or(self.allowed);
        if stage == Stage::FreePlay && had_free_play && !self.allowed.free_play {
            return Some(Command::Reset);
        }
        if stage != self.stage {
            self.stage = stage;
            self.stage_seconds = 0.0;
            self.has_played = matches!(stage, Stage::Finished) || (self.has_played && stage == Stage::FreePlay);
        }
        let controls = input.controls();
        let is_attended = ATTENDANT_KEYS.iter().any(|&key| input.held(key));
        self.attendant_seconds = if is_attended { self.attendant_seconds + seconds } else { 0.0 };
        if controls.unfocused {
            return None;
        }
        let is_touched = !controls.held.is_empty() || controls.look != Vec2::ZERO || controls.walk != Vec2::ZERO;
        self.idle_seconds = if self.is_headset || is_touched { 0.0 } else { self.idle_seconds + seconds };
        let has_left = self.idle_seconds >= LEFT_SECONDS;
        self.stage_seconds = if stage == Stage::Ready && has_left { 0.0 } else { self.stage_seconds + seconds };
        match stage {
            Stage::Ready if self.stage_seconds >= READY_SECONDS => Some(Command::Start),
            Stage::Finished if has_left && self.stage_seconds >= RESULT_SECONDS + LEFT_SECONDS => Some(Command::Reset),
            Stage::FreePlay if self.idle_seconds >= LEFT_IN_FREE_PLAY_SECONDS => Some(Command::Reset),
            _ => None,
        }
    }

    /// Returns what may be done now, which is everything while the attendant holds their key.
    pub fn allows(&self) -> Allowed {
        if self.attendant_seconds >= ATTENDANT_SECONDS { Allowed::ALL } else { self.allowed }
    }

    /// Returns whether this visitor may start a timed round.
    pub fn allows_round(&self) -> bool {
        !self.has_played || self.allows().again
    }

    /// Returns whether the visitor has seen their result, and has nothing left to do but make way.
    pub fn is_turn_over(&self) -> bool {
        let Allowed { again, free_play, .. } = self.allows();
        self.stage == Stage::Finished && self.stage_seconds >= RESULT_SECONDS && !again && !free_play
    }
}

#[cfg(test)]
mod tests {
    use firn_engine::input::Controls;

    use super::*;

    /// Ticks once a second, and returns the first command with the second at which it came.
    fn run(queue: &mut Queue, stage: Stage, keys: &[Key], seconds: u32) -> Option<(u32, Command)> {
        let mut controls = Controls::default();
        controls.held.extend(keys);
        let input = Input::default().then(controls);
        (1..=seconds).find_map(|second| Some((second, queue.tick(&input, stage, None, 1.0)?)))
    }

    #[test]
    fn the_clock_starts_for_a_visitor_who_dawdles_but_not_at_an_empty_desktop() {
        assert_eq!(run(&mut Queue::new(Allowed::default(), true), Stage::Ready, &[], 99), Some((30, Command::Start)));
        let mut desktop = Queue::new(Allowed::default(), false);
        assert_eq!(run(&mut desktop, Stage::Ready, &[Key::W], 15), None);
        assert_eq!(run(&mut desktop, Stage::Ready, &[], 999), None);
        assert_eq!(run(&mut desktop, Stage::Ready, &[Key::W], 99), Some((30, Command::Start)));
    }

    #[test]
    fn a_desktop_is_reset_only_once_its_visitor_has_left_and_a_headset_never_while_it_is_worn() {
        let mut desktop = Queue::new(Allowed::default(), false);
        assert_eq!(run(&mut desktop, Stage::Finished, &[Key::Enter], 99), None);
        assert!(desktop.is_turn_over());
        assert_eq!(run(&mut desktop, Stage::Finished, &[], 99), Some((10, Command::Reset)));
        assert_eq!(run(&mut Queue::new(Allowed::default(), true), Stage::Finished, &[], 999), None);
    }

    #[test]
    fn free_play_is_no_way_round_to_a_second_round() {
        let mut queue = Queue::new(Allowed { free_play: true, ..Allowed::default() }, true);
        run(&mut queue, Stage::FreePlay, &[], 1);
        assert!(queue.allows_round());
        run(&mut queue, Stage::Finished, &[], 99);
        assert!(!queue.is_turn_over());
        run(&mut queue, Stage::FreePlay, &[], 1);
        assert!(!queue.allows_round());
        run(&mut queue, Stage::FreePlay, &[Key::Stick], 3);
        assert!(queue.allows_round());
        let withdrawn = queue.tick(&Input::default(), Stage::FreePlay, Some(Allowed::default()), 1.0);
        assert_eq!(withdrawn, Some(Command::Reset));
    }
}
