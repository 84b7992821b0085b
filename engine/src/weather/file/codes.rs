//! What a file's codes of present weather say is falling.

use super::numbers;

/// The kind of what fell in an hour. The default says nothing of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FallKind {
    /// It means the same as [`Weather::snow_share`](crate::weather::Weather::snow_share).
    pub snow_share: Option<f64>,
    pub freezing_rain: bool,
}

impl FallKind {
    /// Reads a WMO code of present weather (table 4677), of which Open-Meteo uses a part.
    pub fn of_wmo_code(code: f64) -> Self {
        match code as i64 {
            56 | 57 | 66 | 67 => Self { snow_share: Some(0.0), freezing_rain: true },
            50..=65 | 80..=82 => Self::with_snow_share(0.0),
            68 | 69 | 83 | 84 => Self::with_snow_share(0.5),
            70..=78 | 85 | 86 => Self::with_snow_share(1.0),
            _ => Self::default(),
        }
    }

    /// Reads an EPW's nine digits, in which 9 means none. The second and third are rain and drizzle, which freeze from
    /// 6 to 8. The fourth and fifth are snow. A spreadsheet may have dropped leading zeros.
    pub fn of_epw_codes(text: &str) -> Self {
        // An exponent has lost most of the digits.
        let number = numbers::parse_whole(text.trim_matches('\'')).ok().filter(|_| !text.contains(['e', 'E']));
        let Some(number) = number.filter(|number| (1e3..1e9).contains(number)) else { return Self::default() };
        let codes: Vec<_> = (0..9).rev().map(|place| number as u32 / 10u32.pow(place) % 10).collect();
        let rains = codes[1..3].iter().any(|&code| code != 9);
        let snows = codes[3..5].iter().any(|&code| code != 9);
        match (rains, snows) {
            (false, false) => Self::default(),
            (false, true) => Self::with_snow_share(1.0),
            (true, true) => Self::with_snow_share(0.5),
            (true, false) => {
                Self { snow_share: Some(0.0), freezing_rain: codes[1..3].iter().any(|code| (6..=8).contains(code)) }
            }
        }
    }

    pub fn with_snow_share(share: f64) -> Self {
        Self { snow_share: Some(share), freezing_rain: false }
    }
}
