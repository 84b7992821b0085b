//! What flies: spray, crumbs, glitter and fireworks.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{Clods, Lamp, Powder, Scene};
use glam::{Vec3, vec3};

use crate::play::gift::GiftStage;
use crate::play::sleigh::{CRASH_SECONDS, LEAVING_SECONDS};
use crate::play::{Mode, Play, PlayEvent};

pub const GLITTER: Vec3 = vec3(4.5, 1.7, 0.2);
const FIREWORKS: [Vec3; 4] = [GLITTER, vec3(6.0, 0.07, 0.1), vec3(0.1, 4.0, 0.3), vec3(0.15, 0.7, 7.0)];
/// A flash of light fades by this much in a second.
const FADING: f32 = 2.5;
/// A load cracks this much for each metre that it is carried.
const CRACKING_PER_M: f32 = 0.9;

pub struct Effects {
    pub powder: Powder,
    /// How far the load has broken up, from 0 to 1.
    pub cracking: f32,
    sparks: Powder,
    pub clods: Clods,
    /// The place and the colour of the last flash.
    flash: (Vec3, Vec3),
    edge: Vec3,
    rng: Rng,
}

impl Effects {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self {
            powder: Powder::default(),
            cracking: 0.0,
            sparks: Powder::sparks(),
            clods: Clods::new(frame)?,
            flash: Default::default(),
            edge: Vec3::ZERO,
            rng: Rng::with_seed(0),
        })
    }

    pub fn tick(&mut self, play: &Play, seconds: f32) {
        self.powder.tick(seconds);
        self.sparks.tick(seconds);
        self.clods.tick(&play.snow, seconds);
        self.flash.1 *= (-FADING * seconds).exp();
        self.follow_shovel(play, seconds);
        for &event in &play.events {
            self.answer(event);
        }
        let Mode::Hunt(hunt) = &play.mode else { return };
        for gift in hunt.gifts.iter().filter(|gift| matches!(gift.stage, GiftStage::Tumbling | GiftStage::Flying)) {
            self.powder.spray(gift.body.pose.position, Vec3::ZERO, 0.3, 2, GLITTER);
        }
        let runners = play.sleigh().point(vec3(0.7, 0.1, 0.3));
        if (CRASH_SECONDS * 0.6..CRASH_SECONDS).contains(&hunt.intro_seconds) {
            self.powder.spray(runners, vec3(-1.0, 3.0, 1.0), 1.5, 7, Vec3::ZERO);
        } else if !hunt.has_crashed() || play.finished_seconds > Some(LEAVING_SECONDS) {
            self.sparks.spray(runners, Vec3::ZERO, 0.5, 2, GLITTER);
        }
    }

    pub fn add_to<'a>(&'a self, scene: &mut Scene<'a>) {
        scene.powder(&self.powder).powder(&self.sparks).clods(&self.clods);
    }

    pub fn lamp(&self) -> Option<Lamp> {
        let (at, colour) = self.flash;
        (colour.max_element() > 0.05).then(|| Lamp::new(at, colour, at.y * 2.0 + 0.5))
    }

    /// Returns how many times something that happens at `rate` a second does so in this tick.
    fn times(&mut self, rate: f32, seconds: f32) -> usize {
        (rate * seconds + self.rng.f32()) as usize
    }

    fn follow_shovel(&mut self, play: &Play, seconds: f32) {
        let stroke = play.stroke;
        let blade: Pose = play.shovel.blade();
        let edge = play.shovel.edge();
        let velocity = ((edge - std::mem::replace(&mut self.edge, edge)) / seconds).clamp_length_max(4.0);
        let fullness = play.shovel.fullness(&play.snow);
        let carried_m = if stroke.cutting > 0.0 { 0.0 } else { velocity.length() * seconds };
        self.cracking = if fullness > 0.0 { (self.cracking + carried_m * CRACKING_PER_M).min(1.0) } else { 0.0 };

        for side in [-1.0, 1.0] {
            // The snow breaks away at the blade's corners, ahead and outward.
            let outward = blade.orientation * Vec3::X * side;
            let corner = edge + outward * 0.21 + Vec3::Y * 0.1;
            let count = self.times(stroke.cutting * 70.0, seconds);
            self.powder.spray(corner, velocity * 1.2 + outward * 0.5 + Vec3::Y * 0.7, 0.35, count, Vec3::ZERO);
            for _ in 0..self.times(stroke.cutting * 7.0, seconds) {
                self.clods.crumble(corner - outward * 0.04, velocity * 0.15, 0.017);
            }
            for _ in 0..self.times(carried_m / seconds * fullness * 3.0, seconds) {
                self.clods.crumble(corner - Vec3::Y * 0.08, velocity * 0.8, 0.014);
            }
        }
        let count = (stroke.shed.m3 * 6000.0) as usize;
        self.powder.spray(edge, stroke.thrown.unwrap_or(velocity), 0.6, count, Vec3::ZERO);
        self.powder.spray(edge + Vec3::Y * 0.1, velocity * 0.4, 1.0, usize::from(stroke.knocked) * 50, Vec3::ZERO);
        for lump in play.snow.landed() {
            self.powder.spray(lump.position + Vec3::Y * 0.1, Vec3::Y, 1.0, (lump.m3 * 3000.0) as usize, Vec3::ZERO);
        }
    }

    fn answer(&mut self, event: PlayEvent) {
        match event {
            PlayEvent::Crashed(at) => self.powder.spray(at, vec3(-1.5, 3.0, 1.5), 3.0, 300, Vec3::ZERO),
            PlayEvent::Thudded(at) => self.powder.spray(at, Vec3::Y * 1.6, 1.0, 35, Vec3::ZERO),
            PlayEvent::Touched(at) | PlayEvent::Jingled(at) => {
                self.powder.spray(at + Vec3::Y * 0.3, Vec3::Y * 1.4, 0.5, 13, GLITTER)
            }
            PlayEvent::Freed(at, _) | PlayEvent::Stowed(at) => {
                self.powder.spray(at + Vec3::Y * 0.2, Vec3::Y * 3.0, 1.8, 70, GLITTER);
                self.flash = (at + Vec3::Y * 0.6, GLITTER * 0.7);
            }
            PlayEvent::Burst(at, number) => {
                let colour = FIREWORKS[number % FIREWORKS.len()];
                self.sparks.burst(at, 4.5, 190, colour);
                self.flash = (at, colour * 0.45);
            }
            _ => {}
        }
    }
}
