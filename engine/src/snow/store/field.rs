//! What a save holds besides its pages' snow. These types are version 5 of the format, so a change to
//! them needs a new version. They name no type of the engine or of its shaders, which are free to change.

use serde::{Deserialize, Serialize};

use crate::files::PartId;

/// The part of the file that can be read alone.
#[derive(Serialize, Deserialize)]
pub struct Index {
    /// The game's own notes.
    pub notes: String,
    /// When it was saved, in ms since 1970.
    pub saved_at: u64,
    /// This part is the game's setup, in UTF-8.
    pub setup: PartId,
    /// This part is a packed [`StoredField`].
    pub field: PartId,
    /// Each page's part is a packed `StoredPage`.
    pub pages: Vec<(PageRecord, PartId)>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredField {
    pub settings: StoredSettings,
    pub totals: StoredTotals,
    pub carriers: Vec<StoredCarrier>,
    pub even_melt: bool,
    pub clock: StoredClock,
    pub log: StoredLog,
    pub cap_totals: StoredCapTotals,
    /// It is `None` for snow on level ground.
    pub hills: Option<StoredHills>,
}

/// What snow on terrain holds besides. The terrain itself is not stored.
#[derive(Serialize, Deserialize)]
pub struct StoredHills {
    /// For each of the log's steps, the air in eight bands from the terrain's lowest point to its highest, unless they are all alike.
    pub aloft: Vec<Option<[StoredAir; 8]>>,
}

/// The parts of a [`StoredStep`] that change with height.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredAir {
    pub snow_um: u32,
    pub sleet_mg: u32,
    pub rain_um: u32,
    pub melt_mg: [u32; 2],
    pub densest: u32,
    pub warmth_set: i32,
    pub warmth_goal: i32,
    pub chillable: i32,
    pub chill_left: u32,
    pub runoff: u32,
    pub refreeze: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSettings {
    /// A bounded field has its corner and its size here. A world has neither.
    pub bounds_m: Option<[[f32; 2]; 2]>,
    pub cell_m: f32,
    pub mesh_stride: u32,
    /// It is infinite if there is no limit.
    pub limit_m: f32,
    pub drifting: bool,
    pub drift_limit_m: Option<f32>,
    pub lag_ticks: u32,
}

/// The ledger's terms. Each is a sum of cells' masses in mg/m².
#[derive(Default, Serialize, Deserialize)]
pub struct StoredTotals {
    pub start: u128,
    pub fallen: u128,
    pub added: u128,
    pub melted: u128,
    pub lost: u128,
    pub forgotten: u128,
    /// These two are parts of `added` and `lost`.
    pub blown_in: u128,
    pub blown_out: u128,
}

/// The caps' terms of the ledger, as if every cap had left with its page.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredCapTotals {
    /// These two are parts of the ground's `added` and `lost`, in its units.
    pub from_caps: u128,
    pub onto_caps: u128,
    /// The rest are sums of mg/m² times mm².
    pub arrived: i128,
    pub fallen: u128,
    pub melted: u128,
    pub blown_off: u128,
    pub remainders: u128,
}

/// The mass is a sum of cells' mg/m². The depth and the capacity are sums of their µm.
#[derive(Serialize, Deserialize)]
pub struct StoredCarrier {
    pub mass: u64,
    pub depth: u64,
    pub capacity: u64,
}

/// What is known of a page without unpacking its snow.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct PageRecord {
    pub key: [i32; 2],
    /// The sum of its cells' masses, in mg/m².
    pub mass: u128,
    /// The next step of the log that it needs.
    pub place: u64,
    /// How much snow had fallen when its tracks were last fresh.
    pub fallen_um: u64,
    /// If it has only been trodden, this total fall leaves it just like a page that was never seen.
    pub buried_at_um: Option<u64>,
    /// No cell can hold more than this many mg/m² as of the step `bound_place`.
    pub mass_bound: u64,
    pub bound_place: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredClock {
    /// The weather time since the field was made.
    pub nanoseconds: u64,
    /// The weather since the last step.
    pub spells: Vec<StoredSpell>,
    pub latest: Option<StoredWeather>,
    /// The way that the wind last blew while it carried anything.
    pub heading: Option<[f32; 2]>,
    pub snow_age_hours: f32,
    pub ground_is_set: bool,
    /// Fall that has not yet made a whole µm.
    pub spare_um: f64,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSpell {
    pub weather: StoredWeather,
    pub nanoseconds: u64,
    pub even_melt: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredWeather {
    pub air_c: f32,
    pub precipitation_mm_per_hour: f32,
    pub snow_share: Option<f32>,
    pub freezing_rain: bool,
    pub humidity_percent: Option<f32>,
    /// The wind, in m/s toward x and z.
    pub wind: [f32; 2],
    pub cloud: f32,
    /// The azimuth and the elevation.
    pub sun_degrees: [f64; 2],
}

/// The steps of weather that some page may yet need.
#[derive(Default, Serialize, Deserialize)]
pub struct StoredLog {
    /// The number of the first step.
    pub first: u64,
    /// The step at which a page that has never been seen begins.
    pub start: u64,
    pub steps: Vec<StoredStep>,
    /// The steps and the µm of the present fall.
    pub falling: (u32, u32),
    /// The weather alone can have left no cell with more than this many mg/m².
    pub heaviest: u64,
    pub fallen_um: u64,
    pub coat_m: f32,
    pub coat_frost: f32,
    pub open_ground: StoredOpenGround,
    /// There is one for each step, or none at all.
    pub drifts: Vec<StoredDrift>,
}

/// The snow on open, level ground at the log's end, from which the wind takes its load.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct StoredOpenGround {
    pub mass_mg_per_m2: u32,
    /// The part of that mass which wind cannot lift.
    pub crust_mg_per_m2: u32,
    pub depth_um: u32,
    /// The ground's temperature, in 256ths of a °C.
    pub warmth: i16,
}

/// What one step brings to open, level ground. Shares count up to 16,384, frost up to 65,535, and
/// warmth in 256ths of a °C. A pair is for a sunlit spot and then a shaded one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredStep {
    /// How many of the clock's steps were merged to make it.
    pub count: u64,
    /// Creep takes its phases by turns, according to this.
    pub number: u64,
    pub hours: f32,
    pub stands_alone: bool,
    pub to_sun: Option<[f32; 3]>,
    pub heading: Option<[f32; 2]>,
    pub plaster: [i32; 2],
    pub laid_um: u32,
    pub snow_um: u32,
    pub sleet_mg: u32,
    pub rain_um: u32,
    pub windiness: u32,
    pub melt_mg: [u32; 2],
    /// The share of the way to `densest`, in 2⁻²⁰.
    pub settling: u32,
    pub densest: u32,
    /// This is −1,000,000 if the step does not set it.
    pub warmth_set: i32,
    pub warmth_goal: i32,
    pub warmth_lag: u32,
    pub chillable: i32,
    pub chill_left: u32,
    pub runoff: u32,
    pub drying_um: [u32; 2],
    pub rime: u32,
    pub defrost: [u32; 2],
    pub refreeze: u32,
    pub level_to_sun: [i32; 2],
    /// The icicles' growth from the sun, from a heated roof and from sleet.
    pub icicle_growth_um: [u32; 3],
    pub icicle_thaw_um: [u32; 2],
    pub heated_melt_mg: u32,
}

/// What one step's wind does to lying snow.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredDrift {
    /// What it can carry across a metre, and the share of that which open ground gives it.
    pub kg_per_m: f32,
    pub supply: u32,
    pub open_depth_um: u32,
    /// What has blown across a metre of open ground since the wind turned.
    pub blown_kg_per_m: f32,
}
