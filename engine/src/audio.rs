//! The sound device.

use std::sync::Arc;
use std::time::Duration;

use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Tween};

use crate::feedback::{Feedback, Music, Sound, Track};

/// This leaves room for several sounds at once without clipping.
const HEADROOM: f32 = 0.5;
/// Past that, as when ten gifts land together, the mix is held down.
const LIMIT_DECIBELS: f64 = -3.0;
/// A recording is mastered loud, and must not drown the game's sounds.
const MUSIC_VOLUME: Decibels = Decibels(-12.0);
const MUSIC_FADE: Duration = Duration::from_millis(400);

pub struct Speakers {
    manager: AudioManager,
    /// Each sound that has been played, in stereo.
    known: Vec<(Sound, Arc<[Frame]>)>,
    /// The last track that was asked for, as the device takes it.
    track: Option<(Track, Arc<[Frame]>)>,
    music: Option<StaticSoundHandle>,
}

impl Speakers {
    /// Opens the sound device, or returns `None`, with a warning, if there is no device.
    pub fn open() -> Option<Self> {
        let limiter =
            CompressorBuilder::new().threshold(LIMIT_DECIBELS).ratio(20.0).attack_duration(Duration::from_micros(1));
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let manager = AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let manager = manager.inspect_err(|cause| tracing::warn!("playing without sound: {cause}")).ok()?;
        Some(Self { manager, known: Vec::new(), track: None, music: None })
    }

    pub fn play(&mut self, feedback: &Feedback) {
        self.known.retain(|(sound, _)| Arc::strong_count(&sound.0) > 1);
        for played in &feedback.sounds {
            let (volume, pan) = played.heard_from(feedback.listener);
            let settings = StaticSoundSettings::new()
                .volume(Decibels(20.0 * (volume * HEADROOM).max(1e-4).log10()))
                .panning(pan)
                .playback_rate(f64::from(played.pitch.max(0.01)))
                .start_time(Duration::try_from_secs_f32(played.delay_seconds).unwrap_or_default());
            let frames = self.in_stereo(&played.sound);
            // It fails only when over a hundred sounds are playing, and then this one will not be missed.
            self.manager.play(StaticSoundData { sample_rate: Sound::RATE, frames, settings, slice: None }).ok();
        }
        self.follow_music(feedback.music.as_ref());
    }

    fn follow_music(&mut self, music: Option<&Music>) {
        let is_known =
            |track: &Track| self.track.as_ref().is_some_and(|known| Arc::ptr_eq(&known.0.frames, &track.frames));
        let new_track = music.map(|music| &music.track).filter(|track| !is_known(track));
        let seconds = music.and_then(|music| music.seconds);
        if let Some(mut playing) = self.music.take_if(|_| seconds.is_none() || new_track.is_some()) {
            playing.stop(Tween { duration: MUSIC_FADE, ..Tween::default() });
        }
        if let Some(track) = new_track {
            let frames = track.frames.iter().map(|&[left, right]| Frame::new(left.into(), right.into()) / 32768.0);
            self.track = Some((track.clone(), frames.collect()));
        }
        if let (None, Some(seconds), Some((track, frames))) = (&self.music, seconds, &self.track) {
            let start = f64::from(seconds).rem_euclid(frames.len() as f64 / f64::from(track.rate)).max(0.0);
            let settings = StaticSoundSettings::new().volume(MUSIC_VOLUME).start_position(start).loop_region(..);
            let sound = StaticSoundData { sample_rate: track.rate, frames: frames.clone(), settings, slice: None };
            self.music = self.manager.play(sound).ok();
        }
    }

    fn in_stereo(&mut self, sound: &Sound) -> Arc<[Frame]> {
        let index = self.known.iter().position(|(known, _)| Arc::ptr_eq(&known.0, &sound.0)).unwrap_or_else(|| {
            self.known.push((sound.clone(), sound.0.iter().copied().map(Frame::from_mono).collect()));
            self.known.len() - 1
        });
        self.known[index].1.clone()
    }
}
