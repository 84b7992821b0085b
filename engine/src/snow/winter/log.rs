//! The steps of weather that have passed, for any number of fields to take in their own time.

use std::collections::VecDeque;

use firn_shaders::passes::{FRESH_DENSITY, FULL, MOST_MASS, ONE};
use glam::Vec2;

use super::forcing::Step;
use super::{Clock, Spell, catch_up};
use crate::error::Result;
use crate::snow::{Coat, Snow};
use crate::weather::Weather;

/// No spot gets more than this share of a fall.
const MAX_SHARE: u64 = 4;
/// In mg/m²: the deepest fall, as dense as ice.
const MAX_FALLEN_MASS: u64 = 500_000_000;
/// In mg/m²: what the deepest track can take as it fills, besides its share of the fall.
const MAX_TRACK_FILL: u64 = 50_000_000;
/// The ground's warmth decides how much of a fall's start lies, so that is merged last.
const STEPS_OF_ONSET: u32 = 4;
const ONSET_UM: u32 = 6_000;
/// With no snow anywhere, a new field still takes this many steps, for the ground's warmth, water and frost.
const BARE_STEPS: u64 = 72;
/// Past this length, all but the newest quarter of the log is merged into another quarter.
const MAX_ENTRIES: usize = 2048;

/// The clock's steps from `start` up to `end`, as one.
#[derive(Clone, Copy)]
pub struct Entry {
    pub step: Step,
    pub stands_alone: bool,
    pub start: u64,
    pub end: u64,
}

/// Steps are numbered. A field's place in the log is the number of the next step that it needs.
#[derive(Default)]
pub struct Log {
    pub(super) clock: Clock,
    pub(super) entries: Vec<Entry>,
    /// The first entry's place. Only [`Self::clear`] moves it past a field's.
    pub(super) first: u64,
    /// The place of a field that has never been seen.
    pub(super) start: u64,
    /// The steps and the µm of the present fall.
    pub(super) falling: (u32, u32),
    /// The weather alone can have left no cell with more than this many mg/m².
    pub(super) heaviest: u64,
    /// All the snow that has fallen.
    pub fallen_um: u64,
    /// What lies on something that has stood in the open all along.
    pub coat: Coat,
}

/// A field's place in the log, and the merged steps that it is working through.
pub struct Cursor {
    place: u64,
    backlog: VecDeque<Entry>,
}

/// The most that any cell of a field that is away can hold, as of a place in the log.
#[derive(Clone, Copy)]
pub struct MassBound {
    pub mg_per_m2: u64,
    pub place: u64,
}

impl Cursor {
    pub fn place(&self) -> u64 {
        self.place
    }

    /// The way that the wind first matters from here on.
    pub fn first_heading(&self) -> Option<Vec2> {
        self.backlog.iter().find_map(|entry| entry.step.heading)
    }
}

impl MassBound {
    pub fn new(heaviest_cell: u32, place: u64) -> Self {
        Self { mg_per_m2: u64::from(heaviest_cell) + MAX_TRACK_FILL, place }
    }
}

impl Log {
    pub fn hold(&mut self, weather: &Weather, seconds: f64, even_melt: bool) -> Result<()> {
        self.clock.hold(Spell::checked(weather, seconds, even_melt)?);
        self.enter_due();
        Ok(())
    }

    pub fn lay(&mut self, kg_per_m2: f64) -> Result<()> {
        self.clock.lay(kg_per_m2).map(|()| self.enter_due())
    }

    pub fn set_ground(&mut self, celsius: f32) -> Result<()> {
        self.clock.set_ground(celsius).map(|()| self.enter_due())
    }

    pub fn flush(&mut self) {
        self.clock.flush();
        self.enter_due();
    }

    /// Forgets the past. Its new first step takes away all snow, ice and water, and lets the wind turn.
    pub fn clear(&mut self) {
        self.flush();
        self.first = self.end();
        self.start = self.first;
        self.heaviest = 0;
        self.clock.storm.lasts_until = 0;
        self.entries.clear();
        self.clock.due.push(sweeping());
        self.enter_due();
    }

    /// Once all that has fallen has melted, lets new fields skip it. Returns whether it did.
    pub fn skip_melted_past(&mut self) -> bool {
        let has_melted = self.heaviest == 0 && self.end() - self.start > BARE_STEPS * 2;
        if has_melted {
            self.start = self.end() - BARE_STEPS;
        }
        has_melted
    }

    /// Brings a bound up to date, and returns whether its field is now certainly bare.
    pub fn has_melted(&self, bound: &mut MassBound) -> bool {
        let steps = self.since(bound.place).iter();
        bound.mg_per_m2 = steps.fold(bound.mg_per_m2, |mass, entry| heaviest_after(mass, &entry.step));
        bound.place = self.end();
        bound.mg_per_m2 == 0
    }

    /// Drops the steps that neither a new field nor one at any of these places needs.
    pub fn trim(&mut self, places: impl Iterator<Item = u64>) {
        if self.entries.first().is_none_or(|first| first.end > self.start) {
            return;
        }
        let needed = places.fold(self.start, u64::min);
        let unneeded = self.entries.partition_point(|entry| entry.end <= needed);
        if let Some(last) = self.entries.drain(..unneeded).next_back() {
            self.first = last.end;
        }
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn end(&self) -> u64 {
        self.entries.last().map_or(self.first, |last| last.end)
    }

    /// How many entries it is keeping.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn latest(&self) -> Option<Weather> {
        self.clock.latest
    }

    /// Plans the way from `place` to the present.
    pub fn cursor_at(&self, place: u64) -> Cursor {
        Cursor { place, backlog: catch_up::plan(self.since(place)).into() }
    }

    /// Lets a coat take the steps from `place` on.
    pub fn weather_coat(&self, coat: &mut Coat, place: u64) {
        self.since(place).iter().for_each(|entry| coat.weather(&entry.step));
    }

    /// Gives a field up to `max_steps` merged steps, and moves its cursor on. It stops at a step
    /// that needs other lees than the field has, and returns that step's heading.
    pub fn feed(&self, snow: &mut Snow, cursor: &mut Cursor, max_steps: usize) -> Option<Vec2> {
        let was_cleared =
            cursor.place <= self.first && cursor.backlog.front().is_some_and(|next| next.start < self.first);
        if cursor.backlog.is_empty() || was_cleared {
            *cursor = self.cursor_at(cursor.place);
        }
        while let Some(&Entry { step, end, .. }) = cursor.backlog.front().filter(|_| snow.clock.due.len() < max_steps) {
            if step.heading.is_some() && step.heading != snow.overhead.heading {
                return step.heading;
            }
            cursor.backlog.pop_front();
            cursor.place = end;
            // Creep takes its phases by turns, which merging must not upset.
            snow.winter.steps_fed += 1;
            snow.clock.due.push(Step { nth: snow.winter.steps_fed, ..step });
        }
        None
    }

    /// Keeps a field's picture easing in time with the log, once it has every step.
    pub fn show_on(&self, snow: &mut Snow, place: u64) {
        snow.clock.nanoseconds = self.clock.nanoseconds;
        snow.clock.latest = self.clock.latest;
        snow.clock.easing_since = self.clock.easing_since.filter(|_| place == self.end());
    }

    /// A place inside a merged entry counts as the nearer of its ends.
    fn since(&self, place: u64) -> &[Entry] {
        &self.entries[self.entries.partition_point(|entry| entry.start.midpoint(entry.end) < place)..]
    }

    fn enter_due(&mut self) {
        for step in std::mem::take(&mut self.clock.due) {
            let (steps, fallen_um) = self.falling;
            let snow_um = step.forcing.snow;
            let stands_alone = snow_um > 0 && (steps < STEPS_OF_ONSET || fallen_um < ONSET_UM);
            self.falling =
                if snow_um > 0 { (steps.saturating_add(1), fallen_um.saturating_add(snow_um)) } else { (0, 0) };
            self.heaviest = heaviest_after(self.heaviest, &step);
            self.fallen_um += u64::from(snow_um + step.forcing.laid);
            self.coat.weather(&step);
            self.entries.push(Entry { step, stands_alone, start: self.end(), end: self.end() + 1 });
        }
        if self.entries.len() > MAX_ENTRIES {
            let newest = self.entries.split_off(self.entries.len() - MAX_ENTRIES / 4);
            self.entries = catch_up::coarsen(&self.entries, MAX_ENTRIES / 4);
            self.entries.extend(newest);
        }
    }
}

/// The most that a cell can hold after a step, if it held no more than `mass` before.
fn heaviest_after(mass: u64, step: &Step) -> u64 {
    let forcing = &step.forcing;
    let snow = (u64::from(forcing.snow) + u64::from(forcing.laid)) * u64::from(FRESH_DENSITY) * MAX_SHARE;
    let sleet = u64::from(forcing.sleet) * MAX_SHARE;
    // A heap that is above the depth limit takes no snow, but it does soak up sleet.
    let gained = if mass > MAX_FALLEN_MASS { mass + sleet } else { (mass + snow + sleet).min(MAX_FALLEN_MASS) };
    gained.min(MOST_MASS.into()).saturating_sub(forcing.melt_shaded.into())
}

/// A step that takes away all snow, ice and water.
fn sweeping() -> Step {
    let mut step = Step::instant(&Weather::new(0.0, 0.0));
    let Step { forcing, icing, .. } = &mut step;
    [forcing.melt_sunlit, forcing.melt_shaded, forcing.drying_sunlit, forcing.drying_shaded] = [MOST_MASS; 4];
    [icing.thaw_sunlit, icing.thaw_shaded] = [MOST_MASS; 2];
    [forcing.defrost_sunlit, forcing.defrost_shaded] = [FULL; 2];
    forcing.runoff = ONE;
    step
}
