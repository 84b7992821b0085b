//! The fixtures seen from straight above, as maps: the ground, the cover over it, and each
//! cell's shares of the weather.
//!
//! They are baked on the job system, not the GPU, because gameplay needs them in the same tick.
//! Every cell is a function of its surroundings alone, so baking a part equals baking the whole.

mod cover;
mod lee;
mod plane;
mod shade;
mod share;
mod skyline;
mod snap;
mod standing;
mod sweep;

use firn_shaders::passes::{Exposure, Ground, Span, TILE};
use glam::Vec2;
pub use share::{Explanation, PATCH_M, THROUGH_LEAVES};
pub use skyline::{Sky, Skyline};
pub use standing::Standing;
pub use sweep::Sweep;

use super::grid::Grid;
use super::tile_map::TileMap;
use crate::jobs::Jobs;
use crate::math::Rect;

#[derive(Clone)]
pub struct Overhead {
    grid: Grid,
    /// A removed one leaves a gap, so the others keep their numbers.
    pub fixtures: Vec<Option<Standing>>,
    /// The topmost surface, and the open air under it if it overhangs.
    pub covers: TileMap<Span>,
    pub exposures: TileMap<Exposure>,
    /// How deep in a lee each cell lies, up to 255.
    lees: TileMap<u8>,
    /// The way that the wind of the lees and drifts blows.
    pub heading: Option<Vec2>,
}

/// The numbers of the tiles that a bake has changed.
#[derive(Default)]
pub struct Baked {
    pub covered: Vec<u32>,
    pub exposed: Vec<u32>,
}

impl Overhead {
    /// Open, level ground, until it is baked.
    pub fn new(grid: Grid, fixtures: Vec<Option<Standing>>) -> Self {
        let (covers, lees) = (TileMap::zeroed(grid.tiles()), TileMap::zeroed(grid.tiles()));
        Self { grid, fixtures, covers, exposures: TileMap::filled(grid.tiles(), share::OPEN), lees, heading: None }
    }

    /// Bakes all that depends on what stands in `cells`, which may lie beyond the border.
    pub fn bake_around(&mut self, jobs: &Jobs, grounds: &mut TileMap<Ground>, cells: Rect) -> Baked {
        let bounds = self.grid.bounds();
        let near = cells.grown(self.grid.stride).within(bounds).coarsened(TILE);
        let covered = self.bake_cover(jobs, grounds, near);
        let changed = cells.within(bounds).with(self.bake_lees(grounds, cells));
        Baked { covered, exposed: self.bake_shares(jobs, grounds, changed) }
    }

    pub fn turn_wind(&mut self, jobs: &Jobs, grounds: &TileMap<Ground>, heading: Vec2) -> Baked {
        self.heading = Some(heading);
        self.bake_lees(grounds, self.grid.bounds());
        Baked { covered: Vec::new(), exposed: self.bake_shares(jobs, grounds, self.grid.bounds()) }
    }
}
