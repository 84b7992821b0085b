//! A snowplough's blade, and what it does to the snow.

use firn_engine::Result;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{Mover, PixelScene};
use firn_engine::snow::{Carrier, Snow};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::{Car, LifeTick, StreetModels};
use crate::plan::above;

/// The blade cuts each time that it has gone this far.
const STEP_M: f32 = 0.25;
/// A straight blade pushes this much ahead of it, and spills the rest at both ends.
const MAX_PUSHED_M3: f64 = 6.0;
const RAISED_M: f32 = 0.55;

/// Which way a blade sends the snow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BladeAngle {
    /// It leaves a bank on the left.
    Left,
    /// It pushes the snow ahead, and leaves no bank until it is full.
    Straight,
    /// It leaves a bank on the right.
    #[default]
    Right,
}

/// How a plough's blade is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blade {
    /// Its angle.
    pub angle: BladeAngle,
    /// It is clear of the snow.
    pub is_raised: bool,
}

/// The work of a plough that a player drives.
#[derive(Default)]
pub struct Ploughing {
    /// Where the blade last cut.
    edge: Option<[Vec3; 2]>,
    spills_left: bool,
    /// What a straight blade is pushing.
    pushed_m3: f32,
}

impl BladeAngle {
    /// The angles, from left to right.
    pub const ALL: [Self; 3] = [Self::Left, Self::Straight, Self::Right];
}

impl Blade {
    /// Lists every setting.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [false, true].into_iter().flat_map(|is_raised| BladeAngle::ALL.map(|angle| Self { angle, is_raised }))
    }

    /// Returns its left and right lower corners, on a plough that faces south from the origin.
    pub(super) fn ends(self) -> [Vec3; 2] {
        let [left, right] = match self.angle {
            BladeAngle::Left => [2.85, 3.55],
            BladeAngle::Straight => [3.2, 3.2],
            BladeAngle::Right => [3.55, 2.85],
        };
        let height_m = if self.is_raised { RAISED_M } else { 0.0 };
        [vec3(1.35, height_m, left), vec3(-1.35, height_m, right)]
    }
}

impl Ploughing {
    /// Ploughs for a tick, if the car has a blade. `carrier` holds what the blade is pushing.
    /// Returns where snow was left, if any was. The faster the plough goes, the further out that is.
    pub fn tick(&mut self, tick: &mut LifeTick, car: &Car, carrier: Carrier) -> Result<Option<Vec2>> {
        let Some(edge) = car.blade() else { return Ok(None) };
        let snow = &mut tick.world.snow;
        let (_, facing) = car.body.place();
        let speed = car.body.speed();
        if car.blade_setting.is_raised || speed < -0.1 {
            return self.drop_load(snow, car, carrier);
        }
        let from = *self.edge.get_or_insert(edge);
        if from[0].midpoint(from[1]).distance(edge[0].midpoint(edge[1])) < STEP_M {
            return Ok(None);
        }
        self.edge = Some(edge);
        snow.sweep(carrier, from, edge)?;
        let m3 = snow.load_of(carrier).m3;
        self.pushed_m3 = if car.blade_setting.angle == BladeAngle::Straight { m3 as f32 } else { 0.0 };
        let (is_left, share) = match car.blade_setting.angle {
            BladeAngle::Straight => (self.spills_left, (1.0 - MAX_PUSHED_M3 / m3).max(0.0) as f32),
            angle => (angle == BladeAngle::Left, 0.35),
        };
        if m3 == 0.0 || share == 0.0 {
            return Ok(None);
        }
        self.spills_left = !is_left;
        let (end, out) = if is_left { (edge[0], -facing.perp()) } else { (edge[1], facing.perp()) };
        let bank = end.xz() + out * (0.65 + speed * 0.07);
        snow.pour(carrier, share, bank)?;
        let thrown = above(out * (1.0 + speed * 0.3) + facing * speed * 0.7, 1.5 + speed * 0.25);
        tick.powder.spray(end + Vec3::Y * 0.6, thrown, 0.9, ((m3 * 1000.0) as usize / 12).min(24), Vec3::ZERO);
        Ok(Some(bank))
    }

    /// Adds the roll of snow in front of a straight blade.
    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, car: &Car, blend: f32) {
        let (position, facing) = car.body.stance(blend);
        let radius_m = (self.pushed_m3 / 8.0).sqrt();
        for across_m in [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().filter(|_| radius_m > 0.05) {
            let offset = facing * (3.2 + radius_m * 0.6) + facing.perp() * across_m;
            let mut lump = Mover::new(Pose { position: position + above(offset, radius_m * 0.3), ..Pose::default() });
            lump.pose.orientation = Quat::from_rotation_x(position.x + position.z + across_m * 5.0);
            lump.scale = radius_m * (1.0 - across_m.abs() * 0.25);
            lump.coat_m = 0.05;
            scene.mover(&models.lump, lump);
        }
    }

    /// Leaves what the blade is pushing as a heap in front of it, and returns where, if there was any.
    pub fn drop_load(&mut self, snow: &mut Snow, car: &Car, carrier: Carrier) -> Result<Option<Vec2>> {
        self.pushed_m3 = 0.0;
        let was_cutting = self.edge.take().is_some();
        let Some([left, right]) = car.blade().filter(|_| was_cutting && snow.load_of(carrier).m3 > 0.0) else {
            return Ok(None);
        };
        let heap = left.midpoint(right).xz() + car.body.place().1 * 0.8;
        snow.pour(carrier, 1.0, heap).map(|()| Some(heap))
    }
}
