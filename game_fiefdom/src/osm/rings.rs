//! Areas, from closed ways and from multipolygons.

use std::collections::HashMap;

use glam::Vec2;

use super::Survey;
use super::elements::{Relation, Tags};
use crate::build::area_m2;
use crate::plan::{Rings, is_inside};

/// Further from the middle, a node is a mistake.
const FURTHEST_M: f32 = 15_000.0;

pub struct Area<'a> {
    /// As `way/12`.
    pub name: String,
    pub tags: &'a Tags,
    /// Empty if no outline could be made of it.
    pub shapes: Vec<Rings>,
    /// Some of a relation's rings could not be made.
    pub is_partial: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn areas(&self, is_wanted: impl Fn(&Tags) -> bool) -> Vec<Area<'a>> {
        let ways = self.elements.ways.iter().filter(|(_, way)| is_wanted(&way.tags)).map(|(id, way)| {
            let shapes = self.ring(&way.nodes).map(|ring| vec![ring]).into_iter().collect();
            Area { name: format!("way/{id}"), tags: &way.tags, shapes, is_partial: false }
        });
        let relations = self
            .elements
            .relations
            .iter()
            .filter(|(_, own)| is_wanted(&own.tags) && !own.tags.is("type", &["building", "site"]));
        let relations = relations.map(|(id, relation)| {
            let (shapes, is_partial) = self.assemble(relation);
            Area { name: format!("relation/{id}"), tags: &relation.tags, shapes, is_partial }
        });
        ways.chain(relations).collect()
    }

    /// As an outline. `None` if it is open, has no area, or lacks a node.
    fn ring(&self, nodes: &[i64]) -> Option<Vec<Vec2>> {
        let middle = self.plan.bounds[0].midpoint(self.plan.bounds[1]);
        let spots = nodes.iter().map(|&node| self.spot(node).filter(|spot| spot.distance(middle) < FURTHEST_M));
        let mut ring = spots.collect::<Option<Vec<_>>>()?;
        ring.dedup_by(|a, b| a.distance(*b) < 0.01);
        ring.pop().filter(|last| ring.first().is_some_and(|first| first.distance(*last) < 0.01))?;
        let area_m2 = area_m2(std::slice::from_ref(&ring));
        if area_m2 < 0.0 {
            ring.reverse();
        }
        (area_m2.abs() > 0.01).then_some(ring)
    }

    fn assemble(&self, relation: &Relation) -> (Vec<Rings>, bool) {
        let members =
            relation.ways.iter().filter_map(|(id, role)| Some((&self.elements.ways.get(id)?.nodes, role == "inner")));
        let members: Vec<_> = members.filter(|(nodes, _)| nodes.len() > 1).collect();
        let (mut is_partial, mut ends) = (members.len() < relation.ways.len(), HashMap::<i64, Vec<usize>>::new());
        for (nth, (nodes, _)) in members.iter().enumerate() {
            [nodes[0], nodes[nodes.len() - 1]].into_iter().for_each(|end| ends.entry(end).or_default().push(nth));
        }
        let (mut is_used, mut rings) = (vec![false; members.len()], Vec::new());
        for (first, &(nodes, is_inner)) in members.iter().enumerate() {
            if std::mem::replace(&mut is_used[first], true) {
                continue;
            }
            let mut chain = nodes.clone();
            while let Some(&end) = chain.last().filter(|&&end| end != chain[0]) {
                let Some(&next) = ends[&end].iter().find(|&&other| !is_used[other]) else { break };
                let (nodes, is_reversed) = (members[next].0, members[next].0[0] != end);
                is_used[next] = true;
                chain.extend((1..nodes.len()).map(|nth| nodes[if is_reversed { nodes.len() - 1 - nth } else { nth }]));
            }
            let ring = self.ring(&chain);
            is_partial |= ring.is_none();
            rings.extend(ring.map(|ring| (area_m2(std::slice::from_ref(&ring)), ring, is_inner)));
        }
        // From the largest down, a ring is a hole if it lies on roof, whatever its role. An inner one elsewhere has lost its outer.
        rings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut shapes = Vec::<Rings>::new();
        for (_, mut ring, is_inner) in rings {
            let just_inside = ring[0].midpoint(ring[1]) - (ring[1] - ring[0]).normalize().perp() * 0.02;
            match shapes.iter_mut().find(|shape| is_inside(shape, just_inside)) {
                Some(shape) => {
                    ring.reverse();
                    shape.push(ring);
                }
                None if is_inner => is_partial = true,
                None => shapes.push(vec![ring]),
            }
        }
        (shapes, is_partial)
    }
}
