//! Snow falls on any glTF scene: `cargo run --release --example snow_on_model -- scene.gltf`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use firn_engine::Result;
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::glam::Vec3;
use firn_engine::graph::Frame;
use firn_engine::level::Level;
use firn_engine::math::{Bounds, Pose};
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::Snow;
use firn_engine::weather::Weather;

/// An hour of weather passes in six seconds.
const WEATHER_PACE: f64 = 600.0;

#[derive(Parser)]
struct Arguments {
    /// A .gltf or .glb file, in metres, standing on y = 0
    model: PathBuf,
    #[command(flatten)]
    common: Options,
}

struct Snowed {
    snow: Snow,
    model: GpuModel,
    bounds: Bounds,
    renderer: Renderer,
}

impl Snowed {
    fn new(frame: &mut Frame, level: &Level) -> Result<Self> {
        let snow = Snow::new(frame, &level.field(), level.fixtures())?;
        let renderer = Renderer::new(frame, &RenderSettings::default(), &[&snow])?;
        let model = level.model();
        Ok(Self { snow, model: GpuModel::new(frame, &model)?, bounds: model.bounds(), renderer })
    }
}

impl Game for Snowed {
    const NAME: &str = "snow_on_model";

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.snow.weather(&Weather::new(-5.0, 10.0), f64::from(tick.seconds) * WEATHER_PACE)?;
        self.snow.tick(frame, tick.seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let middle = self.bounds.centre();
        let size_m = self.bounds.size().max_element();
        let lighting = Lighting::default();
        let eye = middle + Vec3::new(0.0, 0.9, 1.5).rotate_y(moment.seconds as f32 * 0.1) * size_m;
        let view = View::perspective(Pose::looking_at(eye, middle), 0.8, frame.screen_aspect());
        let mut scene = Scene::new(&lighting, middle, size_m * 2.0);
        scene.model(&self.model, &[Pose::default()]).surface(&self.snow).flakes(self.snow.flurry(), moment.blend);
        self.renderer.draw(frame, &scene, &[view])
    }
}

fn main() -> ExitCode {
    let Arguments { model, common } = Arguments::parse();
    app::run(&common, |frame, _| Snowed::new(frame, &Level::load(model)?))
}
