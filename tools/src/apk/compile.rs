//! Cross-building the game's library, with the NDK or with stand-ins for Android's libraries.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::programs::{Programs, TARGET};
use super::turn;
use crate::programs::run;

pub const LIBRARY: &str = "libgame_hohohunt.so";
/// API 32 is the manifest's minimum.
pub const CLANG_TARGET: &str = "--target=aarch64-linux-android32";
pub const BUILD_FOLDER: &str = "target/quest";
const SYMBOLS: &str = include_str!("../../android/symbols.txt");

pub fn find_checkout() -> Result<PathBuf> {
    let here = env::current_dir()?;
    let checkout = here.ancestors().find(|folder| folder.join("game_hohohunt/Cargo.toml").exists());
    checkout
        .map(Path::to_owned)
        .context("`firn apk` builds the game from its source, so run it inside a checkout of Firn")
}

pub fn game(checkout: &Path, programs: &Programs) -> Result<Vec<u8>> {
    let build = checkout.join(BUILD_FOLDER);
    let _turn = turn::wait_for(&build)?;
    // With `defs`, a name that Android lacks fails here, and not on the headset.
    let mut link = vec![CLANG_TARGET.into(), "-Wl,-z,max-page-size=16384,-z,defs".to_owned()];
    if programs.has_ndk {
        tracing::info!("linking with the NDK's {}", programs.clang.display());
    } else {
        let stubs = build.join("stubs");
        make_stubs(&stubs, &programs.clang).with_context(|| stubs.display().to_string())?;
        link.extend(["-fuse-ld=lld".into(), "-nostdlib".into(), format!("-L{}", stubs.display())]);
    }
    let mut cargo = Command::new(&programs.cargo);
    cargo.current_dir(checkout).env("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", &programs.clang);
    cargo
        .args("rustc --release --locked --package game_hohohunt --lib --crate-type cdylib --features sound".split(' '));
    cargo.args(["--target", TARGET, "--target-dir"]).arg(&build).args(["--", "-Cstrip=symbols"]);
    let status = cargo.args(link.iter().map(|flag| format!("-Clink-arg={flag}"))).status().context("starting cargo")?;
    ensure!(status.success(), "the game did not build for Android");
    let library = build.join(TARGET).join("release").join(LIBRARY);
    fs::read(&library).with_context(|| library.display().to_string())
}

/// Returns each name that Android is known to have, after its library.
pub fn android_symbols() -> impl Iterator<Item = (&'static str, &'static str)> {
    SYMBOLS.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

/// Makes libraries that export Android's names and do nothing. They are linked against, and never shipped.
pub fn make_stubs(folder: &Path, clang: &Path) -> Result<()> {
    let mut sources = BTreeMap::<_, String>::new();
    for (library, name) in android_symbols() {
        *sources.entry(library).or_default() += &format!(".globl {name}\n.type {name}, %function\n{name}: ret\n");
    }
    fs::create_dir_all(folder)?;
    // Rust asks for it, but Android's libc has had the unwinder since API 30.
    fs::write(folder.join("libunwind.a"), "!<arch>\n")?;
    for (library, source) in sources {
        fs::write(folder.join("stub.s"), source)?;
        let flags = [CLANG_TARGET, "-fuse-ld=lld", "-nostdlib", "-shared", "stub.s", "-o", library];
        run(Command::new(clang).current_dir(folder).args(flags).arg(format!("-Wl,-soname,{library}")))?;
    }
    Ok(())
}
