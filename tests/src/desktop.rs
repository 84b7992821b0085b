//! A game in a real window, under Xvfb, driven by xdotool.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use firn_engine::Picture;
use glam::UVec2;
use serde_json::Value;

use crate::rig::{PATIENCE, Running, eventually, succeeds};

pub const SCREEN: UVec2 = UVec2::new(1600, 900);
/// The X server's code for the key that is W on a US keyboard. xdotool takes it in place of a key's name.
pub const W_KEY_CODE: u32 = 25;

/// An X server of a test's own.
pub struct Screen {
    display: String,
    _manager: Option<Running>,
    _server: Running,
}

/// A game in a window on a screen.
pub struct Desktop {
    window: String,
    game: Running,
    screen: Screen,
}

impl Screen {
    /// Starts one with no window manager.
    pub fn bare(size: UVec2) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0".split(' ')).arg(format!("{}x{}x24", size.x, size.y));
        let mut server = Running::start(xvfb.stdout(Stdio::piped()));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        Self { display, _manager: None, _server: server }
    }

    /// Starts one with Openbox, which can minimise a window and make it fill the screen.
    pub fn managed(size: UVec2) -> Self {
        let screen = Self::bare(size);
        let manager =
            Running::start(screen.tool("openbox", "--sm-disable").stdout(Stdio::null()).stderr(Stdio::null()));
        eventually(|| screen.answer("xdotool", "get_num_desktops"));
        Self { _manager: Some(manager), ..screen }
    }

    /// Gives it one of XKB's keyboard layouts.
    pub fn with_layout(self, layout: &str) -> Self {
        // xdotool types on a keyboard of its own, which the server takes up only once it has been used.
        succeeds(&mut self.tool("xdotool", "key shift"));
        succeeds(&mut self.tool("setxkbmap", layout));
        self
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    pub fn tool(&self, name: &str, arguments: &str) -> Command {
        let mut tool = Command::new(name);
        tool.env("DISPLAY", self.display()).args(arguments.split_whitespace());
        tool
    }

    /// Returns what a tool prints, as an error if it fails.
    fn answer(&self, name: &str, arguments: &str) -> Result<String, String> {
        let output = self.tool(name, arguments).output().unwrap_or_else(|cause| panic!("{name}: {cause}"));
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    pub fn play(self, game: &mut Command) -> Desktop {
        let game = Running::start(game.env("DISPLAY", &self.display));
        self.watch(game, "search --onlyvisible --limit 1 --name Fiefdom|Ho-Ho")
    }

    /// Waits until the xdotool command `search` finds the window that shows the game, and gives it the focus.
    pub fn watch(self, game: Running, search: &str) -> Desktop {
        let mut desktop = Desktop { window: String::new(), game, screen: self };
        desktop.until("the window opens", |desktop| {
            let found = desktop.screen.answer("xdotool", search);
            found.map(|window| desktop.window = window).is_ok()
        });
        desktop.xdotool("windowfocus WINDOW");
        desktop
    }
}

impl Desktop {
    pub fn play(game: &mut Command) -> Self {
        Screen::bare(SCREEN).play(game)
    }

    pub fn game_id(&self) -> u32 {
        self.game.0.id()
    }

    /// `WINDOW` stands for the game's window. It returns what xdotool prints.
    pub fn xdotool(&self, arguments: &str) -> String {
        self.screen.answer("xdotool", &arguments.replace("WINDOW", &self.window)).unwrap()
    }

    pub fn until(&mut self, event: &str, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !has_happened(self) {
            assert!(
                self.game.0.try_wait().unwrap().is_none_or(|status| status.success()),
                "the game failed before {event}"
            );
            assert!(started.elapsed() < PATIENCE, "gave up waiting until {event}");
            sleep(Duration::from_millis(50));
        }
    }

    /// Returns what the X server shows in the window, once it passes a check.
    pub fn shown_when(&mut self, event: &str, is_ready: impl Fn(&Picture) -> bool) -> Picture {
        let folder = tempfile::tempdir().unwrap();
        let mut shown = None;
        let file = folder.path().join("shown.png");
        self.until(event, |desktop| {
            // It fails if the window is resized under it, and waits for a click if the window has gone.
            let mut import = desktop.screen.tool("timeout", "20 import -silent -quality 10 -window");
            let is_taken = import.arg(&desktop.window).arg(&file).output().unwrap().status.success();
            is_taken && is_ready(shown.insert(Picture::load(&file).unwrap()))
        });
        shown.unwrap()
    }

    /// Returns what the X server shows, once the game has drawn out to its corner at this size.
    pub fn shown_at(&mut self, size: UVec2) -> Picture {
        self.shown_when(&format!("it draws at {size}"), |picture| picture.size() == size && is_drawn(picture))
    }

    pub fn let_ticks_pass(&mut self, recording: &Path, ticks: u64) {
        let latest = || changes(recording).last().map_or(0, |change| change["tick"].as_u64().unwrap());
        let goal = latest() + ticks;
        self.until("ticks pass", |_| latest() >= goal);
    }

    /// Waits until the recording's last line has the game with the focus, or without it.
    pub fn until_focus_is(&mut self, recording: &Path, is_focused: bool) {
        self.until(&format!("the focus is {is_focused}"), |_| {
            changes(recording).last().is_some_and(|change| change["unfocused"].is_null() == is_focused)
        });
    }

    /// Presses a key by xdotool's name or code for it, and waits until the game has recorded it as `recorded`.
    pub fn press(&mut self, recording: &Path, key: &str, recorded: &str) {
        let before = times_held(recording, recorded);
        self.xdotool(&format!("key {key}"));
        self.until(&format!("{recorded} is pressed"), |_| times_held(recording, recorded) > before);
    }

    pub fn quit(mut self) {
        self.xdotool("key Escape");
        self.ends_well();
    }

    pub fn ends_well(&mut self) {
        self.until("it ends", |desktop| desktop.game.0.try_wait().unwrap().is_some());
        assert!(self.game.0.wait().unwrap().success());
    }
}

/// Returns whether a game has drawn out to the picture's last corner.
pub fn is_drawn(picture: &Picture) -> bool {
    picture.pixels().last().unwrap()[2] > 20
}

pub fn changes(recording: &Path) -> Vec<Value> {
    fs::read_to_string(recording).unwrap_or_default().lines().skip(1).flat_map(serde_json::from_str).collect()
}

/// Counts the recording's lines in which a key is held.
pub fn times_held(recording: &Path, key: &str) -> usize {
    let holds = |change: &&Value| change["held"].as_array().is_some_and(|held| held.iter().any(|held| held == key));
    changes(recording).iter().filter(holds).count()
}

/// The rows of pixels of the line of hints at the foot of Fiefdom's screen.
pub type Hints = Vec<Vec<[u8; 4]>>;

/// Cuts the hints from a 16:9 picture, if it has them.
pub fn hints_in(picture: &Picture) -> Option<Hints> {
    let is_paper = |pixel: &&[u8; 4]| pixel.iter().zip([32, 31, 59]).all(|(level, paper)| level.abs_diff(paper) < 6);
    let size = picture.size().as_usizevec2();
    let rows = picture.pixels().chunks(size.x).take(size.y * 591 / 600).skip(size.y * 575 / 600);
    let hints: Hints = rows.map(|row| row[size.x * 18 / 100..size.x * 82 / 100].to_vec()).collect();
    let pixels = hints.concat();
    (pixels.iter().filter(is_paper).count() > pixels.len() / 3).then_some(hints)
}

/// Writes settings that move Fiefdom's keys to where an AZERTY keyboard's letters are on a US one. With those, a US
/// keyboard gets the hints that an AZERTY one should get with none.
pub fn bind_azerty_letters(data: &Path) {
    let settings = r#"{"version":1,"volume":1,"keys":{"W":"Z","Z":"W","A":"Q","Q":"A"}}"#;
    fs::write(data.join("settings.json"), settings).unwrap();
}
