//! The passes of the steps that one cohort takes in a tick.

use firn_shaders::passes::{
    Creep, Drift, Forcing, HillShade, Icing, ONE, Sunlight, Turnover, WeatherCaps, WeatherField, WeatherTerrain,
};
use glam::IVec2;

use super::Log;
use super::drifting::{self, Crossings};
use super::forcing::Step;
use super::hills;
use super::sunlight::cast_shade;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::snow::caps::{CapSum, groups_for};
use crate::snow::pages::Pages;
use crate::snow::state::{PHASES, Pools};

/// Snow spreads this fast where it is steeper than this, which is about 5 cm in a day.
const CREEP_M2_PER_HOUR: f64 = 1e-4;
const CREEP_SLOPE: f64 = 0.15;
/// With more, a cell could give away its whole step.
const MAX_YIELDING: f64 = 0.2;

/// Some steps that are due on some pages.
pub struct DueSteps {
    pub keys: Vec<IVec2>,
    pub steps: Vec<Step>,
}

/// Returns how many turnovers a page's tiles have between them. On terrain each has a second, for the wind.
pub fn turnovers_in_page(pages: &Pages) -> usize {
    pages.table.paging.tiles_in_page() * if pages.terrain.is_level() { 1 } else { 2 }
}

pub fn load(frame: &mut Frame, is_level: bool) -> Result<()> {
    frame.load::<Sunlight>()?;
    if is_level {
        frame.load::<WeatherField>()?;
    } else {
        frame.load::<WeatherTerrain>()?;
        frame.load::<HillShade>()?;
    }
    frame.load::<WeatherCaps>()?;
    frame.load::<Drift>()?;
    frame.load::<Creep>()
}

impl DueSteps {
    /// Records the steps, and adds up what they move in the turnovers from `first_turnover` on.
    pub fn record(
        &self,
        frame: &mut Frame,
        pools: &mut Pools,
        pages: &mut Pages,
        log: &Log,
        (crossings, cap_sums): (&mut Crossings, &mut [CapSum]),
        (turnovers, first_turnover): (&mut Buffer<Turnover>, u32),
    ) -> Result<()> {
        self.keys.iter().try_for_each(|&key| pages.bake_stale(frame, pools, key))?;
        let members = || self.keys.iter().filter_map(|&key| pages.get(key));
        let stepping = pages.table.set_under(members().map(|page| page.grid.bounds));
        let tiles = stepping.listed();
        // The other pages are at another time, so snow must not creep into them, nor their shade be read.
        let slots: Vec<_> = members().map(|page| page.slot).collect();
        let own_table = (slots.len() < pages.all().len()).then(|| pages.table.entries_of(&slots));
        let extent = pages.table.extent;
        let cells_across = extent.bounds.size();
        let everywhere = Dispatch::groups(stepping.len());

        for (earlier_steps, step) in (0..).zip(&self.steps) {
            if let Some(wind) = step.wind_maps() {
                self.keys.iter().try_for_each(|&key| pages.turn_wind(frame, pools, key, wind))?;
            }
            if let Some(to_sun) = step.to_sun {
                cast_shade(frame, pools, pages, &self.keys, to_sun);
            }
            // New lees may have submitted the frame, and staged data with it, so it is staged for each step.
            let tiles = &frame.stage(&tiles);
            let own_table = own_table.as_ref().map(|table| frame.stage(table));
            let Pools { cells, skins, grounds, exposures, shade, covers, nodes, page_table, tile_corners, .. } = pools;
            let page_table = own_table.as_ref().unwrap_or(page_table);
            let forcing = &Forcing { limit: log.limit_um, ..step.forcing };
            let bands = &step.bands();
            if let (Some(relief), Some(nodes)) = (pages.terrain.relief(frame.jobs()), nodes.as_ref()) {
                let weather = WeatherTerrain {
                    forcing,
                    bands,
                    relief: &hills::relief_map(relief, extent, step.to_sun, step.heading),
                    nodes,
                    cells,
                    skins,
                    grounds,
                    exposures,
                    shade,
                    turnovers,
                    tiles,
                    tile_corners,
                    cells_across,
                    first_turnover,
                    earlier_steps,
                    blown: hills::crest_erosion_mg(step.drift.kg_per_m),
                    blown_so_far: hills::crest_erosion_mg(step.drift.blown_kg_per_m),
                    drift_limit: log.drift_limit_um,
                };
                frame.compute(everywhere, weather);
            } else {
                let weather = WeatherField {
                    forcing,
                    cells,
                    skins,
                    grounds,
                    exposures,
                    shade,
                    turnovers,
                    tiles,
                    tile_corners,
                    cells_across,
                    first_turnover,
                    earlier_steps,
                };
                frame.compute(everywhere, weather);
            }

            if step.hours > 0.0 {
                // Two phases, taken by turns, reach every side.
                let phase = PHASES[step.number as usize % 2];
                let share = CREEP_M2_PER_HOUR * 2.0 * f64::from(step.hours) / extent.cell_area_m2();
                let yielding = (share.min(MAX_YIELDING) * f64::from(ONE)) as u32;
                let holds = (CREEP_SLOPE * extent.cell_m * 1e6) as u32;
                frame.compute(
                    everywhere,
                    Creep { cells, grounds, tiles, tile_corners, page_table, cells_across, phase, holds, yielding },
                );
            }

            let icing = &Icing { shade_slack: (extent.cell_m * 1e6) as i32, ..step.icing };
            let cornice_growth = step.cornice_growth_um();
            let upwind = (step.heading.unwrap_or_default().as_dvec2() * -16.0 / extent.cell_m).round().as_ivec2();
            for page in pages.all_mut().iter_mut().filter(|page| self.keys.contains(&page.key)) {
                let Some(sum) = cap_sums.iter_mut().find(|sum| sum.slot == page.slot) else { continue };
                let groups = groups_for(page.caps.snows.len());
                let weather = WeatherCaps {
                    forcing,
                    bands,
                    points: &page.caps.joined.points,
                    snows: &mut page.caps.snows,
                    areas: &page.caps.joined.areas,
                    tallies: &mut sum.tallies,
                    shade,
                    covers,
                    page_table,
                    icing,
                    cells_across,
                    page_corner: page.grid.bounds.min - extent.bounds.min,
                    cornice_growth,
                    upwind,
                    erosion: step.cap_erosion_mg(),
                    earlier_steps: sum.steps,
                };
                frame.compute(groups, weather);
                sum.steps += 1;
            }
            drifting::blow(frame, pools, (pages, &self.keys), step, log.drift_limit_um, crossings);
        }
        Ok(())
    }
}
