//! A small solver for round things, over parry3d's contacts.

use glam::{FloatExt, Quat, Vec3, Vec3Swizzles};

use crate::geometry::Contact;
use crate::math::{GRAVITY, Pose};
use crate::snow::Snow;

const BOUNCE: f32 = 0.2;
/// This deceleration is in m/s². Snow stops things quickly, and holds them on any slope that it stands at itself.
const BRAKING: f32 = 9.0;
/// On a hillside it is braked only this much, and runs on. The change comes between these slopes.
const HILLSIDE_BRAKING: f32 = 1.2;
const HILLSIDE: [f32; 2] = [0.1, 0.25];
/// It pins the snow as far around as it goes in this time, so that it meets the true surface anywhere.
const PIN_SECONDS: f32 = 0.3;
const RESTING_M_PER_S: f32 = 0.05;

/// Something that falls, tumbles and comes to rest, as a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// The position of its middle, and how it is turned.
    pub pose: Pose,
    /// Its velocity, in m/s.
    pub velocity: Vec3,
    /// The sphere's radius.
    pub radius_m: f32,
}

impl Ball {
    /// Makes a ball that is at rest.
    pub fn new(pose: Pose, radius_m: f32) -> Self {
        Self { pose, velocity: Vec3::ZERO, radius_m }
    }

    /// Moves it against the snow, the terrain or else the plane y = 0, and whatever `contact` says a sphere overlaps. Returns how hard it
    /// struck any of them, in m/s, or `None` if it is in the air.
    pub fn tick(
        &mut self,
        snow: &mut Snow,
        contact: impl Fn(Vec3, f32) -> Option<Contact>,
        seconds: f32,
    ) -> Option<f32> {
        snow.pin(self.pose.position.xz(), self.radius_m + self.velocity.length() * PIN_SECONDS);
        self.velocity += GRAVITY * seconds;
        let start = self.pose.position;
        self.pose.position += self.velocity * seconds;
        let centre = self.pose.position;
        let radius_m = self.radius_m;
        let terrain = snow.terrain();
        let normal = terrain.normal(centre.xz());
        let depth_m = radius_m - terrain.flattened(centre).y * normal.y;
        let floor = (depth_m > 0.0).then_some(Contact { normal, depth_m });
        let contacts = [snow.contact(centre, radius_m).or(floor), contact(centre, radius_m)];
        let impact = contacts.into_iter().flatten().map(|contact| self.rebound(contact)).reduce(f32::max)?;

        let steepness =
            f32::inverse_lerp(HILLSIDE[0], HILLSIDE[1], terrain.slope(centre.xz()).length()).clamp(0.0, 1.0);
        self.velocity = self.velocity.move_towards(Vec3::ZERO, BRAKING.lerp(HILLSIDE_BRAKING, steepness) * seconds);
        if self.is_still() {
            // Being pushed out along a slope's normal would make it creep down.
            self.pose.position = start.with_y(self.pose.position.y);
        }
        self.roll_by(self.pose.position - start);
        Some(impact)
    }

    /// Pushes two apart if they overlap, the smaller the more. Returns whether they did.
    pub fn collide(&mut self, other: &mut Self) -> bool {
        let apart = self.pose.position - other.pose.position;
        let normal = apart.normalize_or(Vec3::Y);
        let depth_m = self.radius_m + other.radius_m - apart.length();
        if depth_m > 0.0 {
            let share = other.radius_m.powi(3) / (self.radius_m.powi(3) + other.radius_m.powi(3));
            let closing = (other.velocity - self.velocity).dot(normal).max(0.0) * (1.0 + BOUNCE);
            for (ball, share) in [(self, share), (other, share - 1.0)] {
                ball.pose.position += normal * depth_m * share;
                ball.velocity += normal * closing * share;
            }
        }
        depth_m > 0.0
    }

    /// Turns it as if it had rolled this far over level ground.
    pub fn roll_by(&mut self, way: Vec3) {
        self.pose.orientation =
            (Quat::from_scaled_axis(Vec3::Y.cross(way) / self.radius_m) * self.pose.orientation).normalize();
    }

    /// Returns whether it has all but stopped.
    pub fn is_still(&self) -> bool {
        self.velocity.length() < RESTING_M_PER_S
    }

    fn rebound(&mut self, Contact { normal, depth_m }: Contact) -> f32 {
        let impact = (-self.velocity.dot(normal)).max(0.0);
        self.pose.position += normal * depth_m;
        self.velocity += normal * impact * if impact > 1.0 { 1.0 + BOUNCE } else { 1.0 };
        impact
    }
}
