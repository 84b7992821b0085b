//! Every word that a player reads, in the built-in languages and as a brand rewrites it.

use std::collections::BTreeMap;
use std::fmt::Display;

use firn_engine::lettering;
use serde::{Deserialize, Serialize};

use super::NumberStyle;

const LANGUAGES: [(&str, &str); 4] = [
    ("en", include_str!("../../texts/en.toml")),
    ("de", include_str!("../../texts/de.toml")),
    ("es", include_str!("../../texts/es.toml")),
    ("fr", include_str!("../../texts/fr.toml")),
];
const MAX_LETTERS: usize = 300;
const MAX_NAME_LETTERS: usize = 20;

/// The key of one text. `texts/en.toml` shows where each appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "texts/en.toml shows each")]
pub enum Text {
    Welcome,
    Paused,
    Intro,
    Skip,
    Task,
    Take,
    Scoop,
    Mouse,
    ToFree,
    Progress,
    Won,
    Lost,
    Result,
    Ticket,
    Effort,
    Again,
    Leaders,
    Nobody,
    Unsaved,
    Names,
    Free,
    FreeAdvice,
    Stick,
    On,
    Off,
    Day,
    DayProgress,
    DayDone,
    DayTotal,
    NextDay,
    ToHunt,
    TvWaiting,
    TvLatest,
    AgainOnly,
    Thanks,
    HandBack,
    MakeWay,
    TvScan,
    EventDay,
    CardFigures,
    CardTicket,
    CardProof,
    CardSave,
    CardKeep,
    CardGone,
    ContactHeading,
    ContactName,
    ContactAddress,
    ContactSend,
    ContactRefused,
    ContactKept,
    ContactErase,
    ReportTitle,
    ReportPrint,
    ReportPlays,
    ReportFinished,
    ReportGifts,
    ReportSnow,
    ReportByDay,
    ReportByHour,
    ReportWinners,
    ReportOverall,
    ReportUndated,
    Easy,
    Normal,
    Hard,
    Headset,
    Desktop,
    OlderYard,
}

/// Every text, in one language.
#[derive(Clone)]
pub struct Texts {
    /// The language's code, as `de`.
    pub language: &'static str,
    /// How it writes numbers and lists.
    pub numbers: NumberStyle,
    all: BTreeMap<Text, String>,
}

impl Texts {
    /// Loads a language, with a brand's own texts over it. `language` may have a region, as in `de-CH`.
    pub(super) fn new(language: &str, rewritten: BTreeMap<Text, String>) -> Result<Self, String> {
        let numbers = NumberStyle::of(language);
        let code = language.trim().split(['-', '_']).next().unwrap_or_default();
        let (language, source) =
            LANGUAGES.into_iter().find(|known| known.0.eq_ignore_ascii_case(code)).ok_or(format!(
                "language: {language:?} is not one of {}. For another, write its words under [texts]",
                LANGUAGES.map(|known| known.0).join(", ")
            ))?;
        let mut all: BTreeMap<Text, String> = toml::from_str(source).map_err(|cause| cause.to_string())?;
        for (key, text) in rewritten {
            let text = text.replace("\r\n", "\n");
            let field = serde_json::to_string(&key).unwrap_or_default().replace('"', "");
            check(key, &text, &all[&key]).map_err(|cause| format!("texts.{field}: {cause}"))?;
            all.insert(key, text);
        }
        Ok(Self { language, numbers, all })
    }

    /// Returns a text with each `{blank}` filled in. What fills one is never itself searched for blanks.
    pub fn say(&self, key: Text, blanks: &[(&str, &dyn Display)]) -> String {
        let mut pieces = self.all[&key].split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.filter_map(|piece| piece.split_once('}')).fold(start, |said, (blank, rest)| {
            let filling = blanks.iter().find(|known| known.0 == blank).map(|known| known.1.to_string());
            said + &filling.unwrap_or_default() + rest
        })
    }

    /// Lists the names that players are given. There is at least one.
    pub fn names(&self) -> Vec<&str> {
        names_in(&self.all[&Text::Names]).collect()
    }
}

fn names_in(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty())
}

fn blanks_in(text: &str) -> Vec<&str> {
    text.split('{').skip(1).map(|piece| piece.split_inclusive('}').next().unwrap_or_default()).collect()
}

fn check(key: Text, text: &str, usual: &str) -> Result<(), String> {
    check_letters(text, MAX_LETTERS)?;
    let known = blanks_in(usual);
    if let Some(blank) = blanks_in(text).into_iter().find(|blank| !known.contains(blank)) {
        return Err(format!("{{{blank} cannot be filled in here, where the usual text is {usual:?}"));
    }
    match key {
        Text::Names if names_in(text).next().is_none() => Err("it needs at least one name".into()),
        Text::Names => names_in(text).try_for_each(|name| check_letters(name, MAX_NAME_LETTERS)),
        _ => Ok(()),
    }
}

pub fn check_letters(text: &str, max_letters: usize) -> Result<(), String> {
    if text.chars().count() > max_letters {
        return Err(format!("it is over the limit of {max_letters} letters"));
    }
    let missing = text.chars().find(|&letter| !lettering::can_write(letter));
    missing.map_or(Ok(()), |letter| {
        Err(format!("the game's font has no {letter:?}, only Latin, Greek and Cyrillic letters"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_every_text_with_the_same_blanks() {
        let english = Texts::new("en", BTreeMap::new()).unwrap().all;
        assert_eq!(english.len(), Text::OlderYard as usize + 1);
        for (language, _) in LANGUAGES {
            let texts = Texts::new(language, BTreeMap::new()).unwrap().all;
            for (key, usual) in &english {
                check(*key, &texts[key], usual).and(check(*key, usual, &texts[key])).unwrap();
            }
        }
    }
}
