//! The chorus of "Jingle Bells" (James Lord Pierpont, 1857), ever faster as the clock runs down, or else
//! the brand's own music.

use firn_engine::feedback::{self, Feedback, Track};
use glam::FloatExt;

use super::voices::Voices;
use crate::play::hunt::Hunt;
use crate::play::{Mode, Play};

/// A letter for each half beat, and a bar between spaces.
const TUNE: &str = "E.E.E... E.E.E... E.G.C..D E....... F.F.F..F F.E.E.EE E.D.D.E. D...G... \
                    E.E.E... E.E.E... E.G.C..D E....... F.F.F..F F.E.E.EE G.G.F.D. C.......";
/// One for each bar.
const ROOTS: &[u8; 16] = b"CCCCFCDGCCCCFCGC";
/// The tempo at the start, when the hurry begins, and at the end.
const BEATS_PER_MINUTE: [f32; 3] = [150.0, 185.0, 250.0];

pub struct Music {
    pub track: Option<Track>,
    pub half_beats: f32,
}

fn tempo(hunt: &Hunt) -> f32 {
    let clock = hunt.clock;
    let hurry = hunt.clock + hunt.seconds_left() - hunt.hurry_seconds();
    let [start, middle, end] = BEATS_PER_MINUTE;
    if clock < hurry {
        start.lerp(middle, clock / hurry)
    } else {
        middle.lerp(end, (clock - hurry) / hunt.hurry_seconds())
    }
}

impl Music {
    pub fn tick(&mut self, play: &Play, voices: &Voices, feedback: &mut Feedback, seconds: f32) {
        let racing = if let (Mode::Hunt(hunt), true) = (&play.mode, play.is_racing()) { Some(hunt) } else { None };
        if let Some(track) = self.track.clone() {
            return feedback.music = Some(feedback::Music { track, seconds: racing.map(|hunt| hunt.clock) });
        }
        let Some(hunt) = racing else { return self.half_beats = 0.0 };
        let rate = tempo(hunt) / 30.0;
        let before = self.half_beats;
        self.half_beats += rate * seconds;
        for index in before.ceil() as usize..self.half_beats.ceil() as usize {
            let bar = index / 8 % ROOTS.len();
            let within = index % 8;
            let parts = [
                (&voices.bell, semitones(TUNE.as_bytes()[bar * 9 + within]), 0.22),
                (
                    &voices.bass,
                    semitones(ROOTS[bar]).filter(|_| within % 4 == 0).map(|root| root - (within / 4 * 5) as f32),
                    0.3,
                ),
                (&voices.sleigh_bells, (within % 2 == 0).then_some(0.0), if within % 4 == 2 { 0.12 } else { 0.06 }),
            ];
            for (voice, semitones, volume) in
                parts.into_iter().filter_map(|(voice, note, volume)| Some((voice, note?, volume)))
            {
                // Each is put off to its own moment in the tick, which keeps the beat even.
                let note = feedback.play(voice, None, volume);
                note.pitch = (semitones / 12.0).exp2();
                note.delay_seconds = (index as f32 - before) / rate;
            }
        }
    }
}

fn semitones(letter: u8) -> Option<f32> {
    b"C D EF G".iter().position(|&known| known == letter).map(|semitones| semitones as f32)
}
