//! The map of the whole city, and its search for a street.

use firn_city::City;
use firn_engine::input::Key;
use firn_engine::ui::egui::{self, Align2, Color32, Sense, Stroke, Ui};
use firn_engine::world::World;
use glam::{UVec2, Vec2};

use crate::commands::Command;
use crate::controls::KeyNames;
use crate::life::Life;
use crate::panel::{PAPER, WARM, card};

const SIDE_POINTS: f32 = 520.0;
const LIST_POINTS: f32 = 170.0;
const PIXELS: u32 = 624;
/// The widths of the nearer views, which are around the player.
const VIEWS: [(Option<f32>, &str); 3] = [(None, "City"), (Some(600.0), "District"), (Some(160.0), "Block")];

#[derive(Default)]
pub struct CityMap {
    search: String,
    width_m: Option<f32>,
    /// The picture, and the corners of what it shows. It is drawn when the view changes.
    drawn: Option<(egui::TextureHandle, [Vec2; 2])>,
    /// Enter was pressed in this tick.
    pub is_entered: bool,
}

impl CityMap {
    pub fn lay_out(
        &mut self,
        ui: &Ui,
        (city, world): (&City, &World),
        (life, toward_eye): (&Life, Vec2),
        names: &KeyNames,
        command: &mut Option<Command>,
    ) {
        card(ui, "map", Align2::CENTER_CENTER, 0.0, |ui| {
            ui.horizontal_top(|ui| {
                let clicked = self.picture(ui, (city, world), life);
                let mut goal = clicked.and_then(|spot| city.pavement_near(spot, None, toward_eye));
                ui.vertical(|ui| {
                    ui.set_width(LIST_POINTS);
                    ui.horizontal(|ui| {
                        for (width_m, name) in VIEWS {
                            if ui.add(egui::Button::new(name).selected(self.width_m == width_m)).clicked() {
                                self.width_m = width_m;
                                self.drawn = None;
                            }
                        }
                    });
                    ui.label(format!(
                        "Lighter ground has deeper snow. Open ground has {:.0} cm.",
                        world.snow.open_depth_m() * 100.0
                    ));
                    ui.colored_label(WARM, "Click the map or a street to go there");
                    if ui.button(format!("{} Close", names.of(Key::Escape))).clicked() {
                        *command = Some(Command::CloseMap);
                    }
                    if let Some(name) = self.streets(ui, city) {
                        goal = city.pavement_near(life.player.spot(), Some(name), toward_eye);
                    }
                });
                *command = goal.map(Command::Travel).or(command.take());
            });
        });
    }

    /// Lays out the picture, and returns the spot that was clicked.
    fn picture(&mut self, ui: &mut Ui, (city, world): (&City, &World), life: &Life) -> Option<Vec2> {
        let player = life.player.spot();
        let (texture, [min, max]) = &*self.drawn.get_or_insert_with(|| {
            let [min, max] = city.plan().bounds;
            let (middle, width_m) =
                self.width_m.map_or((min.midpoint(max), (max - min).max_element()), |m| (player, m));
            let corners = [middle - width_m / 2.0, middle + width_m / 2.0];
            let picture = city.map(world, corners, UVec2::splat(PIXELS));
            let image = egui::ColorImage::from_rgba_unmultiplied([PIXELS as usize; 2], picture.pixels().as_flattened());
            (ui.ctx().load_texture("map", image, Default::default()), corners)
        });
        let side = SIDE_POINTS.min(ui.ctx().content_rect().width() - LIST_POINTS - 30.0).max(60.0);
        let image = ui.add(egui::Image::new((texture.id(), egui::Vec2::splat(side))).sense(Sense::click()));
        let point_of = |spot: Vec2| image.rect.lerp_inside(egui::Vec2::from(((spot - min) / (max - min)).to_array()));
        let painter = ui.painter_at(image.rect);
        let made = life.sandbox.things().map(|thing| thing.at);
        let made = made.chain(
            life.sandbox.snowmen.iter().flat_map(|snowman| snowman.spheres()).map(|(at, _)| Vec2::new(at.x, at.z)),
        );
        for spot in made {
            painter.circle(point_of(spot), 2.5, Color32::from_rgb(0xff, 0xc0, 0x30), Stroke::new(1.0, PAPER));
        }
        painter.circle(point_of(player), 4.5, Color32::from_rgb(0xe0, 0x3c, 0x30), Stroke::new(1.5, Color32::WHITE));
        let at = image.hover_pos()?;
        let spot = min + (max - min) * Vec2::from(<[f32; 2]>::from((at - image.rect.min) / side));
        if let Some(street) = city.street_near(spot).filter(|street| !street.name.is_empty()) {
            let prompt =
                crate::hud::Prompt { at: at - egui::vec2(0.0, 6.0), text: street.name.to_string(), is_alarm: false };
            crate::hud::prompts(ui, &[prompt]);
        }
        image.clicked().then_some(spot)
    }

    /// Lays out the search and what it finds, and returns the street that was chosen.
    fn streets<'a>(&mut self, ui: &mut Ui, city: &'a City) -> Option<&'a str> {
        let field =
            ui.add(egui::TextEdit::singleline(&mut self.search).char_limit(60).hint_text("Type a street's name"));
        if !field.has_focus() {
            field.request_focus();
        }
        let found = city.streets_named(&self.search);
        if found.is_empty() {
            ui.label("No street has that name");
        }
        let mut chosen = found.first().copied().filter(|_| self.is_entered && !self.search.is_empty());
        let rows = egui::ScrollArea::vertical().max_height(400.0).min_scrolled_height(400.0).auto_shrink(false);
        rows.show_rows(ui, ui.spacing().interact_size.y, found.len(), |ui, shown| {
            for &name in &found[shown] {
                if ui.add(egui::Button::selectable(false, name).truncate()).clicked() {
                    chosen = Some(name);
                }
            }
        });
        chosen
    }
}
