//! A game's own shaders in the scene's pass, and the guide that shows them.

use std::fs;

use firn_engine::Picture;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Draw;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lamp, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role};
use firn_engine::terrain::Terrain;
use glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3};

use crate::drawing::shoot;
use crate::graph::{Creature, Leaf, Mist, SkinVertex};
use crate::hills::terrain;
use crate::pictures::{assert_looks_like, share_differing};
use crate::rig::{Field, block, command, in_repo, lying, succeeds};
use crate::stamps::ramp;

const SIZE: UVec2 = UVec2::new(200, 150);

fn slope() -> (Field, Renderer, [View; 2]) {
    slope_on(Terrain::default())
}

/// Returns a slope with a pile on it, away from the origin, and a renderer for two eyes.
fn slope_on(terrain: Terrain) -> (Field, Renderer, [View; 2]) {
    let mut settings = lying([4.0, 4.0], 0.05, 0.2);
    settings.terrain = terrain;
    settings.corner_m = Vec2::splat(-2.0);
    let slope = Fixture::new(&ramp(Vec2::splat(-2.0), Vec2::splat(2.0)), Role::Walkable);
    let mut field = Field::new(&settings, vec![slope]);
    field.snow.brush(vec2(0.8, 0.6), 1.0, 0.5).unwrap();
    field.settled();
    field.frame.use_offscreen(SIZE, 2).unwrap();
    let mut settings = RenderSettings::default();
    settings.shadow_texels = 512;
    let renderer = Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap();
    let eye = |x| View::perspective(Pose::looking_at(vec3(x, 4.0, 4.0), Vec3::Y * 0.8), 0.7, 4.0 / 3.0);
    (field, renderer, [-0.3, 0.3].map(eye))
}

#[test]
fn an_own_draw_is_lit_shadowed_and_hidden_as_a_model_is_and_casts_the_same_shadows() {
    let (Field { mut frame, snow, .. }, mut renderer, views) = slope();
    renderer.load::<Creature>(&mut frame).unwrap();
    let built = frame.counters().pipelines_built;
    let body = block([-0.9, 1.1, -0.9], [0.1, 1.5, -0.1]);
    let skin = body.triangles().flatten().map(|corner| SkinVertex {
        position: corner.position,
        bone: 0,
        normal: corner.normal.extend(0.0),
        colour: corner.colour.extend(1.0),
    });
    let vertices = &frame.buffer_from("skin", &skin.collect::<Vec<_>>()).unwrap();
    let bones = &frame.buffer_from("bones", &[Mat4::IDENTITY]).unwrap();
    // The post passes through the body, and shades it.
    let post = block([-0.8, 0.0, -0.4], [-0.6, 2.2, 0.0]);
    let [body, post] = [body, post].map(|model| GpuModel::new(&mut frame, &model).unwrap());
    let mut lighting = Lighting::default();
    lighting.lamps.push(Lamp::new(vec3(-0.4, 2.6, -0.4), Vec3::splat(3.0), 5.0).with_shadows());
    lighting.haze_halving_m = 30.0;

    let [own, model, neither] = [0, 1, 2].map(|way| {
        let mut scene = Scene::new(&lighting, Vec3::ZERO, 4.0);
        scene.surface(&snow).model(&post, &[Pose::default()]);
        match way {
            0 => scene.draw(Draw::vertices(vertices.len() as u32), Creature { vertices, bones }),
            1 => scene.model(&body, &[Pose::default()]),
            _ => &mut scene,
        };
        shoot(&mut frame, &mut renderer, &scene, &views)
    });
    assert!(share_differing(&own, &model, 3) < 0.001);
    assert!(share_differing(&own, &neither, 3) > 0.05);
    assert_eq!(frame.counters().pipelines_built, built);
}

#[test]
fn a_vertex_shader_finds_the_snow_where_the_queries_do() {
    for terrain in [Terrain::default(), terrain([2.0, 2.0], 1.0, |at| 0.3 + at.x * at.y * 0.2)] {
        assert_leaves_float_over_the_snow(terrain);
    }
}

fn assert_leaves_float_over_the_snow(terrain: Terrain) {
    let (Field { mut frame, snow, .. }, mut renderer, views) = slope_on(terrain);
    let spots = [vec2(-1.43, 1.21), vec2(0.52, 0.77), vec2(1.61, -1.08)];
    let mut leaves = Model::default();
    for spot in spots {
        let middle = vec3(spot.x, snow.height_at(spot).unwrap() + 0.2, spot.y);
        let corners = [vec3(0.0, 0.0, -0.2), vec3(-0.2, 0.0, 0.2), vec3(0.2, 0.0, 0.2)];
        leaves.add_face(&corners.map(|corner| middle + corner), Paint::hex(0xff0000));
    }
    let leaves = GpuModel::new(&mut frame, &leaves).unwrap();
    let spots = &frame.buffer_from("spots", &spots).unwrap();
    let lighting = Lighting::default();
    let scene = || Scene::new(&lighting, Vec3::ZERO, 4.0);
    let draw = Draw::vertices(3).instances(3);
    let wanted = shoot(&mut frame, &mut renderer, scene().surface(&snow).model(&leaves, &[Pose::default()]), &views);
    let [right, too_high] = [0.2, 0.22].map(|above_m| {
        let own = shoot(
            &mut frame,
            &mut renderer,
            scene().surface(&snow).draw(draw.clone(), Leaf { spots, above_m }),
            &views,
        );
        share_differing(&own, &wanted, 8)
    });
    assert!(right < 0.0002);
    assert!(too_high > 0.002);

    let refusal = renderer.draw(&mut frame, scene().draw(draw, Leaf { spots, above_m: 0.0 }), &views);
    assert!(refusal.unwrap_err().to_string().contains("leaf reads the snow, but the scene has no `surface`"));
}

#[test]
fn a_draw_that_blends_shows_over_the_snow_and_casts_no_shadow() {
    let (Field { mut frame, snow, .. }, mut renderer, views) = slope();
    let lighting = Lighting::default();
    let [none, clear, thick] = [None, Some(0.0), Some(0.5)].map(|opacity| {
        let mut scene = Scene::new(&lighting, Vec3::ZERO, 4.0);
        if let Some(opacity) = opacity {
            scene.draw(Draw::vertices(3), Mist { opacity });
        }
        shoot(&mut frame, &mut renderer, scene.surface(&snow), &views)
    });
    assert!(clear == none);
    assert!(share_differing(&thick, &none, 20) > 0.03);
}

#[test]
fn the_guides_deer_leaves_prints_on_a_hillside() {
    let guide = fs::read_to_string(in_repo("docs/own-game.md")).unwrap();
    for file in ["creature.vert", "creature.frag"] {
        let shader = fs::read_to_string(in_repo(&format!("tests/glsl/{file}"))).unwrap();
        assert!(guide.contains(&format!("// glsl/{file}\n{shader}```")), "the guide's {file} is out of date");
    }
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("deer.png");
    let mut deer = command("examples/deer");
    deer.args(["tests/scenes/hills.asc", "tests/scenes/hillside.gltf"].map(in_repo))
        .args("--headless --frames 170 --size 480x300 --screenshot".split(' '));
    succeeds(deer.arg(&picture));
    assert_looks_like("deer", &Picture::load(picture).unwrap());
}
