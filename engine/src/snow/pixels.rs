//! The field in the pixel-art look.

use firn_shaders::passes::{PixelPaint, TILE};

use super::Snow;
use super::passes::Passes;
use crate::error::{Result, require};
use crate::graph::{Dispatch, Frame};
use crate::render::pixel::Painting;

/// Room for snow that has been heaped, but is in no snapshot yet.
const HEADROOM_M: f32 = 0.06;

impl Snow {
    pub(super) fn paint_window(&self, frame: &mut Frame, Painting { window, view, patches }: Painting) -> Result<()> {
        let (grid, located) = (self.grid, self.grid.corner_m / self.grid.cell_m / f64::from(TILE));
        require!(
            view.cell_m == grid.cell_m as f32 && located.abs_diff_eq(located.round(), 1e-3),
            "the pixel-art look needs fields of one cell size, with their corners at multiples of {TILE} cells"
        );
        let first = located.round().as_ivec2();
        let mut near = window.tiles;
        (near.min, near.max) = (near.min - first, near.max - first);
        let numbered = near.within(grid.tiles()).squares().map(|tile| (tile, grid.tiles().index_of(tile)));
        let peak_m = |number: usize| self.depths[number].map_or(0.0, |depths| depths.top_m + HEADROOM_M);
        let seen = numbered.filter(|&(tile, number)| window.claim(first + tile, peak_m(number)));
        let tiles = &frame.stage(&seen.map(|(_, number)| number as u32).collect::<Vec<_>>());

        let Passes { cells, grounds, skins, .. } = &self.passes;
        let (covers, exposures) = (&self.winter.covers, &self.winter.exposures);
        let (cells_across, first_cell) = (grid.cells, first * TILE);
        let (step_left, windiness) = (self.shown().step_left, self.windiness());
        frame.compute(
            Dispatch::groups(tiles.len()),
            PixelPaint {
                view,
                cells,
                grounds,
                skins,
                covers,
                exposures,
                tiles,
                patches,
                cells_across,
                first_cell,
                step_left,
                windiness,
            },
        );
        Ok(())
    }
}
