//! Seeded damage to every kind of file that Firn reads. Each must be read or refused, and never a panic.
//!
//! Models, maps and weather files have such tests beside their others.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use firn_engine::snow::{Fixture, Snow};
use firn_engine::weather::Weather;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use game_fiefdom::life::Orders;
use game_fiefdom::presets::Preset;
use hohohunt_event::brand::Brand;
use hohohunt_event::records::Records;

use crate::city::Sandbox;
use crate::rig::{cases, command, frame, in_repo};

const ABSURD: [&str; 12] =
    ["0", "-1", "1e-40", "1e39", "1e308", "nan", "-inf", "18446744073709551615", "null", "[]", "\"\"", "\u{0}"];
/// Its name and its version.
const HEADER_BYTES: usize = 12;

fn scramble(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut words: Vec<_> =
        text.split_inclusive(|letter: char| " ,:=[]{}\n".contains(letter)).map(String::from).collect();
    for _ in 0..rng.usize(1..4) {
        let numbers: Vec<_> =
            (0..words.len()).filter(|&index| words[index].starts_with(|first: char| first.is_ascii_digit())).collect();
        let any = rng.usize(..words.len());
        let other = rng.usize(..words.len());
        match (rng.u32(..8), rng.choice(numbers)) {
            (0, _) => words[any].clear(),
            (1, _) | (_, None) => words[any] = words[other].clone(),
            (_, Some(index)) => {
                words[index] = format!("{}{}", rng.choice(ABSURD).unwrap(), words[index].chars().last().unwrap())
            }
        }
    }
    let mut bytes = words.concat().into_bytes();
    bytes.truncate(if rng.u32(..12) == 0 { rng.usize(..=bytes.len()) } else { bytes.len() });
    bytes
}

/// Damages a file within the gzip, so that its checksum does not catch it.
fn scramble_packed(rng: &mut Rng, file: &[u8]) -> Vec<u8> {
    let mut body = Vec::new();
    GzDecoder::new(&file[HEADER_BYTES..]).read_to_end(&mut body).unwrap();
    for _ in 0..rng.usize(1..4) {
        // Counts and settings lie near the ends, with bulk between.
        let within = rng.usize(..body.len()).min(rng.usize(..2000));
        let at = if rng.bool() { within } else { body.len() - 1 - within };
        let any = rng.u8(..);
        body[at] = rng.choice([0, 1, 0x7f, 0xff, any]).unwrap();
    }
    let mut packed = GzEncoder::new(file[..HEADER_BYTES].to_vec(), Compression::none());
    packed.write_all(&body).and_then(|()| packed.finish()).unwrap()
}

/// Feeds damaged files to a reader. `read` says whether it took the file. Some must be taken and some refused, or the
/// damage tests nothing.
fn survives(count: usize, damaged: impl Fn(&mut Rng) -> Vec<u8>, mut read: impl FnMut(&Path) -> bool) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("damaged");
    let taken = (0..count as u64).filter(|&seed| {
        println!("seed {seed}");
        fs::write(&path, damaged(&mut Rng::with_seed(seed))).unwrap();
        read(&path)
    });
    assert!((1..count).contains(&taken.count()));
}

fn text_of(path: &str) -> impl Fn(&mut Rng) -> Vec<u8> {
    let text = fs::read_to_string(in_repo(path)).unwrap();
    move |rng| scramble(rng, &text)
}

fn packed(path: &str) -> impl Fn(&mut Rng) -> Vec<u8> {
    let file = fs::read(in_repo(path)).unwrap();
    move |rng| scramble_packed(rng, &file)
}

/// Returns whether a command accepts its file. One that gets as far as looking for a GPU has been taken.
fn is_taken_by(command: &mut Command) -> bool {
    let output = command.args(["--gpu", "none at all"]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{errors}");
    output.status.success() || errors.contains("none at all")
}

#[test]
fn scenes() {
    survives(cases(60), text_of("tests/scenes/yard.toml"), |path| {
        is_taken_by(command("firn").arg("sim").arg(path).arg("--out").arg(path.with_file_name("out")))
    });
}

#[test]
fn replays() {
    survives(cases(30), text_of("tests/replays/stroll.replay"), |path| {
        is_taken_by(command("fiefdom").args(["--headless", "--replay"]).arg(path))
    });
}

#[test]
fn captures() {
    survives(cases(100), text_of("tests/stored/v1.capture"), |path| {
        let [page, trace] = ["page", "trace"].map(|name| path.with_file_name(name));
        is_taken_by(command("firn").arg("report").arg(path).arg("--html").arg(page).arg("--perfetto").arg(trace))
    });
}

#[test]
fn score_logs() {
    survives(cases(500), text_of("tests/stored/v1.records.jsonl"), |path| {
        let used = |records: Records| {
            (records.next_day(), records.next_player(&["Elf".into()]), records.standings(None), records.damaged_lines)
        };
        Records::read(path).map(used).is_ok_and(|(.., damaged_lines)| damaged_lines == 0)
    });
}

#[test]
fn brands() {
    survives(cases(200), text_of("tests/stored/v1.brand.toml"), |path| Brand::read(path).is_ok());
}

#[test]
fn snow_files_and_fixtures() {
    let mut frame = frame();
    let sign = Fixture::from_bytes(&fs::read(in_repo("tests/stored/v1.fixture")).unwrap()).unwrap();
    survives(cases(60), packed("tests/stored/v1.snow"), |path| {
        let loaded = Snow::load(&mut frame, path, vec![sign.clone()]);
        loaded
            .and_then(|mut snow| snow.weather(&Weather::new(-2.0, 2.0), 400.0).and_then(|()| snow.settle(&mut frame)))
            .is_ok()
    });
    survives(cases(60), packed("tests/stored/v1.fixture"), |path| {
        let settings = crate::rig::lying([2.0, 1.0], 0.1, 0.1);
        Fixture::from_bytes(&fs::read(path).unwrap())
            .and_then(|fixture| Snow::new(&mut frame, &settings, vec![fixture]))
            .is_ok()
    });
}

#[test]
fn saved_cities() {
    let mut sandbox = Sandbox::small(Preset::Dusk, 4.0);
    survives(cases(5), packed("tests/stored/v1.save"), |path| {
        let is_loaded = sandbox.game.load(&mut sandbox.frame, path).is_ok();
        sandbox.play(Orders::default(), 0.1);
        is_loaded
    });
}
