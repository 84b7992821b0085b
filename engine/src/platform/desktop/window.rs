//! A desktop window.

use std::time::{Duration, Instant};

use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::EventLoop;
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{CursorGrabMode, Fullscreen, WindowAttributes};

use super::events::WindowState;
#[cfg(feature = "gilrs")]
use super::gamepad::Gamepads;
use super::swapchain::WindowSwapchain;
use crate::error::{Error, Result};
use crate::feedback::Pulse;
use crate::graph::{Frame, GpuSettings};
use crate::input::Controls;
use crate::jobs::Jobs;
use crate::platform::Platform;
use crate::profile::{Wait, waiting};

/// A CPU cannot fill the usual size at a playable rate.
const SOFTWARE_SIZE: LogicalSize<u32> = LogicalSize::new(768, 432);
/// With nothing to present there is no vertical blank to wait for.
const HIDDEN_FRAME: Duration = Duration::from_millis(16);
/// If a Wayland compositor has not asked for a picture by now, the window is taken to be hidden.
const COMPOSITOR_PATIENCE: Duration = Duration::from_millis(50);
/// Vulkan may notice that the window has gone this long before its event comes.
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);
/// More would add delay between a key and its picture.
const FRAMES_AHEAD: usize = 1;
const RADIANS_PER_MOUSE_COUNT: f32 = 0.0022;
const FULL_SCREEN: Fullscreen = Fullscreen::Borderless(None);

/// What a game asks of its window.
pub struct WindowSettings<'a> {
    pub title: &'a str,
    /// In physical pixels. Without it, the window is sized for the display's scale.
    pub size: Option<UVec2>,
    pub full_screen: bool,
    /// The pointer is hidden and held, and the mouse turns the view.
    pub looks_by_mouse: bool,
}

pub struct DesktopWindow {
    pub(super) swapchain: WindowSwapchain,
    state: WindowState,
    last_frame: Option<Instant>,
    drew_last_frame: bool,
    looks_by_mouse: bool,
    holds_mouse: bool,
    is_wayland: bool,
    #[cfg(feature = "gilrs")]
    gamepads: Option<Gamepads>,
    events: EventLoop<()>,
}

impl DesktopWindow {
    pub fn open(
        mut events: EventLoop<()>,
        settings: &WindowSettings,
        gpu: &GpuSettings,
        jobs: &Jobs,
    ) -> Result<(Self, Frame)> {
        let mut wanted = WindowAttributes::default().with_title(settings.title);
        wanted.inner_size = settings.size.map(|size| PhysicalSize::new(size.x, size.y).into());
        wanted.fullscreen = settings.full_screen.then_some(FULL_SCREEN);
        let mut state = WindowState { wanted: Some(wanted), ..WindowState::default() };
        let window = loop {
            match (events.pump_app_events(Some(Duration::ZERO), &mut state), state.opened.take()) {
                (_, Some(window)) => break window.map_err(Error::Window)?,
                (PumpStatus::Exit(_), None) => return Err(Error::Window("the display closed".into())),
                (PumpStatus::Continue, None) => {}
            }
        };
        let (swapchain, frame) = WindowSwapchain::open(window.clone(), state.size, gpu, jobs)?;
        let may_shrink = frame.gpu().software && settings.size.is_none() && !settings.full_screen;
        if may_shrink
            && SOFTWARE_SIZE.to_physical::<u32>(window.scale_factor()).height < state.size.y
            && let Some(size) = window.request_inner_size(SOFTWARE_SIZE)
        {
            state.resize(size);
        }
        let window = Self {
            swapchain,
            state,
            last_frame: None,
            drew_last_frame: true,
            looks_by_mouse: settings.looks_by_mouse,
            holds_mouse: false,
            is_wayland: events.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_))),
            #[cfg(feature = "gilrs")]
            gamepads: Gamepads::open(),
            events,
        };
        Ok((window, frame))
    }

    /// Handles events, and waits up to `patience` for the first.
    fn pump(&mut self, patience: Duration) {
        let status = self.events.pump_app_events(Some(patience), &mut self.state);
        self.state.closed |= matches!(status, PumpStatus::Exit(_));
    }

    /// Handles events while `is_waiting` holds and the window is open, for no longer than `patience`.
    fn pump_while(&mut self, patience: Duration, is_waiting: impl Fn(&WindowState) -> bool) {
        let deadline = Instant::now() + patience;
        while is_waiting(&self.state) && !self.state.closed {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { return };
            self.pump(left);
        }
    }

    /// Turns a swapchain's failure into `false` if its window has been destroyed, which only ends the game.
    fn unless_closed(&mut self, outcome: Result<bool>) -> Result<bool> {
        if outcome.is_err() {
            self.pump_while(CLOSING_PATIENCE, |_| true);
        }
        outcome.or_else(|error| if self.state.closed { Ok(false) } else { Err(error) })
    }

    fn is_hidden(&self) -> bool {
        // On X11 the question costs a round trip, and a window that has the focus is not minimised.
        let is_minimised = || self.state.unfocused && self.swapchain.window().is_minimized() == Some(true);
        self.state.occluded || self.state.awaits_compositor || is_minimised()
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
        self.pump(if self.drew_last_frame { Duration::ZERO } else { HIDDEN_FRAME });
        self.pump_while(COMPOSITOR_PATIENCE, |state| state.awaits_compositor);
        if self.state.closed {
            return Ok(None);
        }
        self.hold_mouse();
        if std::mem::take(&mut self.state.switches_full_screen) {
            let window = self.swapchain.window();
            window.set_fullscreen(window.fullscreen().is_none().then_some(FULL_SCREEN));
        }
        let now = Instant::now();
        Ok(Some(self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32())))
    }

    #[cfg_attr(not(feature = "gilrs"), allow(unused_mut, unused_variables, reason = "only gamepads need them"))]
    fn controls(&mut self, seconds: f32) -> Controls {
        let look = std::mem::take(&mut self.state.mouse_counts) * RADIANS_PER_MOUSE_COUNT * f32::from(self.holds_mouse);
        let height = self.state.size.y.max(1) as f32;
        let mut controls = Controls {
            held: self.state.keyboard.next_tick(),
            layout: self.state.layout,
            look,
            pointer: self.state.pointer.filter(|_| !self.looks_by_mouse).map(|at| at / height),
            wheel: std::mem::take(&mut self.state.wheel),
            typed: std::mem::take(&mut self.state.typed),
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
        let acquired = if self.is_hidden() { Ok(false) } else { self.swapchain.acquire(frame, self.state.size) };
        self.drew_last_frame = self.unless_closed(acquired)?;
        Ok(self.drew_last_frame)
    }

    fn end_frame(&mut self, frame: &mut Frame) -> Result<()> {
        frame.submit()?;
        let presented = waiting(Wait::Display, || self.swapchain.present());
        // Wayland says nothing when a window is hidden, and the next present would block until it is shown again.
        // winit holds this redraw back until the compositor wants another picture.
        if self.unless_closed(presented)? && self.is_wayland {
            self.state.awaits_compositor = true;
            self.swapchain.window().request_redraw();
        }
        Ok(())
    }
}
