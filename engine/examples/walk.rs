//! A whole game: snow falls on a yard and caps its shed, and WASD leaves a trail through it.
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::glam::{Vec2, Vec3, vec2, vec3};
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::{Result, bodies::Footsteps, geometry::*, graph::Frame, input::Key::*, math::Pose, weather::Weather};

struct Walk(Snow, Footsteps, GpuModel, Renderer);

impl Game for Walk {
    const NAME: &str = "walk";

    fn tick(&mut self, frame: &mut Frame, &Tick { ref input, seconds, .. }: &Tick) -> Result<()> {
        let Self(snow, feet, ..) = self;
        let way = vec2(input.axis(&[A], &[D]), input.axis(&[W], &[S]));
        feet.walk_to(snow, feet.position() + way * 1.5 * seconds, false)?;
        snow.weather(&Weather::new(-5.0, 4.0), f64::from(seconds) * 300.0)?;
        snow.tick(frame, seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let Self(snow, _, shed, renderer) = self;
        let lighting = Lighting::default();
        let middle = vec3(5.0, 0.0, 5.0);
        let view = View::perspective(Pose::looking_at(vec3(5.0, 6.0, 12.0), middle), 0.8, frame.screen_aspect());
        let mut scene = Scene::new(&lighting, middle, 10.0);
        scene.model(shed, &[Pose::default()]).surface(snow).flakes(snow.flurry(), moment.blend);
        renderer.draw(frame, &scene, &[view])
    }
}

fn main() -> std::process::ExitCode {
    app::run(&Options::from_command_line(), |frame, _| {
        let mut shed = Model::default();
        let settings = SnowSettings::new(Vec2::splat(10.0), 0.05);
        shed.add_box(vec3(2.0, 0.0, 2.0), Vec3::new(4.0, 1.8, 3.5), Paint::hex(0xa8604a));
        let snow = Snow::new(frame, &settings, vec![Fixture::new(&shed, Role::Solid)])?;
        let renderer = Renderer::new(frame, &RenderSettings::default(), &[&snow])?;
        Ok(Walk(snow, Footsteps::new(Vec2::splat(5.0)), GpuModel::new(frame, &shed)?, renderer))
    })
}
