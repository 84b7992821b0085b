//! Standing a level's parts on terrain.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::LevelPart;
use super::top_view::DisjointSets;
use crate::math::Bounds;
use crate::terrain::Terrain;

/// A thing stands on those of its vertices that are within this of its lowest.
const FOOT_M: f32 = 0.2;

/// Moves the parts by `offset`, and sets each thing down so that all of its foot is in the ground. Parts that touch
/// are one thing, so a roof stays on its walls.
pub fn stand(parts: &mut [LevelPart], terrain: &Terrain, offset: Vec2) {
    let bounds: Vec<_> = parts.iter().map(|part| part.model.bounds()).collect();
    let mut things = DisjointSets::new(parts.len());
    for (index, here) in bounds.iter().enumerate() {
        let near = Bounds { min: here.min - FOOT_M, max: here.max + FOOT_M };
        for other in (0..index).filter(|&other| near.meets(bounds[other])) {
            things.join(&[index as u32, other as u32]);
        }
    }
    let thing_of: Vec<_> = (0..parts.len()).map(|index| things.find(index as u32) as usize).collect();

    let mut bottom_m = vec![f32::INFINITY; parts.len()];
    let mut rise_m = bottom_m.clone();
    for (bounds, &thing) in bounds.iter().zip(&thing_of) {
        bottom_m[thing] = bottom_m[thing].min(bounds.min.y);
    }
    for (part, &thing) in parts.iter().zip(&thing_of) {
        let vertices = part.model.triangles().flatten().map(|corner| corner.position);
        for foot in vertices.filter(|vertex| vertex.y <= bottom_m[thing] + FOOT_M) {
            rise_m[thing] = rise_m[thing].min(terrain.height_m(foot.xz() + offset) - foot.y);
        }
    }
    for (part, &thing) in parts.iter_mut().zip(&thing_of) {
        part.model = part.model.placed(Affine3A::from_translation(Vec3::new(offset.x, rise_m[thing], offset.y)));
    }
}
