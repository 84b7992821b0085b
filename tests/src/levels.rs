//! A whole level in one glTF file.

use std::fs;

use base64::prelude::*;
use firn_engine::Picture;
use firn_engine::geometry::Model;
use firn_engine::level::{Level, LevelSettings};
use firn_engine::snow::{Role, Snow};
use glam::{Affine3A, UVec2, Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::pictures::assert_looks_like;
use crate::rig::{assert_near, block, frame, in_repo, succeeds};
use crate::run::{Run, object, step};
use crate::stamps::ramp;

const RECORD: &str = "\n[[step]]\ndo = 'record'\nname = 'end'\n";

/// Writes models as the one mesh of a glTF file.
fn one_mesh(models: &[Model], is_double_sided: bool) -> NamedTempFile {
    let corners: Vec<_> = models.iter().flat_map(Model::triangles).flatten().map(|corner| corner.position).collect();
    let bytes: Vec<u8> = corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
    written(&json!({
        "asset": { "version": "2.0" },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "doubleSided": is_double_sided }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": corners.len(), "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes)) }],
    }))
}

fn written(gltf: &Value) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, gltf.to_string()).unwrap();
    file
}

fn sheet(min: [f32; 2], max: [f32; 2], y: f32) -> Model {
    let flattened = Affine3A::from_translation(Vec3::Y * y) * Affine3A::from_scale(vec3(1.0, 0.0, 1.0));
    ramp(min.into(), max.into()).placed(flattened)
}

/// Returns a trunk and a crown.
fn tree(x: f32, y: f32, z: f32) -> Model {
    let mut tree = block([-0.1, 0.0, -0.1], [0.1, 1.5, 0.1]);
    tree.add(&block([-0.6, 1.5, -0.6], [0.6, 2.0, 0.6]), Affine3A::IDENTITY);
    tree.placed(Affine3A::from_translation(vec3(x, y, z)))
}

fn triangles_with(level: &Level, role: Role) -> usize {
    level.parts.iter().filter(|part| part.role == Some(role)).map(|part| part.model.triangles().count()).sum()
}

/// Returns a map by the scene's own x and z.
fn map_of(run: &Run, name: &str) -> impl Fn(f32, f32) -> f32 + use<> {
    let report: Value = serde_json::from_slice(&run.file("report.json")).unwrap();
    let corner: Vec2 = serde_json::from_value(report["field"]["corner"].clone()).unwrap();
    let cell_m = report["field"]["cell"].as_f64().unwrap() as f32;
    let map = run.map(name);
    move |x, z| {
        let cell = ((vec2(x, z) - corner) / cell_m).as_uvec2();
        map[cell.y as usize][cell.x as usize]
    }
}

#[test]
fn the_floor_is_told_from_what_stands_on_it_however_it_was_modelled() {
    let plane = sheet([-4.0; 2], [4.0; 2], 0.0);
    let tile = |x: f32, top: f32| block([x, -0.3, -2.0], [x + 1.99, top, 2.0]);
    let cases = [
        ("a plane", vec![plane.clone()], tree(1.0, 0.0, 1.0), 0.0),
        ("a slab", vec![block([-4.0, 0.0, -4.0], [4.0, 0.4, 4.0])], tree(1.0, 0.4, 1.0), 0.0),
        ("terraces", vec![tile(0.0, 0.0), tile(2.0, 0.1), tile(4.0, 0.2)], tree(3.0, 0.1, 0.0), 0.0),
        ("a slope", vec![ramp(Vec2::splat(-4.0), Vec2::splat(4.0))], tree(0.0, 0.8, 0.0), 0.0),
        ("a high floor", vec![sheet([-4.0; 2], [4.0; 2], 30.0)], tree(1.0, 29.9, 1.0), 0.0),
        ("a sunken floor", vec![sheet([-4.0; 2], [4.0; 2], -7.0)], tree(1.0, -7.0, 1.0), 7.0),
        ("a house that shares its corner", vec![plane], block([-4.0, 0.1, -4.0], [0.0, 3.0, 0.0]), 0.0),
    ];
    for (name, floor, standing, lift_m) in cases {
        for sides in [1, 2] {
            let level =
                Level::load(one_mesh(&[&floor[..], std::slice::from_ref(&standing)].concat(), sides == 2)).unwrap();
            let wanted = [floor.iter().flat_map(Model::triangles).count(), standing.triangles().count()];
            let found = [Role::Walkable, Role::Solid].map(|role| triangles_with(&level, role));
            assert_eq!(found, wanted.map(|count| count * sides), "{name}");
            assert_eq!(level.lift_m, lift_m, "{name}");
        }
    }

    // A yard whose walls rise from the floor's own vertices.
    let walls = block([-4.0, 0.0, -4.0], [4.0, 2.0, 4.0]);
    let mut yard = Model::default();
    for corners in walls.triangles().filter(|corners| corners[0].normal.y < 0.5) {
        yard.add_face(&corners.map(|corner| corner.position), firn_engine::geometry::Paint::hex(0));
    }
    let level = Level::load(one_mesh(&[yard], true)).unwrap();
    assert_eq!([Role::Walkable, Role::Solid].map(|role| triangles_with(&level, role)), [4, 16]);
}

#[test]
fn no_part_of_a_prop_is_taken_for_a_floor() {
    let leg = |x: f32| block([x, 0.0, 0.0], [x + 0.1, 0.4, 1.2]);
    let props = [
        ("a table", vec![leg(0.0), leg(1.9), block([0.0, 0.4, 0.0], [2.0, 0.45, 1.2]), block([1.0; 3], [1.1; 3])]),
        ("a warehouse", vec![block([0.0; 3], [60.0, 5.0, 60.0]), block([5.0; 3], [7.0; 3])]),
        ("a house with a step", vec![block([0.0; 3], [6.0, 3.0, 6.0]), block([2.0, 0.0, 6.0], [4.0, 0.2, 7.0])]),
        ("a post on a plate", vec![block([0.0; 3], [0.6, 0.02, 0.6]), block([0.2, 0.0, 0.2], [0.3, 3.0, 0.3])]),
        ("an awning", vec![sheet([0.0; 2], [9.0; 2], 2.5), block([1.0, 2.5, 1.0], [2.0, 3.5, 2.0])]),
        ("a pallet", vec![block([0.0; 3], [1.2, 0.1, 1.2])]),
    ];
    let mut settings = LevelSettings::default();
    settings.floor_may_be_high = false;
    settings.min_bare_floor_m2 = 6.0;
    for (name, models) in props {
        let level = Level::load_with(one_mesh(&models, false), &settings).unwrap();
        assert_eq!(level.parts.iter().map(|part| part.role).collect::<Vec<_>>(), [Some(Role::Solid)], "{name}");
    }
}

#[test]
fn roles_come_from_nodes_materials_and_extras_and_the_most_particular_wins() {
    let hillside: Value = serde_json::from_slice(&fs::read(in_repo("tests/scenes/hillside.gltf")).unwrap()).unwrap();
    let load = |roles: &[(&str, Option<Role>)], change: fn(&mut Value)| {
        let mut gltf = hillside.clone();
        change(&mut gltf);
        let mut settings = LevelSettings::default();
        settings.roles = roles.iter().map(|&(name, role)| (name.to_owned(), role)).collect();
        Level::load_with(written(&gltf), &settings).map_err(|error| error.to_string())
    };
    let roles_of = |level: &Level, name: &str| -> Vec<_> {
        level.parts.iter().filter(|part| part.name == name).map(|part| part.role).collect()
    };
    let [solid, thin, foliage] = [Role::Solid, Role::Thin, Role::Foliage].map(Some);

    let plain = load(&[], |gltf| gltf["nodes"][0]["extras"] = json!([1, "two", { "three": null }])).unwrap();
    let found = ["Ground", "Cabin", "Spring"].map(|name| roles_of(&plain, name));
    assert_eq!(found, [[Some(Role::Walkable)], [solid], [Some(Role::Warm)]]);

    let named = [("Firs", thin), ("Fir.003", solid), ("Need*", foliage), ("Spring", None)];
    let level = load(&named, |gltf| gltf["materials"][2]["extras"] = json!({ "firn_role": "Thin" })).unwrap();
    let found = ["Fir.001", "Fir.003", "Cabin"].map(|name| roles_of(&level, name));
    assert_eq!(found, [[thin, foliage], [solid, foliage], [solid, thin]]);
    assert_eq!(roles_of(&level, "Spring"), [None]);
    assert_eq!(level.fixtures().len(), level.parts.len() - 1);

    let message = load(&[("Pine", thin)], |_| {}).unwrap_err();
    assert!(message.contains("named \"Pine\"") && message.contains("\"Fir.001\""), "{message}");
    let message = load(&[], |gltf| gltf["meshes"][1]["extras"] = json!({ "firn_role": 3 })).unwrap_err();
    assert!(message.contains("firn_role of \"Cabin\": \"3\" is not solid"), "{message}");
}

#[test]
fn a_centred_level_gets_a_field_of_its_own_one_layer_of_snow_prints_and_caps() {
    let file = one_mesh(&[sheet([-3.0, -2.0], [3.0, 2.0], 0.0), tree(-1.5, 0.0, -1.0)], true);
    let level = object(&format!("name = 'set'; model = {:?}; at = [0, 0, 0]", file.path()));
    let steps =
        [step("do = 'weather'; hours = 5; air = -6; precipitation = 2"), step("do = 'walk'; path = [[-2, 1], [2, 1]]")];
    let play = |field: &str| {
        let (run, mut firn) = Run::prepare(&[field, &level, &steps.concat(), RECORD].concat());
        let (_, warnings) = succeeds(firn.arg("--no-pictures"));
        (run, warnings)
    };
    let (run, warnings) = play("[field]\ncell = 0.05\n");
    assert!(!warnings.contains("outside"), "{warnings}");
    assert_eq!((run.map("end.depth").len(), run.map("end.depth")[0].len()), (80, 120));
    let [depth, mass] = ["end.depth", "end.mass"].map(|name| map_of(&run, name));
    assert_near(mass(2.0, -1.0), 10.0, 0.01);
    assert_eq!(mass(-1.8, -1.0), 0.0);
    assert!((-40..0).any(|x| depth(x as f32 / 20.0, 0.92) < 0.04));
    assert_near(run.cap("end", "set", "area_m2"), 1.2 * 1.2, 0.02);

    let (_, warnings) = play("[field]\nsize = [6, 4]\n");
    assert!(warnings.contains("75% of the floor of \"set\" lies outside the field"), "{warnings}");
    let (_run, mut firn) = Run::prepare(&format!("{level}kind = 'walkable'\n[field]\ncell = 0.5"));
    let (_, warnings) = succeeds(firn.arg("--no-pictures"));
    assert!(warnings.contains("have one role"), "{warnings}");
    let (cornered, _) = play("[field]\nsize = [6, 4]\ncorner = [-3, -2]\ncell = 0.05\n");
    assert!(cornered.file("end.depth.npy") == run.file("end.depth.npy"));
}

#[test]
fn the_manuals_level_dips_below_zero_and_its_snow_starts_another_scene_and_a_game() {
    let level = in_repo("tests/scenes/hillside.gltf");
    let scene = fs::read_to_string(in_repo("tests/scenes/hillside.toml")).unwrap();
    let run = Run::of(&(scene.replace("\"hillside.gltf\"", &format!("{level:?}")) + "export = true\n"));
    let out = run.0.path().join("out");
    assert_looks_like("hillside", &Picture::load(out.join("morning.png")).unwrap());
    let [ground, depth] = ["morning.ground", "morning.depth"].map(|name| map_of(&run, name));
    assert_near(ground(-3.0, 5.99), -1.25, 0.01);
    assert_near(ground(3.0, 1.2) + depth(3.0, 1.2), 0.0, 1e-4);
    assert_eq!(depth(-3.6, 4.9), 0.0);
    let exported = Model::load(out.join("morning.glb")).unwrap().bounds();
    assert!(exported.min.abs_diff_eq(vec3(-6.0, -1.2, -6.0), 0.1), "{exported:?}");

    let kept = out.join("morning.snow");
    let placed = object(&format!("name = 'level'; model = {level:?}; at = [0, 0, 0]; roles.Needles = 'foliage'"));
    let (next, mut firn) = Run::prepare(&format!("[field]\nsnow = {kept:?}\n{placed}{RECORD}"));
    succeeds(firn.arg("--no-pictures"));
    assert!(next.file("end.depth.npy") == run.file("morning.depth.npy"));
    assert_eq!(next.record("end")["caps"], run.record("morning")["caps"]);

    let mut settings = LevelSettings::default();
    settings.roles.push(("Needles".into(), Some(Role::Foliage)));
    let mut frame = frame();
    let mut snow = Snow::load(&mut frame, kept, Level::load_with(level, &settings).unwrap().fixtures()).unwrap();
    let on_caps_kg: f64 = snow.caps(&mut frame).unwrap().iter().flatten().map(|cap| cap.kg).sum();
    assert!(on_caps_kg > 50.0);
    assert_near(on_caps_kg, run.cap("morning", "level", "kg"), 1e-6);
    assert_eq!(snow.depth_map(), run.map("morning.depth").concat());
}

#[test]
fn a_picture_paints_the_starting_depth_with_north_at_its_top() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("paint.png");
    let quarters = [[255; 4], [0, 0, 0, 255], [51, 51, 51, 255], [255, 255, 255, 102]];
    Picture::from_fn(UVec2::splat(20), |at| quarters[(at.y / 10 * 2 + at.x / 10) as usize]).save(&file).unwrap();
    let shed = "name = 'shed'; size = [1, 1, 0.5]; at = [1, 0, 1.6]";
    let run =
        Run::scene([4, 2], &format!("depth = 0.5; density = 200; depth_map = {file:?}"), &[shed], &["record end"]);
    let depth = run.at("end.depth");
    for (x, z, depth_m) in [(0.3, 0.3, 0.5), (3.7, 0.3, 0.0), (0.2, 1.7, 0.1), (3.7, 1.7, 0.2)] {
        assert_near(depth(x, z), depth_m, 1e-5);
    }
    assert_near(run.cap("end", "shed", "thickest_m"), 0.1, 1e-5);
    assert_near(run.kg("end", "start"), (2.0 * 0.8 - 0.5 * 0.1) * 200.0, 0.5);
    assert_eq!(run.kg("end", "lying"), run.kg("end", "start"));
}

#[test]
fn a_bad_level_or_start_is_refused_by_its_cause() {
    let level = |keys: &str| {
        object(&format!("name = 'a'; model = {:?}; at = [0, 0, 0]; {keys}", in_repo("tests/scenes/hillside.gltf")))
    };
    for (scene, cause) in [
        (String::new(), "no object to fit the field to"),
        (level("roles = { Cabin = 'hot' }"), "`roles`: \"hot\" is not solid"),
        (level("roles = { Barn = 'solid' }"), "named \"Barn\""),
        (object("name = 'a'; size = [1, 1, 1]; at = [0, 0, 0]; roles.a = 'thin'"), "`roles` needs a `model`"),
        (format!("[field]\ncorner = [1, 1]{}", level("")), "`corner` needs a `size`"),
        ("[field]\nsize = [1, 1]\ndepth_map = 'a.png'".into(), "`depth_map` needs a `depth`"),
        ("[field]\nsize = [1, 1]\ndepth = 1\ndepth_map = 'scene.toml'".into(), "not a PNG"),
        ("[field]\nsnow = 'a.snow'\ncell = 1".into(), "no other key"),
        ("[field]\nsnow = 'scene.toml'".into(), "`snow`"),
    ] {
        let message = Run::refusal(&scene);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_kits_have_floors_and_real_props_have_none_at_any_scale() {
    let mut settings = LevelSettings::default();
    for scale in [1.0, 4.0, 10.0] {
        settings.placement = Affine3A::from_scale(Vec3::splat(scale));
        for folder in ["kenney", "kaykit"] {
            let files = fs::read_dir(in_repo(&format!("../shared/data/gltf/{folder}"))).unwrap().flatten();
            for file in files.filter(|file| file.file_name().to_string_lossy().contains(".gl")) {
                let floor = Level::load_with(file.path(), &settings).unwrap().floor;
                let top_m = floor.map(|floor| (floor.max.y / scale * 100.0).round());
                assert_eq!(top_m, (folder == "kenney").then_some(5.0), "{file:?} at {scale}");
            }
        }
    }
    let trees = in_repo("../shared/data/gltf/kenney/grass-trees.glb");
    let trees = object(&format!("name = 'trees'; model = {trees:?}; at = [0, 0, 0]; scale = [6, 6, 6]"));
    let walk = step("do = 'walk'; path = [[-2.5, 2.7], [2.5, 2.7]]");
    let (run, mut firn) = Run::prepare(&["[field]\ndepth = 0.1\ncell = 0.05\n", &trees, &walk, RECORD].concat());
    succeeds(firn.arg("--no-pictures"));
    assert!(run.map("end.ground").concat().iter().all(|ground_m| (ground_m - 0.3).abs() < 1e-4));
    assert!(run.map("end.depth").concat().iter().any(|depth_m| (0.02..0.04).contains(depth_m)));
    assert!(run.cap("end", "trees", "kg") > 10.0);
}
