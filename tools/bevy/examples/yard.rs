//! Bevy draws a yard, while Firn snows on it and a ball rolls a groove through the snow.
//!
//! Given a file's name, it saves a picture after six seconds of play and ends.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy_firn::firn_engine::parry3d::shape::Ball;
use bevy_firn::firn_engine::snow::{Fixture, Role, SnowSettings, Stamp};
use bevy_firn::firn_engine::weather::Weather;
use bevy_firn::{Firn, FirnPlugin, MarksSnow, model_of};

const YARD_M: f32 = 10.0;
const BALL_M: f32 = 0.35;
/// An hour of weather passes in six seconds.
const WEATHER_PACE: f64 = 600.0;
const PICTURE_SECONDS: f32 = 6.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FirnPlugin))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.66, 0.8)))
        .insert_resource(GlobalAmbientLight { color: Color::srgb(0.6, 0.75, 1.0), brightness: 1000.0, ..default() })
        .add_systems(Startup, build_yard)
        .add_systems(FixedUpdate, (snow, roll))
        .add_systems(Update, take_picture)
        .run()
}

fn build_yard(world: &mut World) -> Result {
    let things: [(Mesh, Vec3, Color); 4] = [
        (Cuboid::new(1.8, 1.5, 1.4).into(), vec3(-2.4, 0.75, -2.6), Color::srgb(0.65, 0.25, 0.18)),
        (Cuboid::new(2.2, 0.1, 1.8).into(), vec3(-2.4, 1.55, -2.6), Color::srgb(0.25, 0.22, 0.22)),
        (Cylinder::new(0.4, 0.9).into(), vec3(0.0, 0.45, 0.0), Color::srgb(0.45, 0.3, 0.15)),
        (Cuboid::new(2.6, 0.8, 0.35).into(), vec3(2.2, 0.4, -3.2), Color::srgb(0.45, 0.45, 0.48)),
    ];
    let mut fixtures = Vec::new();
    for (mesh, position, colour) in things {
        let transform = Transform::from_translation(position);
        fixtures.push(Fixture::new(&model_of(&mesh, transform)?, Role::Solid));
        spawn(world, mesh, colour, transform);
    }
    let mut settings = SnowSettings::new([YARD_M; 2].into(), 0.05);
    settings.corner_m = [-YARD_M / 2.0; 2].into();
    settings.depth_m = 0.12;
    world.insert_non_send(Firn::new(&settings, fixtures)?);

    let ground = Cuboid::new(YARD_M, 0.2, YARD_M).into();
    spawn(world, ground, Color::srgb(0.25, 0.22, 0.18), Transform::from_xyz(0.0, -0.1, 0.0));
    let marks = MarksSnow(Stamp::of_shape(&Ball::new(BALL_M))?);
    spawn(world, Sphere::new(BALL_M).into(), Color::srgb(0.9, 0.45, 0.1), (ball_at(0.0), marks));

    let sun = DirectionalLight { color: Color::srgb(1.0, 0.96, 0.9), shadow_maps_enabled: true, ..default() };
    world.spawn((sun, Transform::from_xyz(-8.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let eye = Transform::from_xyz(0.6, 4.6, 6.0).looking_at(vec3(0.0, 0.0, -0.4), Vec3::Y);
    world.spawn((Camera3d::default(), Tonemapping::AcesFitted, eye));
    Ok(())
}

fn spawn(world: &mut World, mesh: Mesh, colour: Color, rest: impl Bundle) {
    let mesh = Mesh3d(world.add_asset(mesh));
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(colour));
    world.spawn((mesh, material, rest));
}

fn ball_at(seconds: f32) -> Transform {
    // It rests for two seconds in every seven.
    let angle = ((seconds / 7.0).floor() * 5.0 + (seconds % 7.0).min(5.0)) * 0.9 + 2.4;
    let radius_m = 1.9 + 0.35 * (angle * 2.3).sin();
    Transform::from_xyz(radius_m * angle.sin(), BALL_M + 0.03, radius_m * angle.cos())
}

fn roll(mut ball: Single<&mut Transform, With<MarksSnow>>, time: Res<Time>) {
    **ball = ball_at(time.elapsed_secs());
}

fn snow(mut firn: NonSendMut<Firn>, time: Res<Time>) -> Result {
    Ok(firn.snow.weather(&Weather::new(-5.0, 4.0), time.delta_secs_f64() * WEATHER_PACE)?)
}

fn take_picture(mut commands: Commands, time: Res<Time>, mut is_taken: Local<bool>) {
    if let Some(path) = std::env::args_os().nth(1).filter(|_| !*is_taken && time.elapsed_secs() > PICTURE_SECONDS) {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(end);
        *is_taken = true;
    }
}
