//! The two ways of applying the strokes.

use anyhow::{Context, Result, ensure};
use firn_engine::graph::{Dispatch, Frame, Image, R32f, Target};
use firn_engine::render::SurfaceCache;
use firn_engine::snow::{Snow, SnowSettings};
use glam::{UVec2, Vec2, Vec4};

use super::reference::Reference;
use super::{BenchStroke, CELL_M, DEPTH_M, RADIUS_CELLS};
use crate::passes::WholeMapBrush;

pub struct WholeMap(Image<R32f>);

impl WholeMap {
    pub fn new(frame: &mut Frame, cells: u32) -> Result<Self> {
        let mut depth = frame.image("whole map", UVec2::splat(cells))?;
        frame.raster("lay", Target::colour(&mut depth).clear(Vec4::splat(DEPTH_M)));
        Ok(Self(depth))
    }

    pub fn record(&mut self, frame: &mut Frame, strokes: &[BenchStroke]) {
        let everywhere = Dispatch::covering(self.0.size());
        let size = self.0.size().as_ivec2();
        for &BenchStroke { centre, amount_m } in strokes {
            frame.compute(
                everywhere,
                WholeMapBrush { depth: &mut self.0, size, centre, radius: RADIUS_CELLS, amount_m },
            );
        }
    }

    pub fn depths(&self, frame: &mut Frame) -> Result<Vec<f32>> {
        let depths = frame.read_back_image(&self.0, UVec2::ZERO, self.0.size()).then(<[f32]>::to_vec);
        Ok(frame.wait_for(depths)?)
    }
}

/// The engine's own snow, driven as a game would drive it.
pub struct Batched {
    snow: Snow,
    surfaces: SurfaceCache,
}

impl Batched {
    pub fn new(frame: &mut Frame, cells: u32) -> Result<Self> {
        let mut settings = SnowSettings::new(Vec2::splat(cells as f32 * CELL_M), CELL_M);
        settings.depth_m = DEPTH_M;
        let snow = Snow::new(frame, &settings, Vec::new())?;
        let mut surfaces = SurfaceCache::new(frame)?;
        surfaces.update(frame, &[&snow])?;
        Ok(Self { snow, surfaces })
    }

    pub fn record(&mut self, frame: &mut Frame, strokes: &[BenchStroke]) -> Result<()> {
        for stroke in strokes {
            self.snow.brush(stroke.centre * CELL_M, RADIUS_CELLS * CELL_M, stroke.amount_m)?;
        }
        self.snow.tick(frame, 1.0 / 72.0)?;
        Ok(self.surfaces.update(frame, &[&self.snow])?)
    }

    pub fn settle(&mut self, frame: &mut Frame) -> Result<()> {
        Ok(self.snow.settle(frame)?)
    }

    /// Checks the stored depths, the drawn surface and the ledger. Returns the worst error in metres.
    pub fn check(&self, frame: &mut Frame, reference: &Reference) -> Result<f64> {
        ensure!(self.snow.ledger().balanced, "the ledger does not balance");
        let size = UVec2::splat(reference.cells as u32);
        let all = self.snow.depth_map();
        let rows = all.chunks(self.snow.cells().x as usize).take(reference.cells);
        let stored: Vec<_> = rows.flat_map(|row| &row[..reference.cells]).copied().collect();

        let surface =
            frame.read_back_image(self.surfaces.image(&self.snow).context("no surface was drawn")?, UVec2::ZERO, size);
        let surface = surface.then(|texels| texels.iter().map(|texel| texel.map(f32::from)).collect::<Vec<_>>());
        reference.compare_surface(&frame.wait_for(surface)?)?;
        reference.compare("the batched side", &stored)
    }
}
