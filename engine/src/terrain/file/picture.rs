//! A PNG: shades of grey, or heights packed into its colours.

use std::io::Cursor;

use glam::IVec2;
use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, Rgba};

use super::{Raster, Unit};
use crate::terrain::{MAX_HEIGHT_M, check_samples};

/// These turn red, green and blue into metres: Mapbox's Terrain-RGB, and Mapzen's Terrarium.
const ENCODINGS: [fn([f64; 3]) -> f64; 2] = [
    |[red, green, blue]| (red * 65_536.0 + green * 256.0 + blue) / 10.0 - 10_000.0,
    |[red, green, blue]| red * 256.0 + green + blue / 256.0 - 32_768.0,
];

pub fn read(bytes: &[u8]) -> Result<Raster, String> {
    let unreadable = |cause| format!("it cannot be read as a PNG: {cause}");
    let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (columns, rows) = decoder.dimensions();
    check_samples(columns.into(), rows.into())?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?.into_rgba16();
    // A transparent pixel is a hole.
    let values = |value: &dyn Fn([u16; 3]) -> f32| -> Vec<f32> {
        let of_pixel = |&Rgba([red, green, blue, alpha])| if alpha == 0 { f32::NAN } else { value([red, green, blue]) };
        pixels.pixels().map(of_pixel).collect()
    };

    let is_grey = pixels.pixels().all(|&Rgba([red, green, blue, alpha])| alpha == 0 || (red == green && green == blue));
    let (values, unit) = if is_grey {
        (values(&|[grey, ..]| grey.into()), Unit::Shades(u16::MAX.into()))
    } else {
        let decoded =
            |decode: fn([f64; 3]) -> f64| values(&|colour| decode(colour.map(|part| (part >> 8).into())) as f32);
        let is_earthly = |heights: &Vec<f32>| !heights.iter().any(|height_m| height_m.abs() > MAX_HEIGHT_M);
        let heights = ENCODINGS.into_iter().map(decoded).find(is_earthly);
        (heights.ok_or("it is in colour, but its colours are not Terrain-RGB heights")?, Unit::Metres)
    };
    Ok(Raster { size: IVec2::new(columns as i32, rows as i32), values, unit, spacing_m: None, reaches_border: false })
}
