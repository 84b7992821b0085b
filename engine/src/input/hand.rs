//! How a controller sits in a hand, and how steadily a person holds it.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3};

use crate::math::Pose;

/// On a Touch controller, the line through the fist lies this far above the way that the controller points.
const GRIP_TILT_RADIANS: f32 = TAU / 6.0;
/// A hand's own tremor is about 8 to 12 Hz.
const TREMOR_HERTZ: Vec3 = Vec3::new(8.3, 10.1, 11.7);
const TREMOR_M: f32 = 0.0006;
const TREMOR_RADIANS: f32 = 0.004;
const SECONDS_BETWEEN_DROPOUTS: f32 = 8.0;
const DROPOUT_SECONDS: [f32; 2] = [0.05, 0.25];

/// Returns where a hand's controller points. A held tool lies along this pose's −z.
pub fn aim_of(grip: Pose) -> Pose {
    Pose { orientation: grip.orientation * Quat::from_rotation_x(-GRIP_TILT_RADIANS), ..grip }
}

/// Returns the hand whose controller points as `aim` does. It is for a script or a mouse that stands in for hands.
pub fn grip_of(aim: Pose) -> Pose {
    Pose { orientation: aim.orientation * Quat::from_rotation_x(GRIP_TILT_RADIANS), ..aim }
}

/// Gives a script's hands a person's tremor, and loses track of each now and then, as a headset's cameras do.
#[derive(Clone, Debug)]
pub struct ShakyHands {
    rng: Rng,
    seconds: f32,
    lost_until: [f32; 2],
}

impl ShakyHands {
    /// The same seed gives the same dropouts.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), seconds: 0.0, lost_until: [0.0; 2] }
    }

    /// Returns the hands as they are tracked in the next tick, which lasts `seconds`.
    pub fn track(&mut self, hands: [Option<Pose>; 2], seconds: f32) -> [Option<Pose>; 2] {
        self.seconds += seconds;
        [0, 1].map(|side| {
            if self.rng.f32() < seconds / SECONDS_BETWEEN_DROPOUTS {
                let [shortest, longest] = DROPOUT_SECONDS;
                self.lost_until[side] = self.seconds + shortest + (longest - shortest) * self.rng.f32();
            }
            let Pose { position, orientation } = hands[side].filter(|_| self.seconds >= self.lost_until[side])?;
            let sway = (TREMOR_HERTZ * TAU * (self.seconds + side as f32 * 0.37)).map(f32::sin);
            let turn = Quat::from_scaled_axis(sway * TREMOR_RADIANS);
            Some(Pose { position: position + sway * TREMOR_M, orientation: (orientation * turn).normalize() })
        })
    }
}
