//! The window's patches of snow, which are kept from frame to frame and laid out afresh only where they change.

use firn_shaders::passes::{Patch, PixelPaint, PixelTops, PixelView, SNOW_SHADOW_CELLS, TILE};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::window::SnowWindow;
use crate::error::{Result, require};
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::{Bounds, Rect};
use crate::snow::grid::NULL_TILE;
use crate::snow::grid::amount::metres;
use crate::snow::{Pools, Snow, SnowView};

/// This leaves room for snow that has been heaped, but is in no snapshot yet.
const HEADROOM_M: f32 = 0.06;
/// A step of weather is eased in by stages, each of which changes every patch. They are this deep, up to this many.
const STAGE_UM: u32 = 250;
const MAX_STAGES: u32 = 16;
/// A tile's peak tells where to start the march of rays that pass up to this far above it.
const PEAK_REACH_M: f32 = 0.5;

pub struct PaintedSnow {
    pub patches: Buffer<Patch>,
    tops: Buffer<IVec2>,
    /// For each of the window's tiles, whether its patches are true to `source` as of `stamp`.
    is_fresh: Vec<bool>,
    /// Whether the patches that the field does not reach are zero.
    has_clear_gaps: bool,
    /// The peak of each of the window's tiles in the last update.
    peaks: Vec<f32>,
    source: Option<Source>,
    /// The ways from a tile to those whose patches depend on it, under the sun of `source`.
    dependants: Vec<IVec2>,
    stamp: u64,
}

/// All that the patches depend on, besides a field's cells.
#[derive(PartialEq)]
struct Source {
    window: Rect,
    to_sun: Vec3,
    step_left: f32,
    paging: u64,
}

impl PaintedSnow {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self {
            patches: frame.buffer("snow window", 1)?,
            tops: frame.buffer("snow tops", 1)?,
            is_fresh: Vec::new(),
            has_clear_gaps: false,
            peaks: Vec::new(),
            source: None,
            dependants: Vec::new(),
            stamp: 0,
        })
    }

    /// Lays the fields' visible tiles out in the window, and returns the space in which that has changed the snow. `None` is
    /// all of it. With `is_kept` there must be one field, the same as before.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        fields: &[&Snow],
        window: &mut SnowWindow,
        view: &PixelView,
        is_kept: bool,
    ) -> Result<Option<Vec<Bounds>>> {
        if self.patches.len() < window.patches() {
            self.patches = frame.buffer("snow window", window.patches())?;
            self.tops = frame.buffer("snow tops", window.patches())?;
            self.source = None;
        }
        let mut changes = is_kept.then(Vec::new);
        for (index, field) in fields.iter().enumerate() {
            self.source.take_if(|_| !is_kept);
            changes = self.paint(frame, field.view(), window, view, index == 0)?;
        }
        Ok(changes)
    }

    fn paint(
        &mut self,
        frame: &mut Frame,
        snow: SnowView,
        window: &mut SnowWindow,
        view: &PixelView,
        is_first: bool,
    ) -> Result<Option<Vec<Bounds>>> {
        let grid = snow.table.extent;
        let corner = grid.corner_m / grid.cell_m / f64::from(TILE);
        require!(
            view.cell_m == grid.cell_m as f32 && corner.abs_diff_eq(corner.round(), 1e-3),
            "the pixel-art look needs fields of one cell size, with their corners at multiples of {TILE} cells"
        );
        // The window counts tiles from the world's origin, and the field from its own corner.
        let corner = corner.round().as_ivec2();
        let near = Rect { min: window.tiles.min - corner, max: window.tiles.max - corner };
        let step_left = eased_step_left(snow);
        let source = Source { window: near, to_sun: view.to_sun, step_left, paging: snow.stamps.paging };
        let changed = self.changed_tiles(snow, &source);
        let mut changes = (self.source.as_ref() == Some(&source)).then(Vec::new);
        self.mark_stale(&changed, source);
        let Pools { cells, grounds, skins, covers, exposures, page_table, .. } = snow.pools;
        let field_tiles = grid.tiles();
        let number = |tile: IVec2| field_tiles.index_of(tile) as u32;
        let cells_across = grid.bounds.size();
        let first_cell = corner * TILE + grid.bounds.min;
        let tiles = &frame.stage(&changed.into_iter().map(number).collect::<Vec<_>>());
        let tops =
            PixelTops { view, cells, grounds, page_table, tiles, tops: &mut self.tops, cells_across, first_cell };
        frame.compute(Dispatch::groups(tiles.len()), tops);

        // A ray that runs off the field reads patches that no tile lays out.
        let is_gap = |tile| snow.table.pool_tile(tile - corner) == NULL_TILE && window.may_show(tile, 0.0);
        if is_first && !self.has_clear_gaps && window.tiles_near().any(is_gap) {
            frame.zero(&mut self.patches);
            self.is_fresh.fill(false);
            self.has_clear_gaps = true;
            changes = None;
        }

        let mut tiles = Vec::new();
        for tile in window.tiles_near().map(|tile| tile - corner).filter(|&tile| field_tiles.contains(tile)) {
            let pool_tile = snow.table.pool_tile(tile);
            let summary = snow.mirror.summary(pool_tile);
            let peak_m = if summary.open_cells > 0 { metres(summary.top_um) + HEADROOM_M } else { 0.0 };
            let index = near.index_of(tile);
            let is_seen = pool_tile != NULL_TILE && window.claim(corner + tile, peak_m);
            let is_stale = is_seen && !std::mem::replace(&mut self.is_fresh[index], true);
            if is_stale {
                tiles.push(number(tile));
            }
            // A tile that has sunk out of view still changes what was seen of it.
            let old_peak_m = std::mem::replace(&mut self.peaks[index], peak_m);
            if let Some(changes) = changes.as_mut().filter(|_| is_stale || old_peak_m != peak_m) {
                changes.push(window.column(corner + tile, peak_m.max(old_peak_m) + PEAK_REACH_M));
            }
        }
        let paint = PixelPaint {
            view,
            cells,
            grounds,
            skins,
            covers,
            exposures,
            page_table,
            tiles: &frame.stage(&tiles),
            patches: &mut self.patches,
            tops: &self.tops,
            cells_across,
            first_cell,
            step_left,
            windiness: snow.windiness,
        };
        frame.compute(Dispatch::groups(tiles.len()), paint);
        Ok(changes)
    }

    /// Returns the window's tiles whose cells are not as they were in the last update.
    fn changed_tiles(&mut self, snow: SnowView, &Source { window, paging, .. }: &Source) -> Vec<IVec2> {
        let seen = std::mem::replace(&mut self.stamp, snow.stamps.latest);
        let in_window = window.within(snow.table.extent.tiles());
        if !self.source.as_ref().is_some_and(|known| known.window == window && known.paging == paging) {
            return in_window.squares().collect();
        }
        let changed = snow.stamps.changed_since(seen);
        let tiles = changed.iter().filter_map(|pool_tile| snow.table.tile_of(pool_tile));
        tiles.filter(|&tile| in_window.contains(tile)).collect()
    }

    fn mark_stale(&mut self, changed: &[IVec2], source: Source) {
        let Source { window, to_sun, .. } = source;
        if self.source.as_ref() != Some(&source) {
            if self.source.replace(source).is_none_or(|known| known.to_sun != to_sun) {
                self.dependants = dependants(to_sun);
            }
            self.is_fresh = vec![false; window.area()];
            self.peaks = vec![0.0; window.area()];
            self.has_clear_gaps = false;
            return;
        }
        for &tile in changed {
            for dependant in self.dependants.iter().map(|&way| tile + way).filter(|&tile| window.contains(tile)) {
                self.is_fresh[window.index_of(dependant)] = false;
            }
        }
    }
}

/// Returns the ways from a tile to those around it, and to those that it may shade.
fn dependants(to_sun: Vec3) -> Vec<IVec2> {
    let shaded = |cells: i32| {
        let corner = (-to_sun.xz().normalize_or_zero() * cells as f32).round().as_ivec2();
        Rect { min: corner, max: corner + TILE }.grown(1).coarsened(TILE).squares()
    };
    let mut ways: Vec<_> = (0..=SNOW_SHADOW_CELLS).flat_map(shaded).collect();
    ways.sort_unstable_by_key(IVec2::to_array);
    ways.dedup();
    ways
}

/// Returns the share of the last step of weather that is not shown yet, by whole stages.
pub fn eased_step_left(snow: SnowView) -> f32 {
    let stages = snow.step_depth_um.div_ceil(STAGE_UM).clamp(1, MAX_STAGES) as f32;
    (snow.step_left * stages).round() / stages
}
