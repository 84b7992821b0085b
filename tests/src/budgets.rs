//! Gates on what each scene asks of the GPU, by counts and never by time, and the tools that show it.

use std::fs;

use firn_engine::Picture;
use glam::UVec2;
use serde_json::Value;

use crate::pictures::pixel;
use crate::rig::{command, succeeds};

const GATED: [&str; 6] = ["draws", "triangles", "dispatches", "barriers", "bytes_uploaded", "bytes_read_back"];

/// Each frame's counters, but for the first, which loads and draws all that is then kept.
struct Frames {
    counters: Vec<Value>,
    said: String,
}

impl Frames {
    fn of(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let capture = folder.path().join("scene.capture");
        let said = succeeds(command("firn").arg("profile").args(scene.split(' ')).arg("--capture").arg(&capture)).1;
        let frames: Vec<Value> =
            fs::read_to_string(capture).unwrap().lines().skip(2).map(|line| line.parse().unwrap()).collect();
        let is_timed_readback = |result: &Value| result["name"] == "readback" && result["ms"].as_f64() > Some(0.0);
        assert!(frames.iter().any(|frame| is_timed_readback(&frame["results"][0])), "no snow changed in {scene}");
        Self { counters: frames.iter().map(|frame| frame["counters"].clone()).collect(), said }
    }

    fn counts(&self, name: &str) -> Vec<u64> {
        self.counters.iter().map(|frame| frame[name].as_u64().unwrap()).collect()
    }

    /// Bounds each of [`GATED`] in the median frame, and in the worst, so that one hitch fails too.
    #[track_caller]
    fn assert_within(&self, medians: [u64; 6], worsts: [u64; 6]) {
        let sorted = GATED.map(|name| {
            let mut counts = self.counts(name);
            counts.sort_unstable();
            counts
        });
        let measured =
            [50, 100].map(|percent| sorted.each_ref().map(|counts| counts[(counts.len() - 1) * percent / 100]));
        println!("{GATED:?} are {measured:?}");
        for (counts, limits) in measured.iter().zip([medians, worsts]) {
            assert!(counts.iter().zip(limits).all(|(&count, limit)| count <= limit), "{GATED:?} are {measured:?}");
        }
        assert!(measured[0][0] > 0, "nothing was drawn");
        assert_eq!(self.counts("pipelines_built").iter().sum::<u64>(), 0);
    }
}

#[test]
fn the_blizzard_has_all_its_people_on_snow_and_keeps_to_its_counts() {
    let frames = Frames::of("blizzard-night --height 360 --frames 30");
    frames.assert_within([52, 40_000, 13, 19, 91_000, 270_000], [56, 40_000, 17, 24, 140_000, 1_400_000]);
    assert!(frames.said.contains("200 walkers and 50 cars, 250 of them on snow"), "{}", frames.said);
}

#[test]
fn the_drive_goes_far_through_traffic_and_a_save() {
    let frames = Frames::of("drive --height 360");
    let after = |words: &str| frames.said.split(words).nth(1).unwrap().split([' ', ']']).next().unwrap();
    assert!(after("in view, with ").parse::<u32>().unwrap() >= 2, "{}", frames.said);
    assert!(after("at [-1, ").parse::<u32>().unwrap() > 50, "{}", frames.said);
    let read_back = frames.counts("bytes_read_back");
    assert!(read_back[398..].iter().sum::<u64>() > 40_000_000, "no save was read back");
    assert!(read_back.iter().all(|&bytes| bytes < 6_000_000), "{read_back:?}");
}

#[test]
fn a_walk_keeps_to_its_counts() {
    // The most that comes back is a picture for the clip.
    Frames::of("walk --height 360 --frames 30")
        .assert_within([42, 20_000, 7, 13, 40_000, 27_000], [70, 42_000, 11, 19, 48_000, 1_000_000]);
}

#[test]
fn the_yard_keeps_to_its_counts_through_a_dig_and_a_throw() {
    // The bot's blade first meets the snow at frame 301.
    let mut frames = Frames::of("dig --height 22 --frames 360");
    // The first yard is made on another thread, and its counts arrive with it in the second frame.
    let arrival = frames.counters.remove(0);
    assert!(arrival["bytes_uploaded"].as_u64().unwrap() <= 2_500_000, "{arrival}");
    frames.assert_within([108, 370_000, 0, 5, 80_000, 0], [127, 450_000, 7, 12, 122_000, 71_000]);
    assert!(frames.counts("dispatches").iter().filter(|&&count| count > 0).count() > 20);
}

#[test]
fn a_second_turn_redraws_no_shadow_and_allocates_only_for_the_first_step_of_weather() {
    // The second turn starts at frame 240. The weather steps at frame 300, and only the watched tiles come back.
    let frames = Frames::of("turn --height 45 --frames 345");
    frames.assert_within([37, 12_000, 11, 17, 27_000, 32_000], [95, 51_000, 43, 49, 118_000, 3_700_000]);
    assert_eq!(frames.counts("bytes_read_back")[298..].iter().filter(|&&bytes| bytes > 1_000_000).count(), 1);
    assert_eq!(frames.counts("chunks_loaded").iter().sum::<u64>(), 0);
    assert_eq!(frames.counts("lamp_shadow_redraws")[240..].iter().sum::<u64>(), 0);
    let allocations = frames.counts("allocations");
    assert_eq!(allocations[240..295].iter().sum::<u64>(), 0);
    assert!(allocations[295..].iter().sum::<u64>() <= 16, "{allocations:?}");
}

#[test]
fn firn_graph_shows_the_passes_their_barriers_and_their_memory() {
    let folder = tempfile::tempdir().unwrap();
    let drawing = folder.path().join("graph.svg");
    let list = succeeds(command("firn").args("graph dig --height 22 --frames 4 --out".split(' ')).arg(&drawing)).0;
    let passes: Vec<_> = list.lines().take(4).map(|line| line.split(' ').next().unwrap()).collect();
    assert!(passes == ["shadow", "overhead", "lamp", "scene"], "{list}");
    assert!(list.contains("4 passes and 4 barriers"), "{list}");
    let drawing = fs::read_to_string(drawing).unwrap();
    assert!(drawing.contains("FragmentSample] waits for [DepthTarget], from DepthTarget to Sampled"));
    assert!(drawing.contains(" MB"));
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
    let [shown, spilled] = ["", "--overlay"].map(shot);
    let differs = |x, y| pixel(&shown, UVec2::new(x, y)) != pixel(&spilled, UVec2::new(x, y));
    assert!(differs(200, 240));
    assert!(!differs(440, 240));
    assert!(!differs(200, 260));
}
