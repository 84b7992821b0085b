//! OpenStreetMap files, as plans.

mod buildings;
mod elements;
mod heights;
mod pbf;
mod rings;
mod roads;
mod things;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

use elements::Elements;
use firn_engine::{Error, Result};
use glam::{DVec2, Vec2};

use crate::plan::{Index, Plan, Thing, extent};

const MOST_MEGABYTES: u64 = 256;
/// Each way, of the area that is built.
const MOST_M: f32 = 10_000.0;
/// About a hundred times the area of the largest map.
const MOST_CHUNKS_SPANNED: u64 = 10_000_000;
/// A map with no bounds is taken to end this far from the middle of its nodes.
const STRAY_M: f32 = 4_900.0;

/// A map's plan, and an account of how it was read.
pub struct Map {
    pub plan: Plan,
    pub report: Report,
}

#[derive(Default)]
pub struct Report {
    /// Each one's name, as `way/12`, its height in metres and its roof in m².
    pub buildings: Vec<(String, f32, f64)>,
    /// The highway ways that were built.
    pub streets: usize,
    pub lamps: usize,
    pub trees: usize,
    /// How many of each sort of thing were left out.
    pub skipped: BTreeMap<&'static str, usize>,
    pub warnings: Vec<String>,
}

/// A map on its way to being a plan.
struct Survey<'a> {
    elements: &'a Elements,
    /// As longitude and latitude, and the metres to a degree of each.
    origin: (DVec2, DVec2),
    plan: Plan,
    report: Report,
}

impl Map {
    /// Reads XML or PBF, whatever the file is called.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = firn_engine::files::read(path, MOST_MEGABYTES)?;
        // A PBF file begins with the length of its first header, whose top byte is 0.
        let elements = if bytes.first() == Some(&0) { pbf::read(&bytes) } else { xml::read(&bytes) };
        let mut map = elements.and_then(|elements| Self::of(&elements)).map_err(Error::in_file(path))?;
        // Saves know their map by this name, so it cannot come from std's hasher, which may change with Rust.
        map.plan.fingerprint = (bytes.len() as u64) << 32 | u64::from(crc32fast::hash(&bytes));
        map.plan.name = format!("map-{:016x}", map.plan.fingerprint);
        Ok(map)
    }

    fn of(elements: &Elements) -> Result<Self, String> {
        let middle = elements
            .bounds
            .map(|[min, max]| min.midpoint(max))
            .or_else(|| elements.median())
            .ok_or("it has no nodes")?;
        let plan = Plan {
            latitude: middle.y,
            longitude: middle.x,
            credit: Some("© OpenStreetMap contributors"),
            ..Plan::default()
        };
        let mut survey =
            Survey { elements, origin: (middle, metres_per_degree(middle.y)), plan, report: Report::default() };
        survey.plan.bounds = survey.bounds();
        check_size(survey.plan.bounds[1] - survey.plan.bounds[0])?;
        survey.skip("elements that an editor has deleted", elements.deleted);
        survey.skip("nodes with no place on the Earth", elements.misplaced);
        survey.add_buildings();
        survey.add_roads();
        if survey.plan.buildings.is_empty() && survey.report.streets == 0 {
            return Err(format!(
                "it has no building or street to build{}",
                survey.report.skips().map(|skip| format!("; {skip}")).collect::<String>()
            ));
        }
        if Index::entries_for(&survey.plan) > MOST_CHUNKS_SPANNED {
            return Err(format!("its ways span more than the limit of {MOST_CHUNKS_SPANNED} chunks between them"));
        }
        survey.add_things();
        let Survey { plan, mut report, .. } = survey;
        let count = |things: &[Thing]| plan.props.iter().filter(|prop| things.contains(&prop.thing)).count();
        (report.lamps, report.trees) = (count(&[Thing::Lamp]), count(&[Thing::Tree, Thing::Fir]));
        report.warnings =
            report.skips().chain(report.warnings.iter().cloned()).chain(elements.remarks.iter().cloned()).collect();
        Ok(Self { plan, report })
    }
}

impl Report {
    fn skips(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(sort, count)| format!("skipped {sort}: {count}"))
    }

    /// The first few, for the log.
    pub fn warn(&self) {
        const MOST: usize = 12;
        self.warnings.iter().take(MOST).for_each(|warning| tracing::warn!("{warning}"));
        if self.warnings.len() > MOST {
            tracing::warn!("and {} more, which `firn bake` lists in its report", self.warnings.len() - MOST);
        }
    }
}

impl Survey<'_> {
    fn project(&self, place: DVec2) -> Vec2 {
        let away = place - self.origin.0;
        (DVec2::new((away.x + 540.0).rem_euclid(360.0) - 180.0, -away.y) * self.origin.1).as_vec2()
    }

    /// `None` if the file lacks it.
    fn spot(&self, node: i64) -> Option<Vec2> {
        self.elements.places.get(&node).map(|&place| self.project(place))
    }

    fn is_within(&self, spot: Vec2) -> bool {
        spot.cmpge(self.plan.bounds[0]).all() && spot.cmple(self.plan.bounds[1]).all()
    }

    fn skip(&mut self, sort: &'static str, count: usize) {
        if count > 0 {
            *self.report.skipped.entry(sort).or_default() += count;
        }
    }

    /// Without any of its own, those of its buildings, since streets run on far beyond an extract.
    fn bounds(&self) -> [Vec2; 2] {
        if let Some(corners) = self.elements.bounds {
            return extent(corners.map(|corner| self.project(corner)));
        }
        let around = |keys: &[&str]| {
            let of_ways = self
                .elements
                .ways
                .iter()
                .filter(|(_, way)| keys.iter().any(|key| way.tags.has(key)))
                .map(|(&id, _)| id);
            let of_relations = self.elements.relations.values().filter(|relation| relation.tags.has("building"));
            let ways = of_ways.chain(of_relations.flat_map(|relation| relation.ways.iter().map(|member| member.0)));
            let spots = ways
                .filter_map(|id| self.elements.ways.get(&id))
                .flat_map(|way| &way.nodes)
                .filter_map(|&node| self.spot(node));
            Some(extent(spots.filter(|spot| spot.abs().max_element() < STRAY_M))).filter(|[min, _]| min.is_finite())
        };
        let [min, max] = around(&["building"]).or_else(|| around(&["highway"])).unwrap_or_default();
        [min - 20.0, max + 20.0]
    }
}

fn check_size(size_m: Vec2) -> Result<(), String> {
    let (size, most) = (size_m / 1e3, MOST_M / 1e3);
    let fault = || format!("it covers {:.1} by {:.1} km, and the limit is {most} km each way", size.x, size.y);
    (size.max_element() <= most).then_some(()).ok_or_else(fault)
}

/// East and north, on the WGS 84 ellipsoid.
fn metres_per_degree(latitude: f64) -> DVec2 {
    const RADIUS_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
    let (sine, cosine) = latitude.to_radians().sin_cos();
    let squash = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    DVec2::new(cosine, (1.0 - ECCENTRICITY_SQUARED) / squash) * RADIUS_M / squash.sqrt() * 1f64.to_radians()
}
