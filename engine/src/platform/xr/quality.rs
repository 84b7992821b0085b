//! Finding the quality that a headset's GPU can keep up, and staying there.

use serde::Serialize;

use crate::graph::Detail;

/// How coarsely the edges of the view are shaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Foveation {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Quality {
    /// The share of the width and of the height that is drawn.
    pub resolution: f32,
    pub foveation: Foveation,
    pub detail: Detail,
}

/// The best comes first, and each gives up what is missed least.
const LEVELS: [Quality; 7] = [
    Quality { resolution: 1.0, foveation: Foveation::Low, detail: Detail::Full },
    Quality { resolution: 1.0, foveation: Foveation::Medium, detail: Detail::Full },
    Quality { resolution: 1.0, foveation: Foveation::High, detail: Detail::Reduced },
    Quality { resolution: 0.88, foveation: Foveation::High, detail: Detail::Reduced },
    Quality { resolution: 0.77, foveation: Foveation::High, detail: Detail::Reduced },
    Quality { resolution: 0.7, foveation: Foveation::High, detail: Detail::Least },
    Quality { resolution: 0.6, foveation: Foveation::High, detail: Detail::Least },
];
const FIRST_LEVEL: usize = 1;
/// Frames are judged this many at a time, by their upper quartile, so a single hitch changes nothing.
const WINDOW_FRAMES: usize = 36;
/// The GPU's times come this many frames late, at the most.
const LATE_FRAMES: u32 = 4;
/// A load is a share of the display's period. The compositor needs what is left above this one.
const MAX_LOAD: f32 = 0.9;
/// No level costs half as much again as the one below, so from this load a step up still fits.
const SPARE_LOAD: f32 = 0.6;
/// A level is tried after this long with time to spare, and this many times longer each time that it has failed.
const FIRST_WAIT_SECONDS: f32 = 5.0;
const WAIT_GROWTH: f32 = 6.0;

/// What a frame cost.
#[derive(Clone, Copy, Debug)]
pub struct FrameCost {
    /// It is `None` on a GPU that has no clock.
    pub gpu_seconds: Option<f32>,
    /// The time since the frame before was shown.
    pub seconds: f32,
    pub period_seconds: f32,
}

pub struct Governor {
    level: usize,
    best_level: usize,
    loads: Vec<f32>,
    frames_to_skip: u32,
    spare_seconds: f32,
    waits_seconds: [f32; LEVELS.len()],
}

impl Governor {
    /// With `lowest`, it never leaves the lowest level.
    pub fn new(lowest: bool) -> Self {
        let best_level = if lowest { LEVELS.len() - 1 } else { 0 };
        Self {
            level: FIRST_LEVEL.max(best_level),
            best_level,
            loads: Vec::with_capacity(WINDOW_FRAMES),
            frames_to_skip: LATE_FRAMES,
            spare_seconds: 0.0,
            waits_seconds: [FIRST_WAIT_SECONDS; LEVELS.len()],
        }
    }

    pub fn quality(&self) -> Quality {
        LEVELS[self.level]
    }

    /// Takes in a frame of play, and returns whether the quality has changed.
    pub fn observe(&mut self, cost: FrameCost) -> bool {
        if let Some(fewer) = self.frames_to_skip.checked_sub(1) {
            self.frames_to_skip = fewer;
            return false;
        }
        self.loads.push(load_of(cost));
        if self.loads.len() < WINDOW_FRAMES {
            return false;
        }
        let load = *self.loads.select_nth_unstable_by(WINDOW_FRAMES * 3 / 4, f32::total_cmp).1;
        self.loads.clear();
        let window_seconds = WINDOW_FRAMES as f32 * cost.period_seconds;
        self.spare_seconds = if load < SPARE_LOAD { self.spare_seconds + window_seconds } else { 0.0 };

        if load > MAX_LOAD && self.level + 1 < LEVELS.len() {
            self.waits_seconds[self.level] *= WAIT_GROWTH;
            self.level += 1;
        } else if self.level > self.best_level && self.spare_seconds >= self.waits_seconds[self.level - 1] {
            self.level -= 1;
        } else {
            return false;
        }
        self.spare_seconds = 0.0;
        self.frames_to_skip = LATE_FRAMES;
        true
    }
}

/// With no clock, a late frame counts as too heavy, and one in time shows nothing to spare.
fn load_of(FrameCost { gpu_seconds, seconds, period_seconds }: FrameCost) -> f32 {
    let guess = if seconds > period_seconds * 1.5 { 1.0 } else { MAX_LOAD };
    gpu_seconds.map_or(guess, |gpu_seconds| gpu_seconds / period_seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: f32 = 1.0 / 72.0;

    struct Run {
        /// The time of each change, and the level that it led to.
        changes: Vec<(f32, usize)>,
        late_at: Vec<f32>,
        level: usize,
    }

    /// Plays on a device whose best level takes `slowness` periods at each time. It has 8% of noise, a hitch every 7 s,
    /// and times that come two frames late.
    fn play(seconds: f32, has_clock: bool, slowness: impl Fn(f32) -> f32) -> Run {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut governor = Governor::new(false);
        let mut run = Run { changes: Vec::new(), late_at: Vec::new(), level: 0 };
        let mut unreported = std::collections::VecDeque::from([0.0; 2]);
        let mut now = 0.0;
        for frame in 1.. {
            let Quality { resolution, foveation, detail } = governor.quality();
            let pixels = resolution.powi(2) * [1.0, 0.86, 0.72][foveation as usize];
            let load = slowness(now) * (0.7 * pixels + [0.3, 0.22, 0.13][detail as usize]) * (0.92 + rng.f32() * 0.16);
            let is_hitch = frame % 500 == 0;
            run.late_at.extend((load > 1.0).then_some(now));
            let load = if is_hitch { 4.0 } else { load };
            unreported.push_back(load * PERIOD);
            let gpu_seconds = unreported.pop_front().filter(|_| has_clock);
            now += load.ceil() * PERIOD;
            if governor.observe(FrameCost { gpu_seconds, seconds: load.ceil() * PERIOD, period_seconds: PERIOD }) {
                run.changes.push((now, governor.level));
            }
            if now > seconds {
                break;
            }
        }
        Run { level: governor.level, ..run }
    }

    #[test]
    fn every_steady_device_finds_a_level_in_seconds_and_keeps_it() {
        for tenths in 3..=26 {
            let run = play(600.0, true, |_| tenths as f32 / 10.0);
            assert!(run.changes.iter().all(|&(at, _)| at < 8.0), "{tenths}: {:?}", run.changes);
            assert!(run.late_at.iter().all(|&at| at < 8.0), "{tenths}");
        }
        assert_eq!([0.5, 1.0, 2.6].map(|slowness| play(60.0, true, |_| slowness).level), [0, 2, 6]);
    }

    #[test]
    fn a_device_that_throttles_steps_down_in_time_and_back_up_once_it_has_cooled() {
        let run = play(900.0, true, |now| if now < 400.0 { 0.55 + now / 400.0 * 1.4 } else { 0.55 });
        let (heating, cooling): (Vec<_>, Vec<_>) = run.changes[1..].iter().partition(|change| change.0 < 400.0);
        let levels = |changes: Vec<&(f32, usize)>| changes.into_iter().map(|change| change.1).collect::<Vec<_>>();
        assert_eq!(levels(heating), [1, 2, 3, 4, 5]);
        assert_eq!(levels(cooling), [4, 3, 2, 1, 0]);
        assert_eq!(run.late_at, [0.0; 0]);
    }

    #[test]
    fn a_load_that_comes_and_goes_is_not_chased() {
        for spell_seconds in [2.0, 8.0, 20.0] {
            let run = play(3600.0, true, |now| if (now / spell_seconds) as u32 % 2 == 1 { 1.3 } else { 0.5 });
            assert!(run.changes.iter().all(|&(at, _)| at < 60.0), "{spell_seconds}: {:?}", run.changes);
        }
    }

    #[test]
    fn with_no_clock_late_frames_still_lower_it() {
        let run = play(300.0, false, |_| 1.6);
        assert!(run.late_at.iter().all(|&at| at < 20.0), "{:?}", run.changes);
        assert!(run.changes.is_sorted_by_key(|change| change.1), "{:?}", run.changes);
        assert_eq!(play(300.0, false, |_| 0.5).changes, []);
    }
}
