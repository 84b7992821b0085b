//! Piles among walls.

use glam::{vec2, vec3};

use crate::rig::{Field, assert_near, edge, lying, solid};
use crate::run::Run;

fn deepest(map: &[Vec<f32>]) -> f32 {
    map.concat().into_iter().fold(0.0, f32::max)
}

#[test]
fn loads_that_are_dropped_into_a_gap_fill_it_and_spill_beyond_the_crates() {
    let crates = [
        "name = 'a'; size = [1.2, 1, 1]; at = [2.5, 0, 2.4]",
        "name = 'b'; size = [1, 1, 1.2]; at = [3.6, 0, 2.5]",
        "name = 'c'; size = [1.2, 1, 1]; at = [3.5, 0, 3.6]",
        "name = 'd'; size = [1, 1, 1.2]; at = [2.4, 0, 3.5]",
    ];
    let steps = [
        "do = 'blade'; path = [[0.2, 0, 0.5], [5.2, 0, 0.5]]; width = 0.6; speed = 30",
        "do = 'throw'; from = [3, 1.5, 3]; velocity = [0, 0, 0]",
        "record end",
    ];
    let run = Run::scene([6, 6], "depth = 0.2", &crates, &steps);
    assert_near(run.at("end.depth")(3.05, 3.05), 1.0, 0.1);
    assert!(deepest(&run.map("end.depth")) < 1.1);
    assert_eq!(run.kg("end", "lying"), run.kg("end", "start"));
}

#[test]
fn a_planter_overflows_as_a_heap_whether_it_is_filled_at_once_or_by_the_shovelful() {
    for (thickness_m, portions) in [(0.1, 1), (0.01, 1), (0.1, 40)] {
        let rims = [2.5 - thickness_m, 3.5].into_iter().flat_map(|at| {
            [
                solid([at, 0.0, 3.4], [at + thickness_m, 0.5, 4.6]),
                solid([2.4, 0.0, at + 1.0], [3.6, 0.5, at + 1.0 + thickness_m]),
            ]
        });
        let mut field = Field::new(&lying([6.0, 6.0], 0.1, 0.2), rims.collect());
        let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
        field.snow.sweep(blade, edge(0.0, 0.0, 1.0, 2.0), edge(6.0, 0.0, 1.0, 2.0)).unwrap();
        for left in (1..=portions).rev() {
            field.snow.pour(blade, 1.0 / left as f32, vec2(3.0, 4.0)).unwrap();
            field.tick();
        }
        let peak_m = field.settled().into_iter().map(|(_, depth_m)| depth_m).fold(0.0, f32::max);
        assert_near(peak_m, 1.3, 0.15);
        for way in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
            let [inside_m, outside_m] = [0.4, 0.7].map(|out| field.snow.depth_at(vec2(3.0, 4.0) + way * out).unwrap());
            assert!(
                inside_m - outside_m < 0.4,
                "{thickness_m} m rims, {portions} portions: {inside_m} and {outside_m} m"
            );
        }
        assert_eq!(field.snow.ledger().lost_kg, 0.0);
    }
}

#[test]
fn a_heap_stays_on_its_own_side_of_a_wall_that_is_higher_than_it() {
    let mut field = Field::new(&lying([6.0, 3.0], 0.1, 0.2), vec![solid([3.99, 0.0, -1.0], [4.01, 2.0, 4.0])]);
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.0, 0.0, 1.5, 3.0), edge(2.0, 0.0, 1.5, 3.0)).unwrap();
    field.snow.throw(blade, vec3(3.8, 1.0, 1.5), vec3(0.0, 0.0, 0.0)).unwrap();
    assert!(field.settled().iter().all(|&(at, depth_m)| at.x < 4.0 || depth_m == 0.2));
    assert!(field.depth(3.8, 1.5) > 0.8);
}

#[test]
fn a_brush_neither_lays_nor_takes_snow_beyond_a_wall() {
    let wall = "name = 'wall'; size = [12, 3, 0.01]; at = [3.02, 0, 3]; yaw = 45";
    for amount in [1.0, -1.0] {
        let brush = format!("do = 'brush'; at = [3.09, 3.07]; radius = 1; amount = {amount}");
        let depth = Run::scene([6, 6], "depth = 0.2", &[wall], &[&brush, "record end"]).map("end.depth");
        for (x, z) in (0..60).flat_map(|x| (0..60).map(move |z| (x, z))).filter(|(x, z)| x + z < 60) {
            assert_eq!(depth[z][x], 0.2);
        }
        assert!((depth[33][33] - 0.2).abs() > 0.19);
    }
}

#[test]
fn sleet_adds_no_depth_to_snow_that_can_take_no_more_mass() {
    let steps = ["hours = 30; air = -3; precipitation = 10; tick = 3600; freezing_rain = true", "record end"];
    let run = Run::scene([2, 2], "limit = 10; depth = 4; density = 500", &[], &steps);
    assert_eq!(deepest(&run.map("end.depth")), 4.0);
}

#[test]
fn a_dropped_load_comes_to_rest_quickly_on_the_finest_cells() {
    let mut field = Field::open([0.8, 0.8], 0.005, 0.2);
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.2, 0.0, 0.4, 0.4), edge(0.6, 0.0, 0.4, 0.4)).unwrap();
    field.snow.throw(blade, vec3(0.4, 0.6, 0.4), vec3(0.0, 0.0, 0.0)).unwrap();
    let before = field.frame.counters().dispatches;
    field.settled();
    // A tick of slumping is five dispatches.
    let seconds = (field.frame.counters().dispatches - before) as f32 / 5.0 / 72.0;
    assert!(seconds < 4.0, "{seconds} s");
}
