//! The snow on the ground, a tile at a time.

use std::collections::VecDeque;

use firn_shaders::passes::{ExportTiles, ExportedPoint, POINTS_ACROSS, TILE};
use glam::{IVec2, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_128;

use super::SnowChanges;
use crate::error::Result;
use crate::graph::{Arrival, Dispatch, Frame, Readback};
use crate::math::Rect;
use crate::snow::grid::{Grid, NULL_TILE};
use crate::snow::{Snow, SnowMesh, SnowView};
use crate::terrain::{Terrain, normal_of};

const POINTS: Rect = Rect { min: IVec2::ZERO, max: IVec2::splat(POINTS_ACROSS as i32) };
/// One request reads back at most this many tiles, which is 10 MB.
const MAX_TILES_ASKED: usize = 1024;

/// A square of 16×16 cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnowTile {
    /// Its column and row, counted east and south from the field's corner.
    pub key: IVec2,
    /// Rows of [`Self::POINTS_ACROSS`], from the north-west. Each is over a cell's centre. The last row and column
    /// are the next tiles' first, so tiles meet with no crack. Past the field's border, its last cell is repeated.
    pub points: Vec<SnowPoint>,
}

/// The surface over one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnowPoint {
    /// The top of the snow, or of the ground where there is none.
    pub position: Vec3,
    /// The smooth normal there.
    pub normal: Vec3,
    /// The snow's depth.
    pub depth_m: f32,
    /// In kg/m³: 100 when fresh, 330 under a boot, and 0 where the ground is bare.
    pub density: f32,
    /// Water on the ground, liquid or frozen.
    pub water_mm: f32,
    /// The frost on the ground, from 0 to 1.
    pub frost: f32,
    /// How wet and grey the snow is, from 0 to 1.
    pub slush: f32,
    /// How far tracks have lowered the snow. New snow fills them.
    pub track_m: f32,
}

impl SnowTile {
    /// The number of points in each row, and of rows.
    pub const POINTS_ACROSS: usize = POINTS_ACROSS as usize;

    /// Lists the triangles that have snow, by their points. They run anticlockwise, seen from above.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        let all = Rect::of_size(IVec2::splat(TILE)).squares().flat_map(|quad| {
            let north_west = POINTS.index_of(quad) as u32;
            let south_west = north_west + POINTS_ACROSS;
            [[north_west, south_west, north_west + 1], [south_west, south_west + 1, north_west + 1]]
        });
        all.filter(|corners| {
            let [a, b, c] = corners.map(|corner| &self.points[corner as usize]);
            let has_area = (b.position - a.position).cross(c.position - a.position).y > 0.0;
            has_area && a.depth_m.max(b.depth_m).max(c.depth_m) >= SnowMesh::MIN_DEPTH_M
        })
    }

    /// Returns it with a hash of all that it holds.
    fn of(grid: Grid, terrain: &Terrain, key: IVec2, exported: &[ExportedPoint]) -> (Self, u128) {
        let centre = |offset: IVec2| grid.centre((key * TILE + offset).min(grid.bounds.max - 1));
        let point = |(offset, exported): (IVec2, &ExportedPoint)| {
            let ExportedPoint { height_m, depth_m, density, water_mm, frost, slush, track_m, .. } = *exported;
            let position = terrain.point(centre(offset)) + Vec3::Y * height_m;
            let rise_m = Vec2::new(exported.rise_east_m, exported.rise_south_m);
            let slope = rise_m / grid.cell_m as f32 + terrain.slope(centre(offset));
            let normal = normal_of(slope);
            SnowPoint { position, normal, depth_m, density, water_mm, frost, slush, track_m }
        };
        let place = [POINTS.min, POINTS.max].map(|offset| terrain.point(centre(offset)));
        let hash =
            XxHash3_128::oneshot(bytemuck::cast_slice(exported)) ^ XxHash3_128::oneshot(bytemuck::bytes_of(&place));
        (Self { key, points: POINTS.squares().zip(exported).map(point).collect() }, hash)
    }
}

#[derive(Default)]
pub struct TileFeed {
    /// The hash of each tile as it was handed over.
    given: FxHashMap<IVec2, u128>,
    /// The newest change stamp that it has looked at. It is 0 until it has seen the field.
    seen: u64,
    /// The tiles that may have changed, longest waiting first, and the same as a set.
    waiting: VecDeque<IVec2>,
    is_waiting: FxHashSet<IVec2>,
    asked: Option<AskedTiles>,
}

struct AskedTiles {
    keys: Vec<IVec2>,
    tiles: Readback<Vec<(SnowTile, u128)>>,
}

impl TileFeed {
    pub fn doubt_all(&mut self) {
        self.seen = 0;
        self.asked = None;
    }

    pub fn is_up_to_date(&self) -> bool {
        self.asked.is_none() && self.waiting.is_empty()
    }

    pub fn update(&mut self, frame: &mut Frame, snow: &Snow, changes: &mut SnowChanges) -> Result<()> {
        let view = snow.view();
        if let Some(mut asked) = self.asked.take() {
            match asked.tiles.poll() {
                Arrival::Pending => {
                    self.asked = Some(asked);
                    return Ok(());
                }
                Arrival::Lost => self.doubt(asked.keys),
                Arrival::Ready(tiles) => {
                    let resident = tiles.into_iter().filter(|(tile, _)| is_resident(view, tile.key));
                    let changed = resident.filter(|(tile, hash)| self.given.insert(tile.key, *hash) != Some(*hash));
                    changes.tiles.extend(changed.map(|(tile, _)| tile));
                }
            }
        }
        self.find_changes(view, &mut changes.removed_tiles);
        self.ask(frame, view, snow.terrain().clone())
    }

    fn find_changes(&mut self, view: SnowView, removed: &mut Vec<IVec2>) {
        let changed = view.stamps.changed_since(self.seen);
        let stamped = changed.iter().filter_map(|pool_tile| view.table.tile_of(pool_tile));
        // A tile shows the first cells of those to its east and south.
        let mut doubted: Vec<_> = stamped.flat_map(|key| Rect { min: key - 1, max: key + 1 }.squares()).collect();
        if view.stamps.paging > self.seen {
            removed.extend(self.given.extract_if(|&key, _| !is_resident(view, key)).map(|(key, _)| key));
            let resident = view.table.extent.tiles().squares().filter(|&key| is_resident(view, key));
            let new = resident.filter(|key| self.seen == 0 || !self.given.contains_key(key));
            doubted.extend(new.chain(removed.iter().copied()).flat_map(|key| Rect::at(key).grown(1).squares()));
        }
        self.doubt(doubted);
        self.seen = view.stamps.latest;
    }

    fn doubt(&mut self, keys: Vec<IVec2>) {
        self.waiting.extend(keys.into_iter().filter(|&key| self.is_waiting.insert(key)));
    }

    fn ask(&mut self, frame: &mut Frame, view: SnowView, terrain: Terrain) -> Result<()> {
        self.waiting.retain(|key| is_resident(view, *key) || !self.is_waiting.remove(key));
        let count = self.waiting.len().min(MAX_TILES_ASKED);
        if count == 0 {
            return Ok(());
        }
        let mut points = frame.transient_buffer("exported tiles", count.next_power_of_two() * POINTS.area())?;
        let keys: Vec<_> = self.waiting.drain(..count).collect();
        for key in &keys {
            self.is_waiting.remove(key);
        }
        let grid = view.table.extent;
        let numbers: Vec<_> = keys.iter().map(|&key| grid.tiles().index_of(key) as u32).collect();
        let export = ExportTiles {
            cells: &view.pools.cells,
            grounds: &view.pools.grounds,
            skins: &view.pools.skins,
            page_table: &view.pools.page_table,
            tiles: &frame.stage(&numbers),
            points: &mut points,
            cells_across: grid.bounds.size(),
        };
        frame.compute(Dispatch::groups(count), export);
        let exported_keys = keys.clone();
        let tiles = frame.read_back(&points, 0..count * POINTS.area()).then(move |points: &[ExportedPoint]| {
            let tiles = exported_keys.into_iter().zip(points.chunks(POINTS.area()));
            tiles.map(|(key, points)| SnowTile::of(grid, &terrain, key, points)).collect()
        });
        self.asked = Some(AskedTiles { keys, tiles });
        Ok(())
    }
}

fn is_resident(view: SnowView, tile: IVec2) -> bool {
    view.table.pool_tile(tile) != NULL_TILE
}
