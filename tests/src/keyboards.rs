//! Keyboard layouts, and keys that were meant for another window.

use std::fs;
use std::path::Path;

use firn_engine::Picture;
use glam::UVec2;

use crate::desktop::{Desktop, Hints, SCREEN, Screen, W_KEY_CODE, bind_azerty_letters, hints_in, times_held};
use crate::game::{fiefdom, shot};
use crate::hohohunt::hohohunt;

const SIZE: UVec2 = UVec2::new(480, 270);

/// Returns Fiefdom's hints at this size, with the letters of an AZERTY keyboard.
pub fn azerty_hints(size: UVec2) -> Hints {
    let data = tempfile::tempdir().unwrap();
    bind_azerty_letters(data.path());
    headless_hints(size, data.path())
}

fn headless_hints(size: UVec2, data: &Path) -> Hints {
    hints_in(&shot(fiefdom(&format!("--size {}x{} --frames 3 --data", size.x, size.y)).arg(data)).0).unwrap()
}

/// Plays with XKB's `layouts`, presses these keys, which must be at the place of a US keyboard's W,
/// and returns the last frame's hints.
fn hints_after(layouts: &str, keys: &[&str]) -> Hints {
    let data = tempfile::tempdir().unwrap();
    let [recording, last_frame] = ["keys.replay", "last.png"].map(|name| data.path().join(name));
    let mut game = fiefdom(&format!("--size {}x{} --data", SIZE.x, SIZE.y));
    game.arg(data.path()).arg("--record").arg(&recording).arg("--screenshot").arg(&last_frame);
    let mut desktop = Screen::bare(SCREEN).with_layout(layouts).play(&mut game);
    desktop.let_ticks_pass(&recording, 3);
    for key in keys {
        desktop.press(&recording, key, "W");
    }
    desktop.quit();
    hints_in(&Picture::load(last_frame).unwrap()).unwrap()
}

#[test]
fn the_hints_have_azertys_letters_from_the_start_or_once_the_player_switches_to_it() {
    let azerty = azerty_hints(SIZE);
    assert!(hints_after("fr", &[]) == azerty);
    // xdotool switches to the French layout to type this. Q and A are not pressed, but their letters change too.
    assert!(hints_after("us,fr", &["z"]) == azerty);
}

#[test]
fn a_russian_keyboard_walks_by_the_same_keys_and_keeps_the_us_letters() {
    let us = headless_hints(SIZE, tempfile::tempdir().unwrap().path());
    assert!(hints_after("ru", &[&W_KEY_CODE.to_string()]) == us);
}

#[test]
fn a_key_that_is_down_when_the_focus_returns_is_ignored_until_it_is_pressed_again() {
    let data = tempfile::tempdir().unwrap();
    let recording = data.path().join("focus.replay");
    let mut desktop = Desktop::play(hohohunt("--desktop --size 64x36 --record", data.path()).arg(&recording));
    desktop.let_ticks_pass(&recording, 1);
    let root_window = desktop.xdotool("search --maxdepth 0 --name ^$");

    desktop.xdotool(&format!("windowfocus {root_window}"));
    desktop.until_focus_is(&recording, false);
    desktop.xdotool("keydown Tab keydown Escape windowfocus WINDOW");
    desktop.until_focus_is(&recording, true);
    // This is long enough for the keys to begin repeating.
    desktop.let_ticks_pass(&recording, 120);
    desktop.xdotool("keyup Tab keyup Escape key alt+Tab");
    desktop.press(&recording, "w", "W");
    let held = ["Tab", "Escape"].map(|key| times_held(&recording, key));
    assert_eq!(held, [0, 0], "{}", fs::read_to_string(&recording).unwrap());

    desktop.press(&recording, "Tab", "Tab");
    desktop.quit();
}
