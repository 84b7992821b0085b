//! The log of weather as a saved world stores it. These types are the format, and owe nothing to the shaders' blocks.

use firn_shaders::passes::{Forcing, Icing, ONE};
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::forcing::Step;
use super::log::Entry;
use super::{Clock, Log, Storm};
use crate::snow::Coat;

/// Version 2.
#[derive(Serialize, Deserialize)]
pub struct StoredLog {
    /// The number of the first step.
    pub first: u64,
    /// The step at which a chunk that has never been seen begins.
    pub start: u64,
    pub steps: Vec<StoredStep>,
    /// The steps and the µm of the present fall.
    pub falling: (u32, u32),
    /// The weather alone can have left no cell with more than this many mg/m².
    pub heaviest: u64,
    pub fallen_um: u64,
    pub coat_m: f32,
    pub coat_frost: f32,
    pub nanoseconds: u64,
    /// The way that the drifts stretch, and the time until which they keep it.
    pub storm: (Option<[f32; 2]>, u64),
}

/// What one step brings to open, level ground. Shares count up to 16,384, frost up to 65,535, and
/// warmth in 256ths of a °C. A pair is for a sunlit spot and then a shaded one.
#[derive(Serialize, Deserialize)]
pub struct StoredStep {
    /// How many of the clock's steps were merged to make it.
    pub count: u64,
    pub hours: f32,
    pub stands_alone: bool,
    pub to_sun: Option<[f32; 3]>,
    pub heading: Option<[f32; 2]>,
    pub plaster: [i32; 2],
    pub laid_um: u32,
    pub snow_um: u32,
    pub sleet_mg: u32,
    pub rain_um: u32,
    pub windiness: u32,
    pub melt_mg: [u32; 2],
    /// The share of the way to `densest`, in 2⁻²⁰.
    pub settling: u32,
    pub densest: u32,
    /// −1,000,000 if the step does not set it.
    pub warmth_set: i32,
    pub warmth_goal: i32,
    pub warmth_lag: u32,
    pub chillable: i32,
    pub chill_left: u32,
    pub runoff: u32,
    pub drying_um: [u32; 2],
    pub rime: u32,
    pub defrost: [u32; 2],
    pub refreeze: u32,
    pub level_to_sun: [i32; 2],
    /// From the sun, from a heated roof and from sleet.
    pub icicle_growth_um: [u32; 3],
    pub icicle_thaw_um: [u32; 2],
    pub heated_melt_mg: u32,
}

impl Log {
    /// The weather since the last step becomes a last, short step of the copy.
    pub fn stored(&self) -> StoredLog {
        let clock = Clock { spells: self.clock.spells.clone(), due: Vec::new(), ..self.clock };
        let mut log = Self { clock, entries: self.entries.clone(), ..*self };
        log.flush();
        StoredLog {
            first: log.first,
            start: log.start,
            steps: log.entries.iter().map(StoredStep::of).collect(),
            falling: log.falling,
            heaviest: log.heaviest,
            fallen_um: log.fallen_um,
            coat_m: log.coat.depth_m,
            coat_frost: log.coat.frost,
            nanoseconds: log.clock.nanoseconds,
            storm: (log.clock.storm.heading.map(Into::into), log.clock.storm.lasts_until),
        }
    }

    /// The stored log must [be possible](StoredLog::is_possible).
    pub fn restored(stored: &StoredLog) -> Self {
        let mut end = stored.first;
        let entry = |step: &StoredStep| {
            end += step.count;
            Entry { step: step.restored(), stands_alone: step.stands_alone, start: end - step.count, end }
        };
        let storm = Storm { heading: stored.storm.0.map(Vec2::from), lasts_until: stored.storm.1 };
        let ground_is_set = !stored.steps.is_empty();
        Self {
            clock: Clock { nanoseconds: stored.nanoseconds, storm, ground_is_set, ..Clock::default() },
            entries: stored.steps.iter().map(entry).collect(),
            first: stored.first,
            start: stored.start,
            falling: stored.falling,
            heaviest: stored.heaviest,
            fallen_um: stored.fallen_um,
            coat: Coat { depth_m: stored.coat_m, frost: stored.coat_frost },
        }
    }
}

impl StoredLog {
    /// The number of the step after its last.
    pub fn end(&self) -> u64 {
        self.steps.iter().fold(self.first, |end, step| end.saturating_add(step.count))
    }

    pub fn is_possible(&self) -> bool {
        let is_heading = |heading: Option<[f32; 2]>| heading.is_none_or(|way| Vec2::from(way).is_normalized());
        let is_step = |step: &StoredStep| {
            step.count > 0
                && (0.0..1e9).contains(&step.hours)
                && is_heading(step.heading)
                && step.to_sun.is_none_or(|way| Vec3::from(way).is_normalized())
                && [step.windiness, step.warmth_lag, step.chill_left, step.runoff, step.rime]
                    .iter()
                    .all(|&share| share <= ONE)
        };
        [self.end(), self.nanoseconds, self.heaviest, self.fallen_um].iter().all(|&count| count < 1 << 62)
            && (self.first..=self.end()).contains(&self.start)
            && self.steps.iter().all(is_step)
            && is_heading(self.storm.0)
            && (self.coat_m + self.coat_frost).is_finite()
    }
}

impl StoredStep {
    fn of(entry: &Entry) -> Self {
        let Step { forcing, icing, hours, to_sun, heading, .. } = entry.step;
        Self {
            count: entry.end - entry.start,
            hours,
            stands_alone: entry.stands_alone,
            to_sun: to_sun.map(Into::into),
            heading: heading.map(Into::into),
            plaster: forcing.plaster.into(),
            laid_um: forcing.laid,
            snow_um: forcing.snow,
            sleet_mg: forcing.sleet,
            rain_um: forcing.rain,
            windiness: forcing.windiness,
            melt_mg: [forcing.melt_sunlit, forcing.melt_shaded],
            settling: forcing.settling,
            densest: forcing.densest,
            warmth_set: forcing.warmth_set,
            warmth_goal: forcing.warmth_goal,
            warmth_lag: forcing.warmth_lag,
            chillable: forcing.chillable,
            chill_left: forcing.chill_left,
            runoff: forcing.runoff,
            drying_um: [forcing.drying_sunlit, forcing.drying_shaded],
            rime: forcing.rime,
            defrost: [forcing.defrost_sunlit, forcing.defrost_shaded],
            refreeze: forcing.refreeze,
            level_to_sun: icing.to_sun.into(),
            icicle_growth_um: [icing.from_sun, icing.from_heat, icing.from_sleet],
            icicle_thaw_um: [icing.thaw_sunlit, icing.thaw_shaded],
            heated_melt_mg: icing.heated_melt,
        }
    }

    fn restored(&self) -> Step {
        let forcing = Forcing {
            plaster: IVec2::from(self.plaster),
            laid: self.laid_um,
            snow: self.snow_um,
            sleet: self.sleet_mg,
            rain: self.rain_um,
            windiness: self.windiness,
            limit: 0,
            melt_sunlit: self.melt_mg[0],
            melt_shaded: self.melt_mg[1],
            settling: self.settling,
            densest: self.densest,
            warmth_set: self.warmth_set,
            warmth_goal: self.warmth_goal,
            warmth_lag: self.warmth_lag,
            chillable: self.chillable,
            chill_left: self.chill_left,
            runoff: self.runoff,
            drying_sunlit: self.drying_um[0],
            drying_shaded: self.drying_um[1],
            rime: self.rime,
            defrost_sunlit: self.defrost[0],
            defrost_shaded: self.defrost[1],
            refreeze: self.refreeze,
        };
        let [from_sun, from_heat, from_sleet] = self.icicle_growth_um;
        let [thaw_sunlit, thaw_shaded] = self.icicle_thaw_um;
        let icing = Icing {
            to_sun: IVec2::from(self.level_to_sun),
            from_sun,
            from_heat,
            from_sleet,
            thaw_sunlit,
            thaw_shaded,
            heated_melt: self.heated_melt_mg,
            shade_slack: 0,
        };
        let (to_sun, heading) = (self.to_sun.map(Vec3::from), self.heading.map(Vec2::from));
        Step { forcing, icing, hours: self.hours, nth: 0, to_sun, heading }
    }
}
