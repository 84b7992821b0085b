//! Things that move through the snow and mark it.

mod ball;
mod footsteps;
mod grip;
mod shovel;
mod swing;
mod vehicle;
mod walker;

pub use ball::Ball;
pub use footsteps::Footsteps;
pub use shovel::{Shovel, Stroke};
pub use vehicle::Vehicle;
pub use walker::{Stance, Walker};

use crate::error::{Result, require};

/// A body keeps what it is given, so one NaN would stay in it for good.
fn check_move(way: glam::Vec2, seconds: f32) -> Result<()> {
    require!(seconds > 0.0 && seconds.is_finite(), "a body's tick of {seconds} s must be finite and above 0");
    require!(way.is_finite(), "a body cannot be moved by {way}");
    Ok(())
}
