//! Finding where a scene's casters have changed since the last frame, so that the depth maps can be kept elsewhere.

use std::sync::{Arc, Weak};

use glam::{Mat4, Vec3};

use super::Scene;
use super::snow::{DrawnSnow, HEADROOM_M, cap_bounds};
use crate::math::{Bounds, Rect};
use crate::snow::SnowView;
use crate::snow::grid::Grid;
use crate::snow::grid::amount::metres;

/// The casters as they were last drawn.
#[derive(Default)]
pub struct Casters {
    models: Vec<SeenModel>,
    fields: Vec<SeenField>,
    had_customs: bool,
}

/// The space in which casters have changed. `None` is all of it.
pub struct CasterChanges {
    pub models: Option<Vec<Bounds>>,
    pub snow: Option<Vec<Bounds>>,
}

#[derive(Default)]
struct SeenModel {
    number: u64,
    bounds: Option<Bounds>,
    placements: Vec<Mat4>,
}

struct SeenField {
    id: Weak<()>,
    /// How high a later change reaches is not known yet, so it counts as changing until it is.
    stamp: u64,
    /// A change in any of these changes all of its snow.
    paging_and_fixtures: [u64; 2],
    step_left: f32,
}

impl Casters {
    /// Notes the scene's casters, and returns how they differ from the last.
    pub fn update(&mut self, scene: &Scene, fields: &[DrawnSnow]) -> CasterChanges {
        // A game's own vertices may move in any way.
        let has_customs = scene.customs.iter().any(|custom| !custom.blends);
        let any_customs = std::mem::replace(&mut self.had_customs, has_customs) || has_customs;
        let models = Some(self.update_models(scene)).filter(|_| !any_customs);
        let seen = std::mem::replace(&mut self.fields, fields.iter().map(|snow| SeenField::of(snow.view)).collect());
        let is_alike = seen.len() == fields.len() && seen.iter().zip(&self.fields).all(|(old, new)| old.is_like(new));
        let changes = || seen.iter().zip(fields).flat_map(|(old, snow)| snow_changes(snow.view, old.stamp)).collect();
        CasterChanges { models, snow: is_alike.then(changes) }
    }

    /// Models are matched by their order, which a game seldom changes.
    fn update_models(&mut self, scene: &Scene) -> Vec<Bounds> {
        let count = scene.models.len() + scene.snow_models.len();
        self.models.resize_with(count.max(self.models.len()), SeenModel::default);
        let mut present = scene.models.iter().chain(&scene.snow_models);
        let mut changes = Vec::new();
        for seen in &mut self.models {
            let now = present.next();
            if now.is_some_and(|now| now.model.number == seen.number && now.placements == seen.placements) {
                continue;
            }
            let now = now.map_or_else(SeenModel::default, |now| SeenModel {
                number: now.model.number,
                bounds: Some(now.model.bounds),
                placements: now.placements.clone(),
            });
            changes.extend(seen.copies_not_in(&now).chain(now.copies_not_in(seen)));
            *seen = now;
        }
        self.models.truncate(count);
        changes
    }
}

impl SeenModel {
    fn copies_not_in(&self, other: &Self) -> impl Iterator<Item = Bounds> {
        let is_kept = |index, placement| self.number == other.number && other.placements.get(index) == Some(placement);
        let moved = self.placements.iter().enumerate().filter(move |&(index, placement)| !is_kept(index, placement));
        moved.filter_map(|(_, placement)| Some(self.bounds?.placed(placement)))
    }
}

impl SeenField {
    fn of(snow: SnowView) -> Self {
        Self {
            id: Arc::downgrade(&snow.stamps.field_id),
            stamp: snow.stamps.mirrored,
            paging_and_fixtures: [snow.stamps.paging, snow.pages.iter().map(|page| page.revision).sum()],
            step_left: snow.step_left,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.id.ptr_eq(&other.id)
            && self.paging_and_fixtures == other.paging_and_fixtures
            && self.step_left == other.step_left
    }
}

/// Returns the space of the tiles and the caps that have changed since a stamp.
fn snow_changes(snow: SnowView, seen: u64) -> impl Iterator<Item = Bounds> {
    let grid = snow.table.extent;
    let changed = snow.stamps.changed_since(seen);
    let tiles = changed.iter().filter_map(|pool_tile| snow.table.tile_of(pool_tile));
    // A triangle reaches to the next vertex, which may have been snapped as far again.
    let cells = tiles.map(Grid::tile_cells).reduce(Rect::with).map(|cells| cells.grown(grid.stride * 2));
    let ground = cells.map(|cells| {
        let [min, max] = [cells.min, cells.max].map(|corner| grid.position(corner.as_dvec2()));
        let top_m = metres(snow.mirror.highest_um()) + HEADROOM_M;
        Bounds { min: Vec3::new(min.x, 0.0, min.y), max: Vec3::new(max.x, top_m, max.y) }
    });
    let pages = snow.pages.iter().filter(move |page| snow.stamps.of_caps(page.slot) > seen);
    pages.filter_map(cap_bounds).chain(ground)
}
