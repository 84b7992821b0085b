//! A desktop window.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{WindowAttributes, WindowId};

use super::Platform;
use super::keyboard::Keyboard;
use super::swapchain::Swapchain;
use crate::error::{Error, Result};
use crate::graph::{Frame, GpuSettings};
use crate::input::Key;
use crate::jobs::Jobs;

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// A CPU cannot fill the usual size at a playable rate.
const SOFTWARE_SIZE: LogicalSize<u32> = LogicalSize::new(768, 432);
/// With nothing to present there is no vertical blank to wait for.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);
/// More would add delay between a key and its picture.
const FRAMES_AHEAD: usize = 1;

pub struct Window {
    pub(super) swapchain: Swapchain,
    state: State,
    last_frame: Option<Instant>,
    drew_last_frame: bool,
    events: EventLoop<()>,
}

#[derive(Default)]
struct State {
    wanted: Option<WindowAttributes>,
    window: Option<Result<Arc<winit::window::Window>, String>>,
    keyboard: Keyboard,
    occluded: bool,
    closed: bool,
}

impl Window {
    /// `size` is in physical pixels. Without it, the window is sized for the display's scale.
    pub fn open(
        mut events: EventLoop<()>,
        title: &str,
        size: Option<UVec2>,
        gpu: &GpuSettings,
        jobs: &Jobs,
    ) -> Result<(Self, Frame)> {
        let inner = size.map_or(Size::from(USUAL_SIZE), |size| PhysicalSize::new(size.x, size.y).into());
        let wanted = WindowAttributes::default().with_title(title).with_inner_size(inner);
        let mut state = State { wanted: Some(wanted), ..State::default() };
        let window = loop {
            match (events.pump_app_events(Some(Duration::ZERO), &mut state), state.window.take()) {
                (_, Some(window)) => break window.map_err(Error::Window)?,
                (PumpStatus::Exit(_), None) => return Err(Error::Window("the display closed".into())),
                (PumpStatus::Continue, None) => {}
            }
        };
        let (swapchain, frame) = Swapchain::open(window.clone(), gpu, jobs)?;
        if frame.gpu().software && size.is_none() {
            _ = window.request_inner_size(SOFTWARE_SIZE);
        }
        Ok((Self { swapchain, state, last_frame: None, drew_last_frame: true, events }, frame))
    }
}

impl Platform for Window {
    fn wait_for_frame(&mut self, frame: &mut Frame) -> Result<Option<Duration>> {
        frame.let_gpu_catch_up(FRAMES_AHEAD)?;
        let patience = if self.drew_last_frame { Duration::ZERO } else { HIDDEN_FRAME };
        let status = self.events.pump_app_events(Some(patience), &mut self.state);
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        Ok((matches!(status, PumpStatus::Continue) && !self.state.closed).then_some(elapsed))
    }

    fn keys(&mut self) -> BTreeSet<Key> {
        self.state.keyboard.next_tick()
    }

    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool> {
        let PhysicalSize { width, height } = self.swapchain.window().inner_size();
        self.drew_last_frame = !self.state.occluded && self.swapchain.acquire(frame, UVec2::new(width, height))?;
        Ok(self.drew_last_frame)
    }

    fn end_frame(&mut self, frame: &mut Frame) -> Result<()> {
        frame.submit()?;
        self.swapchain.present()
    }
}

impl ApplicationHandler for State {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(wanted) = self.wanted.take() {
            self.window = Some(events.create_window(wanted).map(Arc::new).map_err(|cause| cause.to_string()));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            // The keys' releases will go to another window.
            WindowEvent::Focused(false) => self.keyboard = Keyboard::default(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, .. }, ..
            } => {
                self.keyboard.set(code, state.is_pressed());
            }
            _ => {}
        }
    }
}
