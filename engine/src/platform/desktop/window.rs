//! A desktop window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::PhysicalKey;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{CursorGrabMode, WindowAttributes, WindowId};

#[cfg(feature = "gilrs")]
use super::gamepad::Gamepads;
use super::keyboard::{Keyboard, Switch};
use super::swapchain::WindowSwapchain;
use crate::error::{Error, Result};
use crate::feedback::Pulse;
use crate::graph::{Frame, GpuSettings};
use crate::input::Controls;
use crate::jobs::Jobs;
use crate::platform::Platform;
use crate::profile::{Wait, waiting};

const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
/// A CPU cannot fill the usual size at a playable rate.
const SOFTWARE_SIZE: LogicalSize<u32> = LogicalSize::new(768, 432);
/// With nothing to present there is no vertical blank to wait for.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);
/// More would add delay between a key and its picture.
const FRAMES_AHEAD: usize = 1;
const PIXELS_PER_NOTCH: f32 = 60.0;
const RADIANS_PER_MOUSE_COUNT: f32 = 0.0022;

pub struct DesktopWindow {
    pub(super) swapchain: WindowSwapchain,
    state: WindowState,
    last_frame: Option<Instant>,
    drew_last_frame: bool,
    looks_by_mouse: bool,
    holds_mouse: bool,
    #[cfg(feature = "gilrs")]
    gamepads: Option<Gamepads>,
    events: EventLoop<()>,
}

#[derive(Default)]
struct WindowState {
    wanted: Option<WindowAttributes>,
    window: Option<Result<Arc<winit::window::Window>, String>>,
    keyboard: Keyboard,
    mouse_counts: Vec2,
    /// The pointer's position, in pixels.
    pointer: Option<Vec2>,
    wheel: f32,
    unfocused: bool,
    occluded: bool,
    closed: bool,
}

impl DesktopWindow {
    /// Opens the window. `size` is in physical pixels. Without it, the window is sized for the display's scale.
    pub fn open(
        mut events: EventLoop<()>,
        title: &str,
        size: Option<UVec2>,
        looks_by_mouse: bool,
        gpu: &GpuSettings,
        jobs: &Jobs,
    ) -> Result<(Self, Frame)> {
        let inner = size.map_or(Size::from(USUAL_SIZE), |size| PhysicalSize::new(size.x, size.y).into());
        let wanted = WindowAttributes::default().with_title(title).with_inner_size(inner);
        let mut state = WindowState { wanted: Some(wanted), ..WindowState::default() };
        let window = loop {
            match (events.pump_app_events(Some(Duration::ZERO), &mut state), state.window.take()) {
                (_, Some(window)) => break window.map_err(Error::Window)?,
                (PumpStatus::Exit(_), None) => return Err(Error::Window("the display closed".into())),
                (PumpStatus::Continue, None) => {}
            }
        };
        let (swapchain, frame) = WindowSwapchain::open(window.clone(), gpu, jobs)?;
        if frame.gpu().software && size.is_none() {
            _ = window.request_inner_size(SOFTWARE_SIZE);
        }
        let window = Self {
            swapchain,
            state,
            last_frame: None,
            drew_last_frame: true,
            looks_by_mouse,
            holds_mouse: false,
            #[cfg(feature = "gilrs")]
            gamepads: Gamepads::open(),
            events,
        };
        Ok((window, frame))
    }

    /// Hides and holds the pointer while the window has the focus. Systems differ in which grab they have.
    fn hold_mouse(&mut self) {
        let window = self.swapchain.window();
        let wanted = self.looks_by_mouse && !self.state.unfocused;
        if wanted != self.holds_mouse {
            let modes: &[_] =
                if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            self.holds_mouse = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && wanted;
            window.set_cursor_visible(!self.holds_mouse);
        }
    }
}

impl Platform for DesktopWindow {
    const TICKS_WITH_FRAMES: bool = false;

    fn wait_for_frame(&mut self, frame: &mut Frame) -> Result<Option<f32>> {
        frame.let_gpu_catch_up(FRAMES_AHEAD)?;
        let patience = if self.drew_last_frame { Duration::ZERO } else { HIDDEN_FRAME };
        let status = self.events.pump_app_events(Some(patience), &mut self.state);
        self.hold_mouse();
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        Ok((matches!(status, PumpStatus::Continue) && !self.state.closed).then_some(elapsed.as_secs_f32()))
    }

    #[cfg_attr(not(feature = "gilrs"), allow(unused_mut, unused_variables, reason = "only gamepads need them"))]
    fn controls(&mut self, seconds: f32) -> Controls {
        let look = std::mem::take(&mut self.state.mouse_counts) * RADIANS_PER_MOUSE_COUNT * f32::from(self.holds_mouse);
        let height = self.swapchain.window().inner_size().height.max(1) as f32;
        let mut controls = Controls {
            held: self.state.keyboard.next_tick(),
            look,
            pointer: self.state.pointer.filter(|_| !self.looks_by_mouse).map(|at| at / height),
            wheel: std::mem::take(&mut self.state.wheel),
            unfocused: self.state.unfocused,
            ..Controls::default()
        };
        #[cfg(feature = "gilrs")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.add_to(&mut controls, seconds);
        }
        controls
    }

    fn pulse(&mut self, _: Pulse) -> Result<()> {
        Ok(())
    }

    fn begin_drawing(&mut self, frame: &mut Frame) -> Result<bool> {
        let PhysicalSize { width, height } = self.swapchain.window().inner_size();
        self.drew_last_frame = !self.state.occluded && self.swapchain.acquire(frame, UVec2::new(width, height))?;
        Ok(self.drew_last_frame)
    }

    fn end_frame(&mut self, frame: &mut Frame) -> Result<()> {
        frame.submit()?;
        waiting(Wait::Display, || self.swapchain.present())
    }
}

impl ApplicationHandler for WindowState {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Some(wanted) = self.wanted.take() {
            self.window = Some(events.create_window(wanted).map(Arc::new).map_err(|cause| cause.to_string()));
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (right, down) } = event {
            self.mouse_counts += Vec2::new(right as f32, down as f32);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            // The keys' releases will go to another window.
            WindowEvent::Focused(false) => (self.keyboard, self.unfocused) = (Keyboard::default(), true),
            WindowEvent::Focused(true) => self.unfocused = false,
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.wheel += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(way), .. } => {
                self.wheel += way.y as f32 / PIXELS_PER_NOTCH
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.keyboard.set(Switch::Mouse(button), state.is_pressed())
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, .. }, ..
            } => {
                self.keyboard.set(Switch::Key(code), state.is_pressed());
            }
            _ => {}
        }
    }
}
