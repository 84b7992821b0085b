//! What a headset shows while its game loads. It needs one small pipeline and no resources, so it is there at once.

use firn_shaders::passes::{LoadingView, Snowfield};

use super::View;
use crate::graph::{Draw, Frame, Target};

pub fn draw(frame: &mut Frame, views: [View; 2], seconds: f32) {
    let view = LoadingView {
        world_from_clip: views.map(|view| view.clip_from_world().inverse()),
        eyes: views.map(|view| view.eye().extend(1.0)),
    };
    let mut pass = frame.raster("loading", Target::screen().clear(glam::Vec4::W));
    pass.draw(Draw::vertices(3), Snowfield { view: &view, seconds });
}
