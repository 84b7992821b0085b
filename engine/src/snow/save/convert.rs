//! Between the engine's types and the stored ones, field by field.

use bytemuck::Zeroable;
use firn_shaders::passes::{Cell, PER_DEGREE, Skin};

use super::v2 as stored;
use crate::snow::SnowSettings;
use crate::snow::winter::{Clock, Spell, Storm};
use crate::weather::{Sun, Weather};

const _: () = assert!(PER_DEGREE == 256, "a stored temperature must be rescaled");

impl stored::Spot {
    pub fn new(cell: Cell, skin: Skin) -> Self {
        Self {
            mass_mg_per_m2: cell.mass,
            depth_um: cell.depth,
            ground_256ths_c: skin.cold as i16,
            frost: (skin.cold >> 16) as u16,
            water_um: skin.wet as u16,
            slush: (skin.wet >> 16) as u16,
            rut_um: skin.rut,
            prints: skin.prints,
        }
    }

    pub fn cell(&self) -> Cell {
        Cell { mass: self.mass_mg_per_m2, depth: self.depth_um, ..Cell::zeroed() }
    }

    pub fn skin(&self) -> Skin {
        let halves = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
        Skin {
            cold: halves(self.ground_256ths_c as u16, self.frost),
            wet: halves(self.water_um, self.slush),
            rut: self.rut_um,
            prints: self.prints,
        }
    }
}

impl From<&SnowSettings> for stored::Settings {
    fn from(settings: &SnowSettings) -> Self {
        let SnowSettings { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider, .. } = *settings;
        Self { size_m: size_m.into(), cell_m, corner_m: corner_m.into(), mesh_stride, limit_m, lag_ticks, collider }
    }
}

impl From<&stored::Settings> for SnowSettings {
    fn from(settings: &stored::Settings) -> Self {
        let stored::Settings { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider } = *settings;
        Self {
            corner_m: corner_m.into(),
            mesh_stride,
            limit_m,
            lag_ticks,
            collider,
            ..Self::new(size_m.into(), cell_m)
        }
    }
}

impl From<Weather> for stored::Weather {
    fn from(weather: Weather) -> Self {
        let Weather { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, wind, cloud, sun } = weather;
        let sun_degrees = [sun.azimuth_degrees, sun.elevation_degrees];
        Self { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, wind: wind.into(), cloud, sun_degrees }
    }
}

impl From<stored::Weather> for Weather {
    fn from(weather: stored::Weather) -> Self {
        let stored::Weather { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, wind, cloud, .. } = weather;
        let sun = Sun::new(weather.sun_degrees[0], weather.sun_degrees[1]);
        Self { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, wind: wind.into(), cloud, sun }
    }
}

impl From<&Clock> for stored::Clock {
    fn from(clock: &Clock) -> Self {
        let spell = |&Spell { weather, nanoseconds, even_melt }| stored::Spell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        Self {
            nanoseconds: clock.nanoseconds,
            spells: clock.spells.iter().map(spell).collect(),
            latest: clock.latest.map(Into::into),
            storm_heading: clock.storm.heading.map(Into::into),
            storm_lasts_until: clock.storm.lasts_until,
            ground_is_set: clock.ground_is_set,
            spare_um: clock.spare_um,
        }
    }
}

impl From<&stored::Clock> for Clock {
    fn from(clock: &stored::Clock) -> Self {
        let spell = |&stored::Spell { weather, nanoseconds, even_melt }| Spell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        Self {
            nanoseconds: clock.nanoseconds,
            spells: clock.spells.iter().map(spell).collect(),
            latest: clock.latest.map(Into::into),
            storm: Storm { heading: clock.storm_heading.map(Into::into), lasts_until: clock.storm_lasts_until },
            ground_is_set: clock.ground_is_set,
            spare_um: clock.spare_um,
            ..Self::default()
        }
    }
}
