//! The weather's GPU resources, and the passes of one step.

use firn_shaders::passes::{
    Creep, Exposure, Forcing, Icing, ONE, Span, Sunlight, TILE_CELLS, Turnover, WeatherCaps, WeatherField,
};
use glam::{Vec3, Vec3Swizzles};

use super::Shown;
use super::forcing::Step;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::snow::caps::Caps;
use crate::snow::grid::Grid;
use crate::snow::overhead::{Baked, Overhead, Sweep};
use crate::snow::passes::{PHASES, Passes};

/// Snow spreads this fast where it is steeper than this, which is about 5 cm in a day.
const CREEP_M2_PER_HOUR: f64 = 1e-4;
const CREEP_SLOPE: f64 = 0.15;
/// So that a cell never gives away its whole step.
const MOST_YIELDING: f64 = 0.2;
/// A wall that gets less than this share of the fall shows next to none, and is not drawn.
const LEAST_PLASTER: f32 = 0.045;
const LINES_PER_GROUP: usize = 64;

pub struct Winter {
    grid: Grid,
    pub covers: Buffer<Span>,
    pub exposures: Buffer<Exposure>,
    pub shade: Buffer<Span>,
    /// The sun that `shade` is true for.
    shaded_from: Option<Vec3>,
    pub happened: Shown,
    /// From a log.
    pub steps_fed: u64,
}

impl Winter {
    pub fn new(frame: &mut Frame, grid: Grid, overhead: &Overhead) -> Result<Self> {
        frame.load::<Sunlight>()?;
        frame.load::<WeatherField>()?;
        frame.load::<Creep>()?;
        Ok(Self {
            grid,
            covers: overhead.covers.to_buffer(frame, "snow cover")?,
            exposures: overhead.exposures.to_buffer(frame, "snow shares")?,
            shade: frame.buffer("snow shade", grid.tiles().area() * TILE_CELLS as usize)?,
            shaded_from: None,
            happened: Shown::default(),
            steps_fed: 0,
        })
    }

    pub fn upload_overhead(&mut self, frame: &mut Frame, overhead: &Overhead, baked: &Baked) {
        overhead.covers.upload(frame, &mut self.covers, &baked.covered);
        overhead.exposures.upload(frame, &mut self.exposures, &baked.exposed);
        self.shaded_from = None;
    }

    pub fn cast_shade(&mut self, frame: &mut Frame, overhead: &Overhead, to_sun: Vec3) {
        if self.shaded_from.replace(to_sun) == Some(to_sun) {
            return;
        }
        let sweep = Sweep::new(self.grid, -to_sun.xz(), to_sun.y / to_sun.xz().length());
        let entries = &frame.stage(&overhead.entering_shade(sweep));
        let Sweep { origin, along, aside, shear, drop, steps, .. } = sweep;
        let (covers, shade, cells_across) = (&self.covers, &mut self.shade, self.grid.cells);
        frame.compute(
            Dispatch::groups(entries.len().div_ceil(LINES_PER_GROUP)),
            Sunlight { covers, entries, shade, cells_across, origin, along, aside, shear, drop, steps },
        );
    }

    pub fn step(
        &mut self,
        frame: &mut Frame,
        step: &Step,
        limit: u32,
        (Passes { cells, skins, grounds, .. }, caps): (&mut Passes, &mut Caps),
        (turnovers, earlier_steps): (&mut Buffer<Turnover>, u32),
    ) {
        let (forcing, cell_m) = (&Forcing { limit, ..step.forcing }, self.grid.cell_m);
        let (exposures, shade, cells_across) = (&self.exposures, &self.shade, self.grid.cells);
        let tile_count = self.grid.tiles().area() as u32;
        let everywhere = Dispatch::groups(tile_count as usize);
        frame.compute(
            everywhere,
            WeatherField {
                forcing,
                cells,
                skins,
                grounds,
                exposures,
                shade,
                turnovers,
                cells_across,
                tile_count,
                earlier_steps,
            },
        );

        if step.hours > 0.0 {
            // Two phases, taken by turns, reach every side.
            let yielding = ((CREEP_M2_PER_HOUR * 2.0 * f64::from(step.hours) / cell_m.powi(2)).min(MOST_YIELDING)
                * f64::from(ONE)) as u32;
            let (phase, holds) = (PHASES[step.nth as usize % 2], (CREEP_SLOPE * cell_m * 1e6) as u32);
            let tiles = &frame.stage(&(0..tile_count).collect::<Vec<_>>());
            frame.compute(everywhere, Creep { cells, grounds, tiles, cells_across, phase, holds, yielding });
        }

        let icing = &Icing { shade_slack: (cell_m * 1e6) as i32, ..step.icing };
        let (groups, points, snows) = caps.points_and_snows();
        frame.compute(groups, WeatherCaps { forcing, points, snows, shade, icing });

        let Shown { wet, frosted, plastered, icy, .. } = &mut self.happened;
        *wet |= forcing.snow + forcing.sleet + forcing.rain + forcing.melt_sunlit > 0;
        *frosted |= forcing.rime > 0;
        *plastered |=
            forcing.snow + forcing.laid > 0 && forcing.plaster.as_vec2().length() > LEAST_PLASTER * ONE as f32;
        *icy |= icing.from_sun + icing.from_heat + icing.from_sleet > 0;
    }
}
