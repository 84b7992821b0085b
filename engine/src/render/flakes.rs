//! The draw of falling flakes and drops.

use firn_shaders::passes::Flakes;
use glam::Vec3;

use super::{Scene, Shading};
use crate::error::Result;
use crate::graph::{Buffer, Detail, Draw, Frame, RasterPass, Target};
use crate::weather::Flurry;

const HEIGHT_M: f32 = 12.0;
const BELOW_FOCUS_M: f32 = 1.5;
/// A drop is drawn as long as it goes in this time.
const STREAK_SECONDS: f32 = 0.025;

pub struct FlakeQuads(Buffer<u32>);

impl FlakeQuads {
    pub fn new(frame: &mut Frame, target: &Target, most: u32) -> Result<Self> {
        frame.load_for::<Flakes>(target)?;
        let quads: Vec<_> = (0..most).flat_map(|flake| [0, 1, 2, 2, 1, 3].map(|corner| flake * 4 + corner)).collect();
        Ok(Self(frame.buffer_from("flake quads", &quads)?))
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading, scene: &Scene, pixels_high: f32, detail: Detail) {
        let Shading { view, shadow_map, overhead_map, noise, .. } = *shading;
        let (flurry @ Flurry { fluffiness, velocity, .. }, blend) = scene.flurry;
        let reach_m = scene.radius_m * 0.7;
        let box_size = Vec3::new(reach_m * 2.0, HEIGHT_M.min(reach_m * 2.0), reach_m * 2.0);
        let box_corner = scene.focus - Vec3::new(reach_m, BELOW_FOCUS_M, reach_m);
        let count = ((flurry.per_m3 * box_size.element_product()) as u32).min(self.0.len() as u32 / 6);
        let count = match detail {
            Detail::Full => count,
            Detail::Reduced => count / 2,
            Detail::Least => count / 4,
        };
        let early_seconds = (1.0 - blend) * flurry.tick_seconds;
        let flakes = Flakes {
            view,
            shadow_map,
            overhead_map,
            noise,
            box_corner,
            seconds: flurry.seconds() - early_seconds,
            box_size,
            pixels_high,
            travelled: flurry.travelled.as_vec3() - velocity * early_seconds,
            focus_m: scene.focus.distance(view.eye).max(1.0),
            streak: velocity * STREAK_SECONDS * (1.0 - fluffiness),
            fluffiness,
        };
        pass.draw(Draw::indexed(&self.0).range(0..count * 6), flakes);
    }
}
