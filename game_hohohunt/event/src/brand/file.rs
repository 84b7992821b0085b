//! `brand.toml` as it is written, with its defaults and limits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use firn_engine::lettering;
use serde::Deserialize;

use super::Colour;
use super::palette::ColoursEntry;
use super::texts::{Text, check_letters};
use crate::toml_file::VERSION;

const ROUND_SECONDS: RangeInclusive<f32> = 5.0..=600.0;
const WRAPPINGS: RangeInclusive<usize> = 1..=10;
const SPARKLE: RangeInclusive<f32> = 0.0..=10.0;
const MAX_TITLE_LETTERS: usize = 40;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrandFile {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub language: String,
    pub logo: Option<String>,
    #[serde(alias = "colors")]
    pub colours: ColoursEntry,
    pub wrapping: Vec<WrappingEntry>,
    pub snow: SnowEntry,
    pub round: Round,
    pub texts: BTreeMap<Text, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrappingEntry {
    pub paper: Colour,
    pub ribbon: Colour,
    pub picture: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SnowEntry {
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    pub noise: Option<String>,
    pub detail: Option<String>,
    pub sparkle: Option<f32>,
}

/// What a brand may choose about a round.
#[derive(Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Round {
    /// Its length.
    pub seconds: f32,
    /// How deep its gifts lie.
    pub difficulty: Difficulty,
}

/// How hard a round is. The game decides what each level means.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Difficulty {
    /// It suits children.
    Easy,
    /// It is the default.
    Normal,
    /// It is a workout.
    Hard,
}

impl Default for BrandFile {
    fn default() -> Self {
        let wrap =
            |[paper, ribbon]: [u32; 2]| WrappingEntry { paper: Colour(paper), ribbon: Colour(ribbon), picture: None };
        Self {
            _version: VERSION,
            title: "Ho-Ho Hunt".into(),
            language: "en".into(),
            logo: None,
            colours: ColoursEntry::default(),
            wrapping: [[0xd8302c, 0xf2c14e], [0x23a05a, 0xf4efe2], [0x3f7fe0, 0xff6a5a]].map(wrap).into(),
            snow: SnowEntry::default(),
            round: Round::default(),
            texts: BTreeMap::new(),
        }
    }
}

impl Default for Round {
    fn default() -> Self {
        Self { seconds: 90.0, difficulty: Difficulty::Normal }
    }
}

impl BrandFile {
    pub fn check(&self) -> Result<(), String> {
        check_letters(&self.title, MAX_TITLE_LETTERS).map_err(|cause| format!("title: {cause}"))?;
        if lettering::width(self.title.trim()) == 0.0 || self.title.contains('\n') {
            return Err("title: it must be one line of text".into());
        }
        if !ROUND_SECONDS.contains(&self.round.seconds) {
            let (min, max) = ROUND_SECONDS.into_inner();
            return Err(format!("round.seconds: it is {}, but must be {min} to {max}", self.round.seconds));
        }
        if let Some(sparkle) = self.snow.sparkle.filter(|sparkle| !SPARKLE.contains(sparkle)) {
            let (min, max) = SPARKLE.into_inner();
            return Err(format!("snow.sparkle: it is {sparkle}, but must be {min} to {max}"));
        }
        if !WRAPPINGS.contains(&self.wrapping.len()) {
            let (min, max) = WRAPPINGS.into_inner();
            return Err(format!("wrapping: there are {}, but must be {min} to {max}", self.wrapping.len()));
        }
        Ok(())
    }
}

impl TryFrom<String> for Difficulty {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "easy" => Ok(Self::Easy),
            "normal" => Ok(Self::Normal),
            "hard" => Ok(Self::Hard),
            _ => Err(format!("{text:?} is not easy, normal or hard")),
        }
    }
}
