//! A gamepad, as Linux presents one. umockdev plays an Xbox 360 pad to the real game.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::desktop::{Desktop, changes, times_held};
use crate::game::fiefdom;

const NODE: &str = "/dev/input/event0";
const DEVICE: &str = "P: /devices/virtual/input/input0/event0
N: input/event0
E: DEVNAME=/dev/input/event0
E: SUBSYSTEM=input
E: ID_INPUT=1
E: ID_INPUT_JOYSTICK=1
E: MAJOR=13
E: MINOR=64
A: dev=13:64
";
// These are from Linux's input-event-codes.h.
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const BTN_SOUTH: u16 = 0x130;
const BUTTONS: [u16; 11] = [BTN_SOUTH, 0x131, 0x133, 0x134, 0x136, 0x137, 0x13a, 0x13b, 0x13c, 0x13d, 0x13e];
const ABS_Y: u16 = 1;
const ABS_RX: u16 = 3;
const ABS_RZ: u16 = 5;
const STICK: [i32; 2] = [-32767, 32767];
const TRIGGER: [i32; 2] = [0, 255];
/// Each axis has a code and a range.
const AXES: [(u16, [i32; 2]); 8] = [
    (0, STICK),
    (ABS_Y, STICK),
    (2, TRIGGER),
    (ABS_RX, STICK),
    (4, STICK),
    (ABS_RZ, TRIGGER),
    (16, [-1, 1]),
    (17, [-1, 1]),
];

/// Returns the pad's answers to the questions that a program asks of it, in umockdev's form.
fn ioctls() -> String {
    let bits = |codes: &[u16], bytes: usize| {
        let mut bits = vec![0u8; bytes];
        for &code in codes {
            bits[usize::from(code / 8)] |= 1 << (code % 8);
        }
        bits
    };
    let mut name = b"Microsoft X-Box 360 pad".to_vec();
    name.resize(128, 0);
    let bus_vendor_product_version = [3u16, 0x45e, 0x28e, 0x114].map(u16::to_le_bytes).concat();
    let mut answers = vec![
        ("EVIOCGID 0".to_owned(), bus_vendor_product_version),
        ("EVIOCGNAME 24".to_owned(), name),
        (format!("EVIOCGBIT({EV_KEY}) 96"), bits(&BUTTONS, 96)),
        (format!("EVIOCGBIT({EV_ABS}) 8"), bits(&AXES.map(|axis| axis.0), 8)),
    ];
    for (axis, [min, max]) in AXES {
        let question = if axis == 0 { "EVIOCGABS 0".to_owned() } else { format!("EVIOCGABS({axis}) 0") };
        answers.push((question, [0, min, max, 0, 0, 0].map(i32::to_le_bytes).concat()));
    }
    let mut text = format!("@DEV {NODE}\n");
    for (question, answer) in answers {
        let hex: String = answer.iter().map(|byte| format!("{byte:02X}")).collect();
        writeln!(text, "{question} {hex}").unwrap();
    }
    text
}

/// Returns events that push both sticks, pull the right trigger and press the south button, and then let them go.
/// They repeat for two minutes, since the game may start at any time.
fn events() -> String {
    let mut text = String::new();
    for step in 0..480 {
        let push = step % 2;
        let stick = STICK[1] * push;
        let moves = [(EV_ABS, ABS_Y, -stick), (EV_ABS, ABS_RX, stick), (EV_ABS, ABS_RZ, TRIGGER[1] * push)];
        let report = (0, 0, 0);
        for (kind, code, value) in moves.into_iter().chain([(EV_KEY, BTN_SOUTH, push), report]) {
            writeln!(text, "E: {:.6} {kind:04x} {code:04x} {value}", f64::from(step) / 4.0).unwrap();
        }
    }
    text
}

fn with_pad(game: &Command, folder: &Path) -> Command {
    let write = |name: &str, text: &str| {
        fs::write(folder.join(name), text).unwrap();
        folder.join(name).display().to_string()
    };
    let mut mocked = Command::new("umockdev-run");
    mocked.args(["--device", &write("device", DEVICE)]);
    mocked.args(["--ioctl", &format!("{NODE}={}", write("ioctls", &ioctls()))]);
    mocked.args(["--evemu-events", &format!("{NODE}={}", write("events", &events()))]);
    mocked.arg("--").arg(game.get_program()).args(game.get_args());
    for (name, value) in game.get_envs() {
        match value {
            Some(value) => mocked.env(name, value),
            None => mocked.env_remove(name),
        };
    }
    mocked
}

#[test]
fn its_sticks_trigger_and_button_reach_the_game() {
    let data = tempfile::tempdir().unwrap();
    let recording = data.path().join("pad.replay");
    let mut game = fiefdom("--size 64x36 --data");
    game.arg(data.path()).arg("--record").arg(&recording);
    // ALSA's search for a sound card opens more devices than umockdev has room for.
    game.env("ALSA_CONFIG_PATH", "/dev/null");
    let mut desktop = Desktop::play(&mut with_pad(&game, data.path()));
    let was = |field: &str, axis: usize, is_wanted: fn(f64) -> bool| {
        changes(&recording).iter().any(|change| change[field][axis].as_f64().is_some_and(is_wanted))
    };
    desktop.until("the left stick walks forward", |_| was("walk", 1, |backward| backward < -0.9));
    desktop.until("the right stick turns right", |_| was("look", 0, |radians| radians > 0.03));
    desktop.until("the trigger is pulled", |_| times_held(&recording, "Primary") > 0);
    desktop.until("the button is pressed", |_| times_held(&recording, "Confirm") > 0);
    desktop.until("all is let go", |_| {
        let last = changes(&recording).pop().unwrap();
        last["held"][0].is_null() && last["walk"].is_null()
    });
    desktop.quit();
    assert!(!was("walk", 1, |backward| backward > 0.0));
    assert_eq!(times_held(&recording, "Secondary") + times_held(&recording, "Back"), 0);
}
