//! The rules of each mode, and what answers them.

use firn_engine::app::Moment;
use glam::{Vec3, Vec3Swizzles, vec3};

use super::*;
use crate::play::gift::GiftStage;
use crate::play::snowballs::Snowballs;
use crate::play::{PlayEvent, advent};
use crate::tuning::INTRO_SECONDS;

#[test]
fn the_intro_is_short_and_can_be_skipped_and_the_clock_waits_for_the_first_scoop() {
    let mut rig = Rig::new(ModeKind::Hunt, false).measured();
    rig.tick(&[]);
    let head = rig.game.play.head;
    rig.until(|rig| rig.hunt().buried().count() == rig.hunt().gifts.len());
    assert!(rig.game.play.seconds <= INTRO_SECONDS);
    assert!(rig.game.play.head == head);
    for _ in 0..300 {
        rig.tick(&[]);
    }
    assert_eq!(rig.hunt().clock, 0.0);
    assert_eq!(rig.hunt().found(), 0);
    rig.tick(&[Key::Primary]);
    rig.until(|rig| rig.hunt().clock > 0.0);

    let mut rig = Rig::new(ModeKind::Hunt, false).measured();
    rig.tick(&[Key::Enter]);
    assert_eq!(rig.hunt().buried().count(), rig.hunt().gifts.len());
}

#[test]
fn every_event_is_heard_and_felt_in_its_own_tick_and_the_music_speeds_up() {
    let mut rig = Rig::new(ModeKind::Hunt, true);
    let mut counts = [0; 3];
    let mut beats = Vec::new();
    while rig.game.play.finished_seconds.is_none() {
        let feedback = rig.tick(&[]);
        let play = &rig.game.play;
        let is_freed = play.events.iter().any(|event| matches!(event, PlayEvent::Freed(..)));
        for (count, happened) in counts.iter_mut().zip([play.stroke.bit, play.stroke.thrown.is_some(), is_freed]) {
            assert!(
                !happened || (feedback.pulses.len() >= 2 && feedback.sounds.iter().any(|sound| sound.at.is_some()))
            );
            *count += u32::from(happened);
        }
        assert!(play.effort.strokes > 0 || play.stroke.cutting > 0.0 || feedback.pulses.is_empty());
        assert!(rig.hunt().found() > 0 || play.effort.strokes <= 2, "the first gift is shallow");
        beats.extend(
            feedback.sounds.iter().filter(|sound| sound.at.is_none() && sound.volume == 0.3).map(|_| rig.hunt().clock),
        );
    }
    assert!(counts[0] >= 20, "{counts:?}");
    assert!(counts[1] >= 20, "{counts:?}");
    assert_eq!(counts[2], 10, "{counts:?}");
    assert!(beats[beats.len() - 1] - beats[beats.len() - 11] < (beats[10] - beats[0]) * 0.9);
    rig.until(|rig| rig.hunt().gifts.iter().all(|gift| gift.stage == GiftStage::Stowed));
}

#[test]
fn a_freed_gift_settles_on_the_snow_and_stays_found_and_the_rest_wait_out_the_clock() {
    let mut rig = Rig::new(ModeKind::Hunt, false).measured();
    rig.tick(&[Key::Enter]);
    let spot = rig.hunt().buried().nth(3).unwrap().xz();
    rig.game.play.snow.brush(spot, 0.4, -1.0).unwrap();
    rig.until(|rig| rig.hunt().found() == 1);
    rig.game.play.snow.brush(spot, 0.9, 0.5).unwrap();
    rig.until(|rig| rig.hunt().gifts[3].stage == GiftStage::Flying);
    let body = rig.hunt().gifts[3].body;
    let snow = &rig.game.play.snow;
    assert!(body.is_still(), "{body:?}");
    assert!(
        (0.1..0.2).contains(&(body.pose.position.y - snow.height_at(body.pose.position.xz()).unwrap())),
        "{body:?}"
    );

    rig.tick(&[Key::Primary]);
    rig.until(|rig| rig.game.play.finished_seconds.is_some());
    rig.game.play.snow.brush(spot * 0.0, 5.0, -9.0).unwrap();
    for _ in 0..80 {
        rig.tick(&[]);
    }
    assert_eq!(rig.hunt().found(), 1);
    assert_eq!(rig.hunt().clock, 90.0);
    assert_eq!(rig.game.scores.standings.leaders[0].gifts, 1);
    rig.tick(&[Key::Confirm]);
    rig.tick(&[]);
    assert_eq!(rig.hunt().found(), 0);
    assert!(rig.game.play.finished_seconds.is_none());
}

#[test]
fn snowballs_carve_grow_and_stack_into_a_snowman() {
    let mut rig = Rig::new(ModeKind::Free, false);
    let mut snowballs = Snowballs::default();
    let snow = &mut rig.game.play.snow;
    let nothing = firn_engine::geometry::Collider::new(&Default::default());
    let goal = vec3(0.9, 0.0, -1.3);
    for (index, start) in [vec3(-1.3, 0.0, -1.3), vec3(-0.3, 0.0, -0.7), vec3(0.9, 0.0, -0.3)].into_iter().enumerate() {
        snowballs.add(snow, start).unwrap();
        for _ in 0..500 {
            let ball = &snowballs.balls[index];
            let goal = if index == 0 { goal } else { snowballs.balls[0].body.pose.position };
            let way = (goal - ball.body.pose.position).with_y(0.0);
            let is_pushed = ball.on.is_none() && way.length() > 0.05;
            let blade = if is_pushed {
                ball.body.pose.position - way.normalize() * (ball.body.radius_m + 0.11)
            } else {
                Vec3::Y * 9.0
            };
            snowballs.tick(snow, &nothing, blade, &mut Vec::new(), TICK).unwrap();
            snow.tick_blocking(&mut rig.frame, TICK).unwrap();
        }
    }
    let [base, body, head] = [0, 1, 2].map(|index| snowballs.balls[index].body);
    assert!(base.radius_m > 0.14, "{base:?}");
    assert!(snow.depth_at((0.3, -1.3).into()) < snow.depth_at((0.3, -1.6).into()), "{base:?}");
    assert!(head.pose.position.y > body.pose.position.y);
    assert!(body.pose.position.y > base.pose.position.y + base.radius_m);
    assert_eq!(snowballs.heads().count(), 1);
}

#[test]
fn advent_grows_each_day_and_remembers() {
    let area = |number| {
        advent::AdventDay::new(number).patch().into_iter().reduce(|min, max| max - min).unwrap().element_product()
    };
    assert!(area(1) < 0.6);
    assert!(area(24) > 6.0);
    assert!((1..24).all(|day| area(day + 1) > area(day)));
    let mut rig = Rig::new(ModeKind::Advent, true);
    rig.until(|rig| rig.game.play.finished_seconds.is_some());
    let effort = rig.game.play.effort;
    assert!(effort.strokes >= 2, "{effort:?}");
    assert!(effort.litres > 40.0, "{effort:?}");
    assert!(effort.kilograms > 4.0, "{effort:?}");

    let rig = Rig::with_data(ModeKind::Advent, true, rig.data);
    assert!(matches!(&rig.game.play.mode, Mode::Advent(day) if day.number == 2));
    assert_eq!(rig.game.scores.records.advent.strokes, effort.strokes);

    let player = Rig::with_data(ModeKind::Advent, false, rig.data);
    assert_eq!(player.game.scores.records.advent.strokes, 0, "the bot has a calendar of its own");
}

#[test]
fn a_frame_keeps_to_the_headsets_budget() {
    let mut rig = Rig::new(ModeKind::Hunt, true);
    let pipelines_built = rig.frame.counters().pipelines_built;
    // A round has a new yard, whose first frame makes the renderer's cache of its snow.
    rig.until(|rig| rig.game.play.effort.strokes > 0);
    let first = Moment::new(&rig.frame, 0.0, 1.0);
    rig.game.draw(&mut rig.frame, &first).unwrap();
    let mut peak = [0; 2];
    for strokes in [2, 10, 25] {
        rig.until(|rig| rig.game.play.effort.strokes >= strokes && rig.game.play.snow.lumps().count() > 0);
        rig.frame.finish().unwrap();
        let before = rig.frame.counters();
        let moment = Moment::new(&rig.frame, 0.0, 1.0);
        rig.game.draw(&mut rig.frame, &moment).unwrap();
        rig.frame.finish().unwrap();
        let after = rig.frame.counters();
        peak = [peak[0].max(after.triangles - before.triangles), peak[1].max(after.draws - before.draws)];
        let passes: Vec<_> = rig.frame.pass_times().iter().map(|pass| pass.name).collect();
        assert!(passes == ["refresh", "shadow", "overhead", "lamp", "scene"], "{passes:?}");
        assert_eq!(after.pipelines_built, pipelines_built);
    }
    println!("{peak:?}");
    assert!(peak[0] <= 500_000, "{peak:?}");
    assert!(peak[1] <= 120, "{peak:?}");
}
