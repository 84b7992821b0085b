//! Parked vehicles. One costs nothing until a player has driven it.

use std::collections::BTreeMap;

use firn_engine::world::World;

use super::nearby::Nearby;
use super::{Car, shelter};
use crate::plan::{Item, Outline};

#[derive(Default)]
pub struct Parking {
    /// The cars that players have taken, by id. Each is `None` while it is being driven.
    taken: BTreeMap<u64, Option<Car>>,
}

impl Parking {
    pub fn left_about(&self) -> impl Iterator<Item = &Car> {
        self.taken.values().flatten()
    }

    pub fn taken_away(&self) -> impl Iterator<Item = u64> {
        self.taken.iter().filter(|(_, car)| car.is_none()).map(|(&id, _)| id)
    }

    pub fn outlines(&self, nearby: &Nearby) -> impl Iterator<Item = Outline> {
        let planned = self.untouched_indices(nearby).map(|index| nearby.city.plan.parked[index]);
        planned.map(|car| car.make.outline(car.at, car.facing)).chain(self.left_about().map(Car::outline))
    }

    fn untouched_indices(&self, nearby: &Nearby) -> impl Iterator<Item = usize> {
        let items = &nearby.items[nearby.items.partition_point(|item| *item < Item::Parked(0))..];
        let indices = items.iter().filter_map(|item| if let &Item::Parked(index) = item { Some(index) } else { None });
        indices.filter(|&index| !self.taken.contains_key(&(index as u64)))
    }

    /// Lists the nearby cars that stand where the plan put them.
    pub fn untouched(&self, nearby: &Nearby, world: &World) -> impl Iterator<Item = Car> {
        self.untouched_indices(nearby).map(|index| {
            let parked = nearby.city.plan.parked[index];
            let mut car = Car::new(index as u64, parked.make, parked.at, parked.facing, &nearby.city.palette);
            car.coat.frost = world.coat().frost;
            car
        })
    }

    /// Frosts the glass of the cars that were left about, as their heaters cool.
    pub fn tick(&mut self, world: &World, seconds: f32) {
        for car in self.taken.values_mut().flatten() {
            car.cool(world.coat().frost, seconds);
        }
    }

    pub fn take(&mut self, world: &mut World, id: u64) {
        self.taken.insert(id, None);
        world.move_shelter(id, None);
    }

    pub fn leave(&mut self, world: &mut World, mut car: Car) {
        car.park();
        let (at, facing) = car.body.place();
        world.move_shelter(car.id, Some(shelter(car.make, at, facing)));
        self.taken.insert(car.id, Some(car));
    }
}
