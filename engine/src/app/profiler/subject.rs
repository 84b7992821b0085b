//! What a capture is of, so that two are compared only if they are alike.

use serde::{Deserialize, Serialize};

/// These change nothing that is measured, or hold a secret.
const LEFT_OUT: [&str; 9] = ["capture", "screenshot", "record", "data", "json", "budget", "gpu", "board", "token"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "it is public only for `firn`, and `docs/formats.md` describes it")]
pub struct Subject {
    pub scene: String,
    pub size: [u32; 3],
    pub seed: u64,
    pub flags: Vec<String>,
    pub version: String,
}

/// Returns each flag with its values, in sorted order, so that the same run typed another way is the same.
pub fn flags_of(arguments: impl Iterator<Item = String>) -> Vec<String> {
    let mut flags: Vec<String> = Vec::new();
    for argument in arguments {
        if argument.starts_with("--") {
            flags.push(argument.replacen('=', " ", 1));
        } else if let Some(flag) = flags.last_mut() {
            *flag = format!("{flag} {argument}");
        }
    }
    flags.retain(|flag| !flag[2..].split(' ').next().is_some_and(|name| LEFT_OUT.contains(&name)));
    flags.sort();
    flags
}
