//! The pass that finds the sun's shadow over some pages.

use firn_shaders::passes::{HillShade, ShadeRun, Sunlight};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{hills, runs};
use crate::graph::{Dispatch, Frame};
use crate::snow::pages::{Page, Pages};
use crate::snow::scene::Sweep;
use crate::snow::state::Pools;

const RUNS_PER_GROUP: usize = 64;

/// Brings the shade of these pages up to date. It crosses the edges between them as if there were none.
pub fn cast_shade(frame: &mut Frame, pools: &mut Pools, pages: &mut Pages, keys: &[IVec2], to_sun: Vec3) {
    let members: Vec<_> = keys.iter().filter_map(|&key| pages.get(key)).collect();
    if members.iter().all(|page| page.shaded_from == Some(to_sun)) {
        return;
    }
    let extent = pages.table.extent;
    let sweep = Sweep::new(extent, -to_sun.xz(), to_sun.y / to_sun.xz().length());
    let runs = frame.jobs().map(members.len(), |index| runs_from(members[index], &members, sweep)).concat();
    let sunlight = Sunlight {
        covers: &pools.covers,
        page_table: &pools.page_table,
        runs: &frame.stage(&runs),
        shade: &mut pools.shade,
        cells_across: extent.bounds.size(),
        origin: sweep.origin - extent.bounds.min,
        along: sweep.along,
        aside: sweep.aside,
        shear: sweep.shear,
        drop: sweep.drop,
    };
    frame.compute(Dispatch::groups(runs.len().div_ceil(RUNS_PER_GROUP)), sunlight);
    if let (Some(relief), Some(nodes)) = (pages.terrain.relief(frame.jobs()), &pools.nodes) {
        let tiles = pages.table.set_under(members.iter().map(|page| page.grid.bounds));
        let hills = HillShade {
            tiles: &frame.stage(&tiles.listed()),
            tile_corners: &pools.tile_corners,
            shade: &mut pools.shade,
            nodes,
            relief: &hills::relief_map(relief, extent, Some(to_sun), None),
        };
        frame.compute(Dispatch::groups(tiles.len()), hills);
    }
    for page in pages.all_mut().iter_mut().filter(|page| keys.contains(&page.key)) {
        page.shaded_from = Some(to_sun);
    }
}

/// Returns the runs that start in a page, because their lines reach it from none of the `members`.
fn runs_from(page: &Page, members: &[&Page], sweep: Sweep) -> Vec<ShadeRun> {
    let runs: Vec<_> = runs::starting_in(page, members, &sweep).collect();
    if runs.is_empty() {
        return Vec::new();
    }
    let mut starts = vec![None; sweep.lines as usize];
    for (line, steps) in &runs {
        starts[*line as usize] = Some(steps.start);
    }
    let entering = page.overhead.entering_shade(sweep, page.grid.bounds, &starts);
    entering.into_iter().zip(runs).map(|(run, (_, steps))| ShadeRun { end_step: steps.end, ..run }).collect()
}
