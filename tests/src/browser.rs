//! Chromium, driven through WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::{self, Runtime};

use crate::rig::{Running, built, eventually};

pub const TV: (u32, u32) = (1920, 1080);
pub const PHONE: (u32, u32) = (390, 844);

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
        // The window itself cannot be made as narrow as a phone.
        let size = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.runtime.block_on(self.client.issue_cmd(DevTools("Emulation.setDeviceMetricsOverride", size))).unwrap();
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

    /// Replaces what an input holds.
    pub fn type_into(&self, selector: &str, text: &str) {
        let input = self.find(selector);
        self.runtime.block_on(input.clear()).unwrap();
        self.runtime.block_on(input.send_keys(text)).unwrap();
    }

    /// Types into an input and presses Enter.
    pub fn submit(&self, selector: &str, text: &str) {
        self.type_into(selector, &format!("{text}{}", char::from(Key::Enter)));
    }

    /// Waits until every picture on the page has loaded, and fails if one is broken.
    pub fn wait_for_pictures(&self) {
        let missing = "[...document.images].filter(one => !one.naturalWidth).map(one => one.src)";
        eventually(|| Some(self.value_of(missing)).filter(|missing| *missing != json!([])).map_or(Ok(()), Err));
    }

    /// Returns the page as a PDF on US Letter, which is shorter than A4.
    pub fn print(&self) -> Vec<u8> {
        let pdf = self.runtime.block_on(self.client.issue_cmd(DevTools("Page.printToPDF", json!({})))).unwrap();
        BASE64_STANDARD.decode(pdf["data"].as_str().unwrap()).unwrap()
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

/// One of Chromium's own commands, with its parameters.
#[derive(Debug)]
struct DevTools(&'static str, Value);

impl fantoccini::wd::WebDriverCompatibleCommand for DevTools {
    fn endpoint(&self, driver: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        driver.join(&format!("session/{}/goog/cdp/execute", session.unwrap_or_default()))
    }

    fn method_and_body(&self, _: &url::Url) -> (ureq::http::Method, Option<String>) {
        let command = json!({ "cmd": self.0, "params": self.1 });
        (ureq::http::Method::POST, Some(command.to_string()))
    }
}
