//! Where frames are shown and input comes from.

mod keyboard;
mod surface;
mod swapchain;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod window;

use std::collections::BTreeSet;
use std::time::Duration;

pub use window::Window;

use crate::error::Result;
use crate::graph::Frame;
use crate::input::Key;

/// A display that sets the pace. The calls come in the order of OpenXR's frame loop: wait, begin, end.
pub trait Platform {
    /// Handles events and waits for the next frame. Returns the time since the last, or `None` once closed.
    fn wait_for_frame(&mut self, frame: &mut Frame) -> Result<Option<Duration>>;

    /// The keys for the next tick.
    fn keys(&mut self) -> BTreeSet<Key>;

    /// Lends the frame a screen. `false` if there is nothing to draw on just now.
    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool>;

    /// Submits the frame, and shows it if it was drawn.
    fn end_frame(&mut self, frame: &mut Frame) -> Result<()>;
}
