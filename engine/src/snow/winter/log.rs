//! The steps of weather since the ground was last bare, for any number of fields to take in their own time.

use firn_shaders::passes::{FRESH_DENSITY, FULL, MOST_MASS, ONE};
use glam::Vec2;

use super::forcing::Step;
use super::{Clock, Spell};
use crate::error::Result;
use crate::snow::{Coat, Snow};
use crate::weather::Weather;

/// No spot gets more than this share of a fall.
const GREATEST_SHARE: u64 = 4;
/// In mg/m²: the deepest fall, as dense as it settles.
const HEAVIEST_FALLEN: u64 = 500_000_000;
/// The ground's warmth decides how much of a fall's start lies, so that is never merged.
const STEPS_OF_ONSET: u32 = 4;
const ONSET_UM: u32 = 6_000;
/// With no snow anywhere, this many steps are kept, for the ground's warmth, water and frost.
const BARE_STEPS: usize = 72;

pub struct Entry {
    pub step: Step,
    pub stands_alone: bool,
}

/// A field's place in it is the number of the next step that it needs.
#[derive(Default)]
pub struct Log {
    pub(super) clock: Clock,
    pub(super) entries: Vec<Entry>,
    pub(super) first: u64,
    /// The steps and the µm of the present fall.
    pub(super) falling: (u32, u32),
    /// No cell can hold more than this many mg/m².
    pub(super) heaviest: u64,
    /// In µm, of all the snow that has fallen.
    pub fallen_um: u64,
    /// On something that has stood in the open all along.
    pub coat: Coat,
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
        (self.first, self.heaviest, self.clock.storm.lasts_until) = (self.end(), 0, 0);
        self.entries.clear();
        self.clock.due.push(Self::sweeping());
        self.enter_due();
    }

    /// A cell has this many mg/m², which may be more than the weather could have put there.
    pub fn note_heap(&mut self, mass: u32) {
        self.heaviest = self.heaviest.max(mass.into());
    }

    /// Drops what no field can need. One whose place is now before the first step is bare.
    pub fn trim(&mut self) {
        if self.heaviest == 0 && self.entries.len() > BARE_STEPS * 2 {
            let dropped = self.entries.len() - BARE_STEPS;
            self.entries.drain(..dropped);
            self.first += dropped as u64;
        }
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    pub fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    pub fn latest(&self) -> Option<Weather> {
        self.clock.latest
    }

    /// The way that the wind first matters from `place` on.
    pub fn heading_from(&self, place: u64) -> Option<Vec2> {
        self.since(place).iter().find_map(|entry| entry.step.heading)
    }

    /// Lets a coat take the steps from `place` on.
    pub fn weather_coat(&self, coat: &mut Coat, place: u64) {
        self.since(place).iter().for_each(|entry| coat.weather(&entry.step));
    }

    /// Gives a field up to `most` merged steps, and moves its `place` on. It stops at a step that
    /// needs other lees than the field has, and returns that step's heading.
    pub fn feed(&self, snow: &mut Snow, place: &mut u64, most: usize) -> Option<Vec2> {
        if *place < self.first {
            snow.clock.due.push(Self::sweeping());
            *place = self.first;
        }
        while let Some((next, later)) = self.since(*place).split_first().filter(|_| snow.clock.due.len() < most) {
            if next.step.heading.is_some() && next.step.heading != snow.overhead.heading {
                return next.step.heading;
            }
            let mut step = next.step;
            *place += 1;
            for entry in later.iter().take_while(|entry| !next.stands_alone && !entry.stands_alone) {
                let Some(merged) = step.followed_by(&entry.step) else { break };
                (step, *place) = (merged, *place + 1);
            }
            // Creep takes its phases by turns, which merging must not upset.
            snow.winter.steps_fed += 1;
            snow.clock.due.push(Step { nth: snow.winter.steps_fed, ..step });
        }
        None
    }

    /// Keeps a field's picture easing in time with the log, once it has every step.
    pub fn show_on(&self, snow: &mut Snow, place: u64) {
        (snow.clock.nanoseconds, snow.clock.latest) = (self.clock.nanoseconds, self.clock.latest);
        snow.clock.easing_since = self.clock.easing_since.filter(|_| place == self.end());
    }

    fn since(&self, place: u64) -> &[Entry] {
        &self.entries[place.saturating_sub(self.first) as usize..]
    }

    fn enter_due(&mut self) {
        for step in std::mem::take(&mut self.clock.due) {
            let (forcing, (steps, fallen_um)) = (&step.forcing, self.falling);
            let stands_alone = forcing.snow > 0 && (steps < STEPS_OF_ONSET || fallen_um < ONSET_UM);
            self.falling = if forcing.snow > 0 { (steps + 1, fallen_um.saturating_add(forcing.snow)) } else { (0, 0) };
            let snow_um = u64::from(forcing.snow + forcing.laid);
            let gained = (snow_um * u64::from(FRESH_DENSITY) + u64::from(forcing.sleet)) * GREATEST_SHARE;
            let most = (self.heaviest + gained).min(self.heaviest.max(HEAVIEST_FALLEN));
            self.heaviest = most.saturating_sub(forcing.melt_shaded.into());
            self.fallen_um += snow_um;
            self.coat.weather(&step);
            self.entries.push(Entry { step, stands_alone });
        }
    }

    fn sweeping() -> Step {
        let mut step = Step::instant(&Weather::new(0.0, 0.0));
        let Step { forcing, icing, .. } = &mut step;
        (forcing.melt_sunlit, forcing.melt_shaded, forcing.runoff) = (MOST_MASS, MOST_MASS, ONE);
        [forcing.drying_sunlit, forcing.drying_shaded, icing.thaw_sunlit, icing.thaw_shaded] = [MOST_MASS; 4];
        (forcing.defrost_sunlit, forcing.defrost_shaded) = (FULL, FULL);
        step
    }
}
