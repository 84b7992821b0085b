//! A fixture in its place on the grid.

use std::sync::Arc;

use firn_shaders::passes::{WALL_EAST, WALL_SOUTH};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Fixture, Role, Skyline};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::{Grid, centres_between};
use crate::terrain::Terrain;

/// A solid that stands on the ground and is lower than this is part of the ground.
const LOW_M: f32 = 0.5;
/// It may have feet this tall under most of it. A bench has more air than that.
const FEET_M: f32 = 0.15;
const LOWNESS_PROBES: i32 = 9;
/// A wall too thin to reach any cell's centre is found by slicing it this far above its foot.
pub const WALL_SLICE_M: f32 = 0.2;

#[derive(Clone)]
pub struct PlacedFixture {
    pub fixture: Fixture,
    /// What it stands on.
    pub terrain: Terrain,
    /// Whether it is part of the ground. This is judged once, against the ground as it was when it came.
    pub low: bool,
    /// The cells that it may affect, some perhaps beyond the border.
    pub reach: Rect,
    /// These are sorted by row.
    pub walls: Arc<[Wall]>,
    /// A search through many fixtures finds this without following a pointer.
    role: Role,
}

/// A link between two cells' centres that a wall passes through.
#[derive(Clone, Copy)]
pub struct Wall {
    pub cell: IVec2,
    pub side: u32,
    /// The heights of its fixture's foot and of its own top, above the terrain.
    pub foot_m: f32,
    pub top_m: f32,
}

impl PlacedFixture {
    pub fn all(jobs: &Jobs, grid: Grid, terrain: &Terrain, fixtures: Vec<Fixture>) -> Vec<Option<Self>> {
        let walkable = fixtures.iter().filter(|fixture| fixture.shape.role == Role::Walkable);
        let ground: Vec<_> = walkable.cloned().map(Self::unplaced).collect();
        jobs.map(fixtures.len(), |index| Some(Self::new(grid, terrain, fixtures[index].clone(), ground.iter())))
    }

    /// Places a fixture on the grid. `ground` needs to hold only the walkable fixtures.
    pub fn new<'a>(
        grid: Grid,
        terrain: &Terrain,
        fixture: Fixture,
        ground: impl Iterator<Item = &'a PlacedFixture>,
    ) -> Self {
        let bounds = fixture.shape.bounds;
        let is_solid = fixture.shape.role == Role::Solid;
        let reach = match fixture.triangles().next() {
            Some(_) => centres_between(grid.locate(bounds.min.xz()) - 1.0, grid.locate(bounds.max.xz()) + 1.0),
            None => Rect::of_size(IVec2::ZERO),
        };
        let mut placed = Self {
            role: fixture.shape.role,
            fixture,
            terrain: terrain.clone(),
            low: false,
            reach,
            walls: Arc::default(),
        };
        placed.low = is_solid && placed.fixture.porosity == 0.0 && !reach.is_empty() && placed.is_low(ground);
        if is_solid && !placed.low {
            placed.walls = placed.sliced(grid).into();
        }
        placed
    }

    /// Wraps a fixture for questions that need no grid.
    pub fn unplaced(fixture: Fixture) -> Self {
        Self {
            role: fixture.shape.role,
            fixture,
            terrain: Terrain::default(),
            low: false,
            reach: Rect::of_size(IVec2::ZERO),
            walls: Arc::default(),
        }
    }

    pub fn role(&self) -> Role {
        self.role
    }

    /// Returns the y of its lowest point that may be above the ground.
    pub fn foot_m(&self) -> f32 {
        self.fixture.shape.bounds.min.y.max(self.terrain.range_m()[0])
    }

    /// Returns its triangles with their heights counted from the terrain, as the maps count them.
    pub fn flattened_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.fixture.triangles().map(|corners| corners.map(|corner| self.terrain.flattened(corner)))
    }

    pub fn outline(&self) -> [Vec2; 2] {
        let bounds = self.fixture.shape.bounds;
        [bounds.min.xz(), bounds.max.xz()]
    }

    pub fn overlaps(&self, [min, max]: [Vec2; 2]) -> bool {
        let [outline_min, outline_max] = self.outline();
        outline_min.cmple(max).all() && outline_max.cmpge(min).all()
    }

    fn is_low<'a>(&self, ground: impl Iterator<Item = &'a PlacedFixture>) -> bool {
        let bounds = self.fixture.shape.bounds;
        let [min, max] = self.outline();
        let ground = Skyline::over([min, max], ground.filter(|other| other.role() == Role::Walkable));
        let ground_m = ground.on(&self.terrain).ground_m(bounds.centre().xz());
        if bounds.max.y - ground_m >= LOW_M - 1e-4 || bounds.min.y - ground_m > super::skyline::STANDING_M {
            return false;
        }
        let alone = Skyline::over([min, max], [self].into_iter());
        let probes = Rect::of_size(IVec2::splat(LOWNESS_PROBES)).squares();
        let spots = probes.map(|probe| min + (max - min) * (probe.as_vec2() + 0.5) / LOWNESS_PROBES as f32);
        let undersides: Vec<_> = spots.filter_map(|spot| alone.lowest_m(spot)).collect();
        undersides.iter().filter(|&&height_m| height_m - ground_m <= FEET_M).count() * 2 >= undersides.len()
    }

    fn sliced(&self, grid: Grid) -> Vec<Wall> {
        let mut walls = Vec::new();
        let foot_m = self.flattened_triangles().flatten().map(|corner| corner.y).fold(f32::MAX, f32::min).max(0.0);
        for corners in self.flattened_triangles() {
            let top_m = corners[0].y.max(corners[1].y).max(corners[2].y);
            let links = slice(&corners, foot_m + WALL_SLICE_M)
                .into_iter()
                .flat_map(|ends| crossings(grid, ends.map(|end| grid.locate(end.xz()))));
            walls.extend(links.map(|(cell, side)| Wall { cell, side, foot_m, top_m }));
        }
        walls.sort_by_key(|wall| wall.cell.y);
        walls
    }
}

/// Returns where a level plane cuts a triangle.
fn slice(corners: &[Vec3; 3], height_m: f32) -> Option<[Vec3; 2]> {
    let sides = (0..3).map(|side| (corners[side], corners[(side + 1) % 3]));
    let mut cuts = sides
        .filter(|(a, b)| (a.y < height_m) != (b.y < height_m))
        .map(|(a, b)| a.lerp(b, (height_m - a.y) / (b.y - a.y)));
    Some([cuts.next()?, cuts.next()?])
}

/// Returns the links between neighbouring cells' centres that a line, given in cells, passes through.
fn crossings(grid: Grid, ends: [DVec2; 2]) -> impl Iterator<Item = (IVec2, u32)> {
    [(0, 1, WALL_EAST), (1, 0, WALL_SOUTH)].into_iter().flat_map(move |(link, row, wall)| {
        let [a, b] = ends.map(|end| end - 0.5 - super::skyline::NUDGE_M / grid.cell_m);
        let rows = (a[row].min(b[row]).ceil() as i32).max(grid.bounds.min[row])
            ..(a[row].max(b[row]).ceil() as i32).min(grid.bounds.max[row]);
        rows.map(move |number| {
            let mut cell = IVec2::splat(number);
            cell[link] = a.lerp(b, (f64::from(number) - a[row]) / (b[row] - a[row]))[link].ceil() as i32 - 1;
            (cell, wall)
        })
    })
}
