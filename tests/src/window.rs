//! The games in a real X11 window.

use firn_engine::Picture;
use firn_engine::world::SaveFolder;
use glam::UVec2;

use crate::desktop::{Desktop, SCREEN, Screen, changes, hints_in};
use crate::game::{fiefdom, shot};
use crate::hohohunt::hohohunt;
use crate::pictures::{pixel, share_differing};
use crate::rig::{built, cases};

#[test]
fn keys_walk_through_resizes_and_hiding_and_the_recording_replays_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let [recording, last_frame] = ["walk.replay", "last.png"].map(|name| folder.path().join(name));
    let mut desktop =
        Desktop::play(fiefdom("--size 200x120 --seed 9 --record").arg(&recording).arg("--screenshot").arg(&last_frame));
    desktop.shown_at(UVec2::new(200, 120));

    desktop.xdotool("keydown s");
    desktop.let_ticks_pass(&recording, 120);
    desktop.xdotool("keyup s");
    for size in [UVec2::new(333, 90), UVec2::ONE, UVec2::new(256, 144)] {
        desktop.xdotool(&format!("windowsize WINDOW {} {}", size.x, size.y));
        desktop.shown_at(size);
    }
    desktop.xdotool("windowunmap --sync WINDOW");
    desktop.let_ticks_pass(&recording, 60);
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.xdotool("windowfocus WINDOW");
    let shown = desktop.shown_at(UVec2::new(256, 144));
    desktop.quit();

    let last_frame = Picture::load(last_frame).unwrap();
    let changes = changes(&recording);
    assert!(changes.iter().any(|change| change["held"][0] == "S"));
    assert!(last_frame == shot(fiefdom("--size 256x144 --replay").arg(&recording)).0);
    assert!(share_differing(&shown, &last_frame, 24) < 0.1, "the window shows what a screenshot does");
    let ticks = &changes.last().unwrap()["tick"];
    let stood_still = shot(&mut fiefdom(&format!("--size 256x144 --seed 9 --frames {ticks}"))).0;
    assert!(share_differing(&last_frame, &stood_still, 24) > 0.2);
}

#[test]
fn a_click_places_a_crate_and_typing_finds_a_street_and_the_recording_replays_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let [recording, last_frame] = ["make.replay", "last.png"].map(|name| folder.path().join(name));
    let mut game = fiefdom("--size 320x180 --data");
    game.arg(folder.path()).arg("--record").arg(&recording).arg("--screenshot").arg(&last_frame);
    let mut desktop = Desktop::play(&mut game);
    desktop.shown_at(UVec2::new(320, 180));
    let mut act = |action: &str| {
        desktop.xdotool(action);
        desktop.let_ticks_pass(&recording, 5);
    };
    for _ in 0..11 {
        act("key g");
    }
    for action in ["mousemove --window WINDOW 170 125", "click 1", "key Escape", "key j", "type alder", "key Return"] {
        act(action);
    }
    desktop.quit();

    let notes: serde_json::Value = crate::saves::listed(folder.path())[0].notes.parse().unwrap();
    let things = notes["life"]["sandbox"]["things"]["standing"].as_object().unwrap();
    assert_eq!(things.values().map(|thing| &thing["item"]).collect::<Vec<_>>(), ["Crate"]);
    let spot: [f32; 2] = serde_json::from_value(notes["life"]["spot"].clone()).unwrap();
    let city = firn_city::City::new(game_fiefdom::town::plan(0));
    assert_eq!(&*city.street_near(spot.into()).unwrap().name, city.streets_named("alder")[0]);
    assert!(Picture::load(last_frame).unwrap() == shot(fiefdom("--replay").arg(&recording)).0);
}

/// Returns whether the middle of a picture is made of squares of one colour, `side` pixels each way.
fn is_made_of_squares(picture: &Picture, side: u32) -> bool {
    let quarter = picture.size() / 4;
    let mut middle = (quarter.y..quarter.y * 3).flat_map(|y| (quarter.x..quarter.x * 3).map(move |x| UVec2::new(x, y)));
    middle.all(|at| pixel(picture, at) == pixel(picture, at / side * side))
}

#[test]
fn a_scaled_display_gets_square_pixels_and_larger_letters_in_a_window_that_fits() {
    // Each has the scale and the window's height. At 200% the usual height would not fit the screen.
    let scales = [(1.25, 540), (1.5, 648), (1.75, 756), (2.0, 766)];
    for (scale, height) in scales {
        let mut desktop = Desktop::play(fiefdom("--gpu llvmpipe").env("WINIT_X11_SCALE_FACTOR", scale.to_string()));
        let shown = desktop
            .shown_when("it draws its hints", |picture| picture.size().y == height && hints_in(picture).is_some());
        desktop.quit();
        shown.save(built(&format!("window/scale-{scale}.png"))).unwrap();
        assert!(is_made_of_squares(&shown, 2), "at {scale}");
        assert!(!is_made_of_squares(&shown, 4), "at {scale}");
        let letter_height = hints_in(&shown).unwrap().iter().filter(|row| row.iter().any(|ink| ink[0] > 128)).count();
        assert!(letter_height as f32 >= 6.0 * scale, "{letter_height} at {scale}");
    }
}

#[test]
fn both_games_fill_the_screen_and_f11_switches_that() {
    let data = tempfile::tempdir().unwrap();
    let [screen, window] = [UVec2::new(320, 200), UVec2::new(160, 90)];
    let mut city = Screen::managed(screen).play(&mut fiefdom("--size 160x90"));
    let mut hunt = Screen::managed(screen).play(&mut hohohunt("--desktop --size 160x90 --full-screen", data.path()));
    for (desktop, [first, second]) in [(&mut city, [window, screen]), (&mut hunt, [screen, window])] {
        desktop.shown_at(first);
        for size in [second, first] {
            desktop.xdotool("key F11");
            desktop.shown_at(size);
        }
    }
    city.quit();
    hunt.quit();
}

#[test]
fn a_minimised_game_goes_on_ticking_and_draws_again() {
    let data = tempfile::tempdir().unwrap();
    let recording = data.path().join("minimised.replay");
    let mut desktop = Screen::managed(SCREEN).play(fiefdom("--size 160x90 --record").arg(&recording));
    desktop.shown_at(UVec2::new(160, 90));
    desktop.xdotool("windowminimize --sync WINDOW");
    desktop.until_focus_is(&recording, false);
    desktop.let_ticks_pass(&recording, 60);
    desktop.xdotool("windowactivate --sync WINDOW windowsize WINDOW 128 72");
    desktop.shown_at(UVec2::new(128, 72));
    desktop.quit();
}

#[test]
fn a_game_whose_window_is_destroyed_ends_well_and_the_city_is_saved() {
    for _ in 0..cases(1) {
        let data = tempfile::tempdir().unwrap();
        let mut city = fiefdom("--size 160x90 --data");
        for game in [city.arg(data.path()), &mut hohohunt("--desktop --size 160x90", data.path())] {
            // Validation objects to any call that was under way when the window went.
            let mut desktop = Desktop::play(game.env_remove("FIRN_VALIDATE"));
            desktop.shown_at(UVec2::new(160, 90));
            desktop.xdotool("windowclose WINDOW");
            desktop.ends_well();
        }
        assert_eq!(SaveFolder::list(&data.path().join("saves")).len(), 1);
    }
}
