//! The keyboard layout that is in use on Windows.
#![allow(unsafe_code, reason = "it calls Windows")]

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW};

use super::from_scancodes;
use crate::input::KeyboardLayout;

pub fn layout() -> KeyboardLayout {
    from_scancodes(|scancode| {
        // SAFETY: these look up plain numbers, and return 0 for one that they don't know.
        let typed = unsafe { MapVirtualKeyW(MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The upper half only marks a dead key.
        char::from_u32(typed & 0xffff)
    })
}
