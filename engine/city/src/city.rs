//! A finished plan, and the questions that a game asks about it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use glam::{IVec2, Vec2};

use crate::Palette;
use crate::plan::{ChunkIndex, Item, Plan, Street, chunks_under, nearest_on};

/// A hash of the source that builds chunks, so that a change to it makes their bakes stale.
const SOURCE_HASH: u64 = include!(concat!(env!("OUT_DIR"), "/source_hash"));

/// A plan that is ready to be streamed, as a [`Land`](firn_engine::world::Land).
pub struct City {
    pub(crate) plan: Plan,
    pub(crate) palette: Palette,
    pub(crate) index: ChunkIndex,
    /// A hash of all that its chunks are built from.
    pub(crate) stamp: u64,
}

impl City {
    /// Makes a city in the default palette, which is the one that `firn bake` uses.
    pub fn new(plan: Plan) -> Self {
        Self::with_palette(plan, Palette::default())
    }

    /// Makes a city in a game's own colours. Chunks that were cached for another plan or palette are baked again.
    pub fn with_palette(plan: Plan, palette: Palette) -> Self {
        Self { index: ChunkIndex::of(&plan), stamp: stamp(&plan, &palette), plan, palette }
    }

    /// Returns the plan that it was made from.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Returns its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Returns the folder for its baked chunks, within a game's cache folder.
    pub fn cache_in(&self, cache: &Path) -> PathBuf {
        cache.join("chunks").join(&self.plan.name)
    }

    /// Lists the chunks within its bounds.
    pub fn chunks(&self) -> Vec<IVec2> {
        chunks_under(self.plan.bounds[0], self.plan.bounds[1]).collect()
    }

    /// Returns the index of the building that stands on a spot. The ground under a canopy has none.
    pub fn building_at(&self, spot: Vec2) -> Option<usize> {
        self.index.building_at(&self.plan, spot)
    }

    /// Returns whether a spot is open water.
    pub fn is_water(&self, spot: Vec2) -> bool {
        self.index.is_water(&self.plan, spot)
    }

    /// Returns whether a spot lies between a street's kerbs.
    pub fn is_roadway(&self, spot: Vec2) -> bool {
        self.streets_by(spot).any(|(street, distance_m)| distance_m < street.half_width_m)
    }

    /// Returns the nearest of the streets that pass the spot's chunk.
    pub fn street_near(&self, spot: Vec2) -> Option<&Street> {
        self.streets_by(spot).min_by_key(|(_, distance_m)| (distance_m * 10.0) as u32).map(|(street, _)| street)
    }

    /// Returns the spot if it is dry, and otherwise the plan's start.
    pub fn ashore(&self, spot: Vec2) -> Vec2 {
        if self.is_water(spot) { self.plan.start } else { spot }
    }

    /// Lists the streets that pass the spot's chunk, each with the distance to its middle line.
    pub(crate) fn streets_by(&self, spot: Vec2) -> impl Iterator<Item = (&Street, f32)> {
        let streets = self.index.at(spot).filter_map(Item::street);
        streets.map(move |street| (&self.plan.streets[street], nearest_on(self.plan.line(street), spot).distance(spot)))
    }
}

/// Hashes what chunks are built from. The user's models are left to the plan's fingerprint, since they may be large.
fn stamp(plan: &Plan, palette: &Palette) -> u64 {
    let Plan { buildings, junctions, streets, lawns, waters, paths, rails, stairs, props, names, .. } = plan;
    let shapes =
        postcard::to_allocvec(&(buildings, junctions, streets, lawns, waters, paths, rails, stairs, props, names));
    let mut hasher = DefaultHasher::new();
    (SOURCE_HASH, plan.fingerprint, palette, shapes.ok()).hash(&mut hasher);
    for street in streets {
        street.name.hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use firn_engine::world::Land;

    use super::*;
    use crate::plan::GridLayout;

    fn village() -> Plan {
        Plan::generate(1, &GridLayout { half_size_m: 40.0, ..GridLayout::default() })
    }

    #[test]
    fn an_edited_plan_or_another_palette_makes_bakes_stale() {
        let stamp = |city: City| city.stamp(IVec2::ZERO);
        let mut edited = village();
        edited.props[0].at.x += 0.5;
        let repainted = Palette { paving: 0, ..Palette::default() };
        assert_eq!(stamp(City::new(village())), stamp(City::new(village())));
        assert_ne!(stamp(City::new(edited)), stamp(City::new(village())));
        assert_ne!(stamp(City::with_palette(village(), repainted)), stamp(City::new(village())));
    }

    #[test]
    fn a_shop_sign_is_spelt_in_plain_letters() {
        let baked = |sign| {
            let mut plan = village();
            plan.buildings.truncate(1);
            plan.buildings[0].kind = crate::plan::BuildingKind::Shop;
            let [min, max] = crate::plan::extent(plan.buildings[0].rings[0].iter().copied());
            let middle = min.midpoint(max);
            let city = City::with_palette(plan, Palette { shop_signs: [sign; 12], ..Palette::default() });
            postcard::to_allocvec(&city.build(chunks_under(middle, middle).next().unwrap()).picture).unwrap()
        };
        assert!(baked("Café 7") == baked("CAFE 7"));
        assert!(baked("Café 7") != baked(""));
    }
}
