//! Files that users keep. Those in `tests/stored/` are never rewritten: every later Firn must open them.

use std::fs;

use firn_engine::snow::{Fixture, Role, Snow};
use firn_engine::weather::{Sun, Weather};
use glam::vec2;
use hohohunt_event::Address;
use hohohunt_event::brand::{Brand, Text};
use hohohunt_event::records::Records;

use crate::rig::{Field, assert_near, block, edge, frame, in_repo, refuses};
use crate::run::Run;

#[test]
fn a_version_1_snow_file_and_fixture_open_whole() {
    let sign = Fixture::from_bytes(&fs::read(in_repo("tests/stored/v1.fixture")).unwrap()).unwrap();
    let mut frame = frame();
    let mut snow = Snow::load(&mut frame, in_repo("tests/stored/v1.snow"), vec![sign]).unwrap();
    let ledger = snow.ledger();
    assert!(ledger.balanced);
    assert!(ledger.melted_kg > 0.0);
    assert!(snow.cells() == (20, 10).into());
    assert_near(ledger.start_kg, 40.0, 1e-9);
    assert_near(ledger.fallen_kg, 2.0, 1e-9);
    assert_near(ledger.carried_kg, 4.2, 1e-9);
    assert_eq!(snow.depth_at(vec2(0.75, 0.45)), Some(0.0));
    assert_near(snow.depth_at(vec2(1.55, 0.45)).unwrap(), 0.2075, 0.001);

    // It was saved two minutes into a heavy fall.
    let cap = snow.caps(&mut frame).unwrap()[0].unwrap();
    assert_near(snow.ledger().fallen_kg, 4.0, 1e-3);
    assert_near(cap.area_m2, 0.48, 1e-4);
    assert_near(cap.thickest_m, 0.2175, 0.001);
    assert_near(cap.longest_icicle_m, 0.0037, 1e-4);
    assert!(snow.survey(&mut frame, Sun::new(0.0, 0.0)).unwrap().ground_c[4 * 20 + 7] < -0.001);
    assert!(snow.weather(&Weather::new(0.0, 0.0), 1.0).is_ok());
}

#[test]
fn a_version_2_snow_file_opens_whole() {
    let sign = Fixture::from_bytes(&fs::read(in_repo("tests/stored/v1.fixture")).unwrap()).unwrap();
    let mut frame = frame();
    let mut snow = Snow::load(&mut frame, in_repo("tests/stored/v2.snow"), vec![sign]).unwrap();
    let ledger = snow.ledger();
    assert!(ledger.balanced);
    assert_near(ledger.start_kg, 40.0, 1e-9);
    assert_near(ledger.fallen_kg, 4.0, 1e-3);
    assert_near(ledger.carried_kg, 4.2, 1e-9);
    assert_near(snow.depth_at(vec2(1.55, 0.45)).unwrap(), 0.2175, 0.001);

    // It was saved two minutes into a heavy fall at 2 °C, of which half was snow.
    let cap = snow.caps(&mut frame).unwrap()[0].unwrap();
    assert_near(snow.ledger().fallen_kg, 6.0, 1e-3);
    assert_near(cap.thickest_m, 0.2275, 0.001);
    assert_near(cap.longest_icicle_m, 0.0035, 2e-4);
}

#[test]
fn a_version_3_snow_file_and_a_version_2_fixture_open_whole() {
    let fence = Fixture::from_bytes(&fs::read(in_repo("tests/stored/v2.fixture")).unwrap()).unwrap();
    let mut frame = frame();
    let mut snow = Snow::load(&mut frame, in_repo("tests/stored/v3.snow"), vec![fence]).unwrap();
    let ledger = snow.ledger();
    assert!(ledger.balanced);
    assert_near(ledger.blown_in_kg, 38.8409, 1e-4);
    assert_near(ledger.lying_kg, 109.1304, 1e-4);
    assert_near(snow.depth_at(vec2(3.0, 0.2)).unwrap(), 0.2888, 1e-4);
    assert_near(snow.caps(&mut frame).unwrap()[0].unwrap().cornice_m, 0.031, 0.003);

    // It was saved in a gale, with new snow on a crust. A solid fence would not drift so far.
    let mut gale = Weather::new(-10.0, 0.0);
    gale.wind = vec2(12.0, 0.0);
    snow.weather(&gale, 7200.0).unwrap();
    snow.settle(&mut frame).unwrap();
    assert_near(snow.ledger().blown_in_kg, 196.8, 0.1);
    assert_near(snow.depth_at(vec2(7.0, 0.2)).unwrap(), 0.4, 1e-3);
}

#[test]
fn a_version_4_snow_file_and_a_version_3_fixture_open_whole() {
    let roof = Fixture::from_bytes(&fs::read(in_repo("tests/stored/v3.fixture")).unwrap()).unwrap();
    let mut frame = frame();
    let mut snow = Snow::load(&mut frame, in_repo("tests/stored/v4.snow"), vec![roof]).unwrap();
    let ledger = snow.ledger();
    assert!(ledger.balanced);
    assert_near(ledger.onto_caps_kg, 2.0, 1e-5);
    assert_near(ledger.caps.fallen_kg, 8.66, 0.01);
    assert_near(ledger.caps.lying_kg, 25.98, 0.01);

    // The roof is slippery.
    snow.weather(&Weather::new(5.0, 0.0), 1800.0).unwrap();
    assert_eq!(snow.caps(&mut frame).unwrap()[0].unwrap().kg, 0.0);

    // The file knows the cap's mass even without its fixture.
    let mut snow = Snow::load(&mut frame, in_repo("tests/stored/v4.snow"), Vec::new()).unwrap();
    snow.settle(&mut frame).unwrap();
    assert_near(snow.ledger().from_caps_kg, 27.98, 0.01);
}

#[test]
fn version_1_of_an_events_files_open_whole() {
    let records = Records::read(&in_repo("tests/stored/v1.records.jsonl")).unwrap();
    let tickets: Vec<_> = records.rounds.iter().map(|played| &*played.round.ticket).collect();
    assert!(tickets == ["KTM-2", "KTM-1"]);
    assert_eq!(records.next_day(), 4);
    assert_eq!(records.damaged_lines, 0);
    let brand = Brand::read(&in_repo("tests/stored/v1.brand.toml")).unwrap();
    assert_eq!(brand.title, "Winterfest");
    assert_eq!(brand.round.seconds, 75.0);
    assert_eq!(brand.wrappings.len(), 1);
    assert_eq!(brand.texts.say(Text::Progress, &[("found", &1), ("total", &7)]), "1 / 7");
    assert!(Address::read(&in_repo("tests/stored/v1.board.toml")).unwrap().to_toml().contains("192.0.2.1:8024"));
}

#[test]
fn a_version_1_scene_plays_and_a_newer_one_is_refused() {
    let stored = fs::read_to_string(in_repo("tests/stored/v1.scene.toml")).unwrap();
    let run = Run::of(&stored);
    assert_near(run.kg("end", "carried"), 2.0, 1e-6);
    assert_near(run.cap("end", "shelf", "area_m2"), 0.2, 1e-4);
    refuses(&mut Run::prepare(&stored.replace("version = 1", "version = 2\nnew = true")).1, &["version 2"]);
}

#[test]
fn a_stored_fixture_comes_back_the_same_and_a_damaged_one_is_refused() {
    let bytes = Fixture::new(&block([1.0, 2.0, 0.2], [3.8, 2.1, 0.8]), Role::Solid).heated().to_bytes().unwrap();
    assert_eq!(Fixture::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes);
    assert!((0..bytes.len()).all(|len| Fixture::from_bytes(&bytes[..len]).is_err()));
    let newer = [&bytes[..8], &[4], &bytes[9..]].concat();
    assert!(Fixture::from_bytes(&newer).is_err_and(|error| error.to_string().contains("version 4")));
}

#[test]
fn a_damaged_or_newer_snow_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut field = Field::open([2.0, 1.0], 0.1, 0.2);
    let path = folder.path().join("a.snow");
    let blade = field.snow.add_carrier(1.0).unwrap();
    field.snow.fall(1.0).unwrap();
    field.settled();
    field.snow.sweep(blade, edge(0.5, 0.0, 0.5, 0.4), edge(1.0, 0.0, 0.5, 0.4)).unwrap();
    field.snow.save(&mut field.frame, &path).unwrap();
    assert_eq!(Snow::load(&mut field.frame, &path, Vec::new()).unwrap().load_of(blade), field.snow.load_of(blade));

    let good = fs::read(&path).unwrap();
    let with = |index: usize, byte: u8| [&good[..index], &[byte], &good[index + 1..]].concat();
    let cut_short = (0..good.len()).map(|len| (good[..len].to_vec(), "a.snow"));
    for (bytes, cause) in cut_short.chain([
        (with(8, 99), "version 99"),
        (with(40, !good[40]), "damaged"),
        (with(0, 0), "not a snow file"),
    ]) {
        fs::write(&path, &bytes).unwrap();
        let message = Snow::load(&mut field.frame, &path, Vec::new()).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(fs::read(&path).unwrap() == bytes, "{message}");
    }
}
