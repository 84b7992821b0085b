//! What of a plan lies over each chunk.

use std::collections::HashMap;

use firn_engine::world::CHUNK_M;
use glam::{IVec2, Vec2};

use super::{Outline, Parked, Plan, Thing, extent, is_inside};

/// Stoops, awnings and branches reach this far beyond what the plan says.
const OVERHANG_M: f32 = 3.0;
/// Traffic sweeps this far from the middle of a street.
const LANES_M: f32 = 2.27;

/// A place in one of a plan's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Building(usize),
    Street(usize),
    Lawn(usize),
    Path(usize),
    Stairs(usize),
    Prop(usize),
    Parked(usize),
    Water(usize),
    Rail(usize),
}

impl Item {
    pub fn street(self) -> Option<usize> {
        if let Self::Street(index) = self { Some(index) } else { None }
    }
}

pub struct ChunkIndex(HashMap<IVec2, Vec<Item>>);

impl ChunkIndex {
    pub fn of(plan: &Plan) -> Self {
        let mut chunks = HashMap::<_, Vec<_>>::new();
        let mut enter = |item: Item, spots: &[Vec2], reach_m: f32| {
            let [min, max] = extent(spots.iter().copied());
            for chunk in chunks_under(min - reach_m, max + reach_m) {
                chunks.entry(chunk).or_default().push(item);
            }
        };
        for (index, building) in plan.buildings.iter().enumerate() {
            enter(Item::Building(index), &building.rings[0], OVERHANG_M);
        }
        for (index, street) in plan.streets.iter().enumerate() {
            enter(Item::Street(index), &plan.line(index), street.half_width_m + OVERHANG_M);
        }
        for (index, lawn) in plan.lawns.iter().enumerate() {
            enter(Item::Lawn(index), &lawn[0], 0.0);
        }
        for (index, path) in plan.paths.iter().enumerate() {
            enter(Item::Path(index), path, OVERHANG_M);
        }
        for (index, stairs) in plan.stairs.iter().enumerate() {
            enter(Item::Stairs(index), &[stairs.foot, stairs.head], stairs.landing_m.length() + stairs.width_m);
        }
        for (index, prop) in plan.props.iter().enumerate() {
            let (ahead_m, reach_m) = match prop.thing {
                Thing::Fence(length_m) | Thing::Hedge(length_m) | Thing::Wall(length_m) => (length_m, OVERHANG_M),
                Thing::Model(model) => (0.0, plan.models[model].model.bounds().size().length() + 1.0),
                _ => (0.0, OVERHANG_M),
            };
            enter(Item::Prop(index), &[prop.at, prop.at + prop.facing * ahead_m], reach_m);
        }
        for (index, water) in plan.waters.iter().enumerate() {
            enter(Item::Water(index), &water[0], OVERHANG_M);
        }
        for (index, rail) in plan.rails.iter().enumerate() {
            enter(Item::Rail(index), rail, OVERHANG_M);
        }
        let mut index = Self(chunks);
        for (number, car) in plan.parked.iter().enumerate() {
            if index.has_room_for(plan, car) {
                for chunk in chunks_under(car.at - OVERHANG_M, car.at + OVERHANG_M) {
                    index.0.entry(chunk).or_default().push(Item::Parked(number));
                }
            }
        }
        index
    }

    /// Returns whether a car would be clear of the lanes, and of the cars that are entered already.
    fn has_room_for(&self, plan: &Plan, car: &Parked) -> bool {
        let outline = car.make.outline(car.at, car.facing);
        let is_in_the_way = |item| match item {
            Item::Parked(other) => {
                let Parked { make, at, facing } = plan.parked[other];
                outline.overlaps(make.outline(at, facing))
            }
            Item::Street(street) => outline.overlaps(Outline::of_line(plan.line(street), LANES_M)),
            _ => false,
        };
        !chunks_under(car.at - OVERHANG_M, car.at + OVERHANG_M).flat_map(|chunk| self.over(chunk)).any(is_in_the_way)
    }

    /// Estimates how many entries it would hold for a plan's buildings, streets, lawns, waters and paths, which may be
    /// of any size.
    pub fn entries_for(plan: &Plan) -> u64 {
        let areas = plan.buildings.iter().map(|building| &building.rings).chain(&plan.lawns).chain(&plan.waters);
        let lines =
            (0..plan.streets.len()).map(|index| plan.line(index)).chain(plan.paths.iter().chain(&plan.rails).copied());
        let extents = areas.map(|rings| extent(rings[0].iter().copied())).chain(lines.map(extent));
        extents.map(|[min, max]| ((max - min) / CHUNK_M + 1.0).as_u64vec2().element_product()).sum()
    }

    pub fn over(&self, chunk: IVec2) -> impl Iterator<Item = Item> {
        self.0.get(&chunk).into_iter().flatten().copied()
    }

    pub fn at(&self, spot: Vec2) -> impl Iterator<Item = Item> {
        self.over((spot / CHUNK_M).floor().as_ivec2())
    }

    /// Returns the building that stands on a spot. The ground under a canopy has none.
    pub fn building_at(&self, plan: &Plan, spot: Vec2) -> Option<usize> {
        let buildings =
            self.at(spot).filter_map(|item| if let Item::Building(index) = item { Some(index) } else { None });
        let mut standing = buildings.filter(|&index| plan.buildings[index].clearance_m == 0.0);
        standing.find(|&index| is_inside(&plan.buildings[index].rings, spot))
    }

    pub fn is_water(&self, plan: &Plan, spot: Vec2) -> bool {
        self.at(spot).any(|item| matches!(item, Item::Water(index) if is_inside(&plan.waters[index], spot)))
    }

    /// Returns all that may be within reach of a spot, each once and in order.
    pub fn around(&self, spot: Vec2, reach_m: f32) -> Vec<Item> {
        let mut items: Vec<_> =
            chunks_under(spot - reach_m, spot + reach_m).flat_map(|chunk| self.over(chunk)).collect();
        items.sort_unstable();
        items.dedup();
        items
    }
}

/// Lists the chunks under a rectangle.
pub fn chunks_under(min: Vec2, max: Vec2) -> impl Iterator<Item = IVec2> {
    let [first, last] = [min, max].map(|corner| (corner / CHUNK_M).floor().as_ivec2());
    (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
}
