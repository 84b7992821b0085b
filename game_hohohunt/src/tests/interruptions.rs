//! The headset's life cycle, fed with what a runtime cannot be made to raise.

use std::time::{Duration, UNIX_EPOCH};

use firn_engine::input::lifecycle::{Event, Lifecycle, SessionCommand};
use firn_engine::math::Pose;
use glam::Vec3;

use super::*;

const FRAME_NS: i64 = 13_888_889;

pub struct TestHeadset {
    pub rig: Rig,
    pub life: Lifecycle,
    pub now: i64,
}

impl TestHeadset {
    pub fn on(rig: Rig) -> Self {
        let mut headset = Self { rig, life: Lifecycle::new(HoHoHunt::TURNOVER_SECONDS), now: 0 };
        assert_eq!(
            headset.hear(&[Event::Idle, Event::Ready, Event::Unfocused, Event::Focused]),
            [SessionCommand::Begin]
        );
        headset.frame(Controls::default());
        headset
    }

    /// Plays until the blade is in the snow, on the second stroke.
    pub fn digging() -> Self {
        let mut headset = Self::on(Rig::new(ModeKind::Hunt, true));
        headset.rig.until(|rig| rig.game.play.effort.strokes == 2 && rig.game.play.stroke.cutting > 0.5);
        headset
    }

    pub fn hear(&mut self, events: &[Event]) -> Vec<SessionCommand> {
        events.iter().filter_map(|&event| self.life.hear(event)).collect()
    }

    pub fn frame(&mut self, controls: Controls) -> Controls {
        self.now += FRAME_NS;
        let (seconds, controls) =
            self.life.frame(self.now, UNIX_EPOCH + Duration::from_nanos(self.now as u64), controls);
        self.rig.feed(seconds, controls.clone());
        controls
    }

    /// Returns the last poses, moved as one.
    fn shifted(&self, way: Vec3) -> Controls {
        let mut controls = self.rig.input.controls().clone();
        let shift = |pose: Pose| Pose { position: pose.position + way, ..pose };
        controls.head = controls.head.map(shift);
        controls.hands = controls.hands.map(|hand| hand.map(shift));
        controls
    }

    fn state(&mut self) -> (Vec<f32>, f32, f64) {
        (self.rig.depths(), self.rig.hunt().clock, self.rig.game.play.shovel.load(&self.rig.game.play.snow).kg)
    }
}

#[test]
fn stopping_for_a_moment_is_one_end_and_one_begin_and_changes_nothing() {
    let mut headset = TestHeadset::digging();
    let before = headset.state();
    let elsewhere = headset.shifted(Vec3::NEG_Z * 0.2);
    assert_eq!(headset.hear(&[Event::Unfocused, Event::Stopping, Event::Stopping, Event::Idle]), [SessionCommand::End]);
    assert!(!headset.life.is_running());
    headset.now += 6_000_000_000;
    assert_eq!(headset.hear(&[Event::Ready, Event::Ready, Event::Unfocused, Event::Focused]), [SessionCommand::Begin]);
    headset.frame(elsewhere.clone());
    assert!(headset.state() == before);
    assert!(before.1 > 1.0);

    headset.frame(elsewhere);
    let after = headset.state();
    assert!(after.0 == before.0);
    assert!((after.1 - before.1 - TICK).abs() < 1e-4);
    assert_eq!(headset.hear(&[Event::Gone]), [SessionCommand::Quit]);
}

#[test]
fn a_long_visit_to_the_system_menu_stops_the_clock_and_digs_nothing() {
    let mut headset = TestHeadset::digging();
    let before = headset.state();
    headset.hear(&[Event::Unfocused]);
    for _ in 0..800 {
        let controls = headset.rig.steered(&[]);
        assert!(headset.life.is_running());
        assert!(headset.frame(controls).unfocused);
    }
    assert!(headset.state() == before);
}

#[test]
fn a_recentre_announced_three_times_applies_once_and_cuts_nothing() {
    let mut headset = TestHeadset::digging();
    // Small enough to pass for a stroke, were it not announced.
    let before = headset.state();
    let [still, recentred] = [0.0, 0.2].map(|way| headset.shifted(Vec3::NEG_Z * way));
    let announcement = Event::Recentre { at: headset.now + FRAME_NS * 2 };
    let mut applied = Vec::new();
    for controls in [&still, &recentred, &recentred, &recentred] {
        headset.hear(&[announcement; 3]);
        applied.push(headset.frame(controls.clone()).recentred);
    }
    let after = headset.state();
    assert!(applied == [false, true, false, false], "{applied:?}");
    assert!(after.0 == before.0, "{applied:?}");
    assert!(after.2 == before.2, "{applied:?}");
}
