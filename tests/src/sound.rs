//! Real sound output. The game plays through ALSA into a PulseAudio server of the test's own, which records it.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::desktop::Desktop;
use crate::game::fiefdom;
use crate::hohohunt::hohohunt;
use crate::rig::{Running, eventually};

const RATE: usize = 48_000;
/// Anything under this share of full scale is silence.
const AUDIBLE: f32 = 0.01;

struct SoundCard {
    _recorder: Running,
    _server: Running,
    folder: TempDir,
}

impl SoundCard {
    /// Starts one, and makes it the game's default device.
    fn for_game(game: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("socket");
        let private = |command: &mut Command| {
            command.env("PULSE_SERVER", &socket).env("PULSE_COOKIE", folder.path().join("cookie"));
        };
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        server.args(["-L", &format!("module-null-sink sink_name=card rate={RATE} norewinds=1")]);
        server.args(["-L", &format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display())]);
        server.env("HOME", folder.path()).env("XDG_RUNTIME_DIR", folder.path()).env_remove("DBUS_SESSION_BUS_ADDRESS");
        let server = Running::start(server.stderr(Stdio::null()));
        eventually(|| fs::metadata(&socket));

        let mut recorder = Command::new("parec");
        recorder.args(["--device=card.monitor", "--format=float32le", "--channels=1", "--latency-msec=50"]);
        recorder.arg(format!("--rate={RATE}")).stdout(File::create(folder.path().join("heard")).unwrap());
        private(&mut recorder);
        fs::write(folder.path().join("alsa.conf"), "pcm.default.type pulse").unwrap();
        private(game.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf")));
        Self { _recorder: Running::start(&mut recorder), _server: server, folder }
    }

    fn heard(&self) -> Vec<f32> {
        let bytes = fs::read(self.folder.path().join("heard")).unwrap();
        bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    fn audible_seconds(&self) -> f32 {
        self.heard().iter().filter(|sample| sample.abs() > AUDIBLE).count() as f32 / RATE as f32
    }

    fn peak(&self) -> f32 {
        self.heard().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }
}

#[test]
fn the_hunt_is_heard_and_does_not_clip() {
    let data = tempfile::tempdir().unwrap();
    let mut game = hohohunt("--desktop --size 64x36", data.path());
    let card = SoundCard::for_game(&mut game);
    let mut desktop = Desktop::play(&mut game);
    desktop.until("a second of it is heard", |_| card.audible_seconds() > 1.0);
    desktop.quit();
    assert!((0.05..0.99).contains(&card.peak()), "{}", card.peak());
}

#[test]
fn the_citys_footsteps_are_heard_unless_its_volume_is_off() {
    for volume in [1, 0] {
        let data = tempfile::tempdir().unwrap();
        let recording = data.path().join("walk.replay");
        fs::write(data.path().join("settings.json"), format!(r#"{{"version":1,"volume":{volume},"keys":{{}}}}"#))
            .unwrap();
        let mut game = fiefdom("--size 64x36 --data");
        game.arg(data.path()).arg("--record").arg(&recording);
        let card = SoundCard::for_game(&mut game);
        let mut desktop = Desktop::play(&mut game);
        desktop.let_ticks_pass(&recording, 1);
        desktop.xdotool("keydown s");
        if volume == 0 {
            let before = card.heard().len();
            desktop.let_ticks_pass(&recording, 120);
            desktop.until("two seconds are recorded", |_| card.heard().len() > before + 2 * RATE);
            assert!(card.peak() < AUDIBLE, "{}", card.peak());
        } else {
            desktop.until("steps are heard", |_| card.audible_seconds() > 0.02);
        }
        desktop.quit();
    }
}

#[test]
fn a_brands_music_is_heard_once_the_clock_runs_and_loops() {
    let data = tempfile::tempdir().unwrap();
    let mut game = hohohunt("--desktop --size 64x36 --brand", data.path());
    game.arg(crate::rig::in_repo("tests/cases/brand-music-mp3"));
    let card = SoundCard::for_game(&mut game);
    let has_its_tone = |tenth: &&[f32]| {
        let turn = |index: usize| glam::Vec2::from_angle(index as f32 * 440.0 / RATE as f32 * std::f32::consts::TAU);
        let sum: glam::Vec2 = tenth.iter().enumerate().map(|(index, &sample)| turn(index) * sample).sum();
        sum.length() / tenth.len() as f32 > AUDIBLE
    };
    let tenths_of_music = || card.heard().chunks_exact(RATE / 10).filter(has_its_tone).count();
    let mut desktop = Desktop::play(&mut game);
    desktop.until("the sleigh is heard", |_| card.audible_seconds() > 0.2);
    assert!(tenths_of_music() < 5);
    desktop.xdotool("keydown space");
    desktop.until("its one second has been heard three times", |_| tenths_of_music() > 30);
    desktop.quit();
}
