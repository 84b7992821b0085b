//! Keeping a command's outputs off its inputs, and off anything else that a user has stored.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::is_same_file;

use crate::error::{Error, Result};

/// A file that a command has been asked to write.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// Where it goes.
    pub path: &'a Path,
    /// What it is, as in "a PNG".
    pub kind: &'static str,
    /// How every file of that kind starts.
    pub signature: &'static [u8],
}

impl<'a> Output<'a> {
    /// Describes a PNG that is to be written to `path`.
    pub fn png(path: &'a Path) -> Self {
        Self { path, kind: "a PNG", signature: b"\x89PNG" }
    }
}

/// Refuses an output that would replace an input, another output, or a file of another kind.
/// An input may be a folder, which protects every file that is already in it. Call this before any work.
pub fn check_outputs(outputs: &[Output], inputs: &[&Path]) -> Result<()> {
    for (index, &Output { path, kind, signature }) in outputs.iter().enumerate() {
        let refuse = |cause: String| Err(Error::in_file(path)(format!("{cause}: choose another name")));
        if outputs[..index].iter().any(|other| is_same_place(other.path, path)) {
            return refuse("two outputs would be written to it".into());
        }
        if !path.is_file() {
            continue;
        }
        let resolved = resolve(path);
        if resolved.ancestors().any(|place| inputs.iter().any(|input| is_same_place(input, place))) {
            return refuse("it is one of this command's inputs".into());
        }
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(signature.len() as u64).read_to_end(&mut start));
        if read.map_err(Error::in_file(path))? > 0 && start != signature {
            return refuse(format!("it is not {kind}, and would be lost"));
        }
    }
    Ok(())
}

fn is_same_place(first: &Path, second: &Path) -> bool {
    // Opening a pipe to identify it would block.
    let are_files = first.is_file() && second.is_file();
    resolve(first) == resolve(second) || (are_files && is_same_file(first, second).unwrap_or(false))
}

/// Follows links as far as the path exists.
fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = |known: &Path| Some(known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?));
    // Joining nothing leaves a slash at the end, which no file has.
    path.ancestors().find_map(resolved).unwrap_or(path).components().collect()
}
