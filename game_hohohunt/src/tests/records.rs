//! The file of scores.

use std::fs;

use hohohunt_event::records::Records;

use super::*;

/// These are records as version 1 wrote them. Every later game must read them.
const STORED: &str = r#"
{"version":1,"time":1798210000,"round":{"name":"slow","gifts":10,"seconds":80.5,"strokes":40,"litres":900.0,"kilograms":90.0}}
{"version":1,"time":1798210100,"round":{"name":"light","gifts":7,"seconds":90.0,"strokes":30,"litres":500.0,"kilograms":50.0}}
{"version":1,"time":1798210200,"day":{"number":24,"strokes":60,"litres":1200.0,"kilograms":120.0}}
{"version":1,"time":1798210300,"round":{"name":"heavy","gifts":7,"seconds":90.0,"strokes":30,"litres":600.0,"kilograms":60.0}}
{"version":1,"time":1798210400,"round":{"name":"quick","gifts":10,"seconds":61.0,"strokes":29,"litres":780.0,"kilograms":78.0}}"#;

fn folder_with(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("records.jsonl"), text).unwrap();
    folder
}

fn names(folder: &TempDir) -> Vec<String> {
    Records::open(folder.path(), false).unwrap().rounds.into_iter().map(|played| played.round.name).collect()
}

#[test]
fn scores_rank_by_gifts_then_time_then_volume_however_the_file_was_saved() {
    for text in [STORED.to_owned(), format!("\u{feff}{}\n\n", STORED.trim()).replace('\n', "\r\n")] {
        let folder = folder_with(&text);
        assert_eq!(names(&folder), ["quick", "slow", "heavy", "light"]);
        let records = Records::open(folder.path(), false).unwrap();
        assert_eq!((records.next_day(), records.advent.litres), (1, 1200.0));
    }
}

#[test]
fn a_line_cut_short_loses_only_itself_and_a_newer_file_is_left_alone() {
    let torn = &STORED[..STORED.len() - 30];
    let mut rig = Rig::with_data(ModeKind::Hunt, false, folder_with(torn));
    rig.game.record_result();
    let (place, score) = rig.game.scores.standings.player.clone().unwrap();
    assert_eq!(place, 0, "the older yard's rounds are ranked apart");
    assert!(!rig.game.scores.records.could_not_save());
    assert!(score.name.ends_with(" 4"));
    assert_eq!(names(&rig.data), ["slow", "heavy", "light", &score.name]);
    let next = Records::open(rig.data.path(), false).unwrap().next_player(&["Elf".into()]);
    assert_eq!(next.0, "Elf 5");
    assert!(next.1.ends_with("-5"), "{}", next.1);
    assert!(fs::read_to_string(rig.data.path().join("records.jsonl")).unwrap().starts_with(torn));

    let newer = folder_with(r#"{"version":3,"anything":[]}"#);
    assert!(Records::open(newer.path(), true).is_err_and(|error| error.to_string().contains("version 3")));
}

#[test]
fn a_file_that_was_saved_as_utf16_keeps_its_rounds_and_takes_more() {
    let folder = folder_with("");
    let wide: Vec<_> = format!("\u{feff}{STORED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path().join("records.jsonl"), wide).unwrap();
    let mut rig = Rig::with_data(ModeKind::Hunt, false, folder);
    rig.game.record_result();
    assert_eq!(names(&rig.data)[..4], ["quick", "slow", "heavy", "light"]);
    assert_eq!(names(&rig.data).len(), 5);
}

#[test]
fn a_round_that_could_not_be_saved_is_saved_once_it_can_be() {
    let mut rig = Rig::new(ModeKind::Hunt, false);
    let path = rig.data.path().join("records.jsonl");
    fs::create_dir(&path).unwrap();
    rig.game.record_result();
    rig.game.record_result();
    assert!(rig.game.scores.records.could_not_save());
    fs::remove_dir(&path).unwrap();
    rig.game.scores.close();
    assert_eq!(names(&rig.data).len(), 2);
    assert!(!rig.game.scores.records.could_not_save());
}
