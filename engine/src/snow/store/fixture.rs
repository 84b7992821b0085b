//! A fixture with its cap already baked, as bytes. `docs/formats.md` describes them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::Packing;
use crate::geometry::Collider;
use crate::snow::scene::{CapMesh, Faces, Fixture, Role};

const PACKING: Packing = Packing { magic: b"FIRNFIXT", what: "a stored fixture", version: 3, max_megabytes: 256 };
const ROLES: [Role; 5] = [Role::Solid, Role::Walkable, Role::Thin, Role::Foliage, Role::Warm];

/// This is the whole of version 1 of the format. The porosity follows it from version 2, and then from
/// version 3 whether it is slippery.
#[derive(Serialize, Deserialize)]
pub struct StoredFixture {
    /// Its place in `ROLES`.
    role: usize,
    glass: bool,
    heated: bool,
    triangles: Vec<[Vec3; 3]>,
    /// Tops and walls, each as points and triangles.
    faces: [(Vec<Vec3>, Vec<[u32; 3]>); 2],
    widths_m: Vec<f32>,
}

impl Fixture {
    /// Returns its shape and its cap as bytes, to keep with a level or a chunk. This bakes the cap if nothing has
    /// yet, so call it from a job.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        PACKING.pack(&(self.stored(), self.porosity, self.slippery)).map_err(Error::Invalid)
    }

    /// Reads what [`Self::to_bytes`] gave. The cap is not baked again.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let record = PACKING.unpack(bytes).map_err(Error::Invalid)?;
        let parsed = match record.version {
            1 => record.parse().map(|stored| (stored, 0.0, false)),
            2 => record.parse().map(|(stored, porosity)| (stored, porosity, false)),
            _ => record.parse(),
        };
        let (stored, porosity, slippery) = parsed.map_err(Error::Invalid)?;
        Ok(Self { porosity, slippery, ..Self::restored(stored)? })
    }

    pub(crate) fn stored(&self) -> StoredFixture {
        let CapMesh { tops, widths_m, walls } = self.cap().clone();
        StoredFixture {
            role: ROLES.iter().position(|&role| role == self.shape.role).unwrap_or(0),
            glass: self.glass,
            heated: self.heated,
            triangles: self.triangles().collect(),
            faces: [tops, walls].map(|faces| (faces.points, faces.triangles)),
            widths_m,
        }
    }

    pub(crate) fn restored(
        StoredFixture { role, glass, heated, triangles, faces, widths_m }: StoredFixture,
    ) -> Result<Self> {
        let [tops, walls] = faces.map(|(points, triangles)| Faces { points, triangles });
        let is_whole = |faces: &Faces| {
            faces.points.iter().all(|point| point.is_finite())
                && faces.triangles.as_flattened().iter().all(|&index| (index as usize) < faces.points.len())
        };
        let is_possible = is_whole(&tops) && is_whole(&walls) && widths_m.len() == tops.points.len();
        let role = ROLES
            .get(role)
            .filter(|_| is_possible)
            .ok_or(Error::Invalid("it is damaged: its cap is impossible".into()))?;
        Ok(Self { glass, heated, ..Self::of(Collider::of(triangles), *role, CapMesh { tops, widths_m, walls }.into()) })
    }
}
