//! Falling snow, and what keeps it off.

use firn_engine::geometry::{Model, Paint};
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::Weather;
use glam::{Affine3A, Vec2, vec2, vec3};

use crate::rig::{Field, assert_near, block, lying, solid};

#[test]
fn the_lightest_fall_adds_up_and_is_drawn_growing() {
    // As dense as it will get, so that it does not settle.
    let mut settings = lying([1.0, 0.7], 0.05, 0.25);
    settings.density = 300.0;
    let mut field = Field::new(&settings, Vec::new());
    let mut last = 0.25;
    for tick in 1..=3600 * 72 {
        field.snow.weather(&Weather::new(-5.0, 0.3), 1.0 / 72.0).unwrap();
        field.tick();
        // No jump, up or down, when the map steps or its snapshot arrives.
        let depth = field.depth(0.5, 0.3);
        assert!((0.0..1e-6).contains(&(depth - last)), "{last} to {depth} at tick {tick}");
        last = depth;
    }
    // The picture is one step behind.
    assert_near(last, 0.252_75, 2e-5);
    field.settled();
    for kg_per_m2 in field.snow.mass_map() {
        assert_near(kg_per_m2 - 75.0, 0.3, 0.003);
    }
}

#[test]
fn fall_stops_at_the_limit_and_never_trims_a_higher_pile() {
    let mut field = Field::open([2.0, 2.0], 0.05, 0.3);
    field.snow.brush(Vec2::ONE, 0.6, 0.7).unwrap();
    let before = field.settled();
    field.snow.fall(100.0).unwrap();
    assert!(before.iter().zip(field.settled()).all(|(&(_, before), (_, after))| after == before.max(0.5)));
}

#[test]
fn none_lies_under_a_roof_until_it_is_removed() {
    let fixtures = vec![solid([1.0, 2.5, 1.0], [3.0, 2.6, 2.0]), solid([3.5, 0.0, 0.5], [4.5, 3.0, 2.5])];
    let mut field = Field::new(&lying([5.0, 3.0], 0.1, 0.02), fixtures);
    let depths = |field: &mut Field, kg_per_m2| {
        field.snow.fall(kg_per_m2).unwrap();
        field.settled();
        [(2.05, 1.55), (0.25, 0.25), (4.05, 1.55)].map(|(x, z)| (field.depth(x, z) * 1e4).round())
    };
    assert_eq!(depths(&mut field, 10.0), [200.0, 1200.0, 0.0]);
    field.snow.remove_fixture(&mut field.frame, 0).unwrap();
    assert!(field.snow.remove_fixture(&mut field.frame, 0).is_err());
    let [under, ..] = depths(&mut field, 0.0);
    assert!(under > 1200.0, "the roof's own snow has come down");
    assert_eq!(depths(&mut field, 5.0), [under + 500.0, 1700.0, 0.0]);
}

#[test]
fn cover_follows_a_model_that_is_turned_mirrored_or_open_below() {
    let turned = block([-1.2, 2.0, -0.3], [1.2, 2.1, 0.3]).placed(
        Affine3A::from_translation(vec3(1.5, 0.0, 1.5))
            * Affine3A::from_rotation_y(0.785)
            * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)),
    );
    let mut tent = Model::default();
    tent.add_face(&[vec3(3.0, 0.0, 1.0), vec3(3.0, 0.0, 2.0), vec3(4.0, 2.0, 2.0), vec3(4.0, 2.0, 1.0)], Paint::hex(0));
    let mut field = Field::new(
        &lying([5.0, 3.0], 0.05, 0.02),
        [turned, tent].map(|model| Fixture::new(&model, Role::Solid)).into(),
    );
    field.snow.fall(10.0).unwrap();
    field.settled();
    for (x, z, wanted) in [(2.0, 1.0, 0.02), (1.0, 2.0, 0.02), (2.2, 2.2, 0.12), (3.7, 1.5, 0.0)] {
        assert_near(field.depth(x, z), wanted, 1e-6);
    }
}

#[test]
fn an_odd_field_works_to_its_last_cell() {
    for (size, stride) in [([10.0, 7.0], 1), ([10.0, 7.0], 3), ([1.7, 3.3], 2), ([0.1, 0.1], 1)] {
        let mut settings = lying(size, 0.1, 0.1);
        settings.corner_m = vec2(-300.0, 41.0);
        settings.mesh_stride = stride;
        let mut field = Field::new(&settings, Vec::new());
        let far = settings.corner_m + settings.size_m;
        field.snow.fall(1.0).unwrap();
        field.snow.brush(far - 0.05, 0.05, 0.2).unwrap();
        let cells = field.settled();
        assert_eq!(cells.len() as f32, (size[0] * size[1] * 100.0).round());
        assert_near(cells.last().unwrap().1, 0.31, 1e-4);
        assert!(cells.iter().rev().skip(1).all(|&(_, depth)| depth == 0.11));
        assert_near(field.snow.ledger().fallen_kg, cells.len() as f64 * 0.01, 1e-9);
        assert!(field.snow.depth_at(far) > Some(0.2));
        assert!(field.snow.depth_at(far + 0.01).is_none());
    }
}

#[test]
fn each_of_many_scattered_roofs_shelters_its_own_ground() {
    let middle = |index: u32| Vec2::new((index % 12) as f32, (index / 12) as f32) * 6.4 + 2.4;
    let roof = |at: Vec2| solid([at.x - 0.7, 0.8, at.y - 0.7], [at.x + 0.7, 0.9, at.y + 0.7]).bare();
    let mut field = Field::new(&lying([76.8, 76.8], 0.1, 0.0), (0..144).map(middle).map(roof).collect());
    field.frame.finish().unwrap();
    assert!(field.frame.pass_times().iter().any(|pass| pass.name == "spread_tiles"));
    field.snow.fall(10.0).unwrap();
    field.settled();
    for at in (0..144).map(middle) {
        assert!(field.depth(at.x, at.y) < 0.01 && field.depth(at.x + 3.2, at.y) > 0.05, "{at}");
    }
}
