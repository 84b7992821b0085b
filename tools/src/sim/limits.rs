//! Range checks that name the key at fault.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

const FURTHEST_M: f32 = 1000.0;

pub fn within(key: &str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Result<()> {
    let value = value.into();
    // Keys are read as 32-bit, so one that is written at a limit may land a hair beyond it.
    let [least, most] = [*range.start() as f32, *range.end() as f32];
    ensure!(
        (least..=most).contains(&(value as f32)),
        "`{key}` is {}, but must be from {least} to {most}",
        value as f32
    );
    Ok(())
}

pub fn near(key: &str, coordinates: &[f32]) -> Result<()> {
    coordinates.iter().try_for_each(|&metres| within(key, metres, (-FURTHEST_M).into()..=FURTHEST_M.into()))
}
