//! Version 1 of the saved world, and its migration. Nothing here may change with the engine.
//!
//! It held the GPU's structs as they then were, so here they are only rows of 32-bit words.

use std::io::Read;
use std::time::SystemTime;

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::Save;
use crate::snow::{Amount, Columns, MassBound, StoredField, StoredLog, StoredSpot, StoredStep, StoredTotals};
use crate::world::spill::{History, PackedSnow, SpilledChunk};

const CELLS_ACROSS: usize = 320;
const TILE_ACROSS: usize = 16;
const MAX_CHUNK_BYTES: u64 = 260 << 20;

#[derive(Deserialize)]
pub struct Saved {
    pub notes: String,
    log: Log,
    /// Mass and depth.
    scoops: Vec<[u64; 2]>,
    chunks: Vec<Chunk>,
}

#[derive(Deserialize)]
struct Log {
    first: u64,
    steps: Vec<Step>,
    falling: (u32, u32),
    /// No cell of any chunk, heaps included, holds more than this at the log's end.
    heaviest: u64,
    fallen_um: u64,
    /// Depth and frost.
    coat: [f32; 2],
    nanoseconds: u64,
    storm: (Option<[f32; 2]>, u64),
}

#[derive(Deserialize)]
struct Step {
    forcing: [u32; 24],
    icing: [u32; 9],
    hours: f32,
    to_sun: Option<[f32; 3]>,
    heading: Option<[f32; 2]>,
    stands_alone: bool,
}

#[derive(Deserialize)]
struct Chunk {
    key: [i32; 2],
    place: u64,
    fallen_um: u64,
    /// gzip of five 128-bit totals, four words for each cell, four more for each cell's surface,
    /// and nine for each point of the caps. Cells lie tile after tile. All is little-endian.
    packed: Vec<u8>,
}

impl Saved {
    pub fn migrated(self) -> Result<Save, String> {
        let Log { first, steps, falling, heaviest, fallen_um, coat: [coat_m, coat_frost], nanoseconds, storm } =
            self.log;
        let steps = steps.iter().map(Step::migrated).collect();
        let log = StoredLog {
            first,
            start: first,
            steps,
            falling,
            heaviest,
            fallen_um,
            coat_m,
            coat_frost,
            nanoseconds,
            storm,
        };
        let chunk = |&Chunk { key, place, fallen_um, ref packed }: &Chunk| {
            let (field, heaviest_cell) = migrate_field(packed).ok_or("it is damaged: a chunk's snow is cut short")?;
            let packed = field.packed();
            let heaviest = MassBound::new(heaviest_cell, place);
            Ok((
                key,
                SpilledChunk {
                    history: History { place, fallen_um, buried_at_um: None },
                    heaviest,
                    snow: PackedSnow::new(move || packed),
                },
            ))
        };
        // A chunk from before the log's first step was bare, just as one that had never been seen.
        let chunks =
            self.chunks.iter().filter(|chunk| chunk.place >= first).map(chunk).collect::<Result<_, String>>()?;
        let scoops = self.scoops.into_iter().map(|[mass, depth]| Amount { mass, depth }).collect();
        Ok(Save { notes: self.notes, setup: String::new(), saved_at: SystemTime::now(), log, scoops, chunks })
    }
}

impl Step {
    fn migrated(&self) -> StoredStep {
        let (forcing, icing) = (&self.forcing, &self.icing);
        StoredStep {
            count: 1,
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

/// Returns a chunk's snow and the mass of its heaviest cell, or `None` if it is damaged.
fn migrate_field(packed: &[u8]) -> Option<(StoredField, u32)> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).take(MAX_CHUNK_BYTES).read_to_end(&mut bytes).ok()?;
    let (totals, rest) = bytes.split_first_chunk::<80>()?;
    let [start, fallen, added, melted, lost] =
        std::array::from_fn(|index| u128::from_le_bytes(totals.as_chunks().0[index]));
    let words: Vec<u32> = rest.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (cells, rest) = words.split_at_checked(CELLS_ACROSS * CELLS_ACROSS * 4)?;
    let (surfaces, cap_points) = rest.split_at_checked(cells.len())?;

    let cell_at = |index: usize| {
        let (x, z) = (index % CELLS_ACROSS, index / CELLS_ACROSS);
        let tile = z / TILE_ACROSS * (CELLS_ACROSS / TILE_ACROSS) + x / TILE_ACROSS;
        let first_word = (tile * TILE_ACROSS * TILE_ACROSS + z % TILE_ACROSS * TILE_ACROSS + x % TILE_ACROSS) * 4;
        migrate_spot(&cells[first_word..], &surfaces[first_word..], 0)
    };
    let field = StoredField {
        cells_across: [CELLS_ACROSS as u32; 2],
        totals: StoredTotals { start, fallen, added, melted, lost },
        cells: Columns::of((0..CELLS_ACROSS * CELLS_ACROSS).map(cell_at)),
        cap_points: Columns::of(cap_points.chunks_exact(9).map(|point| migrate_spot(point, &point[4..], point[8]))),
        cap_shapes: Vec::new(),
    };
    Some((field, cells.iter().step_by(4).copied().max()?))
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
    }
}
