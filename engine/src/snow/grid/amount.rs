//! Amounts of snow in the cells' own integer units.

use std::ops::{Add, AddAssign};

use firn_shaders::passes::{Cell, ICE_DENSITY, MAX_DEPTH, MAX_MASS, Tally};
use glam::UVec2;

use super::Grid;

/// Mass in mg/m² and depth in µm, each summed over cells. With no depth there is no mass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    pub mass: u64,
    pub depth: u64,
}

/// Snow on caps, as mg/m² and µm that are each multiplied by an area in mm².
#[derive(Clone, Copy, Debug, Default)]
pub struct CapAmount {
    pub mass: u128,
    pub depth: u128,
}

impl CapAmount {
    pub fn add(&mut self, mass: u32, depth_um: u32, area_mm2: u32) {
        self.mass += u128::from(mass) * u128::from(area_mm2);
        self.depth += u128::from(depth_um) * u128::from(area_mm2);
    }

    /// Returns it in the cells' units, with its mass rounded down.
    pub fn on_cells(self, grid: Grid) -> Amount {
        let [mass, depth] = [self.mass, self.depth].map(|value| (value / grid.cell_area_mm2()) as u64);
        Amount { mass, depth: depth.max(mass.div_ceil(ICE_DENSITY.into())) }
    }

    /// Returns the mass and the depth of an even layer of it, with the mass rounded down.
    pub fn spread_over(self, area_mm2: u128) -> (u32, u32) {
        let per_area = |value: u128, max: u32| value.checked_div(area_mm2).unwrap_or(0).min(max.into()) as u32;
        let mass = per_area(self.mass, MAX_MASS / 2);
        (mass, per_area(self.depth, MAX_DEPTH / 2).max(mass.div_ceil(ICE_DENSITY)))
    }
}

impl Amount {
    /// Takes away up to `depth`, with its share of the mass.
    pub fn split_off(&mut self, depth: u64) -> Self {
        let mut part = *self;
        if depth < self.depth {
            part = Self { mass: (u128::from(self.mass) * u128::from(depth) / u128::from(self.depth)) as u64, depth };
        }
        *self = Self { mass: self.mass - part.mass, depth: self.depth - part.depth };
        part
    }

    pub fn split_off_share(&mut self, share: f32) -> Self {
        self.split_off((self.depth as f64 * f64::from(share)).ceil() as u64)
    }

    pub fn m3(self, grid: Grid) -> f64 {
        self.depth as f64 / 1e6 * grid.cell_area_m2()
    }
}

impl From<Tally> for Amount {
    fn from(tally: Tally) -> Self {
        Self { mass: whole(tally.mass), depth: whole(tally.depth) }
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { mass: self.mass + other.mass, depth: self.depth + other.depth }
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Lifts off the top `depth` of a cell. It is `take` in `field.glsl`, bit for bit.
pub fn take(cell: &mut Cell, depth: u32) -> Amount {
    let mut mass = cell.mass;
    let depth = depth.min(cell.depth);
    if depth < cell.depth {
        let shift = cell.depth.ilog2().saturating_sub(15);
        let density = cell.mass / cell.depth;
        let remainder = cell.mass % cell.depth;
        mass = density * depth + (((remainder >> shift) * (depth >> shift) / (cell.depth >> shift)) << shift);
    }
    *cell =
        Cell { mass: cell.mass - mass, depth: cell.depth - depth, loose: cell.loose.saturating_sub(depth), ..*cell };
    Amount { mass: mass.into(), depth: depth.into() }
}

/// Joins the halves that `tally.glsl` sums.
pub fn whole(halves: UVec2) -> u64 {
    u64::from(halves.x) + (u64::from(halves.y) << 16)
}

pub fn micrometres(metres: f32) -> u32 {
    (f64::from(metres) * 1e6).round() as u32
}

pub fn metres(micrometres: impl Into<f64>) -> f32 {
    (micrometres.into() / 1e6) as f32
}

pub fn kilograms(mass: u128, grid: Grid) -> f64 {
    mass as f64 / 1e6 * grid.cell_area_m2()
}

pub fn cap_kilograms(mass: i128, grid: Grid) -> f64 {
    mass as f64 / 1e6 * grid.cell_area_m2() / grid.cell_area_mm2() as f64
}

/// Returns an area in the mm² of the caps' account, which are stretched so that a cell has a whole number of them.
pub fn square_millimetres(m2: f32, grid: Grid) -> u32 {
    (f64::from(m2) / grid.cell_area_m2() * grid.cell_area_mm2() as f64).round() as u32
}
