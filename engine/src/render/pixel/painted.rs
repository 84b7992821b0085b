//! The window's patches of snow, which are kept from frame to frame and laid out afresh only where they change.

use std::sync::{Arc, Weak};

use firn_shaders::passes::{Patch, PixelPaint, PixelView, SNOW_SHADOW_CELLS, TILE};
use glam::{Vec3, Vec3Swizzles};

use super::window::SnowWindow;
use crate::error::{Result, require};
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::Rect;
use crate::snow::grid::NULL_TILE;
use crate::snow::grid::amount::metres;
use crate::snow::{Pools, Snow, SnowView};

/// This leaves room for snow that has been heaped, but is in no snapshot yet.
const HEADROOM_M: f32 = 0.06;
/// A step of weather is eased in by this many stages, each of which changes every patch.
const EASING_STAGES: f32 = 16.0;

pub struct PaintedSnow {
    pub patches: Buffer<Patch>,
    /// For each of the window's tiles, whether its patches are true to `source` as of `stamp`.
    is_fresh: Vec<bool>,
    /// Whether the patches that the field does not reach are zero.
    has_clear_gaps: bool,
    source: Option<(Weak<()>, Source)>,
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
            is_fresh: Vec::new(),
            has_clear_gaps: false,
            source: None,
            stamp: 0,
        })
    }

    /// Lays the fields' visible tiles out in the window.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        fields: &[&Snow],
        window: &mut SnowWindow,
        view: &PixelView,
    ) -> Result<()> {
        if self.patches.len() < window.patches() {
            self.patches = frame.buffer("snow window", window.patches())?;
            self.source = None;
        }
        // Several fields write over each other, and an overlay shows maps that have no stamps.
        let is_kept = fields.len() == 1 && view.overlay == 0;
        for (index, field) in fields.iter().enumerate() {
            self.source.take_if(|_| !is_kept);
            self.paint(frame, field.view(), window, view, index == 0)?;
            self.source.take_if(|_| !is_kept);
        }
        Ok(())
    }

    fn paint(
        &mut self,
        frame: &mut Frame,
        snow: SnowView,
        window: &mut SnowWindow,
        view: &PixelView,
        is_first: bool,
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
        let step_left = (snow.step_left * EASING_STAGES).round() / EASING_STAGES;
        self.mark_stale(snow, Source { window: near, to_sun: view.to_sun, step_left, paging: snow.stamps.paging });
        // A ray that runs off the field reads patches that no tile lays out.
        let is_gap = |tile| snow.table.pool_tile(tile) == NULL_TILE && window.may_show(corner + tile, 0.0);
        if is_first && !self.has_clear_gaps && near.squares().any(is_gap) {
            frame.zero(&mut self.patches);
            self.is_fresh.fill(false);
            self.has_clear_gaps = true;
        }

        let mut tiles = Vec::new();
        near.within(grid.tiles()).squares().for_each(|tile| {
            let pool_tile = snow.table.pool_tile(tile);
            let summary = snow.mirror.summary(pool_tile);
            let peak_m = if summary.open_cells > 0 { metres(summary.top_um) + HEADROOM_M } else { 0.0 };
            let is_seen = pool_tile != NULL_TILE && window.claim(corner + tile, peak_m);
            if is_seen && !std::mem::replace(&mut self.is_fresh[near.index_of(tile)], true) {
                tiles.push(grid.tiles().index_of(tile) as u32);
            }
        });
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
            patches: &mut self.patches,
            cells_across: grid.bounds.size(),
            first_cell: corner * TILE + grid.bounds.min,
            step_left,
            windiness: snow.windiness,
        };
        frame.compute(Dispatch::groups(tiles.len()), paint);
        Ok(())
    }

    fn mark_stale(&mut self, snow: SnowView, source: Source) {
        let seen = std::mem::replace(&mut self.stamp, snow.stamps.latest);
        let field_id = Arc::downgrade(&snow.stamps.field_id);
        let Source { window, to_sun, .. } = source;
        if !self.source.as_ref().is_some_and(|(known_id, known)| known_id.ptr_eq(&field_id) && *known == source) {
            self.source = Some((field_id, source));
            self.is_fresh = vec![false; window.area()];
            self.has_clear_gaps = false;
            return;
        }
        // A patch depends on the cells around it, and on those that may shade it.
        let shadow = -to_sun.xz().normalize_or_zero() * (SNOW_SHADOW_CELLS / TILE) as f32;
        for tile in snow.stamps.changed_since(seen).iter().filter_map(|pool_tile| snow.table.tile_of(pool_tile)) {
            let reached = Rect::at(tile).with(Rect::at(tile + shadow.as_ivec2())).grown(1);
            reached.within(window).squares().for_each(|tile| self.is_fresh[window.index_of(tile)] = false);
        }
    }
}
