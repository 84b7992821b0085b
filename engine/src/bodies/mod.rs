//! Things that move through the snow and mark it.

mod ball;
mod footsteps;
mod grip;
mod rolling_ball;
mod shovel;
mod sledge;
mod swing;
mod vehicle;
mod walker;

pub use ball::Ball;
pub use footsteps::Footsteps;
use glam::{Mat3, Quat, Vec2, Vec3};
pub use rolling_ball::RollingBall;
pub use shovel::{Shovel, Stroke};
pub use sledge::Sledge;
pub use vehicle::Vehicle;
pub use walker::{Stance, Walker};

use crate::error::{Result, require};
use crate::math::GRAVITY;
use crate::snow::Snow;
use crate::terrain::normal_of;

/// A body keeps what it is given, so one NaN would stay in it for good.
fn check_move(way: Vec2, seconds: f32) -> Result<()> {
    require!(seconds > 0.0 && seconds.is_finite(), "a body's tick of {seconds} s must be finite and above 0");
    require!(way.is_finite(), "a body cannot be moved by {way}");
    Ok(())
}

/// Returns the acceleration in x and z of something that slides freely on the terrain.
fn downhill_pull(snow: &Snow, at: Vec2) -> Vec2 {
    let slope = snow.terrain().slope(at);
    slope * GRAVITY.y / (1.0 + slope.length_squared())
}

/// Returns the orientation of something whose −z faces this way, and which stands square on a slope.
fn standing_on(slope: Vec2, facing: Vec2) -> Quat {
    let up = normal_of(slope);
    let back = -Vec3::new(facing.x, slope.dot(facing), facing.y).normalize_or(Vec3::NEG_Z);
    Quat::from_mat3(&Mat3::from_cols(up.cross(back), up, back)).normalize()
}
