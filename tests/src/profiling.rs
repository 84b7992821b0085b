//! `--capture`, `firn report` and `firn compare`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::game::fiefdom;
use crate::rig::{built, cases, command, in_repo, refuses, succeeds};

fn firn(what: &str, files: &[&Path]) -> Command {
    let mut firn = command("firn");
    firn.arg(what).args(files);
    firn
}

fn report(capture: &Path) -> Value {
    serde_json::from_str(&succeeds(firn("report", &[capture]).arg("--json")).0).unwrap()
}

/// Writes a capture of 600 frames, each given as its CPU, GPU and blocked times.
fn made_up(folder: &TempDir, name: &str, gpu: &str, times: impl FnMut(u32) -> [f64; 3]) -> PathBuf {
    made_up_of(600, folder, name, gpu, times)
}

fn made_up_of(count: u32, folder: &TempDir, name: &str, gpu: &str, mut times: impl FnMut(u32) -> [f64; 3]) -> PathBuf {
    let header = json!({"firn_capture": 1, "game": "test", "gpu": gpu, "cores": 2, "software": false, "debug": false, "budget_ms": 16.0});
    let frames = (0..count).map(|number| {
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

/// Rewrites each line of a capture. The header is number 0.
fn edited(capture: PathBuf, edit: impl Fn(usize, &mut Value)) -> PathBuf {
    let text = fs::read_to_string(&capture).unwrap();
    let lines = text.lines().enumerate().map(|(number, line)| {
        let mut line: Value = line.parse().unwrap();
        edit(number, &mut line);
        format!("{line}\n")
    });
    fs::write(&capture, lines.collect::<String>()).unwrap();
    capture
}

/// Returns the figures that are slower, each with its first cause.
fn slower(a: &Path, b: &Path) -> Vec<String> {
    let output = firn("compare", &[a, b]).arg("--json").output().unwrap();
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = json["findings"].as_array().unwrap().iter().filter(|finding| finding["verdict"] == "slower");
    let words = |finding: &Value| {
        [&finding["name"], &finding["causes"][0][0]].map(|word| word.as_str().unwrap_or("")).join(" ")
    };
    let slower: Vec<_> = findings.map(|finding| words(finding).trim().to_owned()).collect();
    assert_eq!(output.status.code(), Some(if slower.is_empty() { 0 } else { 3 }));
    slower
}

#[test]
fn with_no_display_a_wait_for_earlier_frames_hides_no_hitch() {
    let folder = tempdir().unwrap();
    let worst_with = |display_wait_ms: f64| {
        let capture = made_up(&folder, "a", "snow", |number| [if number == 300 { 13.0 } else { 1.0 }, 4.0, 0.0]);
        let capture = edited(capture, |line, frame| {
            if line > 0 && line % 50 == 0 {
                frame["gpu_wait_ms"] = json!(61.0);
                frame["wall_ms"] = json!(62.0);
                frame["display_wait_ms"] = json!(display_wait_ms);
            }
        });
        let worst = &report(&capture)["worst"][0];
        json!([worst["ms"], worst["blame"]])
    };
    assert_eq!(worst_with(0.0), json!([13.0, "cpu"]));
    assert_eq!(worst_with(0.01), json!([62.0, "gpu"]), "on a display, the player sees that wait");
}

#[test]
fn one_run_a_side_forgives_drift_but_names_hitches_counters_and_a_zone_that_grew() {
    let folder = tempdir().unwrap();
    let run = |name: &str, drift: f64, paths_ms: f64| {
        let capture = made_up(&folder, name, "snow", |_| [(3.0 + paths_ms) * drift, 2.0, 0.0]);
        edited(capture, |line, frame| {
            if line > 0 {
                let zone =
                    json!({"name": "paths", "thread": "snow", "start_ms": frame["start_ms"], "ms": paths_ms * drift});
                frame["zones"].as_array_mut().unwrap().push(zone);
            }
        })
    };
    let before = run("a", 1.0, 1.0);
    assert_eq!(slower(&before, &run("b", 1.17, 1.0)), [""; 0]);
    for drift in [0.95, 1.0, 1.17] {
        assert_eq!(
            slower(&before, &run("b", drift, 1.4)),
            ["paths.p50"],
            "a loss of 10% in all, at a drift of {drift}"
        );
    }
    let trusting = firn("compare", &[&before, &run("b", 1.05, 1.0)]).args(["--drift", "0"]).output().unwrap();
    assert_eq!(trusting.status.code(), Some(3));

    let hitching = made_up(&folder, "b", "snow", |number| [4.0, if number % 200 == 150 { 158.0 } else { 2.0 }, 0.0]);
    assert_eq!(slower(&before, &hitching), ["frame.worst GPU snow", "gpu.worst GPU snow"]);
    let allocating = edited(run("b", 1.0, 1.0), |_, frame| frame["counters"] = json!({"allocations": 500}));
    assert_eq!(slower(&before, &allocating), ["allocations.mean"]);
    refuses(
        &mut firn("compare", &[&before, &made_up(&folder, "b", "slush", |_| [1.0; 3])]),
        &["not alike", "snow", "slush"],
    );
}

#[test]
fn folders_of_runs_seldom_raise_a_false_alarm_and_catch_ten_percent() {
    let mut rng = fastrand::Rng::with_seed(1);
    // Each run's CPU and GPU drift apart by up to 6% each way, and its frames scatter and sometimes stall.
    let mut runs = |loss: f64| {
        let folder = tempdir().unwrap();
        for index in 0..8 {
            let [cpu, gpu] = [4.0 * loss, 2.0].map(|ms| ms * (0.94 + rng.f64() * 0.12));
            let times = |_| {
                [cpu * (0.8 + rng.f64() * 0.4), gpu * (0.9 + rng.f64() * 0.2), f64::from(rng.u32(..200) == 0) * 9.0]
            };
            made_up_of(100, &folder, &format!("{index}.capture"), "snow", times);
        }
        folder
    };
    let mut alarms = |trials: usize, loss: f64| {
        (0..trials).filter(|_| !slower(runs(1.0).path(), runs(loss).path()).is_empty()).count()
    };
    let [false_alarms, caught] = [alarms(cases(20), 1.0), alarms(cases(5), 1.1)];
    println!("{false_alarms} false alarms in {}, and {caught} of {} losses caught", cases(20), cases(5));
    assert!(false_alarms <= cases(1));
    assert!(caught * 10 >= cases(5) * 9);
}

#[test]
fn a_capture_says_what_it_is_of_and_only_the_same_scene_is_compared() {
    let folder = tempdir().unwrap();
    let capture = folder.path().join("real");
    let mut profile = command("firn");
    profile.args("profile --preset=thaw --reach 6 --seed 7 --height 18 --frames 3 --capture".split(' ')).arg(&capture);
    let table = succeeds(&mut profile).0;
    let scene = "stand, 1 × 32×18, seed 7 --frames 3 --height 18 --preset thaw --reach 6 --seed 7";
    assert!(table.contains(&format!("Firn {}: {scene}\n", env!("CARGO_PKG_VERSION"))), "{table}");

    let subject = report(&capture)["subject"].clone();
    let run = |name: &str, key: &str, value: Value| {
        edited(made_up(&folder, name, "snow", |_| [4.0, 2.0, 0.0]), |_, line| {
            line["subject"] = subject.clone();
            line["subject"][key] = value.clone();
        })
    };
    let before = run("a", "version", json!("0.0.1"));
    assert_eq!(slower(&before, &run("b", "version", json!("0.0.2"))), [""; 0]);
    for (key, value) in [("scene", json!("dig")), ("seed", json!(8)), ("size", json!([1, 1, 1])), ("flags", json!([]))]
    {
        let mut compare = firn("compare", &[&before, &run("b", key, value)]);
        refuses(&mut compare, &["not of one scene"]);
        succeeds(compare.arg("--any-scene"));
    }
}

#[test]
fn a_capture_holds_no_token() {
    let folder = tempdir().unwrap();
    let capture = folder.path().join("run.capture");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let board = listener.local_addr().unwrap();
    let flags = format!("--headless --size 16x16 --frames 1 --board {board} --token SECRET --capture");
    succeeds(crate::hohohunt::hohohunt(&flags, folder.path()).arg(&capture));
    assert_eq!(report(&capture)["subject"]["flags"], json!(["--frames 1", "--headless", "--size 16x16"]));
}

#[test]
fn budgets_set_the_exit_code() {
    let folder = tempdir().unwrap();
    let capture = made_up(&folder, "a", "snow", |number| [if number == 9 { 30.0 } else { 4.0 }, 2.0, 0.0]);
    let judged = |budgets: [&str; 2]| {
        firn("report", &[&capture]).args(budgets.map(|text| format!("--budget={text}"))).output().unwrap()
    };
    assert_eq!(judged(["frame.p99=4", "gpu snow.MAX = 2"]).status.code(), Some(0));
    let broken = judged(["cpu.max=29", "allocations.max=0"]);
    assert_eq!(broken.status.code(), Some(3));
    let said = String::from_utf8(broken.stderr).unwrap();
    assert_eq!(
        said,
        "over budget: cpu.max is 30.000, and may be 29\nover budget: allocations.max is 3.000, and may be 0\n"
    );
    assert_eq!(judged(["frame.p99=4", "tock.max=1"]).status.code(), Some(1));
    assert_eq!(judged(["frame.p99=4", "frame.max=NaN"]).status.code(), Some(2));
}

#[test]
fn the_plot_tells_hitches_apart_and_each_leads_to_its_cause() {
    let folder = tempdir().unwrap();
    let hitch = |number| [(100, 45.0), (200, 60.0), (300, 400.0)].into_iter().find(|hitch| hitch.0 == number);
    let usual = |number: u32| if number % 70 == 5 { 7.0 } else { 3.0 };
    let capture =
        made_up(&folder, "a", "snow", |number| [2.0, hitch(number).map_or(usual(number), |hitch| hitch.1), 0.0]);
    let page = built("report.html");
    succeeds(firn("report", &[&capture]).arg("--html").arg(&page));
    let page = fs::read_to_string(page).unwrap();
    let heights = [100, 200, 300, 565].map(|frame| {
        let section = page.split(&format!("<section id=f{frame}><h3>")).nth(1).unwrap();
        assert!(section.split("</h3>").next().unwrap().contains("blame gpu, GPU snow +"), "{frame}");
        let link = page.split(&format!("<a href='#f{frame}'>")).nth(1).unwrap();
        link.split("cy=").nth(1).unwrap().split(' ').next().unwrap().parse::<f32>().unwrap()
    });
    assert!([3, 0, 1, 2].map(|index| heights[index]).is_sorted_by(|lower, higher| lower - higher > 5.0), "{heights:?}");
    assert!(page.contains("text-anchor=middle>550</text>"));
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
