//! A rough memory of the snow on the chunks that have left, for a map.

use glam::{IVec2, Vec2};

use super::{CHUNK_M, ChunkKey, World, chunk};
use crate::math::Rect;

/// A chunk is sampled this many times each way.
const SAMPLES: i32 = 20;

/// How much deeper each sample was than the snow on open ground, row by row.
pub struct ChunkSketch(Vec<f32>);

impl World {
    /// Returns the depth on a resident chunk. On one that was disturbed and has left during this run, it estimates that to
    /// the nearest 1.6 m, as if the snow had since changed as it has on open ground. Elsewhere it is `None`.
    pub fn estimated_depth_at(&self, at: Vec2) -> Option<f32> {
        self.snow.depth_at(at).or_else(|| {
            let key = chunk::under(at);
            let sketch = self.sketches.get(&key.to_array()).filter(|_| self.memory.holds(key.into()))?;
            let sample = ((at / CHUNK_M - key.as_vec2()) * SAMPLES as f32).as_ivec2().min(IVec2::splat(SAMPLES - 1));
            Some((self.snow.open_depth_m() + sketch.0[samples().index_of(sample)]).max(0.0))
        })
    }

    /// Notes a chunk that is about to be spilled, and forgets those that no longer are.
    pub(super) fn sketch(&mut self, key: ChunkKey) {
        self.sketches.retain(|&key, _| self.memory.holds(key));
        let deeper_m = |sample: IVec2| {
            let at = (IVec2::from(key).as_vec2() + (sample.as_vec2() + 0.5) / SAMPLES as f32) * CHUNK_M;
            self.snow.depth_at(at).unwrap_or(0.0) - self.snow.open_depth_m()
        };
        let sketch = ChunkSketch(samples().squares().map(deeper_m).collect());
        self.sketches.insert(key, sketch);
    }
}

fn samples() -> Rect {
    Rect::of_size(IVec2::splat(SAMPLES))
}
