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

use crate::pictures::pixel;
use crate::rig::{PATIENCE, Running, succeeds};

/// A game in a window on an X server of its own.
pub struct Desktop {
    display: String,
    window: String,
    game: Running,
    _server: Running,
}

impl Desktop {
    pub fn play(game: &mut Command) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1600x900x24".split(' ')).stdout(Stdio::piped());
        let mut server = Running(xvfb.spawn().expect("Xvfb is missing"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let game = Running(game.env("DISPLAY", &display).spawn().unwrap());
        let mut desktop = Self { display, window: String::new(), game, _server: server };
        desktop.until("the window opens", |desktop| {
            let found = desktop
                .tool("xdotool", "search --onlyvisible --name Fiefdom|Ho-Ho")
                .output()
                .expect("xdotool is missing");
            desktop.window = String::from_utf8(found.stdout).unwrap().trim().to_owned();
            found.status.success()
        });
        desktop.xdotool("windowfocus WINDOW");
        desktop
    }

    fn tool(&self, name: &str, arguments: &str) -> Command {
        let mut tool = Command::new(name);
        tool.env("DISPLAY", &self.display).args(arguments.replace("WINDOW", &self.window).split(' '));
        tool
    }

    pub fn game_id(&self) -> u32 {
        self.game.0.id()
    }

    pub fn xdotool(&self, arguments: &str) {
        succeeds(&mut self.tool("xdotool", arguments));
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

    /// Returns what the X server shows, once the game has drawn out to its corner at this size.
    pub fn shown_at(&mut self, size: UVec2) -> Picture {
        let folder = tempfile::tempdir().unwrap();
        let mut shown = None;
        let file = folder.path().join("shown.png");
        self.until(&format!("it draws at {size}"), |desktop| {
            succeeds(desktop.tool("import", "-silent -window WINDOW").arg(&file));
            let picture = shown.insert(Picture::load(&file).unwrap());
            picture.size() == size && pixel(picture, size - 1)[2] > 20
        });
        shown.unwrap()
    }

    pub fn let_ticks_pass(&mut self, recording: &Path, ticks: u64) {
        let latest = || changes(recording).last().map_or(0, |change| change["tick"].as_u64().unwrap());
        let goal = latest() + ticks;
        self.until("ticks pass", |_| latest() >= goal);
    }

    pub fn quit(mut self) {
        self.xdotool("key Escape");
        self.until("it quits", |desktop| desktop.game.0.try_wait().unwrap().is_some());
        assert!(self.game.0.wait().unwrap().success());
    }
}

pub fn changes(recording: &Path) -> Vec<Value> {
    fs::read_to_string(recording).unwrap_or_default().lines().skip(1).flat_map(serde_json::from_str).collect()
}
