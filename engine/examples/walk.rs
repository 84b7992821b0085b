//! A whole game: snow falls on a field, and WASD leaves a trail through it.

use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::glam::{Vec2, Vec3};
use firn_engine::input::Key::{A, D, S, W};
use firn_engine::render::{Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Snow, SnowSettings};
use firn_engine::{Result, bodies::Footsteps, graph::Frame, math::Pose};

struct Walk {
    snow: Snow,
    renderer: Renderer,
    feet: Footsteps,
    at: Vec2,
}

impl Game for Walk {
    const NAME: &str = "walk";

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.snow.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, Tick { input, seconds, .. }: &Tick) -> Result<()> {
        self.at += Vec2::new(input.axis(&[A], &[D]), input.axis(&[W], &[S])) * 1.5 * seconds;
        self.feet.walk_to(&mut self.snow, self.at, false)?;
        self.snow.fall(0.05 * f64::from(*seconds))?;
        self.snow.tick(frame, *seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let (lighting, middle, size) = (Lighting::default(), Vec3::new(5.0, 0.0, 5.0), frame.screen_size().as_vec2());
        let view = View::perspective(Pose::looking_at(Vec3::new(5.0, 6.0, 12.0), middle), 0.8, size.x / size.y);
        self.renderer.draw(
            frame,
            Scene::new(&lighting, middle, 10.0).surface(&self.snow).flakes(2.0, moment.seconds),
            &[view],
        )
    }
}

fn main() -> std::process::ExitCode {
    app::run(&Options::from_command_line(), |frame, _| {
        let mut settings = SnowSettings::new(Vec2::splat(10.0), 0.04);
        settings.depth_m = 0.1;
        let (snow, at) = (Snow::new(frame, &settings, Vec::new())?, Vec2::splat(5.0));
        let renderer = Renderer::new(frame, &RenderSettings::default(), &[&snow])?;
        Ok(Walk { snow, renderer, feet: Footsteps::new(at), at })
    })
}
