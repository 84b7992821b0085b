//! A rectangle of integers, and the blurs that shares are made with. They are exact, so a cell's
//! result does not depend on which rectangle it was worked out in.

use std::ops::Index;

use bytemuck::Pod;
use glam::IVec2;

use crate::math::Rect;
use crate::snow::grid::TileMap;

/// Fractions of a cell count up to this.
const PARTS: usize = 256;

#[derive(Clone)]
pub struct Plane {
    area: Rect,
    values: Vec<i32>,
}

impl Plane {
    pub fn new(area: Rect, mut value: impl FnMut(IVec2) -> i32) -> Self {
        let mut values = Vec::with_capacity(area.area());
        for z in area.min.y..area.max.y {
            values.extend((area.min.x..area.max.x).map(|x| value(IVec2::new(x, z))));
        }
        Self { area, values }
    }

    /// Makes a plane of one value for each cell of a part of a map.
    pub fn of_map<T: Pod>(map: &TileMap<T>, area: Rect, value: impl Fn(T) -> i32) -> Self {
        let mut values = Vec::with_capacity(area.area());
        map.rows(area).for_each(|row| values.extend(row.iter().map(|&cell| value(cell))));
        Self { area, values }
    }

    pub fn mapped(&self, value: impl Fn(i32) -> i32) -> Self {
        Self { area: self.area, values: self.values.iter().map(|&own| value(own)).collect() }
    }

    pub fn is_level(&self) -> bool {
        is_level(&self.values, 1)
    }

    /// Returns the bits that any of its values has.
    pub fn any_bits(&self) -> u32 {
        self.values.iter().fold(0, |bits, &value| bits | value as u32)
    }

    /// Takes the mean over a square `width` cells wide, along x and then z. It stops wherever a cell is
    /// not `joined` to the next along that axis.
    pub fn averaged(mut self, width: f64, joined: impl Fn(IVec2, usize) -> bool) -> Self {
        if self.is_level() {
            return self;
        }
        let reach = ((width / 2.0 - 0.5).max(0.0) * PARTS as f64) as usize;
        let area = self.area;
        let mut sums = Vec::new();
        for (axis, stride) in [1, area.size().x as usize].into_iter().enumerate() {
            let along = IVec2::AXES[axis];
            let aside = IVec2::AXES[1 - axis];
            let length = area.size()[axis];
            for first in (0..area.size()[1 - axis]).map(|line| area.min + aside * line) {
                let mut start = 0;
                for end in (0..length).filter(|&index| index + 1 == length || !joined(first + along * index, axis)) {
                    let [from, to] = [start, end].map(|index| area.index_of(first + along * index));
                    average_run(&mut self.values[from..=to], stride, reach, &mut sums);
                    start = end + 1;
                }
            }
        }
        self
    }

    /// Each value becomes the least of any other plus `straight` or `diagonal` for each step to it.
    pub fn spread(mut self, straight: i32, diagonal: i32) -> Self {
        if self.is_level() {
            return self;
        }
        let behind = [
            (IVec2::NEG_X, straight),
            (IVec2::NEG_Y, straight),
            (IVec2::NEG_ONE, diagonal),
            (IVec2::new(1, -1), diagonal),
        ];
        let area = self.area;
        let len = self.values.len();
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
}

fn is_level(values: &[i32], stride: usize) -> bool {
    values.iter().step_by(stride).all(|&value| value == values[0])
}

/// Blurs every `stride`th value, over `reach` parts of a cell to either side. `sums` is room to work in.
fn average_run(values: &mut [i32], stride: usize, reach: usize, sums: &mut Vec<i64>) {
    if is_level(values, stride) {
        return;
    }
    sums.clear();
    sums.push(0);
    sums.extend(values.iter().step_by(stride).scan(0, |sum, &value| {
        *sum += i64::from(value);
        Some(*sum)
    }));
    let length = sums.len() - 1;
    let sum_to = |parts: usize| {
        let whole = parts / PARTS;
        let part = parts % PARTS;
        sums[whole] * (PARTS - part) as i64 + sums[(whole + 1).min(length)] * part as i64
    };
    for (index, value) in values.iter_mut().step_by(stride).enumerate() {
        let (from, to) = ((index * PARTS).saturating_sub(reach), ((index + 1) * PARTS + reach).min(length * PARTS));
        // Below 2⁵³ this truncates as integers do, and many processors divide floats faster.
        *value = ((sum_to(to) - sum_to(from)) as f64 / (to - from) as f64) as i32;
    }
}

impl Index<IVec2> for Plane {
    type Output = i32;

    #[inline]
    fn index(&self, cell: IVec2) -> &i32 {
        &self.values[self.area.index_of(cell)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blur_shares_out_parts_of_cells_and_stops_at_a_wall() {
        for axis in 0..2 {
            let area = Rect { min: IVec2::splat(-2), max: IVec2::splat(4) };
            let ridge = Plane::new(area, |cell| if cell[axis] == 0 { 800 } else { 0 });
            let across = |plane: Plane| (-2..4).map(|index| plane[IVec2::AXES[axis] * index]).collect::<Vec<_>>();
            assert_eq!(across(ridge.clone().averaged(2.0, |_, _| true)), [0, 200, 400, 200, 0, 0]);
            let walled = ridge.averaged(2.0, |cell, way| way != axis || cell[axis] != 0);
            assert_eq!(across(walled), [0, 200, 533, 0, 0, 0]);
        }
    }
}
