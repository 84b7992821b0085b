//! The snow file. `docs/formats.md` describes it.

use std::path::Path;

use bytemuck::Zeroable;
use firn_shaders::passes::{CapSnow, Cell, MOST_DEPTH, MOST_MASS, Skin};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::carry::Hold;
use super::cell::Amount;
use super::grid::Grid;
use super::ledger::Books;
use super::tile_map::TileMap;
use super::winter::{Clock, Shown, Spell, Storm};
use super::{Fixture, Site, Snow, SnowSettings};
use crate::error::{Error, Result};
use crate::files::{self, Packing};
use crate::graph::Frame;
use crate::weather::{Sun, Weather};

const PACKING: Packing = Packing { magic: b"FIRNSNOW", what: "a snow file", version: 1, most_megabytes: 2048 };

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
    /// Start, fallen, added, melted and lost.
    books: [u128; 5],
    /// Mass, depth and capacity.
    carriers: Vec<[u64; 3]>,
    clock: SavedClock,
    /// Row by row.
    cells: Vec<SavedSpot>,
    /// For each fixture that has a cap, its points.
    caps: Vec<Vec<(Vec3, SavedSpot, u32)>>,
}

/// Mass, depth, and the four words of `skin.glsl`.
type SavedSpot = [u32; 6];
/// Air, precipitation, freezing rain, wind, cloud and sun.
type SavedWeather = (f32, f32, bool, Vec2, f32, [f64; 2]);

#[derive(Serialize, Deserialize)]
struct SavedClock {
    nanoseconds: u64,
    /// Each with its length, and whether melt was even.
    spells: Vec<(SavedWeather, u64, bool)>,
    latest: Option<SavedWeather>,
    storm: (Option<Vec2>, u64),
    ground_is_set: bool,
    spare_um: f64,
    even_melt: bool,
}

impl Snow {
    /// Blocks until the snow is at rest, then writes it with its ledger, its carriers' loads, its
    /// caps and ice, and the weather since its last step. An older file at `path` stays whole
    /// until the new one is. Fixtures are not stored.
    pub fn save(&mut self, frame: &mut Frame, path: impl AsRef<Path>) -> Result<()> {
        self.come_to_rest(frame)?;
        let SnowSettings { size_m, cell_m, corner_m, mesh_stride, limit_m, lag_ticks, collider, .. } = self.settings;
        let (Books { start, fallen, added, melted, lost }, clock) = (self.books, &self.clock);
        let (skins, snows) = (self.skins(frame)?, self.caps.read(frame)?);
        let caps = self.caps.points().zip(self.caps.stretches()).filter(|(points, _)| !points.is_empty());
        let caps = caps.map(|(points, stretch)| {
            points
                .iter()
                .zip(&snows[stretch])
                .map(|(point, snow)| (point.position, pack_spot(snow.cell, snow.skin), snow.icicle))
                .collect()
        });
        let saved = Saved {
            size_m: size_m.into(),
            cell_m,
            corner_m: corner_m.into(),
            mesh_stride,
            limit_m,
            lag_ticks,
            collider,
            books: [start, fallen, added, melted, lost],
            carriers: self.carriers.iter().map(|hold| [hold.load.mass, hold.load.depth, hold.capacity]).collect(),
            clock: SavedClock {
                nanoseconds: clock.nanoseconds,
                spells: clock
                    .spells
                    .iter()
                    .map(|spell| (pack_weather(spell.weather), spell.nanoseconds, spell.even_melt))
                    .collect(),
                latest: clock.latest.map(pack_weather),
                storm: (clock.storm.heading, clock.storm.lasts_until),
                ground_is_set: clock.ground_is_set,
                spare_um: clock.spare_um,
                even_melt: self.even_melt,
            },
            cells: self
                .grid
                .bounds()
                .squares()
                .zip(skins)
                .map(|(at, skin)| pack_spot(self.confirmed[at], skin))
                .collect(),
            caps: caps.collect(),
        };
        let path = path.as_ref();
        files::write(path, &PACKING.pack(&saved).map_err(Error::in_file(path))?)
    }

    /// Reads what [`Self::save`] wrote, and lays it among `fixtures`. Each that is where it was
    /// gets its cap back, in whatever order they come.
    pub fn load(frame: &mut Frame, path: impl AsRef<Path>, fixtures: Vec<Fixture>) -> Result<Self> {
        let path = path.as_ref();
        let record = PACKING.unpack(&files::read(path, PACKING.most_megabytes)?);
        let saved: Saved = record.and_then(|record| record.parse()).map_err(Error::in_file(path))?;
        let (settings, clock) = (saved.settings(), saved.clock.unpacked());
        if !(saved.is_possible(settings.grid().map_err(Error::in_file(path))?) && clock.is_possible()) {
            return Err(Error::in_file(path)("it is damaged: its snow is impossible"));
        }
        let site = Site::bake(frame.jobs(), &settings, fixtures, None)?;
        let cells = saved.map(site.lattice.grid, |spot| unpack_spot(spot).0);
        let mut snow = Self::on(frame, site.under(cells))?;
        let [start, fallen, added, melted, lost] = saved.books;
        snow.books = Books { start, fallen, added, melted, lost };
        let hold = |&[mass, depth, capacity]: &[u64; 3]| Hold { load: Amount { mass, depth }, capacity };
        snow.carriers = saved.carriers.iter().map(hold).collect();
        snow.passes.skins = saved.map(snow.grid, |spot| unpack_spot(spot).1).to_buffer(frame, "snow skin")?;
        snow.passes.any_tracks = true;
        snow.restore_caps(frame, saved.caps);
        if let Some(heading) = clock.storm.heading {
            snow.turn_wind(frame, heading);
        }
        let any = clock.latest.is_some() || clock.storm.heading.is_some();
        snow.winter.happened = Shown { wet: any, frosted: any, plastered: any, icy: any, ..Shown::default() };
        (snow.clock, snow.even_melt) = (clock, saved.clock.even_melt);
        Ok(snow)
    }

    fn restore_caps(&mut self, frame: &mut Frame, mut saved: Vec<Vec<(Vec3, SavedSpot, u32)>>) {
        let mut snows = vec![CapSnow::zeroed(); self.caps.snows.len()];
        for (points, stretch) in self.caps.points().zip(self.caps.stretches()) {
            let is_same =
                |cap: &Vec<(Vec3, _, _)>| cap.iter().map(|point| point.0).eq(points.iter().map(|point| point.position));
            let Some(index) = saved.iter().position(is_same) else { continue };
            for (snow, (_, spot, icicle)) in snows[stretch].iter_mut().zip(saved.remove(index)) {
                let (cell, skin) = unpack_spot(spot);
                *snow = CapSnow { cell, skin, icicle };
            }
        }
        frame.upload(&mut self.caps.snows, 0, &snows);
    }
}

impl Saved {
    fn settings(&self) -> SnowSettings {
        let Self { mesh_stride, limit_m, lag_ticks, collider, .. } = *self;
        let plain = SnowSettings::new(self.size_m.into(), self.cell_m);
        SnowSettings { corner_m: self.corner_m.into(), mesh_stride, limit_m, lag_ticks, collider, ..plain }
    }

    fn is_possible(&self, grid: Grid) -> bool {
        let fits = |&[mass, depth, _, _, rut, _]: &SavedSpot| {
            mass <= MOST_MASS && depth.max(rut) <= MOST_DEPTH && (depth > 0 || mass == 0)
        };
        self.cells.len() == grid.bounds().area()
            && self.cells.iter().chain(self.caps.iter().flatten().map(|point| &point.1)).all(fits)
            && self.books.iter().all(|&mass| mass < 1 << 120)
            && self.carriers.iter().all(|&[mass, depth, _]| mass.max(depth) < 1 << 62)
    }

    fn map<T: bytemuck::Pod + PartialEq>(&self, grid: Grid, value: impl Fn(SavedSpot) -> T) -> TileMap<T> {
        let mut map = TileMap::zeroed(grid.tiles());
        for (at, value) in grid.bounds().squares().zip(self.cells.iter().map(|&spot| value(spot))) {
            if value != T::zeroed() {
                *map.cell_mut(at) = value;
            }
        }
        map
    }
}

impl SavedClock {
    fn unpacked(&self) -> Clock {
        let Self { nanoseconds, latest, storm: (heading, lasts_until), ground_is_set, spare_um, .. } = *self;
        let spell =
            |&(weather, nanoseconds, even_melt)| Spell { weather: unpack_weather(weather), even_melt, nanoseconds };
        let (spells, latest) = (self.spells.iter().map(spell).collect(), latest.map(unpack_weather));
        Clock {
            nanoseconds,
            spells,
            latest,
            storm: Storm { heading, lasts_until },
            ground_is_set,
            spare_um,
            ..Clock::default()
        }
    }
}

fn pack_spot(Cell { mass, depth, .. }: Cell, Skin { cold, wet, rut, prints }: Skin) -> SavedSpot {
    [mass, depth, cold, wet, rut, prints]
}

fn unpack_spot([mass, depth, cold, wet, rut, prints]: SavedSpot) -> (Cell, Skin) {
    (Cell { mass, depth, ..Cell::zeroed() }, Skin { cold, wet, rut, prints })
}

fn pack_weather(
    Weather { air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, sun }: Weather,
) -> SavedWeather {
    (air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, [sun.azimuth_degrees, sun.elevation_degrees])
}

fn unpack_weather((air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, sun): SavedWeather) -> Weather {
    Weather { air_c, precipitation_mm_per_hour, freezing_rain, wind, cloud, sun: Sun::new(sun[0], sun[1]) }
}
