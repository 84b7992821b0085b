//! Where snow on the ground can go without passing through a wall.

use firn_shaders::passes::{BLOCKED, WALL_EAST, WALL_SOUTH};
use glam::IVec2;

use crate::math::Rect;
use crate::snow::pages::Pages;

pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

pub fn can_pass(pages: &Pages, from: IVec2, neighbour: IVec2) -> bool {
    let wall = if from.y == neighbour.y { WALL_EAST } else { WALL_SOUTH };
    pages.ground(neighbour).traits & BLOCKED == 0 && pages.ground(from.min(neighbour)).traits & wall == 0
}

/// Returns, for each of `cells`, whether it can be reached from `start` by way of cells that are `is_allowed`.
pub fn reachable(pages: &Pages, cells: Rect, start: IVec2, is_allowed: impl Fn(IVec2) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; cells.area()];
    let mut waiting = Vec::new();
    if cells.contains(start) {
        is_reached[cells.index_of(start)] = true;
        waiting.push(start);
    }
    while let Some(cell) = waiting.pop() {
        for next in SIDES.map(|side| cell + side) {
            if cells.contains(next)
                && !is_reached[cells.index_of(next)]
                && is_allowed(next)
                && can_pass(pages, cell, next)
            {
                is_reached[cells.index_of(next)] = true;
                waiting.push(next);
            }
        }
    }
    is_reached
}

/// Returns the last cell on the straight way that comes before a wall.
pub fn walk_toward(pages: &Pages, from: IVec2, to: IVec2) -> IVec2 {
    let mut cell = from;
    let way = to - from;
    while cell != to {
        let steps = [IVec2::X, IVec2::Y].map(|axis| cell + axis * (to - cell).signum());
        let moves = steps.into_iter().filter(|&next| next != cell);
        match moves.min_by_key(|&next| way.perp_dot(next - from).abs()) {
            Some(next) if can_pass(pages, cell, next) => cell = next,
            _ => break,
        }
    }
    cell
}

/// Returns the nearest cell that has none of the traits, or `cell` itself if there is none.
pub fn nearest_without(pages: &Pages, cell: IVec2, traits: u32) -> IVec2 {
    let is_free = |near: &IVec2| pages.table.is_resident(*near) && pages.ground(*near).traits & traits == 0;
    if is_free(&cell) {
        return cell;
    }
    let ring = |reach: i32| {
        (-reach..=reach).flat_map(move |along| SIDES.map(|side| cell + side * reach + side.perp() * along))
    };
    let nearest = |reach| ring(reach).filter(is_free).min_by_key(|near| near.distance_squared(cell));
    (1..pages.table.extent.bounds.size().max_element()).find_map(nearest).unwrap_or(cell)
}
