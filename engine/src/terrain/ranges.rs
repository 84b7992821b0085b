//! The lowest and highest ground in blocks of every size, for culling.

use glam::IVec2;

use super::Heightmap;
use crate::math::Rect;

/// Each level's blocks are this many times as wide as those of the one before.
const BRANCHING: i32 = 4;

/// Each level has its blocks, and the range of each. The last has only one.
pub struct RangePyramid(Vec<(Rect, Vec<[f32; 2]>)>);

impl RangePyramid {
    pub fn of(map: &Heightmap) -> Self {
        let mut levels = vec![coarsened(map.samples, |sample| [map.at(sample); 2])];
        while let Some((blocks, ranges)) = levels.last().filter(|(blocks, _)| blocks.area() > 1) {
            levels.push(coarsened(*blocks, |block| ranges[blocks.index_of(block)]));
        }
        Self(levels)
    }

    pub fn whole(&self) -> [f32; 2] {
        self.0[self.0.len() - 1].1[0]
    }

    /// Returns a range that holds those of some samples, and may be wider.
    pub fn within(&self, samples: Rect) -> [f32; 2] {
        let mut wanted = samples;
        for (blocks, ranges) in &self.0 {
            wanted = wanted.coarsened(BRANCHING);
            if wanted.size().max_element() <= BRANCHING {
                return union(wanted.squares().map(|block| ranges[blocks.index_of(block)]));
            }
        }
        self.whole()
    }
}

fn coarsened(parts: Rect, range_of: impl Fn(IVec2) -> [f32; 2]) -> (Rect, Vec<[f32; 2]>) {
    let blocks = parts.coarsened(BRANCHING);
    let range = |block| union(Rect::at(block).refined(BRANCHING).within(parts).squares().map(&range_of));
    (blocks, blocks.squares().map(range).collect())
}

fn union(ranges: impl Iterator<Item = [f32; 2]>) -> [f32; 2] {
    ranges.fold([f32::MAX, f32::MIN], |[low, high], range| [low.min(range[0]), high.max(range[1])])
}
