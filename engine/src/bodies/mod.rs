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
