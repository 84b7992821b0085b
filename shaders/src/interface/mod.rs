//! What generated code is written against: typed handles, and the description of a program.

mod format;
mod handle;
mod program;
mod scene;

pub use format::*;
pub use handle::*;
pub use program::*;
pub use scene::*;
pub use {bytemuck, glam, half};
