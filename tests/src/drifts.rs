//! Where snow lies: shelter, banks and the wind.

use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::Weather;
use glam::{Vec2, vec2};

use crate::rig::{Field, assert_near, block, lying, solid};
use crate::run::Run;

/// This step lays 10 kg/m².
const FALL: &str = "hours = 2; air = -6; precipitation = 5";
const HOUSE: &str = "name = 'house'; size = [2, 3, 6]; at = [12, 0, 5]";

fn mean(map: &impl Fn(f32, f32) -> f32, x: [f32; 2], z: [f32; 2]) -> f32 {
    let along = |[from, to]: [f32; 2]| {
        (0..((to - from) * 10.0).round() as u32).map(move |index| from + index as f32 / 10.0 + 0.05)
    };
    let values: Vec<_> = along(x).flat_map(|x| along(z).map(move |z| map(x, z))).collect();
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn each_kind_of_thing_keeps_off_its_own_share() {
    let objects = [
        "name = 'awning'; size = [2, 0.1, 2]; at = [2, 2.5, 2]",
        "name = 'crown'; kind = 'foliage'; size = [2, 2, 2]; at = [6, 2, 2]",
        "name = 'manhole'; kind = 'warm'; size = [0.6, 0.01, 0.6]; at = [9, 0, 2]",
        "name = 'crate'; size = [1, 0.4, 1]; at = [11, 0, 2]",
    ];
    let run = Run::scene([15, 4], "", &objects, &[FALL, "record end"]);
    let mass = run.at("end.mass");
    assert_eq!([2.0, 9.0, 11.0, 14.0].map(|x| mass(x, 2.0)), [0.0, 0.0, 10.0, 10.0]);
    assert_near(mass(6.0, 2.0), 3.0, 0.01);
    assert!(run.record("end")["caps"]["crate"].is_null());
    assert!(run.cap("end", "crown", "thickest_m") > 0.09);
    // Into the awning's shelter, and out from its eave.
    assert!(mass(2.95, 2.0) > 2.0);
    assert!(mass(2.85, 2.0) > 0.0);
    assert_eq!(mass(2.75, 2.0), 0.0);
    assert!(mass(3.25, 2.0) > 11.0);
    assert_eq!(mass(3.55, 2.0), 10.0);

    let arm = "name = 'arm'; kind = 'thin'; size = [3, 0.3, 0.4]; at = [14, 3, 2]";
    let with_arm = Run::scene([15, 4], "", &[&objects[..], &[arm]].concat(), &[FALL, "record end"]);
    assert!(with_arm.file("end.depth.npy") == run.file("end.depth.npy"));
}

#[test]
fn snow_banks_against_walls_and_kerbs_most_in_corners_and_rounds_off_at_drops() {
    let objects = [
        "name = 'north'; size = [4, 2, 0.4]; at = [2, 0, 0.2]",
        "name = 'west'; size = [0.4, 2, 4]; at = [0.2, 0, 2]",
        "name = 'pavement'; kind = 'walkable'; size = [2, 0.14, 4]; at = [6, 0, 2]",
    ];
    let mass = Run::scene([7, 4], "", &objects, &[FALL, "record end"]).at("end.mass");
    let [corner, wall, kerb, open, brink] =
        [(0.45, 0.45), (2.0, 0.45), (4.95, 2.0), (2.0, 2.0), (5.05, 2.0)].map(|(x, z)| mass(x, z));
    assert!(corner > wall + 0.5, "{corner} {wall} {kerb} {brink}");
    assert!(wall > kerb, "{corner} {wall} {kerb} {brink}");
    assert!(kerb > 11.0, "{corner} {wall} {kerb} {brink}");
    assert_eq!(open, 10.0, "{corner} {wall} {kerb} {brink}");
    assert!(brink < 8.5, "{corner} {wall} {kerb} {brink}");
    assert_eq!(mass(6.95, 3.95), 10.0, "the border is neither wall nor drop");
}

#[test]
fn nothing_passes_through_a_wall() {
    // The fence is thinner than a cell, and the roof ends on it.
    let objects =
        ["name = 'fence'; size = [0.04, 2, 4]; at = [2, 0, 1]", "name = 'roof'; size = [2, 0.1, 4]; at = [3, 2, 1]"];
    let steps = [
        "do = 'brush'; at = [1.6, 1]; radius = 0.38; amount = 0.4",
        "record before",
        "hours = 48; air = -8; tick = 3600",
        "record after",
        FALL,
        "record end",
    ];
    let run = Run::scene([4, 2], "depth = 0.05", &objects, &steps);
    let [before, after, end] = ["before.mass", "after.mass", "end.mass"].map(|map| run.at(map));
    assert!(after(1.6, 1.0) < before(1.6, 1.0) - 1.0, "it settles outward");
    assert!(after(1.95, 1.0) > before(1.95, 1.0) + 0.1, "it settles outward");
    assert_eq!(end(2.05, 1.0), 5.0);
    assert!(end(1.95, 0.2) > 15.0);
    assert_eq!(run.kg("after", "lying"), run.kg("before", "lying"));
}

#[test]
fn a_car_leaves_its_bare_patch_and_a_later_one_the_old_snow() {
    let cars = [
        "name = 'early'; size = [2, 1.2, 2]; at = [2, 0.25, 2]",
        "name = 'late'; size = [2, 1.2, 2]; at = [6, 0.25, 2]; later = true",
    ];
    let drive_off = "do = 'move'; name = 'early'; at = [2, 0.25, -3]; speed = 100";
    let steps = [
        FALL,
        drive_off,
        "do = 'remove'; name = 'early'",
        "do = 'place'; name = 'late'",
        "record swapped",
        FALL,
        "record end",
    ];
    let run = Run::scene([8, 4], "", &cars, &steps);
    assert_eq!([2.0, 6.0].map(|x| run.at("swapped.mass")(x, 2.0)), [0.0, 10.0]);
    assert_eq!([2.0, 6.0].map(|x| run.at("end.mass")(x, 2.0)), [10.0, 10.0]);
    assert!(run.record("end")["caps"]["early"].is_null());
    assert_eq!(run.cap("swapped", "late", "thickest_m"), 0.0);
    assert_near(run.cap("end", "late", "thickest_m"), 0.1, 0.002);
}

#[test]
fn a_lee_gets_more_of_the_fall_and_open_ground_no_less_and_the_sides_swap_with_the_wind() {
    let blown = |speed: f32| {
        let steps = [&format!("{FALL}; wind = [{speed}, 0]")[..], "record end"];
        Run::scene([24, 10], "drifting = false", &[HOUSE], &steps).at("end.mass")
    };
    let sides = |mass: &dyn Fn(f32, f32) -> f32| [[9.5, 11.0], [13.0, 14.5]].map(|x| mean(&mass, x, [2.0, 8.0]));
    let [calm, breeze, gale, reversed] = [0.0, 5.0, 12.0, -5.0].map(blown);
    let [[_, calm_lee], [windward, lee], [_, gale_lee], [west, east]] =
        [&calm, &breeze, &gale, &reversed].map(|mass| sides(mass));
    assert!(gale_lee > lee, "{lee} {windward}");
    assert!(lee > calm_lee, "{lee} {windward}");
    assert!(lee > windward * 1.2, "{lee} {windward}");
    assert!(west > east * 1.2, "{lee} {windward}");
    assert_eq!([calm, breeze, gale].map(|mass| mean(&mass, [0.0, 8.0], [0.0, 10.0])), [10.0; 3]);
}

#[test]
fn a_lee_gets_less_rain() {
    let rain = "hours = 2; air = 6; precipitation = 2; wind = [6, 0]";
    let water = Run::scene([24, 10], "", &[HOUSE], &[rain, "record end"]).at("end.water");
    assert!(water(13.6, 5.0) < water(10.4, 5.0) * 0.7);
    assert!(water(18.0, 5.0) == water(10.4, 5.0));
}

#[test]
fn the_factors_of_a_spot_multiply_to_the_snow_it_gets() {
    let fixtures = vec![
        solid([1.0, 0.0, 1.0], [2.0, 1.5, 3.0]),
        solid([2.0, 2.0, 1.0], [2.8, 2.1, 2.0]),
        Fixture::new(&block([4.0, 0.0, 0.0], [5.0, 0.2, 4.0]), Role::Walkable),
        Fixture::new(&block([3.0, 0.0, 3.0], [3.4, 0.01, 3.4]), Role::Warm),
    ];
    let mut field = Field::new(&lying([5.0, 4.0], 0.1, 0.0), fixtures);
    let mut weather = Weather::new(-5.0, 0.0);
    weather.wind = vec2(4.0, 1.0);
    field.snow.weather(&weather, 0.0).unwrap();
    field.snow.fall(10.0).unwrap();
    let mut varied = [false; 6];
    for (at, depth) in field.settled() {
        let why = field.snow.explain(at).unwrap();
        let factors = [why.shelter, why.warmth, why.bank, why.ridge, why.rounding, why.wind];
        assert_near(factors.iter().product::<f32>(), why.share.into(), 1e-3);
        assert_near(depth * 10.0, why.share.into(), 1e-3);
        varied = std::array::from_fn(|index| varied[index] || factors[index] != 1.0);
    }
    assert_eq!(varied, [true; 6]);
    assert_near(field.snow.explain(vec2(4.25, 2.0)).unwrap().edge_m, 0.25, 0.01);
    assert!(field.snow.explain(Vec2::NEG_ONE).is_none());
}
