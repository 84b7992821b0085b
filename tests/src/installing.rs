//! What `firn apk` and `firn install` do with keys and headsets. Scripts stand in for the compiler, Android's tools and adb.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use hohohunt_event::Address;
use hohohunt_event::brand::Brand;
use tempfile::TempDir;

use crate::rig::{built, command, in_repo, refuses, succeeds};

const PACKAGE: &str = "org.firn.hohohunt";
const RECORDS: &str = "sdcard/Android/data/org.firn.hohohunt/files/records.jsonl";

/// An "APK" is `PK` and then the key that signed it. Each device is a folder, which adb treats as Android would.
const STAND_INS: [(&str, &str); 9] = [
    ("rustc", "echo /"),
    ("ld.lld", ""),
    ("clang", ""),
    ("cargo", "cd target/quest; mkdir -p aarch64-linux-android/release; touch $_/libgame_hohohunt.so"),
    ("aapt2", r"{ printf 'PK\5\6'; head -c 18 /dev/zero; } >linked.apk"),
    ("zipalign", "cp linked.apk aligned.apk"),
    ("keytool", r#"umask 022; echo $XDG_DATA_HOME >"${@: -1}""#),
    ("apksigner", r#"[ $1 = verify ] || { printf PK; cat "$7"; } >"$9""#),
    (
        "adb",
        r#"cd $DEVICES
        if [ $1 = devices ]; then for serial in *; do printf '%s\t%s\n' $serial $(cat $serial/state); done; exit; fi
        cd $2; here=$PWD
        case $3 in
        install)
            if [ -e apk ] && ! cmp -s apk "${@: -1}"; then echo 'Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE]' >&2; exit 1; fi
            cp "${@: -1}" apk ;;
        uninstall) rm -rf apk sdcard/Android/data/$4 ;;
        logcat) cat log ;;
        pull) cp -r $here$4 "$5"; [ ! -e loose-cable ] || truncate -s 1 "$5/files/records.jsonl" ;;
        push) cp -r "$4" $here$5 ;;
        shell)
            getprop() { cat maker; }; input() { :; }; pidof() { return 1; }
            am() {
                echo "$*" >>am.log
                [ $1 = start ] || return 0
                files=$here/sdcard/Android/data/${3%/*}/files
                mkdir -p $files/brand; echo $files >>made-by-game
                if rm $files/check 2>/dev/null; then bash game $files >>log 2>&1 || true; fi
            }
            line=${4//\/sdcard/$here/sdcard}; eval "${line//-user shell/-user $UID}" ;;
        esac"#,
    ),
];

struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        for (name, script) in STAND_INS {
            let path = bench.write(&format!("bin/{name}"), format!("#!/bin/bash\nset -e\n{script}\n"));
            fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        }
        bench.write("game_hohohunt/Cargo.toml", "");
        bench.write("sdk/platforms/android-34/android.jar", "");
        let source = bench.write("loader.c", "void xrGetInstanceProcAddr(void) {}");
        succeeds(Command::new("cc").arg("-shared").arg(source).arg("-o").arg(bench.path("loader.so")));
        let mut loader = fs::read(bench.path("loader.so")).unwrap();
        // This is the ELF header's machine, and 183 is arm64.
        loader[18] = 183;
        bench.write("loader.so", loader);
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    fn plug_in(&self, serial: &str, maker: &str) {
        self.write(&format!("devices/{serial}/state"), "device");
        self.write(&format!("devices/{serial}/maker"), maker);
        fs::create_dir_all(self.path(&format!("devices/{serial}/sdcard/Android/data"))).unwrap();
    }

    /// Returns the laptop whose key signed the game that a device has.
    fn signer(&self, serial: &str) -> Option<String> {
        let apk = fs::read_to_string(self.path(&format!("devices/{serial}/apk"))).ok()?;
        Some(apk.trim().rsplit('/').next()?.into())
    }

    fn install_from(&self, laptop: &str) -> Command {
        let mut firn = command("firn");
        firn.current_dir(self.0.path()).env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        firn.env("XDG_DATA_HOME", self.path(laptop)).env("DEVICES", self.path("devices"));
        firn.env("ANDROID_HOME", self.path("sdk")).env_remove("ANDROID_NDK_HOME").env_remove("ANDROID_NDK_ROOT");
        firn.args("apk --loader loader.so --board 192.0.2.1:8024 --token ACDE --install".split(' '));
        firn
    }

    /// Returns `firn install` on a laptop that has a release's APK and adb, and nothing that builds.
    fn install_released(&self, flags: &str) -> Command {
        for (name, _) in STAND_INS.iter().filter(|(name, _)| *name != "adb") {
            fs::remove_file(self.path(&format!("bin/{name}"))).ok();
        }
        self.write("hohohunt.apk", "PK/release");
        let mut firn = command("firn");
        firn.current_dir(self.0.path()).env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        firn.env("DEVICES", self.path("devices")).env_remove("ANDROID_HOME").env_remove("ANDROID_SDK_ROOT");
        firn.arg("install").args(flags.split_whitespace());
        firn
    }

    fn file_on(&self, serial: &str, name: &str) -> PathBuf {
        self.path(&format!("devices/{serial}/sdcard/Android/data/{PACKAGE}/files/{name}"))
    }
}

#[track_caller]
fn fails(firn: &mut Command) -> String {
    let output = firn.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

pub fn mode_of(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn only_quests_or_the_named_devices_get_the_game_and_its_secrets_are_private() {
    let bench = Bench::new();
    bench.plug_in("PHONE", "samsung");
    assert!(fails(&mut bench.install_from("first")).contains("adb sees no Quest"));
    bench.plug_in("ONE", "Oculus");
    bench.plug_in("TWO", "Oculus");
    succeeds(bench.install_from("first").args(["--device", "TWO"]));
    let has_game = || ["ONE", "TWO", "PHONE"].map(|serial| bench.signer(serial).is_some());
    assert_eq!(has_game(), [false, true, false]);
    assert!(fails(bench.install_from("first").args(["--device", "THREE"])).contains("does not see THREE"));

    let keystore = bench.path("first/firn/apk/debug.keystore");
    assert_eq!(mode_of(&keystore), 0o600);
    fs::set_permissions(&keystore, PermissionsExt::from_mode(0o644)).unwrap();
    assert!(succeeds(&mut bench.install_from("first")).1.contains("passing over PHONE"));
    assert_eq!(has_game(), [true, true, false]);
    assert_eq!(mode_of(&keystore), 0o600, "an older key is made private too");
    assert_eq!(mode_of(&bench.path("hohohunt.apk")), 0o600);
    refuses(bench.install_from("first").args(["--out", "loader.so"]), &["loader.so", "inputs"]);
    refuses(bench.install_from("first").arg("--out").arg(&keystore), &["not an APK"]);
}

#[test]
fn a_second_laptop_installs_with_its_own_key_and_loses_no_round() {
    let bench = Bench::new();
    for serial in ["PLAYED", "UNPLAYED", "LOOSE"] {
        bench.plug_in(serial, "Oculus");
    }
    succeeds(&mut bench.install_from("first"));
    let played = bench.write(&format!("devices/PLAYED/{RECORDS}"), "unsent rounds");
    let loose = bench.write(&format!("devices/LOOSE/{RECORDS}"), "more rounds");
    bench.write("devices/LOOSE/loose-cable", "");

    let errors = fails(&mut bench.install_from("second"));
    assert!(
        errors.contains("not installed on LOOSE: it has another key, and its files could not be saved"),
        "{errors}"
    );
    let signers = ["PLAYED", "UNPLAYED", "LOOSE"].map(|serial| bench.signer(serial).unwrap());
    assert_eq!(signers, ["second", "second", "first"]);
    assert_eq!(fs::read_to_string(&played).unwrap(), "unsent rounds");
    assert_eq!(mode_of(&played), 0o666, "the game can add to them");
    assert_eq!(fs::read_to_string(loose).unwrap(), "more rounds");
    let copies = fs::read_dir(bench.path("second/firn/apk/copies")).unwrap();
    // The copy that the loose cable cut short has no records.
    let mut copies = copies.flat_map(|copy| fs::read(copy.unwrap().path().join(PACKAGE).join("files/records.jsonl")));
    assert!(copies.any(|copy| copy == b"unsent rounds"));
}

#[test]
fn a_release_is_branded_and_paired_with_adb_alone_and_an_update_keeps_the_rest() {
    let bench = Bench::new();
    bench.plug_in("ONE", "Oculus");
    bench.plug_in("TWO", "Meta");
    let example = in_repo("game_hohohunt/example-brand");
    let flags = "--device TWO --board 192.0.2.1:8024 --token ACDE --safe Silent,baseline --brand";
    succeeds(bench.install_released(flags).arg(&example));
    assert_eq!(["ONE", "TWO"].map(|serial| bench.signer(serial).is_some()), [false, true]);
    assert!(bench.path("devices/TWO/made-by-game").exists());
    let file = |name| bench.file_on("TWO", name);
    assert_eq!(Brand::read(&file("brand")).unwrap().title, Brand::read(&example).unwrap().title);
    assert_eq!(Address::read(&file("board.toml")).unwrap().token(), "ACDE");
    assert_eq!(mode_of(&file("board.toml")), 0o666, "the game can read it");
    assert_eq!(fs::read_to_string(file("safe-modes.txt")).unwrap(), "silent\nbaseline\n");

    fs::write(file("records.jsonl"), "rounds").and_then(|()| fs::write(file("start.json"), "{}")).unwrap();
    bench.write("Zoë's $(brand)/brand.toml", "title = 'Second'");
    succeeds(bench.install_released("--device TWO --safe --brand").arg("Zoë's $(brand)"));
    assert_eq!(Brand::read(&file("brand")).unwrap().title, "Second");
    assert_eq!(fs::read_dir(file("brand")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(file("records.jsonl")).unwrap(), "rounds");
    assert_eq!(fs::read_to_string(file("safe-modes.txt")).unwrap(), "");
    assert!(file("board.toml").exists());
    assert!(!file("start.json").exists());

    refuses(&mut bench.install_released("--check report.json"), &["--device", "ONE, TWO"]);
    refuses(&mut bench.install_released("--apk gone.apk"), &["gone.apk"]);
    refuses(&mut bench.install_released("--device ONE --check loader.c"), &["loader.c", "not a device report"]);
    refuses(bench.install_released("").env("PATH", ""), &["apt install adb"]);
}

#[test]
fn a_check_brings_back_a_crash_and_then_the_frames_of_a_safer_start() {
    let bench = Bench::new();
    bench.plug_in("ONE", "Oculus");
    bench.write("devices/ONE/log", "");
    let crash = r#"echo '{"outcome":"starting"}' >$1/start.json; echo 'Fatal signal 11 in libllvm-qgl.so'"#;
    bench.write("devices/ONE/game", crash);
    let crashed = bench.install_released("--check report.json").output().unwrap();
    assert_eq!(crashed.status.code(), Some(1));
    let report = || succeeds(command("firn").arg("report").arg(bench.path("report.json"))).0;
    for text in [String::from_utf8(crashed.stdout).unwrap(), report()] {
        assert!(text.contains("FAILED: it crashed while starting"), "{text}");
        assert!(text.contains("Fatal signal 11"), "{text}");
    }
    let asked = fs::read_to_string(bench.path("devices/ONE/am.log")).unwrap();
    assert!(asked.split("prox_close").nth(1).unwrap().contains("automation_disable"), "it may sleep again");

    // The desktop's build stands in for the headset's, under a real runtime, and finds the crash's record.
    let [runtime, game] = [in_repo("tools/xr-runtime"), built("hohohunt")].map(|path| format!("{path:?}"));
    let flags = "--scripted --bot --size 24x24 --frames 12 --data $1 --capture $1/check.capture";
    let path = std::env::var("PATH").unwrap();
    bench.write("devices/ONE/game", format!("{crash}; PATH={path:?} {runtime} run {runtime} exec {game} {flags}"));
    succeeds(&mut bench.install_released("--check report.json"));
    let text = report();
    println!("{text}");
    for part in [
        "the round was played",
        "Monado",
        "llvmpipe",
        "XR_KHR_vulkan_enable2",
        "VK_KHR_multiview",
        "after 1 failed starts",
        "Safe modes  optimised-shaders",
        "no foveation",
        "100% resolution",
        "scene",
    ] {
        assert!(text.contains(part), "{part}");
    }
    let log = fs::read_to_string(bench.path("devices/ONE/log")).unwrap();
    assert!(log.contains("frames of a tracked picture"), "{log}");
    assert!(!log.contains("behind 0 frames"), "{log}");
    assert!(!log.contains("no bindings"), "{log}");
}
