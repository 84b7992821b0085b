//! Version 1 of the snow file, which is only read. These types are the format, and must never change.

use serde::Deserialize;

use super::v2;

#[derive(Deserialize)]
pub struct Field {
    size_m: [f32; 2],
    cell_m: f32,
    corner_m: [f32; 2],
    mesh_stride: u32,
    limit_m: f32,
    lag_ticks: u32,
    collider: bool,
    /// Start, fallen, added, melted and lost.
    totals: [u128; 5],
    /// Mass, depth and capacity.
    carriers: Vec<[u64; 3]>,
    clock: Clock,
    cells: Vec<Spot>,
    /// Each point's position, its snow and its icicle.
    caps: Vec<Vec<([f32; 3], Spot, u32)>>,
}

#[derive(Deserialize)]
struct Spot {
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
struct Weather {
    air_c: f32,
    precipitation_mm_per_hour: f32,
    freezing_rain: bool,
    wind: [f32; 2],
    cloud: f32,
    sun_degrees: [f64; 2],
}

#[derive(Deserialize)]
struct Clock {
    nanoseconds: u64,
    /// Each with its length, and whether melt was even.
    spells: Vec<(Weather, u64, bool)>,
    latest: Option<Weather>,
    storm_heading: Option<[f32; 2]>,
    storm_lasts_until: u64,
    ground_is_set: bool,
    spare_um: f64,
    even_melt: bool,
}

impl From<Field> for v2::Field {
    fn from(old: Field) -> Self {
        let Field { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider, .. } = old;
        let [start, fallen, added, melted, lost] = old.totals;
        let carrier = |[mass, depth, capacity]: [u64; 3]| v2::Carrier { mass, depth, capacity };
        let point =
            |(position_m, spot, icicle_um): (_, Spot, _)| v2::CapPoint { position_m, spot: spot.into(), icicle_um };
        Self {
            settings: v2::Settings { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider },
            totals: v2::Totals { start, fallen, added, melted, lost },
            carriers: old.carriers.into_iter().map(carrier).collect(),
            even_melt: old.clock.even_melt,
            clock: old.clock.into(),
            cells: old.cells.into_iter().map(Into::into).collect(),
            caps: old.caps.into_iter().map(|cap| cap.into_iter().map(point).collect()).collect(),
        }
    }
}

impl From<Spot> for v2::Spot {
    fn from(old: Spot) -> Self {
        Self {
            mass_mg_per_m2: old.mass,
            depth_um: old.depth,
            ground_256ths_c: old.cold as i16,
            frost: (old.cold >> 16) as u16,
            water_um: old.wet as u16,
            slush: (old.wet >> 16) as u16,
            rut_um: old.rut,
            prints: old.prints,
        }
    }
}

impl From<Weather> for v2::Weather {
    fn from(Weather { air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, sun_degrees }: Weather) -> Self {
        // In version 1 the air always decided what fell.
        Self { air_c, precipitation_mm_per_hour, snow_share: None, freezing_rain, wind, cloud, sun_degrees }
    }
}

impl From<Clock> for v2::Clock {
    fn from(old: Clock) -> Self {
        let Clock { nanoseconds, storm_heading, storm_lasts_until, ground_is_set, spare_um, .. } = old;
        let spell = |(weather, nanoseconds, even_melt): (Weather, _, _)| v2::Spell {
            weather: weather.into(),
            nanoseconds,
            even_melt,
        };
        let spells = old.spells.into_iter().map(spell).collect();
        let latest = old.latest.map(Into::into);
        Self { nanoseconds, spells, latest, storm_heading, storm_lasts_until, ground_is_set, spare_um }
    }
}
