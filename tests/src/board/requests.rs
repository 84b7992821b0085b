//! What the board refuses, and what it makes of what it takes.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use super::*;
use crate::rig::{PATIENCE, refuses, succeeds};

#[test]
fn only_the_token_and_the_pin_open_anything_and_bad_requests_are_refused() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let batch = |round: Value| json!({ "now": now(), "rounds": [round] }).to_string();
    let live = json!({ "headset": "A", "round": { "name": "", "seconds_left": 1, "found": 0, "total": 1, "depths": "0", "buried": [], "blade": [0, 0] } });
    for (route, token, body, status) in [
        ("/v1/rounds", "", batch(round("r1", "A", 1, 1.0)), 401),
        ("/v1/live", "guess", live.to_string(), 401),
        ("/v1/live", &board.token, live.to_string(), 422),
        ("/v1/rounds", &board.token, "{".into(), 400),
        ("/v1/rounds", &board.token, "[".repeat(100_000), 422),
        ("/v1/rounds", &board.token, batch(round("r1", "A", 1, -1.0)), 422),
        ("/v1/rounds", &board.token, batch(round("r1", &"A".repeat(41), 1, 1.0)), 422),
        ("/operator/wipe", &board.token, "sure=wipe".into(), 401),
    ] {
        assert_eq!(board.post(route, token, &body).0, status, "{route} {:.80}", body);
    }
    // The answer comes although none of the body has been sent.
    let mut stream = TcpStream::connect(board.address()).unwrap();
    let mut answer = [0; 12];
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
fn idle_connections_are_closed() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let streams = ["", "\x16", "GET /now HT", "GET /now HTTP/1.1\r\nHost: board\r\n\r\n"].map(|start| {
        let mut stream = TcpStream::connect(board.address()).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    for mut stream in streams {
        stream.set_read_timeout(Some(PATIENCE / 4)).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[test]
fn only_like_is_ranked_with_like_and_no_two_rounds_share_a_ticket() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let under = |id: &str, name: &str, seconds: f32, rules: Value| {
        let mut played = round(id, name, 7, seconds);
        played["round"]["rules"] = rules;
        played
    };
    let stale = rules(90, "easy", "headset");
    board.send(&[
        round("a1", "Fair", 7, 60.0),
        under("b1", "Stale", 10.0, stale.clone()),
        under("b2", "Staler", 20.0, stale.clone()),
        under("c3", "Harder", 30.0, rules(75, "hard", "headset")),
        under("d4", "Keyboard", 40.0, rules(75, "easy", "desktop")),
    ]);
    assert_eq!(
        board.column("rank name ticket round_seconds difficulty device"),
        [
            "1 Keyboard KTMA-4 75 easy desktop",
            "1 Fair KTMA-1 75 easy headset",
            "1 Harder KTMA-3 75 hard headset",
            "1 Stale KTMA-1/2 90 easy headset",
            "2 Staler KTMA-2 90 easy headset",
        ]
    );
    assert_eq!(board.leaders_on_tv(), ["Fair"]);
    let standings = board.live(json!({ "headset": "KTMA", "finished": "b1", "rules": stale }));
    assert_eq!([&standings["own"][0], &standings["players"]], [0, 2]);
    assert_eq!(standings["own"][1]["ticket"], "KTMA-1/2");
    assert_eq!(board.act("show", &[("rules", &stale.to_string())]), "The TV now shows: 90 s, easy, headset.");
    assert_eq!(board.leaders_on_tv(), ["Stale", "Staler"]);
}

#[test]
fn a_typed_name_is_limited_by_letters_and_is_drawn_in_the_headset_or_refused() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    board.send(&[round("r1", "A", 1, 1.0)]);
    let rename = |name: &str| board.act("rename", &[("id", "r1"), ("name", name)]);
    let in_headset = || board.live(json!({ "headset": "A", "rules": event_rules() }))["leaders"][0]["name"].take();
    for (typed, kept, drawn) in [
        ("👨‍👩‍👧‍👦".repeat(40), "👨‍👩‍👧‍👦".repeat(40), "★".repeat(40)),
        ("e\u{301}".repeat(40), "é".repeat(40), "é".repeat(40)),
        ("Ζωή Зоя".into(), "Ζωή Зоя".into(), "Ζωή Зоя".into()),
        (" Zoë \t🎅🏽 ".into(), "Zoë 🎅🏽".into(), "Zoë ★".into()),
    ] {
        assert!(rename(&typed).starts_with("KTMA-1 is now"), "{typed}");
        assert_eq!(board.column("name"), [kept]);
        assert_eq!(in_headset(), drawn);
    }
    assert_eq!(rename("Zoë 🎅"), "KTMA-1 is now “Zoë 🎅”. Headsets show it as “Zoë ★”.");
    for (typed, cause) in [
        (&*"🎅".repeat(41), "this has 41"),
        (" ", "this has 0"),
        ("Li 雪", "cannot draw “雪”"),
        ("\u{200b} \u{ad}", "invisible"),
        (&format!("A{}", "\u{200d}".repeat(9000)), "cannot draw"),
    ] {
        assert!(rename(typed).contains(cause), "{typed}");
    }
    assert_eq!(board.column("name"), ["Zoë 🎅"]);
}

#[test]
fn a_spreadsheet_reads_names_as_text_and_figures_as_numbers() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let names = [
        "=1+1", "@SUM(A1)", "-2", "1/2", ".5", "$5", "(5)", "TRUE", "May 5", "DEC-12", "Zoë, Z", "'); DROP", "Comet 7",
    ];
    let rounds: Vec<_> =
        (0..).zip(names).map(|(index, name)| round(&format!("r{index}"), name, 7, index as f32 + 0.25)).collect();
    board.send(&rounds);
    let [csv, sheet] = ["rounds.csv", "rounds.xml"].map(|name| data.path().join(name));
    fs::write(&csv, board.export()).unwrap();
    let mut gnumeric = Command::new("ssconvert");
    gnumeric.env("LC_ALL", "C.UTF-8").env("HOME", data.path()).arg("--export-type=Gnumeric_XmlIO:sax:0");
    succeeds(gnumeric.arg(&csv).arg(&sheet));
    let sheet = fs::read_to_string(sheet).unwrap().replace("&apos;", "'");
    let cell = |row: usize, column: usize| {
        let rest = sheet.split_once(&format!("<gnm:Cell Row=\"{row}\" Col=\"{column}\"")).unwrap().1;
        let (attributes, rest) = rest.split_once('>').unwrap();
        let kinds = [("ValueType=\"40\"", "number"), ("ValueType=\"60\"", "text")];
        let kind = kinds.iter().find(|kind| attributes.contains(kind.0)).map_or("other", |kind| kind.1);
        (kind, rest.split('<').next().unwrap())
    };
    assert_eq!([cell(0, 0), cell(0, 13)], [("text", "day"), ("text", "device")]);
    for (row, name) in (1..).zip(names) {
        assert_eq!(cell(row, 1), ("number", &*row.to_string()));
        assert_eq!(cell(row, 15).0, "number", "the local time is a date");
        assert_eq!(cell(row, 4), ("text", name));
        assert_eq!(cell(row, 6), ("number", &*format!("{}.25", row - 1)));
    }
    board.act("rename", &[("id", "r0"), ("name", "x;+3")]);
    assert_eq!(board.column("name")[0], "x;'+3", "some spreadsheets split at semicolons");
}

#[test]
fn score_files_merge_once_into_a_running_board_and_into_no_other() {
    let data = tempfile::tempdir().unwrap();
    let board = TestBoard::start(data.path());
    let rounds = [round("r1", "Sent", 7, 50.0), round("r2", "Held", 7, 40.0), round("", "Old", 3, 75.0)];
    let typed = json!({ "now": now(), "rounds": [rounds[0]] }).to_string();
    assert_eq!(board.post("/v1/rounds", &board.token.to_lowercase(), &typed).0, 200);
    assert!(!board.get("/now", "").1.contains("Held"));
    let file = records_file(data.path(), &rounds);
    let lines = fs::read_to_string(&file).unwrap().replace('\n', "\r\n\r\n");
    fs::write(&file, format!("\u{feff}{lines}{{\"version\":1,\"ti")).unwrap();
    let merged = succeeds(firn_board(data.path()).arg("--merge").args([&file, data.path()])).0;
    assert!(merged.contains("3 rounds, 2 of them new"), "{merged}");
    assert!(merged.contains("3 rounds, 0 of them new"), "{merged}");
    assert_eq!(board.column("day name"), ["1 Held", "1 Sent", "1 Old"]);
    assert!(board.get("/now", "").1.contains("Held"));

    refuses(firn_board(data.path()).arg("--merge").arg(in_repo("LICENSE")), &["LICENSE", "no round"]);
    refuses(firn_board(&data.path().join("typo")).arg("--merge").arg(&file), &["typo", "no board here"]);
    assert!(!data.path().join("typo").exists());
}
