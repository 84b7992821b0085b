//! Range checks that name the key at fault.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

const MAX_DISTANCE_M: f32 = 100_000.0;
const MAX_NAME_BYTES: usize = 100;

pub fn within(key: &str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Result<()> {
    let value = value.into();
    // Keys are read as 32-bit, so one that is written at a limit may land a hair beyond it.
    let [min, max] = [*range.start() as f32, *range.end() as f32];
    ensure!((min..=max).contains(&(value as f32)), "`{key}` is {}, but must be from {min} to {max}", value as f32);
    Ok(())
}

pub fn near(key: &str, coordinates: &[f32]) -> Result<()> {
    coordinates.iter().try_for_each(|&metres| within(key, metres, (-MAX_DISTANCE_M).into()..=MAX_DISTANCE_M.into()))
}

/// Checks a name that files are to be named after.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    ensure!(
        is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()),
        "`name` is {name:?}, but must be 1 to {MAX_NAME_BYTES} letters, digits, - and _"
    );
    Ok(())
}
