//! Streaming: the cache, and what the world remembers.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::{Climate, Weather};
use firn_engine::world::{CHUNK_M, Chunk, Land, Save, World, WorldSettings};
use glam::{IVec2, Vec2, Vec3, vec2, vec3};

use crate::rig::{assert_near, cases, frame};

pub const HOME: Vec2 = vec2(16.0, 16.0);
pub const AWAY: Vec2 = vec2(336.0, 16.0);

/// A house and an awning in every chunk. Files in `tests/stored/` were saved on it, so it must not change.
struct Suburb(u64);

impl Land for Suburb {
    fn stamp(&self, _: IVec2) -> u64 {
        self.0
    }

    fn build(&self, chunk: IVec2) -> Chunk {
        assert!(std::thread::current().name().is_none_or(|name| !name.starts_with("world::")), "only workers bake");
        let mut built = Chunk::default();
        let mut house = Model::default();
        let corner = vec3(chunk.x as f32, 0.0, chunk.y as f32) * CHUNK_M;
        house.add_box(corner + vec3(10.0, 0.0, 20.0), corner + vec3(20.0, 6.0, 26.0), Paint::hex(0x884433));
        house.add_box(corner + vec3(12.0, 2.5, 18.0), corner + vec3(16.0, 2.6, 20.0), Paint::hex(0x338844));
        built.picture.add(&house);
        built.fixtures.push(Fixture::new(&house, Role::Solid));
        built
    }
}

pub fn suburb(frame: &mut Frame, stamp: u64, cache: Option<&Path>) -> World {
    let mut settings = WorldSettings::default();
    settings.reach_m = 4.0;
    settings.watch_m = f32::INFINITY;
    settings.cache = cache.map(Path::to_owned);
    World::new(frame, Arc::new(Suburb(stamp)), &settings).unwrap()
}

pub fn restored_suburb(frame: &mut Frame, save: Save) -> World {
    let mut settings = WorldSettings::default();
    settings.reach_m = 4.0;
    settings.watch_m = f32::INFINITY;
    World::restored(frame, Arc::new(Suburb(0)), &settings, save).unwrap()
}

/// Returns the stored depths of the chunk under a spot, row by row.
pub fn chunk_depths(world: &World, at: Vec2) -> Vec<f32> {
    let first = ((at / CHUNK_M).floor() * CHUNK_M - world.snow.corner_m()) * 10.0;
    let [x, z] = first.round().to_array().map(|cells| cells as usize);
    let all = world.snow.depth_map();
    let rows = all.chunks(world.snow.cells().x as usize).skip(z).take(320);
    rows.flat_map(|row| &row[x..x + 320]).copied().collect()
}

pub fn depths(world: &World) -> Vec<f32> {
    chunk_depths(world, HOME)
}

fn greatest_gap_m(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// Lists the weather by steps of five minutes: snow on warm ground, sun, a second storm from another side, and a thaw.
fn two_storms() -> impl Iterator<Item = Weather> {
    let climate = Climate::four_months(39.95, -75.17, 0).unwrap();
    (0..40 * 12).map(move |step| {
        let (air_c, mm, wind) = match step / 12 {
            0..1 => (4.0, 0.0, Vec2::ZERO),
            1..9 => (-4.0, 2.0, vec2(5.0, 1.0)),
            9..18 => (3.0, 0.0, Vec2::ZERO),
            18..23 => (-6.0, 1.5, vec2(-2.0, 6.0)),
            23..33 => (-5.0, 0.0, Vec2::ZERO),
            _ => (9.0, 0.0, Vec2::ZERO),
        };
        let mut weather = Weather::new(air_c, mm);
        weather.wind = wind;
        weather.cloud = f32::from(mm > 0.0);
        weather.sun = climate.sun(27.0 * 86_400.0 + f64::from(step) * 300.0).unwrap();
        weather
    })
}

#[test]
fn a_street_first_seen_after_storms_has_the_snow_that_it_would_have_had_if_watched() {
    let mut frame = frame();
    let mut watched = suburb(&mut frame, 0, None);
    let mut unseen = suburb(&mut frame, 0, None);
    for weather in two_storms() {
        watched.snow.weather(&weather, 300.0).unwrap();
        watched.settle(&mut frame, HOME).unwrap();
        unseen.snow.weather(&weather, 300.0).unwrap();
    }
    let before = frame.counters().dispatches;
    unseen.settle(&mut frame, HOME).unwrap();
    let gap_m = greatest_gap_m(&depths(&watched), &depths(&unseen));
    let dispatches = frame.counters().dispatches - before;
    println!("at most {gap_m} m apart, in {dispatches} dispatches");
    assert!(gap_m < 0.01);
    assert!(depths(&unseen).iter().any(|&depth_m| depth_m > 0.15));
    assert!(dispatches < 480);
    assert!(unseen.snow.ledger().balanced);
}

#[test]
fn tracks_and_bare_patches_are_there_after_a_drive_of_300_m_changed_only_by_the_weather() {
    let mut frame = frame();
    let mut stayed = suburb(&mut frame, 0, None);
    let mut left = suburb(&mut frame, 0, None);
    let mut max_resident = 0;
    for (world, leaves) in [(&mut stayed, false), (&mut left, true)] {
        world.snow.set_ground_temperature(-5.0).unwrap();
        world.snow.fall(20.0).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        world.snow.tyre(vec2(2.0, 5.0), vec2(30.0, 6.0), 0.25).unwrap();
        let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
        let edge = |x| [vec3(x, 0.0, 9.0), vec3(x, 0.0, 11.0)];
        world.snow.sweep(scoop, edge(8.0), edge(12.0)).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        for tick in 0..2400 {
            while !world.ready(&mut frame).unwrap() {
                frame.finish().unwrap();
            }
            world.snow.weather(&Weather::new(-5.0, 1.0), 3.0).unwrap();
            let out = (1.0 - (tick as f32 / 1100.0 - 1.0).abs()).max(0.0) * f32::from(leaves);
            world.tick(&mut frame, HOME.lerp(AWAY, out), 1.0 / 60.0).unwrap();
            frame.submit().unwrap();
            max_resident = max_resident.max(world.census().resident);
            assert!(tick != 1100 || world.snow.ground_at(HOME).is_none() == leaves);
        }
        world.settle(&mut frame, HOME).unwrap();
    }
    assert!(max_resident <= 3);
    assert!(left.census().loaded > 18);
    assert_eq!(left.census().spilled, 0);
    let at = |x, z| left.snow.depth_at(vec2(x, z)).unwrap();
    assert!((at(10.0, 10.0) - 0.02).abs() < 0.003);
    assert!(at(16.0, 5.5) < 0.1);
    assert!(at(16.0, 8.0) > 0.2);
    assert!(greatest_gap_m(&depths(&stayed), &depths(&left)) < 0.003);
    assert!(left.snow.ledger().balanced);
}

#[test]
fn a_scoop_carries_snow_over_a_border_and_a_heap_on_the_border_loses_none() {
    let mut frame = frame();
    let mut world = suburb(&mut frame, 0, None);
    let border = vec2(32.0, 8.0);
    world.snow.fall(20.0).unwrap();
    world.settle(&mut frame, border).unwrap();
    let lying_kg = |world: &World| {
        assert!(world.snow.ledger().balanced);
        world.snow.ledger().lying_kg
    };
    let before = lying_kg(&world);
    let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
    let edge = |x| [7.0, 9.0].map(|z| Vec3::new(x, 0.0, z));
    world.snow.sweep(scoop, edge(31.0), edge(33.0)).unwrap();
    world.settle(&mut frame, border).unwrap();
    assert_near(world.snow.load_of(scoop).kg, 80.0, 1e-6);
    assert_near(lying_kg(&world), before - 80.0, 1e-6);

    // Each heap is far wider than its distance from the border.
    for (share, at) in [(0.25, vec2(31.95, 2.5)), (0.5, vec2(32.0, 5.0)), (1.0, vec2(32.05, 13.0))] {
        world.snow.pour(scoop, share, at).unwrap();
        world.settle(&mut frame, border).unwrap();
        assert_near(lying_kg(&world) + world.snow.load_of(scoop).kg, before, 1e-6);
        assert!((0.4..1.0).contains(&world.snow.depth_at(at).unwrap()), "{:?}", world.snow.depth_at(at));
    }
}

#[test]
fn a_heap_outlasts_a_frost_however_the_ground_was_bared_and_wherever_the_player_is() {
    let mut frame = frame();
    for (is_thawed, is_left) in [(false, false), (true, false), (false, true)] {
        let mut world = suburb(&mut frame, 0, None);
        world.snow.fall(10.0).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
        let edge = |x| [vec3(x, 0.0, 11.0), vec3(x, 0.0, 13.0)];
        world.snow.sweep(scoop, edge(12.0), edge(16.0)).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        if is_thawed {
            for _ in 0..4 {
                world.snow.weather(&Weather::new(20.0, 0.0), 43_200.0).unwrap();
            }
        } else {
            world.clear();
        }
        world.snow.set_ground_temperature(-10.0).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        world.snow.pour(scoop, 1.0, HOME).unwrap();
        let focus = if is_left { AWAY } else { HOME };
        world.settle(&mut frame, focus).unwrap();
        // The weather runs far ahead of the chunks, for long enough that the log is merged.
        for _ in 0..8 {
            for _ in 0..2 {
                world.snow.weather(&Weather::new(-10.0, 0.0), 43_200.0).unwrap();
            }
            world.tick(&mut frame, focus, 0.02).unwrap();
        }
        world.settle(&mut frame, HOME).unwrap();
        assert_near(world.snow.ledger().lying_kg, 80.0, 1e-6);
    }
}

/// Returns one hour's weather. `kind` 0 is the city's opening weather, held; 1 is the climate's winter; 2 has a new
/// wind for every storm.
fn long_winter(kind: usize, hour: u32) -> Weather {
    let climate = Climate::four_months(39.95, -75.17, 3).unwrap();
    let mut weather = climate.weather(f64::from(hour + 5 * 24) * 3600.0).unwrap();
    let sun = weather.sun;
    if kind == 0 {
        weather = Weather::new(-3.0, 2.0);
        weather.wind = vec2(0.7, 0.2);
    } else if kind == 2 {
        weather = Weather::new(if hour % 24 < 18 { -4.0 } else { 2.0 }, if hour % 12 < 3 { 1.0 } else { 0.0 });
        weather.wind = Vec2::from_angle((hour / 12) as f32 * 2.4) * 4.0;
    }
    weather.sun = sun;
    weather
}

#[test]
fn catching_up_costs_no_more_after_a_long_winter_and_stays_near_the_watched_snow() {
    let mut frame = frame();
    let hours = if cases(1) > 1 { 600 } else { 96 };
    for kind in 0..3 {
        let mut watched = suburb(&mut frame, 0, None);
        let mut unseen = suburb(&mut frame, 0, None);
        for world in [&mut watched, &mut unseen] {
            world.snow.set_ground_temperature(-3.0).unwrap();
            world.snow.fall(10.0).unwrap();
        }
        for hour in 0..hours {
            watched.snow.weather(&long_winter(kind, hour), 3600.0).unwrap();
            if hour % 3 == 2 {
                watched.settle(&mut frame, HOME).unwrap();
            }
            unseen.snow.weather(&long_winter(kind, hour), 3600.0).unwrap();
        }
        let before = frame.counters().dispatches;
        unseen.settle(&mut frame, HOME).unwrap();
        let dispatches = frame.counters().dispatches - before;
        let mut gaps_m: Vec<_> = depths(&watched).iter().zip(depths(&unseen)).map(|(a, b)| (a - b).abs()).collect();
        gaps_m.sort_by(f32::total_cmp);
        let [median_m, p99_m, worst_m] = [50, 99, 100].map(|percent| gaps_m[(gaps_m.len() - 1) * percent / 100]);
        let depth_m = watched.snow.depth_at(vec2(16.0, 8.0)).unwrap();
        println!("{kind}: {dispatches} dispatches; of {depth_m} m, {median_m}, {p99_m} and {worst_m} m apart");
        // Four days of a steady fall need fewer than the 64 steps that any weather may take.
        assert!(dispatches <= if kind == 0 && hours == 96 { 150 } else { 64 * 4 + 16 });
        assert!(unseen.census().logged_steps <= 2048);
        assert!(depth_m > 0.01);
        // A longer absence must fit the same 64 steps, so it comes less near. `docs/performance.md` has the figures.
        let [max_p99_m, max_worst_m] = if hours == 96 { [0.005, 0.025] } else { [0.016, 0.08] };
        assert!(p99_m < max_p99_m);
        assert!(worst_m < max_worst_m);
    }
}

#[test]
fn a_stale_or_damaged_bake_is_rebuilt_and_a_good_one_is_not() {
    let mut frame = frame();
    let cache = tempfile::tempdir().unwrap();
    let mut bakes = |stamp: u64, folder: &Path| {
        let mut world = suburb(&mut frame, stamp, Some(folder));
        world.snow.fall(10.0).unwrap();
        world.settle(&mut frame, HOME).unwrap();
        assert_eq!(world.snow.depth_at(vec2(14.0, 19.5)), Some(0.0));
        world.census().baked
    };
    assert_eq!([1, 1, 2, 2].map(|stamp| bakes(stamp, cache.path())), [1, 0, 1, 0]);
    let file = cache.path().join("0_0.chunk");
    let good = fs::read(&file).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    for bad in [&good[..good.len() - 5], &flipped, b"junk"] {
        fs::write(&file, bad).unwrap();
        assert_eq!([bakes(2, cache.path()), bakes(2, cache.path())], [1, 0]);
    }
    assert_eq!(bakes(2, &file.join("not a folder")), 1);
}

#[test]
fn a_year_of_weather_is_forgotten_once_its_snow_has_gone() {
    let mut frame = frame();
    let mut world = suburb(&mut frame, 0, None);
    world.snow.fall(10.0).unwrap();
    world.settle(&mut frame, HOME).unwrap();
    world.snow.boot(HOME, Vec2::X, false).unwrap();
    world.settle(&mut frame, AWAY).unwrap();
    assert_eq!(world.census().spilled, 1);
    for _ in 0..60 {
        world.snow.weather(&Weather::new(20.0, 0.0), 43_200.0).unwrap();
    }
    world.tick(&mut frame, AWAY, 0.02).unwrap();
    world.settle(&mut frame, HOME).unwrap();
    assert!(world.census().logged_steps < 200);
    assert_eq!(world.census().spilled, 0);
    assert!(depths(&world).iter().all(|&depth_m| depth_m == 0.0));
}
