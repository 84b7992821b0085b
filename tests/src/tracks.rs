//! Tracks under new snow.

use firn_engine::bodies::Footsteps;
use glam::{Vec2, vec2};

use crate::rig::{Field, assert_near};
use crate::run::Run;

#[test]
fn a_track_vanishes_once_new_snow_equals_its_depth() {
    let fall = |mm| format!("hours = 0.25; air = -6; precipitation = {}", mm * 4);
    let steps = [
        "do = 'drive'; path = [[-1, 2], [5, 2]]; speed = 40",
        "record cut",
        &fall(5),
        "record light",
        &fall(11),
        "record heavy",
    ];
    let run = Run::scene([4, 4], "depth = 0.2", &[], &steps);
    let rut = |name: &str| {
        let depth = run.at(&format!("{name}.depth"));
        (0..40).map(|index| depth(2.0, 0.05) - depth(2.0, index as f32 / 10.0 + 0.05)).fold(0.0, f32::max)
    };
    assert_near(rut("cut"), 0.16, 0.003);
    assert_near(rut("light"), 0.11, 0.003);
    assert_near(rut("heavy"), 0.0, 0.001);
    assert_near(run.kg("heavy", "fallen"), 16.0 * 16.0, 0.1);
}

#[test]
fn a_ploughed_channel_fills_too_but_a_dug_path_does_not() {
    let mut field = Field::open([4.0, 4.0], 0.1, 0.3);
    let mut feet = Footsteps::new(vec2(0.0, 1.0));
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    for index in 1..=40 {
        feet.walk_to(&mut field.snow, vec2(index as f32 * 0.1, 1.0), false).unwrap();
        field.tick();
    }
    field.snow.boot(vec2(2.0, 3.0), Vec2::X, false).unwrap();
    field.snow.sweep(blade, crate::rig::edge(0.0, 0.0, 3.0, 0.8), crate::rig::edge(4.0, 0.0, 3.0, 0.8)).unwrap();
    field.settled();
    assert!(field.depth(2.0, 1.0) < 0.19);
    field.snow.fall(25.0).unwrap();
    field.settled();
    assert!(field.depth(2.0, 1.0) > 0.499);
    assert_near(field.depth(2.0, 3.0), 0.25, 1e-5);
}
