//! A resident page: its fixtures, its maps and its caps.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};

use super::moves::FixtureId;
use crate::error::Result;
use crate::graph::Frame;
use crate::snow::caps::{Caps, NewSnow};
use crate::snow::grid::Grid;
use crate::snow::scene::{ChangedTiles, Fixture, Overhead, PlacedFixture};
use crate::terrain::Terrain;

/// How a page differs from one that only the weather has worked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disturbance {
    #[default]
    None,
    /// It has tracks, which enough new snow will bury.
    Tracks,
    /// Snow has been taken from it or put on it, which no later fall undoes.
    Dug,
}

pub struct Page {
    pub key: IVec2,
    pub slot: usize,
    /// The page's own cells. Its overhead maps reach a little further.
    pub grid: Grid,
    pub overhead: Overhead,
    pub caps: Caps,
    pub disturbance: Disturbance,
    /// The sun that its part of the shade pool is true for.
    pub shaded_from: Option<Vec3>,
    /// This counts changes to its fixtures and their shares, so that maps baked before one can be told apart.
    pub revision: u64,
    /// The fixtures that have moved lately, and the ticks since one did. While one keeps moving, its lees and shares are
    /// baked only for each step of weather, which is all that needs them.
    pub(super) moving: BTreeSet<usize>,
    pub(super) still_ticks: u32,
    /// A fixture keeps its entry when it is removed, so that a shelter that moves reuses its place.
    pub(super) fixture_indices: BTreeMap<FixtureId, usize>,
}

impl Page {
    /// Returns a fixture that it has, with its index.
    pub fn fixture(&self, id: FixtureId) -> Option<(usize, &PlacedFixture)> {
        let index = *self.fixture_indices.get(&id)?;
        Some((index, self.overhead.fixtures[index].as_ref()?))
    }

    /// Judges how a fixture would stand on the page's ground.
    pub(super) fn placing(&self, terrain: &Terrain, fixture: Fixture) -> PlacedFixture {
        PlacedFixture::new(self.overhead.grid, terrain, fixture, self.overhead.fixtures.iter().flatten())
    }

    /// Adds, replaces or removes a fixture. Its cap gets the `new_snow`, or else keeps its own. If it fails,
    /// nothing has changed.
    pub(super) fn set_fixture(
        &mut self,
        frame: &mut Frame,
        id: FixtureId,
        placed: Option<PlacedFixture>,
        new_snow: Option<NewSnow>,
    ) -> Result<ChangedTiles> {
        let fixtures = &mut self.overhead.fixtures;
        let count = fixtures.len();
        let index = self.fixture_indices.get(&id).copied().unwrap_or(count);
        fixtures.resize(count.max(index + 1), None);
        let before = std::mem::replace(&mut fixtures[index], placed);
        let both = || before.iter().chain(&fixtures[index]);
        let outlines: Vec<[Vec2; 2]> =
            both().filter(|placed| !placed.fixture.bare).map(PlacedFixture::outline).collect();
        let mut reaches: Vec<_> = both().map(|placed| placed.reach).collect();
        let is_move = reaches.len() == 2;
        if outlines.is_empty() {
            self.caps.fitted.resize_with(fixtures.len(), Arc::default);
        } else if let Err(error) = self.caps.refit(frame, self.grid, fixtures, (index, &outlines), new_snow) {
            fixtures[index] = before;
            fixtures.truncate(count);
            return Err(error);
        }
        self.fixture_indices.insert(id, index);
        self.revision += 1;
        self.shaded_from = None;

        // After a short move, one bake serves both places.
        if let [old, new] = reaches[..]
            && !old.within(new).is_empty()
        {
            reaches = vec![old.with(new)];
        }
        let regrounded =
            reaches.into_iter().flat_map(|reach| self.overhead.bake_cover_around(frame.jobs(), reach)).collect();
        let keeps_moving = is_move && self.moving.contains(&index);
        if is_move {
            self.moving.insert(index);
            self.still_ticks = 0;
        }
        let exposed = if keeps_moving { Vec::new() } else { self.overhead.bake_stale(frame.jobs()) };
        Ok(ChangedTiles { regrounded, exposed, waked: Vec::new() })
    }
}
