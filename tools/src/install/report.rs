//! The device report, which `docs/formats.md` describes.

use anyhow::{Context, Result, ensure};
use firn_engine::app::{Hardware, Outcome, StartRecord};
use firn_engine::files;
use serde::{Deserialize, Serialize};

pub const VERSION: u64 = 1;
pub const MAX_MEGABYTES: u64 = 512;
pub const START: &[u8] = br#"{"firn_device_report""#;
/// A failure is shown with this much of the end of the log.
const SHOWN_LOG_LINES: usize = 60;

#[derive(Serialize, Deserialize)]
pub struct DeviceReport {
    pub firn_device_report: u64,
    pub serial: String,
    pub model: String,
    pub system: String,
    /// Why the game was given up on, if it was.
    pub stall: Option<String>,
    pub start: Option<StartRecord>,
    pub log: Vec<String>,
    /// The whole text of the round's capture.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capture: Option<String>,
}

impl DeviceReport {
    /// Returns `None` if the text is of another kind, such as a capture.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            firn_device_report: u64,
        }
        if !text.trim_start().trim_start_matches('{').trim_start().starts_with(r#""firn_device_report""#) {
            return Ok(None);
        }
        let damaged = "the device report is damaged";
        let Versioned { firn_device_report: version } = serde_json::from_str(text).context(damaged)?;
        ensure!(version == VERSION, files::unknown_version(version, VERSION));
        serde_json::from_str(text).context(damaged).map(Some)
    }

    pub fn has_passed(&self) -> bool {
        self.failure().is_none()
    }

    fn failure(&self) -> Option<String> {
        if self.stall.is_some() {
            return self.stall.clone();
        }
        let Some(start) = &self.start else { return Some("it ended before it had found the OpenXR runtime".into()) };
        match start.outcome {
            Outcome::Ended if self.capture.is_some() => None,
            Outcome::Ended => Some("it ended, but left no capture".into()),
            Outcome::Starting => Some("it crashed while starting. The next start will try safer modes".into()),
            Outcome::Running => Some("it crashed during the round".into()),
            Outcome::Refused | Outcome::Failed => Some(start.error.clone().unwrap_or_default()),
        }
    }

    pub fn describe(&self) -> String {
        let failure = self.failure();
        let mut rows = vec![
            ("Result", failure.as_ref().map_or("the round was played".into(), |cause| format!("FAILED: {cause}"))),
            ("Device", format!("{} ({}), {}", self.model, self.serial, self.system)),
        ];
        rows.extend(self.start.iter().flat_map(rows_of));
        let last_lines = &self.log[self.log.len().saturating_sub(SHOWN_LOG_LINES)..];
        rows.extend(failure.map(|_| ("Log", last_lines.join("\n"))));
        let row = |(name, text): (&str, String)| {
            // Nothing from the device may steer the terminal.
            let text = text.replace(|letter: char| letter.is_control() && letter != '\n', " ");
            format!(
                "{name:<12}{}\n",
                if text.is_empty() { "none".into() } else { text.replace('\n', "\n            ") }
            )
        };
        rows.into_iter().map(row).collect()
    }
}

fn rows_of(start: &StartRecord) -> [(&'static str, String); 8] {
    let Hardware { headset, runtime, gpu, driver, eye_size: [width, height], .. } = &start.hardware;
    let Hardware { openxr_extensions, vulkan_extensions, fallbacks, .. } = &start.hardware;
    let modes: Vec<_> = start.safe_modes.iter().map(|mode| mode.name()).collect();
    let level = |(seconds, quality): &(f32, serde_json::Value)| {
        let percent = quality["resolution"].as_f64().unwrap_or_default() * 100.0;
        let [foveation, detail] = ["foveation", "detail"].map(|name| quality[name].as_str().unwrap_or_default());
        format!("from {seconds:.0} s: {percent:.0}% resolution, {foveation} foveation, {detail} detail")
    };
    let in_fours = |names: &[String]| names.chunks(4).map(|names| names.join(" ")).collect::<Vec<_>>().join("\n");
    [
        ("Game", format!("Firn {}, after {} failed starts", start.engine_version, start.failed_starts)),
        ("Runtime", format!("{runtime}, {headset}, {width}×{height} for each eye")),
        ("Driver", format!("{gpu}, {driver}")),
        ("OpenXR", in_fours(openxr_extensions)),
        ("Vulkan", in_fours(vulkan_extensions)),
        ("Safe modes", modes.join(", ")),
        ("Fallbacks", fallbacks.join("\n")),
        ("Quality", start.quality.iter().map(level).collect::<Vec<_>>().join("\n")),
    ]
}
