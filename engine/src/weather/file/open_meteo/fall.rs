//! How much of a row's precipitation is snow.

use crate::weather::WARMEST_SLEET_C;
use crate::weather::file::codes::FallKind;

/// Columns are rounded one by one, so they may disagree by this many mm.
const ROUNDING_MM: f64 = 0.05;

/// The mm of water in each of a row's columns of precipitation.
pub struct ReportedFall {
    pub total: Option<f64>,
    pub rain: Option<f64>,
    pub showers: Option<f64>,
    pub snow: Option<f64>,
}

impl ReportedFall {
    pub fn total_mm(&self) -> Option<f64> {
        self.total.or(sum([self.rain, self.showers, self.snow]))
    }

    /// Returns what kind of fall it is. The amounts say more than the code does, so the code decides only where they
    /// are silent. `flake_c` is the wet-bulb temperature, or else the air's.
    pub fn kind(&self, coded: FallKind, flake_c: Option<f64>) -> FallKind {
        let liquid = sum([self.rain, self.showers]);
        let rest_of = |part: f64| self.total.map_or(0.0, |total| total - part).max(0.0);
        let [snow, liquid] = match (self.snow, liquid) {
            (Some(snow), Some(liquid)) if self.rain.is_some() && snow + liquid > 0.0 => [snow, liquid],
            (Some(snow), _) if rest_of(snow) < ROUNDING_MM => [snow, 0.0],
            (Some(snow), _) => [snow, rest_of(snow)],
            // What is not rain is snow, or else showers that the file does not list.
            (None, Some(liquid)) if self.rain.is_some() => {
                let is_cold = flake_c.is_none_or(|flake_c| flake_c <= WARMEST_SLEET_C.into());
                if self.showers.is_some() || coded.snow_share.map_or(is_cold, |share| share > 0.0) {
                    [rest_of(liquid), liquid]
                } else {
                    [0.0, liquid + rest_of(liquid)]
                }
            }
            (None, _) => return coded,
        };
        if snow + liquid == 0.0 {
            return coded;
        }
        FallKind { snow_share: Some(snow / (snow + liquid)), freezing_rain: coded.freezing_rain && snow == 0.0 }
    }
}

fn sum<const N: usize>(amounts: [Option<f64>; N]) -> Option<f64> {
    amounts.into_iter().flatten().reduce(|a, b| a + b)
}
