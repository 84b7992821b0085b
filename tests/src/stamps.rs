//! Any shape marks the snow.

use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::parry3d::shape::{Ball, Cuboid, HalfSpace};
use firn_engine::snow::{Fixture, Role, Stamp};
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::rig::{Field, assert_near, block, in_repo, lying, solid};
use crate::run::{Run, step};

pub fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose { position: vec3(x, y, z), ..Pose::default() }
}

/// Returns a walkable slope that rises by a quarter along x, over this rectangle.
pub fn ramp(min: Vec2, max: Vec2) -> Model {
    let mut ramp = Model::default();
    let corners = [min, vec2(min.x, max.y), max, vec2(max.x, min.y)];
    ramp.add_face(&corners.map(|corner| vec3(corner.x, (corner.x - min.x) / 4.0, corner.y)), Paint::hex(0x808080));
    ramp
}

fn crate_of(width_m: f32) -> Stamp {
    Stamp::of_model(&block([-width_m / 2.0, 0.0, -width_m / 2.0], [width_m / 2.0, 0.5, width_m / 2.0])).unwrap()
}

#[track_caller]
fn assert_none_has_left(field: &Field) {
    let ledger = field.snow.ledger();
    assert_eq!(ledger.lying_kg, ledger.start_kg, "{ledger:?}");
}

#[test]
fn a_crate_packs_what_it_can_and_the_rest_is_a_rim_round_it() {
    let mut field = Field::open([3.0, 3.0], 0.025, 0.3);
    field.snow.stamp(&crate_of(0.6), at(1.5, 0.2, 1.5)).unwrap();
    assert!(field.settled().iter().all(|&(_, depth_m)| depth_m <= 0.3));
    assert_near(field.snow.density_at(vec2(1.5, 1.5)).unwrap(), 150.0, 0.01);

    field.snow.stamp(&crate_of(0.6), at(1.5, 0.05, 1.5)).unwrap();
    let mut rim_m3 = 0.0;
    for (centre, depth_m) in field.settled() {
        match (centre - 1.5).abs().max_element() {
            ..0.3 => assert_near(depth_m, 0.05, 1e-6),
            ..0.8 => rim_m3 += f64::from(depth_m - 0.3) * 0.025 * 0.025,
            _ => assert_eq!(depth_m, 0.3),
        }
    }
    assert_near(rim_m3, 0.6 * 0.6 * 0.1, 1e-5);
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        assert!(field.snow.depth_at(side * 0.4 + 1.5) > Some(0.35));
    }
    assert_none_has_left(&field);
}

#[test]
fn a_ball_on_a_slope_leaves_its_own_underside_and_no_snow_inside_it() {
    let slope = Fixture::new(&ramp(Vec2::ZERO, Vec2::splat(3.0)), Role::Walkable);
    let mut field = Field::new(&lying([3.0, 3.0], 0.025, 0.3), vec![slope]);
    let centre = vec3(1.5, 0.375 + 0.55, 1.5);
    let ball = Stamp::of_shape(&Ball::new(0.5)).unwrap().packing(100.0);
    field.snow.stamp(&ball, Pose { position: centre, ..Pose::default() }).unwrap();
    let mut pressed = 0;
    for (spot, depth_m) in field.settled() {
        let top = vec3(spot.x, spot.x / 4.0 + depth_m, spot.y);
        assert!(top.distance(centre) > 0.498, "{top}");
        if depth_m < 0.299 {
            assert_near(top.distance(centre), 0.5, 0.002);
            pressed += 1;
        }
    }
    assert!(pressed > 800, "{pressed}");
    assert_none_has_left(&field);
}

#[test]
fn a_ski_that_is_narrower_than_a_cell_leaves_an_unbroken_trail() {
    let mut field = Field::open([6.0, 2.0], 0.1, 0.3);
    let ski = Stamp::of_shape(&Cuboid::new(vec3(0.03, 0.01, 0.5))).unwrap();
    for tick in 0..60 {
        let pose =
            Pose { orientation: Quat::from_rotation_y(90f32.to_radians()), ..at(1.0 + tick as f32 / 15.0, 0.11, 1.0) };
        field.snow.stamp(&ski, pose).unwrap();
        field.tick();
    }
    field.settled();
    for x in 8..52 {
        let lowest_m = field.depth(x as f32 / 10.0, 0.95).min(field.depth(x as f32 / 10.0, 1.05));
        assert_near(lowest_m, 0.1, 0.005);
    }
    assert_none_has_left(&field);
}

#[test]
fn a_falling_crate_makes_the_same_snow_whatever_is_watched_and_none_passes_a_wall() {
    let fall = |reach_m: f32| {
        let mut field = Field::new(&lying([3.0, 3.0], 0.05, 0.4), vec![solid([1.9, 0.0, -1.0], [1.92, 1.0, 4.0])]);
        field.snow.watch(Vec2::ZERO, reach_m);
        field.snow.fall(1.0).unwrap();
        field.settled();
        let before_kg = field.snow.ledger().lying_kg;
        for tick in 0..12 {
            // Its second stamp is lower, and takes the snow from under the first.
            for lower_m in [0.0, 0.02] {
                field.snow.stamp(&crate_of(0.6), at(1.5, 0.5 - tick as f32 * 0.04 - lower_m, 1.5)).unwrap();
            }
            field.tick();
        }
        field.snow.watch(Vec2::ZERO, f32::INFINITY);
        let cells = field.settled();
        assert_eq!(field.snow.ledger().lying_kg, before_kg);
        cells
    };
    let cells = fall(f32::INFINITY);
    assert!(cells == fall(0.0));
    assert!(cells.iter().any(|&(centre, depth_m)| centre.x < 1.9 && depth_m > 0.5));
    assert!(cells.iter().all(|&(centre, depth_m)| centre.x < 1.9 || depth_m < 0.42));
}

#[test]
fn a_stamp_that_makes_no_sense_is_refused_and_one_that_misses_does_nothing() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.3);
    let message = |result: firn_engine::Result<()>| result.unwrap_err().to_string();
    assert!(message(Stamp::of_model(&Model::default()).map(drop)).contains("triangle"));
    assert!(message(Stamp::of_shape(&HalfSpace::new(Vec3::Y)).map(drop)).contains("within"));
    assert!(message(Stamp::of_shape(&Ball::new(f32::NAN)).map(drop)).contains("within"));
    assert!(message(field.snow.stamp(&crate_of(0.5), at(f32::NAN, 0.0, 0.0))).contains("NaN"));
    assert!(message(field.snow.stamp(&crate_of(0.5).packing(0.0), at(0.5, 0.0, 0.5))).contains("density"));
    let unturned = Pose { orientation: Quat::from_array([0.0; 4]), ..at(0.5, 0.0, 0.5) };
    assert!(message(field.snow.stamp(&crate_of(0.5), unturned)).contains("rotation"));
    for pose in [at(0.5, 0.4, 0.5), at(0.5, -2.0, 0.5), at(50.0, 0.0, 0.5)] {
        field.snow.stamp(&crate_of(0.5), pose).unwrap();
    }
    assert!(field.settled().iter().all(|&(_, depth_m)| depth_m == 0.3));
}

#[test]
fn the_stamp_step_presses_a_box_or_a_model() {
    let triangle = format!("do = 'stamp'; model = {:?}; at = [2.5, -0.9, 0.5]", in_repo("tests/scenes/roof.gltf"));
    let plank = "do = 'stamp'; size = [1.6, 0.2, 0.4]; at = [1, 0.05, 1.5]; yaw = 90";
    let run = Run::scene([4, 3], "depth = 0.3", &[], &[plank, &triangle, "record end"]);
    let depth = run.at("end.depth");
    for (x, z, depth_m) in [(1.05, 0.85, 0.05), (0.95, 2.15, 0.05), (2.75, 0.75, 0.1), (0.05, 0.05, 0.3)] {
        assert_near(depth(x, z), depth_m, 1e-5);
    }
    assert!(depth(1.35, 1.55) > 0.33);
    assert_eq!(run.kg("end", "lying"), run.kg("end", "start"));
    for (keys, cause) in [("at = [1, 0, 1]", "`size` or `model`"), ("size = [1, 0, 1]; at = [1, 0, 1]", "`size`")] {
        let message = Run::refusal(&format!("[field]\nsize = [2, 2]{}", step(&format!("do = 'stamp'; {keys}"))));
        assert!(message.contains(cause), "{message}");
    }
}
