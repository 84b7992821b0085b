//! Which day a round is filed under, whatever the clocks say.

use std::fs;

use super::*;
use crate::rig::{FAKETIME, succeeds};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// Returns a board whose computer's clock can be set, through libfaketime.
fn board_with_clock(data: &Path) -> TestBoard {
    let mut firn = serving(data, "127.0.0.1:0");
    firn.env("LD_PRELOAD", FAKETIME).env("FAKETIME_TIMESTAMP_FILE", data.join("clock"));
    TestBoard::run(firn.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1"), data)
}

fn set_clock(data: &Path, ahead_seconds: i64) {
    fs::write(data.join("next"), format!("{ahead_seconds:+}")).unwrap();
    fs::rename(data.join("next"), data.join("clock")).unwrap();
}

fn at(seconds: i64) -> u64 {
    now().checked_add_signed(seconds).unwrap()
}

/// Returns what a headset whose clock says `time` hears from the board.
fn contact(board: &TestBoard, time: u64) -> Value {
    let mut contact = board.live(json!({ "headset": "KTMA" }))["contact"].take();
    contact["time"] = time.into();
    contact
}

fn played(name: &str, time: u64, contact: &Value) -> Value {
    let mut played = round(name, name, 1, 1.0);
    played["round"]["ticket"] = format!("{name}-1").into();
    played["time"] = time.into();
    played["contact"] = contact.clone();
    played
}

fn days(board: &TestBoard) -> Vec<String> {
    let mut days = board.column("name day");
    days.sort();
    days
}

#[test]
fn a_headsets_wrong_clock_never_files_a_round_under_the_wrong_day() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    set_clock(data, -2 * DAY);
    let board = board_with_clock(data);
    set_clock(data, -DAY);
    // Each headset is in touch yesterday. One clock is right, and one thinks that it is 1970.
    let right = contact(&board, at(-DAY));
    let lost = contact(&board, 1000);
    set_clock(data, -HOUR);
    board.act("new-day", &[("day", "2")]);
    set_clock(data, 0);
    let slow_today = contact(&board, at(-DAY));
    let never = Value::Null;

    board.send(&[
        played("a", at(-DAY + HOUR), &right),
        played("b", at(-60), &right),
        played("c", at(-DAY), &never),
        played("d", at(-60), &never),
        // Its clock stood still overnight, and was put right after the round. So was the next one's.
        played("e", 1000 + 3600, &lost),
        played("f", 5000, &never),
        // It was played last year.
        played("g", at(-365 * DAY), &never),
        // Its clock has been put back since.
        played("h", at(DAY), &never),
        // It was played a minute ago, for the board in the next hall.
        played("n", at(-60), &json!({ "day": "ANOTHER", "day_seconds": 5, "time": at(-61) })),
    ]);
    board.send_at(1000 + DAY as u64, &[played("i", 1000 + 60, &lost), played("j", 1000 + DAY as u64 - 60, &lost)]);
    let merged = [
        played("k", at(-DAY + 600), &slow_today),
        played("l", 1001, &lost),
        // Its clock is a day slow, and nothing shows it.
        played("m", at(-DAY), &never),
    ];
    let said = succeeds(firn_board(data).arg("--merge").arg(records_file(data, &merged))).0;
    assert!(said.contains("1 of those have no day"), "{said}");
    assert_eq!(days(&board).join(","), "a 1,b 2,c 1,d 2,e ,f ,g ,h ,i 1,j 2,k 2,l 1,m ,n ");

    assert_eq!(board.act("move", &[("batch", "f Thu 1 Jan 1970"), ("day", "2")]), "Moved f-1 to day 2.");
    assert_eq!(board.act("move", &[("id", "c"), ("day", "2")]), "Moved c-1 to day 2.");
    assert!(board.act("move", &[("id", "c"), ("day", "3")]).contains("no such day"));
    assert_eq!(days(&board)[2..6], ["c 2", "d 2", "e ", "f 2"]);
    assert_eq!(board.live(json!({ "headset": "KTMA", "rules": event_rules() }))["players"], 6);
    assert!(!board.get("/operator", &board.cookie()).1.contains("Day 0"));
}

#[test]
fn a_new_day_starts_once_outlasts_a_clock_that_is_put_back_and_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    set_clock(data, -DAY);
    let mut board = board_with_clock(data);
    board.send(&[round("r1", "a", 1, 1.0)]);
    set_clock(data, 0);
    assert_eq!(board.act("new-day", &[("day", "2")]), "Day 2 has begun.");
    assert_eq!(board.act("new-day", &[("day", "2")]), "Nothing was changed. It is already day 2.");

    set_clock(data, -3 * HOUR);
    board.send(&[round("r2", "b", 1, 2.0)]);
    board.kill();
    set_clock(data, -6 * HOUR);
    let board = TestBoard { pin: board.pin, ..board_with_clock(data) };
    board.send(&[round("r3", "c", 1, 3.0)]);
    assert_eq!(days(&board), ["a 1", "b 2", "c 2"]);
    let times = board.column("time");
    assert!(times[2] < times[1], "the computer's clock was put back: {times:?}");

    let heard = contact(&board, now());
    assert_eq!(board.act("undo-day", &[("day", "2")]), "It is day 1 again.");
    assert!(board.act("undo-day", &[("day", "2")]).starts_with("Nothing was changed"));
    assert!(board.act("undo-day", &[("day", "1")]).starts_with("Nothing was changed"));
    board.send(&[played("d", now(), &heard)]);
    assert_eq!(days(&board), ["a 1", "b 1", "c 1", "d 1"]);
    assert_eq!(board.act("new-day", &[("day", "2")]), "Day 2 has begun.");
    board.send(&[round("r5", "e", 1, 5.0)]);
    assert_eq!(days(&board)[4], "e 2");
}
