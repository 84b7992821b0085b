//! Colder air higher up. On terrain, each step is worked out for several bands of height, and a spot takes what lies between two.

use firn_shaders::passes::{Air, AirBands, BANDS, Forcing};

use super::Spell;
use super::forcing::Step;
use crate::terrain::Terrain;
use crate::weather::Weather;

const BAND_COUNT: usize = BANDS as usize;
/// This is the standard atmosphere's.
const COOLING_C_PER_M: f32 = 0.0065;
const COLDEST_C: f32 = -90.0;

/// The air in each band, from the lowest.
pub type Aloft = [Air; BAND_COUNT];

/// How much colder each band is than the one below it.
#[derive(Clone, Copy)]
pub struct Lapse(f32);

impl Lapse {
    pub fn of(terrain: &Terrain) -> Option<Self> {
        let [lowest_m, highest_m] = terrain.range_m();
        (highest_m > lowest_m).then(|| Self((highest_m - lowest_m) * COOLING_C_PER_M / (BANDS - 1) as f32))
    }

    /// Returns the air in each band, given the lowest one's temperature and what any temperature brings.
    pub fn of_bands(self, celsius: f32, forcing: impl Fn(f32) -> Forcing) -> Aloft {
        std::array::from_fn(|band| air_of(&forcing((celsius - self.0 * band as f32).max(COLDEST_C))))
    }

    /// `spare_um` is the clock's, from before the step.
    pub fn of_spells(self, spells: &[Spell], spare_um: f64) -> Aloft {
        self.of_bands(0.0, |colder_c| {
            let lifted = |spell: &Spell| Spell { weather: lifted(&spell.weather, colder_c), ..*spell };
            Step::of(&spells.iter().map(lifted).collect::<Vec<_>>(), &mut { spare_um }).forcing
        })
    }
}

/// A known share of snow holds at the bottom. Higher up, the air may turn more of the fall to snow.
fn lifted(weather: &Weather, change_c: f32) -> Weather {
    let by_air = Weather { air_c: (weather.air_c + change_c).max(COLDEST_C), snow_share: None, ..*weather };
    let by_share = Weather { snow_share: weather.snow_share, ..by_air };
    if change_c < 0.0 && by_air.fall().snow > by_share.fall().snow { by_air } else { by_share }
}

impl Step {
    pub fn bands(&self) -> AirBands {
        AirBands { at: self.aloft.unwrap_or([air_of(&self.forcing); BAND_COUNT]) }
    }

    /// Returns the whole forcing in each band.
    pub(super) fn forcings(&self) -> [Forcing; BAND_COUNT] {
        self.bands().at.map(|air| {
            let Air { snow, sleet, rain, melt_sunlit, melt_shaded, densest, warmth_set, .. } = air;
            let Air { warmth_goal, chillable, chill_left, runoff, refreeze, .. } = air;
            let falls = Forcing { snow, sleet, rain, melt_sunlit, melt_shaded, densest, ..self.forcing };
            Forcing { warmth_set, warmth_goal, chillable, chill_left, runoff, refreeze, ..falls }
        })
    }

    /// Returns a forcing with as much snow and sleet, and as little melt in the shade, as any band has.
    pub(super) fn snowiest(&self) -> Forcing {
        self.aloft.iter().flatten().fold(self.forcing, |most, air| Forcing {
            snow: most.snow.max(air.snow),
            sleet: most.sleet.max(air.sleet),
            melt_shaded: most.melt_shaded.min(air.melt_shaded),
            ..most
        })
    }

    /// Returns in how many bands it snows.
    pub(super) fn snowy_bands(&self) -> usize {
        let everywhere = BAND_COUNT * usize::from(self.forcing.snow > 0);
        self.aloft.as_ref().map_or(everywhere, |aloft| aloft.iter().filter(|air| air.snow > 0).count())
    }
}

pub fn air_of(forcing: &Forcing) -> Air {
    let Forcing { snow, sleet, rain, melt_sunlit, melt_shaded, densest, warmth_set, .. } = *forcing;
    let Forcing { warmth_goal, chillable, chill_left, runoff, refreeze, .. } = *forcing;
    Air {
        snow,
        sleet,
        rain,
        melt_sunlit,
        melt_shaded,
        densest,
        warmth_set,
        warmth_goal,
        chillable,
        chill_left,
        runoff,
        refreeze,
    }
}
