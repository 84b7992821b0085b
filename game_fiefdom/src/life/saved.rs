//! What a save keeps of the living: the player and what they have moved. Passers-by are made afresh.

use std::sync::Arc;

use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::world::{Scoop, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Car, Life, Population};
use crate::build::{City, cover};
use crate::plan::Make;

#[derive(Serialize, Deserialize)]
pub struct SavedLife {
    spot: Vec2,
    scoop: Scoop,
    driving: Option<SavedCar>,
    left_about: Vec<SavedCar>,
    snowballs: Vec<(Scoop, Vec2)>,
    cars_set_out: u64,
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
            scoop: self.player.scoop,
            driving: self.player.car().map(saved),
            left_about: self.fleet.left_about().map(saved).collect(),
            snowballs: self.snowballs.saved(),
            cars_set_out: self.traffic.set_out,
        }
    }

    pub fn restored(
        city: Arc<City>,
        world: &mut World,
        frame: &mut Frame,
        saved: SavedLife,
        population: Population,
    ) -> Result<Self> {
        let car = |SavedCar { id, make, at, facing, snow_m, frost }| {
            let mut car = Car::new(id, make, at, facing);
            (car.coat.depth_m, car.coat.frost) = (snow_m, frost);
            car
        };
        let (driving, left_about) = (saved.driving.map(car), saved.left_about.into_iter().map(car).collect::<Vec<_>>());
        // Before any chunk loads, so that none catches up under a car that has gone.
        driving.iter().for_each(|car| world.move_cover(car.id, None));
        for car in &left_about {
            world.move_cover(car.id, Some(cover(car.make, car.body.place().0, car.body.place().1)));
        }
        world.settle(frame, saved.spot)?;
        let mut life = Self::new(city, world, saved.spot, population, saved.cars_set_out);
        life.fleet.driven.extend(
            left_about.into_iter().map(|car| (car.id, Some(car))).chain(driving.iter().map(|car| (car.id, None))),
        );
        (life.player.scoop, life.traffic.set_out) = (saved.scoop, saved.cars_set_out);
        life.player.car = driving.map(|mut car| {
            car.has_driver = true;
            car
        });
        saved.snowballs.into_iter().for_each(|(scoop, at)| life.snowballs.add(scoop, at));
        Ok(life)
    }
}
