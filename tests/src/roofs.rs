//! Snow that comes onto caps and off them, and its mass.

use std::fs;

use firn_engine::math::Pose;
use firn_engine::snow::{Coat, Snow};
use firn_engine::weather::Weather;
use game_fiefdom::life::Orders;
use game_fiefdom::presets::Preset;
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::city::{Sandbox, TICK};
use crate::rig::{Field, assert_near, edge, frame, in_repo, lying, solid};
use crate::run::Run;
use crate::world::{AWAY, HOME, suburb};

const TABLE: &str = "name = 'table'; size = [2, 0.1, 1]; at = [3, 1, 3]";
const FALL: &str = "hours = 4; air = -5; precipitation = 5; tick = 3600";

fn moved_kg(run: &Run, record: &str, term: &str) -> f64 {
    run.record(record)["moved_kg"][term].as_f64().unwrap()
}

/// Returns the mass that the ground has gained between two records, and the middle of that.
fn gain(run: &Run, before: &str, after: &str) -> (f32, Vec2) {
    let [before, after] = [before, after].map(|record| run.map(&format!("{record}.mass")));
    let cells = (0..after.len()).flat_map(|z| (0..after[0].len()).map(move |x| (x, z)));
    let gains: Vec<_> = cells.map(|(x, z)| ((after[z][x] - before[z][x]) * 0.01, vec2(x as f32, z as f32))).collect();
    let kg: f32 = gains.iter().map(|gain| gain.0).sum();
    (kg, (gains.iter().map(|&(kg, at)| at * kg).sum::<Vec2>() / kg + 0.5) * 0.1)
}

#[test]
fn a_cap_has_the_mass_that_fell_on_it_and_drops_all_of_it_when_its_object_goes() {
    let run = Run::scene([6, 6], "", &[TABLE], &[FALL, "record a", "do = 'remove'; name = 'table'", "record b"]);
    assert_near(run.cap("a", "table", "kg"), 40.0, 0.01);
    assert_near(moved_kg(&run, "b", "from_caps"), run.cap("a", "table", "kg"), 1e-6);
    assert_eq!(run.kg("b", "added"), moved_kg(&run, "b", "from_caps"));
    let (kg, middle) = gain(&run, "a", "b");
    assert_near(kg, 40.0, 0.01);
    assert!(middle.distance(vec2(3.0, 3.0)) < 0.05, "{middle}");
    assert_near(run.at("b.depth")(3.0, 3.0), 0.2, 0.08);
}

#[test]
fn a_fixture_that_has_changed_since_a_save_drops_its_snow() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.snow");
    let mut field = Field::new(&lying([6.0, 6.0], 0.1, 0.2), vec![solid([2.0, 0.0, 2.0], [4.0, 1.0, 4.0])]);
    field.snow.save(&mut field.frame, &path).unwrap();
    let before = field.snow.ledger();
    field.snow = Snow::load(&mut field.frame, &path, vec![solid([2.0, 0.0, 2.0], [3.0, 0.8, 4.0])]).unwrap();
    field.settled();
    let after = field.snow.ledger();
    assert_near(before.caps.lying_kg, 80.0, 1e-3);
    assert_near(after.lying_kg + after.caps.lying_kg, before.lying_kg + before.caps.lying_kg, 1e-6);
    assert_near(after.caps.lying_kg, 40.0, 8.0);
}

#[test]
fn a_load_that_is_thrown_onto_a_roof_lies_there_and_none_reaches_the_courtyard() {
    let wings = [
        "name = 'w'; size = [3, 2.5, 7]; at = [3.5, 0, 3.5]",
        "name = 'e'; size = [1, 2.5, 7]; at = [7.5, 0, 3.5]",
        "name = 'n'; size = [2, 2.5, 2.5]; at = [6, 0, 1.25]",
        "name = 's'; size = [2, 2.5, 2.5]; at = [6, 0, 5.75]",
    ];
    let steps = [
        "record a",
        "do = 'blade'; path = [[0.2, 0, 1], [1, 0, 1]]; width = 0.6; speed = 20",
        "do = 'throw'; from = [0.5, 1.5, 3.5]; velocity = [3, 6.5, 0]",
        "record b",
    ];
    let run = Run::scene([8, 7], "depth = 0.2", &wings, &steps);
    assert_near(moved_kg(&run, "b", "onto_caps"), 9.6, 1e-6);
    assert_eq!(run.kg("b", "lost"), moved_kg(&run, "b", "onto_caps"));
    assert_near(run.cap("b", "w", "kg") - run.cap("a", "w", "kg"), 9.6, 1e-3);
    assert!(run.cap("b", "w", "thickest_m") > 0.22);
    assert_eq!(run.at("b.depth")(5.1, 3.5), 0.2);
}

#[test]
fn what_a_crate_cannot_hold_runs_off_it() {
    let mut field = Field::new(&lying([6.0, 6.0], 0.1, 0.2), vec![solid([2.5, 0.0, 3.5], [3.5, 1.0, 4.5])]);
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.0, 0.0, 0.5, 1.0), edge(6.0, 0.0, 0.5, 1.0)).unwrap();
    let start_kg = field.snow.ledger().start_kg + field.snow.ledger().caps.lying_kg;
    for left in (1..=6).rev() {
        field.snow.spill(blade, 1.0 / left as f32, vec3(3.0, 2.0, 4.0), Vec3::ZERO).unwrap();
        for _ in 0..40 {
            field.tick();
            assert!(field.snow.ledger().balanced);
        }
    }
    let cap = field.snow.caps(&mut field.frame).unwrap()[0].unwrap();
    assert!((0.3..0.5).contains(&cap.thickest_m), "{cap:?}");
    assert!(field.depth(2.3, 4.0) > 0.25);
    assert_near(field.snow.ledger().lying_kg + cap.kg, start_kg, 1e-3);
}

#[test]
fn a_blade_sweeps_the_snow_that_it_passes_through_off_the_far_end() {
    let sweep = |path: &str, width: f32| {
        let blade = format!("do = 'blade'; path = {path}; width = {width}; speed = 4");
        Run::scene([6, 6], "depth = 0.2", &[TABLE], &["record a", &blade, "record b"])
    };
    let whole = sweep("[[1.5, 1.1, 3], [4.5, 1.1, 3]]", 1.2);
    assert_eq!(whole.cap("b", "table", "kg"), 0.0);
    let (kg, middle) = gain(&whole, "a", "b");
    assert_near(kg, 40.0, 0.01);
    assert!((4.0..4.8).contains(&middle.x), "{middle}");

    assert_near(sweep("[[1.5, 1.1, 3], [4.5, 1.1, 3]]", 0.3).cap("b", "table", "kg"), 28.0, 0.3);
    assert_near(sweep("[[1.5, 1.25, 3], [4.5, 1.25, 3]]", 1.2).cap("b", "table", "kg"), 30.0, 0.1);
    // One that stops halfway leaves its snow on the table, and one that passes under it takes none.
    assert_near(sweep("[[1.5, 1.1, 3], [2.5, 1.1, 3]]", 0.6).cap("b", "table", "kg"), 40.0, 0.01);
    assert_near(sweep("[[1.5, 0, 3], [4.5, 0, 3]]", 1.2).cap("b", "table", "kg"), 40.0, 0.01);
}

#[test]
fn a_slippery_roof_holds_in_a_sunny_frost_and_sheds_a_bank_in_a_thaw_at_any_tick() {
    let roofs = [
        "name = 'metal'; size = [4, 0.1, 3]; at = [3, 2.5, 2]; pitch = 25; slippery = true",
        "name = 'flat'; size = [1, 0.1, 1]; at = [7, 2.5, 1]; slippery = true",
        "name = 'felt'; size = [1, 0.1, 1]; at = [7, 2.5, 3]; pitch = 25",
    ];
    let [run, coarse] = [60, 3600].map(|tick| {
        let frost = "hours = 3; air = -1; cloud = 0; sun = [180, 40]; tick = 3600";
        let thaw = format!("hours = 1; air = 5; tick = {tick}");
        Run::scene([8, 6], "depth = 0.3", &roofs, &["record start", frost, "record frost", &thaw, "record thaw"])
    });
    assert!(run.cap("frost", "metal", "kg") > run.cap("start", "metal", "kg") * 0.98);
    assert!(run.cap("thaw", "metal", "kg") < run.cap("start", "metal", "kg") * 0.01);
    for roof in ["flat", "felt"] {
        assert!(run.cap("thaw", roof, "kg") > run.cap("start", roof, "kg") * 0.95);
    }
    assert_near(moved_kg(&run, "thaw", "from_caps"), run.cap("frost", "metal", "kg"), 5.0);
    // The eave is at z = 3.4.
    let depth = run.at("thaw.depth");
    assert!([1.5, 2.2, 3.0, 3.7, 4.5].iter().all(|&x| depth(x, 3.9) > 0.7), "{:?}", run.map("thaw.depth")[39]);
    assert!(depth(3.0, 5.8) < 0.31);
    assert!(run.map("thaw.mass") == coarse.map("thaw.mass"));
}

#[test]
fn the_manuals_roof_sheds() {
    let run = Run::of(&fs::read_to_string(in_repo("tests/scenes/shedding.toml")).unwrap());
    assert!(run.cap("thaw", "metal roof", "kg") < 5.0);
    assert!(run.cap("thaw", "felt roof", "kg") > 400.0);
}

#[test]
fn an_object_that_moves_takes_its_cap_its_shelter_and_its_shade_and_spills_when_tipped() {
    let noon = "hours = 0.1; air = -8; cloud = 0; sun = [180, 90]";
    let steps = [
        FALL,
        "record first",
        "do = 'move'; name = 'table'; at = [7, 1, 3]; yaw = 90; speed = 10",
        "do = 'reload'",
        noon,
        "record moved",
        FALL,
        "record snowed",
        "do = 'move'; name = 'table'; at = [7, 1, 3]; pitch = 45; speed = 5",
        "record tilted",
        "do = 'move'; name = 'table'; at = [7, 1, 3]; pitch = 100; speed = 5",
        "record tipped",
    ];
    let run = Run::scene([10, 6], "", &[TABLE], &steps);
    assert_eq!(run.cap("moved", "table", "kg"), run.cap("first", "table", "kg"));
    assert_eq!(moved_kg(&run, "moved", "from_caps"), 0.0);
    let sun = run.at("moved.sun");
    assert_eq!([sun(3.0, 3.0), sun(7.0, 3.8)], [1.0, 0.0]);
    let [moved, snowed] = [run.at("moved.mass"), run.at("snowed.mass")];
    assert_near(snowed(3.0, 3.0) - moved(3.0, 3.0), 20.0, 0.1);
    assert_near(snowed(7.0, 3.0) - moved(7.0, 3.0), 0.0, 0.5);

    assert_near(run.cap("tilted", "table", "kg"), 40.0, 1.0);
    assert_near(
        moved_kg(&run, "tipped", "from_caps") - moved_kg(&run, "tipped", "onto_caps"),
        run.cap("snowed", "table", "kg") - run.cap("tipped", "table", "kg"),
        1e-3,
    );
    assert!(run.cap("tipped", "table", "kg") < 0.5, "only a little lands on the edge that is now on top");
    // Its +z edge points east now.
    assert!(gain(&run, "snowed", "tilted").1.x > 7.4);
}

#[test]
fn a_cap_is_carried_from_page_to_page_and_the_caps_account_balances_as_pages_come_and_go() {
    let mut frame = frame();
    let mut world = suburb(&mut frame, 0, None);
    world.settle(&mut frame, HOME).unwrap();
    let table = solid([-1.0, 1.0, -0.5], [1.0, 1.1, 0.5]);
    let at = |x| table.posed(Pose { position: vec3(x, 0.0, 5.0), orientation: Quat::IDENTITY });
    let index = world.snow.add_fixture(&mut frame, at(30.0)).unwrap();
    world.snow.fall(10.0).unwrap();
    world.settle(&mut frame, vec2(32.0, 5.0)).unwrap();
    let before = world.snow.ledger();
    for x in [31.0, 33.0, 34.0] {
        world.snow.replace_fixture(&mut frame, index, at(x)).unwrap();
        world.tick(&mut frame, vec2(32.0, 5.0), TICK).unwrap();
    }
    world.settle(&mut frame, vec2(32.0, 5.0)).unwrap();
    assert_eq!(world.snow.ledger().caps, before.caps);
    world.snow.remove_fixture(&mut frame, index).unwrap();
    world.settle(&mut frame, vec2(32.0, 5.0)).unwrap();
    assert_near(world.snow.ledger().from_caps_kg, 20.0, 1e-3);
    assert!(world.snow.ledger().balanced);
    world.settle(&mut frame, AWAY).unwrap();
    assert!(world.snow.ledger().balanced);
}

#[test]
fn a_coat_takes_the_weather_and_is_booked() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.0);
    field.snow.coats_mut().add(7, 8.0, Coat::default());
    field.snow.weather(&Weather::new(-5.0, 5.0), 7200.0).unwrap();
    field.settled();
    assert_near(field.snow.ledger().caps.on_vehicles_kg, 80.0, 0.01);
    field.snow.coats_mut().wear_away(7, 0.05, 0.0);
    field.snow.weather(&Weather::new(6.0, 0.0), 7200.0).unwrap();
    field.settled();
    let caps = field.snow.ledger().caps;
    assert_near(caps.blown_off_kg, 40.0, 0.5);
    assert_near(caps.melted_kg, 8.0, 0.01);
}

#[test]
fn a_car_keeps_its_snow_when_it_is_taken_and_parked_again() {
    let mut sandbox = Sandbox::small(Preset::MorningAfter, 8.0);
    sandbox.travel(vec2(-15.5, -4.9), Vec2::Y);
    let door = Orders { door: true, ..Orders::default() };
    let mut after_door = || {
        sandbox.play(door, TICK);
        sandbox.play(Orders::default(), TICK);
        let ledger = sandbox.game.world.snow.ledger();
        assert!(ledger.balanced);
        assert_eq!(ledger.from_caps_kg, 0.0);
        ledger.caps
    };
    let [driven, parked] = [after_door(), after_door()];
    assert!(driven.on_vehicles_kg > 100.0, "{driven:?}");
    assert_eq!(parked.on_vehicles_kg, 0.0);
    assert_near(parked.lying_kg - driven.lying_kg, driven.on_vehicles_kg, 0.01);
}
