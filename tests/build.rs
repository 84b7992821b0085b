//! Generates the test shaders' types, and a module for each page of the manual, so that its Rust runs as doctests.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    firn_shaders::generate();

    let mut pages = vec![Path::new("../README.md").to_owned(), Path::new("../CHANGELOG.md").to_owned()];
    pages.extend(fs::read_dir("../docs")?.flatten().map(|entry| entry.path()));
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        modules += &format!("#[doc = include_str!({:?})]\nmod {name} {{}}\n", page.canonicalize()?);
    }
    // A new page is listed in the README, and editing an old one changes no module.
    println!("cargo::rerun-if-changed=../README.md");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("manual.rs"), modules)
}
