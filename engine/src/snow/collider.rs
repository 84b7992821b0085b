//! The snow as parry3d height fields, one for each chunk of the drawn grid.

use std::collections::VecDeque;

use firn_shaders::passes::{CHUNK, Cell};
use glam::{IVec2, Vec3, Vec3Swizzles};
use parry3d::shape::HeightField;
use parry3d::utils::Array2;

use super::Snow;
use super::batch::distinct;
use super::grid::Grid;
use super::lattice::Lattice;
use super::query::upward;
use super::tile_map::TileMap;
use crate::error::Result;
use crate::geometry::{Contact, sphere_contact};
use crate::jobs::{Job, Jobs, Priority};
use crate::math::Rect;

/// A worker has this long. The result is taken in at that tick, however early it was done.
const REBUILD_TICKS: u64 = 2;

pub struct SnowCollider {
    /// Empty if the collider is turned off.
    chunks: Vec<Chunk>,
    rebuilds: VecDeque<Rebuild>,
    rebuilt: u64,
}

struct Rebuild {
    due_tick: u64,
    chunks: Job<Vec<(u32, Chunk)>>,
}

struct Chunk {
    /// parry3d centres a height field on the origin.
    centre: Vec3,
    heights: HeightField,
}

impl SnowCollider {
    pub fn new(jobs: &Jobs, lattice: &Lattice, wanted: bool) -> Self {
        let count = if wanted { lattice.grid.chunks().area() } else { 0 };
        let chunks = jobs.map(count, |chunk| Chunk::new(lattice, quads_of(lattice.grid, chunk as u32)));
        Self { chunks, rebuilds: VecDeque::new(), rebuilt: 0 }
    }

    /// Starts rebuilding the chunks that stand on the `changed` tiles of `cells`.
    pub fn rebuild(&mut self, jobs: &Jobs, tick: u64, cells: &TileMap<Cell>, lattice: &Lattice, changed: &[u32]) {
        if self.chunks.is_empty() || changed.is_empty() {
            return;
        }
        let grid = lattice.grid;
        let chunks = changed.iter().flat_map(|&tile| grid.quads_on(grid.cells_of(tile)).coarsened(CHUNK).squares());
        let frozen = |chunk: u32| {
            let quads = quads_of(grid, chunk);
            let under = Rect { min: grid.cell_under(quads.min), max: grid.cell_under(quads.max) + 1 };
            (chunk, quads, Lattice { cells: cells.excerpt(under), grounds: lattice.grounds.excerpt(under), ..*lattice })
        };
        let pieces: Vec<_> =
            distinct(chunks.map(|chunk| grid.chunks().index_of(chunk) as u32)).into_iter().map(frozen).collect();
        let build = move || pieces.iter().map(|(chunk, quads, piece)| (*chunk, Chunk::new(piece, *quads))).collect();
        self.rebuilds.push_back(Rebuild { due_tick: tick + REBUILD_TICKS, chunks: jobs.spawn(Priority::Frame, build) });
    }

    /// Takes in the rebuilds that are due. `false` if one of them is late.
    pub fn catch_up(&mut self, tick: u64) -> Result<bool> {
        while let Some(rebuild) = self.rebuilds.pop_front_if(|next| next.due_tick <= tick && next.chunks.is_done()) {
            for (number, chunk) in rebuild.chunks.wait()? {
                self.chunks[number as usize] = chunk;
                self.rebuilt += 1;
            }
        }
        Ok(self.rebuilds.front().is_none_or(|next| next.due_tick > tick))
    }

    pub fn is_current(&self) -> bool {
        self.rebuilds.is_empty()
    }
}

impl Chunk {
    fn new(lattice: &Lattice, quads: Rect) -> Self {
        let [first, last] = [quads.min, quads.max].map(|vertex| lattice.grid.vertex_position(vertex));
        let vertices = (quads.size() + 1).as_usizevec2();
        let height = |z, x| lattice.vertex(quads.min + IVec2::new(x as i32, z as i32), 0.0).y;
        let (centre, size) = (first.midpoint(last), last - first);
        Self {
            centre: Vec3::new(centre.x, 0.0, centre.y),
            heights: HeightField::new(Array2::from_fn(vertices.y, vertices.x, height), Vec3::new(size.x, 1.0, size.y)),
        }
    }
}

fn quads_of(grid: Grid, chunk: u32) -> Rect {
    Rect::at(grid.chunks().square_at(chunk as usize)).refined(CHUNK).within(grid.quads())
}

impl Snow {
    /// How a sphere sinks into the snow, by a collider that trails the other queries by two ticks
    /// and takes each step of weather at once. `None` if it is clear, or the collider is turned off.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        if self.collider.chunks.is_empty() {
            return None;
        }
        // A height field is a shell, and would push a sphere that is under it further down.
        if let Some(over) = self.sample(centre.xz()).filter(|sample| sample.height_m >= centre.y) {
            let normal = upward(over.slope);
            return Some(Contact { normal, depth_m: (over.height_m - centre.y) * normal.y + radius_m });
        }
        let all = self.grid.quads().max.as_dvec2();
        let [min, last] =
            [-radius_m, radius_m].map(|reach| self.grid.locate_in_quads(centre.xz() + reach).min(all).as_ivec2());
        let near = Rect { min, max: last + 1 }.within(self.grid.quads()).coarsened(CHUNK);
        let chunks = near.squares().map(|chunk| &self.collider.chunks[self.grid.chunks().index_of(chunk)]);
        let contacts = chunks.filter_map(|chunk| sphere_contact(&chunk.heights, centre - chunk.centre, radius_m));
        contacts.max_by(|a, b| a.depth_m.total_cmp(&b.depth_m))
    }

    /// How many chunks of the collider have been rebuilt since the snow was made.
    pub fn collider_rebuilds(&self) -> u64 {
        self.collider.rebuilt
    }
}
