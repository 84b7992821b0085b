//! The summary of every pool tile.

use std::ops::{Index, IndexMut};

use crate::snow::grid::{TileSet, WORD_LEN, set_bits};
use crate::snow::state::TileSummary;

/// The summaries of the tiles in one word of a [`TileSet`].
type Block = Box<[TileSummary; WORD_LEN]>;

/// Indexing it by a pool tile gives that tile's summary.
pub struct Summaries(Vec<Block>);

/// The new summaries of a set of tiles. A worker lays them out, so that a step of weather costs the frame thread no copying.
#[derive(Default)]
pub struct FreshSummaries {
    /// There is one for each of the set's words that has all its tiles.
    whole: Vec<Block>,
    /// These are of the tiles in the other words.
    scattered: Vec<TileSummary>,
}

impl Summaries {
    pub fn new(pool_len: usize) -> Self {
        Self(vec![Block::default(); pool_len.div_ceil(WORD_LEN)])
    }

    pub fn iter(&self) -> impl Iterator<Item = &TileSummary> {
        self.0.iter().flat_map(|block| block.iter())
    }

    /// Takes in the summaries of a set of tiles. `fresh` is left with memory that is of no more use.
    pub fn update(&mut self, tiles: &TileSet, fresh: &mut FreshSummaries) {
        let mut whole = fresh.whole.iter_mut();
        let mut scattered = fresh.scattered.iter();
        for (block, &bits) in self.0.iter_mut().zip(tiles.words()).filter(|(_, bits)| **bits != 0) {
            match (bits == u32::MAX).then(|| whole.next()).flatten() {
                Some(fresh) => std::mem::swap(block, fresh),
                None => {
                    for (bit, &summary) in set_bits(bits).zip(&mut scattered) {
                        block[bit as usize] = summary;
                    }
                }
            }
        }
    }
}

impl FreshSummaries {
    /// `summaries` has one for each of `tiles`, in order.
    pub fn new(tiles: &TileSet, mut summaries: impl Iterator<Item = TileSummary>) -> Self {
        let mut fresh = Self::default();
        for &bits in tiles.words() {
            if bits == u32::MAX {
                fresh.whole.push(Box::new(std::array::from_fn(|_| summaries.next().unwrap_or_default())));
            } else {
                fresh.scattered.extend(summaries.by_ref().take(bits.count_ones() as usize));
            }
        }
        fresh
    }
}

impl Index<usize> for Summaries {
    type Output = TileSummary;

    #[inline]
    fn index(&self, pool_tile: usize) -> &TileSummary {
        &self.0[pool_tile / WORD_LEN][pool_tile % WORD_LEN]
    }
}

impl IndexMut<usize> for Summaries {
    fn index_mut(&mut self, pool_tile: usize) -> &mut TileSummary {
        &mut self.0[pool_tile / WORD_LEN][pool_tile % WORD_LEN]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tile_has_its_latest_summary_whether_that_came_in_a_block_or_alone() {
        let mut rng = fastrand::Rng::with_seed(22);
        let mut summaries = Summaries::new(300);
        let mut expected = [0; 300];
        for round in 1..100 {
            let mut tiles = TileSet::new(300);
            for _ in 0..3 {
                let start = rng.u32(..300);
                tiles.insert_run(start..(start + [2, 20, 100][rng.usize(..3)]).min(300));
            }
            let mass_of = |tile: u32| round * 1000 + u64::from(tile);
            let fresh = tiles.iter().map(|tile| TileSummary { mass: mass_of(tile), ..TileSummary::default() });
            summaries.update(&tiles, &mut FreshSummaries::new(&tiles, fresh));
            for tile in tiles.iter() {
                expected[tile as usize] = mass_of(tile);
            }
            assert!((0..300).map(|tile| summaries[tile].mass).eq(expected), "round {round}");
        }
    }
}
