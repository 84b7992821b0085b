//! Rectangles of cells, tiles or pixels.

use glam::IVec2;

/// The grid squares from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn of_size(size: IVec2) -> Self {
        Self { min: IVec2::ZERO, max: size }
    }

    pub fn at(square: IVec2) -> Self {
        Self { min: square, max: square + 1 }
    }

    #[inline]
    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    #[inline]
    pub fn contains(self, square: IVec2) -> bool {
        square.cmpge(self.min).all() && square.cmplt(self.max).all()
    }

    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        let margin = IVec2::splat(margin);
        Self { min: self.min.saturating_sub(margin), max: self.max.saturating_add(margin) }
    }

    #[inline]
    pub fn within(self, limit: Self) -> Self {
        Self { min: self.min.max(limit.min), max: self.max.min(limit.max) }
    }

    /// Returns the least rectangle that holds both.
    pub fn with(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    /// Returns rectangles that do not overlap, and hold those of its squares that are not in `other`.
    pub fn without(self, other: Self) -> impl Iterator<Item = Self> {
        let both = Some(self.within(other)).filter(|both| !both.is_empty());
        let hole = both.unwrap_or(Self { min: self.min, max: self.min });
        let above = Self { max: self.max.with_y(hole.min.y), ..self };
        let below = Self { min: self.min.with_y(hole.max.y), ..self };
        let left = Self { min: self.min.with_y(hole.min.y), max: hole.max.with_x(hole.min.x) };
        let right = Self { min: hole.min.with_x(hole.max.x), max: self.max.with_y(hole.max.y) };
        [above, left, right, below].into_iter().filter(|part| !part.is_empty())
    }

    pub fn row(self, index: i32) -> Self {
        Self { min: self.min + IVec2::Y * index, max: self.max.with_y(self.min.y + index + 1) }
    }

    /// Returns the squares that this touches in a grid `factor` times coarser.
    #[inline]
    pub fn coarsened(self, factor: i32) -> Self {
        if self.is_empty() {
            return Self::of_size(IVec2::ZERO);
        }
        let factor = IVec2::splat(factor);
        Self { min: self.min.div_euclid(factor), max: (self.max - 1).div_euclid(factor) + 1 }
    }

    /// Returns the squares that this covers in a grid `factor` times finer.
    pub fn refined(self, factor: i32) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// Splits it in two across its longer side.
    pub fn halves(self) -> [Self; 2] {
        let axis = self.size().max_position();
        let mut first = self;
        let mut second = self;
        first.max[axis] = self.min[axis].midpoint(self.max[axis]);
        second.min[axis] = first.max[axis];
        [first, second]
    }

    /// Lists its squares, row by row.
    #[inline]
    pub fn squares(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// Returns where a square comes in [`Self::squares`].
    #[inline]
    pub fn index_of(self, square: IVec2) -> usize {
        let offset = square - self.min;
        offset.y as usize * self.size().x as usize + offset.x as usize
    }

    #[inline]
    pub fn square_at(self, index: usize) -> IVec2 {
        let width = self.size().x as usize;
        self.min + IVec2::new((index % width) as i32, (index / width) as i32)
    }
}
