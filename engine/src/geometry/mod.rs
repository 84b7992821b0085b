//! Triangle models: built in code or read from glTF, and queried through parry3d.

mod collider;
mod cutout;
mod finish;
mod import;
mod model;
mod shapes;

pub(crate) use collider::sphere_contact;
pub use collider::{Collider, Contact, Hit};
pub use finish::Finish;
pub(crate) use import::{Label, Piece};
pub use model::{Model, Vertex};
pub use shapes::Paint;
