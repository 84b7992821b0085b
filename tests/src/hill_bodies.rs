//! Bodies, blades and queries on a slope that lies far above or below y = 0.

use firn_engine::bodies::{Ball, RollingBall, Sledge, Vehicle, Walker};
use firn_engine::feed::SnowFeed;
use firn_engine::level::Level;
use firn_engine::math::Pose;
use firn_engine::snow::Stamp;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::feed::drain;
use crate::hills::{lying_on, terrain};
use crate::rig::{Field, TICK, assert_near, block, in_repo};
use crate::stamps::at;

const FALL: f32 = 0.4;

/// Makes a slope that falls toward the east from this height.
fn slope(top_m: f32, depth_m: f32) -> Field {
    Field::new(&lying_on(&terrain([32.0, 8.0], 4.0, |at| top_m - at.x * FALL), 0.1, depth_m), Vec::new())
}

#[test]
fn queries_blades_and_throws_meet_the_slope_where_it_is() {
    for top_m in [-300.0, 3000.0] {
        let mut field = slope(top_m, 0.3);
        let ground = |x: f32, z: f32| vec3(x, top_m - x * FALL, z);
        let normal = vec3(FALL, 1.0, 0.0).normalize();
        assert_near(field.snow.height_at(vec2(10.0, 4.0)).unwrap() - top_m, -3.7, 1e-3);
        assert!(field.snow.normal_at(vec2(10.0, 4.0)).unwrap().distance(normal) < 1e-3);
        let hit = field.snow.cast_ray(vec3(20.0, top_m - 3.7, 4.0), vec3(0.0, top_m - 3.7, 4.0)).unwrap();
        assert_near(hit.position.x, 10.0, 0.01);
        let contact = field.snow.contact(ground(10.0, 4.0) + Vec3::Y * 0.3 + normal * 0.4, 0.5).unwrap();
        assert_near(contact.depth_m, 0.1, 0.005);
        assert!(contact.normal.distance(normal) < 0.02);
        assert!(field.snow.contact(ground(10.0, 4.0) + Vec3::Y, 0.5).is_none());

        let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
        let edge = |x| [3.5, 4.5].map(|z| ground(x, z) + Vec3::Y * 0.1);
        field.snow.sweep(blade, edge(4.0), edge(5.0)).unwrap();
        assert_near(field.snow.load_of(blade).m3, 0.2, 0.002);

        // Thrown level from 1 m above the snow at 6 m/s, it meets the slope 4.6 m on.
        field.snow.spill(blade, 0.01, ground(10.0, 4.0) + Vec3::Y * 1.3, Vec3::X * 6.0).unwrap();
        let (pile, _) = field.settled().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert_near(pile.x, 14.6, 0.4);
        assert_eq!(field.snow.ledger().lost_kg, 0.0);
    }
}

#[test]
fn a_stamp_marks_the_slope_where_it_meets_it_and_the_feed_hands_over_the_same_surface() {
    for top_m in [-300.0, 3000.0] {
        let mut field = slope(top_m, 0.3);
        // The crate is level, so it is 0.05 m above the ground at x = 9.75, and clear of the snow from x = 10.375.
        let crate_ = Stamp::of_model(&block([-0.25, 0.0, -0.5], [1.0, 0.5, 0.5])).unwrap();
        field.snow.stamp(&crate_, at(10.0, top_m - 9.75 * FALL + 0.05, 4.0)).unwrap();
        field.settled();
        assert_near(field.snow.depth_at(vec2(9.95, 4.05)).unwrap(), 0.13, 0.002);
        assert_near(field.snow.depth_at(vec2(10.95, 4.05)).unwrap(), 0.3, 0.02);
        assert_eq!(field.snow.ledger().lying_kg, field.snow.ledger().start_kg);

        let mut feed = SnowFeed::new(&mut field.frame).unwrap();
        let tiles = drain(&mut feed, &mut field.frame, &field.snow).tiles;
        assert_eq!(tiles.len(), 20 * 5);
        for point in tiles.iter().flat_map(|tile| &tile.points) {
            assert_near(point.position.y, field.snow.height_at(point.position.xz()).unwrap().into(), 0.002);
            let is_untouched = point.position.x > 20.0;
            assert!(!is_untouched || point.normal.distance(field.snow.terrain().normal(point.position.xz())) < 0.01);
        }
    }
}

#[test]
fn a_level_is_set_down_on_the_slope_with_each_thing_whole() {
    let hill = terrain([32.0, 32.0], 4.0, |at| -300.0 - at.x * FALL);
    let level = Level::load(in_repo("tests/scenes/hillside.gltf")).unwrap();
    let stood = level.clone().on(&hill, Vec2::splat(16.0));
    assert_eq!(stood.parts.len(), level.parts.len() - 1);
    for part in &stood.parts {
        let before = level.parts.iter().find(|before| before.name == part.name).unwrap().model.bounds();
        let after = part.model.bounds();
        assert!(after.size().distance(before.size()) < 1e-3 && after.min.xz().distance(before.min.xz() + 16.0) < 1e-3);
        let feet = part.model.triangles().flatten().filter(|corner| corner.position.y < after.min.y + 0.01);
        let gap_m = feet.map(|foot| foot.position.y - hill.height_m(foot.position.xz())).fold(f32::MIN, f32::max);
        assert!((-0.21..0.001).contains(&gap_m), "{} is {gap_m} m above the ground", part.name);
    }
}

#[test]
fn a_walker_keeps_to_the_slope_and_climbs_slower_than_it_descends() {
    let mut field = slope(-300.0, 0.3);
    let [down_m, up_m] = [1.0, -1.0].map(|way| {
        let start = vec2(16.0, 4.0 + way * 2.0);
        let mut walker = Walker::new(&field.snow, start, Vec2::X * way);
        for _ in 0..150 {
            walker.tick(&mut field.snow, |_, _| None, (Vec2::X * way * 2.0, false), TICK).unwrap();
            field.tick();
            assert_near(walker.stance(1.0).feet.y - field.snow.floor_at(walker.spot()), 0.04, 0.04);
        }
        (walker.spot() - start).length()
    });
    assert!(up_m < down_m * 0.75, "{up_m} beside {down_m}");
    field.settled();
    // Its legs plough to the same depth all along, uphill and down.
    for (x, z) in [(17.0, 6.0), (18.0, 6.0), (15.0, 2.0)] {
        assert!(field.depth(x, z) < 0.2, "{}", field.depth(x, z));
    }
}

#[test]
fn a_vehicle_pitches_along_a_slope_and_rolls_across_it() {
    let mut field = slope(3000.0, 0.1);
    let normal = vec3(FALL, 1.0, 0.0).normalize();
    for (facing, nose_drop) in [(Vec2::X, normal.x), (Vec2::Y, 0.0), (Vec2::NEG_X, -normal.x)] {
        let mut vehicle = Vehicle::new(vec2(10.0, 4.0), facing, 1.8, 4.0);
        vehicle.lead(&mut field.snow, vec2(10.0, 4.0), facing, TICK).unwrap();
        let pose = vehicle.pose(0.5);
        assert_near(pose.position.y, 2996.0, 1e-3);
        assert!((pose.orientation * Vec3::Y).distance(normal) < 1e-3);
        assert_near(-pose.ahead().y, nose_drop.into(), 1e-3);
    }
    let mut coasting = Vehicle::new(vec2(5.0, 4.0), Vec2::X, 1.8, 4.0);
    for _ in 0..72 {
        coasting.drive(&mut field.snow, |_, _| None, Vec2::ZERO, TICK).unwrap();
        field.tick();
    }
    assert!(coasting.speed() > 1.5, "{}", coasting.speed());
}

#[test]
fn balls_run_downhill_and_a_rolling_one_grows_by_the_snow_that_it_takes() {
    let mut field = slope(-300.0, 0.2);
    let mut rolling = RollingBall::new(&mut field.snow, vec2(2.0, 2.0), Vec2::ZERO, 0.2).unwrap();
    let mut loose = Ball::new(Pose { position: vec3(2.0, -300.0, 6.0), ..Pose::default() }, 0.2);
    for _ in 0..72 * 4 {
        rolling.tick(&mut field.snow, TICK).unwrap();
        loose.tick(&mut field.snow, |_, _| None, TICK);
        field.tick();
    }
    let middle = rolling.pose(1.0).position;
    assert!(middle.x > 4.5, "{middle}");
    assert!(rolling.radius_m() > 0.3, "{}", rolling.radius_m());
    assert_near(middle.y - field.snow.floor_at(middle.xz()), rolling.radius_m().into(), 0.03);
    assert!(loose.pose.position.x > 12.0, "{:?}", loose.pose);
    assert_near(loose.pose.position.y - field.snow.height_at(loose.pose.position.xz()).unwrap(), 0.215, 0.03);

    field.settled();
    assert!(field.depth(4.0, 2.0) < 0.1);
    let ledger = field.snow.ledger();
    assert_near(ledger.start_kg - ledger.lying_kg, field.snow.load_of(rolling.carrier()).kg, 1e-6);
}

#[test]
fn a_sledge_runs_on_snow_leaves_two_grooves_and_stays_put_on_bare_ground() {
    let [snowy, bare] = [0.2, 0.0].map(|depth_m| {
        let mut field = slope(3000.0, depth_m);
        let mut sledge = Sledge::new(&field.snow, vec2(2.0, 4.05), Vec2::X);
        for _ in 0..72 * 2 {
            sledge.ride(&mut field.snow, Vec2::ZERO, TICK).unwrap();
            field.tick();
        }
        field.settled();
        (sledge.spot().x, [3.85, 4.05, 4.25].map(|z| field.depth(4.0, z)))
    });
    assert_near(snowy.0, 7.3, 0.3);
    let [left, between, right] = snowy.1;
    assert!(left.max(right) < 0.08, "{:?}", snowy.1);
    assert!(between > 0.19, "{between}");
    assert_eq!(bare.0, 2.0);
}
