//! The panel's page for the clock, the weather and the overlays.

use std::f32::consts::TAU;

use firn_engine::input::Key;
use firn_engine::render::pixel::Overlay;
use firn_engine::snow::Explanation;
use firn_engine::ui::egui::{self, Sense, Slider, Stroke, Ui, vec2};
use firn_engine::weather::Season;
use glam::Vec2;

use super::{INK, KEY, PanelState, PanelText, WARM, WIDTH};
use crate::presets::{Air, Preset};
use crate::sky::CitySky;

const COMPASS: [&str; 8] = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
const SEASONS: [Season; 4] = [Season::Winter, Season::Spring, Season::Summer, Season::Autumn];
const OVERLAYS: [(Overlay, &str, &str); 4] = [
    (Overlay::Cover, "Cover", "Violet is open, green under leaves, orange sheltered"),
    (Overlay::Share, "Share", "From violet, none of the fall, to orange, twice it"),
    (Overlay::Sun, "Sun", "Yellow is in the sun now"),
    (Overlay::Depth, "Depth", "From violet, bare, to orange, half a metre"),
];

/// Returns where a wind comes from, clockwise from north, as a forecast gives it.
fn degrees_from(wind: Vec2) -> f32 {
    (-wind.x).atan2(wind.y).to_degrees().rem_euclid(360.0)
}

fn compass(degrees: f32) -> String {
    format!("from the {}", COMPASS[(degrees / 45.0).round() as usize % COMPASS.len()])
}

pub fn wind_words(wind: Vec2) -> String {
    match wind.length() {
        ..0.5 => "calm".into(),
        speed => format!("{speed:.0} m/s {}", compass(degrees_from(wind))),
    }
}

pub fn clock(ui: &mut Ui, sky: &mut CitySky) {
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

pub fn weather(ui: &mut Ui, panel: &mut PanelState, sky: &mut CitySky, before: Air) {
    fn slider(ui: &mut Ui, value: &mut f32, [min, max]: [f32; 2], name: &str, unit: &str) -> bool {
        let text = format!("{name} {value:.*}{unit}", usize::from(max < 20.0));
        ui.add(Slider::new(value, min..=max).show_value(false).clamping(egui::SliderClamping::Edits).text(text))
            .changed()
    }
    let mut air = before;
    let mut speed = before.wind.length();
    let mut from_degrees = degrees_from(air.wind);
    slider(ui, &mut air.celsius, [-20.0, 25.0], "air", " °C");
    if slider(ui, &mut panel.last_ground_c, [-20.0, 25.0], "set ground", " °C") {
        panel.ground_c = Some(panel.last_ground_c);
    }
    slider(ui, &mut air.precipitation_mm_per_hour, [0.0, 10.0], "fall", " mm/h");
    slider(ui, &mut air.cloud, [0.0, 1.0], "cloud", "");
    let source = compass(from_degrees);
    let has_changed = slider(ui, &mut speed, [0.0, 15.0], "wind", " m/s");
    if has_changed | ui.add(Slider::new(&mut from_degrees, 0.0..=359.0).show_value(false).text(source)).changed() {
        air.wind = Vec2::from_angle(from_degrees.to_radians()).rotate(Vec2::Y) * speed.max(0.01);
    }
    let mut days_run = sky.held.is_none() && air == before;
    ui.checkbox(&mut days_run, format!("Let the days run ({})", panel.settings.label(Key::N)));
    sky.held = (!days_run).then_some(air);
    ui.checkbox(&mut panel.time_lapse, format!("Time-lapse (hold {})", panel.settings.label(Key::T)));
    ui.checkbox(&mut panel.even_melt, format!("Even melt ({})", panel.settings.label(Key::M)));
    ui.checkbox(&mut panel.snow_stops_traffic, "Deep snow stops traffic");
    ui.colored_label(WARM, "Start afresh in (1 to 6)");
    ui.horizontal_wrapped(|ui| {
        for (preset, name) in Preset::NAMED {
            panel.preset = ui.button(name).clicked().then_some(preset).or(panel.preset);
        }
    });
}

pub fn maps(ui: &mut Ui, panel: &mut PanelState, notes: &PanelText) {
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
