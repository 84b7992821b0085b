//! Version 1 of the saved world, and its migration. Nothing here may change with the engine.
//!
//! It held the GPU's structs as they then were, so here they are only rows of 32-bit words.

use std::io::Read;

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::SaveContents;
use super::field::{
    PageRecord, StoredCarrier, StoredClock, StoredField, StoredLog, StoredSettings, StoredStep, StoredTotals,
};
use super::page::{Columns, StoredPage, StoredSpot};
use crate::files::Packing;

pub const PACKING: Packing = Packing { magic: b"FIRNWRLD", what: "a saved world", version: 1, max_megabytes: 2048 };
const SETTINGS: StoredSettings = StoredSettings {
    bounds_m: None,
    cell_m: 0.1,
    mesh_stride: 1,
    limit_m: 0.5,
    drifting: true,
    drift_limit_m: None,
    lag_ticks: 12,
};
/// The deepest track could take this many mg/m² as it filled.
const MAX_TRACK_FILL: u64 = 50_000_000;
const CELLS_ACROSS: usize = 320;
const TILE_ACROSS: usize = 16;
const MAX_CHUNK_BYTES: u64 = 260 << 20;

#[derive(Deserialize)]
pub struct V1World {
    pub notes: String,
    log: V1Log,
    /// Each scoop's mass and depth.
    scoops: Vec<[u64; 2]>,
    chunks: Vec<V1Chunk>,
}

#[derive(Deserialize)]
struct V1Log {
    first: u64,
    steps: Vec<V1Step>,
    falling: (u32, u32),
    /// No cell of any chunk, heaps included, holds more than this at the log's end.
    heaviest: u64,
    fallen_um: u64,
    /// The coat's depth and frost.
    coat: [f32; 2],
    nanoseconds: u64,
    storm: (Option<[f32; 2]>, u64),
}

#[derive(Deserialize)]
struct V1Step {
    forcing: [u32; 24],
    icing: [u32; 9],
    hours: f32,
    to_sun: Option<[f32; 3]>,
    heading: Option<[f32; 2]>,
    stands_alone: bool,
}

#[derive(Deserialize)]
struct V1Chunk {
    key: [i32; 2],
    place: u64,
    fallen_um: u64,
    /// This is gzip of five 128-bit totals, four words for each cell, four more for each cell's surface,
    /// and nine for each point of the caps. Cells lie tile after tile. All is little-endian.
    packed: Vec<u8>,
}

impl V1World {
    pub fn migrated(self) -> Result<SaveContents<Vec<u8>>, String> {
        let V1Log { first, steps, falling, heaviest, fallen_um, coat: [coat_m, coat_frost], nanoseconds, storm } =
            self.log;
        let ground_is_set = !steps.is_empty();
        let clock = StoredClock { nanoseconds, heading: storm.0, ground_is_set, ..Default::default() };
        let steps = (1..).zip(&steps).map(|(number, step)| step.migrated(number)).collect();
        let log = StoredLog {
            first,
            start: first,
            steps,
            falling,
            heaviest,
            fallen_um,
            coat_m,
            coat_frost,
            ..Default::default()
        };

        let mut pages = Vec::new();
        let mut sums = [0u128; 5];
        // A chunk from before the log's first step was bare, just as one that had never been seen.
        for chunk in self.chunks.iter().filter(|chunk| chunk.place >= first) {
            let (record, page, totals) = chunk.migrated().ok_or("it is damaged: a chunk's snow is cut short")?;
            sums = std::array::from_fn(|term| sums[term].saturating_add(totals[term]));
            pages.push((record, page.packed()?));
        }
        let carried = self.scoops.iter().map(|&[mass, _]| u128::from(mass)).sum();
        let carriers =
            self.scoops.into_iter().map(|[mass, depth]| StoredCarrier { mass, depth, capacity: u64::MAX }).collect();
        let field = StoredField {
            cap_totals: Default::default(),
            hills: None,
            settings: SETTINGS,
            totals: one_ledger(sums, carried),
            carriers,
            even_melt: false,
            clock,
            log,
        };
        Ok(SaveContents { notes: self.notes, ..SaveContents::new(field, pages) })
    }
}

/// Each chunk had its own ledger, in which snow that a scoop took was lost and snow that one poured was
/// added. In one ledger those cancel, but for what came from or went to chunks that were not kept.
fn one_ledger([start, fallen, poured, melted, taken]: [u128; 5], carried: u128) -> StoredTotals {
    let accounted_for = poured.saturating_add(carried);
    let added = accounted_for.saturating_sub(taken);
    StoredTotals { start, fallen, added, melted, lost: taken.saturating_sub(accounted_for), ..StoredTotals::default() }
}

impl V1Step {
    fn migrated(&self, number: u64) -> StoredStep {
        let forcing = &self.forcing;
        let icing = &self.icing;
        StoredStep {
            count: 1,
            number,
            hours: self.hours,
            stands_alone: self.stands_alone,
            to_sun: self.to_sun,
            heading: self.heading,
            plaster: [forcing[0] as i32, forcing[1] as i32],
            laid_um: forcing[2],
            snow_um: forcing[3],
            sleet_mg: forcing[4],
            rain_um: forcing[5],
            windiness: forcing[6],
            melt_mg: [forcing[8], forcing[9]],
            settling: forcing[10],
            densest: forcing[11],
            warmth_set: forcing[12] as i32,
            warmth_goal: forcing[13] as i32,
            warmth_lag: forcing[14],
            chillable: forcing[15] as i32,
            chill_left: forcing[16],
            runoff: forcing[17],
            drying_um: [forcing[18], forcing[19]],
            rime: forcing[20],
            defrost: [forcing[21], forcing[22]],
            refreeze: forcing[23],
            level_to_sun: [icing[0] as i32, icing[1] as i32],
            icicle_growth_um: [icing[2], icing[3], icing[4]],
            icicle_thaw_um: [icing[5], icing[6]],
            heated_melt_mg: icing[7],
        }
    }
}

impl V1Chunk {
    /// Returns its record, its snow and its ledger's totals, or `None` if it is damaged.
    fn migrated(&self) -> Option<(PageRecord, StoredPage, [u128; 5])> {
        let mut bytes = Vec::new();
        GzDecoder::new(&self.packed[..]).take(MAX_CHUNK_BYTES).read_to_end(&mut bytes).ok()?;
        let (totals, rest) = bytes.split_first_chunk::<80>()?;
        let totals = std::array::from_fn(|index| u128::from_le_bytes(totals.as_chunks().0[index]));
        let words: Vec<u32> = rest.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (cells, rest) = words.split_at_checked(CELLS_ACROSS * CELLS_ACROSS * 4)?;
        let (surfaces, cap_points) = rest.split_at_checked(cells.len())?;

        let cell_at = |index: usize| {
            let (x, z) = (index % CELLS_ACROSS, index / CELLS_ACROSS);
            let tile = z / TILE_ACROSS * (CELLS_ACROSS / TILE_ACROSS) + x / TILE_ACROSS;
            let first_word = (tile * TILE_ACROSS * TILE_ACROSS + z % TILE_ACROSS * TILE_ACROSS + x % TILE_ACROSS) * 4;
            migrate_spot(&cells[first_word..], &surfaces[first_word..], 0)
        };
        let page = StoredPage {
            cells: Columns::of((0..CELLS_ACROSS * CELLS_ACROSS).map(cell_at)),
            cap_points: Columns::of(cap_points.chunks_exact(9).map(|point| migrate_spot(point, &point[4..], point[8]))),
            cap_shapes: Vec::new(),
            cap_loads: None,
        };
        let masses = cells.iter().step_by(4).copied();
        let record = PageRecord {
            key: self.key,
            mass: masses.clone().map(u128::from).sum(),
            place: self.place,
            fallen_um: self.fallen_um,
            buried_at_um: None,
            mass_bound: u64::from(masses.max()?) + MAX_TRACK_FILL,
            bound_place: self.place,
        };
        Some((record, page, totals))
    }
}

/// The cell's fourth word only eased the picture, and is dropped.
fn migrate_spot(cell: &[u32], surface: &[u32], icicle_um: u32) -> StoredSpot {
    StoredSpot {
        mass_mg_per_m2: cell[0],
        depth_um: cell[1],
        loose_um: cell[2],
        warmth: surface[0] as i16,
        frost: (surface[0] >> 16) as u16,
        water_um: surface[1] as u16,
        slush: (surface[1] >> 16) as u16,
        rut_um: surface[2],
        prints: surface[3],
        icicle_um,
        cornice_um: 0,
        crust_mg_per_m2: if surface[1] >> 16 > 0 { cell[0] } else { 0 },
    }
}
