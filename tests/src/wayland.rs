//! `fiefdom` in a real Wayland window. The compositor is Sway, which runs inside Xvfb so that xdotool can type.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use firn_engine::Picture;
use glam::UVec2;
use tempfile::TempDir;

use crate::desktop::{Desktop, SCREEN, Screen, W_KEY_CODE, hints_in, is_drawn};
use crate::game::fiefdom;
use crate::keyboards::azerty_hints;
use crate::pictures::share_differing;
use crate::rig::{Running, eventually, succeeds};

const OUTPUT: UVec2 = UVec2::new(480, 270);
const NOBODY: u32 = 65534;

struct Sway {
    _compositor: Running,
    folder: TempDir,
}

impl Sway {
    fn play(game: &mut Command, settings: &str) -> (Self, Desktop) {
        let screen = Screen::managed(SCREEN);
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
        let output = format!("output * resolution {}x{}", OUTPUT.x, OUTPUT.y);
        let config = format!("xwayland disable\nswaybg_command -\ndefault_border none\n{output}\n{settings}\n");
        fs::write(folder.path().join("config"), config).unwrap();

        let mut sway = screen.tool("sway", "--config config");
        sway.current_dir(&folder).env("HOME", folder.path()).env("XDG_RUNTIME_DIR", folder.path());
        sway.env("SWAYSOCK", folder.path().join("sway.sock")).env("WLR_BACKENDS", "x11").env("WLR_RENDERER", "pixman");
        // Sway refuses to run as root.
        if fs::metadata(&folder).unwrap().uid() == 0 {
            sway.uid(NOBODY).gid(NOBODY);
        }
        let sway = Self { _compositor: Running::start(sway.stderr(Stdio::null())), folder };
        eventually(|| sway.swaymsg("nop").output().unwrap().status.success().then_some(()).ok_or("Sway did not start"));
        let game = Running::start(game.env("WAYLAND_DISPLAY", sway.folder.path().join("wayland-1")));
        let desktop = screen.watch(game, "getactivewindow");
        (sway, desktop)
    }

    fn swaymsg(&self, command: &str) -> Command {
        let mut swaymsg = Command::new("swaymsg");
        swaymsg.arg("--socket").arg(self.folder.path().join("sway.sock")).arg(command);
        swaymsg
    }

    fn tell(&self, command: &str) {
        succeeds(&mut self.swaymsg(command));
    }
}

#[test]
fn it_takes_azerty_keys_goes_on_ticking_while_hidden_and_closes_while_hidden() {
    let data = tempfile::tempdir().unwrap();
    let [recording, last_frame] = ["keys.replay", "last.png"].map(|name| data.path().join(name));
    let mut game = fiefdom("--data");
    game.arg(data.path()).arg("--record").arg(&recording).arg("--screenshot").arg(&last_frame);
    let (sway, mut desktop) = Sway::play(&mut game, "input * xkb_layout fr");
    let azerty = azerty_hints(OUTPUT);
    let is_azerty = |picture: &Picture| hints_in(picture).as_ref() == Some(&azerty);
    desktop.shown_when("the hints have AZERTY's letters", is_azerty);
    desktop.press(&recording, &W_KEY_CODE.to_string(), "W");

    sway.tell("workspace 2");
    desktop.shown_when("it is hidden", |picture| !is_azerty(picture));
    desktop.let_ticks_pass(&recording, 120);
    sway.tell("workspace 1");
    desktop.until_focus_is(&recording, true);
    desktop.press(&recording, "i", "I");
    desktop.shown_when("it draws again, with no hints", |picture| is_drawn(picture) && hints_in(picture).is_none());

    sway.tell("workspace 2");
    desktop.until_focus_is(&recording, false);
    sway.tell("[title=Fiefdom] kill");
    desktop.ends_well();
    assert_eq!(Picture::load(last_frame).unwrap().size(), OUTPUT);
}

#[test]
fn at_200_percent_a_full_screen_gets_every_pixel() {
    let data = tempfile::tempdir().unwrap();
    let [recording, last_frame] = ["pause.replay", "last.png"].map(|name| data.path().join(name));
    let mut game = fiefdom("--full-screen --data");
    game.arg(data.path()).arg("--record").arg(&recording).arg("--screenshot").arg(&last_frame);
    // A window that did not ask for the full screen would be kept well inside it.
    let (_sway, mut desktop) = Sway::play(&mut game, "output * scale 2\ngaps outer 20");
    desktop.let_ticks_pass(&recording, 1);
    desktop.shown_at(OUTPUT);
    desktop.press(&recording, "p", "P");
    desktop.let_ticks_pass(&recording, 60);
    let shown = desktop.shown_at(OUTPUT);
    desktop.quit();
    let drawn = Picture::load(last_frame).unwrap();
    assert_eq!(drawn.size(), OUTPUT);
    assert!(share_differing(&shown, &drawn, 8) < 0.01, "the compositor has not rescaled it");
}
