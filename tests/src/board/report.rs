//! What the client gets: the report and the CSV.

use std::fs;

use super::*;
use crate::browser::{Browser, PHONE, TV};
use crate::rig::{built, succeeds};

/// This is 09:00 UTC on 5 December 2026.
const OPENING: u64 = 1_796_461_200;
const PLAYS_BY_HOUR: [u64; 9] = [4, 9, 14, 20, 12, 17, 24, 15, 5];

#[test]
fn the_report_covers_every_day_on_one_printed_page_and_an_earlier_day_can_go_back_on_the_tv() {
    let data = tempfile::tempdir().unwrap();
    let board = super::cards::asking_for_contacts(data.path());
    for day in 1..=3 {
        let hours = (0..).zip(PLAYS_BY_HOUR).flat_map(|(hour, plays)| (0..plays).map(move |_| hour));
        let hours: Vec<u64> = hours.take(40 * day).collect();
        // One in four finds every gift, and later days are quicker.
        let played = |index: usize| {
            let (gifts, seconds) =
                if index.is_multiple_of(4) { (7, 60.0 - day as f32 + index as f32 / 10.0) } else { (3, 75.0) };
            round(&format!("r{}", day * 1000 + index), &format!("Elf {day}.{index}"), gifts, seconds)
        };
        board.send(&(0..hours.len()).map(played).collect::<Vec<_>>());
        let database = board.database();
        database.execute_batch("BEGIN").unwrap();
        for (index, hour) in hours.iter().enumerate() {
            let time = OPENING + (day as u64 - 1) * 86_400 + hour * 3600;
            database.execute("UPDATE rounds SET time = ? WHERE id = 'r' || ?", (time, day * 1000 + index)).unwrap();
        }
        database.execute_batch("COMMIT").unwrap();
        board.act("new-day", &[("day", &(day + 1).to_string())]);
    }
    let mut uncounted = [round("r1", "Bot", 7, 1.0), round("r2", "Undated", 7, 1.0)];
    uncounted[0]["round"]["rules"] = rules(75, "easy", "bot");
    uncounted[1]["time"] = 1000.into();
    board.send(&uncounted);
    board.act("rename", &[("id", "r1000"), ("name", &"W".repeat(40))]);

    let browser = Browser::open();
    browser.go(&format!("{}/operator", board.url));
    browser.submit("[name=pin]", &board.pin);
    browser.click("#earlier summary");
    browser.click("#earlier form:nth-of-type(2) button");
    browser.shows("#message", &["The TV now shows: day 2, 75 s, easy, headset."]);
    assert_eq!(board.leaders_on_tv()[..2], ["Elf 2.0", "Elf 2.4"]);
    assert!(board.get("/now", "").1.contains("Best Santas · Day 2"));
    browser.click("#recalled button");
    browser.shows("#message", &["The TV shows today again."]);
    assert_eq!(board.leaders_on_tv(), ["Bot"]);

    browser.click("#report");
    browser.shows("#totals dd", &["240", "25\u{a0}%", "960", "96.0\u{a0}m³ (9.6\u{a0}t)"]);
    assert_eq!(browser.texts("header p"), ["Event report · 2026-12-05 – 2026-12-07"]);
    assert_eq!(browser.texts("#days tbody td:nth-of-type(1)"), ["40", "80", "120"]);
    assert_eq!(browser.texts("#by-hour figure:last-child text"), PLAYS_BY_HOUR.map(|plays| plays.to_string()));
    assert_eq!(browser.texts("#by-hour figure:last-child small")[0], "09");
    assert_eq!(browser.texts("#winners caption b"), ["Overall", "Day 1", "Day 2", "Day 3"]);
    assert_eq!(browser.texts("#winners tr:first-child bdi"), ["Elf 3.0", &"W".repeat(40), "Elf 2.0", "Elf 3.0"]);
    assert_eq!(browser.texts("#undated"), ["Rounds with no day, which are not counted: 1"]);
    browser.wait_for_pictures();
    for (width, height) in [TV, (320, 568), (PHONE.0, 1700)] {
        browser.resize(width, height);
        browser.assert_fits();
        browser.photograph(&format!("report-{width}.png"));
    }
    let pdf = browser.print();
    fs::write(built("report.pdf"), &pdf).unwrap();
    assert_eq!(String::from_utf8_lossy(&pdf).matches("/Type /Page\n").count(), 1);
    assert_eq!(board.get("/operator/report", "").0, 401);
}

#[test]
fn the_csv_has_the_marks_of_the_brands_language_and_its_times_have_their_offset() {
    for (language, row) in [
        ("en", "\"Zoë, Z\",7,61.25"),
        ("de", "Zoë, Z;7;61,25"),
        ("fr", "Zoë, Z;7;61,25"),
        ("es", "Zoë, Z;7;61,25"),
        ("de-CH", "Zoë, Z;7;61.25"),
        ("es_MX", "\"Zoë, Z\",7,61.25"),
    ] {
        let data = tempfile::tempdir().unwrap();
        fs::write(data.path().join("brand.toml"), format!("language = '{language}'")).unwrap();
        let mut firn = firn_board(data.path());
        firn.args(["--listen", "127.0.0.1:0", "--brand"]).arg(data.path()).env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
        let board = TestBoard::run(&mut firn, data.path());
        // The hour after 02:00 comes twice on the night that the clocks go back.
        let mut rounds = [round("r1", "Zoë, Z", 7, 61.25), round("r2", "Elf", 1, 75.0)];
        rounds[0]["time"] = 1_761_438_600.into();
        rounds[1]["time"] = 1_761_442_200.into();
        board.send(&rounds);
        assert!(board.export().contains(row), "{language}: {}", board.export());
        assert_eq!(
            board.column("time local_time"),
            ["2025-10-26T02:30:00+02:00 2025-10-26 02:30:00", "2025-10-26T02:30:00+01:00 2025-10-26 02:30:00"]
        );
        if language == "de" {
            let [csv, sheet] = ["rounds.csv", "rounds.xml"].map(|name| data.path().join(name));
            fs::write(&csv, board.export()).unwrap();
            let locale = data.path().join("de_DE.UTF-8");
            succeeds(Command::new("localedef").args(["-i", "de_DE", "-f", "UTF-8"]).arg(locale));
            let mut gnumeric = Command::new("ssconvert");
            gnumeric.env("LOCPATH", data.path()).env("LC_ALL", "de_DE.UTF-8").env("HOME", data.path());
            succeeds(gnumeric.arg("--export-type=Gnumeric_XmlIO:sax:0").arg(&csv).arg(&sheet));
            let sheet = fs::read_to_string(sheet).unwrap();
            assert!(sheet.contains(r#"Row="1" Col="4" ValueType="60">Zoë, Z<"#), "{sheet}");
            assert!(sheet.contains(r#"Row="1" Col="6" ValueType="40">61.25<"#), "{sheet}");
        }
    }
}
