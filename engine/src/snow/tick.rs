//! The snow's clock: sending each tick's edits out, and taking in the results at a fixed tick.

use std::sync::Arc;

use firn_shaders::passes::EDIT_FIRM;

use super::batch::Purpose;
use super::cell::Amount;
use super::snapshot::{Pending, Shot};
use super::{Snow, shape};
use crate::error::{Result, require};
use crate::graph::Frame;

const SETTLING_TICK_SECONDS: f32 = 1.0 / 72.0;

impl Snow {
    /// Whether the results that the coming tick must see have arrived. It never blocks.
    ///
    /// A game that holds its tick until this is true plays out the same whenever readbacks land.
    /// One that ticks regardless still conserves mass, but its queries trail by varying amounts.
    pub fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        frame.poll()?;
        let (tick, lag) = (self.tick, u64::from(self.settings.lag_ticks));
        let is_due = |pending: &Pending| pending.tick + lag <= tick;
        // Strictly in order, so that a stale result never replaces a newer one.
        while let Some(pending) = self.pending.pop_front_if(|oldest| is_due(oldest) && oldest.has_arrived(frame)) {
            self.take_in(frame, pending);
        }
        Ok(self.collider.catch_up(tick)? && !self.pending.front().is_some_and(is_due))
    }

    /// Ends a tick of `seconds` of action time: thrown snow moves, and the tick's edits and
    /// weather are recorded as a few passes. A tick in which nothing happens records none.
    pub fn tick(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        require!(seconds > 0.0 && seconds <= 1.0, "a tick of {seconds} s must be above 0 and at most 1 s");
        self.fly(seconds);
        self.clock.latest.iter().for_each(|weather| self.flurry.advance(weather, seconds));
        let grid = self.grid;
        let asleep = self.awake.expire(self.tick);
        if !asleep.is_empty() {
            self.batch
                .push(Purpose::Reshape, asleep.into_iter().map(|tile| shape::over(grid.cells_of(tile), EDIT_FIRM)));
        }
        let awake = self.awake.tiles();
        if !(self.batch.is_empty() && awake.is_empty() && self.clock.due.is_empty()) {
            self.record(frame, &awake)?;
        }
        self.tick += 1;
        self.ready(frame).map(drop)
    }

    /// As [`Self::tick`], then submits and waits if it must until the snow is ready again.
    /// It is for tools and tests, which have no frames to keep up.
    pub fn tick_blocking(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        self.tick(frame, seconds)?;
        while !self.ready(frame)? {
            frame.finish()?;
            std::thread::yield_now();
        }
        Ok(())
    }

    /// Blocks, ticking, until all weather is in the maps and the picture, all thrown snow has landed
    /// and come to rest, and the queries and the ledger have caught up.
    pub fn settle(&mut self, frame: &mut Frame) -> Result<()> {
        self.clock.flush();
        self.come_to_rest(frame)?;
        self.confirmed_easing_since = None;
        Ok(())
    }

    /// Nothing is waiting to be applied, on its way back, or moving.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.batch.is_empty()
            && self.clock.due.is_empty()
            && self.pending.is_empty()
            && self.flights.is_empty()
            && self.awake.is_empty()
            && self.collider.is_current()
    }

    /// Whether any edit or weather is waiting to be applied, or is on its way back.
    pub(crate) fn has_edits_under_way(&self) -> bool {
        !(self.batch.is_empty() && self.clock.due.is_empty() && self.pending.is_empty())
    }

    /// Records the waiting edits and weather, without ending the tick.
    pub(crate) fn send_edits(&mut self, frame: &mut Frame) -> Result<()> {
        if self.batch.is_empty() && self.clock.due.is_empty() { Ok(()) } else { self.record(frame, &[]) }
    }

    /// Takes in the results that have arrived, even those that are not due yet.
    pub(crate) fn take_in_arrived(&mut self, frame: &mut Frame) {
        while let Some(pending) = self.pending.pop_front_if(|oldest| oldest.has_arrived(frame)) {
            self.take_in(frame, pending);
        }
    }

    pub(super) fn come_to_rest(&mut self, frame: &mut Frame) -> Result<()> {
        while !self.is_at_rest() {
            self.tick_blocking(frame, SETTLING_TICK_SECONDS)?;
        }
        Ok(())
    }

    fn record(&mut self, frame: &mut Frame, awake: &[u32]) -> Result<()> {
        let mut reserved = self.passes.reserve(frame, &self.batch, awake, !self.clock.due.is_empty())?;
        self.passes.edit(frame, &mut reserved, &self.batch, awake);
        reserved.turnovers.iter_mut().for_each(|turnovers| self.step_weather(frame, turnovers));
        let pending =
            self.passes.conclude(frame, reserved, &self.lattice.grounds, self.tick, std::mem::take(&mut self.batch));
        self.pending.push_back(Pending { easing_since: self.clock.easing_since, ..pending });
        Ok(())
    }

    fn take_in(&mut self, frame: &Frame, pending: Pending) {
        let Pending { batch, order, tallies, turnovers, easing_since, changed, snapshot, .. } = pending;
        if let Some([fallen, melted]) = turnovers.map(|fetch| fetch.into_result(&self.passes.spare_turnovers)) {
            self.books.fallen += fallen;
            self.books.melted += melted;
            self.confirmed_easing_since = easing_since;
        }
        for (&number, Shot { cells: tile, depths, is_loose }) in
            changed.iter().zip(snapshot.into_result(&self.passes.spare_snapshots))
        {
            if is_loose && tile != *self.confirmed.tile(number) {
                self.wake(self.grid.cells_of(number));
            }
            *self.lattice.cells.tile_mut(number) = Arc::clone(&tile);
            *self.confirmed.tile_mut(number) = tile;
            self.depths[number as usize] = depths;
            self.highest_m = depths.map_or(self.highest_m, |depths| depths.top_m.max(self.highest_m));
        }
        self.collider.rebuild(frame.jobs(), self.tick, &self.confirmed, &self.lattice, &changed);

        let mut moved = vec![Amount::default(); batch.edits.len()];
        for (&edit, amount) in order.iter().zip(tallies.into_result(&self.passes.spare_tallies)) {
            moved[edit as usize] += amount;
        }
        for action in &batch.actions {
            self.book(
                action.purpose,
                moved[action.edits.clone()].iter().fold(Amount::default(), |sum, &part| sum + part),
            );
        }
        self.replay_cuts();
    }

    /// The purposes of all that has been done but is not yet in the books, oldest first.
    pub(super) fn unbooked(&self) -> impl Iterator<Item = Purpose> {
        let batches = self.pending.iter().map(|pending| &pending.batch).chain([&self.batch]);
        batches.flat_map(|batch| &batch.actions).map(|action| action.purpose)
    }
}
