//! glTF import, on files made here and on real ones.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use firn_engine::Picture;
use firn_engine::geometry::{Model, Vertex};
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use glam::{UVec2, Vec2, Vec3, vec3};
use serde_json::{Value, json};

use crate::rig::{assert_near, cases, frame, in_repo};

/// Returns a unit square that faces +z, with interleaved positions, colours and texture coordinates.
fn square() -> Value {
    let accessor = |offset, kind| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind });
    let mut positions = accessor(0, "VEC3");
    positions["min"] = json!([0, 0, 0]);
    positions["max"] = json!([1, 1, 0]);
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1, "TEXCOORD_0": 2 }, "indices": 3, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "two%20tone.png" }],
        "accessors": [positions, accessor(12, "VEC3"), accessor(24, "VEC2"), { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" }],
        "bufferViews": [
            { "buffer": 0, "byteLength": 128, "byteStride": 32 },
            { "buffer": 0, "byteOffset": 128, "byteLength": 8 },
            { "buffer": 0, "byteOffset": 136, "byteLength": 12 },
        ],
        "buffers": [{ "uri": "square.bin", "byteLength": 148 }],
    })
}

fn two_tone() -> Picture {
    Picture::from_fn(UVec2::splat(16), |at| if at.y < 8 { [255, 0, 255, 255] } else { [0, 255, 255, 255] })
}

fn write_sources(folder: &Path, texture: &Picture) {
    let corners =
        [[0.0f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| [x, y, 0.0, 1.0, 1.0, 0.0, x, 1.0 - y]);
    let floats = |floats: &[f32]| floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>();
    fs::write(
        folder.join("square.bin"),
        [floats(corners.as_flattened()), vec![0, 1, 2, 2, 1, 3, 0, 0], floats(&[0.0, 0.0, 7.0])].concat(),
    )
    .unwrap();
    texture.save(folder.join("two tone.png")).unwrap();
}

/// Loads the square after changing its JSON.
pub fn load(change: impl FnOnce(&mut Value)) -> firn_engine::Result<Model> {
    load_with(&two_tone(), change)
}

pub fn load_with(texture: &Picture, change: impl FnOnce(&mut Value)) -> firn_engine::Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    write_sources(folder.path(), texture);
    let mut gltf = square();
    change(&mut gltf);
    fs::write(folder.path().join("square.gltf"), gltf.to_string()).unwrap();
    Model::load(folder.path().join("square.gltf"))
}

pub fn wound_normal([a, b, c]: [Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position).normalize()
}

fn real(name: &str) -> firn_engine::Result<Model> {
    Model::load(in_repo("../shared/data/gltf").join(name))
}

#[test]
fn an_interleaved_model_is_drawn_with_its_texture_times_its_vertex_colours() {
    let mut frame = frame();
    frame.use_offscreen(UVec2::splat(8), 1).unwrap();
    let model = GpuModel::new(&mut frame, &load(|_| {}).unwrap()).unwrap();
    let lighting = Lighting::default();
    let mut renderer = Renderer::new(&mut frame, &RenderSettings::default(), &[]).unwrap();
    let view = View::orthographic(Pose { position: vec3(0.5, 0.5, 1.0), ..Pose::default() }, Vec2::ONE, 2.0);
    renderer
        .draw(&mut frame, Scene::new(&lighting, Vec3::ZERO, 2.0).model(&model, &[Pose::default()]), &[view])
        .unwrap();
    let picture = frame.screenshot();
    let picture = frame.wait_for(picture).unwrap();
    let lit = |index: usize| picture.pixels()[index].map(|channel| channel > 60);
    assert_eq!([lit(12), lit(52)], [[true, false, false, true], [false, true, false, true]]);
}

#[test]
fn missing_normals_are_made_and_mirrors_still_face_outward() {
    for (scale, facing) in [([1, 1, 1], Vec3::Z), ([-2, 1, 1], Vec3::Z), ([1, 1, -1], Vec3::NEG_Z)] {
        let model =
            load(|gltf| gltf["nodes"][0] = json!({ "children": [1], "scale": scale, "translation": [0, 5, 0] }))
                .unwrap();
        assert_eq!(model.bounds().size(), vec3(scale[0] as f32, 1.0, 0.0).abs());
        assert_eq!(model.bounds().min.y, 5.0);
        assert!(model.triangles().all(|corners| wound_normal(corners) == facing && corners[0].normal == facing));
    }
}

#[test]
fn unindexed_lists_strips_and_fans_make_their_triangles() {
    for (mode, facings) in [(4, &[1.0][..]), (5, &[1.0, 1.0]), (6, &[1.0, -1.0])] {
        let model =
            load(|gltf| gltf["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 }, "mode": mode }))
                .unwrap();
        assert_eq!(model.triangles().map(|corners| wound_normal(corners).z).collect::<Vec<_>>(), facings);
    }
}

fn make_sparse(gltf: &mut Value) {
    gltf["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": 1, "byteOffset": 5, "componentType": 5121 }, "values": { "bufferView": 2 } });
}

#[test]
fn sparse_values_replace_dense_ones() {
    assert_eq!(load(make_sparse).unwrap().bounds().max, vec3(1.0, 1.0, 7.0));
}

#[test]
fn a_broken_model_is_refused_with_its_cause() {
    for (place, value, cause) in [
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/buffers/0/byteLength", json!(9999), "148 of its 9999 bytes"),
        ("/accessors/0/count", json!(5), "accessor 0: accessor range is out of bounds"),
        ("/accessors/0/count", json!(4_000_000_000u32), "limit"),
        ("/accessors/1/count", json!(3), "4 positions but 3"),
        ("/accessors/3/componentType", json!(5126), "does not allow"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        ("/nodes/0/children", json!([0]), "its own ancestor"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
    ] {
        let message = load(|gltf| *gltf.pointer_mut(place).unwrap() = value).unwrap_err().to_string();
        assert!(message.contains("square.gltf"), "{place}: {message}");
        assert!(message.contains(cause), "{place}: {message}");
    }
}

#[test]
fn the_guides_example_snows_on_a_model() {
    let folder = tempfile::tempdir().unwrap();
    write_sources(folder.path(), &two_tone());
    let path = folder.path().join("square.gltf");
    fs::write(&path, square().to_string()).unwrap();
    let after = |frames: &str| {
        crate::game::shot(
            crate::rig::command("examples/snow_on_model").arg(&path).args(["--size", "96x54", "--frames", frames]),
        )
        .0
    };
    assert!(crate::pictures::share_differing(&after("1"), &after("300"), 24) > 0.3);
}

#[test]
fn no_mutation_of_a_model_panics() {
    fn places(value: &Value, path: String, all: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(index, item)| places(item, format!("{path}/{index}"), all))
            }
            Value::Object(fields) => fields.iter().for_each(|(key, field)| places(field, format!("{path}/{key}"), all)),
            _ => {}
        }
        all.push(path);
    }
    let folder = tempfile::tempdir().unwrap();
    let mut original = square();
    let mut all = Vec::new();
    write_sources(folder.path(), &two_tone());
    make_sparse(&mut original);
    places(&original, String::new(), &mut all);
    let values = json!([
        0,
        1,
        2,
        3,
        5,
        33,
        5120,
        5123,
        5125,
        u32::MAX,
        u64::MAX,
        null,
        [],
        {},
        "MAT4",
        "SCALAR",
        "%ff",
        "data:"
    ]);
    let values = values.as_array().unwrap();
    let mut rng = Rng::with_seed(8);
    let mut loaded = 0;
    for _ in 0..cases(6000) {
        let mut gltf = original.clone();
        for _ in 0..rng.usize(1..3) {
            if let Some(place) = gltf.pointer_mut(rng.choice(&all).unwrap()) {
                *place = rng.choice(values).unwrap().clone();
            }
        }
        fs::write(folder.path().join("mutant.gltf"), gltf.to_string()).unwrap();
        loaded += usize::from(Model::load(folder.path().join("mutant.gltf")).is_ok());
    }
    assert!((cases(100)..cases(3000)).contains(&loaded), "{loaded}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_khronos_samples_load_with_their_known_shapes() {
    for name in ["BoxInterleaved.glb", "BoxVertexColors.glb", "Box_Draco.glb"] {
        let cube = real(&format!("khronos/{name}")).unwrap();
        assert!(cube.bounds().size().abs_diff_eq(Vec3::ONE, 1e-3), "{name}");
        assert_eq!(cube.triangles().count(), 12);
        assert!(cube.triangles().all(|corners| wound_normal(corners).abs_diff_eq(corners[0].normal, 0.02)));
    }
    let colours: Vec<_> =
        real("khronos/BoxVertexColors.glb").unwrap().triangles().flatten().map(|corner| corner.colour).collect();
    assert!([Vec3::X, Vec3::Y, Vec3::Z].iter().all(|colour| colours.contains(colour)));
    let sparse = real("khronos/SimpleSparseAccessor.gltf").unwrap().bounds();
    assert_eq!((sparse.min, sparse.max), (Vec3::ZERO, vec3(6.0, 4.0, 0.0)));
    assert_eq!(
        real("khronos/TriangleWithoutIndices.gltf")
            .unwrap()
            .triangles()
            .map(|corners| corners[0].normal)
            .collect::<Vec<_>>(),
        [Vec3::Z]
    );

    let lantern = real("khronos/Lantern/Lantern.gltf").unwrap();
    assert_near(lantern.bounds().size().y, 26.0, 0.5);
    assert_eq!(lantern.textures().count(), 0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn asset_packs_load_with_their_textures() {
    for (name, triangles, length) in [("kaykit/car_sedan.gltf", 1222, 0.94), ("kaykit/bench.gltf", 44, 0.4)] {
        let model = real(name).unwrap();
        assert_eq!((model.triangles().count(), model.textures().count()), (triangles, 1));
        assert_near(model.bounds().size().max_element(), length, 0.005);
    }
    for name in ["grass-trees", "pavement-fountain", "road-straight-lightposts"] {
        assert_eq!(real(&format!("kenney/{name}.glb")).unwrap().textures().count(), 1);
    }
}
