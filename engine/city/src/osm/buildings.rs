//! A map's buildings and its lawns.

use super::elements::Tags;
use super::heights::Heights;
use super::rings::Area;
use super::{MappedBuilding, PlanBuilder, heights};
use crate::build::polygon::area_m2;
use crate::plan::{Building, BuildingKind, extent};

impl PlanBuilder<'_> {
    pub(super) fn add_buildings(&mut self) {
        for Area { name, tags, shapes, is_partial, .. } in self.areas(|tags| tags.has("building")) {
            if is_underground(&tags) {
                self.skip("buildings that are underground", 1);
                continue;
            }
            if shapes.is_empty() {
                self.skip("buildings that lack nodes or members, or are not closed", 1);
                continue;
            }
            if !shapes.iter().flatten().flatten().any(|&corner| self.is_within(corner)) {
                self.skip("buildings outside the bounds", 1);
                continue;
            }
            let Heights { top_m: height_m, clearance_m, warning } = heights::of(&tags);
            let partial = is_partial.then(|| "it lacks members or nodes; built the rest".to_owned());
            self.report.warnings.extend(warning.into_iter().chain(partial).map(|warning| format!("{name}: {warning}")));
            let seed = fastrand::Rng::with_seed(crc32fast::hash(name.as_bytes()).into()).u64(..);
            let roof_m2 = shapes.iter().map(|rings| area_m2(rings)).sum();
            self.report.buildings.push(MappedBuilding { id: name, height_m, roof_m2 });
            let building = |rings| Building {
                rings,
                sides: Vec::new(),
                height_m,
                clearance_m,
                kind: kind_of(&tags),
                style: (seed >> 40) as usize,
                seed,
            };
            self.plan.buildings.extend(shapes.into_iter().map(building));
        }
        let parts = self
            .elements
            .ways
            .values()
            .filter(|way| way.tags.has("building:part") && !way.tags.has("building"))
            .count();
        self.skip("building parts", parts);

        let is_green = |tags: &Tags| {
            tags.is("leisure", &["park", "garden", "pitch", "playground"])
                || tags.is("landuse", &["grass", "meadow", "forest", "cemetery", "village_green", "recreation_ground"])
                || tags.is("natural", &["wood", "scrub", "grassland"])
        };
        for area in self.areas(is_green) {
            self.skip("parks that lack nodes or members", usize::from(area.shapes.is_empty()));
            let [min, max] = self.plan.bounds;
            let is_near = |[near, far]: [glam::Vec2; 2]| near.cmple(max).all() && far.cmpge(min).all();
            self.plan.lawns.extend(area.shapes.into_iter().filter(|rings| is_near(extent(rings[0].iter().copied()))));
        }
    }
}

fn is_underground(tags: &Tags) -> bool {
    let has_no_level = tags.is("building:levels", &["0"]);
    let rises = !has_no_level && ["height", "building:levels"].iter().any(|key| tags.has(key));
    // A house may have a cellar or a car park under it, so these count only if nothing rises over the ground.
    let has_part_below = tags.has("underground") || tags.is("parking", &["underground"]);
    tags.is("location", &["underground", "underwater"])
        || (has_part_below && !rises)
        || (has_no_level && tags.has("building:levels:underground") && !tags.has("height"))
}

fn kind_of(tags: &Tags) -> BuildingKind {
    match tags.get("building").unwrap_or_default() {
        "church" | "cathedral" | "chapel" | "mosque" | "synagogue" | "temple" => BuildingKind::Hall,
        "industrial" | "warehouse" | "garage" | "garages" | "shed" | "service" | "roof" => BuildingKind::Warehouse,
        "retail" | "commercial" | "kiosk" | "supermarket" => BuildingKind::Shop,
        _ if tags.has("shop") => BuildingKind::Shop,
        _ => BuildingKind::House,
    }
}
