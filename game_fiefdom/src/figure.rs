//! How a walker looks.

use std::f32::consts::PI;

use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Scene};
use glam::{Quat, Vec3, vec3};

use crate::walker::Stance;

const HIP: Vec3 = vec3(0.1, 0.8, 0.0);
const SHOULDER: Vec3 = vec3(0.27, 1.32, 0.0);
const LEG_SWING_RADIANS: f32 = 0.42;
const ARM_SWING_RADIANS: f32 = 0.45;

/// It faces south, and each limb hangs from its own origin.
pub struct Figure {
    body: GpuModel,
    leg: GpuModel,
    arm: GpuModel,
}

impl Figure {
    pub fn new(frame: &mut Frame, [coat, wool]: [u32; 2]) -> Result<Self> {
        let (coat, wool, skin) = (Paint::hex(coat), Paint::hex(wool), Paint::hex(0xe8b796));
        let [mut body, mut leg, mut arm] = std::array::from_fn(|_| Model::default());
        let mut ring = |from: (f32, f32), to: (f32, f32), paint| {
            body.add_rod((Vec3::Y * from.0, from.1), (Vec3::Y * to.0, to.1), 8, paint)
        };
        ring((0.6, 0.27), (1.3, 0.22), coat);
        ring((1.3, 0.22), (1.4, 0.14), coat);
        ring((1.36, 0.17), (1.46, 0.15), wool);
        ring((1.46, 0.125), (1.64, 0.135), skin);
        ring((1.62, 0.15), (1.7, 0.145), wool);
        ring((1.7, 0.135), (1.8, 0.06), wool);
        ring((1.79, 0.04), (1.88, 0.055), Paint::hex(0xf2ede2));
        body.add_box(vec3(0.02, 1.05, 0.2), vec3(0.13, 1.42, 0.25), wool);
        leg.add_rod((Vec3::ZERO, 0.09), (Vec3::NEG_Y * 0.62, 0.07), 6, Paint::hex(0x2b2f3d));
        leg.add_box(vec3(-0.07, -HIP.y, -0.1), vec3(0.07, -0.6, 0.16), Paint::hex(0x3d2a20));
        arm.add_rod((Vec3::ZERO, 0.075), (Vec3::NEG_Y * 0.48, 0.065), 6, coat);
        arm.add_box(vec3(-0.05, -0.6, -0.05), vec3(0.05, -0.48, 0.06), wool);
        Ok(Self {
            body: GpuModel::new(frame, &body)?,
            leg: GpuModel::new(frame, &leg)?,
            arm: GpuModel::new(frame, &arm)?,
        })
    }

    pub fn add_to<'a>(&'a self, scene: &mut Scene<'a>, stance: Stance) {
        let orientation = Quat::from_rotation_y(stance.facing.x.atan2(stance.facing.y));
        let swing = ((stance.steps % 2.0) as f32 * PI).cos() * stance.effort;
        // The hips drop as the legs part.
        let position = stance.feet - Vec3::Y * HIP.y * (1.0 - (swing * LEG_SWING_RADIANS).cos());
        let pair = |joint: Vec3, radians: f32| {
            [1.0, -1.0].map(|side| Pose {
                position: position + orientation * joint.with_x(joint.x * side),
                orientation: orientation * Quat::from_rotation_x(radians * side),
            })
        };
        scene.model(&self.body, &[Pose { position, orientation }]);
        scene.model(&self.leg, &pair(HIP, swing * LEG_SWING_RADIANS));
        scene.model(&self.arm, &pair(SHOULDER, -swing * ARM_SWING_RADIANS));
    }
}
