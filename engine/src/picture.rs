//! Pictures in main memory: textures on their way in, screenshots on their way out.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::error::{Error, Result};
use crate::files;

const MOST_MEGABYTES: u64 = 256;
const MOST_PIXELS_ACROSS: u32 = 8192;

/// sRGB pixels with alpha, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) RgbaImage);

impl Picture {
    /// A picture whose pixel at each column and row is given by `colour`.
    pub fn from_fn(size: UVec2, mut colour: impl FnMut(UVec2) -> [u8; 4]) -> Self {
        Self(RgbaImage::from_fn(size.x, size.y, |x, y| colour(UVec2::new(x, y)).into()))
    }

    /// Reads a PNG or JPEG file of up to 256 MB, and 8,192 pixels each way.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode(&files::read(path, MOST_MEGABYTES)?, |_| Ok(())).map_err(Error::in_file(path))
    }

    /// Writes a PNG file, creating its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        files::write(path, &self.to_png().map_err(Error::in_file(path))?)
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(png.into_inner())
    }

    /// A copy with the same aspect and no side longer than `pixels`.
    pub fn shrunk_to(&self, pixels: u32) -> Self {
        let scale = (pixels as f32 / self.size().max_element() as f32).min(1.0);
        let size = (self.size().as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        Self(imageops::resize(&self.0, size.x, size.y, FilterType::Triangle))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// Every pixel as red, green, blue and alpha.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.as_chunks().0
    }

    /// `admit` may refuse it by its size, before any memory is taken.
    pub(crate) fn decode(bytes: &[u8], admit: impl FnOnce(UVec2) -> Result<(), String>) -> Result<Self, String> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| cause.to_string())?;
        let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
        let size = UVec2::from(decoder.dimensions());
        if size.max_element() > MOST_PIXELS_ACROSS {
            return Err(format!("it is over the limit of {MOST_PIXELS_ACROSS} pixels each way"));
        }
        admit(size)?;
        Ok(Self(DynamicImage::from_decoder(decoder).map_err(|cause| cause.to_string())?.into_rgba8()))
    }

    /// The next mipmap level, or `None` at one pixel.
    pub(crate) fn halved(&self) -> Option<Self> {
        let size = (self.size() / 2).max(UVec2::ONE);
        (size != self.size()).then(|| Self(imageops::resize(&self.0, size.x, size.y, FilterType::Triangle)))
    }
}
