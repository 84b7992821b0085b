//! The sandbox's state, and its tick and its frame.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use firn_city::City;
use firn_city::plan::Plan;
use firn_engine::Result;
use firn_engine::app::{Game, Moment, Saves, Start, Tick};
use firn_engine::feedback::Feedback;
use firn_engine::graph::Frame;
use firn_engine::input::{Controls, Input, Key};
use firn_engine::profile::zone;
use firn_engine::render::pixel::{PixelRenderer, PixelScene};
use firn_engine::snow::Explanation;
use firn_engine::ui::Panels;
use firn_engine::world::{SaveKind, World, WorldSettings};
use glam::{Vec2, Vec3Swizzles};

use crate::camera::Camera;
use crate::life::{Life, LifeModels, Orders};
use crate::panel::{self, PanelCommand, PanelState, PanelText};
use crate::presets::Preset;
use crate::setup::CitySetup;
use crate::sky::CitySky;
use crate::{controls, tuning};

/// The weather that a game opens in.
pub enum Opening {
    Preset(Preset),
    File(PathBuf, Option<SystemTime>),
}

/// What stays the same whichever city is loaded.
#[derive(Clone)]
pub struct Environment {
    pub start: Start,
    pub streaming: WorldSettings,
}

/// All that loading a save replaces.
pub(crate) struct LoadedCity {
    pub setup: CitySetup,
    pub city: Arc<City>,
    pub world: World,
    pub sky: CitySky,
    pub life: Life,
}

pub struct Fiefdom {
    pub(crate) setup: CitySetup,
    pub city: Arc<City>,
    pub world: World,
    pub sky: CitySky,
    pub life: Life,
    pub camera: Camera,
    pub panel: PanelState,
    /// How far toward the camera the chunks are kept.
    pub(crate) lead_m: f32,
    pub saves: Saves,
    /// Until this tick, the city is as a preset left it, and so is not worth saving.
    pub(crate) unspoilt_until: u64,
    /// It is being recorded, so it must do nothing that a replay would not.
    pub must_repeat: bool,
    /// What a replay of it needs.
    pub(crate) recorded_setup: Option<String>,
    pub(crate) environment: Environment,
    /// What the player is being told, and for how many more ticks.
    pub(crate) news: (String, u32),
    quit: bool,
    widgets: Panels,
    models: LifeModels,
    renderer: PixelRenderer,
}

impl LoadedCity {
    /// Begins a new game in a city.
    pub fn begin(frame: &mut Frame, environment: &Environment, plan: Plan, opening: &Opening) -> Result<Self> {
        let start = &environment.start;
        let mut sky = CitySky::new(&plan, start.seed)?;
        let city = Arc::new(City::new(plan));
        let mut world = World::new(frame, city.clone(), &environment.streaming_for(&city))?;
        match opening {
            Opening::Preset(preset) => sky.choose(*preset, &mut world)?,
            Opening::File(path, time) => {
                sky.play_file(path, *time, city.plan().origin())?;
                world.snow.weather(&sky.weather()?, 0.0)?;
            }
        }
        world.settle(frame, city.plan().start + Vec2::ONE.normalize() * lead_m(city.plan()))?;
        let life = Life::new(city.clone(), &mut world, city.plan().start, tuning::POPULATION, start.seed)?;
        Ok(Self { setup: CitySetup { seed: start.seed, ..CitySetup::default() }, city, world, sky, life })
    }
}

impl Fiefdom {
    pub fn new(frame: &mut Frame, start: &Start, plan: Plan, opening: &Opening) -> Result<Self> {
        let environment = Environment { start: start.clone(), streaming: WorldSettings::default() };
        Self::streaming(frame, &environment, plan, opening)
    }

    /// Works as [`Self::new`], with chunks kept to another reach.
    pub fn streaming(frame: &mut Frame, environment: &Environment, plan: Plan, opening: &Opening) -> Result<Self> {
        let state = LoadedCity::begin(frame, environment, plan, opening)?;
        Self::around(frame, environment, state)
    }

    /// Opens a save. The map and the props of `given` take the place of the save's own.
    pub(crate) fn from_save(
        frame: &mut Frame,
        environment: &Environment,
        path: &Path,
        given: &CitySetup,
    ) -> Result<Self> {
        let state = LoadedCity::read(frame, environment, path, given, None)?;
        let mut game = Self::around(frame, environment, state)?;
        game.saves.loaded = Some(path.to_owned());
        game.world.settle(frame, game.focus())?;
        Ok(game)
    }

    fn around(
        frame: &mut Frame,
        environment: &Environment,
        LoadedCity { setup, city, world, sky, life }: LoadedCity,
    ) -> Result<Self> {
        let widgets = Panels::new(frame)?;
        panel::set_style(widgets.context());
        let mut game = Self {
            camera: Camera::default(),
            panel: PanelState::default(),
            lead_m: lead_m(city.plan()),
            saves: Saves::default(),
            unspoilt_until: 0,
            must_repeat: false,
            recorded_setup: None,
            environment: environment.clone(),
            news: Default::default(),
            quit: false,
            models: LifeModels::new(frame)?,
            renderer: PixelRenderer::new(frame)?,
            setup,
            city,
            world,
            sky,
            life,
            widgets,
        };
        // egui shows a card only once it has been measured, and even the first frame must have a map's credit.
        game.panel.is_hidden = true;
        game.lay_out_panel(frame, &Input::default(), 0.0)?;
        game.panel.is_hidden = false;
        Ok(game)
    }

    /// Puts the player down on foot, and waits for the city around them.
    pub fn travel(&mut self, frame: &mut Frame, to: Vec2, facing: Vec2) -> Result<()> {
        self.world.settle(frame, to)?;
        self.life.player.put_at(&self.world, to, facing);
        Ok(())
    }

    /// Runs a tick, less the controls. The player lives through `seconds`, and all else through `pace` times as many.
    pub fn advance(&mut self, frame: &mut Frame, orders: &Orders, seconds: f32, pace: f32) -> Result<()> {
        self.world.snow.set_even_melt(self.panel.even_melt);
        self.sky.pass(&mut self.world, f64::from(seconds * pace) * tuning::WEATHER_PACE)?;
        let living = zone("life");
        self.life.tick(&mut self.world, &self.sky.weather()?, orders, seconds, pace)?;
        self.camera.tick(&self.world, self.life.player.position(1.0), seconds);
        drop(living);
        let _zone = zone("world");
        self.world.tick(frame, self.focus(), (seconds * pace).min(1.0))
    }

    /// Returns what the world streams around.
    pub fn focus(&self) -> Vec2 {
        let toward_eye = self.camera.view(self.life.player.position(1.0), 1.0).over_ground(Vec2::Y);
        self.life.player.spot() + toward_eye * (self.lead_m - self.camera.looks_ahead_m())
    }

    fn heed_keys(&mut self, input: &Input) {
        let panel = &mut self.panel;
        self.quit = input.pressed(Key::Escape);
        panel.is_open ^= input.pressed(Key::Tab) || input.pressed(Key::Menu);
        panel.is_hidden ^= input.pressed(Key::I);
        panel.even_melt ^= input.pressed(Key::M);
        panel.is_paused ^= input.pressed(Key::P);
        panel.preset = controls::preset(input);
        let commands =
            [(Key::K, PanelCommand::Save), (Key::L, PanelCommand::Load(None)), (Key::C, PanelCommand::Screenshot)];
        panel.command = commands.into_iter().find(|(key, _)| input.pressed(*key)).map(|(_, command)| command);
        if input.pressed(Key::O) {
            panel.overlay = panel::next_overlay(panel.overlay);
        }
        if input.pressed(Key::R) {
            self.sky.held = Some(controls::next_wet(self.sky.held));
        }
        self.sky.held.take_if(|_| input.pressed(Key::N));
    }

    pub(crate) fn lay_out_panel(&mut self, frame: &Frame, input: &Input, seconds: f32) -> Result<()> {
        let _zone = zone("panel");
        let plan = self.city.plan();
        let spot = self.life.player.spot();
        let notes = PanelText {
            street: self.city.street_near(spot).map_or("", |street| &street.name),
            keys: &controls::hints(&self.panel.settings, self.life.player.car().is_some()),
            news: (self.news.1 > 0).then_some(&self.news.0),
            credit: plan.credit,
            spot: input
                .controls()
                .pointer
                .filter(|_| self.panel.is_open)
                .and_then(|pointer| self.spot_under(frame, pointer)),
        };
        let air = self.sky.air()?;
        let panel = &mut self.panel;
        let sky = &mut self.sky;
        self.widgets.tick(frame, input, seconds, |ui| panel::lay_out(ui, panel, sky, air, &notes));
        Ok(())
    }

    pub(crate) fn draw_all(&mut self, frame: &mut Frame, blend: f32) -> Result<()> {
        let mut scene = PixelScene::new(&self.sky.weather()?, self.life.streets.seconds());
        let feet = self.life.player.position(blend);
        self.life.streets.hour = self.sky.hour(self.city.plan().longitude);
        self.world.add_to(&mut scene, blend);
        self.life.add_to(&mut scene, &self.models, &self.world, blend);
        scene.opening(feet, self.camera.opening_m).overlay(self.panel.overlay);
        self.renderer.draw(frame, &scene, &self.camera.view(feet, blend))?;
        self.widgets.draw(frame)
    }

    fn spot_under(&self, frame: &Frame, pointer: Vec2) -> Option<(f32, Explanation)> {
        let screen = frame.screen_size();
        let view = self.camera.view(self.life.player.position(1.0), 1.0);
        let at_height = |height_m: f32| view.point_at(screen, pointer * screen.y as f32, height_m).xz();
        // Down the ray, until it is under the snow.
        let heights = (0..40).rev().map(|index| index as f32 * 0.05);
        let is_under = |&height_m: &f32| self.world.snow.height_at(at_height(height_m)) >= Some(height_m);
        let spot = at_height(heights.into_iter().find(is_under)?);
        self.world.snow.depth_at(spot).zip(self.world.snow.explain(spot))
    }
}

/// Returns how far toward the camera the chunks are kept.
pub(crate) fn lead_m(plan: &Plan) -> f32 {
    let tall = plan.buildings.iter().filter(|building| building.height_m > tuning::TALL_M).count();
    if tall * 20 > plan.buildings.len().min(tuning::MANY_BUILDINGS) { tuning::LEAD_M } else { 0.0 }
}

impl Environment {
    pub(crate) fn streaming_for(&self, city: &City) -> WorldSettings {
        let mut settings = self.streaming.clone();
        settings.cache = Some(city.cache_in(&self.start.cache_folder));
        settings.limit_m = tuning::DEEPEST_M[0];
        settings.drift_limit_m = Some(tuning::DEEPEST_M[1]);
        settings.reach_m += lead_m(city.plan()) / 2.0;
        settings
    }
}

impl Game for Fiefdom {
    const NAME: &str = "fiefdom";
    const TITLE: &str = "Fiefdom";

    fn setup(&self) -> Option<String> {
        self.recorded_setup.clone()
    }

    fn steer(&mut self, controls: &mut Controls, _: f32) {
        self.panel.settings.translate(controls);
    }

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.world.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        let &Tick { ref input, seconds, number, .. } = tick;
        self.heed_keys(input);
        self.lay_out_panel(frame, input, seconds)?;
        self.run_command(frame, tick)?;
        if let Some(preset) = self.panel.preset.take() {
            self.choose_preset(frame, preset, number)?;
        }
        if let Some(celsius) = self.panel.ground_c.take() {
            self.world.snow.set_ground_temperature(celsius)?;
        }
        let has_mouse =
            !(self.widgets.context().is_pointer_over_egui() || self.widgets.context().egui_is_using_pointer());
        controls::move_camera(input, &mut self.camera, has_mouse);
        let orders = controls::orders(input, &self.camera.view(self.life.player.position(1.0), 1.0), has_mouse);
        if self.panel.is_paused {
            self.camera.tick(&self.world, self.life.player.position(1.0), seconds);
            return Ok(());
        }
        // The panel says how deep the snow is wherever the pointer goes.
        let watch_m = self.environment.streaming.watch_m;
        self.world.set_watch_m(if self.panel.is_open { f32::INFINITY } else { watch_m });
        let pace = if self.panel.time_lapse || input.held(Key::T) { tuning::TIME_LAPSE } else { 1.0 };
        self.advance(frame, &orders, seconds, pace)
    }

    fn feedback(&mut self) -> Feedback {
        let mut feedback = self.life.feedback();
        self.panel.settings.apply_volume(&mut feedback);
        feedback
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        self.draw_all(frame, if self.panel.is_paused { 1.0 } else { moment.blend })
    }

    fn end(&mut self, frame: &mut Frame) -> Result<()> {
        match self.saves.autosave_ticks {
            Some(_) => self.save(frame, SaveKind::Auto).map(drop),
            None => self.finish_save(frame),
        }
    }

    fn is_over(&self) -> bool {
        self.quit
    }
}
