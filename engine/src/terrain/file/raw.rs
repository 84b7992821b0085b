//! Unity's RAW heightmap: a square of 8-bit or 16-bit samples with no header, from the south.

use glam::IVec2;

use super::{Raster, Unit};
use crate::terrain::check_samples;

pub fn read(bytes: &[u8]) -> Result<Raster, String> {
    // No length is both a square and twice one.
    let square_of =
        |width: usize| Some((bytes.len() / width).isqrt()).filter(|side| side * side * width == bytes.len());
    let shape = [2, 1].into_iter().find_map(|width| Some((square_of(width)?, width)));
    let (side, width) =
        shape.ok_or_else(|| format!("its {} bytes are not a square of 8-bit or 16-bit samples", bytes.len()))?;
    check_samples(side as u64, side as u64)?;

    let samples = || bytes.rchunks(side * width).flat_map(|row| row.chunks(width));
    let decoded = |decode: fn([u8; 2]) -> u16| -> Vec<f32> {
        samples().map(|sample| decode([sample[0], sample[width - 1]]).into()).collect()
    };
    // Unity writes either byte order. Land that is read in the wrong one is far rougher.
    let roughness = |values: &[f32]| values.windows(2).map(|pair| f64::from((pair[1] - pair[0]).abs())).sum::<f64>();
    let [little, big] = [u16::from_le_bytes, u16::from_be_bytes].map(decoded);
    let is_coarse = little.iter().all(|&value| (value as u16).is_multiple_of(256));
    let values = if !is_coarse && roughness(&big) * 4.0 < roughness(&little) { big } else { little };
    let unit = Unit::Shades(u16::MAX.into());
    Ok(Raster { size: IVec2::splat(side as i32), values, unit, spacing_m: None, reaches_border: true })
}
