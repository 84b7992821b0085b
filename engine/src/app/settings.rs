//! The player's volume and keys, which are kept between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::feedback::Feedback;
use crate::files;
use crate::input::{Controls, Key, KeyboardLayout};
#[cfg(feature = "ui")]
use crate::ui::egui;

const FILE: &str = "settings.json";
const VERSION: u32 = 1;

/// The player's volume and key bindings, kept in `settings.json` in the data folder.
///
/// A game is written for its default keys. [`Self::translate`] turns the keys that the player has
/// chosen into those, before they are recorded, so a replay does not depend on the bindings.
///
/// ```
/// use firn_engine::app::PlayerSettings;
/// use firn_engine::input::{Controls, Key};
///
/// let mut settings = PlayerSettings::default();
/// settings.bind(Key::Space, Key::J);
/// let mut controls = Controls::default();
/// controls.held.insert(Key::J);
/// // A game does this in `Game::steer`.
/// settings.translate(&mut controls);
/// assert!(controls.held.contains(&Key::Space));
/// ```
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayerSettings {
    version: u32,
    /// The volume of all sounds, from 0 to 1. Call [`Self::store`] after changing it.
    pub volume: f32,
    /// The key that is pressed for each default key, where they differ.
    keys: BTreeMap<Key, Key>,
    /// The default key that will be bound to the next key pressed.
    #[serde(skip)]
    pub rebinding: Option<Key>,
    /// The keyboard that was last translated.
    #[serde(skip)]
    layout: KeyboardLayout,
    /// It is `None` if the file is not to be written.
    #[serde(skip)]
    path: Option<PathBuf>,
}

impl Default for PlayerSettings {
    fn default() -> Self {
        Self {
            version: VERSION,
            volume: 1.0,
            keys: BTreeMap::new(),
            rebinding: None,
            layout: KeyboardLayout::default(),
            path: None,
        }
    }
}

impl PlayerSettings {
    /// Reads the settings in a data folder, or starts with the defaults if it has none.
    /// A file that cannot be understood is reported, and is never replaced.
    pub fn open(data_folder: &Path) -> Self {
        let path = data_folder.join(FILE);
        match if path.exists() { Self::read(&path) } else { Ok(Self::default()) } {
            Ok(stored) => Self { volume: stored.volume.clamp(0.0, 1.0), path: Some(path), ..stored },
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

    /// Writes the settings to the file that they were opened from. A failure is only logged.
    pub fn store(&self) {
        let Some((path, text)) = self.path.as_ref().zip(serde_json::to_vec_pretty(self).ok()) else { return };
        files::write(path, &text).unwrap_or_else(|cause| tracing::warn!("the settings were not kept: {cause}"));
    }

    /// Returns the key that the player presses for one of the game's default keys.
    pub fn key_for(&self, default: Key) -> Key {
        self.keys.get(&default).copied().unwrap_or(default)
    }

    /// Returns what is printed on the key that the player presses for one of the game's default keys.
    pub fn label(&self, default: Key) -> String {
        self.layout.label(self.key_for(default))
    }

    /// Makes `pressed` do what `default` does, and stores that. The two actions swap keys, so none is left without.
    pub fn bind(&mut self, default: Key, pressed: Key) {
        self.keys.extend([(self.default_for(pressed), self.key_for(default)), (default, pressed)]);
        self.keys.retain(|default, pressed| default != pressed);
        self.store();
    }

    /// Replaces the keys that are held with the game's default ones. Call it from [`Game::steer`](super::Game::steer).
    /// While `rebinding` is set, it first binds any key of the keyboard that is held, but for Escape and Tab.
    pub fn translate(&mut self, controls: &mut Controls) {
        self.layout = controls.layout;
        let may_bind = |key: &&Key| **key < Key::Primary && !matches!(key, Key::Escape | Key::Tab);
        if let Some((default, &pressed)) = self.rebinding.zip(controls.held.iter().find(may_bind)) {
            self.rebinding = None;
            self.bind(default, pressed);
        }
        controls.held = controls.held.iter().map(|&pressed| self.default_for(pressed)).collect();
    }

    /// Scales a tick's sounds by the volume. Call it from [`Game::feedback`](super::Game::feedback).
    pub fn apply_volume(&self, feedback: &mut Feedback) {
        for played in &mut feedback.sounds {
            played.volume *= self.volume;
        }
    }

    /// Lays out a volume slider, and a button that rebinds each action. An action is a default key and its name.
    #[cfg(feature = "ui")]
    pub fn lay_out(&mut self, ui: &mut egui::Ui, actions: &[(Key, &str)]) {
        if ui.add(egui::Slider::new(&mut self.volume, 0.0..=1.0).show_value(false).text("volume")).drag_stopped() {
            self.store();
        }
        for &(default, action) in actions {
            let is_asking = self.rebinding == Some(default);
            let key = if is_asking { "press a key".to_owned() } else { self.label(default) };
            if ui.selectable_label(is_asking, format!("{action:<12}{key}")).clicked() {
                self.rebinding = (!is_asking).then_some(default);
            }
        }
    }

    fn default_for(&self, pressed: Key) -> Key {
        self.keys.iter().find(|(_, bound)| **bound == pressed).map_or(pressed, |(&default, _)| default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(settings: &mut PlayerSettings, held: &[Key]) -> Vec<Key> {
        let mut controls = Controls { held: held.iter().copied().collect(), ..Controls::default() };
        settings.translate(&mut controls);
        controls.held.into_iter().collect()
    }

    fn rebind_space_to_b(data_folder: &Path) {
        let mut settings = PlayerSettings::open(data_folder);
        settings.rebinding = Some(Key::Space);
        translated(&mut settings, &[Key::Primary, Key::B]);
    }

    #[test]
    fn rebinding_swaps_two_keys_and_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        rebind_space_to_b(folder.path());
        let mut again = PlayerSettings::open(folder.path());
        let seen = [Key::B, Key::Space, Key::W].map(|key| translated(&mut again, &[key]));
        assert_eq!(seen, [[Key::Space], [Key::B], [Key::W]]);
    }

    #[test]
    fn a_damaged_or_newer_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        for unreadable in ["{", r#"{"version":2,"volume":1,"keys":{}}"#] {
            std::fs::write(&path, unreadable).unwrap();
            rebind_space_to_b(folder.path());
            assert_eq!(std::fs::read_to_string(&path).unwrap(), unreadable);
        }
    }

    #[test]
    fn version_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy("../tests/stored/v1.settings.json", folder.path().join("settings.json")).unwrap();
        let stored = PlayerSettings::open(folder.path());
        assert_eq!(stored.volume, 0.25);
        assert_eq!(stored.key_for(Key::Space), Key::B);
    }
}
