//! A map's rivers, lakes and sea.

use glam::{IVec2, Vec2};

use super::elements::Tags;
use super::rings::{Line, join};
use super::{PlanBuilder, heights};
use crate::build::polygon::{area_m2, strip, thick_line, within, without};
use crate::plan::{Rings, extent, is_inside, nearest_on, rectangle};

/// Water runs on this far past the bounds, so that it does not end in view.
const MARGIN_M: f32 = 120.0;
/// A shore that stops this near to the edge of the map was cut off there.
const CUT_OFF_M: f32 = 100.0;
/// A bridge is this much wider than its roadway, on each side.
const FOOTWAY_M: f32 = 2.4;
/// Half the width of a footbridge or a pier.
const WALKWAY_M: f32 = 1.5;
const TILE_M: f32 = 256.0;
/// This many nodes of buildings and streets are enough to tell land from water.
const MAX_LANDMARKS: usize = 2000;

impl PlanBuilder<'_> {
    /// Call it once the streets and paths are in the plan, since they bridge the water.
    pub(super) fn add_water(&mut self) {
        let mut water = Vec::<Rings>::new();
        for area in self.areas(is_water_area) {
            // An extract holds only the part of a long river's bank that lies within it.
            let cut_off = self.water_beside(&area.loose_edges, false);
            let is_lost = area.shapes.is_empty() && cut_off.is_empty();
            self.skip("waters whose shores are incomplete", usize::from(is_lost));
            water.extend(area.shapes.into_iter().chain(cut_off));
        }
        let coast = self.lines_where(|tags| tags.is("natural", &["coastline"]));
        let coast: Vec<_> = join(&coast).into_iter().map(|(_, chain)| chain).collect();
        let sea = self.water_beside(&coast, true);
        self.skip("waters whose shores are incomplete", usize::from(sea.is_empty() && !coast.is_empty()));
        water.extend(sea);

        let rings = [water.concat(), self.streams_outside(&water)].concat();
        if !rings.is_empty() {
            let open_water = without(&within(&rings, &self.surroundings()).concat(), &self.bridges());
            self.plan.waters = open_water.iter().flat_map(in_tiles).collect();
        }
    }

    fn surroundings(&self) -> Rings {
        vec![rectangle(self.plan.bounds[0] - MARGIN_M, self.plan.bounds[1] + MARGIN_M)]
    }

    fn lines_where(&self, is_wanted: impl Fn(&Tags) -> bool) -> Vec<Line> {
        let ways = self.elements.ways.values().filter(|way| is_wanted(&way.tags));
        ways.flat_map(|way| self.lines_of(&way.nodes)).collect()
    }

    /// Returns the outlines of waterways that are mapped only as lines.
    fn streams_outside(&self, water: &[Rings]) -> Vec<Vec<Vec2>> {
        let mut outlines = Vec::new();
        for way in self.elements.ways.values().filter(|way| is_open_and_wet(&way.tags)) {
            let usual_width_m = match way.tags.get("waterway") {
                Some("river") => 12.0,
                Some("canal") => 8.0,
                Some("stream") => 2.0,
                _ => continue,
            };
            let width_m = way.tags.get("width").and_then(heights::metres).unwrap_or(usual_width_m);
            for segment in self.lines_of(&way.nodes).iter().flat_map(segments) {
                if !water.iter().any(|shape| is_inside(shape, segment[0].midpoint(segment[1]))) {
                    outlines.extend(thick_line(segment, width_m / 2.0));
                }
            }
        }
        outlines
    }

    /// Returns the outlines of all that stays dry where it crosses water.
    fn bridges(&self) -> Vec<Vec<Vec2>> {
        let plan = &self.plan;
        let streets = plan.streets.iter().enumerate();
        let streets = streets.flat_map(|(index, street)| thick_line(plan.line(index), street.half_width_m + FOOTWAY_M));
        let is_deck = |tags: &Tags| tags.is("man_made", &["pier", "bridge", "breakwater"]);
        let piers = self.lines_where(|tags| tags.is("man_made", &["pier"]));
        let piers = piers.iter().filter(|line| line.first() != line.last()).flat_map(segments);
        let walkways = plan.paths.iter().copied().chain(piers).map(|line| strip(line, WALKWAY_M, WALKWAY_M / 2.0));
        let decks = self.areas(is_deck).into_iter().flat_map(|area| area.shapes).flatten();
        streets.chain(walkways).chain(decks).collect()
    }

    /// Cuts the map along shores, and returns the pieces that are water. A coast has the sea on its right.
    /// Any other shore may run either way, so its water is the side that has far fewer buildings and streets.
    fn water_beside(&self, shores: &[Line], is_coast: bool) -> Vec<Rings> {
        if shores.is_empty() {
            return Vec::new();
        }
        let cuts = shores.iter().flat_map(|shore| segments(&self.run_off_the_map(shore)));
        let pieces = without(&self.surroundings(), &cuts.map(|cut| strip(cut, 0.05, 0.05)).collect::<Vec<_>>());
        let landmarks = self.landmarks();
        let count = |piece: &Rings| landmarks.iter().filter(|&&spot| is_inside(piece, spot)).count() as f64;
        let counts: Vec<_> = pieces.iter().map(count).collect();
        let is_emptier = |wet: usize, dry: usize| {
            counts[dry] >= 3.0 && counts[wet] / area_m2(&pieces[wet]) < counts[dry] / area_m2(&pieces[dry]) / 4.0
        };

        let mut wet = Vec::new();
        let mut dry = Vec::new();
        for shore in shores.iter().filter(|shore| is_coast || shore.first() != shore.last()) {
            let piece_at = |spot: Vec2| pieces.iter().position(|piece| is_inside(piece, spot));
            let Some([Some(right), Some(left)]) = self.either_side(shore).map(|sides| sides.map(piece_at)) else {
                continue;
            };
            let sides = [[right, left], [left, right]];
            let found = sides.into_iter().find(|&[wet, dry]| wet != dry && (is_coast || is_emptier(wet, dry)));
            wet.extend(found.map(|[wet, _]| wet));
            dry.extend(found.map(|[_, dry]| dry));
        }
        let water = pieces.into_iter().enumerate().filter(|(index, _)| wet.contains(index) && !dry.contains(index));
        water.map(|(_, piece)| piece).collect()
    }

    /// Draws each end that was cut off straight on out of the map.
    fn run_off_the_map(&self, shore: &Line) -> Line {
        let [min, max] = self.plan.bounds;
        let beyond = |end: Vec2| {
            let exits = [
                (end.x - min.x, Vec2::NEG_X),
                (max.x - end.x, Vec2::X),
                (end.y - min.y, Vec2::NEG_Y),
                (max.y - end.y, Vec2::Y),
            ];
            let (inside_m, way_out) = exits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
            let is_cut_off = inside_m < CUT_OFF_M && shore.first() != shore.last();
            is_cut_off.then(|| end + way_out * (CUT_OFF_M + MARGIN_M + 1.0))
        };
        beyond(shore[0]).into_iter().chain(shore.iter().copied()).chain(beyond(shore[shore.len() - 1])).collect()
    }

    /// Spots just right and just left of a shore, where it is nearest to the middle of the map.
    fn either_side(&self, shore: &Line) -> Option<[Vec2; 2]> {
        let middle = self.plan.bounds[0].midpoint(self.plan.bounds[1]);
        let crossings = segments(shore).into_iter().filter(|[from, to]| from.distance(*to) > 2.0).map(|[from, to]| {
            let along = (to - from).normalize();
            (nearest_on([from + along, to - along], middle), along.perp() * 0.2)
        });
        let (spot, right) = crossings.min_by(|a, b| a.0.distance(middle).total_cmp(&b.0.distance(middle)))?;
        Some([spot + right, spot - right])
    }

    /// Returns a sample of the spots that are surely on land.
    fn landmarks(&self) -> Vec<Vec2> {
        let is_on_land = |tags: &Tags| {
            (tags.has("building") || tags.has("highway")) && !["bridge", "tunnel"].iter().any(|key| tags.has(key))
        };
        let ways = self.elements.ways.values().filter(|way| is_on_land(&way.tags));
        let nodes: Vec<_> = ways.flat_map(|way| &way.nodes).collect();
        nodes.iter().step_by(nodes.len() / MAX_LANDMARKS + 1).filter_map(|&&node| self.spot(node)).collect()
    }
}

/// Cuts a shape into tiles that overlap a little, so that work on one spot need not visit the whole of a long shore.
fn in_tiles(shape: &Rings) -> Vec<Rings> {
    let [min, max] = extent(shape[0].iter().copied());
    let [first, last] = [min, max].map(|corner| (corner / TILE_M).floor().as_ivec2());
    let tiles = |from: IVec2, to: IVec2| [rectangle(from.as_vec2() * TILE_M - 1.0, (to + 1).as_vec2() * TILE_M + 1.0)];
    let mut pieces = Vec::new();
    for x in first.x..=last.x {
        let column = within(shape, &tiles(first.with_x(x), last.with_x(x))).concat();
        for z in first.y..=last.y {
            pieces.extend(within(&column, &tiles(IVec2::new(x, z), IVec2::new(x, z))));
        }
    }
    pieces
}

fn is_water_area(tags: &Tags) -> bool {
    let is_water = tags.is("natural", &["water"])
        || tags.is("waterway", &["riverbank", "dock"])
        || tags.is("landuse", &["reservoir"]);
    is_water && is_open_and_wet(tags)
}

fn is_open_and_wet(tags: &Tags) -> bool {
    !tags.is_underground() && !["covered", "intermittent"].iter().any(|key| tags.has(key))
}

fn segments(line: &Line) -> Vec<[Vec2; 2]> {
    line.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}
