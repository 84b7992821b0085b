//! The shovel, driven by poses.

use std::f32::consts::PI;

use firn_engine::bodies::{Shovel, Stroke};
use firn_engine::input::{Controls, Input, Key};
use firn_engine::math::Pose;
use glam::{Quat, Vec2, Vec3, vec3};

use crate::rig::{Field, assert_near, lying};

const LEVEL: f32 = -Shovel::LIFT_RADIANS;

struct Digger {
    field: Field,
    shovel: Shovel,
    input: Input,
    hertz: f32,
    /// The edge, and the shaft's pitch.
    at: (Vec3, f32),
    sides: [bool; 2],
    strokes: Vec<Stroke>,
}

impl Digger {
    /// Starts in 30 cm of snow, facing north from z = 0.
    fn new(hertz: f32, sides: [bool; 2]) -> Self {
        let mut settings = lying([4.0, 5.0], 0.02, 0.3);
        settings.corner_m = (-2.0, -4.5).into();
        let mut field = Field::new(&settings, Vec::new());
        let shovel = Shovel::new(&mut field.snow, Pose { position: Vec3::splat(9.0), ..Pose::default() }, 1.7).unwrap();
        let mut digger = Self {
            field,
            shovel,
            input: Input::default(),
            hertz,
            at: (vec3(0.0, 0.5, -0.7), LEVEL),
            sides,
            strokes: Vec::new(),
        };
        for _ in 0..20 {
            digger.tick(|controls| _ = controls.held.insert(Key::Primary));
        }
        digger
    }

    fn tick(&mut self, change: impl FnOnce(&mut Controls)) {
        let orientation = Quat::from_rotation_x(self.at.1);
        let rear = Pose { position: self.at.0 - orientation * self.shovel.edge_from_handle(), orientation };
        let front = Pose { position: rear.point(Vec3::NEG_Z * 0.5 * f32::from(self.sides[1])), orientation };
        let mut controls = Controls::default();
        controls.hands = [self.sides[0].then_some(front), self.sides[1].then_some(rear)];
        change(&mut controls);
        controls.hands = controls.hands.map(|hand| hand.map(firn_engine::input::grip_of));
        self.input = self.input.then(controls);
        self.strokes.push(self.shovel.tick(&mut self.field.snow, &self.input, self.hertz.recip()).unwrap());
        self.field.snow.tick_blocking(&mut self.field.frame, self.hertz.recip()).unwrap();
    }

    fn go(&mut self, edge: Vec3, pitch: f32, seconds: f32) {
        let from = self.at;
        let ticks = (seconds * self.hertz).round();
        for share in (1..=ticks as u32).map(|index| 0.5 - (index as f32 / ticks * PI).cos() / 2.0) {
            self.at = (from.0.lerp(edge, share), from.1 + (pitch - from.1) * share);
            self.tick(|_| {});
        }
    }

    fn scoop(&mut self, x: f32, height_m: f32) {
        for (y, z, seconds) in
            [(0.5, -0.7, 0.5), (height_m, -0.85, 1.0 / 6.0), (height_m, -1.2, 1.0 / 3.0), (0.6, -1.15, 1.0 / 3.0)]
        {
            self.go(vec3(x, y, z), LEVEL, seconds);
        }
    }

    fn fling(&mut self, way: Vec3) {
        self.go(self.at.0 + way, LEVEL + 0.2, 1.0 / 3.0);
        self.go(self.at.0, LEVEL, 1.0 / 6.0);
    }

    fn litres(&self) -> [f64; 2] {
        [self.shovel.load(&self.field.snow).m3, self.strokes.iter().map(|stroke| stroke.shed.m3).sum()]
            .map(|m3| m3 * 1000.0)
    }
}

#[test]
fn the_same_strokes_move_the_same_volume_at_any_rate_with_either_hand_or_both() {
    let cases =
        [(72.0, [true; 2]), (90.0, [true; 2]), (120.0, [true; 2]), (72.0, [true, false]), (72.0, [false, true])];
    let litres = cases.map(|(hertz, sides)| {
        let mut digger = Digger::new(hertz, sides);
        assert_eq!(digger.shovel.hands().iter().flatten().count(), sides.iter().filter(|&&held| held).count());
        for (x, height_m) in [(-0.6, 0.22), (0.0, 0.25), (0.6, 0.1)] {
            digger.scoop(x, height_m);
            digger.fling(vec3(0.0, 0.4, -0.5));
        }
        digger.field.settled();
        assert_eq!(digger.litres()[0], 0.0);
        assert_eq!(digger.strokes.iter().filter(|stroke| stroke.thrown.is_some()).count(), 3);
        digger.litres()[1]
    });
    assert!(litres[0] > 60.0, "{litres:?}");
    assert!(litres.iter().all(|other| (other / litres[0] - 1.0).abs() < 0.02), "{litres:?}");
}

#[test]
fn it_cuts_in_the_tick_that_it_enters_and_throws_where_it_is_swung() {
    let piles = [-1.0, 1.0].map(|side| {
        let mut digger = Digger::new(72.0, [true; 2]);
        digger.go(vec3(0.0, 0.335, -0.7), LEVEL, 0.5);
        assert_eq!(digger.litres()[0], 0.0);
        assert!(!digger.strokes.iter().any(|stroke| stroke.bit));
        digger.at.0 += vec3(0.0, -0.04, -0.06);
        digger.tick(|_| {});
        assert!(digger.strokes.last().unwrap().bit);
        assert!(digger.litres()[0] > 0.0);
        assert!(digger.field.depth(0.0, -0.75) < 0.28);
        digger.tick(|_| {});
        assert_eq!(digger.strokes.last().unwrap().cutting, 0.0, "a still blade is silent");
        digger.scoop(0.0, 0.18);
        let sag_m = digger.shovel.blade().position.distance(digger.shovel.drawn_blade(&digger.field.snow).position);
        assert!((0.02..=0.1).contains(&sag_m), "{sag_m}");
        digger.fling(vec3(side * 0.3, 0.3, -0.4));
        let (at, depth) = digger.field.settled().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!(depth > 0.38);
        at + glam::vec2(-2.0, -4.5)
    });
    assert!(piles[1].x > 0.7, "{piles:?}");
    assert!(piles[1].y < -2.0, "{piles:?}");
    assert!(piles[0].abs_diff_eq(piles[1] * glam::vec2(-1.0, 1.0), 0.08), "{piles:?}");
}

#[test]
fn a_tipped_load_slides_off_little_by_little() {
    let mut digger = Digger::new(72.0, [true; 2]);
    digger.scoop(0.0, 0.15);
    digger.go(digger.at.0, LEVEL - 0.5, 1.0);
    assert_near(digger.litres()[0], 30.0, 0.01);
    digger.go(digger.at.0, LEVEL - 0.8, 0.4);
    assert!((2.0..25.0).contains(&digger.litres()[0]));
    digger.go(digger.at.0, LEVEL - 0.8, 1.5);
    digger.field.settled();
    assert_eq!(digger.litres()[0], 0.0);
    assert_eq!(digger.field.snow.ledger().lost_kg, 0.0);
}

#[test]
fn jiggling_the_wrist_earns_under_a_quarter_of_full_strokes() {
    let mut digger = Digger::new(72.0, [false, true]);
    for x in [-1.2, -0.6, 0.0, 0.6, 1.2] {
        digger.scoop(x, 0.18);
        digger.fling(vec3(0.0, 0.4, -0.5));
    }
    let mut jiggler = Digger::new(72.0, [false, true]);
    for seconds in (0..digger.strokes.len()).map(|tick| tick as f32 / 72.0) {
        // The hand even wanders over the same ground, and shakes a little.
        let position = vec3(seconds * 0.27 - 1.2, 1.05, 0.1 + (seconds * 25.0).sin() * 0.015);
        let orientation = Quat::from_rotation_y((seconds * 19.0).sin() * 0.15)
            * Quat::from_rotation_x(LEVEL - 0.1 + (seconds * 25.0).sin() * 0.2);
        jiggler.tick(|controls| controls.hands[1] = Some(Pose { position, orientation }));
    }
    let [full, jiggled] = [&digger, &jiggler].map(|player| player.litres().iter().sum::<f64>());
    assert!(jiggler.strokes.iter().any(|stroke| stroke.bit), "{jiggled} against {full}");
    assert!(jiggled < full / 4.0, "{jiggled} against {full}");
}

#[test]
fn lost_tracking_and_jumps_cut_nothing_and_keep_the_load() {
    let zeros = Some(Pose { position: Vec3::ZERO, orientation: Quat::from_array([0.0; 4]) });
    for (lost_ticks, lost) in [(10, zeros), (10, None), (0, None)] {
        let mut digger = Digger::new(72.0, [true; 2]);
        digger.scoop(0.0, 0.22);
        digger.go(vec3(0.0, 0.6, -1.5), LEVEL, 1.0);
        digger.go(vec3(0.0, 0.33, -1.5), LEVEL, 0.5);
        let before = digger.field.settled();
        let litres = digger.litres();
        for _ in 0..lost_ticks {
            digger.tick(|controls| controls.hands = [lost; 2]);
        }
        digger.at.0 = vec3(0.3, 0.1, -2.5);
        for _ in 0..10 {
            digger.tick(|_| {});
        }
        assert!(digger.shovel.edge().abs_diff_eq(digger.at.0, 1e-3));
        assert!(digger.shovel.drawn_blade(&digger.field.snow).position.is_finite());
        assert!(litres[0] > 10.0);
        assert!(digger.litres() == litres);
        assert!(digger.field.settled() == before);
    }
}

#[test]
fn the_face_pats_the_side_pushes_and_hard_snow_resists() {
    let dug = [false, true].map(|hard| {
        let mut digger = Digger::new(72.0, [true; 2]);
        digger.shovel.set_hard_snow(hard);
        for z in [-0.95, -1.3] {
            for y in [0.5, 0.1, 0.5] {
                digger.go(vec3(0.0, y, z), LEVEL, 0.4);
            }
        }
        assert!(digger.litres() == [0.0; 2]);
        assert!((0.16..0.2).contains(&digger.field.depth(0.0, -1.15)));
        digger.scoop(0.0, 0.12);
        digger.litres()[0]
    });
    assert!(dug[1] > 0.0, "{dug:?}");
    assert!(dug[1] < dug[0] * 0.6, "{dug:?}");

    let mut digger = Digger::new(72.0, [true; 2]);
    for edge in [vec3(0.0, 0.2, -0.7), vec3(0.7, 0.2, -0.7)] {
        digger.go(edge, LEVEL, 0.7);
    }
    assert!(digger.field.settled().iter().any(|&(_, depth)| depth > 0.32));
    assert!(digger.field.depth(0.6, -0.5) < 0.2);
    assert!(digger.litres() == [0.0; 2]);
}

#[test]
fn hands_take_hold_let_go_and_change_places_and_the_blade_stops_at_the_ground() {
    let mut digger = Digger::new(72.0, [true; 2]);
    let mut with_left = |back_m: f32, aside_m: f32| {
        digger.tick(|controls| {
            controls.hands[0] =
                controls.hands[1].map(|right| Pose { position: right.point(vec3(aside_m, 0.0, back_m)), ..right })
        });
        digger.shovel.hands()
    };
    assert_eq!(with_left(-0.5, 0.25), [Some(1), Some(0)]);
    assert_eq!(with_left(-0.3, 0.7), [Some(1), None]);
    assert_eq!(with_left(-0.4, 0.1), [Some(1), Some(0)]);
    assert_eq!(with_left(0.2, 0.0), [Some(0), Some(1)]);

    let mut digger = Digger::new(72.0, [true; 2]);
    digger.go(vec3(0.0, -0.3, -1.4), LEVEL - 0.2, 1.0);
    assert!(digger.shovel.edge().y.abs() < 0.02);
    assert!(digger.strokes.iter().any(|stroke| stroke.scraping));
}

#[test]
fn a_shovel_digs_the_same_whatever_is_watched() {
    let [everything, nothing] = [f32::INFINITY, 0.0].map(|reach_m| {
        let mut digger = Digger::new(72.0, [true; 2]);
        digger.field.snow.watch(Vec2::splat(100.0), reach_m);
        digger.field.snow.brush(Vec2::new(0.0, -1.0), 0.3, 0.1).unwrap();
        for x in [0.0, 0.3] {
            digger.scoop(x, 0.15);
            digger.go(vec3(x, 0.6, -1.6), -1.2, 0.5);
        }
        digger.field.snow.watch(Vec2::ZERO, f32::INFINITY);
        digger.field.settled();
        (digger.field.snow.mass_map(), digger.strokes)
    });
    assert!(everything.1.iter().any(|stroke| stroke.shed.kg > 0.0));
    assert!(everything == nothing);
}

#[test]
fn the_front_hand_takes_hold_whether_the_rear_one_points_at_it_or_closes_around_the_shaft() {
    for degrees in [0.0_f32, 20.0, 40.0, 60.0] {
        let mut digger = Digger::new(72.0, [false, true]);
        let along = digger.shovel.blade().orientation * Quat::from_rotation_x(-Shovel::LIFT_RADIANS) * Vec3::NEG_Z;
        // The shaft has followed the rear wrist down, away from where the front hand is put.
        let hold = |controls: &mut Controls, has_front: bool| {
            let rear = controls.hands[1].as_mut().unwrap();
            rear.position.y += 0.6;
            let front = Pose { position: rear.position + along * 0.55, ..*rear };
            rear.orientation *= Quat::from_rotation_x(-degrees.to_radians());
            controls.hands[0] = has_front.then_some(front);
        };
        for tick in 0..30 {
            digger.tick(|controls| hold(controls, tick > 10));
        }
        assert_eq!(digger.shovel.hands(), [Some(1), Some(0)], "{degrees}°");
        let shaft = digger.shovel.blade().orientation * Quat::from_rotation_x(-Shovel::LIFT_RADIANS) * Vec3::NEG_Z;
        assert!(shaft.angle_between(along) < 0.01, "{degrees}°");
    }
}
