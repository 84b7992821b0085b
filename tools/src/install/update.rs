//! Putting an APK on a headset, without losing what the game holds there.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::adb::{APPLICATION_DATA, AdbDevice};
use crate::programs::run;

/// What adb says of an update that is signed with another key.
const OTHER_KEY: &str = "INSTALL_FAILED_UPDATE_INCOMPATIBLE";

pub fn install(device: &AdbDevice, apk: &Path) -> Result<()> {
    match run(device.command("install").arg("-r").arg(apk)) {
        Err(cause) if cause.to_string().contains(OTHER_KEY) => reinstall(device, apk),
        outcome => outcome.map(drop),
    }
}

/// Replaces a game that was signed with another key. Android takes an update only under the key that it first saw.
/// So the game's files are copied to this computer, where they stay, and are put back once the old game has made
/// way for the new.
fn reinstall(device: &AdbDevice, apk: &Path) -> Result<()> {
    let folder = format!("{APPLICATION_DATA}/{}", device.package);
    device.stop_game()?;
    if !device.shell(&format!("ls {APPLICATION_DATA}"))?.split_whitespace().any(|name| name == device.package) {
        return replace(device, apk);
    }
    let copies = crate::data_folder("apk")?.join("copies");
    fs::create_dir_all(&copies).and_then(|()| crate::private::restrict(&copies))?;
    let date = chrono::Local::now().format("%Y-%m-%d-%H%M-").to_string();
    let copy = tempfile::Builder::new().prefix(&date).tempdir_in(copies)?.keep().join(device.package);
    copy_off(device, &folder, &copy)
        .context("it has another key, and its files could not be saved, so it was left alone")?;
    let serial = &device.serial;
    tracing::info!("{serial} has another key, so the game is installed afresh. Its files are in {}", copy.display());

    let restore = || {
        replace(device, apk)?;
        device.make_folders()?;
        device.push(&copy, APPLICATION_DATA)?;
        device.open_to_game()
    };
    restore().with_context(|| format!("its rounds are safe in {}", copy.display()))
}

fn replace(device: &AdbDevice, apk: &Path) -> Result<()> {
    run(device.command("uninstall").arg(device.package))?;
    run(device.command("install").arg(apk)).map(drop)
}

/// It succeeds only once every file is on this computer's disk, at its full size.
fn copy_off(device: &AdbDevice, folder: &str, copy: &Path) -> Result<()> {
    run(device.command("pull").arg(folder).arg(copy))?;
    for line in device.shell(&format!("cd {folder} && find . -type f -exec stat -c '%s %n' {{}} +"))?.lines() {
        let (size, name) = line.split_once(' ').with_context(|| format!("adb said {line:?}"))?;
        let file = File::options().append(true).open(copy.join(name)).with_context(|| name.to_owned())?;
        ensure!(file.metadata()?.len() == size.parse::<u64>()?, "{name} was cut short");
        file.sync_all()?;
    }
    Ok(())
}
