//! The drawn grid, on the CPU: the same vertices and triangles as `snow_surface.vert`.
//!
//! Vertex `k` stands on the centre of cell `(k − 1) × stride`, so the first lies outside the field.
//! Each quad is split from its north-east corner to its south-west. Only the picture snaps
//! vertices to the edges of steps, so within a quad of one the two differ.

use firn_shaders::passes::{BLOCKED, CHUNK, Cell, Ground};
use glam::{DVec2, IVec2, Vec2};

use super::cell::metres;
use super::grid::Grid;
use super::tile_map::{Tile, TileMap};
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

/// The range of one tile's snow.
#[derive(Clone, Copy)]
pub struct Depths {
    pub least_um: u32,
    pub most_um: u32,
    /// The highest that it stands, above y = 0.
    pub top_m: f32,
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
    /// The depth and the height of a vertex, with `step_left` of the last step of weather yet to show.
    pub fn vertex(&self, vertex: IVec2, step_left: f32) -> Vec2 {
        let at = self.grid.cell_under(vertex);
        let (cell, ground) = (self.cells[at], self.grounds[at]);
        let depth = (f64::from(cell.depth) - f64::from(cell.change) * f64::from(step_left)).max(0.0);
        Vec2::new(metres(depth), metres(depth + f64::from(ground.height)))
    }

    pub fn sample(&self, in_quads: DVec2, step_left: f32) -> Sample {
        let quad = in_quads.floor().as_ivec2();
        let within = (in_quads - quad.as_dvec2()).as_vec2();
        // Work from the triangle's right-angled corner.
        let (corner, way, reach) =
            if within.element_sum() <= 1.0 { (quad, 1, within) } else { (quad + 1, -1, 1.0 - within) };
        let base = self.vertex(corner, step_left);
        let [east, south] = [IVec2::X, IVec2::Y].map(|axis| self.vertex(corner + axis * way, step_left) - base);
        let [depth_m, height_m] = (base + east * reach.x + south * reach.y).to_array();
        let run_m = (f64::from(self.grid.stride * way) * self.grid.cell_m) as f32;
        Sample { depth_m, height_m, slope: Vec2::new(east.y, south.y) / run_m }
    }

    pub fn depths(&self, tile: u32) -> Option<Depths> {
        Depths::of(self.cells.tile(tile), self.grounds.tile(tile))
    }
}

impl Depths {
    /// `None` if solids stand on all of the tile.
    pub fn of(cells: &Tile<Cell>, grounds: &Tile<Ground>) -> Option<Self> {
        let (mut least_um, mut most_um, mut top_um) = (u32::MAX, 0, 0);
        for (cell, ground) in cells.iter().zip(grounds.iter()).filter(|(_, ground)| ground.traits & BLOCKED == 0) {
            (least_um, most_um) = (least_um.min(cell.depth), most_um.max(cell.depth));
            top_um = top_um.max(ground.height + cell.depth as i32);
        }
        (least_um <= most_um).then(|| Self { least_um, most_um, top_m: metres(top_um) })
    }
}

pub fn chunk_indices() -> Vec<u32> {
    let (quads, vertices) = (Rect::of_size(IVec2::splat(CHUNK)), Rect::of_size(IVec2::splat(CHUNK + 1)));
    let corners = [IVec2::ZERO, IVec2::Y, IVec2::X, IVec2::Y, IVec2::ONE, IVec2::X];
    quads.squares().flat_map(|quad| corners.map(|corner| vertices.index_of(quad + corner) as u32)).collect()
}
