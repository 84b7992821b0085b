//! What only the inside can see. The right answers are checked in the `tests` crate.

use std::collections::HashMap;

use fastrand::Rng;
use firn_shaders::passes::Cell;
use glam::{IVec2, Vec2, Vec3};

use super::edit::shape;
use super::*;
use crate::geometry::{Model, Paint};
use crate::graph::tests::validated;
use crate::weather::Weather;

fn walled_field(frame: &mut Frame) -> Snow {
    let mut settings = SnowSettings::new(Vec2::new(3.0, 2.1), 0.03);
    settings.depth_m = 0.25;
    settings.density = 137.3;
    let [mut wall, mut step] = [Model::default(), Model::default()];
    wall.add_box(Vec3::new(2.2, 0.0, 0.3), Vec3::new(2.4, 1.0, 1.5), Paint::hex(0));
    step.add_box(Vec3::ZERO, Vec3::new(0.8, 0.1, 2.1), Paint::hex(0));
    Snow::new(frame, &settings, vec![Fixture::new(&wall, Role::Solid), Fixture::new(&step, Role::Walkable)]).unwrap()
}

fn any_edge(rng: &mut Rng, near: Vec2) -> [Vec3; 2] {
    let half = Vec2::from_angle(rng.f32() * 6.3) * 0.2;
    [near - half, near + half].map(|end| Vec3::new(end.x, rng.f32() * 0.3, end.y))
}

/// A player whose every move depends on what the snow has told it. Returns all that it was told.
fn play(frame: &mut Frame, snow: &mut Snow) -> Vec<String> {
    let mut rng = Rng::with_seed(5);
    let mut told = Vec::new();
    let shovel = snow.add_carrier(0.02).unwrap();
    let mut at = Vec2::ONE;
    for _ in 0..250 {
        let depth = snow.depth_at(at).unwrap();
        let load = snow.load_of(shovel);
        let centre = Vec3::new(at.x, depth + 0.08, at.y);
        told.push(format!(
            "{depth} {load:?} {:?} {:?}",
            snow.contact(centre, 0.1),
            snow.cast_ray(Vec3::Y, centre.with_y(0.0))
        ));
        let next =
            (at + Vec2::from_angle(rng.f32() * 6.3 + depth * 50.0) * 0.15).clamp(Vec2::ZERO, Vec2::new(2.9, 2.0));
        match rng.u8(..6) {
            0 if load.m3 > 0.01 => snow.throw(shovel, centre.with_y(0.8), Vec3::new(2.0, 1.0, 0.3)),
            1 => snow.boot(at, next - at, false),
            2 => snow.blur(at, 0.3),
            _ => snow.sweep(shovel, any_edge(&mut rng, at), any_edge(&mut rng, next)),
        }
        .unwrap();
        at = next;
        snow.weather(&Weather::new(-3.0, 2.0), 20.0).unwrap();
        snow.tick_blocking(frame, 1.0 / 72.0).unwrap();
        assert!(snow.ledger().balanced);
    }
    snow.settle(frame).unwrap();
    told.push(format!("{:?} {:?}", snow.ledger(), snow.depth_map()));
    told
}

#[test]
fn late_reordered_and_dropped_readbacks_change_no_result() {
    let mut steady = validated(0);
    let mut snow = walled_field(&mut steady);
    let expected = play(&mut steady, &mut snow);
    for seed in 0..2 {
        let mut frame = validated(2);
        frame.faults.unreliable_readback = Some(Rng::with_seed(seed));
        let mut snow = walled_field(&mut frame);
        assert!(play(&mut frame, &mut snow) == expected, "seed {seed}");
        assert!(frame.faults.dropped_readbacks > 50);
    }
}

#[test]
fn the_copy_made_from_changed_tiles_is_the_whole_gpu_map() {
    let mut frame = validated(1);
    let mut snow = walled_field(&mut frame);
    play(&mut frame, &mut snow);
    let page = snow.read_page(&mut frame, &snow.pages.all()[0]).wait(&mut frame).unwrap().snow;
    assert!(snow.pages.table.extent.bounds.squares().map(|cell| page.cells[cell]).eq(predicted(&snow)));
    assert!(predicted(&snow) == confirmed(&snow));
    for (pool_tile, cells) in (1..).zip(page.cells.tiles()) {
        assert_eq!(
            *snow.mirror.summary(pool_tile),
            state::TileSummary::of(cells, snow.pages.ground_tile(pool_tile as usize))
        );
        assert!(cells.iter().all(|cell| cell.loose == 0));
    }
}

fn predicted(snow: &Snow) -> Vec<Cell> {
    snow.pages.table.extent.bounds.squares().map(|cell| snow.mirror.cell(&snow.pages, cell)).collect()
}

fn confirmed(snow: &Snow) -> Vec<Cell> {
    snow.pages.table.extent.bounds.squares().map(|cell| snow.mirror.confirmed_cell(&snow.pages, cell)).collect()
}

#[test]
fn the_cpu_foresees_the_gpus_cuts_bit_for_bit() {
    let mut frame = validated(1);
    let mut snow = walled_field(&mut frame);
    let shovel = snow.add_carrier(f32::INFINITY).unwrap();
    let mut rng = Rng::with_seed(2);
    for _ in 0..12 {
        for _ in 0..6 {
            let near = Vec2::new(rng.f32() * 3.0, rng.f32() * 2.1);
            snow.sweep(shovel, any_edge(&mut rng, near), any_edge(&mut rng, near + 0.1)).unwrap();
            snow.tick_blocking(&mut frame, 0.01).unwrap();
        }
        let load = snow.load_of(shovel);
        let cells = predicted(&snow);
        assert!(cells != confirmed(&snow));
        snow.settle(&mut frame).unwrap();
        assert_eq!(snow.load_of(shovel), load);
        assert!(cells == confirmed(&snow));
    }
}

#[test]
fn a_game_that_never_holds_its_tick_still_hears_back() {
    let mut frame = validated(0);
    let mut snow = walled_field(&mut frame);
    for tick in 0..100 {
        snow.brush(Vec2::ONE, 0.2, 0.001).unwrap();
        snow.tick(&mut frame, 0.01).unwrap();
        if tick % 10 == 5 {
            frame.finish().unwrap();
        }
    }
    assert!(snow.depth_at(Vec2::ONE) > Some(0.33));
    assert!(snow.ledger().balanced);
}

#[test]
fn a_fan_of_triangles_covers_each_cell_exactly_once() {
    let grid = SnowSettings::new(Vec2::splat(1.2), 0.1).grid().unwrap();
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        // Corners on cells' centres and borders, where the ties are.
        let hub = Vec3::new(rng.u8(1..24).into(), 0.0, rng.u8(1..24).into()) * 0.05;
        let rim = [(0.0, 0.0), (hub.x, 0.0), (1.2, 0.0), (1.2, hub.z), (1.2, 1.2), (0.0, 1.2)]
            .map(|(x, z)| Vec3::new(x, 0.0, z));
        let mut covered = HashMap::<IVec2, u32>::new();
        for side in 0..rim.len() {
            let mut corners = [hub, rim[side], rim[(side + 1) % rim.len()]];
            rng.shuffle(&mut corners);
            let level = crate::terrain::Terrain::default();
            let cuts = shape::swept(grid, &level, [corners[0], corners[1]], [corners[0], corners[2]], 0);
            let inside = |cut: firn_shaders::passes::Edit| {
                shape::cells_of(&cut)
                    .squares()
                    .filter(move |&cell| cut.outline.iter().all(|&side| shape::value_at(side, cell - cut.first) >= 0))
            };
            for cell in cuts.flat_map(inside) {
                *covered.entry(cell).or_default() += 1;
            }
        }
        assert_eq!(covered.len(), 144, "{hub}");
        assert!(covered.values().all(|&times| times == 1), "{hub}");
    }
}

#[test]
fn moving_a_prop_bakes_only_its_surroundings_to_the_same_result_as_a_full_bake() {
    let mut frame = validated(1);
    let mut rng = Rng::with_seed(8);
    let mut prop = |index: usize| {
        let mut model = Model::default();
        let size = Vec3::new(rng.f32() * 2.0, rng.f32() * 1.2, rng.f32()) + 0.03;
        let foot = Vec3::new(rng.f32() * 27.0 - 1.0, [0.0, 0.0, 0.0, 2.0][index % 4], rng.f32() * 21.0 - 1.0);
        model.add_box(Vec3::ZERO, size, Paint::hex(0));
        let placement = glam::Affine3A::from_rotation_translation(glam::Quat::from_rotation_y(rng.f32() * 6.0), foot);
        Fixture::new(
            &model.placed(placement),
            [Role::Solid, Role::Walkable, Role::Warm, Role::Foliage, Role::Solid, Role::Thin, Role::Walkable]
                [index % 7],
        )
    };
    let mut props: Vec<_> = (0..40).map(&mut prop).collect();
    let windy = |frame: &mut Frame, props: &[Fixture]| {
        let mut snow = Snow::new(frame, &SnowSettings::new(Vec2::new(25.0, 19.0), 0.1), props.to_vec()).unwrap();
        let wind = super::scene::WindMaps { heading: Vec2::new(-0.6, 0.8), with_wakes: false };
        snow.pages.turn_wind(frame, &mut snow.pools, IVec2::ZERO, wind).unwrap();
        frame.finish().unwrap();
        snow
    };
    let mut moved = windy(&mut frame, &props);
    for index in 0..12 {
        let before = moved.pages.all()[0].overhead.exposures.clone();
        props.remove(0);
        props.push(prop(index));
        moved.remove_fixture(&mut frame, index).unwrap();
        moved.add_fixture(&mut frame, props[39].clone()).unwrap();
        let tiles = before.tiles().iter().zip(moved.pages.all()[0].overhead.exposures.tiles());
        assert!(tiles.filter(|(old, new)| !std::sync::Arc::ptr_eq(old, new)).count() < 40, "of 192 tiles");
    }
    let whole = windy(&mut frame, &props);
    assert!(moved.pages.all()[0].overhead.grounds.tiles() == whole.pages.all()[0].overhead.grounds.tiles());
    assert!(moved.pages.all()[0].overhead.covers.tiles() == whole.pages.all()[0].overhead.covers.tiles());
    assert!(moved.pages.all()[0].overhead.exposures.tiles() == whole.pages.all()[0].overhead.exposures.tiles());
}

#[test]
fn a_prop_that_keeps_moving_has_its_shares_baked_for_each_step_and_when_it_stops() {
    let mut frame = validated(1);
    let prop = |x: f32| {
        let mut model = Model::default();
        model.add_box(Vec3::new(x, 0.0, 2.0), Vec3::new(x + 1.0, 1.0, 3.0), Paint::hex(0));
        Fixture::new(&model, Role::Solid).bare()
    };
    let mut weather = Weather::new(-5.0, 2.0);
    weather.wind = Vec2::new(4.0, 3.0);
    let field = |frame: &mut Frame, x: f32| {
        let mut snow = Snow::new(frame, &SnowSettings::new(Vec2::new(12.0, 8.0), 0.1), vec![prop(x)]).unwrap();
        snow.weather(&weather, 300.0).unwrap();
        snow.settle(frame).unwrap();
        snow
    };
    let shares = |snow: &Snow| snow.pages.all()[0].overhead.exposures.clone();
    let mut moving = field(&mut frame, 1.0);
    for (first_x, has_step) in [(1.0, true), (4.0, false)] {
        let places = (1..=6).map(|index| first_x + index as f32 * 0.5);
        for x in places {
            moving.replace_fixture(&mut frame, 0, prop(x)).unwrap();
            moving.tick_blocking(&mut frame, 0.01).unwrap();
        }
        let wanted = shares(&field(&mut frame, first_x + 3.0));
        assert!(shares(&moving) != wanted);
        if has_step {
            moving.weather(&weather, 300.0).unwrap();
        }
        for _ in 0..if has_step { 1 } else { 30 } {
            moving.tick_blocking(&mut frame, 0.01).unwrap();
        }
        assert!(shares(&moving) == wanted);
    }
}

#[test]
fn a_reader_of_the_stamps_misses_no_change_however_long_it_was_away() {
    let mut stamps = ChangeStamps::new(1000);
    let mut rng = Rng::with_seed(22);
    let mut last_edited = [0; 500];
    for _ in 0..600 {
        let tile = rng.u32(..500);
        let mut edited = grid::TileSet::new(1000);
        edited.insert(tile);
        let mut changed = edited.clone();
        changed.insert(tile + 500);
        stamps.stamp_tiles(&edited, &changed);
        last_edited[tile as usize] = stamps.latest;
    }
    for away in [0, 1, 64, 256, 300, 600] {
        let seen = stamps.latest - away;
        let edited: Vec<_> = (0..500).filter(|&tile| last_edited[tile as usize] > seen).collect();
        let changed: Vec<_> = edited.iter().flat_map(|&tile| [tile, tile + 500]).collect();
        for (reported, tiles) in [(stamps.edited_since(seen), edited), (stamps.changed_since(seen), changed)] {
            assert!(tiles.iter().all(|&tile| reported.contains(tile)), "{away}");
            assert!(away > 256 || reported.len() == tiles.len(), "{away}");
        }
    }
}

fn wall_at(x: f32) -> Fixture {
    let mut model = Model::default();
    model.add_box(Vec3::new(x, 0.0, 2.0), Vec3::new(x + 0.2, 1.0, 4.0), Paint::hex(0));
    Fixture::new(&model, Role::Solid).bare()
}

#[test]
fn maps_that_are_baked_ahead_are_used_only_if_right_and_leave_the_same_snow() {
    let mut frame = validated(1);
    let mut settings = SnowSettings::new(Vec2::splat(6.0), 0.1);
    settings.depth_m = 0.1;
    let [mut ahead, mut at_once] = [(); 2].map(|()| Snow::new(&mut frame, &settings, vec![wall_at(2.0)]).unwrap());
    let [east, south, west] = [Vec2::X, Vec2::Y, Vec2::NEG_X].map(|way| way * 14.0);
    let breeze = Vec2::NEG_Y * 2.0;
    // Each step has the wind of its two halves, where the wall goes between them, and whether the bake is right.
    let steps = [
        ([east, east], None, true),
        ([south, west], None, false),
        ([west, west], None, true),
        ([east, east], Some(3.0), false),
        ([breeze, breeze], None, true),
        ([south, south], None, true),
    ];
    for (index, (winds, wall_x, is_right)) in steps.into_iter().enumerate() {
        let [first, second] = winds.map(|wind| Weather { wind, ..Weather::new(-8.0, 3.0) });
        ahead.weather(&first, 150.0).unwrap();
        for _ in 0..2 {
            ahead.tick_blocking(&mut frame, 0.01).unwrap();
        }
        while ahead.is_baking_ahead() {
            std::thread::yield_now();
        }
        assert!(ahead.weathering.prebake.has_bake(), "step {index}");
        at_once.weather(&first, 150.0).unwrap();
        for snow in [&mut ahead, &mut at_once] {
            if let Some(x) = wall_x {
                snow.replace_fixture(&mut frame, 0, wall_at(x)).unwrap();
            }
            snow.weather(&second, 150.0).unwrap();
            snow.tick_blocking(&mut frame, 0.01).unwrap();
        }
        assert_eq!(!ahead.weathering.prebake.has_bake(), is_right, "step {index}");
        // A bake that has missed its step must not serve the next, even for the same wind.
        for snow in [&mut ahead, &mut at_once] {
            snow.weather(&first, 300.0).unwrap();
            snow.settle(&mut frame).unwrap();
        }
        assert!(ahead.depth_map() == at_once.depth_map(), "step {index}");
    }
    assert!(ahead.ledger().blown_in_kg > 1.0);
}
