//! The yard, the shovel and the rules. Nothing here draws or makes a sound.

pub mod advent;
pub mod gift;
pub mod hunt;
pub mod sleigh;
pub mod snowballs;
mod yard;

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::bodies::{Shovel, Stroke};
use firn_engine::geometry::Collider;
use firn_engine::graph::Frame;
use firn_engine::input::{Input, Key};
use firn_engine::math::Pose;
use firn_engine::snow::Snow;
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use hohohunt_event::brand::Round;
use hohohunt_event::messages::{Command, Stage};
use hohohunt_event::score::Effort;
use serde::{Deserialize, Serialize};

use crate::tuning::{MIN_STROKE_M3, YARD, burial};
use advent::{AdventDay, Outlook};
use hunt::Hunt;
use snowballs::Snowballs;

const STEP_M: f32 = 0.4;
/// Throws land at least this far inside the fence.
const BANK_INSET_M: f32 = 0.22;
/// Fireworks are this far apart, which is well under three flashes in a second.
const FIREWORK_SECONDS: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum ModeKind {
    /// Dig out every gift against the clock
    #[default]
    Hunt,
    /// No clock, and snowballs
    Free,
    /// A larger patch to clear on each of 24 days
    Advent,
}

pub enum Mode {
    Hunt(Hunt),
    Free(Snowballs),
    Advent(AdventDay),
}

/// Something in this tick that the player should hear, feel or see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayEvent {
    Crashed(Vec3),
    Thudded(Vec3),
    Stepped(Vec3),
    Touched(Vec3),
    Jingled(Vec3),
    /// A gift came free here, after this many others.
    Freed(Vec3, usize),
    Stowed(Vec3),
    /// A firework went off here, after this many others.
    Burst(Vec3, usize),
    Switched,
    /// Whether it was won.
    Finished(bool),
}

pub struct Play {
    pub snow: Snow,
    pub shovel: Shovel,
    pub mode: Mode,
    pub outlook: Outlook,
    pub eye_height_m: f32,
    pub head: Pose,
    pub hands: [Option<Pose>; 2],
    pub effort: Effort,
    pub seconds: f32,
    /// The time since the round or the day ended.
    pub finished_seconds: Option<f32>,
    pub paused: bool,
    pub stroke: Stroke,
    pub events: Vec<PlayEvent>,
    fence: Collider,
    /// Where the last step was, and which foot it was.
    footing: (Vec2, f32),
    /// The load when the blade bit, until the scoop has been counted.
    load_at_bite: Option<f64>,
}

impl ModeKind {
    pub fn next(self) -> Self {
        match self {
            Self::Hunt => Self::Free,
            Self::Free => Self::Advent,
            Self::Advent => Self::Hunt,
        }
    }
}

impl Mode {
    pub fn kind(&self) -> ModeKind {
        match self {
            Self::Hunt(_) => ModeKind::Hunt,
            Self::Free(_) => ModeKind::Free,
            Self::Advent(_) => ModeKind::Advent,
        }
    }
}

impl Play {
    pub fn new(
        frame: &mut Frame,
        kind: ModeKind,
        seed: u64,
        eye_height_m: f32,
        day: u32,
        round: Round,
    ) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let is_advent = kind == ModeKind::Advent;
        let outlook = Outlook::of_day(if is_advent { day } else { Outlook::OF_THE_HUNT });
        let depth_m = if is_advent { AdventDay::new(day).depth_m() } else { burial(round.difficulty).1 };
        // A patch that is cleared to the ground is work enough under a lower drift.
        let wind_m_per_s = outlook.drifting_m_per_s * if is_advent { 0.85 } else { 1.0 };
        let mut snow = yard::lay_snow(frame, &mut rng, depth_m, wind_m_per_s)?;
        let mode = match kind {
            ModeKind::Hunt => Mode::Hunt(Hunt::new(&mut rng, &snow, eye_height_m, round)),
            ModeKind::Free => Mode::Free(Snowballs::default()),
            ModeKind::Advent => Mode::Advent(AdventDay::new(day)),
        };
        // Stuck in the snow by the right hand.
        let foot = vec3(0.52, 0.3, -0.52);
        let resting = Pose::looking_at(foot + vec3(-0.08, 0.98, 0.18) * eye_height_m * 0.62, foot);
        let mut shovel = Shovel::new(&mut snow, resting, eye_height_m)?;
        shovel.keep_throws_within(Some([YARD[0] + BANK_INSET_M, YARD[1] - BANK_INSET_M]));
        Ok(Self {
            shovel,
            snow,
            mode,
            outlook,
            eye_height_m,
            head: Pose { position: Vec3::Y * eye_height_m, ..Pose::default() },
            hands: [None; 2],
            effort: Effort::default(),
            seconds: 0.0,
            finished_seconds: None,
            paused: false,
            stroke: Stroke::default(),
            events: Vec::new(),
            fence: Collider::new(&yard::fence()),
            footing: (Vec2::ZERO, 1.0),
            load_at_bite: None,
        })
    }

    pub fn is_racing(&self) -> bool {
        matches!(&self.mode, Mode::Hunt(hunt) if hunt.is_running) && self.finished_seconds.is_none()
    }

    pub fn stage(&self) -> Stage {
        match &self.mode {
            Mode::Hunt(_) if self.finished_seconds.is_some() => Stage::Finished,
            Mode::Hunt(hunt) if hunt.is_running => Stage::Playing,
            Mode::Hunt(_) => Stage::Ready,
            _ => Stage::FreePlay,
        }
    }

    /// Starts or ends the round from outside. A command that comes too late does nothing.
    pub fn obey(&mut self, command: Command) {
        match (command, self.stage(), &mut self.mode) {
            (Command::Start, Stage::Ready, Mode::Hunt(hunt)) => {
                hunt.skip_intro();
                hunt.is_running = true;
            }
            (Command::End, Stage::Playing, Mode::Hunt(hunt)) => {
                hunt.run_out_of_time();
                // A paused hunt does not tick, and its player may never come back.
                self.finished_seconds = self.paused.then_some(0.0);
            }
            _ => {}
        }
    }

    pub fn sleigh(&self) -> Pose {
        match (&self.mode, self.finished_seconds) {
            (_, Some(seconds)) => sleigh::leaving(seconds),
            (Mode::Hunt(hunt), None) => sleigh::arriving(hunt.intro_seconds),
            _ => sleigh::wreck(),
        }
    }

    pub fn tick(&mut self, frame: &mut Frame, input: &Input, seconds: f32) -> Result<()> {
        let controls = input.controls();
        self.head = controls.head.unwrap_or(self.head);
        self.hands = controls.hands;
        self.paused = controls.unfocused;
        self.events.clear();
        let load_before = self.shovel.load(&self.snow).m3;
        self.stroke = self.shovel.tick(&mut self.snow, input, seconds)?;
        if self.paused {
            return Ok(());
        }
        self.seconds += seconds;
        self.celebrate(seconds);
        if self.finished_seconds.is_none() {
            self.count_effort(load_before);
        }
        self.step(controls.recentred)?;

        let confirms = input.pressed(Key::Enter) || input.pressed(Key::Confirm);
        let events = &mut self.events;
        let outcome = match &mut self.mode {
            Mode::Hunt(hunt) => {
                if confirms || self.shovel.is_held() && self.stroke.bit {
                    hunt.skip_intro();
                }
                hunt.is_running |= self.effort.strokes > 0;
                hunt.tick(&mut self.snow, &self.fence, self.shovel.edge(), events, seconds)
            }
            Mode::Free(snowballs) => {
                if input.pressed(Key::H) || input.pressed(Key::Stick) {
                    snowballs.hard_snow ^= true;
                    self.shovel.set_hard_snow(snowballs.hard_snow);
                    events.push(PlayEvent::Switched);
                }
                if confirms {
                    snowballs
                        .add(&mut self.snow, self.shovel.edge() + self.shovel.blade().ahead().with_y(0.0) * 0.3)?;
                }
                snowballs.tick(&mut self.snow, &self.fence, self.shovel.edge(), events, seconds)?;
                None
            }
            Mode::Advent(day) => day.tick(&self.snow),
        };
        if let Some(won) = outcome.filter(|_| self.finished_seconds.is_none()) {
            self.finished_seconds = Some(0.0);
            self.events.push(PlayEvent::Finished(won));
        }
        self.snow.tick(frame, seconds)
    }

    /// Once it is over, sets off two fireworks for each gift, or one for each day, and three more.
    fn celebrate(&mut self, seconds: f32) {
        let Some(since) = &mut self.finished_seconds else { return };
        let [before, now] = [*since, *since + seconds].map(|since| (since / FIREWORK_SECONDS + 0.9) as usize);
        *since += seconds;
        let earned = match &self.mode {
            Mode::Hunt(hunt) => hunt.found() * 2,
            Mode::Advent(day) => day.number as usize,
            Mode::Free(_) => 0,
        };
        let at = vec3((before as f32 * 2.4).sin() * 5.5, 6.2 + (before as f32 * 1.7).sin(), -8.5);
        self.events.extend((now > before && before < earned + 3).then_some(PlayEvent::Burst(at, before)));
    }

    fn count_effort(&mut self, load_before: f64) {
        self.load_at_bite = if self.stroke.bit { Some(load_before) } else { self.load_at_bite };
        let load = self.shovel.load(&self.snow).m3;
        self.effort.strokes +=
            u32::from(self.load_at_bite.take_if(|at_bite| load - *at_bite >= MIN_STROKE_M3).is_some());
        self.effort.litres += self.stroke.shed.m3 * 1000.0;
        self.effort.kilograms += self.stroke.shed.kg;
    }

    /// Leaves the player's prints. Feet are not tracked, so a print is left each time that the head has gone a step.
    fn step(&mut self, recentred: bool) -> Result<()> {
        let under = self.head.position.xz();
        let (last, side) = self.footing;
        if recentred || under.distance(last) >= STEP_M {
            self.footing = (under, -side);
            let facing = self.head.ahead().xz().normalize_or(Vec2::NEG_Y);
            let foot = under + facing.perp() * side * 0.11 - facing * 0.1;
            // Treading a gift clear would be no way to win.
            if !recentred && !matches!(&self.mode, Mode::Hunt(hunt) if hunt.has_gift_near(foot)) {
                self.snow.boot(foot, facing, false)?;
                self.events.push(PlayEvent::Stepped(vec3(foot.x, 0.0, foot.y)));
            }
        }
        Ok(())
    }
}
