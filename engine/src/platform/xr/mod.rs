//! A headset, through OpenXR.

mod hands;
mod quality;
mod runtime;
mod safe_mode;
mod space;
mod start_log;
mod swapchain;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use glam::UVec2;
use openxr::{self as xr, SessionState, ViewStateFlags};

use super::Platform;
use crate::error::{Error, Result};
use crate::feedback::Pulse;
use crate::gpu::Device;
use crate::graph::{Frame, GpuSettings};
use crate::input::Controls;
use crate::input::lifecycle::{Event, Lifecycle, SessionCommand};
use crate::jobs::{Jobs, Priority};
use crate::math::Eye;
use crate::profile::{Wait, waiting};
use hands::Hands;
use quality::{FrameCost, Governor};
pub use runtime::Runtime;
pub use safe_mode::SafeMode;
use space::{Coasting, Floor, pose_of};
pub use start_log::{Hardware, Outcome, StartLog, StartRecord};
use swapchain::XrSwapchain;

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
/// While the session is idle there is no frame to wait for.
const IDLE_POLL: Duration = Duration::from_millis(20);
const FRAMES_AHEAD: usize = 1;
/// Once the game has been drawn this often, the GPU has finished some of it, and the start counts as a success.
const PROVING_FRAMES: u32 = 8;

/// What a game wants of a headset.
#[derive(Clone, Copy)]
pub struct Wishes {
    /// The size of each eye, in place of the runtime's advice.
    pub size: Option<UVec2>,
    pub hertz: f32,
    pub turnover_seconds: Option<f32>,
    /// It plays on whether it is worn or not.
    pub is_scripted: bool,
}

#[derive(Default)]
struct GameProgress {
    frames_drawn: u32,
    seconds: f32,
}

pub struct Headset {
    // In the order that they must be dropped.
    swapchain: XrSwapchain,
    hands: Hands,
    floor: Floor,
    head: xr::Space,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: xr::Session<xr::Vulkan>,
    runtime: Runtime,
    device: Arc<Device>,

    life: Lifecycle,
    heeds_sensor: bool,
    is_gone: bool,
    is_silent: bool,
    head_coasting: Coasting,
    display_time: xr::Time,
    should_render: bool,
    controls: Controls,
    /// Empty unless this frame is being drawn.
    views: Vec<xr::View>,
    /// It is `None` while the game loads.
    game: Option<GameProgress>,
    governor: Governor,
    log: StartLog,
}

/// Turns OpenXR's result code into an error that says what was being done.
trait Asking<T> {
    fn asking(self, action: &str) -> Result<T>;
}

impl<T> Asking<T> for xr::Result<T> {
    fn asking(self, action: &str) -> Result<T> {
        self.map_err(|code| Error::Headset(format!("{action} failed: {code}")))
    }
}

impl Headset {
    /// Opens the headset, in the safe modes that `log` has chosen.
    pub fn open(
        runtime: Runtime,
        wishes: Wishes,
        gpu: &GpuSettings,
        jobs: &Jobs,
        log: StartLog,
    ) -> Result<(Self, Frame)> {
        let modes = log.safe_modes();
        log.describe(runtime.hardware());
        let device = runtime.open_device(&safe_mode::applied(&modes, gpu))?;
        let (session, waiter, stream) = runtime.start_session(&device)?;
        let mut swapchain = XrSwapchain::new(&runtime, &session, &device, wishes.size)?;
        let governor = Governor::new(modes.contains(&SafeMode::LowestQuality));
        swapchain.set_quality(&session, governor.quality());
        log.note_quality(0.0, governor.quality());
        let mut frame = Frame::on(device.clone(), jobs);
        frame.expect_screen(swapchain.shape());
        runtime.tune(&session, wishes.hertz).unwrap_or_else(|cause| tracing::warn!("{cause}"));
        let life = Lifecycle::new(wishes.turnover_seconds);
        let head = session.create_reference_space(xr::ReferenceSpaceType::VIEW, xr::Posef::IDENTITY);
        let headset = Self {
            swapchain,
            hands: Hands::new(&session)?,
            floor: Floor::new(&session)?,
            head: head.asking("making a space")?,
            waiter,
            stream,
            session,
            heeds_sensor: runtime.senses_wearer() && !wishes.is_scripted,
            runtime,
            device,
            // A desktop's runtime may be a simulator, whose head never moves.
            life: if cfg!(target_os = "android") { life.judging_motion() } else { life },
            is_gone: false,
            is_silent: modes.contains(&SafeMode::Silent),
            head_coasting: Coasting::default(),
            display_time: xr::Time::from_nanos(0),
            should_render: false,
            controls: Controls::default(),
            views: Vec::new(),
            game: None,
            governor,
            log,
        };
        headset.log.describe(headset.hardware());
        Ok((headset, frame))
    }

    /// Says that loading is over, so that the frames from now on are the game's own.
    pub fn begin_game(&mut self) {
        self.game = Some(GameProgress::default());
    }

    fn hardware(&self) -> Hardware {
        let Device { info, features, .. } = &*self.device;
        let mut hardware = self.runtime.hardware();
        hardware.fallbacks.extend(lacking(&[
            (self.floor.kind != xr::ReferenceSpaceType::STAGE, "no local floor, so the stage's"),
            (self.floor.kind != xr::ReferenceSpaceType::LOCAL, "no floor, so one is guessed"),
            (features.half_precision, "no half precision, so the 32-bit shaders"),
            (features.density_maps, "no foveation"),
            (features.lazy_memory != 0, "no lazily allocated memory, so ordinary memory"),
            (features.timestamp_bits > 0, "no GPU clock, so quality follows late frames"),
        ]));
        Hardware {
            gpu: info.name.clone(),
            driver: info.driver.clone(),
            eye_size: self.swapchain.shape().size.into(),
            vulkan_extensions: self.device.offered_extensions.clone(),
            ..hardware
        }
    }

    /// Lets the governor judge a frame of play. A pause or a welcome would pass for time to spare.
    fn govern(&mut self, frame: &mut Frame, seconds: f32, period_seconds: f32) {
        let Some(game) = &mut self.game else { return };
        game.seconds += seconds;
        let passes = frame.pass_times();
        let gpu_seconds = (!passes.is_empty()).then(|| passes.iter().map(|pass| pass.time.as_secs_f32()).sum());
        if self.governor.observe(FrameCost { gpu_seconds, seconds, period_seconds }) {
            self.swapchain.set_quality(&self.session, self.governor.quality());
            self.log.note_quality(game.seconds, self.governor.quality());
            self.save_log(frame);
        }
    }

    fn save_log(&self, frame: &Frame) {
        let log = self.log.clone();
        frame.jobs().spawn(Priority::Background, move || log.save());
    }

    /// Returns whether there are frames to wait for. There are none while nobody wears the headset.
    pub fn is_running(&self) -> bool {
        self.life.is_running()
    }

    /// Handles the runtime's events, and returns `false` once it is time to quit.
    pub fn hear_events(&mut self) -> Result<bool> {
        #[cfg(target_os = "android")]
        {
            self.is_gone |= super::android::is_destroyed();
        }
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.runtime.instance.poll_event(&mut buffer).asking("polling events")? {
            match event_of(event, self.floor.kind, self.heeds_sensor).and_then(|event| self.life.hear(event)) {
                Some(SessionCommand::Begin) => _ = self.session.begin(STEREO).asking("beginning the session")?,
                Some(SessionCommand::End) => _ = self.session.end().asking("ending the session")?,
                Some(SessionCommand::Quit) => self.is_gone = true,
                None => {}
            }
        }
        Ok(!self.is_gone)
    }
}

impl Platform for Headset {
    const TICKS_WITH_FRAMES: bool = true;

    fn wait_for_frame(&mut self, frame: &mut Frame) -> Result<Option<f32>> {
        frame.let_gpu_catch_up(FRAMES_AHEAD)?;
        loop {
            if !self.hear_events()? {
                return Ok(None);
            } else if self.life.is_running() {
                break;
            }
            std::thread::sleep(IDLE_POLL);
        }
        let state = self.waiter.wait().asking("waiting for a frame")?;
        self.display_time = state.predicted_display_time;
        self.should_render = state.should_render;
        // The runtime may use the queue in this call, and in the others that hold its lock.
        let begun = (self.device.queue(), self.stream.begin()).1;
        begun.asking("beginning a frame")?;

        let mut controls = self.hands.read(&self.session, &self.floor, self.display_time)?;
        let head = self.floor.locate(&self.head, self.display_time)?;
        controls.head = self.head_coasting.follow(head, self.display_time.as_nanos());
        let (seconds, controls) = self.life.frame(self.display_time.as_nanos(), SystemTime::now(), controls);
        if !controls.unfocused {
            self.govern(frame, seconds, state.predicted_display_period.as_nanos() as f32 / 1e9);
        }
        frame.set_detail(self.governor.quality().detail);
        // If the last frame's tick was held, its flags must not be lost.
        let Controls { unfocused, recentred, vacant, .. } = std::mem::replace(&mut self.controls, controls);
        self.controls.unfocused |= unfocused;
        self.controls.recentred |= recentred;
        self.controls.vacant |= vacant;
        Ok(Some(seconds))
    }

    fn controls(&mut self, _: f32) -> Controls {
        std::mem::take(&mut self.controls)
    }

    fn is_silent(&self) -> bool {
        self.is_silent
    }

    fn pulse(&mut self, pulse: Pulse) -> Result<()> {
        self.hands.pulse(&self.session, pulse)
    }

    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool> {
        if self.should_render {
            let (flags, views) =
                self.session.locate_views(STEREO, self.display_time, &self.floor.space).asking("finding the eyes")?;
            if flags.contains(ViewStateFlags::ORIENTATION_VALID | ViewStateFlags::POSITION_VALID) {
                self.swapchain.acquire(frame)?;
                self.views = views;
            }
        }
        Ok(!self.views.is_empty())
    }

    fn eyes(&self) -> Vec<Eye> {
        let eye = |&xr::View { pose, fov }: &xr::View| Eye {
            pose: self.life.in_world(pose_of(pose)),
            tangents: [fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up].map(f32::tan),
        };
        self.views.iter().map(eye).collect()
    }

    fn end_frame(&mut self, frame: &mut Frame) -> Result<()> {
        frame.submit()?;
        let views = std::mem::take(&mut self.views);
        if !views.is_empty() {
            self.swapchain.release()?;
            if let Some(game) = &mut self.game {
                game.frames_drawn = game.frames_drawn.saturating_add(1);
                if game.frames_drawn == PROVING_FRAMES {
                    self.log.note_running();
                    self.save_log(frame);
                }
            }
        }
        let view = |(layer, view): (u32, &xr::View)| {
            xr::CompositionLayerProjectionView::new()
                .pose(view.pose)
                .fov(view.fov)
                .sub_image(self.swapchain.layer(layer))
        };
        let views: Vec<_> = (0..).zip(&views).map(view).collect();
        let projection = xr::CompositionLayerProjection::new().space(&self.floor.space).views(&views);
        let layers = (!views.is_empty()).then_some(&*projection);
        let _queue = self.device.queue();
        waiting(Wait::Display, || {
            self.stream.end(self.display_time, xr::EnvironmentBlendMode::OPAQUE, layers.as_slice())
        })
        .asking("ending a frame")
    }
}

fn event_of(event: xr::Event, floor: xr::ReferenceSpaceType, heeds_sensor: bool) -> Option<Event> {
    Some(match event {
        xr::Event::SessionStateChanged(change) => match change.state() {
            SessionState::READY => Event::Ready,
            SessionState::SYNCHRONIZED => Event::Hidden,
            SessionState::VISIBLE => Event::Unfocused,
            SessionState::FOCUSED => Event::Focused,
            SessionState::STOPPING => Event::Stopping,
            SessionState::EXITING | SessionState::LOSS_PENDING => Event::Gone,
            _ => Event::Idle,
        },
        xr::Event::UserPresenceChangedEXT(change) if heeds_sensor => Event::Worn(change.is_user_present()),
        xr::Event::InstanceLossPending(_) => Event::Gone,
        // A change to another space, such as a redrawn boundary, moves nothing of ours.
        xr::Event::ReferenceSpaceChangePending(change) if change.reference_space_type() == floor => {
            Event::Recentre { at: change.change_time().as_nanos() }
        }
        _ => return None,
    })
}

/// Returns the words for each thing that is not had.
fn lacking(wanted: &[(bool, &str)]) -> Vec<String> {
    wanted.iter().filter(|(is_had, _)| !is_had).map(|(_, words)| (*words).to_owned()).collect()
}
