//! The timed round: the crash, the buried gifts and the clock.

use fastrand::Rng;
use firn_engine::bodies::Ball;
use firn_engine::geometry::Collider;
use firn_engine::math::Pose;
use firn_engine::snow::Snow;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::Event;
use crate::brand::Round;
use crate::tuning::{FREED_EXPOSURE, HURRY_SECONDS, INTRO_SECONDS, USUAL_EYE_HEIGHT_M, burial};

pub const GIFT_M: Vec3 = vec3(0.24, 0.2, 0.24);
pub const WRECK: Vec3 = vec3(-0.7, 2.86, -5.45);
const CRASH_SECONDS: f32 = 2.4;
const SPILL_SECONDS: f32 = 1.15;
/// As degrees from straight ahead and metres out: on both sides by turns, so that nobody twists one way.
const PLACES: [(f32, f32); 10] = [
    (0.0, 0.98),
    (-50.0, 1.02),
    (50.0, 1.02),
    (-26.0, 1.56),
    (26.0, 1.56),
    (-96.0, 1.14),
    (96.0, 1.14),
    (-62.0, 1.58),
    (62.0, 1.58),
    (0.0, 1.8),
];
const JITTER_M: f32 = 0.06;
/// The first stands this far down in the snow, so it is only just covered.
const SHALLOW_M: f32 = 0.23;
const LONGEST_TUMBLE_SECONDS: f32 = 2.0;
const FLIGHT_SECONDS: f32 = 1.1;
const JINGLE_SECONDS: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// In the sleigh, or falling from it.
    Spilling,
    Buried,
    Tumbling,
    Flying,
    Stowed,
}

pub struct Gift {
    pub body: Ball,
    pub stage: Stage,
    /// Where it was buried, and then where its flight began.
    from: Vec3,
    stage_seconds: f32,
    is_touched: bool,
}

pub struct Hunt {
    pub gifts: Vec<Gift>,
    pub intro_seconds: f32,
    pub is_running: bool,
    /// The seconds used.
    pub clock: f32,
    length_seconds: f32,
    since_jingle: f32,
}

impl Hunt {
    pub fn new(dice: &mut Rng, eye_height_m: f32, round: Round) -> Self {
        let (gifts, depth_m) = burial(round.difficulty);
        // Nearer for a child, or someone seated.
        let reach = (eye_height_m / USUAL_EYE_HEIGHT_M).clamp(0.85, 1.0);
        let gift = |(nth, &(degrees, out_m)): (usize, &(f32, f32))| {
            let jitter = (vec3(dice.f32(), 0.5, dice.f32()) * 2.0 - 1.0) * JITTER_M;
            let height_m = GIFT_M.y / 2.0 + if nth == 0 { depth_m - SHALLOW_M } else { 0.0 };
            let from = (Vec3::NEG_Z.rotate_y(degrees.to_radians()) * out_m * reach + jitter).with_y(height_m);
            let body = Ball::new(
                Pose { position: WRECK, orientation: Quat::from_rotation_y(dice.f32() * 6.0) },
                GIFT_M.x * 0.5,
            );
            Gift { body, stage: Stage::Spilling, from, stage_seconds: 0.0, is_touched: false }
        };
        Self {
            gifts: PLACES.iter().take(gifts).enumerate().map(gift).collect(),
            intro_seconds: 0.0,
            is_running: false,
            clock: 0.0,
            length_seconds: round.seconds,
            since_jingle: 0.0,
        }
    }

    pub fn seconds_left(&self) -> f32 {
        self.length_seconds - self.clock
    }

    pub fn hurry_seconds(&self) -> f32 {
        HURRY_SECONDS.min(self.length_seconds / 3.0)
    }

    pub fn skip_intro(&mut self) {
        self.intro_seconds = INTRO_SECONDS;
    }

    pub fn has_crashed(&self) -> bool {
        self.intro_seconds >= CRASH_SECONDS
    }

    pub fn found(&self) -> usize {
        self.gifts.iter().filter(|gift| !matches!(gift.stage, Stage::Spilling | Stage::Buried)).count()
    }

    pub fn buried(&self) -> impl Iterator<Item = Vec3> {
        self.gifts.iter().filter(|gift| gift.stage == Stage::Buried).map(|gift| gift.from)
    }

    pub fn has_gift_near(&self, spot: Vec2) -> bool {
        self.buried().any(|gift| gift.xz().distance(spot) < GIFT_M.x * 1.4)
    }

    /// It swoops in from the east, wobbling, and comes to rest askew.
    pub fn sleigh(&self) -> Pose {
        let left = (1.0 - self.intro_seconds / CRASH_SECONDS).max(0.0);
        let shudder = (-(self.intro_seconds - CRASH_SECONDS).abs() * 3.0).exp() * (self.intro_seconds * 15.0).sin();
        let roll = (self.intro_seconds * 5.0).sin() * left * 0.5 + shudder * 0.08;
        Pose {
            position: WRECK + vec3(16.0 * left, 6.0 * left * left + left, -9.0 * left * left),
            orientation: wreck().orientation * Quat::from_rotation_x(roll),
        }
    }

    /// Once the round is over, returns whether it was won.
    pub fn tick(
        &mut self,
        snow: &Snow,
        fence: &Collider,
        blade: Vec3,
        events: &mut Vec<Event>,
        seconds: f32,
    ) -> Option<bool> {
        let was_flying = !self.has_crashed();
        self.intro_seconds = (self.intro_seconds + seconds).min(INTRO_SECONDS);
        events.extend((was_flying && self.has_crashed()).then_some(Event::Crashed(WRECK)));
        if self.is_running && self.outcome().is_none() {
            self.clock = (self.clock + seconds).min(self.length_seconds);
        }
        for nth in 0..self.gifts.len() {
            let (found, is_open) = (self.found(), self.outcome().is_none());
            let (gift, others) = self.gifts[nth..].split_first_mut()?;
            gift.stage_seconds += seconds;
            match gift.stage {
                Stage::Spilling => {
                    gift.spill((self.intro_seconds - CRASH_SECONDS - nth as f32 * 0.17) / SPILL_SECONDS, events)
                }
                Stage::Buried if is_open && gift.exposure(snow) >= FREED_EXPOSURE => {
                    gift.enter(Stage::Tumbling);
                    gift.body.velocity = gift.from.with_y(0.0).normalize_or_zero() * 0.5 + Vec3::Y * 3.8;
                    events.push(Event::Freed(gift.from, found));
                }
                Stage::Buried => {
                    let was_touched =
                        std::mem::replace(&mut gift.is_touched, blade.distance(gift.from) < GIFT_M.x * 0.8);
                    events.extend((gift.is_touched && !was_touched).then_some(Event::Touched(gift.from)));
                }
                Stage::Tumbling => {
                    others
                        .iter_mut()
                        .filter(|other| other.stage == Stage::Tumbling)
                        .for_each(|other| _ = gift.body.collide(&mut other.body));
                    gift.tumble(snow, fence, events, seconds);
                }
                Stage::Flying => gift.fly(nth, events, seconds),
                Stage::Stowed => {}
            }
        }
        self.hint(blade, events, seconds);
        self.outcome()
    }

    fn outcome(&self) -> Option<bool> {
        let is_won = self.found() == self.gifts.len();
        (is_won || self.clock >= self.length_seconds).then_some(is_won)
    }

    fn hint(&mut self, blade: Vec3, events: &mut Vec<Event>, seconds: f32) {
        self.since_jingle += seconds;
        if self.since_jingle > JINGLE_SECONDS && self.outcome().is_none() {
            self.since_jingle = 0.0;
            events.extend(
                self.buried().min_by(|a, b| a.distance(blade).total_cmp(&b.distance(blade))).map(Event::Jingled),
            );
        }
    }
}

impl Gift {
    fn enter(&mut self, stage: Stage) {
        (self.stage, self.stage_seconds) = (stage, 0.0);
    }

    /// The share of it that stands clear of the snow.
    fn exposure(&self, snow: &Snow) -> f32 {
        let probes =
            (0..9).map(|nth| self.from.xz() + (vec2((nth % 3) as f32, (nth / 3) as f32) - 1.0) * GIFT_M.x * 0.45);
        let clear =
            |probe| ((self.from.y + GIFT_M.y / 2.0 - snow.height_at(probe).unwrap_or(0.0)) / GIFT_M.y).clamp(0.0, 1.0);
        probes.map(clear).sum::<f32>() / 9.0
    }

    fn spill(&mut self, share: f32, events: &mut Vec<Event>) {
        self.body.pose.position = arc(WRECK + Vec3::Y * 0.3, self.from, 1.6, share.clamp(0.0, 1.0));
        if share >= 1.0 {
            self.enter(Stage::Buried);
            events.push(Event::Thudded(self.from + Vec3::Y * 0.3));
        }
    }

    /// Whatever lands on it now, it is found.
    fn tumble(&mut self, snow: &Snow, fence: &Collider, events: &mut Vec<Event>, seconds: f32) {
        // It must first burst out of the snow that is left around it.
        if self.stage_seconds < 0.1 {
            self.body.pose.position += self.body.velocity * seconds;
            return;
        }
        let impact = self.body.tick(snow, fence, seconds);
        events.extend((impact > Some(1.5)).then_some(Event::Thudded(self.body.pose.position)));
        if impact.is_none() {
            self.body.roll_by(Vec3::X * seconds * 0.6);
        }
        if (impact.is_some() && self.body.is_still()) || self.stage_seconds > LONGEST_TUMBLE_SECONDS {
            self.from = self.body.pose.position;
            self.enter(Stage::Flying);
        }
    }

    fn fly(&mut self, nth: usize, events: &mut Vec<Event>, seconds: f32) {
        let seat = wreck().point(vec3(
            -0.05 + (nth % 3) as f32 * 0.25,
            0.62 + (nth / 6) as f32 * 0.21,
            -0.13 + (nth / 3 % 2) as f32 * 0.26,
        ));
        let share = (self.stage_seconds / FLIGHT_SECONDS).min(1.0);
        self.body.pose.position = arc(self.from, seat, 1.0, share * share * (3.0 - 2.0 * share));
        self.body.pose.orientation = self.body.pose.orientation.slerp(wreck().orientation, (seconds * 4.0).min(1.0));
        if share >= 1.0 {
            self.enter(Stage::Stowed);
            events.push(Event::Stowed(seat));
        }
    }
}

/// The sleigh's nose is toward −x.
pub fn wreck() -> Pose {
    Pose {
        position: WRECK,
        orientation: Quat::from_rotation_y(0.2) * Quat::from_rotation_z(0.17) * Quat::from_rotation_x(0.3),
    }
}

fn arc(from: Vec3, to: Vec3, height_m: f32, share: f32) -> Vec3 {
    from.lerp(to, share) + Vec3::Y * height_m * 4.0 * share * (1.0 - share)
}
