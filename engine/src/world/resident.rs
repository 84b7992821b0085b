//! A chunk that is in memory.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::spill::History;
use super::{CHUNK_M, Land};
use crate::error::Result;
use crate::geometry::Collider;
use crate::graph::Frame;
use crate::jobs::{Job, Jobs, Priority};
use crate::render::pixel::GpuPixelModel;
use crate::snow::{Amount, Carrier, Cursor, Fixture, Log, PendingState, Snow, Turned};

/// A worker has this long for a field's lees.
pub const TURNING_TICKS: u64 = 5;
/// No track is deeper than the snow can fall.
const DEEPEST_TRACK_UM: u64 = 500_000;

pub struct Resident {
    pub snow: Snow,
    pub picture: GpuPixelModel,
    pub obstacles: Collider,
    pub corner_m: Vec2,
    /// Where it is in the log of weather.
    pub cursor: Cursor,
    pub owes_wear: bool,
    /// Whether it is any different from a chunk that has never been seen.
    pub is_touched: bool,
    /// Whether a scoop has taken snow from it or put snow on it, which no later fall undoes.
    pub is_dug: bool,
    /// Each cover's fixture, and the moves that it knows of.
    pub covers: (BTreeMap<u64, usize>, u64),
    /// Its own for each of the world's scoops.
    pub carriers: Vec<Carrier>,
    pub turning: Option<(u64, Job<Turned>)>,
    pub leaving: Option<Leaving>,
}

/// It takes no more edits or weather.
pub enum Leaving {
    ComingToRest,
    /// Its state, and the tick at which that is due.
    Asked(Box<PendingState>, u64),
}

impl Resident {
    pub fn ready(&mut self, frame: &mut Frame, tick: u64) -> Result<bool> {
        match &self.turning {
            Some((due, job)) if *due <= tick && job.is_done() => self.finish_turning(frame)?,
            Some((due, _)) if *due <= tick => return Ok(false),
            _ => {}
        }
        self.snow.ready(frame)
    }

    /// Whether it has weather or wear to take, and can take it now.
    pub fn is_behind(&self, log: &Log) -> bool {
        (self.cursor.place() < log.end() || self.owes_wear) && self.turning.is_none() && self.leaving.is_none()
    }

    pub fn history(&self, log: &Log) -> History {
        History {
            place: self.cursor.place(),
            fallen_um: if self.owes_wear { 0 } else { log.fallen_um },
            buried_at_um: (!self.is_dug).then_some(log.fallen_um + DEEPEST_TRACK_UM),
        }
    }

    pub fn is_settled(&self, log: &Log) -> bool {
        !self.is_behind(log) && self.turning.is_none() && self.snow.is_at_rest()
    }

    /// Returns the heading of the lees that it needs next, if it lacks them.
    pub fn catch_up(&mut self, log: &Log, land: &dyn Land, chunk: IVec2, most_steps: usize) -> Result<Option<Vec2>> {
        // A tick's edits come before its weather, so wear waits for a turn of its own.
        if self.cursor.place() == log.end() && std::mem::take(&mut self.owes_wear) {
            land.wear(chunk, &mut self.snow)?;
        }
        Ok(log.feed(&mut self.snow, &mut self.cursor, most_steps))
    }

    pub fn start_turning(&mut self, jobs: &Jobs, heading: Vec2, due_tick: u64) {
        let (turning, helpers) = (self.snow.turning(heading), jobs.clone());
        self.turning = Some((due_tick, jobs.spawn(Priority::Frame, move || turning(&helpers))));
    }

    /// Blocks.
    pub fn finish_turning(&mut self, frame: &mut Frame) -> Result<()> {
        self.turning.take().map_or(Ok(()), |(_, job)| job.wait().map(|turned| self.snow.adopt(frame, turned)))
    }

    pub fn follow_covers(
        &mut self,
        frame: &mut Frame,
        moved: &BTreeMap<u64, (u64, Option<Fixture>)>,
        moves: u64,
    ) -> Result<()> {
        if self.turning.is_some() || self.leaving.is_some() || self.covers.1 == moves {
            return Ok(());
        }
        let (known, corner_m) = (std::mem::replace(&mut self.covers.1, moves), self.corner_m);
        let is_over = |cover: &&Fixture| {
            let bounds = cover.bounds();
            bounds.max.xz().cmpge(corner_m).all() && bounds.min.xz().cmple(corner_m + CHUNK_M).all()
        };
        for (&id, (_, cover)) in moved.iter().filter(|(_, (nth, _))| *nth > known) {
            self.covers.0.remove(&id).into_iter().try_for_each(|index| self.snow.remove_fixture(frame, index))?;
            if let Some(cover) = cover.as_ref().filter(is_over) {
                self.covers.0.insert(id, self.snow.add_fixture(frame, cover.clone())?);
            }
        }
        Ok(())
    }

    /// Passes on what its carriers have gathered.
    pub fn hand_over(&mut self, scoops: &mut [Amount]) {
        for (scoop, &carrier) in scoops.iter_mut().zip(&self.carriers) {
            *scoop += self.snow.hand_over(carrier);
        }
    }

    /// Records its edits and weather. It hands over first, since what the tick takes in may come early or late.
    pub fn take_turn(&mut self, frame: &mut Frame, scoops: &mut [Amount], seconds: f32) -> Result<()> {
        self.hand_over(scoops);
        self.snow.tick(frame, seconds)
    }
}
