//! The snow on a thing that moves, as one spot in the open.

use firn_shaders::passes::{FRESH_DENSITY, FULL, Forcing, ONE};

use super::forcing::Step;

/// Any more than this slides off.
const DEEPEST_M: f32 = 0.3;

/// What lies on something with no cap, such as a car. It is in no ledger.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coat {
    /// The depth of its snow, up to 0.3 m.
    pub depth_m: f32,
    /// The frost on its glass, from 0 to 1.
    pub frost: f32,
}

impl Coat {
    /// It stands in the sun for half of the time.
    pub(super) fn weather(&mut self, step: &Step) {
        let Forcing { snow, laid, melt_sunlit, melt_shaded, rime, defrost_sunlit, defrost_shaded, .. } = step.forcing;
        let mean = |sunlit: u32, shaded: u32| (sunlit as f32).midpoint(shaded as f32);
        let gained_um = (snow + laid) as f32 - mean(melt_sunlit, melt_shaded) / FRESH_DENSITY as f32;
        self.depth_m = (self.depth_m + gained_um / 1e6).clamp(0.0, DEEPEST_M);
        self.frost += (1.0 - self.frost) * rime as f32 / ONE as f32;
        self.frost = (self.frost - mean(defrost_sunlit, defrost_shaded) / FULL as f32).max(0.0);
    }
}
