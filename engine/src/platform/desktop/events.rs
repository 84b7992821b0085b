//! What winit's events say about the window, and about what the player does in it.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Window, WindowAttributes, WindowId};

use super::keyboard::{self, Keyboard, Switch};
use super::layouts;
use crate::input::{Key, KeyboardLayout};

const USUAL_SIZE: LogicalSize<f64> = LogicalSize::new(1280.0, 720.0);
/// This leaves room on the screen for a title bar and a task bar.
const MAX_SCREEN_SHARE: f64 = 0.85;
const PIXELS_PER_NOTCH: f32 = 60.0;

#[derive(Default)]
pub struct WindowState {
    /// The window that is to be opened. If it has no size, it gets one that suits the screen.
    pub wanted: Option<WindowAttributes>,
    pub opened: Option<Result<Arc<Window>, String>>,
    /// In pixels. It is kept here because winit panics if it is asked the size of a window that has been destroyed.
    pub size: UVec2,
    pub keyboard: Keyboard,
    pub layout: KeyboardLayout,
    pub mouse_counts: Vec2,
    /// The pointer's position, in pixels.
    pub pointer: Option<Vec2>,
    pub wheel: f32,
    pub typed: String,
    /// F11 has been pressed, and not yet obeyed.
    pub switches_full_screen: bool,
    /// A Wayland compositor has not yet asked for another picture. It never does while the window is hidden.
    pub awaits_compositor: bool,
    pub unfocused: bool,
    pub occluded: bool,
    pub closed: bool,
}

impl WindowState {
    pub fn resize(&mut self, size: PhysicalSize<u32>) {
        self.size = UVec2::new(size.width, size.height);
    }

    /// winit makes up a press, and calls it synthetic, for each key that is down when the focus comes.
    fn key_event(&mut self, events: &ActiveEventLoop, event: &KeyEvent, is_synthetic: bool) {
        let PhysicalKey::Code(code) = event.physical_key else { return };
        let switch = Switch::Key(code);
        if let Some(text) = event.text.as_ref().filter(|_| event.state.is_pressed() && !is_synthetic) {
            self.typed.extend(text.chars().filter(|&letter| !letter.is_control() || letter == '\u{8}'));
        }
        if !event.state.is_pressed() {
            self.keyboard.release(switch);
        } else if is_synthetic {
            self.keyboard.ignore(switch);
        } else if !event.repeat && self.keyboard.press(switch) {
            self.switches_full_screen ^= code == KeyCode::F11;
            let typed = event.key_without_modifiers().to_text().and_then(|text| text.chars().next());
            if let Some((key, typed)) = keyboard::key(switch).zip(typed) {
                self.learn_letter(events, key, typed);
            }
        }
    }

    /// A key that types an unexpected letter shows that the player has switched to another layout.
    fn learn_letter(&mut self, events: &ActiveEventLoop, key: Key, typed: char) {
        let before = self.layout;
        self.layout.set_letter(key, typed);
        if self.layout != before {
            let label = self.layout.label(key);
            let agreeing = system_layouts(events).into_iter().find(|layout| layout.label(key) == label);
            self.layout = agreeing.unwrap_or(self.layout);
        }
    }
}

impl ApplicationHandler for WindowState {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(mut wanted) = self.wanted.take() else { return };
        wanted.inner_size.get_or_insert_with(|| usual_size(events));
        self.opened = Some(events.create_window(wanted).map(Arc::new).map_err(|cause| cause.to_string()));
        if let Some(Ok(window)) = &self.opened {
            self.resize(window.inner_size());
        }
        self.layout = system_layouts(events).first().copied().unwrap_or_default();
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (right, down) } = event {
            self.mouse_counts += Vec2::new(right as f32, down as f32);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(size) => self.resize(size),
            WindowEvent::RedrawRequested => self.awaits_compositor = false,
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Focused(false) => {
                self.unfocused = true;
                // The keys' releases will go to another window.
                self.keyboard = Keyboard::default();
            }
            WindowEvent::Focused(true) => self.unfocused = false,
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.wheel += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(way), .. } => {
                self.wheel += way.y as f32 / PIXELS_PER_NOTCH
            }
            WindowEvent::MouseInput { button, state, .. } if state.is_pressed() => {
                self.keyboard.press(Switch::Mouse(button));
            }
            WindowEvent::MouseInput { button, .. } => self.keyboard.release(Switch::Mouse(button)),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key_event(events, &event, is_synthetic),
            _ => {}
        }
    }
}

fn system_layouts(events: &ActiveEventLoop) -> Vec<KeyboardLayout> {
    events.display_handle().map(|display| layouts::of_system(display.as_raw())).unwrap_or_default()
}

/// Returns the usual size, or less if the screen has no room for that at its scale.
fn usual_size(events: &ActiveEventLoop) -> Size {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let room = screen.map(|screen| (screen.width / USUAL_SIZE.width).min(screen.height / USUAL_SIZE.height));
    // A screen that does not know its size has no room at all.
    let scale = room.filter(|&room| room > 0.0).map_or(1.0, |room| (room * MAX_SCREEN_SHARE).min(1.0));
    LogicalSize::new((USUAL_SIZE.width * scale).round(), (USUAL_SIZE.height * scale).round()).into()
}
