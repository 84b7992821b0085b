//! Between the weather's clock and log and their stored forms.

use firn_shaders::passes::{Forcing, Icing};
use glam::{IVec2, Vec2, Vec3};

use super::field::{StoredClock, StoredDrift, StoredLog, StoredOpenGround, StoredSpell, StoredStep, StoredWeather};
use crate::snow::weather::{Clock, Coat, Drift, Entry, Log, OpenGround, Spell, Step};
use crate::weather::{Sun, Weather};

impl From<Weather> for StoredWeather {
    fn from(weather: Weather) -> Self {
        let Weather { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, humidity_percent, wind, cloud, sun } =
            weather;
        let sun_degrees = [sun.azimuth_degrees, sun.elevation_degrees];
        Self {
            air_c,
            precipitation_mm_per_hour,
            snow_share,
            freezing_rain,
            humidity_percent,
            wind: wind.into(),
            cloud,
            sun_degrees,
        }
    }
}

impl From<StoredWeather> for Weather {
    fn from(weather: StoredWeather) -> Self {
        let StoredWeather {
            air_c,
            precipitation_mm_per_hour,
            snow_share,
            freezing_rain,
            humidity_percent,
            wind,
            cloud,
            ..
        } = weather;
        let sun = Sun::new(weather.sun_degrees[0], weather.sun_degrees[1]);
        Self {
            air_c,
            precipitation_mm_per_hour,
            snow_share,
            freezing_rain,
            humidity_percent,
            wind: wind.into(),
            cloud,
            sun,
        }
    }
}

impl From<&Clock> for StoredClock {
    fn from(clock: &Clock) -> Self {
        let spell = |&Spell { weather, nanoseconds, even_melt }| StoredSpell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        Self {
            nanoseconds: clock.nanoseconds,
            spells: clock.spells.iter().map(spell).collect(),
            latest: clock.latest.map(Into::into),
            heading: clock.heading.map(Into::into),
            snow_age_hours: clock.snow_age_hours,
            ground_is_set: clock.ground_is_set,
            spare_um: clock.spare_um,
        }
    }
}

impl From<&StoredClock> for Clock {
    fn from(clock: &StoredClock) -> Self {
        let spell = |&StoredSpell { weather, nanoseconds, even_melt }| Spell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        Self {
            nanoseconds: clock.nanoseconds,
            spells: clock.spells.iter().map(spell).collect(),
            latest: clock.latest.map(Into::into),
            heading: clock.heading.map(Into::into),
            snow_age_hours: clock.snow_age_hours,
            ground_is_set: clock.ground_is_set,
            spare_um: clock.spare_um,
            ..Self::default()
        }
    }
}

impl From<OpenGround> for StoredOpenGround {
    fn from(OpenGround { mass, crust, depth_um, warmth }: OpenGround) -> Self {
        Self { mass_mg_per_m2: mass, crust_mg_per_m2: crust, depth_um, warmth: warmth as i16 }
    }
}

impl From<StoredOpenGround> for OpenGround {
    fn from(StoredOpenGround { mass_mg_per_m2, crust_mg_per_m2, depth_um, warmth }: StoredOpenGround) -> Self {
        Self { mass: mass_mg_per_m2, crust: crust_mg_per_m2, depth_um, warmth: warmth.into() }
    }
}

impl From<Drift> for StoredDrift {
    fn from(Drift { kg_per_m, supply, open_depth_um, blown_kg_per_m }: Drift) -> Self {
        Self { kg_per_m, supply, open_depth_um, blown_kg_per_m }
    }
}

impl From<StoredDrift> for Drift {
    fn from(StoredDrift { kg_per_m, supply, open_depth_um, blown_kg_per_m }: StoredDrift) -> Self {
        Self { kg_per_m, supply, open_depth_um, blown_kg_per_m }
    }
}

impl StoredLog {
    pub fn of(log: &Log) -> Self {
        Self {
            first: log.first,
            start: log.start,
            steps: log.entries.iter().map(StoredStep::of).collect(),
            falling: log.falling,
            heaviest: log.heaviest,
            fallen_um: log.fallen_um,
            coat_m: log.coat.depth_m,
            coat_frost: log.coat.frost,
            open_ground: log.open_ground.into(),
            drifts: log.entries.iter().map(|entry| entry.step.drift.into()).collect(),
        }
    }

    /// The new log keeps the settings of `configured`.
    pub fn restored(&self, clock: Clock, configured: &Log) -> Log {
        let mut end = self.first;
        let entry = |(index, stored): (usize, &StoredStep)| {
            end += stored.count;
            let drift = self.drifts.get(index).copied().map(Into::into).unwrap_or_default();
            let step = Step { drift, ..stored.restored() };
            Entry { step, stands_alone: stored.stands_alone, start: end - stored.count, end }
        };
        Log {
            clock: Clock { is_drifting: configured.clock.is_drifting, lapse: configured.clock.lapse, ..clock },
            limit_um: configured.limit_um,
            drift_limit_um: configured.drift_limit_um,
            open_ground: self.open_ground.into(),
            entries: self.steps.iter().enumerate().map(entry).collect(),
            first: self.first,
            start: self.start,
            falling: self.falling,
            heaviest: self.heaviest,
            fallen_um: self.fallen_um,
            coat: Coat { depth_m: self.coat_m, frost: self.coat_frost },
            layings: 0,
        }
    }
}

impl StoredStep {
    fn of(entry: &Entry) -> Self {
        let Step { forcing, icing, hours, number, to_sun, heading, .. } = entry.step;
        Self {
            count: entry.end - entry.start,
            number,
            hours,
            stands_alone: entry.stands_alone,
            to_sun: to_sun.map(Into::into),
            heading: heading.map(Into::into),
            plaster: forcing.plaster.into(),
            laid_um: forcing.laid,
            snow_um: forcing.snow,
            sleet_mg: forcing.sleet,
            rain_um: forcing.rain,
            windiness: forcing.windiness,
            melt_mg: [forcing.melt_sunlit, forcing.melt_shaded],
            settling: forcing.settling,
            densest: forcing.densest,
            warmth_set: forcing.warmth_set,
            warmth_goal: forcing.warmth_goal,
            warmth_lag: forcing.warmth_lag,
            chillable: forcing.chillable,
            chill_left: forcing.chill_left,
            runoff: forcing.runoff,
            drying_um: [forcing.drying_sunlit, forcing.drying_shaded],
            rime: forcing.rime,
            defrost: [forcing.defrost_sunlit, forcing.defrost_shaded],
            refreeze: forcing.refreeze,
            level_to_sun: icing.to_sun.into(),
            icicle_growth_um: [icing.from_sun, icing.from_heat, icing.from_sleet],
            icicle_thaw_um: [icing.thaw_sunlit, icing.thaw_shaded],
            heated_melt_mg: icing.heated_melt,
        }
    }

    pub(super) fn restored(&self) -> Step {
        let forcing = Forcing {
            plaster: IVec2::from(self.plaster),
            laid: self.laid_um,
            snow: self.snow_um,
            sleet: self.sleet_mg,
            rain: self.rain_um,
            windiness: self.windiness,
            limit: 0,
            melt_sunlit: self.melt_mg[0],
            melt_shaded: self.melt_mg[1],
            settling: self.settling,
            densest: self.densest,
            warmth_set: self.warmth_set,
            warmth_goal: self.warmth_goal,
            warmth_lag: self.warmth_lag,
            chillable: self.chillable,
            chill_left: self.chill_left,
            runoff: self.runoff,
            drying_sunlit: self.drying_um[0],
            drying_shaded: self.drying_um[1],
            rime: self.rime,
            defrost_sunlit: self.defrost[0],
            defrost_shaded: self.defrost[1],
            refreeze: self.refreeze,
        };
        let [from_sun, from_heat, from_sleet] = self.icicle_growth_um;
        let [thaw_sunlit, thaw_shaded] = self.icicle_thaw_um;
        let icing = Icing {
            to_sun: IVec2::from(self.level_to_sun),
            from_sun,
            from_heat,
            from_sleet,
            thaw_sunlit,
            thaw_shaded,
            heated_melt: self.heated_melt_mg,
            shade_slack: 0,
        };
        let to_sun = self.to_sun.map(Vec3::from);
        let heading = self.heading.map(Vec2::from);
        Step {
            forcing,
            aloft: None,
            icing,
            drift: Drift::default(),
            hours: self.hours,
            number: self.number,
            to_sun,
            heading,
        }
    }
}
