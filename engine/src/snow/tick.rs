//! The field's clock: sending each tick's work to the GPU, and taking in the results at a fixed tick.

use glam::Vec2;

use super::Snow;
use super::caps::PendingCapSum;
use super::edit::{PendingCapEdits, PendingTallies};
use super::far::{self, FarLink};
use super::grid::Grid;
use super::mirror::{DrawnSurface, PendingSnapshot};
use super::weather::{Pace, PendingTurnover};
use crate::error::{Result, require};
use crate::graph::Frame;
use crate::math::Rect;

const SETTLING_TICK_SECONDS: f32 = 1.0 / 72.0;

/// One tick's results, on their way back.
pub struct PendingTick {
    tick: u64,
    stamp: u64,
    tallies: PendingTallies,
    /// This is `None` unless the weather stepped.
    turnover: Option<PendingTurnover>,
    cap_edits: PendingCapEdits,
    cap_sums: Vec<PendingCapSum>,
    snapshot: PendingSnapshot,
}

impl Snow {
    /// Returns whether the results that the coming tick must see have arrived. It never blocks.
    ///
    /// A game that holds its tick until this is true plays out the same whenever readbacks land.
    /// One that ticks regardless still conserves mass, but its queries trail by varying amounts.
    pub fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        frame.poll()?;
        let end_tick = (self.tick + 1).saturating_sub(self.settings.lag_ticks.into());
        Ok(self.take_in_before(frame, end_tick)? && !self.weathering.is_late(self.tick))
    }

    /// Ends a tick of `seconds` of action time: thrown snow moves, and the tick's edits and
    /// weather are recorded as a few passes. A tick in which nothing happens records none.
    pub fn tick(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        require!(seconds > 0.0 && seconds <= 1.0, "a tick of {seconds} s must be above 0 and at most 1 s");
        if let Some(weather) = self.weathering.latest() {
            self.weathering.flurry.advance(&weather, seconds);
        }
        self.pages.rest_fixtures(frame, &mut self.pools, 1)?;
        self.advance(frame, seconds, Pace::Play)?;
        self.mirror.end_tick();
        self.lead_far_field(|far| far.tick(frame, seconds))?;
        self.ready(frame).map(drop)
    }

    /// As [`Self::tick`], then submits and waits if it must until the snow is ready again.
    /// It is for tools and tests, which have no frames to keep up.
    pub fn tick_blocking(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        self.tick(frame, seconds)?;
        self.wait_until_ready(frame)
    }

    /// Blocks, ticking, until all weather is in the maps and the picture, all thrown snow has landed
    /// and come to rest, and the queries and the ledger have caught up.
    pub fn settle(&mut self, frame: &mut Frame) -> Result<()> {
        self.weathering.log.flush();
        self.pages.rest_fixtures(frame, &mut self.pools, u32::MAX)?;
        self.lead_far_field(|far| far.settle(frame))?;
        self.come_to_rest(frame, Pace::Settling)
    }

    /// Returns whether no snow is in the air, sliding or slumping, and every result is back from the GPU.
    pub fn is_at_rest(&self) -> bool {
        self.editor.is_at_rest() && self.is_up_to_date()
    }

    /// Blocks, ticking, until nothing is moving or on its way back. The weather is taken at `pace`.
    pub(crate) fn come_to_rest(&mut self, frame: &mut Frame, pace: Pace) -> Result<()> {
        self.wait_until_ready(frame)?;
        while !(self.is_at_rest() && (pace == Pace::Paused || self.weathering.has_caught_up())) {
            let was_behind = pace != Pace::Paused && !self.weathering.has_caught_up();
            self.advance(frame, SETTLING_TICK_SECONDS, pace)?;
            // A long catch-up must not become one submit, which a driver could take for a hang.
            if was_behind && !self.weathering.has_caught_up() {
                frame.submit()?;
            }
            self.wait_until_ready(frame)?;
        }
        self.mirror.has_caught_up();
        Ok(())
    }

    /// Blocks until every edit so far is booked, with no time passing. Snow that an edit pushes aside lands too,
    /// and so does all that is falling from caps.
    pub(crate) fn finish_edits(&mut self, frame: &mut Frame) -> Result<()> {
        loop {
            let step_left = self.weathering.mirrored_step_left();
            self.editor.hasten_falls(&DrawnSurface { pages: &self.pages, mirror: &self.mirror, step_left });
            self.editor.heap_landings(&self.pages, &self.mirror);
            if self.editor.has_edits() {
                self.record(frame, false)?;
            } else if self.pending.is_empty() && self.evictions.draining.is_empty() {
                return Ok(());
            }
            frame.finish()?;
            self.take_in_before(frame, u64::MAX)?;
        }
    }

    /// Records the edits that wait for a cap, which must be done before its fixture changes.
    pub(super) fn flush_cap_edits(&mut self, frame: &mut Frame) -> Result<()> {
        if self.editor.caps.has_edits() {
            self.record(frame, false)?;
        }
        Ok(())
    }

    /// Gives a streamed field on terrain its coarse one. `reach_m` is how far its pages reach.
    pub(crate) fn add_far_field(&mut self, frame: &mut Frame, reach_m: f32) -> Result<()> {
        let mut far = Self::new(frame, &far::settings(&self.settings), Vec::new())?;
        far.watch(Vec2::ZERO, 0.0);
        self.far = Some((Box::new(far), FarLink::new(reach_m)));
        Ok(())
    }

    /// Passes the log's new steps on to any coarse field, and then has `advance` tick that.
    fn lead_far_field(&mut self, advance: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Some((far, link)) = &mut self.far else { return Ok(()) };
        link.pass_on(&self.weathering.log, &mut far.weathering.log);
        advance(far)
    }

    /// Returns whether the mirror has all that it wants, as it is on the GPU.
    fn is_up_to_date(&self) -> bool {
        self.pending.is_empty()
            && self.evictions.draining.is_empty()
            && !self.mirror.has_requests()
            && self.pages.regrounded().is_empty()
    }

    fn wait_until_ready(&mut self, frame: &mut Frame) -> Result<()> {
        while !self.ready(frame)? {
            frame.finish()?;
            std::thread::yield_now();
        }
        Ok(())
    }

    fn advance(&mut self, frame: &mut Frame, seconds: f32, pace: Pace) -> Result<()> {
        for cells in self.editor.flight_ranges(self.pages.table.extent) {
            self.mirror.pin(&self.pages.table, cells);
        }
        let heights =
            DrawnSurface { pages: &self.pages, mirror: &self.mirror, step_left: self.weathering.mirrored_step_left() };
        self.editor.advance(&heights, seconds);
        let has_steps = self.weathering.advance(frame, &mut self.pools, &mut self.pages, self.tick, pace)?;
        for (key, _) in self.weathering.due_pages().filter(|&(_, thaws)| thaws) {
            self.editor.caps.shed(&self.pages, key);
        }
        let has_edits = self.editor.has_edits() || self.editor.slumping.is_due();
        if has_steps || has_edits || self.mirror.has_requests() || !self.pages.regrounded().is_empty() {
            self.record(frame, true)?;
        }
        self.tick += 1;
        self.editor.slumping.end_tick();
        Ok(())
    }

    /// Records the edits, the slumping if `slumps`, the weather that is due, and a snapshot of all that they change.
    fn record(&mut self, frame: &mut Frame, slumps: bool) -> Result<()> {
        // Every buffer is found first, so that running out of memory changes nothing.
        let edits = self.editor.plan(frame, &self.pages.table, slumps)?;
        let steps = self.weathering.plan(frame, &self.pages)?;
        let cap_edits = self.editor.caps.plan(frame)?;
        let changing = self.weathering.due_pages().map(|(key, _)| key).chain(cap_edits.iter().map(|edits| edits.key));
        let mut cap_sums = self.pages.plan_cap_sums(frame, changing.collect())?;
        let stepped = steps.iter().flat_map(|steps| &steps.touched);
        let regrounded = self.pages.regrounded().iter().map(|&tile| Grid::tile_cells(tile));
        let besides_edits = stepped.copied().chain(regrounded);
        let table = &self.pages.table;
        let mut edited = table.set_under(besides_edits.clone());
        edited.add(&edits.tiles);
        let snapshot = self.mirror.plan(frame, table, edited.clone())?;

        // The normals of the cells around a change alter too.
        let touched = edits.touched.iter().copied().chain(besides_edits);
        self.stamps.stamp_tiles(&edited, &table.set_under(touched.map(|cells| cells.grown(1))));
        self.stamps.stamp_caps(cap_sums.iter().map(|sum| sum.slot));
        self.pages.forget_regrounded();
        let tallies = self.editor.record(frame, &mut self.pools, &mut self.pages, edits);
        let weather = |steps| self.weathering.record(frame, &mut self.pools, &mut self.pages, (steps, &mut cap_sums));
        let turnover = steps.map(weather).transpose()?;
        let cap_edits = self.editor.caps.record(frame, &mut self.pages, cap_edits);
        let cap_sums = self.pages.record_cap_sums(frame, cap_sums);
        let snapshot = self.mirror.record(frame, &self.pools, snapshot);
        let mut pending = PendingTick {
            tick: self.tick,
            stamp: self.stamps.latest,
            tallies,
            turnover,
            cap_edits,
            cap_sums,
            snapshot,
        };
        // This asks for them all.
        pending.has_arrived(frame);
        self.pending.push_back(pending);
        Ok(())
    }

    /// Takes in what has arrived of the ticks before `end_tick`, and returns whether that was all of them.
    fn take_in_before(&mut self, frame: &mut Frame, end_tick: u64) -> Result<bool> {
        // They are taken strictly in order, so that a stale result never replaces a newer one.
        while let Some(oldest) = self.pending.pop_front_if(|oldest| oldest.tick < end_tick && oldest.has_arrived(frame))
        {
            self.take_in(oldest);
        }
        if self.pending.front().is_some_and(|oldest| oldest.tick < end_tick) {
            return Ok(false);
        }
        self.evictions.take_in(frame, &mut self.pages, &mut self.mirror, &mut self.totals, end_tick)
    }

    fn take_in(&mut self, PendingTick { stamp, tallies, turnover, cap_edits, cap_sums, snapshot, .. }: PendingTick) {
        self.stamps.mirrored = stamp;
        for sum in cap_sums {
            self.pages.cap_masses.take_in(sum, &mut self.totals.caps);
        }
        self.editor.take_in_caps(cap_edits, &self.pages, &mut self.totals);
        if let Some(turnover) = turnover {
            self.weathering.take_in(turnover, &mut self.totals);
        }
        for loose in self.mirror.take_in(snapshot) {
            if let Some(corner) = self.pages.table.tile_of(loose.pool_tile).map(|tile| Grid::tile_cells(tile).min) {
                self.editor.slumping.wake(Rect { min: corner + loose.cells.min, max: corner + loose.cells.max });
            }
        }
        let step_left = self.weathering.mirrored_step_left();
        self.editor.take_in(tallies, &self.pages, &mut self.mirror, step_left, &mut self.totals);
    }
}

impl PendingTick {
    fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // All are polled, so that a lost one is asked for again at once.
        self.turnover.as_mut().is_none_or(|turnover| turnover.has_arrived(frame))
            & self.tallies.has_arrived(frame)
            & self.cap_edits.has_arrived(frame)
            & self.cap_sums.iter_mut().fold(true, |have_all, sum| sum.has_arrived(frame) & have_all)
            & self.snapshot.has_arrived(frame)
    }
}
