//! From a tick's input to what the player asks for, and from the game to the words on the screen.

use firn_city::district::Way;
use firn_city::life::BladeAngle;
use firn_city::plan::{Make, above};
use firn_engine::Result;
use firn_engine::graph::Frame;
use firn_engine::input::{Input, Key};
use firn_engine::profile::zone;
use firn_engine::snow::Explanation;
use firn_engine::ui::Panels;
use firn_engine::ui::egui::Align2;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::commands::Command;
use crate::controls::{self, KeyNames, any_pressed};
use crate::game::Fiefdom;
use crate::hud::{self, Prompt};
use crate::panel::{self, PanelText, card, line};

/// The right stick moves the view this many screen heights for each radian that it would have turned it.
const PAN_HEIGHTS_PER_RADIAN: f32 = 0.5;
/// The corners of the part of the screen that is clear of its bars.
const SHOWN: [Vec2; 2] = [Vec2::new(0.08, 0.1), Vec2::new(0.92, 0.87)];

impl Fiefdom {
    /// Returns whether the player may use the toolbar.
    pub(crate) fn has_toolbar(&self) -> bool {
        self.life.player.car().is_none() && self.shift.is_none()
    }

    /// Returns whether a gamepad's right stick should move a pointer.
    pub(crate) fn wants_pointer(&self) -> bool {
        let is_asking = self.shift.as_ref().is_some_and(|shift| shift.is_over());
        self.life.sandbox.tool.is_some() || self.panel.is_open || self.map.is_some() || is_asking
    }

    /// Closes whatever is in front, if the player asks to, and returns whether they did. With nothing there, Escape quits.
    pub(crate) fn back_out(&mut self, input: &Input) -> bool {
        let is_asked = any_pressed(input, &[Key::Escape, Key::Back]);
        let has_closed = (is_asked && self.films.stop())
            || self.map.take_if(|_| is_asked || input.pressed(Key::Select)).is_some()
            || self.life.sandbox.tool.take_if(|_| is_asked).is_some();
        self.quit = input.pressed(Key::Escape) && !has_closed;
        has_closed
    }

    pub(crate) fn heed_keys(&mut self, input: &Input) {
        let has_toolbar = self.has_toolbar();
        let tool = &mut self.life.sandbox.tool;
        *tool = match controls::steps(input) {
            _ if !has_toolbar => None,
            0 => *tool,
            steps => hud::next_tool(*tool, steps),
        };
        let panel = &mut self.panel;
        panel.is_open ^= any_pressed(input, &[Key::Tab, Key::Menu]);
        panel.is_hidden ^= input.pressed(Key::I);
        panel.is_paused ^= input.pressed(Key::P);
        let commands = [
            (&[Key::K][..], Command::Save),
            (&[Key::L], Command::Load(None)),
            (&[Key::C], Command::Screenshot),
            (&[Key::V], Command::Clip),
            (&[Key::H], Command::Film),
            (&[Key::J, Key::Select], Command::OpenMap),
            (if has_toolbar { &[Key::U, Key::North] } else { &[] }, Command::Undo),
        ];
        panel.command = commands.into_iter().find(|(keys, _)| any_pressed(input, keys)).map(|(_, command)| command);
        if input.pressed(Key::O) {
            panel.overlay = panel::next_overlay(panel.overlay);
        }
        // A shift has its own weather.
        if self.shift.is_none() {
            panel.even_melt ^= input.pressed(Key::M);
            panel.preset = controls::preset(input);
            if input.pressed(Key::R) {
                self.sky.held = Some(controls::next_wet(self.sky.held));
            }
            self.sky.held.take_if(|_| input.pressed(Key::N));
        }
    }

    /// Moves the view while the right button drags it, or the left trigger and the right stick push it.
    pub(crate) fn pan(&mut self, frame: &Frame, input: &Input) {
        let pointer = input.controls().pointer;
        let dragged = std::mem::replace(&mut self.last_pointer, pointer).zip(pointer).map(|(from, to)| from - to);
        let heights = dragged.filter(|_| !input.pressed(Key::Secondary)).unwrap_or_default()
            + input.controls().look * PAN_HEIGHTS_PER_RADIAN;
        if input.held(Key::Secondary)
            && heights != Vec2::ZERO
            && self.life.player.car().is_none()
            && self.shift.is_none()
        {
            let screen = frame.screen_size();
            let [from, to] =
                [Vec2::ZERO, heights * screen.y as f32].map(|pixel| self.view().point_at(screen, pixel, 0.0));
            let [min, max] = self.city.plan().bounds;
            let watched = self.watched(1.0);
            self.camera.away = Some(above((watched + to - from).xz().clamp(min, max), watched.y));
        }
    }

    pub(crate) fn key_names(&self) -> KeyNames {
        KeyNames { settings: self.panel.settings.clone(), is_for_pad: self.pad.is_in_use() }
    }

    pub(crate) fn lay_out_panel(&mut self, frame: &Frame, input: &Input, seconds: f32) -> Result<()> {
        let _zone = zone("panel");
        let names = self.key_names();
        let pointer = input.controls().pointer;
        let prompts = self.prompts(frame, &names);
        let has_toolbar = self.has_toolbar();
        let car = self.life.player.car();
        let hints = match self.life.sandbox.tool {
            Some(tool) => hud::tool_hints(tool, &names),
            None => names.hints(car.is_some(), car.is_some_and(|car| car.make == Make::Plough)),
        };
        let progress = self.films.progress(&names);
        let notes = PanelText {
            street: self.city.street_near(self.watched(1.0).xz()).map_or("", |street| &street.name),
            opening_key: &names.of(Key::Tab),
            is_weather_fixed: self.shift.is_some(),
            spot: pointer.filter(|_| self.panel.is_open).and_then(|pointer| self.spot_under(frame, pointer)),
        };
        let air = self.sky.air()?;
        let view = self.view();
        let Self { panel, sky, life, map, shift, world, news, .. } = self;
        let city = &*self.city;
        let news = (news.1 > 0).then_some(&*news.0).or(panel.is_paused.then_some("Paused"));
        self.widgets.tick(frame, input, seconds, |ui| {
            let credit = city.plan().credit;
            if let Some(credit) = credit {
                card(ui, "credit", Align2::RIGHT_TOP, 0.0, |ui| line(ui, credit));
            }
            if let Some(progress) = &progress {
                return card(ui, "keys", Align2::CENTER_BOTTOM, 0.0, |ui| line(ui, progress));
            }
            if let Some(map) = map {
                map.lay_out(ui, (city, world), (life, view.over_ground(Vec2::Y)), &names, &mut panel.command);
            } else if !panel.is_hidden {
                hud::prompts(ui, &prompts);
                card(ui, "keys", Align2::CENTER_BOTTOM, 0.0, |ui| line(ui, &hints));
                if has_toolbar {
                    hud::toolbar(ui, panel, &mut life.sandbox, &names);
                }
                match shift {
                    Some(shift) => shift.lay_out(ui, (life, &view), credit.is_some(), &mut panel.command),
                    None => hud::menu(ui, panel, &names, credit.is_some()),
                }
                panel::lay_out(ui, panel, sky, air, &notes);
                if let Some(news) = news {
                    panel::news(ui, news);
                }
            }
            if let Some(at) = pointer.filter(|_| names.is_for_pad && !panel.is_hidden) {
                hud::pad_pointer(ui, Panels::point_of(glam::UVec2::ONE, at));
            }
        });
        Ok(())
    }

    /// Lists what is in the player's reach, and who is stuck.
    fn prompts(&self, frame: &Frame, names: &KeyNames) -> Vec<Prompt> {
        let view = self.view();
        let screen = frame.screen_size();
        let prompt = |point: Vec3, text: &str, is_alarm| Prompt {
            at: Panels::point_of(screen, view.pixel_of(screen, point)),
            text: text.to_owned(),
            is_alarm,
        };
        let streets = &self.life.streets;
        let stuck = streets.stuck_cars().chain(streets.stuck_people());
        let mut prompts: Vec<_> = stuck.map(|spot| prompt(above(spot, 2.2), "Stuck", true)).collect();
        let checkpoints = self.shift.iter().flat_map(|shift| shift.district.checkpoints());
        for banked in checkpoints.filter(|checkpoint| checkpoint.way != Way::Lane && checkpoint.openness == 0.0) {
            let text = if banked.way == Way::Door { "Door blocked" } else { "Crossing blocked" };
            prompts.push(prompt(above(banked.line[0].midpoint(banked.line[1]), 1.0), text, true));
        }
        let Self { life, world, .. } = self;
        let over_player = above(life.player.spot(), 2.6);
        let snowmen = &life.sandbox.snowmen;
        let in_reach = if let Some(car) = life.player.car() {
            let blade = match car.blade_setting.angle {
                _ if car.blade_setting.is_raised => "Blade up",
                BladeAngle::Left => "Blade left",
                BladeAngle::Straight => "Blade straight",
                BladeAngle::Right => "",
            };
            (!blade.is_empty()).then(|| (over_player + Vec3::Y * 1.5, blade.to_owned()))
        } else if self.camera.away.is_some() {
            // It stays at the edge of the screen, to show the way back.
            let pixel = view.pixel_of(screen, over_player);
            let shown = pixel.clamp(screen.as_vec2() * SHOWN[0], screen.as_vec2() * SHOWN[1]);
            let text = if shown == pixel { "You" } else { "You: walk to go back" };
            Some((view.point_at(screen, shown, 0.0), text.to_owned()))
        } else if life.sandbox.tool.is_some() {
            None
        } else if snowmen.is_held() {
            Some((
                over_player,
                format!("{} {}", names.of(Key::B), if life.sandbox.can_stack() { "stack it" } else { "let go" }),
            ))
        } else if let Some((top, radius_m)) =
            snowmen.in_reach(life.player.spot()).and_then(|near| near.spheres().last())
        {
            Some((top + Vec3::Y * (radius_m * 2.0 + 0.4), format!("{} roll it", names.of(Key::B))))
        } else {
            life.player.car_in_reach(world, streets).map(|car| {
                let verb = if car.make == Make::Plough { "drive the plough" } else { "get in" };
                (above(car.body.place().0, car.make.size().y + 0.8), format!("{} {verb}", names.of(Key::F)))
            })
        };
        prompts.extend(in_reach.map(|(point, text)| prompt(point, &text, false)));
        prompts
    }

    fn spot_under(&self, frame: &Frame, pointer: Vec2) -> Option<(f32, Explanation)> {
        let screen = frame.screen_size();
        let [from, to] = self.view().ray(screen, pointer * screen.y as f32);
        let spot = self.world.snow.cast_ray(from, to)?.position.xz();
        self.world.snow.depth_at(spot).zip(self.world.snow.explain(spot))
    }
}
