//! Finding the programs that make an APK, on the path or in an Android SDK, and running them.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::ApkArguments;

pub const TARGET: &str = "aarch64-linux-android";
const DEBIAN_FRAMEWORK: &str = "/usr/share/android-framework-res/framework-res.apk";

pub struct Programs {
    pub cargo: PathBuf,
    pub clang: PathBuf,
    /// `clang` is the NDK's, and knows Android's libraries.
    pub has_ndk: bool,
    pub aapt2: PathBuf,
    pub framework: PathBuf,
    pub zipalign: PathBuf,
    pub apksigner: PathBuf,
    pub keytool: Option<PathBuf>,
    pub adb: Option<PathBuf>,
}

impl Programs {
    /// Finds the programs. Its error names all that are missing.
    pub fn find(arguments: &ApkArguments) -> Result<Self> {
        let sdk = folder_in(&["ANDROID_HOME", "ANDROID_SDK_ROOT"]);
        let in_sdk = |folder: &str| newest(&sdk.as_ref()?.join(folder));
        let ndk = folder_in(&["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]).or_else(|| in_sdk("ndk"));
        let ndk_clang =
            ndk.and_then(|ndk| which::which(newest(&ndk.join("toolchains/llvm/prebuilt"))?.join("bin/clang")).ok());
        let sdk_folders = [in_sdk("build-tools"), sdk.as_ref().map(|sdk| sdk.join("platform-tools"))];
        let find = |name: &str| {
            let in_sdk = sdk_folders.iter().flatten().find_map(|folder| which::which(folder.join(name)).ok());
            in_sdk.or_else(|| which::which(name).ok())
        };
        let frameworks =
            [in_sdk("platforms").map(|platform| platform.join("android.jar")), Some(DEBIAN_FRAMEWORK.into())];

        let mut missing = Vec::new();
        let mut need = |name: &str, found: Option<PathBuf>, how: &str| {
            missing.extend(found.is_none().then(|| format!("{name} ({how})")));
            found.unwrap_or_default()
        };
        let from_sdk = |package: &str| format!("apt install {package}, or set ANDROID_HOME to an Android SDK");
        let from_ndk = |package: &str| format!("apt install {package}, or set ANDROID_NDK_HOME to an NDK");
        need("Rust's library for Android", rust_library(), &format!("rustup target add {TARGET}"));
        if ndk_clang.is_none() {
            need("ld.lld", find("ld.lld"), &from_ndk("lld"));
        }
        let programs = Self {
            cargo: need("cargo", find("cargo"), "see https://rustup.rs"),
            has_ndk: ndk_clang.is_some(),
            clang: need("clang", ndk_clang.or_else(|| find("clang")), &from_ndk("clang")),
            aapt2: need("aapt2", find("aapt2"), &from_sdk("aapt")),
            framework: need(
                "Android's resources",
                frameworks.into_iter().flatten().find(|file| file.exists()),
                &from_sdk("android-framework-res"),
            ),
            zipalign: need("zipalign", find("zipalign"), &from_sdk("zipalign")),
            apksigner: need("apksigner", find("apksigner"), &from_sdk("apksigner")),
            keytool: arguments
                .keystore
                .is_none()
                .then(|| need("keytool", find("keytool"), "apt install default-jre-headless, or any Java")),
            adb: arguments.install.then(|| need("adb", find("adb"), &from_sdk("adb"))),
        };
        ensure!(missing.is_empty(), "building an APK needs {}", missing.join("; "));
        Ok(programs)
    }
}

/// Returns its standard output. If it fails, the error has all that it said.
pub fn run(command: &mut Command) -> Result<String> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let output = command.output().with_context(|| format!("starting {name}"))?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    // Java follows its message with a stack trace.
    let said: Vec<_> = errors.lines().chain(out.lines()).filter(|line| !line.starts_with('\t')).collect();
    ensure!(output.status.success(), "{name} failed: {}", said.join(" "));
    Ok(out)
}

fn rust_library() -> Option<PathBuf> {
    let folder = run(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET])).ok()?;
    Some(PathBuf::from(folder.trim())).filter(|folder| folder.exists())
}

fn folder_in(variables: &[&str]) -> Option<PathBuf> {
    variables.iter().filter_map(env::var_os).map(PathBuf::from).find(|folder| folder.is_dir())
}

/// Returns the entry whose name has the highest version in it.
fn newest(folder: &Path) -> Option<PathBuf> {
    let version = |entry: &std::fs::DirEntry| -> Vec<u32> {
        let name = entry.file_name();
        name.to_string_lossy()
            .split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|part| part.parse().ok())
            .collect()
    };
    Some(folder.read_dir().ok()?.flatten().max_by_key(version)?.path())
}
