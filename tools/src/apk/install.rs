//! Sending an APK to every headset that is plugged in.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use super::programs::run;

/// One that fails does not hold up the rest.
pub fn everywhere(adb: &Path, apk: &Path) -> Result<()> {
    let list = run(Command::new(adb).arg("devices"))?;
    let headsets: Vec<_> = list.lines().filter_map(|line| line.trim().split_once('\t')).collect();
    ensure!(!headsets.is_empty(), "adb sees no headset: turn on its developer mode, and plug it in");
    let mut failures = Vec::new();
    for (serial, state) in headsets {
        let installed = match state {
            "device" => run(Command::new(adb).args(["-s", serial, "install", "-r"]).arg(std::path::absolute(apk)?)),
            _ => Err(anyhow!("it is {state}: put it on, and allow USB debugging")),
        };
        match installed {
            Ok(_) => tracing::info!("installed on {serial}"),
            Err(cause) => failures.push(format!("not installed on {serial}: {cause}")),
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}
