//! The things that a player has stood in the city.

use std::collections::BTreeMap;

use firn_engine::graph::Frame;
use firn_engine::world::World;
use firn_engine::{Error, Result};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use serde::{Deserialize, Serialize};

use super::{OwnModel, spot_at_height};
use crate::build::{Shape, standing};
use crate::life::{Car, StreetLife};
use crate::plan::{Make, Outline, above};

pub const MAX_THINGS: usize = 200;
/// A fence or a wall is made of sections this long.
pub const SECTION_M: f32 = 2.0;
pub const MAX_LENGTH_M: f32 = 20.0;
/// A placed car's number lies above those of the traffic, and any other thing's lies above all cars'.
const FIRST_CAR: u64 = 1 << 40;
const FIRST_THING: u64 = 1 << 48;
const MAX_DISTANCE_M: f32 = 20_000.0;

/// A kind of thing that can be placed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Item {
    /// A snow fence, which gathers a long drift in its lee.
    Fence,
    /// A brick wall.
    Wall,
    /// A sheet on poles, which shelters the ground.
    Awning,
    /// A packing case.
    Crate,
    /// A street lamp.
    Lamp,
    /// A parked vehicle, which can be driven.
    Car(Make),
    /// A warm grating, which melts what falls on it.
    Vent,
    /// The player's own model with this index.
    Model(usize),
}

/// One thing in its place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placed {
    /// What it is.
    pub item: Item,
    /// Its middle.
    pub at: Vec2,
    /// The height of the ground there.
    pub ground_m: f32,
    /// The way that it faces, as a unit vector.
    pub facing: Vec2,
    /// The length of a fence or a wall, which runs across its facing.
    pub length_m: f32,
}

/// Cars are kept by the streets, and all else here.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Things {
    standing: BTreeMap<u64, Placed>,
    /// How many numbers have been given out.
    count: u32,
    #[serde(skip)]
    pub models: Vec<OwnModel>,
    /// Half of each model's width and depth.
    #[serde(skip)]
    model_sizes: Vec<Vec2>,
}

impl Item {
    /// Returns whether it can be drawn out to any length.
    pub fn is_long(self) -> bool {
        matches!(self, Self::Fence | Self::Wall)
    }
}

impl Things {
    pub fn all(&self) -> impl Iterator<Item = &Placed> {
        self.standing.values()
    }

    /// Adds a model, unless it is there already, and returns its index.
    pub fn add_model(&mut self, model: OwnModel) -> usize {
        self.models.iter().position(|known| *known == model).unwrap_or_else(|| {
            self.model_sizes.push(model.half_size());
            self.models.push(model);
            self.models.len() - 1
        })
    }

    pub fn new_id(&mut self, item: Item) -> u64 {
        self.count = self.count.wrapping_add(1);
        u64::from(self.count) + if matches!(item, Item::Car(_)) { FIRST_CAR } else { FIRST_THING }
    }

    /// Stands the things of a save in a world that has no chunk loaded yet.
    pub fn restore(&mut self, frame: &mut Frame, world: &mut World, models: Vec<OwnModel>) -> Result<()> {
        models.iter().try_for_each(OwnModel::check)?;
        self.model_sizes = models.iter().map(OwnModel::half_size).collect();
        self.models = models;
        for (&id, placed) in &self.standing {
            let is_known = !matches!(placed.item, Item::Model(index) if index >= self.models.len());
            let is_possible = above(placed.at, placed.ground_m).length() < MAX_DISTANCE_M
                && placed.facing.is_normalized()
                && (SECTION_M..=MAX_LENGTH_M).contains(&placed.length_m);
            if !(is_known && is_possible && id >= FIRST_THING && self.standing.len() <= MAX_THINGS) {
                return Err(Error::Invalid(format!("a placed thing is damaged: {placed:?}")));
            }
            self.stand(frame, world, id, Some(placed))?;
        }
        Ok(())
    }

    /// Puts a thing somewhere, or takes it away.
    pub fn set(
        &mut self,
        frame: &mut Frame,
        (world, streets): (&mut World, &mut StreetLife),
        id: u64,
        placed: Option<Placed>,
    ) -> Result<()> {
        match placed {
            Some(Placed { item: Item::Car(make), at, facing, .. }) => {
                streets.park(world, Car::new(id, make, at, facing, streets.city().palette()));
            }
            None if id < FIRST_THING => streets.take_car(world, id),
            Some(placed) => {
                self.standing.insert(id, placed);
                self.stand(frame, world, id, Some(&placed))?;
            }
            None => {
                self.standing.remove(&id);
                self.stand(frame, world, id, None)?;
            }
        }
        Ok(())
    }

    /// Returns the placed thing or the parked car that a ray meets.
    pub fn pick(&self, world: &World, streets: &StreetLife, ray: [Vec3; 2]) -> Option<(u64, Placed)> {
        let thing = world.pick(ray[0], ray[1]).and_then(|id| Some((id, *self.standing.get(&id)?)));
        thing.or_else(|| {
            let is_met = |car: &Car| {
                let heights = [0.2, 0.6, 0.95].map(|share| car.make.size().y * share);
                heights.iter().any(|&y| car.body.contact(above(spot_at_height(ray, y), y), 0.0).is_some())
            };
            let cars = streets.cars_near(world, spot_at_height(ray, 1.0), 6.0);
            let car = cars.into_iter().find(|car| !car.has_driver && is_met(car))?;
            let (at, facing) = car.body.place();
            Some((car.id, Placed { item: Item::Car(car.make), at, ground_m: 0.0, facing, length_m: SECTION_M }))
        })
    }

    /// Returns the ground that a thing stands on.
    pub fn outline(&self, placed: &Placed) -> Outline {
        let half_size = match placed.item {
            Item::Fence | Item::Wall => vec2(placed.length_m / 2.0, 0.2),
            Item::Awning => vec2(1.5, 1.1),
            Item::Crate => Vec2::splat(0.55),
            Item::Lamp => Vec2::splat(0.25),
            Item::Car(make) => make.size().xz() / 2.0,
            Item::Vent => vec2(0.8, 0.6),
            Item::Model(index) => self.model_sizes[index],
        };
        Outline { middle: placed.at, along: placed.facing, half_size }
    }

    /// Says why the thing with this number cannot stand somewhere, if it cannot.
    pub fn objection(
        &self,
        world: &World,
        streets: &StreetLife,
        id: Option<u64>,
        placed: &Placed,
    ) -> Option<&'static str> {
        let city = streets.city();
        let outline = self.outline(placed);
        let is_in_the_way = |car: &Car| Some(car.id) != id && car.outline().overlaps(outline);
        if id.is_none() && self.standing.len() >= MAX_THINGS {
            Some("The city has room for 200 things. Remove one first")
        } else if world.snow.ground_at(placed.at).is_none() {
            Some("That is too far away")
        } else if outline.rim(1.0).chain([placed.at]).any(|spot| city.building_at(spot).is_some()) {
            Some("A building is in the way")
        } else if city.is_water(placed.at) {
            Some("It would sink")
        } else if placed.item != Item::Awning && streets.cars_near(world, placed.at, 14.0).iter().any(is_in_the_way) {
            Some("A car is in the way")
        } else {
            None
        }
    }

    /// Lists the lines that traffic and passers-by cannot cross.
    pub fn barriers(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.all().filter(|placed| !matches!(placed.item, Item::Awning | Item::Vent)).map(|placed| {
            let half = placed.facing.perp() * (self.outline(placed).half_size.x - 0.25).max(0.0);
            [placed.at - half, placed.at + half]
        })
    }

    /// Returns the shape of anything but a car.
    pub fn shape(&self, item: Item, length_m: f32) -> Option<Shape> {
        Some(match item {
            Item::Fence => Shape::snow_fence(length_m),
            Item::Wall => Shape::wall(length_m),
            Item::Awning => Shape::awning(),
            Item::Crate => Shape::packing_case(),
            Item::Lamp => Shape::lamp(),
            Item::Vent => Shape::vent(),
            Item::Model(index) => Shape::of_model(&self.models.get(index)?.model()),
            Item::Car(_) => return None,
        })
    }

    fn stand(&self, frame: &mut Frame, world: &mut World, id: u64, placed: Option<&Placed>) -> Result<()> {
        let chunk = placed.and_then(|placed| {
            let placement = standing(above(placed.at, placed.ground_m), placed.facing);
            Some(self.shape(placed.item, placed.length_m)?.placed(placement))
        });
        world.place(frame, id, chunk)
    }
}
