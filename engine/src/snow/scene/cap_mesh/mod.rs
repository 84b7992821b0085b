//! The faces of one fixture that snow can lie on or stick to. It depends on no other fixture,
//! so it is baked once and can be stored.

mod width;

use std::collections::hash_map::Entry;

use glam::{I64Vec3, Mat4, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fixture, PlacedFixture, Role, Sky, Skyline};

/// The normal's y, above which snow lies on a face, and below the negative of which none sticks.
pub const MIN_UPWARD: f32 = 0.3;
const WELD_M: f32 = 1e-4;
const MIN_FACE_M2: f32 = 1e-9;
const MIN_WALL_M2: f32 = 0.15;
/// Faces are cut to about these sizes, so that sun and shelter can vary across them.
const CAP_SPACING_M: f32 = 0.9;
const WALL_SPACING_M: f32 = 2.4;
/// A huge fixture is cut more coarsely, to add no more faces than this.
const MAX_ADDED_FACES: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CapMesh {
    pub tops: Faces,
    /// The width of the surface at each of the tops' points.
    pub widths_m: Vec<f32>,
    pub walls: Faces,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faces {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl CapMesh {
    pub fn bake(fixture: &Fixture) -> Self {
        let role = fixture.shape.role;
        let alone = PlacedFixture::unplaced(fixture.clone());
        if matches!(role, Role::Walkable | Role::Warm) {
            return Self::default();
        }
        let with_normal = |corners: [Vec3; 3]| (corners, area_normal(corners));
        let faces = || fixture.triangles().map(with_normal).filter(|(_, normal)| normal.length() > MIN_FACE_M2);
        let is_top = |normal: Vec3| normal.normalize().y > MIN_UPWARD;
        let is_wall = |normal: Vec3| {
            role == Role::Solid && normal.normalize().y.abs() <= MIN_UPWARD && normal.length() > MIN_WALL_M2
        };
        let skyline = |probe: Vec3| Skyline::over([probe.xz(); 2], [&alone].into_iter());
        let is_exposed = |corners: [Vec3; 3], off_m: f32, worst: Sky| {
            let off = area_normal(corners).normalize_or_zero() * off_m;
            probes(corners).map(|probe| probe + off).any(|probe| skyline(probe).sky(probe) <= worst)
        };

        let tops = Faces::welded(faces().filter(|face| is_top(face.1)).map(|face| (face.0, Vec3::ZERO)));
        let worst = if role == Role::Foliage { Sky::Open } else { Sky::Sheltered };
        let mut tops = tops.cut_to(CAP_SPACING_M).keeping(|corners| is_exposed(corners, 0.002, worst));
        // A lining loses its faces, and so holds no snow. Its points stay, because saves number them.
        let Faces { points, triangles } = &mut tops;
        triangles.retain(|triangle| {
            !probes(triangle.map(|index| points[index as usize])).all(|probe| skyline(probe).is_lining(probe))
        });
        let walls = Faces::welded(faces().filter(|face| is_wall(face.1)).map(|face| (face.0, face.1.normalize())));
        let walls = walls.cut_to(WALL_SPACING_M).keeping(|corners| is_exposed(corners, 0.02, Sky::Sheltered));
        Self { widths_m: width::at_points(&tops), tops, walls }
    }

    pub fn moved(&self, motion: Mat4) -> Self {
        let mut moved = self.clone();
        for point in moved.tops.points.iter_mut().chain(&mut moved.walls.points) {
            *point = motion.transform_point3(*point);
        }
        moved
    }

    /// Returns the area that each point stands for: on the tops as seen from above, and then on the walls.
    pub fn areas_m2(&self) -> impl Iterator<Item = f32> {
        let tops = self.tops.area_normals().into_iter().map(|sum| sum.y / 3.0);
        tops.chain(self.walls.area_normals().into_iter().map(|sum| sum.length() / 3.0))
    }
}

impl Faces {
    /// Joins corners where they meet and their faces have about the same `kind`. A face given twice counts once.
    fn welded(faces: impl Iterator<Item = ([Vec3; 3], Vec3)>) -> Self {
        let mut welded = Self::default();
        let mut known = FxHashMap::<[I64Vec3; 2], u32>::default();
        let mut seen = FxHashSet::default();
        for (corners, kind) in faces {
            let triangle = corners.map(|corner| {
                *known
                    .entry([corner / WELD_M, kind * 4.0].map(|key| key.round().as_i64vec3()))
                    .or_insert_with(|| welded.add(corner))
            });
            let mut sorted = triangle;
            sorted.sort_unstable();
            if sorted[0] != sorted[1] && sorted[1] != sorted[2] && seen.insert(sorted) {
                welded.triangles.push(triangle);
            }
        }
        welded
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|index| self.points[index as usize])
    }

    /// Returns the edges that only one face has, in that face's order.
    pub fn rim(&self) -> Vec<[u32; 2]> {
        let edges = || self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: FxHashSet<_> = edges().collect();
        edges().filter(|&[a, b]| !all.contains(&[b, a])).collect()
    }

    pub fn normals(&self) -> Vec<Vec3> {
        self.area_normals().into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect()
    }

    /// Returns the sum of the area normals of the faces around each point.
    fn area_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for &triangle in &self.triangles {
            for &index in triangle.iter() {
                sums[index as usize] += area_normal(self.corners(triangle));
            }
        }
        sums
    }

    fn add(&mut self, point: Vec3) -> u32 {
        self.points.push(point);
        self.points.len() as u32 - 1
    }

    /// Halves edges until none is longer than `spacing_m`. Each edge is judged alone, so neighbours agree and leave
    /// no crack.
    fn cut_to(self, spacing_m: f32) -> Self {
        let mut cut = Self { points: self.points.clone(), triangles: Vec::new() };
        let mut waiting = self.triangles.clone();
        let mut middles = FxHashMap::default();
        while let Some(triangle) = waiting.pop() {
            let turns = [0, 1, 2].map(|first| [0, 1, 2].map(|offset| triangle[(first + offset) % 3]));
            let length_m = |&[a, b, _]: &[u32; 3]| cut.points[a as usize].distance(cut.points[b as usize]);
            let longest = turns.into_iter().max_by(|a, b| length_m(a).total_cmp(&length_m(b))).unwrap_or(triangle);
            if length_m(&longest) <= spacing_m {
                cut.triangles.push(triangle);
                continue;
            }
            let [a, b, c] = longest;
            let middle = match middles.entry([a.min(b), a.max(b)]) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(cut.add(cut.points[a as usize].midpoint(cut.points[b as usize]))),
            };
            waiting.extend([[a, middle, c], [middle, b, c]]);
            if cut.triangles.len() + waiting.len() > self.triangles.len() + MAX_ADDED_FACES {
                return self.cut_to(spacing_m * 2.0);
            }
        }
        cut
    }

    fn keeping(self, wanted: impl Fn([Vec3; 3]) -> bool) -> Self {
        let mut kept = Self::default();
        let mut numbers = vec![None; self.points.len()];
        for &triangle in self.triangles.iter().filter(|&&triangle| wanted(self.corners(triangle))) {
            let renumbered = triangle
                .map(|index| *numbers[index as usize].get_or_insert_with(|| kept.add(self.points[index as usize])));
            kept.triangles.push(renumbered);
        }
        kept
    }
}

/// Returns a triangle's middle, and a point just inside each corner.
fn probes(corners: [Vec3; 3]) -> impl Iterator<Item = Vec3> {
    let middle = corners.iter().sum::<Vec3>() / 3.0;
    [middle].into_iter().chain(corners.map(|corner| corner.lerp(middle, 0.1)))
}

/// Returns a triangle's normal, whose length is the triangle's area.
pub fn area_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}
