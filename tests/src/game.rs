//! `fiefdom`, with no window.

use std::fs;
use std::process::Command;

use firn_engine::Picture;

use crate::pictures::{assert_looks_like, share_differing};
use crate::rig::{command, in_repo, refuses, succeeds};

/// Returns the game's command. Unless `flags` give a reach, it keeps only the chunk that the player is in, which is
/// many times quicker to start.
pub fn fiefdom(flags: &str) -> Command {
    let mut game = command("fiefdom");
    if !flags.contains("--reach") {
        game.args(["--reach", "6"]);
    }
    game.current_dir(in_repo("")).args(flags.split_whitespace());
    game
}

/// Returns the last frame of a headless run, and its warnings.
pub fn shot(game: &mut Command) -> (Picture, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new folder/shot.png");
    let (_, warnings) = succeeds(game.arg("--headless").arg("--screenshot").arg(&file));
    (Picture::load(file).unwrap(), warnings)
}

fn stroll() -> Command {
    fiefdom("--reach 50 --size 640x360 --replay tests/replays/stroll.replay")
}

#[test]
fn a_replayed_stroll_looks_as_it_should() {
    // The game spends more on a real GPU, so the reference is of one device.
    assert_looks_like("stroll", &shot(stroll().args(["--gpu", "llvmpipe"])).0);
}

#[test]
fn the_last_frame_is_the_same_whether_or_not_the_others_were_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let game = || fiefdom("--reach 12 --size 256x144 --replay tests/replays/stroll.replay");
    // With no window, only a capture has every frame drawn.
    let after_all = shot(game().arg("--capture").arg(folder.path().join("stroll.capture"))).0;
    assert!(after_all == shot(&mut game()).0);
}

#[test]
fn dragging_the_panels_sun_to_noon_brings_the_day() {
    let folder = tempfile::tempdir().unwrap();
    let brightness = |drags: bool| {
        let held = if drags { "\"Primary\"" } else { "" };
        let file = folder.path().join("panel.replay");
        let lines = [
            r#"{"firn_replay":1,"game":"fiefdom"}"#.to_owned(),
            r#"{"tick":0,"held":["Tab"]}"#.to_owned(),
            r#"{"tick":3,"pointer":[0.29,0.08]}"#.to_owned(),
            format!(r#"{{"tick":6,"held":[{held}],"pointer":[0.29,0.08]}}"#),
            format!(r#"{{"tick":9,"held":[{held}],"pointer":[0.2,0.08]}}"#),
            r#"{"tick":11,"pointer":[0.2,0.08]}"#.to_owned(),
            r#"{"tick":12,"pointer":[0.9,0.6]}"#.to_owned(),
            r#"{"tick":15}"#.to_owned(),
        ];
        fs::write(&file, lines.join("\n")).unwrap();
        let picture = shot(fiefdom("--size 1280x720 --replay").arg(&file)).0;
        picture.save(crate::rig::built("city/panel.png")).unwrap();
        picture.pixels().iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / picture.pixels().len() as f32
    };
    assert!(brightness(false) * 1.2 < brightness(true));
}

#[test]
fn a_paused_game_stands_still() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("pause.replay");
    fs::write(
        &file,
        r#"{"firn_replay":1,"game":"fiefdom"} {"tick":5,"held":["P"]} {"tick":9,"held":["W"]} {"tick":90}"#,
    )
    .unwrap();
    let [early, late] =
        [10, 90].map(|frames| shot(fiefdom(&format!("--size 320x180 --frames {frames} --replay")).arg(&file)).0);
    assert!(early == late);
}

#[test]
fn a_time_lapse_is_a_gif_of_changing_frames() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new folder/storm.gif");
    succeeds(fiefdom("--size 160x90 --frames 4 --timelapse").arg(&file));
    let frames = gif::Decoder::new(fs::File::open(file).unwrap()).unwrap().into_iter();
    let frames: Vec<_> = frames.map(Result::unwrap).collect();
    assert_eq!(frames.len(), 4);
    assert_eq!(frames[0].width, 160);
    assert!(frames.windows(2).all(|pair| pair[0].buffer != pair[1].buffer));
    refuses(&mut fiefdom("--size 16x9 --frames 1 --timelapse README.md/storm.gif"), &["README.md/storm.gif"]);
}

#[test]
fn a_replay_is_profiled_in_the_city_that_it_was_recorded_in() {
    let mut firn = command("firn");
    firn.args("profile --height 90 --frames 20 --json --replay".split(' ')).arg(in_repo("tests/stored/v2.replay"));
    let report: serde_json::Value = serde_json::from_str(&succeeds(&mut firn).0).unwrap();
    assert_eq!(report["frames"], 20);
    // Its reach is 6 m. The usual city takes over 100 draws.
    assert!((1.0..75.0).contains(&report["counters"]["draws"]["max"].as_f64().unwrap()), "{report}");
    refuses(command("firn").args(["profile", "swim"]), &["swim"]);
}

#[test]
fn a_headless_run_repeats_exactly_and_follows_its_seed() {
    let [first, again, other] =
        [3, 3, 4].map(|seed| shot(&mut fiefdom(&format!("--size 201x113 --frames 40 --seed {seed}"))).0);
    assert!(first == again);
    assert!(first != other);
    assert!(first.size() == (201, 113).into());
}

#[test]
fn with_no_display_it_says_so_and_leaves_a_picture() {
    let data = tempfile::tempdir().unwrap();
    let (path, warnings) = succeeds(fiefdom("--size 160x90 --data").arg(data.path()));
    assert!(warnings.contains("no display"), "{warnings}");
    assert!(path.starts_with(data.path().to_str().unwrap()));
    assert_eq!(Picture::load(path.trim()).unwrap().size(), (160, 90).into());
}

#[test]
fn bad_flags_and_files_are_refused() {
    refuses(&mut fiefdom("--headless --size 120x0"), &["120x0", "--size"]);
    refuses(&mut fiefdom("--headless --props nowhere"), &["nowhere"]);
    refuses(&mut fiefdom("--headless --props docs"), &["docs", ".gltf"]);
    refuses(&mut fiefdom("--headless --replay README.md"), &["README.md", "not a replay"]);
    refuses(&mut fiefdom("--headless --frames 1 --size 8x8 --screenshot README.md/shot.png"), &["README.md/shot.png"]);
    refuses(
        fiefdom("--headless").env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"),
        &["no Vulkan driver"],
    );
}

#[test]
fn a_replay_that_was_cut_short_plays_and_a_wrong_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let stored = fs::read_to_string(in_repo("tests/replays/stroll.replay")).unwrap();
    let replaying = |text: &str| {
        fs::write(folder.path().join("a.replay"), text).unwrap();
        let mut game = fiefdom("--headless --frames 2 --replay");
        game.arg(folder.path().join("a.replay"));
        game
    };
    assert!(succeeds(&mut replaying(&stored[..stored.len() - 9])).1.contains("cut short after tick 370"));
    refuses(&mut replaying(&stored.replace("replay\":1", "replay\":4")), &["a.replay", "version 4"]);
    refuses(&mut replaying(&stored.replace("fiefdom", "chess")), &["chess"]);
    refuses(&mut replaying(&stored.replace("Shift", "Pedal")), &["Pedal", "line 4"]);
    refuses(&mut replaying(&stored.replace("290", "7")), &["tick 7"]);
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_props_stand_on_the_pavement() {
    let view = |flags: &str| shot(&mut fiefdom(&format!("--size 320x180 --frames 1 {flags}")));
    let (furnished, warnings) = view("--props ../shared/data/gltf/kaykit");
    assert!(warnings.contains("placed 11 props"), "{warnings}");
    assert!(!warnings.contains("left out"), "{warnings}");
    assert!(share_differing(&furnished, &view("").0, 20) > 0.03);
    let warnings = view("--props ../shared/data/gltf/khronos").1;
    assert!(["without a texture", "placed 6 props"].iter().all(|word| warnings.contains(word)), "{warnings}");
}
