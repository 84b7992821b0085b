//! What there is to do in the city.

use std::sync::Arc;

use firn_city::City;
use firn_city::life::Car;
use firn_city::plan::{Make, nearest_on};
use firn_engine::app::Game;
use firn_engine::weather::Weather;
use firn_engine::world::{World, WorldSettings};
use game_fiefdom::life::{Life, Orders};
use game_fiefdom::presets::{Air, Preset};
use game_fiefdom::town;
use game_fiefdom::tuning::{POPULATION, RUNNING_SPEED, WALKING_SPEED};
use glam::{Vec2, vec2};

use crate::city::{Sandbox, TICK};

fn walking(walk: Vec2) -> Orders {
    Orders { walk, ..Orders::default() }
}

fn driving(wheel: f32, pedal: f32) -> Orders {
    Orders { drive: vec2(wheel, pedal), ..Orders::default() }
}

impl Sandbox {
    fn spot(&self) -> Vec2 {
        self.game.life.player.spot()
    }

    fn depth_m(&self, at: Vec2) -> f32 {
        self.game.world.snow.depth_at(at).unwrap()
    }

    fn use_door(&mut self) {
        self.play(Orders { door: true, ..Orders::default() }, TICK);
    }

    fn car(&self) -> &Car {
        self.game.life.player.car().unwrap()
    }

    fn stop(&mut self) {
        while self.car().body.speed() > 0.0 {
            self.play(driving(0.0, -1.0), TICK);
        }
    }

    fn pace(&mut self, from: Vec2, way: Vec2, run: bool) -> f32 {
        self.travel(from, way);
        self.play(Orders { run, ..walking(way) }, 0.3);
        let start = self.spot();
        self.play(Orders { run, ..walking(way) }, 0.6);
        self.spot().distance(start) / 0.6 / if run { RUNNING_SPEED } else { WALKING_SPEED }
    }
}

#[test]
fn deep_snow_slows_and_crunches_but_not_under_cover_and_walls_and_stairs_are_followed() {
    let mut sandbox = Sandbox::small(Preset::Dusk, 16.0);
    sandbox.game.world.snow.fall(30.0).unwrap();
    sandbox.settle();
    let paces = [sandbox.pace(vec2(18.0, 12.6), Vec2::X, false), sandbox.pace(vec2(18.0, 13.6), Vec2::X, true)];
    let in_deep = sandbox.game.feedback().sounds.pop().unwrap();
    let under_awning = sandbox.pace(vec2(-13.0, -7.1), Vec2::X, false);
    let on_paving = sandbox.game.feedback().sounds.pop().unwrap();
    assert!((paces[0] - 0.75).abs() < 0.02, "{paces:?} {under_awning}");
    assert!((paces[1] - 0.6).abs() < 0.02, "{paces:?} {under_awning}");
    assert!(under_awning > 0.98, "{paces:?} {under_awning}");
    assert!(in_deep.sound != on_paving.sound);
    assert!(in_deep.volume > on_paving.volume);

    sandbox.play(walking(vec2(0.7, -0.7)), 1.0);
    assert!((sandbox.spot().y + 7.16).abs() < 0.03, "{}", sandbox.spot());
    assert!(sandbox.spot().x > -10.3, "{}", sandbox.spot());

    let stairs = sandbox
        .game
        .city
        .plan()
        .stairs
        .iter()
        .find(|stairs| stairs.foot.min_element() > 0.0 && stairs.foot.length() < 70.0);
    let foot = stairs.unwrap().foot;
    sandbox.travel(foot + Vec2::Y, Vec2::NEG_Y);
    let stair = foot - Vec2::Y * 0.6;
    let before_m = sandbox.depth_m(stair);
    sandbox.play(Orders { shovel: true, ..walking(Vec2::NEG_Y) }, 4.5);
    sandbox.settle();
    sandbox.snapshot("stairs");
    assert_eq!(
        sandbox.game.world.snow.ground_at(sandbox.spot()).map(|ground_m| (ground_m * 100.0).round()),
        Some(90.0)
    );
    assert!(before_m > 0.2, "{before_m} {}", sandbox.depth_m(stair));
    assert!(sandbox.depth_m(stair) < 0.02, "{before_m} {}", sandbox.depth_m(stair));
    sandbox.travel(foot + vec2(5.0, -4.0), Vec2::NEG_X);
    sandbox.play(walking(Vec2::NEG_X), 2.0);
    assert!(sandbox.spot().x > foot.x + 3.5, "the terrace's side is too high to climb");
}

#[test]
fn a_parked_car_wipes_defrosts_sheds_its_snow_and_leaves_a_bare_patch() {
    let mut sandbox = Sandbox::small(Preset::FrostyNight, 30.0);
    sandbox.game.world.snow.fall(12.0).unwrap();
    let berth = vec2(-3.4, -17.0);
    sandbox.travel(berth + Vec2::X * 1.6, Vec2::NEG_X);
    sandbox.use_door();
    assert!(sandbox.car().coat.depth_m > 0.085, "{:?}", sandbox.car().coat);
    sandbox.play(Orders::default(), 0.3);
    assert!(sandbox.car().coat.depth_m > 0.085, "{:?}", sandbox.car().coat);
    assert!(sandbox.car().coat.frost > 0.5);
    sandbox.game.camera.zoom(2);
    let mut glass = vec![sandbox.car().glass];
    for stroke in 0..3 {
        sandbox.play(Orders::default(), 1.4);
        sandbox.snapshot(&format!("wipers {stroke}"));
        glass.push(sandbox.car().glass);
    }
    assert!(
        glass.windows(2).all(|pair| pair[1].wiped > pair[0].wiped && pair[1].defrosted > pair[0].defrosted),
        "{glass:?}"
    );
    sandbox.game.camera.zoom(-2);
    sandbox.play(driving(0.0, 1.0), 3.0);
    sandbox.snapshot("plume");
    sandbox.play(driving(0.0, 1.0), 1.0);
    assert!(sandbox.car().coat.depth_m < 0.07, "{:?}", sandbox.car().coat);
    assert!(sandbox.depth_m(berth) < 0.01);
    assert!(sandbox.depth_m(berth + Vec2::X * 3.4) > 0.05);
    sandbox.use_door();
    assert!(sandbox.game.life.player.car().is_some(), "nobody steps out at speed");
    sandbox.stop();
    let left_at = sandbox.spot();
    sandbox.use_door();
    sandbox.settle();
    let shelter = |at| sandbox.game.world.snow.explain(at).unwrap().shelter;
    assert!(sandbox.game.life.player.car().is_none());
    assert_eq!(shelter(left_at), 0.0);
    assert_eq!(shelter(berth), 1.0);
}

#[test]
fn a_car_takes_over_twice_as_far_to_stop_on_snow() {
    let stopping_m = |lying_cm: f64| {
        let mut sandbox = Sandbox::small(Preset::FrostyNight, 16.0);
        sandbox.game.world.snow.fall(lying_cm).unwrap();
        sandbox.travel(vec2(-1.8, -17.0), Vec2::NEG_X);
        sandbox.use_door();
        while sandbox.car().body.speed() < 7.0 {
            sandbox.play(driving(0.0, 1.0), TICK);
        }
        let start = sandbox.spot();
        sandbox.stop();
        sandbox.spot().distance(start)
    };
    let dry = stopping_m(0.0);
    let snowy = stopping_m(8.0);
    assert!(dry > 2.0, "{dry} {snowy}");
    assert!(snowy > dry * 2.0, "{dry} {snowy}");
}

#[test]
fn the_plough_bares_the_road_and_throws_a_windrow_and_a_snowball_grows() {
    let mut sandbox = Sandbox::small(Preset::MorningAfter, 16.0);
    sandbox.travel(vec2(12.5, -1.6), Vec2::NEG_Y);
    let across =
        |sandbox: &Sandbox| (0..70).map(|index| sandbox.depth_m(vec2(1.5, index as f32 * -0.1))).collect::<Vec<_>>();
    let before = across(&sandbox);
    sandbox.use_door();
    assert_eq!(sandbox.car().make, Make::Plough);
    sandbox.play(driving(0.0, 0.8), 3.6);
    sandbox.snapshot("plough");
    sandbox.settle();
    let after = across(&sandbox);
    let deepest = |depths: &[f32]| depths.iter().copied().fold(0.0, f32::max);
    assert!(deepest(&after[23..43]) < 0.02, "{before:?} {after:?}");
    assert!(deepest(&after[46..]) > deepest(&before) + 0.15, "{before:?} {after:?}");

    sandbox.stop();
    sandbox.use_door();
    sandbox.travel(vec2(12.0, 12.6), Vec2::X);
    sandbox.game.sky.held = Some(Air::clear(-2.0));
    sandbox.play(Orders { snowball: true, ..Orders::default() }, TICK);
    sandbox.play(walking(vec2(1.0, 0.0)), 7.0);
    sandbox.snapshot("snowball");
    assert!(sandbox.game.life.sandbox.snowmen.radii_m().all(|radius_m| radius_m > 0.3));
    assert!(sandbox.game.life.sandbox.snowmen.is_held());
}

#[test]
fn ten_minutes_of_traffic_keep_to_the_lanes_and_never_lock_up() {
    for seed in 0..if std::env::var_os("FIRN_LONG").is_some() { 12 } else { 2 } {
        let city = Arc::new(City::new(town::plan(seed)));
        // With no chunk loaded there is no snow, which traffic does not need.
        let mut world = World::new(&mut crate::rig::frame(), city.clone(), &WorldSettings::default()).unwrap();
        let mut life = Life::new(city.clone(), &mut world, vec2(-6.9, -6.9), POPULATION, seed).unwrap();
        life.streets.population.cars *= 2;
        let mut passages = Vec::new();
        let [mut meetings, mut collisions] = [0; 2];
        let mut crossings = 0;
        for _ in 0..10 {
            let before = life.streets.traffic_counts().passages;
            for _ in 0..1200 {
                life.tick(&mut world, &Weather::new(-3.0, 0.0), &Orders::default(), 0.05, 1.0).unwrap();
                let cars: Vec<_> = life.streets.moving_cars().collect();
                for (index, car) in cars.iter().enumerate() {
                    assert!(cars[..index].iter().all(|other| !other.overlaps(car)), "{}", car.body.place().0);
                }
                let feet: Vec<_> = life.streets.people(1.0).map(|person| person.stance.feet).collect();
                for (index, spot) in feet.iter().enumerate() {
                    for gap_m in feet[..index].iter().map(|other| other.distance(*spot)) {
                        meetings += u32::from(gap_m < 1.0);
                        collisions += u32::from(gap_m < 0.35);
                    }
                }
                crossings += life.streets.people_crossing().count();
            }
            passages.push(life.streets.traffic_counts().passages - before);
            let from_street_m = |spot: Vec2| {
                (0..city.plan().streets.len())
                    .map(|index| nearest_on(city.plan().line(index), spot).distance(spot))
                    .fold(1e9, f32::min)
            };
            assert!(life.streets.moving_cars().all(|car| from_street_m(car.body.place().0) < 3.5));
            let on_road =
                life.streets.people(1.0).map(|person| from_street_m(vec2(person.stance.feet.x, person.stance.feet.z)));
            let distances: Vec<_> = on_road.collect();
            assert!(distances.iter().all(|&m| m < 7.2), "{distances:?}");
            // Someone who waits in a crowd may be jostled a step off the kerb.
            let in_road: Vec<_> = distances.iter().filter(|&&m| m < 4.1).collect();
            assert!(in_road.len() <= life.streets.people_crossing().count(), "{in_road:?}");
        }
        println!(
            "seed {seed}: {passages:?} a minute, longest wait {} s",
            life.streets.traffic_counts().longest_wait_seconds
        );
        assert!(passages.iter().all(|&count| count >= 8));
        assert!(life.streets.traffic_counts().longest_wait_seconds < 85.0);
        assert!(crossings > 0);
        assert!(meetings > 1000 && collisions * 100 < meetings, "{collisions} of {meetings}");
    }
}
