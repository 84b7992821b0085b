//! Cameras.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::math::{Eye, Pose};

const NEAR_M: f32 = 0.05;

/// What one eye or window sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pose: Pose,
    /// The projection has y pointing down and depth reversed, as the frame graph's targets have them.
    clip_from_view: Mat4,
}

impl View {
    /// Makes a view that sees from 5 cm to infinity. `aspect` is width over height.
    pub fn perspective(pose: Pose, height_radians: f32, aspect: f32) -> Self {
        let up = (height_radians / 2.0).tan();
        Self::of_eye(Eye { pose, tangents: [-up * aspect, up * aspect, -up, up] })
    }

    pub(crate) fn of_eye(Eye { pose, tangents: [left, right, down, up] }: Eye) -> Self {
        let zoom = 2.0 / Vec2::new(right - left, down - up);
        let middle = Vec2::new(left + right, down + up) / 2.0;
        let ahead = (middle * zoom).extend(0.0).extend(-1.0);
        Self { pose, clip_from_view: Mat4::from_cols(Vec4::X * zoom.x, Vec4::Y * zoom.y, ahead, Vec4::Z * NEAR_M) }
    }

    /// Makes a view that sees a box, `size_m` wide and high, that reaches `depth_m` ahead of the pose.
    pub fn orthographic(pose: Pose, size_m: Vec2, depth_m: f32) -> Self {
        let scale = Vec3::new(2.0 / size_m.x, -2.0 / size_m.y, depth_m.recip());
        Self { pose, clip_from_view: Mat4::from_translation(Vec3::Z) * Mat4::from_scale(scale) }
    }

    pub(crate) fn eye(&self) -> Vec3 {
        self.pose.position
    }

    pub(crate) fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.pose.local_from_world()
    }
}
