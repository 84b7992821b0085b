//! From winit's key and button events to the keys held in each tick.

use std::collections::BTreeSet;

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::input::Key;

#[derive(Default)]
pub struct Keyboard {
    down: BTreeSet<Switch>,
    /// Pressed since the last tick, so that a quick tap is not missed.
    tapped: BTreeSet<Switch>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

impl Keyboard {
    pub fn set(&mut self, code: Switch, down: bool) {
        if down {
            self.down.insert(code);
            self.tapped.insert(code);
        } else {
            self.down.remove(&code);
        }
    }

    pub fn next_tick(&mut self) -> BTreeSet<Key> {
        std::mem::take(&mut self.tapped).union(&self.down).copied().filter_map(key).collect()
    }
}

fn key(switch: Switch) -> Option<Key> {
    let code = match switch {
        Switch::Key(code) => code,
        Switch::Mouse(MouseButton::Left) => return Some(Key::Primary),
        Switch::Mouse(MouseButton::Right) => return Some(Key::Secondary),
        Switch::Mouse(_) => return None,
    };
    macro_rules! pairs {
        ($($($code:ident)|+ => $key:ident),* $(,)?) => {
            match code { $($(KeyCode::$code)|+ => Some(Key::$key),)* _ => None }
        };
    }
    pairs! {
        KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
        KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
        KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
        Digit1 => One, Digit2 => Two, Digit3 => Three, Digit4 => Four, Digit5 => Five, Digit6 => Six,
        ArrowUp => Up, ArrowDown => Down, ArrowLeft => Left, ArrowRight => Right,
        Space => Space, Enter => Enter, Escape => Escape, Tab => Tab, F3 => F3,
        ShiftLeft | ShiftRight => Shift, ControlLeft | ControlRight => Control,
    }
}
