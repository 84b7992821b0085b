//! A window, with its keyboard, mouse and gamepads.

mod events;
#[cfg(feature = "gilrs")]
mod gamepad;
mod keyboard;
mod layouts;
mod surface;
mod swapchain;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod window;

pub use window::{DesktopWindow, WindowSettings};
