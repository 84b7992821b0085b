//! Walk and sledge down a mountain, through a storm and a thaw.
//!
//! `cargo run --release --example mountain -- [FILE]` takes an elevation file, or else makes its own hills. W and S go and
//! brake, A and D turn, Space gets on and off the sledge, B rolls a ball, and T hurries the weather on.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use firn_engine::Result;
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::bodies::{RollingBall, Sledge, Walker};
use firn_engine::geometry::{Model, Paint};
use firn_engine::glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use firn_engine::graph::Frame;
use firn_engine::input::Key;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, Sky, View};
use firn_engine::terrain::{Terrain, TerrainScale};
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{BareLand, World, WorldSettings};

/// A storm ends at the first of these hours, a thaw begins at the second, and the next storm at the third.
const HOURS: [f64; 3] = [10.0, 20.0, 110.0];
const HOURS_PER_SECOND: f64 = 0.05;
const HURRY: f64 = 30.0;
const WEATHER_STEP_SECONDS: u32 = 900;
/// A ball that is further off than this has left the snow that is resident.
const BALL_RANGE_M: f32 = 24.0;
/// A world's focus stays this near the origin.
const ROAMING_M: f32 = 19_000.0;

#[derive(Parser)]
struct Arguments {
    /// An ESRI ASCII grid, a GeoTIFF, a PNG or a RAW file [default: made-up hills]
    terrain: Option<PathBuf>,
    /// The terrain's extent in metres, if its file does not give that
    #[arg(long, num_args = 2, value_names = ["X", "Z"])]
    terrain_size: Option<Vec<f32>>,
    /// The heights of black and of white, for a grey picture or a RAW file
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], allow_negative_numbers = true)]
    terrain_range: Option<Vec<f32>>,
    /// Start this many hours into the weather: the storm lasts until 10, and the thaw from 20 to 110
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(..=110))]
    hour: u32,
    /// Start on the sledge
    #[arg(long)]
    sledge: bool,
    #[command(flatten)]
    common: Options,
}

enum Player {
    Walking(Walker),
    Sledging(Sledge),
}

struct Mountain {
    world: World,
    player: Player,
    facing: Vec2,
    /// The camera looks this way, which follows the player's facing.
    looking: [Vec2; 2],
    ball: Option<RollingBall>,
    hours: f64,
    renderer: Renderer,
    /// These are the player on foot, the player on the sledge, and the ball.
    models: [GpuModel; 3],
    /// The sky, with the quarter of an hour that it was made for.
    sky: Option<(GpuModel, i64)>,
}

impl Mountain {
    fn new(frame: &mut Frame, arguments: &Arguments, seed: u64) -> Result<Self> {
        let mut scale = TerrainScale::default();
        scale.size_m = arguments.terrain_size.as_deref().map(Vec2::from_slice);
        scale.range_m = arguments.terrain_range.as_deref().map(|range| [range[0], range[1]]);
        let mut settings = WorldSettings::default();
        settings.terrain =
            arguments.terrain.as_ref().map_or_else(|| Terrain::hills(seed), |file| Terrain::load(file, &scale))?;
        settings.cell_m = 0.05;
        settings.reach_m = 24.0;
        settings.watch_m = 2.0;
        settings.limit_m = 1.5;
        let (start, facing) = top_of_a_run(&settings.terrain);

        let mut world = World::new(frame, Arc::new(BareLand), &settings)?;
        world.snow.set_weather_step(WEATHER_STEP_SECONDS)?;
        for hour in 0..=arguments.hour {
            world.snow.weather(&weather_at(hour.into()), if hour < arguments.hour { 3600.0 } else { 0.0 })?;
        }
        world.settle(frame, start)?;
        let player = if arguments.sledge {
            Player::Sledging(Sledge::new(&world.snow, start, facing))
        } else {
            Player::Walking(Walker::new(&world.snow, start, facing))
        };
        let [walker, rider, ball] = [walker(), rider(), ball()].map(|model| GpuModel::new(frame, &model));
        Ok(Self {
            renderer: Renderer::new(frame, &RenderSettings::default(), &[&world.snow])?,
            world,
            player,
            facing,
            looking: [facing; 2],
            ball: None,
            hours: arguments.hour.into(),
            models: [walker?, rider?, ball?],
            sky: None,
        })
    }

    fn pose(&self, blend: f32) -> Pose {
        match &self.player {
            Player::Sledging(sledge) => sledge.pose(blend),
            Player::Walking(walker) => {
                let stance = walker.stance(blend);
                let sway =
                    Quat::from_rotation_z((stance.steps * std::f64::consts::PI).sin() as f32 * stance.speed * 0.03);
                Pose {
                    position: stance.feet,
                    orientation: Quat::from_rotation_y(self.facing.angle_to(Vec2::NEG_Y)) * sway,
                }
            }
        }
    }

    /// Returns a camera behind the player, which keeps above the snow and looks along the slope.
    fn view(&self, frame: &Frame, player: Vec3, blend: f32) -> View {
        let terrain = self.world.snow.terrain();
        let looking = self.looking[0].lerp(self.looking[1], blend);
        let behind = terrain.point(player.xz() - looking * 5.5 + looking.perp() * 0.8);
        let lift_m = player.y - terrain.height_m(player.xz());
        let eye = behind.with_y(behind.y.max(player.y - 0.5) + lift_m + 1.9);
        let ahead = terrain.point(player.xz() + looking * 8.0);
        let target = ahead.with_y(eye.y.lerp(ahead.y + lift_m + 1.0, 0.7));
        View::perspective(Pose::looking_at(eye, target), 1.05, frame.screen_aspect())
    }
}

impl Game for Mountain {
    const NAME: &str = "mountain";

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.world.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, &Tick { ref input, seconds, .. }: &Tick) -> Result<()> {
        let spot = self.pose(1.0).position.xz();
        let snow = &mut self.world.snow;
        let controls = vec2(
            input.axis(&[Key::A, Key::Left], &[Key::D, Key::Right]),
            input.axis(&[Key::S, Key::Down], &[Key::W, Key::Up]),
        );
        match &mut self.player {
            Player::Walking(_) if input.pressed(Key::Space) => {
                self.player = Player::Sledging(Sledge::new(snow, spot, self.facing))
            }
            Player::Sledging(_) if input.pressed(Key::Space) => {
                self.player = Player::Walking(Walker::new(snow, spot, self.facing))
            }
            Player::Walking(walker) => {
                self.facing = Vec2::from_angle(controls.x * 2.0 * seconds).rotate(self.facing).normalize();
                let running = input.held(Key::Shift);
                let wish = self.facing * controls.y * if running { 4.0 } else { 1.8 };
                walker.tick(snow, |_, _| None, (wish, running), seconds)?;
            }
            Player::Sledging(sledge) => {
                sledge.ride(snow, controls, seconds)?;
                self.facing = sledge.facing();
            }
        }
        self.looking = [self.looking[1], self.looking[1].lerp(self.facing, seconds * 3.0).normalize_or(self.facing)];

        let is_gone = |ball: &mut RollingBall| ball.pose(1.0).position.xz().distance(spot) > BALL_RANGE_M;
        if let Some(ball) = self.ball.take_if(|ball| input.pressed(Key::B) || is_gone(ball)) {
            snow.pour(ball.carrier(), 1.0, ball.pose(1.0).position.xz())?;
        }
        if input.pressed(Key::B) {
            // It starts to one side, or the player would hide it.
            self.ball = Some(RollingBall::new(snow, spot + self.facing + self.facing.perp(), self.facing * 3.0, 0.25)?);
        }
        if let Some(ball) = &mut self.ball {
            ball.tick(snow, seconds)?;
        }

        let hours = f64::from(seconds) * HOURS_PER_SECOND * if input.held(Key::T) { HURRY } else { 1.0 };
        snow.weather(&weather_at(self.hours), hours * 3600.0)?;
        self.hours += hours;
        self.world.tick(frame, spot, seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let weather = weather_at(self.hours);
        let lighting = Lighting::in_mountains(&weather);
        let quarter = (self.hours * 4.0) as i64;
        if self.sky.as_ref().is_none_or(|(_, made_for)| *made_for != quarter) {
            let mut sky =
                Sky::new(vec3(0.07, 0.2, 0.58).lerp(lighting.haze_colour, weather.cloud), vec3(0.5, 0.45, 0.35));
            sky.cloud = weather.cloud.max(0.2);
            sky.woods = false;
            self.sky = Some((GpuModel::new(frame, &sky.model(&lighting))?, quarter));
        }

        let pose = self.pose(moment.blend);
        let view = self.view(frame, pose.position, moment.blend);
        let [walker, rider, ball] = &self.models;
        let mut scene = Scene::new(&lighting, pose.position, 14.0);
        scene.surface(&self.world.snow).flakes(self.world.snow.flurry(), moment.blend);
        scene.model(if matches!(self.player, Player::Sledging(_)) { rider } else { walker }, &[pose]);
        scene.snow_model(ball, self.ball.iter().map(|ball| (ball.pose(moment.blend), Vec3::splat(ball.radius_m()))));
        if let Some((sky, _)) = self.sky.as_ref().filter(|_| weather.cloud < 1.0) {
            scene.far_backdrop(sky);
        }
        self.renderer.draw(frame, &scene, &[view])
    }
}

/// Returns the weather in the valley. It is always day, and the sun swings to and fro across the south.
fn weather_at(hours: f64) -> Weather {
    let [storm_ends, thaw_begins, cycle] = HOURS;
    let hour = hours % cycle;
    let ramp = |from: f64, length: f64| ((hour - from) / length).clamp(0.0, 1.0) as f32;
    let storm = 1.0 - ramp(storm_ends - 1.0, 1.0) + ramp(cycle - 1.0, 1.0);
    let thaw = ramp(thaw_begins, 4.0) - ramp(cycle - 4.0, 3.0);
    let mut weather = Weather::new(-3.0 + thaw * 12.0, storm * 3.5);
    weather.cloud = (storm * 2.0).min(1.0);
    weather.wind = vec2(2.0, 0.5).lerp(vec2(10.0, 3.0), storm);
    let swing = (hours / 4.0).sin();
    weather.sun = Sun::new(180.0 + swing * 60.0, 32.0 - swing * swing * 18.0);
    weather
}

/// Returns a high spot with a good run below it that faces the sun, and the way down.
fn top_of_a_run(terrain: &Terrain) -> (Vec2, Vec2) {
    let size_m = terrain.size_m().min(Vec2::splat(ROAMING_M));
    let spots = (20..80).flat_map(|x| (20..80).map(move |z| vec2(x as f32, z as f32) / 100.0 * size_m));
    let merit = |&spot: &Vec2| {
        let down = -terrain.slope(spot).normalize_or_zero();
        let slopes = (0..10).map(|index| terrain.slope(spot + down * 15.0 * index as f32));
        terrain.height_m(spot) + down.y * 400.0 - slopes.map(|slope| slope.distance(down * -0.35)).sum::<f32>() * 250.0
    };
    let spot = spots.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default();
    (spot, -terrain.slope(spot).normalize_or(Vec2::Y))
}

/// Returns someone whose hips are at one point, and whose right knee, foot and hand are at the others.
fn person(hips: Vec3, [knee, foot, hand]: [Vec3; 3]) -> Model {
    let [coat, trousers] = [0xd2452f, 0x27324a].map(Paint::hex);
    let mut model = Model::default();
    for side in [vec3(-1.0, 1.0, 1.0), Vec3::ONE] {
        model.add_tube(&[(foot * side, 0.07), (knee * side, 0.08), (hips + Vec3::X * side * 0.1, 0.1)], 8, trousers);
        model.add_rod((hand * side, 0.055), (hips + vec3(0.22, 0.48, 0.0) * side, 0.075), 8, coat);
    }
    model.add_ball(hips + Vec3::Y * 0.23, vec3(0.25, 0.38, 0.19), 14, 0.0, coat);
    model.add_ball(hips + vec3(0.0, 0.28, 0.2), vec3(0.17, 0.22, 0.12), 10, 0.0, trousers);
    model.add_ball(hips + vec3(0.0, 0.68, -0.01), Vec3::splat(0.11), 12, 0.0, Paint::hex(0xd9a07c));
    model.add_ball(hips + vec3(0.0, 0.74, 0.01), Vec3::splat(0.115), 12, 0.0, Paint::hex(0xf0c440));
    model
}

fn walker() -> Model {
    person(Vec3::Y * 0.9, [vec3(0.11, 0.48, -0.03), vec3(0.11, 0.0, 0.0), vec3(0.3, 0.85, -0.1)])
}

fn rider() -> Model {
    let wood = Paint::hex(0xa9713c);
    let mut model =
        person(vec3(0.0, 0.4, 0.25), [vec3(0.26, 0.55, -0.2), vec3(0.28, 0.2, -0.6), vec3(0.3, 0.55, -0.1)]);
    model.add_box(vec3(-0.24, 0.24, -0.5), vec3(0.24, 0.28, 0.6), wood);
    for x in [-0.2, 0.2] {
        let runner = [(0.03, 0.65), (0.03, -0.5), (0.1, -0.72), (0.26, -0.78), (0.36, -0.66)];
        model.add_tube(&runner.map(|(y, z)| (vec3(x, y, z), 0.03)), 6, wood);
        for z in [-0.35, 0.45] {
            model.add_rod((vec3(x, 0.03, z), 0.025), (vec3(x, 0.26, z), 0.025), 6, wood);
        }
    }
    model
}

fn ball() -> Model {
    let mut model = Model::default();
    model.add_ball(Vec3::ZERO, Vec3::ONE, 24, 0.08, Paint::hex(0xffffff));
    model
}

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    arguments.common.inputs.extend(arguments.terrain.clone());
    app::run(&arguments.common, |frame, start| Mountain::new(frame, &arguments, start.seed))
}
