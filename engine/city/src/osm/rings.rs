//! Areas, from closed ways and from multipolygons.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::PlanBuilder;
use super::elements::{Relation, Tags};
use crate::build::polygon::area_m2;
use crate::plan::{Rings, is_inside};

/// Further from the middle, a node is a mistake.
const MAX_DISTANCE_M: f32 = 15_000.0;

/// A line through spots. A closed one ends where it began.
pub type Line = Vec<Vec2>;

#[derive(Default)]
pub struct Area {
    /// Its element, as `way/12`.
    pub name: String,
    pub tags: Tags,
    /// It is empty if no outline could be made of it.
    pub shapes: Vec<Rings>,
    /// The stretches of its edge that belong to no shape, as when it runs off the map.
    pub loose_edges: Vec<Line>,
    /// The file lacks some of its members or nodes.
    pub is_partial: bool,
}

impl PlanBuilder<'_> {
    /// Returns the areas whose tags are wanted. A multipolygon and its outer ways are one area, whichever has the tags.
    pub(super) fn areas(&self, is_wanted: impl Fn(&Tags) -> bool) -> Vec<Area> {
        let mut multipolygons = Vec::new();
        let mut used_ways = HashSet::new();
        for (id, relation) in &self.elements.relations {
            let outer_ways = || relation.ways.iter().filter(|(_, role)| role != "inner").map(|&(id, _)| id);
            let mut tags = relation.tags.clone();
            let outer_tags = outer_ways().find_map(|id| self.elements.ways.get(&id)).map(|way| &way.tags);
            let is_bare = tags.0.len() == 1 && tags.is("type", &["multipolygon"]);
            if let Some(outer_tags) = outer_tags.filter(|outer| is_wanted(outer) && (is_bare || is_wanted(&tags))) {
                tags.0.extend(outer_tags.0.iter().cloned());
            }
            if !is_wanted(&tags) || tags.is("type", &["building", "site", "waterway"]) {
                continue;
            }
            let area = Area { name: format!("relation/{id}"), tags, ..self.assemble(relation) };
            if !area.shapes.is_empty() {
                used_ways.extend(outer_ways());
            }
            multipolygons.push(area);
        }
        let ways = self.elements.ways.iter().filter(|(id, way)| is_wanted(&way.tags) && !used_ways.contains(*id));
        let ways = ways.map(|(&id, way)| {
            let by_itself = Relation { ways: vec![(id, String::new())], tags: Tags::default() };
            Area { name: format!("way/{id}"), tags: way.tags.clone(), ..self.assemble(&by_itself) }
        });
        ways.chain(multipolygons).collect()
    }

    /// Returns a way's stretches, split at the nodes that the file lacks.
    pub(super) fn lines_of(&self, nodes: &[i64]) -> Vec<Line> {
        let middle = self.plan.bounds[0].midpoint(self.plan.bounds[1]);
        let spots = nodes.iter().map(|&node| self.spot(node).filter(|spot| spot.distance(middle) < MAX_DISTANCE_M));
        let spots: Vec<_> = spots.collect();
        let stretches = spots.split(Option::is_none).filter(|stretch| stretch.len() > 1);
        stretches.map(|stretch| stretch.iter().flatten().copied().collect()).collect()
    }

    fn assemble(&self, relation: &Relation) -> Area {
        let mut area = Area::default();
        let mut lines = Vec::new();
        let mut are_inner = Vec::new();
        for (id, role) in &relation.ways {
            let stretches = self.elements.ways.get(id).map_or_else(Vec::new, |way| self.lines_of(&way.nodes));
            area.is_partial |= stretches.is_empty();
            lines.extend(stretches);
            are_inner.resize(lines.len(), role == "inner");
        }
        let mut rings = Vec::new();
        for (first, line) in join(&lines) {
            match outline(&line) {
                Some(ring) => rings.push((area_m2(std::slice::from_ref(&ring)), ring, are_inner[first])),
                None => area.loose_edges.push(line),
            }
        }
        // From the largest down, a ring is a hole if it lies within a shape, whatever its role.
        // An inner ring that lies elsewhere has lost its outer one.
        rings.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, mut ring, is_inner) in rings {
            let just_inside = ring[0].midpoint(ring[1]) - (ring[1] - ring[0]).normalize().perp() * 0.02;
            match area.shapes.iter_mut().find(|shape| is_inside(shape, just_inside)) {
                Some(shape) => {
                    ring.reverse();
                    shape.push(ring);
                }
                None if is_inner => area.loose_edges.push([&ring[..], &ring[..1]].concat()),
                None => area.shapes.push(vec![ring]),
            }
        }
        area.is_partial |= !area.loose_edges.is_empty();
        area
    }
}

/// Joins lines end to end. Each chain comes with the index of a line in it, and runs the way that line does.
///
/// Ends are matched by place, since Overpass gives a member's nodes no numbers.
pub fn join(lines: &[Line]) -> Vec<(usize, Line)> {
    let key = |spot: Vec2| spot.to_array().map(f32::to_bits);
    let mut ends = HashMap::<_, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate() {
        for end in [line[0], line[line.len() - 1]] {
            ends.entry(key(end)).or_default().push(index);
        }
    }
    let mut is_used = vec![false; lines.len()];
    let mut chains = Vec::new();
    for (first, line) in lines.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = line.clone();
        for _each_end in 0..2 {
            while let Some(&end) = chain.last().filter(|&&end| end != chain[0]) {
                let Some(&next) = ends[&key(end)].iter().find(|&&other| !is_used[other]) else { break };
                is_used[next] = true;
                if lines[next][0] == end {
                    chain.extend(&lines[next][1..]);
                } else {
                    chain.extend(lines[next].iter().rev().skip(1));
                }
            }
            chain.reverse();
        }
        chains.push((first, chain));
    }
    chains
}

/// Returns `None` if the line is open or has no area.
fn outline(line: &Line) -> Option<Vec<Vec2>> {
    let mut ring = line.clone();
    ring.dedup_by(|a, b| a.distance(*b) < 0.01);
    ring.pop().filter(|last| ring.first().is_some_and(|first| first.distance(*last) < 0.01))?;
    let area_m2 = area_m2(std::slice::from_ref(&ring));
    if area_m2 < 0.0 {
        ring.reverse();
    }
    (area_m2.abs() > 0.01).then_some(ring)
}
