//! `brand.toml` as it is written, with its defaults and limits.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use firn_engine::lettering;
use serde::{Deserialize, Serialize};

use super::Colour;
use super::palette::ColoursEntry;
use super::texts::{Text, check_letters};
use crate::toml_file::VERSION;

const WRAPPINGS: RangeInclusive<usize> = 1..=10;
const SPARKLE: RangeInclusive<f32> = 0.0..=10.0;
const MAX_TITLE_LETTERS: usize = 40;
const MAX_CONSENT_LETTERS: usize = 2000;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BrandFile {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub language: String,
    pub logo: Option<String>,
    pub second_logo: Option<String>,
    pub font: Option<String>,
    pub music: Option<String>,
    pub gift: Option<String>,
    pub queue: Option<bool>,
    pub contacts: Option<ContactsEntry>,
    #[serde(alias = "colors")]
    pub colours: ColoursEntry,
    pub wrapping: Option<Vec<WrappingEntry>>,
    pub snow: SnowEntry,
    pub round: Round,
    pub texts: BTreeMap<Text, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContactsEntry {
    pub consent: String,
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

/// What a brand or an operator may choose about a round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Round {
    /// Its length.
    pub seconds: f32,
    /// How deep its gifts lie.
    pub difficulty: Difficulty,
}

/// How hard a round is. The game decides what each level means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", rename_all = "lowercase")]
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
        Self {
            _version: VERSION,
            title: "Ho-Ho Hunt".into(),
            language: "en".into(),
            logo: None,
            second_logo: None,
            font: None,
            music: None,
            gift: None,
            queue: None,
            contacts: None,
            colours: ColoursEntry::default(),
            wrapping: None,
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

impl Round {
    /// The lengths that a round may have.
    pub const SECONDS: RangeInclusive<f32> = 5.0..=600.0;
}

impl BrandFile {
    pub fn check(&self) -> Result<(), String> {
        check_letters(&self.title, MAX_TITLE_LETTERS).map_err(|cause| format!("title: {cause}"))?;
        if lettering::width(self.title.trim()) == 0.0 || self.title.contains('\n') {
            return Err("title: it must be one line of text".into());
        }
        if !Round::SECONDS.contains(&self.round.seconds) {
            let (min, max) = Round::SECONDS.into_inner();
            return Err(format!("round.seconds: it is {}, but must be {min} to {max}", self.round.seconds));
        }
        if let Some(sparkle) = self.snow.sparkle.filter(|sparkle| !SPARKLE.contains(sparkle)) {
            let (min, max) = SPARKLE.into_inner();
            return Err(format!("snow.sparkle: it is {sparkle}, but must be {min} to {max}"));
        }
        if let Some(count) = self.wrapping.as_ref().map(Vec::len).filter(|count| !WRAPPINGS.contains(count)) {
            let (min, max) = WRAPPINGS.into_inner();
            return Err(format!("wrapping: there are {count}, but must be {min} to {max}"));
        }
        let consent_letters = self.contacts.as_ref().map(|contacts| contacts.consent.trim().chars().count());
        if let Some(letters) = consent_letters.filter(|letters| !(1..=MAX_CONSENT_LETTERS).contains(letters)) {
            return Err(format!(
                "contacts.consent: it has {letters} letters, but must have 1 to {MAX_CONSENT_LETTERS}"
            ));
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
