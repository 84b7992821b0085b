//! What a file holds, in either format. Places are longitude and latitude.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

const MAX_ELEMENTS: usize = 5_000_000;

#[derive(Default)]
pub struct Elements {
    pub bounds: Option<[DVec2; 2]>,
    pub places: HashMap<i64, DVec2>,
    /// The nodes that have tags.
    pub nodes: BTreeMap<i64, Tags>,
    pub ways: BTreeMap<i64, Way>,
    pub relations: BTreeMap<i64, Relation>,
    pub deleted: usize,
    pub misplaced: usize,
    /// What a server had to say, such as that it ran out of time.
    pub remarks: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Tags(pub Vec<(String, String)>);

#[derive(Default)]
pub struct Way {
    pub nodes: Vec<i64>,
    pub tags: Tags,
}

#[derive(Default)]
pub struct Relation {
    /// Each with its role.
    pub ways: Vec<(i64, String)>,
    pub tags: Tags,
}

impl Elements {
    pub fn add_bounds(&mut self, corners: [DVec2; 2]) {
        if corners.into_iter().all(is_on_earth) {
            let [min, max] = self.bounds.unwrap_or(corners);
            self.bounds = Some([min.min(corners[0]), max.max(corners[1])]);
        }
    }

    /// Checks the limits, so that a file can be refused before the rest of it is read.
    pub fn check_so_far(&self) -> Result<(), String> {
        if self.places.len() + self.ways.len() + self.relations.len() > MAX_ELEMENTS {
            return Err(format!("it has more than the limit of {MAX_ELEMENTS} elements"));
        }
        let size_m = |[min, max]: [DVec2; 2]| (max - min).abs() * super::metres_per_degree(min.y.midpoint(max.y));
        self.bounds.map_or(Ok(()), |corners| super::check_size(size_m(corners).as_vec2()))
    }

    pub fn add_node(&mut self, id: i64, place: DVec2, tags: Tags) {
        if !is_on_earth(place) {
            self.misplaced += 1;
            return;
        }
        self.places.insert(id, place);
        self.nodes.extend((!tags.0.is_empty()).then_some((id, tags)));
    }

    /// Overpass may give a way twice, once with no tags or with no nodes. Its parts are put together.
    pub fn add_way(&mut self, id: i64, way: Way) {
        let known = self.ways.entry(id).or_default();
        let is_placed = |nodes: &[i64]| !nodes.is_empty() && nodes.iter().all(|node| self.places.contains_key(node));
        // A tagged way's own nodes are best, since their numbers join it to other streets.
        let is_better = !way.tags.0.is_empty() || !is_placed(&known.nodes);
        if known.nodes.is_empty() || (is_better && is_placed(&way.nodes)) {
            known.nodes = way.nodes;
        }
        if !way.tags.0.is_empty() {
            known.tags = way.tags;
        }
    }

    pub fn add_relation(&mut self, id: i64, relation: Relation) {
        self.relations.extend((!relation.tags.0.is_empty()).then_some((id, relation)));
    }

    pub fn median(&self) -> Option<DVec2> {
        let along = |axis: usize| {
            let mut values: Vec<_> = self.places.values().map(|place| place[axis]).collect();
            values.sort_by(f64::total_cmp);
            values.get(values.len() / 2).copied()
        };
        Some(DVec2::new(along(0)?, along(1)?))
    }
}

impl Tags {
    pub fn of<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self(pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| value.trim())
    }

    /// Returns whether the key is there with any value but `no`.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value != "no")
    }

    /// Returns whether it is out of sight below ground. `layer` is no sign of this: it only orders things that cross.
    pub fn is_underground(&self) -> bool {
        self.is("location", &["underground", "underwater"])
            || self.has("tunnel")
            || self.has("underground")
            || self.get("level").is_some_and(|levels| levels.starts_with('-'))
    }

    pub fn is(&self, key: &str, values: &[&str]) -> bool {
        self.get(key).is_some_and(|value| values.contains(&value))
    }
}

fn is_on_earth(place: DVec2) -> bool {
    place.x.abs() <= 180.0 && place.y.abs() <= 90.0
}
