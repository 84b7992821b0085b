//! Telling a level's floor from what stands on it, even where both are one mesh.
//!
//! Gentle faces that share vertices, or meet at a low step, make a *sheet*. The floor is the most widely seen of the
//! sheets that come down to the ground. It must be broad and fairly flat, so that no part of a prop is taken for one.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3Swizzles};

use super::LevelSettings;
use super::top_view::{DisjointSets, SAMPLES, Top, TopView, WELD_M};
use crate::math::Bounds;

const MIN_WIDTH_M: f32 = 0.9;
/// It rises by at most this share of its width, and is at least this share of what is seen from above.
const MAX_RELIEF: f32 = 0.35;
const MIN_SEEN: f32 = 0.25;
/// A step is at most this high, and at most this share of the level's width, since kits come at any scale.
const STEP_M: f32 = 0.25;
const STEP_PER_WIDTH: f32 = 0.04;
/// A slab is no thicker than this share of the level's width, nor than this share of its height kept to this range.
const SLAB_PER_WIDTH: f32 = 0.1;
const SLAB_PER_HEIGHT: f32 = 0.25;
const SLAB_M: [f32; 2] = [0.5, 2.0];

struct Sheet {
    /// The number of samples at which it is on top.
    seen: usize,
    bounds: Bounds,
}

/// Returns whether each triangle is part of the floor, or `None` if there is no floor.
pub fn find(view: &TopView, settings: &LevelSettings) -> Option<Vec<bool>> {
    let size = view.bounds.size();
    let width_m = size.xz().min_element();
    let step_m = STEP_M.min(width_m * STEP_PER_WIDTH);
    let slab_m = (width_m * SLAB_PER_WIDTH).min((size.y * SLAB_PER_HEIGHT).clamp(SLAB_M[0], SLAB_M[1]));
    let ground_m = if settings.floor_may_be_high { view.bounds.min.y.max(0.0) } else { 0.0 };

    let sheet_of = join_sheets(view, step_m);
    let mut sheets = measure_sheets(view, &sheet_of);
    let low = sheets.values().filter(|sheet| sheet.bounds.min.y <= ground_m + slab_m);
    let lowest_m = low.max_by_key(|sheet| sheet.seen)?.bounds.min.y;
    // Pits and islands belong to it too.
    sheets.retain(|_, sheet| sheet.bounds.min.y <= lowest_m + step_m);

    let seen = sheets.values().map(|sheet| sheet.seen).sum::<usize>() as f32;
    let extent = Bounds::around(sheets.values().flat_map(|sheet| [sheet.bounds.min, sheet.bounds.max])).size();
    let is_broad = extent.xz().min_element() >= MIN_WIDTH_M && extent.y <= extent.xz().min_element() * MAX_RELIEF;
    if !is_broad || seen < view.tops.iter().flatten().count() as f32 * MIN_SEEN {
        return None;
    }
    let mut is_floor: Vec<_> = sheet_of.iter().map(|sheet| sheet.is_some_and(|id| sheets.contains_key(&id))).collect();
    add_sides(view, &mut is_floor);
    let is_bare = view.tops.iter().flatten().all(|top| is_floor[top.triangle]);
    (!is_bare || seen * view.sample_area_m2() >= settings.min_bare_floor_m2).then_some(is_floor)
}

/// Returns the sheet of each triangle that is gentle.
fn join_sheets(view: &TopView, step_m: f32) -> Vec<Option<u32>> {
    let mut sheets = view.patches.clone();
    let gentle_top = |sample: IVec2| {
        let top = SAMPLES.contains(sample).then(|| view.tops[SAMPLES.index_of(sample)])?;
        top.filter(|top| view.is_gentle(top.triangle))
    };
    let pairs = SAMPLES.squares().flat_map(|sample| [IVec2::X, IVec2::Y].map(|side| (sample, sample + side)));
    for (here, there) in pairs.filter_map(|(here, there)| gentle_top(here).zip(gentle_top(there))) {
        if (here.height_m - there.height_m).abs() <= step_m {
            sheets.join(&[here, there].map(|top| view.vertices[top.triangle][0]));
        }
    }
    let sheet_of = |triangle| view.is_gentle(triangle).then(|| sheets.find(view.vertices[triangle][0]));
    (0..view.triangles.len()).map(sheet_of).collect()
}

/// Returns the sheets that are seen from above.
fn measure_sheets(view: &TopView, sheet_of: &[Option<u32>]) -> BTreeMap<u32, Sheet> {
    let mut sheets = BTreeMap::new();
    for id in view.tops.iter().flatten().filter_map(|&Top { triangle, .. }| sheet_of[triangle]) {
        sheets.entry(id).or_insert(Sheet { seen: 0, bounds: Bounds::around([]) }).seen += 1;
    }
    for (corners, id) in view.triangles.iter().zip(sheet_of) {
        if let Some(Sheet { bounds, .. }) = id.and_then(|id| sheets.get_mut(&id)) {
            let around = Bounds::around(*corners);
            *bounds = Bounds { min: bounds.min.min(around.min), max: bounds.max.max(around.max) };
        }
    }
    sheets
}

/// Adds what hangs from the floor and rises no higher: the sides and bottom of a slab, a kerb's face or a cliff.
fn add_sides(view: &TopView, is_floor: &mut [bool]) {
    let mut is_on_floor = vec![false; view.vertex_count];
    let mut things = DisjointSets::new(view.vertex_count);
    for (vertices, &is_floor) in view.vertices.iter().zip(&*is_floor) {
        if is_floor {
            for &vertex in vertices {
                is_on_floor[vertex as usize] = true;
            }
        } else {
            things.join(vertices);
        }
    }
    let mut top_m = vec![f32::MIN; view.vertex_count];
    let mut joint_m = top_m.clone();
    for triangle in (0..is_floor.len()).filter(|&triangle| !is_floor[triangle]) {
        for (corner, vertex) in view.triangles[triangle].into_iter().zip(view.vertices[triangle]) {
            let thing = things.find(vertex) as usize;
            top_m[thing] = top_m[thing].max(corner.y);
            if is_on_floor[vertex as usize] {
                joint_m[thing] = joint_m[thing].max(corner.y);
            }
        }
    }
    for (is_floor, vertices) in is_floor.iter_mut().zip(&view.vertices) {
        let thing = things.find(vertices[0]) as usize;
        *is_floor |= top_m[thing] <= joint_m[thing] + WELD_M;
    }
}
