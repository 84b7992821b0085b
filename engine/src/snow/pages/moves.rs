//! The fixtures that have been added, moved or removed, so that a page that arrives later has them too.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3Swizzles};

use crate::snow::grid::Paging;
use crate::snow::scene::{Fixture, LEE_HEIGHTS};
use crate::terrain::Terrain;

/// A fixture affects a page from this far off, besides the length of its lee.
const REACH_M: f32 = 2.0;
/// The drift behind a porous fence is this many of its heights long.
const FENCE_DRIFT_HEIGHTS: f32 = 30.0;

/// Names a fixture in every page that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FixtureId {
    /// This is the index that the field's user knows it by.
    Index(usize),
    /// This is the number that a world's land gave it.
    Shelter(u64),
}

#[derive(Clone, Default)]
pub struct FixtureMoves {
    /// Each fixture's last move has its number, and the fixture unless that was a removal.
    latest: BTreeMap<FixtureId, (u64, Option<Fixture>)>,
    count: u64,
}

impl FixtureMoves {
    pub fn record(&mut self, id: FixtureId, fixture: Option<Fixture>) {
        self.count += 1;
        self.latest.insert(id, (self.count, fixture));
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn has_moved(&self, id: FixtureId) -> bool {
        self.latest.contains_key(&id)
    }

    pub fn is_removed(&self, id: FixtureId) -> bool {
        matches!(self.latest.get(&id), Some((_, None)))
    }

    /// Returns the fixtures that have moved since the count was `seen`.
    pub fn since(&self, seen: u64) -> impl Iterator<Item = (FixtureId, Option<&Fixture>)> {
        let later = self.latest.iter().filter(move |(_, (number, _))| *number > seen);
        later.map(|(&id, (_, fixture))| (id, fixture.as_ref()))
    }
}

/// Returns a fixture as a page should hold it. Only the page under its middle gathers its cap, the
/// pages around have it bare, and those that it cannot affect do without.
pub fn version_for(paging: Paging, terrain: &Terrain, key: IVec2, fixture: &Fixture) -> Option<Fixture> {
    let bounds = fixture.bounds();
    if paging.page_under(paging.grid.nearest_cell(bounds.centre().xz())) == key {
        return Some(fixture.clone());
    }
    let heights = if fixture.porosity > 0.0 { FENCE_DRIFT_HEIGHTS } else { LEE_HEIGHTS };
    let reach_m = REACH_M + terrain.flattened(bounds.centre().with_y(bounds.max.y)).y.max(0.0) * heights;
    let reached = paging.page_grid(key).cells_between(bounds.min.xz() - reach_m, bounds.max.xz() + reach_m);
    (!reached.is_empty()).then(|| fixture.clone().bare())
}
