//! The player and their snowballs, among the city's traffic and crowds.

mod player;
mod saved;
mod snowballs;

use std::sync::Arc;

use fastrand::Rng;
use firn_city::City;
use firn_city::life::{LifeTick, Players, Population, StreetLife, StreetModels};
use firn_city::plan::above;
use firn_engine::Result;
use firn_engine::feedback::Feedback;
use firn_engine::graph::Frame;
use firn_engine::render::Powder;
use firn_engine::render::pixel::{GpuPixelModel, PixelScene};
use firn_engine::weather::Weather;
use firn_engine::world::World;
use glam::Vec2;
pub use player::{Orders, Player};
pub use saved::SavedLife;

use crate::sounds::CitySounds;

pub struct Life {
    pub player: Player,
    pub streets: StreetLife,
    pub snowballs: snowballs::RolledBalls,
    rng: Rng,
    powder: Powder,
    sounds: CitySounds,
}

pub struct LifeModels {
    streets: StreetModels,
    snowball: GpuPixelModel,
}

impl Life {
    pub fn new(city: Arc<City>, world: &mut World, start: Vec2, population: Population, seed: u64) -> Result<Self> {
        Self::among(StreetLife::new(city, population), world, start, seed)
    }

    fn among(streets: StreetLife, world: &mut World, start: Vec2, seed: u64) -> Result<Self> {
        Ok(Self {
            player: Player::new(world, streets.city().ashore(start))?,
            streets,
            snowballs: Default::default(),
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
        let Self { player, streets, snowballs, rng, powder, sounds } = self;
        let tick = &mut LifeTick { world, weather, rng, powder, seconds };
        sounds.listen_from(player.spot());
        streets.begin_tick(tick, player.spot());
        player.tick(tick, orders, streets, snowballs, sounds)?;
        snowballs.tick(tick)?;
        tick.powder.tick(seconds);

        tick.seconds = seconds * pace;
        let players = Players { spots: &[player.spot()], cars: player.car.as_slice() };
        streets.advance(tick, players, |footfall, rng| sounds.footstep(footfall.position, footfall.depth_m, rng))
    }

    pub fn feedback(&mut self) -> Feedback {
        self.sounds.take(above(self.player.spot(), 1.6))
    }

    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a LifeModels, world: &World, blend: f32) {
        self.player.add_to(scene, &models.streets, blend);
        self.streets.add_to(scene, &models.streets, world, self.player.spot(), blend);
        self.snowballs.add_to(scene, &models.snowball);
        scene.powder(&self.powder);
    }
}

impl LifeModels {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self {
            streets: StreetModels::new(frame)?,
            snowball: GpuPixelModel::new(frame, &(&snowballs::model()).into())?,
        })
    }
}
