//! Shaping the lying snow with the pointer.

use firn_engine::Result;
use firn_engine::snow::Snow;
use glam::Vec2;

/// The middle of a heap rises this fast, and that of a hole sinks.
const M_PER_SECOND: f32 = 0.9;
/// A heap stands no higher than this many of its radii, nor than the second height.
const MAX_HEAP: [f32; 2] = [1.3, 2.0];

/// What a brush does to the snow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush {
    /// It adds fresh snow, which the ledger books as added.
    Heap,
    /// It takes snow away, which the ledger books as lost.
    Dig,
    /// It evens the snow out.
    Smooth,
    /// It presses the snow down as hard as a tyre does.
    Pack,
}

impl Brush {
    /// Works on the snow along one tick's stroke.
    pub(super) fn apply(self, snow: &mut Snow, [from, to]: [Vec2; 2], radius_m: f32, seconds: f32) -> Result<()> {
        if self == Self::Pack {
            return snow.tyre(from, to, radius_m * 2.0);
        }
        // A quick stroke is made of several dabs, and each does a tick's work, so that it leaves a ridge or a trench.
        let dabs = (from.distance(to) / radius_m * 8.0).ceil().clamp(1.0, 32.0);
        for at in (1..=dabs as u32).map(|dab| from.lerp(to, dab as f32 / dabs)) {
            let has_room = snow.depth_at(at) < Some((radius_m * MAX_HEAP[0] + snow.open_depth_m()).min(MAX_HEAP[1]));
            match self {
                Self::Heap if has_room => snow.brush(at, radius_m, M_PER_SECOND * seconds)?,
                Self::Dig => snow.brush(at, radius_m, -M_PER_SECOND * 2.0 * seconds)?,
                Self::Smooth => snow.blur(at, radius_m)?,
                _ => {}
            }
        }
        Ok(())
    }
}
