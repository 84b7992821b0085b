//! A building, as plain data.

use glam::Vec2;
use serde::Serialize;

use super::{KERB_M, Rings, edges};

/// A tower's clocks hang this far below its eaves.
const CLOCK_DROP_M: f32 = 2.3;
const NARROWEST_CLOCK_TOWER_M: f32 = 3.0;

/// A footprint, raised to a roof.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Building {
    /// Its footprint.
    pub rings: Rings,
    /// What each edge of the outline is, from the first on. Any other edges are backs.
    pub sides: Vec<Side>,
    /// The height of its bulk above the pavement. A flat roof lies there.
    pub height_m: f32,
    /// The open space under it, as under a canopy. It is 0 if the building stands on the ground.
    pub clearance_m: f32,
    /// What it is dressed as.
    pub kind: BuildingKind,
    /// Which of the palette's bricks it has. The index wraps round.
    pub style: usize,
    /// The seed of its other colours, lit windows and chimneys.
    pub seed: u64,
    /// What its walls are made of.
    pub material: Material,
    /// The colour of its walls, as `0xRRGGBB`, in place of the palette's.
    pub colour: Option<u32>,
    /// Its roof, unless that is flat.
    pub roof: Option<Roof>,
    /// The colour of its roof, in place of the palette's.
    pub roof_colour: Option<u32>,
    /// The names on its fronts. With `None`, a shop takes one from the palette.
    pub signs: Option<Vec<ShopSign>>,
    /// If it has any parts, they are built in its place.
    pub parts: Vec<Building>,
}

/// What walls are made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Material {
    /// They have courses, and narrow windows.
    Brick,
    /// They are smooth, as plaster and dressed stone are, with bands between the storeys.
    Plaster,
    /// They are mostly windows.
    Glass,
}

/// A roof that is not flat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Roof {
    /// Its shape.
    pub shape: RoofShape,
    /// The height of the walls under it.
    pub eave_m: f32,
    /// How far it rises above them. With `None`, it has its shape's usual pitch.
    pub rise_m: Option<f32>,
}

/// The shape of a roof. On a deep footprint, the slopes stop short of each other, and a flat deck joins them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum RoofShape {
    /// Its ridge runs along the building, between two gables.
    Gabled,
    /// Its ridge runs across the building.
    GabledAcross,
    /// It slopes on every side but a party wall.
    Hipped,
    /// It is steep and low, under a flat top.
    Mansard,
    /// It has one slope.
    Skillion,
    /// It rises to a point.
    Pyramidal,
    /// It curves up to a point.
    Dome,
}

/// A name on a building. A shop has a front of its own under each.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShopSign {
    /// What it says.
    pub text: String,
    /// It goes on the stretch of front that is nearest to this spot.
    pub near: Vec2,
}

/// How one wall of a building is dressed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Side {
    /// It has a door and a cornice.
    Front,
    /// It has plain windows.
    Back,
    /// It has no windows.
    Party,
}

/// What a building is dressed as.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum BuildingKind {
    /// It has a stoop.
    House,
    /// It has a shop front, a sign and an awning.
    Shop,
    /// It has loading doors.
    Warehouse,
    /// It has tall windows, and a gable if it has four corners.
    Hall,
    /// It has tall windows, and clocks and a spire if it has four corners.
    Tower,
}

impl Building {
    /// Makes a plain brick building with a flat roof, all of whose walls are backs.
    pub fn new(rings: Rings, height_m: f32, kind: BuildingKind, seed: u64) -> Self {
        Self {
            rings,
            sides: Vec::new(),
            height_m,
            clearance_m: 0.0,
            kind,
            style: 0,
            seed,
            material: Material::Brick,
            colour: None,
            roof: None,
            roof_colour: None,
            signs: None,
            parts: Vec::new(),
        }
    }

    /// Returns the height of its walls.
    pub fn eave_m(&self) -> f32 {
        self.roof.map_or(self.height_m, |roof| roof.eave_m)
    }

    /// Lists what is built of it: its parts, or else itself.
    pub(crate) fn bodies(&self) -> &[Self] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }

    /// Lists the middle of each clock face, with its height and the way that it faces.
    pub(crate) fn clocks(&self) -> impl Iterator<Item = (Vec2, f32, Vec2)> {
        let has_clocks = self.kind == BuildingKind::Tower && self.rings[0].len() == 4 && self.clearance_m == 0.0;
        let walls =
            edges(&self.rings[0]).filter(move |[from, to]| has_clocks && from.distance(*to) >= NARROWEST_CLOCK_TOWER_M);
        walls.map(|[from, to]| {
            (from.midpoint(to), KERB_M + self.eave_m() - CLOCK_DROP_M, (to - from).normalize().perp())
        })
    }
}
