//! `hohohunt` as a command, and on the desktop.

use std::fs;
use std::path::Path;
use std::process::Command;

use firn_engine::math::Pose;
use glam::{UVec2, Vec3};
use serde_json::Value;

use crate::desktop::{Desktop, changes};
use crate::game::shot;
use crate::pictures::assert_looks_like;
use crate::rig::{assert_near, cases, command, frame_with, in_repo, refuses, succeeds};

pub fn hohohunt(flags: &str, data: &Path) -> Command {
    let mut game = command("hohohunt");
    game.arg("--data").arg(data).args(flags.split_whitespace());
    game
}

pub fn result(game: &mut Command) -> Value {
    serde_json::from_str(&succeeds(game).0).unwrap()
}

#[test]
fn the_bot_wins_every_seed_in_an_even_time_with_human_hands() {
    let data = tempfile::tempdir().unwrap();
    let recording = data.path().join("bot.replay");
    let mut times = Vec::new();
    for seed in 0..cases(1).max(2) {
        let round = result(hohohunt(&format!("--headless --bot --seed {seed} --record"), data.path()).arg(&recording));
        let seconds = round["seconds"].as_f64().unwrap();
        assert_eq!(round["gifts_found"], round["gifts_total"], "seed {seed}");
        assert!(round["strokes"].as_f64().unwrap() <= seconds, "{seed}: {round}");
        times.push(seconds);
        let hands = |change: &Value| {
            [0, 1].map(|side| serde_json::from_value::<Vec3>(change["hands"][side]["position"].clone()).ok())
        };
        let places: Vec<_> = changes(&recording).iter().map(hands).collect();
        let speeds =
            places.windows(2).flat_map(|pair| [0, 1].map(|side| Some(pair[0][side]?.distance(pair[1][side]?))));
        let fastest = speeds.flatten().fold(0.0, f32::max) * 72.0;
        let dropouts = places.windows(2).filter(|pair| pair[0][1].is_some() && pair[1][1].is_none()).count();
        assert!(dropouts >= 4, "the rear hand was lost {dropouts} times");
        let [front, rear]: [Pose; 2] = serde_json::from_value(changes(&recording)[1]["hands"].clone()).unwrap();
        let off_shaft = rear.ahead().angle_between(front.position - rear.position).to_degrees();
        assert!((59.0..61.0).contains(&off_shaft), "{off_shaft}°");
        assert!((1.5..3.0).contains(&fastest), "{fastest} m/s");
        if seed == 0 {
            assert_eq!(result(hohohunt("--headless --replay", data.path()).arg(&recording)), round);
        }
    }
    times.sort_by(f64::total_cmp);
    let median = times[times.len() / 2];
    println!("{times:?}");
    assert!((55.0..=80.0).contains(&median), "{times:?}");
    assert!(times.iter().all(|seconds| (seconds / median - 1.0).abs() <= 0.15), "{times:?}");
    let records = fs::read_to_string(data.path().join("bot/records.jsonl")).unwrap();
    assert!(!data.path().join("records.jsonl").exists(), "the player's own are left alone");
    assert_eq!(records.matches("\"Bot ").count(), times.len(), "each round is stored, and no replay is");
}

#[test]
fn replays_of_each_version_hold_the_shovel_as_it_was_held() {
    let data = tempfile::tempdir().unwrap();
    for name in ["tests/stored/v2.dig.replay", "tests/stored/v3.dig.replay"] {
        let round = result(hohohunt("--headless --replay", data.path()).arg(in_repo(name)));
        assert_eq!([&round["gifts_found"], &round["strokes"]], [1, 2], "{name}");
        assert_near(round["litres"].as_f64().unwrap(), 50.4, 0.5);
    }
}

#[test]
fn a_replay_holds_its_mode_day_height_and_rules_and_no_output_replaces_the_brand() {
    let [data, elsewhere] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [brand, bot, recording] = ["brand", "bot", "a.replay"].map(|name| data.path().join(name));
    fs::create_dir(&brand).and_then(|()| fs::create_dir(&bot)).unwrap();
    fs::write(brand.join("brand.toml"), "logo = 'logo.png'\nround = { seconds = 5, difficulty = 'easy' }").unwrap();
    fs::copy(in_repo("game_hohohunt/example-brand/logo.png"), brand.join("logo.png")).unwrap();
    fs::copy(in_repo("tests/stored/v1.records.jsonl"), bot.join("records.jsonl")).unwrap();
    let replay = || {
        let mut game = hohohunt("--headless --replay", elsewhere.path());
        game.arg(&recording);
        game
    };
    for flags in ["--eye-height 1.2", "--mode advent --frames 400"] {
        let played = result(hohohunt(&format!("--headless --bot {flags} --record"), data.path()).arg(&recording));
        assert!(played["litres"].as_f64() > Some(0.0), "{played}");
        assert_eq!(result(&mut replay()), played, "{flags}");
    }

    let text = fs::read_to_string(&recording).unwrap();
    fs::write(&recording, text.replace(r#""advent_day":4"#, r#""advent_day":0"#)).unwrap();
    refuses(&mut replay(), &["advent day"]);
    fs::write(&recording, r#"{"firn_replay":1,"game":"hohohunt","seed":0}"#).unwrap();
    assert!(succeeds(&mut replay()).1.contains("does not hold its mode"));
    refuses(hohohunt("--headless --screenshot", data.path()).arg(brand.join("logo.png")), &["logo.png", "inputs"]);
    refuses(hohohunt("--headless --record", data.path()).arg(bot.join("records.jsonl")), &["not a replay"]);
}

#[test]
fn the_yard_is_in_reach_at_any_eye_height() {
    for eye_m in [1.1, 2.0] {
        let data = tempfile::tempdir().unwrap();
        let round = result(&mut hohohunt(&format!("--headless --bot --eye-height {eye_m}"), data.path()));
        assert_eq!(round["gifts_found"], round["gifts_total"], "{eye_m}");
    }
}

#[test]
fn a_stereo_view_of_the_digging_looks_as_it_should() {
    let data = tempfile::tempdir().unwrap();
    assert_looks_like(
        "digging",
        &shot(&mut hohohunt("--bot --stereo --frames 1290 --size 330x330 --gpu llvmpipe", data.path())).0,
    );
}

#[test]
fn with_every_optional_feature_off_it_plays_and_looks_the_same() {
    let data = tempfile::tempdir().unwrap();
    let mut game = hohohunt("--bot --stereo --frames 1290 --size 330x330 --gpu llvmpipe", data.path());
    assert_looks_like("digging", &shot(game.env("FIRN_BASELINE", "1")).0);

    let mut frame = frame_with(|settings| settings.baseline = true);
    let _zeroed = frame.buffer::<u32>("one", 1).unwrap();
    frame.finish().unwrap();
    assert!(!frame.gpu().half_precision);
    assert!(frame.pass_times().is_empty());
}

#[test]
fn pipelines_are_kept_between_runs_and_a_damaged_cache_is_replaced() {
    let data = tempfile::tempdir().unwrap();
    let cache = data.path().join("pipelines.cache");
    let play = || succeeds(&mut hohohunt("--desktop --size 16x16 --frames 1", data.path()));
    play();
    let kept = fs::read(&cache).unwrap();
    let damaged = &kept[..kept.len() - 3];
    fs::write(&cache, damaged).unwrap();
    play();
    // A driver's cache differs in length from one run to the next.
    let replaced = fs::read(&cache).unwrap();
    assert!(kept.starts_with(b"FIRNPIPE") && replaced.starts_with(b"FIRNPIPE"));
    assert!(replaced != damaged);
}

#[test]
fn firn_shaders_lists_them_and_says_when_a_driver_gives_no_figures() {
    let list = succeeds(command("firn").arg("shaders")).0;
    assert!(list.lines().any(|line| line.starts_with("snow_surface") && line.contains("full and half")), "{list}");
    let output = command("firn").args(["shaders", "--stats"]).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        said.contains(if output.status.success() { "snow_surface" } else { "gives no shader statistics" }),
        "{said}"
    );
}

#[test]
fn with_no_headset_it_says_so_and_the_mouse_digs() {
    let data = tempfile::tempdir().unwrap();
    assert!(succeeds(&mut hohohunt("--size 64x36 --frames 2", data.path())).1.contains("no headset"));
    refuses(&mut hohohunt("--headless --eye-height 9", data.path()), &["--eye-height"]);

    let recording = data.path().join("mouse.replay");
    let mut desktop = Desktop::play(hohohunt("--desktop --size 96x54 --record", data.path()).arg(&recording));
    desktop.shown_at(UVec2::new(96, 54));
    desktop.xdotool("key Return");
    desktop.until("the view turns down", |desktop| {
        desktop.xdotool("mousemove_relative 0 60");
        desktop.let_ticks_pass(&recording, 6);
        changes(&recording).iter().filter_map(|change| change["look"][1].as_f64()).sum::<f64>() > 0.5
    });
    for action in ["mousedown 1", "mouseup 1"] {
        desktop.xdotool(action);
        desktop.let_ticks_pass(&recording, 120);
    }
    desktop.quit();
    let played = result(hohohunt("--headless --replay", data.path()).arg(&recording));
    assert_eq!(played["strokes"], 1, "{played}");
    assert!(played["litres"].as_f64() > Some(15.0), "{played}");
}
