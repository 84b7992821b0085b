//! A field of snow that can be walked on, cut, thrown, snowed on and thawed, and loses none of its mass.
//!
//! The snow lives on the GPU. Edits are collected during a tick and applied together by
//! [`Snow::tick`]. Queries read a copy that trails by a fixed number of ticks, with the blade's
//! later cuts played over it, so they never wait and give the same answers on every run.
//!
//! ```
//! use firn_engine::glam::{Vec2, Vec3};
//! use firn_engine::graph::{Frame, GpuSettings};
//! use firn_engine::jobs::Jobs;
//! use firn_engine::snow::{Snow, SnowSettings};
//!
//! let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
//! let mut settings = SnowSettings::new(Vec2::new(3.0, 2.0), 0.02);
//! settings.depth_m = 0.3;
//! let mut snow = Snow::new(&mut frame, &settings, Vec::new())?;
//!
//! let shovel = snow.add_carrier(0.03)?;
//! let edge = |x| [Vec3::new(x, 0.0, 0.8), Vec3::new(x, 0.0, 1.2)];
//! snow.sweep(shovel, edge(0.5), edge(0.7))?;
//! assert!((snow.load_of(shovel).m3 - 0.024).abs() < 1e-6);
//!
//! snow.throw(shovel, Vec3::new(0.7, 1.0, 1.0), Vec3::new(2.0, 2.0, 0.0))?;
//! snow.settle(&mut frame)?;
//! assert!(snow.depth_at(Vec2::new(2.0, 1.0)) > Some(0.4));
//! assert!(snow.ledger().balanced);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod batch;
mod caps;
mod carry;
mod cell;
mod coat;
mod collider;
mod edits;
mod field_state;
mod fixture;
mod flight;
mod grid;
mod heap;
mod lattice;
mod ledger;
mod overhead;
mod passes;
mod pixels;
mod placing;
mod query;
mod save;
mod settings;
mod shape;
mod site;
mod slump;
mod snapshot;
mod stored_field;
mod streamed;
mod surface;
#[cfg(test)]
mod tests;
mod tick;
mod tile_map;
mod trodden;
mod winter;

use std::collections::{BTreeMap, VecDeque};

use firn_shaders::passes::Cell;

pub use caps::Cap;
pub use carry::{Carrier, Load};
pub use coat::Coat;
pub use fixture::{Fixture, Role};
pub use flight::Lump;
pub use ledger::Ledger;
pub use overhead::Explanation;
pub use settings::SnowSettings;
pub use trodden::Trodden;
pub use winter::Survey;
pub(crate) use {
    caps::StoredFixture,
    cell::Amount,
    field_state::{FieldState, PendingState},
    site::Site,
    snapshot::Shelf,
    stored_field::{Columns, StoredField, StoredSpot, StoredTotals},
    streamed::Turned,
    winter::{Cursor, Log, MassBound, StoredLog, StoredStep},
};

use crate::error::Result;
use crate::graph::Frame;
use crate::render::Flurry;
use grid::Grid;
use lattice::Lattice;
use overhead::Overhead;
use tile_map::TileMap;

/// A rectangle of snow. See the [module](self) for how its calls fit together.
///
/// Positions are in world space: `Vec2`s are x and z. Every edit refuses a position that is not
/// finite, or lies over 10 km from the field. Beyond the field's border, edits do nothing.
pub struct Snow {
    settings: SnowSettings,
    grid: Grid,
    overhead: Overhead,
    caps: caps::Caps,
    passes: passes::Passes,
    winter: winter::Winter,
    clock: winter::Clock,
    even_melt: bool,
    flurry: Flurry,
    /// The cells as of the last snapshot taken in.
    confirmed: TileMap<Cell>,
    /// The same with later blade cuts played over them: what queries see.
    lattice: Lattice,
    collider: collider::SnowCollider,
    tick: u64,
    /// This tick's edits.
    batch: batch::Batch,
    /// Earlier ticks' edits, oldest first, whose results are on their way back.
    pending: VecDeque<snapshot::Pending>,
    awake: slump::Awake,
    books: ledger::Books,
    carriers: Vec<carry::Hold>,
    flights: BTreeMap<u64, flight::Flight>,
    flights_begun: u64,
    landed: Vec<Lump>,
    /// When the last step of weather in `confirmed` was taken, if it is being eased in.
    confirmed_easing_since: Option<u64>,
    /// Of each tile.
    depths: Vec<Option<lattice::Depths>>,
    /// No snow has stood higher, above y = 0.
    highest_m: f32,
}

impl Snow {
    /// Bakes the fixtures' maps and caps on the frame's jobs, and lays the starting snow.
    pub fn new(frame: &mut Frame, settings: &SnowSettings, fixtures: Vec<Fixture>) -> Result<Self> {
        let mut snow = Self::on(frame, Site::bake(frame.jobs(), settings, fixtures, None)?)?;
        snow.books.start = snow.lying_mass();
        Ok(snow)
    }

    pub(crate) fn on(frame: &mut Frame, site: Site) -> Result<Self> {
        let Site { settings, overhead, lattice, caps, depths, smooth } = site;
        let grid = lattice.grid;
        Ok(Self {
            grid,
            passes: passes::Passes::new(frame, &lattice, smooth)?,
            caps: caps::Caps::new(frame, caps, settings.lying())?,
            winter: winter::Winter::new(frame, grid, &overhead)?,
            overhead,
            clock: Default::default(),
            even_melt: false,
            flurry: Flurry::default(),
            confirmed: lattice.cells.clone(),
            collider: collider::SnowCollider::new(frame.jobs(), &lattice, settings.collider),
            highest_m: depths.iter().flatten().map(|depths| depths.top_m).fold(0.0, f32::max),
            depths,
            settings,
            lattice,
            tick: 0,
            batch: Default::default(),
            pending: VecDeque::new(),
            awake: Default::default(),
            books: Default::default(),
            carriers: Vec::new(),
            flights: BTreeMap::new(),
            flights_begun: 0,
            landed: Vec::new(),
            confirmed_easing_since: None,
        })
    }
}
