//! Finding the event's brand and its board.

use std::io::ErrorKind::PermissionDenied;
use std::path::{Path, PathBuf};

use firn_engine::{Error, Result};
use hohohunt_event::brand::{self, Brand};
use hohohunt_event::{ADDRESS_FILE, Address};

use crate::HuntOptions;

/// Flags come first, then what was pushed to the data folder, then what was packed into the APK.
/// A bot plays only to a board that a flag names.
pub fn find_brand_and_board(choices: &HuntOptions, data: &Path) -> Result<(Brand, Option<Address>)> {
    let find = |pushed: &Path, name: &str| {
        // A file in a folder that cannot be read counts as there, so that reading it says what is wrong.
        let may_exist = |path: &PathBuf| path.try_exists().unwrap_or_else(|cause| cause.kind() == PermissionDenied);
        [Some(pushed), choices.packed.as_deref()].into_iter().flatten().map(|folder| folder.join(name)).find(may_exist)
    };
    let brand = choices.brand.clone().or_else(|| find(&data.join("brand"), brand::FILE));
    let stored = || find(data, ADDRESS_FILE).map(|path| Address::read(&path)).transpose();
    let address = match (&choices.board, &choices.token) {
        (None, _) if choices.bot => None,
        (None, _) => stored()?,
        (Some(url), token) => {
            let token = if token.is_some() { token.clone() } else { stored()?.map(|stored| stored.token().to_owned()) };
            let token = token.ok_or(Error::Invalid("--board needs the --token that `firn board` printed".into()))?;
            Some(Address::new(url, &token).map_err(|cause| Error::Invalid(format!("--board: {cause}")))?)
        }
    };
    Ok((brand.map_or_else(|| Ok(Brand::default()), |path| Brand::read(&path))?, address))
}
