//! A field of snow in the pixel-art look.

use firn_shaders::passes::{PackedLamp, PixelCap, PixelHorizons, PixelIcicle, PixelView};

use super::camera::Pane;
use super::painted::eased_step_left;
use crate::graph::{Buffer, Dispatch, Draw, Frame, RasterPass};
use crate::render::snow::{seen_runs, triangle_draws};
use crate::snow::{Caps, JoinedCaps, Pools, SnowView};

/// This is small, since a headset's limit on draws does not bind this look, and software Vulkan pays dearly for each vertex.
const MAX_BRIDGED: u32 = 300;

/// Finds the horizons of the lamps that have one.
pub fn find_horizons(
    frame: &mut Frame,
    snow: SnowView,
    view: &PixelView,
    lamps: &Buffer<PackedLamp>,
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

/// Draws the caps and the plastered walls.
pub fn draw_caps(pass: &mut RasterPass, snow: SnowView, pane: &Pane, view: &PixelView, noise: &Buffer<u32>) {
    let SnowView { effects, .. } = snow;
    let step_left = eased_step_left(snow);
    let clip_from_world = pane.clip_from_world;
    for caps in snow.pages.iter().map(|page| &page.caps) {
        let Caps { joined: JoinedCaps { points, .. }, snows, .. } = caps;
        let with_walls = effects.plastered || (effects.frosted && caps.joined.any_glass);
        for draw in triangle_draws(caps, &|bounds| pane.may_show(bounds), MAX_BRIDGED, with_walls) {
            pass.draw(
                draw,
                PixelCap { view, noise, points, snows, clip_from_world, step_left, open_depth_m: view.open_depth_m },
            );
        }
    }
}

pub fn draw_icicles(pass: &mut RasterPass, snow: SnowView, pane: &Pane, view: &PixelView) {
    let clip_from_world = pane.clip_from_world;
    let dripping = snow.is_thawing.into();
    for caps in snow.pages.iter().map(|page| &page.caps).filter(|_| snow.effects.icy) {
        let Caps { joined: JoinedCaps { icicles, .. }, snows, .. } = caps;
        let runs = seen_runs(caps, &|bounds| pane.may_show(bounds), MAX_BRIDGED, |cap| cap.icicles * 6);
        pass.draw(Draw::vertices(0).runs(runs), PixelIcicle { view, icicles, snows, clip_from_world, dripping });
    }
}
