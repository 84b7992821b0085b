//! What the renderers keep from frame to frame, or leave out, never shows in the picture.

use firn_engine::Picture;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, PixelCamera, PixelRenderer, PixelScene};
use firn_engine::render::{GpuModel, Lamp, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::Snow;
use firn_engine::weather::{Sun, Weather};
use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use crate::drawing::shoot;
use crate::rig::{Field, block, cases, edge, lying, solid};

const MIDDLE: Vec3 = vec3(2.0, 0.2, 2.0);

fn renderer(field: &mut Field) -> Renderer {
    let mut settings = RenderSettings::default();
    settings.shadow_texels = 256;
    settings.multisampled = false;
    Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap()
}

/// Looks down at the middle of the field, under a low sun and a lamp that casts shadows.
fn smooth(field: &mut Field, renderer: &mut Renderer, model: &GpuModel, spots: &[Vec3], to_key: Vec3) -> Picture {
    let mut lighting = Lighting::default();
    lighting.to_key = to_key.normalize();
    lighting.lamps.push(Lamp::new(vec3(3.0, 1.4, 2.5), Vec3::splat(3.0), 5.0).with_shadows());
    let poses: Vec<_> = spots.iter().map(|&position| Pose { position, ..Pose::default() }).collect();
    let mut scene = Scene::new(&lighting, MIDDLE, 3.0);
    scene.surface(&field.snow).model(model, &poses);
    let view = View::perspective(Pose::looking_at(vec3(2.0, 3.5, 3.5), MIDDLE), 1.0, 1.0);
    shoot(&mut field.frame, renderer, &scene, &[view])
}

#[test]
fn depth_maps_that_are_kept_give_the_picture_that_fresh_ones_do() {
    let mut field = Field::new(&lying([4.0, 4.0], 0.05, 0.2), vec![solid([0.6, 0.0, 2.8], [1.2, 0.7, 3.2])]);
    field.frame.use_offscreen(UVec2::splat(128), 1).unwrap();
    let post = GpuModel::new(&mut field.frame, &block([-0.1, 0.0, -0.1], [0.1, 0.9, 0.1])).unwrap();
    let mut kept = renderer(&mut field);
    let mut spots = vec![vec3(1.0, 0.0, 1.0), vec3(3.0, 0.0, 1.0)];
    let mut to_key = vec3(1.0, 0.5, 0.3);
    let mut before = smooth(&mut field, &mut kept, &post, &spots, to_key);
    for change in 0..7 {
        match change {
            0 => spots[0].x += 0.4,
            1 => spots.push(vec3(2.8, 1.0, 2.4)),
            2 => _ = spots.remove(0),
            3 => field.snow.brush(vec2(2.0, 2.0), 0.5, 1.2).unwrap(),
            4 => _ = field.snow.knock(vec3(0.9, 0.8, 3.0), 0.5).unwrap(),
            5 => field.snow.remove_fixture(&mut field.frame, 0).unwrap(),
            _ => to_key.z -= 0.6,
        }
        // A frame is drawn before the queries know of the change, as in a game.
        field.tick();
        smooth(&mut field, &mut kept, &post, &spots, to_key);
        field.settled();
        let picture = smooth(&mut field, &mut kept, &post, &spots, to_key);
        let mut fresh = renderer(&mut field);
        assert!(picture == smooth(&mut field, &mut fresh, &post, &spots, to_key), "change {change}");
        assert!(picture != before, "change {change}");
        before = picture;
    }
    smooth(&mut field, &mut kept, &post, &spots, to_key);
    let passes: Vec<_> = field.frame.pass_times().iter().map(|pass| pass.name).collect();
    assert_eq!(passes, ["scene", "readback"], "a still scene draws no depth map");
}

#[test]
fn a_buried_model_is_not_drawn_and_shows_in_the_very_frame_that_it_is_dug_out() {
    let mut field = Field::open([4.0, 4.0], 0.05, 0.4);
    field.frame.use_offscreen(UVec2::splat(128), 1).unwrap();
    let slab = GpuModel::new(&mut field.frame, &block([-0.3, 0.0, -0.3], [0.3, 0.05, 0.3])).unwrap();
    let mut renderer = renderer(&mut field);
    let mut look = |field: &mut Field, spots: &[Vec3]| {
        smooth(field, &mut renderer, &slab, spots, Vec3::ONE);
        let before = field.frame.counters().draws;
        let picture = smooth(field, &mut renderer, &slab, spots, Vec3::ONE);
        (picture, field.frame.counters().draws - before)
    };
    let buried = [MIDDLE.with_y(0.0)];
    assert_eq!(look(&mut field, &buried).1, look(&mut field, &[]).1);

    let blade = field.snow.add_carrier(10.0).unwrap();
    field.snow.sweep(blade, edge(1.0, 0.0, 2.0, 1.6), edge(3.0, 0.0, 2.0, 1.6)).unwrap();
    field.tick();
    let is_brick = |&&[red, _, blue, _]: &&[u8; 4]| red > blue.saturating_add(30);
    assert!(look(&mut field, &buried).0.pixels().iter().filter(is_brick).count() > 200);
}

fn pixel_art(frame: &mut Frame, renderer: &mut PixelRenderer, snow: &Snow, weather: &Weather, x: f32) -> Picture {
    let camera = PixelCamera::new(vec3(x, 0.0, 8.0));
    renderer.draw(frame, PixelScene::new(weather, 0.0).surface(snow), &camera).unwrap();
    let picture = frame.screenshot();
    frame.wait_for(picture).unwrap()
}

#[test]
fn patches_of_snow_that_are_kept_give_the_picture_that_fresh_ones_do() {
    let mut field = Field::open([16.0, 16.0], 0.1, 0.2);
    field.frame.use_offscreen(UVec2::new(320, 180), 1).unwrap();
    let mut kept = PixelRenderer::new(&mut field.frame).unwrap();
    let mut weather = Weather::new(-5.0, 0.0);
    weather.cloud = 0.0;
    weather.sun = Sun::new(250.0, 14.0);
    let mut x = 8.0;
    let mut before = pixel_art(&mut field.frame, &mut kept, &field.snow, &weather, x);
    for change in 0..5 {
        match change {
            0 => field.snow.boot(vec2(8.0, 8.0), Vec2::X, false).unwrap(),
            // Its shadow falls on tiles that have not changed.
            1 => field.snow.brush(vec2(5.5, 8.8), 0.6, 1.0).unwrap(),
            2 => x += 0.3,
            3 => x += 3.0,
            _ => weather.sun = Sun::new(200.0, 14.0),
        }
        field.settled();
        let Field { frame, snow, .. } = &mut field;
        let picture = pixel_art(frame, &mut kept, snow, &weather, x);
        let mut fresh = PixelRenderer::new(frame).unwrap();
        assert!(picture == pixel_art(frame, &mut fresh, snow, &weather, x), "change {change}");
        assert!(picture != before, "change {change}");
        before = picture;
    }
    pixel_art(&mut field.frame, &mut kept, &field.snow, &weather, x);
    let redrawing = ["pixel_paint", "scenery", "pixel_snow"];
    assert!(field.frame.pass_times().iter().all(|pass| !redrawing.contains(&pass.name)));
}

#[test]
fn the_static_layer_that_is_kept_gives_the_picture_that_a_fresh_one_does() {
    const SHED: [[f32; 3]; 2] = [[7.0, 0.0, 7.0], [10.0, 2.0, 9.0]];
    let mut field = Field::new(&lying([16.0, 16.0], 0.1, 0.15), vec![solid(SHED[0], SHED[1])]);
    field.frame.use_offscreen(UVec2::new(200, 120), 1).unwrap();
    let mut upload =
        |[min, max]: [[f32; 3]; 2]| GpuPixelModel::new(&mut field.frame, &(&block(min, max)).into()).unwrap();
    let [shed, post] = [SHED, [[5.0, 0.0, 9.0], [5.4, 3.0, 9.4]]].map(&mut upload);
    let mut kept = PixelRenderer::new(&mut field.frame).unwrap();
    let mut weather = Weather::new(-5.0, 8.0);
    weather.cloud = 0.0;
    weather.sun = Sun::new(250.0, 14.0);
    let mut camera = PixelCamera::new(vec3(8.0, 0.0, 8.0));
    let mut opening = (vec3(7.5, 0.0, 6.0), 0.0);
    let mut has_post = false;
    let mut rng = fastrand::Rng::with_seed(22);
    let mut partial_redraws = 0;
    for step in 0..cases(60) {
        let spot = vec2(rng.f32(), rng.f32()) * 6.0 + 5.0;
        let change = step % 12;
        match change {
            0 | 4 | 8 => camera.target = vec3(spot.x, 0.0, spot.y),
            1 | 9 => camera.target.x += 0.7,
            2 | 3 => opening = (vec3(spot.x, 0.0, 6.0), 1.5 * f32::from(rng.u8(..4) > 0)),
            5 => field.snow.brush(spot, 0.5, rng.f32() - 0.4).unwrap(),
            6 => field.snow.boot(spot, Vec2::X, false).unwrap(),
            7 => _ = field.snow.knock(vec3(8.5, 2.1, 8.0), 0.8).unwrap(),
            10 => field.snow.weather(&weather, 200.0).unwrap(),
            _ => has_post = !has_post,
        }
        // The snow does not settle, so frames are drawn before the queries know of a change, as in a game.
        field.tick();
        let mut scene = PixelScene::new(&weather, 0.0);
        scene.surface(&field.snow).scenery(&shed).opening(opening.0, opening.1);
        if has_post {
            scene.scenery(&post);
        }
        let mut fresh = PixelRenderer::new(&mut field.frame).unwrap();
        let [(picture, bytes), (wanted, fresh_bytes)] = [&mut kept, &mut fresh].map(|renderer| {
            field.frame.finish().unwrap();
            let before = field.frame.counters().bytes_uploaded;
            let picture = renderer.draw_and_read(&mut field.frame, &scene, &camera).unwrap();
            (field.frame.wait_for(picture).unwrap(), field.frame.counters().bytes_uploaded - before)
        });
        assert!(picture == wanted, "step {step}, change {change}");
        // What is to be drawn afresh is sent as lists, which are shorter when some of the layer is kept.
        partial_redraws += usize::from(bytes < fresh_bytes);
    }
    assert!(partial_redraws > cases(60) / 3, "only {partial_redraws} frames kept anything");
}

#[test]
fn small_edits_redraw_all_that_they_change_at_any_scale_and_in_any_light() {
    const PLATFORM: [[f32; 3]; 2] = [[3.0, -0.1, 3.0], [5.0, 0.3, 5.0]];
    let mut rng = fastrand::Rng::with_seed(22);
    let mut changed_pictures = 0;
    for (cell_m, depth_m) in [(0.1, 0.3), (0.025, 0.05), (0.05, 1.2)] {
        let mut field = Field::new(&lying([9.6, 9.6], cell_m, depth_m), vec![solid(PLATFORM[0], PLATFORM[1])]);
        field.frame.use_offscreen(UVec2::new(160, 96), 1).unwrap();
        let platform = GpuPixelModel::new(&mut field.frame, &(&block(PLATFORM[0], PLATFORM[1])).into()).unwrap();
        let [mut kept, mut fresh] = [(); 2].map(|()| PixelRenderer::new(&mut field.frame).unwrap());
        for round in 0..cases(4) {
            let mut weather = Weather::new(-5.0, 0.0);
            weather.cloud = 0.0;
            weather.sun = Sun::new(rng.f64() * 360.0, 3.0 + rng.f64() * 25.0);
            let middle = vec2(rng.f32(), rng.f32()) * 9.6;
            let mut camera = PixelCamera::new(vec3(middle.x, depth_m, middle.y));
            camera.yaw = rng.f32() * std::f32::consts::TAU;
            camera.pixels_per_m = [20.0, 8.0, 60.0, 30.0][round % 4];
            let mut before = None;
            for step in 0..10 {
                let spot = middle + (vec2(rng.f32(), rng.f32()) - 0.5) * 100.0 / camera.pixels_per_m;
                match rng.u8(..4) {
                    0 => field.snow.brush(spot, 0.1 + rng.f32() * 0.3, rng.f32() - 0.5).unwrap(),
                    _ => field.snow.boot(spot, Vec2::from_angle(rng.f32() * 6.0), rng.bool()).unwrap(),
                }
                field.tick();
                let mut scene = PixelScene::new(&weather, 0.0);
                scene.surface(&field.snow).scenery(&platform);
                // A picture with no snow leaves a renderer nothing to keep.
                fresh.draw(&mut field.frame, &PixelScene::new(&weather, 0.0), &camera).unwrap();
                let [picture, wanted] = [&mut kept, &mut fresh].map(|renderer| {
                    let picture = renderer.draw_and_read(&mut field.frame, &scene, &camera).unwrap();
                    field.frame.wait_for(picture).unwrap()
                });
                assert!(picture == wanted, "cells of {cell_m} m, round {round}, step {step}");
                changed_pictures += usize::from(before.replace(picture).is_some_and(|before| before != wanted));
            }
        }
    }
    assert!(changed_pictures > cases(4) * 12, "only {changed_pictures} pictures changed");
}

#[test]
fn scenery_that_comes_or_goes_out_of_view_redraws_nothing_and_is_there_when_the_view_reaches_it() {
    let mut field = Field::open([32.0, 16.0], 0.1, 0.15);
    field.frame.use_offscreen(UVec2::new(200, 120), 1).unwrap();
    let post = |x: f32| (&block([x, 0.0, 8.0], [x + 0.6, 2.0, 8.6])).into();
    let [near, far] = [4.0, 24.0].map(|x| GpuPixelModel::new(&mut field.frame, &post(x)).unwrap());
    let mut kept = PixelRenderer::new(&mut field.frame).unwrap();
    let Field { frame, snow, .. } = &mut field;
    let draw = |frame: &mut Frame, renderer: &mut PixelRenderer, models: &[&GpuPixelModel], x: f32| {
        let mut scene = PixelScene::new(&Weather::new(-5.0, 0.0), 0.0);
        for model in models {
            scene.scenery(model);
        }
        let picture = renderer.draw_and_read(frame, scene.surface(snow), &PixelCamera::new(vec3(x, 0.0, 8.0)));
        frame.wait_for(picture.unwrap()).unwrap()
    };
    let has_drawn_scenery = |frame: &Frame| frame.pass_times().iter().any(|pass| pass.name == "scenery");
    draw(frame, &mut kept, &[&near], 4.0);
    assert!(has_drawn_scenery(frame));
    draw(frame, &mut kept, &[&near, &far], 4.0);
    assert!(!has_drawn_scenery(frame));

    for x in (5..=24).map(|x| x as f32) {
        draw(frame, &mut kept, &[&near, &far], x);
    }
    let picture = draw(frame, &mut kept, &[&far], 24.0);
    assert!(!has_drawn_scenery(frame));
    let mut fresh = PixelRenderer::new(frame).unwrap();
    assert!(picture == draw(frame, &mut fresh, &[&far], 24.0));
    assert!(picture != draw(frame, &mut kept, &[], 24.0));
}
