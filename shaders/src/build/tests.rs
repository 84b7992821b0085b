use std::fs;
use std::path::Path;

use super::compile::compile;
use super::{bindings_for, source};

fn generate(files: &[(&str, &str)]) -> Result<String, String> {
    let package = tempfile::tempdir().unwrap();
    fs::create_dir(package.path().join("glsl")).unwrap();
    for (name, body) in files {
        fs::write(package.path().join("glsl").join(name), format!("#version 450\n{body}\nvoid main() {{}}")).unwrap();
    }
    bindings_for(package.path(), "api")
}

#[test]
fn every_shader_compiles_in_both_precisions() {
    let programs = source::find_programs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("glsl")).unwrap();
    assert!(programs.contains_key("carve"));
    for source in programs.values().flatten() {
        let (full, half) = (compile(source, false, false).unwrap(), compile(source, true, false).unwrap());
        assert!(source.uses_half() || full == half, "{}", source.name);
    }
}

#[test]
fn resources_become_borrows_that_say_who_writes() {
    let code = generate(&[(
        "add_up.comp",
        "layout(local_size_x = 8, local_size_y = 4) in;
         SHARED uint LANES = 4u;
         struct Pair { vec2 at; uint count; int sign; };
         layout(binding = 0) readonly buffer In { Pair pairs[]; };
         layout(binding = 1, r32f) uniform image2D sums;
         layout(binding = 2) uniform sampler2DShadow shadow;
         layout(push_constant) uniform Push { float gain; vec4 tint; };",
    )])
    .unwrap();
    for expected in [
        "pub struct AddUp<'a>",
        "pub r#pairs: &'a api::Buffer<Pair>",
        "pub r#sums: &'a mut api::Image<api::R32f>",
        "pub r#shadow: &'a api::Image<api::Depth>",
        "binder.push(16, api::bytemuck::bytes_of(&self.r#tint))",
        "offset_of!(Pair, r#sign) == 12",
        "group_size: [8, 4, 1]",
        "pub const LANES: u32 = 4;",
    ] {
        assert!(code.contains(expected), "{expected} is not in\n{code}");
    }
}

#[test]
fn a_draw_for_the_scene_has_fields_for_its_own_resources_alone() {
    let with_binding = |slot: u32| {
        let vertex = format!(
            "#include \"firn/scene/vertex.glsl\"\n#include \"firn/scene/snow.glsl\"
             layout(binding = {slot}) readonly buffer Places {{ vec4 places[]; }};"
        );
        generate(&[("fox.vert", &vertex), ("fox.frag", "#include \"firn/scene/fragment.glsl\"")])
    };
    let code = with_binding(0).unwrap();
    assert!(code.contains("pub struct Fox<'a> {\n    pub r#places: &'a api::Buffer<api::glam::Vec4>,\n}"), "{code}");
    assert_eq!(code.matches("pub struct").count(), 1, "{code}");
    assert!(!code.contains("TILE"), "{code}");
    assert!(with_binding(60).unwrap_err().contains("`places` has binding 60, but those from 32 up are Firn's"));
}

#[test]
fn mistakes_are_named() {
    let padded = "struct S { float a; vec4 b; }; layout(binding = 0) buffer B { S s[]; };";
    let twice = "layout(binding = 0) buffer A { uint a[]; }; layout(binding = 0) buffer B { uint b[]; };";
    for (file, body, expected) in [
        ("a.comp", padded, "S.b follows 12 bytes of padding"),
        ("a.comp", "layout(binding = 0) buffer B { vec3 v[]; };", "padded to 16 bytes"),
        ("a.comp", twice, "two different resources"),
        ("a.comp", "oops", "a.comp:2"),
        ("a.comp", "#include \"gone.glsl\"", "gone.glsl"),
        ("a.vert", "layout(binding = 0) buffer B { uint v[]; };", "`v` must be readonly"),
        ("a.vert", "layout(location = 0) in vec3 position;", "vertex input `position`"),
        ("a.vert", "#pragma raster(shiny)", "`shiny`"),
        ("a.comp", "#include \"firn/scene/snow.glsl\"", "needs a .frag, and a .vert with firn/scene/vertex.glsl"),
        ("a.frag", "", "needs one .comp, or one .vert"),
    ] {
        let error = generate(&[(file, body)]).unwrap_err();
        assert!(error.contains(expected), "{expected} is not in: {error}");
    }
}

#[test]
fn the_hash_follows_includes_but_not_line_endings() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.comp"), "#include \"b.glsl\"\n").unwrap();
    let hash_with = |included: &str| {
        fs::write(folder.path().join("b.glsl"), included).unwrap();
        source::Source::read(folder.path(), "a.comp").unwrap().hash()
    };
    assert_eq!(hash_with("int a;\nint b;\n"), hash_with("int a;\r\nint b;\r\n"));
    assert_ne!(hash_with("int a;\nint b;\n"), hash_with("int a;\nint c;\n"));
}
