//! Making things in Fiefdom, seeing its city and working a shift, all with the keys, the mouse and a gamepad.

mod making;
mod seeing;
mod shift;

use std::path::Path;

use firn_city::plan::above;
use firn_engine::Picture;
use firn_engine::app::{Game, Moment, Tick};
use firn_engine::input::{Controls, Input, Key};
use game_fiefdom::Fiefdom;
use game_fiefdom::presets::{Air, Preset};
use glam::{Vec2, Vec3, vec2};
use tempfile::TempDir;

use crate::city::{Sandbox, TICK};

/// This is open, untrodden ground in the square.
const SQUARE: Vec2 = vec2(16.0, 16.0);

/// Someone at the controls. Every tick goes through [`Game::steer`] and [`Game::tick`], as a window's do.
struct Player {
    sandbox: Sandbox,
    controls: Controls,
    input: Input,
    ticks: u64,
    data: TempDir,
}

impl Player {
    /// Stands at a spot on a still, cold morning, in 15 cm of snow, with nobody else about.
    fn at(spot: Vec2, reach_m: f32) -> Self {
        let mut sandbox = Sandbox::small(Preset::FrostyNight, reach_m);
        let data = tempfile::tempdir().unwrap();
        sandbox.game.keep_things_in(data.path());
        sandbox.game.sky.held = Some(Air::clear(-8.0));
        sandbox.game.sky.set_hour(10.0);
        sandbox.game.world.snow.fall(15.0).unwrap();
        sandbox.travel(spot, Vec2::Y);
        let mut player = Self { sandbox, controls: Controls::default(), input: Input::default(), ticks: 0, data };
        player.wait(3);
        player
    }

    fn game(&self) -> &Fiefdom {
        &self.sandbox.game
    }

    fn data(&self) -> &Path {
        self.data.path()
    }

    fn wait(&mut self, ticks: u32) {
        let Sandbox { game, frame } = &mut self.sandbox;
        for _ in 0..ticks {
            while !game.ready(frame).unwrap() {
                frame.finish().unwrap();
                std::thread::yield_now();
            }
            let mut controls = self.controls.clone();
            game.steer(&mut controls, TICK);
            self.input = self.input.then(controls);
            game.tick(frame, &Tick::new(self.ticks, TICK, self.input.clone())).unwrap();
            game.feedback();
            frame.submit().unwrap();
            self.ticks += 1;
            self.controls.wheel = 0.0;
            self.controls.typed.clear();
        }
    }

    fn hold(&mut self, keys: &[Key], ticks: u32) {
        self.controls.held.extend(keys);
        self.wait(ticks);
        self.controls.held.retain(|key| !keys.contains(key));
        self.wait(2);
    }

    fn press(&mut self, key: Key) {
        self.hold(&[key], 1);
    }

    fn words(&self) -> Vec<&str> {
        self.game().widgets.words().map(|(words, _)| words).collect()
    }

    fn reads(&self, part: &str) -> bool {
        self.words().iter().any(|words| words.contains(part))
    }

    #[track_caller]
    fn assert_reads(&self, part: &str) {
        assert!(self.reads(part), "no \"{part}\" in {:?}", self.words());
    }

    #[track_caller]
    fn click_on(&mut self, button: &str) {
        self.wait(2);
        let found = self.game().widgets.words().find(|(words, _)| *words == button).map(|(_, at)| at);
        assert!(found.is_some(), "no \"{button}\" in {:?}", self.words());
        self.controls.pointer = found;
        self.wait(2);
        self.press(Key::Primary);
        self.wait(2);
    }

    fn point_at(&mut self, point: Vec3) {
        let screen = self.sandbox.frame.screen_size();
        self.controls.pointer = Some(self.game().view().pixel_of(screen, point) / screen.y as f32);
    }

    fn on_snow(&self, spot: Vec2) -> Vec3 {
        above(spot, self.game().world.snow.height_at(spot).unwrap())
    }

    fn click_at(&mut self, point: Vec3) {
        self.point_at(point);
        self.wait(2);
        self.press(Key::Primary);
    }

    /// Drags the pointer along a line, a tenth of a metre in each tick.
    fn drag(&mut self, path: &[Vec3]) {
        self.point_at(path[0]);
        self.wait(2);
        self.controls.held.insert(Key::Primary);
        for leg in path.windows(2) {
            let steps = (leg[0].distance(leg[1]) / 0.1).ceil();
            for step in 0..=steps as u32 {
                self.point_at(leg[0].lerp(leg[1], step as f32 / steps));
                self.wait(1);
            }
        }
        self.hold(&[Key::Primary], 3);
    }

    fn depth_m(&self, spot: Vec2) -> f32 {
        self.game().world.snow.depth_at(spot).unwrap()
    }

    /// Waits for the snow to come to rest, and checks both of the ledger's accounts.
    #[track_caller]
    fn settle(&mut self) {
        let Sandbox { game, frame } = &mut self.sandbox;
        game.world.settle(frame, game.focus()).unwrap();
        let ledger = game.world.snow.ledger();
        assert!(ledger.balanced, "{ledger:?}");
    }

    /// Lets hours of the weather pass at once, which would take a player minutes.
    fn pass_hours(&mut self, hours: f64) {
        let game = &mut self.sandbox.game;
        game.sky.pass(&mut game.world, hours * 3600.0).unwrap();
        self.settle();
    }

    /// Draws a frame as a window would.
    fn draw(&mut self) {
        let moment = Moment::new(&self.sandbox.frame, self.ticks as f64 / 60.0, 1.0);
        self.sandbox.game.draw(&mut self.sandbox.frame, &moment).unwrap();
    }

    fn snapshot(&mut self, name: &str) -> Picture {
        self.sandbox.snapshot(&format!("sandbox/{name}"))
    }

    fn save_and_load(&mut self) {
        self.press(Key::K);
        self.press(Key::L);
        self.assert_reads("Loaded");
    }
}
