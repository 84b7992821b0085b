//! `fiefdom`, with no window.

use std::fs;
use std::process::Command;

use firn_engine::Picture;

use crate::pictures::{assert_looks_like, share_differing};
use crate::rig::{command, in_repo, refuses, succeeds};

pub fn fiefdom(flags: &str) -> Command {
    let mut game = command("fiefdom");
    game.current_dir(in_repo("")).args(flags.split_whitespace());
    game
}

/// The last frame of a headless run, and its warnings.
pub fn shot(game: &mut Command) -> (Picture, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new folder/shot.png");
    let (_, warnings) = succeeds(game.arg("--headless").arg("--screenshot").arg(&file));
    (Picture::load(file).unwrap(), warnings)
}

fn stroll() -> Command {
    fiefdom("--size 640x360 --replay tests/replays/stroll.replay")
}

#[test]
fn a_replayed_stroll_looks_as_it_should() {
    // The game spends more on a real GPU, so the reference is of one device.
    assert_looks_like("stroll", &shot(stroll().args(["--gpu", "llvmpipe"])).0);
}

#[test]
fn the_corner_is_drawn_alike_in_half_and_full_precision() {
    let (half, full) = (shot(&mut stroll()).0, shot(stroll().env("FIRN_FULL_PRECISION", "1")).0);
    assert!(half != full && share_differing(&half, &full, 2) <= 0.01);
}

#[test]
fn a_headless_run_repeats_exactly_and_follows_its_seed() {
    let [first, again, other] =
        [3, 3, 4].map(|seed| shot(&mut fiefdom(&format!("--size 201x113 --frames 40 --seed {seed}"))).0);
    assert!(first == again && first != other && first.size() == (201, 113).into());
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
    let (folder, stored) =
        (tempfile::tempdir().unwrap(), fs::read_to_string(in_repo("tests/replays/stroll.replay")).unwrap());
    let replaying = |text: &str| {
        fs::write(folder.path().join("a.replay"), text).unwrap();
        let mut game = fiefdom("--headless --frames 2 --replay");
        game.arg(folder.path().join("a.replay"));
        game
    };
    assert!(succeeds(&mut replaying(&stored[..stored.len() - 9])).1.contains("cut short after tick 370"));
    refuses(&mut replaying(&stored.replace("replay\":1", "replay\":2")), &["a.replay", "version 2"]);
    refuses(&mut replaying(&stored.replace("fiefdom", "chess")), &["chess"]);
    refuses(&mut replaying(&stored.replace("Shift", "Pedal")), &["Pedal", "line 4"]);
    refuses(&mut replaying(&stored.replace("290", "7")), &["tick 7"]);
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_props_stand_on_the_pavement() {
    let view = |flags: &str| shot(&mut fiefdom(&format!("--size 320x180 --frames 1 {flags}")));
    let (furnished, warnings) = view("--props ../shared/data/gltf/kaykit");
    assert!(warnings.contains("placed 11 props") && !warnings.contains("left out"), "{warnings}");
    assert!(share_differing(&furnished, &view("").0, 20) > 0.03);
    let warnings = view("--props ../shared/data/gltf/khronos").1;
    assert!(
        ["KHR_draco_mesh_compression", "without a texture", "placed 5 props"]
            .iter()
            .all(|word| warnings.contains(word)),
        "{warnings}"
    );
}
