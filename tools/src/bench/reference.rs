//! What the strokes should leave, worked out in doubles with none of the engine's code.

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, IVec2};

use super::strokes::{BenchStroke, CELL_M, DEPTH_M, RADIUS_CELLS};

/// The engine's integer profile is good to about a ten-thousandth of a stroke's depth.
const ERROR_PER_STROKE_M: f64 = 1e-5;
const HALF_PRECISION: f64 = 1.0 / 1024.0;
const NORMAL_ERROR: f64 = 0.03;

pub struct Reference {
    pub cells: usize,
    depths: Vec<f64>,
    /// How many strokes have touched each cell.
    touches: Vec<u32>,
}

impl Reference {
    pub fn new(cells: u32) -> Self {
        let cells = cells as usize;
        Self { cells, depths: vec![DEPTH_M.into(); cells * cells], touches: vec![0; cells * cells] }
    }

    pub fn apply(&mut self, strokes: &[BenchStroke]) {
        let radius = f64::from(RADIUS_CELLS);
        for stroke in strokes {
            let centre = stroke.centre.as_dvec2();
            let [first, last] =
                [-radius, radius].map(|reach| (centre + reach).as_ivec2().min(IVec2::splat(self.cells as i32 - 1)));
            for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
                let out = (centre.distance(DVec2::new(x.into(), z.into()) + 0.5) / radius).min(1.0);
                let index = z as usize * self.cells + x as usize;
                self.depths[index] =
                    (self.depths[index] + f64::from(stroke.amount_m) * (1.0 - out * out * (3.0 - 2.0 * out))).max(0.0);
                self.touches[index] += 1;
            }
        }
    }

    /// Returns the worst error in metres.
    pub fn compare(&self, side: &str, depths: &[f32]) -> Result<f64> {
        let mut worst = 0.0f64;
        for (index, (&got, &wanted)) in depths.iter().zip(&self.depths).enumerate() {
            let error = (f64::from(got) - wanted).abs();
            ensure!(
                error <= self.allowed(index),
                "{side} has {got} m in cell {index}, and the CPU reference {wanted} m"
            );
            worst = worst.max(error);
        }
        Ok(worst)
    }

    /// Checks the drawn surface. Each texel holds the depth, then the normal's x and z.
    pub fn compare_surface(&self, texels: &[[f32; 4]]) -> Result<()> {
        let inner = 1..self.cells - 1;
        for index in inner.clone().flat_map(|z| inner.clone().map(move |x| z * self.cells + x)) {
            let slope =
                |step: usize| (self.depths[index + step] - self.depths[index - step]) / (2.0 * f64::from(CELL_M));
            let depth = self.depths[index];
            let normal = DVec3::new(-slope(1), 1.0, -slope(self.cells)).normalize();
            let [drawn, x, z, _] = texels[index].map(f64::from);
            ensure!(
                (drawn - depth).abs() <= self.allowed(index) + depth * HALF_PRECISION
                    && DVec2::new(x - normal.x, z - normal.z).length() <= NORMAL_ERROR,
                "the drawn surface has {:?} in cell {index}, and the CPU reference {depth} m with normal {normal}",
                texels[index]
            );
        }
        Ok(())
    }

    fn allowed(&self, index: usize) -> f64 {
        1e-7 + ERROR_PER_STROKE_M * f64::from(self.touches[index])
    }
}
