//! The kinds of vehicle.

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use serde::{Deserialize, Serialize};

use super::Outline;

/// A kind of vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Make {
    /// A car with a boot.
    Saloon,
    /// A car with a long roof.
    Estate,
    /// A box truck.
    Truck,
    /// A truck with a [blade](crate::life::Car::blade).
    Plough,
    /// A short, round car.
    Hatchback,
    /// A cab with an open bed.
    Pickup,
    /// A delivery van.
    Van,
}

impl Make {
    pub(crate) const ALL: [Self; 7] =
        [Self::Saloon, Self::Estate, Self::Truck, Self::Plough, Self::Hatchback, Self::Pickup, Self::Van];

    /// Returns its width, height and length.
    pub fn size(self) -> Vec3 {
        match self {
            Self::Saloon | Self::Estate => vec3(1.8, 1.5, 4.2),
            Self::Hatchback => vec3(1.7, 1.5, 3.5),
            Self::Pickup => vec3(1.8, 1.7, 4.4),
            Self::Van => vec3(1.8, 2.0, 4.4),
            Self::Truck | Self::Plough => vec3(2.0, 2.4, 5.2),
        }
    }

    /// Returns the height of its underside.
    pub fn clearance_m(self) -> f32 {
        match self {
            Self::Saloon | Self::Estate | Self::Hatchback => 0.2,
            Self::Van => 0.26,
            Self::Pickup => 0.32,
            Self::Truck | Self::Plough => 0.45,
        }
    }

    /// Returns the ground that one stands on.
    pub(crate) fn outline(self, at: Vec2, facing: Vec2) -> Outline {
        Outline { middle: at, along: facing, half_size: self.size().xz() / 2.0 }
    }

    /// Picks any but the plough, each as often as it is seen in a street.
    pub(crate) fn common(rng: &mut fastrand::Rng) -> Self {
        match rng.usize(..16) {
            0..4 => Self::Saloon,
            4..8 => Self::Hatchback,
            8..11 => Self::Estate,
            11 | 12 => Self::Pickup,
            13 | 14 => Self::Van,
            _ => Self::Truck,
        }
    }
}
