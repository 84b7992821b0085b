//! Each kind of edit against its right answer.

use std::f64::consts::PI;

use firn_engine::bodies::Footsteps;
use firn_engine::snow::{Fixture, Role, Snow};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::rig::{Field, assert_near, block, edge, frame, lying};

#[test]
fn a_brush_moves_its_volume_and_touches_nothing_outside_its_radius() {
    for (cell, radius, amount) in [(0.1, 0.6, 0.2), (0.02, 0.5, -0.1), (0.013, 0.31, 0.05), (0.05, 1.0, -0.29)] {
        let mut field = Field::open([3.0, 2.6], cell, 0.3);
        let at = vec2(1.47, 1.33);
        let before = field.volume();
        let cells = field.settled();
        let masses = field.snow.mass_map();
        field.snow.brush(at, radius, amount).unwrap();
        let wanted = 0.3 * PI * f64::from(radius * radius * amount);
        assert_near(field.volume() - before, wanted, wanted.abs() * 0.02);
        let ledger = field.snow.ledger();
        assert_near(ledger.added_kg - ledger.lost_kg, wanted * 100.0, wanted.abs() * 2.0);

        let after = field.settled();
        let masses_after = field.snow.mass_map();
        for index in (0..cells.len()).filter(|&index| cells[index].0.distance(at) >= radius) {
            assert_eq!((after[index], masses_after[index]), (cells[index], masses[index]));
        }
    }
}

#[test]
fn a_dent_stops_at_the_ground_and_edits_apply_in_order() {
    let mut field = Field::open([2.0, 1.0], 0.1, 0.1);
    for (x, amounts) in [(0.55, [-1.0, 0.2]), (1.55, [0.2, -1.0])] {
        for amount in amounts {
            field.snow.brush(vec2(x, 0.55), 0.4, amount).unwrap();
        }
    }
    field.settled();
    assert_near(field.depth(0.55, 0.55), 0.2, 1e-5);
    assert_near(field.depth(1.55, 0.55), 0.0, 1e-5);
}

#[test]
fn a_fast_blade_leaves_no_uncut_cell_at_any_rate() {
    // The second lays the swath's borders exactly on cells' centres, and the third crosses the grid.
    for (cell, start, heading) in
        [(0.01, vec2(0.5, 0.6), 0.0), (0.1, vec2(0.55, 0.65), 0.0), (0.02, vec2(0.5, 0.4), 0.6)]
    {
        for rate in [30.0, 72.0, 120.0] {
            let mut field = Field::open([2.0, 1.5], cell, 0.3);
            let along = Vec2::from_angle(heading);
            let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
            let pose = |index: u32| {
                let middle = start + along * (index as f32 * 6.0 / rate).min(1.0);
                [-0.2, 0.2].map(|side| middle + along.perp() * side).map(|end| vec3(end.x, 0.0, end.y))
            };
            for index in 0..(rate / 6.0).ceil() as u32 {
                field.snow.sweep(blade, pose(index), pose(index + 1)).unwrap();
                field.tick();
            }
            assert_near(field.snow.load_of(blade).m3, 0.12, 0.0024);
            assert_near(0.9 - field.volume(), 0.12, 0.0024);
            for (at, depth) in field.settled() {
                let outside =
                    ((at - start).dot(along) - 0.5).abs().max((at - start).dot(along.perp()).abs() + 0.3) - 0.5;
                assert!(
                    outside.abs() < 1e-3 || depth == if outside < 0.0 { 0.0 } else { 0.3 },
                    "{depth} at {at}, {rate} Hz"
                );
            }
        }
    }
}

#[test]
fn a_blade_cuts_to_its_own_height_above_whatever_ground() {
    let pavement = Fixture::new(&block([0.0, 0.0, 0.0], [4.0, 0.1, 0.5]), Role::Walkable);
    let mut field = Field::new(&lying([4.0, 1.0], 0.01, 0.4), vec![pavement]);
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.0, 0.0, 0.5, 0.6), edge(4.0, 0.4, 0.5, 0.6)).unwrap();
    for _ in 0..2 {
        assert_near(field.depth(2.0, 0.7), 0.2, 2e-4);
        assert_near(field.depth(2.0, 0.3), 0.1, 2e-4);
        assert_eq!(field.depth(0.5, 0.3), 0.0);
        field.settled();
    }
}

#[test]
fn a_full_blade_pushes_the_rest_into_banks_and_the_cut_stands() {
    let mut field = Field::open([3.0, 2.0], 0.02, 0.2);
    let blade = field.snow.add_carrier(0.03).unwrap();
    for x in (0..100).map(|index| 0.5 + index as f32 * 0.02) {
        field.snow.sweep(blade, edge(x, 0.0, 1.0, 0.4), edge(x + 0.02, 0.0, 1.0, 0.4)).unwrap();
        field.tick();
        assert!(field.snow.load_of(blade).m3 < 0.030_001);
    }
    assert_near(field.volume(), 1.2 - 0.03, 1e-5);
    assert_eq!(field.snow.ledger().lost_kg, 0.0);
    assert!(field.depth(2.0, 0.55) > 0.28);
    assert!(field.depth(2.0, 1.45) > 0.28);
    assert!((0..20).all(|row| field.depth(2.01, 0.81 + row as f32 * 0.02) < 1e-4));
}

#[test]
fn blur_softens_an_edge_once_and_keeps_its_mass() {
    let mut field = Field::open([2.0, 2.0], 0.02, 0.3);
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.0, 0.0, 0.5, 1.0), edge(2.0, 0.0, 0.5, 1.0)).unwrap();
    let before = field.settled();
    let lying_kg = field.snow.ledger().lying_kg;
    field.snow.blur(Vec2::ONE, 0.4).unwrap();
    let after = field.settled();
    let [low, high] = [0.99, 1.01].map(|z| field.depth(1.01, z));
    assert!(low > 0.04, "{low} {high}");
    assert!(high < 0.26, "{low} {high}");
    assert!(high > low, "{low} {high}");
    assert_eq!(field.snow.ledger().lying_kg, lying_kg);
    assert!(before.iter().zip(&after).all(|(a, b)| a == b || a.0.distance(Vec2::ONE) < 0.4));
    for _ in 0..100 {
        field.tick();
    }
    assert_eq!(field.settled(), after);
}

#[test]
fn boots_and_tyres_pack_snow_without_moving_any() {
    for cell in [0.02, 0.1] {
        let mut field = Field::open([6.0, 2.0], cell, 0.15);
        let masses = field.snow.mass_map();
        field.snow.boot(vec2(1.05, 0.45), Vec2::X, false).unwrap();
        field.snow.boot(vec2(2.05, 0.45), Vec2::Y, true).unwrap();
        field.snow.tyre(vec2(-3.0, 1.3), vec2(9.0, 1.5), 0.25).unwrap();
        let once = field.settled();
        assert!(field.depth(2.05, 0.45) < field.depth(1.05, 0.45));
        assert!(field.depth(1.05, 0.45) < 0.06);
        assert!(field.depth(1.15, 0.45) < 0.07, "the print points as the boot does");
        assert!(field.depth(1.05, 0.65) > 0.149, "the print points as the boot does");
        for &(at, depth) in once.iter().filter(|(at, _)| (at.y - 1.35 - at.x / 60.0).abs() < 0.12) {
            assert!(depth < 0.075, "{depth} at {at}");
        }
        assert_eq!(field.snow.mass_map(), masses);
        field.snow.tyre(vec2(-3.0, 1.3), vec2(9.0, 1.5), 0.25).unwrap();
        assert_eq!(field.settled(), once);
    }
}

#[test]
fn an_underbody_levels_deep_snow_and_loses_none() {
    let mut field = Field::open([4.0, 5.0], 0.05, 0.8);
    field.snow.underbody(edge(0.0, 0.45, 2.5, 1.8), edge(4.0, 0.45, 2.5, 1.8)).unwrap();
    field.settled();
    assert_near(field.depth(2.0, 2.5), 0.45, 1e-5);
    assert!(field.depth(2.0, 1.1) > 0.85);
    assert_near(field.snow.ledger().lying_kg, 1600.0, 1e-9);
}

#[test]
fn a_walker_leaves_separate_prints_in_thin_snow_and_a_channel_in_deep() {
    let walked = |depth| {
        let mut field = Field::open([5.0, 2.0], 0.025, depth);
        let mut feet = Footsteps::new(vec2(0.5, 1.0));
        for index in 1..=80 {
            feet.walk_to(&mut field.snow, vec2(0.5 + index as f32 * 0.05, 1.0), false).unwrap();
            field.tick();
        }
        field.settled();
        field
    };
    let thin = walked(0.05);
    for (z, first_x) in [(0.9, 0.83), (1.1, 1.49)] {
        let sunk: Vec<_> = (0..200).map(|index| thin.depth(index as f32 * 0.025, z) < 0.025).collect();
        assert_eq!(sunk.windows(2).filter(|pair| pair[1] && !pair[0]).count(), 3);
        assert!(thin.depth(first_x, z) < 0.02);
    }
    let deep = walked(0.4);
    assert!((10..40).all(|index| deep.depth(index as f32 * 0.1, 1.0) < 0.2));
    assert!(deep.depth(2.5, 0.65) > 0.42);
    assert!(deep.depth(2.5, 1.35) > 0.42);
}

#[test]
fn a_snowball_grows_by_what_it_takes() {
    let mut field = Field::open([5.0, 2.0], 0.02, 0.15);
    let ball = field.snow.add_carrier(f32::INFINITY).unwrap();
    let mut radii = Vec::new();
    for x in (0..200).map(|index| 0.5 + index as f32 * 0.02) {
        radii.push(field.snow.roll(ball, vec2(x, 1.0), vec2(x + 0.02, 1.0), 0.12).unwrap());
        field.tick();
    }
    let taken_kg = (1.5 - field.volume()) * 100.0;
    assert!(radii.is_sorted(), "{}", radii[199]);
    assert!(radii[199] > 0.15, "{}", radii[199]);
    assert_near(field.snow.load_of(ball).kg, taken_kg, 0.01);
    assert!(field.depth(4.0, 1.0) < field.depth(1.0, 1.0));
    assert!(field.depth(1.0, 1.0) < 0.11);
}

#[test]
fn bad_values_are_refused_by_name_and_change_nothing() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.2);
    let snow = &mut field.snow;
    let nan = f32::NAN;
    let blade = snow.add_carrier(1.0).unwrap();
    for (outcome, word) in [
        (snow.brush(vec2(nan, 0.0), 1.0, 0.1), "NaN"),
        (snow.brush(Vec2::ZERO, -1.0, 0.1), "radius"),
        (snow.brush(Vec2::ZERO, 1.0, nan), "amount"),
        (snow.tyre(Vec2::ZERO, Vec2::splat(1e30), 0.2), "within"),
        (snow.sweep(blade, edge(0.0, nan, 0.0, 1.0), edge(1.0, 0.0, 0.0, 1.0)), "NaN"),
        (snow.sweep(blade, edge(0.0, 0.0, 0.0, 500.0), edge(1.0, 0.0, 0.0, 1.0)), "width"),
        (snow.throw(blade, Vec3::ONE, Vec3::INFINITY), "velocity"),
        (snow.fall(-1.0), "fall"),
        (snow.add_carrier(nan).map(drop), "capacity"),
    ] {
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(word)), "{word}: {outcome:?}");
    }
    snow.brush(Vec2::splat(-9000.0), 5.0, 1.0).unwrap();
    assert!(field.settled().iter().all(|&(_, depth)| depth == 0.2));
    for (settings, word) in [
        (lying([1e9, 1.0], 0.1, 0.0), "size"),
        (lying([1.0, 1.0], 0.0, 0.0), "cell"),
        (lying([1.0, 1.0], 0.1, nan), "depth"),
    ] {
        assert!(Snow::new(&mut frame(), &settings, Vec::new()).is_err_and(|error| error.to_string().starts_with(word)));
    }
}

#[test]
fn a_cell_that_is_full_turns_snow_away_and_the_ledger_knows() {
    let mut field = Field::open([0.2, 0.1], 0.1, 9.0);
    for _ in 0..3 {
        field.snow.brush(vec2(0.05, 0.05), 0.05, 5.0).unwrap();
    }
    assert_eq!(field.settled()[0].1, 14.0);
    assert_near(field.snow.ledger().added_kg, 5.0, 1e-9);
}
