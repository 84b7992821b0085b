//! Sending an APK to the headsets that are plugged in, without losing what they hold.

use std::fs::{self, File};
use std::path::{self, Path};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::ApkArguments;
use super::programs::run;

const QUEST_MAKERS: [&str; 2] = ["oculus", "meta"];
/// Android deletes an application's folder in here when it is uninstalled.
const APPLICATION_DATA: &str = "/sdcard/Android/data";
/// What adb says of an update that is signed with another key.
const OTHER_KEY: &str = "INSTALL_FAILED_UPDATE_INCOMPATIBLE";

struct AdbDevice<'a> {
    adb: &'a Path,
    serial: &'a str,
}

/// Installs on the devices that `--device` names, or else on every Quest. One that fails does not hold up the rest.
pub fn on_headsets(adb: &Path, arguments: &ApkArguments) -> Result<()> {
    let list = run(Command::new(adb).arg("devices"))?;
    let mut attached: Vec<_> = list.lines().filter_map(|line| line.trim().split_once('\t')).collect();
    let chosen = &arguments.device;
    for wanted in chosen {
        ensure!(attached.iter().any(|(serial, _)| serial == wanted), "--device: adb does not see {wanted}");
    }
    attached.retain(|(serial, _)| chosen.is_empty() || chosen.iter().any(|wanted| wanted == serial));

    let mut installed = 0;
    let mut failures = Vec::new();
    for (serial, state) in attached {
        let device = AdbDevice { adb, serial };
        let attempt = || {
            ensure!(state == "device", "it is {state}: put it on, and allow USB debugging");
            if chosen.is_empty() && !device.is_quest()? {
                tracing::info!("passing over {serial}, which is not a Quest. To install on it, add --device {serial}");
                return Ok(0);
            }
            device.install(&path::absolute(&arguments.out)?, &arguments.package)?;
            tracing::info!("installed on {serial}");
            Ok(1)
        };
        match attempt() {
            Ok(count) => installed += count,
            Err(cause) => failures.push(format!("not installed on {serial}: {cause:#}")),
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    ensure!(installed > 0, "adb sees no Quest: turn on its developer mode, and plug it in");
    Ok(())
}

impl AdbDevice<'_> {
    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new(self.adb);
        command.args(["-s", self.serial, verb]);
        command
    }

    fn shell(&self, line: &str) -> Result<String> {
        run(self.command("shell").arg(line))
    }

    fn is_quest(&self) -> Result<bool> {
        Ok(QUEST_MAKERS.contains(&&*self.shell("getprop ro.product.manufacturer")?.trim().to_lowercase()))
    }

    fn install(&self, apk: &Path, package: &str) -> Result<()> {
        match run(self.command("install").arg("-r").arg(apk)) {
            Err(cause) if cause.to_string().contains(OTHER_KEY) => self.reinstall(apk, package),
            outcome => outcome.map(drop),
        }
    }

    /// Replaces a game that was signed with another key. Android takes an update only under the key that it first saw.
    /// So the game's files are copied to this computer, where they stay, and are put back once the old game has made
    /// way for the new.
    fn reinstall(&self, apk: &Path, package: &str) -> Result<()> {
        let folder = format!("{APPLICATION_DATA}/{package}");
        self.shell(&format!("am force-stop {package}"))?;
        if !self.shell(&format!("ls {APPLICATION_DATA}"))?.split_whitespace().any(|name| name == package) {
            return self.replace(apk, package);
        }
        let copies = crate::data_folder("apk")?.join("copies");
        fs::create_dir_all(&copies).and_then(|()| crate::private::restrict(&copies))?;
        let date = chrono::Local::now().format("%Y-%m-%d-%H%M-").to_string();
        let copy = tempfile::Builder::new().prefix(&date).tempdir_in(copies)?.keep().join(package);
        self.copy_off(&folder, &copy)
            .context("it has another key, and its files could not be saved, so it was left alone")?;
        tracing::info!(
            "{} has another key, so the game is installed afresh. Its files are in {}",
            self.serial,
            copy.display()
        );

        let restore = || {
            self.replace(apk, package)?;
            run(self.command("push").arg(&copy).arg(APPLICATION_DATA))?;
            // What adb pushes belongs to adb's user, and the game must be able to add to it.
            self.shell(&format!("find {folder} -user shell -exec chmod a+rwX {{}} +")).map(drop)
        };
        restore().with_context(|| format!("its rounds are safe in {}", copy.display()))
    }

    fn replace(&self, apk: &Path, package: &str) -> Result<()> {
        run(self.command("uninstall").arg(package))?;
        run(self.command("install").arg(apk)).map(drop)
    }

    /// It succeeds only once every file is on this computer's disk, at its full size.
    fn copy_off(&self, folder: &str, copy: &Path) -> Result<()> {
        run(self.command("pull").arg(folder).arg(copy))?;
        for line in self.shell(&format!("cd {folder} && find . -type f -exec stat -c '%s %n' {{}} +"))?.lines() {
            let (size, name) = line.split_once(' ').with_context(|| format!("adb said {line:?}"))?;
            let file = File::options().append(true).open(copy.join(name)).with_context(|| name.to_owned())?;
            ensure!(file.metadata()?.len() == size.parse::<u64>()?, "{name} was cut short");
            file.sync_all()?;
        }
        Ok(())
    }
}
