//! The snow handed to another engine, with no renderer and no screen.

use std::collections::HashMap;
use std::sync::Arc;

use firn_engine::feed::{SnowChanges, SnowFeed, SnowPoint, SnowTile};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow};
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{Chunk, Land, World, WorldSettings};
use glam::{IVec2, Vec2, Vec3Swizzles, vec2};

use crate::rig::{Field, assert_near, frame, lying, solid};
use crate::stamps::ramp;

/// Returns all that the feed has to hand over.
pub fn drain(feed: &mut SnowFeed, frame: &mut Frame, snow: &Snow) -> SnowChanges {
    let mut all = SnowChanges::default();
    loop {
        let changes = feed.changes(frame, snow).unwrap();
        all.tiles.extend(changes.tiles);
        all.caps.extend(changes.caps);
        all.removed_tiles.extend(changes.removed_tiles);
        all.removed_caps.extend(changes.removed_caps);
        if feed.is_up_to_date() {
            return all;
        }
        frame.finish().unwrap();
    }
}

fn by_key(tiles: Vec<SnowTile>) -> HashMap<IVec2, Vec<SnowPoint>> {
    tiles.into_iter().map(|tile| (tile.key, tile.points)).collect()
}

#[test]
fn only_what_changed_is_handed_over_and_it_adds_up_to_the_whole_field() {
    let mut settings = lying([5.0, 4.0], 0.05, 0.2);
    settings.corner_m = vec2(-1.0, -1.0);
    let slope = Fixture::new(&ramp(vec2(-1.0, -1.0), vec2(4.0, 3.0)), Role::Walkable);
    let Field { mut snow, mut frame, .. } =
        Field::new(&settings, vec![slope, solid([3.0, 0.0, -0.5], [3.5, 2.0, 0.5])]);
    let mut feed = SnowFeed::new(&mut frame).unwrap();
    let first = drain(&mut feed, &mut frame, &snow);
    assert_eq!(first.tiles.len(), 7 * 5);
    let area_m2 = |tile: &SnowTile| {
        let corners = tile.triangles().map(|corners| corners.map(|corner| tile.points[corner as usize].position));
        corners.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>()
    };
    assert_near(first.tiles.iter().map(area_m2).sum::<f32>(), 4.95 * 3.95 - 0.45 * 0.95, 0.01);
    let mut held = by_key(first.tiles);
    snow.settle(&mut frame).unwrap();
    assert!(drain(&mut feed, &mut frame, &snow).is_empty());

    // One print is in the middle of a tile, and the other just clear of where four meet.
    for (spot, keys) in [(vec2(0.2, 0.2), 1), (vec2(1.58, 1.66), 4)] {
        snow.boot(spot, Vec2::Y, false).and_then(|()| snow.settle(&mut frame)).unwrap();
        let changes = drain(&mut feed, &mut frame, &snow);
        assert!((1..=keys).contains(&changes.tiles.len()), "{}", changes.tiles.len());
        assert!(changes.caps.is_empty());
        held.extend(by_key(changes.tiles));
    }
    let whole = drain(&mut SnowFeed::new(&mut frame).unwrap(), &mut frame, &snow);
    assert!(held == by_key(whole.tiles));
    let print = held[&IVec2::ONE][8 * SnowTile::POINTS_ACROSS + 8];
    assert_near(print.density, 330.0, 1.0);
    assert_near(print.track_m + print.depth_m, 0.2, 1e-5);

    snow.weather(&Weather::new(4.0, 2.0), 4.0 * 3600.0).unwrap();
    let survey = snow.survey(&mut frame, Sun::new(0.0, 0.0)).unwrap();
    held.extend(by_key(drain(&mut feed, &mut frame, &snow).tiles));
    assert!(survey.water_mm.iter().chain(&survey.slush).any(|&wet| wet > 0.0));
    for point in held.values().flatten() {
        let spot = point.position.xz();
        let cell = ((spot + 1.0) / 0.05).as_uvec2();
        let index = (cell.y * 100 + cell.x) as usize;
        assert_near(point.position.y, snow.height_at(spot).unwrap().into(), 1e-4);
        assert_near(point.water_mm, survey.water_mm[index].into(), 1e-4);
        assert_near(point.slush, survey.slush[index].into(), 1e-4);
        assert_near(point.frost, survey.frost[index].into(), 1e-4);
        assert!(spot.x > 2.8 || point.normal.abs_diff_eq(snow.normal_at(spot).unwrap(), 1e-3), "{point:?}");
    }
}

#[test]
fn caps_come_as_they_grow_and_go_with_their_fixtures() {
    let sheds = [0.5, 2.5].map(|x| solid([x, 0.0, 0.5], [x + 1.0, 1.0, 1.5]));
    let Field { mut snow, mut frame, .. } = Field::new(&lying([4.0, 2.0], 0.1, 0.0), sheds.to_vec());
    let mut feed = SnowFeed::new(&mut frame).unwrap();
    assert!(drain(&mut feed, &mut frame, &snow).caps.is_empty());

    snow.fall(10.0).unwrap();
    let meshes = snow.meshes(&mut frame).unwrap();
    let caps = drain(&mut feed, &mut frame, &snow).caps;
    assert_eq!(caps.iter().map(|cap| cap.key.fixture).collect::<Vec<_>>(), [0, 1]);
    assert!(caps.iter().all(|cap| cap.snow == meshes.caps[cap.key.fixture]));

    snow.remove_fixture(&mut frame, 0).and_then(|()| snow.settle(&mut frame)).unwrap();
    let changes = drain(&mut feed, &mut frame, &snow);
    assert_eq!(changes.removed_caps, [caps[0].key]);
    assert!(changes.caps.is_empty());

    let smaller = Snow::new(&mut frame, &lying([1.0, 1.0], 0.1, 0.1), Vec::new()).unwrap();
    let changes = drain(&mut feed, &mut frame, &smaller);
    assert_eq!((changes.tiles.len(), changes.removed_tiles.len()), (1, 5));
    assert_eq!(changes.removed_caps, [caps[1].key]);
}

struct Meadow;

impl Land for Meadow {
    fn stamp(&self, _: IVec2) -> u64 {
        0
    }

    fn build(&self, _: IVec2) -> Chunk {
        Chunk::default()
    }
}

#[test]
fn a_worlds_tiles_come_and_go_with_its_chunks() {
    let mut frame = frame();
    let mut settings = WorldSettings::default();
    settings.reach_m = 1.0;
    settings.cell_m = 0.5;
    let mut world = World::new(&mut frame, Arc::new(Meadow), &settings).unwrap();
    world.snow.fall(10.0).unwrap();
    let mut feed = SnowFeed::new(&mut frame).unwrap();
    let mut held = HashMap::new();
    for focus in [vec2(-16.0, 16.0), vec2(0.0, 16.0), vec2(208.0, 16.0)] {
        world.settle(&mut frame, focus).unwrap();
        let changes = drain(&mut feed, &mut frame, &world.snow);
        held.retain(|key, _| !changes.removed_tiles.contains(key));
        held.extend(by_key(changes.tiles));
        assert!(held == by_key(drain(&mut SnowFeed::new(&mut frame).unwrap(), &mut frame, &world.snow).tiles));
        assert!(held.values().flatten().any(|point| point.position.xz().distance(focus) < 0.5));
        assert!(
            held.values().flatten().all(|point| point.depth_m > 0.09 && point.position.xz().distance(focus) < 99.0)
        );
    }
}
