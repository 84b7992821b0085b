//! What a world is made with, and the pages that follow from that.

use std::path::PathBuf;

use firn_shaders::passes::TILE;
use glam::{IVec2, Vec2};

use super::chunk::{self, CHUNK_M};
use crate::error::{Result, require};
use crate::math::Rect;
use crate::snow::SnowSettings;
use crate::snow::grid::{MAX_CELLS_ACROSS, Paging};
use crate::terrain::Terrain;

/// Further out, 32-bit positions are too coarse for the pixels.
const MAX_FOCUS_M: f32 = 20_000.0;
/// A chunk stays until it is this much further off than it was loaded at.
const SLACK_M: f32 = 6.0;
/// This is long enough for a slow machine to run many ticks in one frame.
const LAG_TICKS: u32 = 12;
/// The focus is tried at this many places each way across a chunk, to find how many can be resident.
const FOCUS_SAMPLES: i32 = 32;

/// How to make a [`World`](super::World).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Where baked chunks are kept between runs. Default: nowhere.
    pub cache: Option<PathBuf>,
    /// Chunks that come this near the focus are loaded: 1 to 200 m. Default: 50.
    pub reach_m: f32,
    /// Queries are exact this far from the focus, as [`Snow::watch`](crate::snow::Snow::watch) says. Default: 12.
    pub watch_m: f32,
    /// The width of a cell, which must go into 2 m a whole number of times. Default: 0.1.
    pub cell_m: f32,
    /// Snowfall raises no spot above this depth, as with [`SnowSettings::limit_m`]. Default: 0.5.
    pub limit_m: f32,
    /// Wind moves lying snow, as with [`SnowSettings::drifting`]. Default: on.
    pub drifting: bool,
    /// Wind raises no spot above this depth. Default: `None`, which is `limit_m`.
    pub drift_limit_m: Option<f32>,
    /// What it all lies on. Only the smooth look draws terrain. Default: level ground at y = 0.
    pub terrain: Terrain,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            cache: None,
            reach_m: 50.0,
            watch_m: 12.0,
            cell_m: 0.1,
            limit_m: 0.5,
            drifting: true,
            drift_limit_m: None,
            terrain: Terrain::default(),
        }
    }
}

impl WorldSettings {
    /// Returns the settings of one chunk's snow.
    pub(super) fn of_snow(&self) -> SnowSettings {
        SnowSettings {
            limit_m: self.limit_m,
            drifting: self.drifting,
            drift_limit_m: self.drift_limit_m,
            lag_ticks: LAG_TICKS,
            terrain: self.terrain.clone(),
            ..SnowSettings::new(Vec2::splat(CHUNK_M), self.cell_m)
        }
    }

    /// A chunk that is further from the focus than this leaves.
    pub(super) fn leaving_m(&self) -> f32 {
        self.reach_m + SLACK_M
    }

    /// Returns pages that are the size of chunks, with slots for as many as can be resident.
    pub(super) fn paging(&self) -> Result<Paging> {
        let Self { reach_m, cell_m, .. } = *self;
        require!((1.0..=200.0).contains(&reach_m), "reach is {reach_m} m, but must be 1 to 200");
        let page = self.of_snow().grid()?;
        let page_cells = page.bounds.size().x;
        let is_whole =
            page_cells % TILE == 0 && (f64::from(page_cells) * page.cell_m - f64::from(CHUNK_M)).abs() < 1e-9;
        require!(is_whole, "cell is {cell_m} m, but must go into 2 m a whole number of times");
        let rings = (self.leaving_m() / CHUNK_M).ceil() as i32;
        let is_small = (rings * 2 + 1) * page_cells <= MAX_CELLS_ACROSS;
        require!(is_small, "a reach of {reach_m} m needs more than {MAX_CELLS_ACROSS} cells of {cell_m} m each way");

        // The nearest sample is less than one of their spacings from the true focus.
        let spacing_m = CHUNK_M / FOCUS_SAMPLES as f32;
        let count_near = |sample: IVec2| {
            let is_near =
                |&at: &IVec2| chunk::distance_m(at, sample.as_vec2() * spacing_m) <= self.leaving_m() + spacing_m;
            Rect::at(IVec2::ZERO).grown(rings + 1).squares().filter(is_near).count()
        };
        let slots = Rect::of_size(IVec2::splat(FOCUS_SAMPLES + 1)).squares().map(count_near).max().unwrap_or(1);
        let chunks = Rect::at(IVec2::ZERO).grown((MAX_FOCUS_M / CHUNK_M) as i32 + rings + 1);
        Ok(Paging { grid: page.over(chunks.refined(page_cells)), page_tiles: page.tiles().size(), slots })
    }
}

pub fn check_focus(focus: Vec2) -> Result<()> {
    let is_near = focus.is_finite() && focus.abs().max_element() <= MAX_FOCUS_M;
    require!(is_near, "{focus} is not within {MAX_FOCUS_M} m of the origin");
    Ok(())
}
