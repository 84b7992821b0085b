//! The snow that is in view, gathered from every field into one grid for a frame.

use firn_shaders::passes::{SNOW_SHADOW_CELLS, TILE, TILE_CELLS};
use glam::{IVec2, Vec2, Vec3};

use super::camera::Lens;
use crate::math::{Bounds, Rect};

/// A ray is marched from this high, at most.
const HIGHEST_M: f32 = 4.5;
/// What is laid out lies within two tiles of the view, and may be shaded from further off.
const MARGIN_TILES: i32 = 2 + SNOW_SHADOW_CELLS / TILE;
/// A wider view is cut down to the snow that there is, or its buffer would be too large for some devices.
const MAX_USUAL_TILES: i32 = 100;

pub struct SnowWindow {
    /// These tiles make a square, and are counted from the world's origin.
    pub tiles: Rect,
    /// How high each tile's snow stands. It is below 0 until a field claims it.
    pub peaks: Vec<f32>,
    tile_m: f32,
    pub lens: Lens,
    /// The pixels whose snow it holds.
    pub pixels: Rect,
}

impl SnowWindow {
    /// `fields` are the corners of all the snow that there is, if there is any.
    pub fn new(lens: Lens, pixels: Rect, cell_m: f32, fields: Option<[Vec2; 2]>) -> Self {
        let tile_m = cell_m * TILE as f32;
        let under = lens.squares_under(pixels, [0.0, HIGHEST_M], tile_m).grown(MARGIN_TILES);
        // Its width depends on neither where the camera is nor how it is turned, so its buffer is made once.
        let seen = Bounds::around(
            lens.footprint(pixels, [0.0, HIGHEST_M]).map(|at| Vec3::new(at.dot(lens.right), 0.0, at.dot(lens.ahead()))),
        );
        let wide = ((seen.size().length() / tile_m) as i32 + 4 + MARGIN_TILES * 2).max(under.size().max_element());
        let mut tiles = Rect { min: under.min, max: under.min + wide };
        if let Some([min, max]) = fields.filter(|_| wide > MAX_USUAL_TILES) {
            let min = (min / tile_m).floor().as_ivec2() - 2;
            let fields_wide = ((max / tile_m).ceil().as_ivec2() + 2 - min).max_element();
            if fields_wide < wide {
                tiles = Rect { min, max: min + fields_wide };
            }
        }
        Self { tiles, peaks: vec![-1.0; tiles.area()], tile_m, lens, pixels }
    }

    pub fn patches(&self) -> usize {
        self.tiles.area() * TILE_CELLS as usize
    }

    /// Returns whether a tile, whose snow stands this high, should be laid out.
    pub fn claim(&mut self, tile: IVec2, peak_m: f32) -> bool {
        // Those at the rim are left out, so that no ray can run off the grid.
        let is_wanted = self.tiles.grown(-1).contains(tile) && self.may_show(tile, peak_m);
        if is_wanted {
            self.peaks[self.tiles.index_of(tile)] = peak_m;
        }
        is_wanted
    }

    /// Returns the space that a tile fills, from y = 0 up to a height.
    pub fn column(&self, tile: IVec2, height_m: f32) -> Bounds {
        let [min, max] = [tile, tile + 1].map(|corner| corner.as_vec2() * self.tile_m);
        Bounds { min: Vec3::new(min.x, 0.0, min.y), max: Vec3::new(max.x, height_m, max.y) }
    }

    pub fn may_show(&self, tile: IVec2, peak_m: f32) -> bool {
        self.lens.may_touch(self.room_of(tile, peak_m), self.pixels)
    }

    /// Lists the tiles that might be seen if their snow were high enough.
    pub fn tiles_near(&self) -> impl Iterator<Item = IVec2> + use<> {
        self.lens.squares_near(self.tiles, self.tile_m, self.room_of(IVec2::ZERO, HIGHEST_M), self.pixels)
    }

    fn room_of(&self, tile: IVec2, peak_m: f32) -> Bounds {
        let Bounds { min, max } = self.column(tile, peak_m.clamp(1.5, HIGHEST_M));
        Bounds { min: min - 0.5, max: max + 0.5 }
    }
}
