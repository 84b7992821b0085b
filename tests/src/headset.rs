//! `hohohunt` through real OpenXR, with Monado's remote driver as the player.

use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use firn_engine::Picture;
use firn_engine::input::grip_of;
use firn_engine::math::Pose;
use glam::{Quat, Vec3, vec3};
use serde_json::Value;

use crate::desktop::changes;
use crate::hohohunt::{hohohunt, result};
use crate::rig::{PATIENCE, Running, built, in_repo};

/// These are offsets in the remote driver's packet, and in each controller's part of it.
const PACKET_BYTES: usize = 376;
const HEAD: usize = 104;
const CONTROLLERS: [usize; 2] = [136, 256];
const ACTIVE: usize = 105;
const A_BUTTON: usize = 108;
/// The driver's controllers are an Index's, whose left B is the menu.
const MENU: usize = 110;

struct HeadsetPlayer<'a> {
    remote: TcpStream,
    recording: &'a Path,
    game: Running,
}

impl HeadsetPlayer<'_> {
    /// Holds a pose until the game has recorded it.
    fn pose(&mut self, rear: Pose, button: Option<(usize, &str)>) {
        let mut packet = [0; PACKET_BYTES];
        let head = Pose::looking_at(Vec3::Y * 1.6, vec3(0.0, 0.5, -1.5));
        for (offset, pose) in [
            (HEAD, head),
            (CONTROLLERS[0], grip_of(Pose { position: rear.point(Vec3::NEG_Z * 0.45), ..rear })),
            (CONTROLLERS[1], grip_of(rear)),
        ] {
            let floats = pose.orientation.to_array().into_iter().chain(pose.position.to_array());
            packet[offset..offset + 28].copy_from_slice(&floats.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        }
        for controller in CONTROLLERS {
            packet[controller + ACTIVE] = 1;
        }
        if let Some((offset, _)) = button {
            packet[CONTROLLERS[0] + offset] = 1;
        }
        self.remote.write_all(&packet).unwrap();
        let is_seen = |change: &Value| {
            let hand = serde_json::from_value::<Pose>(change["hands"][1].clone());
            hand.is_ok_and(|hand| hand.position.abs_diff_eq(rear.position, 1e-3))
                && change["held"][0].as_str() == button.map(|button| button.1)
        };
        self.until(|player| changes(player.recording).last().is_some_and(is_seen));
    }

    fn until(&mut self, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !has_happened(self) {
            assert!(started.elapsed() < PATIENCE);
            assert!(self.game.0.try_wait().unwrap().is_none_or(|status| status.success()));
            sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn scripted_controllers_dig_a_gift_out_under_monado() {
    let script = in_repo("tools/xr-runtime");
    if env::var_os("XR_RUNTIME_JSON").is_none() {
        let mut again = Command::new(script);
        let output =
            again.arg("run").arg(env::current_exe().unwrap()).args(["under_monado", "--nocapture"]).output().unwrap();
        return assert!(
            output.status.success(),
            "{}",
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let [recording, log, eyes] = ["dig.replay", "log", "eyes.png"].map(|name| folder.path().join(name));
    let mut game = Command::new(script);
    game.arg("exec")
        .arg(built("hohohunt"))
        .args(["--size", "48x52", "--record"])
        .arg(&recording)
        .arg("--data")
        .arg(folder.path());
    game.arg("--screenshot")
        .arg(&eyes)
        .env("FIRN_VALIDATE", "1")
        .env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation");
    let output = File::create(&log).unwrap();
    let game = Running(game.stdout(output.try_clone().unwrap()).stderr(output).spawn().unwrap());
    // This is the private network that the script made, where only its Monado listens.
    let mut player =
        HeadsetPlayer { remote: TcpStream::connect("127.0.0.1:4242").unwrap(), recording: &recording, game };

    let at = |position, pitch| Pose { position, orientation: Quat::from_rotation_x(pitch) };
    let mut last = at(vec3(0.45, 1.1, -0.38), -0.55);
    player.pose(last, None);
    player.pose(last, Some((A_BUTTON, "Confirm")));
    let mut move_to = |to: Pose, steps: u32| {
        for step in 1..=steps {
            player.pose(last.lerp(to, step as f32 / steps as f32), None);
        }
        last = to;
    };
    // Level scoops through the nearest ribbon, each tipped out to the side.
    for hand_m in [0.85, 0.72] {
        move_to(at(vec3(0.0, 1.25, 0.7), -0.6), 4);
        move_to(at(vec3(0.0, hand_m, 0.55), -0.6), 3);
        move_to(at(vec3(0.0, hand_m, 0.0), -0.6), 4);
        move_to(at(vec3(0.0, 1.3, 0.05), -0.5), 2);
        move_to(at(vec3(0.9, 1.3, 0.05), -0.5), 3);
        move_to(
            Pose {
                position: vec3(0.9, 1.4, 0.05),
                orientation: Quat::from_rotation_x(-0.5) * Quat::from_rotation_z(-1.6),
            },
            8,
        );
    }
    player.pose(last, Some((MENU, "Menu")));
    player.until(|player| player.game.0.try_wait().unwrap().is_some());

    let log = fs::read_to_string(log).unwrap();
    assert!(player.game.0.wait().unwrap().success(), "{log}");
    assert!(log.contains("Core Validation"), "{log}");
    assert!(!log.contains("VALID_ERROR"), "{log}");
    assert!(!log.contains("no headset"), "{log}");
    assert!(changes(&recording).iter().filter(|change| change["seconds"].is_f64()).count() > 40, "poses are timed");
    assert_eq!(Picture::load(eyes).unwrap().size(), (96, 52).into());
    let replayed = result(hohohunt("--headless --replay", folder.path()).arg(&recording));
    assert!(replayed["gifts_found"].as_u64() >= Some(1), "{replayed}");
    assert!(replayed["litres"].as_f64() > Some(10.0), "{replayed}");
}
