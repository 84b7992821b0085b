//! `firn board`, with headsets and with a browser.

mod cards;
mod days;
mod delivery;
mod games;
mod pages;
mod report;
mod requests;
mod secrets;
mod stations;
mod storage;
mod whole_event;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use firn_engine::Picture;
use hohohunt_event::messages::YARD_POINTS;
use hohohunt_event::score::{YARD_EDITION, now};
use serde_json::{Value, json};

use crate::rig::{Running, command, http, in_repo};

struct TestBoard {
    url: String,
    pin: String,
    token: String,
    fingerprint: String,
    data: PathBuf,
    process: Running,
}

fn firn_board(data: &Path) -> Command {
    let mut firn = command("firn");
    firn.args(["board", "--data"]).arg(data).env("TZ", "UTC");
    firn
}

/// Returns a command that serves a board with the example brand, whose rounds last 75 s and are easy.
fn serving(data: &Path, address: &str) -> Command {
    let mut firn = firn_board(data);
    firn.args(["--listen", address, "--brand"]).arg(in_repo("game_hohohunt/example-brand"));
    firn
}

/// Runs `program` through another command, such as strace.
fn wrapped(wrapper: &[&str], program: &Command) -> Command {
    let mut outer = Command::new(wrapper[0]);
    outer.args(&wrapper[1..]).arg(program.get_program()).args(program.get_args());
    outer.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer
}

impl TestBoard {
    fn start(data: &Path) -> Self {
        Self::run(&mut serving(data, "127.0.0.1:0"), data)
    }

    /// Starts a board whose brand is this text, in its data folder.
    fn branded(data: &Path, brand: &str) -> Self {
        std::fs::write(data.join("brand.toml"), brand).unwrap();
        Self::run(firn_board(data).args(["--listen", "127.0.0.1:0", "--brand"]).arg(data), data)
    }

    fn run(firn: &mut Command, data: &Path) -> Self {
        let mut process = Running::start(firn.stdout(Stdio::piped()).stderr(Stdio::null()));
        let mut lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let [url, _, pin, token, fingerprint] =
            [(); 5].map(|()| lines.next().unwrap().unwrap().split_once(':').unwrap().1.trim().to_owned());
        Self { url: url.trim_end_matches('/').into(), pin, token, fingerprint, data: data.into(), process }
    }

    fn address(&self) -> &str {
        &self.url["http://".len()..]
    }

    fn kill(&mut self) {
        self.process.0.kill().and_then(|()| self.process.0.wait()).unwrap();
    }

    /// Kills it, and starts it again at the same address.
    fn restart(mut self) -> Self {
        self.kill();
        Self { pin: self.pin.clone(), ..Self::run(&mut serving(&self.data, self.address()), &self.data) }
    }

    fn post(&self, route: &str, token: &str, body: &str) -> (u16, String) {
        let request = http().post(format!("{}{route}", self.url)).header("Authorization", format!("Bearer {token}"));
        status_and_text(request.content_type("application/json").send(body))
    }

    fn send(&self, rounds: &[Value]) {
        self.send_at(now(), rounds);
    }

    /// Sends rounds from a headset whose clock says `time`.
    fn send_at(&self, time: u64, rounds: &[Value]) {
        let answer = self.post("/v1/rounds", &self.token, &json!({ "now": time, "rounds": rounds }).to_string());
        assert_eq!(answer, (200, rounds.len().to_string()));
    }

    fn live(&self, message: Value) -> Value {
        let (status, answer) = self.post("/v1/live", &self.token, &message.to_string());
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    /// Sends these reports again and again while `work` runs, as headsets that are awake do.
    fn keeping_in_touch(&self, reports: &[Value], work: impl FnOnce()) {
        std::thread::scope(|scope| {
            let (_working, stopped) = mpsc::channel::<()>();
            scope.spawn(move || {
                while stopped.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                    for report in reports {
                        self.live(report.clone());
                    }
                }
            });
            work();
        });
    }

    fn leaders_on_tv(&self) -> Vec<String> {
        let page = self.get("/now", "").1;
        let leaders = page.split("</section>").next().unwrap().split("<bdi>").skip(1);
        leaders.map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
    }

    /// Returns the route of a round's card.
    fn card_of(&self, id: &str) -> String {
        self.database()
            .query_one("SELECT '/card/' || secret FROM cards WHERE round = ?", [id], |row| row.get(0))
            .unwrap()
    }

    fn card_picture(&self, card: &str) -> Picture {
        let png = http().get(format!("{}{card}/card.png", self.url)).call().unwrap().body_mut().read_to_vec().unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, png).unwrap();
        Picture::load(file.path()).unwrap()
    }

    fn cookie(&self) -> String {
        let entered = http().post(format!("{}/operator/enter", self.url)).send_form([("pin", &self.pin)]).unwrap();
        entered.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().into()
    }

    fn get(&self, route: &str, cookie: &str) -> (u16, String) {
        status_and_text(http().get(format!("{}{route}", self.url)).header("Cookie", cookie).call())
    }

    /// Sends one of the operator's forms, and returns the message that comes back.
    fn act(&self, action: &str, fields: &[(&str, &str)]) -> String {
        let request = http().post(format!("{}/operator/{action}", self.url)).header("Cookie", self.cookie());
        let (_, page) = status_and_text(request.send_form(fields.iter().copied()));
        page.split_once("id=\"message\"").unwrap().1.split(['>', '<']).nth(1).unwrap().into()
    }

    fn export(&self) -> String {
        self.get("/operator/rounds.csv", &self.cookie()).1
    }

    /// Returns each row of the export, as these columns with a space between them.
    fn column(&self, names: &str) -> Vec<String> {
        self.table("rounds.csv", names)
    }

    fn table(&self, file: &str, names: &str) -> Vec<String> {
        let text = self.get(&format!("/operator/{file}"), &self.cookie()).1;
        let separator = text.bytes().find(|letter| b",;".contains(letter)).unwrap();
        let mut file = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
        let headers = file.headers().unwrap().clone();
        let index = |name: &str| headers.iter().position(|header| header == name).unwrap();
        let cells =
            |row: csv::StringRecord| names.split(' ').map(|name| &row[index(name)]).collect::<Vec<_>>().join(" ");
        file.records().map(|row| cells(row.unwrap())).collect()
    }

    fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data.join("board.sqlite")).unwrap()
    }
}

fn status_and_text(answer: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, String) {
    let mut answer = answer.unwrap();
    (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
}

fn rules(seconds: u32, difficulty: &str, device: &str) -> Value {
    json!({ "seconds": seconds, "difficulty": difficulty, "device": device, "yard": YARD_EDITION })
}

/// Returns the rules of the example brand.
fn event_rules() -> Value {
    rules(75, "easy", "headset")
}

/// Returns a round that has just ended, under the event's rules. Its ticket has the number in its id.
fn round(id: &str, name: &str, gifts: u32, seconds: f32) -> Value {
    let ticket = format!("KTMA-{}", id.trim_start_matches(char::is_alphabetic));
    let round = json!({
        "id": id, "ticket": ticket, "name": name, "gifts": gifts, "seconds": seconds,
        "strokes": 20, "litres": 400.0, "kilograms": 40.0, "rules": event_rules(),
    });
    json!({ "time": now(), "round": round })
}

/// Returns a yard of 30 cm of snow, with a hole in its middle and one gift left.
fn yard_with_hole() -> Value {
    let from_middle =
        |index: usize| [index % YARD_POINTS, index / YARD_POINTS].map(|at| at.abs_diff(YARD_POINTS / 2).pow(2));
    let depth = |index| if from_middle(index).iter().sum::<usize>() < 200 { '0' } else { 'N' };
    json!({ "depths": (0..YARD_POINTS.pow(2)).map(depth).collect::<String>(), "buried": [[0.25, 0.3]] })
}

/// Writes rounds as a headset would, and returns the file.
fn records_file(folder: &Path, rounds: &[Value]) -> PathBuf {
    let line = |round: &Value| format!("{{\"version\":2,{}\n", &round.to_string()[1..]);
    std::fs::write(folder.join("records.jsonl"), rounds.iter().map(line).collect::<String>()).unwrap();
    folder.join("records.jsonl")
}
