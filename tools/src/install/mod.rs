//! `firn install`: putting a built APK on headsets, with an event's brand and board. It needs only adb.

mod adb;
mod check;
pub mod report;
mod update;

use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use adb::{AdbDevice, BRAND_FOLDER};
use anyhow::{Context, Result, anyhow, ensure};
use firn_engine::app::{SafeMode, StartRecord};
use firn_engine::files::{self, Output};
use hohohunt_event::brand::Brand;
use hohohunt_event::{ADDRESS_FILE, Address};

pub const APK_FILE: &str = "hohohunt.apk";
pub const HOW_TO_GET_ADB: &str = "apt install adb, or unpack Android's platform tools beside firn";

#[derive(clap::Args)]
pub struct InstallArguments {
    /// The APK to install [default: hohohunt.apk beside this program, or else in this folder]
    #[arg(long, value_name = "FILE")]
    apk: Option<PathBuf>,
    #[command(flatten)]
    event: EventArguments,
    /// Install only on this device, as `adb devices` names it. Give it once for each [default: every Quest]
    #[arg(long, value_name = "SERIAL")]
    device: Vec<String>,
    /// Start in these safe modes from now on. With none named, it starts in none
    #[arg(long, value_name = "MODE", num_args = 0.., value_delimiter = ',', ignore_case = true)]
    safe: Option<Vec<SafeMode>>,
    /// Then have a bot play a round on the headset, and write this device report for `firn report`
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

/// What `firn apk` and `firn install` both take.
#[derive(clap::Args)]
pub struct EventArguments {
    /// A sponsor's folder, with its brand.toml
    #[arg(long, value_name = "DIR")]
    brand: Option<PathBuf>,
    /// The address that `firn board` printed
    #[arg(long, value_name = "URL", requires = "token")]
    board: Option<String>,
    /// The token that `firn board` printed
    #[arg(long, requires = "board")]
    token: Option<String>,
    /// The application's id. Another id installs beside this one, with scores of its own
    #[arg(long, value_name = "ID", default_value = "org.firn.hohohunt", value_parser = parse_package)]
    pub package: String,
}

/// What a headset is given besides the APK. It keeps what it has of whatever is `None`.
pub struct Provisions {
    pub brand: Option<Brand>,
    pub address: Option<Address>,
    safe_modes: Option<Vec<SafeMode>>,
}

impl EventArguments {
    pub fn read(&self) -> Result<Provisions> {
        let address = self.board.as_ref().zip(self.token.as_ref()).map(|(url, token)| Address::new(url, token));
        Ok(Provisions {
            brand: self.brand.as_deref().map(Brand::read).transpose()?,
            address: address.transpose().map_err(|cause| anyhow!("--board: {cause}"))?,
            safe_modes: None,
        })
    }
}

pub fn run(arguments: &InstallArguments) -> Result<ExitCode> {
    let provisions = Provisions { safe_modes: arguments.safe.clone(), ..arguments.event.read()? };
    let beside = env::current_exe()?.with_file_name(APK_FILE);
    let apk = arguments.apk.clone().unwrap_or(if beside.exists() { beside } else { APK_FILE.into() });
    ensure!(
        apk.is_file(),
        "{}: there is no such APK. A release's archive has one, and `firn apk` builds one",
        apk.display()
    );
    let report =
        arguments.check.as_deref().map(|path| Output { path, kind: "a device report", signature: report::START });
    files::check_outputs(report.as_slice(), &[&apk])?;
    let adb = crate::programs::find_android_tool("adb").with_context(|| format!("it needs adb ({HOW_TO_GET_ADB})"))?;
    let devices = adb::find(&adb, &arguments.device, &arguments.event.package)?;
    let serials: Vec<_> = devices.iter().map(|device| &*device.serial).collect();
    ensure!(
        arguments.check.is_none() || devices.len() == 1,
        "--check takes one headset: add --device and one of {}",
        serials.join(", ")
    );

    on_each(&devices, &apk, &provisions)?;
    let Some(path) = &arguments.check else { return Ok(ExitCode::SUCCESS) };
    let report = check::play_a_round(&devices[0])?;
    files::write(path, &serde_json::to_vec(&report)?)?;
    println!("{}\nFor the frames' costs, run: firn report {}", report.describe(), path.display());
    Ok(if report.has_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Installs on the devices that are `chosen`, or else on every Quest.
pub fn on_headsets(adb: &Path, chosen: &[String], package: &str, apk: &Path, provisions: &Provisions) -> Result<()> {
    on_each(&adb::find(adb, chosen, package)?, apk, provisions)
}

/// One that fails does not hold up the rest.
fn on_each(devices: &[AdbDevice], apk: &Path, provisions: &Provisions) -> Result<()> {
    let mut failures = Vec::new();
    for device in devices {
        let attempt = || {
            device.check_state()?;
            update::install(device, &path::absolute(apk)?)?;
            provide(device, provisions)
        };
        match attempt() {
            Ok(()) => tracing::info!("installed on {}", device.serial),
            Err(cause) => failures.push(format!("not installed on {}: {cause:#}", device.serial)),
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}

fn provide(device: &AdbDevice, Provisions { brand, address, safe_modes }: &Provisions) -> Result<()> {
    device.make_folders()?;
    if let Some(brand) = brand {
        device.shell(&format!("rm -f {}/*", device.data(BRAND_FOLDER)))?;
        for (name, path) in &brand.files {
            device.push(path, &device.data(&format!("{BRAND_FOLDER}/{name}")))?;
        }
    }
    let modes = safe_modes.as_ref().map(|modes| modes.iter().map(|mode| mode.name() + "\n").collect());
    for (name, text) in [(ADDRESS_FILE, address.as_ref().map(Address::to_toml)), (SafeMode::FILE, modes)] {
        let Some(text) = text else { continue };
        let file = tempfile::NamedTempFile::new()?.into_temp_path();
        fs::write(&file, text)?;
        device.push(&file, &device.data(name))?;
    }
    // A new build starts with no failures held against it, not even that of being stopped just now.
    device.shell(&format!("rm -f {}", device.data(StartRecord::FILE)))?;
    device.open_to_game()
}

fn parse_package(text: &str) -> Result<String, String> {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphabetic())
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let is_id = text.contains('.') && text.split('.').all(is_word);
    is_id.then(|| text.into()).ok_or("write it as words joined by dots, such as com.example.hunt".into())
}
