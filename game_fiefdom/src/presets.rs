//! Kinds of weather to open in, or to jump to.

use glam::{Vec2, vec2};

/// The way that the wind of a winter storm blows, which is from the west-north-west.
const NORTH_WESTERLY: Vec2 = vec2(0.94, 0.34);

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Preset {
    #[default]
    #[value(skip)]
    Dusk,
    /// Snow begins on warm, bare ground
    FirstFlakes,
    /// Drifts grow and walls are plastered
    Blizzard,
    /// Deep snow and icicles under a clear sky
    MorningAfter,
    /// Warm sun, slush and puddles
    Thaw,
    /// Rime on a clear, still night
    FrostyNight,
    /// A clear, low sun after two gales, with drifts, ploughed streets and dug paths
    DeepWinter,
}

/// Weather that the player can call with one button. Unlike a preset, it leaves the lying snow as it is.
#[derive(Clone, Copy)]
pub enum Call {
    Snow,
    Gale,
    Clear,
    Thaw,
}

impl Call {
    pub const NAMED: [(Self, &str); 4] =
        [(Self::Snow, "Snowfall"), (Self::Gale, "Gale"), (Self::Clear, "Clear"), (Self::Thaw, "Warm")];

    pub fn news(self) -> &'static str {
        match self {
            Self::Snow => "Heavy snow is falling",
            Self::Gale => "A gale strips open ground, and drifts behind fences",
            Self::Clear => "The sky clears, and the snow keeps",
            Self::Thaw => "A thaw sets in",
        }
    }

    pub fn air(self) -> Air {
        match self {
            Self::Snow => Air::falling(-4.0, 8.0, vec2(0.7, 0.2)),
            Self::Gale => Air::falling(-9.0, 1.0, vec2(14.0, 0.0)),
            Self::Clear => Air::clear(-4.0),
            Self::Thaw => Air::clear(12.0),
        }
    }
}

/// Weather that is held, whatever the hour.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Air {
    pub celsius: f32,
    pub precipitation_mm_per_hour: f32,
    pub freezing_rain: bool,
    pub cloud: f32,
    pub wind: Vec2,
}

/// Snow that is laid at once, and the weather that then works on it.
#[derive(Clone, Copy)]
pub struct Spell {
    pub laid_cm: f64,
    pub hours: f64,
    pub air: Air,
}

/// What a preset holds, and how the city came to be so.
pub struct Outlook {
    pub hour: f64,
    pub ground_c: f32,
    /// These lead up to the hour, and the air of the last is held.
    pub spells: Vec<Spell>,
    pub is_ploughed: bool,
}

impl Air {
    pub const fn clear(celsius: f32) -> Self {
        Self { celsius, precipitation_mm_per_hour: 0.0, freezing_rain: false, cloud: 0.0, wind: Vec2::ZERO }
    }

    pub const fn falling(celsius: f32, precipitation_mm_per_hour: f32, wind: Vec2) -> Self {
        Self { precipitation_mm_per_hour, cloud: 1.0, wind, ..Self::clear(celsius) }
    }
}

impl From<Preset> for Outlook {
    fn from(preset: Preset) -> Self {
        preset.outlook()
    }
}

impl Preset {
    /// The presets and their names, in the order of their keys.
    pub const NAMED: [(Self, &str); 6] = [
        (Self::FirstFlakes, "First flakes"),
        (Self::Blizzard, "Blizzard"),
        (Self::MorningAfter, "Morning after"),
        (Self::Thaw, "Thaw"),
        (Self::FrostyNight, "Frosty night"),
        (Self::DeepWinter, "Deep winter"),
    ];

    pub fn outlook(self) -> Outlook {
        let (hour, air, laid_cm, ground_c, hours) = match self {
            Self::Dusk => (18.2, Air::falling(-3.0, 2.0, vec2(0.7, 0.2)), 9.0, -3.0, 2.0),
            Self::FirstFlakes => (15.0, Air::falling(-4.0, 5.0, vec2(0.5, 0.0)), 0.0, 3.0, 0.75),
            Self::Blizzard => (20.0, Air::falling(-9.0, 7.0, vec2(-12.0, -3.4)), 20.0, -3.0, 0.75),
            Self::MorningAfter => (10.4, Air::clear(-2.0), 4.0, -3.0, 6.0),
            Self::Thaw => (14.6, Air::clear(14.0), 15.0, -3.0, 4.5),
            Self::FrostyNight => (23.0, Air::clear(-8.0), 0.0, -3.0, 4.0),
            Self::DeepWinter => (8.5, Air::clear(-4.0), 5.0, -6.0, 4.0),
        };
        let gale = |laid_cm, hours, m_per_s| {
            let air = Air { cloud: 1.0, wind: NORTH_WESTERLY * m_per_s, ..Air::clear(-9.0) };
            Spell { laid_cm, hours, air }
        };
        // The last snow is laid in a calm, since a gale leaves none on cables and benches.
        let mut spells = match self {
            Self::MorningAfter => vec![gale(33.0, 5.0, 11.0)],
            Self::DeepWinter => vec![gale(42.0, 9.0, 13.0), gale(30.0, 9.0, 13.0)],
            _ => Vec::new(),
        };
        spells.push(Spell { laid_cm, hours, air });
        Outlook { hour, ground_c, spells, is_ploughed: self == Self::DeepWinter }
    }
}
