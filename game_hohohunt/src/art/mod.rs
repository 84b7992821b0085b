//! The models, which are all made in code.

pub mod fir;
pub mod gift;
pub mod house;
pub mod shovel;
pub mod sleigh;
pub mod yard;

use firn_engine::geometry::{Model, Paint};
use glam::{UVec2, Vec2, Vec3};

pub const RED: u32 = 0xc8242a;
pub const GOLD: u32 = 0xf2c14e;
pub const FUR: u32 = 0xf3f1ea;
pub const NEEDLES: u32 = 0x2c6e48;
pub const BULBS: [u32; 5] = [0xffcf70, 0xff5a40, 0x5fd67a, 0xffcf70, 0x62b4ff];

pub fn built(build: impl FnOnce(&mut Model)) -> Model {
    let mut model = Model::default();
    build(&mut model);
    model
}

/// Adds a sheet that can be seen from both sides.
fn add_cloth(model: &mut Model, quads: UVec2, point: impl Fn(Vec2) -> (Vec3, Paint)) {
    model.add_sheet(quads, &point);
    model.add_sheet(quads, |at| point(at.with_x(1.0 - at.x)));
}

/// Adds a face that can be seen from both sides.
fn add_panel<const CORNERS: usize>(model: &mut Model, mut corners: [Vec3; CORNERS], paint: Paint) {
    model.add_face(&corners, paint);
    corners.reverse();
    model.add_face(&corners, paint);
}

/// Adds a cord of even thickness along a curve, which is given for 0 to 1.
fn add_cord(model: &mut Model, lengths: u16, radius_m: f32, paint: Paint, curve: impl Fn(f32) -> Vec3) {
    let path: Vec<_> = (0..=lengths).map(|index| (curve(f32::from(index) / f32::from(lengths)), radius_m)).collect();
    model.add_tube(&path, 5, paint);
}

pub fn add_bulb(model: &mut Model, at: Vec3, radius_m: f32, index: usize) {
    let paint = Paint::hex(BULBS[index % BULBS.len()]).glowing(4.0);
    model.add_ball(at, Vec3::new(1.0, 1.4, 1.0) * radius_m, 5, 0.0, paint);
}
