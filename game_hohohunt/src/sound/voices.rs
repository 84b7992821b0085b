//! Every sound, made from noise and sine waves.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use firn_engine::feedback::Sound;

/// This is the C above middle C. Bells are pitched from here.
const BELL_HZ: f32 = 523.25;

pub struct Voices {
    pub bite: Sound,
    pub crunch: Sound,
    pub scrape: Sound,
    pub step: Sound,
    pub whoosh: Sound,
    pub thud: Sound,
    pub crash: Sound,
    pub knock: Sound,
    pub bell: Sound,
    pub muffled: Sound,
    pub sleigh_bells: Sound,
    pub bass: Sound,
}

impl Voices {
    pub fn new() -> Self {
        let mut gravel = Rng::with_seed(2);
        let mut rumble = band(220.0, 1.0);
        let mut shimmer = band(7000.0, 3.0);
        Self {
            bite: hiss(0.11, 1800.0, 1.2, |seconds| strike(seconds, 30.0)),
            crunch: hiss(0.02, 1400.0, 0.9, |seconds| strike(seconds, 200.0)),
            scrape: hiss(0.06, 3300.0, 7.0, |seconds| (seconds / 0.06 * PI).sin()),
            step: hiss(0.22, 1000.0, 0.8, |seconds| (seconds / 0.22 * PI).sin() * gravel.f32().powi(6)),
            whoosh: hiss(0.34, 700.0, 0.9, |seconds| (seconds / 0.34 * PI).sin().powi(2)),
            thud: Sound::from_fn(0.22, |seconds| {
                (sine(110.0 - seconds * 90.0, seconds) + rumble() * 1.5) * strike(seconds, 22.0)
            }),
            crash: hiss(1.2, 260.0, 0.5, |seconds| strike(seconds, 4.5) * (1.2 + sine(11.0, seconds))),
            knock: ring(0.14, 310.0, &[(1.0, 1.0, 32.0), (2.3, 0.5, 50.0), (3.9, 0.25, 70.0)]),
            bell: ring(1.4, BELL_HZ, &[(1.0, 1.0, 3.5), (2.0, 0.45, 5.0), (3.01, 0.2, 8.0), (5.4, 0.1, 16.0)]),
            muffled: Sound::from_fn(0.5, |seconds| {
                sine(1570.0, seconds) * strike(seconds % 0.125, 24.0) * (1.0 - seconds * 2.0)
            }),
            sleigh_bells: Sound::from_fn(0.2, |seconds| {
                (shimmer() * 2.0 + sine(4200.0, seconds) * sine(630.0, seconds) * 0.4) * strike(seconds, 24.0)
            }),
            bass: ring(0.5, BELL_HZ / 4.0, &[(1.0, 1.0, 9.0), (2.0, 0.5, 12.0), (3.0, 0.25, 18.0)]),
        }
    }
}

fn sine(hertz: f32, seconds: f32) -> f32 {
    (hertz * seconds * TAU).sin()
}

/// It rises in two milliseconds, so that it does not click, and dies away at `rate` a second.
fn strike(seconds: f32, rate: f32) -> f32 {
    (seconds / 0.002).min(1.0) * (-seconds * rate).exp()
}

/// Makes a ringing sound. Each partial is a multiple of `hertz`, a strength and a rate of dying away.
fn ring(length: f32, hertz: f32, partials: &[(f32, f32, f32)]) -> Sound {
    Sound::from_fn(length, |seconds| {
        partials
            .iter()
            .map(|&(times, strength, rate)| sine(hertz * times, seconds) * strength * strike(seconds, rate))
            .sum()
    })
}

fn hiss(length: f32, hertz: f32, sharpness: f32, mut loudness: impl FnMut(f32) -> f32) -> Sound {
    let mut noise = band(hertz, sharpness);
    Sound::from_fn(length, |seconds| noise() * loudness(seconds))
}

/// Makes noise around a frequency, one sample a call, through a state-variable filter.
fn band(hertz: f32, sharpness: f32) -> impl FnMut() -> f32 {
    let mut rng = Rng::with_seed(hertz as u64);
    let mut low = 0.0;
    let mut middle = 0.0;
    let step = 2.0 * (PI * hertz / Sound::RATE as f32).sin();
    move || {
        low += step * middle;
        middle += step * (rng.f32() * 2.0 - 1.0 - low - middle / sharpness);
        middle
    }
}
