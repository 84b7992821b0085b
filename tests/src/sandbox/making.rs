//! Placing things, shaping snow, snowmen and snowballs.

use std::fs;

use firn_city::plan::above;
use firn_city::sandbox::{Brush, Item, Placed, Tool};
use firn_engine::input::Key;
use firn_engine::world::Save;
use glam::{Vec2, Vec3, vec2, vec3};

use super::{Player, SQUARE};
use crate::game::fiefdom;
use crate::rig::{assert_near, in_repo, refuses};

impl Player {
    fn things(&self) -> Vec<Placed> {
        self.game().life.sandbox.things().copied().collect()
    }

    fn place(&mut self, name: &str, spot: Vec2) {
        self.click_on(name);
        self.click_at(self.on_snow(spot));
    }

    fn on_caps_kg(&mut self) -> f64 {
        self.settle();
        self.game().world.snow.ledger().caps.lying_kg
    }

    fn stacks(&self) -> Vec<usize> {
        self.game().life.sandbox.snowmen.iter().map(|snowman| snowman.spheres().count()).collect()
    }

    fn top_of_snowman(&self) -> Vec3 {
        self.game().life.sandbox.snowmen.iter().next().unwrap().spheres().last().unwrap().0
    }
}

#[test]
fn a_fence_gathers_a_drift_in_a_gale() {
    let lee_m = |has_fence: bool| {
        let mut player = Player::at(vec2(20.0, 19.0), 4.0);
        if has_fence {
            player.click_on("Fence");
            player.drag(&[vec2(16.0, 11.0), vec2(16.0, 21.0)].map(|end| player.on_snow(end)));
            assert_eq!(player.things()[0].length_m, 10.0);
        }
        player.click_on("Gale");
        player.assert_reads("from the west");
        player.assert_reads("Hold T to hurry it");
        player.pass_hours(2.0);
        player.snapshot(if has_fence { "fence" } else { "no fence" });
        (0..8).map(|index| player.depth_m(vec2(18.0 + index as f32 * 0.5, 15.0))).sum::<f32>() / 8.0
    };
    let [open_m, sheltered_m] = [false, true].map(lee_m);
    println!("{open_m} m in the open, and {sheltered_m} m behind the fence");
    assert!(sheltered_m > open_m + 0.1, "{open_m} {sheltered_m}");
}

#[test]
fn things_are_placed_turned_moved_removed_undone_and_saved_with_their_snow() {
    let mut player = Player::at(SQUARE, 4.0);
    let [awning, vent, car] = [vec2(19.0, 13.0), vec2(13.0, 13.0), vec2(19.5, 18.5)];
    for (name, spot) in [
        ("Crate", vec2(13.0, 17.0)),
        ("Wall", vec2(15.0, 10.5)),
        ("Awning", awning),
        ("Lamp", vec2(16.0, 13.0)),
        ("Vent", vent),
        ("Car", car),
    ] {
        player.place(name, spot);
    }
    player.click_on("Crate");
    player.click_at(player.on_snow(car));
    player.assert_reads("A car is in the way");
    let placed = player.things();
    assert_eq!(placed.len(), 5);
    assert!(placed[0].at.distance(vec2(13.0, 17.0)) < 0.1, "{placed:?}");
    player.settle();
    assert_eq!(player.depth_m(vent), 0.0);

    player.click_on("Move");
    player.point_at(above(placed[0].at, 0.8));
    player.wait(3);
    player.press(Key::Y);
    assert_near(player.things()[0].facing.angle_to(placed[0].facing).abs().to_degrees(), 45.0, 0.01);
    player.drag(&[above(placed[0].at, 0.8), above(placed[0].at + Vec2::Y * 2.0, 0.8)]);
    assert_near(player.things()[0].at.y - placed[0].at.y, 2.0, 0.1);
    player.click_on("Remove");
    player.click_at(above(player.things()[0].at, 0.8));
    player.click_at(above(car, 0.9));
    assert_eq!(player.things().len(), 4);
    assert_eq!(player.game().life.streets.cars_left_about().count(), 0);
    player.click_on("U Undo");
    player.press(Key::U);
    player.hold(&[Key::Control, Key::Z], 1);
    player.press(Key::U);
    assert_eq!(player.things(), placed);
    assert_eq!(player.game().life.streets.cars_left_about().count(), 1);

    let before_m = [awning, SQUARE + 1.0].map(|spot| player.depth_m(spot));
    player.click_on("Snowfall");
    player.pass_hours(1.5);
    player.click_on("Clear");
    player.snapshot("things");
    assert!(player.depth_m(awning) < before_m[0] + 0.02, "the awning shelters the ground");
    assert!(player.depth_m(SQUARE + 1.0) > before_m[1] + 0.07);
    assert!(player.depth_m(vent) < 0.005);

    let kilograms_on_caps = |player: &mut Player| {
        let caps = player.sandbox.game.world.snow.caps(&mut player.sandbox.frame).unwrap();
        let mut kilograms: Vec<_> = caps.iter().flatten().map(|cap| cap.kg.round() as u32).collect();
        kilograms.sort_unstable();
        kilograms
    };
    let caps = kilograms_on_caps(&mut player);
    player.save_and_load();
    assert_eq!(player.things(), placed);
    assert_eq!(kilograms_on_caps(&mut player), caps);
    assert_eq!(player.game().life.streets.cars_left_about().count(), 1);
    player.sandbox.travel(placed[1].at + Vec2::Y, Vec2::NEG_Y);
    player.hold(&[Key::W, Key::D], 45);
    assert!(player.game().life.player.spot().y > placed[1].at.y + 0.4, "the wall stops the player");
}

#[test]
fn snow_is_heaped_dug_smoothed_and_packed_and_each_stroke_is_undone() {
    let mut player = Player::at(SQUARE, 4.0);
    player.settle();
    let [heap, hole, patch] = [vec2(19.0, 14.0), vec2(13.0, 14.0), vec2(16.0, 12.5)];
    let snow = |player: &Player| (player.game().world.snow.mass_map(), player.game().world.snow.depth_map());
    let mut states = Vec::new();
    let mut stroke = |player: &mut Player, name: &str, spot: Vec2, ticks: u32| {
        states.push(snow(player));
        player.click_on(name);
        player.point_at(player.on_snow(spot));
        player.wait(2);
        player.hold(&[Key::Primary], ticks);
        player.wait(2);
        player.settle();
    };
    let level_m = player.depth_m(heap);
    stroke(&mut player, "Heap", heap, 40);
    let peak_m = player.depth_m(heap);
    assert!(peak_m > level_m + 0.4, "{peak_m}");
    assert!(player.game().world.snow.ledger().added_kg > 20.0);
    stroke(&mut player, "Dig", hole, 20);
    assert_eq!(player.depth_m(hole), 0.0);
    assert!(player.game().world.snow.ledger().lost_kg > 5.0);
    let mass_kg = player.game().world.snow.ledger().lying_kg;
    stroke(&mut player, "Pack", patch, 2);
    assert!(player.game().world.snow.density_at(patch).unwrap() > 400.0);
    player.snapshot("shaped");
    stroke(&mut player, "Smooth", heap, 40);
    assert!(player.depth_m(heap) < peak_m - 0.05);
    assert_near(player.game().world.snow.ledger().lying_kg, mass_kg, 0.5);

    while let Some(before) = states.pop() {
        player.press(Key::U);
        player.settle();
        let furthest = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        let now = snow(&player);
        // The snow has settled a little meanwhile.
        assert_near(furthest(&now.0, &before.0), 0.0, 0.02);
        assert_near(furthest(&now.1, &before.1), 0.0, 0.004);
    }
    player.press(Key::U);
    player.assert_reads("nothing to undo");
}

#[test]
fn a_snowman_is_rolled_stacked_dressed_saved_and_slumps_in_a_thaw() {
    let mut player = Player::at(vec2(17.0, 13.0), 4.0);
    let foot = vec2(16.0, 16.0);
    player.click_on("Roll");
    for path in [
        &[vec2(19.0, 20.0), vec2(13.0, 20.0), vec2(13.0, 16.0), foot][..],
        &[vec2(19.0, 18.5), vec2(16.0, 18.5), foot],
        &[vec2(19.0, 16.0), foot],
    ] {
        player.drag(&path.iter().map(|&spot| player.on_snow(spot)).collect::<Vec<_>>());
        player.wait(14);
    }
    player.snapshot("stacked");
    assert_eq!(player.stacks(), [3]);
    let carried_kg = player.game().world.snow.ledger().carried_kg;
    player.press(Key::U);
    assert_eq!(player.stacks(), [2]);
    assert!(player.game().world.snow.ledger().carried_kg < carried_kg);
    assert!(player.depth_m(vec2(18.0, 16.0)) > 0.12, "its groove is filled in");
    player.drag(&[vec2(19.0, 16.0), foot].map(|spot| player.on_snow(spot)));
    player.click_on("Dress");
    for _ in 0..4 {
        player.click_at(player.top_of_snowman());
    }
    player.wait(14);
    player.save_and_load();
    assert_eq!(player.stacks(), [3]);
    assert_eq!(player.game().life.sandbox.snowmen.iter().next().unwrap().garments(), 4);
    player.press(Key::Z);
    player.press(Key::Z);
    player.snapshot("snowman");

    let upright = player.top_of_snowman();
    player.click_on("Warm");
    player.hold(&[Key::T], 220);
    player.snapshot("slumping");
    assert!(player.top_of_snowman().y < upright.y - 0.25, "{upright} {}", player.top_of_snowman());
    player.hold(&[Key::T], 70);
    assert_eq!(player.stacks(), [2, 1]);
    player.settle();
}

#[test]
fn snowballs_knock_the_snow_off_an_awning_and_a_branch_and_that_is_undone() {
    let mut player = Player::at(vec2(-12.0, -1.0), 12.0);
    player.click_on("Throw");
    let branches = (0..5).map(|index| vec3(-19.6 + index as f32 * 0.3, 3.2, -4.9));
    for targets in [vec![vec3(-10.0, 2.85, -6.9)], branches.collect()] {
        let before_kg = player.on_caps_kg();
        for target in targets {
            player.click_at(target);
        }
        player.wait(45);
        player.snapshot("thrown");
        let knocked_kg = before_kg - player.on_caps_kg();
        println!("{knocked_kg} kg fell");
        assert!(knocked_kg > 1.0, "{knocked_kg}");
        player.press(Key::U);
        // The sun has taken a little from all the roofs meanwhile.
        assert_near(player.on_caps_kg(), before_kg - 0.3, 0.35);
    }
}

#[test]
fn a_gamepad_reaches_the_tools_points_places_turns_and_undoes() {
    let mut player = Player::at(SQUARE, 4.0);
    player.press(Key::RightBumper);
    assert_eq!(player.game().life.sandbox.tool, Some(Tool::Brush(Brush::Heap)));
    player.assert_reads("right stick point");
    for _ in 0..7 {
        player.press(Key::LeftBumper);
    }
    assert_eq!(player.game().life.sandbox.tool, Some(Tool::Place(Item::Crate)));
    player.controls.look = vec2(0.04, 0.0);
    player.wait(12);
    player.controls.look = Vec2::ZERO;
    player.press(Key::West);
    player.press(Key::Confirm);
    player.snapshot("gamepad");
    let placed = player.things()[0];
    assert!((placed.at - SQUARE).dot(player.game().view().over_ground(Vec2::X)) > 2.0, "{placed:?}");
    assert_ne!(placed.facing, Vec2::Y);
    player.press(Key::North);
    assert_eq!(player.things(), []);
    player.press(Key::Back);
    assert_eq!(player.game().life.sandbox.tool, None);
    assert!(!player.game().life.sandbox.snowmen.is_held());
    player.press(Key::Select);
    player.assert_reads("Click the map");
}

#[test]
fn the_players_own_model_is_placed_and_travels_in_the_save() {
    let mut player = Player::at(SQUARE, 4.0);
    let model = player.data().join("tent.gltf");
    fs::write(&model, TENT).unwrap();
    fs::write(player.data().join("broken.glb"), "not a model").unwrap();
    player.click_on("Model…");
    player.click_on("broken.glb");
    player.assert_reads("broken.glb: ");
    player.click_on("tent.gltf");
    player.click_at(player.on_snow(vec2(19.0, 14.0)));
    assert_eq!(player.things()[0].item, Item::Model(0));
    fs::remove_file(model).unwrap();
    player.save_and_load();
    let hit = player.game().world.cast_ray(vec3(19.1, 5.0, 14.1), vec3(19.1, 0.0, 14.1)).unwrap();
    assert!(hit.position.y > 1.0, "{hit:?}");

    let path = crate::saves::listed(player.data()).remove(0).path;
    let save = Save::read(&path).unwrap();
    let without_models = save.setup().replace("\"models\"", "\"other\"");
    save.with_setup(without_models).write(&path).unwrap();
    refuses(fiefdom("--headless --frames 0 --load").arg(&path), &["a placed thing is damaged"]);
}

#[test]
fn a_version_3_save_opens_with_all_that_was_made() {
    let mut player = Player::at(SQUARE, 4.0);
    player.sandbox.game.load(&mut player.sandbox.frame, &in_repo("tests/stored/v3.save")).unwrap();
    let items: Vec<_> = player.things().iter().map(|thing| thing.item).collect();
    assert_eq!(items, [Item::Fence, Item::Model(0)]);
    assert_eq!(player.stacks(), [2]);
    assert_eq!(player.game().life.sandbox.models()[0].name(), "tent");
    player.settle();
}

/// This is a pyramid, 2 m wide and 1.5 m tall.
const TENT: &str = r#"{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":5,"type":"VEC3","min":[-1,0,-1],"max":[1,1.5,1]},
{"bufferView":1,"componentType":5121,"count":12,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":60},{"buffer":0,"byteOffset":60,"byteLength":12}],
"buffers":[{"byteLength":72,"uri":"data:application/octet-stream;base64,AACAvwAAAAAAAIA/AACAPwAAAAAAAIA/AACAPwAAAAAAAIC/AACAvwAAAAAAAIC/AAAAAAAAwD8AAAAAAAEEAQIEAgMEAwAE"}]}"#;
