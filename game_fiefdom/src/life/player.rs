//! The player, on foot or at the wheel.

use firn_city::life::{Car, Figure, LifeTick, StreetLife, StreetModels};
use firn_city::plan::above;
use firn_engine::Result;
use firn_engine::bodies::Walker;
use firn_engine::geometry::Contact;
use firn_engine::render::pixel::PixelScene;
use firn_engine::snow::Carrier;
use firn_engine::world::{Obstacles, World};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::snowballs::RolledBalls;
use crate::sounds::CitySounds;
use crate::tuning::{RUNNING_SPEED, WALKING_SPEED};

/// The coat and the scarf. Nobody else's is so bright.
const DYES: [u32; 2] = [0xe03c30, 0xfff2d0];
/// The distance from a vehicle's side within which the player can get in.
const DOOR_REACH_M: f32 = 1.4;
/// Nobody steps out of a vehicle that is going faster.
const STEPPING_OUT_SPEED: f32 = 2.0;
const STROKE_SECONDS: f32 = 0.75;
/// The blade goes between these distances ahead in the first part of a stroke, and throws near its end.
const BITE_M: [f32; 2] = [0.25, 1.25];
const BITING_SHARE: f32 = 0.4;
const THROWING_SHARE: f32 = 0.85;
const SHOVEL_HALF_WIDTH_M: f32 = 0.42;
const THROW_M: f32 = 1.3;
/// The share of a walk's pace that is left with a shovel or a snowball.
const WORKING_PACE: f32 = 0.6;
const PLOUGH_STEP_M: f32 = 0.25;

/// What the controls ask for in one tick.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    /// The way to walk over the ground, up to 1 long.
    pub walk: Vec2,
    /// The wheel, rightward, and the pedals, forward.
    pub drive: Vec2,
    pub run: bool,
    pub shovel: bool,
    /// It gets into the nearest vehicle, or out.
    pub door: bool,
    /// It takes hold of a snowball, or lets go.
    pub snowball: bool,
}

pub struct Player {
    walker: Walker,
    pub(super) car: Option<Car>,
    pub(super) carrier: Carrier,
    /// How far through one of the shovel, from 0 to 1.
    stroke: Option<f32>,
    /// Where the shovel's or the plough's edge last cut.
    edge: Option<[Vec3; 2]>,
}

impl Player {
    pub(super) fn new(world: &mut World, at: Vec2) -> Result<Self> {
        Ok(Self {
            walker: Walker::new(&world.snow, at, Vec2::Y),
            car: None,
            carrier: world.snow.add_carrier(f32::INFINITY)?,
            stroke: None,
            edge: None,
        })
    }

    pub fn spot(&self) -> Vec2 {
        self.car.as_ref().map_or(self.walker.spot(), |car| car.body.place().0)
    }

    /// Returns the ground under them, between the last two ticks.
    pub fn position(&self, blend: f32) -> Vec3 {
        self.car.as_ref().map_or(self.walker.stance(blend).feet, |car| car.body.stance(blend).0)
    }

    pub fn car(&self) -> Option<&Car> {
        self.car.as_ref()
    }

    /// Puts the player down on foot, and in an instant.
    pub fn put_at(&mut self, world: &World, at: Vec2, facing: Vec2) {
        self.walker = Walker::new(&world.snow, at, facing);
        self.edge = None;
    }

    pub(super) fn tick(
        &mut self,
        tick: &mut LifeTick,
        orders: &Orders,
        streets: &mut StreetLife,
        balls: &mut RolledBalls,
        sounds: &mut CitySounds,
    ) -> Result<()> {
        let mut cars = streets.cars_near(tick.world, self.spot(), 8.0);
        if orders.door {
            balls.let_go();
            match self.car.take_if(|car| car.body.speed().abs() < STEPPING_OUT_SPEED) {
                Some(car) => self.get_out(tick.world, streets, &cars, car, sounds),
                None if self.car.is_none() => self.get_in(tick.world, streets, &mut cars, sounds),
                None => {}
            }
        }
        let [min, max] = streets.city().plan().bounds;
        let Some(car) = &mut self.car else {
            if orders.snowball && balls.is_held() {
                balls.let_go();
            } else if orders.snowball {
                balls.grab(tick, self.spot(), self.walker.stance(1.0).facing)?;
            }
            self.shovel(tick, sounds, orders.shovel && !balls.is_held())?;
            let is_working = self.stroke.is_some() || balls.is_held();
            let running = orders.run && !is_working;
            let spot = self.spot();
            let speed =
                if running { RUNNING_SPEED } else { WALKING_SPEED * if is_working { WORKING_PACE } else { 1.0 } };
            let wish = (orders.walk * speed).clamp((min - spot) * speed, (max - spot) * speed);
            let in_the_way = |centre, radius_m| contact(&tick.world.obstacles, &cars, centre, radius_m);
            if let Some(depth_m) = self.walker.tick(&mut tick.world.snow, in_the_way, (wish, running), tick.seconds)? {
                sounds.footstep(self.position(1.0), depth_m, tick.rng);
            }
            return balls.push(tick, self.spot(), self.walker.stance(1.0).facing);
        };
        // At the city's edge, it brakes whichever way leads out.
        let (at, facing) = car.body.place();
        let outward = (at - at.clamp(min, max)).dot(facing);
        let pedal = if outward == 0.0 { orders.drive.y } else { -outward.signum() };
        let in_the_way = |centre, radius_m| contact(&tick.world.obstacles, &cars, centre, radius_m);
        car.body.drive(&mut tick.world.snow, in_the_way, orders.drive.with_y(pedal), tick.seconds)?;
        car.tick(tick);
        self.plough(tick)
    }

    fn get_in(&mut self, world: &mut World, streets: &mut StreetLife, cars: &mut Vec<Car>, sounds: &mut CitySounds) {
        let reached = cars
            .iter()
            .enumerate()
            .filter_map(|(index, car)| Some((index, car.body.contact(self.position(1.0), DOOR_REACH_M)?.depth_m)));
        let Some((index, _)) = reached.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let mut car = cars.remove(index);
        streets.take_car(world, car.id);
        car.has_driver = true;
        sounds.thud(self.position(1.0), 1.6);
        self.car = Some(car);
        self.stroke = None;
        self.edge = None;
    }

    /// Steps out by the driver's door, or else by whichever side is free.
    fn get_out(
        &mut self,
        world: &mut World,
        streets: &mut StreetLife,
        others: &[Car],
        car: Car,
        sounds: &mut CitySounds,
    ) {
        let (at, facing) = car.body.place();
        let half = car.make.size() / 2.0 + 0.45;
        let doors =
            [-facing.perp() * half.x, facing.perp() * half.x, -facing * half.z, facing * half.z].map(|way| at + way);
        let is_free = |door: &&Vec2| {
            let (from, to) = (above(at, 1.0), above(**door, 1.0));
            contact(&world.obstacles, others, to, 0.3).is_none() && world.obstacles.cast_ray(from, to).is_none()
        };
        self.put_at(world, streets.city().ashore(*doors.iter().find(is_free).unwrap_or(&at)), facing);
        sounds.thud(self.position(1.0), 1.6);
        streets.park(world, car);
    }

    fn shovel(&mut self, tick: &mut LifeTick, sounds: &mut CitySounds, is_wanted: bool) -> Result<()> {
        let Some(before) = self.stroke.or(is_wanted.then_some(0.0)) else { return Ok(()) };
        let share = before + tick.seconds / STROKE_SECONDS;
        let spot = self.spot();
        let facing = self.walker.stance(1.0).facing;
        self.stroke = (share < 1.0).then_some(share);
        // Its edge lies at y = 0, so it scrapes down to whatever ground there is, a stair's too.
        let middle = spot + facing * (BITE_M[0] + (BITE_M[1] - BITE_M[0]) * before / BITING_SHARE);
        let edge = (before <= BITING_SHARE)
            .then(|| [-1.0, 1.0].map(|side| above(middle + facing.perp() * side * SHOVEL_HALF_WIDTH_M, 0.0)));
        if let Some((from, to)) = std::mem::replace(&mut self.edge, edge).zip(edge) {
            tick.world.snow.sweep(self.carrier, from, to)?;
        }
        if before == 0.0 {
            sounds.scrape(above(middle, 0.0), tick.rng);
        }
        let litres = tick.world.snow.load_of(self.carrier).m3 * 1000.0;
        if (before..share).contains(&THROWING_SHARE) && litres > 0.0 {
            // To the right, unless a wall is there.
            let hands = above(spot + facing * 0.6, self.position(1.0).y + 0.9);
            let aside = above(facing.perp() * THROW_M, 0.0);
            let aside =
                if tick.world.obstacles.cast_ray(hands, hands + aside * 1.2).is_some() { -aside } else { aside };
            tick.world.snow.pour(self.carrier, 1.0, (hands + aside).xz())?;
            tick.powder.spray(hands, aside * 2.0 + Vec3::Y, 0.7, (litres as usize).min(50), Vec3::ZERO);
            sounds.thud(hands + aside, 1.0);
        }
        Ok(())
    }

    /// Ploughs, if the player is in a plough. What the blade takes leaves by its right end, and the further out the
    /// faster it goes.
    fn plough(&mut self, tick: &mut LifeTick) -> Result<()> {
        let Some(car) = &self.car else { return Ok(()) };
        let Some(edge) = car.blade() else { return Ok(()) };
        let (_, facing) = car.body.place();
        let speed = car.body.speed();
        let from = *self.edge.get_or_insert(edge);
        if from[0].distance(edge[0]) < PLOUGH_STEP_M {
            return Ok(());
        }
        self.edge = Some(edge);
        if speed > 0.0 {
            tick.world.snow.sweep(self.carrier, from, edge)?;
        }
        let litres = tick.world.snow.load_of(self.carrier).m3 * 1000.0;
        if speed > 0.0 && litres > 0.0 {
            let out_m = 0.65 + speed * 0.07;
            tick.world.snow.pour(self.carrier, 0.35, edge[1].xz() + facing.perp() * out_m)?;
            let thrown = above(facing.perp() * (1.0 + speed * 0.3) + facing * speed * 0.7, 1.5 + speed * 0.25);
            tick.powder.spray(edge[1] + Vec3::Y * 0.6, thrown, 0.9, (litres as usize / 12).min(24), Vec3::ZERO);
        }
        Ok(())
    }

    pub(super) fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, blend: f32) {
        match &self.car {
            Some(car) => car.add_to(scene, models, blend, true),
            None => Figure { stance: self.walker.stance(blend), dyes: DYES, stroke: self.stroke }
                .add_to(scene, models, true),
        }
    }
}

/// Returns the deepest of a sphere's overlaps with the land's obstacles and with some vehicles.
fn contact(obstacles: &Obstacles, cars: &[Car], centre: Vec3, radius_m: f32) -> Option<Contact> {
    let contacts =
        cars.iter().filter_map(|car| car.body.contact(centre, radius_m)).chain(obstacles.contact(centre, radius_m));
    contacts.max_by(|a, b| a.depth_m.total_cmp(&b.depth_m))
}
