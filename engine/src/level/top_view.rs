//! A level seen from straight above: which faces are gentle enough to walk on, how they join, and which are on top.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::math::{Bounds, Rect};

const SAMPLES_ACROSS: i32 = 128;
pub const SAMPLES: Rect = Rect { min: IVec2::ZERO, max: IVec2::splat(SAMPLES_ACROSS) };
/// A gentle face slopes by up to 50°, whose cosine this is.
const MIN_UPWARD: f32 = 0.64;
/// Corners that round to the same step of this are one vertex.
pub const WELD_M: f32 = 0.001;

pub struct TopView<'a> {
    pub triangles: &'a [[Vec3; 3]],
    pub bounds: Bounds,
    /// Each triangle's welded vertices.
    pub vertices: Vec<[u32; 3]>,
    pub vertex_count: usize,
    /// The vertices, joined wherever a gentle face joins them.
    pub patches: DisjointSets,
    /// The topmost surface at each of the samples.
    pub tops: Vec<Option<Top>>,
}

#[derive(Clone, Copy)]
pub struct Top {
    pub height_m: f32,
    pub triangle: usize,
}

/// Numbers in sets that can be joined. Each set goes by one of its members.
#[derive(Clone)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, members: &[u32]) {
        let first = self.find(members[0]);
        for &member in &members[1..] {
            let set = self.find(member);
            self.0[set as usize] = first;
        }
    }
}

impl<'a> TopView<'a> {
    pub fn of(triangles: &'a [[Vec3; 3]]) -> Self {
        let mut welded = FxHashMap::<IVec3, u32>::default();
        let mut weld = |corner: Vec3| {
            let next = welded.len() as u32;
            *welded.entry((corner / WELD_M).round().as_ivec3()).or_insert(next)
        };
        let vertices: Vec<_> = triangles.iter().map(|corners| corners.map(&mut weld)).collect();
        let mut view = Self {
            triangles,
            bounds: Bounds::around(triangles.as_flattened().iter().copied()),
            vertices,
            vertex_count: welded.len(),
            patches: DisjointSets::new(welded.len()),
            tops: vec![None; SAMPLES.area()],
        };
        for triangle in 0..triangles.len() {
            view.rasterise(triangle);
            if view.is_gentle(triangle) {
                view.patches.join(&view.vertices[triangle]);
            }
        }
        view
    }

    /// A face may look up or down, since exporters disagree.
    pub fn is_gentle(&self, triangle: usize) -> bool {
        let [a, b, c] = self.triangles[triangle];
        (b - a).cross(c - a).normalize_or_zero().y.abs() >= MIN_UPWARD
    }

    pub fn sample_area_m2(&self) -> f32 {
        self.bounds.size().xz().element_product() / SAMPLES.area() as f32
    }

    /// Returns the box around the chosen gentle faces whose patch is seen from above, if there are any.
    pub fn bounds_of_tops(&self, is_chosen: impl Fn(usize) -> bool) -> Option<Bounds> {
        let mut patches = self.patches.clone();
        let mut is_seen = vec![false; self.vertex_count];
        for top in self.tops.iter().flatten().filter(|top| self.is_gentle(top.triangle)) {
            is_seen[patches.find(self.vertices[top.triangle][0]) as usize] = true;
        }
        let chosen = (0..self.triangles.len()).filter(|&triangle| is_chosen(triangle) && self.is_gentle(triangle));
        let seen = chosen.filter(|&triangle| is_seen[patches.find(self.vertices[triangle][0]) as usize]);
        Some(Bounds::around(seen.flat_map(|triangle| self.triangles[triangle]))).filter(|seen| seen.min.is_finite())
    }

    fn rasterise(&mut self, triangle: usize) {
        let corners = self.triangles[triangle];
        let per_m = SAMPLES_ACROSS as f32 / self.bounds.size().xz();
        let [a, b, c] = corners.map(|corner| (corner - self.bounds.min).xz() * per_m - 0.5);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let around = Rect { min: a.min(b).min(c).ceil().as_ivec2(), max: a.max(b).max(c).floor().as_ivec2() + 1 };
        for sample in around.within(SAMPLES).squares() {
            let weight = |from: Vec2, to: Vec2| (to - from).perp_dot(sample.as_vec2() - from) / area;
            let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b));
            let height_m = weights.dot(corners.map(|corner| corner.y).into());
            let top = &mut self.tops[SAMPLES.index_of(sample)];
            if weights.min_element() >= -1e-5 && top.is_none_or(|top| height_m > top.height_m) {
                *top = Some(Top { height_m, triangle });
            }
        }
    }
}
