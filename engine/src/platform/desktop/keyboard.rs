//! From winit's key and button events to the keys held in each tick.

use std::collections::BTreeSet;

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::input::Key;

macro_rules! pairs {
    ($($code:ident => $key:ident),* $(,)?) => { &[$((KeyCode::$code, Key::$key)),*] };
}

pub const LETTERS: &[(KeyCode, Key)] = pairs! {
    KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
    KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
    KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
};
const OTHER_KEYS: &[(KeyCode, Key)] = pairs! {
    Digit1 => One, Digit2 => Two, Digit3 => Three, Digit4 => Four, Digit5 => Five, Digit6 => Six,
    ArrowUp => Up, ArrowDown => Down, ArrowLeft => Left, ArrowRight => Right,
    Space => Space, Enter => Enter, Escape => Escape, Tab => Tab, F3 => F3,
    ShiftLeft => Shift, ShiftRight => Shift, ControlLeft => Control, ControlRight => Control,
};
/// A key that is pressed while one of these is down is meant for the desktop, as in Alt+Tab.
const SYSTEM_MODIFIERS: [KeyCode; 4] = [KeyCode::AltLeft, KeyCode::AltRight, KeyCode::SuperLeft, KeyCode::SuperRight];

#[derive(Default)]
pub struct Keyboard {
    down: BTreeSet<Switch>,
    /// Pressed since the last tick, so that a quick tap is not missed.
    tapped: BTreeSet<Switch>,
    /// These are down, but were not pressed for the game. Each is ignored, with its repeats, until it is let go.
    ignored: BTreeSet<Switch>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl Keyboard {
    /// Notes a press, and returns whether it is a new one that is meant for the game.
    pub fn press(&mut self, switch: Switch) -> bool {
        if self.down.contains(&switch) || self.ignored.contains(&switch) {
            return false;
        }
        if SYSTEM_MODIFIERS.iter().any(|&code| self.down.contains(&Switch::Key(code))) {
            self.ignore(switch);
            return false;
        }
        self.tapped.insert(switch);
        self.down.insert(switch)
    }

    /// Notes a key that was already down when the window got the focus.
    pub fn ignore(&mut self, switch: Switch) {
        self.ignored.insert(switch);
    }

    pub fn release(&mut self, switch: Switch) {
        self.down.remove(&switch);
        self.ignored.remove(&switch);
    }

    pub fn next_tick(&mut self) -> BTreeSet<Key> {
        std::mem::take(&mut self.tapped).union(&self.down).copied().filter_map(key).collect()
    }
}

pub fn key(switch: Switch) -> Option<Key> {
    match switch {
        Switch::Key(code) => LETTERS.iter().chain(OTHER_KEYS).find(|pair| pair.0 == code).map(|pair| pair.1),
        Switch::Mouse(MouseButton::Left) => Some(Key::Primary),
        Switch::Mouse(MouseButton::Right) => Some(Key::Secondary),
        Switch::Mouse(_) => None,
    }
}
