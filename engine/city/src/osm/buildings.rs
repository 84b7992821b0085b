//! A map's buildings and its lawns.

use super::elements::Tags;
use super::heights::Heights;
use super::looks::{self, Tradition};
use super::rings::Area;
use super::{MappedBuilding, PlanBuilder, heights};
use crate::build::polygon::{area_m2, within};
use crate::plan::{Building, BuildingKind, ChunkIndex, Rings, ShopSign, extent};

/// Parts that cover less of a building than this are only details of it.
const MIN_COVERED_BY_PARTS: f64 = 0.8;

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
            let Heights { top_m: height_m, warning, .. } = heights::of(&tags);
            let partial = is_partial.then(|| "it lacks members or nodes; built the rest".to_owned());
            self.report.warnings.extend(warning.into_iter().chain(partial).map(|warning| format!("{name}: {warning}")));
            let roof_m2 = shapes.iter().map(|rings| area_m2(rings)).sum();
            let buildings: Vec<_> = shapes.into_iter().map(|rings| self.building(&name, &tags, rings)).collect();
            self.plan.buildings.extend(buildings);
            self.report.buildings.push(MappedBuilding { id: name, height_m, roof_m2 });
        }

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

    /// Gives buildings their parts, where those cover nearly all of them. The plan must have passed the check of its span.
    pub(super) fn add_parts(&mut self) {
        let index = ChunkIndex::of(&self.plan);
        let mut count = 0;
        for Area { name, tags, shapes, .. } in self.areas(|tags| tags.has("building:part") && !tags.has("building")) {
            count += shapes.len().max(1);
            for rings in shapes {
                let middle = rings[0].iter().sum::<glam::Vec2>() / rings[0].len() as f32;
                let Some(whole) = index.building_at(&self.plan, middle) else { continue };
                let Building { kind, style, material, colour, rings: ref outline, .. } = self.plan.buildings[whole];
                let [min, max] = extent(outline[0].iter().copied());
                if rings[0].iter().any(|corner| corner.clamp(min, max).distance(*corner) > 1.0) {
                    continue;
                }
                // A part is built from the ground up, since what it stands on may not be mapped.
                let mut part = Building { kind, style, clearance_m: 0.0, ..self.building(&name, &tags, rings) };
                if !tags.has("building:material") {
                    part.material = material;
                    part.colour = part.colour.filter(|_| tags.has("building:colour")).or(colour);
                }
                self.plan.buildings[whole].parts.push(part);
            }
        }
        for building in self.plan.buildings.iter_mut().filter(|building| !building.parts.is_empty()) {
            let parts: Vec<_> = building.parts.iter().flat_map(|part| part.rings.clone()).collect();
            let covered_m2: f64 = within(&building.rings, &parts).iter().map(|rings| area_m2(rings)).sum();
            if covered_m2 < area_m2(&building.rings) * MIN_COVERED_BY_PARTS {
                building.parts.clear();
            }
            count -= building.parts.len();
        }
        self.skip("building parts", count);
    }

    fn building(&self, element: &str, tags: &Tags, rings: Rings) -> Building {
        let Heights { top_m, clearance_m, .. } = heights::of(tags);
        let seed = fastrand::Rng::with_seed(crc32fast::hash(element.as_bytes()).into()).u64(..);
        let sign = tags.get("name").map(|name| ShopSign { text: name.into(), near: rings[0][0] });
        let mut building = Building {
            clearance_m,
            style: (seed >> 40) as usize,
            signs: Some(sign.into_iter().collect()),
            ..Building::new(rings, top_m, kind_of(tags), seed)
        };
        looks::dress(&mut building, tags, Tradition::at(self.plan.origin()));
        building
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
        "bell_tower" | "clock_tower" => BuildingKind::Tower,
        _ if tags.is("tower:type", &["bell_tower", "clock"]) => BuildingKind::Tower,
        "industrial" | "warehouse" | "garage" | "garages" | "shed" | "service" | "roof" => BuildingKind::Warehouse,
        "retail" | "commercial" | "kiosk" | "supermarket" => BuildingKind::Shop,
        _ if tags.has("shop") => BuildingKind::Shop,
        _ => BuildingKind::House,
    }
}
