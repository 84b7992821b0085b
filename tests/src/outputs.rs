//! What the tools write never replaces an input or a user's own file, and never mixes two runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::rig::{Running, command, eventually, in_repo, refuses, succeeds};
use crate::run::step;

const STORM: &str = "time,temperature_2m,precipitation\n2025-01-13T00:00,-5,1\n";
const REPLAY: &str = "do = 'replay'; file = 'storm.csv'";

/// Plays the steps with the scene's own folder as the output.
fn sim(folder: &Path, steps: &[&str]) -> Command {
    let steps: String = steps.iter().map(|keys| step(keys)).collect();
    fs::write(folder.join("scene.toml"), format!("[field]\nsize = [1, 1]\n{steps}")).unwrap();
    let mut firn = command("firn");
    firn.current_dir(folder).args(["sim", "scene.toml", "--out", "."]);
    firn
}

/// Returns every file but the scene.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.filter(|path| path.is_file() && !path.ends_with("scene.toml"));
    files.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_scene_replaces_no_input_and_nothing_of_the_users() {
    let record = "do = 'record'; name = 'yard'";
    for (name, text, steps, cause) in [
        ("series.csv", STORM, "do = 'replay'; file = 'series.csv'", "inputs"),
        ("yard.png", "\u{89}PNG of my yard", record, "would be lost"),
        ("yard.depth.npy", "mine", record, "would be lost"),
        ("report.json", "{}", record, "would be lost"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        refuses(&mut sim(folder.path(), &[steps]), &[name, cause]);
        assert_eq!(contents(folder.path()), [(name.to_owned(), text.into())].into());
    }
}

#[test]
fn a_second_run_replaces_all_of_the_first_and_a_killed_one_none_of_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for name in ["storm.csv", "first.notes.txt", "first.map.png"] {
        fs::write(folder.join(name), STORM).unwrap();
    }
    succeeds(&mut sim(folder, &[REPLAY, "do = 'record'; name = 'first'"]));
    let first = contents(folder);
    assert_eq!(first.len(), 3 + 9);

    let endless = "do = 'weather'; hours = 20000; air = -5; tick = 1";
    let mut firn = sim(folder, &["do = 'record'; name = 'first'", "do = 'record'; name = 'lost'", endless]);
    let running = Running::start(firn.arg("--no-pictures").stdout(Stdio::null()));
    eventually(|| fs::metadata(folder.join(".firn-sim/lost.frost.npy")));
    refuses(&mut sim(folder, &[]), &["another run"]);
    drop(running);
    assert_eq!(contents(folder), first);

    succeeds(sim(folder, &["do = 'record'; name = 'next'"]).arg("--no-pictures"));
    let maps = "next.depth.npy next.frost.npy next.ground.npy next.mass.npy next.sun.npy next.water.npy";
    let names = contents(folder).into_keys().collect::<Vec<_>>().join(" ");
    assert_eq!(names, format!("first.map.png first.notes.txt {maps} report.json storm.csv"));
    assert!(!folder.join(".firn-sim").exists());
}

#[test]
fn the_results_of_a_release_that_listed_no_files_are_replaced_too() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    fs::create_dir(&out).unwrap();
    let report = r#"{"device": "a GPU", "records": {"old": {}, "../outside": {}}}"#;
    for (name, text) in [("report.json", report), ("old.png", ""), ("series.csv", STORM), ("../outside.png", "")] {
        fs::write(out.join(name), text).unwrap();
    }
    succeeds(sim(&out, &[]).arg("--no-pictures"));
    assert_eq!(contents(&out).into_keys().collect::<Vec<_>>(), ["report.json", "series.csv"]);
    assert!(folder.path().join("outside.png").exists());
}

#[test]
fn no_other_tool_replaces_its_input_or_a_file_of_another_kind() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (from, name) in
        [("stored/v1.capture", "a.capture"), ("replays/stroll.replay", "a.replay"), ("scenes/court.osm", "report.json")]
    {
        fs::copy(in_repo(&format!("tests/{from}")), folder.join(name)).unwrap();
    }
    fs::copy(in_repo("tests/scenes/court.osm"), folder.join("a.osm")).unwrap();
    fs::write(folder.join("graph.svg"), r#"<svg xmlns="http://www.w3.org/2000/svg" width="9"/>"#).unwrap();
    let firn = |words: &str| {
        let mut firn = command("firn");
        firn.current_dir(folder).args(words.split(' '));
        firn
    };
    let before = contents(folder);
    for (words, cause) in [
        ("bake report.json --out .", "inputs"),
        ("bake a.osm --out .", "would be lost"),
        ("report a.capture --html a.capture", "inputs"),
        ("report a.capture --perfetto a.replay", "would be lost"),
        ("report a.capture --html both --perfetto both", "two outputs"),
        ("graph --replay a.replay --out a.replay", "inputs"),
        ("graph", "would be lost"),
        ("profile --replay a.replay --capture a.replay", "inputs"),
        ("profile --capture a.osm", "would be lost"),
    ] {
        refuses(&mut firn(words), &[cause]);
        assert_eq!(contents(folder), before, "{words}");
    }
    // Each replaces what it wrote itself.
    for words in [
        "report a.capture --html page --perfetto trace",
        "bake a.osm --out baked",
        "graph dig --frames 1 --height 9 --out drawing",
    ] {
        for _ in 0..2 {
            succeeds(&mut firn(words));
        }
    }
}
