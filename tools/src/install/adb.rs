//! The devices that adb sees, and the game's files on one of them.

use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::programs::run;

const QUEST_MAKERS: [&str; 2] = ["oculus", "meta"];
/// Android deletes an application's folder in here when it is uninstalled.
pub const APPLICATION_DATA: &str = "/sdcard/Android/data";
pub const BRAND_FOLDER: &str = "brand";
const POLL: Duration = Duration::from_millis(300);
pub const STARTING: Duration = Duration::from_secs(20);

pub struct AdbDevice<'a> {
    adb: &'a Path,
    pub serial: String,
    state: String,
    /// It has been checked to be plain words and dots, so it is safe in a shell's line.
    pub package: &'a str,
}

/// Returns the devices that are `chosen`, or else every Quest and every device that cannot be asked what it is.
pub fn find<'a>(adb: &'a Path, chosen: &[String], package: &'a str) -> Result<Vec<AdbDevice<'a>>> {
    let list = run(Command::new(adb).arg("devices"))?;
    let attached: Vec<_> = list.lines().filter_map(|line| line.trim().split_once('\t')).collect();
    for wanted in chosen {
        ensure!(attached.iter().any(|(serial, _)| serial == wanted), "--device: adb does not see {wanted}");
    }
    let mut devices = Vec::new();
    for (serial, state) in attached {
        let device = AdbDevice { adb, serial: serial.into(), state: state.into(), package };
        if !chosen.is_empty() {
            devices.extend(chosen.contains(&device.serial).then_some(device));
        } else if device.check_state().is_err() || device.is_quest().unwrap_or(true) {
            devices.push(device);
        } else {
            tracing::info!("passing over {serial}, which is not a Quest. To install on it, add --device {serial}");
        }
    }
    ensure!(!devices.is_empty(), "adb sees no Quest: turn on its developer mode, and plug it in");
    Ok(devices)
}

impl AdbDevice<'_> {
    pub fn command(&self, verb: &str) -> Command {
        let mut command = Command::new(self.adb);
        command.args(["-s", &self.serial, verb]);
        command
    }

    pub fn shell(&self, line: &str) -> Result<String> {
        run(self.command("shell").arg(line))
    }

    pub fn check_state(&self) -> Result<()> {
        ensure!(self.state == "device", "it is {}: put it on, and allow USB debugging", self.state);
        Ok(())
    }

    pub fn property(&self, name: &str) -> Result<String> {
        Ok(self.shell(&format!("getprop {name}"))?.trim().to_owned())
    }

    fn is_quest(&self) -> Result<bool> {
        Ok(QUEST_MAKERS.contains(&&*self.property("ro.product.manufacturer")?.to_lowercase()))
    }

    /// Returns the path of a file in the game's data folder.
    pub fn data(&self, name: &str) -> String {
        format!("{APPLICATION_DATA}/{}/files/{name}", self.package)
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        Ok(self.shell(&format!("if [ -e {path} ]; then echo yes; fi"))?.trim() == "yes")
    }

    pub fn start_game(&self) -> Result<()> {
        self.shell("input keyevent KEYCODE_WAKEUP")?;
        self.shell(&format!("am start -n {}/android.app.NativeActivity", self.package)).map(drop)
    }

    pub fn stop_game(&self) -> Result<()> {
        self.shell(&format!("am force-stop {}", self.package)).map(drop)
    }

    /// Has the game make its own folders, since it may be unable to read one that adb makes.
    pub fn make_folders(&self) -> Result<()> {
        let deepest = self.data(BRAND_FOLDER);
        if self.has(&deepest)? {
            return Ok(());
        }
        self.start_game()?;
        let are_made = wait_until(STARTING, || self.has(&deepest));
        self.stop_game()?;
        if !are_made? {
            tracing::warn!("the game did not start on {}, so adb made its folders. Check its brand", self.serial);
            self.shell(&format!("mkdir -p {deepest}"))?;
        }
        Ok(())
    }

    pub fn push(&self, file: &Path, to: &str) -> Result<()> {
        run(self.command("push").arg(std::path::absolute(file)?).arg(to)).map(drop)
    }

    /// What adb pushes belongs to adb's user, and the game must be able to read it and add to it.
    pub fn open_to_game(&self) -> Result<()> {
        let folder = format!("{APPLICATION_DATA}/{}", self.package);
        self.shell(&format!("find {folder} -user shell -exec chmod a+rwX {{}} +")).map(drop)
    }
}

/// Returns whether it happened in time.
pub fn wait_until(patience: Duration, mut has_happened: impl FnMut() -> Result<bool>) -> Result<bool> {
    let deadline = Instant::now() + patience;
    while !has_happened()? {
        if Instant::now() > deadline {
            return Ok(false);
        }
        sleep(POLL);
    }
    Ok(true)
}
