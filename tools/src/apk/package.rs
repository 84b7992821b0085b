//! Putting the manifest, the icon, the libraries and the event's files into one aligned archive.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use hohohunt_event::brand::Brand;
use hohohunt_event::{ADDRESS_FILE, Address};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::programs::Programs;
use super::{ApkArguments, compile, icon, loader};
use crate::programs::run;

const MANIFEST: &str = include_str!("../../android/AndroidManifest.xml");
const ICON: &str = "res/mipmap-xxxhdpi/icon.png";
const SPLASH: &str = "vr_splash.png";
const LINK: &str = "link --warn-manifest-validation --compile-sdk-version-code 34 --compile-sdk-version-name 14 \
--manifest AndroidManifest.xml -o linked.apk icon.zip -I";

pub struct ApkContents {
    pub game: Vec<u8>,
    pub loader: Option<Vec<u8>>,
    pub loader_licences: Option<String>,
    pub brand: Brand,
    pub address: Option<Address>,
}

pub fn assemble(arguments: &ApkArguments, contents: &ApkContents, programs: &Programs, work: &Path) -> Result<PathBuf> {
    fs::write(work.join("AndroidManifest.xml"), manifest(arguments, &contents.brand.title))?;
    icon::of(&contents.brand).save(work.join(ICON))?;
    run(Command::new(&programs.aapt2).current_dir(work).args(["compile", "--dir", "res", "-o", "icon.zip"]))?;
    run(Command::new(&programs.aapt2).current_dir(work).args(LINK.split(' ')).arg(&programs.framework))?;

    let mut apk = ZipWriter::new_append(File::options().read(true).write(true).open(work.join("linked.apk"))?)?;
    let mut add = |folder: &str, name: &str, bytes: &[u8]| -> Result<()> {
        apk.start_file(format!("{folder}/{name}"), SimpleFileOptions::default())?;
        Ok(apk.write_all(bytes)?)
    };
    add("lib/arm64-v8a", compile::LIBRARY, &contents.game)?;
    if let Some(library) = &contents.loader {
        add("lib/arm64-v8a", loader::LIBRARY, library)?;
    }
    if let Some(text) = &contents.loader_licences {
        add("META-INF", "openxr-loader-licences.txt", text.as_bytes())?;
    }
    // A Quest shows this from the launch until the first frame.
    if !contents.brand.files.contains_key(SPLASH) {
        add("assets", SPLASH, &fs::read(work.join(ICON))?)?;
    }
    if let Some(address) = &contents.address {
        add("assets", ADDRESS_FILE, address.to_toml().as_bytes())?;
    }
    for (name, path) in &contents.brand.files {
        add("assets", name, &fs::read(path)?)?;
    }
    apk.finish()?;

    run(Command::new(&programs.zipalign).current_dir(work).args(["-p", "4", "linked.apk", "aligned.apk"]))?;
    Ok(work.join("aligned.apk"))
}

fn manifest(arguments: &ApkArguments, title: &str) -> String {
    // To aapt2, a backslash escapes, and a leading @ or ? names a resource.
    let title = title.replace('\\', "\\\\").replace('@', "\\@").replace('?', "\\?");
    MANIFEST
        .replace("{package}", &arguments.event.package)
        .replace("{debuggable}", if arguments.debuggable { r#" android:debuggable="true""# } else { "" })
        .replace("{version_code}", &arguments.version_code.to_string())
        .replace("{version}", env!("CARGO_PKG_VERSION"))
        .replace("{title}", &html_escape::encode_double_quoted_attribute(&title))
}
