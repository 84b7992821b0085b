//! The storm shift, and the plough, the salt and the traffic in it.

use std::fs;

use firn_city::district::Way;
use firn_engine::input::Key;
use glam::{Vec2, vec2};

use super::{Player, SQUARE};
use crate::rig::in_repo;

impl Player {
    /// Drives along the lane that the plough is in, until it has gone this far.
    fn drive(&mut self, distance_m: f32) {
        let start = self.game().life.player.spot();
        self.controls.held.insert(Key::W);
        for _ in 0..600 {
            if self.game().life.player.spot().distance(start) > distance_m {
                return self.controls.held.retain(|&key| key != Key::W);
            }
            self.wait(1);
        }
        panic!("it is stuck at {}", self.game().life.player.spot());
    }

    fn blocked(&self, way: Way) -> usize {
        self.game().shift.as_ref().unwrap().district.of_way(way).filter(|checkpoint| checkpoint.openness == 0.0).count()
    }

    fn deepest_m(&self, from: Vec2, to: Vec2) -> f32 {
        (0..=20).map(|index| self.depth_m(from.lerp(to, index as f32 / 20.0))).fold(0.0, f32::max)
    }
}

#[test]
fn the_blade_banks_left_or_right_carries_when_straight_and_cuts_nothing_when_lifted() {
    let mut player = Player::at(vec2(12.5, -1.6), 16.0);
    player.press(Key::F);
    let banks = |player: &Player, x: f32| {
        [[-4.7, -6.4], [-1.9, -0.2]].map(|[near, far]| player.deepest_m(vec2(x, near), vec2(x, far)))
    };
    player.drive(3.5);
    player.press(Key::G);
    player.assert_reads("Blade straight");
    player.drive(4.0);
    assert!(player.game().world.snow.ledger().carried_kg > 50.0);
    player.press(Key::G);
    player.drive(4.0);
    player.press(Key::Space);
    player.assert_reads("Blade up");
    player.snapshot("blade");
    let lifted_at = player.game().life.player.spot();
    player.hold(&[Key::S], 12);
    player.wait(30);
    player.settle();
    let [right, straight, left] = [7.5, 2.8, -1.5].map(|x| banks(&player, x));
    assert!(right[0] > 0.3 && right[1] < 0.22, "{right:?} {straight:?} {left:?}");
    assert!(straight[0] < 0.25 && straight[1] < 0.22, "{right:?} {straight:?} {left:?}");
    assert!(left[1] > 0.3, "{right:?} {straight:?} {left:?}");
    assert!(player.depth_m(vec2(2.8, -3.3)) < 0.01);
    assert!(player.game().life.player.spot().x < lifted_at.x - 2.0);
    assert!(player.depth_m(lifted_at - Vec2::X * 5.0) > 0.03);
}

#[test]
fn salt_melts_snow_for_a_while_and_the_ledger_books_it() {
    let mut player = Player::at(SQUARE, 4.0);
    let salted = SQUARE + Vec2::Y * 1.4;
    player.press(Key::Y);
    player.save_and_load();
    let melted_kg = player.game().world.snow.ledger().melted_kg;
    player.hold(&[Key::T], 120);
    player.settle();
    player.snapshot("salt");
    assert!(player.depth_m(salted) < player.depth_m(salted + 3.0) - 0.03, "{}", player.depth_m(salted));
    assert!(player.game().world.snow.ledger().melted_kg > melted_kg + 5.0);
}

#[test]
fn traffic_and_walkers_stick_in_deep_snow_and_flow_where_it_is_cleared() {
    let mut player = Player::at(vec2(-8.4, -5.2), 16.0);
    player.press(Key::Tab);
    player.click_on("Deep snow stops traffic");
    player.press(Key::Tab);
    let streets = &mut player.sandbox.game.life.streets;
    streets.population.cars = 4;
    streets.population.walkers = 12;
    streets.population.reach_m = 24.0;
    streets.population.walkers_reach_m = 24.0;
    streets.population.view_m = 24.0;
    player.sandbox.game.world.snow.fall(45.0).unwrap();
    player.settle();
    let watch = |player: &mut Player| {
        let mut most = [0; 2];
        let mut fastest: f32 = 0.0;
        for _ in 0..20 {
            player.hold(&[Key::T], 2);
            let streets = &player.game().life.streets;
            most = [most[0].max(streets.stuck_cars().count()), most[1].max(streets.stuck_people().count())];
            fastest = streets.moving_cars().map(|car| car.body.speed()).fold(fastest, f32::max);
        }
        (most, fastest)
    };
    let (stuck, fastest) = watch(&mut player);
    player.assert_reads("Stuck");
    player.snapshot("stuck");
    assert!(stuck[0] >= 2 && stuck[1] >= 3, "{stuck:?} {fastest}");
    assert_eq!(player.game().life.streets.traffic_counts().passages, 0);

    player.sandbox.game.world.clear_ways(0.0);
    player.settle();
    let (_, fastest) = watch(&mut player);
    assert!(fastest > 3.0, "{fastest}");
    assert_eq!(player.game().life.streets.stuck_cars().count(), 0);
}

#[test]
fn a_bank_across_a_crossing_or_a_door_counts_against_the_player() {
    let mut player = Player::at(vec2(-8.4, -5.2), 16.0);
    assert!(!player.reads("Score"), "the sandbox has no score");
    player.click_on("Storm shift");
    player.assert_reads("Forecast: 25 cm");
    player.assert_reads("Banks have cost 0");
    let shift = |player: &Player| player.game().shift.as_ref().unwrap().district.checkpoints().to_vec();
    let near =
        |way| *shift(&player).iter().filter(|at| at.way == way).min_by_key(|at| at.line[0].length() as u32).unwrap();
    let [crossing, door] = [Way::Crossing, Way::Door].map(near);
    let pass = |player: &mut Player, blade_end: Vec2, heading: Vec2, is_straight: bool| {
        let game = &mut player.sandbox.game;
        game.life.leave_car(&mut game.world).unwrap();
        game.life.board_plough(&mut game.world, blade_end - heading.perp() * 1.35 - heading * 8.0, heading);
        if is_straight {
            player.press(Key::RightBumper);
        }
        player.drive(7.0);
        player.hold(&[Key::S], 45);
        player.wait(30);
    };
    let middle = crossing.line[0].midpoint(crossing.line[1]);
    let heading = -middle.normalize();
    pass(&mut player, middle - heading.perp() * 0.2, heading, true);
    assert_eq!(player.blocked(Way::Crossing), 0, "a straight blade leaves no bank");
    pass(&mut player, middle + heading.perp() * 2.5, heading, false);
    player.assert_reads("Crossing blocked");
    assert_eq!(player.blocked(Way::Door), 0);
    let outward = (door.line[1] - door.line[0]).normalize();
    pass(&mut player, door.line[1] + outward * 0.4, outward.perp(), false);
    player.snapshot("shift");
    player.assert_reads("Door blocked");
    assert!(player.game().shift.as_ref().unwrap().district.of_way(Way::Door).any(|door| door.mean_openness < 1.0));
}

#[test]
fn a_shift_ends_with_a_map_and_a_best_to_beat_and_gives_the_city_back() {
    let mut player = Player::at(vec2(-8.4, -5.2), 4.0);
    fs::copy(in_repo("tests/stored/v1.shifts.json"), player.data().join("shifts.json")).unwrap();
    let depth_m = player.depth_m(vec2(-9.0, -5.5));
    player.click_on("Storm shift");
    player.assert_reads("best 120");
    let work = |player: &mut Player, ploughed_m: f32| {
        player.controls.held.insert(Key::Y);
        player.drive(ploughed_m);
        player.controls.held.clear();
        player.hold(&[Key::T], 1440);
        assert!(player.game().shift.as_ref().unwrap().is_over());
        player.game().shift.as_ref().unwrap().score()
    };
    let idle = work(&mut player, 0.0);
    player.assert_reads(&format!("A new best: {idle}, up from 120"));
    player.click_on("Try again");
    player.assert_reads(&format!("best {idle}"));
    let busy = work(&mut player, 30.0);
    println!("{idle} for standing still, and {busy} for ploughing and salting 30 m");
    assert!(busy > idle);
    player.assert_reads("kept open");
    player.snapshot("result");
    assert!(fs::read_to_string(player.data().join("shifts.json")).unwrap().contains(&busy.to_string()));
    assert_eq!(
        crate::saves::listed(player.data()).len(),
        1,
        "the city that was left is still the one to continue from"
    );
    player.click_on("Back to my city");
    assert!(player.game().shift.is_none());
    assert!(player.game().life.player.car().is_none());
    assert!((player.depth_m(vec2(-9.0, -5.5)) - depth_m).abs() < 0.01);
}
