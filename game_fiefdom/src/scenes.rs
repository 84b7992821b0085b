//! Named scenes that play themselves, the same on every run, to be profiled.

use std::path::Path;

use firn_city::life::{Car, Population};
use firn_city::plan::Plan;
use firn_engine::Result;
use firn_engine::app::{Game, Moment, Start, Tick};
use firn_engine::graph::Frame;
use firn_engine::world::{SaveKind, WorldSettings};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::life::Orders;
use crate::presets::Preset;
use crate::{Environment, Fiefdom, Opening};

const PAN_M_PER_S: f32 = 1.2;
const TICKS_PER_TURN: u64 = 60;
/// This spot is beside an estate car that faces south, down the street through the origin.
const CAR_DOOR: Vec2 = vec2(-1.8, -17.0);
/// The driver keeps to this x, in the lane that runs south. Traffic is taken from a strip of this size ahead of them.
const LANE_X: f32 = -1.25;
const KEPT_CLEAR_M: Vec2 = vec2(2.2, 14.0);
const DRIVE_CARS: usize = 30;
/// The first step of weather comes at tick 300.
const AUTOSAVE_TICKS: u64 = 400;
/// The cars need this much street. The walkers keep nearer, so that a quarter of all are in view.
const RUSH_HOUR: Population = {
    let mut population = Population::new(200, 50);
    population.reach_m = 75.0;
    population.walkers_reach_m = 40.0;
    population
};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ScriptedScene {
    /// Along the opening street
    Walk,
    /// The camera slides over a sunny morning
    Pan,
    /// The camera turns a quarter each second
    Turn,
    /// Due south at full speed through traffic, with chunks streaming in
    Drive,
    /// Puddles and slush, in a time-lapse
    Thaw,
    /// 200 walkers and 50 cars
    BlizzardNight,
}

pub struct Scripted {
    pub game: Fiefdom,
    scene: ScriptedScene,
    screen: UVec2,
}

impl ScriptedScene {
    pub fn frames(self) -> u64 {
        if self == Self::Drive { 480 } else { 600 }
    }
}

impl Scripted {
    pub fn new(frame: &mut Frame, start: &Start, plan: Plan, scene: ScriptedScene) -> Result<Self> {
        let preset = match scene {
            ScriptedScene::Walk | ScriptedScene::Turn | ScriptedScene::Drive => Preset::Dusk,
            ScriptedScene::Pan => Preset::MorningAfter,
            ScriptedScene::Thaw => Preset::Thaw,
            ScriptedScene::BlizzardNight => Preset::Blizzard,
        };
        let mut settings = WorldSettings::default();
        if scene == ScriptedScene::BlizzardNight {
            // There must be snow under all of them, and they are forgotten only a little beyond their reach.
            settings.reach_m = RUSH_HOUR.reach_m + 6.0;
        }
        let environment = Environment { start: start.clone(), streaming: settings };
        let mut game = Fiefdom::streaming(frame, &environment, plan, &Opening::Preset(preset))?;
        match scene {
            ScriptedScene::BlizzardNight => game.life.streets.population = RUSH_HOUR,
            ScriptedScene::Drive => {
                game.life.streets.population.cars = DRIVE_CARS;
                game.travel(frame, CAR_DOOR, Vec2::NEG_X)?;
            }
            _ => {}
        }
        Ok(Self { game, scene, screen: frame.screen_size() })
    }

    /// Has it autosave to this folder, and keep the pictures of a clip, as a player's game does.
    pub fn save_in(&mut self, folder: &Path) {
        self.game.saves.claim_folder(folder, "scene");
        self.game.saves.autosave_ticks = Some(AUTOSAVE_TICKS);
    }
}

/// Takes away the traffic that is in the driver's way, and leaves what comes the other way or waits at a junction.
fn clear_lane(game: &mut Fiefdom, at: Vec2) {
    let is_in_the_way = |car: &&Car| {
        let (spot, facing) = car.body.place();
        let reach_m = KEPT_CLEAR_M + Vec2::X * facing.x.abs() * 3.0;
        (spot - vec2(LANE_X, at.y + KEPT_CLEAR_M.y - 4.0)).abs().cmplt(reach_m).all()
    };
    let ids: Vec<_> = game.life.streets.moving_cars().filter(is_in_the_way).map(|car| car.id).collect();
    for id in ids {
        game.life.streets.take_car(&mut game.world, id);
    }
}

impl Game for Scripted {
    const NAME: &str = Fiefdom::NAME;

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.game.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, &Tick { number, seconds, .. }: &Tick) -> Result<()> {
        let game = &mut self.game;
        let mut orders = Orders::default();
        match self.scene {
            ScriptedScene::Walk => orders.walk = Vec2::NEG_X * 0.9 + Vec2::Y * (-6.0 - game.life.player.spot().y),
            ScriptedScene::Pan => {
                game.camera.target = Some(Vec3::new(number as f32 * seconds * PAN_M_PER_S - 10.0, 0.0, -6.0))
            }
            ScriptedScene::Turn => game.camera.turn(f32::from(number.is_multiple_of(TICKS_PER_TURN))),
            ScriptedScene::Drive => match game.life.player.car().map(|car| car.body.place()) {
                Some((at, facing)) => {
                    orders.drive = vec2(facing.angle_to(vec2(LANE_X - at.x, 9.0)) * 2.0, 1.0);
                    clear_lane(game, at);
                }
                None => orders.door = true,
            },
            ScriptedScene::Thaw | ScriptedScene::BlizzardNight => {}
        }
        let pace = if self.scene == ScriptedScene::Thaw { crate::tuning::TIME_LAPSE } else { 1.0 };
        game.advance(frame, &orders, seconds, pace)?;
        game.feedback();
        game.tend_save(frame, false)?;
        game.saves.prepare(frame, &game.world, number);
        if game.saves.is_autosave_due(number) { game.begin_save(frame, SaveKind::Auto) } else { Ok(()) }
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        self.game.draw(frame, moment)
    }

    fn end(&mut self, frame: &mut Frame) -> Result<()> {
        self.game.finish_save(frame)?;
        let Fiefdom { life, world, camera, .. } = &self.game;
        let walkers: Vec<_> = life.streets.people(1.0).map(|person| person.stance.feet.xz()).collect();
        let all: Vec<_> =
            life.streets.moving_cars().map(|car| car.body.place().0).chain(walkers.iter().copied()).collect();
        let view = camera.view(life.player.position(1.0), 1.0);
        let screen = self.screen.as_vec2();
        let [corner, right, down] =
            [Vec2::ZERO, screen * Vec2::X, screen * Vec2::Y].map(|pixel| view.point_at(self.screen, pixel, 0.0).xz());
        let is_seen = |spot: &&Vec2| {
            [right, down]
                .iter()
                .all(|&end| (0.0..end.distance_squared(corner)).contains(&(end - corner).dot(**spot - corner)))
        };
        tracing::info!(
            "it ended with {} walkers and {} cars, {} of them on snow and {} in view, with {} cars among those, at {:.0}; {:?}",
            walkers.len(),
            all.len() - walkers.len(),
            all.iter().filter(|&&spot| world.snow.ground_at(spot).is_some()).count(),
            all.iter().filter(is_seen).count(),
            all[..all.len() - walkers.len()].iter().filter(is_seen).count(),
            life.player.spot(),
            world.census(),
        );
        Ok(())
    }
}
