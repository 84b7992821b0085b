//! The player, on foot or at the wheel.

use firn_city::life::{BladeAngle, Car, Figure, LifeTick, Ploughing, StreetLife, StreetModels};
use firn_city::plan::above;
use firn_city::sandbox::Pointer;
use firn_engine::Result;
use firn_engine::bodies::Walker;
use firn_engine::geometry::Contact;
use firn_engine::render::pixel::PixelScene;
use firn_engine::snow::Carrier;
use firn_engine::world::{Obstacles, World};
use glam::{Vec2, Vec3, Vec3Swizzles};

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
    pub salt: bool,
    /// It raises a plough's blade, or lowers it.
    pub lift_blade: bool,
    /// The steps by which the blade turns: from right, through straight, to left. From the last angle it goes round to the first.
    pub angle_blade: isize,
    pub pointer: Option<Pointer>,
}

pub struct Player {
    walker: Walker,
    pub(super) car: Option<Car>,
    pub(super) carrier: Carrier,
    /// How far through one of the shovel, from 0 to 1.
    stroke: Option<f32>,
    /// Where the shovel's edge last cut.
    edge: Option<[Vec3; 2]>,
    ploughing: Ploughing,
    /// Where the plough left snow in the last tick.
    pub last_bank: Option<Vec2>,
}

impl Player {
    pub(super) fn new(world: &mut World, at: Vec2) -> Result<Self> {
        Ok(Self {
            walker: Walker::new(&world.snow, at, Vec2::Y),
            car: None,
            carrier: world.snow.add_carrier(f32::INFINITY)?,
            stroke: None,
            edge: None,
            ploughing: Ploughing::default(),
            last_bank: None,
        })
    }

    pub fn spot(&self) -> Vec2 {
        self.car.as_ref().map_or(self.walker.spot(), |car| car.body.place().0)
    }

    /// Returns the ground under them, between the last two ticks.
    pub fn position(&self, blend: f32) -> Vec3 {
        self.car.as_ref().map_or(self.walker.stance(blend).feet, |car| car.body.stance(blend).0)
    }

    pub fn facing(&self) -> Vec2 {
        self.car.as_ref().map_or(self.walker.stance(1.0).facing, |car| car.body.place().1)
    }

    /// Returns the vehicle that they would get into.
    pub fn car_in_reach(&self, world: &World, streets: &StreetLife) -> Option<Car> {
        let reach = |car: Car| Some((car.body.contact(self.position(1.0), DOOR_REACH_M)?.depth_m, car));
        let reached = streets.cars_near(world, self.spot(), 8.0).into_iter().filter_map(reach);
        reached.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, car)| car)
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
        has_ball: bool,
        sounds: &mut CitySounds,
    ) -> Result<()> {
        self.last_bank = None;
        if orders.door {
            match &self.car {
                Some(car) if car.body.speed().abs() < STEPPING_OUT_SPEED => {
                    self.get_out(tick.world, streets, sounds)?
                }
                Some(_) => {}
                None => self.get_in(tick.world, streets, sounds),
            }
        }
        let cars = streets.cars_near(tick.world, self.spot(), 8.0);
        let [min, max] = streets.city().plan().bounds;
        let Some(car) = &mut self.car else {
            self.shovel(tick, sounds, orders.shovel && !has_ball)?;
            let is_working = self.stroke.is_some() || has_ball;
            let running = orders.run && !is_working;
            let spot = self.spot();
            let speed =
                if running { RUNNING_SPEED } else { WALKING_SPEED * if is_working { WORKING_PACE } else { 1.0 } };
            let wish = (orders.walk * speed).clamp((min - spot) * speed, (max - spot) * speed);
            let in_the_way = |centre, radius_m| contact(&tick.world.obstacles, &cars, centre, radius_m);
            if let Some(depth_m) = self.walker.tick(&mut tick.world.snow, in_the_way, (wish, running), tick.seconds)? {
                sounds.footstep(self.position(1.0), depth_m, tick.rng);
            }
            return Ok(());
        };
        // At the city's edge, it brakes whichever way leads out.
        let (at, facing) = car.body.place();
        let outward = (at - at.clamp(min, max)).dot(facing);
        let pedal = if outward == 0.0 { orders.drive.y } else { -outward.signum() };
        let in_the_way = |centre, radius_m| contact(&tick.world.obstacles, &cars, centre, radius_m);
        car.body.drive(&mut tick.world.snow, in_the_way, orders.drive.with_y(pedal), tick.seconds)?;
        car.tick(tick);
        if car.blade().is_some() {
            let blade = &mut car.blade_setting;
            blade.is_raised ^= orders.lift_blade;
            blade.angle = BladeAngle::ALL[(blade.angle as isize - orders.angle_blade).rem_euclid(3) as usize];
        }
        self.last_bank = self.ploughing.tick(tick, car, self.carrier)?;
        Ok(())
    }

    fn get_in(&mut self, world: &mut World, streets: &mut StreetLife, sounds: &mut CitySounds) {
        let Some(mut car) = self.car_in_reach(world, streets) else { return };
        streets.take_car(world, car.id);
        car.has_driver = true;
        sounds.thud(self.position(1.0), 1.6);
        self.car = Some(car);
        self.stroke = None;
        self.edge = None;
    }

    /// Steps out by the driver's door, or else by whichever side is free.
    pub(super) fn get_out(
        &mut self,
        world: &mut World,
        streets: &mut StreetLife,
        sounds: &mut CitySounds,
    ) -> Result<()> {
        let Some(car) = self.car.take() else { return Ok(()) };
        self.last_bank = self.ploughing.drop_load(&mut world.snow, &car, self.carrier)?;
        let others = &streets.cars_near(world, car.body.place().0, 8.0);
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
        Ok(())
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

    pub(super) fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a StreetModels, blend: f32) {
        match &self.car {
            Some(car) => {
                car.add_to(scene, models, blend, true);
                self.ploughing.add_to(scene, models, car, blend);
            }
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
