//! Everything that stands still, and the snow that the engine lays on it.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::GpuModel;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use glam::{Affine3A, Quat, Vec2, vec2, vec3};
use hohohunt_event::brand::Brand;

use crate::art::fir::fir;
use crate::art::house::{house, on_roof};
use crate::art::sleigh::RUNNER_Z;
use crate::art::{built, yard};
use crate::play::sleigh::{SKID_M, approach};
use crate::tuning::{HOUSE, STREET_LAMP, YARD};

const WIDTH_M: f32 = 64.0;
const CELL_M: f32 = 0.8;
const FALL_CM: f64 = 20.0;
const TRACK_M: f32 = 0.3;
/// The middle of the front wall, the way that it faces, the width and the colour. The first is the yard's own.
const HOUSES: [(Vec2, f32, f32, u32); 6] = [
    (HOUSE, 0.0, 8.2, 0x4f86a4),
    (vec2(10.5, -14.0), -0.4, 7.0, 0xa8493b),
    (vec2(13.5, 2.0), -1.7, 7.0, 0xd9bf8a),
    (vec2(1.0, 12.0), 3.1, 7.0, 0xa8493b),
    (vec2(-10.0, 7.0), 2.1, 7.0, 0x567a55),
    (vec2(-12.5, -3.0), 1.35, 7.0, 0x8a5a7a),
];
/// Each with its height.
const FIRS: [(Vec2, f32); 7] = [
    (vec2(5.6, -9.6), 6.5),
    (vec2(11.5, -6.0), 6.0),
    (vec2(7.5, 3.5), 4.5),
    (vec2(7.0, 10.0), 6.0),
    (vec2(-5.0, 9.5), 5.5),
    (vec2(-6.0, 1.0), 3.6),
    (vec2(-7.6, -7.0), 6.5),
];

/// A model, and where its copies stand.
pub type Scenery = (GpuModel, Vec<Pose>);

pub fn build(frame: &mut Frame, brand: &Brand) -> Result<(Vec<Scenery>, Snow)> {
    let mut rng = Rng::with_seed(24);
    let mut fixtures = Vec::new();
    // Each is a model of its own, so that it can be culled.
    let mut models = Vec::new();
    let mut stand = |[holding, mut bare]: [Model; 2], placement: Affine3A, role: Role| {
        let fixture = Fixture::new(&holding.placed(placement), role);
        fixtures.push(if role == Role::Solid { fixture.heated() } else { fixture });
        bare.add(&holding, Affine3A::IDENTITY);
        models.push((bare.placed(placement), vec![Pose::default()]));
    };
    for (at, yaw, width_m, colour) in HOUSES {
        let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), vec3(at.x, 0.0, at.y));
        stand(house(width_m, colour, at == HOUSE), placement, Role::Solid);
    }
    // They are thin, since these coarse cells would make a crater of each one's shelter.
    for (at, height_m) in FIRS {
        stand(fir(vec3(at.x, 0.0, at.y), height_m, false), Affine3A::IDENTITY, Role::Thin);
    }
    stand([built(|lamp| yard::lantern(lamp, STREET_LAMP, 2.0)), Model::default()], Affine3A::IDENTITY, Role::Thin);
    let paving = yard::paving(&mut rng);
    stand([yard::furniture(brand), yard::all_the_rest(&mut rng)], Affine3A::IDENTITY, Role::Thin);

    // The yard has finer snow of its own.
    let [min, max] = [YARD[0] - CELL_M / 2.0, YARD[1] + CELL_M / 2.0];
    let hole = built(|hole| hole.add_box(vec3(min.x, 0.0, min.y), vec3(max.x, 0.01, max.y), Paint::hex(0)));
    fixtures.push(Fixture::new(&hole, Role::Warm));
    let mut settings = SnowSettings::new(Vec2::splat(WIDTH_M), CELL_M);
    settings.corner_m = YARD[0] - CELL_M * 37.5;
    let mut snow = Snow::new(frame, &settings, fixtures)?;
    snow.fall(FALL_CM)?;
    let mut icing = Weather::new(-2.0, 4.0);
    icing.freezing_rain = true;
    snow.weather(&icing, 3.0 * 3600.0)?;
    snow.weather(&Weather::new(-6.0, 3.0), 3600.0)?;
    snow.settle(frame)?;
    cut_tracks(&mut snow)?;
    snow.settle(frame)?;
    // The nearest were made last. Drawing them first saves shading what they hide.
    let scenery =
        models.into_iter().rev().chain(paving).map(|(model, poses)| Ok((GpuModel::new(frame, &model)?, poses)));
    Ok((scenery.collect::<Result<_>>()?, snow))
}

/// Sweeps each runner's way along the roof, which leaves a heap before the sleigh.
fn cut_tracks(snow: &mut Snow) -> Result<()> {
    for runner in [-RUNNER_Z, RUNNER_Z] {
        let blade = snow.add_carrier(0.001)?;
        let edge = |step: i8| {
            let middle = approach(SKID_M - f32::from(step) * 0.3);
            let end = |aside: f32| on_roof(middle.x - HOUSE.x, middle.z - HOUSE.y + runner + aside * TRACK_M);
            [-0.5, 0.5].map(|aside| end(aside) + vec3(HOUSE.x, 0.05, HOUSE.y))
        };
        (0..14).try_for_each(|step| snow.sweep(blade, edge(step), edge(step + 1)))?;
    }
    Ok(())
}
