//! A sponsor's brand, as its files really come and as the yard shows it.

use std::fs;

use firn_engine::{Picture, lettering};
use glam::{IVec2, UVec2};
use hohohunt_event::brand::{Brand, Colour};

use crate::game::shot;
use crate::hohohunt::hohohunt;
use crate::pictures::pixel;
use crate::rig::{in_repo, refuses};

const INK: [u8; 4] = [230, 0, 200, 255];

/// Returns the least and greatest corner of each patch of the ink, from the left.
fn patches(picture: &Picture) -> Vec<[IVec2; 2]> {
    let across = picture.size().x as i32;
    let is_ink = |pixel: &[u8; 4]| pixel.iter().zip(INK).all(|(got, wanted)| got.abs_diff(wanted) <= 1);
    let mut patches: Vec<[IVec2; 2]> = Vec::new();
    let mut points: Vec<_> = (0..)
        .zip(picture.pixels())
        .filter(|point| is_ink(point.1))
        .map(|(index, _)| IVec2::new(index % across, index / across))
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
    let mut patches = patches(&picture);
    patches[1..].sort_by_key(|[min, _]| min.y);
    let [banner, gift, results, blade] = patches[..] else { panic!("{patches:?}") };
    assert!(gift[1].y < results[0].y && banner[1].x < results[0].x && blade[0].y > results[1].y, "{patches:?}");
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

pub fn case(name: &str) -> Result<Brand, String> {
    Brand::read(&in_repo(&format!("tests/cases/brand-{name}"))).map_err(|error| error.to_string())
}

/// Reads a brand that has one other file.
pub fn with_file(toml: &str, name: &str, bytes: impl AsRef<[u8]>) -> Result<Brand, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("brand.toml"), toml).unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    Brand::read(folder.path()).map_err(|error| error.to_string())
}

fn with_svg(toml: &str, shapes: &str) -> Result<Brand, String> {
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{shapes}</svg>");
    with_file(&format!("logo = 'logo.svg'\n{toml}"), "logo.svg", svg)
}

fn colour_at(logo: &Picture, shares: [f32; 2]) -> Colour {
    let [red, green, blue, _] = pixel(logo, (logo.size().as_vec2() * glam::Vec2::from(shares)).as_uvec2());
    Colour(u32::from_be_bytes([0, red, green, blue]))
}

#[test]
fn a_logo_is_upright_and_trimmed_whatever_its_format() {
    for name in ["exif-turned", "svg", "wide-padding"] {
        let logo = case(&format!("logo-{name}")).unwrap().logo.unwrap();
        assert!(logo.size().x > logo.size().y * 2, "{name}: {}", logo.size());
        let [red, green, _] = colour_at(&logo, [0.12, 0.3]).bytes();
        assert!(red > 200, "{name} has no red square at its top left");
        assert!(green < 40, "{name} has no red square at its top left");
    }
}

#[test]
fn a_logos_colour_profile_is_honoured() {
    // The file holds (200, 100, 20), under a profile whose red and blue have changed places.
    let shown = colour_at(&case("logo-profile").unwrap().logo.unwrap(), [0.5; 2]).bytes();
    assert!(shown.iter().zip([20, 100, 200]).all(|(got, wanted)| got.abs_diff(wanted) <= 2), "{shown:?}");
}

#[test]
fn a_logo_gets_a_backing_on_which_all_of_it_shows() {
    let white = case("logo-white-on-clear").unwrap().logo.unwrap();
    assert!(colour_at(&white, [0.12, 0.3]).contrast(colour_at(&white, [0.0; 2])) > 7.0);

    let disc = |x: u32, radius: u32, fill: &str| format!("<circle cx='{x}' cy='50' r='{radius}' fill='{fill}'/>");
    let backing = |shapes: String| colour_at(&with_svg("", &shapes).unwrap().logo.unwrap(), [0.0; 2]);
    assert_eq!(backing(disc(50, 40, "#c00") + &disc(50, 35, "#fff")), Colour::LIGHT);
    let between = backing(disc(25, 20, "#fff") + &disc(75, 20, "#141c20"));
    assert!(between.contrast(Colour::LIGHT).min(between.contrast(Colour::DARK)) > 3.0, "{between}");

    let refusal = with_svg("colours.behind_logo = '#fff'", &disc(50, 40, "#fff")).err().unwrap();
    assert!(refusal.contains("colours.behind_logo #ffffff"), "{refusal}");
}

#[test]
fn a_logo_that_would_be_drawn_wrong_is_refused_with_the_remedy() {
    for (brand, words) in [
        (with_svg("", "<rect width='9' height='9'/><text y='50'>Fjell</text>"), "convert the text to outlines"),
        (with_svg("", "<image href='mark.png' width='9' height='9'/>"), "embed"),
        (with_svg("", ""), "wholly clear"),
        (with_file("logo = 'logo.pdf'", "logo.pdf", "%PDF-1.7"), "PNG, JPEG, WebP or SVG"),
    ] {
        let refusal = brand.err().unwrap();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_picture_is_found_however_its_accent_is_stored() {
    let png = Picture::from_fn(UVec2::ONE, |_| INK).to_png().unwrap();
    let spellings = ["caf\u{e9}.png", "cafe\u{301}.png"];
    for (typed, stored) in spellings.into_iter().flat_map(|typed| spellings.map(|stored| (typed, stored))) {
        let brand = with_file(&format!("logo = '{typed}'"), stored, &png).unwrap();
        assert!(brand.files[spellings[0]].ends_with(stored));
    }
}

#[test]
fn words_can_be_read_on_any_background_or_their_colours_are_named() {
    let coloured = |keys: &str| with_file(&format!("[colours]\n{keys}"), "unused", "").map(|brand| brand.colours);
    let greys = (0..16).map(|level| coloured(&format!("background = '#{level:x}{level:x}{level:x}'")).unwrap());
    for colours in greys.chain([case("colours-unreadable").unwrap().colours, coloured("text = '#111'").unwrap()]) {
        for ink in [colours.text, colours.accent] {
            assert!(ink.contrast(colours.background) >= 3.0, "{ink} on {}", colours.background);
        }
    }
    let refusal = coloured("background = '#fff'\naccent = '#ffe'").err().unwrap();
    assert!(refusal.contains("colours.accent #ffffee cannot be read on colours.background #ffffff"), "{refusal}");
}

#[test]
fn the_night_does_not_dim_the_signs_behind_dark_words() {
    let data = tempfile::tempdir().unwrap();
    let mut game = hohohunt("--frames 2 --size 320x180 --brand", data.path());
    let picture = shot(game.arg(in_repo("tests/cases/brand-colours-unreadable"))).0;
    let leaderboard = (208..247).flat_map(|x| (64..90).map(move |y| UVec2::new(x, y)));
    let greens: Vec<_> = leaderboard.map(|at| pixel(&picture, at)[1]).collect();
    assert!(greens.iter().filter(|&&green| green >= 250).count() > greens.len() * 2 / 3);
    assert!(greens.iter().filter(|&&green| green < 220).count() > 20, "it has no words");
}

#[test]
fn a_title_may_be_in_any_of_europes_alphabets_and_have_any_spaces() {
    let width = |name: &str| lettering::width(&case(name).unwrap().title);
    assert_eq!(width("text-french-thin-space"), lettering::width("Joyeux Noël !"));
    assert_eq!(width("text-soft-hyphen"), lettering::width("Geschenkejagd im Weihnachtsland"));
    assert!(case("text-romanian").unwrap().title.contains('ș'));
    for title in ["Κυνήγι δώρων", "Пошук подарунків ґ", "Ёлка и щенок", "Săn quà Giáng sinh ở Huế"]
    {
        assert_eq!(with_file(&format!("title = '{title}'"), "unused", "").unwrap().title, title);
    }
    assert!(!lettering::can_write('雪'));
}

#[test]
fn a_mistake_in_the_toml_is_shown_in_its_line() {
    let refusal = case("toml-curly-quotes").err().unwrap();
    assert!(refusal.contains("2 | title = “Fjell Gift Dig”\n  |         ^"), "{refusal}");
    let refusal = case("toml-backslash-path").err().unwrap();
    assert!(refusal.contains(r#"1 | logo = "C:\Users\Public\Pictures\logo.png""#), "{refusal}");
    assert!(refusal.contains(r#"See the backslash in `logo = "C:\`"#), "{refusal}");
}

#[test]
fn a_brand_sets_the_snows_colour_and_textures_and_a_flag_shows_its_normals() {
    let data = tempfile::tempdir().unwrap();
    let write = |text: &str| fs::write(data.path().join("brand.toml"), text).unwrap();
    let mut game = hohohunt("--bot --frames 60 --size 64x36 --brand", data.path());
    game.arg(data.path());
    Picture::from_fn(UVec2::splat(4), |_| [255, 128, 128, 0]).save(data.path().join("plain.png")).unwrap();
    write("[snow]\ncolour = '#20ff40'\nnoise = 'plain.png'\nsparkle = 0");
    let brand = Brand::read(data.path()).unwrap();
    assert!(brand.snow.noise.is_some() && brand.snow.detail.is_none() && brand.files.contains_key("plain.png"));
    let [red, green, blue, _] = pixel(&shot(&mut game).0, UVec2::new(10, 30));
    assert!(green / 2 > red.max(blue), "{red} {green} {blue}");
    let normals = shot(&mut hohohunt("--bot --frames 60 --size 64x36 --inspect Normals", &data.path().join("data"))).0;
    assert!(pixel(&normals, UVec2::new(10, 30))[1] > 245);
    for (text, field) in [("snow.sparkle = -1", "snow.sparkle"), ("snow.detail = 'none.png'", "snow.detail")] {
        write(text);
        refuses(hohohunt("--headless --brand", data.path()).arg(data.path()), &[field]);
    }
}
