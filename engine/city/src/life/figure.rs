//! How people look: a few boxes, in held poses.

use std::f32::consts::TAU;

use firn_engine::Result;
use firn_engine::bodies::Stance;
use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, Mover, PixelScene};
use glam::{Affine3A, Quat, Vec3, vec3};

use super::StreetModels;
use super::models::quantised_yaw;

const HIP: Vec3 = vec3(0.11, 0.72, 0.0);
const SHOULDER: Vec3 = vec3(0.3, 1.24, 0.0);
const STRIDE_POSES: usize = 8;
const SWING_RADIANS: f32 = 0.6;
const HEADINGS: f32 = 16.0;
/// The lean, the arms' lift and the twist in each pose of a stroke of the shovel.
const STROKE: [[f32; 3]; 4] = [[0.3, 0.3, 0.0], [0.5, 0.85, 0.0], [0.15, 0.9, -0.3], [0.0, 1.35, -1.0]];

/// A person, as they are drawn in one frame.
#[derive(Clone, Copy)]
pub struct Figure {
    /// Where they are, and how they are moving.
    pub stance: Stance,
    /// The colours of their coat and their scarf, as `0xRRGGBB`.
    pub dyes: [u32; 2],
    /// How far through a stroke of a shovel they are, from 0 to 1. With `None`, their hands are empty.
    pub stroke: Option<f32>,
}

/// A model for each pose. They all face south.
pub struct FigureModels {
    standing: GpuPixelModel,
    striding: Vec<GpuPixelModel>,
    shovelling: Vec<GpuPixelModel>,
}

impl FigureModels {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut upload = |swing: f32, stroke| GpuPixelModel::new(frame, &(&posed(swing, stroke)).into());
        let swings = (0..STRIDE_POSES).map(|index| (index as f32 / STRIDE_POSES as f32 * TAU).cos());
        Ok(Self {
            standing: upload(0.0, None)?,
            striding: swings.map(|swing| upload(swing, None)).collect::<Result<_>>()?,
            shovelling: STROKE.into_iter().map(|stroke| upload(0.5, Some(stroke))).collect::<Result<_>>()?,
        })
    }
}

impl Figure {
    /// Adds them with their shadow. With `shows_through`, they are seen even behind a building.
    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, shows_through: bool) {
        let Self { stance, dyes, stroke } = *self;
        let model = match stroke {
            Some(share) => &models.figures.shovelling[((share * STROKE.len() as f32) as usize).min(STROKE.len() - 1)],
            None if stance.speed < 0.2 => &models.figures.standing,
            // Feet plant by the distance walked.
            None => {
                &models.figures.striding[(stance.steps * STRIDE_POSES as f64 / 2.0).round() as usize % STRIDE_POSES]
            }
        };
        let mut mover = Mover::new(Pose {
            position: stance.feet,
            orientation: Quat::from_rotation_y(quantised_yaw(stance.facing, HEADINGS)),
        });
        mover.dyes = dyes.map(Paint::hex);
        mover.shows_through = shows_through;
        scene.mover(model, mover).round_shadow(stance.feet + Vec3::Y * 0.85, vec3(0.27, 0.92, 0.27));
    }
}

fn posed(swing: f32, stroke: Option<[f32; 3]>) -> Model {
    let [coat, wool] = [Finish::Dyed, Finish::Trimmed].map(|finish| Paint::hex(0).finished(finish));
    let [mut figure, mut trunk, mut leg, mut arm] = std::array::from_fn(|_| Model::default());
    trunk.add_box(vec3(-0.23, 0.56, -0.16), vec3(0.23, 1.28, 0.16), coat);
    trunk.add_box(vec3(-0.19, 1.25, -0.19), vec3(0.19, 1.38, 0.2), wool);
    trunk.add_box(vec3(0.03, 0.95, 0.16), vec3(0.16, 1.26, 0.2), wool);
    trunk.add_box(vec3(-0.15, 1.38, -0.06), vec3(0.15, 1.62, 0.16), Paint::hex(0xf0bf9c));
    trunk.add_box(vec3(-0.16, 1.38, -0.16), vec3(0.16, 1.62, -0.06), Paint::hex(0x54382c));
    trunk.add_box(vec3(-0.17, 1.61, -0.17), vec3(0.17, 1.77, 0.17), wool);
    leg.add_box(vec3(-0.085, -0.56, -0.085), vec3(0.085, 0.0, 0.085), Paint::hex(0x363b4e));
    leg.add_box(vec3(-0.09, -HIP.y, -0.1), vec3(0.09, -0.56, 0.18), Paint::hex(0x42302a));
    arm.add_box(vec3(-0.07, -0.46, -0.075), vec3(0.07, 0.03, 0.075), coat);
    arm.add_box(vec3(-0.06, -0.58, -0.06), vec3(0.06, -0.46, 0.06), wool);
    let [lean, lift, twist] = stroke.unwrap_or_default();
    let jointed = |joint: Vec3, side: f32, radians: f32| {
        Affine3A::from_rotation_translation(Quat::from_rotation_x(radians), joint.with_x(joint.x * side))
    };
    for side in [1.0, -1.0] {
        figure.add(&leg, jointed(HIP, side, swing * side * SWING_RADIANS));
        trunk.add(&arm, jointed(SHOULDER, side, if stroke.is_some() { -lift } else { -swing * side * SWING_RADIANS }));
    }
    if stroke.is_some() {
        let mut shovel = Model::default();
        shovel.add_rod((vec3(0.0, -0.4, -0.15), 0.04), (vec3(0.0, -1.05, 0.35), 0.04), 4, Paint::hex(0xc89858));
        shovel.add_box(vec3(-0.33, -1.12, 0.3), vec3(0.33, -1.04, 0.72), Paint::hex(0xe8782c));
        trunk.add(&shovel, jointed(SHOULDER, 0.0, 0.5 - lift));
    }
    let waist = Affine3A::from_translation(Vec3::Y * HIP.y);
    figure.add(
        &trunk,
        waist * Affine3A::from_quat(Quat::from_rotation_y(twist) * Quat::from_rotation_x(lean)) * waist.inverse(),
    );
    // The hips drop as the legs part.
    figure.placed(Affine3A::from_translation(Vec3::NEG_Y * HIP.y * (1.0 - (swing * SWING_RADIANS).cos()) * 0.6))
}
