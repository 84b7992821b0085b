//! A sponsor's look, words and rules, from a folder that `docs/brand.md` describes.

mod colour;
mod file;
mod palette;
mod pictures;
mod svg;
mod texts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use colour::Colour;
use file::{BrandFile, WrappingEntry};
pub use file::{Difficulty, Round};
use firn_engine::render::SnowGrain;
use firn_engine::{Error, Picture, Result};
pub use palette::Colours;
pub use texts::{Text, Texts};

/// The name of the file that makes a folder a brand.
pub const FILE: &str = "brand.toml";

/// A brand that has been read and checked. The default is Ho-Ho Hunt's own.
#[derive(Clone)]
pub struct Brand {
    /// The name that is shown on the signs and the TV.
    pub title: String,
    /// The colours of the signs and the shovel.
    pub colours: Colours,
    /// It is ready to show: upright, in sRGB, and opaque, with a margin of a colour on which it can be seen.
    pub logo: Option<Picture>,
    /// The gifts' wrappings. There is at least one.
    pub wrappings: Vec<Wrapping>,
    /// The snow's colour and textures.
    pub snow: SnowGrain,
    /// The length and difficulty of a round.
    pub round: Round,
    /// Every word that a player reads.
    pub texts: Texts,
    /// All that it was read from, each by its name in a brand's folder.
    pub files: BTreeMap<String, PathBuf>,
}

/// How one gift is wrapped.
#[derive(Clone)]
pub struct Wrapping {
    /// The paper's colour.
    pub paper: Colour,
    /// The ribbon's colour.
    pub ribbon: Colour,
    /// A print on the paper, which is already laid on its colour.
    pub picture: Option<Picture>,
}

impl Default for Brand {
    fn default() -> Self {
        Self::of(BrandFile::default(), Path::new("")).expect("the built-in brand is tested")
    }
}

impl Brand {
    /// Reads a brand from its folder, or from the TOML file in that. An error names the field at fault.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_file() { path.to_owned() } else { path.join(FILE) };
        let brand = Self::of(crate::toml_file::read(&path)?, path.parent().unwrap_or(&path));
        let mut brand = brand.map_err(Error::in_file(&path))?;
        brand.files.insert(FILE.into(), path);
        Ok(brand)
    }

    fn of(file: BrandFile, folder: &Path) -> Result<Self, String> {
        file.check()?;
        let colours = file.colours.complete()?;
        let mut files = BTreeMap::new();
        let mut find = |name: &str| {
            let path = pictures::find(folder, name)?;
            files.insert(name.to_owned(), path.clone());
            Ok::<_, String>(path)
        };
        let logo = file.logo.map(|name| pictures::logo(&find(&name)?, file.colours.behind_logo, colours.background));
        let logo = logo.transpose().map_err(|cause| format!("logo: {cause}"))?;
        let mut wrappings = Vec::new();
        for (index, WrappingEntry { paper, ribbon, picture }) in file.wrapping.into_iter().enumerate() {
            let picture = picture.map(|name| pictures::paper(&find(&name)?, paper));
            let picture = picture.transpose().map_err(|cause| format!("wrapping[{index}].picture: {cause}"))?;
            wrappings.push(Wrapping { paper, ribbon, picture });
        }
        let mut texture = |name: Option<String>, field: &str| {
            name.map(|name| pictures::texture(&find(&name)?))
                .transpose()
                .map_err(|cause| format!("snow.{field}: {cause}"))
        };
        let mut snow = SnowGrain::default();
        snow.noise = texture(file.snow.noise, "noise")?;
        snow.detail = texture(file.snow.detail, "detail")?;
        snow.colour = file.snow.colour.map_or(snow.colour, |colour| colour.paint().linear());
        snow.sparkle = file.snow.sparkle.unwrap_or(snow.sparkle);
        let texts = Texts::new(&file.language, file.texts)?;
        Ok(Self { title: file.title, colours, logo, wrappings, snow, round: file.round, texts, files })
    }
}
