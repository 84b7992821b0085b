//! Where the board is, and the token that it asks for.

use std::path::Path;

use firn_engine::{Error, Result};
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

/// The name of the file that holds an [`Address`].
pub const ADDRESS_FILE: &str = "board.toml";

/// A board's URL and its token.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Address {
    #[serde(default)]
    version: u32,
    pub(crate) url: String,
    pub(crate) token: String,
}

impl Address {
    /// Checks a URL and a token, and says which is at fault. With no scheme, the URL is taken to be HTTP.
    pub fn new(url: &str, token: &str) -> Result<Self, String> {
        let url = url.trim();
        let token = token.trim();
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

    /// Reads and checks an [`ADDRESS_FILE`].
    pub fn read(path: &Path) -> Result<Self> {
        let Self { url, token, .. } = crate::toml_file::read(path)?;
        Self::new(&url, &token).map_err(Error::in_file(path))
    }

    /// Returns the token, which is a secret of the event.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// Returns the text of an [`ADDRESS_FILE`].
    pub fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }
}
