//! Files that users keep. Those in `tests/stored/` are never rewritten: every later Firn must open them.

use std::fs;

use firn_engine::snow::Snow;
use glam::vec2;

use crate::rig::{Field, assert_near, edge, frame, in_repo};

#[test]
fn a_version_1_snow_file_opens_whole() {
    let snow = Snow::load(&mut frame(), in_repo("tests/stored/v1.snow"), Vec::new()).unwrap();
    let ledger = snow.ledger();
    assert!(ledger.balanced && snow.cells() == (20, 10).into());
    assert_near(ledger.start_kg, 40.0, 1e-9);
    assert_near(ledger.fallen_kg, 2.0, 1e-9);
    assert_near(ledger.carried_kg, 4.2, 1e-9);
    assert_eq!([0.75, 1.55].map(|x| snow.depth_at(vec2(x, 0.45))), [Some(0.0), Some(0.21)]);
}

#[test]
fn a_damaged_or_newer_snow_file_is_refused_and_left_alone() {
    let (folder, mut field) = (tempfile::tempdir().unwrap(), Field::open([2.0, 1.0], 0.1, 0.2));
    let (path, blade) = (folder.path().join("a.snow"), field.snow.add_carrier(1.0).unwrap());
    field.snow.fall(1.0).unwrap();
    field.settled();
    field.snow.sweep(blade, edge(0.5, 0.0, 0.5, 0.4), edge(1.0, 0.0, 0.5, 0.4)).unwrap();
    field.snow.save(&mut field.frame, &path).unwrap();
    assert_eq!(Snow::load(&mut field.frame, &path, Vec::new()).unwrap().load_of(blade), field.snow.load_of(blade));

    let good = fs::read(&path).unwrap();
    let with = |index: usize, byte: u8| [&good[..index], &[byte], &good[index + 1..]].concat();
    let cut_short = (0..good.len()).map(|len| (good[..len].to_vec(), "a.snow"));
    for (bytes, cause) in
        cut_short.chain([(with(8, 2), "version 2"), (with(40, !good[40]), "damaged"), (with(0, 0), "not a snow file")])
    {
        fs::write(&path, &bytes).unwrap();
        let message = Snow::load(&mut field.frame, &path, Vec::new()).err().unwrap().to_string();
        assert!(message.contains(cause) && fs::read(&path).unwrap() == bytes, "{message}");
    }
}
