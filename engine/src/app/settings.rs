//! The player's volume and keys, which are kept between runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use firn_engine::input::Key;
use firn_engine::{Error, Result, files};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// What can be rebound, each by the key that the game knows it as.
pub const ACTIONS: [(Key, &str); 17] = [
    (Key::W, "up"),
    (Key::A, "left"),
    (Key::S, "down"),
    (Key::D, "right"),
    (Key::Shift, "run"),
    (Key::Space, "shovel"),
    (Key::B, "snowball"),
    (Key::F, "door"),
    (Key::Q, "turn left"),
    (Key::E, "turn right"),
    (Key::Z, "zoom in"),
    (Key::X, "zoom out"),
    (Key::T, "time-lapse"),
    (Key::P, "pause"),
    (Key::C, "screenshot"),
    (Key::K, "save"),
    (Key::L, "load"),
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    version: u32,
    pub volume: f32,
    /// From the key that the game knows to the one that is pressed, where they differ.
    keys: BTreeMap<Key, Key>,
    /// The action whose key is the next one pressed.
    #[serde(skip)]
    pub rebinding: Option<Key>,
    /// `None` if the file is not to be written.
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { version: VERSION, volume: 1.0, keys: BTreeMap::new(), rebinding: None, path: None }
    }
}

impl Settings {
    /// A file that cannot be understood is reported, and left as it is.
    pub fn open(path: &Path) -> Self {
        match if path.exists() { Self::read(path) } else { Ok(Self::default()) } {
            Ok(own) => Self { volume: own.volume.clamp(0.0, 1.0), path: Some(path.to_owned()), ..own },
            Err(error) => {
                tracing::warn!("using the usual settings, and keeping {error}");
                Self::default()
            }
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let fields: serde_json::Value = files::read_text(path, 1)?.parse().map_err(Error::in_file(path))?;
        if fields["version"] != VERSION {
            return Err(Error::in_file(path)(files::unknown_version(&fields["version"], VERSION)));
        }
        serde_json::from_value(fields).map_err(Error::in_file(path))
    }

    pub fn store(&self) {
        let Some((path, text)) = self.path.as_ref().zip(serde_json::to_vec_pretty(self).ok()) else { return };
        files::write(path, &text).unwrap_or_else(|cause| tracing::warn!("the settings were not kept: {cause}"));
    }

    pub fn key_for(&self, known: Key) -> Key {
        self.keys.get(&known).copied().unwrap_or(known)
    }

    /// From the keys that are pressed to those that the game knows. Rebinding swaps two keys, so no action loses its own.
    pub fn translated(&mut self, pressed: &BTreeSet<Key>) -> BTreeSet<Key> {
        let known = |keys: &BTreeMap<Key, Key>, key: Key| {
            keys.iter().find(|(_, own)| **own == key).map_or(key, |(&known, _)| known)
        };
        let may_bind = |key: &&Key| **key < Key::Primary && !matches!(key, Key::Escape | Key::Tab);
        if let Some((action, &key)) = self.rebinding.zip(pressed.iter().find(may_bind)) {
            let (other, old) = (known(&self.keys, key), self.key_for(action));
            self.keys.extend([(other, old), (action, key)]);
            self.keys.retain(|known, own| known != own);
            self.rebinding = None;
            self.store();
        }
        pressed.iter().map(|&key| known(&self.keys, key)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebinding_swaps_two_keys_and_is_kept_and_a_damaged_or_newer_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, rebind) = (folder.path().join("settings.json"), |settings: &mut Settings| {
            settings.rebinding = Some(Key::Space);
            settings.translated(&[Key::Primary, Key::B].into());
        });
        rebind(&mut Settings::open(&path));
        let mut again = Settings::open(&path);
        assert_eq!(
            [Key::B, Key::Space, Key::W].map(|key| again.translated(&[key].into())),
            [Key::Space, Key::B, Key::W].map(|key| [key].into())
        );
        for unreadable in ["{", r#"{"version":2,"volume":1,"keys":{}}"#] {
            std::fs::write(&path, unreadable).unwrap();
            rebind(&mut Settings::open(&path));
            assert_eq!(std::fs::read_to_string(&path).unwrap(), unreadable);
        }
    }

    #[test]
    fn version_1_opens_whole() {
        let stored = Settings::open(Path::new("../tests/stored/v1.settings.json"));
        assert_eq!((stored.volume, stored.key_for(Key::Space)), (0.25, Key::B));
    }
}
