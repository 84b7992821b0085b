//! One visitor after another, with nobody touching a button.

use firn_engine::app::Moment;
use firn_engine::graph::Detail;
use firn_engine::input::lifecycle::Event;
use firn_engine::math::Pose;
use glam::{Quat, Vec3, vec3};

use super::interruptions::TestHeadset;
use super::*;
use crate::tuning::INTRO_SECONDS;

/// The events of taking a headset off and putting it on, as each kind of runtime reports them.
const WAYS_OFF: [(&[Event], &[Event]); 3] = [
    (
        &[Event::Unfocused, Event::Hidden, Event::Stopping, Event::Idle],
        &[Event::Ready, Event::Hidden, Event::Unfocused, Event::Focused],
    ),
    (&[Event::Unfocused, Event::Hidden], &[Event::Unfocused, Event::Focused]),
    (&[Event::Worn(false)], &[Event::Worn(true)]),
];

impl TestHeadset {
    fn take_off_for(&mut self, seconds: i64, way: usize) {
        let (off, on) = WAYS_OFF[way % WAYS_OFF.len()];
        self.hear(off);
        if self.life.is_running() {
            assert!(self.frame(Controls::default()).unfocused);
            assert!(self.rig.game.play.paused);
        }
        self.now += seconds * 1_000_000_000;
        self.hear(on);
    }

    /// Returns the seconds until the game was theirs.
    fn put_on(&mut self, head: Pose) -> f32 {
        let mut controls = Controls::default();
        controls.head = Some(head);
        let seconds = (1..1000).find(|_| !self.frame(controls.clone()).unfocused).unwrap() as f32 * TICK;
        self.rig.wait_until_ready();
        seconds
    }

    /// Moves the head for a while, and returns whether the game was waiting for a new player at any time.
    fn carry(&mut self, seconds: f32, head_at: impl Fn(f32) -> Pose) -> bool {
        (0..(seconds / TICK) as u32).fold(false, |was_vacant, frame| {
            let mut controls = Controls::default();
            controls.head = Some(head_at(frame as f32 * TICK));
            self.frame(controls).vacant | was_vacant
        })
    }
}

fn standing(at: Vec3, toward: Vec3) -> Pose {
    Pose::looking_at(at, at + toward)
}

/// Returns the head of someone who stands as still as people can.
fn swaying(eye_m: f32) -> impl Fn(f32) -> Pose {
    move |seconds| standing(vec3((seconds * 1.5).sin() * 0.002, eye_m, 0.0), Vec3::NEG_Z)
}

#[test]
fn a_headset_with_no_sensor_is_handed_over_by_its_motion() {
    let mut headset = TestHeadset::on(Rig::new(ModeKind::Hunt, false));
    headset.life = std::mem::take(&mut headset.life).judging_motion();
    let measured_m = |headset: &mut TestHeadset| {
        headset.rig.wait_until_ready();
        headset.rig.game.play.eye_height_m
    };
    assert!(!headset.carry(15.0, swaying(1.7)), "standing still is no absence");
    assert_eq!(measured_m(&mut headset), 1.7);

    assert!(headset.carry(14.0, |_| standing(Vec3::Y * 0.75, Vec3::X)), "it lay on a table");
    headset.carry(12.0, swaying(1.3));
    assert_eq!(measured_m(&mut headset), 1.3);

    assert!(headset.carry(6.0, swaying(1.8)), "it went straight to someone taller");
    assert_eq!(measured_m(&mut headset), 1.8);

    let dangling =
        |seconds: f32| Pose { orientation: Quat::from_rotation_z(1.5 + seconds.sin() * 0.2), ..swaying(1.0)(seconds) };
    assert!(headset.carry(11.0, dangling), "it hung by its strap");
    headset.carry(2.0, swaying(1.6));
    assert_eq!(measured_m(&mut headset), 1.6);
}

#[test]
fn wiping_the_sensor_measures_nobody_for_good() {
    let mut headset = TestHeadset::on(Rig::new(ModeKind::Hunt, false));
    headset.take_off_for(30, 2);
    headset.carry(4.0, |seconds| standing(Vec3::Y * (1.1 + (seconds * 4.0).sin() * 0.1), Vec3::X));
    headset.carry(4.0, |_| standing(Vec3::Y * 1.1, vec3(0.1, -1.0, 0.0)));
    assert!(headset.rig.input.controls().vacant, "neither waving it nor holding it face down is wearing it");

    // Held level and steady, it does pass for a child's head, but only until the cloth is taken away.
    headset.put_on(standing(Vec3::Y * 1.1, Vec3::X));
    headset.take_off_for(2, 2);
    headset.put_on(standing(Vec3::Y * 1.25, Vec3::X));
    assert_eq!(headset.rig.game.play.eye_height_m, 1.25);
}

#[test]
fn a_new_yard_is_made_off_the_frame_thread_and_needs_no_new_framebuffer() {
    let mut rig = Rig::new(ModeKind::Hunt, false);
    let draw = |rig: &mut Rig| {
        let moment = Moment::new(&rig.frame, 0.0, 1.0);
        rig.game.draw(&mut rig.frame, &moment).unwrap();
        rig.frame.finish().unwrap();
    };
    rig.until(|rig| rig.game.play.seconds > 0.1);
    draw(&mut rig);
    let before = rig.frame.counters();
    rig.tick(&[Key::Tab]);
    assert_eq!(rig.frame.counters().allocations, before.allocations);
    draw(&mut rig);
    assert_eq!(rig.game.play.mode.kind(), ModeKind::Hunt, "the old yard is drawn meanwhile");

    rig.tick(&[]);
    assert_eq!(rig.game.play.mode.kind(), ModeKind::Free);
    let triangles = [Detail::Full, Detail::Reduced, Detail::Least].map(|detail| {
        rig.frame.set_detail(detail);
        let before = rig.frame.counters().triangles;
        draw(&mut rig);
        rig.frame.counters().triangles - before
    });
    println!("Triangles at each detail: {triangles:?}");
    assert!(triangles.is_sorted_by(|more, fewer| more * 9 > fewer * 10), "{triangles:?}");
    assert!(before.framebuffers_made > 0);
    assert_eq!(rig.frame.counters().framebuffers_made, before.framebuffers_made);
}

#[test]
fn midnight_opens_the_next_advent_day() {
    let mut rig = Rig::new(ModeKind::Advent, false);
    let mut day_on = |month: u32, day: u32| {
        rig.game.open_calendar(chrono::NaiveDate::from_ymd_opt(2026, month, day).unwrap());
        (rig.game.scores.records.next_day(), rig.game.scores.records.open_days)
    };
    assert_eq!([day_on(12, 9), day_on(12, 10), day_on(1, 1)], [(9, Some(9)), (10, Some(10)), (10, None)]);
}

#[test]
fn nine_seconds_off_is_a_pause_and_ten_is_a_new_player_who_is_measured_and_centred() {
    let mut headset = TestHeadset::digging();
    for way in 0..WAYS_OFF.len() {
        let before = headset.rig.hunt().clock;
        let head = headset.rig.game.play.head;
        headset.take_off_for(9, way);
        assert!(headset.put_on(head) < 0.05, "{way}");
        assert!((before..before + 0.11).contains(&headset.rig.hunt().clock), "{way}");
    }
    for (way, eye_m) in [1.2, 1.9, 1.5].into_iter().enumerate() {
        headset.take_off_for(10, way);
        let seconds = headset.put_on(standing(vec3(0.7, eye_m, -0.4), vec3(1.0, -0.5, 0.3)));
        let play = &headset.rig.game.play;
        assert!((1.0..2.0).contains(&seconds), "{seconds}, {}", play.seconds);
        assert!(play.seconds < TICK * 1.5, "{seconds}, {}", play.seconds);
        assert!((play.eye_height_m - eye_m).abs() < 1e-5, "{}", play.eye_height_m);
        let head = headset.rig.input.controls().head.unwrap();
        assert!(head.position.abs_diff_eq(Vec3::Y * eye_m, 1e-5));
        assert!(head.ahead().x.abs() < 1e-5);
        assert!(head.ahead().z < 0.0);
    }
}

#[test]
fn every_round_of_a_long_day_starts_as_the_first_did_in_the_same_memory() {
    let rounds = if std::env::var_os("FIRN_LONG").is_some() { 200 } else { 18 };
    let data = tempfile::tempdir().unwrap();
    std::fs::create_dir(data.path().join("brand")).unwrap();
    std::fs::write(data.path().join("brand/brand.toml"), "round.seconds = 5").unwrap();
    let mut headset = TestHeadset::on(Rig::with_data(ModeKind::Hunt, true, data));
    let is_finished = |rig: &Rig| rig.game.play.finished_seconds.is_some();
    let states: [&dyn Fn(&mut Rig); 6] = [
        &|rig| rig.until(|rig| rig.game.play.seconds > INTRO_SECONDS / 2.0),
        &|rig| rig.until(|rig| rig.game.play.stroke.cutting > 0.5),
        &|rig| rig.until(|rig| rig.game.play.snow.lumps().count() > 0),
        &|rig| rig.until(is_finished),
        &|rig| (0..2).for_each(|index| _ = rig.tick(&[[Key::Tab, Key::Enter][index]])),
        &|rig| (0..3).for_each(|index| _ = rig.tick(&[[Key::Tab, Key::H][index % 2]])),
    ];
    let mut first = None;
    let mut memory = Vec::new();
    for round in 0..rounds {
        headset.take_off_for(30, round / states.len());
        headset.put_on(standing(vec3(0.3, 1.65, 0.1), Vec3::X));
        let rig = &mut headset.rig;
        let moment = Moment::new(&rig.frame, 0.0, 1.0);
        rig.game.draw(&mut rig.frame, &moment).unwrap();
        let gifts: Vec<_> = rig.hunt().gifts.iter().map(|gift| gift.body.pose).collect();
        let start = (rig.depths(), gifts, rig.game.play.effort, rig.game.scores.standings.player.is_some());
        assert!(*first.get_or_insert_with(|| start.clone()) == start, "round {round}");
        memory.push((rig.frame.memory_bytes(), resident_bytes()));

        states[round % states.len()](rig);
        headset.hear(&[Event::Unfocused]);
        for _ in 0..3 {
            headset.frame(Controls::default());
        }
        headset.hear(&[Event::Focused]);
        if headset.rig.game.play.mode.kind() == ModeKind::Hunt && round % 2 == 1 {
            headset.rig.until(is_finished);
        }
    }
    assert!(headset.rig.game.scores.records.rounds.len() >= rounds / 3 - 1);
    let early = memory[rounds / 3];
    let last = memory[rounds - 1];
    println!("GPU and resident bytes: {early:?} a third of the way, {last:?} at the end");
    assert_eq!(early.0, last.0);
    // The other tests share this process, and are over by then only in a long run.
    assert!(rounds < 200 || last.1 < early.1 + (16 << 20), "{memory:?}");
}

fn resident_bytes() -> u64 {
    std::fs::read_to_string("/proc/self/statm").unwrap().split(' ').nth(1).unwrap().parse::<u64>().unwrap() * 4096
}
