//! Finding Android's tools, and running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Returns its standard output. If it fails, the error has all that it said.
pub fn run(command: &mut Command) -> Result<String> {
    let name = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let output = command.output().with_context(|| format!("starting {name}"))?;
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    // Java follows its message with a stack trace.
    let said: Vec<_> = errors.lines().chain(out.lines()).filter(|line| !line.starts_with('\t')).collect();
    ensure!(output.status.success(), "{name} failed: {}", said.join(" "));
    Ok(out)
}

/// Looks in an Android SDK, then on the path, and then beside this program.
pub fn find_android_tool(name: &str) -> Option<PathBuf> {
    let in_sdk = [newest_in_sdk("build-tools"), sdk().map(|sdk| sdk.join("platform-tools"))];
    let here = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    let beside = [here.as_ref().map(|here| here.join("platform-tools")), here];
    let find_in = |folders: [Option<PathBuf>; 2]| {
        folders.iter().flatten().find_map(|folder| which::which(folder.join(name)).ok())
    };
    find_in(in_sdk).or_else(|| which::which(name).ok()).or_else(|| find_in(beside))
}

pub fn newest_in_sdk(folder: &str) -> Option<PathBuf> {
    newest(&sdk()?.join(folder))
}

fn sdk() -> Option<PathBuf> {
    folder_in(&["ANDROID_HOME", "ANDROID_SDK_ROOT"])
}

pub fn folder_in(variables: &[&str]) -> Option<PathBuf> {
    variables.iter().filter_map(env::var_os).map(PathBuf::from).find(|folder| folder.is_dir())
}

/// Returns the entry whose name has the highest version in it.
pub fn newest(folder: &Path) -> Option<PathBuf> {
    let version = |entry: &std::fs::DirEntry| -> Vec<u32> {
        let name = entry.file_name();
        name.to_string_lossy()
            .split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|part| part.parse().ok())
            .collect()
    };
    Some(folder.read_dir().ok()?.flatten().max_by_key(version)?.path())
}
