//! A headset, through OpenXR.

mod hands;
mod runtime;
mod swapchain;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use glam::{Quat, UVec2, Vec3};
use openxr::{self as xr, SessionState, ViewStateFlags};

use super::Platform;
use crate::error::{Error, Result};
use crate::feedback::Pulse;
use crate::gpu::Device;
use crate::graph::{Frame, GpuSettings};
use crate::input::Controls;
use crate::input::lifecycle::{Event, Lifecycle, SessionCommand};
use crate::jobs::Jobs;
use crate::math::{Eye, Pose};
use crate::profile::{Wait, waiting};
use hands::Hands;
use runtime::Runtime;
use swapchain::XrSwapchain;

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;
/// While the session is idle there is no frame to wait for.
const IDLE_POLL: Duration = Duration::from_millis(20);
const FRAMES_AHEAD: usize = 1;

pub struct Headset {
    // In the order that they must be dropped.
    swapchain: XrSwapchain,
    hands: Hands,
    floor: xr::Space,
    head: xr::Space,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: xr::Session<xr::Vulkan>,
    runtime: Runtime,
    device: Arc<Device>,

    life: Lifecycle,
    display_time: xr::Time,
    should_render: bool,
    controls: Controls,
    /// Empty unless this frame is being drawn.
    views: Vec<xr::View>,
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
    /// Opens the headset. `size` is that of each eye, in place of the runtime's advice.
    pub fn open(name: &str, size: Option<UVec2>, hertz: f32, gpu: &GpuSettings, jobs: &Jobs) -> Result<(Self, Frame)> {
        let runtime = Runtime::find(name)?;
        let device = runtime.open_device(gpu)?;
        let (session, waiter, stream) = runtime.start_session(&device)?;
        let space = |kind| session.create_reference_space(kind, xr::Posef::IDENTITY).asking("making a space");
        let swapchain = XrSwapchain::new(&runtime, &session, &device, size)?;
        let mut frame = Frame::on(device.clone(), jobs);
        frame.expect_screen(swapchain.shape());
        runtime.tune(&session, hertz).unwrap_or_else(|cause| tracing::warn!("{cause}"));
        // A local floor follows the player's recentring, where the stage stays with the room.
        let has_local_floor = runtime.instance.exts().ext_local_floor.is_some();
        let headset = Self {
            swapchain,
            hands: Hands::new(&session)?,
            floor: space(if has_local_floor {
                xr::ReferenceSpaceType::LOCAL_FLOOR
            } else {
                xr::ReferenceSpaceType::STAGE
            })?,
            head: space(xr::ReferenceSpaceType::VIEW)?,
            waiter,
            stream,
            session,
            runtime,
            device,
            life: Lifecycle::default(),
            display_time: xr::Time::from_nanos(0),
            should_render: false,
            controls: Controls::default(),
            views: Vec::new(),
        };
        Ok((headset, frame))
    }

    pub fn with_turnover(mut self, seconds: Option<f32>) -> Self {
        self.life = Lifecycle::new(seconds);
        self
    }

    /// Handles the runtime's events, and returns `false` once it is time to quit.
    fn hear_events(&mut self) -> Result<bool> {
        #[cfg(target_os = "android")]
        if !super::android::answer_events()? {
            return Ok(false);
        }
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.runtime.instance.poll_event(&mut buffer).asking("polling events")? {
            match event_of(event).and_then(|event| self.life.hear(event)) {
                Some(SessionCommand::Begin) => _ = self.session.begin(STEREO).asking("beginning the session")?,
                Some(SessionCommand::End) => _ = self.session.end().asking("ending the session")?,
                Some(SessionCommand::Quit) => return Ok(false),
                None => {}
            }
        }
        Ok(true)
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
        controls.head = located(&self.head, &self.floor, self.display_time)?;
        let (seconds, controls) = self.life.frame(self.display_time.as_nanos(), SystemTime::now(), controls);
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

    fn pulse(&mut self, pulse: Pulse) -> Result<()> {
        self.hands.pulse(&self.session, pulse)
    }

    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool> {
        if self.should_render {
            let (flags, views) =
                self.session.locate_views(STEREO, self.display_time, &self.floor).asking("finding the eyes")?;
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
        }
        let view = |(layer, view): (u32, &xr::View)| {
            xr::CompositionLayerProjectionView::new()
                .pose(view.pose)
                .fov(view.fov)
                .sub_image(self.swapchain.layer(layer))
        };
        let views: Vec<_> = (0..).zip(&views).map(view).collect();
        let projection = xr::CompositionLayerProjection::new().space(&self.floor).views(&views);
        let layers = (!views.is_empty()).then_some(&*projection);
        let _queue = self.device.queue();
        waiting(Wait::Display, || {
            self.stream.end(self.display_time, xr::EnvironmentBlendMode::OPAQUE, layers.as_slice())
        })
        .asking("ending a frame")
    }
}

fn event_of(event: xr::Event) -> Option<Event> {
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
        xr::Event::UserPresenceChangedEXT(change) => Event::Worn(change.is_user_present()),
        xr::Event::InstanceLossPending(_) => Event::Gone,
        xr::Event::ReferenceSpaceChangePending(change) => Event::Recentre { at: change.change_time().as_nanos() },
        _ => return None,
    })
}

/// Returns a space's pose, or `None` unless it is really tracked: a lost controller's pose is a guess that then jumps.
fn located(space: &xr::Space, floor: &xr::Space, time: xr::Time) -> Result<Option<Pose>> {
    use xr::SpaceLocationFlags as Flags;
    let found = space.locate(floor, time).asking("locating a pose")?;
    let is_tracked =
        found.location_flags.contains(Flags::POSITION_VALID | Flags::ORIENTATION_VALID | Flags::POSITION_TRACKED);
    Ok(is_tracked.then(|| pose_of(found.pose)))
}

fn pose_of(xr::Posef { position: at, orientation: turn }: xr::Posef) -> Pose {
    Pose { position: Vec3::new(at.x, at.y, at.z), orientation: Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w) }
}
