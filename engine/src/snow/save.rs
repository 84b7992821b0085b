//! The snow file. `docs/formats.md` describes it.

use std::io::{Read, Write};
use std::path::Path;

use firn_shaders::passes::{Cell, MOST_DEPTH, MOST_MASS};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::carry::Hold;
use super::cell::Amount;
use super::grid::Grid;
use super::ledger::Books;
use super::tile_map::TileMap;
use super::{Fixture, Snow, SnowSettings};
use crate::error::{Error, Result};
use crate::files;
use crate::graph::Frame;

const MAGIC: &[u8] = b"FIRNSNOW";
const VERSION: u32 = 1;
const MOST_MEGABYTES: u64 = 768;

/// Version 1. It names its own fields, so that no change to another type can alter the format.
#[derive(Serialize, Deserialize)]
struct Saved {
    size_m: [f32; 2],
    cell_m: f32,
    corner_m: [f32; 2],
    mesh_stride: u32,
    limit_m: f32,
    lag_ticks: u32,
    collider: bool,
    unstepped_um: f64,
    /// Start, fallen, added and lost.
    books: [u128; 4],
    /// Mass, depth and capacity.
    carriers: Vec<[u64; 3]>,
    /// Mass and depth, row by row.
    cells: Vec<[u32; 2]>,
}

impl Snow {
    /// [Settles](Self::settle) the snow, then writes it with its ledger and its carriers' loads.
    /// An older file at `path` stays whole until the new one is. Fixtures are not stored.
    pub fn save(&mut self, frame: &mut Frame, path: impl AsRef<Path>) -> Result<()> {
        self.settle(frame)?;
        let SnowSettings { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider, .. } = self.settings;
        let Books { start, fallen, added, lost } = self.books;
        let saved = Saved {
            size_m: size_m.into(),
            cell_m,
            corner_m: corner_m.into(),
            mesh_stride,
            limit_m,
            lag_ticks,
            collider,
            unstepped_um: self.unstepped_um,
            books: [start, fallen, added, lost],
            carriers: self.carriers.iter().map(|hold| [hold.load.mass, hold.load.depth, hold.capacity]).collect(),
            cells: self.grid.bounds().squares().map(|at| [self.confirmed[at].mass, self.confirmed[at].depth]).collect(),
        };
        let path = path.as_ref();
        let mut packer = GzEncoder::new([MAGIC, &VERSION.to_le_bytes()].concat(), Compression::fast());
        packer.write_all(&postcard::to_stdvec(&saved).map_err(Error::in_file(path))?).map_err(Error::in_file(path))?;
        files::write(path, &packer.finish().map_err(Error::in_file(path))?)
    }

    /// Reads what [`Self::save`] wrote, and lays it among `fixtures`.
    pub fn load(frame: &mut Frame, path: impl AsRef<Path>, fixtures: Vec<Fixture>) -> Result<Self> {
        let path = path.as_ref();
        let saved = Saved::unpack(&files::read(path, MOST_MEGABYTES)?).map_err(Error::in_file(path))?;
        let settings = saved.settings();
        if !saved.is_possible(settings.grid().map_err(Error::in_file(path))?) {
            return Err(Error::in_file(path)("it is damaged: its snow is impossible"));
        }
        let mut snow = Self::with_cells(frame, &settings, fixtures, |grid, _| saved.cells(grid))?;
        let [start, fallen, added, lost] = saved.books;
        snow.books = Books { start, fallen, added, lost };
        snow.carriers = saved
            .carriers
            .iter()
            .map(|&[mass, depth, capacity]| Hold { load: Amount { mass, depth }, capacity })
            .collect();
        snow.unstepped_um = saved.unstepped_um;
        Ok(snow)
    }
}

impl Saved {
    fn unpack(bytes: &[u8]) -> Result<Self, String> {
        let (version, packed) =
            bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or("not a snow file")?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            return Err(format!("it has format version {version}, and this Firn reads up to {VERSION}"));
        }
        let mut body = Vec::new();
        let damaged = |cause: &dyn std::fmt::Display| format!("it is damaged: {cause}");
        GzDecoder::new(packed).take(MOST_MEGABYTES << 20).read_to_end(&mut body).map_err(|cause| damaged(&cause))?;
        postcard::from_bytes(&body).map_err(|cause| damaged(&cause))
    }

    fn settings(&self) -> SnowSettings {
        let Self { mesh_stride, limit_m, lag_ticks, collider, .. } = *self;
        let plain = SnowSettings::new(self.size_m.into(), self.cell_m);
        SnowSettings { corner_m: self.corner_m.into(), mesh_stride, limit_m, lag_ticks, collider, ..plain }
    }

    fn is_possible(&self, grid: Grid) -> bool {
        let fits = |&[mass, depth]: &[u32; 2]| mass <= MOST_MASS && depth <= MOST_DEPTH && (depth > 0 || mass == 0);
        self.cells.len() == grid.bounds().area()
            && self.cells.iter().all(fits)
            && (0.0..1.0).contains(&self.unstepped_um)
            && self.books.iter().all(|&mass| mass < 1 << 120)
            && self.carriers.iter().all(|&[mass, depth, _]| mass.max(depth) < 1 << 62)
    }

    fn cells(&self, grid: Grid) -> TileMap<Cell> {
        let mut cells = TileMap::zeroed(grid.tiles());
        for (at, &[mass, depth]) in grid.bounds().squares().zip(&self.cells).filter(|(_, cell)| cell[1] > 0) {
            *cells.cell_mut(at) = Cell { mass, depth, loose: 0 };
        }
        cells
    }
}
