//! Saved games: nothing that a player does may lose their city.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use firn_engine::app::{Game, Tick};
use firn_engine::input::{Controls, Input, Key};
use firn_engine::world::{Save, SaveFolder, SaveKind, SaveSummary};
use game_fiefdom::life::Orders;
use game_fiefdom::presets::Preset;
use glam::{Vec2, vec2, vec3};
use serde_json::Value;

use crate::city::{Sandbox, TICK};
use crate::game::{fiefdom, shot};
use crate::rig::{FAKETIME, Running, assert_near, built, eventually, in_repo, refuses, succeeds};
use crate::world::chunk_depths;

/// In the square, where the snow is untrodden.
const PATCH: Vec2 = vec2(16.0, 14.0);

/// Lists the saves, newest first.
pub fn listed(data: &Path) -> Vec<SaveSummary> {
    SaveFolder::list(&data.join("saves"))
}

fn names(data: &Path) -> Vec<String> {
    let name = |save: &SaveSummary| save.path.strip_prefix(data.join("saves/city-0")).unwrap().display().to_string();
    listed(data).iter().map(name).collect()
}

fn newest_notes(data: &Path) -> Value {
    listed(data)[0].notes.parse().unwrap()
}

/// Returns a headless game that keeps its saves in `data`, and shares the other tests' baked chunks.
fn saving_in(data: &Path, flags: &str) -> Command {
    let mut game = fiefdom(&format!("--headless --size 16x9 {flags}"));
    game.env("XDG_DATA_HOME", data);
    game
}

/// Returns the data folder that [`saving_in`] leads to.
fn within(home: &Path) -> PathBuf {
    home.join("firn/fiefdom")
}

impl Sandbox {
    fn keeping_things_in(data: &Path) -> Self {
        let mut sandbox = Self::small(Preset::Dusk, 4.0);
        sandbox.game.keep_things_in(data);
        sandbox.game.saves.autosave_ticks = Some(1_000_000);
        sandbox.travel(PATCH + Vec2::Y * 2.0, Vec2::X);
        sandbox
    }

    /// Plays a tick with a key down, and waits for any save that it began.
    pub fn press(&mut self, key: Key, tick: u64) {
        let mut controls = Controls::default();
        controls.held.insert(key);
        self.give(Input::default().then(controls), tick);
    }

    fn give(&mut self, input: Input, tick: u64) {
        self.settle();
        self.game.tick(&mut self.frame, &Tick::new(tick, TICK, input)).unwrap();
        self.game.tend_save(&mut self.frame, true).unwrap();
        self.settle();
    }

    fn dig_patch(&mut self) {
        let scoop = self.game.world.snow.add_carrier(f32::INFINITY).unwrap();
        let edge = |east: f32| [-1.0, 1.0].map(|south| vec3(PATCH.x + east, 0.0, PATCH.y + south));
        self.game.world.snow.sweep(scoop, edge(-1.0), edge(1.0)).unwrap();
        self.settle();
    }

    fn has_patch(&self) -> bool {
        let depth_m = |at| self.game.world.snow.depth_at(at).unwrap();
        depth_m(PATCH) < 0.01 && depth_m(PATCH + Vec2::X * 2.0) > 0.05
    }
}

#[test]
fn a_save_brings_back_the_snow_and_the_car_and_a_damaged_one_is_refused() {
    let data = tempfile::tempdir().unwrap();
    let mut sandbox = Sandbox::small(Preset::Dusk, 14.0);
    sandbox.game.keep_things_in(data.path());
    sandbox.travel(vec2(12.5, -1.6), Vec2::NEG_Y);
    sandbox.play(Orders { door: true, ..Orders::default() }, TICK);
    sandbox.play(Orders { drive: Vec2::Y, ..Orders::default() }, 2.0);
    sandbox.settle();
    let good = sandbox.game.save(&mut sandbox.frame, SaveKind::Manual).unwrap();
    let depths = |sandbox: &Sandbox, at| chunk_depths(&sandbox.game.world, at);
    let car = |sandbox: &Sandbox| sandbox.game.life.player.car().unwrap().body.place();
    let ploughed = vec2(8.0, -3.0);
    let untouched = vec2(-1.0, 1.0);
    let before = (depths(&sandbox, ploughed), depths(&sandbox, untouched), car(&sandbox));

    sandbox.game.sky.choose(Preset::FrostyNight, &mut sandbox.game.world).unwrap();
    sandbox.play(Orders::default(), 0.2);
    sandbox.game.load(&mut sandbox.frame, &good).unwrap();
    assert!(depths(&sandbox, ploughed) == before.0, "the ploughed chunk is exactly as it was");
    assert!(depths(&sandbox, untouched).iter().zip(&before.1).all(|(a, b)| (a - b).abs() < 0.01));
    assert_eq!(car(&sandbox), before.2);
    assert_eq!(sandbox.game.sky.air().unwrap().celsius, -3.0);

    let bytes = fs::read(&good).unwrap();
    let damaged = data.path().join("damaged.save");
    let with = |index: usize, byte: u8| [&bytes[..index], &[byte], &bytes[index + 1..]].concat();
    let middle = bytes.len() / 2;
    for (bytes, cause) in [
        (bytes[..bytes.len() - 9].to_vec(), "damaged"),
        (with(middle, !bytes[middle]), "damaged"),
        (with(8, 9), "version 9"),
    ] {
        fs::write(&damaged, bytes).unwrap();
        let message = sandbox.game.load(&mut sandbox.frame, &damaged).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn games_keep_their_last_few_saves_and_never_replace_each_others() {
    let data = tempfile::tempdir().unwrap();
    let mut first = Sandbox::keeping_things_in(data.path());
    let mut second = Sandbox::keeping_things_in(data.path());
    first.dig_patch();
    first.press(Key::K, 0);
    fs::write(data.path().join("saves/city-0/game-1/auto-1.save"), "FIRNWRLD junk").unwrap();
    for _ in 0..4 {
        first.game.end(&mut first.frame).unwrap();
    }
    assert_eq!(names(data.path()), ["auto-2", "auto-4", "auto-3", "saved-1"].map(|name| format!("game-1/{name}.save")));
    let first_files = || {
        let paths = fs::read_dir(data.path().join("saves/city-0/game-1")).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (fs::read(&path).unwrap(), path)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = first_files();
    assert!(before.iter().any(|(bytes, _)| bytes == b"FIRNWRLD junk"));

    // L takes an autosave too. The first game is still running, so the second must not join its folder.
    assert!(!second.has_patch());
    second.press(Key::L, 0);
    assert!(second.has_patch());
    second.press(Key::K, 1);
    second.game.end(&mut second.frame).unwrap();
    assert_eq!(names(data.path())[..3], ["game-3/auto-1.save", "game-3/saved-1.save", "game-2/before-load-1.save"]);
    assert!(first_files() == before);

    // A game that carries on from its own newest save stays in its folder.
    second.press(Key::L, 2);
    second.game.end(&mut second.frame).unwrap();
    assert_eq!(names(data.path())[..2], ["game-3/auto-2.save", "game-3/before-load-1.save"]);
}

#[test]
fn a_preset_can_be_undone_by_l_and_the_panel_loads_saves_and_other_cities() {
    let data = tempfile::tempdir().unwrap();
    let mut sandbox = Sandbox::keeping_things_in(data.path());
    sandbox.dig_patch();
    sandbox.press(Key::Five, 0);
    sandbox.press(Key::Two, 1);
    assert!(!sandbox.has_patch());
    sandbox.press(Key::L, 2);
    assert!(sandbox.has_patch());
    assert_eq!(names(data.path()), ["game-2/before-load-1.save", "game-1/auto-1.save"]);

    sandbox.press(Key::Tab, 3);
    let mut input = Input::default();
    let mut click = |sandbox: &mut Sandbox, at: Vec2| {
        for is_down in [false, false, true, false, false, false] {
            let mut controls = Controls::default();
            controls.pointer = Some(at / 360.0);
            controls.held.extend(is_down.then_some(Key::Primary));
            input = input.then(controls);
            sandbox.give(input.clone(), 4);
        }
    };
    click(&mut sandbox, vec2(66.0, 11.0));
    sandbox.snapshot("saves");
    click(&mut sandbox, vec2(60.0, 43.0));
    assert_eq!(
        sandbox.game.sky.air().unwrap(),
        Preset::Blizzard.outlook().spells[0].air,
        "the first row is the blizzard that L left"
    );

    let mut click_on = |sandbox: &mut Sandbox, button: &str| {
        let (_, at) = sandbox.game.widgets.words().find(|(words, _)| *words == button).unwrap();
        click(sandbox, at * 360.0);
    };
    click_on(&mut sandbox, "Open");
    click_on(&mut sandbox, "Philadelphia");
    assert_eq!(sandbox.game.city.plan().name, "philadelphia", "the Open page goes there");
    click_on(&mut sandbox, "Invented city");
    assert_eq!(sandbox.game.sky.air().unwrap().celsius, -9.0, "the city that was left comes back in its blizzard");
}

#[test]
fn a_city_that_cannot_be_saved_is_wiped_only_at_the_second_asking() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("saves"), "in the way").unwrap();
    let mut sandbox = Sandbox::keeping_things_in(data.path());
    sandbox.dig_patch();
    sandbox.press(Key::Five, 0);
    assert!(sandbox.has_patch());
    sandbox.press(Key::Five, 1);
    assert!(!sandbox.has_patch());
    assert!(sandbox.game.end(&mut sandbox.frame).is_err());
}

#[test]
fn every_way_out_saves_and_continue_carries_on() {
    let home = tempfile::tempdir().unwrap();
    let data = within(home.path());
    let seconds = || newest_notes(&data)["sky"][0].as_f64().unwrap() % 86_400.0;
    // It ends in an error, long before its first autosave.
    let mut failing = saving_in(home.path(), "--preset first-flakes --frames 5 --autosave 120 --screenshot tests");
    refuses(&mut failing, &["tests", "not a file"]);
    assert_near(seconds(), Preset::FirstFlakes.outlook().hour * 3600.0 + 5.0, 0.01);

    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let before = seconds();
        let command = saving_in(home.path(), "--continue --frames 999999 --autosave 9999");
        // A shell starts its background jobs with Ctrl-C ignored, and these tests may be one.
        let mut game = Command::new("env");
        game.arg("--default-signal").arg(command.get_program()).args(command.get_args());
        game.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let mut game = Running::start(game.stderr(Stdio::piped()));
        let status = format!("/proc/{}/status", game.0.id());
        eventually(|| {
            let caught = fs::read_to_string(&status)
                .unwrap()
                .lines()
                .find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:\t")?, 16).ok());
            if caught.unwrap() & 0x4003 == 0x4003 { Ok(()) } else { Err("it is not playing yet") }
        });
        // With its terminal closed, it has nowhere to print.
        drop(game.0.stderr.take());
        let saved_at = listed(&data)[0].saved_at;
        succeeds(Command::new("kill").args(["-s", name, &game.0.id().to_string()]));
        assert_eq!(game.0.wait().unwrap().signal(), Some(number));
        assert!(listed(&data)[0].saved_at > saved_at, "{name}");
        assert!((before..before + 3600.0).contains(&seconds()), "{name}");
    }
    assert!(names(&data).iter().all(|name| name.starts_with("game-1/")));
}

#[test]
fn continue_passes_over_a_damaged_save_and_its_own_is_the_newest_though_the_clock_was_put_back() {
    let home = tempfile::tempdir().unwrap();
    let data = within(home.path());
    for preset in ["first-flakes", "frosty-night"] {
        succeeds(&mut saving_in(home.path(), &format!("--preset {preset} --frames 1 --autosave 9")));
    }
    // This byte is in the first part, so the save is still listed.
    let newest = listed(&data)[0].path.clone();
    let mut damaged = fs::read(&newest).unwrap();
    damaged[30] ^= 1;
    fs::write(&newest, &damaged).unwrap();

    let mut game = saving_in(home.path(), "--continue --frames 1 --autosave 9");
    game.env("LD_PRELOAD", FAKETIME).env("FAKETIME", "-1d").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    let said = succeeds(&mut game).1;
    assert!(said.contains("game-2/auto-1.save: it is damaged: a part has changed"), "{said}");
    assert!(!said.contains("cannot be preloaded"), "{said}");
    assert_eq!(names(&data), ["game-1/auto-2.save", "game-2/auto-1.save", "game-1/auto-1.save"]);
    assert!(fs::read(newest).unwrap() == damaged);
}

#[test]
fn a_save_and_a_replay_hold_their_map_and_their_weather() {
    let home = tempfile::tempdir().unwrap();
    let [map, weather, replay] = ["street.osm", "storm.csv", "a.replay"].map(|name| home.path().join(name));
    let street = fs::read_to_string(in_repo("tests/stored/v1.map.osm")).unwrap();
    fs::write(&map, &street).unwrap();
    let hours: String = (0..6).map(|hour| format!("2024-02-13T{hour:02}:00Z,-{},4\n", hour + 3)).collect();
    fs::write(&weather, format!("time,temperature_2m,precipitation\n{hours}")).unwrap();
    let mut game = fiefdom("--seed 9 --size 96x54 --frames 20 --from 2024-02-13T02:00:00Z");
    game.env("XDG_DATA_HOME", home.path()).arg("--map").arg(&map).arg("--weather").arg(&weather);
    let recorded = shot(game.arg("--record").arg(&replay)).0;
    let mut game = saving_in(home.path(), "--seed 9 --frames 1 --autosave 9 --from 2024-02-13T02:00:00Z --map");
    succeeds(game.arg(&map).arg("--weather").arg(&weather));
    let data = within(home.path());
    let first = newest_notes(&within(home.path()));

    fs::remove_file(&weather).unwrap();
    fs::remove_file(&map).unwrap();
    assert!(shot(fiefdom("--replay").arg(&replay)).0 == recorded);
    succeeds(saving_in(home.path(), "--frames 1 --autosave 9 --load").arg(&listed(&data)[0].path));
    fs::write(&map, street + "\n<!-- edited -->\n").unwrap();
    succeeds(saving_in(home.path(), "--frames 1 --autosave 9 --continue --map").arg(&map));
    let last = newest_notes(&data);
    assert!(first["weather_from"].is_object());
    assert_eq!([&last["city"], &last["weather_from"]], [&first["city"], &first["weather_from"]]);
    assert_near(last["sky"][0].as_f64().unwrap() - first["sky"][0].as_f64().unwrap(), 2.0, 0.01);
    let setup: Value = Save::read(&listed(&data)[0].path).unwrap().setup().parse().unwrap();
    assert_eq!(setup["seed"], 9);
}

#[test]
fn a_save_remembers_its_props_and_a_replay_refuses_others() {
    let home = tempfile::tempdir().unwrap();
    let [props, other, replay] = ["props", "other", "a.replay"].map(|name| home.path().join(name));
    // The model is life size for a bench, and is scaled up for a car.
    for (folder, name) in [(&props, "bench.gltf"), (&other, "car.gltf")] {
        fs::create_dir(folder).unwrap();
        fs::copy(in_repo("tests/scenes/roof.gltf"), folder.join(name)).unwrap();
    }
    succeeds(saving_in(home.path(), "--preset first-flakes --frames 1 --autosave 9 --props").arg(&props));
    let said = succeeds(saving_in(home.path(), "--frames 1 --continue --record").arg(&replay)).1;
    assert!(said.contains("placed 1 props"), "{said}");
    refuses(fiefdom("--headless --replay").arg(&replay).arg("--props").arg(&other), &["other props"]);
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let [replay, save, link] = ["a.replay", "a.save", "link.replay"].map(|name| folder.path().join(name));
    fs::copy(in_repo("tests/stored/v1.replay"), &replay).unwrap();
    fs::copy(in_repo("tests/stored/v1.save"), &save).unwrap();
    fs::hard_link(&replay, &link).unwrap();
    for output in [&replay, &link, &folder.path().join("./a.replay")] {
        refuses(fiefdom("--headless --replay").arg(&replay).arg("--record").arg(output), &["inputs"]);
    }
    for flag in ["--record", "--capture", "--screenshot", "--timelapse"] {
        refuses(fiefdom("--headless").arg(flag).arg(&save), &["a.save", "would be lost"]);
    }
    let new = folder.path().join("new");
    refuses(fiefdom("--headless --record").arg(&new).arg("--capture").arg(&new), &["two outputs"]);
    assert!(fs::read(replay).unwrap() == fs::read(in_repo("tests/stored/v1.replay")).unwrap());
    assert!(fs::read(save).unwrap() == fs::read(in_repo("tests/stored/v1.save")).unwrap());
}

#[test]
fn baked_chunks_go_to_the_cache_folder_and_are_kept_within_a_size() {
    let home = tempfile::tempdir().unwrap();
    let old_cache = within(home.path()).join("chunks/city-3");
    fs::create_dir_all(&old_cache).unwrap();
    fs::write(old_cache.join("0_0.chunk"), "baked by an earlier release").unwrap();
    succeeds(&mut saving_in(home.path(), "--preset first-flakes --frames 0"));
    assert!(!within(home.path()).join("chunks").exists());
    assert!(built("data/firn/fiefdom/chunks/city-0/-1_-1.chunk").exists());

    let paths =
        ["a/0.chunk", "a/notes.txt", "b/0.chunk", "b/1.chunk", "spared/0.chunk"].map(|name| home.path().join(name));
    for (days_old, path) in (1..).zip(paths.iter().rev()) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = fs::File::create(path).unwrap();
        file.set_len(1 << 20).unwrap();
        file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(86_400 * days_old)).unwrap();
    }
    firn_engine::world::prune_caches(home.path(), Some(&home.path().join("spared")), 2);
    assert_eq!(paths.map(|path| path.exists()), [false, true, true, true, true]);
}
