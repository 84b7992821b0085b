//! Snow that is picked up and put down again.

use fastrand::Rng;
use firn_engine::snow::Carrier;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::rig::{Field, assert_near, cases, edge, lying, solid};

/// Loads a shovel with 24 litres, from the north-west corner of a field that is 0.3 m deep.
fn loaded_shovel(field: &mut Field) -> Carrier {
    let shovel = field.snow.add_carrier(0.03).unwrap();
    field.snow.sweep(shovel, edge(0.0, 0.0, 0.2, 0.4), edge(0.2, 0.0, 0.2, 0.4)).unwrap();
    shovel
}

/// Returns the cells that have gained snow, and how much.
fn pile(field: &mut Field) -> Vec<(Vec2, f32)> {
    field.settled().into_iter().filter(|&(_, depth)| depth > 0.3).map(|(at, depth)| (at, depth - 0.3)).collect()
}

#[test]
fn a_thousand_scoops_and_throws_lose_nothing() {
    let walls = vec![solid([2.8, 0.0, 0.5], [3.0, 1.5, 3.5]), solid([0.5, 0.0, 3.01], [2.0, 0.8, 3.02])];
    let mut field = Field::new(&lying([4.0, 4.0], 0.05, 0.3), walls);
    let mut rng = Rng::with_seed(1);
    let shovel = field.snow.add_carrier(0.03).unwrap();
    let mut thrown_kg = 0.0;
    for scoop in 0..cases(1000) {
        let from = vec2(rng.f32(), rng.f32()) * 4.0;
        let along = Vec2::from_angle(rng.f32() * 6.3);
        let mut pose =
            |at: Vec2| [-0.2, 0.2].map(|side| at + along.perp() * side).map(|end| vec3(end.x, rng.f32() * 0.15, end.y));
        field.snow.sweep(shovel, pose(from), pose(from + along * 0.3)).unwrap();
        thrown_kg += field.snow.load_of(shovel).kg;
        // Every third is aimed at the long wall.
        let hand = vec3(1.0 + rng.f32() * 1.5, 1.0, 1.0 + rng.f32() * 1.5);
        let aim = vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5;
        field.snow.throw(shovel, hand, aim * 5.0 + if scoop % 3 == 0 { Vec3::X * 5.0 } else { Vec3::ZERO }).unwrap();
        field.snow.tick_blocking(&mut field.frame, 0.05).unwrap();
        assert!(field.snow.ledger().balanced, "after scoop {scoop}");
    }
    let cells = field.settled();
    let ledger = field.snow.ledger();
    let summed_kg: f64 = field.snow.mass_map().iter().map(|&kg_per_m2| f64::from(kg_per_m2) * 0.0025).sum();
    assert_near(summed_kg + ledger.lost_kg, ledger.start_kg + ledger.from_caps_kg, 1e-4);
    assert!(thrown_kg > 500.0, "{thrown_kg} {ledger:?}");
    assert!(ledger.lost_kg > 1.0, "{thrown_kg} {ledger:?}");
    assert!(ledger.lost_kg < thrown_kg / 2.0, "{thrown_kg} {ledger:?}");
    assert_eq!((ledger.carried_kg, ledger.airborne_kg), (0.0, 0.0));
    // A cell taken below zero would wrap to kilometres.
    assert!(cells.iter().all(|&(_, depth)| (0.0..3.0).contains(&depth)));
    assert!(
        cells.iter().all(|&(at, depth)| depth == 0.0 || !((2.8..3.0).contains(&at.x) && (0.5..3.5).contains(&at.y)))
    );
}

#[test]
fn a_throw_lands_where_its_arc_ends_as_a_pile_at_rest() {
    let mut field = Field::open([4.0, 2.0], 0.02, 0.3);
    let shovel = loaded_shovel(&mut field);
    field.snow.throw(shovel, vec3(1.0, 1.3, 1.0), vec3(1.0, 1.0, 0.0).normalize() * 3.0).unwrap();
    assert_eq!(field.snow.load_of(shovel).m3, 0.0);
    let pile = pile(&mut field);
    let total: f32 = pile.iter().map(|(_, gain)| gain).sum();
    let middle = pile.iter().map(|&(at, gain)| at * gain).sum::<Vec2>() / total;
    assert_near(total * 0.0004, 0.024, 1e-6);
    assert!(middle.distance(vec2(2.52, 1.0)) < 0.04, "{middle}");
    let steepest = pile
        .iter()
        .map(|(at, _)| field.snow.normal_at(*at).unwrap().angle_between(Vec3::Y).to_degrees())
        .fold(0.0, f32::max);
    assert!(steepest < 44.0, "{steepest}");
}

#[test]
fn loose_snow_slumps_but_a_cut_through_the_settled_pile_stands() {
    let mut field = Field::open([3.0, 3.0], 0.04, 0.3);
    let shovel = field.snow.add_carrier(f32::INFINITY).unwrap();
    // Twelve heaps on one spot would stand over a metre high if none slid.
    for row in 0..12 {
        let z = 0.12 + row as f32 * 0.24;
        field.snow.sweep(shovel, edge(0.0, 0.0, z, 0.24), edge(0.4, 0.0, z, 0.24)).unwrap();
        field.snow.pour(shovel, 1.0, vec2(1.8, 1.5)).unwrap();
    }
    field.settled();
    assert_near(field.depth(1.8, 1.5) - 0.3, 0.6, 0.08);

    field.snow.sweep(shovel, edge(1.0, 0.0, 1.2, 0.56), edge(2.6, 0.0, 1.2, 0.56)).unwrap();
    field.snow.pour(shovel, 1.0, vec2(9.0, 9.0)).unwrap();
    let face = field.depth(1.82, 1.5);
    // A little more, landing nearby, wakes the same tiles.
    field.snow.sweep(shovel, edge(2.8, 0.25, 2.8, 0.1), edge(2.9, 0.25, 2.8, 0.1)).unwrap();
    field.snow.pour(shovel, 1.0, vec2(1.8, 1.75)).unwrap();
    field.settled();
    assert!(face > 0.8);
    assert!(field.depth(1.82, 1.5) == face);
    assert!(field.depth(1.82, 1.46) < 1e-4);
}

#[test]
fn a_wall_stops_a_throw_however_thin_it_is() {
    for thickness in [0.3, 0.01] {
        let mut field =
            Field::new(&lying([4.0, 2.0], 0.05, 0.3), vec![solid([2.03, 0.0, -1.0], [2.03 + thickness, 2.0, 3.0])]);
        let shovel = loaded_shovel(&mut field);
        field.snow.throw(shovel, vec3(1.0, 1.0, 1.0), vec3(8.0, 1.0, 0.0)).unwrap();
        let pile = pile(&mut field);
        assert!(pile.iter().all(|(at, _)| (1.4..2.03).contains(&at.x)), "{pile:?}");
        assert!(field.depth(1.97, 1.0) > 0.45);
        assert_eq!(field.snow.ledger().lost_kg, 0.0);
    }
}

#[test]
fn snow_that_is_thrown_beyond_the_field_is_lost() {
    let mut field = Field::open([4.0, 2.0], 0.05, 0.3);
    let shovel = loaded_shovel(&mut field);
    field.snow.throw(shovel, Vec3::ONE, vec3(-6.0, 2.0, 0.0)).unwrap();
    field.settled();
    assert_near(field.snow.ledger().lost_kg, 2.4, 1e-9);
}
