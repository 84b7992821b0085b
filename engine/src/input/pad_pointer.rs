//! A pointer for a player who has no mouse.

use glam::Vec2;

use super::{Input, Key};

/// The pointer moves this many screen heights for each radian that the stick would have turned the view.
const HEIGHTS_PER_RADIAN: f32 = 0.4;

/// Follows whether the player is using a gamepad, and lets its right stick stand in for the mouse.
/// The game must draw that pointer itself.
#[derive(Default)]
pub struct PadPointer {
    is_in_use: bool,
    /// Where the mouse and the stick last left their pointers.
    mouse: Option<Vec2>,
    stick: Option<Vec2>,
    /// The south button stood for a click in the last tick.
    was_clicking: bool,
}

impl PadPointer {
    /// Returns a tick's input as the game should read it. While a gamepad is in use the mouse's pointer is left out, and if a
    /// pointer `is_wanted`, the right stick moves one and the south button clicks. `aspect` is the screen's.
    pub fn apply(&mut self, input: &Input, is_wanted: bool, aspect: f32) -> Input {
        let mut controls = input.controls().clone();
        let has_mouse_moved = controls.pointer.is_some() && controls.pointer != self.mouse;
        self.mouse = controls.pointer;
        let has_pad_moved = controls.walk != Vec2::ZERO || controls.look != Vec2::ZERO;
        if has_pad_moved || controls.held.last().is_some_and(|&key| key >= Key::Confirm) {
            self.is_in_use = true;
        } else if has_mouse_moved || controls.held.first().is_some_and(|&key| key < Key::Primary) {
            self.is_in_use = false;
        }
        if self.is_in_use {
            controls.pointer = None;
        }
        let mut held_before = input.held_before.clone();
        held_before.extend(std::mem::take(&mut self.was_clicking).then_some(Key::Primary));
        if self.is_in_use && is_wanted {
            let size = Vec2::new(aspect.max(0.0), 1.0);
            let moved = self.stick.unwrap_or(size / 2.0) + std::mem::take(&mut controls.look) * HEIGHTS_PER_RADIAN;
            self.stick = Some(moved.clamp(Vec2::ZERO, size));
            controls.pointer = self.stick;
            if controls.held.remove(&Key::Confirm) {
                controls.held.insert(Key::Primary);
                self.was_clicking = true;
            }
        }
        Input { controls, held_before }
    }

    /// Returns whether a gamepad was touched more lately than the keyboard or the mouse.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }
}
