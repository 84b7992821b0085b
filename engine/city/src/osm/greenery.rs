//! Hedges, walls and woods, and the things that fill a map's courts and back lots where it is silent.

use std::collections::HashSet;

use fastrand::Rng;
use glam::{IVec2, Vec2, vec2};

use super::PlanBuilder;
use super::elements::Tags;
use super::things::SpotQueries;
use crate::plan::{ChunkIndex, Item, Prop, Side, Thing, edges, extent, is_inside, nearest_on};

/// No square of this width gets a second thing.
const ROOM_M: f32 = 2.5;
/// Nothing is put this near to a path, a rail or the start.
const PASSAGE_M: f32 = 1.6;
const LONGEST_PIECE_M: f32 = 4.0;
const TREE_ROW_M: f32 = 7.0;
const BACK_LOT_M: f32 = 7.0;
/// Past this many tries, the rest of a huge map goes without.
const MAX_TRIES: usize = 200_000;

/// Finds room for things.
struct Planter<'a> {
    around: SpotQueries<'a>,
    taken: HashSet<IVec2>,
    tries: usize,
    rng: Rng,
    props: Vec<Prop>,
}

impl PlanBuilder<'_> {
    pub(super) fn add_greenery(&mut self) {
        let index = ChunkIndex::of(&self.plan);
        let taken = self.plan.props.iter().map(|prop| square_under(prop.at)).collect();
        let around = SpotQueries { plan: &self.plan, index: &index };
        let mut planter = Planter { around, taken, tries: 0, rng: Rng::with_seed(1), props: Vec::new() };
        for way in self.elements.ways.values().filter(|way| way.tags.has("barrier") || way.tags.has("natural")) {
            for line in self.lines_of(&way.nodes) {
                for pair in line.windows(2) {
                    planter.line(&way.tags, [pair[0], pair[1]]);
                }
            }
        }
        for area in self.areas(|tags| planting(tags).is_some()) {
            for (rings, (spacing_m, things)) in
                area.shapes.iter().flat_map(|rings| Some(rings).zip(planting(&area.tags)))
            {
                planter.scatter(rings, spacing_m, things);
            }
        }
        planter.back_lots();
        let props = planter.props;
        self.plan.props.extend(props);
    }
}

/// Returns how far apart things stand in an area, and what they are.
fn planting(tags: &Tags) -> Option<(f32, &'static [Thing])> {
    if tags.is("natural", &["wood"]) || tags.is("landuse", &["forest"]) {
        let is_evergreen = tags.is("leaf_type", &["needleleaved"]);
        Some((6.0, if is_evergreen { &[Thing::Fir] } else { &[Thing::Tree, Thing::Tree, Thing::Fir] }))
    } else if tags.is("natural", &["scrub"]) {
        Some((3.0, &[Thing::Bush]))
    } else if tags.is("leisure", &["playground"]) {
        Some((8.0, &[Thing::Swing, Thing::Swing, Thing::Bench]))
    } else if tags.is("leisure", &["park", "garden"]) || tags.is("landuse", &["cemetery"]) {
        Some((13.0, &[Thing::Tree, Thing::Tree, Thing::Fir, Thing::Bush, Thing::Bush]))
    } else {
        None
    }
}

fn square_under(spot: Vec2) -> IVec2 {
    (spot / ROOM_M).floor().as_ivec2()
}

impl Planter<'_> {
    fn is_clear(&mut self, spot: Vec2) -> bool {
        let SpotQueries { plan, index } = self.around;
        self.tries += 1;
        let is_in_the_way = |item| match item {
            Item::Path(path) => nearest_on(plan.paths[path], spot).distance(spot) < PASSAGE_M,
            Item::Rail(rail) => nearest_on(plan.rails[rail], spot).distance(spot) < PASSAGE_M * 2.0,
            Item::Street(street) => {
                nearest_on(plan.line(street), spot).distance(spot) < plan.streets[street].half_width_m + PASSAGE_M * 1.3
            }
            _ => false,
        };
        self.tries < MAX_TRIES
            && spot == spot.clamp(plan.bounds[0], plan.bounds[1])
            && spot.distance(plan.start) > PASSAGE_M * 2.0
            && self.around.is_free(spot)
            && !index.at(spot).any(is_in_the_way)
    }

    fn try_at(&mut self, thing: Thing, at: Vec2, facing: Vec2) {
        let reach_m = if matches!(thing, Thing::Shed | Thing::Swing | Thing::Fir) { 1.3 } else { 0.5 };
        let ways = [facing, -facing, facing.perp(), -facing.perp()];
        if !self.taken.contains(&square_under(at)) && ways.into_iter().all(|way| self.is_clear(at + way * reach_m)) {
            self.taken.insert(square_under(at));
            self.props.push(Prop::on_pavement(thing, at, facing));
        }
    }

    fn line(&mut self, tags: &Tags, [from, to]: [Vec2; 2]) {
        let (along, length_m) = (to - from).normalize_and_length();
        let is_tree_row = tags.is("natural", &["tree_row"]);
        let count = (length_m / if is_tree_row { TREE_ROW_M } else { LONGEST_PIECE_M }).ceil();
        let piece_m = length_m / count;
        let thing = match tags.get("barrier") {
            _ if is_tree_row => Thing::Tree,
            Some("hedge") => Thing::Hedge(piece_m),
            Some("wall" | "city_wall") => Thing::Wall(piece_m),
            Some("fence" | "railing") => Thing::Fence(piece_m),
            _ => return,
        };
        for at in (0..count as u32).map(|index| from + along * piece_m * index as f32) {
            if self.tries >= MAX_TRIES {
                return;
            } else if is_tree_row {
                self.try_at(thing, at, along);
            } else if [0.1, 0.5, 0.9].into_iter().all(|share| self.is_clear(at + along * piece_m * share)) {
                self.props.push(Prop::on_pavement(thing, at, along));
            }
        }
    }

    /// Tries one of some things in each square of a grid over a shape, unless the map has put its own there.
    fn scatter(&mut self, rings: &crate::plan::Rings, spacing_m: f32, things: &[Thing]) {
        let [min, max] = extent(rings[0].iter().copied());
        let [min, max] = [min.max(self.around.plan.bounds[0]), max.min(self.around.plan.bounds[1])];
        let counts = ((max - min) / spacing_m).ceil().as_ivec2();
        for square in (0..counts.y).flat_map(|z| (0..counts.x).map(move |x| IVec2::new(x, z))) {
            self.tries += 1;
            if self.tries >= MAX_TRIES {
                return;
            }
            let at = min + (square.as_vec2() + 0.15 + vec2(self.rng.f32(), self.rng.f32()) * 0.7) * spacing_m;
            let SpotQueries { plan, index } = self.around;
            let is_mapped_near =
                |item| matches!(item, Item::Prop(prop) if plan.props[prop].at.distance(at) < spacing_m * 0.7);
            if is_inside(rings, at) && !index.at(at).any(is_mapped_near) {
                let thing = things[self.rng.usize(..things.len())];
                self.try_at(thing, at, Vec2::Y);
            }
        }
    }

    /// Puts bins and bicycles along the backs of buildings, and sheds and trees further out.
    fn back_lots(&mut self) {
        let near = [
            Thing::Skip,
            Thing::Bin,
            Thing::Bicycle,
            Thing::Bicycle,
            Thing::Crate,
            Thing::Barrel,
            Thing::Bench,
            Thing::Bush,
        ];
        let far = [Thing::Tree, Thing::Tree, Thing::Fir, Thing::Bush, Thing::Shed, Thing::Swing];
        for building in self.around.plan.buildings.iter().filter(|building| building.clearance_m == 0.0) {
            let walls = building.rings.iter().flat_map(|ring| edges(ring)).enumerate();
            for (_, [from, to]) in
                walls.filter(|(index, _)| building.sides.get(*index).is_none_or(|&side| side == Side::Back))
            {
                let out = (to - from).normalize_or_zero().perp();
                for _ in 0..(from.distance(to) / BACK_LOT_M + self.rng.f32() * 0.6) as u32 {
                    let (things, out_m) =
                        if self.rng.f32() < 0.65 { (&near[..], 0.8) } else { (&far[..], 3.5 + self.rng.f32() * 3.0) };
                    let thing = things[self.rng.usize(..things.len())];
                    let at = from.lerp(to, 0.1 + self.rng.f32() * 0.8) + out * out_m;
                    self.try_at(thing, at, out);
                }
            }
        }
    }
}
