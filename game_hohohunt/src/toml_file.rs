//! Reading the files that an operator writes.

use std::path::Path;

use firn_engine::{Error, Result, files};
use serde::de::DeserializeOwned;
use toml::de::DeTable;
use unicode_normalization::UnicodeNormalization;

pub const VERSION: u32 = 1;

/// A small file whose `version`, if it has one, is 1. An error names the line and the field.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let fault = Error::in_file::<String>(path);
    let text = String::from_utf8(files::read(path, 1)?).map_err(|_| fault("it must be saved as UTF-8".into()))?;
    // Text pasted on a Mac can hold an accent apart from its letter, and the font has only the two joined.
    let text: String = text.nfc().collect();
    let placed = |field: String, cause: &toml::de::Error| {
        let line = text.bytes().take(cause.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
        fault(format!("line {}: {field}{}", line + 1, cause.message().trim()))
    };
    let document = DeTable::parse(&text).map_err(|cause| placed(String::new(), &cause))?;
    let version = document.get_ref().get("version").and_then(|version| version.get_ref().as_integer());
    if let Some(version) = version.filter(|version| version.as_str().parse() != Ok(VERSION)) {
        return Err(fault(files::unknown_version(version, VERSION)));
    }
    serde_path_to_error::deserialize(toml::Deserializer::from(document)).map_err(|cause| {
        let field = if cause.path().iter().len() == 0 { String::new() } else { format!("{}: ", cause.path()) };
        placed(field, cause.inner())
    })
}
