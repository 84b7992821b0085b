//! Choosing the patches of terrain to draw, finer the nearer they are.
//!
//! A patch has as many quads as a meshlet, and each level's are twice as wide as those of the one before. A level reaches
//! at least 5.5 of its patches from the eye. So the next level's patches that it meets end within 0.7 of
//! their own reach, where `hillside.vert` has not begun to morph them.

use firn_shaders::passes::MESHLET;
use glam::{IVec2, IVec4, Vec2, Vec3, Vec3Swizzles};

use crate::math::{Bounds, Frustum, Rect};
use crate::terrain::Terrain;

const MIN_REACH_PATCHES: f32 = 5.5;
const MAX_REACH_PATCHES: f32 = 24.0;
/// A level reaches this many patches for each unit of the view's zoom, which keeps a quad's size on the screen.
const PATCHES_PER_ZOOM: f32 = 3.15;

/// How one frame's patches are laid out.
pub struct PatchLayout {
    pub first_vertex_m: Vec2,
    /// The distance between the nearest vertices.
    pub finest_m: f32,
    /// The north-west and south-east corners of what is drawn.
    pub corners_m: [Vec2; 2],
    pub eye: Vec3,
    pub eye_height_m: f32,
    /// This is one over the tangent of half the view's height.
    pub zoom: f32,
    /// No snow stands higher above the terrain than this.
    pub deepest_m: f32,
}

impl PatchLayout {
    /// Returns how far the finest level reaches.
    pub fn finest_reach_m(&self) -> f32 {
        self.patch_m(0) * (self.zoom * PATCHES_PER_ZOOM).clamp(MIN_REACH_PATCHES, MAX_REACH_PATCHES)
    }

    /// Returns the patches that may be seen, as `hillside.vert` takes them, the finest first.
    pub fn visible(&self, terrain: &Terrain, frusta: &[Frustum]) -> Vec<IVec4> {
        let [first_m, last_m] = self.corners_m;
        let coarsest = ((last_m - first_m).max_element() / self.patch_m(0)).log2().ceil().max(0.0) as i32;
        let [min, last] =
            self.corners_m.map(|at| ((at - self.first_vertex_m) / self.patch_m(coarsest)).floor().as_ivec2());
        let mut waiting: Vec<_> = Rect { min, max: last + 1 }.squares().map(|patch| (patch, coarsest)).collect();
        let mut visible = Vec::new();
        while let Some((patch, level)) = waiting.pop() {
            let [near, far] =
                [patch, patch + 1].map(|corner| self.first_vertex_m + corner.as_vec2() * self.patch_m(level));
            if near.cmpge(last_m).any() || far.cmple(first_m).any() {
                continue;
            }
            let [lowest_m, highest_m] = terrain.range_within(near, far);
            let bounds = Bounds {
                min: Vec3::new(near.x, lowest_m, near.y),
                max: Vec3::new(far.x, highest_m + self.deepest_m, far.y),
            };
            if !Frustum::any_may_see(frusta, bounds) {
                continue;
            }
            let distance_m =
                (self.eye.xz().clamp(near, far) - self.eye.xz()).abs().max_element().max(self.eye_height_m);
            if level > 0 && distance_m < self.finest_reach_m() * 2f32.powi(level - 1) {
                waiting.extend(Rect::at(patch).refined(2).squares().map(|quarter: IVec2| (quarter, level - 1)));
            } else {
                visible.push(patch.extend(level).extend(0));
            }
        }
        // Near ground hides much of the rest, so drawing it first saves shading that.
        visible.sort_by_key(|patch| patch.z);
        visible
    }

    fn patch_m(&self, level: i32) -> f32 {
        self.finest_m * MESHLET as f32 * 2f32.powi(level)
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;

    use super::*;

    #[test]
    fn patches_tile_the_land_and_meet_only_levels_that_have_not_begun_to_morph() {
        let terrain = Terrain::default();
        let everything = [Frustum::of(Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(Vec3::splat(1e-5)))];
        let mut rng = fastrand::Rng::with_seed(21);
        for _ in 0..8 {
            let layout = PatchLayout {
                first_vertex_m: Vec2::ZERO,
                finest_m: 0.0625,
                corners_m: [Vec2::ZERO, Vec2::splat(4096.0)],
                eye: Vec3::new(rng.f32(), 0.0, rng.f32()) * 4096.0,
                eye_height_m: rng.f32() * 3.0,
                zoom: 1.0,
                deepest_m: 1.0,
            };
            let patches = layout.visible(&terrain, &everything);
            let square = |patch: &IVec4| Rect::at(patch.truncate().truncate()).refined(1 << patch.z);
            assert_eq!(patches.iter().map(|patch| square(patch).area()).sum::<usize>(), 4096 * 4096);
            assert_eq!(patches[0].z, 0);

            for (fine, coarse) in patches.iter().flat_map(|fine| patches.iter().map(move |coarse| (fine, coarse))) {
                let edge = square(fine).grown(1).within(square(coarse));
                if fine.z < coarse.z && !edge.is_empty() {
                    assert_eq!(fine.z + 1, coarse.z);
                    let shared = [square(fine).min.max(square(coarse).min), square(fine).max.min(square(coarse).max)];
                    let away_m = shared.map(|corner| (corner.as_vec2() - layout.eye.xz()).abs().max_element());
                    let reach_m = layout.finest_reach_m() * 2f32.powi(fine.z);
                    assert!(away_m.iter().all(|away_m| (reach_m..=reach_m * 2.0 * 0.7).contains(away_m)), "{away_m:?}");
                }
            }
        }
    }
}
