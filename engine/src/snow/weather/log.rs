//! The steps of weather that have passed, for any number of pages to take in their own time.

use firn_shaders::passes::{FRESH_DENSITY, FULL, MAX_DEPTH, MAX_MASS, ONE};

use super::drifting::SETTLING_M;
use super::forcing::Step;
use super::lapse::Lapse;
use super::{Clock, Coat, OpenGround, Spell, catch_up};
use crate::error::Result;
use crate::snow::grid::SnowSettings;
use crate::snow::grid::amount::micrometres;
use crate::weather::Weather;

/// No spot gets more than this share of a fall.
const MAX_SHARE: u64 = 4;
/// No µm of depth holds more than this many mg/m².
const MAX_MASS_PER_UM: u64 = 1000;
/// A track can take this many mg/m² as it fills, for each µm of its depth, besides its share of the fall.
const TRACK_FILL_PER_UM: u64 = FRESH_DENSITY as u64;
/// The ground's warmth decides how much of a fall's start lies, so that is merged last.
const STEPS_OF_ONSET: u32 = 4;
const ONSET_UM: u32 = 6_000;
/// With no snow anywhere, a new page still takes this many steps, for the ground's warmth, water and frost.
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

/// Steps are numbered. A page's place in the log is the number of the next step that it needs.
#[derive(Default)]
pub struct Log {
    pub clock: Clock,
    /// Snowfall raises no spot above this depth.
    pub limit_um: u32,
    /// Wind raises no spot above this depth.
    pub drift_limit_um: u32,
    /// The snow on open ground, as of the last entry.
    pub open_ground: OpenGround,
    pub entries: Vec<Entry>,
    /// The first entry's place. Only [`Self::clear`] moves it past a page's.
    pub first: u64,
    /// The place of a page that has never been seen.
    pub start: u64,
    /// The steps and the µm of the present fall.
    pub falling: (u32, u32),
    /// The weather alone can have left no cell with more than this many mg/m².
    pub heaviest: u64,
    /// All the snow that has fallen. On terrain, it counts the height that got the most of each step.
    pub fallen_um: u64,
    /// What lies on something that has stood in the open all along.
    pub coat: Coat,
    /// How many times snow has been laid at once.
    pub layings: u64,
}

/// The most that any cell of a page that is away can hold, as of a place in the log.
#[derive(Clone, Copy)]
pub struct MassBound {
    pub mg_per_m2: u64,
    pub place: u64,
}

impl MassBound {
    pub fn new(heaviest_cell: u32, limit_um: u32, place: u64) -> Self {
        Self { mg_per_m2: u64::from(heaviest_cell) + u64::from(limit_um.min(MAX_DEPTH)) * TRACK_FILL_PER_UM, place }
    }
}

impl Log {
    pub fn new(settings: &SnowSettings) -> Self {
        let lying = settings.lying();
        Self {
            // The starting snow is as old as it would take to settle so far, which is about an hour for each kg/m³.
            clock: Clock {
                is_drifting: settings.drifting,
                lapse: Lapse::of(&settings.terrain),
                snow_age_hours: (settings.density - FRESH_DENSITY as f32).max(0.0),
                ..Clock::default()
            },
            limit_um: micrometres(settings.limit_m),
            drift_limit_um: micrometres(settings.drift_limit_m.unwrap_or(settings.limit_m)),
            open_ground: OpenGround { mass: lying.mass, depth_um: lying.depth, ..OpenGround::default() },
            ..Self::default()
        }
    }

    pub fn hold(&mut self, spell: Spell) {
        self.clock.hold(spell);
        self.enter_due();
    }

    pub fn lay(&mut self, kg_per_m2: f64) -> Result<()> {
        self.clock.lay(kg_per_m2)?;
        self.layings += 1;
        self.enter_due();
        Ok(())
    }

    pub fn set_ground(&mut self, celsius: f32) -> Result<()> {
        self.clock.set_ground(celsius).map(|()| self.enter_due())
    }

    pub fn flush(&mut self) {
        self.clock.flush();
        self.enter_due();
    }

    /// Forgets the past. Its new first step takes away all snow, ice and water.
    pub fn clear(&mut self) {
        self.flush();
        self.first = self.end();
        self.start = self.first;
        self.heaviest = 0;
        self.entries.clear();
        self.clock.due.push(sweeping());
        self.enter_due();
    }

    /// Once all that has fallen has melted, lets new pages skip it. Returns whether it did.
    pub fn skip_melted_past(&mut self) -> bool {
        let has_melted = self.heaviest == 0 && self.end() - self.start > BARE_STEPS * 2;
        if has_melted {
            self.start = self.end() - BARE_STEPS;
        }
        has_melted
    }

    /// Brings a bound up to date, and returns whether its page is now certainly bare.
    pub fn has_melted(&self, bound: &mut MassBound) -> bool {
        let steps = self.since(bound.place).iter();
        bound.mg_per_m2 = steps.fold(bound.mg_per_m2, |mass, entry| self.heaviest_after(mass, &entry.step));
        bound.place = self.end();
        bound.mg_per_m2 == 0
    }

    /// Drops the steps that neither a new page nor one at any of these places needs.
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

    pub fn end(&self) -> u64 {
        self.entries.last().map_or(self.first, |last| last.end)
    }

    /// Returns the entries from a place on. A place inside a merged entry counts as the nearer of its ends.
    pub fn since(&self, place: u64) -> &[Entry] {
        &self.entries[self.entries.partition_point(|entry| entry.start.midpoint(entry.end) < place)..]
    }

    /// Takes over what another log has from a place on, merged into few steps.
    pub fn follow(&mut self, leader: &Log, place: u64) {
        for entry in catch_up::plan(leader.since(place)) {
            self.entries.push(Entry { start: self.end(), end: self.end() + 1, ..entry });
        }
    }

    fn enter_due(&mut self) {
        for mut step in std::mem::take(&mut self.clock.due) {
            self.open_ground.weather(&step.forcing, self.limit_um);
            step.drift.supply = self.open_ground.supply();
            step.drift.open_depth_um = self.open_ground.depth_um;
            let carries_on = |last: &&Entry| last.step.heading == step.heading && self.open_ground.mass > 0;
            let blown_before =
                self.entries.last().filter(carries_on).map_or(0.0, |last| last.step.drift.blown_kg_per_m);
            step.drift.blown_kg_per_m = blown_before + step.drift.supplied_kg_per_m();
            let (steps, fallen_um) = self.falling;
            let snow_um = step.snowiest().snow;
            let stands_alone = snow_um > 0 && (steps < STEPS_OF_ONSET || fallen_um < ONSET_UM);
            self.falling =
                if snow_um > 0 { (steps.saturating_add(1), fallen_um.saturating_add(snow_um)) } else { (0, 0) };
            self.heaviest = self.heaviest_after(self.heaviest, &step);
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

    /// Returns the most that a cell can hold after a step, if it held no more than `mass` before.
    fn heaviest_after(&self, mass: u64, step: &Step) -> u64 {
        let forcing = step.snowiest();
        let drift = step.drift;
        let raised = |mass: u64, gain: u64, limit_um: u32| {
            mass.saturating_add(gain).min(u64::from(limit_um) * MAX_MASS_PER_UM).max(mass)
        };
        let snow = (u64::from(forcing.snow) + u64::from(forcing.laid)) * u64::from(FRESH_DENSITY) * MAX_SHARE;
        let sleet = u64::from(forcing.sleet) * MAX_SHARE;
        // A heap that is above the depth limit takes no snow, but it does soak up sleet.
        let is_heap = mass > u64::from(self.limit_um) * MAX_MASS_PER_UM;
        let fallen = if is_heap { mass + sleet } else { raised(mass, snow + sleet, self.limit_um) };
        let left = fallen.min(MAX_MASS.into()).saturating_sub(forcing.melt_shaded.into());
        // The flux is at most twice that of open ground, and all of it could settle in the same still air.
        let blown = (f64::from(drift.kg_per_m) * 2e6 / SETTLING_M) as u64;
        if left == 0 { 0 } else { raised(left, blown, self.drift_limit_um).min(MAX_MASS.into()) }
    }
}

/// Returns a step that takes away all snow, ice and water.
fn sweeping() -> Step {
    let mut step = Step::instant(&Weather::new(0.0, 0.0));
    let Step { forcing, icing, .. } = &mut step;
    [forcing.melt_sunlit, forcing.melt_shaded, forcing.drying_sunlit, forcing.drying_shaded] = [MAX_MASS; 4];
    [icing.thaw_sunlit, icing.thaw_shaded] = [MAX_MASS; 2];
    [forcing.defrost_sunlit, forcing.defrost_shaded] = [FULL; 2];
    forcing.runoff = ONE;
    step
}
