//! Ways to ask less of a headset that is failing. They come from a file, since a headset has no environment to set.

use std::collections::BTreeSet;
use std::path::Path;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files;
use crate::graph::GpuSettings;

/// Something that a headset's game can do differently, to get past a fault in its driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SafeMode {
    /// Give the driver optimised SPIR-V in place of the plain kind
    OptimisedShaders,
    /// Use the 32-bit shaders
    FullPrecision,
    /// Shade every pixel
    NoFoveation,
    /// Use nothing that Vulkan 1.1 leaves optional
    Baseline,
    /// Stay at the lowest quality level
    LowestQuality,
    /// Play no sound
    Silent,
    /// Turn off the checks on buffer accesses, to see what they cost. This one is less safe, not more
    UncheckedBuffers,
}

impl SafeMode {
    /// The file in the data folder that names the modes, with spaces, commas or lines between them.
    pub const FILE: &str = "safe-modes.txt";

    /// Returns the name that the file and the command line use.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// What is tried after each failed start in a row. If the last fails too, the cause lies elsewhere, and it begins again.
pub const FALLBACKS: [&[SafeMode]; 5] = {
    use SafeMode::*;
    [
        &[],
        &[OptimisedShaders],
        &[OptimisedShaders, FullPrecision, NoFoveation],
        &[Baseline],
        &[Baseline, OptimisedShaders, LowestQuality, Silent],
    ]
};

pub fn read(data_folder: &Path) -> Result<BTreeSet<SafeMode>> {
    let path = data_folder.join(SafeMode::FILE);
    if !path.try_exists().map_err(Error::in_file(&path))? {
        return Ok(BTreeSet::new());
    }
    let parse = |word: &str| {
        SafeMode::from_str(&word.replace('_', "-"), true).map_err(|_| {
            let names: Vec<_> = SafeMode::value_variants().iter().map(|mode| mode.name()).collect();
            Error::in_file(&path)(format!("{word} is not one of {}", names.join(", ")))
        })
    };
    let text = files::read_text(&path, 1)?;
    let words = text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter));
    words.filter(|word| !word.is_empty()).map(parse).collect()
}

pub fn applied(modes: &BTreeSet<SafeMode>, gpu: &GpuSettings) -> GpuSettings {
    GpuSettings {
        optimised_shaders: gpu.optimised_shaders || modes.contains(&SafeMode::OptimisedShaders),
        full_precision: gpu.full_precision || modes.contains(&SafeMode::FullPrecision),
        baseline: gpu.baseline || modes.contains(&SafeMode::Baseline),
        no_foveation: modes.contains(&SafeMode::NoFoveation),
        unchecked_buffers: modes.contains(&SafeMode::UncheckedBuffers),
        ..gpu.clone()
    }
}
