//! The snow file. `docs/formats.md` describes it.

mod convert;
mod v1;
mod v2;

use std::path::Path;

use bytemuck::Zeroable;
use firn_shaders::passes::{CapSnow, MOST_DEPTH, MOST_MASS};
use v2 as stored;

use super::carry::Hold;
use super::cell::Amount;
use super::grid::Grid;
use super::ledger::Books;
use super::tile_map::TileMap;
use super::winter::{Clock, Shown};
use super::{Fixture, Site, Snow, SnowSettings};
use crate::error::{Error, Result};
use crate::files::{self, Packing};
use crate::graph::Frame;

const PACKING: Packing = Packing { magic: b"FIRNSNOW", what: "a snow file", version: 2, most_megabytes: 2048 };

impl Snow {
    /// Blocks until the snow is at rest, then writes it with its ledger, its carriers' loads, its
    /// caps and ice, and the weather since its last step. An older file at `path` stays whole
    /// until the new one is. Fixtures are not stored.
    pub fn save(&mut self, frame: &mut Frame, path: impl AsRef<Path>) -> Result<()> {
        self.come_to_rest(frame)?;
        let Books { start, fallen, added, melted, lost } = self.books;
        let carrier =
            |hold: &Hold| stored::Carrier { mass: hold.load.mass, depth: hold.load.depth, capacity: hold.capacity };
        let skins = self.skins(frame)?;
        let cells = self.grid.bounds().squares().zip(skins);
        let field = stored::Field {
            settings: (&self.settings).into(),
            totals: stored::Totals { start, fallen, added, melted, lost },
            carriers: self.carriers.iter().map(carrier).collect(),
            clock: (&self.clock).into(),
            even_melt: self.even_melt,
            cells: cells.map(|(at, skin)| stored::Spot::new(self.confirmed[at], skin)).collect(),
            caps: self.stored_caps(frame)?,
        };
        let path = path.as_ref();
        files::write(path, &PACKING.pack(&field).map_err(Error::in_file(path))?)
    }

    /// Reads what [`Self::save`] wrote, and lays it among `fixtures`. Each that is where it was
    /// gets its cap back, in whatever order they come.
    pub fn load(frame: &mut Frame, path: impl AsRef<Path>, fixtures: Vec<Fixture>) -> Result<Self> {
        let path = path.as_ref();
        let field = parse(&files::read(path, PACKING.most_megabytes)?).map_err(Error::in_file(path))?;
        let settings = SnowSettings::from(&field.settings);
        let clock = Clock::from(&field.clock);
        if !(is_possible(&field, settings.grid().map_err(Error::in_file(path))?) && clock.is_possible()) {
            return Err(Error::in_file(path)("it is damaged: its snow is impossible"));
        }
        let site = Site::bake(frame.jobs(), &settings, fixtures, None)?;
        let cells = tile_map(&field.cells, site.lattice.grid, stored::Spot::cell);
        let mut snow = Self::on(frame, site.under(cells))?;
        let stored::Totals { start, fallen, added, melted, lost } = field.totals;
        snow.books = Books { start, fallen, added, melted, lost };
        let hold = |&stored::Carrier { mass, depth, capacity }| Hold { load: Amount { mass, depth }, capacity };
        snow.carriers = field.carriers.iter().map(hold).collect();
        snow.passes.skins = tile_map(&field.cells, snow.grid, stored::Spot::skin).to_buffer(frame, "snow skin")?;
        snow.passes.any_tracks = true;
        snow.restore_caps(frame, field.caps);
        if let Some(heading) = clock.storm.heading {
            snow.turn_wind(frame, heading);
        }
        let any = clock.latest.is_some() || clock.storm.heading.is_some();
        snow.winter.happened = Shown { wet: any, frosted: any, plastered: any, icy: any, ..Shown::default() };
        snow.clock = clock;
        snow.even_melt = field.even_melt;
        Ok(snow)
    }

    fn stored_caps(&mut self, frame: &mut Frame) -> Result<Vec<Vec<stored::CapPoint>>> {
        let snows = self.caps.read(frame)?;
        let mut caps = Vec::new();
        for (points, stretch) in self.caps.points().zip(self.caps.stretches()).filter(|(points, _)| !points.is_empty())
        {
            let cap = points.iter().zip(&snows[stretch]).map(|(point, snow)| stored::CapPoint {
                position_m: point.position.into(),
                spot: stored::Spot::new(snow.cell, snow.skin),
                icicle_um: snow.icicle,
            });
            caps.push(cap.collect());
        }
        Ok(caps)
    }

    fn restore_caps(&mut self, frame: &mut Frame, mut caps: Vec<Vec<stored::CapPoint>>) {
        let mut snows = vec![CapSnow::zeroed(); self.caps.snows.len()];
        for (points, stretch) in self.caps.points().zip(self.caps.stretches()) {
            let is_same = |cap: &Vec<stored::CapPoint>| {
                cap.iter().map(|point| point.position_m).eq(points.iter().map(|point| point.position.to_array()))
            };
            let Some(index) = caps.iter().position(is_same) else { continue };
            for (snow, point) in snows[stretch].iter_mut().zip(caps.remove(index)) {
                *snow = CapSnow { cell: point.spot.cell(), skin: point.spot.skin(), icicle: point.icicle_um };
            }
        }
        frame.upload(&mut self.caps.snows, 0, &snows);
    }
}

/// Reads a file of any version, and migrates it to the newest.
fn parse(bytes: &[u8]) -> Result<stored::Field, String> {
    let record = PACKING.unpack(bytes)?;
    match record.version {
        1 => record.parse::<v1::Field>().map(Into::into),
        _ => record.parse(),
    }
}

fn is_possible(field: &stored::Field, grid: Grid) -> bool {
    let fits = |&stored::Spot { mass_mg_per_m2: mass, depth_um, rut_um, .. }: &stored::Spot| {
        mass <= MOST_MASS && depth_um.max(rut_um) <= MOST_DEPTH && (depth_um > 0 || mass == 0)
    };
    let stored::Totals { start, fallen, added, melted, lost } = field.totals;
    field.cells.len() == grid.bounds().area()
        && field.cells.iter().chain(field.caps.iter().flatten().map(|point| &point.spot)).all(fits)
        && [start, fallen, added, melted, lost].iter().all(|&mass| mass < 1 << 120)
        && field.carriers.iter().all(|carrier| carrier.mass.max(carrier.depth) < 1 << 62)
}

fn tile_map<T: bytemuck::Pod + PartialEq>(
    cells: &[stored::Spot],
    grid: Grid,
    value: fn(&stored::Spot) -> T,
) -> TileMap<T> {
    let mut map = TileMap::zeroed(grid.tiles());
    for (at, value) in grid.bounds().squares().zip(cells.iter().map(value)) {
        if value != T::zeroed() {
            *map.cell_mut(at) = value;
        }
    }
    map
}
