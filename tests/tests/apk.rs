//! The real game, cross-built and packed. `tools/test-apk` runs this, with a toolchain that can build for Android.

#[allow(dead_code, reason = "it serves the other tests too")]
#[path = "../src/rig.rs"]
mod rig;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::{Architecture, Object, ObjectSegment, ObjectSymbol};
use rig::{command, in_repo, refuses, succeeds};

fn firn_apk(folder: &Path) -> Command {
    let mut firn = command("firn");
    let toolchain = std::env::var("FIRN_ANDROID_TOOLCHAIN").unwrap_or_default();
    firn.env("PATH", format!("{}:{toolchain}:{}", folder.display(), std::env::var("PATH").unwrap()));
    firn.env_remove("RUSTC").args(["apk", "--out"]).arg(folder.join("game.apk"));
    firn
}

fn entry(apk: &Path, name: &str) -> Option<Vec<u8>> {
    let mut apk = zip::ZipArchive::new(File::open(apk).unwrap()).unwrap();
    let mut bytes = Vec::new();
    apk.by_name(name).ok()?.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

fn says(program: &str, flags: &str, file: &Path) -> String {
    succeeds(Command::new(program).args(flags.split(' ')).arg(file)).0
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts.iter() {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
}

/// Builds an arm64 library that exports one name.
fn library(folder: &Path, name: &str) -> PathBuf {
    fs::write(folder.join("one.s"), format!(".globl {name}\n.type {name}, %function\n{name}: ret\n")).unwrap();
    let flags = "--target=aarch64-linux-android32 -fuse-ld=lld -nostdlib -shared one.s -o";
    succeeds(Command::new("clang").current_dir(folder).args(flags.split(' ')).arg(name));
    folder.join(name)
}

#[test]
fn the_apk_is_signed_aligned_and_small_and_imports_only_what_android_has() {
    let folder = tempfile::tempdir().unwrap();
    let apk = folder.path().join("game.apk");
    let warnings = succeeds(firn_apk(folder.path()).args(["--without-loader", "--debuggable"])).1;
    assert!(warnings.contains("will not start"), "{warnings}");
    assert!(entry(&apk, "lib/arm64-v8a/libopenxr_loader.so").is_none());
    assert_has(&says("aapt2", "dump badging", &apk), &["application-debuggable"]);
    let warnings = succeeds(&mut firn_apk(folder.path())).1;
    assert!(!warnings.contains("warning:"), "{warnings}");
    println!("The APK is {} bytes", fs::metadata(&apk).unwrap().len());
    assert!(fs::metadata(&apk).unwrap().len() < 15_000_000);
    assert_has(&says("apksigner", "verify -v --min-sdk-version 24", &apk), &["(APK Signature Scheme v2): true"]);
    says("zipalign", "-c -p 4", &apk);

    let badging = says("aapt2", "dump badging", &apk);
    assert_has(
        &badging,
        &[
            "name='org.firn.hohohunt'",
            concat!("versionName='", env!("CARGO_PKG_VERSION")),
            "label='Ho-Ho Hunt' icon='res/",
            "sdkVersion:'32'",
            "native-code: 'arm64-v8a'",
        ],
    );
    let permissions: Vec<_> = badging.lines().filter_map(|line| line.strip_prefix("uses-permission: name=")).collect();
    assert_eq!(
        permissions,
        [
            "'org.khronos.openxr.permission.OPENXR'",
            "'org.khronos.openxr.permission.OPENXR_SYSTEM'",
            "'android.permission.INTERNET'"
        ]
    );
    let manifest = says("aapt2", "dump xmltree --file AndroidManifest.xml", &apk);
    assert_has(
        &manifest,
        &[
            "\"game_hohohunt\"",
            "quest2|questpro|quest3",
            "vr.headtracking",
            "category.VR",
            "IMMERSIVE_HMD",
            "com.oculus.ossplash",
            "android.app.NativeActivity",
        ],
    );
    assert!(!manifest.contains("debuggable"));
    assert!(entry(&apk, "assets/vr_splash.png").is_some());
    assert_has(&String::from_utf8(entry(&apk, "META-INF/openxr-loader-licences.txt").unwrap()).unwrap(), &["JsonCpp"]);

    let game = entry(&apk, "lib/arm64-v8a/libgame_hohohunt.so").unwrap();
    let game = object::File::parse(&*game).unwrap();
    let allowed = fs::read_to_string(in_repo("tools/android/symbols.txt")).unwrap();
    assert!(game.architecture() == Architecture::Aarch64);
    assert!(game.segments().count() > 1);
    assert!(game.segments().all(|segment| segment.align() == 16384));
    let names = |are_imports: bool| -> Vec<_> {
        game.dynamic_symbols()
            .filter(|symbol| symbol.is_undefined() == are_imports)
            .map(|symbol| symbol.name().unwrap())
            .collect()
    };
    assert!(["ANativeActivity_onCreate", "android_main"].iter().all(|name| names(false).contains(name)));
    assert!(["AAudioStream_requestStart", "connect", "fsync"].iter().all(|name| names(true).contains(name)));
    let strangers: Vec<_> =
        names(true).into_iter().filter(|name| !allowed.contains(&format!(".so {name}\n"))).collect();
    assert_eq!(strangers, [""; 0]);
}

#[test]
fn an_event_build_has_the_loader_brand_and_board_and_is_signed_for_release_and_installed() {
    let work = tempfile::tempdir().unwrap();
    let folder = work.path();
    let apk = work.path().join("game.apk");
    let loader = fs::read(library(folder, "xrGetInstanceProcAddr")).unwrap();
    let mut aar = zip::ZipWriter::new(File::create(folder.join("loader.aar")).unwrap());
    aar.start_file("jni/arm64-v8a/libopenxr_loader.so", zip::write::SimpleFileOptions::default()).unwrap();
    aar.write_all(&loader).and_then(|()| Ok(aar.finish()?)).unwrap();
    fs::copy(in_repo("game_hohohunt/example-brand/logo.png"), folder.join("logo.png")).unwrap();
    fs::write(folder.join("brand.toml"), "title = '''@Zoë's <\"Dig\"> & \\n?'''\nlogo = 'logo.png'").unwrap();
    says(
        "keytool",
        "-genkeypair -alias ours -keyalg RSA -dname CN=Sponsor -storepass sesame-9 -keystore",
        &folder.join("release.jks"),
    );
    let adb = "#!/bin/sh\necho \"$@\" >>\"$0.log\"\n[ $1 = devices ] || case $4 in if*) exec echo yes ;; *) exec echo Oculus ;; esac\nprintf 'List of devices attached\\nONE\\tdevice\\nTWO\\tunauthorized\\nTHREE\\tdevice\\n'\n";
    fs::write(folder.join("adb"), adb)
        .and_then(|()| fs::set_permissions(folder.join("adb"), PermissionsExt::from_mode(0o755)))
        .unwrap();

    let mut firn = firn_apk(folder);
    firn.args("--board 192.0.2.1:8024 --token ACDE --install --brand".split(' '))
        .arg(folder)
        .env_remove("ANDROID_HOME")
        .env_remove("ANDROID_SDK_ROOT");
    firn.arg("--loader").arg(folder.join("loader.aar")).arg("--keystore").arg(folder.join("release.jks"));
    refuses(&mut firn, &["FIRN_KEYSTORE_PASSWORD"]);
    refuses(firn.env("FIRN_KEYSTORE_PASSWORD", "guess"), &["password"]);
    assert!(!apk.exists());
    let errors = String::from_utf8(firn.env("FIRN_KEYSTORE_PASSWORD", "sesame-9").output().unwrap().stderr).unwrap();
    assert_has(&errors, &["installed on THREE", "error: not installed on TWO: it is unauthorized"]);
    assert_eq!(
        fs::read_to_string(folder.join("adb.log")).unwrap().matches(&format!("install -r {}", apk.display())).count(),
        2
    );

    assert_has(&says("apksigner", "verify --print-certs", &apk), &["CN=Sponsor"]);
    assert_has(&says("aapt2", "dump badging", &apk), &[r#"application-label:'@Zoë's <\"Dig\"> & \\n?'"#]);
    assert_eq!(entry(&apk, "lib/arm64-v8a/libopenxr_loader.so"), Some(loader));
    assert_has(
        &String::from_utf8(entry(&apk, "assets/board.toml").unwrap()).unwrap(),
        &["http://192.0.2.1:8024", "ACDE"],
    );
    for name in ["brand.toml", "logo.png"] {
        assert_eq!(entry(&apk, &format!("assets/{name}")), fs::read(folder.join(name)).ok());
    }
}

#[test]
fn what_is_missing_or_wrong_is_named_before_anything_is_built() {
    let work = tempfile::tempdir().unwrap();
    let folder = work.path();
    let firn = || firn_apk(work.path());
    refuses(firn().env("PATH", folder), &["zig", "--loader"]);
    refuses(firn().arg("--loader").arg(in_repo("LICENSE")), &["LICENSE", "neither"]);
    refuses(firn().args(["--loader", "/bin/sh"]), &["built for"]);
    refuses(firn().arg("--loader").arg(library(folder, "other")), &["not an OpenXR loader"]);
    refuses(firn().arg("--without-loader").current_dir(folder), &["checkout"]);
    let mut bare = firn();
    bare.arg("--loader").arg(library(folder, "xrGetInstanceProcAddr")).arg("--install").env_clear().env("PATH", folder);
    refuses(
        &mut bare,
        &[
            "rustup target add",
            "install clang",
            "install lld",
            "install aapt",
            "install zipalign",
            "install apksigner",
            "keytool",
            "install adb",
        ],
    );
}

/// Takes the APK through one life under emulation, and returns Android's log.
fn live(apk: &Path, data: &Path) -> String {
    let mut droid = Command::new(in_repo("tools/xr-runtime"));
    let output = droid.arg("run").arg(in_repo("tools/droid/run")).arg(apk).arg(data).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    println!("{log}");
    assert!(output.status.success());
    log
}

#[test]
fn under_emulation_it_starts_draws_pauses_resumes_stops_and_starts_again() {
    let work = tempfile::tempdir().unwrap();
    let apk = work.path().join("game.apk");
    succeeds(firn_apk(work.path()).arg("--brand").arg(in_repo("game_hohohunt/example-brand")));
    let data = work.path().join("external");
    let start = || serde_json::from_slice::<serde_json::Value>(&fs::read(data.join("start.json")).unwrap()).unwrap();

    let log = live(&apk, work.path());
    let steps = [
        "broker: found",
        "runtime: instance made",
        "runtime: performance level 50",
        "droid: first picture",
        "frames of a tracked picture",
        "droid: game drawn",
        "runtime: session ended",
        "runtime: session begun again",
        "droid: drawn again",
        "droid: destroying",
    ];
    let places = steps.map(|step| log.find(step).unwrap_or_else(|| panic!("{step} never happened")));
    assert!(places.is_sorted(), "{places:?}");
    assert_has(&log, &["droid: battery read", "aaudio: started"]);
    assert_eq!(start()["outcome"], "ended");
    assert!(data.join("brand").is_dir());
    let logo = fs::read(in_repo("game_hohohunt/example-brand/logo.png")).ok();
    assert_eq!(fs::read(work.path().join("internal/assets/logo.png")).ok(), logo);

    fs::write(data.join("check"), "").unwrap();
    assert_has(&live(&apk, work.path()), &["droid: drawn again", "gifts_found"]);
    assert_eq!([&start()["outcome"], &start()["failed_starts"]], [&serde_json::json!("ended"), &serde_json::json!(0)]);
    assert_has(&succeeds(command("firn").arg("report").arg(data.join("check.capture"))).0, &["scene"]);

    // A brand that was pushed wins over the packed one, so a bad one ends the game, which must close its own activity.
    fs::write(data.join("brand/brand.toml"), "title = 7").unwrap();
    let mut droid = Command::new(in_repo("tools/xr-runtime"));
    let output = droid.arg("run").arg(in_repo("tools/droid/run")).arg(&apk).arg(work.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stderr), &["brand.toml", "droid: finished by the game"]);
    assert_eq!(start()["outcome"], "refused");
}
