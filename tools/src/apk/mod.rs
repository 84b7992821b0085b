//! `firn apk`: Ho-Ho Hunt, built, packed and signed for a Quest.

mod compile;
mod icon;
mod loader;
mod loader_source;
mod package;
mod programs;
mod sign;
mod turn;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use firn_engine::files::{self, Output};
use programs::Programs;

use crate::install::{self, APK_FILE, EventArguments};

const MAX_APK_MEGABYTES: u64 = 1024;

#[derive(clap::Args)]
pub struct ApkArguments {
    /// The APK to write
    #[arg(long, value_name = "FILE", default_value = APK_FILE)]
    out: PathBuf,
    /// Khronos's OpenXR loader for Android: its AAR, or the arm64 libopenxr_loader.so in that [default: built from its source]
    #[arg(long, value_name = "FILE")]
    loader: Option<PathBuf>,
    /// Build with no loader, for inspection. The result will not start
    #[arg(long, conflicts_with_all = ["loader", "install"])]
    without_loader: bool,
    #[command(flatten)]
    event: EventArguments,
    /// Sign with this release keystore. Its password is asked for, or read from FIRN_KEYSTORE_PASSWORD [default: a debug key]
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
    /// Which of the keystore's keys, if it has several
    #[arg(long, value_name = "NAME", requires = "keystore")]
    key_alias: Option<String>,
    /// Let a debugger or a graphics profiler attach. A store refuses such a build
    #[arg(long)]
    debuggable: bool,
    /// A store wants a higher one for each upload
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=2_100_000_000))]
    version_code: u32,
    /// Then install it on every Quest that adb sees, keeping the rounds that each holds
    #[arg(long)]
    install: bool,
    /// Install only on this device, as `adb devices` names it. Give it once for each
    #[arg(long, value_name = "SERIAL", requires = "install")]
    device: Vec<String>,
}

pub fn run(arguments: &ApkArguments) -> Result<()> {
    // All that can be refused comes before the minutes of building.
    let given_loader = arguments.loader.as_deref().map(loader::read).transpose()?;
    let provisions = arguments.event.read()?;
    let brand = provisions.brand.clone().unwrap_or_default();
    let inputs: Vec<&Path> =
        arguments.loader.iter().chain(&arguments.keystore).chain(brand.files.values()).map(PathBuf::as_path).collect();
    files::check_outputs(&[Output { path: &arguments.out, kind: "an APK", signature: b"PK" }], &inputs)?;
    let checkout = compile::find_checkout()?;
    let programs = Programs::find(arguments)?;
    let key = sign::SigningKey::find(arguments, &programs)?;

    let (loader, loader_licences) = if given_loader.is_none() && !arguments.without_loader {
        let built = loader_source::build(&checkout, &programs)?;
        (Some(built.library), Some(built.licences))
    } else {
        (given_loader, None)
    };
    let game = compile::game(&checkout, &programs)?;
    let work = tempfile::tempdir().context("making a folder to work in")?;
    crate::private::restrict(work.path())?;
    let contents = package::ApkContents { game, loader, loader_licences, brand, address: provisions.address.clone() };
    let aligned = package::assemble(arguments, &contents, &programs, work.path())?;
    let signed = key.sign(&aligned, &programs)?;
    let apk = files::read(&signed, MAX_APK_MEGABYTES)?;
    if contents.address.is_some() {
        crate::private::create(&arguments.out).with_context(|| arguments.out.display().to_string())?;
    }
    files::write(&arguments.out, &apk)?;
    println!("{}", arguments.out.display());
    if arguments.without_loader {
        tracing::warn!("this APK has no OpenXR loader, so it will not start on a headset");
    }
    let Some(adb) = &programs.adb else { return Ok(()) };
    // What was pushed to a headset wins over what is packed, so the new brand and board are pushed too.
    install::on_headsets(adb, &arguments.device, &arguments.event.package, &arguments.out, &provisions)
}
