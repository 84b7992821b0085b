//! The columns over a rectangle of cells. Most cells share theirs with many others, so each is kept only once.

use bytemuck::Pod;
use firn_shaders::passes::TILE;
use glam::IVec2;
use smallvec::SmallVec;

use super::Skyline;
use super::skyline::{Column, PerLine, PerSpot};
use crate::math::Rect;
use crate::snow::grid::{Grid, TILE_LEN};

type PerColumn<T> = SmallVec<[T; 8]>;

#[derive(Clone)]
pub struct ColumnMap {
    pub cells: Rect,
    /// Every cell's column is among these.
    pub distinct: PerColumn<Column>,
    /// Each cell's place in `distinct`, row by row.
    places: PerSpot,
}

impl ColumnMap {
    pub fn of(skyline: &Skyline, grid: Grid, cells: Rect) -> Self {
        let column = |cell: IVec2| skyline.column(grid.centre(cell));
        let xs: PerLine<_> = (cells.min.x..cells.max.x).map(|x| grid.centre(IVec2::splat(x)).x).collect();
        let zs: PerLine<_> = (cells.min.y..cells.max.y).map(|z| grid.centre(IVec2::splat(z)).y).collect();
        let Some(mut faces) = skyline.level_faces_over(&xs, &zs) else {
            let places = (0..cells.area() as u32).collect();
            return Self { cells, distinct: cells.squares().map(column).collect(), places };
        };
        // Cells that lie under the same level faces have the same column.
        let mut known = PerColumn::new();
        let mut distinct = PerColumn::new();
        let mut first = 0;
        for run in faces.chunk_by_mut(u32::eq) {
            let place = known.iter().position(|&over| over == run[0]).unwrap_or_else(|| {
                known.push(run[0]);
                distinct.push(column(cells.square_at(first)));
                known.len() - 1
            });
            run.fill(place as u32);
            first += run.len();
        }
        Self { cells, distinct, places: faces }
    }

    pub fn get(&self, cell: IVec2) -> Column {
        self.distinct[self.places[self.cells.index_of(cell)] as usize]
    }

    pub fn set(&mut self, cells: Rect, column: Column) {
        for cell in cells.squares() {
            self.places[self.cells.index_of(cell)] = self.distinct.len() as u32;
        }
        self.distinct.push(column);
    }

    /// Packs the columns of the tile whose first cell is `corner`.
    pub fn packed<T: Pod>(&self, corner: IVec2, pack: impl Fn(Column) -> T) -> [T; TILE_LEN] {
        let packed: PerColumn<_> = self.distinct.iter().copied().map(pack).collect();
        let mut tile = [T::zeroed(); TILE_LEN];
        for (z, row) in (0..).zip(tile.chunks_mut(TILE as usize)) {
            let places = &self.places[self.cells.index_of(corner + IVec2::Y * z)..];
            for (value, &place) in row.iter_mut().zip(places) {
                *value = packed[place as usize];
            }
        }
        tile
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, DVec2, Vec2, Vec3};

    use super::*;
    use crate::geometry::{Model, Paint};
    use crate::snow::scene::{Fixture, PlacedFixture, Role};

    #[test]
    fn every_cell_has_the_column_that_is_found_for_it_alone() {
        let mut rng = fastrand::Rng::with_seed(22);
        let cells = Rect { min: IVec2::splat(-9), max: IVec2::splat(9) };
        let grid = Grid { corner_m: DVec2::ZERO, cell_m: 0.1, bounds: cells, stride: 1 };
        for case in 0..60 {
            let mut turned_box = |role| {
                let min = Vec3::new(rng.f32() - 1.0, rng.f32(), rng.f32() - 1.0);
                let mut model = Model::default();
                model.add_box(min, min + 0.3 + rng.f32(), Paint::hex(0));
                let tilt = Affine3A::from_rotation_x(if case % 4 == 0 { 0.3 } else { 0.0 });
                let turn = Affine3A::from_rotation_y(rng.f32() * (case % 2) as f32);
                PlacedFixture::unplaced(Fixture::new(&model.placed(turn * tilt), role))
            };
            let fixtures = [Role::Solid, Role::Walkable, Role::Foliage].map(&mut turned_box);
            let skyline = Skyline::over([Vec2::NEG_ONE, Vec2::ONE], fixtures.iter());
            let map = ColumnMap::of(&skyline, grid, cells);
            assert!(cells.squares().all(|cell| map.get(cell) == skyline.column(grid.centre(cell))), "case {case}");
            assert_eq!(map.distinct.len() == cells.area(), case % 4 == 0, "case {case}");
        }
    }
}
