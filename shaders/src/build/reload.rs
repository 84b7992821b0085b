//! Recompiling a program while it is in use.

use std::path::Path;

use super::BuildResult;
use super::compile::compile;
use super::reflect::Interface;
use super::source::Source;

/// New SPIR-V for each stage, or why the old must stay.
pub type Recompiled = BuildResult<Vec<Vec<u8>>>;

/// `stages` pairs each stage's file with the hash of the text last seen, and is brought up to
/// date, so that a broken edit is reported once.
pub fn recompile_if_changed(
    folder: &Path,
    stages: &mut [(&str, u32)],
    interface_hash: u32,
    half: bool,
) -> Option<Recompiled> {
    // Editors replace a file in steps, so one that is missing now is looked at again later.
    let sources: Vec<_> = stages.iter().map(|(name, _)| Source::read(folder, name).ok()).collect::<Option<_>>()?;
    let mut changed = false;
    for ((_, seen), source) in stages.iter_mut().zip(&sources) {
        changed |= std::mem::replace(seen, source.hash()) != *seen;
    }
    changed.then(|| recompile(&sources, interface_hash, half))
}

fn recompile(sources: &[Source], interface_hash: u32, half: bool) -> Recompiled {
    let all = |half| sources.iter().map(|source| compile(source, half, false)).collect::<Recompiled>();
    let full = all(false)?;
    if Interface::of(sources.iter().zip(full.iter().map(Vec::as_slice)))?.hash() != interface_hash {
        return Err("its interface changed, so the program must be rebuilt".into());
    }
    if half { all(true) } else { Ok(full) }
}
