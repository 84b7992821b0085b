//! glTF 2.0: the default scene in its rest pose, with its vertex colours and base-colour textures.

mod accessors;
mod buffers;
mod materials;
mod nodes;
mod primitive;
mod schema;

use std::path::Path;

use super::Model;
use crate::error::{Error, Result};
use crate::files;
use accessors::Accessors;
use materials::Materials;
use nodes::Nodes;
use schema::{Gltf, item};

const MAX_MEGABYTES: u64 = 512;
/// The limit on triangles' corners, which are counted once for each copy of a mesh.
const MAX_CORNERS: usize = 15_000_000;

/// How the extensions that a file may require begin, after the vendor's prefix. Each is read, or changes no shape.
const ALLOWED_EXTENSIONS: [&str; 17] = [
    "RTC",
    "animation_",
    "audio",
    "draco_mesh_compression",
    "implicit_shapes",
    "interactivity",
    "lights_",
    "lod",
    "materials_",
    "mesh_gpu_instancing",
    "mesh_quantization",
    "meshopt_compression",
    "node_",
    "physics_",
    "techniques_",
    "texture_",
    "xmp",
];

/// What is wrong with the file, without its name.
type Parsed<T> = Result<T, String>;

impl Model {
    /// Reads a `.gltf` or `.glb` file, and flattens its default scene into one model.
    ///
    /// Skins and morph targets stand in their rest pose, and animations are ignored. A texture that
    /// cannot be read is a warning, and its triangles keep their plain colour. A file may be up to
    /// 512 MB, with 5 million triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        import(&files::read(path, MAX_MEGABYTES)?, path).map_err(Error::in_file(path))
    }
}

fn import(bytes: &[u8], path: &Path) -> Parsed<Model> {
    let (json, blob) = buffers::split_glb(bytes)?;
    let json = files::decode(json);
    let json = json.trim_end_matches('\0');
    let gltf: Gltf = serde_json::from_str(json).map_err(|cause| format!("not glTF 2.0: {cause}"))?;
    check_support(&gltf)?;
    let nodes = Nodes::of(&gltf)?;
    let shown = nodes.shown_meshes()?;
    check_size(&gltf, &shown)?;

    let accessors = Accessors::new(&gltf, json, buffers::load(&gltf, blob, path)?)?;
    let mut materials = Materials::new(&gltf, &accessors, path);
    let mut model = Model::default();
    for shown in &shown {
        let in_mesh = |cause| format!("mesh {}: {cause}", shown.mesh);
        let pose = nodes.pose(shown, &accessors).map_err(in_mesh)?;
        for primitive in &gltf.meshes[shown.mesh].primitives {
            if primitive.has_triangles() {
                primitive::add(&mut model, primitive, &pose, &accessors, &mut materials).map_err(in_mesh)?;
            } else {
                tracing::warn!("{}: skipped a part of mesh {}: only triangles are drawn", path.display(), shown.mesh);
            }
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

fn check_support(gltf: &Gltf) -> Parsed<()> {
    let version = &gltf.asset.as_ref().ok_or("not glTF 2.0: missing field `asset`")?.version;
    if !version.starts_with('2') {
        return Err(format!("it is glTF {version}, and Firn reads 2.0"));
    }
    let is_allowed = |name: &str| {
        let (_vendor, name) = name.split_once('_').unwrap_or_default();
        ALLOWED_EXTENSIONS.iter().any(|allowed| name.starts_with(allowed))
    };
    match gltf.extensions_required.iter().find(|name| !is_allowed(name)) {
        Some(name) => Err(format!("it needs the extension {name}, which Firn does not support; export it without")),
        None => Ok(()),
    }
}

/// Goes by the counts that the file states, so nothing need be read first.
fn check_size(gltf: &Gltf, shown: &[nodes::ShownMesh]) -> Parsed<()> {
    let mut total = 0_usize;
    for shown in shown {
        let copies = shown.copies(gltf)?.max(1);
        for primitive in &item(&gltf.meshes, shown.mesh, "mesh")?.primitives {
            total = total.saturating_add(primitive.max_corners(gltf)?.max(3).saturating_mul(copies));
            if total > MAX_CORNERS {
                return Err(format!("it has more than the limit of {} triangles", MAX_CORNERS / 3));
            }
        }
    }
    Ok(())
}
