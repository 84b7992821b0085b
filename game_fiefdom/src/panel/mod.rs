//! The panel, with its pages for the weather, the game, saves and other places.

mod weather;

use std::path::PathBuf;

use firn_engine::app::PlayerSettings;
use firn_engine::render::pixel::Overlay;
use firn_engine::snow::Explanation;
use firn_engine::ui::FileChooser;
use firn_engine::ui::egui::{self, Align2, Color32, CornerRadius, FontId, TextStyle, Ui, vec2};
use firn_engine::world::{SaveKind, SaveSummary};
pub use weather::next_overlay;
use weather::{clock, maps, weather, wind_words};

use crate::commands::Command;
use crate::controls::ACTIONS;
use crate::places::FileKind;
use crate::presets::{Air, Preset};
use crate::saves::short_name;
use crate::setup::CityName;
use crate::sky::CitySky;

pub const INK: Color32 = Color32::from_rgb(0xe6, 0xe2, 0xf2);
pub const PAPER: Color32 = Color32::from_rgb(0x23, 0x22, 0x3c);
pub const KEY: Color32 = Color32::from_rgb(0x3c, 0x3c, 0x64);
pub const WARM: Color32 = Color32::from_rgb(0xf5, 0xd3, 0xa0);
const WIDTH: f32 = 216.0;
const SAVES_PER_PAGE: usize = 12;

/// What the player has chosen.
#[derive(Default)]
pub struct PanelState {
    pub is_open: bool,
    /// No words are shown at all.
    pub is_hidden: bool,
    pub time_lapse: bool,
    pub even_melt: bool,
    pub snow_stops_traffic: bool,
    pub overlay: Option<Overlay>,
    /// These three are taken by the game.
    pub preset: Option<Preset>,
    pub ground_c: Option<f32>,
    pub command: Option<Command>,
    pub is_paused: bool,
    pub settings: PlayerSettings,
    /// This city's saves, newest first. The game lists them when they are wanted.
    pub saves: Option<Vec<SaveSummary>>,
    pub lists_all_cities: bool,
    /// It is `None` while the game may not use the player's files.
    pub data_folder: Option<PathBuf>,
    chooser: Option<(FileKind, FileChooser)>,
    first_save_shown: usize,
    last_ground_c: f32,
    page: PanelPage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum PanelPage {
    #[default]
    Weather,
    Game,
    Saves,
    Open,
}

impl PanelState {
    /// Opens the page that lists files of one kind.
    pub fn choose_file(&mut self, kind: FileKind) {
        self.is_open = true;
        self.page = PanelPage::Open;
        if let Some((shown, chooser)) = &mut self.chooser {
            *shown = kind;
            chooser.look_for(kind.endings());
        } else {
            self.chooser = self.data_folder.clone().map(|folder| (kind, FileChooser::new(folder, kind.endings())));
        }
    }

    pub fn shows_saves(&self) -> bool {
        self.is_open && self.page == PanelPage::Saves
    }
}

/// What the game has to tell.
pub struct PanelText<'a> {
    pub street: &'a str,
    pub opening_key: &'a str,
    pub is_weather_fixed: bool,
    /// The depth at the spot under the pointer, and why it gets what it does.
    pub spot: Option<(f32, Explanation)>,
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.text_styles =
            [TextStyle::Body, TextStyle::Button, TextStyle::Small, TextStyle::Heading, TextStyle::Monospace]
                .map(|kind| (kind, FontId::monospace(10.5)))
                .into();
        style.spacing.slider_width = 92.0;
        style.spacing.item_spacing = vec2(5.0, 3.0);
        style.spacing.interact_size = vec2(54.0, 15.0);
        let visuals = &mut style.visuals;
        let square = CornerRadius::ZERO;
        visuals.override_text_color = Some(INK);
        visuals.selection.bg_fill = Color32::from_rgb(0x9c, 0x60, 0x60);
        for widget in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
            widget.corner_radius = square;
            widget.bg_fill = KEY;
            widget.weak_bg_fill = KEY;
        }
    });
}

/// Lays out a card at a corner or an edge of the screen, and `inset` further from the top or the bottom.
pub fn card(ui: &Ui, name: &str, corner: Align2, inset: f32, contents: impl FnOnce(&mut Ui)) {
    let offset = corner.to_sign() * vec2(-6.0, -6.0 - inset);
    let area = egui::Area::new(egui::Id::new(name)).anchor(corner, offset).fade_in(false);
    area.show(ui.ctx(), |ui| egui::Frame::NONE.fill(PAPER).inner_margin(5).show(ui, contents));
}

pub fn line(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(text).extend());
}

/// Shows a message above the toolbar. It leaves the pointer to the tools.
pub fn news(ui: &Ui, text: &str) {
    let screen = ui.ctx().content_rect();
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::new("news")));
    let words = painter.layout(text.to_owned(), FontId::monospace(10.5), WARM, screen.width() * 0.8);
    let area = Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, 90.0), words.size());
    painter.rect_filled(area.expand(5.0), 0.0, PAPER);
    painter.galley(area.min, words, WARM);
}

pub fn lay_out(ui: &Ui, panel: &mut PanelState, sky: &mut CitySky, air: Air, notes: &PanelText) {
    card(ui, "weather", Align2::LEFT_TOP, 0.0, |ui| {
        let time = sky.date().map_or_else(
            |in_file| in_file,
            |date| format!("{:02}:{:02}", date.hour as u32, (date.hour.fract() * 60.0) as u32),
        );
        ui.horizontal(|ui| {
            ui.toggle_value(&mut panel.is_open, notes.opening_key);
            for (page, name) in [(PanelPage::Game, "Game"), (PanelPage::Saves, "Saves"), (PanelPage::Open, "Open")] {
                if panel.is_open && ui.selectable_label(panel.page == page, name).clicked() {
                    panel.page = if panel.page == page { PanelPage::Weather } else { page };
                    panel.saves = None;
                    panel.first_save_shown = 0;
                }
            }
            if !panel.is_open {
                let status = format!("{time} · {:.0} °C · {} · {}", air.celsius, wind_words(air.wind), notes.street);
                line(ui, status.trim_end_matches([' ', '·']));
            } else {
                line(ui, &time);
            }
        });
        if !panel.is_open {
            return;
        }
        ui.set_max_width(WIDTH);
        match panel.page {
            PanelPage::Game => game(ui, panel),
            PanelPage::Saves => saves(ui, panel),
            PanelPage::Open => open(ui, panel),
            PanelPage::Weather if notes.is_weather_fixed => maps(ui, panel, notes),
            PanelPage::Weather => {
                clock(ui, sky);
                weather(ui, panel, sky, air);
                maps(ui, panel, notes);
            }
        }
    });
}

fn saves(ui: &mut Ui, panel: &mut PanelState) {
    let saves = panel.saves.as_deref().unwrap_or_default();
    let mut is_stale = false;
    ui.horizontal(|ui| {
        if ui.button("Save now").clicked() {
            panel.command = Some(Command::Save);
        }
        is_stale = ui.checkbox(&mut panel.lists_all_cities, "All cities").changed();
        let first = &mut panel.first_save_shown;
        if *first > 0 && ui.button("Newer").clicked() {
            *first -= SAVES_PER_PAGE;
        }
        if *first + SAVES_PER_PAGE < saves.len() && ui.button("Older").clicked() {
            *first += SAVES_PER_PAGE;
        }
    });
    ui.colored_label(WARM, if saves.is_empty() { "This city has no save yet" } else { "Click one to load it" });
    for save in saves.iter().skip(panel.first_save_shown).take(SAVES_PER_PAGE) {
        let age = match save.saved_at.elapsed().unwrap_or_default().as_secs() / 60 {
            0 => "just now".to_owned(),
            minutes @ ..120 => format!("{minutes} min ago"),
            minutes @ ..2880 => format!("{} h ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        };
        let colour = if save.kind == SaveKind::Manual { WARM } else { INK };
        let city =
            save.path.ancestors().nth(2).and_then(|folder| folder.file_name()).filter(|_| panel.lists_all_cities);
        let city = city.map_or(String::new(), |name| format!("{}/", name.display()));
        let label = egui::RichText::new(format!("{age:<12}{city}{}", short_name(&save.path))).color(colour);
        if ui.add(egui::Button::selectable(false, label).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            let path = save.path.clone();
            let command =
                if panel.lists_all_cities { Command::Open(FileKind::Save, path) } else { Command::Load(Some(path)) };
            panel.command = Some(command);
        }
    }
    if is_stale {
        panel.saves = None;
        panel.first_save_shown = 0;
    }
}

fn game(ui: &mut Ui, panel: &mut PanelState) {
    ui.horizontal_wrapped(|ui| {
        ui.toggle_value(&mut panel.is_paused, "Pause");
        for (command, name) in
            [(Command::Save, "Save"), (Command::Load(None), "Load"), (Command::Screenshot, "Screenshot")]
        {
            if ui.button(name).clicked() {
                panel.command = Some(command);
            }
        }
    });
    panel.settings.lay_out(ui, &ACTIONS);
}

fn open(ui: &mut Ui, panel: &mut PanelState) {
    ui.colored_label(WARM, "Go to another city. This one is saved");
    ui.horizontal_wrapped(|ui| {
        for (command, name) in [
            (Command::NewCity, "A new city"),
            (Command::GoTo(CityName::Philadelphia), "Philadelphia"),
            (Command::GoTo(CityName::Invented), "Invented city"),
        ] {
            if ui.button(name).clicked() {
                panel.command = Some(command);
            }
        }
    });
    ui.colored_label(WARM, if panel.data_folder.is_some() { "Open a file" } else { "No file opens while recording" });
    ui.horizontal_wrapped(|ui| {
        for (kind, name) in FileKind::NAMED {
            if ui
                .add(egui::Button::new(name).selected(panel.chooser.as_ref().is_some_and(|shown| shown.0 == kind)))
                .clicked()
            {
                panel.choose_file(kind);
            }
        }
    });
    if let Some((kind, chooser)) = &mut panel.chooser {
        panel.command = chooser.lay_out(ui).map(|path| Command::Open(*kind, path)).or(panel.command.take());
    }
}
