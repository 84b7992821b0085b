//! The models of what moves, on the GPU.

use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::render::GpuModel;
use glam::{Vec3, vec2};
use hohohunt_event::brand::Brand;

use crate::art::{GOLD, RED, built, fir, gift, shovel, sleigh};

pub struct Things {
    pub gifts: Vec<GpuModel>,
    pub ribbon: GpuModel,
    pub sleigh: GpuModel,
    pub sack: GpuModel,
    /// One stands, and one leaps.
    pub reindeer: [GpuModel; 2],
    pub hands: [GpuModel; 2],
    pub outline: GpuModel,
    pub block: GpuModel,
    pub stake: GpuModel,
    /// The rest have a radius of 1.
    pub ball: GpuModel,
    pub face: GpuModel,
    pub nose: GpuModel,
    pub star: GpuModel,
    pub ring: GpuModel,
}

impl Things {
    pub fn new(frame: &mut Frame, brand: &Brand, in_headset: bool) -> Result<Self> {
        // On a screen the arms reach out of the picture. In a headset, nothing says where the elbows are.
        let sleeve_m = if in_headset { 0.24 } else { 1.1 };
        let mut made = |build: &dyn Fn(&mut Model)| GpuModel::new(frame, &built(build));
        let ribbon = brand.colours.ribbon.paint();
        let gifts = match &brand.gift {
            Some(product) => vec![made(&|model| gift::product(model, product, ribbon))],
            None => brand.wrappings.iter().map(|wrapping| made(&|model| gift::gift(model, wrapping))).collect(),
        };
        Ok(Self {
            gifts: gifts.into_iter().collect::<Result<_>>()?,
            ribbon: made(&|model| gift::bow(model, Vec3::ZERO, 0.11, ribbon.glowing(0.7)))?,
            sleigh: made(&sleigh::sleigh)?,
            sack: made(&sleigh::sack)?,
            reindeer: [made(&|model| sleigh::reindeer(model, 0.0))?, made(&|model| sleigh::reindeer(model, 1.0))?],
            hands: [
                made(&|model| shovel::hand(model, -1.0, sleeve_m))?,
                made(&|model| shovel::hand(model, 1.0, sleeve_m))?,
            ],
            outline: made(&shovel::outline)?,
            block: made(&shovel::block)?,
            stake: made(&|model| {
                model.add_rod((Vec3::ZERO, 0.012), (Vec3::Y * 0.55, 0.012), 6, Paint::hex(RED).glowing(0.3));
                model.add_ball(Vec3::Y * 0.57, Vec3::splat(0.03), 8, 0.0, Paint::hex(GOLD).glowing(3.0));
            })?,
            ball: made(&|model| model.add_ball(Vec3::ZERO, Vec3::ONE, 16, 0.2, Paint::hex(0xffffff)))?,
            face: made(&face)?,
            nose: made(&|model| model.add_ball(Vec3::ZERO, Vec3::ONE, 8, 0.0, Paint::hex(0xff2a1a).glowing(9.0)))?,
            star: made(&|model| fir::add_star(model, Vec3::ZERO, 1.0, Paint::hex(GOLD).glowing(3.5)))?,
            ring: made(&shovel::ring)?,
        })
    }
}

/// It looks toward −z.
fn face(model: &mut Model) {
    let coal = Paint::hex(0x17171c);
    for at in
        [vec2(-0.33, 0.3), vec2(0.33, 0.3), vec2(-0.36, -0.3), vec2(-0.13, -0.42), vec2(0.13, -0.42), vec2(0.36, -0.3)]
    {
        model.add_ball(
            at.extend(-(1.0 - at.length_squared()).sqrt()),
            Vec3::splat(if at.y > 0.0 { 0.13 } else { 0.08 }),
            6,
            0.0,
            coal,
        );
    }
    model.add_rod((Vec3::NEG_Z * 0.8, 0.16), (Vec3::NEG_Z * 1.75, 0.02), 7, Paint::hex(0xf07d1a).glowing(0.2));
    model.add_rod((Vec3::Y * 0.78, 1.05), (Vec3::Y * 0.88, 1.05), 14, coal);
    model.add_rod((Vec3::Y * 0.88, 0.68), (Vec3::Y * 1.1, 0.68), 14, Paint::hex(RED));
    model.add_rod((Vec3::Y * 1.1, 0.67), (Vec3::Y * 1.9, 0.72), 14, coal);
}
