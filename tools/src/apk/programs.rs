//! Finding the programs that make an APK, on the path or in an Android SDK.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::ApkArguments;
use crate::install::HOW_TO_GET_ADB;
use crate::programs::{find_android_tool as find, folder_in, newest, newest_in_sdk, run};

pub const TARGET: &str = "aarch64-linux-android";
pub const DEBIAN_JNI_FOLDER: &str = "/usr/include/android/nativehelper";
const DEBIAN_FRAMEWORK: &str = "/usr/share/android-framework-res/framework-res.apk";

pub struct Programs {
    pub cargo: PathBuf,
    pub clang: PathBuf,
    /// `clang` is the NDK's, and knows Android's libraries.
    pub has_ndk: bool,
    /// It is wanted only to build the loader with no NDK.
    pub zig: Option<PathBuf>,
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
        let ndk = folder_in(&["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT"]).or_else(|| newest_in_sdk("ndk"));
        let ndk_clang =
            ndk.and_then(|ndk| which::which(newest(&ndk.join("toolchains/llvm/prebuilt"))?.join("bin/clang")).ok());
        let frameworks =
            [newest_in_sdk("platforms").map(|platform| platform.join("android.jar")), Some(DEBIAN_FRAMEWORK.into())];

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
        let builds_loader_alone = ndk_clang.is_none() && arguments.loader.is_none() && !arguments.without_loader;
        let zig = builds_loader_alone.then(|| {
            need(
                "jni.h",
                Some(DEBIAN_JNI_FOLDER.into()).filter(|folder: &PathBuf| folder.exists()),
                &from_ndk("android-libnativehelper-dev"),
            );
            need("zig 0.15", find("zig"), "to build OpenXR's loader: see https://ziglang.org, or give --loader")
        });
        let programs = Self {
            zig,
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
            adb: arguments.install.then(|| need("adb", find("adb"), HOW_TO_GET_ADB)),
        };
        ensure!(missing.is_empty(), "building an APK needs {}", missing.join("; "));
        Ok(programs)
    }
}

fn rust_library() -> Option<PathBuf> {
    let folder = run(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET])).ok()?;
    Some(PathBuf::from(folder.trim())).filter(|folder| folder.exists())
}
