//! The buttons around the edge of the screen, and the prompts within it.

use firn_city::plan::Make;
use firn_city::sandbox::{Brush, Item, Sandbox, Tool};
use firn_engine::input::Key;
use firn_engine::ui::egui::{self, Align2, Color32, FontId, Pos2, Ui, vec2};

use crate::commands::Command;
use crate::controls::KeyNames;
use crate::panel::{INK, PAPER, PanelState, WARM, card};
use crate::places::FileKind;
use crate::presets::Call;

/// Each tool has its name, and what to do with it. A gap comes before those that begin a group.
const TOOLS: [(Option<Tool>, &str, &str); 17] = [
    (None, "Shovel", ""),
    (Some(Tool::Brush(Brush::Heap)), "Heap", "Hold to heap up snow"),
    (Some(Tool::Brush(Brush::Dig)), "Dig", "Hold to dig snow away"),
    (Some(Tool::Brush(Brush::Smooth)), "Smooth", "Hold to smooth the snow"),
    (Some(Tool::Brush(Brush::Pack)), "Pack", "Hold to pack the snow down"),
    (Some(Tool::Roll), "Roll", "Drag through snow to roll a ball. Let go on another to stack it"),
    (Some(Tool::Dress), "Dress", "Click a snowman for a face, arms, a scarf and a hat"),
    (Some(Tool::Throw), "Throw", "Click to throw a snowball. Try an awning or a branch"),
    (Some(Tool::Place(Item::Fence)), "Fence", "Drag across the wind, call a gale, and watch it drift"),
    (Some(Tool::Place(Item::Wall)), "Wall", "Click, or drag out a length"),
    (Some(Tool::Place(Item::Awning)), "Awning", "Click to put up shelter from the fall"),
    (Some(Tool::Place(Item::Crate)), "Crate", "Click to put it down"),
    (Some(Tool::Place(Item::Lamp)), "Lamp", "Click to put it up. It shines after dark"),
    (Some(Tool::Place(Item::Car(Make::Hatchback))), "Car", "Click to park one. You can drive it"),
    (Some(Tool::Place(Item::Vent)), "Vent", "Click to put down warmth that melts the snow"),
    (Some(Tool::Move), "Move", "Drag a parked car, a snowman or what you have placed"),
    (Some(Tool::Remove), "Remove", "Click a parked car, a snowman or what you have placed"),
];
const GROUP_STARTS: [usize; 4] = [1, 5, 8, 15];
const ALARM: Color32 = Color32::from_rgb(0xff, 0x70, 0x5c);

/// Words that float over something in the street.
pub struct Prompt {
    pub at: Pos2,
    pub text: String,
    pub is_alarm: bool,
}

/// Returns the tool that is some steps along the bar.
pub fn next_tool(tool: Option<Tool>, steps: isize) -> Option<Tool> {
    let index = TOOLS.iter().position(|entry| entry.0 == tool).unwrap_or(0);
    TOOLS[(index as isize + steps).rem_euclid(TOOLS.len() as isize) as usize].0
}

pub fn tool_name(tool: Tool) -> &'static str {
    TOOLS.iter().find(|entry| entry.0 == Some(tool)).map_or("Model", |entry| entry.1)
}

pub fn toolbar(ui: &Ui, panel: &mut PanelState, sandbox: &mut Sandbox, names: &KeyNames) {
    card(ui, "tools", Align2::CENTER_BOTTOM, 25.0, |ui| {
        ui.set_max_width(ui.ctx().content_rect().width() - 24.0);
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(WARM, names.of(Key::G));
            for (index, (tool, name, _)) in TOOLS.into_iter().enumerate() {
                if tool == Some(Tool::Move) && ui.button("Model…").clicked() {
                    panel.choose_file(FileKind::Model);
                }
                ui.add_space(if GROUP_STARTS.contains(&index) { 7.0 } else { 0.0 });
                if ui.add(egui::Button::new(name).selected(sandbox.tool == tool)).clicked() {
                    sandbox.tool = tool;
                }
            }
            let undo = egui::Button::new(format!("{} Undo", names.of(Key::U)));
            if ui.add_enabled(sandbox.last_step_at().is_some(), undo).clicked() {
                panel.command = Some(Command::Undo);
            }
        });
    });
}

/// Returns the line at the foot of the screen while a tool is in hand.
pub fn tool_hints(tool: Tool, names: &KeyNames) -> String {
    let help = TOOLS.iter().find(|entry| entry.0 == Some(tool)).map_or("Click to put your model down", |entry| entry.2);
    let wheel = if names.is_for_pad { String::new() } else { " or wheel".into() };
    let notches = match tool {
        Tool::Brush(_) => format!(" · {}{wheel} size", names.of(Key::Y)),
        Tool::Place(_) | Tool::Move => format!(" · {}{wheel} turn", names.of(Key::Y)),
        _ => String::new(),
    };
    let pointer = if names.is_for_pad { " · right stick point · A click" } else { "" };
    format!("{help}{pointer}{notches} · {} look around · {} put away", names.panning(), names.of(Key::Escape))
}

/// Lays out the buttons at the top right, below any credit.
pub fn menu(ui: &Ui, panel: &mut PanelState, names: &KeyNames, has_credit: bool) {
    card(ui, "menu", Align2::RIGHT_TOP, if has_credit { 25.0 } else { 0.0 }, |ui| {
        ui.horizontal(|ui| {
            for (call, name) in Call::NAMED {
                if ui.button(name).clicked() {
                    panel.command = Some(Command::Call(call));
                }
            }
            ui.add_space(7.0);
            for (key, name, command, help) in [
                (Some(Key::J), "Map", Command::OpenMap, "See the whole city, and go to any street"),
                (Some(Key::V), "Clip", Command::Clip, "Save the last six seconds as a GIF"),
                (Some(Key::H), "Film", Command::Film, "Save two days of storm and thaw on this street as a GIF"),
                (
                    None,
                    "Storm shift",
                    Command::BeginShift,
                    "Plough through a storm for a score. Your city waits for you",
                ),
            ] {
                let key = key.map(|key| names.of(key)).unwrap_or_default();
                if ui.button(format!("{key} {name}").trim_start()).on_hover_text(help).clicked() {
                    panel.command = Some(command);
                }
            }
        });
    });
}

/// Draws the prompts under all cards. They do not take the pointer.
pub fn prompts(ui: &Ui, prompts: &[Prompt]) {
    for Prompt { at, text, is_alarm } in prompts {
        let words =
            ui.painter().layout_no_wrap(text.clone(), FontId::monospace(10.5), if *is_alarm { ALARM } else { WARM });
        let area = Align2::CENTER_BOTTOM.anchor_size(at.round(), words.size());
        ui.painter().rect_filled(area.expand2(vec2(3.0, 1.0)), 0.0, PAPER);
        ui.painter().galley(area.min, words, INK);
    }
}

/// Draws a gamepad's pointer over everything.
pub fn pad_pointer(ui: &Ui, at: Pos2) {
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::new("pointer")));
    let corners = vec![at, at + vec2(0.0, 13.0), at + vec2(9.0, 9.5)];
    painter.add(egui::Shape::convex_polygon(corners, Color32::WHITE, egui::Stroke::new(1.5, PAPER)));
}
