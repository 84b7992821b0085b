//! The operator's control of the headsets.

use super::*;
use crate::browser::{Browser, PHONE, TV};
use crate::rig::eventually;

fn report(letters: &str, stage: &str, battery: u8) -> Value {
    let station =
        json!({ "id": format!("ID{}", &letters[..1]), "stage": stage, "is_paused": false, "battery": battery });
    let mut live = json!({ "headset": letters, "rules": event_rules(), "station": station });
    if stage == "playing" {
        live["round"] = yard_with_hole();
        let round = json!({ "name": "Comet 1", "seconds_left": 42, "found": 3, "total": 7, "blade": [0.5, 0.5] });
        live["round"].as_object_mut().unwrap().extend(round.as_object().unwrap().clone());
    }
    live
}

#[test]
fn the_operator_sees_each_headset_and_commands_it_from_a_phone() {
    let data = tempfile::tempdir().unwrap();
    let mut board = super::cards::asking_for_contacts(data.path());
    board.send(&[round("r1", "Comet 1", 7, 61.2)]);
    let browser = Browser::open();
    browser.resize(PHONE.0, PHONE.1);
    browser.go(&format!("{}/operator", board.url));
    browser.submit("[name=pin]", &board.pin);
    browser.shows("#no-stations", &["No headset has been in touch yet."]);

    let reports = [report("AAAA", "ready", 87), report("BBBB", "playing", 14), report("CCCC", "finished", 55)];
    let orders = |board: &TestBoard| reports.each_ref().map(|report| board.live(report.clone())["orders"].take());
    orders(&board);
    board.keeping_in_touch(&reports, || {
        browser.shows(".state", &["Ready to dig", "0:42 left, 3 of 7 gifts", "Finished"]);
        assert_eq!(browser.texts(".label"), ["Headset 1", "Headset 2", "Headset 3"]);
        assert_eq!(browser.texts(".battery.low"), [" 14%"]);
        assert_eq!(browser.texts(".orders :enabled:not(input)"), ["Start", "Reset", "End", "Reset", "Reset"]);
        assert_eq!(browser.texts("#stations [data-confirm]:not([data-confirm=''])"), ["Reset"]);
        browser.photograph("stations-phone.png");

        browser.click("[data-letters=AAAA] [value=start]");
        browser.shows("#message", &["Told Headset 1 to start."]);
        assert_eq!(
            orders(&board).map(|orders| orders["order"]["command"].clone()),
            [json!("start"), Value::Null, Value::Null]
        );
        browser.click("[data-letters=BBBB] summary");
        browser.submit("[data-letters=BBBB] [name=name]", "Red strap");
        browser.shows("#message", &["Headset 2 is now “Red strap”."]);
        browser.click("#rules summary");
        browser.click("#rules option:last-child");
        browser.submit("[name=seconds]", "45");
        browser.shows("#rules summary", &["Rules: 45 s, hard"]);
        browser.click("#allowed summary");
        browser.click("[name=free_play]");
        browser.click("#allowed button");
        browser.shows("#allowed summary", &["Visitors get one round, and free play"]);

        browser.value_of("document.querySelectorAll('details').forEach(one => one.open = true)");
        for (width, height) in [(320, 568), TV, (PHONE.0, 2600)] {
            browser.resize(width, height);
            browser.assert_fits();
            browser.photograph(&format!("stations-{width}.png"));
        }
    });
    browser.shows(".state", &["Asleep or out of reach"; 3]);
    assert_eq!(browser.texts(".battery").len(), 3);
    board.kill();
    browser
        .shows("#stale:not([hidden])", &["The board is not answering, so these states are old. The headsets play on."]);

    let board = board.restart();
    let settings = json!({
        "round": { "seconds": 45.0, "difficulty": "hard" }, "allowed": { "again": false, "free_play": true, "quit": false },
    });
    assert_eq!(orders(&board)[1], json!({ "label": "Red strap", "settings": settings, "order": null }));
}

#[test]
fn an_order_is_repeated_until_it_is_taken_and_one_that_cannot_be_obeyed_is_refused() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let mut playing = report("AAAA", "playing", 50);
    let order = |command: &str| board.act("order", &[("id", "AAAA"), ("command", command)]);
    assert_eq!(order("end"), "Nothing was changed. That game is no longer running.");
    board.keeping_in_touch(&[playing.clone()], || {
        let refusal = "Nothing was changed. Headset 1 cannot start now. 0:42 left, 3 of 7 gifts.";
        eventually(|| Some(order("start")).filter(|said| said == refusal).ok_or("not refused"));
        eventually(|| Some(order("end")).filter(|said| said == "Told Headset 1 to end.").ok_or("not told"));
    });
    let heard = board.live(playing.clone())["orders"]["order"].take();
    assert_eq!(heard["command"], "end");
    playing["station"]["last_order"] = heard["id"].clone();
    assert_eq!(board.live(playing)["orders"]["order"], Value::Null);

    // Started again, the game has new letters, and keeps its label and its one row.
    eventually(|| {
        assert_eq!(board.live(report("AXXX", "ready", 50))["orders"]["label"], "Headset 1");
        let list = board.get("/operator/stations", &board.cookie()).1;
        (!list.contains("AAAA")).then_some(()).ok_or(list)
    });
    let mut idle = report("DDDD", "playing", 50);
    idle["rules"] = rules(75, "easy", "desktop");
    for (stage, is_on_tv) in [("playing", true), ("ready", false)] {
        idle["station"]["stage"] = stage.into();
        eventually(|| {
            board.live(idle.clone());
            (board.get("/now", "").1.contains("<figure>") == is_on_tv).then_some(()).ok_or(stage)
        });
    }
    for seconds in ["4", "601", "NaN", ""] {
        let refusal = board.act("rules", &[("seconds", seconds), ("difficulty", "easy")]);
        assert!(refusal.contains("A round lasts 5 to 600 s"), "{refusal}");
    }
    assert_eq!(board.get("/operator/stations", "").0, 401);
}

#[test]
fn the_tv_follows_the_rules_in_force_and_the_older_yard_is_ranked_apart() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let mut rounds = [("r1", "Brand"), ("r2", "Changed"), ("r3", "Older"), ("r4", "Release")]
        .map(|(id, name)| round(id, name, 7, 30.0));
    rounds[1]["round"]["rules"] = rules(45, "hard", "headset");
    rounds[2]["round"]["rules"].as_object_mut().unwrap().remove("yard");
    rounds[3]["round"].as_object_mut().unwrap().remove("rules");
    board.send(&rounds);
    assert_eq!(board.column("rank name yard"), ["1 Release ", "1 Changed 2", "1 Older 1", "1 Brand 2"]);
    assert_eq!(board.leaders_on_tv(), ["Brand"]);
    board.act("rules", &[("seconds", "45"), ("difficulty", "hard")]);
    assert_eq!(board.leaders_on_tv(), ["Changed"]);
}
