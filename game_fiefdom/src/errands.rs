//! Saving, loading and screenshots when they are asked for or due, and telling the player how they went.

use std::path::Path;

use firn_engine::Result;
use firn_engine::graph::Frame;
use glam::UVec2;

use crate::game::Fiefdom;
use crate::panel::Errand;
use crate::saves::Slot;
use crate::settings::Settings;

const NEWS_TICKS: u32 = 150;

impl Fiefdom {
    /// Lets it read and write the player's settings, saves and screenshots. A recorded game must not, or it would not repeat.
    pub fn keep_things_in(&mut self, data: &Path) {
        self.choices.settings = Settings::open(&data.join("settings.json"));
        self.saves.folder = Some(data.join("saves"));
    }

    pub(crate) fn tell(&mut self, news: Result<String>) {
        let text = news.inspect_err(|error| tracing::warn!("{error}")).unwrap_or_else(|error| error.to_string());
        self.news = (text, NEWS_TICKS);
    }

    pub(crate) fn run_errand(&mut self, frame: &mut Frame, number: u64) -> Result<()> {
        self.news.1 = self.news.1.saturating_sub(1);
        self.finish_saving(false);
        let is_autosave_due = self.saves.autosave_every.is_some_and(|every| number > 0 && number.is_multiple_of(every));
        match (self.choices.errand.take(), self.saves.folder.clone()) {
            (Some(_), None) => self.tell(Ok("Not while recording or replaying".into())),
            (Some(Errand::Save), _) => self.save(frame, Slot::Own)?,
            (Some(Errand::Load(slot)), _) => self.load_slot(frame, slot),
            (Some(Errand::Screenshot), Some(saves)) => {
                let names = (1..).map(|nth| saves.with_file_name("screenshots").join(format!("{nth}.png")));
                let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
                // A window's own image is lent only for drawing.
                frame.use_offscreen(frame.screen_size().max(UVec2::ONE), 1)?;
                self.draw_city(frame, 1.0)?;
                let picture = frame.screenshot();
                let saved = frame.wait_for(picture)?.save(&path);
                self.tell(saved.map(|()| format!("Saved to {}", path.display())));
            }
            (None, _) if is_autosave_due => self.save(frame, Slot::Auto)?,
            (None, _) => {}
        }
        Ok(())
    }
}
