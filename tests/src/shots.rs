//! A record's camera and light, a step's film, and `firn view`.

use std::fs;

use firn_engine::Picture;
use glam::UVec2;

use crate::desktop::{SCREEN, Screen};
use crate::pictures::{pixel, share_differing};
use crate::rig::{Running, command, in_repo, refuses, succeeds};
use crate::run::{Run, object, step};

const FROM_ABOVE: &str = "camera = [2, 5, 1.5]; look_at = [2, 0, 1.5]; size = [80, 60]";

fn picture(run: &Run, name: &str) -> Picture {
    Picture::load(run.0.path().join("out").join(name)).unwrap()
}

fn brightness(picture: &Picture) -> u32 {
    picture.pixels().iter().map(|pixel| u32::from(pixel[1])).sum::<u32>() / picture.pixels().len() as u32
}

#[test]
fn a_record_has_the_camera_the_size_and_the_light_that_it_asks_for() {
    let record = |name: &str, keys: &str| format!("do = 'record'; name = '{name}'; {FROM_ABOVE}; {keys}");
    let steps = [
        &record("east", "light = [90, 30]"),
        &record("west", "light = [270, 30]"),
        &record("narrow", "fov = 5"),
        "hours = 0; air = -5; sun = [0, -30]",
        &record("night", "light = 'weather'"),
    ];
    let run = Run::scene([4, 3], "depth = 0.1", &["name = 'post'; size = [0.6, 1, 0.6]; at = [2, 0, 1.5]"], &steps);
    let [east, west, narrow, night] =
        ["east", "west", "narrow", "night"].map(|name| picture(&run, &format!("{name}.png")));
    assert_eq!(east.size(), UVec2::new(80, 60));
    let [left, right] = [24, 56].map(|x| [&east, &west].map(|picture| i32::from(pixel(picture, UVec2::new(x, 30))[0])));
    assert!(left[0] + 30 < left[1], "{left:?}");
    assert!(right[1] + 30 < right[0], "{right:?}");
    assert!(pixel(&east, UVec2::ZERO)[2] < 100);
    assert!(pixel(&narrow, UVec2::ZERO)[2] > 150);
    assert!(brightness(&night) * 3 < brightness(&east) * 2);
}

#[test]
fn a_film_spreads_its_pictures_over_a_step_and_changes_no_result() {
    let film = |keys: &str| format!("film = {{ {}, {keys} }}", FROM_ABOVE.replace(';', ","));
    let steps = [
        ("hours = 4; air = -6; precipitation = 2; tick = 3600", "name = 'fall', frames = 9, format = 'png'"),
        ("do = 'blade'; path = [[0.5, 0, 1], [3, 0, 1]]; width = 1; speed = 6", "name = 'dig', frames = 4"),
        ("do = 'throw'; from = [1, 1, 2]; velocity = [2, 2, 0]", "name = 'throw', frames = 6"),
    ];
    let play = |steps: [String; 3]| Run::scene([4, 3], "", &[], &[&steps[0], &steps[1], &steps[2], "record end"]);
    let run = play(steps.map(|(step, keys)| format!("{step}; {}", film(keys))));
    let plain = play(steps.map(|(step, _)| step.to_owned()));
    assert!(run.file("end.depth.npy") == plain.file("end.depth.npy"));
    assert_eq!(run.record("end"), plain.record("end"));

    let falling = [1, 3, 9].map(|number| brightness(&picture(&run, &format!("fall.{number:04}.png"))));
    assert!(falling[0] + 5 < falling[1] && falling[1] + 5 < falling[2], "{falling:?}");
    for (name, count) in [("dig.gif", 4), ("throw.gif", 6)] {
        let bytes = run.file(name);
        let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
        let frames: Vec<_> = frames.map(|frame| frame.unwrap().buffer).collect();
        assert_eq!(frames.len(), count);
        assert!(frames.windows(2).all(|pair| pair[0] != pair[1]), "{name}");
    }

    // A run with no pictures takes the films away with the rest of the last one's results.
    let [scene, out] = ["scene.toml", "out"].map(|name| run.0.path().join(name));
    succeeds(command("firn").arg("sim").arg(scene).arg("--out").arg(&out).arg("--no-pictures"));
    assert!(!out.join("dig.gif").exists() && !out.join("fall.0001.png").exists());
}

#[test]
fn a_bad_shot_is_refused_by_its_key() {
    let record = |keys: &str| step(&format!("do = 'record'; name = 'a'; {keys}"));
    let filmed = |film: &str| step(&format!("do = 'weather'; hours = 1; air = 0; film = {film}"));
    for (steps, cause) in [
        (record("size = [0, 100]"), "`size`"),
        (record("camera = [1, nan, 1]"), "`camera`"),
        (record("camera = [1, 1, 1]; look_at = [1, 1, 1]"), "same point"),
        (record("fov = 180"), "`fov`"),
        (record("light = 'dusk'"), "`light`"),
        (record("film = { name = 'a' }"), "nothing to `film`"),
        (filmed("true"), "must be a table"),
        (filmed("{ name = '../a' }"), "`name`"),
        (filmed("{ name = 'a', format = 'mp4' }"), "mp4"),
        (filmed("{ name = 'a', frames = 1 }"), "`frames`"),
        (filmed("{ name = 'a', frames = 9000 }"), "limit"),
        (filmed("{ name = 'a' }").repeat(2), "another film"),
    ] {
        let message = Run::refusal(&format!("[field]\nsize = [1, 1]{steps}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_viewer_steps_through_records_and_orbits() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    let shed = object("name = 'shed'; size = [1, 1, 1]; at = [0, 0, 0]");
    let steps = [
        "do = 'record'; name = 'bare'",
        "do = 'weather'; hours = 4; air = -6; precipitation = 3",
        "do = 'record'; name = 'white'",
    ];
    fs::write(&scene, format!("[field]\ncell = 0.1\n{shed}{}", steps.map(step).concat())).unwrap();
    refuses(command("firn").arg("view").arg(&scene).args(["--start", "grey"]), &["grey", "white"]);
    refuses(command("firn").arg("view").arg(in_repo("absent.glb")), &["absent.glb"]);

    let screen = Screen::bare(SCREEN);
    let mut viewer = command("firn");
    viewer.arg("view").arg(&scene).args(["--size", "240x160"]).env("DISPLAY", screen.display());
    let mut desktop = screen.watch(Running::start(&mut viewer), "search --onlyvisible --limit 1 --name firn");
    let bare = desktop.shown_at(UVec2::new(240, 160));
    desktop.xdotool("key Right");
    let white = desktop.shown_when("it shows the snow", |shown| brightness(shown) > brightness(&bare) + 15);
    desktop.xdotool("mousemove --window WINDOW 100 80 mousedown 1");
    desktop.until("it turns", |desktop| {
        desktop.xdotool("mousemove_relative 4 0");
        share_differing(&desktop.shown_when("it is shown", |_| true), &white, 24) > 0.05
    });
    desktop.xdotool("mouseup 1 key r");
    desktop.shown_when("the camera is back", |shown| *shown == white);
    desktop.xdotool("click 4 click 4");
    desktop.shown_when("it zooms in", |shown| brightness(shown) > brightness(&white) + 10);
    desktop.xdotool("key r key Left");
    desktop.shown_when("it shows the first record", |shown| *shown == bare);
    desktop.xdotool("key Escape");
    desktop.ends_well();
}
