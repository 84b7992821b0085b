//! Making one step of several, where that hardly changes the snow, so that a field can catch up quickly.

use firn_shaders::passes::{Forcing, Icing, ONE, SLUSH_WARMTH};
use glam::FloatExt;

use super::forcing::Step;

// The most that a merged step may hold.
const HOURS: f32 = 2.0;
const SNOW_UM: u32 = 8_000;
/// The mg/m² by which sunlit snow outmelts shaded. The shadows stand still for the whole step.
const UNEVEN_MELT: u32 = 300_000;
/// Melt that comes before a fall may find no snow, so it cannot be moved after it.
const MELT_BEFORE_SNOW: u32 = 5_000;

impl Step {
    /// `None` if the two must stay apart.
    pub(super) fn followed_by(&self, next: &Self) -> Option<Self> {
        let (a, b, hours) = (&self.forcing, &next.forcing, self.hours + next.hours);
        let uneven = |forcing: &Forcing| forcing.melt_sunlit.abs_diff(forcing.melt_shaded);
        let may_merge = self.hours.min(next.hours) > 0.0
            && hours <= HOURS
            && self.heading == next.heading
            && a.snow + b.snow <= SNOW_UM
            && (a.snow > 0) == (b.snow > 0)
            && uneven(a) + uneven(b) <= UNEVEN_MELT
            && (b.snow + b.sleet == 0 || a.melt_sunlit <= MELT_BEFORE_SNOW);
        if !may_merge {
            return None;
        }
        let fall = |forcing: &Forcing| (forcing.snow + forcing.sleet / 100 + forcing.rain * 10) as f32;
        let (by_time, by_fall) = (next.hours / hours, fall(b) / (fall(a) + fall(b)).max(1.0));
        let in_turn = |first: u32, second: u32| first + (ONE - first) * second / ONE;
        let chill_left = a.chill_left * b.chill_left / ONE;
        let forcing = Forcing {
            plaster: a.plaster.as_vec2().lerp(b.plaster.as_vec2(), by_fall).as_ivec2(),
            snow: a.snow + b.snow,
            sleet: a.sleet + b.sleet,
            rain: a.rain + b.rain,
            windiness: (a.windiness as f32).lerp(b.windiness as f32, by_fall).round() as u32,
            melt_sunlit: a.melt_sunlit + b.melt_sunlit,
            melt_shaded: a.melt_shaded + b.melt_shaded,
            settling: a.settling + b.settling,
            densest: (a.densest as f32).lerp(b.densest as f32, by_time).round() as u32,
            warmth_lag: in_turn(a.warmth_lag, b.warmth_lag),
            // The ground remembers the later air best.
            warmth_goal: (a.warmth_goal as f32)
                .lerp(b.warmth_goal as f32, b.warmth_lag as f32 / in_turn(a.warmth_lag, b.warmth_lag).max(1) as f32)
                .round() as i32,
            chillable: (-SLUSH_WARMTH * (ONE - chill_left) as i32 / chill_left.max(1) as i32).max(1),
            chill_left,
            runoff: in_turn(a.runoff, b.runoff),
            drying_sunlit: a.drying_sunlit + b.drying_sunlit,
            drying_shaded: a.drying_shaded + b.drying_shaded,
            rime: in_turn(a.rime, b.rime),
            defrost_sunlit: a.defrost_sunlit + b.defrost_sunlit,
            defrost_shaded: a.defrost_shaded + b.defrost_shaded,
            refreeze: a.refreeze + b.refreeze,
            ..*b
        };
        let (a, b) = (&self.icing, &next.icing);
        let icing = Icing {
            from_sun: a.from_sun + b.from_sun,
            from_heat: a.from_heat + b.from_heat,
            from_sleet: a.from_sleet + b.from_sleet,
            thaw_sunlit: a.thaw_sunlit + b.thaw_sunlit,
            thaw_shaded: a.thaw_shaded + b.thaw_shaded,
            heated_melt: a.heated_melt + b.heated_melt,
            ..*b
        };
        let to_sun = self.to_sun.zip(next.to_sun).map(|(early, late)| early.lerp(late, by_time).normalize());
        Some(Self { forcing, icing, hours, to_sun: to_sun.or(self.to_sun).or(next.to_sun), ..*next })
    }
}
