//! The snow on open, level ground that nothing has disturbed. The wind comes from there.

use firn_shaders::passes::{
    AMPLE_SNOW_BITS, CRUSTING_MG, FIRST_LYING, FRESH_DENSITY, FROZEN, FULL_COVERAGE_UM, Forcing, ICE_DENSITY,
    MAX_DEPTH, MAX_MASS, MAX_REMOVED, ONE, SETTLING_BITS, SLEET_DENSITY, SLUSH_WARMTH, UNSET,
};

/// It takes each step by the rule of `weathering.glsl`, bit for bit. So a level field is in exact balance with
/// the wind that enters it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OpenGround {
    /// These two are in mg/m².
    pub mass: u32,
    pub crust: u32,
    pub depth_um: u32,
    pub warmth: i32,
}

impl OpenGround {
    /// Returns the share of what the wind could carry that this ground gives it, up to `ONE`.
    pub fn supply(&self) -> u32 {
        self.mass.saturating_sub(self.crust).min(1 << AMPLE_SNOW_BITS) >> (AMPLE_SNOW_BITS - ONE.ilog2() as i32)
    }

    /// Returns the mass that melted.
    pub fn weather(&mut self, forcing: &Forcing, limit_um: u32) -> u32 {
        if forcing.warmth_set != UNSET {
            self.warmth = forcing.warmth_set;
        }
        if self.depth_um > 0 {
            self.warmth = self.warmth.clamp(FROZEN, 0);
            self.settle(forcing);
        }
        let lying_um = if forcing.snow > 0 { part_of(forcing.snow, self.share_that_lies(forcing)) } else { 0 };
        if self.depth_um > 0 {
            self.soak(forcing.sleet, limit_um);
        }
        let fresh_um = (lying_um + forcing.laid).min(limit_um.saturating_sub(self.depth_um));
        self.add(fresh_um.wrapping_mul(FRESH_DENSITY), fresh_um);

        let thaw = forcing.melt_sunlit.min(self.mass);
        self.remove(thaw);
        self.crust = self.crust.min(self.mass);
        let wetting = thaw.saturating_add(forcing.sleet).min(CRUSTING_MG) * ONE / CRUSTING_MG;
        self.crust += part_of(self.mass - self.crust, wetting);

        self.warmth = if self.depth_um > 0 { self.warmth.clamp(FROZEN, 0) } else { self.bare_warmth(forcing) };
        thaw
    }

    fn fine_density(&self) -> u32 {
        (u64::from(self.mass) * 16 / u64::from(self.depth_um)).clamp(16, u64::from(ICE_DENSITY) * 16) as u32
    }

    fn settle(&mut self, forcing: &Forcing) {
        let density = self.fine_density();
        let excess = forcing.densest.wrapping_mul(16).saturating_sub(density);
        let share = (forcing.settling.wrapping_mul(excess) / density).min(1 << (SETTLING_BITS - 1));
        self.depth_um -= ((u64::from(self.depth_um) * u64::from(share)) >> SETTLING_BITS) as u32;
    }

    fn share_that_lies(&mut self, forcing: &Forcing) -> u32 {
        if self.warmth < 0 {
            return ONE;
        }
        if self.warmth > forcing.chillable {
            self.warmth =
                (part_of((self.warmth - SLUSH_WARMTH) as u32, forcing.chill_left) as i32 + SLUSH_WARMTH).max(1);
            return 0;
        }
        let in_time = ONE - std::mem::take(&mut self.warmth) as u32 * ONE / forcing.chillable.max(1) as u32;
        part_of(in_time, FIRST_LYING + (ONE - FIRST_LYING) * self.depth_um.min(FULL_COVERAGE_UM) / FULL_COVERAGE_UM)
    }

    fn soak(&mut self, sleet: u32, limit_um: u32) {
        let room_um = limit_um.saturating_sub(self.depth_um);
        let as_ice = (self.depth_um + (sleet / SLEET_DENSITY).min(room_um)).min(MAX_MASS / ICE_DENSITY) * ICE_DENSITY;
        let mass = sleet.min(as_ice.saturating_sub(self.mass));
        self.add(mass, (mass / SLEET_DENSITY).min(room_um));
    }

    fn add(&mut self, mass: u32, depth_um: u32) {
        if mass <= MAX_MASS - self.mass && depth_um <= MAX_DEPTH - self.depth_um {
            self.mass += mass;
            self.depth_um += depth_um;
        }
    }

    /// Takes away some of its mass, at its own density.
    pub fn remove(&mut self, mass: u32) {
        if mass == self.mass {
            self.depth_um = 0;
        } else if mass > 0 {
            let sinking_um = mass.min(MAX_REMOVED) * 16 / self.fine_density();
            self.depth_um = self.depth_um.saturating_sub(sinking_um).max((self.mass - mass).div_ceil(ICE_DENSITY));
        }
        self.mass -= mass;
    }

    fn bare_warmth(&self, forcing: &Forcing) -> i32 {
        let is_snowing = forcing.snow > 0;
        let goal = if is_snowing { forcing.warmth_goal.min(self.warmth) } else { forcing.warmth_goal };
        let way = (i64::from(goal) - i64::from(self.warmth)) * i64::from(forcing.warmth_lag);
        let lagged = self.warmth + ((way + i64::from(ONE / 2)) >> ONE.ilog2()) as i32;
        if is_snowing && self.warmth >= 0 { lagged.max(self.warmth.min(1)) } else { lagged }
    }
}

fn part_of(whole: u32, share: u32) -> u32 {
    (u64::from(whole) * u64::from(share) / u64::from(ONE)) as u32
}
