//! The sandbox's state, and its tick and its frame.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use firn_city::City;
use firn_city::plan::Plan;
use firn_engine::Result;
use firn_engine::app::{Clip, Game, Moment, Saves, Start, Tick};
use firn_engine::feedback::Feedback;
use firn_engine::graph::Frame;
use firn_engine::input::{Controls, Input, Key, PadPointer};
use firn_engine::profile::zone;
use firn_engine::render::pixel::{PixelCamera, PixelRenderer, PixelScene};
use firn_engine::ui::Panels;
use firn_engine::world::{Backdrop, SaveKind, World, WorldSettings};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::Camera;
use crate::films::Films;
use crate::life::{Life, LifeModels, Orders};
use crate::map::CityMap;
use crate::panel::{self, PanelState};
use crate::presets::Preset;
use crate::setup::CitySetup;
use crate::shift::Shift;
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
    /// The save that was made when a city was last about to be discarded.
    pub(crate) set_aside_as: Option<PathBuf>,
    pub shift: Option<Shift>,
    /// While the map is open, the city waits.
    pub(crate) map: Option<CityMap>,
    pub(crate) films: Films,
    pub(crate) pad: PadPointer,
    pub(crate) last_pointer: Option<Vec2>,
    pub(crate) quit: bool,
    pub widgets: Panels,
    pub(crate) backdrop: Backdrop,
    models: LifeModels,
    renderer: PixelRenderer,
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
            set_aside_as: None,
            shift: None,
            map: None,
            films: Films::default(),
            pad: PadPointer::default(),
            last_pointer: None,
            quit: false,
            backdrop: Backdrop::default(),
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

    /// Runs a tick, less the controls. The player lives through `seconds`, and all else through `pace` times as many.
    pub fn advance(&mut self, frame: &mut Frame, orders: &Orders, seconds: f32, pace: f32) -> Result<()> {
        self.world.snow.set_even_melt(self.panel.even_melt);
        let weather_seconds = f64::from(seconds * pace) * tuning::WEATHER_PACE;
        self.sky.pass(&mut self.world, weather_seconds)?;
        let living = zone("life");
        let weather = self.sky.weather()?;
        self.life.viewpoint = self.camera.away.map(|away| away.xz());
        self.life.weather(&mut self.world, &weather, weather_seconds)?;
        self.life.tick(&mut self.world, &weather, orders, seconds, pace)?;
        if let Some(refusal) = self.life.use_tools(frame, &mut self.world, &weather, orders, seconds)? {
            self.tell(Ok(refusal.into()));
        }
        self.advance_shift(weather_seconds);
        self.camera.tick(&self.world, self.watched(1.0), self.life.player.car().is_some(), seconds);
        drop(living);
        let _zone = zone("world");
        self.world.tick(frame, self.focus(), (seconds * pace).min(1.0))
    }

    /// Returns what the world streams around.
    pub fn focus(&self) -> Vec2 {
        let toward_eye = self.view().over_ground(Vec2::Y);
        self.watched(1.0).xz() + toward_eye * (self.lead_m - self.camera.looks_ahead_m())
    }

    /// Returns the ground that the camera is on, which is under the player unless they have moved the view.
    pub fn watched(&self, blend: f32) -> Vec3 {
        self.camera.away.unwrap_or(self.life.player.position(blend))
    }

    pub fn view(&self) -> PixelCamera {
        self.camera.view(self.watched(1.0), 1.0)
    }

    /// Draws the city and the words over it. If it is for a `moment` of play, a clip or a time-lapse may take the picture.
    pub(crate) fn draw_all(&mut self, frame: &mut Frame, blend: f32, moment: Option<f64>) -> Result<()> {
        let watched = self.watched(blend);
        let view = self.camera.view(watched, blend);
        let is_kept = self.folder_to_save_in().is_some();
        let (world, sky, life, filming) = match &mut self.films.time_lapse {
            Some(film) => {
                let is_due = moment.is_some() && film.taken == film.passed;
                film.taken += u64::from(is_due);
                let filming = is_due.then_some((&mut film.clip, film.passed as f64 * Clip::PICTURE_SECONDS));
                (&film.city.world, &film.city.sky, &mut film.city.life, filming)
            }
            None => {
                let due = moment.filter(|&seconds| is_kept && self.films.recent.is_due(seconds));
                (&self.world, &self.sky, &mut self.life, due.map(|seconds| (&mut self.films.recent, seconds)))
            }
        };
        self.models.sandbox.prepare(frame, &life.sandbox)?;
        let mut scene = PixelScene::new(&sky.weather()?, life.streets.seconds());
        life.streets.hour = sky.hour(self.city.plan().longitude);
        world.add_to(&mut scene, blend);
        if self.camera.sees_far() {
            let middle = view.point_at(frame.screen_size(), frame.screen_size().as_vec2() / 2.0, 0.0).xz();
            self.backdrop.follow(frame, world, middle, view.span_m(frame.screen_size()) / 2.0)?;
            self.backdrop.add_to(&mut scene, world);
        }
        life.add_to(&mut scene, &self.models, world, blend);
        if !self.panel.is_hidden {
            life.add_cursor_to(&mut scene, &self.models, world);
        }
        scene.opening(watched, self.camera.opening_m).overlay(self.panel.overlay);
        match filming {
            Some((clip, seconds)) => clip.add(seconds, self.renderer.draw_and_read(frame, &scene, &view)?),
            None => self.renderer.draw(frame, &scene, &view)?,
        }
        self.widgets.draw(frame)
    }

    /// Runs the part of a tick in which the player is in the street.
    fn play(&mut self, frame: &mut Frame, input: &Input, seconds: f32) -> Result<()> {
        let context = self.widgets.context();
        let has_mouse = !(context.is_pointer_over_egui() || context.egui_is_using_pointer());
        let sandbox = &self.life.sandbox;
        controls::move_camera(input, &mut self.camera, has_mouse && !sandbox.takes_notches());
        let orders = controls::orders(input, (&self.view(), frame.screen_size()), has_mouse, sandbox.tool.is_some());
        let needs_player = orders.walk != Vec2::ZERO || orders.door || orders.snowball;
        if self.camera.away.take_if(|_| needs_player).is_some()
            && self.world.snow.ground_at(self.life.player.spot()).is_none()
        {
            self.world.settle(frame, self.focus())?;
        }
        if self.panel.is_paused {
            self.camera.tick(&self.world, self.watched(1.0), self.life.player.car().is_some(), seconds);
            return Ok(());
        }
        // The panel says how deep the snow is wherever the pointer goes, and a shift measures all its streets.
        let watches_all = self.panel.is_open || self.shift.is_some();
        self.world.set_watch_m(if watches_all { f32::INFINITY } else { self.environment.streaming.watch_m });
        let pace = if self.panel.time_lapse || input.held(Key::T) { tuning::TIME_LAPSE } else { 1.0 };
        self.advance(frame, &orders, seconds, pace)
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
        controls::translate_undo(controls, &self.panel.settings);
        self.panel.settings.translate(controls);
    }

    fn wants_text(&self) -> bool {
        self.map.is_some()
    }

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.world.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        let &Tick { input: ref raw, seconds, number, .. } = tick;
        let wants_pointer = self.wants_pointer() && !raw.held(Key::Secondary);
        let input = &self.pad.apply(raw, wants_pointer, frame.screen_aspect());
        let is_in_street = !self.back_out(input) && self.map.is_none() && self.films.time_lapse.is_none();
        if is_in_street {
            self.heed_keys(input);
            self.pan(frame, raw);
        }
        if let Some(map) = &mut self.map {
            map.is_entered = input.pressed(Key::Enter);
        }
        self.lay_out_panel(frame, input, seconds)?;
        self.run_command(frame, tick)?;
        if let Some(preset) = self.panel.preset.take() {
            self.choose_preset(frame, preset, number)?;
        }
        if let Some(celsius) = self.panel.ground_c.take() {
            self.world.snow.set_ground_temperature(celsius)?;
        }
        self.advance_time_lapse(frame, seconds)?;
        if is_in_street { self.play(frame, input, seconds) } else { Ok(()) }
    }

    fn feedback(&mut self) -> Feedback {
        let mut feedback = self.life.feedback();
        self.panel.settings.apply_volume(&mut feedback);
        feedback
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let is_waiting = self.panel.is_paused || self.map.is_some() || self.films.time_lapse.is_some();
        self.draw_all(frame, if is_waiting { 1.0 } else { moment.blend }, Some(moment.seconds))
    }

    fn end(&mut self, frame: &mut Frame) -> Result<()> {
        self.tend_films(true);
        match self.saves.autosave_ticks.filter(|_| self.city_left_for_shift().is_none()) {
            Some(_) => self.save(frame, SaveKind::Auto).map(drop),
            None => self.finish_save(frame),
        }
    }

    fn is_over(&self) -> bool {
        self.quit
    }
}
