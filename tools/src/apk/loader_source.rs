//! Building Khronos's OpenXR loader from its source, which the openxr-sys crate holds and `Cargo.lock` pins.
//!
//! With no NDK, zig supplies a C++ library and musl's headers. On arm64, the little that the loader uses of those is
//! laid out as it is on Android, and each name that it imports is checked against `tools/android/symbols.txt`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::Object;
use serde_json::Value;

use super::compile::{BUILD_FOLDER, CLANG_TARGET, android_symbols, make_stubs};
use super::loader::LIBRARY;
use super::programs::{DEBIAN_JNI_FOLDER, Programs, TARGET};
use super::turn;
use crate::programs::run;

const SOURCE_FOLDERS: [&str; 5] =
    ["loader", "common", "external/jnipp", "external/android-jni-wrappers/wrap", "external/jsoncpp/src/lib_json"];
const FLAGS: &str = "-std=c++17 -O1 -shared -fPIC -s -w -DXR_OS_ANDROID -DXR_USE_PLATFORM_ANDROID -DXRAPI_DLL_EXPORT \
-I../include -I. -Icommon -Iloader -Iexternal/jnipp -Iexternal/android-jni-wrappers -Iexternal/jsoncpp/include \
-Wl,--version-script=loader/openxr-loader.map -Wl,-soname,libopenxr_loader.so -Wl,-z,max-page-size=16384";
/// The loader includes these, but uses nothing from them that `android/asset_manager.h` does not declare.
const UNUSED_HEADERS: [&str; 5] = [
    "android/asset_manager_jni.h",
    "android/native_window.h",
    "android/native_window_jni.h",
    "android/window.h",
    "EGL/egl.h",
];
const LICENCES: [&str; 4] =
    ["LICENSES/Apache-2.0.txt", "LICENSES/BSL-1.0.txt", "src/external/jnipp/LICENSE", "src/external/jsoncpp/LICENSE"];
const NOTICE: &str = "libopenxr_loader.so is built from the OpenXR SDK, copyright The Khronos Group Inc., under the Apache \
License 2.0. It holds Collabora's android-jni-wrappers (Boost Software License), jnipp and JsonCpp, and LLVM's C++ library \
(Apache License 2.0 with LLVM exceptions). Their licences follow.\n";

pub struct BuiltLoader {
    pub library: Vec<u8>,
    pub licences: String,
}

pub fn build(checkout: &Path, programs: &Programs) -> Result<BuiltLoader> {
    let sdk = find_sdk(checkout, programs)?;
    let folder = checkout.join(BUILD_FOLDER).join("loader");
    let _turn = turn::wait_for(&folder)?;
    let mut compiler = match &programs.zig {
        Some(zig) => zig_for_android(zig, checkout, &folder, programs)?,
        None => {
            let mut clang = Command::new(&programs.clang);
            clang.args(["--driver-mode=g++", CLANG_TARGET, "-static-libstdc++", "-Wl,-z,defs", "-llog", "-landroid"]);
            clang
        }
    };
    compiler.current_dir(sdk.join("src")).args(FLAGS.split(' ')).arg("-o").arg(folder.join(LIBRARY));
    for name in SOURCE_FOLDERS {
        let mut files: Vec<_> = sdk.join("src").join(name).read_dir()?.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "cpp"));
        files.sort();
        compiler.args(files);
    }
    tracing::info!("building OpenXR's loader, which takes a few minutes the first time");
    run(compiler.args(["-x", "c++", "xr_generated_dispatch_table_core.c"])).context("building OpenXR's loader")?;

    let library = fs::read(folder.join(LIBRARY))?;
    if programs.zig.is_some() {
        check_imports(&library)?;
    }
    let texts = LICENCES.iter().map(|name| Ok(format!("\n{}", fs::read_to_string(sdk.join(name))?)));
    Ok(BuiltLoader { library, licences: NOTICE.to_owned() + &texts.collect::<Result<String>>()? })
}

fn find_sdk(checkout: &Path, programs: &Programs) -> Result<PathBuf> {
    let flags = ["metadata", "--locked", "--format-version", "1", "--filter-platform", TARGET];
    let metadata: Value = run(Command::new(&programs.cargo).current_dir(checkout).args(flags))?.parse()?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == "openxr-sys");
    let manifest = package.and_then(|package| package["manifest_path"].as_str()).context("cargo has no openxr-sys")?;
    Ok(Path::new(manifest).with_file_name("OpenXR-SDK"))
}

fn zig_for_android(zig: &Path, checkout: &Path, folder: &Path, programs: &Programs) -> Result<Command> {
    for name in UNUSED_HEADERS {
        firn_engine::files::write(&folder.join(name), b"#include <android/asset_manager.h>\n")?;
    }
    let stubs = folder.join("stubs");
    make_stubs(&stubs, &programs.clang)?;
    let ours = checkout.join("tools/android/loader");
    let mut zig = Command::new(zig);
    zig.args(["c++", "-target", "aarch64-linux-musl", "-include"])
        .arg(ours.join("prelude.h"))
        .arg(ours.join("bionic.cpp"));
    for headers in [&ours, folder, Path::new(DEBIAN_JNI_FOLDER)] {
        zig.arg("-I").arg(headers);
    }
    zig.arg("-Wl,--no-as-needed")
        .args(["libandroid.so", "liblog.so", "libdl.so", "libm.so"].map(|name| stubs.join(name)));
    Ok(zig)
}

fn check_imports(library: &[u8]) -> Result<()> {
    let imports = object::File::parse(library)?.imports()?;
    let names = imports.iter().map(|import| String::from_utf8_lossy(import.name()));
    let strangers: Vec<_> = names.filter(|name| !android_symbols().any(|(_, known)| known == name)).collect();
    ensure!(
        strangers.is_empty(),
        "this zig's loader needs {}, which Android may lack. Use zig 0.15, or give --loader",
        strangers.join(", ")
    );
    Ok(())
}
