//! Worlds, cities and replays that earlier releases wrote. Each figure is what the release that
//! wrote the file read back from it.

use std::fs;
use std::path::Path;

use firn_engine::snow::Carrier;
use firn_engine::world::{Save, World};
use game_fiefdom::life::Orders;
use game_fiefdom::presets::{Air, Preset};
use glam::{Vec2, vec2};
use serde_json::Value;

use crate::city::{Sandbox, TICK};
use crate::game::fiefdom;
use crate::rig::{assert_near, frame, in_repo, refuses, succeeds};
use crate::world::{AWAY, HOME, restored_suburb};

/// Checks a stored suburb. Its home chunk has a rut, a cleared patch and a heap. It was spilled before a storm and an
/// hour's thaw.
fn check_suburb(path: &Path) -> World {
    let save = Save::read(path).unwrap();
    assert_eq!(save.notes(), "a heap, a rut and a cleared patch");
    let mut frame = frame();
    let mut world = restored_suburb(&mut frame, save);
    assert_eq!(world.census().spilled, 1);
    assert_eq!(world.census().logged_steps, 62);
    assert_near(world.coat().depth_m, 0.226_479, 1e-6);

    world.settle(&mut frame, HOME).unwrap();
    for (at, depth_m) in [
        (vec2(16.0, 8.0), 0.2053),
        (vec2(16.0, 5.0), 0.0852),
        (vec2(10.0, 10.0), 0.0094),
        (vec2(24.0, 10.0), 0.6908),
        (vec2(14.0, 19.5), 0.0),
    ] {
        assert_near(world.snow.depth_at(at).unwrap(), depth_m, 0.002);
    }
    // These figures are the first release's. The weather that the chunk has yet to take now favours a lee less.
    assert_near(world.snow.depth_at(vec2(21.0, 23.5)).unwrap(), 0.2273, 0.016);
    let ledger = world.snow.ledger();
    assert!(ledger.balanced);
    // Its chunk booked 160 kg as taken and 120 kg as poured, which in one ledger is just the load.
    assert_eq!([ledger.added_kg, ledger.lost_kg], [0.0; 2]);
    assert_near(ledger.carried_kg, 40.0, 1e-9);
    assert_near(ledger.fallen_kg, 21_564.9, 100.0);
    assert_near(ledger.melted_kg, 518.0, 15.0);
    let scoop: Carrier = serde_json::from_str("0").unwrap();
    assert_near(world.snow.load_of(scoop).kg, 40.0, 1e-9);

    // The weather since it was spilled brought only 3 cm, so the rest of the cap came from the file.
    let cap = world.snow.caps(&mut frame).unwrap()[0].unwrap();
    assert_near(cap.thickest_m, 0.22, 0.015);

    // A chunk that was never seen has nothing but the log to go by.
    world.settle(&mut frame, AWAY).unwrap();
    assert_near(world.snow.depth_at(vec2(336.0, 8.0)).unwrap(), 0.2087, 0.005);
    assert_near(world.snow.depth_at(vec2(341.0, 23.5)).unwrap(), 0.2273, 0.016);
    world
}

#[test]
fn a_version_1_world_opens_whole_and_loses_nothing_when_written_again() {
    let stored = in_repo("tests/stored/v1.world");
    let folder = tempfile::tempdir().unwrap();
    let rewritten = folder.path().join("rewritten.world");
    Save::read(&stored).unwrap().write(&rewritten).unwrap();
    let [first, second] = [stored, rewritten].map(|path| check_suburb(&path).snow.depth_map());
    assert!(first == second);
}

#[test]
fn a_version_2_world_opens_whole() {
    check_suburb(&in_repo("tests/stored/v2.world"));
}

/// Checks a stored city. In it, the player ploughed a street and rolled a ball, and then waited 300 m away through two
/// hours of snow.
fn check_city(sandbox: &mut Sandbox, name: &str) {
    sandbox.game.load(&mut sandbox.frame, &in_repo(name)).unwrap();
    assert_eq!(sandbox.game.city.plan().name, "city-7");
    assert_eq!(sandbox.game.life.player.spot(), vec2(300.0, -6.0));
    assert_eq!(sandbox.game.sky.held, Some(Air::falling(-5.0, 2.0, vec2(3.0, 1.0))));
    assert_near(sandbox.game.sky.seconds(), 2_382_826.0, 0.01);
    assert_eq!(sandbox.game.world.census().spilled, 2);

    sandbox.travel(vec2(12.0, 6.0), Vec2::X);
    sandbox.play(Orders::default(), TICK);
    for (at, depth_m) in [
        (vec2(8.05, -1.55), 0.2521),
        (vec2(8.05, -3.05), 0.0416),
        (vec2(8.05, -5.55), 0.6592),
        (vec2(15.0, 12.6), 0.1151),
        (vec2(15.0, 14.0), 0.2505),
    ] {
        // The first release spread the last two hours' 4 cm in a pattern, which is gone.
        assert_near(sandbox.game.world.snow.depth_at(at).unwrap(), depth_m, 0.008);
    }
    let ledger = sandbox.game.world.snow.ledger();
    assert!(ledger.balanced);
    assert_eq!([ledger.added_kg, ledger.lost_kg], [0.0; 2]);
    assert_near(ledger.carried_kg, 110.037_768_55, 1e-6);
    let caps = sandbox.game.world.snow.caps(&mut sandbox.frame).unwrap();
    assert!(caps.iter().flatten().any(|cap| cap.thickest_m > 0.2), "the caps came from the file: {caps:?}");
    assert!(caps.iter().flatten().any(|cap| cap.longest_icicle_m > 0.05), "and so did the icicles: {caps:?}");
    assert_near(sandbox.game.life.sandbox.snowmen.radii_m().next().unwrap(), 0.239_442, 1e-5);
    let ploughs: Vec<_> = sandbox.game.life.streets.cars_left_about().map(|car| car.body.place().0).collect();
    assert_eq!(ploughs, [vec2(5.344_706, -3.300_000_2)]);
}

#[test]
fn cities_of_each_version_open_whole_with_the_chunks_that_lag_behind_the_weather() {
    let mut sandbox = Sandbox::small(Preset::FrostyNight, 12.0);
    check_city(&mut sandbox, "tests/stored/v1.spilled.save");
    check_city(&mut sandbox, "tests/stored/v2.spilled.save");

    sandbox.game.load(&mut sandbox.frame, &in_repo("tests/stored/v1.save")).unwrap();
    assert!(sandbox.game.world.snow.depth_at(vec2(7.0, -3.3)).unwrap() < 0.01);
    assert!(sandbox.game.world.snow.depth_at(vec2(7.0, -6.9)).unwrap() > 0.08);
    assert!(sandbox.game.life.player.car().is_some());
}

#[test]
fn a_version_1_save_of_a_map_is_found_by_that_map() {
    let data = tempfile::tempdir().unwrap();
    let old = data.path().join("saves/map-0000053b7b9c7736-auto.save");
    fs::create_dir(data.path().join("saves")).unwrap();
    fs::copy(in_repo("tests/stored/v1.map.save"), &old).unwrap();
    refuses(fiefdom("--headless --load").arg(&old), &["--map"]);

    let mut game =
        fiefdom("--headless --size 16x9 --frames 0 --autosave 9 --continue --map tests/stored/v1.map.osm --data");
    let warnings = succeeds(game.arg(data.path())).1;
    assert!(!warnings.contains("save"), "{warnings}");
    let [new, old] = [0, 1].map(|index| crate::saves::listed(data.path())[index].notes.parse::<Value>().unwrap());
    assert_eq!([&old["fiefdom"], &new["fiefdom"]], [1, 3]);
    assert_eq!([&new["sky"], &new["life"]["spot"]], [&old["sky"], &old["life"]["spot"]]);
}

#[test]
fn replays_of_each_version_give_the_same_input_on_the_same_city() {
    let folder = tempfile::tempdir().unwrap();
    let again = folder.path().join("again.replay");
    let lines_of = |path: &Path| {
        fs::read_to_string(path).unwrap().lines().map(|line| line.parse().unwrap()).collect::<Vec<Value>>()
    };
    for (name, preset) in [("tests/stored/v1.replay", "Dusk"), ("tests/stored/v2.replay", "FirstFlakes")] {
        succeeds(fiefdom(&format!("--headless --size 16x9 --replay {name} --record")).arg(&again));
        let stored = lines_of(&in_repo(name));
        let played = lines_of(&again);
        assert_eq!(played[0]["seed"], 5);
        assert_eq!(played[0]["setup"]["preset"].as_str().unwrap_or("Dusk"), preset);
        assert_eq!(played[1..], stored[1..]);
    }
}
