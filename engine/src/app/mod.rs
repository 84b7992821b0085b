//! Running a game: a fixed tick, a window, a headset or neither, record and replay, and the common flags.
//!
//! `engine/examples/walk.rs` is a whole game. [`Saves`] and [`PlayerSettings`] are there for a game that wants them.

#[doc(hidden)]
pub mod android;
#[cfg(feature = "timelapse")]
mod clip;
#[cfg(feature = "xr")]
mod headset;
mod history;
mod options;
mod profiler;
mod replay;
mod saves;
mod session;
mod settings;
#[cfg(any(feature = "winit", feature = "xr"))]
mod shown;
mod signals;
#[cfg(feature = "timelapse")]
mod timelapse;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[cfg(feature = "timelapse")]
pub use clip::Clip;
use glam::{UVec2, Vec3};
pub use history::History;
pub use options::Options;
#[doc(hidden)]
pub use options::parse_size;
pub use saves::{FinishedSave, SaveContents, Saves};
pub use settings::PlayerSettings;
#[cfg(feature = "timelapse")]
pub use timelapse::TimeLapse;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::error::{Result, require};
use crate::feedback::Feedback;
use crate::graph::Frame;
use crate::input::{Controls, Input};
use crate::jobs::Jobs;
use crate::math::{Eye, Pose};
#[cfg(feature = "xr")]
pub use crate::platform::xr::SafeMode;
#[cfg(feature = "xr")]
#[doc(hidden)]
pub use crate::platform::xr::{Hardware, Outcome, StartRecord};
use crate::render::View;
use profiler::Profiler;
#[doc(hidden)]
pub use profiler::subject::Subject;
use profiler::subject::flags_of;
use replay::{Recorder, Replay, ReplayHeader};
use session::Session;

const HEADLESS_SIZE: UVec2 = UVec2::new(1280, 720);
/// How long a headless run lasts when nothing else says.
const DEMO_SECONDS: u64 = 5;
const EYES_APART_M: f32 = 0.064;

/// A game's state, and its rules for changing and showing it.
pub trait Game {
    /// Names its data folder and its replays.
    const NAME: &str;
    /// The window's title.
    const TITLE: &str = Self::NAME;
    /// The rate of [`Self::tick`]. A headset is asked for this rate, and then ticks once for each frame.
    const TICKS_PER_SECOND: u32 = 60;
    /// It uses a headset if there is one, and otherwise holds the mouse to look around with.
    const FIRST_PERSON: bool = false;
    /// A headset that has been off for this long is waiting for another player, and the controls
    /// are [`vacant`](Controls::vacant) until they have worn it for 1.5 s. The world's origin then
    /// moves to where they stand and face. A Quest also counts as off while it lies still or on its side.
    const TURNOVER_SECONDS: Option<f32> = None;

    /// Returns JSON for all that the game was started with, besides the seed: its flags, and any files that they name.
    /// A replay holds it, and hands it back as [`Start::setup`].
    fn setup(&self) -> Option<String> {
        None
    }

    /// Gives a chance to change the controls before they are recorded: a bot's, or hands that follow a mouse. It is not
    /// called in a replay, so it must change nothing else that ticks read.
    fn steer(&mut self, _controls: &mut Controls, _seconds: f32) {}

    /// Returns whether the player is typing. Only then is [`Controls::typed`] filled in, and recorded.
    fn wants_text(&self) -> bool {
        false
    }

    /// Returns whether the next tick may run. While it may not, drawing goes on. A game with snow returns
    /// [`Snow::ready`](crate::snow::Snow::ready), and so replays exactly.
    fn ready(&mut self, _frame: &mut Frame) -> Result<bool> {
        Ok(true)
    }

    /// Advances the game. For replays to repeat, it must depend only on the seed, the setup and `tick`.
    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()>;

    /// Returns what the last tick gave the player to hear and feel.
    fn feedback(&mut self) -> Feedback {
        Feedback::default()
    }

    /// Draws to the frame's screen. It may be skipped, so it must change nothing that ticks read.
    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()>;

    /// Ends the run.
    fn is_over(&self) -> bool {
        false
    }

    /// It is called once, after the last frame, and is the place to save. It is also called after Ctrl-C, a request to
    /// terminate, a closed terminal, an error or a panic, when the GPU may be lost.
    fn end(&mut self, _frame: &mut Frame) -> Result<()> {
        Ok(())
    }
}

/// What a game starts from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Start {
    /// The seed from `--seed`, or from the replay.
    pub seed: u64,
    /// The folder for saves and settings. It may not exist yet.
    pub data_folder: PathBuf,
    /// For what can be made again, and so may be deleted at any time. It may not exist yet.
    pub cache_folder: PathBuf,
    /// In a replay, what [`Game::setup`] gave when it was recorded. It takes the place of the game's flags.
    pub setup: Option<String>,
    /// The player is in a headset.
    pub headset: bool,
}

impl Start {
    /// Makes a start with no headset. It is for a test that drives a game itself.
    pub fn new(seed: u64, data_folder: PathBuf) -> Self {
        Self { seed, cache_folder: data_folder.clone(), data_folder, setup: None, headset: false }
    }
}

/// One step of action time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tick {
    /// The number of ticks before this one.
    pub number: u64,
    /// Its length.
    pub seconds: f32,
    /// The player's controls, live or replayed.
    pub input: Input,
}

impl Tick {
    /// Makes a tick for a test that drives a game itself.
    pub fn new(number: u64, seconds: f32, input: Input) -> Self {
        Self { number, seconds, input }
    }
}

/// The instant that a frame shows, which lies between the last two ticks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The action time since the start.
    pub seconds: f64,
    /// How far the instant is from the state before the last tick, 0, to the state after it, 1.
    pub blend: f32,
    eyes: Vec<Eye>,
    /// The eyes are carried by the game's own head, wherever the headset is.
    is_scripted: bool,
    /// Its views, and its aspect.
    screen: (u32, f32),
}

impl Moment {
    /// Makes a moment with no headset. It is for a test that drives a game itself.
    pub fn new(frame: &Frame, seconds: f64, blend: f32) -> Self {
        Self {
            seconds,
            blend,
            eyes: Vec::new(),
            is_scripted: false,
            screen: (frame.screen_views(), frame.screen_aspect()),
        }
    }

    /// Returns what to draw from: a headset's own eyes, or else `head`, with as many eyes as the screen has views.
    pub fn views(&self, head: Pose, height_radians: f32) -> Vec<View> {
        if let Some(&Eye { pose: first, .. }) = self.eyes.first() {
            let carried = |eye: Pose| Pose {
                position: head.point(first.orientation.inverse() * (eye.position - first.position)),
                orientation: head.orientation * first.orientation.inverse() * eye.orientation,
            };
            let view =
                |&eye: &Eye| View::of_eye(if self.is_scripted { Eye { pose: carried(eye.pose), ..eye } } else { eye });
            return self.eyes.iter().map(view).collect();
        }
        let (views, aspect) = self.screen;
        let eye = |index: u32| head.point(Vec3::X * EYES_APART_M * (index as f32 - (views as f32 - 1.0) / 2.0));
        (0..views)
            .map(|index| View::perspective(Pose { position: eye(index), ..head }, height_radians, aspect))
            .collect()
    }
}

/// Returns how full a standalone headset's battery is. Elsewhere it is `None`. It never blocks.
pub fn battery_percent() -> Option<u8> {
    #[cfg(all(target_os = "android", feature = "xr"))]
    return crate::platform::android::battery_percent();
    #[cfg(not(all(target_os = "android", feature = "xr")))]
    None
}

/// Runs a game as the flags ask, and reports a failure on standard error. Return it from `main`.
///
/// With no display, it plays a few seconds, saves the last frame and prints that file's path.
pub fn run<G: Game>(options: &Options, make: impl FnOnce(&mut Frame, &Start) -> Result<G>) -> ExitCode {
    // Once the terminal has closed, nothing can be printed, and that must not stop the game from saving.
    let lines = tracing_subscriber::fmt().with_writer(std::io::stderr).log_internal_errors(false);
    let lines = lines.without_time().with_target(false).finish();
    // This fails if the program has set up logging of its own.
    lines.with(Targets::new().with_default(Level::INFO).with_target("winit", Level::ERROR)).try_init().ok();
    play(options, make).map_or_else(
        |error| {
            writeln!(std::io::stderr(), "error: {error}").ok();
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn play<G: Game>(options: &Options, make: impl FnOnce(&mut Frame, &Start) -> Result<G>) -> Result<()> {
    options.check_outputs()?;
    let replay = options.replay.as_deref().map(|path| Replay::read(path, G::NAME)).transpose()?;
    let header = replay.as_ref().map(|replay| &replay.header);
    let start = Start {
        cache_folder: options.cache_folder(G::NAME),
        setup: header.and_then(|header| header.setup.as_ref()).map(ToString::to_string),
        ..Start::new(header.map_or(options.seed, |header| header.seed), options.data_folder(G::NAME))
    };
    let size = options.size.or(header.and_then(|header| header.size));
    let frames = options.frames.or(replay.as_ref().map(|replay| replay.ticks));
    let jobs = Jobs::default();
    let gpu = options.gpu(&start.data_folder);
    let begin = |frame: &mut Frame, headset: bool, is_shown: bool| {
        if frame.gpu().software {
            tracing::warn!("no GPU in use: running on software Vulkan ({}), which is slow", frame.gpu().name);
        }
        require!(G::TICKS_PER_SECOND > 0, "a game must tick at least once a second");
        let game = make(frame, &Start { headset, ..start.clone() })?;
        frame.keep_pipelines();
        let tick = Duration::from_secs(1) / G::TICKS_PER_SECOND;
        let data = is_shown.then_some(&*start.data_folder);
        let mut profiler = Profiler::new(frame, G::NAME, tick, options.capture.as_deref(), data);
        let usual_scene = if options.replay.is_some() { "replay" } else { "play" };
        profiler.describe(Subject {
            scene: options.scene.clone().unwrap_or(usual_scene.into()),
            size: frame.screen_size().extend(frame.screen_views()).into(),
            seed: start.seed,
            flags: flags_of(std::env::args_os().map(|argument| argument.to_string_lossy().into_owned())),
            version: env!("CARGO_PKG_VERSION").into(),
        });
        if options.overlay {
            profiler.switch_overlay(frame)?;
        }
        let record = |path| {
            let size = (!headset).then(|| frame.screen_size().max(UVec2::ONE));
            Recorder::create(path, &ReplayHeader::new(G::NAME, start.seed, size, game.setup().as_deref())?)
        };
        let recorder = options.record.as_deref().map(record).transpose()?;
        Session::new(game, profiler, replay, recorder)
    };

    #[cfg(feature = "xr")]
    if G::FIRST_PERSON && !options.headless && !options.desktop {
        let runtime = crate::platform::xr::Runtime::find(G::NAME);
        match runtime.and_then(|runtime| headset::open::<G>(runtime, options, &start.data_folder, &jobs)) {
            Ok(opened) => return headset::play(opened, options, |frame| begin(frame, true, true)),
            Err(cause) if cfg!(target_os = "android") => return Err(cause),
            Err(cause) => tracing::warn!("no headset, so playing on the desktop ({cause})"),
        }
    }

    #[cfg(feature = "winit")]
    if let Some(events) = (!options.headless).then(|| winit::event_loop::EventLoop::new().ok()).flatten() {
        let full_screen = options.full_screen;
        let wanted =
            crate::platform::WindowSettings { title: G::TITLE, size, full_screen, looks_by_mouse: G::FIRST_PERSON };
        let (mut window, mut frame) = crate::platform::DesktopWindow::open(events, &wanted, &gpu, &jobs)?;
        return begin(&mut frame, false, true)?.run(&mut frame, options.screenshot.as_deref(), |session, frame| {
            shown::play(session, &mut window, frame, options.frames)
        });
    }

    let mut screenshot = options.screenshot.clone();
    if !options.headless {
        tracing::warn!("there is no display, so here is a short demo as a picture");
        screenshot.get_or_insert_with(|| start.data_folder.join("demo.png"));
    }
    let mut frame = Frame::open(&gpu, &jobs)?;
    frame.use_offscreen(size.unwrap_or(HEADLESS_SIZE), 1)?;
    let ticks = frames.unwrap_or(DEMO_SECONDS * u64::from(G::TICKS_PER_SECOND));
    begin(&mut frame, false, false)?.run(&mut frame, screenshot.as_deref(), |session, frame| {
        session.play_unseen(frame, ticks, options.sketch.as_deref())
    })?;
    if let Some(path) = screenshot.filter(|_| !options.headless) {
        println!("{}", path.display());
    }
    Ok(())
}
