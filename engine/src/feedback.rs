//! What the player hears and feels, as plain data. A game hands it over from
//! [`Game::feedback`](crate::app::Game::feedback), where a test can take it too.

use std::sync::Arc;

use glam::Vec3;

use crate::math::Pose;

/// One channel of samples, from −1 to 1. Clones share them.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound(pub(crate) Arc<[f32]>);

/// A recording in stereo. Clones share its samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The number of frames a second.
    pub rate: u32,
    /// The left and right samples.
    pub frames: Arc<[[i16; 2]]>,
}

/// Music that loops for as long as each tick asks for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Music {
    /// What it is.
    pub track: Track,
    /// How long it has played, which is where it starts or resumes. With `None` it is silent, but kept ready.
    pub seconds: Option<f32>,
}

/// A buzz of one controller. It replaces any that is still going.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pulse {
    /// 0 is the left and 1 the right.
    pub hand: usize,
    /// How strong it is, from 0 to 1.
    pub strength: f32,
    /// Its length.
    pub seconds: f32,
}

/// A sound that is to start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Played {
    /// What it is.
    pub sound: Sound,
    /// Where it comes from. It is `None` for music, which comes from nowhere.
    pub at: Option<Vec3>,
    /// Its volume. The default is 1, as it was made.
    pub volume: f32,
    /// Its pitch. The default is 1. At 2 it is an octave up, and half as long.
    pub pitch: f32,
    /// The wait before it starts. The default is 0.
    pub delay_seconds: f32,
}

/// What one tick gives back.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Feedback {
    /// The player's head.
    pub listener: Pose,
    /// The sounds to start now.
    pub sounds: Vec<Played>,
    /// The haptic pulses, in order, so the last for a hand wins.
    pub pulses: Vec<Pulse>,
    /// The music that should be playing, if any.
    pub music: Option<Music>,
}

impl Sound {
    /// The number of samples a second.
    pub const RATE: u32 = 32_000;

    /// Makes a sound. `wave` is given each sample's time in seconds. The result is scaled to peak at 1.
    pub fn from_fn(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Self {
        let samples: Vec<_> =
            (0..(seconds * Self::RATE as f32) as u32).map(|index| wave(index as f32 / Self::RATE as f32)).collect();
        let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
        Self(samples.into_iter().map(|sample| sample / peak).collect())
    }
}

impl Played {
    /// Returns how loud it is for a listener, and where, from −1 on the left to 1 on the right.
    #[cfg(any(test, feature = "sound"))]
    pub(crate) fn heard_from(&self, listener: Pose) -> (f32, f32) {
        /// Sounds nearer than this are no louder.
        const NEAR_M: f32 = 1.2;
        /// Even a sound beside one ear reaches the other.
        const WIDEST_PAN: f32 = 0.75;

        let way = self.at.map_or(Vec3::ZERO, |at| listener.orientation.inverse() * (at - listener.position));
        (self.volume * NEAR_M / way.length().max(NEAR_M), way.normalize_or_zero().x * WIDEST_PAN)
    }
}

impl Feedback {
    /// Adds a sound, and returns it to be adjusted.
    pub fn play(&mut self, sound: &Sound, at: Option<Vec3>, volume: f32) -> &mut Played {
        let index = self.sounds.len();
        self.sounds.push(Played { sound: sound.clone(), at, volume, pitch: 1.0, delay_seconds: 0.0 });
        &mut self.sounds[index]
    }

    /// Adds a pulse.
    pub fn pulse(&mut self, hand: usize, strength: f32, seconds: f32) {
        self.pulses.push(Pulse { hand, strength: strength.clamp(0.0, 1.0), seconds });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_comes_from_its_side_and_fades_with_distance() {
        let mut feedback = Feedback::default();
        let sound = Sound::from_fn(0.01, |seconds| seconds);
        assert_eq!(sound.0.last(), Some(&1.0));
        let facing_east = Pose::looking_at(Vec3::ZERO, Vec3::X);
        let mut heard = |at| feedback.play(&sound, at, 1.0).heard_from(facing_east);
        let [south, far_north] = [Vec3::Z, Vec3::Z * -12.0].map(|at| heard(Some(at)));
        let music = heard(None);
        assert_eq!(south.0, 1.0);
        assert!(south.1 > 0.7);
        assert!(far_north.0 < 0.11);
        assert!(far_north.1 < -0.7);
        assert!(music == (1.0, 0.0));
    }
}
