//! How much snow a wind can carry. `docs/winter.md` gives the sources.

use firn_shaders::passes::ONE;
use glam::FloatExt;

use crate::weather::Weather;

/// Wet snow starts to blow at this speed, in m/s.
const WET_THRESHOLD: f32 = 9.9;
/// The threshold of fresh snow and of old snow, as shares of the mean one, and the time in which it ages.
const AGEING: [f32; 2] = [0.85, 1.25];
const AGEING_HOURS: f32 = 72.0;
/// A fall of this many mm of water makes the surface younger by a factor of e.
const RENEWING_MM: f32 = 0.5;
/// The wind carries its full load from this many m/s above the threshold.
const ONSET_M_PER_S: f32 = 1.5;

/// What a step's wind does to lying snow.
#[derive(Clone, Copy, Default)]
pub struct Drift {
    /// What it can carry across each metre. It is 0 if the wind stayed below its threshold.
    pub kg_per_m: f32,
    /// The share of that which open ground gives it, up to `ONE`.
    pub supply: u32,
    /// The depth of the snow on open ground.
    pub open_depth_um: u32,
    /// What has blown across each metre of open ground by the step's end, since the wind turned or the ground was bare.
    pub blown_kg_per_m: f32,
}

impl Drift {
    pub fn is_blowing(&self) -> bool {
        self.kg_per_m > 0.0
    }

    /// Returns what the step blows across each metre of open ground.
    pub fn supplied_kg_per_m(&self) -> f32 {
        self.kg_per_m * self.supply as f32 / ONE as f32
    }

    /// Returns one drift that carries as much as this one and then `next`.
    pub fn followed_by(self, next: Self) -> Self {
        let kg_per_m = self.kg_per_m + next.kg_per_m;
        let later_share = next.kg_per_m / kg_per_m.max(f32::MIN_POSITIVE);
        let supply = (self.supply as f32).lerp(next.supply as f32, later_share).round() as u32;
        Self { kg_per_m, supply, blown_kg_per_m: self.blown_kg_per_m.max(next.blown_kg_per_m), ..next }
    }
}

/// Returns the kg that a wind carries across each metre in an hour, over snow whose surface is this old.
pub fn transport_kg_per_m(weather: &Weather, snow_age_hours: f32) -> f32 {
    let speed = weather.wind.length();
    let above_threshold = speed - threshold_m_per_s(weather.air_c, snow_age_hours);
    speed.powf(3.8) / 233_847.0 * 3600.0 * (above_threshold / ONSET_M_PER_S).clamp(0.0, 1.0)
}

/// Returns the age of the surface after some hours of weather.
pub fn aged(snow_age_hours: f32, weather: &Weather, hours: f32) -> f32 {
    (snow_age_hours + hours) * (-weather.fall().snow * hours / RENEWING_MM).exp()
}

fn threshold_m_per_s(air_c: f32, snow_age_hours: f32) -> f32 {
    if air_c > 0.0 {
        return WET_THRESHOLD;
    }
    // The fit was made down to about −30 °C, and would rise again far below that.
    let air_c = air_c.max(-30.0);
    let mean = 9.43 + 0.18 * air_c + 0.0033 * air_c * air_c;
    mean * AGEING[1].lerp(AGEING[0], (-snow_age_hours / AGEING_HOURS).exp())
}
