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
    /// What `wake.glsl` reads. It is baked only when a wind needs it.
    pub wakes: TileMap<u32>,
    pub(super) has_wakes: bool,
    /// The way that the wind of the lees blows.
    pub(super) heading: Option<Vec2>,
    /// The same for the wakes, unless a fixture has changed since they were baked.
    wakes_heading: Option<Vec2>,
    /// Beyond a bounded field's border lies open ground, and not another page.
    pub(super) is_bounded: bool,
}

/// The maps that a step of weather needs.
#[derive(Clone, Copy)]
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
        let mut overhead = Self {
            grid,
            fixtures,
            grounds: TileMap::zeroed(tiles),
            covers: TileMap::zeroed(tiles),
            exposures: TileMap::filled(tiles, OPEN),
            lees: TileMap::zeroed(tiles),
            wakes: TileMap::zeroed(tiles),
            has_wakes: false,
            heading,
            wakes_heading: None,
            is_bounded,
        };
        overhead.bake_around(jobs, grid.bounds);
        overhead
    }

    /// Bakes all that depends on what stands in `cells`, which may lie beyond the border.
    pub fn bake_around(&mut self, jobs: &Jobs, cells: Rect) -> ChangedTiles {
        let bounds = self.grid.bounds;
        let regrounded = self.bake_cover(jobs, cells.grown(self.grid.stride).within(bounds).coarsened(TILE));
        let changed = cells.within(bounds).with(self.bake_lees(cells));
        self.wakes_heading = None;
        ChangedTiles { regrounded, exposed: self.bake_shares(jobs, changed), waked: Vec::new() }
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
