//! Kinds of weather to open in, or to jump to.

use glam::{Vec2, vec2};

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

/// What a preset holds, and how the city came to be so.
pub struct Outlook {
    pub hour: f64,
    pub air: Air,
    pub lying_cm: f64,
    pub ground_c: f32,
    /// How long this weather has already worked on that snow and that ground.
    pub earlier_hours: f64,
}

impl Air {
    pub const fn clear(celsius: f32) -> Self {
        Self { celsius, precipitation_mm_per_hour: 0.0, freezing_rain: false, cloud: 0.0, wind: Vec2::ZERO }
    }

    pub const fn falling(celsius: f32, precipitation_mm_per_hour: f32, wind: Vec2) -> Self {
        Self { precipitation_mm_per_hour, cloud: 1.0, wind, ..Self::clear(celsius) }
    }
}

impl Preset {
    /// The presets and their names, in the order of their keys.
    pub const NAMED: [(Self, &str); 5] = [
        (Self::FirstFlakes, "First flakes"),
        (Self::Blizzard, "Blizzard"),
        (Self::MorningAfter, "Morning after"),
        (Self::Thaw, "Thaw"),
        (Self::FrostyNight, "Frosty night"),
    ];

    pub fn outlook(self) -> Outlook {
        let (hour, air, lying_cm, ground_c, earlier_hours) = match self {
            Self::Dusk => (18.2, Air::falling(-3.0, 2.0, vec2(0.7, 0.2)), 9.0, -3.0, 2.0),
            Self::FirstFlakes => (15.0, Air::falling(-4.0, 5.0, vec2(0.5, 0.0)), 0.0, 3.0, 0.75),
            Self::Blizzard => (20.0, Air::falling(-9.0, 7.0, vec2(-10.5, -3.0)), 14.0, -3.0, 1.5),
            Self::MorningAfter => (11.8, Air::clear(-2.0), 24.0, -3.0, 9.0),
            Self::Thaw => (14.6, Air::clear(14.0), 15.0, -3.0, 4.5),
            Self::FrostyNight => (23.0, Air::clear(-8.0), 0.0, -3.0, 4.0),
        };
        Outlook { hour, air, lying_cm, ground_c, earlier_hours }
    }
}
