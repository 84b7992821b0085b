//! A sponsor's logo in the yard.

use std::fs;

use firn_engine::Picture;
use glam::{IVec2, UVec2};

use crate::game::shot;
use crate::hohohunt::hohohunt;
use crate::rig::{in_repo, refuses};

const INK: [u8; 4] = [230, 0, 200, 255];

/// The least and greatest corner of each patch of the ink, from the left.
fn patches(picture: &Picture) -> Vec<[IVec2; 2]> {
    let across = picture.size().x as i32;
    let is_ink = |pixel: &[u8; 4]| pixel.iter().zip(INK).all(|(got, wanted)| got.abs_diff(wanted) <= 1);
    let mut patches: Vec<[IVec2; 2]> = Vec::new();
    let mut points: Vec<_> = (0..)
        .zip(picture.pixels())
        .filter(|point| is_ink(point.1))
        .map(|(nth, _)| IVec2::new(nth % across, nth / across))
        .collect();
    points.sort_by_key(|at| at.x);
    for at in points {
        match patches.iter_mut().find(|[min, max]| at.cmpge(*min - 12).all() && at.cmple(*max + 12).all()) {
            Some([min, max]) => (*min, *max) = (min.min(at), max.max(at)),
            None => patches.push([at; 2]),
        }
    }
    patches
}

#[test]
fn the_logo_keeps_its_colour_and_aspect_on_the_banner_blade_gifts_and_results() {
    let data = tempfile::tempdir().unwrap();
    Picture::from_fn(UVec2::new(300, 200), |_| INK).save(data.path().join("logo.png")).unwrap();
    fs::write(data.path().join("brand.toml"), "logo = 'logo.png'\nround.seconds = 5\ncolours.behind_logo = '#e600c8'")
        .unwrap();
    let picture = shot(hohohunt("--bot --size 960x540 --brand", data.path()).arg(data.path())).0;
    picture.save(crate::rig::built("brand.png")).unwrap();
    let [banner, gift, results, blade] = patches(&picture)[..] else { panic!("{:?}", patches(&picture)) };
    assert!(gift[1].y < banner[0].y && blade[0].y > results[1].y);
    // The margin makes the plate 356 by 256, and perspective widens it by a tenth. Its room is 2.6 to 1.
    let size = (results[1] - results[0]).as_vec2();
    assert!((size.x / size.y / (356.0 / 256.0) - 1.0).abs() < 0.15, "{size}");
}

#[test]
fn the_example_brand_sets_the_rules_and_a_bad_one_is_refused() {
    let data = tempfile::tempdir().unwrap();
    let mut game = hohohunt("--headless --bot --frames 2 --brand", data.path());
    assert_eq!(crate::hohohunt::result(game.arg(in_repo("game_hohohunt/example-brand")))["gifts_total"], 7);
    refuses(hohohunt("--headless --brand", data.path()).arg(data.path()), &["brand.toml"]);
    refuses(&mut hohohunt("--headless --board https://127.0.0.1 --token T", data.path()), &["--board", "http://"]);
    refuses(&mut hohohunt("--headless --board 127.0.0.1:1", data.path()), &["--token"]);
}
