//! Version 2, which is only read. It lacks what the wind needs, and shares its other types with version 4.

use serde::Deserialize;

use super::field::{
    StoredCarrier, StoredClock, StoredField, StoredLog, StoredSettings, StoredSpell, StoredStep, StoredTotals,
    StoredWeather,
};
use super::page::{CapShape, Columns, StoredPage};

#[derive(Deserialize)]
pub struct V2Field {
    bounds_m: Option<[[f32; 2]; 2]>,
    cell_m: f32,
    mesh_stride: u32,
    limit_m: f32,
    lag_ticks: u32,
    /// The ledger's terms: start, fallen, added, melted, lost and forgotten.
    totals: [u128; 6],
    carriers: Vec<StoredCarrier>,
    even_melt: bool,
    nanoseconds: u64,
    /// Each spell's weather, its length, and whether melt was even.
    spells: Vec<(V2Weather, u64, bool)>,
    latest: Option<V2Weather>,
    heading: Option<[f32; 2]>,
    _storm_lasts_until: u64,
    ground_is_set: bool,
    spare_um: f64,
    first: u64,
    start: u64,
    steps: Vec<StoredStep>,
    falling: (u32, u32),
    heaviest: u64,
    fallen_um: u64,
    coat_m: f32,
    coat_frost: f32,
}

#[derive(Deserialize)]
struct V2Weather {
    air_c: f32,
    precipitation_mm_per_hour: f32,
    snow_share: Option<f32>,
    freezing_rain: bool,
    wind: [f32; 2],
    cloud: f32,
    sun_degrees: [f64; 2],
}

/// Its spots have neither a cornice nor a crust, which are the last two columns.
#[derive(Deserialize)]
pub struct V2Page {
    cells: [Vec<i32>; 10],
    cap_points: [Vec<i32>; 10],
    cap_shapes: Vec<CapShape>,
}

impl V2Field {
    /// Its open ground is left bare, for `windless.rs` to work out.
    pub fn migrated(self) -> StoredField {
        let Self { bounds_m, cell_m, mesh_stride, limit_m, lag_ticks, carriers, even_melt, .. } = self;
        let Self { nanoseconds, heading, ground_is_set, spare_um, .. } = self;
        let Self { first, start, steps, falling, heaviest, fallen_um, coat_m, coat_frost, .. } = self;
        let log =
            StoredLog { first, start, steps, falling, heaviest, fallen_um, coat_m, coat_frost, ..Default::default() };
        let [start, fallen, added, melted, lost, forgotten] = self.totals;
        let spell = |(weather, nanoseconds, even_melt): (V2Weather, _, _)| StoredSpell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        let spells = self.spells.into_iter().map(spell).collect();
        let latest = self.latest.map(Into::into);
        StoredField {
            settings: StoredSettings {
                bounds_m,
                cell_m,
                mesh_stride,
                limit_m,
                drifting: true,
                drift_limit_m: None,
                lag_ticks,
            },
            totals: StoredTotals { start, fallen, added, melted, lost, forgotten, ..Default::default() },
            carriers,
            even_melt,
            clock: StoredClock { nanoseconds, spells, latest, heading, snow_age_hours: 0.0, ground_is_set, spare_um },
            log,
            cap_totals: Default::default(),
            hills: None,
        }
    }
}

impl From<V2Weather> for StoredWeather {
    fn from(weather: V2Weather) -> Self {
        let V2Weather { air_c, precipitation_mm_per_hour, snow_share, freezing_rain, wind, cloud, sun_degrees } =
            weather;
        Self {
            air_c,
            precipitation_mm_per_hour,
            snow_share,
            freezing_rain,
            humidity_percent: None,
            wind,
            cloud,
            sun_degrees,
        }
    }
}

impl V2Page {
    pub fn migrated(self) -> StoredPage {
        let [cells, cap_points] = [self.cells, self.cap_points].map(Columns::padded);
        StoredPage { cells, cap_points, cap_shapes: self.cap_shapes, cap_loads: None }
    }
}
