//! Who can read the PIN and the token, on the disk and on the network.

use std::fs;

use super::*;
use crate::installing::mode_of;
use crate::rig::{refuses, succeeds};

#[test]
fn the_secrets_are_private_and_can_be_renewed_while_the_board_runs() {
    let data = tempfile::tempdir().unwrap();
    let mut board = TestBoard::start(data.path());
    board.send(&[round("r1", "A", 1, 1.0)]);
    let files: Vec<_> = fs::read_dir(data.path()).unwrap().map(|file| mode_of(&file.unwrap().path())).collect();
    assert_eq!(files, [0o600; 3]);
    board.kill();
    let again = TestBoard::start(data.path());
    assert!(again.pin.starts_with("as before"), "{}", again.pin);
    assert_eq!([&again.token, &again.fingerprint], [&board.token, &board.fingerprint]);

    let mut board = TestBoard { pin: board.pin, ..again };
    let cookie = board.cookie();
    let renew =
        |flag: &str| succeeds(firn_board(data.path()).arg(flag)).0.split_whitespace().last().unwrap().to_owned();
    let old_token = std::mem::replace(&mut board.token, renew("--new-token"));
    assert_eq!(board.post("/v1/live", &old_token, r#"{"headset":"A"}"#).0, 401);
    board.send(&[round("r2", "B", 1, 2.0)]);
    assert_eq!(board.get("/operator", &cookie).0, 200);

    let old_pin = std::mem::replace(&mut board.pin, renew("--new-pin"));
    assert_eq!(board.get("/operator", &cookie).0, 401);
    assert_eq!(
        http().post(format!("{}/operator/enter", board.url)).send_form([("pin", old_pin)]).unwrap().status(),
        401
    );
    assert_eq!(board.column("name"), ["A", "B"]);
    refuses(firn_board(&data.path().join("typo")).arg("--new-pin"), &["no board here"]);
}

/// The board has a network of its own, with nothing on it but the laptop at .1 and a phone at .2.
#[test]
fn another_device_is_asked_for_the_pin_only_over_tls_with_the_printed_certificate() {
    let data = tempfile::tempdir().unwrap();
    let network = r#"ip link set lo up; for host in 1 2; do ip address add 192.0.2.$host dev lo; done; exec "$@""#;
    let wrapper = ["unshare", "--map-root-user", "--net", "sh", "-ec", network, "sh"];
    let board = TestBoard::run(&mut wrapped(&wrapper, &serving(data.path(), "192.0.2.1:8024")), data.path());
    let curl = |from: &str, flags: &str| {
        let mut curl = Command::new("nsenter");
        curl.args(["--user", "--net", "--preserve-credentials", "--target", &board.process.0.id().to_string()]);
        curl.args(["curl", "--silent", "--include", "--noproxy", "*", "--insecure", "--interface", from]);
        succeeds(curl.args(flags.split(' '))).0
    };
    let phone = |flags: &str| curl("192.0.2.2", flags);
    let enter = |scheme: &str| format!("--data pin={} {scheme}://192.0.2.1:8024/operator/enter", board.pin);

    assert!(phone("http://192.0.2.1:8024/").contains("Best Santas"));
    let answer = phone("http://192.0.2.1:8024/operator");
    assert!(answer.contains("location: https://192.0.2.1:8024/operator"), "{answer}");
    assert!(phone(&enter("http")).starts_with("HTTP/1.1 403"));
    assert!(curl("192.0.2.1", &enter("http")).contains("set-cookie"), "the laptop itself needs no TLS");
    let answer = phone(&enter("https"));
    let cookie = answer.lines().find_map(|line| line.strip_prefix("set-cookie: ")).unwrap();
    assert!(cookie.contains("; Secure"), "{cookie}");
    let page = phone(&format!("--cookie {} https://192.0.2.1:8024/operator", cookie.split(';').next().unwrap()));
    assert!(page.contains(r#"alt="https://192.0.2.1:8024/operator""#), "its QR code is missing: {page}");
    assert!(page.contains(&board.fingerprint));

    let round = json!({ "now": now(), "rounds": [round("r1", "A", 1, 1.0)] });
    phone(&format!("--oauth2-bearer {} --json {round} http://192.0.2.1:8024/v1/rounds", board.token));
    let tv = page.split("<code>").find(|code| code.contains("/?key=")).unwrap().split('<').next().unwrap();
    let card = board.card_of("r1");
    assert!(phone(tv).contains(&card));
    for guest in ["", "now", "?key=A"] {
        assert!(!phone(&format!("http://192.0.2.1:8024/{guest}")).contains("/card/"), "a guest sees others' codes");
    }
    assert!(phone(&format!("http://192.0.2.1:8024{card}")).starts_with("HTTP/1.1 200"));

    let served = data.path().join("served.pem");
    fs::write(&served, phone("--write-out %{certs} https://192.0.2.1:8024/now")).unwrap();
    let hash =
        succeeds(Command::new("openssl").args(["x509", "-noout", "-fingerprint", "-sha256", "-in"]).arg(served)).0;
    assert_eq!(hash.trim().split_once('=').unwrap().1.replace(':', " "), board.fingerprint);
}
