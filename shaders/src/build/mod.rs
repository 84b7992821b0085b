//! From a folder of GLSL to Rust: find the programs, refresh their SPIR-V, reflect it, emit structs.

#[cfg(feature = "compile")]
mod compile;
mod emit;
mod reflect;
#[cfg(feature = "compile")]
pub mod reload;
mod rust_types;
mod source;
mod store;
#[cfg(all(test, feature = "compile"))]
mod tests;

use std::path::{Path, PathBuf};
use std::{env, fs};

use emit::Emitter;

/// A message for whoever is building: it names the file and the cause.
type BuildResult<T> = Result<T, String>;

/// `interface` is the Rust path at which the generated code finds this crate's `interface` module.
pub fn generate_against(interface: &str) {
    println!("cargo::rerun-if-changed=glsl");
    println!("cargo::rerun-if-changed=spirv");
    let folder = |name| env::var_os(name).map(PathBuf::from).ok_or("call this from a build script");
    let written = (|| {
        let code = bindings_for(&folder("CARGO_MANIFEST_DIR")?, interface)?;
        let out = folder("OUT_DIR")?.join("shaders.rs");
        fs::write(&out, code).map_err(at(&out))
    })();
    if let Err(message) = written {
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn bindings_for(package: &Path, interface: &str) -> BuildResult<String> {
    let glsl = package.join("glsl");
    let mut emitter = Emitter::new(interface, &glsl);
    for (name, sources) in source::find_programs(&glsl)? {
        let stages = sources
            .into_iter()
            .map(|source| store::fresh(&package.join("spirv"), source))
            .collect::<BuildResult<Vec<_>>>()?;
        emitter.program(&name, &stages).map_err(|cause| format!("shader {name}: {cause}"))?;
    }
    Ok(emitter.finish())
}

fn at(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |cause| format!("{}: {cause}", path.display())
}
