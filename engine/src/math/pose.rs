//! Where things stand, and which way they face.

use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A place and a facing. Unturned, it looks along −z with y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub orientation: Quat,
}

impl Pose {
    /// Stands at `position` and faces `target`, as upright as it can.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        let ahead = (target - position).normalize_or(Vec3::NEG_Z);
        // Subtracting makes no negative zero, which would put south at the top when looking straight down.
        let yaw = Quat::from_rotation_y(f32::atan2(0.0 - ahead.x, 0.0 - ahead.z));
        Self { position, orientation: yaw * Quat::from_rotation_x(ahead.y.clamp(-1.0, 1.0).asin()) }
    }

    /// Returns where a point that is given in its own axes lies.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.orientation * local
    }

    /// Returns the way that it faces.
    pub fn ahead(self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    /// Blends from itself at 0 to `other` at 1.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            orientation: self.orientation.slerp(other.orientation, share),
        }
    }

    pub(crate) fn world_from_local(self) -> Mat4 {
        Mat4::from_rotation_translation(self.orientation, self.position)
    }

    pub(crate) fn local_from_world(self) -> Mat4 {
        Mat4::from_quat(self.orientation.inverse()) * Mat4::from_translation(-self.position)
    }
}

/// One of a headset's eyes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Eye {
    pub pose: Pose,
    /// The tangents of the angles to its left, right, lower and upper edges. Left and lower are negative.
    pub tangents: [f32; 4],
}
