//! The fixtures seen from straight above: the ground's height, and where it is sheltered or blocked.
//!
//! It is baked on the job system, not the GPU, because gameplay needs it in the same tick.

use firn_shaders::passes::{BLOCKED, Ground, SHELTERED, TILE, WALL_EAST, WALL_SOUTH};
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

use super::Fixture;
use super::grid::Grid;
use super::shape::Triangle;
use super::tile_map::TileMap;
use crate::error::Result;
use crate::jobs::Jobs;
use crate::math::Rect;

/// Ground this far below the topmost surface stays dry.
const SHELTER_UM: i32 = 300_000;
/// A solid that comes this near the ground stands on it.
const STANDING_UM: i32 = 50_000;
/// A wall too thin to cover any cell's centre is found by slicing it this far above its foot.
const WALL_SLICE_M: f32 = 0.2;

/// A fixture laid over the grid.
struct Outline {
    solid: bool,
    cells: Rect,
    foot_um: i32,
    triangles: Vec<Triangle>,
    /// Cells with a wall to their east or south.
    walls: Vec<(IVec2, u32)>,
}

/// Bakes the tiles of `area` into `grounds`, and returns the numbers of those that changed.
pub fn bake(
    jobs: &Jobs,
    grid: Grid,
    fixtures: &[Option<Fixture>],
    area: Rect,
    grounds: &mut TileMap<Ground>,
) -> Result<Vec<u32>> {
    let cells = area.refined(TILE).within(grid.bounds());
    fixtures.iter().flatten().try_for_each(|fixture| grid.check_points(fixture.triangles.as_flattened()))?;
    let near: Vec<_> =
        fixtures.iter().flatten().filter(|fixture| !fixture.cells(grid).within(cells).is_empty()).collect();
    let outlines = jobs.map(near.len(), |index| Outline::of(grid, near[index]));

    let before = &*grounds;
    let bands = jobs.map(area.size().y as usize, |row| {
        let row = area.min.y + row as i32;
        let band = Rect { min: IVec2::new(area.min.x, row), max: IVec2::new(area.max.x, row + 1) };
        let baked = bake_cells(&outlines, band.refined(TILE));
        let tiles = band.squares().filter_map(|tile| {
            let mut cells = Grid::tile_cells(tile).squares().map(|cell| baked[band.refined(TILE).index_of(cell)]);
            let (number, fresh) =
                (grid.tiles().index_of(tile) as u32, std::array::from_fn(|_| cells.next().unwrap_or(OPEN)));
            (fresh != **before.tile(number)).then(|| (number, fresh.into()))
        });
        tiles.collect::<Vec<_>>()
    });
    let adopt = |(number, tile)| {
        *grounds.tile_mut(number) = tile;
        number
    };
    Ok(bands.into_iter().flatten().map(adopt).collect())
}

const OPEN: Ground = Ground { height: 0, traits: 0 };

fn bake_cells(outlines: &[Outline], cells: Rect) -> Vec<Ground> {
    let mut grounds = vec![OPEN; cells.area()];
    let near = outlines.iter().filter(|outline| !outline.cells.within(cells).is_empty());
    let walkable = near.clone().filter(|outline| !outline.solid).flat_map(|outline| &outline.triangles);
    for (cell, height) in walkable.flat_map(|triangle| triangle.heights(cells)) {
        let ground = &mut grounds[cells.index_of(cell)];
        ground.height = ground.height.max(height);
    }
    for solid in near.filter(|outline| outline.solid) {
        for (cell, lowest, highest) in solid.columns(cells) {
            let ground = &mut grounds[cells.index_of(cell)];
            if lowest <= ground.height + STANDING_UM && highest > ground.height {
                ground.traits |= BLOCKED | SHELTERED;
            } else if highest > ground.height + SHELTER_UM {
                ground.traits |= SHELTERED;
            }
        }
        for &(cell, wall) in solid.walls.iter().filter(|(cell, _)| cells.contains(*cell)) {
            let ground = &mut grounds[cells.index_of(cell)];
            if (solid.foot_um - ground.height).abs() <= (WALL_SLICE_M * 1e6) as i32 {
                ground.traits |= wall;
            }
        }
    }
    grounds
}

impl Outline {
    fn of(grid: Grid, fixture: &Fixture) -> Self {
        let (solid, foot_m) = (fixture.collider.is_some(), fixture.bounds.min.y.max(0.0));
        let slices =
            fixture.triangles.iter().filter(|_| solid).filter_map(|corners| slice(corners, foot_m + WALL_SLICE_M));
        Self {
            solid,
            cells: fixture.cells(grid),
            foot_um: (foot_m * 1e6) as i32,
            triangles: fixture.triangles.iter().filter_map(|&corners| Triangle::new(grid, corners)).collect(),
            walls: slices.flat_map(|ends| crossings(grid, ends.map(|end| grid.locate(end.xz())))).collect(),
        }
    }

    /// Each cell that it stands over, with the lowest and highest µm that it fills there.
    fn columns(&self, within: Rect) -> impl Iterator<Item = (IVec2, i32, i32)> {
        let cells = self.cells.within(within);
        let mut columns = vec![((i32::MAX, false), i32::MIN); cells.area()];
        for triangle in &self.triangles {
            for (cell, height) in triangle.heights(cells) {
                let (lowest, highest) = &mut columns[cells.index_of(cell)];
                (*lowest, *highest) = ((height, triangle.faces_up).min(*lowest), height.max(*highest));
            }
        }
        // A top with no underside below it belongs to a model that was left open at its foot.
        let filled = cells.squares().zip(columns).filter(|(_, (_, highest))| *highest > i32::MIN);
        filled.map(|(cell, ((lowest, is_top), highest))| (cell, if is_top { self.foot_um } else { lowest }, highest))
    }
}

/// Where a level plane cuts a triangle.
fn slice(corners: &[Vec3; 3], height_m: f32) -> Option<[Vec3; 2]> {
    let sides = (0..3).map(|side| (corners[side], corners[(side + 1) % 3]));
    let mut cuts = sides
        .filter(|(a, b)| (a.y < height_m) != (b.y < height_m))
        .map(|(a, b)| a.lerp(b, (height_m - a.y) / (b.y - a.y)));
    Some([cuts.next()?, cuts.next()?])
}

/// The links between neighbouring cells' centres that a line, given in cells, passes through.
fn crossings(grid: Grid, ends: [DVec2; 2]) -> impl Iterator<Item = (IVec2, u32)> {
    [(0, 1, WALL_EAST), (1, 0, WALL_SOUTH)].into_iter().flat_map(move |(link, row, wall)| {
        let [a, b] = ends.map(|end| end - 0.5);
        let rows = (a[row].min(b[row]).ceil() as i32).max(0)..(a[row].max(b[row]).ceil() as i32).min(grid.cells[row]);
        rows.map(move |number| {
            let mut cell = IVec2::splat(number);
            cell[link] = a.lerp(b, (f64::from(number) - a[row]) / (b[row] - a[row]))[link].ceil() as i32 - 1;
            (cell, wall)
        })
    })
}
