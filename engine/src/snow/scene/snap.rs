//! Where the drawn vertices beside a ledge, wall or stair must move, to close on its very edge.

use firn_shaders::passes::{
    AT_STEP, BLOCKED, DOWN_EAST_BIT, DOWN_SOUTH_BIT, SNAP_EAST_BIT, SNAP_SOUTH_BIT, SNAP_STEPS,
};
use glam::{IVec2, Vec2};

use super::Skyline;
use super::skyline::Column;
use crate::snow::grid::Grid;

const MIN_STEP_M: f32 = 0.025;
const HALVINGS: u32 = 7;
/// The vertices go this far into the higher side, which hides the seam.
const TUCK_M: f32 = 0.005;
/// A solid counts as this high, which is above any ground.
const SOLID_M: f32 = 1e4;

/// A step on the way to a neighbouring vertex.
#[derive(Clone, Copy)]
struct StepCrossing {
    way: IVec2,
    /// How far the vertex moves, in quads.
    shift: Vec2,
    leads_down: bool,
}

/// Returns whether any two of some vertices' columns differ by a step.
pub fn may_have_steps(columns: impl Iterator<Item = Column>) -> bool {
    let mut range_m = [f32::MAX, f32::MIN];
    columns.map(level_m).any(|level_m| {
        range_m = [range_m[0].min(level_m), range_m[1].max(level_m)];
        range_m[1] - range_m[0] >= MIN_STEP_M
    })
}

/// Returns the bits of `field.glsl`'s traits that tell the vertex on `cell` where to go.
pub fn traits(grid: Grid, skyline: &Skyline, cell: IVec2, column_at: impl Fn(IVec2) -> Column) -> u32 {
    let here_m = level_m(column_at(cell));
    let quad_m = grid.cell_m as f32 * grid.stride as f32;
    let level_at = |shift: Vec2| level_m(skyline.column(grid.centre(cell) + shift * quad_m));
    let crossing = |way: IVec2| {
        let neighbour = Some(cell + way * grid.stride).filter(|&neighbour| grid.bounds.contains(neighbour))?;
        let mut near = (0.0f32, here_m);
        let mut far = (1.0f32, level_m(column_at(neighbour)));
        for _ in 0..HALVINGS {
            // A slope shows itself as the two ends close in.
            if (far.1 - near.1).abs() < MIN_STEP_M {
                return None;
            }
            let share = near.0.midpoint(far.0);
            let middle = (share, level_at(way.as_vec2() * share));
            *(if (middle.1 - near.1).abs() < (middle.1 - far.1).abs() { &mut near } else { &mut far }) = middle;
        }
        let leads_down = far.1 < near.1;
        let tuck = (TUCK_M / quad_m).clamp(0.02, 0.2);
        let share = if leads_down { near.0 - tuck } else { far.0 + tuck };
        Some(StepCrossing { way, shift: way.as_vec2() * share, leads_down })
    };
    let nearest = |ways: &[IVec2]| {
        ways.iter().filter_map(|&way| crossing(way)).min_by(|a, b| a.shift.length().total_cmp(&b.shift.length()))
    };

    let snap = match [IVec2::X, IVec2::Y].map(|axis| nearest(&[axis, -axis])) {
        [Some(east), Some(south)] => {
            // These are either the two sides of a corner, or one edge that runs across the grid.
            let corner = east.shift + south.shift;
            let short_of_corner = corner - (east.way + south.way).as_vec2() * corner.abs() * 0.35;
            let is_corner = (level_at(short_of_corner) - here_m).abs() < MIN_STEP_M;
            let is_tucked = |&shift: &Vec2| ((level_at(shift) - here_m).abs() < MIN_STEP_M) == east.leads_down;
            let shift = [corner, corner / 2.0].into_iter().skip(usize::from(!is_corner)).find(is_tucked);
            Some(StepCrossing { shift: shift.unwrap_or(east.shift), ..east })
        }
        [east, south] => {
            east.or(south).or_else(|| nearest(&[IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)]))
        }
    };
    snap.map_or(0, |StepCrossing { way, shift, leads_down }| {
        let steps = (shift * SNAP_STEPS as f32).round().as_ivec2() & 0xff;
        let down = (way * i32::from(leads_down)) & 3;
        let bits =
            steps.x << SNAP_EAST_BIT | steps.y << SNAP_SOUTH_BIT | down.x << DOWN_EAST_BIT | down.y << DOWN_SOUTH_BIT;
        AT_STEP | bits as u32
    })
}

fn level_m(column: Column) -> f32 {
    if column.traits & BLOCKED == 0 { column.ground_m } else { SOLID_M }
}
