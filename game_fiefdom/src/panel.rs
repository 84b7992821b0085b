//! The weather's panel, and the other words on the screen.

use std::f32::consts::TAU;
use std::path::PathBuf;

use firn_engine::app::PlayerSettings;
use firn_engine::input::Key;
use firn_engine::render::pixel::Overlay;
use firn_engine::snow::Explanation;
use firn_engine::ui::egui::{self, Align2, Color32, CornerRadius, FontId, Sense, Slider, Stroke, TextStyle, Ui, vec2};
use firn_engine::weather::Season;
use firn_engine::world::{SaveKind, SaveSummary};
use glam::Vec2;

use crate::controls::ACTIONS;
use crate::presets::{Air, Preset};
use crate::saves::short_name;
use crate::setup::CityName;
use crate::sky::CitySky;

const INK: Color32 = Color32::from_rgb(0xe6, 0xe2, 0xf2);
const PAPER: Color32 = Color32::from_rgb(0x23, 0x22, 0x3c);
const KEY: Color32 = Color32::from_rgb(0x3c, 0x3c, 0x64);
const WARM: Color32 = Color32::from_rgb(0xf5, 0xd3, 0xa0);
const WIDTH: f32 = 216.0;
const SAVES_PER_PAGE: usize = 12;
const SEASONS: [Season; 4] = [Season::Winter, Season::Spring, Season::Summer, Season::Autumn];
const OVERLAYS: [(Overlay, &str, &str); 4] = [
    (Overlay::Cover, "Cover", "Violet is open, green under leaves, orange sheltered"),
    (Overlay::Share, "Share", "From violet, none of the fall, to orange, twice it"),
    (Overlay::Sun, "Sun", "Yellow is in the sun now"),
    (Overlay::Depth, "Depth", "From violet, bare, to orange, half a metre"),
];

/// What the player has chosen.
#[derive(Default)]
pub struct PanelState {
    pub is_open: bool,
    /// No words are shown at all.
    pub is_hidden: bool,
    pub time_lapse: bool,
    pub even_melt: bool,
    pub overlay: Option<Overlay>,
    /// These three are taken by the game.
    pub preset: Option<Preset>,
    pub ground_c: Option<f32>,
    pub command: Option<PanelCommand>,
    pub is_paused: bool,
    pub settings: PlayerSettings,
    /// This city's saves, newest first. The game lists them when they are wanted.
    pub saves: Option<Vec<SaveSummary>>,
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
}

impl PanelState {
    pub fn shows_saves(&self) -> bool {
        self.is_open && self.page == PanelPage::Saves
    }
}

pub enum PanelCommand {
    Save,
    /// This save, or else the newest.
    Load(Option<PathBuf>),
    Screenshot,
    GoTo(CityName),
}

/// What the game has to tell.
pub struct PanelText<'a> {
    pub street: &'a str,
    pub keys: &'a str,
    pub news: Option<&'a str>,
    pub credit: Option<&'a str>,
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

pub fn lay_out(ui: &Ui, panel: &mut PanelState, sky: &mut CitySky, air: Air, notes: &PanelText) {
    let card = |name: &str, corner: Align2, contents: &mut dyn FnMut(&mut Ui)| {
        let area = egui::Area::new(egui::Id::new(name)).anchor(corner, corner.to_sign() * -6.0).fade_in(false);
        area.show(ui.ctx(), |ui| egui::Frame::NONE.fill(PAPER).inner_margin(5).show(ui, contents));
    };
    let line = |ui: &mut Ui, text: &str| _ = ui.add(egui::Label::new(text).extend());
    if let Some(credit) = notes.credit {
        card("credit", Align2::RIGHT_TOP, &mut |ui| line(ui, credit));
    }
    if panel.is_hidden {
        return;
    }
    if let Some(news) = notes.news.or(panel.is_paused.then_some("Paused")) {
        card("news", Align2::CENTER_CENTER, &mut |ui| line(ui, news));
    }
    card("keys", Align2::CENTER_BOTTOM, &mut |ui| line(ui, notes.keys));
    card("weather", Align2::LEFT_TOP, &mut |ui| {
        let time = sky.date().map_or_else(
            |in_file| in_file,
            |date| format!("{:02}:{:02}", date.hour as u32, (date.hour.fract() * 60.0) as u32),
        );
        ui.horizontal(|ui| {
            ui.toggle_value(&mut panel.is_open, "Tab");
            for (page, name) in [(PanelPage::Game, "Game"), (PanelPage::Saves, "Saves")] {
                if panel.is_open && ui.selectable_label(panel.page == page, name).clicked() {
                    panel.page = if panel.page == page { PanelPage::Weather } else { page };
                    panel.saves = None;
                    panel.first_save_shown = 0;
                }
            }
            line(ui, format!("{time} · {:.0} °C · {}", air.celsius, notes.street).trim_end_matches([' ', '·']));
        });
        if !panel.is_open {
            return;
        }
        ui.set_max_width(WIDTH);
        match panel.page {
            PanelPage::Game => game(ui, panel),
            PanelPage::Saves => saves(ui, panel),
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
    ui.horizontal(|ui| {
        if ui.button("Save now").clicked() {
            panel.command = Some(PanelCommand::Save);
        }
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
        let label = egui::RichText::new(format!("{age:<12}{}", short_name(&save.path))).color(colour);
        if ui.add(egui::Button::selectable(false, label).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            panel.command = Some(PanelCommand::Load(Some(save.path.clone())));
        }
    }
}

fn game(ui: &mut Ui, panel: &mut PanelState) {
    ui.horizontal_wrapped(|ui| {
        ui.toggle_value(&mut panel.is_paused, "Pause");
        for (command, name) in
            [(PanelCommand::Save, "Save"), (PanelCommand::Load(None), "Load"), (PanelCommand::Screenshot, "Screenshot")]
        {
            if ui.button(name).clicked() {
                panel.command = Some(command);
            }
        }
    });
    panel.settings.lay_out(ui, &ACTIONS);
    ui.horizontal(|ui| {
        ui.label("Go to");
        for (city, name) in [(CityName::Philadelphia, "Philadelphia"), (CityName::Invented, "Invented city")] {
            if ui.button(name).clicked() {
                panel.command = Some(PanelCommand::GoTo(city));
            }
        }
    });
}

fn clock(ui: &mut Ui, sky: &mut CitySky) {
    let Ok(date) = sky.date() else { return };
    let (area, response) = ui.allocate_exact_size(vec2(WIDTH, 40.0), Sense::click_and_drag());
    let on_path = |day: f32| area.left_center() + vec2(day * area.width(), (day * TAU).cos() * 14.0);
    ui.painter().hline(area.x_range(), area.center().y, Stroke::new(1.0, KEY));
    ui.painter().line((0..=48).map(|index| on_path(index as f32 / 48.0)).collect(), Stroke::new(1.0, INK));
    ui.painter().circle_filled(on_path(date.hour as f32 / 24.0), 5.5, WARM);
    if let Some(pointer) = response.interact_pointer_pos() {
        sky.set_hour(f64::from((pointer.x - area.left()) / area.width()) * 24.0);
    }
    ui.horizontal(|ui| {
        for season in SEASONS {
            if ui.selectable_label(date.season == season, format!("{season:?}")).clicked() {
                sky.set_season(season);
            }
        }
    });
}

fn weather(ui: &mut Ui, panel: &mut PanelState, sky: &mut CitySky, before: Air) {
    fn slider(ui: &mut Ui, value: &mut f32, [min, max]: [f32; 2], name: &str, unit: &str) -> bool {
        let text = format!("{name} {value:.*}{unit}", usize::from(max < 20.0));
        ui.add(Slider::new(value, min..=max).show_value(false).clamping(egui::SliderClamping::Edits).text(text))
            .changed()
    }
    let mut air = before;
    let mut speed = before.wind.length();
    // As a forecast gives it: where it comes from, clockwise from north.
    let mut from_degrees = (-air.wind.x).atan2(air.wind.y).to_degrees().rem_euclid(360.0);
    slider(ui, &mut air.celsius, [-20.0, 25.0], "air", " °C");
    if slider(ui, &mut panel.last_ground_c, [-20.0, 25.0], "set ground", " °C") {
        panel.ground_c = Some(panel.last_ground_c);
    }
    slider(ui, &mut air.precipitation_mm_per_hour, [0.0, 10.0], "fall", " mm/h");
    slider(ui, &mut air.cloud, [0.0, 1.0], "cloud", "");
    if slider(ui, &mut speed, [0.0, 15.0], "wind", " m/s") | slider(ui, &mut from_degrees, [0.0, 359.0], "from", "°") {
        air.wind = Vec2::from_angle(from_degrees.to_radians()).rotate(Vec2::Y) * speed.max(0.01);
    }
    let mut days_run = sky.held.is_none() && air == before;
    ui.checkbox(&mut days_run, format!("Let the days run ({})", panel.settings.label(Key::N)));
    sky.held = (!days_run).then_some(air);
    ui.checkbox(&mut panel.time_lapse, format!("Time-lapse (hold {})", panel.settings.label(Key::T)));
    ui.checkbox(&mut panel.even_melt, format!("Even melt ({})", panel.settings.label(Key::M)));
    ui.horizontal_wrapped(|ui| {
        for (preset, name) in Preset::NAMED {
            panel.preset = ui.button(name).clicked().then_some(preset).or(panel.preset);
        }
    });
}

fn maps(ui: &mut Ui, panel: &mut PanelState, notes: &PanelText) {
    ui.separator();
    ui.horizontal(|ui| {
        for (overlay, name, _) in OVERLAYS {
            if ui.selectable_label(panel.overlay == Some(overlay), name).clicked() {
                panel.overlay = Some(overlay).filter(|_| panel.overlay != Some(overlay));
            }
        }
    });
    if let Some((.., legend)) = OVERLAYS.into_iter().find(|overlay| panel.overlay == Some(overlay.0)) {
        ui.label(legend);
    }
    ui.colored_label(
        WARM,
        notes.spot.map_or("Point at the snow to see why it lies so".into(), |(depth_m, why)| reasons(depth_m, why)),
    );
}

fn reasons(
    depth_m: f32,
    Explanation { share, shelter, warmth, bank, ridge, rounding, wind, .. }: Explanation,
) -> String {
    let factors = [
        ("shelter", shelter),
        ("warmth", warmth),
        ("bank", bank),
        ("eaves", ridge),
        ("edge", rounding),
        ("wind", wind),
    ];
    let telling = factors
        .iter()
        .filter(|factor| (factor.1 - 1.0).abs() >= 0.01)
        .map(|(name, factor)| format!("\n  {name} ×{factor:.2}"));
    format!("{:.0} cm here; it gets {:.0}% of a fall{}", depth_m * 100.0, share * 100.0, telling.collect::<String>())
}

/// Steps through the overlays, from none to the first, and from the last to none.
pub fn next_overlay(overlay: Option<Overlay>) -> Option<Overlay> {
    OVERLAYS
        .iter()
        .map(|entry| entry.0)
        .nth(OVERLAYS.iter().position(|entry| Some(entry.0) == overlay).map_or(0, |index| index + 1))
}
