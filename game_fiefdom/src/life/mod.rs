//! All that moves. Only what is near the player is alive: people and cars set out from beyond the
//! edge of the view, and are forgotten once they are far off.

mod bodywork;
mod car;
mod crowd;
mod driver;
mod figure;
mod fleet;
mod player;
mod saved;
mod signals;
mod snowballs;
mod traffic;

use std::sync::Arc;

pub use car::Car;
use fastrand::Rng;
use firn_engine::Result;
use firn_engine::feedback::Feedback;
use firn_engine::graph::Frame;
use firn_engine::render::Powder;
use firn_engine::render::pixel::{GpuPixelModel, PixelScene};
use firn_engine::weather::Weather;
use firn_engine::world::World;
use glam::{Vec2, Vec3Swizzles};
pub use player::{Orders, Player};
pub use saved::SavedLife;

use crate::build::{City, above};
use crate::plan::{Item, Lane, Thing};
use crate::sounds::Sounds;

/// A time-lapse's tick is cut into steps no longer than this, so that nobody runs into anybody.
const LONGEST_STEP_SECONDS: f32 = 0.07;
/// Things are drawn, and parked cars stop others, within this distance of the player.
const NEAR_M: f32 = 46.0;

/// How many are kept about, and within what distance of the player.
#[derive(Clone, Copy)]
pub struct Population {
    pub walkers: usize,
    pub cars: usize,
    pub reach_m: f32,
    /// No further than that.
    pub walkers_reach_m: f32,
}

pub struct Life {
    pub player: Player,
    pub fleet: fleet::Fleet,
    pub traffic: traffic::Traffic,
    pub crowd: crowd::Crowd,
    pub snowballs: snowballs::Snowballs,
    pub population: Population,
    city: Arc<City>,
    /// What the plan has around a spot, which follows the player by steps.
    near: (Vec2, Vec<Item>),
    seconds: f64,
    dice: Rng,
    powder: Powder,
    sounds: Sounds,
}

/// What the living work with in one tick.
pub struct Stage<'a> {
    city: &'a City,
    world: &'a mut World,
    weather: &'a Weather,
    dice: &'a mut Rng,
    powder: &'a mut Powder,
    sounds: &'a mut Sounds,
    near: &'a [Item],
    focus: Vec2,
    /// The action time, and how much of it this step takes.
    now: f64,
    seconds: f32,
}

/// Their models.
pub struct Wardrobe {
    figures: figure::Figures,
    vehicles: Vec<GpuPixelModel>,
    bulb: GpuPixelModel,
    snowball: GpuPixelModel,
}

impl Life {
    pub fn new(city: Arc<City>, world: &mut World, start: Vec2, population: Population, seed: u64) -> Self {
        Self {
            player: Player::new(world, city.ashore(start)),
            fleet: Default::default(),
            traffic: Default::default(),
            crowd: Default::default(),
            snowballs: Default::default(),
            population,
            city,
            near: (Vec2::INFINITY, Vec::new()),
            seconds: 0.0,
            dice: Rng::with_seed(seed),
            powder: Powder::default(),
            sounds: Sounds::new(),
        }
    }

    /// The player lives through `seconds`, and the others through `pace` times as many.
    pub fn tick(
        &mut self,
        world: &mut World,
        weather: &Weather,
        orders: &Orders,
        seconds: f32,
        pace: f32,
    ) -> Result<()> {
        let Self { player, fleet, traffic, crowd, snowballs, city, dice, powder, sounds, .. } = self;
        let focus = player.spot();
        let is_new_here = self.near.0.distance(focus) > NEAR_M;
        if self.near.0.distance(focus) > 6.0 {
            self.near = (focus, city.index.around(focus, self.population.reach_m.max(NEAR_M)));
        }
        let stage = &mut Stage {
            city,
            world,
            weather,
            dice,
            powder,
            sounds,
            near: &self.near.1,
            focus,
            now: self.seconds,
            seconds,
        };
        fleet.tick(stage);
        player.tick(stage, orders, fleet, traffic, snowballs)?;
        snowballs.tick(stage)?;
        stage.powder.tick(seconds);

        let steps = (seconds * pace / LONGEST_STEP_SECONDS).ceil();
        stage.seconds = seconds * pace / steps;
        for step in 0..steps as u32 {
            traffic.replenish(stage, self.population, is_new_here && step == 0);
            crowd.replenish(stage, self.population, is_new_here && step == 0);
            traffic.tick(stage, player, fleet, crowd)?;
            crowd.tick(stage, player, traffic)?;
            stage.now += f64::from(stage.seconds);
        }
        self.seconds = stage.now;
        Ok(())
    }

    /// Action time, by the clock that a time-lapse hurries.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    pub fn feedback(&mut self) -> Feedback {
        self.sounds.take(above(self.player.spot(), 1.6))
    }

    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, wardrobe: &'a Wardrobe, world: &World, blend: f32) {
        let (focus, plan) = (self.player.spot(), &self.city.plan);
        let is_near = |spot: Vec2| spot.distance(focus) < NEAR_M;
        self.player.add_to(scene, wardrobe, blend);
        for car in self.traffic.cars().chain(self.fleet.left_about()).filter(|car| is_near(car.body.place().0)) {
            car.add_to(scene, wardrobe, blend, false);
        }
        for car in self.fleet.untouched(plan, &self.near.1).filter(|car| is_near(car.body.place().0)) {
            car.under(world.coat()).add_to(scene, wardrobe, blend, false);
        }
        for (stance, dyes) in self.crowd.stances(blend).filter(|(stance, _)| is_near(stance.feet.xz())) {
            wardrobe.figures.add_to(scene, stance, dyes, None, false);
        }
        self.snowballs.add_to(scene, wardrobe);
        for item in &self.near.1 {
            let &Item::Prop(nth) = item else { continue };
            match (plan.props[nth].thing, &plan.props[nth]) {
                (_, prop) if !is_near(prop.at) => {}
                (Thing::Manhole, prop) => _ = scene.steam(above(prop.at, 0.1)),
                (Thing::Signal(junction, street), prop) => {
                    signals::add_to(scene, wardrobe, prop, signals::aspect(plan, junction, street, self.seconds));
                }
                _ => {}
            }
        }
        scene.powder(&self.powder);
    }
}

impl Stage<'_> {
    /// A lane near the player, the busier the likelier, and a share of the way along it whose spot
    /// is within reach. Unless the place is new to the player, it is out of sight too.
    fn somewhere(&mut self, reach_m: f32, is_new_here: bool) -> Option<(Lane, f32)> {
        let [first, end] =
            [Item::Street(0), Item::Lawn(0)].map(|item| self.near.partition_point(|other| *other < item));
        let street = self.dice.choice(&self.near[first..end])?.street()?;
        let own = &self.city.plan.streets[street];
        let (lane, share) = (Lane { street, from: own.ends[self.dice.usize(..2)] }, self.dice.f32());
        let [from, to] = self.city.plan.run_of(lane);
        let range_m = if is_new_here { 3.0 } else { reach_m.min(NEAR_M) - 8.0 }..reach_m;
        (range_m.contains(&from.lerp(to, share).distance(self.focus)) && self.dice.f32() < own.traffic + 0.2)
            .then_some((lane, share))
    }
}

impl Wardrobe {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut upload = |model: firn_engine::geometry::Model| GpuPixelModel::new(frame, &(&model).into());
        Ok(Self {
            vehicles: crate::plan::Make::ALL
                .into_iter()
                .map(|make| upload(bodywork::of(make)))
                .collect::<Result<_>>()?,
            bulb: upload(signals::bulb())?,
            snowball: upload(snowballs::model())?,
            figures: figure::Figures::new(frame)?,
        })
    }
}

/// A facing, turned to the nearest of `count` headings, so that a model has only so many pictures.
fn quantised(facing: Vec2, count: f32) -> f32 {
    let step = std::f32::consts::TAU / count;
    (facing.x.atan2(facing.y) / step).round() * step
}
