//! `--capture`, `firn report` and `firn compare`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::game::fiefdom;
use crate::rig::{command, in_repo, refuses, succeeds};

fn firn(what: &str, files: &[&Path]) -> Command {
    let mut firn = command("firn");
    firn.arg(what).args(files);
    firn
}

fn report(capture: &Path) -> Value {
    serde_json::from_str(&succeeds(firn("report", &[capture]).arg("--json")).0).unwrap()
}

/// Writes a capture of 600 frames, each given as its CPU, GPU and blocked times.
fn made_up(folder: &TempDir, name: &str, gpu: &str, mut times: impl FnMut(u32) -> [f64; 3]) -> PathBuf {
    let header = json!({"firn_capture": 1, "game": "test", "gpu": gpu, "cores": 2, "software": false, "debug": false, "budget_ms": 16.0});
    let frames = (0..600).map(|number| {
        let [cpu, pass, blocked] = times(number);
        let start = f64::from(number) * 40.0;
        json!({
            "number": number, "start_ms": start, "wall_ms": cpu + blocked, "cpu_ms": cpu, "gpu_wait_ms": 0, "display_wait_ms": 0,
            "zones": [{"name": "tick", "thread": gpu, "start_ms": start, "ms": cpu + blocked}],
            "submissions": [{"start_ms": start, "passes": [[gpu, pass]]}],
            "counters": {"allocations": u32::from(number == 100) * 3},
        })
    });
    let path = folder.path().join(name);
    fs::write(&path, [header].into_iter().chain(frames).map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    path
}

#[test]
fn a_game_captures_its_frames_with_their_zones_jobs_passes_and_counts() {
    let folder = tempdir().unwrap();
    let [capture, trace] = ["run.capture", "trace.json"].map(|name| folder.path().join(name));
    succeeds(
        fiefdom("--headless --size 64x36 --frames 20 --replay tests/replays/stroll.replay --capture").arg(&capture),
    );
    let report = report(&capture);
    assert_eq!(report["frames"], 20);
    assert!(report["counters"]["draws"]["p50"].as_f64().unwrap() > 0.0);
    assert_eq!(report["counters"]["pipelines_built"]["p50"], 0.0);
    assert!(report["times_ms"]["gpu"]["p50"].as_f64().unwrap() > 0.0);
    for zone in ["tick", "draw", "submit", "frame job"] {
        assert!(report["zones_ms"][zone].is_object(), "no {zone} in {report}");
    }

    let (table, _) = succeeds(firn("report", &[&capture]).arg("--perfetto").arg(&trace));
    assert_eq!(table.contains("DEBUG BUILD"), cfg!(debug_assertions));
    assert_eq!(table.contains("SOFTWARE RENDERING"), table.contains("llvmpipe"));
    let trace: Value = serde_json::from_slice(&fs::read(trace).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "tick").count(), 20);
    assert!(events.iter().any(|event| event["args"]["queued_ms"].is_number()));
}

#[test]
fn each_kind_of_stall_is_blamed_with_what_grew() {
    let stalls = |number| match number {
        100 => [24.0, 3.0, 0.1],
        200 => [4.0, 23.0, 0.1],
        300 => [4.0, 3.0, 18.0],
        _ => [4.0, 3.0, 0.1],
    };
    let report = report(&made_up(&tempdir().unwrap(), "a", "snow", stalls));
    assert_eq!(report["misses"], 3);
    assert_eq!(report["times_ms"]["frame"], json!({"p50": 4.1, "p95": 4.1, "p99": 4.1, "max": 24.1}));
    for (index, (frame, blame, grew)) in
        [(100, "cpu", "tick"), (200, "gpu", "GPU snow"), (300, "waiting", "tick")].into_iter().enumerate()
    {
        let worst = &report["worst"][index];
        assert_eq!(json!([worst["frame"], worst["blame"], worst["grew_ms"][0][0]]), json!([frame, blame, grew]));
    }
    assert_eq!(report["worst"][0]["counters_grew"], json!([["allocations", 3.0]]));
}

#[test]
fn five_percent_is_found_in_noise_and_nothing_is_not() {
    let folder = tempdir().unwrap();
    let run = |seed: u64, gpu: &str, scale: f64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        made_up(&folder, &format!("{seed}"), gpu, |number| {
            [(3.0 + f64::from(number) / 200.0 + rng.f64() * 1.5) * scale, 2.0 + rng.f64() * 0.2, 0.0]
        })
    };
    let before = run(0, "snow", 1.0);
    let code = |after: &Path| firn("compare", &[&before, after]).output().unwrap().status.code();
    assert_eq!(code(&before), Some(0));
    for seed in 1..=8 {
        assert_eq!([1.0, 1.05, 0.95].map(|scale| code(&run(seed, "snow", scale))), [Some(0), Some(3), Some(0)]);
    }
    refuses(&mut firn("compare", &[&before, &run(1, "slush", 1.0)]), &["not alike", "snow", "slush"]);
}

#[test]
fn folders_of_runs_tell_a_change_from_a_drift() {
    let runs = |levels: [f64; 5]| {
        let folder = tempdir().unwrap();
        for cpu in levels {
            made_up(&folder, &format!("{cpu}.capture"), "snow", |_| [cpu, 2.0, 0.0]);
        }
        folder
    };
    let code = |a: [f64; 5], b: [f64; 5]| {
        let folders = [a, b].map(runs);
        firn("compare", &[folders[0].path(), folders[1].path()]).output().unwrap().status.code()
    };
    let [steady, drifting] = [[4.0, 4.02, 3.98, 4.01, 3.99], [4.0, 4.7, 3.9, 4.3, 4.6]];
    assert_eq!([code(steady, steady.map(|ms| ms * 1.05)), code(steady, drifting)], [Some(3), Some(0)]);
}

#[test]
fn names_stay_text() {
    let folder = tempdir().unwrap();
    let capture = made_up(&folder, "a", "<script>\u{1b}[2J", |_| [4.0, 3.0, 0.0]);
    let page = folder.path().join("page");
    let (table, _) = succeeds(firn("report", &[&capture]).arg("--html").arg(&page));
    let page = fs::read_to_string(page).unwrap();
    assert!(!table.contains('\u{1b}'));
    assert!(!page.contains("<script"));
    assert!(page.contains("&lt;script"));
    refuses(firn("report", &[&capture]).arg("--html").arg(&capture), &["inputs"]);
}

#[test]
fn a_stored_capture_opens_whole_or_cut_short_and_a_bad_one_is_refused() {
    let stored = in_repo("tests/stored/v1.capture");
    let folder = tempdir().unwrap();
    let text = fs::read_to_string(&stored).unwrap();
    let copy = folder.path().join("copy");
    assert_eq!(report(&stored)["frames"], 4);
    for short in (2..400).step_by(37) {
        fs::write(&copy, &text[..text.len() - short]).unwrap();
        assert_eq!(report(&copy)["frames"], 3);
    }
    for (text, words) in [
        (text.replace("\"firn_capture\":1", "\"firn_capture\":2"), "version 2"),
        (text.replace("\"wall_ms\":", "\"wall_ms\":-"), "line 2"),
        (text.replacen("\"zones\"", "zones", 1), "line 2"),
        (text.lines().next().unwrap().into(), "no frames"),
        ("snow".into(), "not a Firn capture"),
    ] {
        fs::write(&copy, text).unwrap();
        refuses(&mut firn("report", &[&copy]), &["copy", words]);
    }
}
