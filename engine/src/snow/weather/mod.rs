//! The weather's work on the snow.
//!
//! There is one way in. The clock gathers weather into a step every five minutes, at fixed times, so the
//! result does not depend on how a game slices that time up. Each step joins the log, and each page takes
//! what it lacks from there.

mod catch_up;
mod clock;
mod coat;
mod cohort;
mod drifting;
mod effects;
mod forcing;
mod hills;
mod lapse;
mod log;
mod merging;
mod open_ground;
mod passes;
mod prebake;
mod runs;
mod sunlight;
mod turnover;
mod wind;
mod wind_bake;

pub use clock::{Clock, Spell};
pub use coat::{Coat, Coats};
use cohort::Cohort;
use drifting::Crossings;
pub use effects::Effects;
use firn_shaders::passes::{Crossing, Turnover};
pub use forcing::Step;
use glam::{IVec2, Vec2};
pub use lapse::Aloft;
pub use log::{Entry, Log, MassBound};
pub use open_ground::OpenGround;
use passes::DueSteps;
use prebake::Prebake;
pub use sunlight::cast_shade;
pub use turnover::PendingTurnover;
pub use wind::Drift;

use crate::error::{Result, require};
use crate::graph::{Buffer, Frame};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::caps::CapSum;
use crate::snow::grid::SnowSettings;
use crate::snow::ledger::Totals;
use crate::snow::pages::Pages;
use crate::snow::state::{BufferPool, Pools};
use crate::weather::{Flurry, Weather};

/// With more steps in a tick, a tile's turnover would not fit its integers.
const MAX_STEPS_IN_A_TICK: usize = 200;
/// In play, the steps of a tick times their pages come to about this many, so that catching up makes no hitch.
const PAGE_STEPS_IN_A_TICK: usize = 6;

/// How much weather a tick takes from the log.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Paused,
    /// As much as a frame can afford.
    Play,
    /// As much as fits in a tick, whatever the wait.
    Settling,
}

pub struct Weathering {
    pub log: Log,
    pub coats: Coats,
    pub even_melt: bool,
    pub flurry: Flurry,
    pub effects: Effects,
    /// A streamed field has workers of its own for lees. A bounded one has none, and takes every step at once.
    bakers: Option<Jobs>,
    pub prebake: Prebake,
    cohorts: Vec<Cohort>,
    due: Vec<DueSteps>,
    /// When the last step on the GPU was taken, unless it was shown at once.
    recorded_since: Option<u64>,
    /// This is the same for the last step in the mirror.
    confirmed_since: Option<u64>,
    spare_turnovers: BufferPool<Turnover>,
    spare_crossings: BufferPool<Crossing>,
}

/// The steps that are due, with their buffer.
pub struct PlannedSteps {
    /// The cells that they change.
    pub touched: Vec<Rect>,
    turnovers: Buffer<Turnover>,
    crossings: Crossings,
}

impl Weathering {
    pub fn new(frame: &mut Frame, settings: &SnowSettings, bakers: Option<Jobs>) -> Result<Self> {
        passes::load(frame, settings.terrain.is_level())?;
        Ok(Self {
            log: Log::new(settings),
            coats: Coats::new(settings.grid()?),
            even_melt: false,
            flurry: Flurry::default(),
            effects: Effects::default(),
            bakers,
            prebake: Prebake::default(),
            cohorts: Vec::new(),
            due: Vec::new(),
            recorded_since: None,
            confirmed_since: None,
            spare_turnovers: BufferPool::new("snow turnover", usize::MAX),
            spare_crossings: BufferPool::new("snow crossings", usize::MAX),
        })
    }

    pub fn hold(&mut self, weather: &Weather, seconds: f64) -> Result<()> {
        let spell = Spell::checked(weather, seconds, self.even_melt)?;
        self.check_room(self.log.clock.steps_in(seconds))?;
        self.log.hold(spell);
        Ok(())
    }

    pub fn lay(&mut self, kg_per_m2: f64) -> Result<()> {
        self.check_room(1)?;
        self.log.lay(kg_per_m2)
    }

    pub fn set_ground(&mut self, celsius: f32) -> Result<()> {
        self.check_room(1)?;
        self.log.set_ground(celsius)
    }

    pub fn set_step(&mut self, seconds: u32) -> Result<()> {
        let max = clock::LONGEST_STEP_SECONDS;
        require!((60..=max).contains(&seconds), "a step of {seconds} s must be 60 to {max} s");
        self.log.flush();
        self.log.clock.step_seconds = Some(seconds);
        Ok(())
    }

    pub fn latest(&self) -> Option<Weather> {
        self.log.clock.latest
    }

    pub fn windiness(&self) -> f32 {
        self.latest().as_ref().map_or(0.0, forcing::windiness)
    }

    /// Returns the latest wind's heading and the kg that it carries across a metre in an hour, if any snow is blowing.
    pub fn blowing(&self) -> Option<(Vec2, f32)> {
        let weather = self.latest()?;
        let kg_per_m = self.log.clock.transport_kg_per_m(&weather);
        (kg_per_m > 0.0).then(|| (weather.wind.normalize_or_zero(), kg_per_m))
    }

    /// Returns the share of the GPU's last step that the picture has yet to ease in.
    pub fn drawn_step_left(&self) -> f32 {
        self.step_left(self.recorded_since)
    }

    /// Returns the same for the mirror's last step.
    pub fn mirrored_step_left(&self) -> f32 {
        self.step_left(self.confirmed_since)
    }

    /// Returns the heading of the lees that a page at this place in the log needs first.
    pub fn first_heading(&self, place: u64) -> Option<Vec2> {
        catch_up::plan(self.log.since(place)).iter().find_map(|entry| entry.step.heading)
    }

    pub fn insert(&mut self, key: IVec2, place: u64) {
        self.cohorts.push(Cohort::new(key, place));
    }

    pub fn remove(&mut self, key: IVec2) {
        for cohort in &mut self.cohorts {
            cohort.remove(key);
        }
        self.cohorts.retain(|cohort| !cohort.keys.is_empty());
    }

    /// Returns the number of the next step that a resident page needs.
    pub fn place_of(&self, key: IVec2) -> u64 {
        self.cohorts.iter().find(|cohort| cohort.keys.contains(&key)).map_or(self.log.end(), |cohort| cohort.place)
    }

    /// Drops the steps that neither a resident page nor one at any of these places needs.
    pub fn trim_log(&mut self, others: impl Iterator<Item = u64>) {
        self.log.trim(self.cohorts.iter().map(|cohort| cohort.place).chain(others));
    }

    fn places(&self) -> impl Iterator<Item = u64> {
        self.cohorts.iter().map(|cohort| cohort.place)
    }

    pub fn has_caught_up(&self) -> bool {
        self.due.is_empty() && self.places().all(|place| place == self.log.end())
    }

    /// Returns whether a page is as far along as the foremost, or so nearly that it is fit to be seen beside that.
    pub fn is_presentable(&self, key: IVec2) -> bool {
        let foremost = self.places().max().unwrap_or(0);
        self.cohorts.iter().any(|cohort| cohort.keys.contains(&key) && cohort.is_near(foremost, &self.log))
    }

    pub fn is_late(&self, tick: u64) -> bool {
        self.cohorts.iter().any(|cohort| cohort.is_late(tick))
    }

    /// Chooses the steps that this tick takes, and returns whether there are any.
    pub fn advance(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        pages: &mut Pages,
        tick: u64,
        pace: Pace,
    ) -> Result<bool> {
        self.coats.catch_up(&self.log);
        if pace == Pace::Paused || !self.due.is_empty() {
            return Ok(!self.due.is_empty());
        }
        self.join_cohorts();
        let end = self.log.end();
        let behind = self.places().filter(|&place| place < end).count();
        let budget = match pace {
            Pace::Settling => MAX_STEPS_IN_A_TICK,
            _ => PAGE_STEPS_IN_A_TICK,
        };
        for cohort in &mut self.cohorts {
            let is_new = std::mem::take(&mut cohort.is_new);
            if cohort.place >= end {
                continue;
            }
            cohort.finish_turning(frame, pools, pages, if pace == Pace::Settling { u64::MAX } else { tick })?;
            let steps = match &self.bakers {
                None => cohort.take_all(&self.log),
                Some(_) if cohort.is_turning() || (is_new && pace == Pace::Play) => continue,
                Some(bakers) => {
                    let members: Vec<_> = cohort.keys.iter().filter_map(|&key| pages.get(key)).collect();
                    let has_maps = |wind| members.iter().all(|page| page.overhead.has_wind(wind));
                    let steps = cohort.take_merged(&self.log, (budget / behind / cohort.keys.len()).max(1), has_maps);
                    cohort.start_turning(bakers, pages, tick);
                    steps
                }
            };
            if !steps.is_empty() {
                self.due.push(DueSteps { keys: cohort.keys.clone(), steps });
            }
        }
        if self.bakers.is_none() {
            self.log.start = end;
            self.log.trim(std::iter::empty());
            match self.due.first() {
                Some(due) => self.prebake.deliver(frame, pools, pages, &due.steps[0])?,
                None => self.prebake.expect(pages, self.log.clock.coming_wind),
            }
        }
        Ok(!self.due.is_empty())
    }

    /// Returns the pages that take steps in this tick, each with whether those thaw even its shaded snow.
    pub fn due_pages(&self) -> impl Iterator<Item = (IVec2, bool)> {
        self.due.iter().flat_map(|due| {
            let thaws = due.steps.iter().any(Step::thaws);
            due.keys.iter().map(move |&key| (key, thaws))
        })
    }

    pub fn plan(&mut self, frame: &mut Frame, pages: &Pages) -> Result<Option<PlannedSteps>> {
        if self.due.is_empty() {
            return Ok(None);
        }
        let keys = self.due.iter().flat_map(|due| &due.keys);
        let touched: Vec<_> = keys.filter_map(|&key| pages.get(key)).map(|page| page.grid.bounds).collect();
        let turnovers = self.spare_turnovers.take(frame, touched.len() * passes::turnovers_in_page(pages))?;
        let drifting_count = self.due.iter().flat_map(|due| &due.steps).filter(|step| step.drift.is_blowing()).count();
        let crossings = self.spare_crossings.take(frame, drifting_count)?;
        Ok(Some(PlannedSteps { touched, turnovers, crossings: Crossings::new(frame, crossings, drifting_count) }))
    }

    pub fn record(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        pages: &mut Pages,
        (planned, cap_sums): (PlannedSteps, &mut [CapSum]),
    ) -> Result<PendingTurnover> {
        let PlannedSteps { mut turnovers, mut crossings, .. } = planned;
        let mut count = 0;
        for mut due in std::mem::take(&mut self.due) {
            due.keys.retain(|&key| pages.get(key).is_some());
            due.record(frame, pools, pages, &self.log, (&mut crossings, cap_sums), (&mut turnovers, count as u32))?;
            count += due.keys.len() * passes::turnovers_in_page(pages);
            for step in &due.steps {
                self.effects.add(step);
            }
        }
        if self.places().any(|place| place == self.log.end()) {
            self.recorded_since = self.log.clock.easing_since;
        }
        let per_tile = passes::turnovers_in_page(pages) / pages.table.paging.tiles_in_page();
        let masses = turnover::fetch_masses(turnovers, count, per_tile);
        Ok(PendingTurnover { masses, blown: crossings.fetch(), easing_since: self.recorded_since })
    }

    pub fn take_in(&mut self, turnover: PendingTurnover, totals: &mut Totals) {
        self.confirmed_since = turnover.easing_since;
        turnover.book(totals, &mut self.spare_turnovers, &mut self.spare_crossings);
    }

    /// Once the clock has been flushed, its last step is shown whole.
    fn step_left(&self, since: Option<u64>) -> f32 {
        self.log.clock.step_left(self.log.clock.easing_since.and(since))
    }

    fn join_cohorts(&mut self) {
        for cohort in std::mem::take(&mut self.cohorts) {
            match self.cohorts.iter_mut().find(|other| other.can_join(&cohort)) {
                Some(other) => other.keys.extend(cohort.keys),
                None => self.cohorts.push(cohort),
            }
        }
    }

    fn check_room(&self, more: usize) -> Result<()> {
        let has_room = self.bakers.is_some() || self.log.entries.len() + more <= MAX_STEPS_IN_A_TICK;
        require!(has_room, "that is too much weather for one tick: call `tick` first");
        Ok(())
    }
}
