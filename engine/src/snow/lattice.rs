//! The drawn grid, on the CPU: the same vertices and triangles as `snow_surface.vert`.
//!
//! Vertex `k` stands on the centre of cell `(k − 1) × stride`, so the first lies outside the field.
//! Each quad is split from its north-east corner to its south-west.

use firn_shaders::passes::{CHUNK, Cell, Ground, SHELTERED};
use glam::{DVec2, IVec2, Vec2};

use super::cell::metres;
use super::grid::Grid;
use super::tile_map::TileMap;
use crate::math::Rect;

#[derive(Clone)]
pub struct Lattice {
    pub grid: Grid,
    pub limit_um: u32,
    pub cells: TileMap<Cell>,
    pub grounds: TileMap<Ground>,
}

/// A point on the drawn surface.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub depth_m: f32,
    pub height_m: f32,
    /// Of its triangle, as rise over run along x and z.
    pub slope: Vec2,
}

impl Grid {
    pub fn quads(self) -> Rect {
        Rect::of_size((self.cells + self.stride - 1) / self.stride + 1)
    }

    pub fn chunks(self) -> Rect {
        self.quads().coarsened(CHUNK)
    }

    pub fn cell_under(self, vertex: IVec2) -> IVec2 {
        ((vertex - 1) * self.stride).clamp(IVec2::ZERO, self.cells - 1)
    }

    pub fn vertex_position(self, vertex: IVec2) -> Vec2 {
        self.position(((vertex - 1) * self.stride).as_dvec2() + 0.5)
    }

    /// In quads from the first vertex.
    pub fn locate_in_quads(self, position: Vec2) -> DVec2 {
        (self.locate(position) - 0.5) / f64::from(self.stride) + 1.0
    }

    /// The quads whose shape depends on any of `cells`.
    pub fn quads_on(self, cells: Rect) -> Rect {
        let last = IVec2::select(cells.max.cmpeq(self.cells), self.quads().max, (cells.max - 1) / self.stride + 2);
        Rect { min: (cells.min + self.stride - 1) / self.stride, max: last }.within(self.quads())
    }
}

impl Lattice {
    /// The depth and the height of a vertex, with `fall_um` more snow on it than the cells hold.
    pub fn vertex(&self, vertex: IVec2, fall_um: f64) -> Vec2 {
        let at = self.grid.cell_under(vertex);
        let (stored, ground) = (self.cells[at].depth, self.grounds[at]);
        let room = if ground.traits & SHELTERED == 0 { self.limit_um.saturating_sub(stored) } else { 0 };
        let depth = f64::from(stored) + fall_um.min(room.into());
        Vec2::new(metres(depth), metres(depth + f64::from(ground.height)))
    }

    pub fn sample(&self, in_quads: DVec2, fall_um: f64) -> Sample {
        let quad = in_quads.floor().as_ivec2();
        let within = (in_quads - quad.as_dvec2()).as_vec2();
        // Work from the triangle's right-angled corner.
        let (corner, way, reach) =
            if within.element_sum() <= 1.0 { (quad, 1, within) } else { (quad + 1, -1, 1.0 - within) };
        let base = self.vertex(corner, fall_um);
        let [east, south] = [IVec2::X, IVec2::Y].map(|axis| self.vertex(corner + axis * way, fall_um) - base);
        let [depth_m, height_m] = (base + east * reach.x + south * reach.y).to_array();
        let run_m = (f64::from(self.grid.stride * way) * self.grid.cell_m) as f32;
        Sample { depth_m, height_m, slope: Vec2::new(east.y, south.y) / run_m }
    }

    pub fn highest_m(&self, tiles: impl Iterator<Item = u32>) -> f32 {
        let tops = tiles.flat_map(|tile| self.cells.tile(tile).iter().zip(self.grounds.tile(tile).iter()));
        metres(tops.map(|(cell, ground)| ground.height + cell.depth as i32).max().unwrap_or(0))
    }
}

pub fn chunk_indices() -> Vec<u32> {
    let (quads, vertices) = (Rect::of_size(IVec2::splat(CHUNK)), Rect::of_size(IVec2::splat(CHUNK + 1)));
    let corners = [IVec2::ZERO, IVec2::Y, IVec2::X, IVec2::Y, IVec2::ONE, IVec2::X];
    quads.squares().flat_map(|quad| corners.map(|corner| vertices.index_of(quad + corner) as u32)).collect()
}
