//! Version 2 of the snow file. These types are the format: a change to them needs a new version.
//!
//! They name no type of the engine or of its shaders, so those are free to change.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub settings: Settings,
    pub totals: Totals,
    pub carriers: Vec<Carrier>,
    pub clock: Clock,
    pub even_melt: bool,
    /// Row by row, from the north-west corner.
    pub cells: Vec<Spot>,
    /// The points of each fixture that has a cap.
    pub caps: Vec<Vec<CapPoint>>,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub size_m: [f32; 2],
    pub cell_m: f32,
    pub corner_m: [f32; 2],
    pub mesh_stride: u32,
    /// It is infinite if there is no limit.
    pub limit_m: f32,
    pub lag_ticks: u32,
    pub collider: bool,
}

/// The ledger's terms. Each is a sum of cells' masses in mg/m².
#[derive(Serialize, Deserialize)]
pub struct Totals {
    pub start: u128,
    pub fallen: u128,
    pub added: u128,
    pub melted: u128,
    pub lost: u128,
}

/// The mass is a sum of cells' mg/m². The depth and the capacity are sums of their µm.
#[derive(Serialize, Deserialize)]
pub struct Carrier {
    pub mass: u64,
    pub depth: u64,
    pub capacity: u64,
}

/// What lies on one cell, or on one point of a cap.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spot {
    pub mass_mg_per_m2: u32,
    pub depth_um: u32,
    /// The temperature of what is under the snow, in 256ths of a degree.
    pub ground_256ths_c: i16,
    /// From none to 65,535, which is full.
    pub frost: u16,
    pub water_um: u16,
    /// From none to 65,535, which is full.
    pub slush: u16,
    /// How far tracks have lowered the snow.
    pub rut_um: u32,
    /// The depth of prints in 4 × 4 texels of two bits each, row by row from the lowest bits.
    pub prints: u32,
}

#[derive(Serialize, Deserialize)]
pub struct CapPoint {
    pub position_m: [f32; 3],
    pub spot: Spot,
    pub icicle_um: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    /// The weather time since the field was made.
    pub nanoseconds: u64,
    /// The weather since the last step.
    pub spells: Vec<Spell>,
    pub latest: Option<Weather>,
    pub storm_heading: Option<[f32; 2]>,
    pub storm_lasts_until: u64,
    pub ground_is_set: bool,
    /// Fall that has not yet made a whole µm.
    pub spare_um: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Spell {
    pub weather: Weather,
    pub nanoseconds: u64,
    pub even_melt: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Weather {
    pub air_c: f32,
    pub precipitation_mm_per_hour: f32,
    pub snow_share: Option<f32>,
    pub freezing_rain: bool,
    /// In m/s toward x and z.
    pub wind: [f32; 2],
    pub cloud: f32,
    /// The azimuth and the elevation.
    pub sun_degrees: [f64; 2],
}
