//! Parked vehicles. One costs nothing until the player has driven it.

use std::collections::BTreeMap;

use firn_engine::geometry::Contact;
use glam::{Vec2, Vec3};

use super::{Car, Stage};
use crate::build::cover;
use crate::plan::{Item, Plan};

#[derive(Default)]
pub struct Fleet {
    /// By number: where each was left, or `None` while it is being driven.
    pub(super) driven: BTreeMap<u64, Option<Car>>,
}

impl Fleet {
    pub fn left_about(&self) -> impl Iterator<Item = &Car> {
        self.driven.values().flatten()
    }

    /// Those that stand where the plan put them. They have no snow of their own.
    pub(super) fn untouched(&self, plan: &Plan, near: &[Item]) -> impl Iterator<Item = Car> {
        let parked = &near[near.partition_point(|item| *item < Item::Parked(0))..];
        let numbers = parked.iter().filter_map(|item| if let &Item::Parked(nth) = item { Some(nth) } else { None });
        let numbers = numbers.filter(|&nth| !self.driven.contains_key(&(nth as u64)));
        numbers.map(|nth| Car::new(nth as u64, plan.parked[nth].make, plan.parked[nth].at, plan.parked[nth].facing))
    }

    pub(super) fn around(&self, stage: &Stage, spot: Vec2, reach_m: f32) -> Vec<Car> {
        let untouched = self.untouched(&stage.city.plan, stage.near).map(|car| car.under(stage.world.coat()));
        untouched.chain(self.left_about().cloned()).filter(|car| car.body.place().0.distance(spot) < reach_m).collect()
    }

    pub(super) fn tick(&mut self, stage: &mut Stage) {
        self.driven.values_mut().flatten().for_each(|car| car.tick(stage));
    }

    pub(super) fn take(&mut self, stage: &mut Stage, id: u64) {
        self.driven.insert(id, None);
        stage.world.move_cover(id, None);
    }

    pub(super) fn leave(&mut self, stage: &mut Stage, mut car: Car) {
        car.body.park();
        car.has_driver = false;
        let (at, facing) = car.body.place();
        stage.world.move_cover(car.id, Some(cover(car.make, at, facing)));
        self.driven.insert(car.id, Some(car));
    }
}

/// The deepest of a sphere's overlaps with the land's obstacles and with some vehicles.
pub fn contact(world: &firn_engine::world::World, cars: &[Car], centre: Vec3, radius_m: f32) -> Option<Contact> {
    let contacts =
        cars.iter().filter_map(|car| car.body.contact(centre, radius_m)).chain(world.contact(centre, radius_m));
    contacts.max_by(|a, b| a.depth_m.total_cmp(&b.depth_m))
}
