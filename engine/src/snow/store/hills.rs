//! Between the air at each height and its stored form.

use firn_shaders::passes::Air;

use super::field::{StoredAir, StoredHills, StoredStep};
use crate::snow::weather::{Aloft, Log};

impl StoredHills {
    pub fn of(log: &Log) -> Self {
        let stored = |aloft: Aloft| aloft.map(StoredAir::of);
        Self { aloft: log.entries.iter().map(|entry| entry.step.aloft.map(stored)).collect() }
    }

    pub fn restore(&self, log: &mut Log) {
        for (entry, aloft) in log.entries.iter_mut().zip(&self.aloft) {
            entry.step.aloft = aloft.map(|aloft| aloft.map(StoredAir::restored));
        }
    }
}

impl StoredAir {
    fn of(air: Air) -> Self {
        let Air { densest, warmth_set, warmth_goal, chillable, chill_left, runoff, refreeze, .. } = air;
        Self {
            snow_um: air.snow,
            sleet_mg: air.sleet,
            rain_um: air.rain,
            melt_mg: [air.melt_sunlit, air.melt_shaded],
            densest,
            warmth_set,
            warmth_goal,
            chillable,
            chill_left,
            runoff,
            refreeze,
        }
    }

    fn restored(self) -> Air {
        let Self { densest, warmth_set, warmth_goal, chillable, chill_left, runoff, refreeze, .. } = self;
        Air {
            snow: self.snow_um,
            sleet: self.sleet_mg,
            rain: self.rain_um,
            melt_sunlit: self.melt_mg[0],
            melt_shaded: self.melt_mg[1],
            densest,
            warmth_set,
            warmth_goal,
            chillable,
            chill_left,
            runoff,
            refreeze,
        }
    }

    /// Returns a step as it is in this band, so that it can be checked as any other is.
    pub(super) fn in_step(self, step: StoredStep) -> StoredStep {
        let Self { snow_um, sleet_mg, rain_um, melt_mg, warmth_set, warmth_goal, chill_left, runoff, .. } = self;
        StoredStep { snow_um, sleet_mg, rain_um, melt_mg, warmth_set, warmth_goal, chill_left, runoff, ..step }
    }
}
