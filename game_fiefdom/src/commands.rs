//! Saving, loading and screenshots when they are asked for or due, and telling the player how they went.

use std::path::Path;

use firn_engine::Result;
use firn_engine::app::{PlayerSettings, Saves, Tick};
use firn_engine::graph::Frame;
use firn_engine::world::SaveKind;
use glam::UVec2;

use crate::game::Fiefdom;
use crate::panel::PanelCommand;
use crate::saved_city::is_of_city;

const NEWS_TICKS: u32 = 180;

impl Fiefdom {
    /// Lets it read and write the player's settings, saves and screenshots.
    pub fn keep_things_in(&mut self, data: &Path) {
        self.panel.settings = PlayerSettings::open(data);
        self.saves.claim_folder(data, &self.city.plan().name);
    }

    pub(crate) fn tell(&mut self, news: Result<String>) {
        let text = news.inspect_err(|error| tracing::warn!("{error}")).unwrap_or_else(|error| error.to_string());
        self.news = (text, NEWS_TICKS);
    }

    pub(crate) fn run_command(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.news.1 = self.news.1.saturating_sub(1);
        let command = self.panel.command.take();
        // A recorded game must repeat, so it saves only on leaving.
        let Some(data) = self.folder_to_save_in() else {
            if command.is_some() {
                self.tell(Ok("Not while recording or replaying".into()));
            }
            return Ok(());
        };
        self.tend_save(frame, false)?;
        if self.panel.shows_saves() && self.panel.saves.is_none() {
            self.panel.saves = Some(Saves::list(&data, |notes| is_of_city(notes, self.city.plan())));
        }
        match command {
            Some(PanelCommand::Save) => self.begin_save(frame, SaveKind::Manual),
            Some(PanelCommand::Load(chosen)) => self.load_first(frame, chosen),
            Some(PanelCommand::Screenshot) => self.take_screenshot(frame, tick, &data.join("screenshots")),
            Some(PanelCommand::GoTo(city)) => self.go_to_city(frame, city),
            None if self.saves.is_autosave_due(tick.number) => self.begin_save(frame, SaveKind::Auto),
            None => Ok(()),
        }
    }

    /// It has no words but a map's credit.
    fn take_screenshot(&mut self, frame: &mut Frame, tick: &Tick, folder: &Path) -> Result<()> {
        let mut names = (1..).map(|number| folder.join(format!("{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        // A window's own image is lent only for drawing.
        frame.use_offscreen(frame.screen_size().max(UVec2::ONE), 1)?;
        let was_hidden = std::mem::replace(&mut self.panel.is_hidden, true);
        self.lay_out_panel(frame, &tick.input, 0.0)?;
        self.draw_all(frame, 1.0)?;
        self.panel.is_hidden = was_hidden;
        let picture = frame.screenshot();
        let saved = frame.wait_for(picture)?.save(&path);
        self.tell(saved.map(|()| format!("Saved to {}", path.display())));
        Ok(())
    }
}
