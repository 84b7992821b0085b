//! `brand.toml` as it is written, with its defaults and limits.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use firn_engine::geometry::Paint;
use firn_engine::{Error, Result, files};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use super::texts::{Text, check_letters};

const VERSION: u32 = 1;
const ROUND_SECONDS: RangeInclusive<f32> = 5.0..=600.0;
const WRAPPINGS: RangeInclusive<usize> = 1..=10;
const MOST_TITLE_LETTERS: usize = 40;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub language: String,
    pub logo: Option<String>,
    #[serde(alias = "colors")]
    pub colours: Colours,
    pub wrapping: Vec<WrappingEntry>,
    pub round: Round,
    pub texts: BTreeMap<Text, String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Colours {
    pub background: Colour,
    pub frame: Colour,
    pub accent: Colour,
    pub text: Colour,
    pub shovel: Colour,
    pub behind_logo: Colour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrappingEntry {
    pub paper: Colour,
    pub ribbon: Colour,
    pub picture: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Round {
    pub seconds: f32,
    pub difficulty: Difficulty,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(try_from = "String")]
pub enum Difficulty {
    Easy,
    Normal,
    Hard,
}

/// sRGB, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub u32);

impl Default for File {
    fn default() -> Self {
        let wrap =
            |[paper, ribbon]: [u32; 2]| WrappingEntry { paper: Colour(paper), ribbon: Colour(ribbon), picture: None };
        Self {
            _version: VERSION,
            title: "Ho-Ho Hunt".into(),
            language: "en".into(),
            logo: None,
            colours: Colours::default(),
            wrapping: [[0xd8302c, 0xf2c14e], [0x23a05a, 0xf4efe2], [0x3f7fe0, 0xff6a5a]].map(wrap).into(),
            round: Round::default(),
            texts: BTreeMap::new(),
        }
    }
}

impl Default for Colours {
    fn default() -> Self {
        let [background, frame, accent, text, shovel, behind_logo] =
            [0x142a26, 0xa8322c, 0xffce65, 0xedede7, 0xd8302c, 0xffffff].map(Colour);
        Self { background, frame, accent, text, shovel, behind_logo }
    }
}

impl Default for Round {
    fn default() -> Self {
        Self { seconds: 90.0, difficulty: Difficulty::Normal }
    }
}

impl File {
    pub fn check(&self) -> Result<(), String> {
        check_letters(&self.title, MOST_TITLE_LETTERS).map_err(|cause| format!("title: {cause}"))?;
        if self.title.trim().is_empty() || self.title.contains('\n') {
            return Err("title: it must be one line of text".into());
        }
        if !ROUND_SECONDS.contains(&self.round.seconds) {
            let (least, most) = ROUND_SECONDS.into_inner();
            return Err(format!("round.seconds: it is {}, but must be {least} to {most}", self.round.seconds));
        }
        if !WRAPPINGS.contains(&self.wrapping.len()) {
            let (least, most) = WRAPPINGS.into_inner();
            return Err(format!("wrapping: there are {}, but must be {least} to {most}", self.wrapping.len()));
        }
        Ok(())
    }
}

impl TryFrom<String> for Difficulty {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        clap::ValueEnum::from_str(text.trim(), true).map_err(|_| format!("{text:?} is not easy, normal or hard"))
    }
}

impl Colour {
    pub fn paint(self) -> Paint {
        Paint::hex(self.0)
    }

    pub fn bytes(self) -> [u8; 3] {
        let [_, rest @ ..] = self.0.to_be_bytes();
        rest
    }

    pub fn opaque(self) -> [u8; 4] {
        (self.0 << 8 | 0xff).to_be_bytes()
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#');
        let digits: String = digits.chars().flat_map(|digit| vec![digit; 1 + usize::from(digits.len() == 3)]).collect();
        let rgb = u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        rgb.map(Self).ok_or(format!("{text:?} is not a colour: write it as \"#1a2b3c\""))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

/// A small file whose `version`, if it has one, is 1. An error names the line and the field.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let fault = |cause: String| Error::File { path: path.to_owned(), cause };
    let text = String::from_utf8(files::read(path, 1)?).map_err(|_| fault("it must be saved as UTF-8".into()))?;
    // Text pasted on a Mac can hold an accent apart from its letter, and the font has only the two joined.
    let text: String = text.nfc().collect();
    let placed = |field: String, cause: &toml::de::Error| {
        let line = text.bytes().take(cause.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
        fault(format!("line {}: {field}{}", line + 1, cause.message().trim()))
    };
    let table: toml::Table = text.parse().map_err(|cause| placed(String::new(), &cause))?;
    if let Some(version) = table.get("version").filter(|version| version.as_integer() != Some(VERSION.into())) {
        return Err(fault(format!("it has format version {version}, and this game reads up to {VERSION}")));
    }
    let fields = toml::Deserializer::parse(&text).map_err(|cause| placed(String::new(), &cause))?;
    serde_path_to_error::deserialize(fields).map_err(|cause| {
        let field = if cause.path().iter().len() == 0 { String::new() } else { format!("{}: ", cause.path()) };
        placed(field, cause.inner())
    })
}
