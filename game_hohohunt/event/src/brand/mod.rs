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
pub use file::{Difficulty, Round};
use file::{File, WrappingEntry};
use firn_engine::{Error, Picture, Result};
pub use palette::Colours;
pub use texts::{Text, Texts};

pub const FILE: &str = "brand.toml";

#[derive(Clone)]
pub struct Brand {
    pub title: String,
    pub colours: Colours,
    /// Ready to show: upright, in sRGB, and opaque, with a margin of a colour on which it can be seen.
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
        let texts = Texts::new(&file.language, file.texts)?;
        Ok(Self { title: file.title, colours, logo, wrappings, round: file.round, texts, files })
    }
}
