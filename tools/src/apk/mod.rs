//! `firn apk`: Ho-Ho Hunt, built, packed and signed for a Quest.

mod compile;
mod icon;
mod install;
mod loader;
mod package;
mod programs;
mod sign;
mod turn;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use firn_engine::files::{self, Output};
use hohohunt_event::Address;
use hohohunt_event::brand::Brand;
use programs::Programs;

const MAX_APK_MEGABYTES: u64 = 1024;

#[derive(clap::Args)]
pub struct ApkArguments {
    /// The APK to write
    #[arg(long, value_name = "FILE", default_value = "hohohunt.apk")]
    out: PathBuf,
    /// Khronos's OpenXR loader for Android: its AAR, or the arm64 libopenxr_loader.so in that
    #[arg(long, value_name = "FILE")]
    loader: Option<PathBuf>,
    /// Build with no loader, for inspection. The result will not start
    #[arg(long, conflicts_with_all = ["loader", "install"])]
    without_loader: bool,
    /// A sponsor's folder, with its brand.toml
    #[arg(long, value_name = "DIR")]
    brand: Option<PathBuf>,
    /// The address that `firn board` printed
    #[arg(long, value_name = "URL", requires = "token")]
    board: Option<String>,
    /// The token that `firn board` printed
    #[arg(long, requires = "board")]
    token: Option<String>,
    /// Sign with this release keystore. Its password is asked for, or read from FIRN_KEYSTORE_PASSWORD [default: a debug key]
    #[arg(long, value_name = "FILE")]
    keystore: Option<PathBuf>,
    /// Which of the keystore's keys, if it has several
    #[arg(long, value_name = "NAME", requires = "keystore")]
    key_alias: Option<String>,
    /// The application's id. Another id installs beside this one, with scores of its own
    #[arg(long, value_name = "ID", default_value = "org.firn.hohohunt", value_parser = parse_package)]
    package: String,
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
    ensure!(arguments.loader.is_some() || arguments.without_loader, "give --loader FILE. {}", loader::WHERE_FROM);
    let loader = arguments.loader.as_deref().map(loader::read).transpose()?;
    let brand = arguments.brand.as_deref().map(Brand::read).transpose()?.unwrap_or_default();
    let address = arguments.board.as_ref().zip(arguments.token.as_ref()).map(|(url, token)| Address::new(url, token));
    let address = address.transpose().map_err(|cause| anyhow!("--board: {cause}"))?;
    let inputs: Vec<&Path> =
        arguments.loader.iter().chain(&arguments.keystore).chain(brand.files.values()).map(PathBuf::as_path).collect();
    files::check_outputs(&[Output { path: &arguments.out, kind: "an APK", signature: b"PK" }], &inputs)?;
    let checkout = compile::find_checkout()?;
    let programs = Programs::find(arguments)?;
    let key = sign::SigningKey::find(arguments, &programs)?;

    let game = compile::game(&checkout, &programs)?;
    let work = tempfile::tempdir().context("making a folder to work in")?;
    crate::private::restrict(work.path())?;
    let contents = package::ApkContents { game, loader, brand, address };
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
    programs.adb.as_ref().map_or(Ok(()), |adb| install::on_headsets(adb, arguments))
}

fn parse_package(text: &str) -> Result<String, String> {
    let is_word = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphabetic())
            && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let is_id = text.contains('.') && text.split('.').all(is_word);
    is_id.then(|| text.into()).ok_or("write it as words joined by dots, such as com.example.hunt".into())
}
