//! What the CPU knows of every resident tile, watched or not.

use std::num::NonZeroU32;

use bytemuck::Zeroable;
use firn_shaders::passes::{BLOCKED, Cell, Ground, TileSums};
use glam::UVec2;

use crate::snow::grid::amount::{Amount, whole};
use crate::snow::grid::{TILE_LEN, Tile};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TileSummary {
    /// The sum of all its cells' masses, in mg/m².
    pub mass: u64,
    /// The sum of the depths of its open cells, which are those that no solid stands on, in µm.
    pub depth: u32,
    pub open_cells: u32,
    /// The least and the greatest depth of an open cell.
    pub min_depth_um: u32,
    pub max_depth_um: u32,
    /// The highest that its snow stands, above y = 0.
    pub top_um: i32,
    /// If it has loose snow, this changes whenever a cell does.
    pub loose_checksum: Option<NonZeroU32>,
}

impl TileSummary {
    /// Sums up a tile as `summarise.comp` does, but for the checksum.
    pub fn of(cells: &Tile<Cell>, grounds: &Tile<Ground>) -> Self {
        let mut summary = Self { min_depth_um: u32::MAX, ..Self::default() };
        for (cell, ground) in cells.iter().zip(grounds.iter()) {
            summary.mass += u64::from(cell.mass);
            if ground.traits & BLOCKED == 0 {
                summary.depth += cell.depth;
                summary.open_cells += 1;
                summary.min_depth_um = summary.min_depth_um.min(cell.depth);
                summary.max_depth_um = summary.max_depth_um.max(cell.depth);
                summary.top_um = summary.top_um.max(ground.height + cell.depth as i32);
            }
        }
        summary
    }

    /// Returns the best guess at any of its open cells.
    pub fn mean_cell(&self) -> Cell {
        let count = self.open_cells.max(1);
        let depth = self.depth / count;
        let mass = if depth == 0 { 0 } else { u32::try_from(self.mass / u64::from(count)).unwrap_or(u32::MAX) };
        Cell { mass, depth, ..Cell::zeroed() }
    }

    /// Spreads its snow evenly over the open cells. Unless it has none, their masses add up to its own exactly.
    pub fn spread(&self, grounds: &Tile<Ground>) -> [Cell; TILE_LEN] {
        let mut left = Amount { mass: self.mass, depth: self.depth.into() };
        let mut cells_left = grounds.iter().filter(|ground| ground.traits & BLOCKED == 0).count() as u64;
        grounds.map(|ground| {
            if ground.traits & BLOCKED != 0 || left.depth == 0 {
                return Cell::zeroed();
            }
            let share = left.split_off(left.depth / cells_left);
            cells_left -= 1;
            Cell { mass: share.mass as u32, depth: share.depth as u32, ..Cell::zeroed() }
        })
    }
}

impl From<TileSums> for TileSummary {
    fn from(sums: TileSums) -> Self {
        Self {
            mass: whole(UVec2::new(sums.mass_low, sums.mass_high)),
            depth: sums.depth,
            open_cells: sums.open_cells,
            min_depth_um: sums.min_depth,
            max_depth_um: sums.max_depth,
            top_um: sums.top,
            loose_checksum: (sums.loose_lines != 0).then_some(NonZeroU32::MIN | sums.checksum),
        }
    }
}
