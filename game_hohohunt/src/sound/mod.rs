//! What the player hears and feels for each thing that happens.

mod music;
mod voices;

use fastrand::Rng;
use firn_engine::bodies::Stroke;
use firn_engine::feedback::{Feedback, Sound, Track};
use glam::Vec3;

use crate::play::{Play, PlayEvent};
use music::Music;
use voices::Voices;

/// The semitones of the major scale, one higher for each gift.
const SCALE: [f32; 10] = [0.0, 2.0, 4.0, 5.0, 7.0, 9.0, 11.0, 12.0, 14.0, 16.0];
/// Pulses are refreshed each tick, and so are just longer than one.
const HELD_PULSE_SECONDS: f32 = 0.02;
const CRUNCHES_PER_METRE: f32 = 45.0;
/// Many clods land together, and make one thud.
const MIN_THUD_GAP_SECONDS: f32 = 0.07;

pub struct Band {
    voices: Voices,
    music: Music,
    feedback: Feedback,
    /// The pulses to come, as the seconds to wait, strength and length.
    taps: Vec<(f32, f32, f32)>,
    since_thud: f32,
    rng: Rng,
}

impl Band {
    pub fn new(track: Option<Track>) -> Self {
        Self {
            voices: Voices::new(),
            music: Music { track, half_beats: 0.0 },
            feedback: Feedback::default(),
            taps: Vec::new(),
            since_thud: 0.0,
            rng: Rng::with_seed(1),
        }
    }

    pub fn take(&mut self) -> Feedback {
        std::mem::take(&mut self.feedback)
    }

    pub fn tick(&mut self, play: &Play, seconds: f32) {
        self.feedback.listener = play.head;
        self.music.tick(play, &self.voices, &mut self.feedback, seconds);
        self.follow_shovel(play, seconds);
        for &event in &play.events {
            self.answer(event);
        }
        self.since_thud += seconds;
        if let Some(lump) = play.snow.landed().first().filter(|_| self.since_thud > MIN_THUD_GAP_SECONDS) {
            self.since_thud = 0.0;
            self.play(|voices| &voices.thud, lump.position, (lump.m3 * 300.0).min(0.8));
        }
        for (wait, strength, length) in std::mem::take(&mut self.taps) {
            if wait <= 0.0 {
                self.pulse(play, [strength; 2], length);
            } else {
                self.taps.push((wait - seconds, strength, length));
            }
        }
    }

    fn follow_shovel(&mut self, play: &Play, seconds: f32) {
        let Stroke { bit, cutting, scraping, knocked, shed, thrown, .. } = play.stroke;
        let edge = play.shovel.edge();
        if cutting > 0.05 {
            let grain = 0.7 + self.rng.f32() * 0.6;
            let strength = if scraping { 0.6 } else { (0.1 + cutting * 0.2).min(0.5) } * grain;
            self.pulse(play, [strength * 0.7, strength], HELD_PULSE_SECONDS);
            if self.rng.f32() < cutting * seconds * CRUNCHES_PER_METRE {
                self.play(if scraping { |voices| &voices.scrape } else { |voices| &voices.crunch }, edge, 0.35 * grain);
            }
        }
        if knocked {
            self.pulse(play, [0.6; 2], 0.03);
            self.play(|voices| &voices.thud, edge, 0.8);
        }
        if bit {
            self.pulse(play, [0.25, 0.4], 0.02);
            self.play(|voices| &voices.bite, edge, 0.7);
        }
        if let Some(velocity) = thrown {
            self.pulse(play, [0.3; 2], 0.03);
            self.play(|voices| &voices.whoosh, edge, (velocity.length() * 0.15).min(0.8));
        } else if shed.m3 > 0.0 && self.rng.f32() < seconds * 25.0 {
            self.play(|voices| &voices.crunch, edge, 0.15);
        }
    }

    fn answer(&mut self, event: PlayEvent) {
        match event {
            PlayEvent::Crashed(at) => self.play(|voices| &voices.crash, at, 3.0),
            PlayEvent::Thudded(at) => self.play(|voices| &voices.thud, at, 0.7),
            PlayEvent::Burst(at, _) => self.play(|voices| &voices.crash, at, 1.5),
            PlayEvent::Stepped(at) => self.play(|voices| &voices.step, at, 0.5),
            PlayEvent::Jingled(at) => self.play(|voices| &voices.muffled, at, 0.3),
            PlayEvent::Stowed(at) => self.play(|voices| &voices.sleigh_bells, at, 1.0),
            PlayEvent::Touched(at) => {
                self.taps.extend([(0.0, 0.8, 0.025), (0.09, 0.8, 0.025)]);
                self.play(|voices| &voices.knock, at, 0.8);
            }
            PlayEvent::Freed(at, before) => {
                self.taps.extend([(0.0, 0.4, 0.04), (0.1, 0.7, 0.04), (0.2, 1.0, 0.06)]);
                self.feedback.play(&self.voices.bell, Some(at), 0.9).pitch =
                    (SCALE[before % SCALE.len()] / 12.0).exp2();
            }
            PlayEvent::Switched => {
                self.taps.push((0.0, 0.5, 0.02));
                self.feedback.play(&self.voices.knock, None, 0.4).pitch = 2.0;
            }
            PlayEvent::Finished(won) => {
                self.taps.push((0.35, 0.6, 0.25));
                let notes: &[f32] = if won { &[0.0, 4.0, 7.0, 12.0, 16.0, 19.0] } else { &[0.0, -3.0, -8.0] };
                for (index, semitones) in notes.iter().enumerate() {
                    let note = self.feedback.play(&self.voices.bell, None, 0.6);
                    note.pitch = (semitones / 12.0).exp2();
                    note.delay_seconds = 0.3 + index as f32 * 0.13;
                }
            }
        }
    }

    /// Plays a voice. No two are quite the same in pitch.
    fn play(&mut self, voice: fn(&Voices) -> &Sound, at: Vec3, volume: f32) {
        self.feedback.play(voice(&self.voices), Some(at), volume).pitch = 0.9 + self.rng.f32() * 0.2;
    }

    /// Pulses the hands on the shovel. `strengths` are the rear hand's and the front one's. A lone hand gets the front
    /// one's.
    fn pulse(&mut self, play: &Play, strengths: [f32; 2], seconds: f32) {
        let holding = play.shovel.hands().into_iter().flatten().rev();
        for (hand, strength) in holding.zip(strengths.into_iter().rev()) {
            self.feedback.pulse(hand, strength, seconds);
        }
    }
}
