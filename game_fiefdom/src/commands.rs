//! What the player asks for with a key or a button, and telling them how it went.

use std::path::{Path, PathBuf};

use firn_engine::Result;
use firn_engine::app::{PlayerSettings, Saves, Tick};
use firn_engine::graph::Frame;
use firn_engine::input::Key;
use firn_engine::world::SaveKind;
use glam::{UVec2, Vec2, Vec3Swizzles};

use crate::game::Fiefdom;
use crate::hud::tool_name;
use crate::places::FileKind;
use crate::presets::Call;
use crate::saved_city::is_of_city;
use crate::setup::{CityName, CitySetup};

/// News is shown for this long, and for longer with each letter.
const NEWS_TICKS: [u32; 2] = [100, 3];
/// The view goes to a step that is undone further than this from it.
const IN_VIEW_M: f32 = 30.0;

pub enum Command {
    Undo,
    Call(Call),
    OpenMap,
    CloseMap,
    Travel(Vec2),
    BeginShift,
    EndShift,
    // The rest read or write the player's files.
    Save,
    /// This save, or else the newest.
    Load(Option<PathBuf>),
    Screenshot,
    Clip,
    Film,
    GoTo(CityName),
    NewCity,
    Open(FileKind, PathBuf),
}

impl Fiefdom {
    /// Lets it read and write the player's settings, saves and screenshots.
    pub fn keep_things_in(&mut self, data: &Path) {
        self.panel.settings = PlayerSettings::open(data);
        self.saves.claim_folder(data, &self.city.plan().name);
    }

    pub(crate) fn tell(&mut self, news: Result<String>) {
        let text = news.inspect_err(|error| tracing::warn!("{error}")).unwrap_or_else(|error| error.to_string());
        let ticks = NEWS_TICKS[0] + NEWS_TICKS[1] * text.len() as u32;
        self.news = (text, ticks);
    }

    pub(crate) fn run_command(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.news.1 = self.news.1.saturating_sub(1);
        self.tend_films(false);
        self.panel.data_folder = self.folder_to_save_in();
        match self.panel.command.take() {
            Some(Command::Undo) => self.undo(frame)?,
            Some(Command::Call(call)) => self.call_weather(call),
            Some(Command::OpenMap) if self.shift.is_some() => self.tell(Ok("Not during a shift".into())),
            Some(Command::OpenMap) => self.map = Some(Default::default()),
            Some(Command::CloseMap) => self.map = None,
            Some(Command::Travel(spot)) => {
                self.map = None;
                self.travel(frame, spot, Vec2::Y)?;
            }
            Some(Command::BeginShift) => self.begin_shift(frame, tick.number)?,
            Some(Command::EndShift) => {
                let news = self.end_shift(frame);
                self.tell(news);
            }
            command => self.run_file_command(frame, tick, command)?,
        }
        Ok(())
    }

    fn call_weather(&mut self, call: Call) {
        self.sky.held = Some(call.air());
        let names = self.key_names();
        let hurry =
            if names.is_for_pad { "Tick Time-lapse in the panel".into() } else { format!("Hold {}", names.of(Key::T)) };
        self.tell(Ok(format!("{}. {hurry} to hurry it", call.news())));
    }

    fn undo(&mut self, frame: &mut Frame) -> Result<()> {
        if let Some(at) = self.life.sandbox.last_step_at().filter(|at| at.distance(self.watched(1.0).xz()) > IN_VIEW_M)
        {
            self.camera.away = Some(firn_city::plan::above(at, 0.0));
            self.world.settle(frame, self.focus())?;
        }
        let undone = self.life.sandbox.undo(frame, &mut self.world, &mut self.life.streets)?;
        self.tell(Ok(undone.map_or("There is nothing to undo".into(), |tool| format!("Undone: {}", tool_name(tool)))));
        Ok(())
    }

    fn run_file_command(&mut self, frame: &mut Frame, tick: &Tick, command: Option<Command>) -> Result<()> {
        // A recorded game must repeat, so it saves only on leaving.
        let Some(data) = self.folder_to_save_in() else {
            if command.is_some() {
                self.tell(Ok("Not while recording or replaying".into()));
            }
            return Ok(());
        };
        self.tend_save(frame, false)?;
        self.saves.prepare(frame, &self.world, tick.number);
        if self.panel.shows_saves() && self.panel.saves.is_none() {
            self.panel.saves =
                Some(Saves::list(&data, |notes| self.panel.lists_all_cities || is_of_city(notes, self.city.plan())));
        }
        let news = match command {
            Some(Command::Save) => return self.begin_save(frame, SaveKind::Manual),
            Some(Command::Load(chosen)) => return self.load_first(frame, chosen),
            Some(Command::Screenshot) => return self.take_screenshot(frame, tick, &data.join("screenshots")),
            Some(Command::Clip) => self.save_clip(frame, &data),
            Some(Command::Film) => self.begin_time_lapse(frame).map(|()| String::new()),
            Some(Command::GoTo(city)) => {
                self.go_to_city(frame, CitySetup { city, seed: self.environment.start.seed, ..CitySetup::default() })
            }
            Some(Command::NewCity) => self.go_to_new_city(frame, &data),
            Some(Command::Open(kind, path)) => {
                self.open_file(frame, kind, &path).inspect(|_| self.panel.is_open = false)
            }
            _ if self.saves.is_autosave_due(tick.number) && self.city_left_for_shift().is_none() => {
                return self.begin_save(frame, SaveKind::Auto);
            }
            _ => return Ok(()),
        };
        self.tell(news);
        Ok(())
    }

    /// It has no words but a map's credit.
    fn take_screenshot(&mut self, frame: &mut Frame, tick: &Tick, folder: &Path) -> Result<()> {
        let mut names = (1..).map(|number| folder.join(format!("{number}.png")));
        let path = names.find(|path| !path.exists()).unwrap_or_default();
        // A window's own image is lent only for drawing.
        frame.use_offscreen(frame.screen_size().max(UVec2::ONE), 1)?;
        let was_hidden = std::mem::replace(&mut self.panel.is_hidden, true);
        self.lay_out_panel(frame, &tick.input, 0.0)?;
        self.draw_all(frame, 1.0, None)?;
        self.panel.is_hidden = was_hidden;
        let picture = frame.screenshot();
        let saved = frame.wait_for(picture)?.save(&path);
        self.tell(saved.map(|()| format!("Saved to {}", path.display())));
        Ok(())
    }
}
