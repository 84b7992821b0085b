//! What it takes to undo each thing that a player does.

use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::snow::{Snow, SnowChange};
use firn_engine::world::World;
use glam::Vec2;

use super::snowmen::Snowman;
use super::{Placed, Sandbox, Tool};
use crate::life::StreetLife;

pub const MAX_STEPS: usize = 100;
/// A step stays open this long after its last edit, so that it takes in the snow that is still falling or sliding.
const SETTLING_SECONDS: f32 = 2.5;

/// One click, drag or volley.
pub struct Step {
    tool: Tool,
    at: Vec2,
    pub snow: SnowChange,
    /// A thing's number, and how it stood before.
    pub thing: Option<(u64, Option<Placed>)>,
    /// The snowmen as they were, if the step changed them.
    pub snowmen: Option<Vec<Snowman>>,
}

impl Step {
    pub fn new(tool: Tool, at: Vec2) -> Self {
        Self { tool, at, snow: SnowChange::default(), thing: None, snowmen: None }
    }
}

impl Sandbox {
    /// Returns where the step that [`Self::undo`] would take back was made. The world should be resident there.
    pub fn last_step_at(&self) -> Option<Vec2> {
        self.history.last().map(|step| step.at)
    }

    /// Takes back the newest step, and returns the tool that made it. It may wait for the GPU.
    pub fn undo(&mut self, frame: &mut Frame, world: &mut World, streets: &mut StreetLife) -> Result<Option<Tool>> {
        let Some(Step { tool, snow, thing, snowmen, .. }) = self.history.pop() else { return Ok(None) };
        self.drag = None;
        self.snowmen.let_go(None);
        if tool == Tool::Throw {
            self.throws.recall();
        }
        snow.undo(frame, &mut world.snow)?;
        if let Some((id, before)) = thing {
            self.things.set(frame, (world, streets), id, before)?;
        }
        if let Some(before) = snowmen {
            self.snowmen.replace(before);
        }
        Ok(Some(tool))
    }

    /// Forgets every step, as a game must when it sweeps the snow away.
    pub fn forget_steps(&mut self) {
        while self.history.pop().is_some() {}
        self.drag = None;
        self.snowmen.let_go(None);
    }

    /// Opens a step, unless this throw joins a volley.
    pub(super) fn begin_step(&mut self, frame: &mut Frame, snow: &Snow, tool: Tool, at: Vec2) -> &mut Step {
        if !(tool == Tool::Throw && self.history.last().is_some_and(|step| step.tool == tool)) {
            self.history.close(|step| step.snow.end(frame, snow));
        }
        self.idle_seconds = 0.0;
        self.history.open(|| Step::new(tool, at))
    }

    /// Opens a step that changes the snowmen.
    pub(super) fn begin_snowman_step(&mut self, frame: &mut Frame, snow: &Snow, tool: Tool, at: Vec2) {
        let before = self.snowmen.all.clone();
        self.begin_step(frame, snow, tool, at).snowmen = Some(before);
    }

    pub(super) fn close_idle_step(&mut self, frame: &mut Frame, snow: &Snow, seconds: f32) {
        let is_busy = self.drag.is_some() || self.snowmen.is_held() || self.throws.is_any_flying();
        self.idle_seconds = if is_busy { 0.0 } else { self.idle_seconds + seconds };
        // A brush's work is done within a tick, so the footprints that come after it are left out.
        let is_brush = self.history.last().is_some_and(|step| matches!(step.tool, Tool::Brush(_)));
        if self.idle_seconds > if is_brush { seconds } else { SETTLING_SECONDS } {
            self.history.close(|step| step.snow.end(frame, snow));
        }
    }
}
