//! glTF 2.0: the default scene in its rest pose, with its vertex colours and base-colour textures.

mod accessors;
mod buffers;
mod extras;
mod materials;
mod nodes;
mod primitive;
mod schema;

use std::path::Path;

use super::Model;
use crate::error::{Error, Result};
use crate::files;
use accessors::Accessors;
use extras::Extras;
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

/// What a file calls one of its nodes, meshes or materials.
#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub name: &'a str,
    /// The `firn_role` among its `extras`.
    pub role: Option<&'a str>,
}

/// The triangles of one node that have one tag.
pub(crate) struct Piece<T> {
    pub name: String,
    pub tag: Option<T>,
    pub model: Model,
}

/// Gives the tag for a label, if it has one.
type Tagger<'a, T> = &'a mut dyn FnMut(Label) -> Parsed<Option<T>>;

impl Model {
    /// Reads a `.gltf` or `.glb` file, and flattens its default scene into one model.
    ///
    /// Skins and morph targets stand in their rest pose, and animations are ignored. A texture that
    /// cannot be read is a warning, and its triangles keep their plain colour. A file may be up to
    /// 512 MB, with 5 million triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let pieces = import::<()>(&files::read(path, MAX_MEGABYTES)?, path, None).map_err(Error::in_file(path))?;
        Ok(pieces.into_iter().next().map(|piece| piece.model).unwrap_or_default())
    }

    /// Reads as [`Self::load`] does, but keeps the nodes apart. A triangle has the tag of its material, or else of
    /// its mesh, its node or that node's nearest ancestor.
    pub(crate) fn load_pieces<T: Copy + PartialEq>(path: &Path, tagger: Tagger<T>) -> Result<Vec<Piece<T>>> {
        import(&files::read(path, MAX_MEGABYTES)?, path, Some(tagger)).map_err(Error::in_file(path))
    }
}

/// With no tagger, the whole file is one piece.
fn import<T: Copy + PartialEq>(bytes: &[u8], path: &Path, mut tagger: Option<Tagger<T>>) -> Parsed<Vec<Piece<T>>> {
    let (json, blob) = buffers::split_glb(bytes)?;
    let json = files::decode(json);
    let json = json.trim_end_matches('\0');
    let gltf: Gltf = serde_json::from_str(json).map_err(|cause| format!("not glTF 2.0: {cause}"))?;
    check_support(&gltf)?;
    let nodes = Nodes::of(&gltf)?;
    let shown = nodes.shown_meshes()?;
    check_size(&gltf, &shown)?;

    let mut tag = |name: &Option<String>, extras: &Extras| {
        let label = Label { name: name.as_deref().unwrap_or_default(), role: extras.role.as_deref() };
        tagger.as_mut().map_or(Ok(None), |tagger| tagger(label))
    };
    let material_tags: Vec<_> = gltf.materials.iter().map(|it| tag(&it.name, &it.extras)).collect::<Parsed<_>>()?;
    let mesh_tags: Vec<_> = gltf.meshes.iter().map(|it| tag(&it.name, &it.extras)).collect::<Parsed<_>>()?;
    let mut node_tags: Vec<_> = gltf.nodes.iter().map(|it| tag(&it.name, &it.extras)).collect::<Parsed<_>>()?;
    nodes.hand_down(&mut node_tags);

    let accessors = Accessors::new(&gltf, json, buffers::load(&gltf, blob, path)?)?;
    let mut materials = Materials::new(&gltf, &accessors, path);
    let mut pieces: Vec<Piece<T>> = Vec::new();
    for shown in &shown {
        let in_mesh = |cause| format!("mesh {}: {cause}", shown.mesh);
        let pose = nodes.pose(shown, &accessors).map_err(in_mesh)?;
        let mesh = &gltf.meshes[shown.mesh];
        let name = shown.node_index.and_then(|node| gltf.nodes[node].name.as_ref()).or(mesh.name.as_ref());
        let mesh_tag = mesh_tags[shown.mesh].or(shown.node_index.and_then(|node| node_tags[node]));
        let first = if tagger.is_some() { pieces.len() } else { 0 };
        for primitive in &mesh.primitives {
            if !primitive.has_triangles() {
                tracing::warn!("{}: skipped a part of mesh {}: only triangles are drawn", path.display(), shown.mesh);
                continue;
            }
            let tag = primitive.material.and_then(|material| *material_tags.get(material)?).or(mesh_tag);
            let index = (first..pieces.len()).find(|&index| pieces[index].tag == tag).unwrap_or_else(|| {
                pieces.push(Piece { name: name.cloned().unwrap_or_default(), tag, model: Model::default() });
                pieces.len() - 1
            });
            primitive::add(&mut pieces[index].model, primitive, &pose, &accessors, &mut materials).map_err(in_mesh)?;
        }
    }
    pieces.retain(|piece| !piece.model.parts.is_empty());
    if pieces.is_empty() {
        return Err("it has no triangles".into());
    }
    if !pieces.iter().flat_map(|piece| piece.model.triangles()).flatten().all(|corner| corner.position.is_finite()) {
        return Err("it has a vertex that is not a finite number".into());
    }
    Ok(pieces)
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
