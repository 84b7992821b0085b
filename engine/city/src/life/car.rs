//! One vehicle: its snow, its wipers and its lights, whoever drives it.

use firn_engine::bodies::Vehicle;
use firn_engine::geometry::Paint;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{Glass, Hue, Light, Mover, PixelScene};
use firn_engine::snow::Coat;
use glam::{Quat, Vec2, Vec3, vec3};

use super::models::quantised_yaw;
use super::{Blade, LifeTick, StreetModels};
use crate::Palette;
use crate::build::standing;
use crate::plan::{Make, Outline, above};

const HEADINGS: f32 = 32.0;
/// The time that the wipers take to go out and back.
const WIPE_SECONDS: f32 = 1.3;
const STROKES_TO_CLEAR: f32 = 4.0;
const DEFROST_SECONDS: f32 = 14.0;
/// Above this speed the wind takes its snow, at this many metres a second for each m/s more.
const SHEDDING_FROM: f32 = 2.0;
const SHEDDING: f32 = 0.006;

/// A vehicle of the city, whether it is parked, in traffic or driven by a player.
#[derive(Clone)]
pub struct Car {
    /// No other car in the city has it. It is also its number among the land's shelters.
    pub id: u64,
    /// What it is.
    pub make: Make,
    /// Its paint, as `0xRRGGBB`.
    pub colour: u32,
    /// Its motion, and the ruts that it leaves. A game drives it through this.
    pub body: Vehicle,
    /// The snow and frost on it while it is on the move. A parked car's snow is a cap, which the field draws.
    pub coat: Coat,
    /// How clear its windows are.
    pub glass: Glass,
    /// With a driver, its lights, wipers and heater are on.
    pub has_driver: bool,
    /// How its blade is set, if it is a plough.
    pub blade_setting: Blade,
    /// The wipers' strokes since they began. They park at whole numbers.
    strokes: f32,
}

impl Car {
    /// Makes a bare car at rest, with no driver. Its id picks its colour from the palette.
    pub fn new(id: u64, make: Make, at: Vec2, facing: Vec2, palette: &Palette) -> Self {
        let paint = palette.cars[(id.wrapping_mul(0x9e37_79b9) >> 9) as usize % palette.cars.len()];
        let body = Vehicle::new(at, facing, make.size().x, make.size().z).with_clearance(make.clearance_m());
        Self {
            id,
            make,
            colour: if make == Make::Plough { palette.plough } else { paint },
            body,
            coat: Coat::default(),
            glass: Glass::default(),
            has_driver: false,
            blade_setting: Blade::default(),
            strokes: 0.0,
        }
    }

    /// Returns the left and right ends of a plough's blade, which are at y = 0 unless it is raised. Other makes have none.
    pub fn blade(&self) -> Option<[Vec3; 2]> {
        let (at, facing) = self.body.place();
        (self.make == Make::Plough)
            .then(|| self.blade_setting.ends().map(|end| standing(above(at, 0.0), facing).transform_point3(end)))
    }

    /// Returns whether it stands on any of the same ground as another.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.outline().overlaps(other.outline())
    }

    pub(crate) fn outline(&self) -> Outline {
        let (at, facing) = self.body.place();
        self.make.outline(at, facing)
    }

    pub(super) fn park(&mut self) {
        self.body.park();
        self.has_driver = false;
        self.coat.depth_m = 0.0;
        self.glass.stroke = 0.0;
        self.strokes = 0.0;
    }

    /// Lets a parked car's glass frost over, as far as that of the others has.
    pub(super) fn cool(&mut self, frost: f32, seconds: f32) {
        let cooling = seconds / DEFROST_SECONDS / 8.0;
        self.coat.frost = (self.coat.frost + cooling).min(frost);
        self.glass.defrosted = (self.glass.defrosted - cooling).max(0.0);
        self.glass.wiped = (self.glass.wiped - cooling).max(0.0);
    }

    /// Lets the weather, the wipers, the heater and the wind work on it. A game calls this for a car that it has
    /// taken, from the same tick on, so that the car keeps the snow that it was parked under.
    pub fn tick(&mut self, tick: &mut LifeTick) {
        let seconds = tick.seconds;
        let usual_m = tick.world.coat().depth_m;
        let coats = tick.world.snow.coats_mut();
        match coats.get(self.id) {
            Some(coat) => self.coat = coat,
            None => {
                coats.add(self.id, self.make.size().x * self.make.size().z, self.coat);
                // Its cap's snow is handed over at the end of this tick, and it must not be seen bare meanwhile.
                self.coat.depth_m = if self.coat.depth_m > 0.0 { self.coat.depth_m } else { usual_m };
            }
        }
        if !self.has_driver {
            return;
        }
        let needs_wiping = tick.weather.falling().is_some() || (self.glass.wiped < 1.0 && self.coat != Coat::default());
        if needs_wiping || self.strokes.fract() > 0.0 {
            let strokes = self.strokes + seconds / WIPE_SECONDS;
            self.strokes = if needs_wiping { strokes % 1024.0 } else { strokes.min(self.strokes.ceil()) };
            self.glass.stroke = 1.0 - (self.strokes.fract() * 2.0 - 1.0).abs();
            // The first stroke opens the arcs as it goes, and each later one thins what is left in them.
            let wiped = if self.strokes < 1.0 {
                self.strokes.min(0.5)
            } else {
                0.5 + self.strokes.floor() / 2.0 / (STROKES_TO_CLEAR - 1.0)
            };
            self.glass.wiped = self.glass.wiped.max(wiped.min(1.0));
        }
        self.glass.defrosted = (self.glass.defrosted + seconds / DEFROST_SECONDS).min(1.0);

        let (at, facing) = self.body.place();
        let speed = self.body.speed();
        let shed_m = ((speed.abs() - SHEDDING_FROM).max(0.0) * SHEDDING * seconds).min(self.coat.depth_m);
        coats.wear_away(self.id, shed_m, seconds / DEFROST_SECONDS / 3.0);
        let grains = (shed_m * 14_000.0 + tick.rng.f32()) as usize;
        for _ in 0..grains {
            let from = at - facing * tick.rng.f32() * 1.5 + facing.perp() * (tick.rng.f32() - 0.5) * 1.3;
            tick.powder.spray(
                above(from, self.make.size().y + 0.15),
                above(facing * speed * 0.3, 2.0),
                1.0,
                1,
                Vec3::ZERO,
            );
        }
    }

    /// Adds it with its shadow and lights. With `shows_through`, it is seen even behind a building.
    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, blend: f32, shows_through: bool) {
        let (position, facing) = self.body.stance(blend);
        let size = self.make.size();
        // A parked car must lie exactly under its cap.
        let pose = match self.has_driver {
            true => Pose { position, orientation: Quat::from_rotation_y(quantised_yaw(facing, HEADINGS)) },
            false => {
                Pose { position: position.with_y(0.0), orientation: Quat::from_rotation_y(facing.x.atan2(facing.y)) }
            }
        };
        let mut mover = Mover::new(pose);
        mover.is_still = !self.has_driver;
        mover.dyes[0] = Paint::hex(self.colour);
        mover.coat_m = self.coat.depth_m;
        mover.glass = self.glass;
        mover.glass.frost = self.coat.frost;
        mover.lit = self.has_driver;
        mover.shows_through = shows_through;
        scene.mover(models.vehicle(self.make, self.blade_setting), mover);
        let drawn_facing = Vec2::new(-pose.ahead().x, -pose.ahead().z);
        scene.box_shadow(pose.point(Vec3::Y * size.y * 0.37), size * vec3(0.48, 0.17, 0.48), drawn_facing);
        scene.box_shadow(pose.point(vec3(0.0, size.y * 0.74, -0.3)), size * vec3(0.38, 0.21, 0.18), drawn_facing);
        if self.has_driver {
            let beam = Light::new(pose.point(vec3(0.0, 0.75, size.z / 2.0 + 0.1)), Hue::White, 0.62, 10.0);
            scene.light(beam.aimed(pose.orientation * vec3(0.0, -0.12, 1.0), 0.52));
            scene.light(
                Light::new(pose.point(vec3(0.0, 0.6, -size.z / 2.0 - 0.2)), Hue::Red, 0.26, 1.7)
                    .aimed(pose.ahead(), 1.7),
            );
        }
    }
}
