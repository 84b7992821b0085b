//! How far the wind is slowed or sped up around the fixtures, for one heading.
//!
//! The wind is followed along lines, a step at a time. Each obstacle starts an eddy that reaches the ground, spreads
//! sideways and dies away, both downwind and upwind. The result is a height: snow that stands that far above the
//! snow of open ground meets the same wind as that does. `drift.comp` then finds where the snow goes.

mod eddy;
mod obstacle;

use std::ops::Range;
use std::sync::Arc;

use eddy::{Eddies, Side};
use glam::{DVec2, IVec2, Vec2, Vec4};
use obstacle::Obstacle;

use super::Overhead;
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::grid::{Grid, TileMap};

/// A bounded field's lines are as close as its cells, within these limits.
const MIN_SPACING_M: f64 = 0.05;
const MAX_NODES: f64 = 1e6;
const PAGE_SPACING_M: f64 = 0.25;
/// A page's lines take in this much of its neighbours: upwind, and to each side.
const PAGE_MARGIN_M: DVec2 = DVec2::new(24.0, 8.0);
/// Obstacles count from this far upwind or downwind of a bounded field, and of a page.
const REACH_M: [f64; 2] = [130.0, 48.0];
/// Across the wind, shelter rises by at most this much in a metre, in a lee and to windward. So a narrow thing has
/// a low wake, and next to none in front, where the air can go around it.
const MAX_SIDE_SLOPES: [f32; 2] = [0.6, 0.15];
/// The room for drifts upwind of a page counts no more depth than this.
pub const ROOM_DEPTH_M: f32 = 1.0;

/// Lines along the wind, with a node at each step. Nodes count from the world's origin, so that pages agree.
struct WindLines {
    heading: DVec2,
    spacing_m: f64,
    /// The nodes that get a result. Their x is the line, and their y is the step.
    nodes: Rect,
    /// Obstacles at these steps count.
    steps: Range<i32>,
    /// Air does not mix across a bounded field's border, so a fence that reaches it acts as if it went on.
    border: Option<Grid>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The shelter in a lee, and the shelter to windward.
    shelters_m: [f32; 2],
    scour_m: f32,
    /// The section of the drifts that can lie upwind of it, within a page's margin.
    upwind_room_m2: f32,
}

impl Overhead {
    /// Bakes the wakes of a wind toward `heading`, and returns the tiles that changed.
    pub(super) fn bake_wakes(&mut self, jobs: &Jobs, heading: Vec2) -> Vec<IVec2> {
        let lines = WindLines::new(self.grid, self.is_bounded, heading);
        let obstacles = obstacle::on_lines(self, &lines);
        let tiles = self.grid.tiles();
        self.has_wakes = !obstacles.is_empty();
        let wakes = if obstacles.is_empty() {
            TileMap::zeroed(tiles)
        } else {
            let nodes = lines.blow(&obstacles);
            let baked = jobs.map(tiles.area(), |index| {
                let cells = Grid::tile_cells(tiles.square_at(index));
                Arc::new(std::array::from_fn(|place| lines.wake_at(&nodes, self.grid.centre(cells.square_at(place)))))
            });
            TileMap::of_tiles(tiles, baked.into_iter())
        };
        let before = std::mem::replace(&mut self.wakes, wakes);
        tiles.squares().filter(|&tile| before.tile(tile) != self.wakes.tile(tile)).collect()
    }
}

impl WindLines {
    fn new(grid: Grid, is_bounded: bool, heading: Vec2) -> Self {
        let Rect { min, max } = grid.bounds;
        let fitting_m = (grid.bounds.area() as f64 * grid.cell_area_m2() / MAX_NODES).sqrt();
        let spacing_m = if is_bounded { fitting_m.max(MIN_SPACING_M) } else { PAGE_SPACING_M }.max(grid.cell_m);
        let border = is_bounded.then_some(grid);
        let mut lines = Self { heading: heading.as_dvec2(), spacing_m, nodes: grid.bounds, steps: 0..0, border };

        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let corners = corners.map(|corner| lines.locate(grid.position(corner.as_dvec2())));
        let [least, greatest] = [DVec2::min, DVec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        let margin = if is_bounded { DVec2::ZERO } else { PAGE_MARGIN_M / spacing_m };
        lines.nodes = Rect {
            min: (least - DVec2::new(margin.y, margin.x)).floor().as_ivec2(),
            max: (greatest + DVec2::X * margin.y).ceil().as_ivec2() + 1,
        };
        let reach = REACH_M[usize::from(!is_bounded)] / spacing_m;
        lines.steps = (least.y - reach) as i32..(greatest.y + reach) as i32;
        lines
    }

    /// Converts metres to lines and steps, so that a node is at whole numbers.
    fn locate(&self, position: Vec2) -> DVec2 {
        let position = position.as_dvec2() / self.spacing_m;
        DVec2::new(self.heading.perp_dot(position), self.heading.dot(position)) - 0.5
    }

    fn position(&self, node: IVec2) -> Vec2 {
        let located = (node.as_dvec2() + 0.5) * self.spacing_m;
        (self.heading.perp() * located.x + self.heading * located.y).as_vec2()
    }

    fn is_inside(&self, node: IVec2) -> bool {
        self.border.is_none_or(|grid| grid.contains(self.position(node)))
    }

    /// Returns the lines among which the air mixes at a step, counted from the first.
    fn mixing_lines(&self, step: i32) -> Range<usize> {
        let lines = || self.nodes.min.x..self.nodes.max.x;
        let is_inside = |line| self.is_inside(IVec2::new(line, step));
        lines().position(is_inside).zip(lines().rposition(is_inside)).map_or(0..0, |(first, last)| first..last + 1)
    }

    /// Follows the eddies of some obstacles, which must be in the order of their steps, and returns each node.
    fn blow(&self, obstacles: &[Obstacle]) -> Vec<Node> {
        let width = self.nodes.size().x as usize;
        let kept = self.nodes.min.y..self.nodes.max.y;
        let mixing: Vec<_> = kept.clone().map(|step| self.mixing_lines(step)).collect();
        let mixing_beyond = if self.border.is_some() { 0..0 } else { 0..width };
        let mut nodes = vec![Node::default(); self.nodes.area()];

        let downwind: Vec<_> = (obstacles[0].step..kept.end).collect();
        let upwind: Vec<_> = (kept.start..=obstacles[obstacles.len() - 1].step).rev().collect();
        for (side, steps) in [(Side::Lee, downwind), (Side::Windward, upwind)] {
            let mut eddies = Eddies::new(side, width, self.spacing_m as f32);
            for step in steps {
                let [first, end] = [step, step + 1].map(|step| obstacles.partition_point(|other| other.step < step));
                let row = kept.contains(&step).then(|| (step - kept.start) as usize);
                eddies.advance(&obstacles[first..end], row.map_or(&mixing_beyond, |row| &mixing[row]).clone());
                if let Some(row) = row {
                    for (line, node) in nodes[row * width..][..width].iter_mut().enumerate() {
                        node.shelters_m[side as usize] = eddies.shelter_m(line);
                        node.scour_m += eddies.scour_m(line);
                    }
                }
            }
        }
        for (row, lines) in nodes.chunks_mut(width).zip(mixing) {
            limit_side_slopes(&mut row[lines], MAX_SIDE_SLOPES.map(|slope| slope * self.spacing_m as f32));
        }
        // What is upwind of a bounded field is open ground, which traps nothing.
        if self.border.is_none() {
            let window = (PAGE_MARGIN_M.x / self.spacing_m) as usize * width;
            let room_m2 = |node: &Node| {
                let [lee_m, windward_m] = node.shelters_m;
                (lee_m.max(windward_m) - node.scour_m).clamp(0.0, ROOM_DEPTH_M) * self.spacing_m as f32
            };
            for upwind in 0..nodes.len() - width {
                let passed_m2 = upwind.checked_sub(window).map_or(0.0, |far| room_m2(&nodes[far]));
                nodes[upwind + width].upwind_room_m2 =
                    nodes[upwind].upwind_room_m2 + room_m2(&nodes[upwind]) - passed_m2;
            }
        }
        nodes
    }

    /// Blends the nodes around a spot, and packs the result as `wake.glsl` reads it.
    fn wake_at(&self, nodes: &[Node], position: Vec2) -> u32 {
        let located = self.locate(position);
        let mut sum = Vec4::ZERO;
        let mut total_weight = f32::MIN_POSITIVE;
        for node in Rect::at(IVec2::ZERO).refined(2).squares().map(|corner| located.floor().as_ivec2() + corner) {
            if self.nodes.contains(node) && self.is_inside(node) {
                let Node { shelters_m: [lee_m, windward_m], scour_m, upwind_room_m2 } =
                    nodes[self.nodes.index_of(node)];
                let weight = (1.0 - (located - node.as_dvec2()).abs()).element_product() as f32;
                sum += Vec4::new(lee_m, windward_m, scour_m, upwind_room_m2) * weight;
                total_weight += weight;
            }
        }
        let [lee_m, windward_m, scour_m, upwind_room_m2] = (sum / total_weight).to_array();
        let shelter_mm = ((lee_m.max(windward_m) - scour_m) * 1e3) as i16;
        let is_windward = windward_m > lee_m;
        u32::from(is_windward)
            | u32::from((shelter_mm << 1) as u16)
            | u32::from((upwind_room_m2 * 10.0).round() as u8) << 16
    }
}

fn limit_side_slopes(row: &mut [Node], max_rises_m: [f32; 2]) {
    let limit = |beside_m: [f32; 2], node: &mut Node| {
        node.shelters_m = [0, 1].map(|side| node.shelters_m[side].min(beside_m[side] + max_rises_m[side]));
        node.shelters_m
    };
    row.iter_mut().fold([f32::INFINITY; 2], limit);
    row.iter_mut().rev().fold([f32::INFINITY; 2], limit);
}
