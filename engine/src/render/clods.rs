//! The lumps and crumbs that lie on snow which has been thrown or cut. They are decoration, and carry no snow.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3, Vec3Swizzles};

use super::GpuModel;
use crate::error::Result;
use crate::geometry::{Model, Paint};
use crate::graph::Frame;
use crate::snow::Snow;

const MAX_CLODS: usize = 400;
/// The oldest shrink away once there are nearly too many.
const SHRINKING: usize = 40;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);
/// A lump that lands leaves pieces of these shares of its radius.
const PIECES: [f32; 2] = [0.8, 0.4];
/// One that rests stands this share of its radius above the surface.
const STANDING: f32 = 0.3;
/// One that is dug from under falls, and breaks down to this share. A smaller one than this is gone.
const BROKEN: f32 = 0.4;
const SMALLEST_M: f32 = 0.005;

/// What has landed on one field, and what is still on its way there.
pub struct Clods {
    pub(super) model: GpuModel,
    clods: VecDeque<Clod>,
    /// The field's own lumps that are in the air.
    thrown: Vec<Mat4>,
    rng: Rng,
}

#[derive(Clone, Copy, Debug)]
struct Clod {
    position: Vec3,
    /// It is `None` at rest.
    velocity: Option<Vec3>,
    orientation: Quat,
    radius_m: f32,
}

impl Clods {
    /// Makes it with none.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut clod = Model::default();
        clod.add_ball(Vec3::ZERO, Vec3::new(1.15, 0.85, 0.95), 7, 0.55, Paint::hex(0xffffff));
        let model = GpuModel::new(frame, &clod)?;
        Ok(Self { model, clods: VecDeque::new(), thrown: Vec::new(), rng: Rng::with_seed(0) })
    }

    /// Lets a crumb fall from about `at`, at about `velocity`. It is up to `radius_m` in size.
    pub fn crumble(&mut self, at: Vec3, velocity: Vec3, radius_m: f32) {
        let [scatter, turn] = [(); 2].map(|()| Vec3::from_array([(); 3].map(|()| self.rng.f32() * 2.0 - 1.0)));
        if self.clods.len() == MAX_CLODS {
            self.clods.pop_front();
        }
        self.clods.push_back(Clod {
            position: at + scatter * radius_m,
            velocity: Some(velocity + scatter * 0.5),
            orientation: Quat::from_scaled_axis(turn * 3.0),
            radius_m: radius_m * (0.6 + self.rng.f32() * 0.4),
        });
    }

    /// Follows the field through a tick. What it has thrown breaks as it lands, and the pieces stay on the heap.
    pub fn tick(&mut self, snow: &Snow, seconds: f32) {
        for lump in snow.landed() {
            for share in PIECES {
                self.crumble(lump.position + Vec3::Y * 0.03, Vec3::Y * 0.6, radius_m(lump.m3) * share);
            }
        }
        self.clods.retain_mut(|clod| {
            let Some(top_m) = snow.height_at(clod.position.xz()) else { return false };
            let resting_m = top_m + clod.radius_m * STANDING;
            if let Some(velocity) = &mut clod.velocity {
                *velocity += GRAVITY * seconds;
                clod.position += *velocity * seconds;
                clod.velocity.take_if(|velocity| velocity.y < 0.0 && clod.position.y < resting_m);
            } else if clod.position.y > resting_m + 0.04 {
                clod.velocity = Some(Vec3::ZERO);
                clod.radius_m *= BROKEN;
            } else {
                clod.position.y = resting_m;
            }
            clod.radius_m > SMALLEST_M
        });
        self.thrown.clear();
        self.thrown.extend(snow.lumps().zip(0..).map(|(lump, index)| {
            let tumbled = Quat::from_scaled_axis(lump.position * 3.0 + lump.m3 * 1e4 + (index % 4) as f32);
            let size = radius_m(lump.m3) * [1.25, 0.7, 1.0, 0.85][index % 4];
            Mat4::from_scale_rotation_translation(Vec3::splat(size), tumbled, lump.position)
        }));
    }

    /// Lists the middle and the radius of each that has come to rest.
    pub fn resting(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.clods.iter().filter(|clod| clod.velocity.is_none()).map(|clod| (clod.position, clod.radius_m))
    }

    pub(super) fn placements(&self) -> Vec<Mat4> {
        let room = MAX_CLODS - self.clods.len();
        let placed = |(index, clod): (usize, &Clod)| {
            let size = clod.radius_m * ((index + room + 1) as f32 / SHRINKING as f32).min(1.0);
            Mat4::from_scale_rotation_translation(Vec3::splat(size), clod.orientation, clod.position)
        };
        self.clods.iter().enumerate().map(placed).chain(self.thrown.iter().copied()).collect()
    }
}

fn radius_m(m3: f32) -> f32 {
    (m3 / 5.0).cbrt().max(0.002)
}
