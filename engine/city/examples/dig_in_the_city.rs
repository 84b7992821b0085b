//! The VR shovel digs, and a ball rolls, over the corner where four pages of a streamed city meet.
//!
//! `cargo run --release --example dig_in_the_city -- --look smooth`, or `--look pixel`. Scripted hands
//! hold the shovel. At the end it prints the ledger as a line of JSON.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, ValueEnum};
use firn_city::City;
use firn_city::plan::{GridLayout, Plan};
use firn_engine::Result;
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::bodies::{Ball, Shovel};
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::input::{Controls, Key};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, Mover, PixelCamera, PixelRenderer, PixelScene};
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::Carrier;
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{CHUNK_M, Land, World, WorldSettings};
use glam::{Affine3A, FloatExt, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

const STROKES: u32 = 4;
const STROKE_SECONDS: f32 = 1.2;
const STROKE_M: f32 = 0.6;
/// At even times through a stroke: how far the edge is along it, its height, and how far the blade is turned over.
const STROKE_KEYS: [[f32; 3]; 7] = [
    [-0.3, 0.5, 0.0],
    [0.0, 0.05, 0.0],
    [1.0, 0.05, 0.0],
    [1.0, 0.6, 0.0],
    [1.0, 0.7, 1.0],
    [1.0, 0.7, 1.0],
    [0.7, 0.5, 0.0],
];
const DIG_START: Vec3 = vec3(-1.2, 0.0, 1.6);
const BALL_START: Vec3 = vec3(-2.5, 0.3, -1.6);
const BALL_CORE_M: f32 = 0.16;
const BALL_M_PER_S: f32 = 1.0;

#[derive(Parser)]
struct DigArguments {
    /// Which renderer draws the city
    #[arg(long, default_value = "smooth")]
    look: LookName,
    /// Chunks within this many metres are resident
    #[arg(long, default_value_t = 30.0)]
    reach: f32,
    #[command(flatten)]
    common: Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum LookName {
    Smooth,
    Pixel,
}

/// A renderer, with its models of the shovel and the ball. The smooth one has the four chunks' scenery too.
enum ChosenLook {
    Smooth(Box<Renderer>, [GpuModel; 3]),
    Pixel(Box<PixelRenderer>, [GpuPixelModel; 2]),
}

struct Digging {
    world: World,
    look: ChosenLook,
    shovel: Shovel,
    ball: Ball,
    ball_load: Carrier,
    seconds: f32,
    thrown_kg: f64,
    pages_dug: BTreeSet<[i32; 2]>,
    pages_rolled_over: BTreeSet<[i32; 2]>,
}

impl Digging {
    fn new(frame: &mut Frame, arguments: &DigArguments, seed: u64) -> Result<Self> {
        let mut layout = GridLayout::default();
        layout.half_size_m = 150.0;
        let city = Arc::new(City::new(Plan::generate(seed, &layout)));
        let mut settings = WorldSettings::default();
        settings.reach_m = arguments.reach;
        let mut world = World::new(frame, city.clone(), &settings)?;
        world.snow.weather(&weather(), 0.0)?;
        world.snow.fall(20.0)?;
        world.settle(frame, Vec2::ZERO)?;

        let shovel = Shovel::new(&mut world.snow, Pose::default(), 1.7)?;
        let [blade, ball] = [shovel_model(shovel.shaft_m()), ball_model()];
        let look = match arguments.look {
            LookName::Smooth => {
                let mut streets = Model::default();
                for chunk in [[-1, -1], [0, -1], [-1, 0], [0, 0]] {
                    streets.add(&(&city.build(chunk.into()).picture).into(), Affine3A::IDENTITY);
                }
                let streets = GpuModel::new(frame, &streets)?;
                let renderer = Renderer::new(frame, &RenderSettings::default(), &[&world.snow])?;
                ChosenLook::Smooth(
                    renderer.into(),
                    [GpuModel::new(frame, &blade)?, GpuModel::new(frame, &ball)?, streets],
                )
            }
            LookName::Pixel => {
                let models =
                    [GpuPixelModel::new(frame, &(&blade).into())?, GpuPixelModel::new(frame, &(&ball).into())?];
                ChosenLook::Pixel(PixelRenderer::new(frame)?.into(), models)
            }
        };
        Ok(Self {
            ball_load: world.snow.add_carrier(f32::INFINITY)?,
            world,
            look,
            shovel,
            ball: Ball::new(Pose { position: BALL_START, ..Pose::default() }, BALL_CORE_M),
            seconds: 0.0,
            thrown_kg: 0.0,
            pages_dug: BTreeSet::new(),
            pages_rolled_over: BTreeSet::new(),
        })
    }

    /// Returns the rear hand's pose, which puts the edge where the stroke wants it.
    fn scripted_hand(&self) -> Pose {
        let strokes = (self.seconds / STROKE_SECONDS).min(STROKES as f32);
        let keys = strokes.fract() * (STROKE_KEYS.len() - 1) as f32;
        let eased = 0.5 - (keys.fract() * PI).cos() / 2.0;
        let [from, to] = [0, 1].map(|next| STROKE_KEYS[keys as usize + next]);
        let [along, height_m, turned] = std::array::from_fn(|part| from[part].lerp(to[part], eased));
        let edge = DIG_START + vec3((strokes.floor() + along) * STROKE_M, height_m, turned * 0.9);
        let orientation = Quat::from_rotation_x(turned * 1.3)
            * Quat::from_rotation_y(-FRAC_PI_2)
            * Quat::from_rotation_x(-Shovel::LIFT_RADIANS);
        Pose { position: edge - orientation * self.shovel.edge_from_handle(), orientation }
    }

    fn push_ball(&mut self, seconds: f32) -> Result<()> {
        let World { snow, obstacles, .. } = &mut self.world;
        let from = self.ball.pose.position.xz();
        self.ball.velocity = vec3(BALL_M_PER_S, self.ball.velocity.y, 0.0);
        self.ball.tick(snow, |centre, radius_m| obstacles.contact(centre, radius_m), seconds);
        self.ball.radius_m = snow.roll(self.ball_load, from, self.ball.pose.position.xz(), BALL_CORE_M)?;
        self.pages_rolled_over.insert(page_under(self.ball.pose.position));
        Ok(())
    }
}

impl Game for Digging {
    const NAME: &str = "dig_in_the_city";

    fn steer(&mut self, controls: &mut Controls, _seconds: f32) {
        let rear = self.scripted_hand();
        let front = Pose { position: rear.point(Vec3::NEG_Z * 0.5), ..rear };
        controls.hands = [front, rear].map(|hand| Some(firn_engine::input::grip_of(hand)));
        controls.held.insert(Key::Primary);
    }

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.world.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.seconds += tick.seconds;
        let stroke = self.shovel.tick(&mut self.world.snow, &tick.input, tick.seconds)?;
        self.thrown_kg += stroke.shed.kg;
        if stroke.cutting > 0.0 {
            self.pages_dug.insert(page_under(self.shovel.edge()));
        }
        if self.seconds < STROKES as f32 * STROKE_SECONDS {
            self.push_ball(tick.seconds)?;
        }
        self.world.tick(frame, self.shovel.edge().xz(), tick.seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let blade = self.shovel.drawn_blade(&self.world.snow);
        match &mut self.look {
            ChosenLook::Smooth(renderer, [shovel, ball, streets]) => {
                let lighting = Lighting::outdoors(&weather());
                let view = View::perspective(
                    Pose::looking_at(vec3(-2.0, 3.0, 6.0), Vec3::Y * 0.8),
                    0.9,
                    frame.screen_aspect(),
                );
                let mut scene = Scene::new(&lighting, Vec3::ZERO, 14.0);
                scene.surface(&self.world.snow).model(streets, &[Pose::default()]).model(shovel, &[blade]);
                scene.scaled_model(ball, [(self.ball.pose, Vec3::splat(self.ball.radius_m))]);
                renderer.draw(frame, &scene, &[view])
            }
            ChosenLook::Pixel(renderer, [shovel, ball]) => {
                let mut scene = PixelScene::new(&weather(), moment.seconds);
                self.world.add_to(&mut scene, moment.blend);
                let mut rolling = Mover::new(self.ball.pose);
                rolling.scale = self.ball.radius_m;
                scene.mover(shovel, Mover::new(blade)).mover(ball, rolling);
                renderer.draw(frame, &scene, &PixelCamera::new(Vec3::ZERO))
            }
        }
    }

    fn end(&mut self, frame: &mut Frame) -> Result<()> {
        self.world.settle(frame, Vec2::ZERO)?;
        let ledger = self.world.snow.ledger();
        let report = serde_json::json!({
            "balanced": ledger.balanced,
            "fallen_kg": ledger.fallen_kg,
            "lying_kg": ledger.lying_kg,
            "thrown_kg": self.thrown_kg,
            "ball_kg": self.world.snow.load_of(self.ball_load).kg,
            "pages_dug": self.pages_dug.len(),
            "pages_rolled_over": self.pages_rolled_over.len(),
        });
        println!("{report}");
        Ok(())
    }
}

fn weather() -> Weather {
    let mut weather = Weather::new(-5.0, 0.0);
    weather.sun = Sun::new(182.0, 25.0);
    weather.cloud = 0.0;
    weather
}

fn page_under(point: Vec3) -> [i32; 2] {
    (point.xz() / CHUNK_M).floor().as_ivec2().into()
}

/// Builds a shovel whose neck is at the origin, as [`Shovel::blade`] places it.
fn shovel_model(shaft_m: f32) -> Model {
    let mut model = Model::default();
    let half_width_m = Shovel::BLADE_M.x / 2.0;
    model.add_box(vec3(-half_width_m, 0.0, -Shovel::BLADE_M.y), vec3(half_width_m, 0.02, 0.0), Paint::hex(0xd03a2a));
    let handle = Quat::from_rotation_x(-Shovel::LIFT_RADIANS) * Vec3::Z * shaft_m;
    model.add_rod((Vec3::ZERO, 0.025), (handle, 0.025), 8, Paint::hex(0x9a7040));
    model
}

fn ball_model() -> Model {
    let mut model = Model::default();
    model.add_ball(Vec3::ZERO, Vec3::ONE, 20, 0.06, Paint::hex(0xf4f6fa));
    model
}

fn main() -> ExitCode {
    let arguments = DigArguments::parse();
    app::run(&arguments.common, |frame, start| Digging::new(frame, &arguments, start.seed))
}
