//! Reading the weather's maps back.

use firn_shaders::passes::{FULL, PER_DEGREE, Skin, Survey as MarkSunlit};

use crate::error::Result;
use crate::graph::{Dispatch, Frame, R32f};
use crate::snow::grid::{TILE_LEN, place_in_tile};
use crate::snow::pages::Pages;
use crate::snow::state::Pools;
use crate::snow::weather::cast_shade;
use crate::weather::Sun;

/// The state of every cell, each map laid out as [`Snow::depth_map`](crate::snow::Snow::depth_map).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// This is 1 where the sun's rays reach, cloud aside, and 0 elsewhere.
    pub sunlit: Vec<f32>,
    /// Water on the ground, liquid or frozen, in mm.
    pub water_mm: Vec<f32>,
    /// The frost on the ground, from 0 to 1.
    pub frost: Vec<f32>,
    /// How wet and grey the snow is, from 0 to 1.
    pub slush: Vec<f32>,
    /// The temperature of the ground.
    pub ground_c: Vec<f32>,
}

impl Survey {
    /// Reads the maps back, and waits for the GPU to do so.
    pub(super) fn take(frame: &mut Frame, pools: &mut Pools, pages: &mut Pages, sun: Sun) -> Result<Self> {
        let bounds = pages.table.extent.bounds;
        let cells_across = bounds.size();
        let size = cells_across.as_uvec2();
        let mut sunlit = frame.image::<R32f>("sunlit", size)?;
        if sun.elevation_degrees > 0.0 {
            let keys: Vec<_> = pages.all().iter().map(|page| page.key).collect();
            cast_shade(frame, pools, pages, &keys, sun.direction());
            let Pools { cells, grounds, shade, page_table, .. } = &*pools;
            let mark = MarkSunlit { cells, grounds, shade, page_table, sunlit: &mut sunlit, cells_across };
            frame.compute(Dispatch::covering(size), mark);
        }
        let sunlit = frame.read_back_image(&sunlit, glam::UVec2::ZERO, size).then(<[f32]>::to_vec);
        let skins = frame.read_back(&pools.skins, 0..pools.skins.len()).then(<[Skin]>::to_vec);
        let skins = frame.wait_for(skins)?;
        let skin_at = |cell| &skins[pages.table.pool_tile_under(cell) as usize * TILE_LEN + place_in_tile(cell)];
        let map = |value: fn(&Skin) -> f32| bounds.squares().map(skin_at).map(value).collect();
        Ok(Self {
            sunlit: frame.wait_for(sunlit)?,
            water_mm: map(|skin| f32::from(skin.wet as u16) / 1e3),
            frost: map(|skin| (skin.cold >> 16) as f32 / FULL as f32),
            slush: map(|skin| (skin.wet >> 16) as f32 / FULL as f32),
            ground_c: map(|skin| f32::from(skin.cold as i16) / PER_DEGREE as f32),
        })
    }
}
