//! Firn as a baker: what `export` writes for other programs.

use std::fs;
use std::process::Command;

use firn_engine::Picture;
use firn_engine::geometry::Model;
use glam::UVec2;
use serde_json::{Value, json};

use crate::pictures::pixel;
use crate::rig::{assert_near, built, in_repo, succeeds};
use crate::run::Run;

/// Returns what Khronos's validator finds wrong, short of hints. `tools/test` installs it.
fn complaints(run: &Run, name: &str) -> Value {
    let script = "require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
        .then(report => console.log(JSON.stringify(report.issues.messages.filter(message => message.severity < 2))))";
    let mut node = Command::new("node");
    node.env("NODE_PATH", in_repo("target/gltf-validator/node_modules")).args(["-e", script]);
    succeeds(node.arg(run.0.path().join("out").join(name))).0.parse().unwrap()
}

/// Returns each mesh's name, with the corners of its bounds.
fn meshes(run: &Run, name: &str) -> Vec<(String, [Vec<f64>; 2])> {
    let glb = run.file(name);
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let describe = |mesh: &Value| {
        let positions =
            &document["accessors"][mesh["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize];
        (
            mesh["name"].as_str().unwrap().into(),
            ["min", "max"].map(|end| serde_json::from_value(positions[end].clone()).unwrap()),
        )
    };
    document["meshes"].as_array().into_iter().flatten().map(describe).collect()
}

#[test]
fn the_manuals_scene_exports_valid_meshes_and_maps_that_agree_with_its_depths() {
    let run = Run::of(&fs::read_to_string(in_repo("tests/scenes/baked.toml")).unwrap());
    assert_eq!(complaints(&run, "cabin.glb"), json!([]));
    fs::write(built("cabin.glb"), run.file("cabin.glb")).unwrap();
    Model::load(built("cabin.glb")).unwrap();

    let [depth, ground] = ["cabin.depth", "cabin.ground"].map(|name| run.map(name));
    assert_near(ground[85][25], 0.25, 1e-4);
    let height = |x: usize, z: usize| depth[z][x] + ground[z][x];
    let top_m = f64::from((0..160 * 120).map(|cell| height(cell % 160, cell / 160)).fold(0.0, f32::max));
    let meshes = meshes(&run, "cabin.glb");
    let bounds =
        |name: &str| &meshes.iter().find(|mesh| mesh.0 == name).unwrap_or_else(|| panic!("{name}: {meshes:?}")).1;
    let [min, max] = bounds("snow");
    for (got, wanted) in [(min[0], 0.0), (min[2], 0.0), (max[0], 8.0), (max[1], top_m), (max[2], 6.0)] {
        assert_near(got, wanted, 1e-3);
    }
    assert_near(bounds("snow on roof")[1][1], 2.1 + run.cap("cabin", "roof", "thickest_m"), 0.01);
    let longest_m = run.cap("cabin", "roof", "longest_icicle_m");
    assert!(longest_m > 0.05, "{longest_m}");
    let [tips, roots] = bounds("icicles");
    assert_near(roots[1], 2.05, 0.06);
    assert_near(roots[1] - tips[1], longest_m, longest_m * 0.3);

    let out = run.0.path().join("out");
    let exr = exr::prelude::read_first_flat_layer_from_file(out.join("cabin.height.exr")).unwrap();
    let heights: Vec<f32> = exr.layer_data.channel_data.list[0].sample_data.values_as_f32().collect();
    assert!(heights.iter().enumerate().all(|(cell, &got)| got == height(cell % 160, cell / 160)));

    // The pile is centred on x = 6.5 and z = 4.5, which is a quarter of the way up from Unity's first row.
    let terrain = &run.record("cabin")["terrain"];
    assert_eq!(terrain["resolution"], 257);
    let raw = run.file("cabin.height.raw");
    assert_eq!(raw.len(), 257 * 257 * 2);
    let level = u16::from_le_bytes(raw.as_chunks().0[64 * 257 + 208]);
    assert_near(f64::from(level) / 65535.0 * terrain["size_m"][1].as_f64().unwrap(), height(130, 90).into(), 0.02);
    assert!(height(130, 90) > height(130, 30) + 0.2);

    let [normals, masks] = ["normal", "mask"].map(|name| Picture::load(out.join(format!("cabin.{name}.png"))).unwrap());
    let [east, north] = [UVec2::new(137, 90), UVec2::new(130, 83)].map(|cell| pixel(&normals, cell));
    assert!(east[0] > 160, "{east:?}");
    assert!(north[1] > 160, "{north:?}");
    assert_eq!([UVec2::new(130, 90), UVec2::new(70, 35)].map(|cell| pixel(&masks, cell)[0]), [255, 0]);
}

#[test]
fn a_field_with_no_snow_exports_a_valid_file_and_a_plain_record_exports_nothing() {
    let run = Run::scene([1, 1], "", &[], &["do = 'record'; name = 'bare'; export = true", "record plain"]);
    assert_eq!(complaints(&run, "bare.glb"), json!([]));
    assert_eq!(meshes(&run, "bare.glb"), []);
    assert!(!run.0.path().join("out/plain.glb").exists());
}
