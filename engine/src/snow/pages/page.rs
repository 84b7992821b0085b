//! A resident page: its fixtures, its maps and its caps.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};

use super::moves::FixtureId;
use crate::error::Result;
use crate::graph::Frame;
use crate::snow::caps::Caps;
use crate::snow::grid::Grid;
use crate::snow::scene::{ChangedTiles, Fixture, Overhead, PlacedFixture};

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
    /// This counts changes to its fixtures, so that maps baked before one can be told apart.
    pub revision: u64,
    /// A fixture keeps its entry when it is removed, so that a shelter that moves reuses its place.
    pub(super) fixture_indices: BTreeMap<FixtureId, usize>,
}

impl Page {
    /// Stands a fixture in the page, with a bare cap that is as warm as the air. If it fails, nothing has changed.
    pub(super) fn add(
        &mut self,
        frame: &mut Frame,
        id: FixtureId,
        fixture: Fixture,
        air_c: f32,
    ) -> Result<ChangedTiles> {
        let fixtures = &mut self.overhead.fixtures;
        let placed = PlacedFixture::new(self.overhead.grid, fixture, fixtures.iter().flatten());
        let count = fixtures.len();
        // Caps lie in the order of their fixtures, so only a bare one can go back among the others.
        let index = self.fixture_indices.get(&id).copied().filter(|_| placed.fixture.bare).unwrap_or(count);
        fixtures.resize(count.max(index + 1), None);
        fixtures[index] = Some(placed.clone());
        if let Err(error) = self.caps.replace(frame, self.grid, fixtures, (index, &placed), air_c) {
            fixtures[index] = None;
            fixtures.truncate(count);
            return Err(error);
        }
        self.fixture_indices.insert(id, index);
        self.revision += 1;
        Ok(self.overhead.bake_around(frame.jobs(), placed.reach))
    }

    /// Takes away a fixture, if the page has it. If it fails, nothing has changed.
    pub(super) fn remove(&mut self, frame: &mut Frame, id: FixtureId) -> Result<ChangedTiles> {
        let fixtures = &mut self.overhead.fixtures;
        let taken = self.fixture_indices.get(&id).and_then(|&index| Some((index, fixtures[index].take()?)));
        let Some((index, placed)) = taken else { return Ok(ChangedTiles::default()) };
        if let Err(error) = self.caps.replace(frame, self.grid, fixtures, (index, &placed), 0.0) {
            fixtures[index] = Some(placed);
            return Err(error);
        }
        self.revision += 1;
        Ok(self.overhead.bake_around(frame.jobs(), placed.reach))
    }
}
