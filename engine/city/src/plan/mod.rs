//! A city as plain data: footprints, streets and props. Spots are x and z, in metres.

mod blocks;
mod building;
mod furnish;
mod generate;
mod index;
mod make;
mod network;
mod outlines;
mod philadelphia;

use std::sync::Arc;

pub use blocks::BlockUse;
pub use building::{Building, BuildingKind, Material, Roof, RoofShape, ShopSign, Side};
use firn_engine::geometry::Model;
pub use generate::GridLayout;
use glam::Vec2;
pub(crate) use index::{ChunkIndex, Item, chunks_under};
pub use make::Make;
pub(crate) use network::{Curve, Lane};
pub use outlines::extent;
pub(crate) use outlines::{Outline, edges, is_inside};
pub use outlines::{above, nearest_on, rectangle};
use serde::Serialize;

/// The height of the pavement above the roadway, which is at y = 0.
pub const KERB_M: f32 = 0.15;
/// The height of one storey of a house.
pub const STOREY_M: f32 = 2.9;

/// An outline and then its holes, each of three corners or more. Seen from above, the outline runs
/// anticlockwise and the holes clockwise, so `perp` of any edge points out.
pub type Rings = Vec<Vec<Vec2>>;

/// All that a city is built from. Ground that is not roadway or water is paved, a kerb higher.
///
/// Its parts refer to each other by index. An index that is out of range, or [`Rings`] with no outline, makes
/// a city panic. Plans that are generated or read from a map have neither.
#[derive(Default)]
pub struct Plan {
    /// The name of its folders of saves and of baked chunks. A map's comes from its origin, so it outlasts an edit.
    pub name: String,
    /// A hash of what it was made from. Whoever adds to `models` must change it, or old bakes will be used.
    pub fingerprint: u64,
    /// The length and CRC-32 of the map file that it was read from, in the upper and lower half.
    pub file_checksum: Option<u64>,
    /// The latitude of x = 0, z = 0.
    pub latitude: f64,
    /// The longitude of x = 0, z = 0.
    pub longitude: f64,
    /// Whose data it is. A game must show this.
    pub credit: Option<&'static str>,
    /// Its north-west and south-east corners.
    pub bounds: [Vec2; 2],
    /// A dry, open spot to begin at.
    pub start: Vec2,
    /// The buildings and canopies.
    pub buildings: Vec<Building>,
    /// The ends of streets. Add one with [`Self::add_junction`].
    pub junctions: Vec<Junction>,
    /// The streets. Add one with [`Self::add_street`], which joins it to its junctions.
    pub streets: Vec<Street>,
    /// The areas of grass.
    pub lawns: Vec<Rings>,
    /// Open water, less the bridges and piers over it. The shapes may overlap.
    pub waters: Vec<Rings>,
    /// The ends of each straight stretch of footpath.
    pub paths: Vec<[Vec2; 2]>,
    /// The ends of each straight stretch of railway or tram track.
    pub rails: Vec<[Vec2; 2]>,
    /// The flights of steps.
    pub stairs: Vec<Stairs>,
    /// The trees and street furniture.
    pub props: Vec<Prop>,
    /// The parked vehicles. One that would overlap another, or a lane, is left out. Each one's index is its [`Car::id`](crate::life::Car::id).
    pub parked: Vec<Parked>,
    /// The game's own models, which [`Thing::Model`] places.
    pub models: Vec<PropModel>,
    /// The names of places, which [`Thing::Nameplate`] shows.
    pub names: Vec<String>,
}

/// A place where streets meet, bend or end.
#[derive(Default, Serialize)]
pub struct Junction {
    /// Its middle.
    pub at: Vec2,
    /// Its streets, in order of the angle at which they leave.
    pub streets: Vec<usize>,
    /// Whether it has traffic lights and crossings.
    pub has_signal: bool,
}

/// A straight stretch between two junctions, with one lane each way.
#[derive(Clone, Serialize)]
pub struct Street {
    /// Its name, which may be empty.
    #[serde(skip)]
    pub name: Arc<str>,
    /// The indices of its junctions.
    pub ends: [usize; 2],
    /// The distance from its middle to either kerb.
    pub half_width_m: f32,
    /// How busy it is, from 0, a back alley, to 1.
    pub traffic: f32,
}

/// Steps that rise from the pavement, a kerb at a time, and end in a landing.
#[derive(Serialize)]
pub struct Stairs {
    /// The middle of their lower end.
    pub foot: Vec2,
    /// The middle of their upper end.
    pub head: Vec2,
    /// Their width.
    pub width_m: f32,
    /// The number of steps.
    pub steps: u32,
    /// The landing's width and depth.
    pub landing_m: Vec2,
}

/// One thing that stands in the street.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prop {
    /// What it is.
    pub thing: Thing,
    /// Where it stands.
    pub at: Vec2,
    /// The height of the ground there.
    pub ground_m: f32,
    /// The way that it faces, as a unit vector.
    pub facing: Vec2,
}

/// What a prop is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Thing {
    /// A street lamp, which casts shadows.
    Lamp,
    /// A light for the traffic that comes to this junction along this street.
    Signal(usize, usize),
    /// A bare tree.
    Tree,
    /// An evergreen.
    Fir,
    /// A tall evergreen, strung with lights.
    FestiveFir,
    /// A bench.
    Bench,
    /// A litter bin.
    Bin,
    /// A fire hydrant.
    Hydrant,
    /// A post box.
    PostBox,
    /// A barrel.
    Barrel,
    /// A packing case.
    Crate,
    /// A warm manhole cover, which steams.
    Manhole,
    /// A pole with cables that reach this many metres ahead.
    Pole(f32),
    /// A string of lights that reaches this many metres ahead, from lamp to lamp.
    Garland(f32),
    /// Railings that run this many metres ahead.
    Fence(f32),
    /// A hedge that runs this many metres ahead.
    Hedge(f32),
    /// A garden wall that runs this many metres ahead.
    Wall(f32),
    /// A low shrub.
    Bush,
    /// A garden shed.
    Shed,
    /// A large bin on wheels.
    Skip,
    /// A parked bicycle.
    Bicycle,
    /// A short post.
    Bollard,
    /// A child's swing.
    Swing,
    /// A board with the plan's name that has this index.
    Nameplate(usize),
    /// The plan's model with this index.
    Model(usize),
}

/// A model of the game's own. It faces south from the origin.
pub struct PropModel {
    /// Its shape, which also stops bodies.
    pub model: Model,
    /// Whether it holds snow without sheltering the ground.
    pub is_thin: bool,
}

/// A vehicle at the kerb.
#[derive(Clone, Copy)]
pub struct Parked {
    /// What it is.
    pub make: Make,
    /// Its middle.
    pub at: Vec2,
    /// The way that it faces, as a unit vector.
    pub facing: Vec2,
}

impl Plan {
    /// Returns the latitude and longitude of x = 0, z = 0. Two plans of a place line up only if this is the same.
    pub fn origin(&self) -> [f64; 2] {
        [self.latitude, self.longitude]
    }
}

impl Prop {
    /// Stands a thing at the height of the pavement.
    pub fn on_pavement(thing: Thing, at: Vec2, facing: Vec2) -> Self {
        Self { thing, at, ground_m: KERB_M, facing }
    }
}
