//! Noting what edits do to the snow, so that it can be undone.

use std::collections::BTreeMap;

use firn_shaders::passes::{Cell, ICE_DENSITY, Parcel};
use glam::{Vec2, Vec3};

use super::Snow;
use super::edit::{CapReading, Carrier};
use super::grid::amount::Amount;
use super::grid::{Grid, NULL_TILE, TILE_LEN, place_in_tile};
use super::weather::Pace;
use crate::error::{Result, require};
use crate::graph::{Frame, Readback};

/// No snow is lighter than this, in kg/m³.
const MIN_DENSITY: i64 = 30;

/// What some edits have done to the snow, which [`Self::undo`] takes back.
///
/// Name each place before editing it, and call [`Self::end`] in a later tick than the last edit. Neither waits for the GPU.
/// Only the difference is undone, so snow that has fallen since then stays.
///
/// ```
/// use firn_engine::glam::Vec2;
/// use firn_engine::graph::{Frame, GpuSettings};
/// use firn_engine::jobs::Jobs;
/// use firn_engine::snow::{Snow, SnowChange, SnowSettings};
///
/// let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
/// let mut snow = Snow::new(&mut frame, &SnowSettings::new(Vec2::splat(4.0), 0.1), Vec::new())?;
/// let before = snow.depth_map();
///
/// let mut change = SnowChange::default();
/// change.include(&mut frame, &snow, Vec2::splat(2.0), 1.0);
/// snow.brush(Vec2::splat(2.0), 1.0, 0.3)?;
/// change.undo(&mut frame, &mut snow)?;
/// assert!(snow.depth_map() == before);
/// assert!(snow.ledger().balanced);
/// # Ok::<(), firn_engine::Error>(())
/// ```
#[derive(Default)]
pub struct SnowChange {
    tiles: BTreeMap<[i32; 2], TileReading>,
    caps: Vec<CapReading>,
    /// What each carrier held at first.
    loads: Vec<(Carrier, Amount)>,
    has_ended: bool,
}

struct TileReading {
    is_included: [bool; TILE_LEN],
    before: Readback<Vec<Cell>>,
    after: Option<Readback<Vec<Cell>>>,
}

impl SnowChange {
    /// Notes the snow on the ground within a circle, as it is before this tick's edits.
    pub fn include(&mut self, frame: &mut Frame, snow: &Snow, at: Vec2, radius_m: f32) {
        let grid = snow.pages.table.extent;
        let reach_m = radius_m + grid.cell_m as f32;
        for tile in grid.tiles_under(grid.cells_between(at - reach_m, at + reach_m)) {
            if !self.tiles.contains_key(&tile.to_array()) {
                let Some(before) = read_tile(frame, snow, tile.into()) else { continue };
                self.tiles.insert(tile.into(), TileReading { is_included: [false; TILE_LEN], before, after: None });
            }
            let Some(reading) = self.tiles.get_mut(&tile.to_array()) else { continue };
            for cell in Grid::tile_cells(tile).squares().filter(|&cell| grid.centre(cell).distance(at) <= reach_m) {
                reading.is_included[place_in_tile(cell)] = true;
            }
        }
    }

    /// Notes the snow on the caps within a sphere. An undo gives them back what they have lost, and takes none away.
    pub fn include_caps(&mut self, frame: &mut Frame, snow: &Snow, at: Vec3, radius_m: f32) {
        CapReading::add_within(&mut self.caps, frame, &snow.pages, at, radius_m);
    }

    /// Notes what a carrier holds.
    pub fn include_load(&mut self, snow: &Snow, carrier: Carrier) {
        if self.loads.iter().all(|(known, _)| *known != carrier) {
            self.loads.push((carrier, snow.editor.amount_in(carrier)));
        }
    }

    /// Notes what the edits have left. Whatever happens to the snow after this is not undone.
    pub fn end(&mut self, frame: &mut Frame, snow: &Snow) {
        if std::mem::replace(&mut self.has_ended, true) {
            return;
        }
        for (&tile, reading) in &mut self.tiles {
            reading.after = read_tile(frame, snow, tile);
        }
        for cap in &mut self.caps {
            cap.end(frame, &snow.pages);
        }
    }

    /// Takes the change back, wherever it is resident, and blocks until the queries show that.
    /// The ledger books the snow that returns as added, and the snow that goes as lost.
    pub fn undo(mut self, frame: &mut Frame, snow: &mut Snow) -> Result<()> {
        snow.come_to_rest(frame, Pace::Paused)?;
        self.end(frame, snow);
        let present: Vec<_> = self.tiles.keys().map(|&tile| read_tile(frame, snow, tile)).collect();
        let mut gained = 0;
        for ((tile, TileReading { is_included, before, after }), now) in self.tiles.into_iter().zip(present) {
            let Some((after, now)) = after.zip(now) else { continue };
            let [before, after, now] = [frame.arrived(before)?, frame.arrived(after)?, frame.arrived(now)?];
            let cells = Grid::tile_cells(tile.into());
            let wanted = cells.squares().map(place_in_tile).map(|index| {
                let [before, after, now] = [before[index], after[index], now[index]];
                let has_changed = is_included[index] && (before.mass, before.depth) != (after.mass, after.depth);
                let wanted = has_changed.then(|| taken_back(before, after, now))?;
                gained += i128::from(wanted.mass) - i128::from(now.mass);
                Some(wanted)
            });
            snow.editor.rewrite(cells, &wanted.collect::<Vec<_>>());
        }
        let mut onto_caps = 0;
        for cap in self.caps {
            onto_caps += cap.give_back(frame, &snow.pages, &mut snow.editor.caps)?;
        }
        snow.finish_edits(frame)?;
        for (carrier, load) in self.loads {
            require!(snow.editor.carriers.check(carrier).is_ok(), "the change belongs to another field of snow");
            let held = std::mem::replace(&mut snow.editor.carriers.get_mut(carrier).load, load);
            gained += i128::from(load.mass) - i128::from(held.mass);
        }
        snow.totals.caps.arrived += onto_caps;
        *if gained > 0 { &mut snow.totals.added } else { &mut snow.totals.lost } += gained.unsigned_abs();
        Ok(())
    }
}

fn read_tile(frame: &mut Frame, snow: &Snow, tile: [i32; 2]) -> Option<Readback<Vec<Cell>>> {
    let pool_tile = Some(snow.pages.table.pool_tile(tile.into())).filter(|&pool_tile| pool_tile != NULL_TILE)?;
    let first = pool_tile as usize * TILE_LEN;
    Some(frame.read_back(&snow.pools.cells, first..first + TILE_LEN).then(<[Cell]>::to_vec))
}

/// Returns a cell's snow without the difference between two earlier states of it.
fn taken_back(before: Cell, after: Cell, now: Cell) -> Parcel {
    if (now.mass, now.depth) == (after.mass, after.depth) {
        return Parcel { mass: before.mass, depth: before.depth };
    }
    let without = |part: fn(Cell) -> u32| i64::from(part(now)) + i64::from(part(before)) - i64::from(part(after));
    let mass = without(|cell| cell.mass).clamp(0, firn_shaders::passes::MAX_MASS.into());
    let min_depth = (mass as u64).div_ceil(ICE_DENSITY.into()) as i64;
    let depth = without(|cell| cell.depth).min(mass / MIN_DENSITY).max(min_depth);
    Parcel { mass: mass as u32, depth: (depth as u32).min(firn_shaders::passes::MAX_DEPTH) }
}
