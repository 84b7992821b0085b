//! The player and what they make, among the city's traffic and crowds.

mod player;
mod saved;

use std::sync::Arc;

use fastrand::Rng;
use firn_city::City;
use firn_city::life::{Car, LifeTick, Players, Population, Salt, StreetLife, StreetModels};
use firn_city::plan::{Make, above};
use firn_city::sandbox::{Event, Sandbox, SandboxModels, SandboxTick};
use firn_engine::Result;
use firn_engine::feedback::Feedback;
use firn_engine::graph::Frame;
use firn_engine::render::Powder;
use firn_engine::render::pixel::PixelScene;
use firn_engine::weather::Weather;
use firn_engine::world::World;
use glam::{Vec2, Vec3};
pub use player::{Orders, Player};
pub use saved::SavedLife;

use crate::sounds::CitySounds;

/// The plough of a storm shift has this id, which no other car can have.
const SHIFT_PLOUGH: u64 = 1 << 44;

pub struct Life {
    pub player: Player,
    pub streets: StreetLife,
    pub sandbox: Sandbox,
    pub salt: Salt,
    /// The square metres that the player can still salt, if there is a limit.
    pub salt_left: Option<usize>,
    /// Where the streets are kept alive, in place of around the player.
    pub viewpoint: Option<Vec2>,
    rng: Rng,
    powder: Powder,
    sounds: CitySounds,
}

pub struct LifeModels {
    streets: StreetModels,
    pub sandbox: SandboxModels,
}

impl Life {
    pub fn new(city: Arc<City>, world: &mut World, start: Vec2, population: Population, seed: u64) -> Result<Self> {
        Self::among(StreetLife::new(city, population), world, start, seed)
    }

    fn among(streets: StreetLife, world: &mut World, start: Vec2, seed: u64) -> Result<Self> {
        Ok(Self {
            player: Player::new(world, streets.city().ashore(start))?,
            streets,
            sandbox: Sandbox::default(),
            salt: Salt::default(),
            salt_left: None,
            viewpoint: None,
            rng: Rng::with_seed(seed),
            powder: Powder::default(),
            sounds: CitySounds::new(),
        })
    }

    /// Runs one tick. The player lives through `seconds`, and the others through `pace` times as many.
    pub fn tick(
        &mut self,
        world: &mut World,
        weather: &Weather,
        orders: &Orders,
        seconds: f32,
        pace: f32,
    ) -> Result<()> {
        if orders.salt {
            self.spread_salt();
        }
        let Self { player, streets, sandbox, rng, powder, sounds, viewpoint, .. } = self;
        let tick = &mut LifeTick { world, weather, rng, powder, seconds };
        sounds.listen_from(viewpoint.unwrap_or(player.spot()));
        streets.begin_tick(tick, viewpoint.unwrap_or(player.spot()));
        player.tick(tick, orders, streets, sandbox.snowmen.is_held(), sounds)?;
        tick.powder.tick(seconds);

        tick.seconds = seconds * pace;
        let players = Players { spots: &[player.spot()], cars: player.car.as_slice() };
        streets.advance(tick, players, |footfall, rng| sounds.footstep(footfall.position, footfall.depth_m, rng))
    }

    /// Works the player's tool and their snowball for a tick. Returns why something was refused, if it was.
    pub fn use_tools(
        &mut self,
        frame: &mut Frame,
        world: &mut World,
        weather: &Weather,
        orders: &Orders,
        seconds: f32,
    ) -> Result<Option<&'static str>> {
        let Self { player, streets, sandbox, rng, powder, sounds, .. } = self;
        let tick = &mut SandboxTick { frame, streets, life: LifeTick { world, weather, rng, powder, seconds } };
        let toggles = if player.car.is_some() { sandbox.snowmen.is_held() } else { orders.snowball };
        sandbox.push_ball(tick, player.spot(), player.facing(), toggles)?;
        let mut refusal = None;
        for event in sandbox.tick(tick, orders.pointer, player.position(1.0))? {
            match event {
                Event::Handled(at) => sounds.thud(at, 1.3),
                Event::Splat(at) => sounds.splat(at),
                Event::Refused(reason) => refusal = Some(reason),
                _ => {}
            }
        }
        Ok(refusal)
    }

    /// Lets this much weather work on the snowmen and the salt.
    pub fn weather(&mut self, world: &mut World, weather: &Weather, seconds: f64) -> Result<()> {
        self.sandbox.snowmen.weather(world, weather.air_c, seconds as f32)?;
        self.salt.weather(world, weather.air_c, seconds as f32)
    }

    /// Parks whatever the player is driving, however fast it is going.
    pub fn leave_car(&mut self, world: &mut World) -> Result<()> {
        self.player.get_out(world, &mut self.streets, &mut self.sounds)
    }

    /// Puts a player who is on foot at the wheel of the shift's plough.
    pub fn board_plough(&mut self, world: &mut World, at: Vec2, facing: Vec2) {
        let mut plough = Car::new(SHIFT_PLOUGH, Make::Plough, at, facing, self.streets.city().palette());
        plough.has_driver = true;
        for car in self.streets.cars_near(world, at, 8.0).iter().filter(|car| car.overlaps(&plough)) {
            self.streets.take_car(world, car.id);
        }
        self.streets.take_car(world, SHIFT_PLOUGH);
        self.player.car = Some(plough);
    }

    pub fn feedback(&mut self) -> Feedback {
        self.sounds.take(above(self.viewpoint.unwrap_or(self.player.spot()), 1.6))
    }

    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a LifeModels, world: &World, blend: f32) {
        self.player.add_to(scene, &models.streets, blend);
        self.streets.add_to(scene, &models.streets, world, self.viewpoint.unwrap_or(self.player.spot()), blend);
        self.sandbox.add_to(scene, &models.sandbox, world);
        self.salt.add_to(scene, &models.streets, world);
        scene.powder(&self.powder);
    }

    pub fn add_cursor_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a LifeModels, world: &World) {
        self.sandbox.add_cursor_to(scene, (&models.sandbox, &models.streets), world, &self.streets);
    }

    /// Salts the ground behind a plough, or ahead of someone on foot.
    fn spread_salt(&mut self) {
        let (ahead_m, radius_m) = match self.player.car() {
            Some(car) if car.make == Make::Plough => (-3.4, 1.6),
            Some(_) => return,
            None => (1.4, 1.1),
        };
        let at = self.player.spot() + self.player.facing() * ahead_m;
        let salted = self.salt.spread(at, radius_m, self.salt_left.unwrap_or(usize::MAX));
        self.salt_left = self.salt_left.map(|left| left - salted);
        self.powder.spray(above(at, 0.9), Vec3::ZERO, radius_m, salted * 4, Vec3::ZERO);
    }
}

impl LifeModels {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self { streets: StreetModels::new(frame)?, sandbox: SandboxModels::new(frame)? })
    }
}
