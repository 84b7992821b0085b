//! Gates on what each scene asks of the GPU, by counts and never by time, and the tools that show it.

use std::fs;

use firn_engine::Picture;
use glam::UVec2;
use serde_json::Value;

use crate::pictures::pixel;
use crate::rig::{command, succeeds};

const GATED: [&str; 6] = ["draws", "triangles", "dispatches", "barriers", "bytes_uploaded", "bytes_read_back"];

/// `most` bounds the median of each of [`GATED`]. Returns what it said on standard error.
#[track_caller]
fn stays_within(scene: &str, most: [f64; 6]) -> String {
    let (report, said) = succeeds(command("firn").args(["profile", "--json"]).args(scene.split(' ')));
    let report: Value = serde_json::from_str(&report).unwrap();
    let counts = GATED.map(|name| report["counters"][name]["p50"].as_f64().unwrap());
    assert!(counts.iter().zip(most).all(|(&count, most)| count <= most) && counts[0] > 0.0, "{GATED:?} are {counts:?}");
    assert_eq!(report["counters"]["pipelines_built"]["max"], 0.0);
    said
}

#[test]
fn the_blizzard_has_all_its_people_on_snow_and_keeps_to_its_counts() {
    let said = stays_within("blizzard-night --height 360 --frames 45", [125.0, 125e3, 32.0, 46.0, 135e3, 560e3]);
    assert!(said.contains("200 walkers and 50 cars, 250 of them on snow"), "{said}");
}

#[test]
fn a_walk_keeps_to_its_counts() {
    stays_within("walk --height 360 --frames 30", [110.0, 86e3, 14.0, 20.0, 60e3, 10e3]);
}

#[test]
fn the_yard_keeps_to_its_counts() {
    stays_within("dig --height 22 --frames 20", [50.0, 300e3, 0.0, 5.0, 120e3, 0.0]);
}

#[test]
fn turning_the_camera_allocates_nothing_and_redraws_no_shadow_twice() {
    let folder = tempfile::tempdir().unwrap();
    let capture = folder.path().join("turn.capture");
    // The weather's first step comes at frame 300, and has buffers of its own.
    succeeds(command("firn").args("profile turn --height 45 --frames 295 --capture".split(' ')).arg(&capture));
    let frames: Vec<Value> =
        fs::read_to_string(capture).unwrap().lines().skip(1).map(|line| line.parse().unwrap()).collect();
    let total = |name: &str| frames[240..].iter().map(|frame| frame["counters"][name].as_u64().unwrap()).sum::<u64>();
    assert_eq!([total("allocations"), total("lamp_shadow_redraws")], [0; 2]);
    assert!(
        frames
            .iter()
            .any(|frame| frame["results"][0]["name"] == "readback" && frame["results"][0]["ms"].as_f64() > Some(0.0))
    );
}

#[test]
fn firn_graph_shows_the_passes_their_barriers_and_their_memory() {
    let folder = tempfile::tempdir().unwrap();
    let drawing = folder.path().join("graph.svg");
    let list = succeeds(command("firn").args("graph dig --height 22 --frames 2 --out".split(' ')).arg(&drawing)).0;
    let passes: Vec<_> = list.lines().take(3).map(|line| line.split(' ').next().unwrap()).collect();
    assert!(passes == ["shadow", "overhead", "scene"] && list.contains("3 passes and 3 barriers"), "{list}");
    let drawing = fs::read_to_string(drawing).unwrap();
    assert!(
        drawing.contains("FragmentSample] waits for [DepthTarget], from DepthTarget to Sampled")
            && drawing.contains(" MB")
    );
}

#[test]
fn the_overlay_covers_a_corner_and_f3_puts_it_away() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("f3.replay");
    fs::write(&replay, r#"{"firn_replay":1,"game":"hohohunt"} {"tick":1,"held":["F3"]} {"tick":3,"held":[]}"#).unwrap();
    let shot = |flags: &str| -> Picture {
        crate::game::shot(
            crate::hohohunt::hohohunt(&format!("--size 480x270 {flags} --replay"), folder.path()).arg(&replay),
        )
        .0
    };
    let [shown, put_away] = ["", "--overlay"].map(shot);
    let differs = |x, y| pixel(&shown, UVec2::new(x, y)) != pixel(&put_away, UVec2::new(x, y));
    assert!(differs(200, 240) && !differs(440, 240) && !differs(200, 260));
}
