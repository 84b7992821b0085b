//! Playing at an event: the brand, the board's address, and what passes between a headset and the board.

mod link;
mod overhead;

use std::path::Path;

use firn_engine::{Error, Result};
use glam::Vec2;
pub(crate) use link::Link;
pub(crate) use overhead::Overhead;
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

use crate::Choices;
use crate::brand::{self, Brand};
use crate::score::{Contact, Played, Rules, Standings};

pub const ADDRESS_FILE: &str = "board.toml";
pub const ROUNDS_ROUTE: &str = "/v1/rounds";
pub const LIVE_ROUTE: &str = "/v1/live";
/// The yard's picture has this many points each way.
pub const YARD_POINTS: usize = 90;
/// A point's depth is a letter: this one for bare ground, and the next for each centimetre.
pub const BARE: u8 = b'0';

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Address {
    #[serde(default)]
    version: u32,
    url: String,
    token: String,
}

/// Rounds that the board may or may not have.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// By the same clock as the rounds, which may be wrong in a hall with no internet.
    pub now: u64,
    pub rounds: Vec<Played>,
}

/// What a headset is doing. The board answers with [`News`].
#[derive(Clone, Serialize, Deserialize)]
pub struct Live {
    pub headset: String,
    /// The id of the round that this player has just finished.
    pub finished: Option<String>,
    pub round: Option<Running>,
    /// Version 1 sends neither this nor the next.
    pub rules: Option<Rules>,
    /// How many of the board's deleted rounds this game has been told of.
    pub deletions: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct News {
    /// Among today's rounds under the headset's rules.
    #[serde(flatten)]
    pub standings: Standings,
    pub contact: Option<Contact>,
    /// The ids of the next few deleted rounds.
    #[serde(default)]
    pub deleted: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Running {
    pub name: String,
    pub seconds_left: f32,
    pub found: usize,
    pub total: usize,
    /// In rows from the north.
    pub depths: String,
    /// These two are in shares of the yard, from its north-west corner.
    pub buried: Vec<Vec2>,
    pub blade: Vec2,
}

impl Address {
    /// With no scheme, `url` is taken to be HTTP.
    pub fn new(url: &str, token: &str) -> Result<Self, String> {
        let (url, token) = (url.trim(), token.trim());
        let whole = if url.contains("://") { url.parse::<Uri>() } else { format!("http://{url}").parse() };
        let whole = whole.ok().filter(|whole| whole.scheme_str() == Some("http") && whole.path() == "/");
        let place = whole.as_ref().and_then(Uri::authority).filter(|place| !place.host().is_empty());
        let place =
            place.ok_or(format!("url: {url:?} must be the board's address, such as http://192.168.1.20:8024"))?;
        if token.is_empty() || token.len() > 256 || !token.bytes().all(|letter| letter.is_ascii_graphic()) {
            return Err("token: it must be the one that `firn board` printed".into());
        }
        Ok(Self { version: crate::toml_file::VERSION, url: format!("http://{place}"), token: token.into() })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let Self { url, token, .. } = crate::toml_file::read(path)?;
        Self::new(&url, &token).map_err(Error::in_file(path))
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }
}

/// Flags come first, then what was pushed to the data folder, then what was packed into the APK.
/// A bot plays only to a board that a flag names.
pub(crate) fn set_up(choices: &Choices, data: &Path) -> Result<(Brand, Option<Address>)> {
    let find = |pushed: &Path, name: &str| {
        [Some(pushed), choices.packed.as_deref()]
            .into_iter()
            .flatten()
            .map(|folder| folder.join(name))
            .find(|path| path.exists())
    };
    let brand = choices.brand.clone().or_else(|| find(&data.join("brand"), brand::FILE));
    let stored = || find(data, ADDRESS_FILE).map(|path| Address::read(&path)).transpose();
    let address = match (&choices.board, &choices.token) {
        (None, _) if choices.bot => None,
        (None, _) => stored()?,
        (Some(url), token) => {
            let token = if token.is_some() { token.clone() } else { stored()?.map(|stored| stored.token) };
            let token = token.ok_or(Error::Invalid("--board needs the --token that `firn board` printed".into()))?;
            Some(Address::new(url, &token).map_err(|cause| Error::Invalid(format!("--board: {cause}")))?)
        }
    };
    Ok((brand.map_or_else(|| Ok(Brand::default()), |path| Brand::read(&path))?, address))
}
