//! Having a bot play a round on a headset, and bringing back all that it shows.

use std::time::Duration;

use anyhow::{Context, Result};
use firn_engine::app::StartRecord;
use firn_engine::app::android::{CHECK_CAPTURE, CHECK_REQUEST};
use firn_engine::files;

use super::adb::{AdbDevice, STARTING, wait_until};
use super::report::{self, DeviceReport};
use crate::programs::run;

/// This is time to load, and to play the longest round that a brand can set.
const PLAYING: Duration = Duration::from_secs(720);
/// These are the game's, the loader's, and those under which Android reports a crash or a hang.
const LOG_TAGS: [&str; 6] =
    ["RustStdoutStderr", "OpenXR-Loader", "libc:F", "DEBUG", "AndroidRuntime:E", "ActivityManager:E"];
const MAX_LOG_LINES: usize = 2000;

pub fn play_a_round(device: &AdbDevice) -> Result<DeviceReport> {
    let [request, capture] = [CHECK_REQUEST, CHECK_CAPTURE].map(|name| device.data(name));
    let since = device.shell("date +%s.0")?;
    device.stop_game()?;
    device.shell(&format!("rm -f {capture} && touch {request}"))?;
    device.open_to_game()?;
    tracing::info!("a bot is playing on {}, for about two minutes. Leave the headset where it is", device.serial);

    // A Quest otherwise sleeps while nobody wears it.
    device.shell("am broadcast -a com.oculus.vrpowermanager.prox_close")?;
    let played = play(device, &request);
    device.shell("am broadcast -a com.oculus.vrpowermanager.automation_disable")?;
    device.stop_game()?;
    device.shell(&format!("rm -f {request}"))?;

    let log =
        run(device.command("logcat").args(["-d", "-b", "main,system,crash", "-T", since.trim(), "-s"]).args(LOG_TAGS))?;
    let log: Vec<_> = log.lines().map(str::to_owned).collect();
    // A record that was cut short by a crash is as good as none.
    let start = pull(device, StartRecord::FILE)?.and_then(|json| serde_json::from_str(&json).ok());
    Ok(DeviceReport {
        firn_device_report: report::VERSION,
        serial: device.serial.clone(),
        model: device.property("ro.product.model")?,
        system: device.property("ro.build.fingerprint")?,
        stall: played?.map(str::to_owned),
        start,
        log: log[log.len().saturating_sub(MAX_LOG_LINES)..].to_vec(),
        capture: pull(device, CHECK_CAPTURE)?,
    })
}

/// Returns what went wrong, if the game did not start or did not end.
fn play(device: &AdbDevice, request: &str) -> Result<Option<&'static str>> {
    device.start_game()?;
    if !wait_until(STARTING, || Ok(!device.has(request)?))? {
        return Ok(Some("the game did not start. Turn the controllers on, and close any dialog in the headset"));
    }
    let has_ended = || Ok(device.shell(&format!("pidof {} || true", device.package))?.trim().is_empty());
    Ok((!wait_until(PLAYING, has_ended)?).then_some("the game did not end, so it was stopped"))
}

fn pull(device: &AdbDevice, name: &str) -> Result<Option<String>> {
    if !device.has(&device.data(name))? {
        return Ok(None);
    }
    let folder = tempfile::tempdir().context("making a folder to work in")?;
    let copy = folder.path().join(name);
    run(device.command("pull").arg(device.data(name)).arg(&copy))?;
    Ok(Some(files::read_text(&copy, report::MAX_MEGABYTES / 2)?))
}
