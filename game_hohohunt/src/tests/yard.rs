//! The yard, the lesson at the start, the end, and the calendar.

use chrono::NaiveDate;
use glam::{Vec3, vec3};

use super::*;
use crate::play::PlayEvent;
use crate::play::advent::Outlook;
use crate::play::sleigh::WRECK;
use crate::setup::calendar_day;
use crate::steering::ShovelStance;
use crate::tuning::FENCE_M;

#[test]
fn a_round_is_shown_first_and_leaves_its_banks_in_the_yard_and_ends_in_fireworks() {
    let mut rig = Rig::new(ModeKind::Hunt, true).measured();
    rig.tick(&[]);
    assert!(rig.game.look.round.tutor.spot.is_some());
    let before = rig.depths();
    let lost_before = rig.game.play.snow.ledger().lost_kg;
    rig.until(|rig| rig.game.play.effort.strokes > 0);
    assert!(rig.game.look.round.tutor.spot.is_none());
    rig.until(|rig| rig.game.play.finished_seconds.is_some());

    let mut bursts = Vec::new();
    while rig.game.play.finished_seconds < Some(5.9) {
        rig.tick(&[]);
        let play = &rig.game.play;
        bursts.extend(play.events.iter().filter(|event| matches!(event, PlayEvent::Burst(..))).map(|_| play.seconds));
    }
    assert!(bursts.len() >= 9 && bursts.windows(2).all(|pair| pair[1] - pair[0] > 1.0 / 3.0), "{bursts:?}");
    assert!(rig.game.play.sleigh().position.y > WRECK.y + 2.0);

    let risen_m = rig.depths().iter().zip(before).map(|(after, before)| after - before).fold(0.0, f32::max);
    let lost_kg = rig.game.play.snow.ledger().lost_kg - lost_before;
    assert!(risen_m > 0.25, "{risen_m}");
    assert!(lost_kg < rig.game.play.effort.kilograms * 0.25, "{lost_kg} kg of {:?}", rig.game.play.effort);
    assert!(rig.game.look.round.effects.clods.resting().count() > 200);
}

#[test]
fn the_wind_has_left_a_drift_behind_the_shed() {
    let rig = Rig::new(ModeKind::Hunt, false);
    let depth_m = |x: f32, z: f32| rig.game.play.snow.depth_at((x, z).into()).unwrap();
    assert!(depth_m(-0.9, -1.8) > depth_m(1.6, 1.2) + 0.12, "{} {}", depth_m(-0.9, -1.8), depth_m(1.6, 1.2));
}

#[test]
fn the_shovel_knocks_snow_off_the_fence_the_shed_and_the_boughs() {
    let mut rig = Rig::new(ModeKind::Free, false);
    rig.tick(&[]);
    let caps_kg = |rig: &mut Rig| {
        rig.depths();
        let caps = rig.game.play.snow.caps(&mut rig.frame).unwrap();
        [0, 1, 2].map(|index| caps[index].as_ref().unwrap().kg)
    };
    for (index, target) in
        [vec3(0.0, FENCE_M, 1.9), vec3(-1.5, 0.95, -2.15), vec3(1.65, 0.9, -0.95)].into_iter().enumerate()
    {
        let before = caps_kg(&mut rig)[index];
        let mut knocks = 0;
        for tick in 0..50 {
            let edge = target + Vec3::Y * (0.1 + (45 - tick).clamp(0, 20) as f32 * 0.02);
            let stance = ShovelStance { edge, yaw: f32::atan2(-target.x, -target.z), pitch: -0.5 };
            let mut controls = rig.steered(&[]);
            controls.hands = stance.hands(&rig.game.play.shovel).map(Some);
            controls.held.insert(Key::Primary);
            rig.feed(TICK, controls);
            knocks += u32::from(rig.game.play.stroke.knocked);
        }
        let after = caps_kg(&mut rig)[index];
        assert!(knocks > 0 && after < before - 0.3, "fixture {index}: {knocks} knocks, from {before} to {after} kg");
    }
}

#[test]
fn the_calendar_follows_december_and_no_two_days_look_alike() {
    let on = |month, day| calendar_day(NaiveDate::from_ymd_opt(2026, month, day).unwrap());
    assert_eq!([on(11, 30), on(12, 1), on(12, 17), on(12, 31)], [None, Some(1), Some(17), Some(24)]);
    let mut records = hohohunt_event::records::Records::default();
    records.open_days = Some(17);
    records.set_next_day(17);
    records.add_day(records.next_day(), Default::default());
    assert_eq!(records.next_day(), 1, "tomorrow's door stays shut");

    let days: Vec<_> = (1..=24).map(Outlook::of_day).collect();
    assert!(days.windows(2).all(|pair| pair[0].hour != pair[1].hour && pair[0].weather != pair[1].weather));
    assert!(days.iter().enumerate().all(|(index, day)| !days[..index].contains(day)));
}
