//! The game from the inside. The `tests` crate runs it as a command, in a window and in a headset.

mod brands;
mod interruptions;
mod modes;
mod queue;
mod records;
mod turnover;
mod yard;

use firn_engine::app::{Game, Start, Tick};
use firn_engine::feedback::Feedback;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::input::{Controls, Input, Key};
use firn_engine::jobs::Jobs;
use tempfile::TempDir;

use crate::game::{HoHoHunt, HuntOptions, RunSettings};
use crate::play::hunt::Hunt;
use crate::play::{Mode, ModeKind};

const TICK: f32 = 1.0 / 72.0;

struct Rig {
    game: HoHoHunt,
    frame: Frame,
    input: Input,
    data: TempDir,
}

impl Rig {
    fn new(mode: ModeKind, bot: bool) -> Self {
        Self::with_data(mode, bot, tempfile::tempdir().unwrap())
    }

    /// Plays the tick in which the player is measured, so that the next is the first in their own yard.
    fn measured(mut self) -> Self {
        self.tick(&[]);
        self
    }

    fn with_data(mode: ModeKind, bot: bool, data: TempDir) -> Self {
        let mut gpu = GpuSettings::default();
        gpu.validation = true;
        let mut frame = Frame::open(&gpu, &Jobs::new(1)).unwrap();
        frame.use_offscreen((48, 48).into(), 2).unwrap();
        let choices = HuntOptions { bot, mode, day: (!bot).then_some(1), ..HuntOptions::default() };
        let run = RunSettings { reports: false, keeps_records: true, takes_orders: true, follows_date: false };
        let game = HoHoHunt::new(&mut frame, &Start::new(0, data.path().into()), &choices, run).unwrap();
        Self { game, frame, input: Input::default(), data }
    }

    /// Returns what the bot, or an idle desktop player, does next.
    fn steered(&mut self, keys: &[Key]) -> Controls {
        let mut controls = Controls::default();
        controls.held.extend(keys);
        self.game.steer(&mut controls, TICK);
        controls
    }

    fn wait_until_ready(&mut self) {
        while !self.game.ready(&mut self.frame).unwrap() {
            self.frame.finish().unwrap();
            std::thread::yield_now();
        }
    }

    fn feed(&mut self, seconds: f32, controls: Controls) -> Feedback {
        self.wait_until_ready();
        self.input = self.input.then(controls);
        self.game.tick(&mut self.frame, &Tick::new(0, seconds, self.input.clone())).unwrap();
        self.game.feedback()
    }

    fn tick(&mut self, keys: &[Key]) -> Feedback {
        self.wait_until_ready();
        let controls = self.steered(keys);
        self.feed(TICK, controls)
    }

    fn until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        assert!((0..20_000).any(|_| has_happened(self) || (self.tick(&[]), false).1), "it never happened");
    }

    fn hunt(&self) -> &Hunt {
        let Mode::Hunt(hunt) = &self.game.play.mode else { panic!("not hunting") };
        hunt
    }

    fn depths(&mut self) -> Vec<f32> {
        self.game.play.snow.settle(&mut self.frame).unwrap();
        assert!(self.game.play.snow.ledger().balanced);
        self.game.play.snow.depth_map()
    }
}
