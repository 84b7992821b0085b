//! The ESRI ASCII grid: a header of keys and values, and then the heights from the north.

use std::collections::HashMap;

use glam::{DVec2, IVec2};

use super::{Raster, Unit, metres_per_degree};
use crate::terrain::check_samples;

const KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
/// The format has no units. No land is surveyed as finely as this many metres, so a smaller cell is in degrees.
const FINEST_M: f64 = 0.02;

pub fn read(text: &str) -> Result<Raster, String> {
    let mut words = text.split_whitespace().peekable();
    let mut header = HashMap::new();
    while let Some(key) = words.peek().and_then(|word| KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word))) {
        let value = words.nth(1).unwrap_or_default();
        header.insert(key, number(value).ok_or_else(|| format!("`{key}` is {}, which is no number", quoted(value)))?);
    }
    if header.is_empty() {
        return Err("it is not an ESRI ASCII grid, a TIFF or a PNG, and its name does not end in .raw".into());
    }
    let count = |key: &str| {
        let count = header.get(key).filter(|count| count.fract() == 0.0);
        count.map(|&count| count as u64).ok_or_else(|| format!("its header needs a whole number for `{key}`"))
    };
    let [columns, rows] = [count("ncols")?, count("nrows")?];
    check_samples(columns, rows)?;

    let hole = header.get("nodata_value");
    let wanted = (columns * rows) as usize;
    let mut values = Vec::new();
    for (index, word) in (0..).zip(words.by_ref().take(wanted)) {
        let place = || format!("row {}, column {}", index / columns + 1, index % columns + 1);
        let value = number(word).ok_or_else(|| format!("{} is {}, which is no number", place(), quoted(word)))?;
        values.push(if Some(&value) == hole { f32::NAN } else { value as f32 });
    }
    let found = values.len() + words.count();
    if found != wanted {
        return Err(format!("it has {found} heights, but its header says {columns}×{rows}, which is {wanted}"));
    }
    let size = IVec2::new(columns as i32, rows as i32);
    Ok(Raster { size, values, unit: Unit::Metres, spacing_m: spacing_m(&header, size), reaches_border: false })
}

fn spacing_m(header: &HashMap<&str, f64>, size: IVec2) -> Option<DVec2> {
    let along = |key: &str| header.get(key).or(header.get("cellsize")).copied();
    let spacing = DVec2::new(along("dx")?, along("dy")?);
    let south = header.get("yllcorner").or(header.get("yllcenter")).copied().unwrap_or(0.0);
    let is_in_degrees = spacing.max_element() < FINEST_M && south.abs() <= 90.0;
    Some(if is_in_degrees { spacing * metres_per_degree(south + spacing.y * f64::from(size.y) / 2.0) } else { spacing })
}

/// Some programs write a decimal comma.
fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok()
}

fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(20).collect::<String>())
}
