//! The sun's place in the sky.

use std::time::SystemTime;

use chrono::{DateTime, Utc};
use glam::Vec3;

use crate::error::{Error, Result};

/// How far the Earth's turning lags atomic time in this century. It barely moves the answer.
const DELTA_T_SECONDS: f64 = 69.0;

/// Where the sun's centre stands, without refraction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// Its bearing, clockwise from north.
    pub azimuth_degrees: f64,
    /// Its angle above the horizon.
    pub elevation_degrees: f64,
}

impl Sun {
    /// Makes a sun that is put there by hand.
    pub const fn new(azimuth_degrees: f64, elevation_degrees: f64) -> Self {
        Self { azimuth_degrees, elevation_degrees }
    }

    /// Returns the sun as seen from a latitude (north positive) and longitude (east positive), in degrees.
    pub fn at(latitude: f64, longitude: f64, time: SystemTime) -> Result<Self> {
        let time = DateTime::<Utc>::from(time);
        let sun = solar_positioning::spa::solar_position(time, latitude, longitude, 0.0, DELTA_T_SECONDS, None)
            .map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(Self { azimuth_degrees: sun.azimuth(), elevation_degrees: sun.elevation_angle() })
    }

    /// Returns the unit vector toward it.
    pub fn direction(self) -> Vec3 {
        let [azimuth, elevation] =
            [self.azimuth_degrees, self.elevation_degrees].map(|angle| angle.to_radians() as f32);
        Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos())
    }
}
