//! Open water. It lies as low as the roadway, melts all that falls on it, and cannot be walked or driven into.

use fastrand::Rng;
use firn_engine::geometry::{Model, Paint};
use glam::{IVec2, Vec2, vec2};

use super::Square;
use super::piece::{Layer, Piece};
use super::polygon::{add_flat, add_walls, strip, within};
use crate::Palette;
use crate::plan::{Rings, is_inside};

const RIPPLES_PER_CHUNK: usize = 900;
/// It lies just over the ground that is under it.
const SURFACE_M: f32 = 0.005;
/// The height of the unseen fence along its edge.
const FENCE_M: f32 = 1.0;

/// Builds a chunk's water from `rings`, which outline the water in and just around it.
pub fn of(rings: &[Vec<Vec2>], chunk: IVec2, square: Square, palette: &Palette) -> Piece {
    let mut piece = Piece::default();
    add_walls(&mut piece[Layer::Obstacle], rings, [0.0, FENCE_M], Paint::hex(0));
    let shapes = within(rings, &square.rings());
    piece[Layer::Warm] = surface(&shapes, Paint::hex(palette.water));

    let mut rng = Rng::with_seed(u64::from(chunk.x as u32) << 32 | u64::from(chunk.y as u32));
    let [min, max] = square.0;
    for _ in 0..RIPPLES_PER_CHUNK {
        let from = min + (max - min) * vec2(rng.f32(), rng.f32());
        let ends = [from, from + vec2(1.0, -1.0) * (0.15 + rng.f32() * 0.45)];
        let paint = Paint::hex(palette.ripples[rng.usize(..5) / 2]);
        if shapes.iter().any(|shape| ends.iter().all(|&end| is_inside(shape, end))) {
            add_flat(&mut piece[Layer::Detail], &[strip(ends, 0.06, 0.0)], SURFACE_M * 2.0, paint);
        }
    }
    piece
}

pub fn surface(shapes: &[Rings], paint: Paint) -> Model {
    let mut model = Model::default();
    for shape in shapes {
        add_flat(&mut model, shape, SURFACE_M, paint);
    }
    model
}
