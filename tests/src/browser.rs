//! Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::{self, Runtime};

use crate::rig::{Running, built, eventually};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
--disable-component-update --disable-sync --hide-scrollbars";

/// Lists each piece of text that leaves its box or the side of the screen, and any sideways scrolling.
const LAYOUT_FAULTS: &str = r#"
    const page = document.documentElement;
    const faults = page.scrollWidth > page.clientWidth ? [`the page is ${page.scrollWidth} px wide`] : [];
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode;
        if (!text.data.trim() || !text.parentElement.checkVisibility() || text.parentElement.closest("select")) continue;
        const range = new Range();
        range.selectNode(text);
        const ink = range.getBoundingClientRect();
        const slack = parseFloat(getComputedStyle(text.parentElement).fontSize) / 4;
        for (let box = text.parentElement; box && getComputedStyle(box).position != "fixed"; box = box.parentElement) {
            const room = box.getBoundingClientRect();
            const isOut = ink.left < room.left - 1 || ink.right > room.right + 1
                || ink.top < room.top - slack || ink.bottom > room.bottom + slack;
            if (isOut) faults.push(`"${text.data}" leaves its ${box.localName}`);
        }
    }
    return faults;"#;

pub struct Browser {
    client: Client,
    runtime: Runtime,
    _driver: Running,
}

impl Browser {
    pub fn open() -> Self {
        let mut driver = Running::start(Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()));
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        // As root it starts only without its sandbox.
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        let flags: Vec<_> = FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let wanted = json!({ "acceptInsecureCerts": true, "goog:chromeOptions": { "args": flags } });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(wanted).unwrap());
        let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}"))).unwrap();
        Self { client, runtime, _driver: driver }
    }

    pub fn go(&self, url: &str) {
        self.runtime.block_on(self.client.goto(url)).unwrap();
    }

    /// Gives the page exactly this many pixels.
    pub fn resize(&self, width: u32, height: u32) {
        self.runtime.block_on(self.client.issue_cmd(Viewport { width, height })).unwrap();
        eventually(|| Some(self.value_of("innerWidth")).filter(|inner| *inner == width).ok_or("the old size"));
    }

    pub fn value_of(&self, expression: &str) -> Value {
        self.runtime.block_on(self.client.execute(&format!("return {expression}"), Vec::new())).unwrap()
    }

    /// Returns the text, or an input's value, of each element that matches.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!(
            "[...document.querySelectorAll({selector:?})].map(one => one.localName == 'input' ? one.value : one.textContent)"
        );
        serde_json::from_value(self.value_of(&all)).unwrap()
    }

    /// Returns the least value of `expression` over all that match, each of which it calls `one`.
    pub fn min_of(&self, selector: &str, expression: &str) -> f64 {
        let min_of = format!("Math.min(...[...document.querySelectorAll({selector:?})].map(one => {expression}))");
        self.value_of(&min_of).as_f64().unwrap()
    }

    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        eventually(|| Some(self.texts(selector)).filter(|shown| shown != texts).map_or(Ok(()), Err));
    }

    pub fn layout_faults(&self) -> Vec<String> {
        let after_a_frame = format!("new Promise(requestAnimationFrame).then(() => {{ {LAYOUT_FAULTS} }})");
        serde_json::from_value(self.value_of(&after_a_frame)).unwrap()
    }

    #[track_caller]
    pub fn assert_fits(&self) {
        assert_eq!(self.layout_faults(), [""; 0], "at {}", self.value_of("[innerWidth, innerHeight]"));
    }

    fn find(&self, selector: &str) -> Element {
        self.runtime.block_on(self.client.wait().for_element(Locator::Css(selector))).unwrap()
    }

    pub fn click(&self, selector: &str) {
        self.runtime.block_on(self.find(selector).click()).unwrap();
    }

    /// Types into an input and presses Enter.
    pub fn submit(&self, selector: &str, text: &str) {
        let input = self.find(selector);
        self.runtime.block_on(input.clear()).unwrap();
        self.runtime.block_on(input.send_keys(&format!("{text}{}", char::from(Key::Enter)))).unwrap();
    }

    /// Saves a screenshot into the build folder, to be looked at.
    pub fn photograph(&self, name: &str) {
        std::fs::write(built(name), self.runtime.block_on(self.client.screenshot()).unwrap()).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.runtime.block_on(self.client.clone().close()).ok();
    }
}

/// Chromium's own command, since its window cannot be made as narrow as a phone.
#[derive(Debug)]
struct Viewport {
    width: u32,
    height: u32,
}

impl fantoccini::wd::WebDriverCompatibleCommand for Viewport {
    fn endpoint(&self, driver: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        driver.join(&format!("session/{}/goog/cdp/execute", session.unwrap_or_default()))
    }

    fn method_and_body(&self, _: &url::Url) -> (ureq::http::Method, Option<String>) {
        let size = json!({ "width": self.width, "height": self.height, "deviceScaleFactor": 1, "mobile": false });
        let command = json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": size });
        (ureq::http::Method::POST, Some(command.to_string()))
    }
}
