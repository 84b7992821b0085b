//! Asking the system what the letter keys type, which winit tells only as each is pressed.

#[cfg(all(target_os = "linux", feature = "wayland"))]
mod wayland;
#[cfg(windows)]
mod windows;
#[cfg(all(target_os = "linux", feature = "x11"))]
mod x11;

use winit::keyboard::KeyCode;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::raw_window_handle::RawDisplayHandle;

use super::keyboard::LETTERS;
use crate::input::KeyboardLayout;

/// Lists the layouts that the player switches between, with the likeliest first. It is empty if the system won't say.
pub fn of_system(display: RawDisplayHandle) -> Vec<KeyboardLayout> {
    let layouts = match display {
        #[cfg(all(target_os = "linux", feature = "wayland"))]
        RawDisplayHandle::Wayland(_) => wayland::layouts(),
        #[cfg(windows)]
        RawDisplayHandle::Windows(_) => Some(vec![windows::layout()]),
        #[cfg(all(target_os = "linux", feature = "x11"))]
        RawDisplayHandle::Xlib(_) => x11::layouts(),
        _ => None,
    };
    layouts.unwrap_or_default()
}

/// Makes a layout from a function that says what the key with a scancode types.
#[cfg_attr(not(any(windows, target_os = "linux")), allow(dead_code, reason = "other systems are not asked"))]
fn from_scancodes(typed_by: impl Fn(u32) -> Option<char>) -> KeyboardLayout {
    let mut layout = KeyboardLayout::default();
    for &(code, key) in LETTERS {
        if let Some(typed) = KeyCode::to_scancode(code).and_then(&typed_by) {
            layout.set_letter(key, typed);
        }
    }
    layout
}

/// XKB's code for a key is Linux's scancode plus this.
#[cfg(target_os = "linux")]
const XKB_CODE_OFFSET: u32 = 8;
