//! Both pages, in a real browser. Their pictures are left in `target/debug`.

use std::process::Stdio;

use super::*;
use crate::browser::Browser;
use crate::hohohunt::hohohunt;
use crate::rig::eventually;

const MARKUP: &str = "<img src=x onerror=document.title=1>";

#[test]
fn the_tv_follows_the_headsets_and_the_operator_runs_the_day() {
    let data = tempfile::tempdir().unwrap();
    let (board, browser) = (Board::start(data.path()), Browser::open());
    browser.go(&board.url);
    browser.shows(".hint", &["Be the first!", "Dig in! Ask us for a headset."]);
    assert_eq!(
        browser.value_of("Math.abs(logo.width / logo.height / (logo.naturalWidth / logo.naturalHeight) - 1) < 0.02"),
        true
    );

    let names = "Comet Holly Dasher Jingle Frosty Tinsel Blitzen Cocoa Robin Pudding Sparkle Mitten".split(' ');
    let rounds: Vec<_> = (1..)
        .zip(names)
        .map(|(nth, name)| round(&format!("r{nth}"), name, 7, 40.0 + nth as f32, nth * 7 % 12 * nth))
        .collect();
    board.send(&rounds);
    browser.shows(
        "#leaders .name",
        &"Comet Holly Dasher Jingle Frosty Tinsel Blitzen Cocoa Robin Pudding".split(' ').collect::<Vec<_>>(),
    );

    // Drawing each frame for a capture slows the bot to a pace that can be watched.
    let mut game = hohohunt(
        &format!("--headless --bot --size 16x16 --board {} --token {} --capture", board.url, board.token),
        data.path(),
    );
    let game = Running::start(game.arg(data.path().join("unused")).stdout(Stdio::null()).stderr(Stdio::null()));
    let seen = || (browser.texts(".clock"), browser.value_of("document.querySelector('figure img')?.src"));
    let first = eventually(|| Some(seen()).filter(|seen| seen.1.is_string()).ok_or("no round"));
    eventually(|| {
        Some(seen()).filter(|later| later.1.is_string() && later.0 != first.0 && later.1 != first.1).ok_or("no change")
    });
    browser.shows("figure p", &["1 of 10 gifts"]);
    browser.photograph("board-tv.png");
    drop(game);
    browser.shows("figure", &[]);

    browser.go(&format!("{}/operator", board.url));
    browser.submit("[name=pin]", "0");
    browser.shows("[role=alert]", &["Wrong PIN. Tries left: 4."]);
    browser.submit("[name=pin]", &board.pin);
    browser.shows("#status", &["Day 1. Rounds today: 12. In all: 12. Headsets in touch: none."]);
    assert_eq!(
        browser.texts("#hours td:nth-of-type(1)").iter().map(|plays| plays.parse::<u32>().unwrap()).sum::<u32>(),
        12
    );
    let find = |text: &str, name: &str| {
        browser.submit("[name=search]", text);
        browser.shows(".rename [name=name]", &[name]);
    };
    find("ktm-2", "Holly");
    browser.submit(".rename [name=name]", MARKUP);
    browser.shows("[name=search]", &[""]);
    browser.photograph("board-operator.png");
    find("comet", "Comet");
    [".delete summary", ".delete button"].into_iter().for_each(|selector| browser.click(selector));
    browser.shows("#status", &["Day 1. Rounds today: 11. In all: 11. Headsets in touch: none."]);
    board.send(&rounds);
    browser.go(&board.url);
    browser.shows("#leaders tr:nth-child(-n+2) .name", &[MARKUP, "Dasher"]);
    assert_eq!(browser.value_of("document.images.length"), 1, "only the logo");

    browser.go(&format!("{}/operator", board.url));
    ["#new-day summary", "#new-day button"].into_iter().for_each(|selector| browser.click(selector));
    browser.shows("#status", &["Day 2. Rounds today: 0. In all: 11. Headsets in touch: none."]);
    board.send(&[round("r20", "Late", 7, 30.0, 5), round("r21", "Early", 1, 75.0, 0)]);
    assert_eq!(board.column("day").concat(), "1111111111112", "a round that was held up keeps its own day");
    browser.click("#wipe summary");
    browser.submit("[name=sure]", "wipe");
    browser.shows("#status", &["Day 1. Rounds today: 0. In all: 0. Headsets in touch: none."]);
    board.send(&rounds);
    assert!(board.column("id").is_empty());
    let file = std::fs::read(data.path().join("board.sqlite")).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("Dasher"));
    browser.click("header button");
    browser.shows("h1", &["Operator"]);
}
