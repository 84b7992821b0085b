//! glTF files as exporters really write them: posed, compressed, cut out, or a little wrong.

use std::fs;

use firn_engine::Picture;
use firn_engine::geometry::Model;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::{Sun, Weather};
use glam::{Affine3A, UVec2, Vec2, Vec3, vec2, vec3};
use serde_json::{Value, json};

use crate::drawing::shoot;
use crate::models::{load, load_with, wound_normal};
use crate::rig::{Field, assert_near, block, in_repo, lying};

fn case(name: &str) -> Model {
    Model::load(in_repo(&format!("tests/cases/gltf-{name}/m.gltf"))).unwrap()
}

/// Loads a case after changing its JSON.
fn changed(name: &str, change: impl FnOnce(&mut Value)) -> firn_engine::Result<Model> {
    let text = fs::read(in_repo(&format!("tests/cases/gltf-{name}/m.gltf"))).unwrap();
    let mut gltf = serde_json::from_slice(&text).unwrap();
    change(&mut gltf);
    from_bytes(gltf.to_string().as_bytes())
}

fn from_bytes(bytes: &[u8]) -> firn_engine::Result<Model> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Model::load(file.path())
}

#[track_caller]
fn assert_spans(model: &Model, min: [f32; 3], max: [f32; 3]) {
    let bounds = model.bounds();
    assert!(bounds.min.abs_diff_eq(min.into(), 2e-3), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(max.into(), 2e-3), "{bounds:?}");
}

#[track_caller]
fn assert_faces_outward(model: &Model) {
    let centre = model.bounds().centre();
    for corners in model.triangles() {
        assert!(wound_normal(corners).dot(corners[0].position - centre) > 0.0, "{corners:?}");
        assert!(wound_normal(corners).abs_diff_eq(corners[0].normal, 0.02), "{corners:?}");
    }
}

/// Returns a field of 6 by 4 m that has the model in its middle, after an hour of snow.
fn snowed_on(model: &Model) -> Field {
    let model = model.placed(Affine3A::from_translation(vec3(3.0, 0.0, 2.0)));
    let mut field = Field::new(&lying([6.0, 4.0], 0.1, 0.0), vec![Fixture::new(&model, Role::Solid)]);
    field.snow.weather(&Weather::new(-6.0, 2.0), 3600.0).unwrap();
    field
}

fn cap_m2(field: &mut Field) -> f64 {
    field.snow.caps(&mut field.frame).unwrap()[0].map_or(0.0, |cap| cap.area_m2)
}

/// Draws the models from 5 m along `to_eye`, lit only from there, against black.
fn seen_from(frame: &mut Frame, models: &[&Model], to_eye: Vec3, centre: Vec3, size_m: Vec2, pixels: UVec2) -> Picture {
    frame.use_offscreen(pixels, 1).unwrap();
    let mut lighting = Lighting::default();
    lighting.to_key = to_eye;
    lighting.sky_colour = Vec3::ZERO;
    lighting.bounce_colour = Vec3::ZERO;
    lighting.haze_colour = Vec3::ZERO;
    let mut settings = RenderSettings::default();
    settings.shadow_texels = 256;
    settings.multisampled = false;
    let mut renderer = Renderer::new(frame, &settings, &[]).unwrap();
    let models: Vec<_> = models.iter().map(|model| GpuModel::new(frame, model).unwrap()).collect();
    let mut scene = Scene::new(&lighting, centre, 4.0);
    for model in &models {
        scene.model(model, &[Pose::default()]);
    }
    let view = View::orthographic(Pose::looking_at(centre + to_eye * 5.0, centre), size_m, 10.0);
    shoot(frame, &mut renderer, &scene, &[view])
}

#[test]
fn a_box_is_the_same_however_it_is_stored() {
    let cases = ["quantized", "skinned-armature", "spare-empty-scene", "uri-backslash"].map(case);
    let compressed = ["draco", "meshopt"]
        .map(|name| Model::load(in_repo(&format!("tests/cases/gltf-compressed/{name}.glb"))).unwrap());
    for model in cases.iter().chain(&compressed) {
        assert_spans(model, [-1.0, 0.0, -0.5], [1.0, 1.5, 0.5]);
        assert_eq!(model.triangles().count(), 12);
        assert_faces_outward(model);
    }
    assert_near(cap_m2(&mut snowed_on(&cases[1])), 2.0, 0.01);
}

#[test]
fn a_red_sheet_loads_whatever_else_its_file_holds() {
    for name in ["custom-attribute", "lights-required", "primitive-no-position", "spec-gloss-required", "webp"] {
        let model = case(name);
        assert_spans(&model, [-2.0, 0.5, -1.5], [2.0, 0.5, 1.5]);
        let [red, green, blue, _] = model.textures().next().unwrap().pixels()[0];
        assert!(red > green.max(blue).saturating_add(100), "{name}");
    }
    let requiring = |name: &str| changed("lights-required", |gltf| gltf["extensionsRequired"] = json!([name]));
    for name in ["KHR_materials_variants", "KHR_materials_sheen", "KHR_animation_pointer", "EXT_lights_image_based"] {
        assert_eq!(requiring(name).unwrap().triangles().count(), 2);
    }
    assert!(requiring("ACME_bent_space").unwrap_err().to_string().contains("ACME_bent_space"));

    let basis = changed("webp", |gltf| {
        gltf["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        gltf["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
        gltf["images"][0]["uri"] = json!("data:image/ktx2;base64,q0tUWCAyMLsNChoK");
    });
    assert_eq!(basis.map(|model| (model.triangles().count(), model.textures().count())).unwrap(), (2, 0));
}

#[test]
fn instances_are_placed_within_their_node() {
    assert_near(cap_m2(&mut snowed_on(&case("instancing"))), 3.0, 0.01);
    let doubled = changed("instancing", |gltf| gltf["nodes"][0]["scale"] = json!([2, 2, 2]));
    assert_spans(&doubled.unwrap(), [-5.0, 0.0, -1.0], [5.0, 2.0, 3.0]);
    let crowd = changed("instancing", |gltf| gltf["accessors"][2]["count"] = json!(1_000_000));
    assert!(crowd.unwrap_err().to_string().contains("limit of 5000000 triangles"));
}

#[test]
fn a_skin_follows_its_joints_and_not_its_own_node() {
    let moved = changed("skinned-armature", |gltf| {
        gltf["nodes"][0]["translation"] = json!([0, 0, 7]);
        gltf["nodes"][1]["translation"] = json!([900, 0, 0]);
        gltf["nodes"][2]["scale"] = json!([-2, 1, 1]);
    });
    let moved = moved.unwrap();
    assert_spans(&moved, [-2.0, 0.0, 6.5], [2.0, 1.5, 7.5]);
    assert_faces_outward(&moved);

    // The square's colours are (1, 1, 0), and the next float is 0 on its left side and 1 on its right.
    let blended = load(|gltf| {
        let weights = json!({ "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC4" });
        let joints = json!({ "bufferView": 3, "componentType": 5121, "count": 4, "type": "VEC4" });
        gltf["accessors"].as_array_mut().unwrap().extend([weights, joints]);
        gltf["bufferViews"].as_array_mut().unwrap().push(json!({ "buffer": 1, "byteLength": 16 }));
        let uri = format!("data:,{}", "%00%00%00%01".repeat(4));
        gltf["buffers"].as_array_mut().unwrap().push(json!({ "uri": uri, "byteLength": 16 }));
        gltf["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0, "WEIGHTS_0": 4, "JOINTS_0": 5 });
        gltf["nodes"] = json!([{ "mesh": 0, "skin": 0 }, {}, { "translation": [3, 0, 0] }]);
        gltf["skins"] = json!([{ "joints": [1, 2] }]);
    });
    assert_spans(&blended.unwrap(), [0.0; 3], [2.0, 1.0, 0.0]);
}

#[test]
fn morph_targets_stand_at_the_weights_of_their_node_or_else_their_mesh() {
    for (of_mesh, of_node, shift) in [(None, None, 0.0), (Some(0.5), None, 0.5), (Some(0.5), Some(2.0), 2.0)] {
        let model = load(|gltf| {
            // The first target shifts every vertex by (1, 1, 0). The second has no data, and so is all zero.
            gltf["accessors"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "componentType": 5126, "count": 4, "type": "VEC3" }));
            gltf["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 1 }, { "POSITION": 4 }]);
            for (owner, weight) in [("/meshes/0", of_mesh), ("/nodes/1", of_node)] {
                if let Some(weight) = weight {
                    gltf.pointer_mut(owner).unwrap()["weights"] = json!([weight, 1]);
                }
            }
        });
        assert_spans(&model.unwrap(), [shift, shift, 0.0], [1.0 + shift, 1.0 + shift, 0.0]);
    }
}

#[test]
fn an_empty_default_scene_gives_way_and_a_hidden_node_is_left_out() {
    assert_eq!(changed("spare-empty-scene", |gltf| gltf["scene"] = json!(1)).unwrap().triangles().count(), 12);
    let model = load(|gltf| {
        gltf["nodes"][0]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
        gltf["nodes"].as_array_mut().unwrap().push(json!({ "mesh": 0, "translation": [5, 0, 0] }));
        gltf["scenes"][0]["nodes"] = json!([0, 2]);
    });
    assert_spans(&model.unwrap(), [5.0, 0.0, 0.0], [6.0, 1.0, 0.0]);
}

#[test]
fn a_zero_stride_a_byte_order_mark_or_a_badly_padded_glb_changes_nothing() {
    let packed = changed("quantized", |gltf| gltf["bufferViews"][1]["byteStride"] = json!(0));
    assert_eq!(packed.unwrap().triangles().count(), 12);
    let text = fs::read_to_string(in_repo("tests/cases/gltf-quantized/m.gltf")).unwrap();
    let json = format!("{text:\0<2001}");
    let glb = [b"glTF\x02\0\0\0\0\0\0\0", &2001_u32.to_le_bytes()[..], b"JSON", json.as_bytes(), b"\n"].concat();
    for bytes in [format!("\u{feff}{text}").as_bytes(), &glb] {
        assert_spans(&from_bytes(bytes).unwrap(), [-1.0, 0.0, -0.5], [1.0, 1.5, 0.5]);
    }
    assert!(from_bytes(&glb[..999]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn no_damage_to_a_compressed_model_panics() {
    let mut rng = fastrand::Rng::with_seed(5);
    for name in ["draco", "meshopt"] {
        let whole = fs::read(in_repo(&format!("tests/cases/gltf-compressed/{name}.glb"))).unwrap();
        let data = whole.windows(4).position(|kind| kind == b"BIN\0").unwrap();
        let is_refused = |_: &usize| {
            let mut damaged = whole.clone();
            damaged[rng.usize(data..whole.len())] = rng.u8(..);
            from_bytes(&damaged).is_err()
        };
        assert!((0..crate::rig::cases(300)).filter(is_refused).count() > 10);
    }
}

#[test]
fn what_alpha_cuts_away_is_not_drawn_and_has_no_shadow_or_cap() {
    let ground = block([-3.0, -1.0, -2.0], [3.0, 0.0, 2.0]);
    let from_above = |frame: &mut Frame, models: &[&Model]| {
        seen_from(frame, models, Vec3::Y, Vec3::ZERO, vec2(6.0, 4.0), UVec2::new(12, 8))
    };
    let mut frame = crate::rig::frame();
    let bare = from_above(&mut frame, &[&ground]);
    let mut clear = Model::default();
    for name in ["alpha-factor", "alpha-texture", "alpha-vertex"] {
        let blended = changed(name, |gltf| gltf["materials"][0]["alphaMode"] = json!("BLEND")).unwrap();
        clear.add(&case(name), Affine3A::IDENTITY);
        clear.add(&blended, Affine3A::IDENTITY);
    }
    assert_eq!(from_above(&mut frame, &[&ground, &clear]), bare);
    let mut field = snowed_on(&clear);
    assert_eq!(cap_m2(&mut field), 0.0);
    assert_near(field.depth(3.0, 2.0), 0.02, 0.003);
    assert!(!field.snow.survey(&mut field.frame, Sun::new(180.0, 60.0)).unwrap().sunlit.contains(&0.0));

    // Alpha means nothing in an opaque material, and tinted glass is still a roof.
    for (mode, alpha) in [("OPAQUE", 0.0), ("BLEND", 0.3), ("MASK", 0.6)] {
        let material = json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, alpha] } });
        let model = changed("alpha-factor", |gltf| gltf["materials"][0] = material).unwrap();
        assert_near(cap_m2(&mut snowed_on(&model)), 12.0, 0.01);
        assert_ne!(from_above(&mut frame, &[&ground, &model]), bare);
    }
}

/// Returns the unit square, white where `is_solid` and clear black elsewhere.
fn masked(is_solid: impl Fn(UVec2) -> bool) -> Model {
    let texture = Picture::from_fn(UVec2::splat(64), |at| [if is_solid(at) { 255 } else { 0 }; 4]);
    load_with(&texture, |gltf| gltf["materials"][0]["alphaMode"] = json!("MASK")).unwrap()
}

#[test]
fn a_roof_with_a_hole_in_its_texture_lets_snow_and_sun_through_it() {
    let roof = masked(|at| (at / 16).to_array().iter().any(|quarter| [0, 3].contains(quarter)));
    let level = Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2) * Affine3A::from_scale(Vec3::splat(3.0));
    let roof = roof.placed(Affine3A::from_translation(vec3(-1.5, 2.0, 1.5)) * level);
    let mut field = snowed_on(&roof);
    assert_near(cap_m2(&mut field), 9.0 * 0.75, 0.1);
    assert!(field.depth(3.0, 2.0) > 0.015);
    assert_eq!(field.depth(1.9, 2.0), 0.0);
    let sunlit = field.snow.survey(&mut field.frame, Sun::new(180.0, 89.0)).unwrap().sunlit;
    assert_eq!([sunlit[20 * 60 + 30], sunlit[20 * 60 + 19]], [1.0, 0.0]);

    // The eye is under the roof, so it sees only the shadow on the ground.
    let ground = block([-3.0, -1.0, -2.0], [3.0, 0.0, 2.0]);
    let is_lit = [0.0, 1.1, 2.0].map(|x| {
        let centre = vec3(x, -3.5, 0.0);
        seen_from(&mut field.frame, &[&ground, &roof], Vec3::Y, centre, Vec2::splat(0.1), UVec2::ONE).pixels()[0][0]
            > 40
    });
    assert_eq!(is_lit, [true, false, true]);
}

#[test]
fn a_distant_cutout_has_no_dark_fringe() {
    let mut frame = crate::rig::frame();
    let mut seen =
        |model: &Model| seen_from(&mut frame, &[model], Vec3::Z, model.bounds().centre(), Vec2::ONE, UVec2::splat(4));
    let lace = masked(|at| at.x % 4 != 0);
    assert_eq!(seen(&lace), seen(&masked(|_| true)));
}

#[test]
fn a_thin_double_sided_slab_has_one_cap() {
    for thickness_m in [0.001, 0.02, 0.25] {
        let slab = changed("spare-empty-scene", |gltf| {
            gltf["materials"] = json!([{ "doubleSided": true }]);
            gltf["meshes"][0]["primitives"][0]["material"] = json!(0);
            gltf["nodes"][0]["scale"] = json!([1.0, thickness_m / 1.5, 1.0]);
        });
        for tilt in [0.0, 0.02] {
            let placement = Affine3A::from_translation(Vec3::Y * 2.0) * Affine3A::from_rotation_x(tilt);
            assert_near(cap_m2(&mut snowed_on(&slab.as_ref().unwrap().placed(placement))), 2.0, 0.02);
        }
    }
}
