//! A snow shovel in the player's hands.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::check_move;
use super::grip::Grip;
use super::swing::Swing;
use crate::error::{Result, require};
use crate::input::{Input, Key};
use crate::math::{Bounds, Pose};
use crate::snow::{Carrier, Load, Snow};

const SHAFT_PER_EYE_HEIGHT: f32 = 0.68;
/// So that nobody strikes the real floor, the cut goes this far below the edge.
const FORGIVEN_M: f32 = 0.03;
/// Further or faster than these, a move is the tracking's and not the player's.
const JUMP_M: f32 = 0.5;
const JUMP_M_PER_S: f32 = 20.0;
/// A move digs only if the hands make this share of it, so a flick of the wrist just pats.
const MIN_ARM_SHARE: f32 = 0.25;
/// A move scoops only if the cosine between it and the blade's heading is above this.
const EDGE_FIRST: f32 = 0.35;
/// The load slides off when the blade tips further than these, forward or sideways and backward.
const SPILLING_RADIANS: [f32; 2] = [0.61, 1.1];
/// It pins the snow this far around its edge, and digs only once the nearer part of that has arrived.
const PIN_M: f32 = 2.0;
const FEELING_M: f32 = 0.7;
const SPILLING_SECONDS: f32 = 0.22;
const CRUMBS_M3: f64 = 0.0005;
/// The edge knocks what is this near to it, if it moves this fast. It does so again once it has gone this far.
const KNOCK_M: f32 = 0.16;
const KNOCKING_M_PER_S: f32 = 0.4;
const BETWEEN_KNOCKS_M: f32 = 0.35;
/// With hard snow on, the edge goes only this far into snow that is denser than this.
const HARD_BITE_M: f32 = 0.025;
const HARD_DENSITY: f32 = 150.0;
/// A fully loaded blade is drawn this late, and this much lower.
const LAG_SECONDS: f32 = 0.06;
const SAG_M: f32 = 0.04;
const MAX_LAG_M: f32 = 0.1;

/// It is picked up by touching it, or with [`Key::Primary`], and held with either hand or both. In one hand it lies
/// the way that [the controller points](crate::input::aim_of).
///
/// Edge first it scoops, face first it pats, and sideways it pushes a berm. Its load flies off
/// when the blade slows hard, and slides off when it tips. It knocks the snow off what it strikes.
#[derive(Clone, Debug)]
pub struct Shovel {
    carrier: Carrier,
    shaft_m: f32,
    grip: Grip,
    /// This is the grip's pose, but kept above the ground.
    handle: Pose,
    swing: Swing,
    /// The box around the cut that is being made.
    cutting: Option<Bounds>,
    last_knock: Option<Vec3>,
    /// These two lags in a row make a critically damped spring.
    lagging: [Vec3; 2],
    hard_snow: bool,
    throw_bounds: Option<[Vec2; 2]>,
}

/// What a shovel did in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stroke {
    /// The edge entered the snow.
    pub bit: bool,
    /// How fast the edge is moving through snow, in m/s. 0 if it is still or clear.
    pub cutting: f32,
    /// It is cutting along the ground.
    pub scraping: bool,
    /// It struck something that holds snow, and shook that loose.
    pub knocked: bool,
    /// What left the blade, thrown or spilled.
    pub shed: Load,
    /// The velocity of what was shed, if it was thrown.
    pub thrown: Option<Vec3>,
}

impl Shovel {
    /// The blade's width, and its length from neck to edge.
    pub const BLADE_M: Vec2 = Vec2::new(0.45, 0.35);
    /// The blade is bent up from the shaft by this.
    pub const LIFT_RADIANS: f32 = 0.52;
    /// The blade holds 30 litres.
    const CAPACITY_M3: f32 = 0.03;

    /// Makes a shovel that waits with its handle at `resting`, and suits a player whose eyes are 0.8 to 2.5 m up.
    pub fn new(snow: &mut Snow, resting: Pose, eye_height_m: f32) -> Result<Self> {
        require!((0.8..=2.5).contains(&eye_height_m), "eye height is {eye_height_m} m, but must be 0.8 to 2.5 m");
        Ok(Self {
            carrier: snow.add_carrier(Self::CAPACITY_M3)?,
            shaft_m: eye_height_m * SHAFT_PER_EYE_HEIGHT,
            grip: Grip::new(resting),
            handle: resting,
            swing: Swing::default(),
            cutting: None,
            last_knock: None,
            lagging: [resting.position; 2],
            hard_snow: false,
            throw_bounds: None,
        })
    }

    /// Makes snow that has been trodden or patted harder to dig. Default: off.
    pub fn set_hard_snow(&mut self, hard: bool) {
        self.hard_snow = hard;
    }

    /// Shortens any throw that would land outside a box of x and z, so that its heap stays in view. Default: `None`.
    pub fn keep_throws_within(&mut self, bounds: Option<[Vec2; 2]>) {
        self.throw_bounds = bounds;
    }

    /// Follows the hands, and cuts in the same tick. A loss of tracking or focus, a recentre or a
    /// jump moves it without cutting or throwing. Call it for unfocused ticks too.
    pub fn tick(&mut self, snow: &mut Snow, input: &Input, seconds: f32) -> Result<Stroke> {
        check_move(Vec2::ZERO, seconds)?;
        let controls = input.controls();
        let before = self.blade();
        let hands = if controls.unfocused { [None; 2] } else { controls.hands };
        let hands_move = self.grip.follow(hands, input.held(Key::Primary), self.shaft_m, seconds);
        self.handle = self.above_ground(snow, self.grip.handle);
        let blade = self.blade();
        let moved_m = edge_of(self.blade()).distance(edge_of(before));
        snow.pin(edge_of(blade).xz(), PIN_M);
        let is_real = |way: &Vec3| !controls.recentred && way.length() < JUMP_M && moved_m < JUMP_M_PER_S * seconds;
        let Some(hands_move) = hands_move.filter(is_real).filter(|_| snow.is_pinned(edge_of(blade).xz(), FEELING_M))
        else {
            self.swing.forget();
            self.lagging = [blade.position; 2];
            return Ok(Stroke::default());
        };

        let mut stroke = self.dig(snow, [before, blade], hands_move, seconds)?;
        let load_at = blade.point(Vec3::new(0.0, 0.06, -Self::BLADE_M.y / 2.0));
        let throw = self.swing.follow(load_at, seconds);
        let throw =
            throw.map(|throw| self.throw_bounds.map_or(throw, |bounds| shortened(snow, load_at, throw, bounds)));
        let load = self.load(snow);
        if self.cutting.is_some() {
            // Stopping in the snow is no throw.
            self.swing.forget();
        } else if load.m3 > 0.0 && (throw.is_some() || is_tipped(blade)) {
            let share =
                if throw.is_some() || load.m3 < CRUMBS_M3 { 1.0 } else { 1.0 - (-seconds / SPILLING_SECONDS).exp() };
            let downhill = Vec3::NEG_Y.reject_from_normalized(blade.orientation * Vec3::Y);
            let from = if throw.is_some() { load_at } else { load_at + downhill * Self::BLADE_M.y / 2.0 };
            snow.spill(
                self.carrier,
                share,
                from,
                throw.unwrap_or((self.swing.velocity() + downhill * 0.5).clamp_length_max(5.0)),
            )?;
            stroke.shed = Load { kg: load.kg * f64::from(share), m3: load.m3 * f64::from(share) };
            stroke.thrown = throw;
        }

        let fullness = self.fullness(snow);
        let ease = 1.0 - (-2.0 * seconds / (LAG_SECONDS * fullness)).exp();
        self.lagging[0] = self.lagging[0].lerp(blade.position - Vec3::Y * SAG_M * fullness, ease);
        self.lagging[1] = self.lagging[1].lerp(self.lagging[0], ease);
        Ok(stroke)
    }

    /// Returns the blade's pose, which is at its neck and faces its edge, with y out of its face.
    pub fn blade(&self) -> Pose {
        self.blade_on(self.handle)
    }

    /// Returns the blade as it should be drawn: it lags and sags with the load, by 10 cm at most.
    pub fn drawn_blade(&self, snow: &Snow) -> Pose {
        let lag = (self.lagging[1] - self.blade().position).clamp_length_max(MAX_LAG_M) * f32::from(self.is_held());
        let turn = Quat::from_rotation_arc(self.handle.ahead(), (self.handle.ahead() * self.shaft_m + lag).normalize());
        self.blade_on(self.above_ground(snow, Pose { orientation: turn * self.handle.orientation, ..self.handle }))
    }

    /// Returns the middle of the cutting edge.
    pub fn edge(&self) -> Vec3 {
        edge_of(self.blade())
    }

    /// Returns where the middle of the edge lies in the axes of the rear hand's aim.
    pub fn edge_from_handle(&self) -> Vec3 {
        edge_of(self.blade_on(Pose::default()))
    }

    /// Returns the length from the handle to the blade's neck.
    pub fn shaft_m(&self) -> f32 {
        self.shaft_m
    }

    /// Returns the rear hand and the front one, as 0 for the left and 1 for the right.
    pub fn hands(&self) -> [Option<usize>; 2] {
        [self.grip.rear, self.grip.rear.filter(|_| self.grip.has_front).map(|rear| 1 - rear)]
    }

    /// Returns whether it has been picked up.
    pub fn is_held(&self) -> bool {
        self.grip.rear.is_some()
    }

    /// Returns what is on the blade, this tick's cut included.
    pub fn load(&self, snow: &Snow) -> Load {
        snow.load_of(self.carrier)
    }

    /// Returns how full the blade is, from 0 to 1.
    pub fn fullness(&self, snow: &Snow) -> f32 {
        (self.load(snow).m3 as f32 / Self::CAPACITY_M3).min(1.0)
    }

    fn dig(&mut self, snow: &mut Snow, [before, blade]: [Pose; 2], hands_move: Vec3, seconds: f32) -> Result<Stroke> {
        let edge = edge_of(blade);
        let way = edge_of(blade) - edge_of(before);
        let [from, to] = [before, blade].map(|blade| self.across(snow, blade, 1.0));
        // The snow at the edge itself is already cut, so it feels a little ahead.
        let feelers = [0.1, 0.5, 0.9].map(|share| to[0].lerp(to[1], share) + blade.ahead().with_y(0.0) * 0.05);
        let is_under = |point: Vec3| {
            let height_m = point.y.max(snow.terrain().height_m(point.xz()));
            snow.height_at(point.xz()).is_some_and(|top_m| top_m > height_m + 0.005)
        };
        let was_cutting = self.cutting.is_some();
        let is_in = feelers.into_iter().any(is_under);

        let heading = way.normalize_or_zero();
        let local = (blade.orientation.inverse() * way).normalize_or_zero();
        let by_arms = hands_move.dot(heading) >= way.length() * MIN_ARM_SHARE;
        let is_scoop = by_arms && -local.z > EDGE_FIRST && local.y < 0.75;
        if is_scoop && (is_in || was_cutting) {
            snow.sweep(self.carrier, from, to)?;
        } else if is_in && by_arms && local.x.abs() > 0.7 {
            let [from, to] = [before, blade]
                .map(|blade| [0.0, 1.0].map(|along| self.across(snow, blade, along)[usize::from(local.x > 0.0)]));
            snow.underbody(from, to)?;
        } else if is_in && local.y < 0.0 {
            snow.pat(self.across(snow, blade, 0.0), to)?;
        }

        if is_in {
            let so_far = self.cutting.into_iter().flat_map(|cut| [cut.min, cut.max]);
            self.cutting = Some(Bounds::around(so_far.chain(from).chain(to)));
        } else if let Some(cut) = self.cutting.take().filter(|_| !snow.view().table.extent.has_fine_prints()) {
            // One blur hides the cells and leaves the lip crisp. Coarse cells are so much of a cut that they get none.
            snow.blur(cut.centre().xz(), cut.size().xz().length() / 2.0 + 0.15)?;
        }
        self.last_knock.take_if(|last| last.distance(edge) > BETWEEN_KNOCKS_M);
        let may_knock = self.last_knock.is_none() && way.length() > KNOCKING_M_PER_S * seconds;
        let knocked = may_knock && snow.knock(edge, KNOCK_M)?;
        self.last_knock = if knocked { Some(edge) } else { self.last_knock };
        let cutting = f32::from(is_in) * way.length() / seconds;
        let scraping = is_scoop && snow.ground_at(edge.xz()).is_some_and(|ground_m| edge.y < ground_m + FORGIVEN_M);
        Ok(Stroke { bit: is_in && !was_cutting, cutting, scraping, knocked, ..Stroke::default() })
    }

    /// Returns the two ends of the line that it cuts on, `along` of the way from the neck to the edge.
    fn across(&self, snow: &Snow, blade: Pose, along: f32) -> [Vec3; 2] {
        let ahead = (blade.point(Vec3::NEG_Z * Self::BLADE_M.y * along) + blade.ahead() * 0.05).xz();
        let is_hard = self.hard_snow && snow.density_at(ahead) > Some(HARD_DENSITY);
        let lowest_m = snow.height_at(ahead).filter(|_| is_hard).map_or(f32::MIN, |top_m| top_m - HARD_BITE_M);
        let ends =
            [-0.5, 0.5].map(|side| blade.point(Vec3::new(side * Self::BLADE_M.x, 0.0, -Self::BLADE_M.y * along)));
        ends.map(|end| end.with_y((end.y - FORGIVEN_M).max(lowest_m)))
    }

    fn blade_on(&self, handle: Pose) -> Pose {
        Pose {
            position: handle.point(Vec3::NEG_Z * self.shaft_m),
            orientation: handle.orientation * Quat::from_rotation_x(Self::LIFT_RADIANS),
        }
    }

    /// Swings it up about the hand until it clears the ground, so that it slides along that.
    fn above_ground(&self, snow: &Snow, mut handle: Pose) -> Pose {
        for tip in [self.edge_from_handle(), Vec3::NEG_Z * self.shaft_m] {
            let way = handle.orientation * tip;
            let at = handle.point(tip);
            let rise = (snow.floor_at(at.xz()) - handle.position.y) / tip.length();
            if way.y / tip.length() < rise && rise < 1.0 {
                let level = way.with_y(0.0).normalize_or(handle.orientation * Vec3::Y) * (1.0 - rise * rise).sqrt();
                handle.orientation =
                    Quat::from_rotation_arc(way.normalize(), level.with_y(rise).normalize()) * handle.orientation;
            }
        }
        handle
    }
}

fn edge_of(blade: Pose) -> Vec3 {
    blade.point(Vec3::NEG_Z * Shovel::BLADE_M.y)
}

/// Slows a throw's level part, so that it comes down within the bounds.
fn shortened(snow: &Snow, from: Vec3, velocity: Vec3, [min, max]: [Vec2; 2]) -> Vec3 {
    let seconds = snow.terrain().seconds_of_flight(from, velocity);
    let landing = (from.xz() + velocity.xz() * seconds).max(min).min(max);
    let level = ((landing - from.xz()) / seconds.max(0.1)).clamp_length_max(velocity.xz().length());
    Vec3::new(level.x, velocity.y, level.y)
}

/// Returns whether the load slides off. The blade's raised back lets it tip further that way.
fn is_tipped(blade: Pose) -> bool {
    let down = blade.orientation.inverse() * Vec3::NEG_Y;
    down.angle_between(Vec3::NEG_Y) > SPILLING_RADIANS[usize::from(down.z > down.x.abs() * 1.5)]
}
