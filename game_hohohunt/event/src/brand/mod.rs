//! A sponsor's look, words and rules, from a folder that `docs/brand.md` describes.

mod colour;
mod file;
mod music;
mod numbers;
mod palette;
mod pictures;
mod product;
mod svg;
mod texts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use colour::Colour;
use file::{BrandFile, WrappingEntry};
pub use file::{Difficulty, Round};
use firn_engine::feedback::Track;
use firn_engine::geometry::Model;
use firn_engine::lettering::Font;
use firn_engine::render::SnowGrain;
use firn_engine::{Error, Picture, Result, files};
pub use numbers::NumberStyle;
pub use palette::Colours;
pub use texts::{Text, Texts};

/// The name of the file that makes a folder a brand.
pub const FILE: &str = "brand.toml";
const MAX_FONT_MEGABYTES: u64 = 4;

/// A brand that has been read and checked. The default is Ho-Ho Hunt's own.
#[derive(Clone)]
pub struct Brand {
    /// The name that is shown on the signs and the TV.
    pub title: String,
    /// The colours of the signs and the shovel.
    pub colours: Colours,
    /// It is ready to show: upright, in sRGB, and opaque, with a margin of a colour on which it can be seen.
    pub logo: Option<Picture>,
    /// A partner's logo, made ready in the same way.
    pub second_logo: Option<Picture>,
    /// The brand's typeface, with the bytes of its file.
    pub font: Option<(Font, Vec<u8>)>,
    /// What plays during a round, in place of the game's own tune.
    pub music: Option<Track>,
    /// The product that is buried in place of wrapped gifts, at the size that its file gives.
    pub gift: Option<Model>,
    /// What a visitor agrees to by leaving a contact. With none, no contact is asked for.
    pub consent: Option<String>,
    /// Whether each visitor gets one round. With `None`, that holds if there is a board.
    pub queue: Option<bool>,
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

    /// Returns the font that its words are written in.
    pub fn font(&self) -> Font {
        self.font.as_ref().map(|(font, _)| font.clone()).unwrap_or_default()
    }

    fn of(file: BrandFile, folder: &Path) -> Result<Self, String> {
        file.check()?;
        let mut folder = BrandFolder { path: folder, files: BTreeMap::new() };
        let given_ribbons = file.wrapping.iter().flatten().map(|wrapping| wrapping.ribbon);
        let colours = file.colours.complete(given_ribbons, file.snow.colour.unwrap_or(Colour::LIGHT))?;
        let logo = folder
            .read("logo", file.logo, |path| pictures::logo(path, file.colours.behind_logo, colours.background))?;
        let second_logo =
            folder.read("second_logo", file.second_logo, |path| pictures::logo(path, None, colours.background))?;
        let plain = |[paper, ribbon]: [Colour; 2]| WrappingEntry { paper, ribbon, picture: None };
        let entries = file.wrapping.unwrap_or_else(|| file.colours.wrappings().into_iter().map(plain).collect());
        let mut wrappings = Vec::new();
        for (index, WrappingEntry { paper, ribbon, picture }) in entries.into_iter().enumerate() {
            let picture =
                folder.read(&format!("wrapping[{index}].picture"), picture, |path| pictures::paper(path, paper))?;
            wrappings.push(Wrapping { paper, ribbon, picture });
        }
        let mut snow = SnowGrain::default();
        snow.noise = folder.read("snow.noise", file.snow.noise, pictures::texture)?;
        snow.detail = folder.read("snow.detail", file.snow.detail, pictures::texture)?;
        snow.colour = file.snow.colour.map_or(snow.colour, |colour| colour.paint().linear());
        snow.sparkle = file.snow.sparkle.unwrap_or(snow.sparkle);
        Ok(Self {
            title: file.title,
            colours,
            logo,
            second_logo,
            font: folder.read("font", file.font, read_font)?,
            music: folder.read("music", file.music, music::read)?,
            gift: folder.read("gift", file.gift, product::read)?,
            consent: file.contacts.map(|contacts| contacts.consent.trim().replace("\r\n", "\n")),
            queue: file.queue,
            wrappings,
            snow,
            round: file.round,
            texts: Texts::new(&file.language, file.texts)?,
            files: folder.files,
        })
    }
}

/// A brand's folder, with the files that have been read from it.
struct BrandFolder<'a> {
    path: &'a Path,
    files: BTreeMap<String, PathBuf>,
}

impl BrandFolder<'_> {
    /// Reads the file that a field names, if it names one.
    fn read<T>(
        &mut self,
        field: &str,
        name: Option<String>,
        read: impl FnOnce(&Path) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let find_and_read = |name: String| {
            let path = pictures::find(self.path, &name)?;
            self.files.insert(name, path.clone());
            read(&path)
        };
        name.map(find_and_read).transpose().map_err(|cause| format!("{field}: {cause}"))
    }
}

fn read_font(path: &Path) -> Result<(Font, Vec<u8>), String> {
    let bytes = files::read(path, MAX_FONT_MEGABYTES).map_err(|cause| cause.to_string())?;
    let font = Font::parse(bytes.clone()).map_err(|cause| format!("{cause}. Give a .ttf or .otf file"))?;
    Ok((font, bytes))
}
