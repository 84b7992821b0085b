//! A rectangle of integers, and the blurs that shares are made with. They are exact, so a cell's
//! result does not depend on which rectangle it was worked out in.

use std::ops::Index;

use glam::IVec2;

use crate::math::Rect;

/// Fractions of a cell count up to this.
const PARTS: i64 = 256;

#[derive(Clone)]
pub struct Plane {
    area: Rect,
    values: Vec<i32>,
}

impl Plane {
    pub fn new(area: Rect, value: impl FnMut(IVec2) -> i32) -> Self {
        Self { area, values: area.squares().map(value).collect() }
    }

    /// The mean over a square `width` cells wide, along x and then z. It stops wherever a cell is
    /// not `joined` to the next along that axis.
    pub fn averaged(mut self, width: f64, joined: impl Fn(IVec2, usize) -> bool) -> Self {
        if self.values.iter().all(|&value| value == self.values[0]) {
            return self;
        }
        let reach = ((width / 2.0 - 0.5).max(0.0) * PARTS as f64) as i64;
        let (area, mut run, mut sums) = (self.area, Vec::new(), Vec::new());
        for axis in 0..2 {
            let (along, aside) = (IVec2::AXES[axis], IVec2::AXES[1 - axis]);
            for line in 0..area.size()[1 - axis] {
                for nth in 0..area.size()[axis] {
                    let cell = area.min + aside * line + along * nth;
                    run.push(area.index_of(cell));
                    if nth + 1 == area.size()[axis] || !joined(cell, axis) {
                        self.average_run(&run, reach, &mut sums);
                        run.clear();
                    }
                }
            }
        }
        self
    }

    /// Each value becomes the least of any other plus `straight` or `diagonal` for each step to it.
    pub fn spread(mut self, straight: i32, diagonal: i32) -> Self {
        let behind = [
            (IVec2::NEG_X, straight),
            (IVec2::NEG_Y, straight),
            (IVec2::NEG_ONE, diagonal),
            (IVec2::new(1, -1), diagonal),
        ];
        let (area, len) = (self.area, self.values.len());
        for (way, index) in (0..len).map(|index| (1, index)).chain((0..len).rev().map(|index| (-1, index))) {
            let cell = area.square_at(index);
            for (other, cost) in behind.map(|(offset, cost)| (cell + offset * way, cost)) {
                if area.contains(other) {
                    self.values[index] = self.values[index].min(self[other] + cost);
                }
            }
        }
        self
    }

    fn average_run(&mut self, run: &[usize], reach: i64, sums: &mut Vec<i64>) {
        sums.clear();
        sums.push(0);
        for &index in run {
            sums.push(sums[sums.len() - 1] + i64::from(self.values[index]));
        }
        let sum_to = |parts: i64| {
            let whole = (parts / PARTS) as usize;
            sums[whole] * PARTS + (sums[(whole + 1).min(run.len())] - sums[whole]) * (parts % PARTS)
        };
        for (nth, &index) in (0..).zip(run) {
            let (from, to) = ((nth * PARTS - reach).max(0), ((nth + 1) * PARTS + reach).min(run.len() as i64 * PARTS));
            self.values[index] = ((sum_to(to) - sum_to(from)) / (to - from)) as i32;
        }
    }
}

impl Index<IVec2> for Plane {
    type Output = i32;

    fn index(&self, cell: IVec2) -> &i32 {
        &self.values[self.area.index_of(cell)]
    }
}
