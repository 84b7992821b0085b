//! Elevation files. `docs/terrain.md` says what each kind must hold.

mod esri;
#[cfg(feature = "geotiff")]
mod geotiff;
mod picture;
mod raw;

use std::path::Path;

use glam::{DVec2, IVec2, Vec2};

use super::{Heightmap, Terrain};
use crate::error::{Error, Result};
use crate::files;
use crate::math::Rect;

const MAX_MEGABYTES: u64 = 256;
/// Files mark holes with this or less, and often without saying so.
const HOLE_M: f32 = -9999.0;

/// What a picture or a RAW file does not say about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TerrainScale {
    /// Its extent along x and z. It overrides the size that a file gives.
    pub size_m: Option<Vec2>,
    /// The heights of the value 0 and of the greatest value that a sample can hold, such as 65,535.
    pub range_m: Option<[f32; 2]>,
}

/// What a file holds.
struct Raster {
    size: IVec2,
    /// These run row by row from the north, with NaN for a hole.
    values: Vec<f32>,
    unit: Unit,
    /// The distance between samples, if the file gives it.
    spacing_m: Option<DVec2>,
    /// The outer samples lie on the border, and not half a spacing inside it.
    reaches_border: bool,
}

#[derive(Clone, Copy)]
enum Unit {
    Metres,
    /// The values run from 0 to this, and mean nothing without a range.
    Shades(f32),
}

impl TerrainScale {
    /// Gives both the size and the range.
    pub fn new(size_m: Vec2, range_m: [f32; 2]) -> Self {
        Self { size_m: Some(size_m), range_m: Some(range_m) }
    }
}

impl Terrain {
    /// Reads an ESRI ASCII grid, a GeoTIFF, a grey or Terrain-RGB PNG, or Unity's RAW, of up to 256 MB and 4,097² samples.
    /// Holes are filled from the ground around them, with a warning. The error names whatever `scale` lacks.
    pub fn load(path: impl AsRef<Path>, scale: &TerrainScale) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let raster = decode(path, &bytes, scale).map_err(Error::in_file(path))?;
        let (heightmap, size_m) = raster.scaled(scale).map_err(Error::in_file(path))?;
        let holes = heightmap.heights_m.iter().filter(|height| height.is_nan()).count();
        let terrain = Self::of(heightmap, size_m).map_err(Error::in_file(path))?;
        if holes > 0 {
            tracing::warn!("{}: {holes} samples have no height, and are filled from those around", path.display());
        }
        Ok(terrain)
    }
}

fn decode(path: &Path, bytes: &[u8], scale: &TerrainScale) -> Result<Raster, String> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match bytes {
        // A RAW file has no header, so its first bytes could be anything.
        _ if ["raw", "r16"].contains(&extension.as_str()) => raw::read(bytes),
        [0x89, b'P', b'N', b'G', ..] => picture::read(bytes),
        #[cfg(feature = "geotiff")]
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::read(bytes, scale.range_m.is_some()),
        #[cfg(not(feature = "geotiff"))]
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            let _ = scale;
            Err("a TIFF needs the engine's `geotiff` feature".into())
        }
        _ => esri::read(&files::decode(bytes)),
    }
}

impl Raster {
    /// Returns the heights in metres, and the terrain's size.
    fn scaled(mut self, scale: &TerrainScale) -> Result<(Heightmap, Vec2), String> {
        let spans = (self.size - i32::from(self.reaches_border)).as_vec2();
        let size_m = scale.size_m.or(self.spacing_m.map(|spacing_m| (spacing_m * spans.as_dvec2()).as_vec2()));
        let lacks_range = matches!(self.unit, Unit::Shades(_)) && scale.range_m.is_none();
        let size_m = match (size_m, lacks_range) {
            (Some(size_m), false) => size_m,
            (None, false) => return Err("it does not say how wide it is: give `terrain_size`".into()),
            (Some(_), true) => return Err("it does not say how high it is: give `terrain_range`".into()),
            (None, true) => return Err("it has no scale: give `terrain_size` and `terrain_range`".into()),
        };
        match (self.unit, scale.range_m) {
            (Unit::Shades(_), Some([low_m, high_m])) if !(low_m + high_m).is_finite() => {
                return Err(format!("`terrain_range` is [{low_m}, {high_m}], but must be finite"));
            }
            (Unit::Shades(greatest), Some([low_m, high_m])) => {
                for value in &mut self.values {
                    *value = low_m + *value / greatest * (high_m - low_m);
                }
            }
            (Unit::Metres, Some(_)) => {
                return Err("its heights are in metres already: leave out `terrain_range`".into());
            }
            _ => {
                for value in self.values.iter_mut().filter(|value| **value <= HOLE_M || value.is_infinite()) {
                    *value = f32::NAN;
                }
            }
        }
        let spacing_m = size_m / spans;
        let first_m = if self.reaches_border { Vec2::ZERO } else { spacing_m / 2.0 };
        Ok((Heightmap { samples: Rect::of_size(self.size), heights_m: self.values, first_m, spacing_m }, size_m))
    }
}

/// Returns the length of a degree of longitude and of latitude, on the WGS 84 ellipsoid.
fn metres_per_degree(latitude: f64) -> DVec2 {
    const EQUATOR_M: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_38;
    let (sine, cosine) = latitude.to_radians().sin_cos();
    let flattening = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    DVec2::new(cosine, (1.0 - ECCENTRICITY_SQUARED) / flattening) * EQUATOR_M.to_radians() / flattening.sqrt()
}
