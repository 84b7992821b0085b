//! The timed round: the crash, the buried gifts and the clock.

use fastrand::Rng;
use firn_engine::bodies::Ball;
use firn_engine::geometry::Collider;
use firn_engine::math::Pose;
use firn_engine::snow::Snow;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use hohohunt_event::brand::Round;

use super::PlayEvent;
use super::gift::{GIFT_M, Gift, GiftStage};
use super::sleigh::{CRASH_SECONDS, WRECK};
use crate::tuning::{FREED_EXPOSURE, HURRY_SECONDS, INTRO_SECONDS, USUAL_EYE_HEIGHT_M, burial};

const SPILL_SECONDS: f32 = 1.15;
/// Each gift's place, in degrees from straight ahead and metres out. The sides alternate, so that nobody twists one
/// way.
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
const JINGLE_SECONDS: f32 = 5.0;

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
    pub fn new(rng: &mut Rng, snow: &Snow, eye_height_m: f32, round: Round) -> Self {
        let (gifts, _) = burial(round.difficulty);
        // Nearer for a child, or someone seated.
        let reach = (eye_height_m / USUAL_EYE_HEIGHT_M).clamp(0.85, 1.0);
        let gift = |(index, &(degrees, out_m)): (usize, &(f32, f32))| {
            let jitter = (vec3(rng.f32(), 0.5, rng.f32()) * 2.0 - 1.0) * JITTER_M;
            let spot = Vec3::NEG_Z.rotate_y(degrees.to_radians()) * out_m * reach + jitter;
            // A drift buries it no deeper than the round's snow would.
            let cover_m = if index == 0 { SHALLOW_M } else { burial(round.difficulty).1 };
            let from = spot.with_y(GIFT_M.y / 2.0 + (snow.height_at(spot.xz()).unwrap_or(0.0) - cover_m).max(0.0));
            let body = Ball::new(
                Pose { position: WRECK, orientation: Quat::from_rotation_y(rng.f32() * 6.0) },
                GIFT_M.x * 0.5,
            );
            Gift { body, stage: GiftStage::Spilling, from, stage_seconds: 0.0, is_touched: false }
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

    pub fn run_out_of_time(&mut self) {
        self.clock = self.length_seconds;
    }

    pub fn has_crashed(&self) -> bool {
        self.intro_seconds >= CRASH_SECONDS
    }

    pub fn found(&self) -> usize {
        self.gifts.iter().filter(|gift| !matches!(gift.stage, GiftStage::Spilling | GiftStage::Buried)).count()
    }

    pub fn buried(&self) -> impl Iterator<Item = Vec3> {
        self.gifts.iter().filter(|gift| gift.stage == GiftStage::Buried).map(|gift| gift.from)
    }

    pub fn has_gift_near(&self, spot: Vec2) -> bool {
        self.buried().any(|gift| gift.xz().distance(spot) < GIFT_M.x * 1.4)
    }

    /// Runs one tick. Once the round is over, it returns whether it was won.
    pub fn tick(
        &mut self,
        snow: &mut Snow,
        fence: &Collider,
        blade: Vec3,
        events: &mut Vec<PlayEvent>,
        seconds: f32,
    ) -> Option<bool> {
        let was_flying = !self.has_crashed();
        self.intro_seconds = (self.intro_seconds + seconds).min(INTRO_SECONDS);
        events.extend((was_flying && self.has_crashed()).then_some(PlayEvent::Crashed(WRECK)));
        if self.is_running && self.outcome().is_none() {
            self.clock = (self.clock + seconds).min(self.length_seconds);
        }
        for index in 0..self.gifts.len() {
            let found = self.found();
            let is_open = self.outcome().is_none();
            let (gift, others) = self.gifts[index..].split_first_mut()?;
            gift.stage_seconds += seconds;
            match gift.stage {
                GiftStage::Spilling => {
                    gift.spill((self.intro_seconds - CRASH_SECONDS - index as f32 * 0.17) / SPILL_SECONDS, events)
                }
                GiftStage::Buried if is_open && gift.exposure(snow) >= FREED_EXPOSURE => {
                    gift.enter(GiftStage::Tumbling);
                    gift.body.velocity = gift.from.with_y(0.0).normalize_or_zero() * 0.5 + Vec3::Y * 3.8;
                    events.push(PlayEvent::Freed(gift.from, found));
                }
                GiftStage::Buried => {
                    let was_touched =
                        std::mem::replace(&mut gift.is_touched, blade.distance(gift.from) < GIFT_M.x * 0.8);
                    events.extend((gift.is_touched && !was_touched).then_some(PlayEvent::Touched(gift.from)));
                }
                GiftStage::Tumbling => {
                    for other in others.iter_mut().filter(|other| other.stage == GiftStage::Tumbling) {
                        gift.body.collide(&mut other.body);
                    }
                    gift.tumble(snow, fence, events, seconds);
                }
                GiftStage::Flying => gift.fly(index, events, seconds),
                GiftStage::Stowed => {}
            }
        }
        self.hint(blade, events, seconds);
        self.outcome()
    }

    fn outcome(&self) -> Option<bool> {
        let is_won = self.found() == self.gifts.len();
        (is_won || self.clock >= self.length_seconds).then_some(is_won)
    }

    fn hint(&mut self, blade: Vec3, events: &mut Vec<PlayEvent>, seconds: f32) {
        self.since_jingle += seconds;
        if self.since_jingle > JINGLE_SECONDS && self.outcome().is_none() {
            self.since_jingle = 0.0;
            events.extend(
                self.buried().min_by(|a, b| a.distance(blade).total_cmp(&b.distance(blade))).map(PlayEvent::Jingled),
            );
        }
    }
}
