//! The fixtures seen from straight above, as maps: the ground, the cover over it, and each
//! cell's shares of the weather.
//!
//! They are baked on the job system, not the GPU, because gameplay needs them in the same tick.
//! Every cell is a function of its surroundings alone, so baking a part equals baking the whole.

use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{Exposure, Ground, Span, TILE};
use glam::{IVec2, Vec2};

use super::cover::Rebaked;
use super::{OPEN, PlacedFixture, Role};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::{Grid, Tile, TileMap};

#[derive(Clone)]
pub struct Overhead {
    pub grid: Grid,
    /// A removed fixture leaves a gap, so that the others keep their indices.
    pub fixtures: Vec<Option<PlacedFixture>>,
    pub grounds: TileMap<Ground>,
    /// The topmost surface, and the open air under it if it overhangs.
    pub covers: TileMap<Span>,
    pub exposures: TileMap<Exposure>,
    /// All the tiles of open ground share these.
    pub(super) open: (Tile<Ground>, Tile<Span>),
    /// No cover has stood higher than this, in µm.
    pub(super) highest_um: i32,
    /// How deep in a lee each cell lies, up to 255.
    pub(super) lees: TileMap<u8>,
    /// What `wake.glsl` reads. It is baked only when a wind needs it.
    pub wakes: TileMap<u32>,
    pub(super) has_wakes: bool,
    /// The way that the wind of the lees blows.
    pub(super) heading: Option<Vec2>,
    /// The same for the wakes, unless a fixture has changed since they were baked.
    wakes_heading: Option<Vec2>,
    /// Beyond a bounded field's border lies open ground, and not another page.
    pub(super) is_bounded: bool,
    stale: Vec<Stale>,
}

/// Some cells whose cover has been baked since their lees and shares were.
#[derive(Clone)]
struct Stale {
    cells: Rect,
    /// These hold all whose ground changed.
    ground_cells: Rect,
}

/// The maps that a step of weather needs.
#[derive(Clone, Copy, PartialEq)]
pub struct WindMaps {
    pub heading: Vec2,
    /// Lying snow is blown about, so the wakes are needed as well as the lees.
    pub with_wakes: bool,
}

/// The tiles that a bake has changed.
#[derive(Default)]
pub struct ChangedTiles {
    /// These have new ground or cover.
    pub regrounded: Vec<IVec2>,
    /// These have new shares.
    pub exposed: Vec<IVec2>,
    /// These have new wakes.
    pub waked: Vec<IVec2>,
}

impl Overhead {
    /// Bakes all the maps, with the lees of a wind toward `heading`.
    pub fn new(
        jobs: &Jobs,
        grid: Grid,
        is_bounded: bool,
        fixtures: Vec<Option<PlacedFixture>>,
        heading: Option<Vec2>,
    ) -> Self {
        let tiles = grid.tiles();
        let open: (Tile<Ground>, Tile<Span>) = (Arc::new(Zeroable::zeroed()), Arc::new(Zeroable::zeroed()));
        let mut overhead = Self {
            grid,
            fixtures,
            grounds: TileMap::repeating(tiles, open.0.clone()),
            covers: TileMap::repeating(tiles, open.1.clone()),
            open,
            highest_um: 0,
            exposures: TileMap::filled(tiles, OPEN),
            lees: TileMap::zeroed(tiles),
            wakes: TileMap::zeroed(tiles),
            has_wakes: false,
            heading,
            wakes_heading: None,
            is_bounded,
            stale: Vec::new(),
        };
        overhead.bake_cover_around(jobs, grid.bounds);
        overhead.bake_stale(jobs);
        overhead
    }

    /// Bakes the ground and the cover that depend on what stands in `cells`, which may lie beyond the border, and returns
    /// the tiles that changed. The lees and shares are out of date until [`Self::bake_stale`].
    pub fn bake_cover_around(&mut self, jobs: &Jobs, cells: Rect) -> Vec<IVec2> {
        let Rebaked { tiles, ground_cells } =
            self.bake_cover(jobs, cells.grown(self.grid.stride).within(self.grid.bounds).coarsened(TILE));
        self.wakes_heading = None;
        match self.stale.iter_mut().find(|stale| !stale.cells.within(cells).is_empty()) {
            Some(stale) => {
                *stale = Stale { cells: stale.cells.with(cells), ground_cells: stale.ground_cells.with(ground_cells) }
            }
            None => self.stale.push(Stale { cells, ground_cells }),
        }
        tiles
    }

    /// Bakes the lees and the shares that are out of date, and returns the tiles whose shares changed.
    pub fn bake_stale(&mut self, jobs: &Jobs) -> Vec<IVec2> {
        let stale = std::mem::take(&mut self.stale);
        let changed: Vec<_> = stale.iter().map(|stale| stale.ground_cells.with(self.bake_lees(stale.cells))).collect();
        changed.into_iter().flat_map(|cells| self.bake_shares(jobs, cells)).collect()
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Makes all the ground open, until the cover is next baked. It is for benchmarks.
    pub fn forget_cover(&mut self) {
        self.grounds = TileMap::repeating(self.grid.tiles(), self.open.0.clone());
        self.covers = TileMap::repeating(self.grid.tiles(), self.open.1.clone());
    }

    /// Returns the fixtures that have one of these roles and reach beyond some cells.
    pub(super) fn outsiders(&self, cells: Rect, roles: &[Role]) -> impl Iterator<Item = &PlacedFixture> {
        let casting = self.fixtures.iter().flatten().filter(|placed| roles.contains(&placed.role()));
        casting.filter(move |placed| placed.reach.within(cells) != placed.reach)
    }

    /// Returns whether anything stood in the way of the last wind whose wakes were baked.
    pub fn has_wakes(&self) -> bool {
        self.has_wakes
    }

    pub fn has_wind(&self, WindMaps { heading, with_wakes }: WindMaps) -> bool {
        self.heading == Some(heading) && (!with_wakes || self.wakes_heading == Some(heading))
    }

    /// Bakes those of a wind's maps that it lacks.
    pub fn turn_wind(&mut self, jobs: &Jobs, WindMaps { heading, with_wakes }: WindMaps) -> ChangedTiles {
        let mut changed = ChangedTiles::default();
        if self.heading.replace(heading) != Some(heading) {
            let cells = self.bake_lees(self.grid.bounds);
            changed.exposed = self.bake_shares(jobs, cells);
        }
        if with_wakes && self.wakes_heading.replace(heading) != Some(heading) {
            changed.waked = self.bake_wakes(jobs, heading);
        }
        changed
    }
}
