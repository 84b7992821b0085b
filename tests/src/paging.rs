//! One field, however it is cut into pages and whatever is watched.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use firn_engine::Picture;
use firn_engine::bodies::{Vehicle, Walker};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{Chunk, Land, World, WorldSettings};
use glam::{IVec2, Vec2, Vec3, vec2, vec3};

use crate::rig::{Field, TICK, assert_near, block, built, command, edge, frame, lying, solid, succeeds};

/// Four pages meet here.
const CORNER: Vec2 = Vec2::splat(32.0);

/// A pavement, a wall and a canopy that all cross the pages' edges, and a tower whose shadow does.
fn fixtures() -> Vec<Fixture> {
    vec![
        Fixture::new(&block([20.0, 0.0, 35.0], [44.0, 0.15, 38.0]), Role::Walkable),
        solid([29.0, 0.0, 26.0], [35.0, 2.0, 26.5]),
        solid([30.0, 2.5, 39.0], [34.0, 2.6, 42.0]),
        solid([24.0, 0.0, 29.0], [26.0, 9.0, 31.0]),
        solid([32.25, 0.0, 22.0], [33.0, 1.0, 23.0]),
    ]
}

struct Crossroads;

impl Land for Crossroads {
    fn stamp(&self, _: IVec2) -> u64 {
        0
    }

    fn build(&self, _: IVec2) -> Chunk {
        let mut chunk = Chunk::default();
        chunk.fixtures = fixtures().into_iter().map(Fixture::bare).collect();
        chunk
    }
}

fn crossroads(frame: &mut Frame, cell_m: f32, limit_m: f32) -> firn_engine::Result<World> {
    let mut settings = WorldSettings::default();
    settings.reach_m = 1.0;
    settings.watch_m = f32::INFINITY;
    settings.cell_m = cell_m;
    settings.limit_m = limit_m;
    World::new(frame, Arc::new(Crossroads), &settings)
}

/// Does one kind of work after another across the corner, and returns the maps after each.
fn work(frame: &mut Frame, snow: &mut Snow) -> Vec<(&'static str, Vec<f32>, Vec<f32>)> {
    let mut maps = Vec::new();
    let mut done = |what, frame: &mut Frame, snow: &mut Snow| {
        snow.settle(frame).unwrap();
        assert!(snow.ledger().balanced, "after {what}");
        maps.push((what, snow.depth_map(), snow.mass_map()));
    };
    snow.set_ground_temperature(-5.0).unwrap();
    snow.fall(40.0).unwrap();
    done("a fall", frame, snow);
    snow.brush(CORNER + 0.3, 1.5, 0.4).unwrap();
    snow.brush(CORNER - 0.6, 1.0, -0.2).unwrap();
    snow.blur(CORNER, 2.0).unwrap();
    done("brushes", frame, snow);
    snow.tyre(vec2(28.0, 30.1), vec2(36.0, 34.3), 0.3).unwrap();
    snow.boot(vec2(32.0, 29.0), Vec2::X, true).unwrap();
    snow.underbody(edge(27.0, 0.2, 33.4, 2.0), edge(36.0, 0.2, 33.4, 2.0)).unwrap();
    done("tracks", frame, snow);
    let blade = snow.add_carrier(f32::INFINITY).unwrap();
    snow.sweep(blade, edge(28.0, 0.0, 28.0, 2.0), edge(37.0, 0.0, 28.0, 2.0)).unwrap();
    snow.pour(blade, 0.7, CORNER - 0.1).unwrap();
    done("a heap that slumps", frame, snow);
    snow.spill(blade, 0.5, vec3(29.0, 2.0, 30.0), vec3(4.0, 2.0, 2.5)).unwrap();
    snow.throw(blade, vec3(31.0, 1.5, 29.0), vec3(2.5, 1.0, -7.0)).unwrap();
    done("throws", frame, snow);
    for azimuth in [250.0, 290.0, 170.0] {
        let mut thaw = Weather::new(10.0, 0.0);
        thaw.sun = Sun::new(azimuth, 25.0);
        thaw.cloud = 0.0;
        snow.weather(&thaw, 300.0).unwrap();
        done("sun and shade", frame, snow);
    }
    maps
}

#[test]
fn work_across_the_edges_of_pages_leaves_the_same_integers_as_where_there_is_no_edge() {
    let mut frame = frame();
    let mut settings = SnowSettings::new(CORNER * 2.0, 0.25);
    settings.lag_ticks = 12;
    settings.limit_m = 2.0;
    let mut whole = Snow::new(&mut frame, &settings, fixtures()).unwrap();
    let mut world = crossroads(&mut frame, 0.25, 2.0).unwrap();
    world.settle(&mut frame, CORNER).unwrap();
    assert_eq!(world.census().resident, 4);

    let expected = work(&mut frame, &mut whole);
    let paged = work(&mut frame, &mut world.snow);
    for (expected, paged) in expected.iter().zip(&paged) {
        assert!(expected == paged, "they differ after {}", paged.0);
    }
    assert!(paged.windows(2).all(|pair| pair[0].2 != pair[1].2), "each piece of work moved snow");
    // The pages' fixtures are bare.
    let mut ledger = world.snow.ledger();
    ledger.caps = whole.ledger().caps;
    assert_eq!(ledger, whole.ledger());
    // The tower stands in one page and shades the next.
    let sunlit = world.snow.survey(&mut frame, Sun::new(270.0, 25.0)).unwrap().sunlit;
    assert_eq!([30.0, 33.0].map(|z| sunlit[(z * 4.0) as usize * 256 + 40 * 4]), [0.0, 1.0]);
}

#[test]
fn a_worlds_cell_and_depth_limit_are_settings() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 1.2).unwrap();
    world.snow.fall(200.0).unwrap();
    world.settle(&mut frame, vec2(8.0, 8.0)).unwrap();
    assert_eq!(world.snow.cells(), (64, 64).into());
    assert_near(world.snow.depth_at(vec2(8.0, 8.0)).unwrap(), 1.2, 1e-6);
    assert!(crossroads(&mut frame, 0.3, 0.5).is_err_and(|error| error.to_string().contains("whole number")));
    assert!(crossroads(&mut frame, 0.01, 0.5).is_err_and(|error| error.to_string().contains("8192")));
}

#[test]
fn the_ledger_covers_the_pages_that_have_left_and_closes_at_every_tick() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 0.5).unwrap();
    world.snow.fall(20.0).unwrap();
    let home = vec2(8.0, 8.0);
    world.settle(&mut frame, home).unwrap();
    let blade = world.snow.add_carrier(f32::INFINITY).unwrap();
    world.snow.sweep(blade, edge(4.0, 0.0, 8.0, 2.0), edge(9.0, 0.0, 8.0, 2.0)).unwrap();
    world.snow.pour(blade, 0.5, vec2(12.0, 12.0)).unwrap();
    let home_kg = world.snow.ledger().lying_kg - 100.0;

    // The focus leaps while the heap is still in the air, and then drives on over undisturbed chunks.
    for tick in 0..400 {
        while !world.ready(&mut frame).unwrap() {
            frame.finish().unwrap();
        }
        world.tick(&mut frame, vec2(500.0 + tick as f32 / 5.0, 8.0), TICK).unwrap();
        assert!(world.snow.ledger().balanced, "at tick {tick}");
    }
    let ledger = world.snow.ledger();
    assert_near(ledger.paged_out_kg, home_kg, 1e-6);
    assert_near(ledger.carried_kg, 100.0, 1e-6);
    assert_eq!(ledger.lost_kg, 0.0);
    assert!(ledger.forgotten_kg > 20_000.0);

    world.settle(&mut frame, home).unwrap();
    assert_near(world.snow.ledger().lying_kg, home_kg, 1e-6);
    assert_eq!(world.snow.ledger().paged_out_kg, 0.0);
    world.settle(&mut frame, vec2(500.0, 8.0)).unwrap();
    world.clear();
    world.settle(&mut frame, home).unwrap();
    let ledger = world.snow.ledger();
    assert!(ledger.balanced);
    assert_eq!([ledger.lying_kg, ledger.paged_out_kg], [0.0; 2]);
}

#[test]
fn snow_pushed_aside_on_a_page_that_then_leaves_does_not_land_on_another() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 0.5).unwrap();
    world.snow.fall(40.0).unwrap();
    let border = vec2(32.0, 8.0);
    world.settle(&mut frame, border).unwrap();
    world.snow.underbody(edge(4.0, 0.1, 8.0, 2.0), edge(9.0, 0.1, 8.0, 2.0)).unwrap();
    world.tick(&mut frame, border, TICK).unwrap();
    world.tick(&mut frame, vec2(50.0, 8.0), TICK).unwrap();
    assert_eq!(world.census().resident, 1);

    let before = world.snow.mass_map();
    world.settle(&mut frame, vec2(50.0, 8.0)).unwrap();
    assert!(world.snow.mass_map() == before);
    assert!(world.snow.ledger().lost_kg > 100.0);
    assert!(world.snow.ledger().balanced);
}

#[test]
fn a_sphere_that_is_absurdly_far_off_touches_nothing() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 0.5).unwrap();
    world.settle(&mut frame, vec2(-8.0, -8.0)).unwrap();
    assert!(world.snow.contact(vec3(-1e30, 0.0, -8.0), 0.1).is_none());
}

fn too_high() -> Fixture {
    solid([0.0; 3], [1.0, 2000.0, 1.0])
}

/// Open ground, whose chunks cannot be loaded while it is broken.
#[derive(Default)]
struct Fragile {
    is_broken: AtomicBool,
}

impl Land for Fragile {
    fn stamp(&self, _: IVec2) -> u64 {
        0
    }

    fn build(&self, _: IVec2) -> Chunk {
        let mut chunk = Chunk::default();
        chunk.fixtures.extend(self.is_broken.load(Ordering::Relaxed).then(too_high));
        chunk
    }
}

#[test]
fn a_chunk_that_fails_to_load_keeps_its_snow() {
    let mut frame = frame();
    let land = Arc::new(Fragile::default());
    let mut settings = WorldSettings::default();
    settings.reach_m = 1.0;
    settings.cell_m = 0.5;
    let mut world = World::new(&mut frame, land.clone(), &settings).unwrap();
    let home = vec2(8.25, 8.25);
    world.settle(&mut frame, home).unwrap();
    world.snow.brush(home, 2.0, 0.3).unwrap();
    world.settle(&mut frame, vec2(500.0, 8.0)).unwrap();

    land.is_broken.store(true, Ordering::Relaxed);
    assert!(world.settle(&mut frame, home).is_err());
    assert_eq!(world.census().spilled, 1);
    land.is_broken.store(false, Ordering::Relaxed);
    world.settle(&mut frame, home).unwrap();
    assert_near(world.snow.depth_at(home).unwrap(), 0.3, 0.01);
}

#[test]
fn a_move_that_is_refused_does_not_cancel_the_moves_after_it() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 0.5).unwrap();
    let home = vec2(8.0, 8.0);
    world.move_shelter(1, Some(too_high()));
    world.move_shelter(2, Some(solid([6.0, 1.0, 6.0], [10.0, 1.5, 10.0])));
    assert!(world.settle(&mut frame, home).is_err());
    world.settle(&mut frame, home).unwrap();
    assert_eq!(world.snow.explain(home).unwrap().shelter, 0.0);
}

#[test]
fn a_shelter_that_never_stops_moving_neither_holds_up_the_weather_nor_piles_up() {
    let mut frame = frame();
    let mut world = crossroads(&mut frame, 0.5, 0.5).unwrap();
    let home = vec2(8.0, 8.0);
    world.settle(&mut frame, home).unwrap();
    let fixture_count = world.snow.caps(&mut frame).unwrap().len();
    let mut storm = Weather::new(-8.0, 5.0);
    storm.wind = vec2(6.0, 0.0);
    world.snow.weather(&storm, 3600.0).unwrap();
    for tick in 0..60 {
        let x = 4.0 + tick as f32 * 0.1;
        world.move_shelter(1, Some(solid([x, 1.0, 4.0], [x + 2.0, 1.5, 6.0])));
        world.tick(&mut frame, home, TICK).unwrap();
        while !world.ready(&mut frame).unwrap() {
            frame.finish().unwrap();
        }
    }
    assert!(world.snow.depth_at(vec2(8.0, 16.0)).unwrap() > 0.01);
    assert_eq!(world.snow.caps(&mut frame).unwrap().len(), fixture_count + 1);
}

#[test]
fn storing_a_bare_clone_for_a_neighbouring_chunk_leaves_the_fixture_its_cap() {
    let shed = solid([1.0, 0.0, 1.0], [2.0, 2.0, 2.0]);
    shed.clone().bare().to_bytes().unwrap();
    let mut field = Field::new(&lying([3.2, 3.2], 0.1, 0.1), vec![shed]);
    let cap = field.snow.caps(&mut field.frame).unwrap()[0].expect("the shed has a cap");
    assert_near(cap.area_m2, 1.0, 1e-3);
}

/// A walker, a vehicle, a ball and throws, on uneven snow. Returns the maps, and the bytes read back on the way.
fn play_watching(reach_m: f32) -> (Vec<f32>, Vec<f32>, u64) {
    let mut field = Field::new(&lying([25.6, 25.6], 0.1, 0.2), vec![solid([9.0, 0.0, 9.0], [10.0, 2.0, 12.0])]);
    let Field { snow, frame, .. } = &mut field;
    snow.watch(Vec2::splat(25.0), reach_m);
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        snow.brush(vec2(rng.f32(), rng.f32()) * 14.0, 0.6, rng.f32() * 0.3 - 0.12).unwrap();
    }
    snow.settle(frame).unwrap();

    let before = frame.counters().bytes_read_back;
    let mut walker = Walker::new(snow, vec2(1.0, 2.0), Vec2::X);
    let mut vehicle = Vehicle::new(vec2(2.0, 5.0), Vec2::X, 1.8, 4.0);
    let [ball, blade] = [0; 2].map(|_| snow.add_carrier(1.0).unwrap());
    for tick in 0..150 {
        let along = tick as f32 * 0.05;
        walker.tick(snow, |_, _| None, (vec2(3.0, 0.3), true), TICK).unwrap();
        vehicle.drive(snow, |_, _| None, vec2(0.1, 1.0), TICK).unwrap();
        snow.roll(ball, vec2(1.0 + along, 7.5), vec2(1.05 + along, 7.5), 0.2).unwrap();
        snow.sweep(blade, edge(1.0 + along, 0.1, 13.0, 0.3), edge(1.05 + along, 0.1, 13.0, 0.3)).unwrap();
        if tick % 8 == 0 {
            snow.throw(blade, Vec3::new(1.0 + along, 0.45, 13.0), vec3(3.0, rng.f32() * 4.0 - 2.0, -4.0)).unwrap();
        }
        snow.weather(&Weather::new(-3.0, 2.0), 10.0).unwrap();
        snow.tick_blocking(frame, TICK).unwrap();
        assert!(snow.ledger().balanced);
    }
    let bytes = frame.counters().bytes_read_back - before;
    snow.watch(Vec2::ZERO, f32::INFINITY);
    snow.settle(frame).unwrap();
    (snow.depth_map(), snow.mass_map(), bytes)
}

#[test]
fn the_snow_is_the_same_whatever_is_watched_and_watching_less_reads_less_back() {
    let [everything, little] = [f32::INFINITY, 0.0].map(play_watching);
    assert!(everything.0 == little.0);
    assert!(everything.1 == little.1);
    assert!(little.2 + 3_000_000 < everything.2, "{} bytes against {}", little.2, everything.2);
}

#[test]
fn an_unwatched_tile_answers_with_its_mean_until_it_is_watched_or_pinned() {
    let mut field = Field::open([6.4, 6.4], 0.1, 0.2);
    let dent = vec2(4.05, 4.05);
    field.snow.watch(Vec2::ZERO, 1.0);
    field.snow.brush(dent, 0.3, -0.2).unwrap();
    field.settled();
    assert!((0.19..0.2).contains(&field.snow.depth_at(dent).unwrap()));
    assert!(field.snow.ledger().lost_kg > 1.0);
    for tick in 0..6 {
        field.snow.pin(dent, 0.2);
        assert_eq!(field.snow.is_pinned(dent, 0.2), tick >= 4);
        assert_eq!(field.snow.pinned_depth_at(dent).unwrap() < 0.01, tick >= 4);
        field.tick();
    }
}

#[test]
fn the_example_digs_and_rolls_across_the_edges_of_a_citys_pages_in_each_look() {
    let folder = tempfile::tempdir().unwrap();
    let pictures = ["pixel", "smooth"].map(|look| {
        let path = built("city").join(format!("dig-{look}.png"));
        std::fs::create_dir_all(built("city")).unwrap();
        let mut example = command("examples/dig_in_the_city");
        example.args(["--headless", "--size", "320x180", "--reach", "4", "--look", look, "--screenshot"]).arg(&path);
        let report: serde_json::Value = succeeds(example.arg("--data").arg(folder.path())).0.parse().unwrap();
        assert_eq!(report["balanced"], true);
        assert_eq!([&report["pages_dug"], &report["pages_rolled_over"]], [2, 2]);
        assert!(report["thrown_kg"].as_f64() > Some(2.0), "{report}");
        assert!(report["ball_kg"].as_f64() > Some(10.0), "{report}");
        Picture::load(path).unwrap()
    });
    for picture in pictures {
        let white = picture.pixels().iter().filter(|pixel| pixel[..3].iter().all(|&level| level > 140)).count();
        assert!(white * 3 > picture.pixels().len(), "the snow is drawn");
    }
}
