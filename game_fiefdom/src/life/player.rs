//! The player, on foot or at the wheel.

use firn_engine::Result;
use firn_engine::bodies::Walker;
use firn_engine::render::pixel::PixelScene;
use firn_engine::world::{Scoop, World};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::bodywork::BLADE;
use super::fleet::{Fleet, contact};
use super::snowballs::Snowballs;
use super::traffic::Traffic;
use super::{Car, Stage, Wardrobe};
use crate::build::{above, standing};
use crate::plan::Make;
use crate::tuning::{RUNNING_SPEED, WALKING_SPEED};

/// The coat and the scarf. Nobody else's is so bright.
const DYES: [u32; 2] = [0xe03c30, 0xfff2d0];
/// From a vehicle's side.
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
/// Of a walk's pace, with a shovel or a snowball.
const WORKING_PACE: f32 = 0.6;
const PLOUGH_STEP_M: f32 = 0.25;

/// What the controls ask for in one tick.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    /// Over the ground, up to 1 long.
    pub walk: Vec2,
    /// The wheel, rightward, and the pedals, forward.
    pub drive: Vec2,
    pub run: bool,
    pub shovel: bool,
    /// Gets into the nearest vehicle, or out.
    pub door: bool,
    /// Takes hold of a snowball, or lets go.
    pub snowball: bool,
}

pub struct Player {
    walker: Walker,
    pub(super) car: Option<Car>,
    pub(super) scoop: Scoop,
    /// How far through one of the shovel, from 0 to 1.
    stroke: Option<f32>,
    /// Where the shovel's or the plough's edge last cut.
    edge: Option<[Vec3; 2]>,
}

impl Player {
    pub(super) fn new(world: &mut World, at: Vec2) -> Self {
        Self {
            walker: Walker::new(&*world, at, Vec2::Y),
            car: None,
            scoop: world.add_scoop(),
            stroke: None,
            edge: None,
        }
    }

    pub fn spot(&self) -> Vec2 {
        self.car.as_ref().map_or(self.walker.spot(), |car| car.body.place().0)
    }

    /// The ground under them, between the last two ticks.
    pub fn position(&self, blend: f32) -> Vec3 {
        self.car.as_ref().map_or(self.walker.stance(blend).feet, |car| car.body.stance(blend).0)
    }

    pub fn car(&self) -> Option<&Car> {
        self.car.as_ref()
    }

    /// On foot, and in an instant.
    pub fn put_at(&mut self, world: &World, at: Vec2, facing: Vec2) {
        (self.walker, self.edge) = (Walker::new(world, at, facing), None);
    }

    pub(super) fn tick(
        &mut self,
        stage: &mut Stage,
        orders: &Orders,
        fleet: &mut Fleet,
        traffic: &mut Traffic,
        balls: &mut Snowballs,
    ) -> Result<()> {
        let mut cars = fleet.around(stage, self.spot(), 8.0);
        cars.extend(traffic.cars().filter(|car| car.body.place().0.distance(self.spot()) < 8.0).cloned());
        if orders.door {
            balls.let_go();
            match self.car.take_if(|car| car.body.speed().abs() < STEPPING_OUT_SPEED) {
                Some(car) => self.get_out(stage, fleet, &cars, car),
                None if self.car.is_none() => self.get_in(stage, fleet, traffic, &mut cars),
                None => {}
            }
        }
        let [min, max] = stage.city.plan.bounds;
        let in_the_way = |world: &World, centre: Vec3, radius_m: f32| contact(world, &cars, centre, radius_m);
        let Some(car) = &mut self.car else {
            if orders.snowball && balls.is_held() {
                balls.let_go();
            } else if orders.snowball {
                balls.grab(stage, self.walker.stance(1.0).facing)?;
            }
            self.shovel(stage, orders.shovel && !balls.is_held())?;
            let is_working = self.stroke.is_some() || balls.is_held();
            let (running, spot) = (orders.run && !is_working, self.spot());
            let speed =
                if running { RUNNING_SPEED } else { WALKING_SPEED * if is_working { WORKING_PACE } else { 1.0 } };
            let wish = (orders.walk * speed).clamp((min - spot) * speed, (max - spot) * speed);
            if let Some(depth_m) = self.walker.tick(stage.world, in_the_way, (wish, running), stage.seconds)? {
                stage.sounds.footstep(self.position(1.0), stage.focus, depth_m, stage.dice);
            }
            return balls.push(stage, self.spot(), self.walker.stance(1.0).facing);
        };
        // At the city's edge, it brakes whichever way leads out.
        let (at, facing) = car.body.place();
        let outward = (at - at.clamp(min, max)).dot(facing);
        let pedal = if outward == 0.0 { orders.drive.y } else { -outward.signum() };
        car.body.drive(stage.world, in_the_way, orders.drive.with_y(pedal), stage.seconds)?;
        car.tick(stage);
        self.plough(stage)
    }

    fn get_in(&mut self, stage: &mut Stage, fleet: &mut Fleet, traffic: &mut Traffic, cars: &mut Vec<Car>) {
        let reached = cars
            .iter()
            .enumerate()
            .filter_map(|(nth, car)| Some((nth, car.body.contact(self.position(1.0), DOOR_REACH_M)?.depth_m)));
        let Some((nth, _)) = reached.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let mut car = cars.remove(nth);
        traffic.remove(car.id);
        fleet.take(stage, car.id);
        car.has_driver = true;
        stage.sounds.thud(self.position(1.0), 1.6);
        (self.car, self.stroke, self.edge) = (Some(car), None, None);
    }

    /// By the driver's door, or else by whichever side is free.
    fn get_out(&mut self, stage: &mut Stage, fleet: &mut Fleet, others: &[Car], car: Car) {
        let ((at, facing), half) = (car.body.place(), car.make.size() / 2.0 + 0.45);
        let doors =
            [-facing.perp() * half.x, facing.perp() * half.x, -facing * half.z, facing * half.z].map(|way| at + way);
        let is_free = |door: &&Vec2| {
            let (from, to) = (above(at, 1.0), above(**door, 1.0));
            contact(stage.world, others, to, 0.3).is_none() && stage.world.cast_ray(from, to).is_none()
        };
        self.put_at(stage.world, stage.city.ashore(*doors.iter().find(is_free).unwrap_or(&at)), facing);
        stage.sounds.thud(self.position(1.0), 1.6);
        fleet.leave(stage, car);
    }

    fn shovel(&mut self, stage: &mut Stage, is_wanted: bool) -> Result<()> {
        let Some(before) = self.stroke.or(is_wanted.then_some(0.0)) else { return Ok(()) };
        let (share, spot, facing) =
            (before + stage.seconds / STROKE_SECONDS, self.spot(), self.walker.stance(1.0).facing);
        self.stroke = (share < 1.0).then_some(share);
        // Its edge lies at y = 0, so it scrapes down to whatever ground there is, a stair's too.
        let middle = spot + facing * (BITE_M[0] + (BITE_M[1] - BITE_M[0]) * before / BITING_SHARE);
        let edge = (before <= BITING_SHARE)
            .then(|| [-1.0, 1.0].map(|side| above(middle + facing.perp() * side * SHOVEL_HALF_WIDTH_M, 0.0)));
        if let Some((from, to)) = std::mem::replace(&mut self.edge, edge).zip(edge) {
            stage.world.sweep(self.scoop, from, to)?;
        }
        if before == 0.0 {
            stage.sounds.scrape(above(middle, 0.0), stage.dice);
        }
        let litres = stage.world.load_of(self.scoop).m3 * 1000.0;
        if (before..share).contains(&THROWING_SHARE) && litres > 0.0 {
            // To the right, unless a wall is there.
            let (hands, aside) =
                (above(spot + facing * 0.6, self.position(1.0).y + 0.9), above(facing.perp() * THROW_M, 0.0));
            let aside = if stage.world.cast_ray(hands, hands + aside * 1.2).is_some() { -aside } else { aside };
            stage.world.pour(self.scoop, 1.0, (hands + aside).xz())?;
            stage.powder.spray(hands, aside * 2.0 + Vec3::Y, 0.7, (litres as usize).min(50), Vec3::ZERO);
            stage.sounds.thud(hands + aside, 1.0);
        }
        Ok(())
    }

    /// What the blade takes leaves by its right end, and the further out the faster it goes.
    fn plough(&mut self, stage: &mut Stage) -> Result<()> {
        let Some(car) = self.car.as_ref().filter(|car| car.make == Make::Plough) else { return Ok(()) };
        let ((at, facing), speed) = (car.body.place(), car.body.speed());
        let edge = BLADE.map(|end| standing(above(at, 0.0), facing).transform_point3(end));
        let from = *self.edge.get_or_insert(edge);
        if from[0].distance(edge[0]) < PLOUGH_STEP_M {
            return Ok(());
        }
        self.edge = Some(edge);
        if speed > 0.0 {
            stage.world.sweep(self.scoop, from, edge)?;
        }
        let litres = stage.world.load_of(self.scoop).m3 * 1000.0;
        if speed > 0.0 && litres > 0.0 {
            let out_m = 0.65 + speed * 0.07;
            stage.world.pour(self.scoop, 0.35, edge[1].xz() + facing.perp() * out_m)?;
            let thrown = above(facing.perp() * (1.0 + speed * 0.3) + facing * speed * 0.7, 1.5 + speed * 0.25);
            stage.powder.spray(edge[1] + Vec3::Y * 0.6, thrown, 0.9, (litres as usize / 12).min(24), Vec3::ZERO);
        }
        Ok(())
    }

    pub(super) fn add_to<'a>(&self, scene: &mut PixelScene<'a>, wardrobe: &'a Wardrobe, blend: f32) {
        match &self.car {
            Some(car) => car.add_to(scene, wardrobe, blend, true),
            None => wardrobe.figures.add_to(scene, self.walker.stance(blend), DYES, self.stroke, true),
        }
    }
}
