//! A game of one's own on Firn: a deer with its own shaders walks round a glTF level on a hillside, and
//! its hooves mark the snow.

use std::f32::consts::PI;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use firn_engine::Result;
use firn_engine::app::{self, Game, Moment, Options, Tick};
use firn_engine::geometry::{Model, Paint};
use firn_engine::glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use firn_engine::graph::{Buffer, Draw, Frame};
use firn_engine::level::Level;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::Stamp;
use firn_engine::terrain::Terrain;
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{BareLand, World, WorldSettings};
use shaders::{Creature, SkinVertex};

#[allow(dead_code, reason = "the package may have other shaders")]
mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

const RADIUS_M: f32 = 3.0;
const SPEED_M_PER_S: f32 = 1.2;
/// It sets off from the south-west of its circle.
const START_RADIANS: f32 = 3.9;
/// Each hoof comes down once in this distance, and stays down for this share of it.
const STRIDE_M: f32 = 0.9;
const STANCE: f32 = 0.65;
/// Where each leg joins the body, and how far through its stride it starts.
const LEGS: [(Vec3, f32); 4] = [
    (vec3(-0.11, 0.9, -0.33), 0.0),
    (vec3(0.11, 0.9, -0.33), 0.5),
    (vec3(-0.11, 0.9, 0.33), 0.25),
    (vec3(0.11, 0.9, 0.33), 0.75),
];

#[derive(Parser)]
struct Arguments {
    /// An elevation file that gives its own scale
    terrain: PathBuf,
    /// A .gltf or .glb file, in metres
    level: PathBuf,
    #[command(flatten)]
    common: Options,
}

struct Winter {
    world: World,
    level: GpuModel,
    renderer: Renderer,
    skin: Buffer<SkinVertex>,
    hoof: Stamp,
    /// The level stands here, and the deer walks round it.
    centre: Vec2,
    walked_m: f32,
}

impl Winter {
    fn new(frame: &mut Frame, terrain: Terrain, level: Level) -> Result<Self> {
        let centre = terrain.size_m() / 2.0;
        let level = level.on(&terrain, centre);
        let mut settings = WorldSettings::default();
        settings.terrain = terrain;
        settings.cell_m = 0.05;
        settings.reach_m = 15.0;
        let mut world = World::new(frame, Arc::new(BareLand), &settings)?;
        world.settle(frame, centre)?;
        for fixture in level.fixtures() {
            world.snow.add_fixture(frame, fixture)?;
        }
        world.snow.fall(14.0)?;
        world.settle(frame, centre)?;

        let mut renderer = Renderer::new(frame, &RenderSettings::default(), &[&world.snow])?;
        renderer.load::<Creature>(frame)?;
        Ok(Self {
            world,
            level: GpuModel::new(frame, &level.model())?,
            renderer,
            skin: frame.buffer_from("deer", &skin())?,
            hoof: Stamp::of_model(&hoof())?.packing(150.0),
            centre,
            walked_m: 0.0,
        })
    }

    /// Returns the pose on the ground of a point of the body, once the deer has walked so far.
    fn on_ground(&self, walked_m: f32, point: Vec3) -> Pose {
        let orientation = Quat::from_rotation_y(START_RADIANS + walked_m / RADIUS_M);
        let spot = self.centre + (orientation * (point + Vec3::X * RADIUS_M)).xz();
        Pose { position: vec3(spot.x, self.world.snow.floor_at(spot), spot.y), orientation }
    }

    fn hoof_pose(&self, (hip, phase): (Vec3, f32)) -> Pose {
        let strides = self.walked_m / STRIDE_M + phase;
        let foothold = |stride: f32| self.on_ground((stride - phase + STANCE / 2.0) * STRIDE_M, hip);
        let swing = ((strides.fract() - STANCE) / (1.0 - STANCE)).max(0.0);
        let mut pose = foothold(strides.floor()).lerp(foothold(strides.ceil()), (1.0 - (swing * PI).cos()) / 2.0);
        pose.position.y += 0.03 + 0.22 * (swing * PI).sin().max(0.0).sqrt();
        pose
    }

    /// Returns the body's matrix, and then each leg's.
    fn bones(&self) -> Vec<Mat4> {
        let [front, back] = [-0.4, 0.4].map(|z| self.on_ground(self.walked_m, Vec3::Z * z).position);
        let body = Pose::looking_at(front.midpoint(back), front);
        let leg = |leg: (Vec3, f32)| {
            let hoof = self.hoof_pose(leg);
            let to_hip = body.point(leg.0) - hoof.position;
            let turn = Quat::from_rotation_arc(Vec3::Y, to_hip.normalize()) * hoof.orientation;
            Mat4::from_scale_rotation_translation(vec3(1.0, to_hip.length(), 1.0), turn, hoof.position)
        };
        [Mat4::from_rotation_translation(body.orientation, body.position)].into_iter().chain(LEGS.map(leg)).collect()
    }
}

impl Game for Winter {
    const NAME: &str = "deer";

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.world.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.walked_m += SPEED_M_PER_S * tick.seconds;
        for leg in LEGS {
            let pose = self.hoof_pose(leg);
            self.world.snow.stamp(&self.hoof, pose)?;
        }
        self.world.tick(frame, self.centre, tick.seconds)
    }

    fn draw(&mut self, frame: &mut Frame, _: &Moment) -> Result<()> {
        let bones = frame.stage(&self.bones());
        let mut weather = Weather::new(-5.0, 0.0);
        weather.cloud = 0.0;
        weather.sun = Sun::new(245.0, 22.0);
        let lighting = Lighting::in_mountains(&weather);
        let behind = self.on_ground(self.walked_m - 0.8, Vec3::ZERO);
        let head = Pose::looking_at(behind.point(vec3(4.4, 2.6, 0.0)), behind.position + Vec3::Y * 1.5);
        let mut scene = Scene::new(&lighting, behind.position, 10.0);
        scene.surface(&self.world.snow).model(&self.level, &[Pose::default()]);
        scene.draw(Draw::vertices(self.skin.len() as u32), Creature { vertices: &self.skin, bones: &bones });
        self.renderer.draw(frame, &scene, &[View::perspective(head, 0.95, frame.screen_aspect())])
    }
}

/// Returns two toes that point along −z.
fn hoof() -> Model {
    let mut hoof = Model::default();
    for x in [-0.035, 0.035] {
        hoof.add_ball(vec3(x, 0.03, -0.01), vec3(0.03, 0.03, 0.075), 8, 0.0, Paint::hex(0x2a2420));
    }
    hoof
}

/// Returns the triangles of a body that faces −z, and of four legs that each rise 1 m from a hoof.
fn skin() -> Vec<SkinVertex> {
    let [fur, pale] = [0x8a5630, 0xe0d2b8].map(Paint::hex);
    let mut body = Model::default();
    body.add_ball(vec3(0.0, 0.95, 0.0), vec3(0.23, 0.25, 0.6), 14, 0.0, fur);
    body.add_ball(vec3(0.0, 1.05, 0.58), vec3(0.06, 0.09, 0.06), 8, 0.0, pale);
    body.add_tube(&[(vec3(0.0, 0.98, -0.36), 0.16), (vec3(0.0, 1.42, -0.68), 0.08)], 10, fur);
    body.add_ball(vec3(0.0, 1.44, -0.76), vec3(0.09, 0.1, 0.2), 10, 0.0, fur);
    for side in [-1.0, 1.0] {
        let [root, fork] = [vec3(side * 0.05, 1.5, -0.68), vec3(side * 0.18, 1.72, -0.62)];
        for (from, to) in [(root, fork), (fork, fork + vec3(0.0, 0.18, -0.14)), (fork, fork + vec3(0.0, 0.24, 0.1))] {
            body.add_rod((from, 0.018), (to, 0.012), 5, pale);
        }
    }
    let mut leg = hoof();
    leg.add_tube(&[(Vec3::Y * 0.04, 0.028), (Vec3::Y * 0.5, 0.035), (Vec3::Y * 1.05, 0.085)], 8, fur);

    let mut skin = Vec::new();
    for (bone, model) in (0..).zip([&body, &leg, &leg, &leg, &leg]) {
        skin.extend(model.triangles().flatten().map(|corner| SkinVertex {
            position: corner.position,
            bone,
            normal: corner.normal.extend(0.0),
            colour: corner.colour.extend(1.0),
        }));
    }
    skin
}

fn main() -> ExitCode {
    let Arguments { terrain, level, common } = Arguments::parse();
    app::run(&common, |frame, _| Winter::new(frame, Terrain::load(terrain, &Default::default())?, Level::load(level)?))
}
