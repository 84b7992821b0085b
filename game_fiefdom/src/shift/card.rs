//! What a shift shows: its forecast and its streets as it goes, and then the map of what was kept open.

use firn_city::district::{Checkpoint, Way};
use firn_city::plan::extent;
use firn_engine::render::pixel::PixelCamera;
use firn_engine::ui::egui::{self, Align2, Color32, Sense, Stroke, Ui, vec2};
use glam::Vec2;

use super::{FORECAST_MM, Shift};
use crate::commands::Command;
use crate::life::Life;
use crate::panel::{INK, KEY, WARM, card};
use crate::sky::HOUR;

/// These run from closed to open, and also from dark to light.
const COLOURS: [Color32; 3] =
    [Color32::from_rgb(0xd8, 0x38, 0x40), Color32::from_rgb(0xf0, 0xa8, 0x38), Color32::from_rgb(0x90, 0xf0, 0xd0)];

/// A lane takes the next colour from each of these on.
const OPENNESS_STEPS: [f32; 2] = [0.45, 0.75];

/// The player, and the view that they have.
type Seen<'a> = (&'a Life, &'a PixelCamera);

impl Shift {
    pub fn lay_out(&self, ui: &Ui, seen @ (life, _): Seen, has_credit: bool, command: &mut Option<Command>) {
        if self.is_over() {
            return card(ui, "result", Align2::CENTER_CENTER, 0.0, |ui| self.result(ui, seen, command));
        }
        card(ui, "shift", Align2::RIGHT_TOP, if has_credit { 25.0 } else { 0.0 }, |ui| {
            ui.set_width(160.0);
            let minutes_left = (FORECAST_MM.len() as f64 * 60.0 - self.seconds / 60.0).ceil() as u32;
            ui.colored_label(WARM, format!("Storm shift: {}h{:02} left", minutes_left / 60, minutes_left % 60));
            self.forecast(ui);
            self.streets(ui, 160.0, seen, |checkpoint| checkpoint.openness);
            ui.label(format!(
                "Score {} · {}",
                self.score(),
                self.best.map_or("no best".into(), |best| format!("best {best}"))
            ));
            ui.label(format!("Banks have cost {}", self.points()[1]));
            ui.label(format!("Salt for {} m²", life.salt_left.unwrap_or(0)));
            if ui.button("Give up").clicked() {
                *command = Some(Command::EndShift);
            }
        });
    }

    fn result(&self, ui: &mut Ui, seen: Seen, command: &mut Option<Command>) {
        ui.set_width(330.0);
        let [earned, lost] = self.points();
        let score = self.score();
        ui.colored_label(
            WARM,
            match self.best {
                Some(best) if score <= best => format!("The storm is over. You scored {score}. The best is {best}"),
                Some(best) => format!("A new best: {score}, up from {best}"),
                None => format!("The storm is over. You scored {score}, the one to beat"),
            },
        );
        self.streets(ui, 330.0, seen, |checkpoint| checkpoint.mean_openness);
        ui.horizontal(|ui| {
            for (colour, name) in COLOURS.into_iter().zip(["mostly closed", "often slow", "kept open"]).rev() {
                ui.colored_label(colour, format!("■ {name}"));
            }
        });
        let blocked = |way, noun: &str| {
            let count = self.district.of_way(way).filter(|checkpoint| checkpoint.mean_openness < 1.0).count();
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        ui.label(format!("Lanes open {}% of the time earned {earned}", (earned + 5) / 10));
        ui.label(format!(
            "Banks across {} and {} cost {lost}",
            blocked(Way::Door, "door"),
            blocked(Way::Crossing, "crossing")
        ));
        ui.horizontal(|ui| {
            for (name, chosen) in [("Try again", Command::BeginShift), ("Back to my city", Command::EndShift)] {
                if ui.button(name).clicked() {
                    *command = Some(chosen);
                }
            }
        });
    }

    /// Draws a bar for each hour's fall, and a line at the present.
    fn forecast(&self, ui: &mut Ui) {
        ui.label(format!("Forecast: {:.0} cm of snow", FORECAST_MM.iter().sum::<f32>()));
        let (area, _) = ui.allocate_exact_size(vec2(160.0, 18.0), Sense::hover());
        let hour_points = area.width() / FORECAST_MM.len() as f32;
        for (hour, mm) in FORECAST_MM.into_iter().enumerate() {
            let foot = area.left_bottom() + vec2(hour as f32 * hour_points, 0.0);
            ui.painter().rect_filled(
                egui::Rect::from_two_pos(foot, foot + vec2(hour_points - 1.0, -1.0 - mm * 2.4)),
                0.0,
                INK,
            );
        }
        ui.painter().vline(
            area.left() + (self.seconds / HOUR) as f32 * hour_points,
            area.y_range(),
            Stroke::new(2.0, COLOURS[0]),
        );
    }

    /// Draws the district, turned as the view is. Lanes are drawn far enough apart to be told from each other.
    fn streets(&self, ui: &mut Ui, side: f32, (life, view): Seen, openness: impl Fn(&Checkpoint) -> f32) {
        let (area, _) = ui.allocate_exact_size(egui::Vec2::splat(side), Sense::hover());
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, KEY);
        let turned = |spot: Vec2| Vec2::from_angle(view.yaw).rotate(spot);
        let ends = self.district.checkpoints().iter().flat_map(|checkpoint| checkpoint.line).map(turned);
        let [min, max] = extent(ends);
        let scale = side / ((max - min).max_element() + 10.0);
        let point_of =
            |spot: Vec2| area.center() + egui::Vec2::from(((turned(spot) - min.midpoint(max)) * scale).to_array());
        for checkpoint in self.district.checkpoints() {
            let [from, to] = checkpoint.line;
            let colour = COLOURS[OPENNESS_STEPS.partition_point(|&step| step <= openness(checkpoint))];
            if checkpoint.way == Way::Lane {
                let aside = (to - from).normalize_or_zero().perp() * 0.8;
                painter.line_segment([from, to].map(|end| point_of(end + aside)), Stroke::new(scale * 3.0, colour));
            } else if openness(checkpoint) < 1.0 {
                painter.circle(point_of(from.midpoint(to)), 3.0, COLOURS[0], Stroke::new(1.0, INK));
            }
        }
        if !self.is_over() {
            let at = area.shrink(4.0).clamp(point_of(life.player.spot()));
            let facing = life.player.car().map_or(Vec2::ZERO, |car| turned(car.body.place().1));
            painter.line_segment([at, at + vec2(facing.x, facing.y) * 9.0], Stroke::new(2.0, Color32::WHITE));
            painter.circle(at, 3.5, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
        }
    }
}
