//! Saved games.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use firn_engine::snow::Trodden;
use firn_engine::world::Save;
use game_fiefdom::Slot;
use game_fiefdom::life::Orders;
use game_fiefdom::presets::Preset;
use glam::{Vec2, vec2};
use serde_json::Value;

use crate::city::{Sandbox, TICK};
use crate::game::fiefdom;
use crate::rig::{assert_near, in_repo, refuses};

#[test]
fn a_save_brings_back_the_snow_and_the_car_and_a_damaged_one_is_kept() {
    let (folder, mut sandbox) = (tempfile::tempdir().unwrap(), Sandbox::deserted(Preset::Dusk));
    let (damaged, good) = (folder.path().join("city-0.save"), folder.path().join("city-0.2.save"));
    fs::write(&damaged, "FIRNWRLD junk").unwrap();
    sandbox.game.saves.folder = Some(folder.path().into());
    sandbox.travel(vec2(12.5, -1.6), Vec2::NEG_Y);
    sandbox.play(Orders { door: true, ..Orders::default() }, TICK);
    sandbox.play(Orders { drive: Vec2::Y, ..Orders::default() }, 2.0);
    sandbox.game.save(&mut sandbox.frame, Slot::Own).unwrap();
    sandbox.game.finish_saving(true);
    let state = |sandbox: &Sandbox| {
        let depths = |at| sandbox.game.world.snow_at(at).unwrap().depth_map();
        (depths(vec2(8.0, -3.0)), depths(vec2(-9.0, 9.0)), sandbox.game.life.player.car().map(|car| car.body.place()))
    };
    let before = state(&sandbox);
    sandbox.game.sky.choose(Preset::FrostyNight, &mut sandbox.game.world).unwrap();
    sandbox.play(Orders::default(), 1.0);
    sandbox.game.load_slot(&mut sandbox.frame, Slot::Own);
    let after = state(&sandbox);
    assert!(after.0 == before.0, "the ploughed chunk is exactly as it was");
    assert!(after.1.iter().zip(&before.1).all(|(a, b)| (a - b).abs() < 0.01), "an untouched one has caught up");
    assert!(after.2 == before.2 && after.2.is_some() && sandbox.game.sky.air().unwrap().celsius == -3.0);
    assert!(fs::read(&damaged).unwrap() == b"FIRNWRLD junk" && good.exists());

    let mut bytes = fs::read(&good).unwrap();
    fs::write(&damaged, &bytes[..bytes.len() - 9]).unwrap();
    assert!(sandbox.game.load(&mut sandbox.frame, &damaged).unwrap_err().to_string().contains("damaged"));
    bytes[8] = 2;
    fs::write(&damaged, bytes).unwrap();
    assert!(sandbox.game.load(&mut sandbox.frame, &damaged).unwrap_err().to_string().contains("version 2"));
    refuses(fiefdom("--headless --seed 3 --load").arg(&good), &["city-0", "--seed"]);

    sandbox.game.load(&mut sandbox.frame, &in_repo("tests/stored/v1.save")).unwrap();
    let depth_m = |z| sandbox.game.world.depth_at(vec2(7.0, z)).unwrap();
    assert!(depth_m(-3.3) < 0.01 && depth_m(-6.9) > 0.08 && sandbox.game.life.player.car().is_some());
}

#[test]
fn leaving_autosaves_the_last_tick_even_if_the_screenshot_cannot_be_written() {
    let data = tempfile::tempdir().unwrap();
    let mut game = fiefdom("--headless --size 16x9 --frames 5 --autosave 0.04 --screenshot tests --data");
    refuses(game.arg(data.path()), &["tests", "not a file"]);
    let notes: Value = Save::read(data.path().join("saves/city-0-auto.save")).unwrap().notes().parse().unwrap();
    let opening_seconds = Preset::default().outlook().hour * 3600.0;
    assert_near(notes["sky"][0].as_f64().unwrap() % 86_400.0, opening_seconds + 5.0, 0.01);
}

#[test]
fn killing_the_game_while_it_saves_leaves_a_good_save() {
    let data = tempfile::tempdir().unwrap();
    let (save, mut dice) = (data.path().join("saves/city-0-auto.save"), fastrand::Rng::with_seed(1));
    let written = || fs::metadata(&save).and_then(|file| file.modified()).ok();
    for _ in 0..if std::env::var_os("FIRN_LONG").is_some() { 20 } else { 2 } {
        let (before, mut game) = (written(), fiefdom("--headless --size 16x9 --frames 999999 --autosave 0.02 --data"));
        let mut game = game.arg(data.path()).stderr(Stdio::null()).spawn().unwrap();
        while written() == before {
            assert!(game.try_wait().unwrap().is_none(), "the game ended by itself");
            std::thread::sleep(Duration::from_millis(20));
        }
        std::thread::sleep(Duration::from_millis(dice.u64(..600)));
        game.kill().unwrap();
        game.wait().unwrap();
        Save::read(&save).unwrap();
    }
}
