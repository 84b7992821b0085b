//! Something on four wheels.

use glam::{FloatExt, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};

use super::{check_move, downhill_pull, standing_on};
use crate::error::Result;
use crate::geometry::Contact;
use crate::math::Pose;
use crate::snow::Snow;

/// The tyres' grip in m/s², on dry ground and on full snow.
const GRIP: [f32; 2] = [9.0, 3.2];
const FULL_COVERAGE_M: f32 = 0.02;
const ENGINE: f32 = 5.5;
/// The top speeds in m/s, forward and back.
const TOP_SPEED: [f32; 2] = [13.0, 5.0];
const COASTING: f32 = 1.2;
/// It slows by this many m/s² for each metre of snow that the wheels break through.
const WADING: f32 = 3.0;
const LOCK_RADIANS: f32 = 0.6;
const STEERING_PER_SECOND: f32 = 3.5;
/// Its marks are made each time that it has gone this far. A much longer move is a jump.
const MARK_M: [f32; 2] = [0.3, 6.0];
/// It pins the snow this far around its nose, and as much further as it goes in this time.
const PIN_M: f32 = 0.5;
const PIN_SECONDS: f32 = 0.2;
const TYRE_M: f32 = 0.24;
const USUAL_CLEARANCE_M: f32 = 0.24;
/// The spheres that meet obstacles clear this much.
const BUMPER_M: f32 = 0.32;
/// In a tick it goes this share of the way to the height and the tilt of the ground.
const SUSPENSION: f32 = 0.3;
/// Its wheels stand this share of the way from its middle to its sides and ends.
const WHEELS: Vec2 = Vec2::new(0.86, 0.62);

/// A car or a truck, which is either driven or led along a path, and leaves ruts.
#[derive(Clone, Debug)]
pub struct Vehicle {
    /// Half of its width and of its length.
    half_size: Vec2,
    clearance_m: f32,
    /// Its middle, on the ground, and its facing: a tick ago, and now.
    places: [(Vec3, Vec2); 2],
    /// The slope through its wheels, a tick ago and now.
    slopes: [Vec2; 2],
    /// The height above the terrain of the ground that it rides on, once it has met that.
    raised_m: Option<f32>,
    velocity: Vec2,
    steering: f32,
    marked: (Vec2, Vec2),
}

impl Vehicle {
    /// Makes a vehicle that is at rest. It is at most 2 m wide to obstacles.
    pub fn new(at: Vec2, facing: Vec2, width_m: f32, length_m: f32) -> Self {
        let half_size = Vec2::new(width_m, length_m) / 2.0;
        let place = (Vec3::new(at.x, 0.0, at.y), facing);
        Self {
            half_size,
            clearance_m: USUAL_CLEARANCE_M,
            places: [place; 2],
            slopes: [Vec2::ZERO; 2],
            raised_m: None,
            velocity: Vec2::ZERO,
            steering: 0.0,
            marked: (at, facing),
        }
    }

    /// Sets the height of its underside. It straddles snow up to this deep, and ploughs through the rest. Default: 0.24.
    pub fn with_clearance(self, clearance_m: f32) -> Self {
        Self { clearance_m, ..self }
    }

    /// Drives it for a tick. `controls` are the wheel, rightward, and the pedals, forward, each from −1 to 1. On snow
    /// it has a third of its grip, so it is slow to start and stop, and slides wide of a turn. It runs down a slope.
    pub fn drive(
        &mut self,
        snow: &mut Snow,
        contact: impl Fn(Vec3, f32) -> Option<Contact>,
        controls: Vec2,
        seconds: f32,
    ) -> Result<()> {
        check_move(controls, seconds)?;
        let Vec2 { x: wheel, y: pedal } = controls.clamp(Vec2::NEG_ONE, Vec2::ONE);
        let (mut at, mut facing) = self.place();
        let depth_m = snow.pinned_depth_at(at + facing * self.half_size.y).unwrap_or(0.0);
        let grip = GRIP[0].lerp(GRIP[1], (depth_m / FULL_COVERAGE_M).min(1.0));
        self.steering += (wheel - self.steering).clamp(-STEERING_PER_SECOND * seconds, STEERING_PER_SECOND * seconds);

        self.velocity += downhill_pull(snow, at) * seconds;
        let speed = self.speed();
        // The tyres let it turn somewhat faster than they can make it follow, which is a skid.
        let sharpest = grip * 1.7 / speed.abs().max(1.0);
        let turning = speed * (self.steering * LOCK_RADIANS).tan() / (self.half_size.y * WHEELS.y * 2.0);
        facing = Vec2::from_angle(turning.clamp(-sharpest, sharpest) * seconds).rotate(facing).normalize();
        let push = if pedal * speed < 0.0 { grip } else { ENGINE.min(grip) } * pedal;
        let drag = (COASTING * (1.0 - pedal.abs()) + WADING * depth_m) * seconds;
        let toward_rest = |speed: f32, loss: f32| speed - speed.clamp(-loss, loss);
        let ahead = toward_rest(self.velocity.dot(facing) + push * seconds, drag).clamp(-TOP_SPEED[1], TOP_SPEED[0]);
        self.velocity = facing * ahead + facing.perp() * toward_rest(self.velocity.dot(facing.perp()), grip * seconds);
        at += self.velocity * seconds;

        let radius_m = self.half_size.x.min(1.0);
        for end in [1.0, -1.0, 0.0] {
            let spot = at + facing * (self.half_size.y - radius_m) * end;
            let centre = Vec3::new(spot.x, self.places[1].0.y + BUMPER_M + radius_m, spot.y);
            if let Some(Contact { normal, depth_m }) = contact(centre, radius_m) {
                let out = normal.xz().normalize_or_zero();
                at += out * depth_m;
                self.velocity -= out * self.velocity.dot(out).min(0.0) * 1.15;
            }
        }
        self.arrive(snow, at, facing)
    }

    /// Puts it where its path says.
    pub fn lead(&mut self, snow: &mut Snow, at: Vec2, facing: Vec2, seconds: f32) -> Result<()> {
        check_move(at + facing, seconds)?;
        self.velocity = (at - self.place().0) / seconds;
        self.arrive(snow, at, facing)
    }

    /// Brings it to a halt where it is.
    pub fn park(&mut self) {
        self.places[0] = self.places[1];
        self.slopes[0] = self.slopes[1];
        self.velocity = Vec2::ZERO;
    }

    /// Returns its middle and its facing, as x and z.
    pub fn place(&self) -> (Vec2, Vec2) {
        (self.places[1].0.xz(), self.places[1].1)
    }

    /// Returns the ground under its middle, and its facing, between the last two ticks.
    pub fn stance(&self, blend: f32) -> (Vec3, Vec2) {
        let [before, now] = self.places;
        (before.0.lerp(now.0, blend), before.1.lerp(now.1, blend).normalize_or(now.1))
    }

    /// Returns the same as a pose that faces −z, pitched and rolled by the ground under its wheels.
    pub fn pose(&self, blend: f32) -> Pose {
        let (position, facing) = self.stance(blend);
        Pose { position, orientation: standing_on(self.slopes[0].lerp(self.slopes[1], blend), facing) }
    }

    /// Returns its forward speed, in m/s.
    pub fn speed(&self) -> f32 {
        self.velocity.dot(self.places[1].1)
    }

    /// Returns how a sphere overlaps its rounded outline, at any height.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        let (at, facing) = self.place();
        let spine_m = (self.half_size.y - self.half_size.x).max(0.0);
        let away = centre.xz() - at - facing * (centre.xz() - at).dot(facing).clamp(-spine_m, spine_m);
        let out = away.normalize_or(facing.perp());
        let depth_m = self.half_size.x + radius_m - away.length();
        (depth_m > 0.0).then_some(Contact { normal: Vec3::new(out.x, 0.0, out.y), depth_m })
    }

    /// Stands it on its wheels, which are the front right and left, and then the rear. It follows the terrain at once,
    /// and eases onto anything that is built on that. Returns the mean height of what is built there.
    fn settle_on(&mut self, snow: &Snow, (at, facing): (Vec2, Vec2), wheels: [Vec2; 4]) -> f32 {
        let grounds_m = Vec4::from(wheels.map(|wheel| snow.floor_at(wheel)));
        let terrain_m = Vec4::from(wheels.map(|wheel| snow.terrain().height_m(wheel)));
        let raised_m = (grounds_m - terrain_m).element_sum() / 4.0;
        let spans_m = (self.half_size * WHEELS * 4.0).max(Vec2::splat(1e-3));
        let rises_m =
            [Vec4::new(1.0, -1.0, 1.0, -1.0), Vec4::new(1.0, 1.0, -1.0, -1.0)].map(|signs| grounds_m.dot(signs));
        let slope = facing.perp() * rises_m[0] / spans_m.x + facing * rises_m[1] / spans_m.y;

        let is_new = self.raised_m.is_none() && !snow.terrain().is_level();
        let eased_m = self.raised_m.unwrap_or(0.0).lerp(raised_m, SUSPENSION);
        self.raised_m = Some(eased_m);
        let place = (Vec3::new(at.x, terrain_m.element_sum() / 4.0 + eased_m, at.y), facing);
        self.places = [if is_new { place } else { self.places[1] }, place];
        self.slopes = if is_new { [slope; 2] } else { [self.slopes[1], self.slopes[1].lerp(slope, SUSPENSION)] };
        raised_m
    }

    fn arrive(&mut self, snow: &mut Snow, at: Vec2, facing: Vec2) -> Result<()> {
        snow.pin(at + facing * self.half_size.y, PIN_M + self.velocity.length() * PIN_SECONDS);
        let reach_m = (self.half_size * WHEELS).yx();
        let wheel = |(at, facing): (Vec2, Vec2), way: Vec2| at + facing.rotate(way.yx() * reach_m);
        let wheels = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0), Vec2::NEG_ONE];
        let raised_m = self.settle_on(snow, (at, facing), wheels.map(|way| wheel((at, facing), way)));
        let (from, to) = (self.marked, (at, facing));
        if from.0.distance(at) < MARK_M[0] {
            return Ok(());
        }
        self.marked = to;
        if from.0.distance(at) > MARK_M[1] {
            return Ok(());
        }
        // Going straight, the rear wheels stay in the front ones' ruts.
        let is_straight = from.1.dot(facing) > 0.999_99 && (at - from.0).normalize().dot(facing) > 0.999;
        for &way in &wheels[..if is_straight { 2 } else { 4 }] {
            snow.tyre(wheel(from, way), wheel(to, way), TYRE_M)?;
        }
        if snow.pinned_depth_at(at + facing * self.half_size.y).is_some_and(|depth_m| depth_m > self.clearance_m) {
            let terrain = snow.terrain().clone();
            let axle = |place| {
                [wheels[1], wheels[0]]
                    .map(|way| wheel(place, way))
                    .map(|end| terrain.point(end) + Vec3::Y * (raised_m + self.clearance_m))
            };
            snow.underbody(axle(from), axle(to))?;
        }
        Ok(())
    }
}
