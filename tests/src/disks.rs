//! Disks that are full or read-only. Each is a real file system, which only the command under test sees.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use firn_engine::Picture;
use glam::UVec2;

use crate::game::fiefdom;
use crate::rig::{built, command, in_repo, refuses, succeeds};

/// Each with what the system calls it.
const FAULTS: [(&str, &str); 2] = [
    (r#"cat /dev/zero >"$0/disk/filling" 2>/dev/null"#, "No space left"),
    (r#"mount -o remount,ro,bind "$0/disk""#, "Read-only"),
];

/// Returns a command that runs on a faulty disk. `disk` starts as a copy of `before`, and ends copied to `after`.
fn on_faulty_disk(folder: &Path, fault: &str, program: &Command) -> Command {
    let script = format!(
        r#"mkdir -p "$0/disk" "$0/after" && mount -t tmpfs -o size=8m disk "$0/disk" && cp -r "$0/before/." "$0/disk" || exit 9
        {fault}
        "$@"; code=$?
        cp -r "$0/disk/." "$0/after" && rm -f "$0/after/filling" && exit $code"#
    );
    let mut shell = Command::new("unshare");
    shell.args(["--map-root-user", "--mount", "sh", "-c", &script]).arg(folder);
    shell.arg(program.get_program()).args(program.get_args()).current_dir(folder);
    for (name, value) in program.get_envs() {
        value.map(|value| shell.env(name, value)).is_none().then(|| shell.env_remove(name));
    }
    shell
}

#[test]
fn a_write_that_fails_is_an_error_that_names_the_file_and_leaves_the_old_one() {
    let [scene, capture] = ["scene.toml", "capture"].map(|kind| in_repo(&format!("tests/stored/v1.{kind}")));
    let firn = |verb: &str, input: &Path, flags: [&str; 2]| {
        let mut firn = command("firn");
        firn.arg(verb).arg(input).args(flags);
        firn
    };
    let yard = |flag: &str| {
        let mut game = command("hohohunt");
        game.args(["--headless", "--size", "16x9", "--frames", "1", flag, "disk/old"]);
        game
    };
    let writers = [
        ("report.json", r#"{"device":"","records":{}}"#, firn("sim", &scene, ["--out", "disk"])),
        (
            "old",
            "<!doctype html><html lang=en><meta charset=utf-8><title>",
            firn("report", &capture, ["--html", "disk/old"]),
        ),
        ("old", r#"{"firn_replay":1}"#, yard("--record")),
        ("old", r#"{"firn_capture":1}"#, yard("--capture")),
        ("old", "GIF89a", fiefdom("--size 16x9 --frames 1 --timelapse disk/old")),
    ];
    for ((name, old, writer), (fault, cause)) in writers.iter().flat_map(|writer| FAULTS.map(|fault| (writer, fault))) {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("before")).unwrap();
        fs::write(folder.path().join("before").join(name), old).unwrap();
        // A scene's results are drafted together, in a folder.
        let named = if *name == "report.json" { "disk/.firn-sim" } else { name };
        refuses(&mut on_faulty_disk(folder.path(), fault, writer), &[named, cause]);
        assert_eq!(fs::read_to_string(folder.path().join("after").join(name)).unwrap(), *old, "{writer:?}");
        assert_eq!(fs::read_dir(folder.path().join("after")).unwrap().count(), 1, "{writer:?} left a draft");
    }
}

#[test]
fn with_no_room_anywhere_the_city_still_loads_and_plays_and_keeps_its_last_save() {
    let folder = tempfile::tempdir().unwrap();
    let save = fs::read(in_repo("tests/stored/v1.save")).unwrap();
    fs::create_dir_all(folder.path().join("before/saves")).unwrap();
    fs::write(folder.path().join("before/saves/city-0-auto.save"), &save).unwrap();
    let mut game =
        fiefdom("--headless --size 16x9 --frames 3 --autosave 0.02 --data disk --load disk/saves/city-0-auto.save");
    game.env("TMPDIR", folder.path().join("disk"));
    let output = on_faulty_disk(folder.path(), FAULTS[0].0, &game).output().unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "its last save failed: {warnings}");
    for warning in ["baked again", "snow in memory", "WARN disk/saves", "error: disk/saves", "No space left"] {
        assert!(warnings.contains(warning), "{warning:?} is not in: {warnings}");
    }
    assert!(fs::read(folder.path().join("after/saves/city-0-auto.save")).unwrap() == save);
}

#[test]
fn a_write_goes_through_a_link_and_leaves_a_protected_file_or_a_pipe_alone() {
    let folder = tempfile::tempdir().unwrap();
    let picture = Picture::from_fn(UVec2::ONE, |_| [1, 2, 3, 4]);
    let [real, link, pipe] = ["real.png", "link.png", "pipe"].map(|name| folder.path().join(name));
    fs::write(&real, "old").and_then(|()| symlink(&real, &link)).unwrap();
    picture.save(&link).unwrap();
    assert!(link.is_symlink());
    assert!(Picture::load(&real).unwrap() == picture);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
    succeeds(Command::new("mkfifo").arg(&pipe));
    for path in [real, pipe] {
        assert!(picture.save(path).unwrap_err().to_string().contains("read-only, or is not a file"));
    }
}

#[test]
fn a_file_is_synced_before_it_takes_its_name_and_its_folder_after() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("calls");
    let mut strace = Command::new("strace");
    strace.args(["-y", "-e", "trace=/sync|rename", "-o"]).arg(&log).arg(built("firn"));
    strace.arg("report").arg(in_repo("tests/stored/v1.capture"));
    succeeds(strace.arg("--html").arg(folder.path().join("pages/a.html")));
    let calls = fs::read_to_string(log).unwrap();
    assert_eq!(calls.matches('(').count(), 3, "{calls}");
    for (call, [name, target]) in calls.lines().zip([["fsync", ".draft>"], ["rename", "a.html"], ["fsync", "/pages>"]])
    {
        assert!(call.starts_with(name), "{calls}");
        assert!(call.contains(target), "{calls}");
    }
}
