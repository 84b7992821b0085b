//! Generates this crate's bindings with the generator that it also offers to other crates.

#[allow(dead_code, reason = "hot reload uses parts that the build does not")]
#[path = "src/build/mod.rs"]
mod build;

fn main() {
    build::generate_against("crate::interface");
}
