//! The map, the camera, clips, prompts, and opening files from the panel.

use std::fs;
use std::path::Path;

use firn_engine::app::Game;
use firn_engine::input::Key;
use game_fiefdom::presets::Air;
use glam::{UVec2, Vec2, Vec3Swizzles, vec2};

use super::{Player, SQUARE};
use crate::pictures::{pixel, share_differing};
use crate::rig::{eventually, in_repo};

/// Returns a GIF's width and its frames, as RGBA.
fn frames_of(path: &Path) -> (usize, Vec<Vec<u8>>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif = options.read_info(fs::File::open(path).unwrap()).unwrap();
    (gif.width().into(), gif.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect())
}

#[test]
fn the_map_shows_the_snow_and_goes_where_it_is_clicked_or_to_a_street_that_is_typed() {
    let mut player = Player::at(SQUARE, 4.0);
    let dug = vec2(19.0, 14.0);
    player.click_on("Dig");
    player.point_at(player.on_snow(dug));
    player.wait(2);
    player.controls.wheel = 6.0;
    player.hold(&[Key::Primary], 30);
    player.press(Key::Escape);
    assert!(!player.game().is_over(), "Escape only puts the tool away");

    player.press(Key::J);
    player.snapshot("map");
    player.controls.pointer = Some(vec2(0.95, 0.25));
    player.wait(2);
    player.press(Key::Primary);
    let spot = player.game().life.player.spot();
    assert!(spot.x > 300.0 && spot.y < -300.0, "{spot}");
    assert!(player.game().world.snow.ground_at(spot).is_some());
    assert_eq!(player.game().city.building_at(spot), None);
    let game = player.game();
    assert_eq!(game.world.snow.depth_at(dug), None);
    let map = game.city.map(&game.world, [dug - 8.0, dug + 8.0], UVec2::splat(16));
    assert!(pixel(&map, UVec2::splat(8))[1] + 50 < pixel(&map, UVec2::new(8, 13))[1], "the hole is remembered");

    let name = game.city.street_near(vec2(-20.0, 0.0)).unwrap().name.to_string();
    player.click_on("J Map");
    player.wait(2);
    player.controls.typed = format!("{}x\u{8}", name.to_uppercase());
    player.wait(3);
    player.snapshot("search");
    player.press(Key::Enter);
    assert_eq!(*player.game().city.street_near(player.game().life.player.spot()).unwrap().name, name);
    assert!(player.game().life.player.car().is_none());
    player.wait(5);
    assert_eq!(player.game().camera.opening_m, 0.0, "no house hides the player");
}

#[test]
fn numbered_streets_are_listed_by_their_numbers() {
    let plan = firn_city::plan::Plan::philadelphia();
    assert_eq!(firn_city::City::new(plan).streets_named("d street")[..3], ["2nd Street", "3rd Street", "22nd Street"]);
}

#[test]
fn the_camera_leaves_the_player_zooms_out_to_several_blocks_and_comes_back() {
    let mut player = Player::at(SQUARE, 4.0);
    player.controls.pointer = Some(vec2(1.5, 0.5));
    player.wait(2);
    player.controls.held.insert(Key::Secondary);
    for step in 0..=20 {
        player.controls.pointer = Some(vec2(1.5 - step as f32 * 0.07, 0.5));
        player.wait(1);
    }
    player.hold(&[Key::Secondary], 1);
    player.settle();
    let watched = player.game().watched(1.0).xz();
    assert!(watched.distance(SQUARE) > 20.0, "{watched}");
    assert!(player.game().world.snow.ground_at(watched).is_some(), "the snow follows the camera");
    assert_eq!(player.game().life.player.spot(), SQUARE);
    player.assert_reads("walk to go back");

    for _ in 0..4 {
        player.press(Key::X);
    }
    assert!(player.game().view().span_m(UVec2::new(640, 360)) > 200.0);
    player.press(Key::I);
    let bare = player.sandbox.picture();
    eventually(|| match share_differing(&player.sandbox.picture(), &bare, 10) {
        0.4.. => Ok(()),
        share => Err(format!("the blocks beyond the kept chunks fill only {share} of the picture")),
    });
    player.snapshot("far");
    player.hold(&[Key::S], 2);
    assert!(player.game().watched(1.0).xz().distance(SQUARE) < 1.0);
}

#[test]
fn a_clip_has_the_last_seconds_in_whole_pixels_and_a_time_lapse_leaves_the_city_as_it_was() {
    let mut player = Player::at(SQUARE, 4.0);
    player.click_on("Crate");
    player.click_at(player.on_snow(SQUARE + vec2(1.5, -1.0)));
    player.press(Key::Escape);
    player.sandbox.frame.use_offscreen(UVec2::new(160, 90), 1).unwrap();
    player.press(Key::I);
    player.press(Key::V);
    assert!(!player.data().join("clips").exists(), "nothing has been drawn yet");
    for _ in 0..6 {
        player.hold(&[Key::S], 4);
        player.draw();
    }
    let screen = player.sandbox.frame.screenshot();
    let screen = player.sandbox.frame.wait_for(screen).unwrap();
    player.press(Key::V);
    player.sandbox.game.tend_films(true);
    let (width, frames) = frames_of(&player.data().join("clips/clip-1.gif"));
    assert_eq!((width, frames.len()), (320, 6));
    assert!(frames[0] != frames[5]);
    let last = frames[5].as_chunks::<4>().0;
    let at = |index: usize| UVec2::new((index % width) as u32, (index / width) as u32);
    assert!((0..last.len()).all(|index| last[index] == last[index / width / 2 * 2 * width + index % width / 2 * 2]));
    let alike = (0..last.len()).filter(|&index| last[index] == pixel(&screen, at(index) / 2)).count();
    assert!(alike * 100 > last.len() * 98, "{alike} of {}", last.len());

    player.settle();
    let before = (player.game().sky.seconds(), player.game().world.snow.ledger().fallen_kg);
    player.press(Key::H);
    for _ in 0..8 {
        player.draw();
        player.wait(1);
    }
    player.assert_reads("Filming");
    assert_eq!(player.game().world.snow.ledger().fallen_kg, before.1);
    player.press(Key::Escape);
    assert!(!player.game().is_over());
    assert!(player.game().sky.seconds() < before.0 + 10.0);
    player.sandbox.game.tend_films(true);
    let (_, frames) = frames_of(&player.data().join("clips/time-lapse-1.gif"));
    assert_eq!(frames.len(), 8);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_panel_opens_a_new_city_a_map_weather_and_a_friends_save_and_loses_nothing() {
    let mut player = Player::at(SQUARE, 4.0);
    player.click_on("Crate");
    player.click_at(player.on_snow(SQUARE + 2.0));
    fs::copy(in_repo("tests/stored/v1.map.osm"), player.data().join("village.osm")).unwrap();
    fs::copy(in_repo("tests/stored/v3.save"), player.data().join("friend.save")).unwrap();
    fs::write(player.data().join("bad.osm"), "no map").unwrap();
    let hours = (0..6).map(|hour| format!("2024-02-13T0{hour}:00,-13.0,1.0\n")).collect::<String>();
    fs::write(player.data().join("cold.csv"), format!("time,temperature_2m (°C),precipitation (mm)\n{hours}")).unwrap();
    let name = |player: &Player| player.game().city.plan().name.clone();
    let open = |player: &mut Player, buttons: &[&str]| {
        for button in buttons {
            if !player.game().panel.is_open {
                player.press(Key::Tab);
            }
            player.click_on(button);
        }
    };

    open(&mut player, &["Open", "A map", "bad.osm"]);
    player.assert_reads("bad.osm: ");
    player.snapshot("open");
    assert_eq!(player.game().life.sandbox.things().count(), 1);
    open(&mut player, &["A new city"]);
    assert_eq!(name(&player), "city-1");
    open(&mut player, &["village.osm"]);
    assert!(player.game().city.plan().credit.is_some(), "{}", name(&player));
    open(&mut player, &["Weather", "cold.csv"]);
    assert_eq!(player.game().sky.air().unwrap().celsius, -13.0);
    open(&mut player, &["Invented city"]);
    assert_eq!(player.game().life.sandbox.things().count(), 1, "the first city is as it was left");
    open(&mut player, &["A friend's save", "friend.save"]);
    assert_eq!(player.game().life.sandbox.things().count(), 2);
    assert!(fs::read(player.data().join("friend.save")).unwrap() == fs::read(in_repo("tests/stored/v3.save")).unwrap());
}

#[test]
fn the_wind_is_named_and_a_prompt_shows_on_what_is_in_reach() {
    let mut player = Player::at(vec2(12.5, -1.6), 4.0);
    player.assert_reads("F drive the plough");
    player.sandbox.game.sky.held = Some(Air::falling(-5.0, 0.0, Vec2::Y * 6.0));
    player.press(Key::Tab);
    assert!(player.words().contains(&"from the north"), "{:?}", player.words());
    player.snapshot("panel");
    player.sandbox.travel(SQUARE, Vec2::X);
    player.press(Key::B);
    assert!(!player.reads("plough"));
    player.assert_reads("B let go");
    player.press(Key::B);
    player.assert_reads("B roll it");
}
