//! All of a field that needs no GPU, so that a worker can make it.

use firn_shaders::passes::Cell;
use glam::Vec2;

use super::caps::Fitted;
use super::cell::micrometres;
use super::lattice::{Depths, Lattice};
use super::overhead::{Overhead, Standing};
use super::tile_map::TileMap;
use super::{Fixture, SnowSettings};
use crate::error::Result;
use crate::jobs::Jobs;

pub struct Site {
    pub(super) settings: SnowSettings,
    pub(super) overhead: Overhead,
    pub(super) lattice: Lattice,
    pub(super) caps: Vec<Fitted>,
    pub(super) depths: Vec<Option<Depths>>,
    /// Whether the smooth look can draw it.
    pub(super) smooth: bool,
}

impl Site {
    /// With its starting snow, and its lees made for a wind toward `heading`.
    pub fn bake(jobs: &Jobs, settings: &SnowSettings, fixtures: Vec<Fixture>, heading: Option<Vec2>) -> Result<Self> {
        let grid = settings.grid()?;
        let mut overhead = Overhead::new(grid, Standing::all(jobs, grid, fixtures)?);
        overhead.heading = heading;
        let mut grounds = TileMap::zeroed(grid.tiles());
        overhead.bake_around(jobs, &mut grounds, grid.bounds());
        let (cells, all) = (settings.starting_cells(grid, &grounds), &overhead.fixtures);
        let lattice = Lattice { grid, limit_um: micrometres(settings.limit_m), cells, grounds };
        Ok(Self {
            settings: settings.clone(),
            caps: jobs.map(all.len(), |index| Fitted::among(grid, all[index].as_ref(), all)),
            depths: jobs.map(grid.tiles().area(), |tile| lattice.depths(tile as u32)),
            overhead,
            lattice,
            smooth: true,
        })
    }

    /// It keeps nothing that only the smooth look needs.
    pub fn for_pixels(self) -> Self {
        Self { smooth: false, ..self }
    }

    pub(super) fn under(mut self, cells: TileMap<Cell>) -> Self {
        self.lattice.cells = cells;
        (0..).zip(&mut self.depths).for_each(|(tile, depths)| *depths = self.lattice.depths(tile));
        self
    }
}
