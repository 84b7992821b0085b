//! A TIFF of one band, with its scale from the GeoTIFF tags.

use std::io::Cursor;

use glam::{DVec2, IVec2};
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{Raster, Unit, metres_per_degree};
use crate::terrain::check_samples;

// These are GeoTIFF's keys, and values of them.
const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const PROJECTION: u16 = 3072;
const WEB_MERCATOR: u16 = 3857;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_UNIT: u16 = 4099;
const FOOT: u16 = 9002;
const SURVEY_FOOT: u16 = 9003;

const MERCATOR_RADIUS_M: f64 = 6_378_137.0;

type TiffDecoder<'a> = Decoder<Cursor<&'a [u8]>>;

/// Unsigned integers are metres, unless the caller `has_range` for them or the file has no place on the Earth.
pub fn read(bytes: &[u8], has_range: bool) -> Result<Raster, String> {
    let unreadable = |cause: TiffError| format!("it cannot be read as a TIFF: {cause}");
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (columns, rows) = decoder.dimensions().map_err(unreadable)?;
    check_samples(columns.into(), rows.into())?;
    if !matches!(decoder.colortype().map_err(unreadable)?, ColorType::Gray(8 | 16 | 32 | 64)) {
        return Err("it must have one band of heights, and not colours".into());
    }
    let size = IVec2::new(columns as i32, rows as i32);
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let key = |id: u16| keys.chunks_exact(4).skip(1).find(|entry| entry[0] == id).map(|entry| entry[3]);
    let placement = placement(&mut decoder)?;
    let spacing_m = placement.map(|(spacing, top)| {
        let middle = top - spacing.y * f64::from(rows) / 2.0;
        let metres_per_unit = match (key(MODEL_TYPE), key(PROJECTION)) {
            (Some(GEOGRAPHIC), _) => metres_per_degree(middle),
            (_, Some(WEB_MERCATOR)) => DVec2::splat((middle / MERCATOR_RADIUS_M).cosh().recip()),
            _ => DVec2::splat(metres_in(key(LINEAR_UNIT))),
        };
        spacing.abs() * metres_per_unit
    });

    let hole = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let (mut values, greatest) = values(decoder.read_image().map_err(unreadable)?);
    if values.len() != (columns * rows) as usize {
        return Err("it has fewer heights than its size says".into());
    }
    let unit = greatest.filter(|_| has_range || spacing_m.is_none()).map_or(Unit::Metres, Unit::Shades);
    // Heights whose unit is not given are in that of the map.
    let height_m = if let Unit::Metres = unit { metres_in(key(VERTICAL_UNIT).or(key(LINEAR_UNIT))) } else { 1.0 };
    for value in &mut values {
        *value = if hole.is_some_and(|hole| hole as f32 == *value) { f32::NAN } else { *value * height_m as f32 };
    }
    if placement.is_some_and(|(spacing, _)| spacing.y < 0.0) {
        values = values.rchunks(columns as usize).flatten().copied().collect();
    }
    Ok(Raster { size, values, unit, spacing_m, reaches_border: false })
}

/// Returns the step east for each column and south for each row, and the northing of the first row's edge.
fn placement(decoder: &mut TiffDecoder) -> Result<Option<(DVec2, f64)>, String> {
    let mut numbers = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    if let [east, south, ..] = numbers(Tag::ModelPixelScaleTag)[..] {
        let top = if let [_, row, _, _, northing, ..] = numbers(Tag::ModelTiepointTag)[..] {
            northing + row * south
        } else {
            0.0
        };
        return Ok(Some((DVec2::new(east, south), top)));
    }
    match numbers(Tag::ModelTransformationTag)[..] {
        [east, 0.0, _, _, 0.0, north, _, top, ..] => Ok(Some((DVec2::new(east, -north), top))),
        [] => Ok(None),
        _ => Err("its grid is turned: warp it so that north is up".into()),
    }
}

fn metres_in(unit: Option<u16>) -> f64 {
    match unit {
        Some(FOOT) => 0.3048,
        Some(SURVEY_FOOT) => 1200.0 / 3937.0,
        _ => 1.0,
    }
}

/// Returns the samples, with the greatest that one can hold if they could be shades of grey.
fn values(image: DecodingResult) -> (Vec<f32>, Option<f32>) {
    macro_rules! floats {
        ($values:expr) => {
            $values.into_iter().map(|value| value as f32).collect()
        };
    }
    match image {
        DecodingResult::U8(values) => (floats!(values), Some(u8::MAX.into())),
        DecodingResult::U16(values) => (floats!(values), Some(u16::MAX.into())),
        DecodingResult::U32(values) => (floats!(values), None),
        DecodingResult::U64(values) => (floats!(values), None),
        DecodingResult::I8(values) => (floats!(values), None),
        DecodingResult::I16(values) => (floats!(values), None),
        DecodingResult::I32(values) => (floats!(values), None),
        DecodingResult::I64(values) => (floats!(values), None),
        DecodingResult::F16(values) => (values.into_iter().map(f32::from).collect(), None),
        DecodingResult::F32(values) => (values, None),
        DecodingResult::F64(values) => (floats!(values), None),
    }
}
