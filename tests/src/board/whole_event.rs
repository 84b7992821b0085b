//! One small event from start to finish, with real games, a real board and a real browser.

use std::fs;
use std::sync::{Arc, Mutex};

use super::cards::scan;
use super::delivery::{Wifi, relay};
use super::*;
use crate::browser::{Browser, PHONE, TV};
use crate::hohohunt::hohohunt;
use crate::rig::{eventually, succeeds};

const BRAND: &str =
    "title = 'Fjell'\nlanguage = 'de'\nround.seconds = 5\ncontacts.consent = 'Fjell darf mir schreiben.'";

#[test]
fn two_games_a_change_of_rules_a_dropped_network_a_card_and_the_report() {
    let [laptop, station, headset] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let board = TestBoard::branded(laptop.path(), BRAND);
    let wifi = Arc::new(Mutex::new((Wifi::Works, board.url.clone())));
    let flags = format!("--headless --board 127.0.0.1:{} --token {}", relay(wifi.clone()), board.token);
    let game = |more: &str, data: &Path| {
        let mut game = hohohunt(&format!("{flags} {more} --brand"), data);
        game.arg(laptop.path()).env_remove("FIRN_VALIDATE");
        game
    };

    // Nobody touches the desktop, so its rounds start only when the operator says so.
    let desktop = Running::start(&mut game("--frames 1000000000", station.path()));
    let play_at_desktop = || {
        let rounds = || board.column("device").iter().filter(|device| *device == "desktop").count();
        let before = rounds();
        eventually(|| {
            let list = board.get("/operator/stations", &board.cookie()).1;
            let row = list.split("data-letters=\"").find(|row| row.contains("Desktop 1")).ok_or(list.clone())?;
            let said = board.act("order", &[("id", &row[..4]), ("command", "start")]);
            if said == "Told Desktop 1 to start." { Ok(()) } else { Err(said) }
        });
        eventually(|| (rounds() > before).then_some(()).ok_or("the round has not arrived"));
    };
    play_at_desktop();

    board.act("rules", &[("seconds", "8"), ("difficulty", "easy")]);
    let has_heard = |data: &Path| fs::read_to_string(data.join("station.json")).is_ok_and(|text| text.contains("easy"));
    eventually(|| {
        succeeds(&mut game("--bot", headset.path()));
        (has_heard(station.path()) && has_heard(&headset.path().join("bot"))).then_some(()).ok_or("not all have heard")
    });

    wifi.lock().unwrap().0 = Wifi::Down;
    let known = board.column("id");
    let (result, warnings) = succeeds(&mut game("--bot", headset.path()));
    assert!(result.contains(r#""gifts_total":7"#), "it keeps to the operator's rules: {result}");
    assert!(warnings.contains("has not answered"), "{warnings}");
    assert_eq!(board.column("id"), known);
    let waiting = headset.path().join("bot/yards");
    let offline = fs::read_dir(&waiting)
        .unwrap()
        .map(|file| file.unwrap().path())
        .max_by_key(|file| file.metadata().unwrap().modified().unwrap());
    let offline = offline.unwrap().file_stem().unwrap().to_str().unwrap().to_owned();
    wifi.lock().unwrap().0 = Wifi::Works;
    eventually(|| {
        succeeds(&mut game("--bot --frames 1", headset.path()));
        (fs::read_dir(&waiting).unwrap().count() == 0).then_some(()).ok_or("a yard is still waiting")
    });
    assert!(board.column("id day round_seconds difficulty").contains(&format!("{offline} 1 8 easy")));
    play_at_desktop();
    drop(desktop);
    let mut ranks = board.column("device rank round_seconds difficulty");
    ranks.retain(|rank| rank.starts_with("desktop"));
    assert_eq!(ranks, ["desktop 1 5 normal", "desktop 1 8 easy"]);

    let browser = Browser::open();
    browser.resize(TV.0, TV.1);
    browser.go(&board.url);
    let card = board.card_of(&offline);
    assert!(scan(&browser, "event-tv.png").contains(&(board.url.clone() + &card)));
    browser.resize(PHONE.0, PHONE.1);
    browser.go(&(board.url.clone() + &card));
    browser.shows("#save", &["Karte speichern"]);
    let picture = board.card_picture(&card);
    picture.save(crate::rig::built("event-card.png")).unwrap();
    let snow = picture.pixels().iter().filter(|pixel| pixel[2] > 180).count();
    assert!(snow > picture.pixels().len() / 5, "the card has no yard");
    browser.click("[name=consent]");
    browser.type_into("[name=name]", "Gast");
    browser.submit("[name=address]", "gast@example.org");
    browser.shows("#message", &["Danke. Wir haben deine Daten."]);
    assert_eq!(board.table("contacts.csv", "name contact"), ["Gast gast@example.org"]);

    browser.go(&format!("{}/operator/report", board.url));
    browser.submit("[name=pin]", &board.pin);
    browser.click("#report");
    browser.shows("#totals dd", &["2", "0\u{a0}%", "0", "0,0\u{a0}m³ (0\u{a0}kg)"]);
    let mut rankings = browser.texts("#winners caption");
    rankings.sort();
    assert_eq!(rankings, ["Gesamt 5 s · normal · Bildschirm", "Gesamt 8 s · leicht · Bildschirm"]);
    browser.assert_fits();
}
