//! OpenStreetMap files, as plans.

mod buildings;
mod elements;
mod greenery;
mod heights;
mod looks;
mod pbf;
mod rings;
mod roads;
mod things;
mod water;
mod xml;

use std::collections::BTreeMap;
use std::path::Path;

use elements::Elements;
use firn_engine::{Error, Result};
use glam::{DVec2, Vec2};

use crate::plan::{ChunkIndex, Plan, Thing, extent};

const MAX_MEGABYTES: u64 = 256;
/// Each way, of the area that is built.
const MAX_SIZE_M: f32 = 10_000.0;
/// This is about a hundred times the area of the largest map.
const MAX_CHUNKS_SPANNED: u64 = 10_000_000;
/// The greatest distance from a given origin to the nearest edge of a map. It keeps the far edge within a world's
/// reach.
const MAX_ORIGIN_DISTANCE_M: f32 = 5_000.0;
/// A map with no bounds ends this far beyond its buildings.
const BORDER_M: f32 = 20.0;

/// A map's plan, and an account of how it was read.
pub struct Map {
    /// What was built.
    pub plan: Plan,
    /// What was found, and what was left out.
    pub report: MapReport,
}

/// An account of how a map was read.
#[derive(Default)]
#[non_exhaustive]
pub struct MapReport {
    /// The buildings that were built.
    pub buildings: Vec<MappedBuilding>,
    /// The number of highway ways that were built.
    pub streets: usize,
    /// The number of lamps, with those that were added to unlit streets.
    pub lamps: usize,
    /// The number of trees that the map has one by one.
    pub trees: usize,
    /// How many of each sort of thing were left out.
    pub skipped: BTreeMap<&'static str, usize>,
    /// A line for each sort that was left out, and for each doubt.
    pub warnings: Vec<String>,
}

/// One building of a map.
#[non_exhaustive]
pub struct MappedBuilding {
    /// Its element, as `way/12`.
    pub id: String,
    /// Its height.
    pub height_m: f32,
    /// The area of its roof, less any courtyards.
    pub roof_m2: f64,
}

/// A map on its way to being a plan.
struct PlanBuilder<'a> {
    elements: &'a Elements,
    /// The origin's longitude and latitude, and the metres to a degree of each.
    origin: (DVec2, DVec2),
    plan: Plan,
    report: MapReport,
}

impl Map {
    /// Reads XML or PBF, whatever the file is called. The origin is the middle of the file's bounds, or of its nodes.
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, None)
    }

    /// Reads a map so that it lines up with an earlier plan, whose [`Plan::origin`] is given, and takes that plan's
    /// name. It is refused if it lies more than 5 km from that origin.
    pub fn read_around(path: &Path, [latitude, longitude]: [f64; 2]) -> Result<Self> {
        Self::open(path, Some(DVec2::new(longitude, latitude)))
    }

    fn open(path: &Path, origin: Option<DVec2>) -> Result<Self> {
        let bytes = firn_engine::files::read(path, MAX_MEGABYTES)?;
        // A PBF file begins with the length of its first header, whose top byte is 0.
        let elements = if bytes.first() == Some(&0) { pbf::read(&bytes) } else { xml::read(&bytes) };
        let mut map = elements.and_then(|elements| Self::of(&elements, origin)).map_err(Error::in_file(path))?;
        let checksum = (bytes.len() as u64) << 32 | u64::from(crc32fast::hash(&bytes));
        let [latitude, longitude] = map.plan.origin().map(f64::to_bits);
        map.plan.file_checksum = Some(checksum);
        map.plan.fingerprint = checksum ^ latitude ^ longitude.rotate_left(32);
        Ok(map)
    }

    fn of(elements: &Elements, origin: Option<DVec2>) -> Result<Self, String> {
        let middle = elements
            .bounds
            .map(|[min, max]| min.midpoint(max))
            .or_else(|| elements.median())
            .ok_or("it has no nodes")?;
        let origin = origin.unwrap_or(middle);
        let plan = Plan {
            name: format!("map-{}-{}", degrees_in_name(origin.y, ["n", "s"]), degrees_in_name(origin.x, ["e", "w"])),
            latitude: origin.y,
            longitude: origin.x,
            credit: Some("© OpenStreetMap contributors"),
            ..Plan::default()
        };
        let mut builder =
            PlanBuilder { elements, origin: (origin, metres_per_degree(origin.y)), plan, report: MapReport::default() };
        let [min, max] = builder.bounds(builder.project(middle));
        builder.plan.bounds = [min, max];
        if origin != middle && !(min.is_finite() && min.max(-max).max_element() <= MAX_ORIGIN_DISTANCE_M) {
            let [here, there] = [middle, origin].map(|place| format!("{:.3}, {:.3}", place.y, place.x));
            return Err(format!("it is a map of {here}, which is far from {there}"));
        }
        check_size(max - min)?;
        builder.skip("elements that an editor has deleted", elements.deleted);
        builder.skip("nodes with no place on the Earth", elements.misplaced);
        builder.add_buildings();
        builder.add_roads();
        builder.add_rails();
        if builder.plan.buildings.is_empty() && builder.report.streets == 0 {
            return Err(format!(
                "it has no building or street to build{}",
                builder.report.skips().map(|skip| format!("; {skip}")).collect::<String>()
            ));
        }
        check_span(&builder.plan)?;
        builder.add_water();
        // Water adds to the span, but is laid out only for a map that has passed the check.
        check_span(&builder.plan)?;
        builder.add_parts();
        builder.add_things()?;
        let count = |things: &[Thing]| builder.plan.props.iter().filter(|prop| things.contains(&prop.thing)).count();
        [builder.report.lamps, builder.report.trees] = [count(&[Thing::Lamp]), count(&[Thing::Tree, Thing::Fir])];
        builder.add_greenery();
        let PlanBuilder { plan, mut report, .. } = builder;
        report.warnings =
            report.skips().chain(report.warnings.iter().cloned()).chain(elements.remarks.iter().cloned()).collect();
        Ok(Self { plan, report })
    }
}

impl MapReport {
    fn skips(&self) -> impl Iterator<Item = String> {
        self.skipped.iter().map(|(sort, count)| format!("skipped {sort}: {count}"))
    }

    /// Logs the first few warnings.
    pub fn warn(&self) {
        const MAX_LOGGED: usize = 12;
        for warning in self.warnings.iter().take(MAX_LOGGED) {
            tracing::warn!("{warning}");
        }
        if self.warnings.len() > MAX_LOGGED {
            tracing::warn!("and {} more, which `firn bake` lists in its report", self.warnings.len() - MAX_LOGGED);
        }
    }
}

impl PlanBuilder<'_> {
    fn project(&self, place: DVec2) -> Vec2 {
        let away = place - self.origin.0;
        (DVec2::new((away.x + 540.0).rem_euclid(360.0) - 180.0, -away.y) * self.origin.1).as_vec2()
    }

    /// Returns a node's spot, or `None` if the file lacks it.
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

    /// Returns the file's bounds, or else those of its buildings, since streets run on far beyond an extract. If the
    /// buildings do not all fit in the largest map, those nearest to `middle` are kept.
    fn bounds(&self, middle: Vec2) -> [Vec2; 2] {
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
            extent_within_limit(spots.collect(), middle)
        };
        let [min, max] = around(&["building"]).or_else(|| around(&["highway"])).unwrap_or([middle; 2]);
        [min - BORDER_M, max + BORDER_M]
    }
}

/// Grows from `middle` by each spot in turn, and passes over those that would make the map too large.
fn extent_within_limit(mut spots: Vec<Vec2>, middle: Vec2) -> Option<[Vec2; 2]> {
    spots.retain(|spot| (spot - middle).abs().max_element() < MAX_SIZE_M);
    spots.sort_by_cached_key(|spot| (spot - middle).abs().max_element() as u32);
    let grow = |[min, max]: [Vec2; 2], &spot: &Vec2| {
        let fits = (max.max(spot) - min.min(spot)).max_element() < MAX_SIZE_M - BORDER_M * 2.0 - 1.0;
        if fits { [min.min(spot), max.max(spot)] } else { [min, max] }
    };
    Some(spots.iter().fold([*spots.first()?; 2], grow))
}

/// Rounds to about 100 m, with the hemisphere's letter as the decimal point: 47.26° N is `47n260`.
fn degrees_in_name(degrees: f64, hemispheres: [&str; 2]) -> String {
    let thousandths = (degrees * 1e3).round() as i64;
    let whole = thousandths.unsigned_abs();
    format!("{}{}{:03}", whole / 1000, hemispheres[usize::from(thousandths < 0)], whole % 1000)
}

fn check_span(plan: &Plan) -> Result<(), String> {
    if ChunkIndex::entries_for(plan) > MAX_CHUNKS_SPANNED {
        return Err(format!("its ways span more than the limit of {MAX_CHUNKS_SPANNED} chunks between them"));
    }
    Ok(())
}

fn check_size(size_m: Vec2) -> Result<(), String> {
    if size_m.max_element() <= MAX_SIZE_M {
        return Ok(());
    }
    let [east, south, limit] = [size_m.x, size_m.y, MAX_SIZE_M].map(|metres| metres / 1e3);
    Err(format!("it covers {east:.1} by {south:.1} km, and the limit is {limit} km each way"))
}

/// Returns the length of a degree east and north, on the WGS 84 ellipsoid.
fn metres_per_degree(latitude: f64) -> DVec2 {
    const RADIUS_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
    let (sine, cosine) = latitude.to_radians().sin_cos();
    let squash = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    DVec2::new(cosine, (1.0 - ECCENTRICITY_SQUARED) / squash) * RADIUS_M / squash.sqrt() * 1f64.to_radians()
}
