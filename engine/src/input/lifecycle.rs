//! An OpenXR session's life as a pure state machine, so that tests can feed it any event.

use std::time::SystemTime;

use glam::Vec3;

use super::Controls;
use super::wearing::{Motion, is_upright};
use crate::math::Pose;

/// A longer gap between frames is a stall, and the game loses that time.
const MAX_FRAME_SECONDS: f32 = 0.1;
const USUAL_FRAME_SECONDS: f32 = 1.0 / 72.0;
/// A headset that has just gone on is still in its wearer's hands, and their head is still bowed.
const SETTLING_SECONDS: f32 = 1.5;
/// A headset that rises or falls by more than this while its wearer settles is still being put on.
const SETTLING_M: f32 = 0.08;
/// A hand or a cloth can pass for a face. So if the headset comes off this soon, its wearer is measured again.
const PROVISIONAL_SECONDS: f32 = 8.0;
/// Nobody grows by this much for this long, so it has been passed straight to someone taller.
const TALLER_M: f32 = 0.25;
const TALLER_SECONDS: f32 = 3.0;

/// Times are the runtime's, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Idle,
    Ready,
    /// It is running, but not shown.
    Hidden,
    /// It is shown, behind the system's menu.
    Unfocused,
    Focused,
    Stopping,
    /// It is exiting, or about to be lost.
    Gone,
    /// From a runtime that can tell whether the headset is on a head.
    Worn(bool),
    Recentre {
        at: i64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionCommand {
    Begin,
    End,
    Quit,
}

#[derive(Debug, Default)]
pub struct Lifecycle {
    running: bool,
    shown: bool,
    focused: bool,
    /// The headset's sensor says that it is off.
    doffed: bool,
    /// Its motion says so.
    set_down: bool,
    motion: Option<Motion>,
    last_frame: Option<i64>,
    recentre_due: Option<i64>,
    last_recentre: Option<i64>,

    turnover_seconds: Option<f32>,
    /// By the wall clock, since the runtime's may stop while the headset sleeps.
    last_seen: Option<SystemTime>,
    has_been_off: bool,
    /// While the next player is awaited: how long they have had it on.
    settled_seconds: Option<f32>,
    /// The height of the eyes of the player who is settling, or who last did.
    eye_height_m: Option<f32>,
    provisional_seconds: f32,
    taller_seconds: f32,
    /// Where the player stood and faced when they were measured, on the runtime's floor.
    origin: Pose,
}

impl Lifecycle {
    /// Starts a life cycle. After being off for `turnover_seconds`, it expects a new player.
    pub fn new(turnover_seconds: Option<f32>) -> Self {
        Self { turnover_seconds, ..Self::default() }
    }

    /// Also takes a headset that lies still, on its side or upside down to be off. A simulated one is always still.
    pub fn judging_motion(self) -> Self {
        Self { motion: self.turnover_seconds.map(|_| Motion::default()), ..self }
    }

    /// Returns whether the frame loop must run.
    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn hear(&mut self, event: Event) -> Option<SessionCommand> {
        match event {
            // Some runtimes announce it again afterwards.
            Event::Recentre { at } if self.last_recentre.is_some_and(|applied| at <= applied) => {}
            Event::Recentre { at } => self.recentre_due = self.recentre_due.max(Some(at)),
            Event::Worn(worn) => self.doffed = !worn,
            _ => {
                (self.shown, self.focused) =
                    (matches!(event, Event::Unfocused | Event::Focused), event == Event::Focused)
            }
        }
        self.has_been_off |= !self.is_on();
        match event {
            Event::Ready if !self.running => {
                self.running = true;
                self.last_frame = None;
                self.doffed = false;
                Some(SessionCommand::Begin)
            }
            Event::Stopping if self.running => {
                self.running = false;
                Some(SessionCommand::End)
            }
            Event::Gone => Some(SessionCommand::Quit),
            _ => None,
        }
    }

    /// Returns the length in seconds of the frame to be shown at `time`, and the controls as the game gets them.
    pub fn frame(&mut self, time: i64, now: SystemTime, controls: Controls) -> (f32, Controls) {
        let last = self.last_frame.replace(time);
        let seconds =
            last.map_or(USUAL_FRAME_SECONDS, |last| ((time - last) as f32 / 1e9).clamp(1e-3, MAX_FRAME_SECONDS));
        let mut recentred = self.recentre_due.take_if(|at| *at <= time).is_some();
        if recentred {
            self.last_recentre = Some(time);
            self.origin = Pose::default();
        }
        self.set_down = self.motion.as_mut().is_some_and(|motion| !motion.may_be_worn(controls.head, seconds));
        self.has_been_off |= self.set_down;
        let is_attending = self.focused && self.is_on();
        self.notice_absence(now, seconds);
        self.notice_growth(controls.head.filter(|_| is_attending), seconds);
        recentred |= self.welcome(controls.head.filter(|_| is_attending), seconds);

        let vacant = self.settled_seconds.is_some();
        // The first frame always counts as a pause, since anything may have moved before it.
        let unfocused = !is_attending || vacant || last.is_none();
        let controls = if unfocused { Controls { head: controls.head, ..Controls::default() } } else { controls };
        let [head, left, right] =
            [controls.head, controls.hands[0], controls.hands[1]].map(|pose| pose.map(|pose| self.in_world(pose)));
        (seconds, Controls { head, hands: [left, right], unfocused, recentred, vacant, ..controls })
    }

    /// Returns where a pose on the runtime's floor lies in the game's world.
    pub fn in_world(&self, Pose { position, orientation }: Pose) -> Pose {
        let back = self.origin.orientation.inverse();
        Pose { position: back * (position - self.origin.position), orientation: back * orientation }
    }

    fn is_on(&self) -> bool {
        self.shown && !self.doffed && !self.set_down
    }

    fn notice_absence(&mut self, now: SystemTime, seconds: f32) {
        let away = self.last_seen.filter(|_| self.has_been_off).and_then(|seen| now.duration_since(seen).ok());
        let turnover = self.turnover_seconds.map(|usual| if self.provisional_seconds > 0.0 { 0.0 } else { usual });
        if away.zip(turnover).is_some_and(|(away, turnover)| away.as_secs_f32() >= turnover) {
            self.settled_seconds = Some(0.0);
        }
        self.provisional_seconds -= seconds;
        if self.is_on() {
            self.last_seen = Some(now);
            self.has_been_off = false;
        }
    }

    fn notice_growth(&mut self, head: Option<Pose>, seconds: f32) {
        let growth_m = head.zip(self.eye_height_m).map(|(head, measured_m)| head.position.y - measured_m);
        self.taller_seconds = if growth_m > Some(TALLER_M) { self.taller_seconds + seconds } else { 0.0 };
        if self.taller_seconds > TALLER_SECONDS {
            self.settled_seconds.get_or_insert(0.0);
        }
    }

    /// Returns whether a new player has just been given the middle of the world.
    fn welcome(&mut self, head: Option<Pose>, seconds: f32) -> bool {
        let Some(settled) = &mut self.settled_seconds else { return false };
        let is_steady = |head: &Pose| self.eye_height_m.is_some_and(|at_m| (head.position.y - at_m).abs() < SETTLING_M);
        let Some(head) = head.filter(|head| is_upright(*head) && is_steady(head)) else {
            *settled = 0.0;
            self.eye_height_m = head.map(|head| head.position.y);
            return false;
        };
        *settled += seconds;
        if *settled < SETTLING_SECONDS {
            return false;
        }
        self.settled_seconds = None;
        self.provisional_seconds = PROVISIONAL_SECONDS;
        // By the ears, which stay level when the face looks straight down.
        let feet = head.position.with_y(0.0);
        let ahead = Vec3::Y.cross(head.orientation * Vec3::X);
        self.origin = Pose::looking_at(feet, feet + ahead);
        true
    }
}
