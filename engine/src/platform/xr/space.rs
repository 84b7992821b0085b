//! The floor that poses are measured from, and finding things on it.

use glam::{Quat, Vec3};
use openxr::{self as xr, ReferenceSpaceType, SpaceLocationFlags};

use super::Asking;
use crate::error::Result;
use crate::math::Pose;

/// A runtime that knows of no floor starts at the eyes, which are taken to be this high.
const GUESSED_EYE_HEIGHT_M: f32 = 1.6;

pub struct Floor {
    pub space: xr::Space,
    pub kind: ReferenceSpaceType,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    Tracked(Pose),
    /// The cameras have lost it, and the runtime is going by its inertia.
    Inferred(Pose),
    Lost,
}

impl Floor {
    pub fn new(session: &xr::Session<xr::Vulkan>) -> Result<Self> {
        let (kind, origin) = choose(&session.enumerate_reference_spaces().asking("listing spaces")?);
        Ok(Self { space: session.create_reference_space(kind, origin).asking("making a space")?, kind })
    }

    pub fn locate(&self, space: &xr::Space, time: xr::Time) -> Result<Location> {
        let xr::SpaceLocation { location_flags: flags, pose } =
            space.locate(&self.space, time).asking("locating a pose")?;
        Ok(if !flags.contains(SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID) {
            Location::Lost
        } else if flags.contains(SpaceLocationFlags::POSITION_TRACKED) {
            Location::Tracked(pose_of(pose))
        } else {
            Location::Inferred(pose_of(pose))
        })
    }
}

/// A local floor follows the player's recentring, where the stage stays with the room. Only the local space is certain.
fn choose(offered: &[ReferenceSpaceType]) -> (ReferenceSpaceType, xr::Posef) {
    let floors = [ReferenceSpaceType::LOCAL_FLOOR, ReferenceSpaceType::STAGE];
    let below =
        xr::Posef { position: xr::Vector3f { x: 0.0, y: -GUESSED_EYE_HEIGHT_M, z: 0.0 }, ..xr::Posef::IDENTITY };
    let floor = floors.into_iter().find(|kind| offered.contains(kind));
    floor.map_or((ReferenceSpaceType::LOCAL, below), |kind| (kind, xr::Posef::IDENTITY))
}

pub fn pose_of(xr::Posef { position: at, orientation: turn }: xr::Posef) -> Pose {
    Pose { position: Vec3::new(at.x, at.y, at.z), orientation: Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w) }
}

/// Trusts an inferred pose for a moment. A stroke often takes the rear hand out of the cameras' sight, but after that
/// the guess drifts, and then jumps.
#[derive(Default)]
pub struct Coasting {
    last_tracked: Option<i64>,
}

impl Coasting {
    const MAX_NANOSECONDS: i64 = 500_000_000;

    pub fn follow(&mut self, location: Location, time: i64) -> Option<Pose> {
        match location {
            Location::Tracked(pose) => {
                self.last_tracked = Some(time);
                Some(pose)
            }
            Location::Inferred(pose) => {
                self.last_tracked.filter(|last| time - last <= Self::MAX_NANOSECONDS).map(|_| pose)
            }
            Location::Lost => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_floor_is_taken_and_with_none_it_is_put_below_the_eyes() {
        let [local, stage, local_floor] =
            [ReferenceSpaceType::LOCAL, ReferenceSpaceType::STAGE, ReferenceSpaceType::LOCAL_FLOOR];
        let chosen = |offered: &[_]| (choose(offered).0, choose(offered).1.position.y);
        assert_eq!(chosen(&[local, stage, local_floor]), (local_floor, 0.0));
        assert_eq!(chosen(&[local, stage]), (stage, 0.0));
        assert_eq!(chosen(&[local]), (local, -1.6));
    }

    #[test]
    fn an_inferred_pose_is_kept_for_half_a_second() {
        let [tracked, inferred] = [Location::Tracked, Location::Inferred].map(|location| location(Pose::default()));
        let mut coasting = Coasting::default();
        let frames =
            [(inferred, 0), (tracked, 100), (inferred, 590), (inferred, 610), (Location::Lost, 620), (tracked, 630)];
        let kept = frames.map(|(location, ms)| coasting.follow(location, ms * 1_000_000).is_some());
        assert_eq!(kept, [false, true, true, false, false, true]);
    }
}
