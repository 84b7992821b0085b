//! The window's patches of snow, which are kept from frame to frame and laid out afresh only where they change.

use firn_shaders::passes::{Patch, PixelPaint, PixelTops, PixelView, SNOW_SHADOW_CELLS, SQUARE_PIXELS, STEP_MM, TILE};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::window::SnowWindow;
use super::work_list::{Due, WorkList};
use crate::error::{Result, require};
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::{Bounds, Rect};
use crate::snow::grid::NULL_TILE;
use crate::snow::grid::amount::metres;
use crate::snow::{Pools, Snow, SnowView, TileSummary};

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
    /// For each of the window's tiles, whether its patches must be laid out to be true to `source` as of `stamp`.
    due: Vec<Due>,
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

/// The work that an update has for each field.
pub struct Painting<'a> {
    fields: Vec<FieldPainting<'a>>,
    /// The space in which rays will start from other heights. `None` means that any pixel may change.
    pub changes: Option<Vec<Bounds>>,
}

struct FieldPainting<'a> {
    snow: SnowView<'a>,
    /// The field's first tile, counted from the world's origin.
    corner: IVec2,
    /// The field's tiles whose tops are to be renewed.
    changed: Vec<IVec2>,
    /// The window's tiles that are to be laid out.
    tiles: WorkList,
}

impl Painting<'_> {
    pub fn may_change_patches(&self) -> bool {
        self.fields.iter().any(|field| field.tiles.may_have_items())
    }
}

impl PaintedSnow {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self {
            patches: frame.buffer("snow window", 1)?,
            tops: frame.buffer("snow tops", 1)?,
            due: Vec::new(),
            has_clear_gaps: false,
            peaks: Vec::new(),
            source: None,
            dependants: Vec::new(),
            stamp: 0,
        })
    }

    /// Claims the fields' visible tiles in the window, and finds which to lay out. Pass the result to [`Self::record`].
    /// With `is_kept` there must be one field, the same as before.
    pub fn plan<'a>(
        &mut self,
        frame: &mut Frame,
        fields: &[&'a Snow],
        window: &mut SnowWindow,
        view: &PixelView,
        is_kept: bool,
    ) -> Result<Painting<'a>> {
        if self.patches.len() < window.patches() {
            self.patches = frame.buffer("snow window", window.patches())?;
            self.tops = frame.buffer("snow tops", window.patches())?;
            self.source = None;
        }
        let mut planned = Vec::new();
        let mut keeps_patches = is_kept;
        for (index, snow) in fields.iter().map(|field| field.view()).enumerate() {
            self.source.take_if(|_| !is_kept);
            let corner = first_tile(snow, view)?;
            // The window counts tiles from the world's origin, and the field from its own corner.
            let near = Rect { min: window.tiles.min - corner, max: window.tiles.max - corner };
            let step_left = eased_step_left(snow);
            let source = Source { window: near, to_sun: view.to_sun, step_left, paging: snow.stamps.paging };
            let changed = self.changed_tiles(snow, &source);
            keeps_patches &= self.source.as_ref() == Some(&source);
            self.mark_due(&changed, source);

            // A ray that runs off the field reads patches that no tile lays out.
            let is_gap = |tile| snow.table.pool_tile(tile - corner) == NULL_TILE && window.may_show(tile, 0.0);
            if index == 0 && !self.has_clear_gaps && window.tiles_near().any(is_gap) {
                frame.zero(&mut self.patches);
                self.due.fill(Due::Yes);
                self.has_clear_gaps = true;
                keeps_patches = false;
            }
            let tiles = WorkList::new(frame, "tiles to paint", &self.claim_tiles(snow, corner, window), 1)?;
            planned.push(FieldPainting { snow, corner, changed, tiles });
        }

        let peaks = self.peaks.iter().zip(&window.peaks).enumerate().filter(|(_, (old, new))| old != new);
        let column = |(index, (old, new)): (usize, (&f32, &f32))| {
            window.column(window.tiles.square_at(index), old.max(*new) + PEAK_REACH_M)
        };
        let changes = keeps_patches.then(|| peaks.map(column).collect());
        self.peaks.clone_from(&window.peaks);
        Ok(Painting { fields: planned, changes })
    }

    /// Lays the tiles out, and adds to `squares` those of the window's pixels in which that changes anything.
    pub fn record(
        &mut self,
        frame: &mut Frame,
        painting: Painting,
        (window, peaks): (&SnowWindow, &Buffer<f32>),
        view: &PixelView,
        squares: &mut WorkList,
    ) {
        let all_squares = window.pixels.coarsened(SQUARE_PIXELS);
        for FieldPainting { snow, corner, changed, mut tiles } in painting.fields {
            let Pools { cells, grounds, skins, covers, exposures, page_table, .. } = snow.pools;
            let grid = snow.table.extent;
            let cells_across = grid.bounds.size();
            let first_cell = corner * TILE + grid.bounds.min;
            let changed: Vec<_> = changed.into_iter().map(|tile| grid.tiles().index_of(tile) as u32).collect();
            let tops = PixelTops {
                view,
                cells,
                grounds,
                page_table,
                tiles: &frame.stage(&changed),
                tops: &mut self.tops,
                later_work: &mut tiles.words,
                cells_across,
                first_cell,
                adds_work: tiles.may_grow.into(),
            };
            frame.compute(Dispatch::groups(changed.len()), tops);

            let paint = PixelPaint {
                view,
                cells,
                grounds,
                skins,
                covers,
                exposures,
                page_table,
                work: &tiles.words,
                patches: &mut self.patches,
                tops: &self.tops,
                peaks,
                later_work: &mut squares.words,
                cells_across,
                first_cell,
                first_square: all_squares.min,
                squares_across: all_squares.size(),
                step_left: eased_step_left(snow),
                windiness: snow.windiness,
                adds_work: squares.may_grow.into(),
            };
            frame.compute(tiles.dispatch(), paint);
        }
    }

    /// Returns which of the window's tiles to lay out now. Those that are out of view wait.
    fn claim_tiles(&mut self, snow: SnowView, corner: IVec2, window: &mut SnowWindow) -> Vec<Due> {
        let field_tiles = snow.table.extent.tiles();
        let mut due_now = vec![Due::No; self.due.len()];
        for tile in window.tiles_near().filter(|&tile| field_tiles.contains(tile - corner)) {
            let pool_tile = snow.table.pool_tile(tile - corner);
            if pool_tile != NULL_TILE && window.claim(tile, peak_m(snow.mirror.summary(pool_tile))) {
                let index = window.tiles.index_of(tile);
                due_now[index] = std::mem::replace(&mut self.due[index], Due::No);
            }
        }
        // The GPU can tell what a change reaches only as it happens.
        for due in self.due.iter_mut().filter(|due| **due == Due::Maybe) {
            *due = Due::Yes;
        }
        due_now
    }

    /// Returns the window's tiles whose cells are not as they were in the last update.
    fn changed_tiles(&mut self, snow: SnowView, &Source { window, paging, .. }: &Source) -> Vec<IVec2> {
        let seen = std::mem::replace(&mut self.stamp, snow.stamps.latest);
        let in_window = window.within(snow.table.extent.tiles());
        if !self.source.as_ref().is_some_and(|known| known.window == window && known.paging == paging) {
            return in_window.squares().collect();
        }
        let changed = snow.stamps.edited_since(seen);
        let tiles = changed.iter().filter_map(|pool_tile| snow.table.tile_of(pool_tile));
        tiles.filter(|&tile| in_window.contains(tile)).collect()
    }

    fn mark_due(&mut self, changed: &[IVec2], source: Source) {
        let Source { window, to_sun, .. } = source;
        if self.source.as_ref() != Some(&source) {
            if self.source.replace(source).is_none_or(|known| known.to_sun != to_sun) {
                self.dependants = dependants(to_sun);
            }
            self.due = vec![Due::Yes; window.area()];
            self.has_clear_gaps = false;
            return;
        }
        for &tile in changed {
            for dependant in self.dependants.iter().map(|&way| tile + way).filter(|&tile| window.contains(tile)) {
                let due = &mut self.due[window.index_of(dependant)];
                *due = (*due).max(Due::Maybe);
            }
            self.due[window.index_of(tile)] = Due::Yes;
        }
    }
}

/// Returns a field's first tile, counted from the world's origin.
fn first_tile(snow: SnowView, view: &PixelView) -> Result<IVec2> {
    let grid = snow.table.extent;
    let corner = grid.corner_m / grid.cell_m / f64::from(TILE);
    require!(
        view.cell_m == grid.cell_m as f32 && corner.abs_diff_eq(corner.round(), 1e-3),
        "the pixel-art look needs fields of one cell size, with their corners at multiples of {TILE} cells"
    );
    Ok(corner.round().as_ivec2())
}

/// Returns the height from which rays start down through a tile. It goes by their steps, so that it seldom changes.
fn peak_m(summary: &TileSummary) -> f32 {
    let step_m = STEP_MM as f32 / 1000.0;
    // Half a step less starts a ray on the same step, however the shader rounds.
    let steps = ((metres(summary.top_um) + HEADROOM_M) / step_m).ceil() - 0.5;
    if summary.open_cells > 0 { steps * step_m } else { 0.0 }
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
