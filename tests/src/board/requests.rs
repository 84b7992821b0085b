//! What the board refuses, and what it makes of what it takes.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use super::*;
use crate::rig::{refuses, succeeds};

#[test]
fn only_the_token_and_the_pin_open_anything_and_bad_requests_are_refused() {
    let data = tempfile::tempdir().unwrap();
    let board = Board::start(data.path());
    let batch = |round: Value| json!({ "now": now(), "rounds": [round] }).to_string();
    let live = json!({ "headset": "A", "round": { "name": "", "seconds_left": 1, "found": 0, "total": 1, "depths": "0", "buried": [], "blade": [0, 0] } });
    for (route, token, body, status) in [
        ("/v1/rounds", "", batch(round("r1", "A", 1, 1.0, 0)), 401),
        ("/v1/live", "guess", live.to_string(), 401),
        ("/v1/live", &board.token, live.to_string(), 422),
        ("/v1/rounds", &board.token, "{".into(), 400),
        ("/v1/rounds", &board.token, "[".repeat(100_000), 422),
        ("/v1/rounds", &board.token, batch(round("r1", "A", 1, -1.0, 0)), 422),
        ("/v1/rounds", &board.token, batch(round("r1", &"A".repeat(41), 1, 1.0, 0)), 422),
        ("/operator/wipe", &board.token, "sure=wipe".into(), 401),
    ] {
        assert_eq!(board.post(route, token, &body).0, status, "{route} {:.80}", body);
    }
    // The answer comes although none of the body has been sent.
    let (mut stream, mut answer) = (TcpStream::connect(&board.url["http://".len()..]).unwrap(), [0; 12]);
    write!(stream, "POST /v1/rounds HTTP/1.1\r\nHost: board\r\nContent-Length: 9000000000\r\n\r\n").unwrap();
    stream.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"HTTP/1.1 413");
    assert!(board.column("id").is_empty());

    let enter = |pin: &str, origin: &str| {
        http()
            .post(format!("{}/operator/enter", board.url))
            .header("Origin", origin)
            .send_form([("pin", pin)])
            .unwrap()
            .status()
            .as_u16()
    };
    assert_eq!(http().get(format!("{}/operator/rounds.csv", board.url)).call().unwrap().status(), 401);
    assert_eq!(enter(&board.pin, "http://elsewhere.example"), 403);
    assert_eq!(["1", "2", "3", "4", "5", &board.pin].map(|pin| enter(pin, &board.url)), [401, 401, 401, 401, 429, 429]);
    assert!(succeeds(command("firn").args(["board", "--help"])).0.contains("[default: 127.0.0.1:8024]"));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_a_wrong_clock_is_put_right() {
    let data = tempfile::tempdir().unwrap();
    let board = Board::start(data.path());
    let names = ["=1+1", " @SUM(A1)", "-2", "1/2", "x;+3", "Zoë, \"Z\"", "'); DROP TABLE rounds"];
    board.send(
        &(0..).zip(names).map(|(nth, name)| round(&format!("r{nth}"), name, 7, nth as f32, 0)).collect::<Vec<_>>(),
    );
    assert_eq!(board.column("name"), ["'=1+1", "' @SUM(A1)", "'-2", "'1/2", "x;'+3", names[5], names[6]]);

    let mut lost = round("r9", "Lost in 1970", 0, 75.0, 0);
    lost["time"] = 1000.into();
    board.post("/v1/rounds", &board.token.to_lowercase(), &json!({ "now": 1000, "rounds": [lost] }).to_string());
    assert!(board.column("time")[7] >= board.column("time")[0]);
}

#[test]
fn score_files_merge_once_into_a_running_board() {
    let data = tempfile::tempdir().unwrap();
    let (board, file) = (Board::start(data.path()), data.path().join("records.jsonl"));
    let mut rounds = [round("r1", "Sent", 7, 50.0, 9), round("r2", "Held", 7, 40.0, 5), round("", "Old", 3, 75.0, 1)];
    board.send(&rounds[..1]);
    rounds.iter_mut().for_each(|round| round["version"] = 1.into());
    fs::write(&file, format!("\u{feff}{}\r\n\r\n{}\n{}\n{{\"version\":1,\"ti", rounds[0], rounds[1], rounds[2]))
        .unwrap();
    let merged = succeeds(firn_board(data.path()).arg("--merge").args([&file, data.path()])).0;
    assert!(merged.contains("3 rounds, 2 of them new") && merged.contains("3 rounds, 0 of them new"), "{merged}");
    assert_eq!(board.column("name"), ["Held", "Sent", "Old"]);
    refuses(firn_board(data.path()).arg("--merge").arg(in_repo("LICENSE")), &["LICENSE", "no round"]);
}

#[test]
fn a_stored_board_opens_and_a_newer_one_is_left_alone() {
    let data = tempfile::tempdir().unwrap();
    let (path, mut bytes) = (data.path().join("board.sqlite"), fs::read(in_repo("tests/stored/v1.sqlite")).unwrap());
    fs::write(&path, &bytes).unwrap();
    assert_eq!(Board::start(data.path()).column("name"), ["Holly 2", "Comet 1"]);
    // The last byte of SQLite's `user_version`.
    bytes[63] = 2;
    fs::write(&path, &bytes).unwrap();
    refuses(&mut firn_board(data.path()), &["board.sqlite", "version 2"]);
    assert_eq!(fs::read(&path).unwrap(), bytes);
}
