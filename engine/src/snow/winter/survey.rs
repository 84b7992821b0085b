//! Reading the weather's maps back.

use firn_shaders::passes::{FULL, PER_DEGREE, Skin, Survey as MarkSunlit};
use glam::UVec2;

use crate::error::Result;
use crate::graph::{Dispatch, Frame, R32f};
use crate::snow::Snow;
use crate::snow::passes::Passes;
use crate::weather::{Sun, Weather};

/// The state of every cell, each map laid out as [`Snow::depth_map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// 1 where the sun's rays reach, cloud aside, and 0 elsewhere.
    pub sunlit: Vec<f32>,
    /// Water on the ground, liquid or frozen, in mm.
    pub water_mm: Vec<f32>,
    /// From 0 to 1.
    pub frost: Vec<f32>,
    /// How wet and grey the snow is, from 0 to 1.
    pub slush: Vec<f32>,
    /// The temperature of the ground.
    pub ground_c: Vec<f32>,
}

impl Snow {
    /// The maps as they are now, with the sun at `sun`. It [settles](Self::settle) the snow and
    /// waits for the GPU, so it is for tools and tests.
    pub fn survey(&mut self, frame: &mut Frame, sun: Sun) -> Result<Survey> {
        Weather { sun, ..Weather::new(0.0, 0.0) }.check()?;
        self.settle(frame)?;
        let size = self.cells();
        let mut sunlit = frame.image::<R32f>("sunlit", size)?;
        if sun.elevation_degrees > 0.0 {
            self.winter.cast_shade(frame, &self.overhead, sun.direction());
            let (Passes { cells, grounds, .. }, shade) = (&self.passes, &self.winter.shade);
            let cells_across = self.grid.cells;
            frame.compute(
                Dispatch::covering(size),
                MarkSunlit { cells, grounds, shade, sunlit: &mut sunlit, cells_across },
            );
        }
        let sunlit = frame.read_back_image(&sunlit, UVec2::ZERO, size).then(<[f32]>::to_vec);
        let skins = self.skins(frame)?;
        let map = |value: fn(&Skin) -> f32| skins.iter().map(value).collect();
        Ok(Survey {
            sunlit: frame.wait_for(sunlit)?,
            water_mm: map(|skin| f32::from(skin.wet as u16) / 1e3),
            frost: map(|skin| (skin.cold >> 16) as f32 / FULL as f32),
            slush: map(|skin| (skin.wet >> 16) as f32 / FULL as f32),
            ground_c: map(|skin| f32::from(skin.cold as i16) / PER_DEGREE as f32),
        })
    }

    /// Row by row.
    pub(in crate::snow) fn skins(&self, frame: &mut Frame) -> Result<Vec<Skin>> {
        let (grid, skins) = (self.grid, &self.passes.skins);
        let in_rows =
            move |skins: &[Skin]| grid.bounds().squares().map(|cell| skins[grid.index_of(cell) as usize]).collect();
        let skins = frame.read_back(skins, 0..skins.len()).then(in_rows);
        frame.wait_for(skins)
    }
}
