//! Numbers that no game means to pass. Each call must refuse them or shrug them off, and the snow must stay whole.

use std::sync::Arc;

use firn_engine::bodies::{Ball, Footsteps, Shovel, Vehicle, Walker};
use firn_engine::geometry::{Collider, Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::input::{Controls, Input, Key};
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, Hue, Light, Mover, PixelCamera, PixelRenderer, PixelScene};
use firn_engine::render::{GpuModel, Lamp, Lighting, Powder, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::Flurry;
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{Chunk, Land, World, WorldSettings};
use firn_engine::{Error, Picture, Result};
use glam::{IVec2, UVec2, Vec2, Vec3, Vec4, vec2, vec3};

use crate::rig::{Field, TICK, assert_near, block, frame};

const ABSURD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e30, -1e30, -1.0, 0.0];

/// Hands out the usual numbers, but for one.
struct Numbers {
    until_absurd: isize,
    absurd: f32,
}

impl Numbers {
    fn one(&mut self, usual: f32) -> f32 {
        self.until_absurd -= 1;
        if self.until_absurd == -1 { self.absurd } else { usual }
    }

    fn spot(&mut self, x: f32, z: f32) -> Vec2 {
        vec2(self.one(x), z)
    }

    fn point(&mut self, x: f32, y: f32, z: f32) -> Vec3 {
        vec3(self.one(x), self.one(y), z)
    }

    fn edge(&mut self, x: f32) -> [Vec3; 2] {
        [self.point(x, 0.05, 0.8), vec3(x, 0.05, 1.2)]
    }

    fn weather(&mut self, sun_degrees: f32) -> Weather {
        let mut weather = Weather::new(self.one(-3.0), self.one(2.0));
        weather.wind = self.spot(2.0, 0.0);
        weather.cloud = self.one(0.5);
        weather.sun = Sun::new(self.one(170.0).into(), self.one(sun_degrees).into());
        weather
    }
}

/// Runs `calls` with each of its numbers in turn replaced by each absurd one.
fn with_each_absurdity(mut calls: impl FnMut(&mut Numbers)) {
    for absurd in ABSURD {
        for index in 0.. {
            println!("Number {index} is {absurd}");
            let mut numbers = Numbers { until_absurd: index, absurd };
            calls(&mut numbers);
            if numbers.until_absurd >= 0 {
                break;
            }
        }
    }
}

#[test]
fn absurd_edits_queries_and_bodies_leave_the_ledger_exact() {
    let mut field = Field::open([3.2, 1.6], 0.1, 0.3);
    let carrier = field.snow.add_carrier(0.03).unwrap();
    let post = Collider::new(&block([2.0; 3], [2.5; 3]));
    with_each_absurdity(|n| {
        let Field { snow, frame, .. } = &mut field;
        _ = snow.brush(n.spot(1.0, 1.0), n.one(0.3), n.one(0.01));
        _ = snow.blur(n.spot(1.0, 1.0), n.one(0.3));
        _ = snow.boot(n.spot(1.0, 1.0), n.spot(1.0, 0.0), false);
        _ = snow.tyre(n.spot(0.5, 1.0), Vec2::ONE, n.one(0.2));
        _ = snow.underbody(n.edge(0.5), n.edge(0.7));
        _ = snow.pat(n.edge(0.5), n.edge(0.7));
        _ = snow.set_capacity(carrier, n.one(0.03));
        _ = snow.sweep(carrier, n.edge(1.5), n.edge(1.7));
        _ = snow.roll(carrier, n.spot(2.0, 1.0), vec2(2.1, 1.0), n.one(0.1));
        _ = snow.spill(carrier, n.one(0.5), n.point(1.0, 0.4, 1.0), n.point(0.1, 0.1, 0.0));
        _ = snow.pour(carrier, 1.0, n.spot(1.5, 1.0));
        _ = snow.weather(&n.weather(20.0), n.one(1.0).into());
        _ = snow.tick_blocking(frame, n.one(TICK));
    });
    with_each_absurdity(|n| {
        let snow = &field.snow;
        let at = n.spot(1.0, 1.0);
        _ = (snow.depth_at(at), snow.density_at(at), snow.normal_at(at), snow.explain(at));
        let from = n.point(1.0, 2.2, 1.0);
        let to = n.point(2.2, 0.0, 1.0);
        let radius_m = n.one(0.3);
        _ = (snow.cast_ray(from, to), snow.contact(from, radius_m), snow.contact(to, radius_m));
        _ = (post.cast_ray(from, to), post.contact(from, radius_m));
        let mut ball = Ball::new(Pose::looking_at(from, to), radius_m);
        ball.tick(&mut field.snow, |centre, radius_m| post.contact(centre, radius_m), n.one(TICK));
        ball.collide(&mut ball.clone());
    });
    with_each_absurdity(|n| {
        let snow = &mut field.snow;
        let at = n.spot(1.0, 1.0);
        let facing = n.spot(1.0, 0.0);
        let seconds = n.one(0.2);
        _ = Footsteps::new(at).walk_to(snow, n.spot(2.0, 1.0), false);
        let mut walker = Walker::new(snow, at, facing);
        let mut car = Vehicle::new(at, facing, n.one(1.8), n.one(4.0));
        let wish = n.spot(1.0, 0.0);
        let controls = vec2(n.one(0.5), n.one(1.0));
        let eye_height_m = n.one(1.6);
        let mut hands = Controls::default();
        hands.held.insert(Key::Primary);
        let mut shovel = Shovel::new(snow, Pose::looking_at(n.point(1.0, 0.8, 1.0), Vec3::ZERO), eye_height_m);
        for step in 0..3 {
            _ = walker.tick(snow, |centre, radius_m| car.contact(centre, radius_m), (wish, false), seconds);
            _ = car.drive(snow, |centre, radius_m| post.contact(centre, radius_m), controls, seconds);
            hands.hands[0] = Some(Pose::looking_at(vec3(2.0 - step as f32 * 0.1, 0.8, 1.0), vec3(0.5, 0.0, 1.0)));
            _ = shovel.as_mut().map(|shovel| shovel.tick(snow, &Input::default().then(hands.clone()), seconds));
            _ = shovel.as_ref().map(|shovel| shovel.drawn_blade(snow));
        }
        _ = car.lead(snow, n.spot(1.5, 1.0), n.spot(1.0, 0.0), seconds);
    });
    with_each_absurdity(|n| {
        let mut model = Model::default();
        model.add_box(n.point(1.0, 0.0, 1.0), n.point(1.5, 1.0, 1.3), Paint::hex(0));
        model.add_rod((Vec3::ONE, n.one(0.1)), (n.point(2.0, 1.0, 1.0), 0.1), 3, Paint::hex(0));
        if let Ok(index) = field.snow.add_fixture(&mut field.frame, Fixture::new(&model, Role::Solid)) {
            field.snow.remove_fixture(&mut field.frame, index).unwrap();
        }
    });
    assert!(field.settled().iter().any(|&(_, depth_m)| depth_m > 0.0));
}

struct Plain;

impl Land for Plain {
    fn stamp(&self, _: IVec2) -> u64 {
        0
    }

    fn build(&self, _: IVec2) -> Chunk {
        Chunk::default()
    }
}

#[test]
fn absurd_calls_leave_a_worlds_ledger_exact() {
    // Four chunks meet at the origin, and each edit reaches over a border.
    let mut frame = frame();
    let mut settings = WorldSettings::default();
    let focus = Vec2::ZERO;
    settings.reach_m = 1.0;
    let mut world = World::new(&mut frame, Arc::new(Plain), &settings).unwrap();
    let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
    world.snow.fall(20.0).and_then(|()| world.settle(&mut frame, focus)).unwrap();
    with_each_absurdity(|n| {
        _ = world.snow.tyre(n.spot(-0.5, -1.0), Vec2::ONE, n.one(0.2));
        _ = world.snow.sweep(scoop, n.edge(-0.1), n.edge(0.1));
        _ = world.snow.roll(scoop, n.spot(-2.0, 0.0), vec2(-2.1, 0.0), n.one(0.1));
        _ = world.snow.pour(scoop, n.one(0.5), n.spot(-0.05, 1.0));
        let (from, to) = (n.point(1.0, 2.0, 1.0), n.point(2.0, 0.0, 1.0));
        _ = (
            world.snow.depth_at(vec2(from.x, 1.0)),
            world.obstacles.cast_ray(from, to),
            world.obstacles.contact(from, n.one(0.3)),
        );
        _ = world.tick(&mut frame, focus, n.one(TICK));
        frame.finish().unwrap();
    });
    world.settle(&mut frame, focus).unwrap();
    assert_eq!(world.census().resident, 4);
    let ledger = world.snow.ledger();
    assert!(ledger.balanced, "{ledger:?}");
    assert!(world.snow.depth_map().iter().filter(|&&depth_m| depth_m < 0.1).count() > 20);
    assert_near(ledger.lying_kg + ledger.carried_kg + ledger.lost_kg, 20.0 * 64.0 * 64.0, 1e-6);
}

#[test]
fn an_absurd_scene_is_drawn_or_refused_in_either_look() {
    let Field { snow, mut frame, .. } = Field::open([1.6, 1.6], 0.1, 0.1);
    frame.use_offscreen(UVec2::splat(8), 1).unwrap();
    let shed = block([0.0; 3], [1.0; 3]);
    let mut settings = RenderSettings::default();
    settings.shadow_texels = 8;
    settings.max_flakes = 10;
    settings.multisampled = false;
    let mut renderer = Renderer::new(&mut frame, &settings, &[&snow]).unwrap();
    let model = GpuModel::new(&mut frame, &shed).unwrap();
    let effects = |n: &mut Numbers, weather: &Weather| {
        let mut flurry = Flurry::default();
        let mut powder = Powder::default();
        flurry.advance(weather, n.one(TICK));
        powder.spray(n.point(1.0, 1.0, 1.0), Vec3::Y, n.one(1.0), 2, Vec3::ZERO);
        (flurry, powder)
    };
    let mut usual = None;
    with_each_absurdity(|n| {
        let weather = n.weather(20.0);
        let pose = Pose::looking_at(n.point(2.0, 2.0, 2.0), Vec3::ZERO);
        let mut lighting = Lighting::outdoors(&weather);
        let (flurry, powder) = effects(n, &weather);
        lighting.lamps.push(Lamp::new(n.point(1.0, 1.0, 1.0), Vec3::ONE, n.one(3.0)));
        let mut scene = Scene::new(&lighting, n.point(0.0, 0.0, 0.0), n.one(3.0));
        scene.surface(&snow).scaled_model(&model, [(Pose::default(), n.point(1.0, 1.0, 1.0))]).powder(&powder);
        scene.flakes(&flurry, n.one(0.5)).text("a", pose, n.one(0.1), Vec4::ONE);
        let drawn = renderer.draw(&mut frame, &scene, &[View::perspective(pose, n.one(1.0), n.one(1.0))]);
        assert_left_no_trace(&mut frame, drawn, n, &mut usual);
    });
    let mut usual = None;
    let mut renderer = PixelRenderer::new(&mut frame).unwrap();
    let model = GpuPixelModel::new(&mut frame, &(&shed).into()).unwrap();
    // Both the sun and the lamps shine at this hour.
    with_each_absurdity(|n| {
        let weather = n.weather(0.5);
        let at = n.point(0.0, 1.0, 0.0);
        let mut scene = PixelScene::new(&weather, n.one(1.0).into());
        let (flurry, powder) = effects(n, &weather);
        let mut mover = Mover::new(Pose::looking_at(at, Vec3::X));
        let mut camera = PixelCamera::new(Vec3::ZERO);
        mover.scale = n.one(1.0);
        camera.yaw = n.one(0.8);
        camera.pixels_per_m = n.one(20.0);
        let light = Light::new(n.point(0.0, 3.0, 0.0), Hue::Warm, n.one(1.0), n.one(5.0)).with_shadows();
        scene.surface(&snow).scenery(&model).mover(&model, mover).light(light.with_halo(n.one(0.5))).steam(at);
        scene.box_shadow(at, n.point(0.5, 0.5, 0.5), n.spot(1.0, 0.0)).opening(at, n.one(2.0));
        let drawn = renderer.draw(&mut frame, scene.powder(&powder).flakes(&flurry, n.one(0.5)), &camera);
        assert_left_no_trace(&mut frame, drawn, n, &mut usual);
    });
}

/// A refusal must be for a bad argument. Each round ends with the usual numbers, which must always draw the same picture.
fn assert_left_no_trace(frame: &mut Frame, drawn: Result<()>, numbers: &Numbers, usual: &mut Option<Picture>) {
    let picture = frame.screenshot();
    let picture = frame.wait_for(picture).unwrap();
    if numbers.until_absurd < 0 {
        assert!(matches!(drawn, Ok(()) | Err(Error::Invalid(_))), "{drawn:?}");
        return;
    }
    drawn.unwrap();
    assert!(picture.pixels().iter().any(|pixel| *pixel != picture.pixels()[0]), "the usual scene is blank");
    assert!(*usual.get_or_insert_with(|| picture.clone()) == picture, "an absurd scene has spoilt a later one");
}
