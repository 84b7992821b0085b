//! Finding who is near a spot, at a cost that does not grow with the crowd.

use glam::{IVec2, Vec2};

/// The grid wraps around after this many squares each way.
const SQUARES_ACROSS: i32 = 64;

/// Spots, by the square that each was in when it was added. They are numbered in that order.
pub struct SpotGrid {
    square_m: f32,
    /// The latest spot in each square.
    latest: Vec<Option<u32>>,
    /// For each spot, the one before it in its square.
    earlier: Vec<Option<u32>>,
}

impl SpotGrid {
    pub fn new(square_m: f32) -> Self {
        Self { square_m, latest: vec![None; SQUARES_ACROSS.pow(2) as usize], earlier: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.latest.fill(None);
        self.earlier.clear();
    }

    pub fn add(&mut self, spot: Vec2) {
        let square = index_of(self.square_under(spot));
        self.earlier.push(self.latest[square].replace(self.earlier.len() as u32));
    }

    /// Lists the numbers of all the spots within a square's width of this one, and of some others.
    pub fn around(&self, spot: Vec2) -> impl Iterator<Item = usize> {
        let middle = self.square_under(spot);
        let squares = (0..9).map(move |place| index_of(middle + IVec2::new(place % 3, place / 3) - 1));
        let chain = |square: usize| std::iter::successors(self.latest[square], |&number| self.earlier[number as usize]);
        squares.flat_map(chain).map(|number| number as usize)
    }

    fn square_under(&self, spot: Vec2) -> IVec2 {
        (spot / self.square_m).floor().as_ivec2()
    }
}

fn index_of(square: IVec2) -> usize {
    let wrapped = square & (SQUARES_ACROSS - 1);
    (wrapped.y * SQUARES_ACROSS + wrapped.x) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_lists_every_near_spot_once_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(22);
        let spots: Vec<_> = (0..2000).map(|_| Vec2::new(rng.f32(), rng.f32()) * 200.0 - 100.0).collect();
        let mut grid = SpotGrid::new(2.0);
        grid.add(Vec2::ZERO);
        grid.clear();
        for &spot in &spots {
            grid.add(spot);
        }
        for &spot in &spots {
            let is_near = |&number: &usize| spots[number].distance(spot) < 2.0;
            let mut listed: Vec<_> = grid.around(spot).collect();
            assert!(listed.len() < 30, "{}", listed.len());
            listed.retain(is_near);
            listed.sort_unstable();
            assert_eq!(listed, (0..spots.len()).filter(is_near).collect::<Vec<_>>());
        }
    }
}
