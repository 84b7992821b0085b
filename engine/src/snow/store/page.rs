//! One page's snow as a save stores it. These types are the format, and owe nothing to the GPU's layout.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::v2::V2Page;
use super::v3::V3Page;
use crate::files::Packing;

const PACKING: Packing = Packing { magic: b"FIRNPART", what: "a page's snow", version: 4, max_megabytes: 2048 };
/// Another system's sines may move a point a little, so caps that are this near are the same.
const SAME_PLACE_M: f32 = 0.005;
const COLUMNS: usize = 12;
const ALL_CRUST: u32 = u32::MAX;

/// The snow on one cell, or on one point of a cap.
#[derive(Clone, Copy, Default)]
pub struct StoredSpot {
    pub mass_mg_per_m2: u32,
    pub depth_um: u32,
    /// The depth at the top that may still slump.
    pub loose_um: u32,
    /// The ground's temperature, in 256ths of a °C.
    pub warmth: i16,
    /// Frost and slush count up to 65,535.
    pub frost: u16,
    pub water_um: u16,
    pub slush: u16,
    /// How far tracks have lowered the snow.
    pub rut_um: u32,
    /// 4×4 texels of two bits each, row by row from the lowest bits.
    pub prints: u32,
    pub icicle_um: u32,
    pub cornice_um: u32,
    /// The part of the mass that wind cannot lift.
    pub crust_mg_per_m2: u32,
}

/// Says which cap a run of points belongs to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CapShape {
    pub points: u32,
    /// The positions of its first point and its last, and the mean of them all.
    landmarks_m: [[f32; 3]; 3],
}

/// This is version 4.
#[derive(Serialize, Deserialize)]
pub struct StoredPage {
    /// The cells lie row by row, from the north-west corner.
    pub cells: Columns,
    /// The points of all the caps, one cap after another.
    pub cap_points: Columns,
    pub cap_shapes: Vec<CapShape>,
    /// There is one for each shape. A page from before version 4 has none.
    pub cap_loads: Option<Vec<CapLoad>>,
}

/// All the snow on one cap, so that it can be let fall if its fixture has gone.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct CapLoad {
    /// These two are sums of mg/m² and of µm, times mm².
    pub mass: u128,
    pub depth: u128,
    /// The least and the greatest corner of its fixture.
    pub corners_m: [[f32; 3]; 2],
}

/// Spots, with one list for each quantity. Each value is stored as its difference from a guess,
/// which is small wherever a spot is like the one before it.
#[derive(Default, Serialize, Deserialize)]
pub struct Columns([Vec<i32>; COLUMNS]);

impl CapShape {
    pub fn of(points: &[Vec3]) -> Self {
        let mean = points.iter().map(|point| point.as_dvec3()).sum::<glam::DVec3>() / points.len().max(1) as f64;
        let [first, last] = [points.first(), points.last()].map(|point| point.copied().unwrap_or_default());
        Self { points: points.len() as u32, landmarks_m: [first, last, mean.as_vec3()].map(Into::into) }
    }

    pub fn matches(&self, other: &Self) -> bool {
        let is_near = |(&a, &b): (&[f32; 3], &[f32; 3])| Vec3::from(a).distance(b.into()) <= SAME_PLACE_M;
        self.points == other.points && self.landmarks_m.iter().zip(&other.landmarks_m).all(is_near)
    }
}

impl StoredPage {
    pub fn packed(&self) -> Result<Vec<u8>, String> {
        PACKING.pack(self)
    }

    pub fn unpacked(bytes: &[u8]) -> Result<Self, String> {
        let record = PACKING.unpack(bytes)?;
        match record.version {
            2 => record.parse().map(V2Page::migrated),
            3 => record.parse().map(V3Page::migrated),
            _ => record.parse(),
        }
    }
}

impl Columns {
    pub fn of(spots: impl Iterator<Item = StoredSpot>) -> Self {
        let mut columns = Self::default();
        let mut before = [0; COLUMNS];
        for values in spots.map(StoredSpot::values) {
            for (column, (value, guess)) in columns.0.iter_mut().zip(values.into_iter().zip(guess(before, values[0]))) {
                column.push(value.wrapping_sub(guess) as i32);
            }
            before = values;
        }
        columns
    }

    /// Takes the first few columns, and makes the rest all 0.
    pub fn padded<const LEN: usize>(first: [Vec<i32>; LEN]) -> Self {
        let zeros = vec![0; first[0].len()];
        let mut first = first.into_iter();
        Self(std::array::from_fn(|_| first.next().unwrap_or_else(|| zeros.clone())))
    }

    pub fn spots(&self) -> Vec<StoredSpot> {
        let len = self.0.iter().map(Vec::len).min().unwrap_or(0);
        let mut values = [0u32; COLUMNS];
        let next = |index: usize| {
            let guesses = guess(values, values[0].wrapping_add_signed(self.0[0][index]));
            values = std::array::from_fn(|column| guesses[column].wrapping_add_signed(self.0[column][index]));
            StoredSpot::from_values(values)
        };
        (0..len).map(next).collect()
    }
}

/// Guesses that a spot of this depth is as dense as the one before it, and otherwise the same.
fn guess(mut before: [u32; COLUMNS], depth_um: u32) -> [u32; COLUMNS] {
    let [depth_before, mass_before, ..] = before.map(u64::from);
    before[1] = (mass_before * u64::from(depth_um) / depth_before.max(1)) as u32;
    before
}

impl StoredSpot {
    fn values(self) -> [u32; COLUMNS] {
        // Most snow is all crust or has none, and either way this is the same from spot to spot.
        let is_all_crust = self.crust_mg_per_m2 >= self.mass_mg_per_m2.max(1);
        [
            self.depth_um,
            self.mass_mg_per_m2,
            self.loose_um,
            self.warmth as u32,
            self.frost.into(),
            self.water_um.into(),
            self.slush.into(),
            self.rut_um,
            self.prints,
            self.icicle_um,
            self.cornice_um,
            if is_all_crust { ALL_CRUST } else { self.crust_mg_per_m2 },
        ]
    }

    fn from_values(values: [u32; COLUMNS]) -> Self {
        let [depth_um, mass, loose_um, warmth, frost, water_um, slush, rut_um, prints, icicle_um, cornice_um, crust] =
            values;
        let [frost, water_um, slush] = [frost, water_um, slush].map(|value| value as u16);
        Self {
            mass_mg_per_m2: mass,
            depth_um,
            loose_um,
            warmth: warmth as i16,
            frost,
            water_um,
            slush,
            rut_um,
            prints,
            icicle_um,
            cornice_um,
            crust_mg_per_m2: crust.min(mass),
        }
    }
}
