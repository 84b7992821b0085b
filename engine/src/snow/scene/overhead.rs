//! The fixtures seen from straight above, as maps: the ground, the cover over it, and each
//! cell's shares of the weather.
//!
//! They are baked on the job system, not the GPU, because gameplay needs them in the same tick.
//! Every cell is a function of its surroundings alone, so baking a part equals baking the whole.

use firn_shaders::passes::{Exposure, Ground, Span, TILE};
use glam::{IVec2, Vec2};

use super::{OPEN, PlacedFixture, Role};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::{Grid, TileMap};

#[derive(Clone)]
pub struct Overhead {
    pub grid: Grid,
    /// A removed fixture leaves a gap, so that the others keep their indices.
    pub fixtures: Vec<Option<PlacedFixture>>,
    pub grounds: TileMap<Ground>,
    /// The topmost surface, and the open air under it if it overhangs.
    pub covers: TileMap<Span>,
    pub exposures: TileMap<Exposure>,
    /// How deep in a lee each cell lies, up to 255.
    pub(super) lees: TileMap<u8>,
    /// The way that the wind of the lees and drifts blows.
    pub heading: Option<Vec2>,
}

/// The tiles that a bake has changed.
#[derive(Default)]
pub struct ChangedTiles {
    /// These have new ground or cover.
    pub regrounded: Vec<IVec2>,
    /// These have new shares.
    pub exposed: Vec<IVec2>,
}

impl Overhead {
    /// Bakes all the maps, with the lees of a wind toward `heading`.
    pub fn new(jobs: &Jobs, grid: Grid, fixtures: Vec<Option<PlacedFixture>>, heading: Option<Vec2>) -> Self {
        let tiles = grid.tiles();
        let mut overhead = Self {
            grid,
            fixtures,
            grounds: TileMap::zeroed(tiles),
            covers: TileMap::zeroed(tiles),
            exposures: TileMap::filled(tiles, OPEN),
            lees: TileMap::zeroed(tiles),
            heading,
        };
        overhead.bake_around(jobs, grid.bounds);
        overhead
    }

    /// Bakes all that depends on what stands in `cells`, which may lie beyond the border.
    pub fn bake_around(&mut self, jobs: &Jobs, cells: Rect) -> ChangedTiles {
        let bounds = self.grid.bounds;
        let regrounded = self.bake_cover(jobs, cells.grown(self.grid.stride).within(bounds).coarsened(TILE));
        let changed = cells.within(bounds).with(self.bake_lees(cells));
        ChangedTiles { regrounded, exposed: self.bake_shares(jobs, changed) }
    }

    /// Returns the fixtures that have one of these roles and reach beyond some cells.
    pub(super) fn outsiders(&self, cells: Rect, roles: &[Role]) -> impl Iterator<Item = &PlacedFixture> {
        let casting = self.fixtures.iter().flatten().filter(|placed| roles.contains(&placed.role()));
        casting.filter(move |placed| placed.reach.within(cells) != placed.reach)
    }

    pub fn turn_wind(&mut self, jobs: &Jobs, heading: Vec2) -> ChangedTiles {
        self.heading = Some(heading);
        self.bake_lees(self.grid.bounds);
        ChangedTiles { regrounded: Vec::new(), exposed: self.bake_shares(jobs, self.grid.bounds) }
    }
}
