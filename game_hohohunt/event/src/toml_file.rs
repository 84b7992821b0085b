//! Reading the files that an operator writes.

use std::path::Path;

use firn_engine::{Error, Result, files};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

pub const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

/// Reads a small file whose `version`, if it has one, is 1. An error shows the line at fault.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    // Text pasted on a Mac can hold an accent apart from its letter, and the font has only the two joined.
    let text: String = files::read_text(path, 1)?.nfc().collect();
    let Versioned { version } =
        toml::from_str(&text).map_err(|cause| Error::in_file(path)(explained(&text, &cause)))?;
    if let Some(version) = version.filter(|&version| version != VERSION) {
        return Err(Error::in_file(path)(files::unknown_version(version, VERSION)));
    }
    toml::from_str(&text).map_err(Error::in_file(path))
}

/// Words an error. TOML calls a pasted Windows path a bad escape, which an operator would not understand.
fn explained(text: &str, cause: &toml::de::Error) -> String {
    let line = cause.span().and_then(|span| text.get(..span.start)?.rsplit('\n').next());
    match line.and_then(|before| before.rfind('\\').map(|backslash| &before[..=backslash])) {
        Some(start) => {
            format!("{cause}See the backslash in `{start}`: write a backslash twice, or use 'single quotes'")
        }
        None => cause.to_string(),
    }
}
