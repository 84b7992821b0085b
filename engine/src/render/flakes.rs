//! Falling flakes. They are decoration: the snow's depth does not come from them.

use firn_shaders::passes::Flakes;
use glam::Vec3;

use super::{Scene, Shading};
use crate::error::Result;
use crate::graph::{Buffer, Draw, Frame, RasterPass, Target};

const MOST_FLAKES: u32 = 40_000;
const HEIGHT_M: f32 = 12.0;
const BELOW_FOCUS_M: f32 = 1.5;
/// A 32-bit clock would grow too coarse to move them smoothly, so it starts over.
const CLOCK_WRAP_SECONDS: f64 = 3600.0;

pub struct Flurry {
    quads: Buffer<u32>,
}

impl Flurry {
    pub fn new(frame: &mut Frame, target: &Target) -> Result<Self> {
        frame.load_for::<Flakes>(target)?;
        let quads: Vec<_> =
            (0..MOST_FLAKES).flat_map(|flake| [0, 1, 2, 2, 1, 3].map(|corner| flake * 4 + corner)).collect();
        Ok(Self { quads: frame.buffer_from("flake quads", &quads)? })
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading, scene: &Scene, pixels_high: f32) {
        let Shading { view, shadow_map, overhead_map, noise, .. } = *shading;
        let reach_m = scene.radius_m * 0.7;
        let box_size = Vec3::new(reach_m * 2.0, HEIGHT_M, reach_m * 2.0);
        let box_corner = scene.focus - Vec3::new(reach_m, BELOW_FOCUS_M, reach_m);
        let count = ((scene.flakes_per_m3 * box_size.element_product()) as u32).min(MOST_FLAKES);
        let seconds = (scene.seconds % CLOCK_WRAP_SECONDS) as f32;
        let focus_m = scene.focus.distance(view.eye).max(1.0);
        pass.draw(
            Draw::indexed(&self.quads).range(0..count * 6),
            Flakes { view, shadow_map, overhead_map, noise, box_corner, seconds, box_size, pixels_high, focus_m },
        );
    }
}
