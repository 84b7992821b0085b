//! What a save keeps of the living: the player and what they have moved. Passers-by are made afresh.

use std::sync::Arc;

use firn_city::City;
use firn_city::life::{Car, Population, Salt, StreetLife};
use firn_city::plan::Make;
use firn_city::sandbox::{OwnModel, Sandbox, SavedSandbox};
use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::snow::Carrier;
use firn_engine::world::World;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Life;

#[derive(Serialize, Deserialize)]
pub struct SavedLife {
    spot: Vec2,
    scoop: Carrier,
    driving: Option<SavedCar>,
    left_about: Vec<SavedCar>,
    /// Until version 3 the snowballs were here, and the last three fields were missing.
    #[serde(default, skip_serializing)]
    snowballs: Vec<(Carrier, Vec2)>,
    cars_set_out: u64,
    #[serde(default)]
    cars_taken: Vec<u64>,
    #[serde(default)]
    sandbox: SavedSandbox,
    #[serde(default)]
    salt: Salt,
}

#[derive(Serialize, Deserialize)]
struct SavedCar {
    id: u64,
    make: Make,
    at: Vec2,
    facing: Vec2,
    snow_m: f32,
    frost: f32,
}

impl Life {
    pub fn saved(&self) -> SavedLife {
        let saved = |car: &Car| {
            let (at, facing) = car.body.place();
            SavedCar { id: car.id, make: car.make, at, facing, snow_m: car.coat.depth_m, frost: car.coat.frost }
        };
        SavedLife {
            spot: self.player.spot(),
            scoop: self.player.carrier,
            driving: self.player.car().map(saved),
            left_about: self.streets.cars_left_about().map(saved).collect(),
            snowballs: Vec::new(),
            cars_taken: self.streets.cars_taken().collect(),
            sandbox: self.sandbox.saved(),
            salt: self.salt.clone(),
            cars_set_out: self.streets.traffic_counts().set_out,
        }
    }

    pub fn restored(
        city: Arc<City>,
        world: &mut World,
        frame: &mut Frame,
        (mut saved, models): (SavedLife, Vec<OwnModel>),
        population: Population,
    ) -> Result<Self> {
        let car = |SavedCar { id, make, at, facing, snow_m, frost }| {
            let mut car = Car::new(id, make, at, facing, city.palette());
            car.coat.depth_m = snow_m;
            car.coat.frost = frost;
            car
        };
        let mut streets = StreetLife::resumed(city.clone(), population, saved.cars_set_out);
        // The cars move before any chunk loads, so that none catches up under a car that has gone.
        let mut driving = saved.driving.map(car);
        if let Some(car) = &mut driving {
            car.has_driver = true;
            streets.take_car(world, car.id);
        }
        for id in saved.cars_taken {
            streets.take_car(world, id);
        }
        for left in saved.left_about {
            streets.park(world, car(left));
        }
        for (carrier, at) in saved.snowballs {
            saved.sandbox.add_snowball(carrier, at);
        }
        let sandbox = Sandbox::restored(frame, world, saved.sandbox, models)?;
        world.settle(frame, saved.spot)?;
        let mut life = Self::among(streets, world, saved.spot, saved.cars_set_out)?;
        life.player.carrier = saved.scoop;
        life.player.car = driving;
        life.sandbox = sandbox;
        life.salt = saved.salt;
        Ok(life)
    }
}
