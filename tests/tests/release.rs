//! The archives of `tools/release`, unpacked and played: one in a bare Debian 12 root, and the other under Wine.
//! `tools/test-release` runs this.

#[allow(dead_code, reason = "it serves the other tests too")]
#[path = "../src/desktop.rs"]
mod desktop;
#[allow(dead_code, reason = "it serves the other tests too")]
#[path = "../src/rig.rs"]
mod rig;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use desktop::{Desktop, SCREEN, Screen, W_KEY_CODE, bind_azerty_letters, hints_in};
use firn_engine::Picture;
use firn_engine::world::{SaveFolder, SaveKind};
use glam::{UVec2, Vec2};
use rig::{Running, eventually, http, in_repo, refuses, succeeds};
use serde_json::Value;
use tempfile::TempDir;

#[derive(Clone, Copy, PartialEq)]
enum System {
    Linux,
    Windows,
}

/// An archive, unpacked where the path has spaces and accents.
struct Unpacked {
    system: System,
    folder: PathBuf,
    _parent: TempDir,
}

impl Unpacked {
    fn new(system: System) -> Self {
        // The roots share only this folder with the host.
        let parent = tempfile::Builder::new().prefix("Mes jeux d'été ").tempdir_in("/tmp").unwrap();
        let (platform, ending, tool, flag) = match system {
            System::Linux => ("linux", "tar.gz", "tar", "-xf"),
            System::Windows => ("windows", "zip", "unzip", "-q"),
        };
        let name = format!("firn-{}-{platform}-x86_64", env!("CARGO_PKG_VERSION"));
        let archive = in_repo(&format!("target/archives/{name}.{ending}"));
        succeeds(Command::new(tool).arg(flag).arg(archive).current_dir(&parent));
        Self { system, folder: parent.path().join(name), _parent: parent }
    }

    /// Returns a path in the folder as its programs must be told it.
    fn path(&self, name: &str) -> String {
        let path = self.folder.join(name).display().to_string();
        if self.system == System::Windows { format!("Z:{}", path.replace('/', "\\")) } else { path }
    }

    fn command(&self, program: &str, flags: &str) -> Command {
        let mut command = Command::new(in_repo("tools/debian-root"));
        match self.system {
            System::Linux => command.arg("bare").arg(self.path(program)),
            System::Windows => command.arg("wine").arg(self.path(&format!("{program}.exe"))),
        };
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "FIRN_GPU", "FIRN_VALIDATE", "ANDROID_HOME", "ANDROID_SDK_ROOT"] {
            command.env_remove(name);
        }
        command.current_dir("/tmp").args(flags.split_whitespace());
        command
    }

    /// Runs a program to its end, and returns what it printed. Wine needs a display even to draw with no window.
    fn run(&self, command: &mut Command) -> (String, String) {
        let screen = Screen::bare(SCREEN);
        succeeds(command.env("DISPLAY", screen.display()))
    }

    fn game(&self, program: &str, flags: &str) -> Command {
        let mut game = self.command(program, flags);
        game.args(["--data", &self.path("Données de Zoë")]);
        game
    }

    fn saves(&self) -> Vec<(SaveKind, Value)> {
        let saves = SaveFolder::list(&self.folder.join("Données de Zoë/saves"));
        saves.into_iter().map(|save| (save.kind, save.notes.parse().unwrap())).collect()
    }

    fn picture(&self, name: &str) -> Picture {
        Picture::load(self.folder.join(name)).unwrap()
    }
}

fn the_city_is_played_saved_and_reloaded(unpacked: &Unpacked) {
    let recording = unpacked.folder.join("première.replay");
    let mut game = unpacked.game("fiefdom", "--reach 6 --size 480x270");
    game.args(["--record", &unpacked.path("première.replay"), "--screenshot", &unpacked.path("écran 1.png")]);
    let mut desktop = Screen::managed(SCREEN).with_layout("fr").play(&mut game);
    desktop.shown_at(UVec2::new(480, 270));
    desktop.xdotool(&format!("keydown {W_KEY_CODE}"));
    desktop.until("it walks", |_| desktop::times_held(&recording, "W") > 1);
    desktop.xdotool(&format!("keyup {W_KEY_CODE}"));
    desktop.let_ticks_pass(&recording, 60);
    desktop.quit();
    let walked = unpacked.saves().remove(0).1;

    // It carries on from that save, saves by K, loads by L, and saves again on leaving.
    let mut desktop = Desktop::play(&mut unpacked.game("fiefdom", "--reach 6 --size 160x90 --continue"));
    desktop.shown_at(UVec2::new(160, 90));
    for (key, kind) in [("k", SaveKind::Manual), ("l", SaveKind::BeforeLoad)] {
        desktop.xdotool(&format!("key {key}"));
        desktop.until(&format!("{kind:?} is written"), |_| unpacked.saves().iter().any(|save| save.0 == kind));
    }
    desktop.quit();
    let reloaded = unpacked.saves().remove(0).1;

    bind_azerty_letters(&unpacked.folder.join("Données de Zoë"));
    let mut fresh = unpacked.game("fiefdom", "--reach 6 --size 480x270 --headless --frames 3 --autosave 100");
    unpacked.run(fresh.args(["--screenshot", &unpacked.path("écran 2.png")]));
    let at_start = unpacked.saves().remove(0).1;
    let [shown, azerty] = ["écran 1.png", "écran 2.png"].map(|name| hints_in(&unpacked.picture(name)).unwrap());
    assert!(shown == azerty);
    let place = |notes: &Value| serde_json::from_value::<Vec2>(notes["life"]["spot"].clone()).unwrap();
    assert!(place(&walked).distance(place(&at_start)) > 0.5);
    assert!(place(&walked).distance(place(&reloaded)) < 0.1);
}

fn the_hunt_takes_keys_and_fills_the_screen(unpacked: &Unpacked) {
    let recording = unpacked.folder.join("chasse à 2.replay");
    let mut game = unpacked.game("hohohunt", "--size 160x90");
    game.args(["--record", &unpacked.path("chasse à 2.replay")]);
    let screen = UVec2::new(400, 240);
    let mut desktop = Screen::managed(screen).play(&mut game);
    desktop.shown_at(UVec2::new(160, 90));
    desktop.press(&recording, "Return", "Enter");
    desktop.xdotool("key F11");
    desktop.shown_at(screen);
    desktop.quit();
}

fn firn_plays_a_scene_twice_and_serves_a_board(unpacked: &Unpacked) {
    fs::copy(in_repo("tests/stored/v1.scene.toml"), unpacked.folder.join("scène 1.toml")).unwrap();
    // The second run replaces the first one's results.
    for _ in 0..2 {
        let mut sim = unpacked.command("firn", "sim");
        unpacked.run(sim.args([&unpacked.path("scène 1.toml"), "--out", &unpacked.path("mes résultats")]));
        assert!(unpacked.picture("mes résultats/end.png").size().min_element() > 0);
    }

    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut board = unpacked.command("firn", &format!("board --listen 127.0.0.1:{port}"));
    let _board = Running::start(board.args(["--data", &unpacked.path("soirée 1")]).stdout(Stdio::null()));
    assert_eq!(eventually(|| http().get(format!("http://127.0.0.1:{port}/")).call()).status(), 200);
    assert!(unpacked.folder.join("soirée 1/board.sqlite").is_file());
}

fn it_has_the_apk_and_the_licences(unpacked: &Unpacked, more_licences: &[&str]) {
    hohohunt_event::brand::Brand::read(&unpacked.folder.join("example-brand")).unwrap();
    let apk = zip::ZipArchive::new(fs::File::open(unpacked.folder.join("hohohunt.apk")).unwrap()).unwrap();
    assert!(apk.file_names().any(|name| name.ends_with("/libopenxr_loader.so")));
    assert!(!apk.file_names().any(|name| name.ends_with("board.toml")), "it must hold no event's token");
    // Neither root has adb, which is looked for only once the APK has been found.
    refuses(&mut unpacked.command("firn", "install"), &["it needs adb"]);

    let licences = unpacked.folder.join("licences");
    for name in ["firn.txt", "rust.html"].iter().chain(more_licences) {
        assert!(licences.join(name).exists(), "{name}");
    }
    let index = fs::read_to_string(licences.join("crates/index.txt")).unwrap();
    let crates: Vec<_> = index.lines().map(|line| line.split(':').next().unwrap()).collect();
    for name in ["android-activity-", "dejavu-", "epaint_default_fonts-", "gilrs-", "openxr-sys-", "ring-", "winit-"] {
        assert!(crates.iter().any(|listed| listed.starts_with(name)), "{name}");
    }
    for name in crates {
        assert!(!files_in(&licences.join("crates").join(name)).is_empty(), "{name}");
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

#[test]
fn the_linux_archive_runs_in_a_bare_root() {
    let unpacked = Unpacked::new(System::Linux);
    it_has_the_apk_and_the_licences(&unpacked, &["libasound2.txt", "libasound2-source", "libxkbcommon0.txt"]);
    the_city_is_played_saved_and_reloaded(&unpacked);
    the_hunt_takes_keys_and_fills_the_screen(&unpacked);
    firn_plays_a_scene_twice_and_serves_a_board(&unpacked);
}

#[test]
fn the_windows_archive_runs_under_wine() {
    let unpacked = Unpacked::new(System::Windows);
    it_has_the_apk_and_the_licences(&unpacked, &["mingw-w64-common.txt", "gcc-mingw-w64-base.txt"]);
    the_city_is_played_saved_and_reloaded(&unpacked);
    the_hunt_takes_keys_and_fills_the_screen(&unpacked);
    firn_plays_a_scene_twice_and_serves_a_board(&unpacked);

    // Wine has no OpenXR runtime, and only a loader that has been found and run can say so.
    let warnings = unpacked.run(&mut unpacked.game("hohohunt", "--size 64x36 --frames 1")).1;
    assert!(warnings.contains("finding a runtime"), "{warnings}");
    assert!(!warnings.contains("this build is silent"), "{warnings}");
}
