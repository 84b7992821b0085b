//! What needs the buildings and streets to be in place: fronts, signals, props and the start.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::PlanBuilder;
use super::elements::Tags;
use crate::plan::{
    Building, BuildingKind, ChunkIndex, Item, Plan, Prop, ShopSign, Side, Thing, edges, is_inside, nearest_on,
};

/// A wall that has a street this far before it, or nearer, is a front.
const FRONTAGE_M: f32 = 9.0;
/// No lamp is placed this near to one that the map has.
const LIT_M: f32 = 22.0;
const SIGNAL_M: f32 = 25.0;
/// The player starts at least this far from water.
const SHORE_M: f32 = 0.8;

/// Answers questions about a spot.
pub struct SpotQueries<'a> {
    pub plan: &'a Plan,
    pub index: &'a ChunkIndex,
}

impl PlanBuilder<'_> {
    pub(super) fn add_things(&mut self) -> Result<(), String> {
        let index = ChunkIndex::of(&self.plan);
        let around = SpotQueries { plan: &self.plan, index: &index };
        let sides_of = |building: &Building| {
            edges(&building.rings[0]).map(|edge| around.side(edge, building.height_m)).collect::<Vec<_>>()
        };
        let with_parts =
            |building: &Building| (sides_of(building), building.parts.iter().map(sides_of).collect::<Vec<_>>());
        let sides: Vec<_> = self.plan.buildings.iter().map(with_parts).collect();
        let mut mapped = Vec::new();
        let mut signals = Vec::new();
        let mut shops = Vec::new();
        let mut indoors = 0;
        for (&node, tags) in self.elements.nodes.iter().filter(|(_, tags)| !tags.is_underground()) {
            let Some(at) = self.spot(node).filter(|&at| self.is_within(at)) else { continue };
            let Some(thing) = thing_of(tags) else {
                if tags.is("highway", &["traffic_signals"]) {
                    signals.extend(around.crossroads_near(at));
                }
                if let Some(text) = shop_name(tags) {
                    shops.extend(around.building_at(at).map(|building| (building, ShopSign { text, near: at })));
                }
                continue;
            };
            let (at, facing) = around.off_the_road(at);
            if around.is_open_ground(at) {
                mapped.push(Prop::on_pavement(thing, at, facing));
            } else {
                indoors += 1;
            }
        }
        self.skip("lamps, trees and the like inside buildings or in water", indoors);
        let plan = &mut self.plan;
        for (building, (sides, parts_sides)) in plan.buildings.iter_mut().zip(sides) {
            building.sides = sides;
            for (part, sides) in building.parts.iter_mut().zip(parts_sides) {
                part.sides = sides;
            }
        }
        for junction in signals {
            plan.junctions[junction].has_signal = true;
        }
        for (index, sign) in shops {
            let building = &mut plan.buildings[index];
            if let Some(part) = building.parts.iter_mut().find(|part| is_inside(&part.rings, sign.near)) {
                open_shop(part, sign.clone());
            }
            open_shop(building, sign);
        }

        plan.furnish(&mut Rng::with_seed(0), false);
        let placed = std::mem::replace(&mut plan.props, mapped);
        let parked = std::mem::take(&mut plan.parked);
        let index = ChunkIndex::of(plan);
        let around = SpotQueries { plan, index: &index };
        let is_wanted = |prop: &Prop| {
            let is_lamp_near = |item| {
                let Item::Prop(other) = item else { return false };
                plan.props[other].thing == Thing::Lamp && plan.props[other].at.distance(prop.at) < LIT_M
            };
            (prop.thing == Thing::Manhole || around.is_free(prop.at))
                && !(prop.thing == Thing::Lamp && index.around(prop.at, LIT_M).into_iter().any(is_lamp_near))
        };
        let placed: Vec<_> = placed.into_iter().filter(is_wanted).collect();
        let is_clear =
            |end: Vec2| around.building_at(end).is_none() && around.kerbs(end).filter(|kerb| kerb.0 < 0.0).count() == 1;
        let parked = parked
            .into_iter()
            .filter(|car| [-2.5, 2.5].iter().all(|&on_m| is_clear(car.at + car.facing * on_m)))
            .collect();
        plan.start = around.start().ok_or("it has no dry ground within its bounds")?;
        plan.parked = parked;
        plan.props.extend(placed);
        Ok(())
    }
}

/// Returns a shop's name, or else its trade.
fn shop_name(tags: &Tags) -> Option<String> {
    let trades = ["cafe", "restaurant", "bar", "pub", "fast_food", "pharmacy", "bank", "ice_cream", "cinema"];
    let trade =
        tags.get("shop").filter(|_| tags.has("shop")).or(tags.get("amenity").filter(|trade| trades.contains(trade)))?;
    Some(tags.get("name").map_or_else(|| trade.replace('_', " ").replace("yes", "shop"), str::to_owned))
}

fn open_shop(building: &mut Building, sign: ShopSign) {
    if building.kind == BuildingKind::House {
        building.kind = BuildingKind::Shop;
    }
    building.signs.get_or_insert_default().push(sign);
}

fn thing_of(tags: &Tags) -> Option<Thing> {
    let tree = if tags.is("leaf_type", &["needleleaved"]) { Thing::Fir } else { Thing::Tree };
    let known = [
        ("highway", "street_lamp", Thing::Lamp),
        ("natural", "tree", tree),
        ("amenity", "bench", Thing::Bench),
        ("amenity", "waste_basket", Thing::Bin),
        ("amenity", "post_box", Thing::PostBox),
        ("emergency", "fire_hydrant", Thing::Hydrant),
        ("amenity", "bicycle_parking", Thing::Bicycle),
        ("amenity", "recycling", Thing::Skip),
        ("amenity", "waste_disposal", Thing::Skip),
        ("barrier", "bollard", Thing::Bollard),
        ("natural", "shrub", Thing::Bush),
        ("playground", "swing", Thing::Swing),
    ];
    known.into_iter().find(|(key, value, _)| tags.is(key, &[value])).map(|(.., thing)| thing)
}

impl SpotQueries<'_> {
    fn building_at(&self, spot: Vec2) -> Option<usize> {
        self.index.building_at(self.plan, spot)
    }

    fn is_open_ground(&self, spot: Vec2) -> bool {
        self.building_at(spot).is_none() && !self.index.is_water(self.plan, spot)
    }

    /// Lists, for each street near by, how far a spot is outside its kerb, and the way out from its middle.
    fn kerbs(&self, spot: Vec2) -> impl Iterator<Item = (f32, Vec2)> {
        self.index.at(spot).filter_map(move |item| {
            let index = item.street()?;
            let line = self.plan.line(index);
            let out = spot - nearest_on(line, spot);
            Some((
                out.length() - self.plan.streets[index].half_width_m,
                out.normalize_or((line[1] - line[0]).normalize().perp()),
            ))
        })
    }

    pub fn is_free(&self, spot: Vec2) -> bool {
        self.is_open_ground(spot) && self.kerbs(spot).all(|(outside_m, _)| outside_m > 0.2)
    }

    /// Returns where a thing stands and the way that it faces. Our streets are not as wide as the real ones, so a thing
    /// may have to step back. It faces the nearest.
    fn off_the_road(&self, spot: Vec2) -> (Vec2, Vec2) {
        let nearest = self.kerbs(spot).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or((spot, Vec2::Y), |(outside_m, out)| (spot + out * (0.5 - outside_m).max(0.0), -out))
    }

    fn side(&self, [from, to]: [Vec2; 2], height_m: f32) -> Side {
        let before = |out_m: f32| from.midpoint(to) + (to - from).normalize().perp() * out_m;
        match self.building_at(before(0.6)) {
            Some(other) if self.plan.buildings[other].height_m > height_m - 6.0 => Side::Party,
            None if from.distance(to) > 2.5
                && [0.4, 0.7, 1.0]
                    .iter()
                    .any(|share| self.kerbs(before(FRONTAGE_M * share)).any(|kerb| kerb.0 < 0.0)) =>
            {
                Side::Front
            }
            _ => Side::Back,
        }
    }

    fn crossroads_near(&self, spot: Vec2) -> Option<usize> {
        let streets = self.index.around(spot, SIGNAL_M).into_iter().filter_map(Item::street);
        let distance_m = |junction: &usize| self.plan.junctions[*junction].at.distance(spot);
        let ends = streets
            .flat_map(|index| self.plan.streets[index].ends)
            .filter(|end| self.plan.junctions[*end].streets.len() > 2 && distance_m(end) < SIGNAL_M);
        ends.min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
    }

    /// Picks a start near the middle, before a long front on a real street that the camera sees. Failing that, any dry
    /// ground.
    fn start(&self) -> Option<Vec2> {
        let [min, max] = self.plan.bounds;
        let plan = self.plan;
        let is_open = |spot: Vec2, out_m: f32| {
            spot.cmpge(min).all() && spot.cmple(max).all() && self.building_at(spot + out_m).is_none()
        };
        let is_dry = |spot: &Vec2| {
            let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
            around.iter().all(|&aside| !self.index.is_water(plan, spot + aside * SHORE_M))
        };
        let is_on_real_street = |spot: Vec2| {
            let is_beside = |index: usize| {
                plan.streets[index].traffic > 0.2 && nearest_on(plan.line(index), spot).distance(spot) < 10.0
            };
            self.index.at(spot).filter_map(Item::street).any(is_beside)
        };
        let fronts = plan.buildings.iter().flat_map(|building| edges(&building.rings[0]).zip(&building.sides));
        let fronts = fronts.filter(|([from, to], side)| **side == Side::Front && from.distance(*to) > 8.0);
        let doorsteps = fronts.map(|([from, to], _)| from.midpoint(to) + (to - from).normalize().perp() * 2.0);
        let is_fine = |spot: &Vec2| (0..8).all(|index| is_open(*spot, index as f32 * 3.5)) && is_on_real_street(*spot);
        let nearest =
            doorsteps.filter(is_fine).filter(is_dry).min_by_key(|spot| spot.distance(min.midpoint(max)) as u32);
        let outward = (0..=50).map(|index| min.midpoint(max).lerp(max, index as f32 / 50.0));
        let on_streets = plan.junctions.iter().map(|junction| junction.at);
        let anywhere =
            (0..=50).flat_map(|z| (0..=50).map(move |x| min + (max - min) * vec2(x as f32, z as f32) / 50.0));
        let mut others = outward.chain(on_streets).chain(anywhere).filter(is_dry);
        // If a building fills the bounds, the corner is as near to the outside as can be.
        nearest.or_else(|| others.find(|&spot| is_open(spot, 0.0))).or(Some(max).filter(is_dry))
    }
}
