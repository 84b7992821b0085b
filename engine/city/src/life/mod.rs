//! Traffic, signals, parked cars and passers-by.
//!
//! Only what is near a focus is alive. People and cars set out from beyond the edge of the view,
//! and are forgotten once they are far off. The crate's front page has an example.

mod bodywork;
mod car;
mod clocks;
mod crowd;
mod driver;
mod figure;
mod models;
mod nearby;
mod parking;
mod plough;
mod salt;
mod signals;
mod spot_grid;
mod traffic;

use std::sync::Arc;

pub(crate) use bodywork::shelter;
pub use car::Car;
use fastrand::Rng;
pub use figure::Figure;
use firn_engine::Result;
use firn_engine::render::Powder;
use firn_engine::render::pixel::PixelScene;
use firn_engine::weather::Weather;
use firn_engine::world::World;
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use models::StreetModels;
pub use plough::{Blade, BladeAngle, Ploughing};
pub use salt::Salt;
pub use traffic::TrafficCounts;

use crate::City;
use crate::plan::{Item, Outline, Thing, above};
use crowd::{Crowd, Surroundings};
use nearby::Nearby;
use parking::Parking;
use traffic::Traffic;

/// A long tick is cut into steps no longer than this, so that nobody runs into anybody.
const MAX_STEP_SECONDS: f32 = 0.07;

/// How many people and cars are kept about, how far from the focus, and how fast they go.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Population {
    /// The number of passers-by.
    pub walkers: usize,
    /// The number of cars in traffic.
    pub cars: usize,
    /// Cars are kept within this distance.
    pub reach_m: f32,
    /// Passers-by are kept within this distance, which should be no more than `reach_m`.
    pub walkers_reach_m: f32,
    /// Things are drawn within this distance, and newcomers set out from its edge.
    pub view_m: f32,
    /// The speed of traffic on a clear, straight street, in m/s.
    pub cruising_speed: f32,
    /// Snow slows traffic and passers-by to a crawl, and where it is deep they stick. Default: off.
    pub sticks_in_snow: bool,
}

/// The engine's parts that one tick works on.
pub struct LifeTick<'a> {
    /// Its snow takes the prints and ruts.
    pub world: &'a mut World,
    /// The weather now, which starts and stops wipers.
    pub weather: &'a Weather,
    /// The source of every choice. The same seed gives the same streets.
    pub rng: &'a mut Rng,
    /// It takes the snow that blows off cars. The game ticks and draws it.
    pub powder: &'a mut Powder,
    /// The action time that passes.
    pub seconds: f32,
}

/// The game's own people and vehicles, which the others keep clear of.
#[derive(Clone, Copy, Default)]
pub struct Players<'a> {
    /// Where they are. Passers-by step round them. Traffic stops for them, and turns back if it is kept waiting.
    pub spots: &'a [Vec2],
    /// What they are driving. Passers-by step round these too.
    pub cars: &'a [Car],
}

/// A passer-by's foot coming down, for the game to sound.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Footfall {
    /// Where it lands.
    pub position: Vec3,
    /// The depth of the snow there.
    pub depth_m: f32,
}

/// All that moves in a city's streets, apart from the game's players.
///
/// In each tick, call [`Self::begin_tick`], move the players, and then call [`Self::advance`].
pub struct StreetLife {
    /// It may be changed at any time.
    pub population: Population,
    /// The time of day that clocks show, in hours. The game sets it.
    pub hour: f64,
    /// The lines that nobody can cross, such as fences. Traffic and passers-by turn back at them.
    pub barriers: Vec<[Vec2; 2]>,
    nearby: Nearby,
    parking: Parking,
    traffic: Traffic,
    crowd: Crowd,
    /// The outlines of the cars that are not in traffic.
    standing: Vec<Outline>,
    seconds: f64,
}

impl Population {
    /// Keeps this many within 60 m, in a view of 46 m, with traffic at 7 m/s.
    pub const fn new(walkers: usize, cars: usize) -> Self {
        Self {
            walkers,
            cars,
            reach_m: 60.0,
            walkers_reach_m: 60.0,
            view_m: 46.0,
            cruising_speed: 7.0,
            sticks_in_snow: false,
        }
    }
}

impl StreetLife {
    /// Starts with empty streets, which the first tick fills.
    pub fn new(city: Arc<City>, population: Population) -> Self {
        Self::resumed(city, population, 0)
    }

    /// Carries on from a saved [`TrafficCounts::set_out`], so that no new car takes the id of one that the game has kept.
    /// Hand those back with [`Self::take_car`] and [`Self::park`] before any chunk loads.
    pub fn resumed(city: Arc<City>, population: Population, cars_set_out: u64) -> Self {
        Self {
            population,
            hour: 12.0,
            barriers: Vec::new(),
            nearby: Nearby::new(city),
            parking: Parking::default(),
            traffic: Traffic::after(cars_set_out),
            crowd: Crowd::default(),
            standing: Vec::new(),
            seconds: 0.0,
        }
    }

    /// Returns the city whose streets these are.
    pub fn city(&self) -> &City {
        &self.nearby.city
    }

    /// Moves the focus, and lets the weather work on the cars that were left about.
    pub fn begin_tick(&mut self, tick: &mut LifeTick, focus: Vec2) {
        self.nearby.follow(focus, &self.population);
        self.parking.tick(tick.world, tick.seconds);
    }

    /// Moves the traffic and the crowd on by `tick.seconds`, which may be long, as in a time-lapse.
    pub fn advance(
        &mut self,
        tick: &mut LifeTick,
        players: Players,
        mut on_footfall: impl FnMut(Footfall, &mut Rng),
    ) -> Result<()> {
        let count = (tick.seconds / MAX_STEP_SECONDS).ceil();
        let tick = &mut LifeTick {
            world: tick.world,
            weather: tick.weather,
            rng: tick.rng,
            powder: tick.powder,
            seconds: tick.seconds / count,
        };
        for _ in 0..count as u32 {
            self.standing.clear();
            self.standing.extend(self.parking.outlines(&self.nearby).chain(players.cars.iter().map(Car::outline)));
            self.traffic.replenish(tick, &self.nearby, &self.population, &self.standing);
            self.crowd.replenish(tick, &self.nearby, &self.population);
            self.nearby.has_jumped = false;
            let plan = &self.nearby.city.plan;
            let obstructions = self.traffic.obstructions(players, &self.parking, &self.crowd, &self.barriers);
            self.traffic.tick(tick, plan, self.seconds, (&obstructions, &self.standing), &self.population)?;
            let sticks_in_snow = self.population.sticks_in_snow;
            let around = Surroundings { players, traffic: &self.traffic, barriers: &self.barriers, sticks_in_snow };
            self.crowd.tick(tick, plan, self.seconds, around, &mut on_footfall)?;
            self.seconds += f64::from(tick.seconds);
        }
        Ok(())
    }

    /// Returns the time that [`Self::advance`] has been given in all. The signals run by it.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Returns copies of the cars, parked or moving, whose middles are within reach of a spot near the focus.
    pub fn cars_near(&self, world: &World, spot: Vec2, reach_m: f32) -> Vec<Car> {
        let is_near = |car: &Car| car.body.place().0.distance(spot) < reach_m;
        let untouched = self.parking.untouched(&self.nearby, world).filter(is_near);
        untouched.chain(self.cars_left_about().chain(self.moving_cars()).filter(|car| is_near(car)).cloned()).collect()
    }

    /// Takes a car out of the traffic or its parking space, so that the game can drive its copy.
    pub fn take_car(&mut self, world: &mut World, id: u64) {
        self.traffic.remove(id);
        self.parking.take(world, id);
    }

    /// Leaves a car where it stands. It shelters the ground there, and is never forgotten.
    pub fn park(&mut self, world: &mut World, car: Car) {
        self.parking.leave(world, car);
    }

    /// Lists the cars that were handed to [`Self::park`], which a save must hold.
    pub fn cars_left_about(&self) -> impl Iterator<Item = &Car> {
        self.parking.left_about()
    }

    /// Lists the ids that were given to [`Self::take_car`] and have not been parked again, which a save must hold.
    pub fn cars_taken(&self) -> impl Iterator<Item = u64> {
        self.parking.taken_away()
    }

    /// Lists the spots of the cars that are stuck in snow.
    pub fn stuck_cars(&self) -> impl Iterator<Item = Vec2> {
        self.traffic.stuck()
    }

    /// Lists the spots of the passers-by who are stuck in snow.
    pub fn stuck_people(&self) -> impl Iterator<Item = Vec2> {
        self.crowd.stuck()
    }

    /// Lists the cars in traffic.
    pub fn moving_cars(&self) -> impl Iterator<Item = &Car> {
        self.traffic.cars()
    }

    /// Returns how the traffic has flowed so far.
    pub fn traffic_counts(&self) -> TrafficCounts {
        self.traffic.counts
    }

    /// Lists the passers-by, as they are between the last two ticks.
    pub fn people(&self, blend: f32) -> impl Iterator<Item = Figure> {
        self.crowd.figures(blend)
    }

    /// Lists the spots of those who are crossing a street.
    pub fn people_crossing(&self) -> impl Iterator<Item = Vec2> {
        self.crowd.crossing()
    }

    /// Adds the cars, people, clocks' hands, signal lights and manhole steam that are in view of a spot near the focus.
    pub fn add_to<'a>(
        &self,
        scene: &mut PixelScene<'a>,
        models: &'a StreetModels,
        world: &World,
        centre: Vec2,
        blend: f32,
    ) {
        let is_in_view = |spot: Vec2| spot.distance(centre) < self.population.view_m;
        for car in self.moving_cars().chain(self.cars_left_about()).filter(|car| is_in_view(car.body.place().0)) {
            car.add_to(scene, models, blend, false);
        }
        for car in self.parking.untouched(&self.nearby, world).filter(|car| is_in_view(car.body.place().0)) {
            car.add_to(scene, models, blend, false);
        }
        for figure in self.people(blend).filter(|figure| is_in_view(figure.stance.feet.xz())) {
            figure.add_to(scene, models, false);
        }
        let plan = &self.nearby.city.plan;
        clocks::add_to(scene, models, &self.nearby.dials, self.hour);
        for item in &self.nearby.items {
            let &Item::Prop(index) = item else { continue };
            let prop = &plan.props[index];
            match prop.thing {
                Thing::Manhole if is_in_view(prop.at) => _ = scene.steam(above(prop.at, 0.1)),
                Thing::Signal(junction, street) if is_in_view(prop.at) => {
                    signals::add_to(scene, models, prop, signals::aspect(plan, junction, street, self.seconds));
                }
                _ => {}
            }
        }
    }
}
