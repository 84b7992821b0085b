//! A yard's depths, at any point of it.

use glam::{FloatExt, Vec2};

use crate::messages::{BARE, DugYard, YARD_POINTS};

/// A square grid of depths, in rows from the north.
pub struct DepthGrid {
    points: usize,
    depths_cm: Vec<f32>,
}

impl DepthGrid {
    pub fn of(yard: &DugYard) -> Self {
        let mut depths_cm: Vec<_> = yard.depths.bytes().map(|letter| f32::from(letter.saturating_sub(BARE))).collect();
        depths_cm.resize(YARD_POINTS.pow(2), 0.0);
        Self { points: YARD_POINTS, depths_cm }
    }

    /// Returns it with twice the points each way. Each new point lies between old ones, so corners are rounded off.
    pub fn subdivided(&self) -> Self {
        let points = self.points * 2;
        let spot = |index: usize| (Vec2::new((index % points) as f32, (index / points) as f32) + 0.5) / points as f32;
        Self { points, depths_cm: (0..points.pow(2)).map(|index| self.cm_at(spot(index))).collect() }
    }

    /// `spot` is in shares of the yard.
    pub fn cm_at(&self, spot: Vec2) -> f32 {
        let at = (spot * self.points as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(self.points as f32 - 1.001));
        let first = at.y as usize * self.points + at.x as usize;
        let row = |first: usize| self.depths_cm[first].lerp(self.depths_cm[first + 1], at.x.fract());
        row(first).lerp(row(first + self.points), at.y.fract())
    }
}
