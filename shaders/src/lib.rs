//! Firn's shaders as Rust types, and the generator that makes such types.
//!
//! Each GLSL program under `glsl/` becomes a struct with one named field for each of its
//! resources and push constants. To do the same for your own shaders, see `docs/shaders.md`.

#[cfg(feature = "generate")]
mod build;
#[doc(hidden)]
pub mod interface;
#[doc(hidden)]
pub mod passes {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

#[cfg(feature = "compile")]
#[doc(hidden)]
pub use build::reload::{Recompiled, recompile_if_changed};

/// Generates bindings for the calling package's `glsl/` folder. Call it from `build.rs`, then
/// `include!(concat!(env!("OUT_DIR"), "/shaders.rs"))`.
///
/// Compiled SPIR-V is kept in the package's `spirv/` folder. If that is stale, the `compile`
/// feature refreshes it; without the feature the build fails and says so.
#[cfg(feature = "generate")]
pub fn generate() {
    build::generate_against("firn_engine::graph::generated");
}
