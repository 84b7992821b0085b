//! The real game, sending to a real board.

use std::fs;

use hohohunt_event::records::Records;

use super::*;
use crate::hohohunt::{hohohunt, result};
use crate::rig::{eventually, succeeds};

fn short_rounds(data: &Path) {
    fs::create_dir(data.join("brand")).unwrap();
    fs::write(data.join("brand/brand.toml"), "round.seconds = 5").unwrap();
}

fn point_at(data: &Path, board: &TestBoard) {
    fs::write(data.join("board.toml"), format!("url = '{}'\ntoken = '{}'", board.url, board.token)).unwrap();
}

#[test]
fn two_copies_of_the_game_send_their_rules_and_different_tickets_and_a_bot_keeps_off_the_players_board() {
    let [laptop, data] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let board = TestBoard::start(laptop.path());
    short_rounds(data.path());
    point_at(data.path(), &board);
    let played = result(&mut hohohunt("--headless --bot", data.path()));
    assert_eq!(board.column("id"), [""; 0]);
    assert!(!data.path().join("records.jsonl").exists());

    let flags = format!("--headless --bot --board {}", board.url);
    let copies = [(); 2].map(|()| Running::start(hohohunt(&flags, data.path()).stdout(Stdio::null())));
    for mut copy in copies {
        assert!(copy.0.wait().unwrap().success());
    }
    let wanted = format!("1 {} 5.00 {} 5 normal bot", played["gifts_found"], played["strokes"]);
    assert_eq!(board.column("day gifts seconds strokes round_seconds difficulty device"), [&*wanted; 3]);
    let mut tickets = board.column("ticket");
    tickets.sort();
    tickets.dedup();
    assert_eq!(tickets.len(), 3);
    let records = Records::read(&data.path().join("bot/records.jsonl")).unwrap();
    assert_eq!(records.rounds.iter().filter(|played| played.contact.is_some()).count(), 2);
}

#[test]
fn a_new_board_ranks_no_past_round_and_a_deleted_one_never_comes_back() {
    let [old, new, data] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let board = TestBoard::start(old.path());
    let mut rounds = [round("r1", "Kept", 7, 50.0), round("r2", "Cheat", 7, 5.0), round("r3", "Last year", 7, 9.0)];
    let contact = board.live(json!({ "headset": "KTMA" }))["contact"].take();
    rounds[0]["time"] = contact["time"].clone();
    rounds[0]["contact"] = contact;
    rounds[2]["time"] = (now() - 365 * 86_400).into();
    let file = records_file(data.path(), &rounds);
    point_at(data.path(), &board);
    let game = Running::start(&mut hohohunt("--headless --frames 1000000", data.path()));
    eventually(|| Some(board.column("name day")).filter(|sent| sent.len() == 3).ok_or("not all are sent"));
    assert_eq!(board.column("name day"), ["Cheat 1", "Kept 1", "Last year "]);
    let warning = "is ranked apart from the TV's list: 90 s, normal, desktop";
    eventually(|| board.get("/operator", &board.cookie()).1.contains(warning).then_some(()).ok_or("no warning"));
    board.act("delete", &[("id", "r2")]);
    eventually(|| (Records::read(&file).unwrap().for_board().len() == 2).then_some(()).ok_or("the game has not heard"));
    drop(game);

    let board = TestBoard::start(new.path());
    point_at(data.path(), &board);
    succeeds(&mut hohohunt("--headless --frames 1", data.path()));
    assert_eq!(board.column("name day"), ["Last year ", "Kept "]);
    assert!(succeeds(firn_board(new.path()).arg("--merge").arg(&file)).0.contains("2 rounds, 0 of them new"));
}
