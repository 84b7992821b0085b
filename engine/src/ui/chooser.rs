//! Choosing a file within a panel, which works with a gamepad and on a full screen.

use std::path::{Path, PathBuf};

const ROWS_POINTS: f32 = 240.0;

/// A list of one folder's folders, and of its files that have the wanted endings.
pub struct FileChooser {
    folder: PathBuf,
    endings: &'static [&'static str],
    /// Each entry's path, after whether it is a file. It is an error if the folder cannot be listed.
    entries: Result<Vec<(bool, PathBuf)>, String>,
    /// The folders that have buttons of their own.
    places: Vec<(&'static str, PathBuf)>,
}

impl FileChooser {
    /// Opens in `folder`. An ending has no dot, and matches in either case.
    pub fn new(folder: PathBuf, endings: &'static [&'static str]) -> Self {
        let user = directories::UserDirs::new();
        let of_user =
            user.iter().flat_map(|user| [("Home", Some(user.home_dir())), ("Downloads", user.download_dir())]);
        let places = of_user.filter_map(|(name, path)| Some((name, path?.to_owned())));
        let places = places.chain([("The game's", folder.clone())]).collect();
        Self { entries: list(&folder, endings), folder, endings, places }
    }

    /// Shows the same folder, with files of other endings.
    pub fn look_for(&mut self, endings: &'static [&'static str]) {
        self.endings = endings;
        self.entries = list(&self.folder, endings);
    }

    /// Lays it out, and returns the file that was clicked.
    pub fn lay_out(&mut self, ui: &mut egui::Ui) -> Option<PathBuf> {
        let mut clicked = None;
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(|parent| ("Up", parent));
            for (name, path) in parent.into_iter().chain(self.places.iter().map(|(name, path)| (*name, &**path))) {
                if ui.button(name).clicked() {
                    clicked = Some((false, path.to_owned()));
                }
            }
        });
        ui.label(self.folder.display().to_string());
        match &self.entries {
            Err(cause) => _ = ui.label(cause),
            Ok(entries) => {
                if entries.iter().all(|(is_file, _)| !is_file) {
                    ui.label(format!("No .{} file is here", self.endings.join(" or .")));
                }
                let rows = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
                let rows = rows.max_height(ROWS_POINTS).min_scrolled_height(ROWS_POINTS);
                rows.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, shown| {
                    for (is_file, path) in &entries[shown] {
                        let name = path.file_name().unwrap_or_default().display();
                        let label = format!("{name}{}", if *is_file { "" } else { "/" });
                        if ui.add(egui::Button::new(label).frame(*is_file).truncate()).clicked() {
                            clicked = Some((*is_file, path.clone()));
                        }
                    }
                });
            }
        }
        let (is_file, path) = clicked?;
        if !is_file {
            self.entries = list(&path, self.endings);
            self.folder = path;
            return None;
        }
        Some(path)
    }
}

/// Lists folders first, and leaves out what is hidden.
fn list(folder: &Path, endings: &[&str]) -> Result<Vec<(bool, PathBuf)>, String> {
    let entries = std::fs::read_dir(folder).map_err(|cause| format!("It cannot be listed: {cause}"))?;
    let shown = entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let is_wanted = |(is_file, path): &(bool, PathBuf)| {
        !is_file
            || path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    };
    let mut entries: Vec<_> = shown.map(|entry| (!entry.path().is_dir(), entry.path())).filter(is_wanted).collect();
    entries.sort_by_cached_key(|(is_file, path)| (*is_file, path.to_string_lossy().to_lowercase()));
    Ok(entries)
}
