//! The draw of blowing snow.

use firn_shaders::passes::{BLOWING_SQUARE_M, BLOWN_M, BlowingSnow, Streamers, WISPS_PER_STREAMER};
use glam::{IVec2, Vec3Swizzles};

use super::snow::blowing;
use super::{Scene, Shading};
use crate::graph::{Buffer, Draw, Frame, RasterPass};
use crate::math::Rect;
use crate::snow::{Pools, SnowView};

const STREAMERS_PER_SQUARE: u32 = 24;
/// Further from the focus than this, they are too fine to see.
const MAX_REACH_M: f32 = 30.0;

/// The streamers of one field in one frame.
pub struct BlowingField<'a> {
    snow: SnowView<'a>,
    block: BlowingSnow,
    squares: Buffer<IVec2>,
}

impl<'a> BlowingField<'a> {
    /// Returns `None` if no snow is blowing.
    pub fn of(frame: &mut Frame, snow: SnowView<'a>, scene: &Scene) -> Option<Self> {
        let (flurry, blend) = scene.flurry;
        let block = blowing::block(snow, snow.seconds - (1.0 - blend) * flurry.tick_seconds)?;
        let middle = scene.focus.xz() - block.heading * BLOWN_M as f32 / 2.0;
        let reach_m = scene.radius_m.min(MAX_REACH_M);
        let [min, last] = [-reach_m, reach_m].map(|way| ((middle + way) / BLOWING_SQUARE_M as f32).floor().as_ivec2());
        let squares: Vec<_> = Rect { min, max: last.saturating_add(IVec2::ONE) }.squares().collect();
        Some(Self { snow, block, squares: frame.stage(&squares) })
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading) {
        let Shading { view, shadow_map, overhead_map, noise, .. } = *shading;
        let Pools { cells, grounds, covers, wakes, page_table, .. } = self.snow.pools;
        let Self { block: blowing, squares, .. } = self;
        pass.draw(
            Draw::vertices(STREAMERS_PER_SQUARE * WISPS_PER_STREAMER * 6).instances(squares.len() as u32),
            Streamers {
                view,
                shadow_map,
                overhead_map,
                noise,
                squares,
                cells,
                grounds,
                covers,
                wakes,
                page_table,
                blowing,
            },
        );
    }
}
