//! The board's database: old versions, other programs, power cuts and long days.

use std::fs;

use hohohunt_event::Address;
use hohohunt_event::records::Records;

use super::*;
use crate::installing::mode_of;
use crate::rig::{eventually, refuses};

const EVERY_COLUMN: &str =
    "day rank local_time ticket name gifts seconds strokes litres kilograms id round_seconds difficulty device";

fn stored(name: &str) -> tempfile::TempDir {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("board.sqlite"), fs::read(in_repo(&format!("tests/stored/{name}"))).unwrap()).unwrap();
    data
}

fn start_version_1(data: &Path) -> TestBoard {
    TestBoard { pin: "045494".into(), ..TestBoard::start(data) }
}

#[test]
fn a_version_1_board_opens_whole_and_serves_version_1_headsets() {
    let data = stored("v1.sqlite");
    let board = start_version_1(data.path());
    assert_eq!(board.token, "RMJJXHMPJHXTEJNKAMAP");
    assert_eq!(mode_of(&data.path().join("board.sqlite")), 0o600);
    assert_eq!(
        board.column(EVERY_COLUMN),
        [
            "1 1 2026-12-25 14:50:00 KTM-2 Holly 2 10 71.50 33 810.00 81.00 XWTRPNMLKJHFEDCAXWTRPNML   ",
            "1 2 2026-12-25 14:46:40 KTM-1 Comet 1 9 90.00 40 900.00 90.00 ACDEFHJKLMNPRTWXACDEFHJK   ",
        ]
    );
    let mut old = round("r3", "Old", 10, 80.0);
    old["round"].as_object_mut().unwrap().remove("rules");
    board.send(&[old]);
    let standings = board.live(json!({ "headset": "KTM", "finished": "r3", "round": null }));
    assert_eq!([&standings["own"][0], &standings["players"]], [1, 3]);
    assert_eq!(standings["leaders"][0]["name"], "Holly 2");
    assert!(board.get("/now", "").1.contains("Holly 2"));
    assert!(board.get(&board.card_of("XWTRPNMLKJHFEDCAXWTRPNML"), "").1.contains("rank 1 of 3"));
}

#[test]
fn version_1s_days_and_deletions_are_kept() {
    let data = stored("v1.sqlite");
    // These are the rows that version 1 wrote for a new day, a round on it, one from before a wipe, and a deleted one.
    let rows = "INSERT INTO days VALUES (1798290000);
        INSERT INTO rounds VALUES ('late', 1798290100, 2, 'KTM-3', 'Zoë', 1, 90, 1, 1, 1), ('early', 5, 0, 'KTM-4', 'Rex', 1, 90, 1, 1, 1);
        INSERT INTO seen VALUES ('late'), ('early'), ('r5');";
    rusqlite::Connection::open(data.path().join("board.sqlite")).unwrap().execute_batch(rows).unwrap();
    let board = start_version_1(data.path());
    let mut past = round("r7", "Past", 7, 99.0);
    past["time"] = 1_700_000_000.into();
    board.send(&[round("r5", "Deleted", 7, 1.0), round("r6", "New", 7, 1.0), past]);
    assert_eq!(board.column("day name"), ["1 Holly 2", "1 Comet 1", "2 Zoë", "2 New", " Rex", " Past"]);
}

#[test]
fn version_2_of_the_board_and_the_records_opens_whole() {
    let data = stored("v2.sqlite");
    let board = TestBoard { pin: "074365".into(), ..TestBoard::start(data.path()) };
    assert_eq!(board.token, "LFCEEALRDTCXHLEXFNXX");
    assert!(board.fingerprint.starts_with("AC A1 C3 58 FA 60 61 0F"), "{}", board.fingerprint);
    assert_eq!(
        board.column(EVERY_COLUMN),
        [
            "1 1 2026-12-29 18:00:37 KTDC-1 Zoë 🎅 1 5.00 3 63.19 6.32 NNCWMACJNMDXJMXLPKDPHDLT 5 easy bot",
            "2 1 2026-12-29 18:00:42 KTM-1 Comet 1 9 90.00 40 900.00 90.00 r1   ",
            "  1970-01-01 00:16:40 KTM-2 Comet 2 9 90.00 40 900.00 90.00 r2   "
        ]
    );

    let records = Records::read(&in_repo("tests/stored/v2.records.jsonl")).unwrap();
    assert_eq!([records.rounds.len(), records.damaged_lines], [2, 0]);
    let kept = json!({
        "time": 1_798_567_237,
        "contact": { "day": "04620F3DAC76A154", "day_seconds": 3, "time": 1_798_567_237 },
        "round": { "id": "NNCWMACJNMDXJMXLPKDPHDLT", "ticket": "KTDC-1", "name": "Bot 1",
            "gifts": 1, "seconds": 5.0, "strokes": 3, "litres": 63.193_942_4, "kilograms": 6.319_394_240_000_001,
            "rules": { "seconds": 5.0, "difficulty": "easy", "device": "bot", "yard": 1 } },
    });
    assert_eq!(json!(records.for_board()), json!([kept]));
    board.send(&records.rounds.iter().map(|played| json!(played)).collect::<Vec<_>>());
    assert_eq!(board.column("id").len(), 3, "one is known, and the other was deleted");
}

#[test]
fn version_3_of_the_board_opens_with_its_cards_contacts_labels_and_rules() {
    let data = stored("v3.sqlite");
    let board = TestBoard { pin: "672276".into(), ..TestBoard::start(data.path()) };
    assert_eq!(board.column("day name gifts yard"), ["1 Comet 1 7 2"]);
    assert_eq!(board.table("contacts.csv", "name contact consent ticket"), ["Guest guest@example.org Yes. KTMA-1"]);
    let card = "/card/WTXFWLAJFFJWRKXAALMJLAAP";
    assert!(board.get(card, "").1.contains("Proof code AAAARC"));
    assert!(crate::pictures::pixel(&board.card_picture(card), glam::uvec2(540, 640))[2] > 150, "it has no yard");
    let station = json!({ "id": "A", "stage": "ready", "is_paused": false });
    let orders = board.live(json!({ "headset": "KTMA", "station": station }))["orders"].take();
    assert_eq!(orders["label"], "Red strap");
    assert_eq!(orders["settings"]["round"], json!({ "seconds": 45.0, "difficulty": "hard" }));
}

#[test]
fn a_newer_board_is_left_alone() {
    let data = stored("v1.sqlite");
    let path = data.path().join("board.sqlite");
    let mut bytes = fs::read(&path).unwrap();
    // This is the last byte of SQLite's `user_version`.
    bytes[63] = 4;
    fs::write(&path, &bytes).unwrap();
    refuses(&mut serving(data.path(), "127.0.0.1:0"), &["board.sqlite", "version 4"]);
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn version_1_of_a_headsets_files_opens_whole() {
    let records = Records::read(&in_repo("tests/stored/v1.records.jsonl")).unwrap();
    let holly = json!({
        "id": "XWTRPNMLKJHFEDCAXWTRPNML", "ticket": "KTM-2", "name": "Holly 2",
        "gifts": 10, "seconds": 71.5, "strokes": 33, "litres": 810.0, "kilograms": 81.0,
    });
    let comet = json!({
        "id": "ACDEFHJKLMNPRTWXACDEFHJK", "ticket": "KTM-1", "name": "Comet 1",
        "gifts": 9, "seconds": 90.0, "strokes": 40, "litres": 900.0, "kilograms": 90.0,
    });
    let rounds = json!([{ "time": 1_798_210_200, "round": holly }, { "time": 1_798_210_000, "round": comet }]);
    assert_eq!(json!(records.for_board()), rounds);
    assert_eq!(json!(records.standings(None).leaders), json!([holly, comet]));
    assert_eq!(json!(records.advent), json!({ "strokes": 60, "litres": 1200.0, "kilograms": 120.0 }));
    assert_eq!(records.next_day(), 4);
    let address = Address::read(&in_repo("tests/stored/v1.board.toml")).unwrap();
    assert_eq!(json!(address), json!({ "version": 1, "url": "http://192.0.2.1:8024", "token": "ACDE" }));
}

#[test]
fn a_round_is_synced_before_it_is_answered_for_even_while_another_program_reads() {
    let data = tempfile::tempdir().unwrap();
    let log = data.path().join("calls");
    let strace = ["strace", "-D", "-y", "-e", "trace=pwrite64,fsync,fdatasync,writev", "-o", log.to_str().unwrap()];
    let board = TestBoard::run(&mut wrapped(&strace, &serving(data.path(), "127.0.0.1:0")), data.path());
    let reader = board.database();
    reader.execute_batch("BEGIN; SELECT count(*) FROM rounds").unwrap();
    board.send(&[round("r1", "First", 1, 1.0)]);
    let answered = |calls: String| calls.split_once("HTTP/1.1 200").map(|(before, _)| before.to_owned());
    let calls = eventually(|| answered(fs::read_to_string(&log).unwrap()).ok_or("no answer was traced"));
    let last = calls.lines().rfind(|call| call.contains("board.sqlite-wal")).unwrap();
    assert!(last.contains("sync("), "{last}");
    assert!(board.get("/now", "").1.contains("First"));

    reader.execute_batch("COMMIT; BEGIN IMMEDIATE").unwrap();
    assert!(board.get("/now", "").1.contains("First"), "a program that writes holds up no page either");
    drop(reader);
    board.send(&[round("r2", "Second", 1, 2.0)]);
    let backup = tempfile::tempdir().unwrap();
    fs::copy(data.path().join("board.sqlite"), backup.path().join("board.sqlite")).unwrap();
    assert_eq!(
        TestBoard { pin: board.pin.clone(), ..TestBoard::start(backup.path()) }.column("name"),
        ["First", "Second"]
    );
}

#[test]
fn a_poll_does_not_read_the_day() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    // It is larger than SQLite's cache, so to read it again would show.
    let fill = "WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count LIMIT 30000)
        INSERT INTO rounds SELECT 'old' || n, 1, 1, 'OLD-' || n, 'Elf ' || n, 7, 1000 + n, 1, 1, 1, 1, ? FROM count";
    board.database().execute(fill, [event_rules().to_string()]).unwrap();
    let bytes_read = || {
        let counts = fs::read_to_string(format!("/proc/{}/io", board.process.0.id())).unwrap();
        counts.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
    };
    let before = bytes_read();
    assert!(board.get("/now", "").1.contains("Elf 10<"));
    let loaded = bytes_read();
    for index in 0..10 {
        let id = format!("r{index}");
        board.send(&[round(&id, "New", 7, 21_000.5 - 1000.0 * index as f32)]);
        let standings = board.live(json!({ "headset": "KTMA", "finished": id, "rules": event_rules() }));
        assert_eq!(standings["own"][0], 20_000 - 1000 * index);
        assert!(board.get("/now", "").1.contains(&format!(">{}<", 20_001 - 1000 * index)));
    }
    let polled = bytes_read() - loaded;
    assert!(polled < (loaded - before) / 2, "{polled} bytes for ten polls, and {} for the day", loaded - before);
}
