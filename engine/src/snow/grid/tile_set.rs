//! A set of pool tiles, with a bit for each. Neighbours in a row are neighbours in the pool, so most work goes by runs.

use std::ops::Range;

/// The number of tiles in each of a set's words.
pub const WORD_TILES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct TileSet(Vec<u64>);

impl TileSet {
    /// Makes an empty set. Sets that are combined must be of pools of one length.
    pub fn new(pool_len: usize) -> Self {
        Self(vec![0; pool_len.div_ceil(WORD_TILES)])
    }

    pub fn of_words(words: Vec<u64>) -> Self {
        Self(words)
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline]
    pub fn insert(&mut self, tile: u32) {
        self.0[tile as usize / WORD_TILES] |= 1 << (tile % u64::BITS);
    }

    #[inline]
    pub fn remove(&mut self, tile: u32) {
        self.0[tile as usize / WORD_TILES] &= !(1 << (tile % u64::BITS));
    }

    #[inline]
    pub fn contains(&self, tile: u32) -> bool {
        self.0[tile as usize / WORD_TILES] >> (tile % u64::BITS) & 1 != 0
    }

    #[inline]
    pub fn insert_run(&mut self, Range { mut start, end }: Range<u32>) {
        while start < end {
            let shift = start % u64::BITS;
            let count = (end - start).min(u64::BITS - shift);
            self.0[start as usize / WORD_TILES] |= u64::MAX >> (u64::BITS - count) << shift;
            start += count;
        }
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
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

    /// Lists its tiles in order, as runs of neighbours. A run stops at the end of a word.
    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        let mut words = (0..).step_by(WORD_TILES).zip(&self.0).filter(|(_, word)| **word != 0);
        let mut first = 0;
        let mut bits = 0u64;
        std::iter::from_fn(move || {
            if bits == 0 {
                (first, bits) = words.next().map(|(first, &word)| (first, word))?;
            }
            let start = bits.trailing_zeros();
            let end = start + (bits >> start).trailing_ones();
            bits &= u64::MAX.unbounded_shl(end);
            Some(first + start..first + end)
        })
    }

    /// Lists its tiles in order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.runs().flatten()
    }

    /// Returns a function that gives the place of one of its tiles in [`Self::iter`].
    pub fn ranks(&self) -> impl Fn(u32) -> usize {
        let mut count = 0;
        let count_on = |word: &u64| {
            count += word.count_ones();
            count - word.count_ones()
        };
        let earlier: Vec<u32> = self.0.iter().map(count_on).collect();
        move |tile| {
            let word = tile as usize / WORD_TILES;
            (earlier[word] + (self.0[word] & !(u64::MAX << (tile % u64::BITS))).count_ones()) as usize
        }
    }

    fn combine(&mut self, other: &Self, rule: impl Fn(u64, u64) -> u64) {
        for (own, &others) in self.0.iter_mut().zip(&other.0) {
            *own = rule(*own, others);
        }
    }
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
            assert!(first.iter().map(first.ranks()).eq(0..expected.len()));
            assert_eq!(first.len(), expected.len());
        }
    }
}
