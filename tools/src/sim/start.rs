//! The snow that a scene starts with: level, painted with a picture, or kept from another scene.

use std::path::PathBuf;

use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Snow, SnowSettings};
use firn_engine::{Picture, Result};
use glam::{FloatExt, UVec2, Vec2, Vec3};

pub enum StartingSnow {
    Even,
    /// The picture is stretched over the field, with north at the top.
    Painted(Picture),
    Kept(PathBuf),
}

impl StartingSnow {
    pub fn lay(&self, frame: &mut Frame, field: &SnowSettings, fixtures: Vec<Fixture>) -> Result<Snow> {
        match self {
            Self::Even => Snow::new(frame, field, fixtures),
            Self::Painted(picture) => {
                let size_m = field.cells()?.as_vec2() * field.cell_m;
                Snow::painted(frame, field, fixtures, |at| brightness(picture, (at - field.corner_m) / size_m))
            }
            Self::Kept(path) => Snow::load_on(frame, path, &field.terrain, fixtures),
        }
    }
}

/// Blends the four nearest pixels. White is 1, and both black and clear are 0.
fn brightness(picture: &Picture, uv: Vec2) -> f32 {
    let last = picture.size() - 1;
    let place = (uv * picture.size().as_vec2() - 0.5).clamp(Vec2::ZERO, last.as_vec2());
    let at = |x: u32, y: u32| {
        let pixel = (place.as_uvec2() + UVec2::new(x, y)).min(last);
        let [red, green, blue, alpha] =
            picture.pixels()[(pixel.y * picture.size().x + pixel.x) as usize].map(f32::from);
        Vec3::new(red, green, blue).element_sum() / 3.0 * alpha / (255.0 * 255.0)
    };
    let row = |y: u32| at(0, y).lerp(at(1, y), place.x.fract());
    row(0).lerp(row(1), place.y.fract())
}
