//! A map's streets, paths, steps and rails.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::PlanBuilder;
use super::elements::{Tags, Way};
use crate::plan::{Stairs, Street};

/// Streets run on this far past the bounds, so that they do not end in view.
const MARGIN_M: f32 = 40.0;
/// A bend nearer than this to the last is straightened out.
const MIN_STRETCH_M: f32 = 9.0;
const TREAD_M: f32 = 0.4;
/// The ground is level, so steps lead only to a low landing.
const MAX_STEPS: f32 = 5.0;

#[derive(Clone, Copy)]
enum Sort {
    /// Its half-width and its traffic.
    Road(f32, f32),
    Path,
    Steps,
}

/// A node, or where a way crosses the margin.
type Point = (Option<i64>, Vec2);

impl PlanBuilder<'_> {
    pub(super) fn add_roads(&mut self) {
        let highways = || self.elements.ways.values().filter(|way| way.tags.has("highway"));
        let mut uses = HashMap::<i64, u32>::new();
        for way in highways().filter(|way| matches!(sort_of(&way.tags), Some(Sort::Road(..)))) {
            for &node in &way.nodes {
                *uses.entry(node).or_default() += 1;
            }
        }
        let mut junctions = HashMap::new();
        let mut joined = HashSet::new();
        for way in highways().collect::<Vec<_>>() {
            let Some(sort) = sort_of(&way.tags) else {
                self.skip("highways that are underground, indoors, areas or not yet built", 1);
                continue;
            };
            let runs = self.runs_of(way);
            self.skip("highways that lack nodes or lie outside the bounds", usize::from(runs.is_empty()));
            self.report.streets += usize::from(!runs.is_empty());
            for run in runs {
                let (first, last) = (run[0].1, run[run.len() - 1].1);
                match sort {
                    Sort::Path => self.plan.paths.extend(run.windows(2).map(|pair| [pair[0].1, pair[1].1])),
                    Sort::Steps => {
                        let steps = (first.distance(last) / TREAD_M).clamp(1.0, MAX_STEPS).floor();
                        let head = first + (last - first).normalize_or(Vec2::X) * steps * TREAD_M;
                        self.plan.stairs.push(Stairs {
                            foot: first,
                            head,
                            width_m: 2.0,
                            steps: steps as u32,
                            landing_m: Vec2::new(2.0, 0.8),
                        });
                    }
                    Sort::Road(half_width_m, traffic) => {
                        let name = std::sync::Arc::<str>::from(way.tags.get("name").unwrap_or_default());
                        let mut from = None::<usize>;
                        for (index, &(node, at)) in run.iter().enumerate() {
                            let is_needed = index + 1 == run.len() || node.is_some_and(|node| uses[&node] > 1);
                            if !is_needed
                                && from.is_some_and(|from| {
                                    self.plan.junctions[from].at.distance(at).min(at.distance(last)) < MIN_STRETCH_M
                                })
                            {
                                continue;
                            }
                            // By its place, so that two nodes in one spot make one junction.
                            let to = *junctions
                                .entry((at * 10.0).round().as_ivec2())
                                .or_insert_with(|| self.plan.add_junction(at));
                            if let Some(from) = from
                                .replace(to)
                                .filter(|&from| from != to && joined.insert([from.min(to), from.max(to)]))
                            {
                                self.plan.add_street(Street {
                                    name: name.clone(),
                                    ends: [from, to],
                                    half_width_m,
                                    traffic,
                                });
                            }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn add_rails(&mut self) {
        let is_track = |way: &&Way| {
            way.tags.is("railway", &["rail", "tram", "light_rail", "narrow_gauge", "subway"])
                && !way.tags.is_underground()
        };
        let runs: Vec<_> = self.elements.ways.values().filter(is_track).flat_map(|way| self.runs_of(way)).collect();
        self.plan.rails.extend(runs.iter().flat_map(|run| run.windows(2)).map(|pair| [pair[0].1, pair[1].1]));
    }

    /// Returns a way's unbroken stretches within the margin.
    fn runs_of(&self, way: &Way) -> Vec<Vec<Point>> {
        let mut runs = Vec::<Vec<Point>>::new();
        let area = [self.plan.bounds[0] - MARGIN_M, self.plan.bounds[1] + MARGIN_M];
        for pair in way.nodes.windows(2) {
            let Some((from, to)) = self.spot(pair[0]).zip(self.spot(pair[1])).filter(|(from, to)| from != to) else {
                continue;
            };
            let [near, far] = area.map(|corner| (corner - from) / (to - from));
            let enter = near.min(far).max_element().max(0.0);
            let leave = near.max(far).min_element().min(1.0);
            if enter >= leave {
                continue;
            }
            let start = if enter == 0.0 { (Some(pair[0]), from) } else { (None, from.lerp(to, enter)) };
            let end = if leave == 1.0 { (Some(pair[1]), to) } else { (None, from.lerp(to, leave)) };
            match runs.last_mut().filter(|run| run.last().is_some_and(|last| last.1 == start.1)) {
                Some(run) => run.push(end),
                None => runs.push(vec![start, end]),
            }
        }
        runs
    }
}

fn sort_of(tags: &Tags) -> Option<Sort> {
    if tags.is_underground() || ["indoor", "area"].iter().any(|key| tags.has(key)) {
        return None;
    }
    Some(match tags.get("highway")?.trim_end_matches("_link") {
        "motorway" | "trunk" | "primary" => Sort::Road(4.6, 1.0),
        "secondary" => Sort::Road(4.4, 0.8),
        "tertiary" => Sort::Road(4.4, 0.55),
        "residential" | "unclassified" | "road" => Sort::Road(4.3, 0.3),
        "living_street" | "service" | "busway" => Sort::Road(2.4, 0.05),
        "steps" => Sort::Steps,
        "construction" | "proposed" | "corridor" | "elevator" | "platform" => return None,
        _ => Sort::Path,
    })
}
