//! The sponsor's logo, and everywhere that it appears, in one draw.

use std::f32::consts::FRAC_PI_2;

use firn_engine::geometry::Model;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Scene};
use firn_engine::{Picture, Result};
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::signs::{self, BANNERS, CLOCK};
use crate::play::gift::GIFT_M;

const ON_BLADE_M: Vec2 = vec2(0.3, 0.17);
const ON_GIFT_M: Vec2 = vec2(0.18, 0.12);
const OVER_RESULTS_M: Vec2 = vec2(1.1, 0.42);

pub struct Logo {
    /// It is 1 m high, facing +z.
    plate: GpuModel,
    aspect: f32,
}

impl Logo {
    pub fn new(frame: &mut Frame, picture: &Picture) -> Result<Self> {
        let mut plate = Model::default();
        let aspect = picture.size().x as f32 / picture.size().y as f32;
        let corners = [vec2(-0.5, 0.5), vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5)];
        plate.add_picture(corners.map(|corner| vec3(corner.x * aspect, corner.y, 0.0)), picture, None);
        Ok(Self { plate: GpuModel::new(frame, &plate)?, aspect })
    }

    pub fn place<'a>(&'a self, scene: &mut Scene<'a>, blade: Pose, gifts: &[Pose], shows_results: bool) {
        let fixed_to = |thing: Pose, at: Vec3, turn: Quat| Pose {
            position: thing.point(at),
            orientation: thing.orientation * turn,
        };
        let mut places = vec![
            on_banner(0),
            (fixed_to(blade, vec3(0.0, 0.011, -0.19), Quat::from_rotation_x(-FRAC_PI_2)), ON_BLADE_M),
        ];
        for turn in (0..4).map(|side| Quat::from_rotation_y(side as f32 * FRAC_PI_2)) {
            let on_side = turn * vec3(0.0, -0.02, GIFT_M.z / 2.0 + 0.005);
            places.extend(gifts.iter().map(|&gift| (fixed_to(gift, on_side, turn), ON_GIFT_M)));
        }
        let above_m = CLOCK.2[1] / 2.0 + 0.16 + self.height_m(OVER_RESULTS_M) / 2.0;
        places.extend(shows_results.then(|| (signs::on(CLOCK, 0.0, above_m), OVER_RESULTS_M)));
        scene
            .scaled_model(&self.plate, places.into_iter().map(|(pose, room)| (pose, Vec3::splat(self.height_m(room)))));
    }

    pub fn place_on_second_banner<'a>(&'a self, scene: &mut Scene<'a>) {
        let (pose, room) = on_banner(1);
        scene.scaled_model(&self.plate, [(pose, Vec3::splat(self.height_m(room)))]);
    }

    fn height_m(&self, room_m: Vec2) -> f32 {
        room_m.y.min(room_m.x / self.aspect)
    }
}

fn on_banner(index: usize) -> (Pose, Vec2) {
    (signs::on(BANNERS[index], 0.0, 0.0), Vec2::from(BANNERS[index].2) - 0.1)
}
