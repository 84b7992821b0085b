//! `fiefdom` in a real window.

use firn_engine::Picture;
use glam::UVec2;

use crate::desktop::{Desktop, changes};
use crate::game::{fiefdom, shot};
use crate::pictures::share_differing;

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
fn a_dense_display_gets_every_pixel() {
    let mut desktop = Desktop::play(fiefdom("--gpu llvmpipe").env("WINIT_X11_SCALE_FACTOR", "1.5"));
    desktop.shown_at(UVec2::new(768, 432) * 3 / 2);
    desktop.quit();
}
