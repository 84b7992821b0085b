//! Reading an OpenXR loader that the user supplies.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use firn_engine::files;
use object::{Architecture, Object};

pub const LIBRARY: &str = "libopenxr_loader.so";
const WHERE_FROM: &str = "Khronos's own is the AAR of org.khronos.openxr:openxr_loader_for_android. \
With no --loader, one is built from its source";
const MAX_MEGABYTES: u64 = 256;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, MAX_MEGABYTES)?;
    let library = if bytes.starts_with(b"PK") { from_aar(&bytes) } else { Ok(bytes) };
    library.and_then(checked).with_context(|| path.display().to_string())
}

fn from_aar(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut aar = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut library = Vec::new();
    let is_loader = |name: &&str| name.ends_with(&format!("arm64-v8a/{LIBRARY}"));
    let name =
        aar.file_names().find(is_loader).with_context(|| format!("it holds no arm64-v8a/{LIBRARY}. {WHERE_FROM}"))?;
    aar.by_name(&String::from(name))?.take(MAX_MEGABYTES << 20).read_to_end(&mut library)?;
    Ok(library)
}

fn checked(library: Vec<u8>) -> Result<Vec<u8>> {
    let elf = object::File::parse(&*library)
        .ok()
        .with_context(|| format!("it is neither an AAR nor a library. {WHERE_FROM}"))?;
    ensure!(
        elf.architecture() == Architecture::Aarch64,
        "it is built for {:?}, and a Quest is arm64",
        elf.architecture()
    );
    let is_loader = elf.exports()?.iter().any(|export| export.name() == b"xrGetInstanceProcAddr");
    ensure!(is_loader, "it is not an OpenXR loader. {WHERE_FROM}");
    Ok(library)
}
