//! The camera, the size and the light of a record's picture or of a film.

use anyhow::{Result, bail, ensure};
use firn_engine::math::Bounds;
use firn_engine::render::Lighting;
use firn_engine::weather::{Sun, Weather};
use glam::{DVec2, UVec2, Vec3};
use serde::Deserialize;
use toml::{Table, Value};

use super::limits::within;
use super::scene::from_table;

pub const USUAL_SIZE: UVec2 = UVec2::new(800, 560);
const KEYS: [&str; 5] = ["camera", "look_at", "fov", "size", "light"];
const VIEW_HEIGHT_RADIANS: f32 = 0.5;
/// A camera that is placed by hand is nearer, so it sees more.
const PLACED_FOV_DEGREES: f32 = 45.0;
/// The camera looks from the south-south-east, high enough to see into a trench.
const TO_CAMERA: Vec3 = Vec3::new(0.25, 0.75, 0.7);
const BACKGROUND: Vec3 = Vec3::new(0.035, 0.05, 0.085);

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    camera: Option<Vec3>,
    look_at: Option<Vec3>,
    fov: Option<f32>,
    size: Option<UVec2>,
    #[serde(default)]
    light: Light,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Value")]
enum Light {
    /// It is low, to show the snow's shape at any hour.
    #[default]
    Fixed,
    From(Sun),
    Weather,
}

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub height_radians: f32,
}

impl Shot {
    /// Takes its own keys out of a table.
    pub fn take(keys: &mut Table) -> Result<Self> {
        let shot: Self = from_table(KEYS.into_iter().filter_map(|key| keys.remove_entry(key)).collect())?;
        for (key, point) in [("camera", shot.camera), ("look_at", shot.look_at)] {
            point.unwrap_or_default().to_array().into_iter().try_for_each(|metres| within(key, metres, -1e5..=1e5))?;
        }
        ensure!(shot.camera.is_none() || shot.camera != shot.look_at, "`camera` and `look_at` are the same point");
        within("fov", shot.fov.unwrap_or(PLACED_FOV_DEGREES), 1.0..=150.0)?;
        shot.size().to_array().into_iter().try_for_each(|pixels| within("size", pixels, 16.0..=8192.0))?;
        Ok(shot)
    }

    pub fn lift(&mut self, lift_m: f32) {
        for point in self.camera.iter_mut().chain(&mut self.look_at) {
            point.y += lift_m;
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size.unwrap_or(USUAL_SIZE)
    }

    /// Returns whether it says where the camera is, or what it looks at.
    pub fn is_aimed(&self) -> bool {
        self.camera.or(self.look_at).is_some()
    }

    /// Returns its camera, which stands back far enough to see the `subject` unless it was placed.
    pub fn camera(&self, subject: Bounds, aspect: f32) -> Camera {
        // Most of a scene is near its ground.
        let target = self.look_at.unwrap_or(subject.centre() - Vec3::Y * subject.size().y / 4.0);
        let fov = self.fov.or(self.camera.map(|_| PLACED_FOV_DEGREES));
        let height_radians = fov.map_or(VIEW_HEIGHT_RADIANS, f32::to_radians);
        let narrowing = (aspect * USUAL_SIZE.y as f32 / USUAL_SIZE.x as f32).min(1.0);
        let distance_m = subject.size().length() / 2.0 * 0.9 / (height_radians / 2.0).tan() / narrowing;
        Camera { eye: self.camera.unwrap_or(target + TO_CAMERA.normalize() * distance_m), target, height_radians }
    }

    pub fn lighting(&self, weather: &Weather) -> Lighting {
        let mut lighting = Lighting::default();
        lighting.haze_colour = BACKGROUND;
        match self.light {
            Light::Fixed => {}
            Light::From(sun) => lighting.to_key = sun.direction(),
            Light::Weather => lighting = Lighting::outdoors(weather),
        }
        // The usual camera stands so far back that haze would hide the scene.
        lighting.haze_halving_m = f32::INFINITY;
        lighting
    }
}

impl TryFrom<Value> for Light {
    type Error = anyhow::Error;

    fn try_from(written: Value) -> Result<Self> {
        if written.as_str().is_some_and(|word| word.eq_ignore_ascii_case("weather")) {
            return Ok(Self::Weather);
        }
        match written.clone().try_into::<DVec2>() {
            Ok(sun) if sun.x.abs() <= 360.0 && (0.0..=90.0).contains(&sun.y) => Ok(Self::From(Sun::new(sun.x, sun.y))),
            _ => bail!("`light` is {written}, but must be \"weather\", or an azimuth and an elevation of 0 to 90"),
        }
    }
}
