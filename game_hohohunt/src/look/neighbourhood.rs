//! Everything that stands still, and the snow that the engine lays on it.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::render::GpuModel;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use hohohunt_event::brand::Brand;

use super::yard::{self, BULBS};
use crate::tuning::{DOOR_LAMP, STREET_LAMP, TO_MOON, YARD};

const WIDTH_M: f32 = 72.0;
const CELL_M: f32 = 0.6;
const FALL_CM: f64 = 20.0;
const SKY_M: f32 = 60.0;
const EAVES_M: f32 = 2.3;
const PITCH: f32 = 0.72;
/// The middle of the front wall, the way that it faces, the width and the colour. The first is the yard's own.
const HOUSES: [(Vec2, f32, f32, u32); 7] = [
    (vec2(-2.3, -5.0), 0.0, 6.4, 0x3f6f8c),
    (vec2(6.5, -13.0), -0.25, 7.0, 0xa8493b),
    (vec2(14.0, -5.0), -1.25, 6.0, 0xd9bf8a),
    (vec2(12.5, 6.0), -1.9, 7.0, 0x567a55),
    (vec2(1.0, 12.0), 3.1, 7.0, 0xa8493b),
    (vec2(-10.0, 7.0), 2.1, 6.0, 0xd9bf8a),
    (vec2(-11.5, -2.0), 1.45, 6.5, 0x8a5a7a),
];
/// Each with its height. The first is strung with lights.
const FIRS: [(Vec2, f32); 9] = [
    (vec2(4.3, -3.3), 2.7),
    (vec2(1.6, -11.0), 6.0),
    (vec2(12.0, -11.5), 7.0),
    (vec2(9.0, 1.0), 4.5),
    (vec2(7.0, 10.0), 6.0),
    (vec2(-5.0, 9.5), 5.5),
    (vec2(-6.0, 2.0), 3.6),
    (vec2(-8.0, -7.5), 7.0),
    (vec2(16.5, -12.0), 5.5),
];

pub fn build(frame: &mut Frame, brand: &Brand) -> Result<(GpuModel, Snow)> {
    let mut rng = Rng::with_seed(24);
    let mut all = Model::default();
    let mut fixtures = Vec::new();
    let mut stand = |model: Model, at: Vec2, yaw: f32, role: Role| {
        let model =
            model.placed(Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), vec3(at.x, 0.0, at.y)));
        fixtures.push(Fixture::new(&model, role).heated());
        all.add(&model, Affine3A::IDENTITY);
    };
    for &(at, yaw, width_m, colour) in HOUSES.iter() {
        stand(house(width_m, colour), at, yaw, Role::Solid);
    }
    let mut needles = Model::default();
    for (at, height_m) in FIRS {
        let [boughs, cones] = fir(height_m);
        // Thin, since these coarse cells would make a crater of each one's shelter.
        stand(boughs, at, 0.0, Role::Thin);
        needles.add(&cones, Affine3A::from_translation(vec3(at.x, 0.0, at.y)));
    }
    let mut furniture = yard::furniture(brand);
    yard::lantern(&mut furniture, STREET_LAMP, 2.2);
    stand(furniture, Vec2::ZERO, 0.0, Role::Thin);
    for model in [needles, yard::paving(&mut rng), yard::fence(&mut rng), trimmings(&mut rng), sky(&mut rng)] {
        all.add(&model, Affine3A::IDENTITY);
    }

    // The yard has finer snow of its own.
    let mut hole = Model::default();
    hole.add_box(
        vec3(YARD[0].x - CELL_M / 2.0, 0.0, YARD[0].y - CELL_M / 2.0),
        vec3(YARD[1].x + CELL_M / 2.0, 0.01, YARD[1].y + CELL_M / 2.0),
        Paint::hex(0),
    );
    fixtures.push(Fixture::new(&hole, Role::Warm));
    let mut settings = SnowSettings::new(Vec2::splat(WIDTH_M), CELL_M);
    settings.corner_m = YARD[0] - CELL_M * 56.5;
    let mut snow = Snow::new(frame, &settings, fixtures)?;
    snow.fall(FALL_CM)?;
    let mut icing = Weather::new(-2.0, 4.0);
    icing.freezing_rain = true;
    snow.weather(&icing, 3.0 * 3600.0)?;
    snow.weather(&Weather::new(-6.0, 3.0), 3600.0)?;
    snow.settle(frame)?;
    Ok((GpuModel::new(frame, &all)?, snow))
}

/// Builds a house. Its front lies along x at z = 0, and faces south.
fn house(width_m: f32, colour: u32) -> Model {
    const DEPTH_M: f32 = 5.0;
    let mut house = Model::default();
    let half_m = width_m / 2.0;
    let wall = Paint::hex(colour);
    let trim = Paint::hex(0xece6da);
    house.add_box(vec3(-half_m, 0.0, -DEPTH_M), vec3(half_m, EAVES_M, 0.0), wall);
    let roof = |x: f32, z: f32| vec3(x, EAVES_M + (DEPTH_M / 2.0 - (z + DEPTH_M / 2.0).abs()) * PITCH, z);
    for side in [1.0, -1.0] {
        let mut slope = Model::default();
        let reach_m = half_m + 0.25;
        slope.add_face(&[roof(half_m, 0.0), roof(half_m, -DEPTH_M), roof(half_m, -DEPTH_M / 2.0)], wall);
        let mut slab = Model::default();
        slab.add_box(vec3(-reach_m, 0.0, -DEPTH_M / 2.0), vec3(reach_m, 0.12, 0.3), Paint::hex(0x4a3c3c));
        let tilt = glam::Mat3::from_cols(Vec3::X, Vec3::Y, vec3(0.0, -PITCH, 1.0));
        slope.add(&slab, Affine3A::from_mat3_translation(tilt, Vec3::Y * EAVES_M));
        let about_middle = Affine3A::from_translation(Vec3::Z * (side - 1.0) * DEPTH_M / 2.0);
        house.add(&slope, about_middle * Affine3A::from_scale(vec3(side, 1.0, side)));
    }
    house.add_box(vec3(-half_m + 0.9, EAVES_M, -2.0), vec3(-half_m + 1.6, EAVES_M + 2.3, -1.3), Paint::hex(0x94483a));
    for board in (1..9).map(|index| index as f32 * 0.25) {
        house.add_box(
            vec3(-half_m, board, 0.0),
            vec3(half_m, board + 0.012, 0.004),
            Paint::hex((colour >> 1) & 0x7f7f7f),
        );
    }
    for x in [-half_m + 0.9, 0.6, half_m - 1.0] {
        house.add_box(vec3(x - 0.48, 0.92, 0.0), vec3(x + 0.48, 1.98, 0.03), trim);
        house.add_box(vec3(x - 0.55, 0.86, 0.0), vec3(x + 0.55, 0.92, 0.16), trim);
        for corner in [vec2(-0.41, 0.99), vec2(0.02, 0.99), vec2(-0.41, 1.47), vec2(0.02, 1.47)]
            .map(|corner| corner + Vec2::X * x)
        {
            house.add_box(
                corner.extend(0.0),
                (corner + vec2(0.39, 0.44)).extend(0.04),
                Paint::hex(0xffb055).glowing(1.3),
            );
        }
    }
    house.add_box(vec3(-1.6, 0.0, 0.0), vec3(-0.6, 2.05, 0.03), trim);
    house.add_box(vec3(-1.52, 0.0, 0.0), vec3(-0.68, 1.97, 0.05), Paint::hex(0xb02a2a));
    for (radius_m, out_m, colour) in [(0.2, 0.1, 0x2f7a42), (0.1, 0.105, 0xb02a2a)] {
        house.add_rod((vec3(-1.1, 1.5, 0.05), radius_m), (vec3(-1.1, 1.5, out_m), radius_m), 10, Paint::hex(colour));
    }
    house
}

/// Builds the boughs that hold snow, and the steep cones between them that hold none.
fn fir(height_m: f32) -> [Model; 2] {
    let [mut boughs, mut cones] = <[Model; 2]>::default();
    let green = Paint::hex(0x2f7a52);
    cones.add_rod((Vec3::ZERO, height_m * 0.03), (Vec3::Y * height_m * 0.3, height_m * 0.03), 5, Paint::hex(0x4a3a33));
    for tier in (0..4).map(|tier| tier as f32) {
        let ring =
            |up: f32, out: f32| (Vec3::Y * height_m * (0.18 + tier * 0.19 + up), height_m * (0.3 - tier * 0.062) * out);
        cones.add_rod(ring(-0.035, 0.93), ring(0.0, 1.0), 9, green);
        boughs.add_rod(ring(0.0, 1.0), ring(0.04, 0.78), 9, green);
        cones.add_rod(ring(0.04, 0.8), ring(0.29, 0.08), 9, green);
    }
    [boughs, cones]
}

/// Builds the lights along the house's eaves and on the near fir.
fn trimmings(rng: &mut Rng) -> Model {
    let mut lights = Model::default();
    let (house, _, width_m, _) = HOUSES[0];
    let (fir, height_m) = FIRS[0];
    let on_eaves =
        (0..26).map(|index| vec3(house.x + width_m * (index as f32 / 25.0 - 0.5), EAVES_M - 0.2, house.y + 0.32));
    let on_fir = (0..44).map(|index| {
        let up = 0.24 + index as f32 / 44.0 * 0.66;
        vec3(fir.x, up * height_m, fir.y)
            + Vec3::X.rotate_y(index as f32 * 2.4 + rng.f32()) * height_m * (0.34 - up * 0.33)
    });
    for (index, at) in on_eaves.chain(on_fir).enumerate() {
        lights.add_ball(at, Vec3::splat(0.03), 5, 0.0, Paint::hex(BULBS[index % BULBS.len()]).glowing(4.0));
    }
    lights.add_ball(vec3(fir.x, height_m * 1.05, fir.y), Vec3::splat(0.08), 6, 0.0, Paint::hex(BULBS[0]).glowing(5.0));
    lights.add_ball(DOOR_LAMP + Vec3::NEG_Z * 0.2, vec3(0.07, 0.1, 0.07), 8, 0.0, Paint::hex(0xffc266).glowing(4.0));
    lights
}

/// Builds the moon and the stars.
fn sky(rng: &mut Rng) -> Model {
    let mut sky = Model::default();
    sky.add_ball(TO_MOON.normalize() * SKY_M, Vec3::splat(1.7), 20, 0.0, Paint::hex(0xf2f2e4).glowing(4.0));
    for _ in 0..260 {
        let way = Vec3::X.rotate_z(0.12 + rng.f32().asin() * 0.9).rotate_y(rng.f32() * 7.0);
        let (aside, up) = way.any_orthonormal_pair();
        let size_m = 0.07 + rng.f32().powi(3) * 0.12;
        sky.add_face(
            &[aside, -up, -aside, up].map(|corner| way * SKY_M + corner * size_m),
            Paint::hex(0xdfe8ff).glowing(6.0),
        );
    }
    sky
}
