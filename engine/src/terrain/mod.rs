//! Hills for the snow to lie on, from an elevation file or from a function.
//!
//! ```
//! use firn_engine::glam::{UVec2, Vec2};
//! use firn_engine::terrain::Terrain;
//!
//! let ramp = Terrain::from_fn(UVec2::splat(65), Vec2::splat(640.0), |at| at.x * 0.5 - 100.0)?;
//! assert_eq!(ramp.height_m(Vec2::new(105.0, 300.0)), -47.5);
//! assert_eq!(ramp.range_m(), [-100.0, 220.0]);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod file;
mod heightmap;
mod hills;
mod holes;
mod ranges;
mod relief;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use file::TerrainScale;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
pub(crate) use heightmap::Heightmap;
use ranges::RangePyramid;
pub(crate) use relief::{Relief, band_position};

use crate::error::{Error, Result, require};
use crate::geometry::Hit;
use crate::jobs::Jobs;
use crate::math::GRAVITY;

/// This is 4,097 each way, as in Unity's largest terrain.
const MAX_SAMPLES: u64 = 4097 * 4097;
const MAX_SIZE_M: f32 = 400_000.0;
const MAX_HEIGHT_M: f32 = 12_000.0;
/// A slope is measured over this share of the way between two samples.
const SLOPE_STEP: f32 = 0.125;
const MAX_RAY_STEPS: f32 = 100_000.0;
const RAY_HALVINGS: u32 = 20;
const FLIGHT_STEP_SECONDS: f32 = 0.05;

/// The bare ground's height everywhere. Its north-west corner is the origin, and beyond its border each edge carries
/// on level. Clones share their data. The default is level ground at y = 0.
#[derive(Clone, Default)]
pub struct Terrain(Option<Arc<Hills>>);

struct Hills {
    heightmap: Heightmap,
    size_m: Vec2,
    ranges: RangePyramid,
    relief: OnceLock<Relief>,
}

impl Terrain {
    /// Makes terrain of this size by asking for the height at evenly spaced spots, from border to border. There must be
    /// at least two `samples` each way, and at most 4,097² in all. A height that is not finite is a hole, and is filled.
    pub fn from_fn(samples: UVec2, size_m: Vec2, height_m: impl Fn(Vec2) -> f32) -> Result<Self> {
        check_samples(samples.x.into(), samples.y.into()).map_err(Error::Invalid)?;
        let heightmap = Heightmap::from_fn(samples.as_ivec2(), Vec2::ZERO, size_m / (samples - 1).as_vec2(), height_m);
        Self::of(heightmap, size_m)
    }

    fn of(mut heightmap: Heightmap, size_m: Vec2) -> Result<Self> {
        let is_possible = size_m.to_array().iter().all(|metres| (1.0..=MAX_SIZE_M).contains(metres));
        require!(is_possible, "the terrain's size is {size_m} m, but must be 1 to {MAX_SIZE_M} m each way");
        require!(heightmap.heights_m.iter().any(|height| height.is_finite()), "the terrain has nothing but holes");
        holes::fill(&mut heightmap);
        let ranges = RangePyramid::of(&heightmap);
        let [lowest_m, highest_m] = ranges.whole();
        let is_earthly = lowest_m.abs().max(highest_m.abs()) <= MAX_HEIGHT_M;
        require!(is_earthly, "its heights run from {lowest_m} to {highest_m}, but must be within ±{MAX_HEIGHT_M} m");
        Ok(Self(Some(Arc::new(Hills { heightmap, size_m, ranges, relief: OnceLock::new() }))))
    }

    /// Returns whether this is the default, which is no terrain at all.
    pub fn is_level(&self) -> bool {
        self.0.is_none()
    }

    /// Returns its extent along x and z, which is zero for the default.
    pub fn size_m(&self) -> Vec2 {
        self.0.as_ref().map_or(Vec2::ZERO, |hills| hills.size_m)
    }

    /// Returns the distance between its samples along x and z.
    pub fn spacing_m(&self) -> Vec2 {
        self.heightmap().map_or(Vec2::ZERO, |heightmap| heightmap.spacing_m)
    }

    /// Returns its lowest and its highest y.
    pub fn range_m(&self) -> [f32; 2] {
        self.0.as_ref().map_or([0.0; 2], |hills| hills.ranges.whole())
    }

    /// Returns the y of the ground. It passes smoothly through every sample, and never overshoots them.
    #[inline]
    pub fn height_m(&self, at: Vec2) -> f32 {
        self.heightmap().map_or(0.0, |heightmap| heightmap.smooth(at))
    }

    /// Returns the point on the ground at a spot.
    pub fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, self.height_m(at), at.y)
    }

    /// Returns the ground's rise over run along x and z.
    pub fn slope(&self, at: Vec2) -> Vec2 {
        let Some(heightmap) = self.heightmap() else { return Vec2::ZERO };
        let step_m = heightmap.spacing_m * SLOPE_STEP;
        let rise = |axis: Vec2| heightmap.smooth(at + axis * step_m) - heightmap.smooth(at - axis * step_m);
        Vec2::from(Vec2::AXES.map(rise)) / (step_m * 2.0)
    }

    /// Returns the ground's unit normal.
    pub fn normal(&self, at: Vec2) -> Vec3 {
        normal_of(self.slope(at))
    }

    /// Returns where the way from `from` to `to` first lies on or under the ground. It may miss a graze that is
    /// shorter than half of the samples' spacing.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let step_m = if self.is_level() { f32::INFINITY } else { self.spacing_m().min_element() / 2.0 };
        let steps = (from.xz().distance(to.xz()) / step_m).ceil().clamp(1.0, MAX_RAY_STEPS);
        let is_under = |share: f32| self.flattened(from.lerp(to, share)).y <= 0.0;
        let mut under = (0..=steps as u32).map(|step| step as f32 / steps).find(|&share| is_under(share))?;
        let mut above = (under - steps.recip()).max(0.0);
        for _ in 0..RAY_HALVINGS {
            let middle = above.midpoint(under);
            if is_under(middle) { under = middle } else { above = middle }
        }
        let position = from.lerp(to, under);
        Some(Hit { position, normal: self.normal(position.xz()), distance_m: from.distance(position) })
    }

    /// Returns about how long something that is thrown takes to come down to the ground, and never less.
    pub(crate) fn seconds_of_flight(&self, from: Vec3, velocity: Vec3) -> f32 {
        let drop_m = (from.y - self.range_m()[0]).max(0.0);
        let longest = (velocity.y + (velocity.y.powi(2) - 2.0 * GRAVITY.y * drop_m).sqrt()) / -GRAVITY.y;
        let has_landed = |&seconds: &f32| {
            let falls = velocity.y + GRAVITY.y * seconds < 0.0;
            falls && self.flattened(from + velocity * seconds + GRAVITY * (seconds * seconds / 2.0)).y < 0.0
        };
        let times = (1..).map(|step| step as f32 * FLIGHT_STEP_SECONDS);
        times.take_while(|&seconds| seconds < longest).find(has_landed).unwrap_or(longest)
    }

    /// Returns a point with its y counted from the ground under it, as the snow's own maps count heights.
    pub(crate) fn flattened(&self, point: Vec3) -> Vec3 {
        point.with_y(point.y - self.height_m(point.xz()))
    }

    pub(crate) fn heightmap(&self) -> Option<&Heightmap> {
        self.0.as_ref().map(|hills| &hills.heightmap)
    }

    /// Returns heights between which all of a box in x and z lies.
    pub(crate) fn range_within(&self, min_m: Vec2, max_m: Vec2) -> [f32; 2] {
        self.0.as_ref().map_or([0.0; 2], |hills| hills.ranges.within(hills.heightmap.samples_around(min_m, max_m)))
    }

    /// Returns how it stands to the weather, which is baked by whoever first asks.
    pub(crate) fn relief(&self, jobs: &Jobs) -> Option<&Relief> {
        let hills = self.0.as_ref()?;
        Some(hills.relief.get_or_init(|| Relief::bake(jobs, &hills.heightmap, hills.ranges.whole())))
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Terrain").field("size_m", &self.size_m()).field("range_m", &self.range_m()).finish()
    }
}

/// Returns the unit normal of a surface with this rise over run along x and z.
pub(crate) fn normal_of(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y).normalize()
}

fn check_samples(columns: u64, rows: u64) -> Result<(), String> {
    if columns.min(rows) < 2 {
        return Err(format!("it has {columns}×{rows} samples, but needs at least 2 each way"));
    }
    if columns.saturating_mul(rows) > MAX_SAMPLES {
        return Err(format!(
            "it has {columns}×{rows} samples, past the limit of 4097×4097 in all: crop or resample it"
        ));
    }
    Ok(())
}
