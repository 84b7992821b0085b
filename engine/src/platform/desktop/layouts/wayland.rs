//! A Wayland compositor's keyboard layouts. It sends them to any client, with or without the focus.
#![allow(unsafe_code, reason = "only libxkbcommon can read a keymap")]

use std::ffi::CStr;
use std::fs::File;
use std::os::unix::fs::FileExt;

use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES;
use xkbcommon_dl::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
use xkeysym::Keysym;

use super::{XKB_CODE_OFFSET, from_scancodes};
use crate::input::KeyboardLayout;

/// The keymap's text, once it has come.
#[derive(Default)]
struct Keymap(Vec<u8>);

pub fn layouts() -> Option<Vec<KeyboardLayout>> {
    let compositor = Connection::connect_to_env().ok()?;
    let (globals, mut queue) = registry_queue_init::<Keymap>(&compositor).ok()?;
    globals.bind::<WlSeat, _, _>(&queue.handle(), 1..=1, ()).ok()?;
    let mut keymap = Keymap::default();
    // The first answer says whether the seat has a keyboard, and the second brings its keymap.
    for _ in 0..2 {
        queue.roundtrip(&mut keymap).ok()?;
    }
    parse(CStr::from_bytes_until_nul(&keymap.0).ok()?)
}

fn parse(text: &CStr) -> Option<Vec<KeyboardLayout>> {
    let xkb = xkbcommon_dl::xkbcommon_option()?;
    // SAFETY: each pointer is checked before it is used, and is released after its last use.
    unsafe {
        let context = std::ptr::NonNull::new((xkb.xkb_context_new)(XKB_CONTEXT_NO_DEFAULT_INCLUDES))?.as_ptr();
        let format = XKB_KEYMAP_FORMAT_TEXT_V1;
        let keymap = (xkb.xkb_keymap_new_from_string)(context, text.as_ptr(), format, XKB_KEYMAP_COMPILE_NO_FLAGS);
        (xkb.xkb_context_unref)(context);
        if keymap.is_null() {
            return None;
        }
        let typed = |scancode: u32, layout: u32| {
            let mut symbols = std::ptr::null();
            let count =
                (xkb.xkb_keymap_key_get_syms_by_level)(keymap, scancode + XKB_CODE_OFFSET, layout, 0, &mut symbols);
            (count > 0).then(|| Keysym::new(*symbols))?.key_char()
        };
        let indices = 0..(xkb.xkb_keymap_num_layouts)(keymap);
        let layouts = indices.map(|layout| from_scancodes(|scancode| typed(scancode, layout))).collect();
        (xkb.xkb_keymap_unref)(keymap);
        Some(layouts)
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Keymap {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<WlSeat, ()> for Keymap {
    fn event(_: &mut Self, seat: &WlSeat, event: wl_seat::Event, _: &(), _: &Connection, queue: &QueueHandle<Self>) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(devices) } = event
            && devices.contains(Capability::Keyboard)
        {
            seat.get_keyboard(queue, ());
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Keymap {
    fn event(
        this: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            // Other clients may share the file's position, so it must not move.
            let mut text = vec![0; size as usize];
            if File::from(fd).read_exact_at(&mut text, 0).is_ok() {
                this.0 = text;
            }
        }
    }
}
