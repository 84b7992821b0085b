//! Both pages, in a real browser. Their pictures are left in `target/debug`.

use std::fs;

use super::*;
use crate::browser::{Browser, PHONE};
use crate::hohohunt::hohohunt;
use crate::rig::{eventually, succeeds};

const MARKUP: &str = "<img src=x onerror=document.title=1>";
const NAMES: [&str; 12] = [
    "Comet", "Holly", "Dasher", "Jingle", "Frosty", "Tinsel", "Blitzen", "Cocoa", "Robin", "Pudding", "Sparkle",
    "Mitten",
];
const LONG_NAME: &str = "Maximiliane von Hohenzollern-Sigmaringen";
const FONT_SIZE: &str = "parseFloat(getComputedStyle(one).fontSize)";

/// They rank in the order of their ids, from `r1`.
fn rounds(count: usize) -> Vec<Value> {
    let name = |number: usize| format!("{} {number}", NAMES[(number - 1) % NAMES.len()]);
    (1..=count).map(|number| round(&format!("r{number}"), &name(number), 7, 40.0 + number as f32 / 40.0)).collect()
}

fn show_yards(board: &TestBoard, count: usize) {
    for index in 0..count {
        let round = json!({
            "name": if index == 0 { LONG_NAME } else { "Sparkle 1207" }, "seconds_left": 600, "found": 10, "total": 10,
            "depths": "N".repeat(YARD_POINTS.pow(2)), "buried": [[0.3, 0.3]], "blade": [0.5, 0.5],
        });
        board.live(json!({ "headset": format!("H{index:02}"), "rules": event_rules(), "round": round }));
    }
}

#[test]
fn the_tv_follows_a_real_game_and_says_when_the_board_is_down() {
    let data = tempfile::tempdir().unwrap();
    let mut board = TestBoard::start(data.path());
    let browser = Browser::open();
    browser.resize(1280, 720);
    browser.go(&board.url);
    browser.shows(".hint", &["Be the first!", "Dig in! Ask us for a headset."]);
    browser.assert_fits();
    let stretch = browser.min_of("#logo", "one.width / one.height / (one.naturalWidth / one.naturalHeight)");
    assert!((stretch - 1.0).abs() < 0.02, "{stretch}");
    board.send(&rounds(12));
    browser.shows("#leaders li:is(:first-child, :last-child) .name", &["Comet 1", "Pudding 10"]);

    let brand = data.path().join("short.toml");
    fs::write(&brand, "round.seconds = 10").unwrap();
    let flags = format!("--headless --bot --board {} --token {} --brand", board.url, board.token);
    let watch = "window.seen = new Set(), setInterval(() => seen.add(document.querySelector('figure:has(img)')?.innerHTML), 20)";
    browser.value_of(watch);
    // A quick computer may play a round between two polls.
    eventually(|| {
        succeeds(hohohunt(&flags, data.path()).arg(&brand));
        let yards = browser.value_of("[...seen].filter(yard => yard?.includes('of 10 gifts')).length");
        (yards.as_u64() >= Some(2)).then_some(()).ok_or("the yard was not seen to change")
    });
    browser.shows("#latest li:first-child .place", &["–"]);
    assert!(browser.texts("#latest .name")[0].starts_with("Bot "));
    browser.shows("figure", &[]);

    board.act("rename", &[("id", "r2"), ("name", MARKUP)]);
    browser.shows("#leaders li:nth-child(2) .name", &[MARKUP]);
    assert_eq!(browser.value_of("document.querySelectorAll('#leaders img').length"), 0);
    board.kill();
    browser.shows("#offline:not([hidden])", &["No connection. Scores will catch up."]);
    browser.photograph("board-offline.png");
    let _board = board.restart();
    browser.shows("#offline:not([hidden])", &[]);
}

#[test]
fn nothing_on_a_crowded_tv_is_cut_off_or_too_small() {
    let data = tempfile::tempdir().unwrap();
    let widest = "W".repeat(40);
    fs::write(data.path().join("brand.toml"), format!("title = '{widest}'\nlogo = 'logo.png'")).unwrap();
    fs::copy(in_repo("game_hohohunt/example-brand/logo.png"), data.path().join("logo.png")).unwrap();
    let board = TestBoard::run(
        firn_board(data.path()).args(["--listen", "127.0.0.1:0", "--brand"]).arg(data.path()),
        data.path(),
    );
    for batch in rounds(1199).chunks(400) {
        board.send(batch);
    }
    // Clocks are read in whole seconds, so these end after the others have arrived, to be surely the latest.
    board.send(&[
        round("r1200", "Mitten 1200", 7, 70.0),
        round("r1201", "Sparkle 1201", 10, 599.9),
        round("r1202", "Blitzen 1202", 0, 600.0),
    ]);
    board.act("rename", &[("id", "r1"), ("name", LONG_NAME)]);
    board.act("rename", &[("id", "r2"), ("name", &widest)]);
    let browser = Browser::open();
    browser.go(&board.url);
    assert_eq!(browser.texts("#latest .place"), ["1202", "1", "1201"]);

    for (width, height) in [(1920, 1080), (1280, 720), (1024, 768), (1080, 1920), PHONE] {
        browser.resize(width, height);
        // Sizes are as they would be on a TV of 1920×1080.
        let scale = if width > height { 1920.0 } else { 1080.0 } / f64::from(width);
        for (headsets, yards) in
            [(1, 1), (3, 3), (7, 7), (32, 8)].into_iter().filter(|case| width == 1920 || case.0 == 32)
        {
            let yard = eventually(|| {
                show_yards(&board, headsets);
                let sizes = "[...document.querySelectorAll('figure img')].map(one => Math.min(one.width, one.height))";
                let sizes: Vec<f64> = serde_json::from_value(browser.value_of(sizes)).unwrap();
                (sizes.len() == yards).then(|| sizes[0]).ok_or(sizes)
            });
            browser.assert_fits();
            browser.photograph(&format!("board-tv-{width}-{headsets}.png"));
            println!("{width}×{height}, {headsets} headsets: each yard is {yard} px");
            assert!(yard * scale >= 130.0, "{yard} px");
        }
        assert!(browser.min_of(".ticket", FONT_SIZE) * scale >= 30.0);
        assert!(browser.min_of("#leaders li:nth-child(n+4) bdi", FONT_SIZE) * scale >= 36.0);
        assert!(browser.min_of("#leaders bdi", FONT_SIZE) * scale >= 15.0);
        let is_phone = (width, height) == PHONE;
        assert!(is_phone || browser.value_of("document.documentElement.scrollHeight") == height);
    }
    browser.value_of("document.querySelector('h1 span').style.fontSize = '3em'");
    assert!(!browser.layout_faults().is_empty(), "the check can fail");
}

#[test]
fn the_operator_runs_the_day_from_a_phone() {
    let data = tempfile::tempdir().unwrap();
    let mut board = TestBoard::start(data.path());
    let mut all = rounds(120);
    all[3]["round"]["rules"] = rules(90, "normal", "desktop");
    all[4]["time"] = 1000.into();
    board.send(&all);
    let browser = Browser::open();
    browser.resize(PHONE.0, PHONE.1);
    let status = |text: &str| browser.shows("#status", &[&format!("{text}.")]);
    let says = |text: &str| browser.shows("#message", &[text]);
    let site = board.url.replace("http:", "https:");

    browser.go(&format!("{site}/operater"));
    says("The board has no such page.");
    browser.assert_fits();
    browser.go(&format!("{site}/operator/"));
    browser.submit("[name=pin]", "0");
    says("Wrong PIN. Tries left: 4.");
    browser.assert_fits();
    browser.photograph("board-locked.png");
    browser.submit("[name=pin]", &board.pin);
    status("Day 1. Rounds today: 119. In all: 120");
    browser.photograph("board-phone.png");
    let plays = browser.texts("#hours td:nth-of-type(1)");
    assert_eq!(plays.iter().map(|plays| plays.parse::<u32>().unwrap()).sum::<u32>(), 119);
    browser.click("#without-day summary");
    browser.click("#without-day button");
    says("Moved KTMA-5 to day 1.");

    let scrolled = browser.value_of("(document.getElementById('rounds').scrollIntoView(), scrollY)");
    assert!(scrolled.as_f64() > Some(300.0));
    let find = |text: &str, summary: &str| {
        browser.submit("[name=search]", text);
        browser.shows("#found", &[summary]);
    };
    find("ktma 2", "Found 11 rounds for “ktma 2”.");
    assert_eq!(browser.texts("#rounds .ticket")[..2], ["KTMA-2", "KTMA-29"]);
    browser.submit(".rename [name=name]", "雪");
    says("Nothing was changed. The headsets cannot draw “雪”. Spell the name in other letters.");
    assert_eq!(browser.texts(".rename [name=name]")[0], "雪");
    board.kill();
    browser.submit(".rename [name=name]", "Zoë Ångström");
    says("The board did not answer. Check that it is running, and try again.");
    let warnings = |count: usize| {
        eventually(|| Some(browser.texts("#stale:not([hidden])")).filter(|shown| shown.len() == count).ok_or(count))
    };
    warnings(1);
    let board = board.restart();
    browser.click(".rename button");
    says("KTMA-2 is now “Zoë Ångström”.");
    assert_eq!(browser.texts("[name=search]"), ["ktma 2"]);
    browser.photograph("board-phone-rounds.png");
    find("rudolf", "No ticket or name matches “rudolf”.");
    find("zoe angstrom", "Found 1 round for “zoe angstrom”.");
    browser.click(".delete summary");
    browser.click(".delete button");
    says("Deleted KTMA-2, “Zoë Ångström”.");
    find("ktma-3", "Found 11 rounds for “ktma-3”.");
    board.act("delete", &[("id", "r3")]);
    browser.submit(".rename [name=name]", "Too late");
    says("Nothing was changed. That round has been deleted.");
    warnings(0);
    assert_eq!(browser.value_of("scrollY"), scrolled);

    board.send(&all);
    board.act("rename", &[("id", "r1"), ("name", &"W".repeat(40))]);
    browser.click("#new-day summary");
    browser.click("#new-day button");
    status("Day 2. Rounds today: 0. In all: 118");
    all[5] = round("r121", &"W".repeat(40), 7, 1.0);
    all[6]["round"]["id"] = "other".into();
    all[6]["time"] = 1000.into();
    board.send(&all[5..7]);
    browser.go(&format!("{site}/operator"));
    browser.value_of("document.querySelectorAll('details').forEach(one => one.open = true)");
    for (width, height) in [(320, 568), (1280, 1400), (PHONE.0, 2400)] {
        browser.resize(width, height);
        browser.assert_fits();
        browser.photograph(&format!("board-operator-{width}.png"));
    }
    browser.click("#undo-day button");
    status("Day 1. Rounds today: 119. In all: 120");

    browser.click("#wipe summary");
    browser.submit("[name=sure]", "wipe");
    status("Day 1. Rounds today: 0. In all: 0");
    board.send(&all);
    assert!(board.column("id").is_empty());
    for file in fs::read_dir(data.path()).unwrap() {
        assert!(!String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains("Dasher"));
    }
    board.database().execute("DELETE FROM passes", []).unwrap();
    browser.click("#new-day summary");
    browser.click("#new-day button");
    says("Nothing was changed, since the page is locked. Unlock it and try again.");
    browser.submit("[name=pin]", &board.pin);
    browser.click("#lock button");
    browser.shows("h1", &["Operator"]);
}
