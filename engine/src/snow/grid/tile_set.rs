//! A set of pool tiles, with a bit for each. Neighbours in a row are neighbours in the pool, so most work goes by runs.

use std::ops::Range;

use firn_shaders::passes::{TileWord, WORD_TILES};

/// The number of tiles in each of a set's words.
pub const WORD_LEN: usize = WORD_TILES as usize;
/// Most of a large field's words are 0, and are passed over this many at a time.
const LINE_WORDS: usize = 8;
const USUAL_WORDS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct TileSet(Vec<u32>);

impl TileSet {
    /// Makes an empty set. Sets that are combined must be of pools of one length.
    pub fn new(pool_len: usize) -> Self {
        Self(vec![0; pool_len.div_ceil(WORD_LEN)])
    }

    pub fn of_words(words: Vec<u32>) -> Self {
        Self(words)
    }

    pub fn words(&self) -> &[u32] {
        &self.0
    }

    #[inline]
    pub fn insert(&mut self, tile: u32) {
        self.0[tile as usize / WORD_LEN] |= 1 << (tile % WORD_TILES);
    }

    #[inline]
    pub fn remove(&mut self, tile: u32) {
        self.0[tile as usize / WORD_LEN] &= !(1 << (tile % WORD_TILES));
    }

    #[inline]
    pub fn contains(&self, tile: u32) -> bool {
        self.0[tile as usize / WORD_LEN] >> (tile % WORD_TILES) & 1 != 0
    }

    #[inline]
    pub fn insert_run(&mut self, run: Range<u32>) {
        for (word, bits) in words_of_run(run) {
            self.insert_word(word, bits);
        }
    }

    #[inline]
    pub fn insert_word(&mut self, word: usize, bits: u32) {
        self.0[word] |= bits;
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.used_words().map(|(_, bits)| bits.count_ones() as usize).sum()
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, |own, others| own | others);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |own, others| own & !others);
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, others)| own & others).collect())
    }

    /// Lists its tiles in order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.used_words().flat_map(|(first, bits)| set_bits(bits).map(move |bit| first + bit))
    }

    /// Returns it as `tile_list.glsl` reads it.
    pub fn listed(&self) -> Vec<TileWord> {
        self.listed_beside(self)
    }

    /// Works as [`Self::listed`], but gives a word for each that a larger set has, even where its own is 0.
    pub fn listed_beside(&self, larger: &Self) -> Vec<TileWord> {
        let mut listed = Vec::with_capacity(larger.0.len().min(USUAL_WORDS));
        let mut before = 0;
        larger.used_words().for_each(|(first, _)| {
            let bits = self.0[first as usize / WORD_LEN];
            listed.push(TileWord { first, bits, before });
            before += bits.count_ones();
        });
        listed
    }

    /// Lists the words that are not 0, each after its first tile.
    fn used_words(&self) -> impl Iterator<Item = (u32, u32)> {
        let lines = self.0.chunks(LINE_WORDS).enumerate().filter(|(_, line)| **line != [0; LINE_WORDS]);
        let words = lines.flat_map(|(index, line)| (index * LINE_WORDS..).zip(line));
        words.filter(|(_, bits)| **bits != 0).map(|(word, &bits)| (word as u32 * WORD_TILES, bits))
    }

    fn combine(&mut self, other: &Self, rule: impl Fn(u32, u32) -> u32) {
        for (own, &others) in self.0.iter_mut().zip(&other.0) {
            *own = rule(*own, others);
        }
    }
}

/// Splits a run of pool tiles into the index and the bits of each word that it lies in.
#[inline]
pub fn words_of_run(Range { mut start, end }: Range<u32>) -> impl Iterator<Item = (usize, u32)> {
    std::iter::from_fn(move || {
        let first = Some(start).filter(|&first| first < end)?;
        let count = (end - first).min(WORD_TILES - first % WORD_TILES);
        start += count;
        Some((first as usize / WORD_LEN, u32::MAX >> (WORD_TILES - count) << (first % WORD_TILES)))
    })
}

/// Lists the places of a word's set bits, lowest first.
#[inline]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_holds_what_an_ordered_set_does() {
        let mut rng = fastrand::Rng::with_seed(22);
        for _ in 0..200 {
            let [(mut first, mut expected), (second, other)] = [(); 2].map(|()| {
                let mut set = TileSet::new(400);
                let mut plain = BTreeSet::new();
                for _ in 0..rng.usize(..6) {
                    let start = rng.u32(..400);
                    let run = start..rng.u32(start..=400).min(start + [1, 5, 64, 200][rng.usize(..4)]);
                    set.insert_run(run.clone());
                    plain.extend(run);
                }
                (set, plain)
            });
            assert!(first.intersection(&second).iter().eq(expected.intersection(&other).copied()));
            if rng.bool() {
                first.add(&second);
                expected = &expected | &other;
            } else {
                first.subtract(&second);
                expected = &expected - &other;
            }
            assert!(first.iter().eq(expected.iter().copied()));
            assert!((0..400).all(|tile| first.contains(tile) == expected.contains(&tile)));
            let ranked = |word: TileWord| set_bits(word.bits).map(move |bit| word.first + bit).zip(word.before..);
            assert!(first.listed().into_iter().flat_map(ranked).eq(expected.iter().copied().zip(0..)));
            assert_eq!(first.len(), expected.len());
        }
    }
}
