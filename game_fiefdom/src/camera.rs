//! The view, which follows the player, turns by quarters and zooms by steps.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use firn_engine::render::pixel::PixelCamera;
use firn_engine::world::World;
use glam::{FloatExt, Vec3};

use crate::setup::CityName;

/// The picture crawls while it turns, so that is kept short.
const TURN_SECONDS: f32 = 0.3;
const PIXELS_PER_M: [f32; 7] = [4.0, 6.0, 10.0, 14.0, 20.0, 28.0, 40.0];
const USUAL_ZOOM: usize = 4;
/// From further off than this, it sees more than the chunks that are kept.
const WIDE_ZOOM: usize = 2;
/// It looks this many pixels over the player's feet, to take in the houses. From further off it takes in towers.
const AIM_PIXELS: [f32; 7] = [30.0, 30.0, 76.0, 30.0, 30.0, 30.0, 30.0];
/// What hides the player is cut away this far around them on foot, and in a vehicle, whose driver must see the road ahead.
const OPENING_M: [f32; 2] = [3.4, 8.0];
const OPENING_M_PER_SECOND: f32 = 14.0;

pub struct Camera {
    /// Where the turn began and where it ends, in quarter turns.
    quarters: [f32; 2],
    /// How far through it, a tick ago and now.
    turned: [f32; 2],
    zoom: usize,
    /// The radius of what is cut from buildings that hide the player.
    pub opening_m: f32,
    /// What the camera looks at in place of the player.
    pub target: Option<Vec3>,
    /// Where the player has moved the view to. It takes the place of their feet.
    pub away: Option<Vec3>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { quarters: [0.0; 2], turned: [1.0; 2], zoom: USUAL_ZOOM, opening_m: 0.0, target: None, away: None }
    }
}

impl Camera {
    /// Philadelphia opens on City Hall's tower, as it is seen from the Parkway.
    pub fn opening_on(city: CityName) -> Self {
        match city {
            CityName::Invented => Self::default(),
            CityName::Philadelphia => Self { quarters: [2.0; 2], zoom: WIDE_ZOOM, ..Self::default() },
        }
    }

    pub fn turn(&mut self, quarters: f32) {
        if quarters != 0.0 {
            self.quarters = [self.quarters_at(1.0), self.quarters[1] + quarters];
            self.turned = [0.0; 2];
        }
    }

    /// Returns whether it may see beyond the chunks that are kept.
    pub fn sees_far(&self) -> bool {
        self.zoom < WIDE_ZOOM || self.away.is_some()
    }

    pub fn is_turning(&self) -> bool {
        self.turned[1] < 1.0
    }

    pub fn zoom(&mut self, steps: isize) {
        self.zoom = self.zoom.saturating_add_signed(steps).min(PIXELS_PER_M.len() - 1);
    }

    pub fn tick(&mut self, world: &World, feet: Vec3, is_driving: bool, seconds: f32) {
        self.turned = [self.turned[1], (self.turned[1] + seconds / TURN_SECONDS).min(1.0)];
        // From over the height of benches and railings, so that only buildings count.
        let chest = feet + Vec3::Y * 0.9;
        let toward_eye = self.view(feet, 1.0).toward_eye();
        let hit = world.obstacles.cast_ray(chest + toward_eye * 80.0, chest);
        let is_hidden = self.away.is_none() && hit.is_some_and(|hit| hit.position.y > feet.y + 2.0);
        let wanted_m = if is_hidden { OPENING_M[usize::from(is_driving)] } else { 0.0 };
        self.opening_m +=
            (wanted_m - self.opening_m).clamp(-OPENING_M_PER_SECOND * seconds, OPENING_M_PER_SECOND * seconds);
    }

    /// Returns how much further ahead of the player it looks than it usually does.
    pub fn looks_ahead_m(&self) -> f32 {
        (AIM_PIXELS[self.zoom] - AIM_PIXELS[USUAL_ZOOM]) * 3.0 / PIXELS_PER_M[self.zoom]
    }

    pub fn view(&self, feet: Vec3, blend: f32) -> PixelCamera {
        let pixels_per_m = PIXELS_PER_M[self.zoom];
        // By a whole number of pixels, so that the player, who is snapped too, never jitters.
        let aim = Vec3::Y * AIM_PIXELS[self.zoom] / pixels_per_m / 0.75f32.sqrt();
        let mut view = PixelCamera::new(self.target.unwrap_or(feet + aim));
        view.yaw = FRAC_PI_4 + self.quarters_at(blend).rem_euclid(4.0) * FRAC_PI_2;
        view.pixels_per_m = pixels_per_m;
        view
    }

    fn quarters_at(&self, blend: f32) -> f32 {
        let share = self.turned[0].lerp(self.turned[1], blend);
        self.quarters[0].lerp(self.quarters[1], share * share * (3.0 - 2.0 * share))
    }
}
