//! Where frames are shown and input comes from.

#[cfg(all(target_os = "android", feature = "xr"))]
pub mod android;
#[cfg(feature = "winit")]
mod desktop;
#[cfg(feature = "xr")]
pub mod xr;

#[cfg(feature = "winit")]
pub use desktop::{DesktopWindow, WindowSettings};

use crate::error::Result;
use crate::feedback::Pulse;
use crate::graph::Frame;
use crate::input::Controls;
use crate::math::Eye;

/// A display that sets the pace. The calls come in the order of OpenXR's frame loop: wait, begin, end.
pub trait Platform {
    /// There is one tick for each frame, as long as the frame, in place of fixed ticks.
    const TICKS_WITH_FRAMES: bool;

    /// Handles events and waits for the next frame. Returns the seconds since the last, or `None` once closed.
    fn wait_for_frame(&mut self, frame: &mut Frame) -> Result<Option<f32>>;

    /// Returns the controls for the next tick, which lasts `seconds`.
    fn controls(&mut self, seconds: f32) -> Controls;

    /// Returns whether the sound device must be left alone.
    #[cfg_attr(not(feature = "sound"), expect(dead_code, reason = "there is no sound to leave out"))]
    fn is_silent(&self) -> bool {
        false
    }

    fn pulse(&mut self, pulse: Pulse) -> Result<()>;

    /// Lends the frame a screen. `false` if there is nothing to draw on just now.
    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool>;

    /// Returns the eyes of the frame being drawn. A window has none.
    fn eyes(&self) -> Vec<Eye> {
        Vec::new()
    }

    /// Submits the frame, and shows it if it was drawn.
    fn end_frame(&mut self, frame: &mut Frame) -> Result<()>;
}
