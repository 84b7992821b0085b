//! A field of snow that can be walked on, cut, thrown and snowed on, and loses none of its mass.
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
mod carry;
mod cell;
mod collider;
mod cover;
mod edits;
mod fixture;
mod flight;
mod grid;
mod heap;
mod lattice;
mod ledger;
mod passes;
mod query;
mod save;
mod settings;
mod shape;
mod slump;
mod snapshot;
mod surface;
#[cfg(test)]
mod tests;
mod tick;
mod tile_map;

use std::collections::{BTreeMap, VecDeque};

use firn_shaders::passes::{Cell, Ground};

pub use carry::{Carrier, Load};
pub use fixture::{Fixture, Role};
pub use ledger::Ledger;
pub use settings::SnowSettings;

use crate::error::Result;
use crate::graph::Frame;
use grid::Grid;
use lattice::Lattice;
use tile_map::TileMap;

/// A rectangle of snow. See the [module](self) for how its calls fit together.
///
/// Positions are in world space: `Vec2`s are x and z. Every edit refuses a position that is not
/// finite, or lies over 10 km from the field. Beyond the field's border, edits do nothing.
pub struct Snow {
    settings: SnowSettings,
    grid: Grid,
    /// A removed one leaves a gap, so the others keep their numbers.
    fixtures: Vec<Option<Fixture>>,
    passes: passes::Passes,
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
    /// Fall that is drawn but not yet in the map.
    unstepped_um: f64,
    /// Fall that is in the map but in no snapshot yet.
    stepped_um: u64,
    /// No snow has stood higher, above y = 0.
    highest_m: f32,
}

impl Snow {
    /// Lays the starting snow on all ground where no solid fixture stands.
    pub fn new(frame: &mut Frame, settings: &SnowSettings, fixtures: Vec<Fixture>) -> Result<Self> {
        let mut snow =
            Self::with_cells(frame, settings, fixtures, |grid, grounds| settings.starting_cells(grid, grounds))?;
        snow.books.start = snow.lying_mass();
        Ok(snow)
    }

    fn with_cells(
        frame: &mut Frame,
        settings: &SnowSettings,
        fixtures: Vec<Fixture>,
        cells: impl FnOnce(Grid, &TileMap<Ground>) -> TileMap<Cell>,
    ) -> Result<Self> {
        let grid = settings.grid()?;
        let mut passes = passes::Passes::new(frame, grid)?;
        let fixtures: Vec<_> = fixtures.into_iter().map(Some).collect();
        let mut grounds = TileMap::zeroed(grid.tiles());
        let baked = cover::bake(frame.jobs(), grid, &fixtures, grid.tiles(), &mut grounds)?;
        let lattice =
            Lattice { grid, limit_um: cell::micrometres(settings.limit_m), cells: cells(grid, &grounds), grounds };
        passes.upload_grounds(frame, &lattice.grounds, &baked);
        passes.upload_cells(frame, &lattice.cells)?;
        Ok(Self {
            settings: settings.clone(),
            grid,
            fixtures,
            passes,
            confirmed: lattice.cells.clone(),
            collider: collider::SnowCollider::new(frame.jobs(), &lattice, settings.collider),
            highest_m: lattice.highest_m(0..grid.tiles().area() as u32),
            lattice,
            tick: 0,
            batch: Default::default(),
            pending: VecDeque::new(),
            awake: Default::default(),
            books: Default::default(),
            carriers: Vec::new(),
            flights: BTreeMap::new(),
            flights_begun: 0,
            unstepped_um: 0.0,
            stepped_um: 0,
        })
    }
}
