//! The ways of applying the strokes.

use anyhow::{Context, Result, ensure};
use firn_engine::graph::{Dispatch, Frame, Image, R32f, Target};
use firn_engine::render::SurfaceCache;
use firn_engine::snow::{Snow, SnowSettings};
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::WATCHED_CELLS;
use super::reference::Reference;
use super::strokes::{BenchStroke, CELL_M, DEPTH_M, RADIUS_CELLS};
use crate::passes::FloatBrush;

/// This many whole-map dispatches keep a fast card busy for ten milliseconds. With fewer, it slows down.
const BALLAST_DISPATCHES: usize = 256;
const NO_STROKE: BenchStroke = BenchStroke { centre: Vec2::ZERO, amount_m: 0.0 };

/// Depths as most games keep them. They have no mass, and no normals are derived from them.
pub struct FloatMap(Image<R32f>);

impl FloatMap {
    pub fn new(frame: &mut Frame, cells: u32) -> Result<Self> {
        let mut depth = frame.image("float map", UVec2::splat(cells))?;
        frame.raster("lay", Target::colour(&mut depth).clear(Vec4::splat(DEPTH_M)));
        Ok(Self(depth))
    }

    pub fn stroke_everywhere(&mut self, frame: &mut Frame, strokes: &[BenchStroke]) {
        for &stroke in strokes {
            self.stroke(frame, stroke, IVec2::ZERO, self.0.size());
        }
        self.read_middle(frame, WATCHED_CELLS);
    }

    pub fn stroke_rectangles(&mut self, frame: &mut Frame, strokes: &[BenchStroke]) {
        for &stroke in strokes {
            let corner = (stroke.centre - RADIUS_CELLS).as_ivec2();
            self.stroke(frame, stroke, corner, UVec2::splat(RADIUS_CELLS as u32 * 2 + 1));
        }
        self.read_middle(frame, WATCHED_CELLS);
    }

    /// Does the least that changes a map and tells the CPU of it.
    pub fn touch(&mut self, frame: &mut Frame) {
        self.stroke(frame, NO_STROKE, IVec2::ZERO, UVec2::ONE);
        self.read_middle(frame, 1);
    }

    pub fn keep_busy(&mut self, frame: &mut Frame) {
        for _ in 0..BALLAST_DISPATCHES {
            self.stroke(frame, NO_STROKE, IVec2::ZERO, self.0.size());
        }
    }

    pub fn depths(&self, frame: &mut Frame) -> Result<Vec<f32>> {
        let depths = frame.read_back_image(&self.0, UVec2::ZERO, self.0.size()).then(<[f32]>::to_vec);
        Ok(frame.wait_for(depths)?)
    }

    fn stroke(
        &mut self,
        frame: &mut Frame,
        BenchStroke { centre, amount_m }: BenchStroke,
        corner: IVec2,
        cells: UVec2,
    ) {
        let size = self.0.size().as_ivec2();
        let brush = FloatBrush { depth: &mut self.0, size, corner, centre, radius: RADIUS_CELLS, amount_m };
        frame.compute(Dispatch::covering(cells), brush);
    }

    fn read_middle(&self, frame: &mut Frame, cells: u32) {
        let size = self.0.size().min(UVec2::splat(cells));
        drop(frame.read_back_image(&self.0, (self.0.size() - size) / 2, size).then(<[f32]>::to_vec));
    }
}

/// Makes the engine's own snow.
pub fn field(frame: &mut Frame, cells: u32) -> Result<Snow> {
    let mut settings = SnowSettings::new(Vec2::splat(cells as f32 * CELL_M), CELL_M);
    settings.depth_m = DEPTH_M;
    Ok(Snow::new(frame, &settings, Vec::new())?)
}

pub fn brush(snow: &mut Snow, strokes: &[BenchStroke]) -> Result<()> {
    let brush = |stroke: &BenchStroke| snow.brush(stroke.centre * CELL_M, RADIUS_CELLS * CELL_M, stroke.amount_m);
    Ok(strokes.iter().try_for_each(brush)?)
}

/// Checks the stored depths, the drawn surface and the ledger. Returns the worst error in metres.
pub fn check(frame: &mut Frame, (snow, surfaces): (&mut Snow, &SurfaceCache), reference: &Reference) -> Result<f64> {
    snow.watch(Vec2::ZERO, reference.cells as f32 * CELL_M);
    snow.settle(frame)?;
    ensure!(snow.ledger().balanced, "the ledger does not balance");
    let size = UVec2::splat(reference.cells as u32);
    let all = snow.depth_map();
    let rows = all.chunks(snow.cells().x as usize).take(reference.cells);
    let stored: Vec<_> = rows.flat_map(|row| &row[..reference.cells]).copied().collect();

    let surface = frame.read_back_image(surfaces.image(snow).context("no surface was drawn")?, UVec2::ZERO, size);
    let surface = surface.then(|texels| texels.iter().map(|texel| texel.map(f32::from)).collect::<Vec<_>>());
    reference.compare_surface(&frame.wait_for(surface)?)?;
    reference.compare("the batched side", &stored)
}
