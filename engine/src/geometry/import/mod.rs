//! glTF 2.0: the default scene's meshes, with their vertex colours and base-colour textures.

mod check;
mod primitive;
mod sources;

use std::path::Path;

use glam::{Affine3A, Mat4};
use gltf::{Document, Gltf, Node};

use super::Model;
use crate::error::{Error, Result};
use crate::files;
use sources::Sources;

const MOST_MEGABYTES: u64 = 512;
/// Counted once for each node that uses them.
const MOST_CORNERS: usize = 15_000_000;

/// What is wrong with the file, without its name.
type Parsed<T> = Result<T, String>;

impl Model {
    /// Reads a `.gltf` or `.glb` file, flattening its default scene into one model.
    ///
    /// A texture that cannot be read is a warning, and its triangles keep their plain colour. Files
    /// may be up to 512 MB, with 5 million triangles. Skins and animations are ignored.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        import(&files::read(path, MOST_MEGABYTES)?, path).map_err(Error::in_file(path))
    }
}

fn import(bytes: &[u8], path: &Path) -> Parsed<Model> {
    let Gltf { document, blob } = check::parse(bytes)?;
    let placed = placed_meshes(&document)?;
    let corners =
        placed.iter().flat_map(|(mesh, _)| mesh.primitives()).map(|primitive| primitive::corner_count(&primitive));
    if corners.fold(0, usize::saturating_add) > MOST_CORNERS {
        return Err(format!("it has more than the limit of {} triangles", MOST_CORNERS / 3));
    }

    let mut sources = Sources::open(&document, blob, path)?;
    let mut model = Model::default();
    for (mesh, placement) in placed {
        for part in mesh.primitives() {
            primitive::add(&mut model, &part, placement, &mut sources)
                .map_err(|cause| format!("mesh {}: {cause}", mesh.index()))?;
        }
    }
    if model.parts.is_empty() {
        return Err("it has no triangles".into());
    }
    if !model.triangles().flatten().all(|corner| corner.position.is_finite()) {
        return Err("it has a vertex that is not a finite number".into());
    }
    Ok(model)
}

fn placed_meshes(document: &Document) -> Parsed<Vec<(gltf::Mesh<'_>, Affine3A)>> {
    let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Affine3A::IDENTITY)).collect());
    };
    let mut waiting: Vec<(Node, Affine3A)> = scene.nodes().map(|node| (node, Affine3A::IDENTITY)).collect();
    let (mut seen, mut placed) = (vec![false; document.nodes().len()], Vec::new());
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()));
        }
        let placement = parent * Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
        placed.extend(node.mesh().map(|mesh| (mesh, placement)));
        waiting.extend(node.children().map(|child| (child, placement)));
    }
    Ok(placed)
}
