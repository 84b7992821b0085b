//! Making one step of two.

use firn_shaders::passes::{Forcing, Icing, ONE, SLUSH_WARMTH, UNSET};
use glam::FloatExt;

use super::forcing::Step;
use super::lapse;

// Sums stop at these, past which the shaders' integers would overflow. No step needs more.
const MAX_FALL_UM: u32 = 10_000_000;
const MAX_AMOUNT: u32 = 1 << 27;

impl Step {
    /// Returns one step that brings the weather of this one and then of `next`.
    pub(super) fn followed_by(&self, next: &Self) -> Self {
        let hours = self.hours + next.hours;
        let by_time = if hours > 0.0 { next.hours / hours } else { 0.5 };
        // The shadows stand where the sun melted the most, and not where a long dusk would pull them.
        let [early, late] = [self, next].map(|step| step.forcing.melt_sunlit.abs_diff(step.forcing.melt_shaded) as f32);
        let by_sun = if early + late > 0.0 { late / (early + late) } else { by_time };
        let to_sun = self.to_sun.zip(next.to_sun).and_then(|(early, late)| early.lerp(late, by_sun).try_normalize());
        Self {
            forcing: merge_forcing(&self.forcing, &next.forcing, by_time),
            aloft: self.aloft.or(next.aloft).map(|_| {
                let [early, late] = [self, next].map(Step::forcings);
                std::array::from_fn(|band| lapse::air_of(&merge_forcing(&early[band], &late[band], by_time)))
            }),
            icing: merge_icing(&self.icing, &next.icing),
            drift: self.drift.followed_by(next.drift),
            hours,
            to_sun: to_sun.or(self.to_sun).or(next.to_sun),
            heading: next.heading.or(self.heading),
            ..*next
        }
    }
}

/// `by_time` is the later step's share of the time.
fn merge_forcing(a: &Forcing, b: &Forcing, by_time: f32) -> Forcing {
    let fall = |forcing: &Forcing| {
        forcing.laid as f32 + forcing.snow as f32 + forcing.sleet as f32 / 100.0 + forcing.rain as f32 * 10.0
    };
    let by_fall = fall(b) / (fall(a) + fall(b)).max(1.0);
    let in_turn = |first: u32, second: u32| first + (ONE - first) * second / ONE;
    let chill_left = if a.snow.min(b.snow) > 0 {
        a.chill_left * b.chill_left / ONE
    } else if a.snow > 0 {
        a.chill_left
    } else {
        b.chill_left
    };
    let warmth_lag = in_turn(a.warmth_lag, b.warmth_lag);
    Forcing {
        plaster: a.plaster.as_vec2().lerp(b.plaster.as_vec2(), by_fall).as_ivec2(),
        laid: sum(a.laid, b.laid).min(MAX_FALL_UM),
        snow: sum(a.snow, b.snow).min(MAX_FALL_UM),
        sleet: sum(a.sleet, b.sleet),
        rain: sum(a.rain, b.rain),
        windiness: (a.windiness as f32).lerp(b.windiness as f32, by_fall).round() as u32,
        melt_sunlit: sum(a.melt_sunlit, b.melt_sunlit),
        melt_shaded: sum(a.melt_shaded, b.melt_shaded),
        settling: sum(a.settling, b.settling),
        densest: (a.densest as f32).lerp(b.densest as f32, by_time).round() as u32,
        warmth_set: if b.warmth_set == UNSET { a.warmth_set } else { b.warmth_set },
        warmth_lag,
        // The ground remembers the later air best.
        warmth_goal: (a.warmth_goal as f32)
            .lerp(b.warmth_goal as f32, b.warmth_lag as f32 / warmth_lag.max(1) as f32)
            .round() as i32,
        chillable: (-SLUSH_WARMTH * (ONE - chill_left) as i32 / chill_left.max(1) as i32).max(1),
        chill_left,
        runoff: in_turn(a.runoff, b.runoff),
        drying_sunlit: sum(a.drying_sunlit, b.drying_sunlit),
        drying_shaded: sum(a.drying_shaded, b.drying_shaded),
        rime: in_turn(a.rime, b.rime),
        defrost_sunlit: sum(a.defrost_sunlit, b.defrost_sunlit),
        defrost_shaded: sum(a.defrost_shaded, b.defrost_shaded),
        refreeze: sum(a.refreeze, b.refreeze),
        ..*b
    }
}

fn merge_icing(a: &Icing, b: &Icing) -> Icing {
    Icing {
        from_sun: sum(a.from_sun, b.from_sun),
        from_heat: sum(a.from_heat, b.from_heat),
        from_sleet: sum(a.from_sleet, b.from_sleet),
        thaw_sunlit: sum(a.thaw_sunlit, b.thaw_sunlit),
        thaw_shaded: sum(a.thaw_shaded, b.thaw_shaded),
        heated_melt: sum(a.heated_melt, b.heated_melt),
        ..*b
    }
}

fn sum(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(MAX_AMOUNT)
}
