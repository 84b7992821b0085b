//! A field of snow in the pixel-art look.

use firn_shaders::passes::{
    ON_GLASS, Patch, PixelCap, PixelHorizons, PixelIcicle, PixelLamp, PixelPaint, PixelView, TILE,
};

use super::camera::Pane;
use super::window::SnowWindow;
use crate::error::{Result, require};
use crate::graph::{Buffer, Dispatch, Draw, Frame, Image, RasterPass, Rgba8};
use crate::math::Rect;
use crate::render::snow::{seen_runs, triangle_draws};
use crate::snow::grid::NULL_TILE;
use crate::snow::grid::amount::metres;
use crate::snow::{Caps, JoinedCaps, Pools, SnowView};

/// This leaves room for snow that has been heaped, but is in no snapshot yet.
const HEADROOM_M: f32 = 0.06;
/// This is small, since a headset's limit on draws does not bind this look, and software Vulkan pays dearly for each vertex.
const MAX_BRIDGED: u32 = 300;

/// Lays the field's visible tiles out in the window.
pub fn paint(
    frame: &mut Frame,
    snow: SnowView,
    window: &mut SnowWindow,
    view: &PixelView,
    patches: &mut Buffer<Patch>,
) -> Result<()> {
    let grid = snow.table.extent;
    let corner = grid.corner_m / grid.cell_m / f64::from(TILE);
    require!(
        view.cell_m == grid.cell_m as f32 && corner.abs_diff_eq(corner.round(), 1e-3),
        "the pixel-art look needs fields of one cell size, with their corners at multiples of {TILE} cells"
    );
    // The window counts tiles from the world's origin, and the field from its own corner.
    let corner = corner.round().as_ivec2();
    let near = Rect { min: window.tiles.min - corner, max: window.tiles.max - corner };
    let mut tiles = Vec::new();
    for tile in near.within(grid.tiles()).squares().filter(|&tile| snow.table.pool_tile(tile) != NULL_TILE) {
        let summary = snow.mirror.summary(snow.table.pool_tile(tile));
        let peak_m = if summary.open_cells > 0 { metres(summary.top_um) + HEADROOM_M } else { 0.0 };
        if window.claim(corner + tile, peak_m) {
            tiles.push(grid.tiles().index_of(tile) as u32);
        }
    }
    let Pools { cells, grounds, skins, covers, exposures, page_table, .. } = snow.pools;
    let paint = PixelPaint {
        view,
        cells,
        grounds,
        skins,
        covers,
        exposures,
        page_table,
        tiles: &frame.stage(&tiles),
        patches,
        cells_across: grid.bounds.size(),
        first_cell: corner * TILE + grid.bounds.min,
        step_left: snow.step_left,
        windiness: snow.windiness,
    };
    frame.compute(Dispatch::groups(tiles.len()), paint);
    Ok(())
}

/// Finds the horizons of the lamps that have one. The field must have been painted.
pub fn find_horizons(
    frame: &mut Frame,
    snow: SnowView,
    view: &PixelView,
    lamps: &Buffer<PixelLamp>,
    horizons: &mut Buffer<f32>,
) {
    let grid = snow.table.extent;
    let Pools { cells, grounds, covers, page_table, .. } = snow.pools;
    let pass = PixelHorizons {
        view,
        cells,
        grounds,
        covers,
        horizons,
        lamps,
        page_table,
        cells_across: grid.bounds.size(),
        first_cell: (grid.corner_m / grid.cell_m).round().as_ivec2() + grid.bounds.min,
    };
    frame.compute(Dispatch::groups(lamps.len()), pass);
}

/// Draws the caps, plastered walls and icicles.
pub fn draw_caps(pass: &mut RasterPass, snow: SnowView, pane: &Pane, view: &PixelView, noise: &Image<Rgba8>) {
    let SnowView { step_left, effects, is_thawing, .. } = snow;
    let clip_from_world = pane.clip_from_world;
    for caps in snow.pages.iter().map(|page| &page.caps) {
        let Caps { joined: JoinedCaps { points, icicles, .. }, snows, .. } = caps;
        let has_glass = || caps.points().any(|points| points.first().is_some_and(|point| point.traits & ON_GLASS != 0));
        let with_walls = effects.plastered || (effects.frosted && has_glass());
        for draw in triangle_draws(caps, &|bounds| pane.may_show(bounds), MAX_BRIDGED, with_walls) {
            pass.draw(
                draw,
                PixelCap { view, noise, points, snows, clip_from_world, step_left, open_depth_m: view.open_depth_m },
            );
        }
        for run in
            seen_runs(caps, &|bounds| effects.icy && pane.may_show(bounds), MAX_BRIDGED, |cap| cap.icicles.len() * 6)
        {
            let draw = Draw::vertices(run.end).range(run);
            pass.draw(draw, PixelIcicle { view, icicles, snows, clip_from_world, dripping: is_thawing.into() });
        }
    }
}
