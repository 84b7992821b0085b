//! What a spell of weather does to open ground, as the integers that `weathering.glsl` takes.
//! `docs/winter.md` explains the rates.

use bytemuck::Zeroable;
use firn_shaders::passes::{
    FRESH_DENSITY, FULL, Forcing, Icing, MAX_MASS, ONE, PER_DEGREE, SETTLING_BITS, SLUSH_WARMTH, UNSET,
};
use glam::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Spell;
use super::lapse::Aloft;
use super::wind::Drift;
use crate::snow::scene::WindMaps;
use crate::weather::Weather;

// Rates are by the hour, and amounts are mm of water.
const MELT_PER_DEGREE: f32 = 2.0 / 24.0;
const SUNLIT_MELT: f32 = 1.6;
const SHADED_MELT: f32 = 0.35;
/// Full sun melts as if the air were this warm, fading to nothing at the coldest.
const SUN_FLOOR_C: f32 = 0.5;
const COLDEST_MELT_C: f32 = -3.0;
/// The wet wind of steady rain melts this much more.
const RAINY_MELT: f32 = 0.8;
/// The heat of a degree of rain, over that of melting.
const RAIN_HEAT: f32 = 4.18 / 334.0;
const HEATED_MELT: f32 = 0.03;

const SETTLING_HOURS: f32 = 200.0;
const DENSEST_COLD: f32 = 300.0;
const DENSEST_THAWING: f32 = 500.0;

const GROUND_LAG_HOURS: f32 = 1.0;
const GROUND_WARMER_BY_DAY_C: f32 = 2.0;
/// A fall this heavy, or heavier, draws the ground's warmth with this time constant.
const GOOD_FALL: f32 = 1.5;
const CHILL_HOURS: f32 = 3.8 / 60.0;
/// The wind whose lees gather half as much of the fall as a gale's.
const HALF_GALE_M_PER_S: f32 = 4.0;
/// This share of the snow that is blown at a wall sticks.
const STICKING: f32 = 0.12;

const RUNOFF_HOURS: f32 = 0.7;
const DRYING: f32 = 0.02;
const SUN_DRYING: f32 = 0.12;
const RIME_HOURS: f32 = 3.0;
/// These shares of full frost go in an hour: in full sun, for each degree above freezing, and in any daylight or rain.
const SUN_DEFROST: f32 = 3.0;
const DEFROST_PER_DEGREE: f32 = 0.04;
const DAY_DEFROST: f32 = 0.03;
const REFREEZE_HOURS: f32 = 6.0;

// These are in mm of length.
const ICICLE_FROM_SUN: f32 = 22.0;
const ICICLE_FROM_HEAT: f32 = 6.0;
const ICICLE_FROM_SLEET: f32 = 12.0;
const ICICLE_THAW_PER_DEGREE: f32 = 5.0;
const COLDEST_ICICLES_C: f32 = -15.0;

/// A cornice grows this much for each kg that blows across a metre, and at most this much in a step.
const CORNICE_UM_PER_KG: f32 = 300.0;
const MAX_CORNICE_GROWTH_UM: f32 = 500_000.0;
/// The wind takes as much from each m² of a cap's windward edge as it carries across this many metres.
const CAP_EROSION_M: f32 = 1.0 / 120.0;

#[derive(Clone, Copy)]
pub struct Step {
    pub forcing: Forcing,
    /// On terrain, `forcing` is for the lowest point, and this has the air at each height, unless that is all alike.
    pub aloft: Option<Aloft>,
    pub icing: Icing,
    pub drift: Drift,
    pub hours: f32,
    /// Creep takes its phases by turns, according to this.
    pub number: u64,
    /// The way to the sun, if it shone.
    pub to_sun: Option<Vec3>,
    pub heading: Option<Vec2>,
}

/// Returns a share that runs from 0 in calm air toward 1 in a gale.
pub fn windiness(weather: &Weather) -> f32 {
    // The speed is squared, since light air moves next to no snow.
    weather.wind.length_squared() / (weather.wind.length_squared() + HALF_GALE_M_PER_S.powi(2))
}

impl Step {
    /// Returns about the most that it changes a depth by. Drifting has no such bound.
    pub fn depth_change_um(&self) -> u32 {
        if self.drift.supplied_kg_per_m() > 0.0 {
            return u32::MAX;
        }
        let Forcing { laid, snow, melt_sunlit, settling, .. } = self.forcing;
        let settled_um = ((u64::from(self.drift.open_depth_um) * u64::from(settling)) >> SETTLING_BITS) as u32;
        laid.saturating_add(snow).saturating_add(melt_sunlit / FRESH_DENSITY).saturating_add(settled_um)
    }

    /// Makes a step in which no time passes.
    pub fn instant(weather: &Weather) -> Self {
        let plaster = (-weather.slant() * STICKING).clamp_length_max(1.0);
        let forcing = Forcing {
            windiness: share(windiness(weather)),
            plaster: (plaster * ONE as f32).as_ivec2(),
            warmth_set: UNSET,
            ..Forcing::zeroed()
        };
        Self {
            forcing,
            aloft: None,
            icing: Icing::zeroed(),
            drift: Drift::default(),
            hours: 0.0,
            number: 0,
            to_sun: None,
            heading: None,
        }
    }

    pub fn of(spells: &[Spell], spare_um: &mut f64) -> Self {
        let hours_of = |spell: &Spell| spell.nanoseconds as f64 / 3.6e12;
        let exact = |rate: &dyn Fn(&Spell) -> f32| {
            spells.iter().map(|spell| f64::from(rate(spell)) * hours_of(spell)).sum::<f64>()
        };
        let total = |rate: &dyn Fn(&Weather) -> f32| exact(&|spell| rate(&spell.weather)) as f32;
        let hours = total(&|_| 1.0);
        let snow = |weather: &Weather| weather.fall().snow;
        let icy_rain = |weather: &Weather| weather.fall().icy;
        let fallen = total(&|weather| weather.precipitation_mm_per_hour).max(f32::MIN_POSITIVE);
        let wind = [0, 1].map(|axis| total(&|weather| weather.wind[axis] * weather.precipitation_mm_per_hour) / fallen);
        let to_sun =
            Vec3::from([0, 1, 2].map(|axis| total(&|weather| weather.sun.direction()[axis] * weather.direct_sun())));

        *spare_um += exact(&|spell| snow(&spell.weather)) * 1e6 / f64::from(FRESH_DENSITY);
        let snow_um = spare_um.round();
        *spare_um -= snow_um;
        let melt = |factor: f32| {
            let unevenness = |spell: &Spell| if spell.even_melt { 0.0 } else { spell.weather.direct_sun() };
            milligrams(exact(&|spell| even_melt(&spell.weather) * 1.0.lerp(factor, unevenness(spell))) as f32)
        };
        let chill = total(&|weather| (snow(weather) / GOOD_FALL).min(1.0)) / CHILL_HOURS;
        let thawing = |weather: &Weather| f32::from(weather.air_c > 0.0);
        let in_sun_and_shade = |rate: fn(&Weather, f32) -> f32| {
            [1.0, 0.0].map(|lit| total(&|weather| rate(weather, weather.direct_sun() * lit)))
        };
        let [drying_sunlit, drying_shaded] = in_sun_and_shade(drying).map(micrometres);
        let [defrost_sunlit, defrost_shaded] = in_sun_and_shade(defrost).map(|part| (part * FULL as f32) as u32);
        let [thaw_sunlit, thaw_shaded] = in_sun_and_shade(icicle_thaw).map(micrometres);

        let forcing = Forcing {
            snow: snow_um as u32,
            sleet: milligrams(total(&icy_rain)),
            rain: micrometres(total(&|weather| weather.fall().rain)),
            windiness: share(total(&|weather| windiness(weather) * weather.precipitation_mm_per_hour) / fallen),
            melt_sunlit: melt(SUNLIT_MELT),
            melt_shaded: melt(SHADED_MELT),
            settling: (approach(hours / SETTLING_HOURS) * (1 << SETTLING_BITS) as f32).round() as u32,
            densest: DENSEST_COLD.lerp(DENSEST_THAWING, total(&thawing) / hours) as u32,
            warmth_goal: (total(&|weather| weather.air_c + GROUND_WARMER_BY_DAY_C * weather.daylight()) / hours
                * PER_DEGREE as f32)
                .round() as i32,
            warmth_lag: share(approach(hours / GROUND_LAG_HOURS)),
            chillable: ((-SLUSH_WARMTH as f32 * chill.exp_m1()) as i32).max(1),
            chill_left: share((-chill).exp()),
            runoff: share(approach(total(&|weather| f32::from(weather.air_c > -0.5)) / RUNOFF_HOURS)),
            drying_sunlit,
            drying_shaded,
            rime: share(approach(total(&riming) / RIME_HOURS)),
            defrost_sunlit,
            defrost_shaded,
            refreeze: (total(&|weather| 1.0 - thawing(weather)) / REFREEZE_HOURS * FULL as f32) as u32,
            ..Self::instant(&Weather { wind: wind.into(), ..Weather::new(-5.0, 1.0) }).forcing
        };
        let icing = Icing {
            to_sun: (to_sun.xz().normalize_or_zero() * ONE as f32).as_ivec2(),
            from_sun: micrometres(total(&|weather| freezing(weather) * weather.direct_sun()) * ICICLE_FROM_SUN),
            from_heat: micrometres(total(&freezing) * ICICLE_FROM_HEAT),
            from_sleet: micrometres(
                total(&|weather| freezing(weather) * icy_rain(weather).min(4.0)) * ICICLE_FROM_SLEET,
            ),
            thaw_sunlit,
            thaw_shaded,
            heated_melt: milligrams(total(&|weather| freezing(weather).max(thawing(weather))) * HEATED_MELT),
            shade_slack: 0,
        };
        let to_sun = to_sun.try_normalize();
        Self { forcing, aloft: None, icing, drift: Drift::default(), hours, number: 0, to_sun, heading: None }
    }

    /// Returns the µm by which a cornice grows, on an edge that faces downwind, as a vector in the wind's direction.
    pub fn cornice_growth_um(&self) -> IVec2 {
        let blown_kg_per_m = self.drift.supplied_kg_per_m();
        (self.heading.unwrap_or_default() * (blown_kg_per_m * CORNICE_UM_PER_KG).min(MAX_CORNICE_GROWTH_UM)).as_ivec2()
    }

    /// Returns the mg/m² that the wind takes from a cap's windward edge.
    pub fn cap_erosion_mg(&self) -> u32 {
        milligrams(self.drift.kg_per_m * CAP_EROSION_M).min(MAX_MASS)
    }

    /// Returns whether the air was above freezing for most of it.
    pub fn thaws(&self) -> bool {
        self.forcing.densest as f32 > DENSEST_COLD.midpoint(DENSEST_THAWING)
    }

    pub fn wind_maps(&self) -> Option<WindMaps> {
        self.heading.map(|heading| WindMaps { heading, with_wakes: self.drift.is_blowing() })
    }
}

fn even_melt(weather: &Weather) -> f32 {
    let rain = weather.fall().rain;
    let sun_c = SUN_FLOOR_C * weather.direct_sun() * (1.0 - weather.air_c / COLDEST_MELT_C).clamp(0.0, 1.0);
    weather.air_c.max(sun_c) * (MELT_PER_DEGREE * (1.0 + RAINY_MELT * rain.min(1.0)) + RAIN_HEAT * rain)
}

fn drying(weather: &Weather, sun: f32) -> f32 {
    f32::from(weather.falling().is_none()) * (DRYING + SUN_DRYING * sun) * (1.0 + weather.air_c / 10.0).max(0.2)
}

/// This is 1 on a still, clear, freezing night.
fn riming(weather: &Weather) -> f32 {
    let is_dry_and_freezing = weather.falling().is_none() && weather.air_c < 0.0;
    f32::from(is_dry_and_freezing)
        * (1.0 - weather.daylight())
        * (1.0 - weather.cloud).powi(2)
        * (1.0 - windiness(weather))
}

fn defrost(weather: &Weather, sun: f32) -> f32 {
    let washing = weather.fall().icy + weather.fall().rain;
    SUN_DEFROST * sun + DEFROST_PER_DEGREE * weather.air_c.max(0.0) + DAY_DEFROST * weather.daylight() + washing
}

/// How well a drip freezes to an icicle: best from −1 to −3 °C.
fn freezing(weather: &Weather) -> f32 {
    match weather.air_c {
        air_c if air_c > 0.0 => 0.0,
        air_c @ -3.0.. => (0.3 - air_c * 0.7).min(1.0),
        air_c => f32::inverse_lerp(COLDEST_ICICLES_C, -3.0, air_c).max(0.0).powi(2),
    }
}

fn icicle_thaw(weather: &Weather, sun: f32) -> f32 {
    ICICLE_THAW_PER_DEGREE * weather.air_c.max(0.0) * (1.0 + 2.0 * sun)
}

/// Returns the share of the way that an exponential approach goes in this many time constants.
fn approach(time_constants: f32) -> f32 {
    -(-time_constants).exp_m1()
}

fn share(part: f32) -> u32 {
    (part * ONE as f32).round() as u32
}

fn milligrams(millimetres: f32) -> u32 {
    (millimetres * 1e6).round() as u32
}

fn micrometres(millimetres: f32) -> u32 {
    (millimetres * 1e3).round() as u32
}
