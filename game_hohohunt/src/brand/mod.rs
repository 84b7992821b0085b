//! A sponsor's look, words and rules, from a folder that `docs/brand.md` describes.

mod colour;
mod file;
mod texts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use colour::Colour;
pub use file::{Colours, Difficulty, Round};
use file::{File, WrappingEntry};
use firn_engine::{Error, Picture, Result};
use glam::{UVec2, Vec3, Vec4, Vec4Swizzles};
pub use texts::{Text, Texts};

pub const FILE: &str = "brand.toml";
const LOGO_PIXELS: u32 = 1024;
const PAPER_PIXELS: u32 = 512;
/// Around the logo, as a share of its shorter side.
const MARGIN: f32 = 0.14;

#[derive(Clone)]
pub struct Brand {
    pub title: String,
    pub colours: Colours,
    /// Opaque, with a margin of its backing colour.
    pub logo: Option<Picture>,
    pub wrappings: Vec<Wrapping>,
    pub round: Round,
    pub texts: Texts,
    /// All that it was read from, each by its name in a brand's folder.
    pub files: BTreeMap<String, PathBuf>,
}

#[derive(Clone)]
pub struct Wrapping {
    pub paper: Colour,
    pub ribbon: Colour,
    pub picture: Option<Picture>,
}

impl Default for Brand {
    fn default() -> Self {
        Self::of(File::default(), Path::new("")).expect("the built-in brand is tested")
    }
}

impl Brand {
    /// From its folder, or from the TOML file in that.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_file() { path.to_owned() } else { path.join(FILE) };
        let brand = Self::of(crate::toml_file::read(&path)?, path.parent().unwrap_or(&path));
        let mut brand = brand.map_err(Error::in_file(&path))?;
        brand.files.insert(FILE.into(), path);
        Ok(brand)
    }

    fn of(file: File, folder: &Path) -> Result<Self, String> {
        file.check()?;
        let mut files = BTreeMap::new();
        let mut picture = |field: &str, name: &str, pixels: u32, backing: Colour, margin: f32| {
            files.insert(name.to_owned(), folder.join(name));
            let picture = read_picture(folder, name).map_err(|cause| format!("{field}: {cause}"))?;
            Ok::<_, String>(mounted(&picture, backing, margin).shrunk_to(pixels))
        };
        let logo = file.logo.as_ref().map(|name| picture("logo", name, LOGO_PIXELS, file.colours.behind_logo, MARGIN));
        let wrap = |(nth, WrappingEntry { paper, ribbon, picture: name }): (usize, &WrappingEntry)| {
            let field = format!("wrapping[{nth}].picture");
            let picture = name.as_ref().map(|name| picture(&field, name, PAPER_PIXELS, *paper, 0.0)).transpose()?;
            Ok(Wrapping { paper: *paper, ribbon: *ribbon, picture })
        };
        let wrappings = file.wrapping.iter().enumerate().map(wrap).collect::<Result<_, String>>()?;
        Ok(Self {
            texts: Texts::new(&file.language, file.texts)?,
            title: file.title,
            colours: file.colours,
            logo: logo.transpose()?,
            wrappings,
            round: file.round,
            files,
        })
    }
}

fn read_picture(folder: &Path, name: &str) -> Result<Picture, String> {
    // An APK's assets are one flat folder.
    if Path::new(name).file_name() != Some(name.as_ref()) || name.contains('\\') {
        return Err(format!("{name:?} must be the name of a file beside {FILE}"));
    }
    Picture::load(folder.join(name)).map_err(|cause| cause.to_string())
}

/// Laid on `backing`, as a browser would lay it.
fn mounted(picture: &Picture, backing: Colour, margin: f32) -> Picture {
    let (size, backing) = (picture.size(), Vec3::from(backing.bytes().map(f32::from)));
    let margin = UVec2::splat((size.min_element() as f32 * margin) as u32);
    Picture::from_fn(size + margin * 2, |at| {
        let at = at.wrapping_sub(margin);
        let ink = if at.cmplt(size).all() { picture.pixels()[(at.y * size.x + at.x) as usize] } else { [0; 4] };
        let ink = Vec4::from(ink.map(f32::from));
        backing.lerp(ink.xyz(), ink.w / 255.0).extend(255.0).round().to_array().map(|level| level as u8)
    })
}
