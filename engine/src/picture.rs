//! Pictures in main memory: textures on their way in, screenshots on their way out.

use std::io::Cursor;
use std::path::Path;

use glam::{UVec2, UVec4, Vec2};
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};

use crate::error::{Error, Result};
use crate::files;

const MAX_MEGABYTES: u64 = 256;
const MAX_PIXELS_ACROSS: u32 = 8192;

/// sRGB pixels with alpha, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub(crate) RgbaImage);

impl Picture {
    /// Makes a picture whose pixel at each column and row is given by `colour`.
    pub fn from_fn(size: UVec2, mut colour: impl FnMut(UVec2) -> [u8; 4]) -> Self {
        Self(RgbaImage::from_fn(size.x, size.y, |x, y| colour(UVec2::new(x, y)).into()))
    }

    /// Reads a PNG, JPEG or WebP file of up to 256 MB, and 8,192 pixels each way.
    ///
    /// It comes out as a browser shows it: turned by its EXIF orientation, and converted from its
    /// colour profile. A profile that cannot be applied is a warning.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let mut decoder = decoder(&bytes).map_err(Error::in_file(path))?;
        let orientation = decoder.orientation().map_err(Error::in_file(path))?;
        let profile = decoder.icc_profile().map_err(Error::in_file(path))?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(Error::in_file(path))?;
        image.apply_orientation(orientation);
        let converted = profile.map(|profile| in_srgb(&image, &profile)).transpose().unwrap_or_else(|cause| {
            tracing::warn!("{}: its colour profile is ignored, so save it in sRGB: {cause}", path.display());
            None
        });
        Ok(Self(converted.unwrap_or_else(|| image.into_rgba8())))
    }

    /// Writes a PNG file, creating its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        files::write(path, &self.to_png().map_err(Error::in_file(path))?)
    }

    /// Returns the bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).map_err(|cause| Error::Invalid(cause.to_string()))?;
        Ok(png.into_inner())
    }

    /// Returns a copy with the same aspect and no side longer than `pixels`.
    pub fn shrunk_to(&self, pixels: u32) -> Self {
        let scale = (pixels as f32 / self.size().max_element() as f32).min(1.0);
        let size = (self.size().as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        Self(imageops::resize(&self.0, size.x, size.y, FilterType::Triangle))
    }

    /// Returns its width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// Returns every pixel as red, green, blue and alpha.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.as_chunks().0
    }

    /// Ignores orientation and profile, as glTF asks. `admit` may refuse it by its size, before any
    /// memory is taken.
    pub(crate) fn decode_texture(
        bytes: &[u8],
        admit: impl FnOnce(UVec2) -> Result<(), String>,
    ) -> Result<Self, String> {
        let decoder = decoder(bytes)?;
        admit(decoder.dimensions().into())?;
        Ok(Self(DynamicImage::from_decoder(decoder).map_err(|cause| cause.to_string())?.into_rgba8()))
    }

    /// Returns the nearest texel, where the picture repeats for ever.
    pub(crate) fn texel(&self, uv: Vec2) -> [u8; 4] {
        self.pixel((uv.fract_gl() * self.size().as_vec2()).as_uvec2())
    }

    /// Returns a copy in which each texel with less than `min_alpha` has the colour of the solid ones near it.
    /// Filtering mixes a hole's colour into its edges, and exporters leave holes black.
    pub(crate) fn bled_into_holes(&self, min_alpha: u8) -> Self {
        if self.size().max_element() <= 1 {
            return self.clone();
        }
        let coarse = Self::from_fn((self.size() + 1) / 2, |at| {
            let block = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| self.pixel(at * 2 + corner));
            let solid = block.into_iter().filter(|texel| texel[3] >= min_alpha);
            let sum: UVec4 = solid.map(|[red, green, blue, _]| UVec4::from([red, green, blue, 1].map(u32::from))).sum();
            (sum / sum.w.max(1)).to_array().map(|level| level as u8)
        });
        let coarse = coarse.bled_into_holes(1);
        Self::from_fn(self.size(), |at| match (self.pixel(at), coarse.pixel(at / 2)) {
            ([.., alpha], [red, green, blue, _]) if alpha < min_alpha => [red, green, blue, alpha],
            (solid, _) => solid,
        })
    }

    /// Returns a pixel. Beyond an edge, it gives the pixel at that edge.
    fn pixel(&self, at: UVec2) -> [u8; 4] {
        let at = at.min(self.size() - 1);
        self.0.get_pixel(at.x, at.y).0
    }

    /// Returns the next mipmap level, or `None` at one pixel.
    pub(crate) fn halved(&self) -> Option<Self> {
        let size = (self.size() / 2).max(UVec2::ONE);
        (size != self.size()).then(|| Self(imageops::resize(&self.0, size.x, size.y, FilterType::Triangle)))
    }
}

fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder, String> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|cause| cause.to_string())?;
    let is_known = matches!(reader.format(), Some(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP));
    if !is_known {
        return Err("it is not a PNG, JPEG or WebP picture".into());
    }
    let decoder = reader.into_decoder().map_err(|cause| cause.to_string())?;
    if UVec2::from(decoder.dimensions()).max_element() > MAX_PIXELS_ACROSS {
        return Err(format!("it is over the limit of {MAX_PIXELS_ACROSS} pixels each way"));
    }
    Ok(decoder)
}

fn in_srgb(image: &DynamicImage, profile: &[u8]) -> Result<RgbaImage, CmsError> {
    let profile = ColorProfile::new_from_slice(profile)?;
    let (layout, source) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, image.to_rgba8().into_raw()),
        DataColorSpace::Gray => (Layout::GrayAlpha, image.to_luma_alpha8().into_raw()),
        _ => return Err(CmsError::UnsupportedProfileConnection),
    };
    let mut converted = RgbaImage::new(image.width(), image.height());
    let transform =
        profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, TransformOptions::default())?;
    transform.transform(&source, &mut converted)?;
    Ok(converted)
}
