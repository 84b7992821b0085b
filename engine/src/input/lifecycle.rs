//! An OpenXR session's life as a pure state machine, so that tests can feed it any event.

use super::Controls;

/// A longer gap between frames is a stall, and the game loses that time.
const LONGEST_FRAME_SECONDS: f32 = 0.1;
const USUAL_FRAME_SECONDS: f32 = 1.0 / 72.0;

/// Times are the runtime's, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Idle,
    Ready,
    /// Synchronised or visible.
    Unfocused,
    Focused,
    Stopping,
    /// Exiting, or about to be lost.
    Gone,
    Recentre {
        at: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Begin,
    End,
    Quit,
}

#[derive(Debug, Default)]
pub struct Lifecycle {
    running: bool,
    focused: bool,
    last_frame: Option<i64>,
    recentre_due: Option<i64>,
    last_recentre: Option<i64>,
}

impl Lifecycle {
    /// Whether the frame loop must run.
    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn hear(&mut self, event: Event) -> Option<Command> {
        if let Event::Recentre { at } = event {
            // It is announced once for each space, and by some runtimes again afterwards.
            if self.last_recentre.is_none_or(|applied| at > applied) {
                self.recentre_due = self.recentre_due.max(Some(at));
            }
            return None;
        }
        self.focused = event == Event::Focused;
        match event {
            Event::Ready if !self.running => {
                (self.running, self.last_frame) = (true, None);
                Some(Command::Begin)
            }
            Event::Stopping if self.running => {
                self.running = false;
                Some(Command::End)
            }
            Event::Gone => Some(Command::Quit),
            _ => None,
        }
    }

    /// For the frame to be shown at `time`: its length in seconds, and the controls with their flags set.
    pub fn frame(&mut self, time: i64, controls: Controls) -> (f32, Controls) {
        let last = self.last_frame.replace(time);
        let seconds =
            last.map_or(USUAL_FRAME_SECONDS, |last| ((time - last) as f32 / 1e9).clamp(1e-3, LONGEST_FRAME_SECONDS));
        let recentred = self.recentre_due.take_if(|at| *at <= time).is_some();
        self.last_recentre = if recentred { Some(time) } else { self.last_recentre };
        // The first frame always counts as a pause, since anything may have moved before it.
        let unfocused = !self.focused || last.is_none();
        let controls = if unfocused { Controls { head: controls.head, ..Controls::default() } } else { controls };
        (seconds, Controls { unfocused, recentred, ..controls })
    }
}
