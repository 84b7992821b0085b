//! Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::rig::{Running, built, eventually, http};

const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
--disable-component-update --disable-sync --window-size=1600,1040";

pub struct Browser {
    session: String,
    _driver: Running,
}

impl Browser {
    pub fn open() -> Self {
        let mut driver = Running::start(Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()));
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        let mut browser = Self { session: format!("http://127.0.0.1:{port}/session"), _driver: driver };
        // As root it starts only without its sandbox.
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let flags: Vec<_> = FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let wanted = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": flags } } } });
        browser.session += &format!("/{}", browser.post("", wanted)["sessionId"].as_str().unwrap());
        browser
    }

    fn post(&self, route: &str, body: Value) -> Value {
        let mut answer = http().post(format!("{}{route}", self.session)).send(body.to_string()).unwrap();
        let text = answer.body_mut().read_to_string().unwrap();
        assert!(answer.status().is_success(), "{route} {body}: {text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }

    pub fn go(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn value_of(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Of all that match: its text, or an input's value.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!(
            "[...document.querySelectorAll({selector:?})].map(one => one.localName == 'input' ? one.value : one.textContent)"
        );
        serde_json::from_value(self.value_of(&all)).unwrap()
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        eventually(|| Some(self.texts(selector)).filter(|shown| shown != texts).map_or(Ok(()), Err));
    }

    fn act(&self, selector: &str, action: &str, body: Value) {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        self.post(&format!("/element/{}/{action}", found[ELEMENT].as_str().unwrap()), body);
    }

    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// Types into an input and presses Enter.
    pub fn submit(&self, selector: &str, text: &str) {
        self.act(selector, "clear", json!({}));
        self.act(selector, "value", json!({ "text": format!("{text}\u{e007}") }));
    }

    /// Into the build folder, to be looked at.
    pub fn photograph(&self, name: &str) {
        use base64::Engine;
        let answer =
            http().get(format!("{}/screenshot", self.session)).call().unwrap().body_mut().read_to_string().unwrap();
        let encoded = serde_json::from_str::<Value>(&answer).unwrap()["value"].take();
        std::fs::write(built(name), base64::prelude::BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap())
            .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        http().delete(&self.session).call().ok();
    }
}
