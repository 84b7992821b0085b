//! Batched strokes, against a dispatch for each over its own rectangle, and over the whole map.

use anyhow::Result;
use glam::Vec2;

use super::figures::{Costs, Figure, Section};
use super::reference::Reference;
use super::sides::{self, FloatMap};
use super::{Bench, WARM_UP_ROUNDS};

pub const RADIUS_CELLS: f32 = 24.0;
pub const CELL_M: f32 = 0.02;
pub const DEPTH_M: f32 = 0.3;
/// Software Vulkan has no buffer large enough for a wider field.
const MAX_SOFTWARE_CELLS: u32 = 2560;

/// `centre` is in cells.
#[derive(Clone, Copy)]
pub struct BenchStroke {
    pub centre: Vec2,
    pub amount_m: f32,
}

pub struct Outcome {
    pub section: Section,
    /// The furthest that any side's depth is from the reference.
    pub worst_m: f64,
}

pub fn run(bench: &mut Bench, count: u32) -> Result<Outcome> {
    let Bench { cells, rounds, .. } = *bench;
    let wide_cells = (cells * 4).min(if bench.frame.gpu().software { MAX_SOFTWARE_CELLS } else { u32::MAX });
    let mut whole_map = FloatMap::new(&mut bench.frame, cells)?;
    let mut rectangles = FloatMap::new(&mut bench.frame, cells)?;
    let mut fields = [sides::field(&mut bench.frame, cells)?, sides::field(&mut bench.frame, wide_cells)?];
    fields.iter_mut().try_for_each(|snow| bench.watch(snow, CELL_M))?;
    let mut reference = Reference::new(cells);

    let mut batched = [Costs::default(), Costs::default()];
    let [mut by_rectangle, mut by_whole_map, mut nothing] = [(); 3].map(|()| Costs::default());
    for round in 0..WARM_UP_ROUNDS + rounds {
        let strokes = strokes(count, cells, round);
        reference.apply(&strokes);
        for (snow, costs) in fields.iter_mut().zip(&mut batched) {
            costs.0.push(bench.time(snow, |_, snow| sides::brush(snow, &strokes))?);
        }
        by_rectangle.0.push(bench.time_passes(|frame| rectangles.stroke_rectangles(frame, &strokes))?);
        by_whole_map.0.push(bench.time_passes(|frame| whole_map.stroke_everywhere(frame, &strokes))?);
        nothing.0.push(bench.time_passes(|frame| rectangles.touch(frame))?);
        bench.end_round(round);
    }

    let mut worst_m = reference.compare("the whole-map side", &whole_map.depths(&mut bench.frame)?)?;
    worst_m = worst_m.max(reference.compare("the rectangles' side", &rectangles.depths(&mut bench.frame)?)?);
    for snow in &mut fields {
        worst_m = worst_m.max(sides::check(&mut bench.frame, (snow, &bench.surfaces), &reference)?);
    }
    let ours = batched[0].all_in("strokes", format!("Batched, all in, {cells}²"));
    let ours_ms = ours.ms;
    let mut figures = vec![ours];
    figures.extend(batched[0].parts("strokes"));
    figures.push(batched[1].all_in("strokes_wide", format!("Batched, all in, {}²", wide_cells)).against(ours_ms));
    figures.push(by_rectangle.all_in("rectangles", "A dispatch over each stroke's rectangle, all in").against(ours_ms));
    figures.extend(by_rectangle.parts("rectangles"));
    figures.push(by_whole_map.all_in("whole_map", "A whole-map dispatch for each stroke, all in").against(ours_ms));
    figures.push(Figure::new("whole_map_gpu", "  The GPU's passes", by_whole_map.median_ms(|cost| cost.gpu)));
    figures.push(nothing.all_in("floor", "The floor: one tiny dispatch and readback, all in"));
    let title = format!("{count} strokes of radius {RADIUS_CELLS} cells; medians of {rounds} rounds");
    Ok(Outcome { section: Section { title, figures }, worst_m })
}

/// Returns the same places each round. They dent and pile by turns, so the depth stays near where it began.
fn strokes(count: u32, cells: u32, round: u32) -> Vec<BenchStroke> {
    let mut rng = fastrand::Rng::with_seed(1);
    let stroke = |index: usize| BenchStroke {
        centre: Vec2::new(rng.f32(), rng.f32()) * (cells as f32 - RADIUS_CELLS * 2.0) + RADIUS_CELLS,
        amount_m: [-0.05, 0.048][(index + round as usize) % 2],
    };
    (0..count as usize).map(stroke).collect()
}
