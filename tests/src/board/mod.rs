//! `firn board`, with headsets and with a browser.

mod delivery;
mod pages;
mod requests;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use game_hohohunt::score::now;
use serde_json::{Value, json};

use crate::rig::{Running, command, http, in_repo};

struct Board {
    url: String,
    pin: String,
    token: String,
    _process: Running,
}

fn firn_board(data: &Path) -> Command {
    let mut firn = command("firn");
    firn.args(["board", "--data"]).arg(data).env("TZ", "UTC");
    firn
}

impl Board {
    fn start(data: &Path) -> Self {
        let mut firn = firn_board(data);
        firn.args(["--listen", "127.0.0.1:0", "--brand"]).arg(in_repo("game_hohohunt/example-brand"));
        let mut process = Running::start(firn.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let [url, _, pin, token] =
            [(); 4].map(|()| lines.next().unwrap().unwrap().rsplit(' ').next().unwrap().to_owned());
        Self { url: url.trim_end_matches('/').into(), pin, token, _process: process }
    }

    fn post(&self, route: &str, token: &str, body: &str) -> (u16, String) {
        let request = http().post(format!("{}{route}", self.url)).header("Authorization", format!("Bearer {token}"));
        let mut answer = request.content_type("application/json").send(body).unwrap();
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    }

    fn send(&self, rounds: &[Value]) {
        let answer = self.post("/v1/rounds", &self.token, &json!({ "now": now(), "rounds": rounds }).to_string());
        assert_eq!(answer, (200, rounds.len().to_string()));
    }

    fn export(&self) -> String {
        let entered = http().post(format!("{}/operator/enter", self.url)).send_form([("pin", &self.pin)]).unwrap();
        let cookie = entered.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
        let mut answer =
            http().get(format!("{}/operator/rounds.csv", self.url)).header("Cookie", cookie).call().unwrap();
        answer.body_mut().read_to_string().unwrap()
    }

    /// One column of the export.
    fn column(&self, name: &str) -> Vec<String> {
        let text = self.export();
        let mut file = csv::Reader::from_reader(text.as_bytes());
        let nth = file.headers().unwrap().iter().position(|header| header == name).unwrap();
        file.records().map(|row| row.unwrap()[nth].to_owned()).collect()
    }
}

fn round(id: &str, name: &str, gifts: u32, seconds: f32, minutes_ago: u64) -> Value {
    let ticket = format!("KTM-{}", id.trim_start_matches(char::is_alphabetic));
    let round = json!({ "id": id, "ticket": ticket, "name": name, "gifts": gifts, "seconds": seconds, "strokes": 20, "litres": 400.0, "kilograms": 40.0 });
    json!({ "time": now() - minutes_ago * 60, "round": round })
}
