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

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec3};

    use super::*;
    use crate::graph::GpuSettings;
    use crate::jobs::Jobs;
    use crate::math::Pose;

    #[test]
    fn the_flake_stays_where_it_is_as_the_head_turns() {
        let mut frame = Frame::open(&GpuSettings::default(), &Jobs::new(0)).unwrap();
        frame.use_offscreen(UVec2::splat(400), 2).unwrap();
        let eye = Vec3::Y * 1.4;
        // The second view is turned until the flake is halfway to its left edge.
        let view = |aside: f32| {
            View::perspective(Pose::looking_at(eye, eye + Vec3::new(aside, 0.0, -1.0)), 90_f32.to_radians(), 1.0)
        };
        draw(&mut frame, [0.0, 0.5].map(view), 0.0);
        let picture = frame.screenshot();
        let picture = frame.wait_for(picture).unwrap();
        picture.save(std::env::current_exe().unwrap().with_file_name("loading.png")).unwrap();
        let is_bright = |x: usize| picture.pixels()[200 * 800 + x][0] > 180;
        assert_eq!([200, 100, 600, 500].map(is_bright), [true, false, false, true]);
    }
}
