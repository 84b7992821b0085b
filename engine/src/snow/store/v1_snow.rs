//! Version 1 of the snow file, which is only read. These types are the format, and must never change.

use serde::Deserialize;

use super::SaveContents;
use super::field::{
    PageRecord, StoredCarrier, StoredClock, StoredField, StoredLog, StoredSettings, StoredSpell, StoredTotals,
    StoredWeather,
};
use super::page::{CapShape, Columns, StoredPage, StoredSpot};

#[derive(Deserialize)]
pub struct V1Field {
    size_m: [f32; 2],
    cell_m: f32,
    corner_m: [f32; 2],
    mesh_stride: u32,
    limit_m: f32,
    lag_ticks: u32,
    _collider: bool,
    /// The ledger's terms: start, fallen, added, melted and lost.
    totals: [u128; 5],
    /// Each carrier's mass, depth and capacity.
    carriers: Vec<[u64; 3]>,
    clock: V1Clock,
    cells: Vec<V1Spot>,
    /// Each point's position, its snow and its icicle.
    caps: Vec<Vec<([f32; 3], V1Spot, u32)>>,
}

#[derive(Clone, Copy, Deserialize)]
struct V1Spot {
    mass: u32,
    depth: u32,
    /// The low half is the ground's signed temperature, and the high half is the frost.
    cold: u32,
    /// The low half is the water, and the high half is the slush.
    wet: u32,
    rut: u32,
    prints: u32,
}

#[derive(Deserialize)]
struct V1Weather {
    air_c: f32,
    precipitation_mm_per_hour: f32,
    freezing_rain: bool,
    wind: [f32; 2],
    cloud: f32,
    sun_degrees: [f64; 2],
}

#[derive(Deserialize)]
struct V1Clock {
    nanoseconds: u64,
    /// Each spell's weather, its length, and whether melt was even.
    spells: Vec<(V1Weather, u64, bool)>,
    latest: Option<V1Weather>,
    storm_heading: Option<[f32; 2]>,
    _storm_lasts_until: u64,
    ground_is_set: bool,
    spare_um: f64,
    even_melt: bool,
}

impl V1Field {
    pub fn migrated(self) -> Result<SaveContents<Vec<u8>>, String> {
        let Self { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, .. } = self;
        let [start, fallen, added, melted, lost] = self.totals;
        let field = StoredField {
            cap_totals: Default::default(),
            hills: None,
            settings: StoredSettings {
                bounds_m: Some([corner_m, size_m]),
                cell_m,
                mesh_stride,
                limit_m,
                drifting: true,
                drift_limit_m: None,
                lag_ticks,
            },
            totals: StoredTotals { start, fallen, added, melted, lost, ..StoredTotals::default() },
            carriers: self
                .carriers
                .into_iter()
                .map(|[mass, depth, capacity]| StoredCarrier { mass, depth, capacity })
                .collect(),
            even_melt: self.clock.even_melt,
            clock: self.clock.into(),
            log: StoredLog::default(),
        };
        let shape = |cap: &Vec<([f32; 3], V1Spot, u32)>| {
            CapShape::of(&cap.iter().map(|point| point.0.into()).collect::<Vec<_>>())
        };
        let page = StoredPage {
            cells: Columns::of(self.cells.iter().map(|spot| spot.migrated(0))),
            cap_points: Columns::of(self.caps.iter().flatten().map(|&(_, spot, icicle_um)| spot.migrated(icicle_um))),
            cap_shapes: self.caps.iter().map(shape).collect(),
            cap_loads: None,
        };
        let record =
            PageRecord { mass: self.cells.iter().map(|spot| u128::from(spot.mass)).sum(), ..PageRecord::default() };
        Ok(SaveContents::new(field, vec![(record, page.packed()?)]))
    }
}

impl V1Spot {
    fn migrated(self, icicle_um: u32) -> StoredSpot {
        StoredSpot {
            mass_mg_per_m2: self.mass,
            depth_um: self.depth,
            loose_um: 0,
            warmth: self.cold as i16,
            frost: (self.cold >> 16) as u16,
            water_um: self.wet as u16,
            slush: (self.wet >> 16) as u16,
            rut_um: self.rut,
            prints: self.prints,
            icicle_um,
            cornice_um: 0,
            crust_mg_per_m2: if self.wet >> 16 > 0 { self.mass } else { 0 },
        }
    }
}

impl From<V1Weather> for StoredWeather {
    fn from(
        V1Weather { air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, sun_degrees }: V1Weather,
    ) -> Self {
        // In version 1 the air always decided what fell.
        Self {
            air_c,
            precipitation_mm_per_hour,
            snow_share: None,
            freezing_rain,
            humidity_percent: None,
            wind,
            cloud,
            sun_degrees,
        }
    }
}

impl From<V1Clock> for StoredClock {
    fn from(old: V1Clock) -> Self {
        let V1Clock { nanoseconds, storm_heading: heading, ground_is_set, spare_um, .. } = old;
        let spell = |(weather, nanoseconds, even_melt): (V1Weather, _, _)| StoredSpell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        let spells = old.spells.into_iter().map(spell).collect();
        let latest = old.latest.map(Into::into);
        Self { nanoseconds, spells, latest, heading, snow_age_hours: 0.0, ground_is_set, spare_um }
    }
}
