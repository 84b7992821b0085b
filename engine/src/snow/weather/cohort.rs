//! Pages that are at the same place in the log of weather, and so take their steps together.
//!
//! Most of the time all the resident pages are one cohort. A page that has just arrived is a cohort of
//! its own until it has caught up.

use std::collections::VecDeque;

use glam::IVec2;

use super::catch_up;
use super::forcing::Step;
use super::log::{Entry, Log};
use super::wind_bake::WindBake;
use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::{Jobs, Priority};
use crate::snow::pages::Pages;
use crate::snow::scene::WindMaps;
use crate::snow::state::Pools;

/// The workers have this long for each page's lees.
const TURNING_TICKS: u64 = 5;
const FEW_STEPS: u64 = 12;

pub struct Cohort {
    pub keys: Vec<IVec2>,
    /// The number of the next step that they need.
    pub place: u64,
    /// Its page has come in this tick, which has work enough without any steps.
    pub is_new: bool,
    /// The merged steps that they are working through.
    backlog: VecDeque<Entry>,
    turning: Option<Turning>,
}

/// Lees for a new wind that are being baked.
struct Turning {
    due_tick: u64,
    bakes: Vec<WindBake>,
}

impl Cohort {
    pub fn new(key: IVec2, place: u64) -> Self {
        Self { keys: vec![key], place, is_new: true, backlog: VecDeque::new(), turning: None }
    }

    /// Returns whether its pages would take the same steps as another's from here on.
    pub fn can_join(&self, other: &Self) -> bool {
        let is_idle = |cohort: &Self| cohort.backlog.is_empty() && cohort.turning.is_none();
        self.place == other.place && is_idle(self) && is_idle(other)
    }

    /// Returns whether it lacks only a few of the clock's steps before `place`, and no snow that was laid at once.
    pub fn is_near(&self, place: u64, log: &Log) -> bool {
        let mut lacking = log.since(self.place).iter().take_while(|entry| entry.end <= place);
        self.place + FEW_STEPS >= place && lacking.all(|entry| entry.step.forcing.laid == 0)
    }

    pub fn is_turning(&self) -> bool {
        self.turning.is_some()
    }

    /// Returns every step that it lacks, just as the clock made it.
    pub fn take_all(&mut self, log: &Log) -> Vec<Step> {
        let place = std::mem::replace(&mut self.place, log.end());
        log.since(place).iter().map(|entry| entry.step).collect()
    }

    /// Returns up to `max_steps` merged steps. It stops at one whose maps `has_maps` denies.
    pub fn take_merged(&mut self, log: &Log, max_steps: usize, has_maps: impl Fn(WindMaps) -> bool) -> Vec<Step> {
        let was_cleared = self.place <= log.first && self.backlog.front().is_some_and(|next| next.start < log.first);
        if self.backlog.is_empty() || was_cleared {
            self.backlog = catch_up::plan(log.since(self.place)).into();
            // A place near the end of a merged entry may leave nothing to take.
            self.place = if self.backlog.is_empty() { log.end() } else { self.place };
        }
        let mut steps = Vec::new();
        while steps.len() < max_steps
            && let Some(entry) = self.backlog.pop_front_if(|next| next.step.wind_maps().is_none_or(&has_maps))
        {
            self.place = entry.end;
            steps.push(entry.step);
        }
        steps
    }

    /// Has workers bake the lees that its next step needs, for each page that lacks them.
    pub fn start_turning(&mut self, jobs: &Jobs, pages: &Pages, tick: u64) {
        let Some(wind) = self.backlog.front().and_then(|next| next.step.wind_maps()) else { return };
        let lacking = self.keys.iter().filter_map(|&key| pages.get(key)).filter(|page| !page.overhead.has_wind(wind));
        let bakes: Vec<_> = lacking.map(|page| WindBake::start(jobs, Priority::Frame, page, wind)).collect();
        if !bakes.is_empty() {
            self.turning = Some(Turning { due_tick: tick + TURNING_TICKS * bakes.len() as u64, bakes });
        }
    }

    /// Returns whether lees are due by this tick and are not done.
    pub fn is_late(&self, tick: u64) -> bool {
        let is_done = |turning: &Turning| turning.bakes.iter().all(WindBake::is_done);
        self.turning.as_ref().is_some_and(|turning| turning.due_tick <= tick && !is_done(turning))
    }

    /// Gives the pages their new lees if those are due by this tick, and waits for them if it must.
    pub fn finish_turning(&mut self, frame: &mut Frame, pools: &mut Pools, pages: &mut Pages, tick: u64) -> Result<()> {
        let Some(turning) = self.turning.take_if(|turning| turning.due_tick <= tick) else { return Ok(()) };
        turning.bakes.into_iter().try_for_each(|bake| bake.finish(frame, pools, pages))
    }

    pub fn remove(&mut self, key: IVec2) {
        self.keys.retain(|&other| other != key);
        if let Some(turning) = &mut self.turning {
            turning.bakes.retain(|bake| bake.key != key);
        }
    }
}
