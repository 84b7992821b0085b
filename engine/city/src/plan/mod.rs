//! A city as plain data: footprints, streets and props. Spots are x and z, in metres.

mod blocks;
mod furnish;
mod generate;
mod index;
mod network;
mod outlines;

use firn_engine::geometry::Model;
use glam::Vec2;
pub use index::{Index, Item, squares};
pub use network::{Curve, Lane};
pub use outlines::{edges, extent, is_inside, nearest_on, rectangle};

pub const KERB_M: f32 = 0.15;
pub const STOREY_M: f32 = 2.9;

/// An outline and its holes. Seen from above, the outline runs anticlockwise and the holes
/// clockwise, so `perp` of any edge points out.
pub type Rings = Vec<Vec<Vec2>>;

/// All ground that is not roadway or water is paved, a kerb higher.
#[derive(Default)]
pub struct Plan {
    /// Names its saves and its folder of baked chunks. A map's name comes from its origin, so it outlasts an edit.
    pub name: String,
    /// The name that version 1 saves know it by. For a map, that is its file's length and CRC-32.
    pub file_name_v1: String,
    /// Differs between any two plans of one name.
    pub fingerprint: u64,
    /// With `longitude`, the exact place on the Earth of x = 0, z = 0.
    pub latitude: f64,
    pub longitude: f64,
    /// To be shown, if its data is someone else's.
    pub credit: Option<&'static str>,
    /// The corners that the player keeps within.
    pub bounds: [Vec2; 2],
    pub start: Vec2,
    pub buildings: Vec<Building>,
    pub junctions: Vec<Junction>,
    pub streets: Vec<Street>,
    pub lawns: Vec<Rings>,
    /// Open water, less the bridges and piers over it. The shapes may overlap.
    pub waters: Vec<Rings>,
    pub paths: Vec<[Vec2; 2]>,
    pub stairs: Vec<Stairs>,
    pub props: Vec<Prop>,
    pub parked: Vec<Parked>,
    /// The user's own, each with whether it is thin.
    pub models: Vec<(Model, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Building {
    pub rings: Rings,
    /// For the outline's edges, from the first on. Any others are backs.
    pub sides: Vec<Side>,
    pub height_m: f32,
    /// The open space under it, as under a canopy. It is 0 if the building stands on the ground.
    pub clearance_m: f32,
    pub kind: Kind,
    /// Which bricks and trim.
    pub style: usize,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// With a door and a cornice.
    Front,
    Back,
    /// With no windows.
    Party,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    House,
    Shop,
    Warehouse,
    Hall,
    Tower,
}

#[derive(Default)]
pub struct Junction {
    pub at: Vec2,
    /// In order of the angle at which they leave.
    pub streets: Vec<usize>,
    pub has_signal: bool,
}

/// A straight stretch between two junctions.
#[derive(Clone)]
pub struct Street {
    pub name: std::sync::Arc<str>,
    pub ends: [usize; 2],
    /// From its middle to either kerb.
    pub half_width_m: f32,
    /// From 0, a back alley, to 1.
    pub traffic: f32,
}

/// They rise from the pavement at `foot` to `head`, and end in a landing.
pub struct Stairs {
    pub foot: Vec2,
    pub head: Vec2,
    pub width_m: f32,
    pub steps: u32,
    /// Its width and its depth.
    pub landing_m: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub thing: Thing,
    pub at: Vec2,
    pub ground_m: f32,
    pub facing: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Lamp,
    /// For traffic that comes to this junction along this street.
    Signal(usize, usize),
    Tree,
    Fir,
    FestiveFir,
    Bench,
    Bin,
    Hydrant,
    PostBox,
    Barrel,
    Crate,
    Manhole,
    /// With a cable that reaches this far ahead.
    Pole(f32),
    /// A string of lights, from a lamp to one this far ahead.
    Garland(f32),
    /// This long.
    Fence(f32),
    /// One of the plan's models.
    Model(usize),
}

#[derive(Clone, Copy)]
pub struct Parked {
    pub make: Make,
    pub at: Vec2,
    pub facing: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Make {
    Saloon,
    Estate,
    Truck,
    Plough,
}

impl Plan {
    /// The latitude and longitude of x = 0, z = 0. Two plans of a place line up only if this is the same.
    pub fn origin(&self) -> [f64; 2] {
        [self.latitude, self.longitude]
    }
}

impl Prop {
    pub fn on_pavement(thing: Thing, at: Vec2, facing: Vec2) -> Self {
        Self { thing, at, ground_m: KERB_M, facing }
    }
}

impl Make {
    pub const ALL: [Self; 4] = [Self::Saloon, Self::Estate, Self::Truck, Self::Plough];

    /// Its width, height and length.
    pub fn size(self) -> glam::Vec3 {
        match self {
            Self::Saloon | Self::Estate => glam::vec3(1.8, 1.5, 4.2),
            Self::Truck | Self::Plough => glam::vec3(2.0, 2.4, 5.2),
        }
    }

    pub fn common(dice: &mut fastrand::Rng) -> Self {
        [Self::Saloon, Self::Estate, Self::Truck][[0, 0, 0, 0, 1, 1, 1, 2][dice.usize(..8)]]
    }
}
