//! The fixtures, and the maps that are baked from them. Nothing here touches the GPU.

mod cap_mesh;
mod columns;
mod cover;
mod fixture;
mod lee;
mod overhead;
mod placed;
mod plane;
mod shade;
mod share;
mod skyline;
mod snap;
mod sweep;
mod wake;

pub use cap_mesh::{CapMesh, Faces, MIN_UPWARD, area_normal};
pub use fixture::{Fixture, Role};
pub use lee::LEE_HEIGHTS;
pub use overhead::{ChangedTiles, Overhead, WindMaps};
pub use placed::PlacedFixture;
pub use share::{Explanation, OPEN, PATCH_M, THROUGH_LEAVES, blur_margin};
pub use skyline::{Sky, Skyline};
pub use sweep::Sweep;
pub use wake::ROOM_DEPTH_M;
