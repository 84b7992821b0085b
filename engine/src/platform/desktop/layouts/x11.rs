//! An X server's keyboard layouts.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;
use xkeysym::Keysym;

use super::{XKB_CODE_OFFSET, from_scancodes};
use crate::input::KeyboardLayout;

/// A key's row of symbols starts with the first layout's plain and shifted ones, and then has the second layout's.
const PLAIN_COLUMNS: [usize; 2] = [0, 2];

pub fn layouts() -> Option<Vec<KeyboardLayout>> {
    let (server, _) = x11rb::connect(None).ok()?;
    let first_code = server.setup().min_keycode;
    let codes = server.setup().max_keycode - first_code + 1;
    let mapping = server.get_keyboard_mapping(first_code, codes).ok()?.reply().ok()?;
    let typed = |scancode: u32, column: usize| {
        let row = (scancode + XKB_CODE_OFFSET).checked_sub(first_code.into())? as usize;
        Keysym::new(*mapping.keysyms.get(row * usize::from(mapping.keysyms_per_keycode) + column)?).key_char()
    };
    Some(PLAIN_COLUMNS.map(|column| from_scancodes(|scancode| typed(scancode, column))).into())
}
