//! The card that a visitor takes home, and the contact that they may leave.

use std::fs;

use firn_engine::Picture;

use super::*;
use crate::browser::{Browser, PHONE, TV};
use crate::rig::{built, eventually, refuses, succeeds};

const CONSENT: &str = "Nordlicht may write to me about this prize.\nI can withdraw at any time.";

/// Starts a board with the example brand, which also asks for contacts.
pub fn asking_for_contacts(data: &Path) -> TestBoard {
    asking_for_contacts_with(data, "")
}

fn asking_for_contacts_with(data: &Path, fields: &str) -> TestBoard {
    let example = in_repo("game_hohohunt/example-brand");
    for file in fs::read_dir(&example).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), data.join(file.file_name())).unwrap();
    }
    let brand = fs::read_to_string(example.join("brand.toml")).unwrap();
    TestBoard::branded(data, &format!("{fields}\n{brand}\n[contacts]\nconsent = {CONSENT:?}"))
}

/// Reads the QR codes on the screen, as a phone's camera would.
pub fn scan(browser: &Browser, name: &str) -> Vec<String> {
    browser.wait_for_pictures();
    browser.photograph(name);
    let codes = succeeds(
        Command::new("zbarimg").args(["--quiet", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable"]).arg(built(name)),
    )
    .0;
    codes.lines().map(String::from).collect()
}

fn is_on_disk(data: &Path, text: &str) -> bool {
    let holds = |file: PathBuf| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
    fs::read_dir(data).unwrap().any(|file| holds(file.unwrap().path()))
}

#[test]
fn a_visitor_scans_the_tv_saves_their_card_and_leaves_a_contact() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("serif.ttf"), dejavu::serif::bold()).unwrap();
    let board = asking_for_contacts_with(data.path(), "font = 'serif.ttf'");
    let mut rounds =
        [round("r1", "Comet 1", 7, 61.2), round("r2", "Holly 2", 5, 75.0), round("r3", &"W".repeat(40), 7, 48.0)];
    rounds[0]["yard"] = yard_with_hole();
    board.send(&rounds);
    let browser = Browser::open();
    browser.resize(TV.0, TV.1);
    browser.go(&board.url);
    assert_eq!(
        browser.value_of("document.fonts.ready.then(fonts => [...fonts].map(one => one.status))"),
        json!(["loaded"])
    );
    let mut codes = scan(&browser, "card-tv.png");
    browser.assert_fits();
    codes.sort();
    let mut cards = ["r1", "r2", "r3"].map(|id| board.url.clone() + &board.card_of(id));
    let card = cards[0].clone();
    cards.sort();
    assert_eq!(codes, cards);

    browser.go(&card);
    browser.wait_for_pictures();
    let proof: String =
        board.database().query_one("SELECT proof FROM cards WHERE round = 'r1'", [], |row| row.get(0)).unwrap();
    let words = browser.value_of("document.getElementById('card').alt");
    assert!(words.as_str().unwrap().starts_with("Comet 1. Gifts: 7 · 61.2 s · rank 2 of 3."), "{words}");
    assert!(words.as_str().unwrap().ends_with(&format!("Ticket KTMA-1. Proof code {proof}")), "{words}");
    assert_eq!(browser.value_of("[save.download, save.href]"), json!(["KTMA-1.png", format!("{card}/card.png")]));
    for (width, height) in [TV, (320, 568), (PHONE.0, 1100)] {
        browser.resize(width, height);
        browser.assert_fits();
        browser.photograph(&format!("card-{width}.png"));
    }
    assert!(!board.get("/now", "").1.contains(&board.card_of("r1")), "a code that was scanned leaves the TV");
    assert!(
        board.get(&format!("/operator?search={}", proof.to_lowercase()), &board.cookie()).1.contains("Found 1 round")
    );

    browser.click("[name=consent]");
    browser.type_into("[name=name]", "=Zoë <b>");
    browser.submit("[name=address]", "zoe at home");
    browser.shows("#message", &["Give your name, and an email address or a phone number, and tick the box."]);
    browser.assert_fits();
    browser.click("[name=consent]");
    browser.submit("[name=address]", "zoe@example.org");
    browser.shows("#message", &["Thank you. We have your details."]);
    let contacts = || board.table("contacts.csv", "name contact consent ticket");
    assert_eq!(contacts(), [format!("'=Zoë <b> zoe@example.org {CONSENT} KTMA-1")]);
    let news = board.live(json!({ "headset": "KTMA", "finished": "r1", "rules": event_rules() })).to_string();
    let pages = ["/", "/now", &board.card_of("r1"), "/operator/report", "/operator/rounds.csv"];
    for said in pages.map(|route| board.get(route, &board.cookie()).1).into_iter().chain([news]) {
        assert!(!said.contains("Zoë"), "{said}");
        assert!(!said.contains("zoe@"), "{said}");
    }
    assert_eq!(board.get("/operator/contacts.csv", "").0, 401);

    browser.click("#contact button");
    browser.shows("#contact h2", &["Leave your details, if you like"]);
    assert_eq!(contacts(), [""; 0]);
    assert!(!is_on_disk(data.path(), "zoe@example.org"));

    board.get(&board.card_of("r2"), "");
    browser.resize(TV.0, TV.1);
    browser.go(&board.url);
    assert_eq!(scan(&browser, "card-tv-one.png"), [board.url.clone() + &board.card_of("r3")]);
    browser.assert_fits();

    board.act("renew-card", &[("id", "r1")]);
    browser.go(&card);
    browser.shows("#message", &["There is no card at this address. Ask us for yours."]);
    browser.assert_fits();
    assert_eq!(board.get(&board.card_of("r1"), "").0, 200);
}

#[test]
fn a_contact_needs_the_brands_consent_text_and_goes_when_the_operator_erases_it_or_its_round() {
    let data = tempfile::tempdir().unwrap();
    let mut board = asking_for_contacts(data.path());
    board.send(&["r1", "r2", "r3", "r4"].map(|id| round(id, "Elf", 1, 1.0)));
    let leave = |board: &TestBoard, id: &str, consent: &str| {
        let fields = [("name", "Guest"), ("address", &format!("{id}@example.org")), ("consent", consent)];
        status_and_text(http().post(board.url.clone() + &board.card_of(id)).send_form(fields)).0
    };
    assert_eq!(["", "on", "Other words"].map(|consent| leave(&board, "r1", consent)), [422; 3]);
    assert_eq!(["r1", "r2", "r3"].map(|id| leave(&board, id, CONSENT)), [303; 3]);
    assert!(board.get("/operator?search=r2%40example", &board.cookie()).1.contains("Found 1 round"));
    assert_eq!(board.act("erase-contact", &[("id", "r2")]), "The contact has been erased.");
    board.act("delete", &[("id", "r3")]);
    assert_eq!(board.act("erase-contacts", &[("sure", "yes")]), "Nothing was changed. Type ERASE first.");
    assert_eq!(
        ["r1@", "r2@", "r3@"].map(|start| is_on_disk(data.path(), &format!("{start}example"))),
        [true, false, false]
    );
    board.act("erase-contacts", &[("sure", "erase")]);
    assert!(!is_on_disk(data.path(), "r1@example"));
    assert_eq!(board.column("id").len(), 3);
    assert_eq!(leave(&board, "r1", CONSENT), 303);
    board.act("wipe", &[("sure", "wipe")]);
    assert!(!is_on_disk(data.path(), "r1@example"));

    board.kill();
    let board = TestBoard::start(data.path());
    board.send(&[round("r5", "Elf", 1, 1.0)]);
    assert!(!board.get(&board.card_of("r5"), "").1.contains("<form"), "this brand asks for none");
    assert_eq!(leave(&board, "r5", CONSENT), 422);
}

#[test]
fn a_card_shows_its_own_yard_at_an_address_that_only_the_board_knows() {
    let [data, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let board = TestBoard::start(data.path());
    let mut rounds = [round("r1", "Elf", 1, 1.0), round("r2", "Elf", 1, 1.0), round("r3", "Elf", 1, 1.0)];
    rounds[0]["yard"] = yard_with_hole();
    rounds[1]["yard"] = json!({ "depths": "N".repeat(YARD_POINTS.pow(2)), "buried": [] });
    board.send(&rounds);
    let blue_in_middle = |id: &str| {
        let card: Picture = board.card_picture(&board.card_of(id));
        crate::pictures::pixel(&card, glam::uvec2(540, 640))[2]
    };
    let [dug, untouched, missing] = ["r1", "r2", "r3"].map(blue_in_middle);
    assert!(dug + 40 < untouched, "{dug} and {untouched}");
    assert_ne!(missing, untouched);

    let mut firn = serving(other.path(), "127.0.0.1:0");
    let second = TestBoard::run(firn.args(["--guest-url", "cards.example:8024/"]), other.path());
    second.send(&rounds);
    assert_ne!(board.card_of("r1"), second.card_of("r1"));
    assert!(second.get("/operator", &second.cookie()).1.contains(">http://cards.example:8024<"));
    for guess in ["KTMA-1", "r1", &second.card_of("r1")["/card/".len()..]] {
        assert_eq!(["", "/card.png", "/code.svg"].map(|end| board.get(&format!("/card/{guess}{end}"), "").0), [404; 3]);
    }
    refuses(firn_board(other.path()).args(["--guest-url", "ftp://x/y"]), &["--guest-url", "http://"]);

    board.database().execute("UPDATE rounds SET moment = moment - 200 WHERE id = 'r2'", []).unwrap();
    eventually(|| {
        (board.get("/now", "").1.matches("code.svg").count() == 2).then_some(()).ok_or("an old code is shown")
    });
}
