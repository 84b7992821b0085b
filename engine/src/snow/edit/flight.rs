//! Thrown snow, as clods that fly without drag and share the load between them.
//!
//! A flight sets off at once, with the load that the CPU expects, so that it can be drawn. When the exact
//! load is booked, the tiles that it pinned have arrived too, and it is flown again from the start.
//! Only that second flight lays snow, so where snow lands does not depend on what is watched.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::carriers::Carrier;
use super::heap::radius_at_repose_m;
use crate::math::{GRAVITY, Rect};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::Amount;
use crate::snow::mirror::DrawnSurface;
use crate::terrain::Terrain;

/// A load flies as clods of about this size, up to this many.
const CLOD_M3: f64 = 0.002;
const MAX_CLODS: usize = 12;
/// The clods fan out by this share of the throw's speed.
const SCATTER: f32 = 0.1;
/// A clod that is wedged among solids comes down beside them after this many knocks.
const MAX_KNOCKS: u32 = 8;
/// A heap is shaped to the snow's true surface this far from where it can land.
const HEAP_PIN_M: f32 = 1.0;
/// A whole load is laid this much wider than it could stand.
const HEAP_MARGIN: f64 = 1.1;

/// A lump of thrown snow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lump {
    /// Its middle.
    pub position: Vec3,
    /// Its volume.
    pub m3: f32,
}

/// How snow leaves a carrier or a cap.
#[derive(Clone, Copy)]
pub enum Departure {
    Thrown {
        from: Vec3,
        velocity: Vec3,
    },
    Poured {
        at: Vec2,
    },
    /// It falls in one piece, and spreads at least as wide as it lay. It has overflowed `hops` caps before.
    Dropped {
        from: Vec3,
        velocity: Vec3,
        radius_m: f32,
        hops: u32,
    },
}

pub struct Flight {
    /// Snow from a cap has none.
    pub carrier: Option<Carrier>,
    /// The exact load, once it is booked, less what has been laid down.
    pub cargo: Option<Amount>,
    /// No clod can leave this box of x and z.
    range_m: [Vec2; 2],
    launch: Departure,
    clods: Vec<Clod>,
    clod_m3: f32,
    /// The radius of the whole load as one heap.
    heap_radius_m: f64,
    seconds_flown: f32,
    /// The length of each tick that it has flown before its load was booked.
    early_ticks: Vec<f32>,
}

/// A clod's share of the load, which is to be heaped where it came down.
pub struct Landing {
    pub snow: Amount,
    pub at: Vec2,
    /// The height of the solid that stopped it, if one did.
    pub solid_m: Option<f32>,
    pub hops: u32,
    /// The flight has pinned these cells.
    pub pinned: Rect,
    /// Clods that come down together are spread as one heap would be, or they would stand in a spike.
    pub min_radius_m: f64,
}

#[derive(Clone, Copy)]
enum Clod {
    Flying { position: Vec3, velocity: Vec3, knocks: u32 },
    Down { at: Vec2, solid_m: Option<f32> },
}

impl Flight {
    pub fn new(grid: Grid, terrain: &Terrain, carrier: Option<Carrier>, launch: Departure, expected_m3: f64) -> Self {
        let clods = launch.clods(expected_m3);
        let clod_m3 = expected_m3 as f32 / clods.len() as f32;
        Self {
            carrier,
            cargo: None,
            range_m: launch.range_m(grid, terrain),
            launch,
            clods,
            clod_m3,
            heap_radius_m: 0.0,
            seconds_flown: 0.0,
            early_ticks: Vec::new(),
        }
    }

    /// Gives it its exact load, and flies it again up to the present.
    pub fn load(&mut self, heights: &DrawnSurface, cargo: Amount) {
        let m3 = cargo.m3(heights.pages.table.extent);
        self.cargo = Some(cargo);
        self.clods = self.launch.clods(m3);
        self.clod_m3 = m3 as f32 / self.clods.len() as f32;
        self.heap_radius_m = radius_at_repose_m(m3) * HEAP_MARGIN;
        self.seconds_flown = 0.0;
        for seconds in std::mem::take(&mut self.early_ticks) {
            self.fly(heights, seconds, &mut Vec::new());
        }
    }

    /// Moves the clods on by a tick, and adds those that come down to `landed`.
    pub fn fly(&mut self, heights: &DrawnSurface, seconds: f32, landed: &mut Vec<Lump>) {
        if self.cargo.is_none() {
            self.early_ticks.push(seconds);
        }
        if self.clods.iter().all(|clod| matches!(clod, Clod::Flying { .. })) {
            self.seconds_flown += seconds;
        }
        for clod in &mut self.clods {
            let Clod::Flying { position, .. } = *clod else { continue };
            *clod = clod.advanced(heights, self.range_m, seconds);
            if matches!(clod, Clod::Down { .. }) {
                landed.push(Lump { position, m3: self.clod_m3 });
            }
        }
    }

    /// Takes a clod that is down out of the flight, once the load is booked.
    pub fn next_landing(&mut self, grid: Grid) -> Option<Landing> {
        let pinned = self.pinned_cells(grid);
        let (min_radius_m, hops) = match self.launch {
            Departure::Dropped { radius_m, hops, .. } => (radius_m.into(), hops),
            launch => (self.heap_radius_m - f64::from(launch.scatter_m_per_s() * self.seconds_flown), 0),
        };
        let cargo = self.cargo.as_mut()?;
        let sharers = self.clods.len() as u64;
        let index = self.clods.iter().position(|clod| matches!(clod, Clod::Down { .. }))?;
        let Clod::Down { at, solid_m } = self.clods.remove(index) else { return None };
        Some(Landing { snow: cargo.split_off(cargo.depth / sharers), at, solid_m, hops, pinned, min_radius_m })
    }

    /// Returns the cells that its clods may pass over, and those around on which they may be heaped.
    pub fn pinned_cells(&self, grid: Grid) -> Rect {
        grid.cells_between(self.range_m[0] - HEAP_PIN_M, self.range_m[1] + HEAP_PIN_M).grown(grid.stride)
    }

    pub fn is_flying(&self) -> bool {
        self.clods.iter().any(|clod| matches!(clod, Clod::Flying { .. }))
    }

    pub fn is_over(&self) -> bool {
        self.clods.is_empty()
    }

    pub fn lumps(&self) -> impl Iterator<Item = Lump> {
        self.clods.iter().filter_map(|clod| match *clod {
            Clod::Flying { position, .. } => Some(Lump { position, m3: self.clod_m3 }),
            Clod::Down { .. } => None,
        })
    }
}

impl Departure {
    fn scatter_m_per_s(self) -> f32 {
        match self {
            Self::Thrown { velocity, .. } => velocity.length() * SCATTER,
            Self::Poured { .. } | Self::Dropped { .. } => 0.0,
        }
    }

    fn clods(self, m3: f64) -> Vec<Clod> {
        let (position, velocity) = match self {
            Self::Poured { at } => return vec![Clod::Down { at, solid_m: None }],
            Self::Dropped { from, velocity, .. } => return vec![Clod::Flying { position: from, velocity, knocks: 0 }],
            Self::Thrown { from, velocity } => (from, velocity),
        };
        let count = ((m3 / CLOD_M3).ceil() as usize).clamp(1, MAX_CLODS);
        let clod = |index: usize| {
            let way = Vec2::from_angle(index as f32 * TAU / count as f32) * [1.0, 0.5][index % 2];
            let fan = way * f32::from(count > 1) * self.scatter_m_per_s();
            Clod::Flying { position, velocity: velocity + Vec3::new(fan.x, 0.0, fan.y), knocks: 0 }
        };
        (0..count).map(clod).collect()
    }

    fn range_m(self, grid: Grid, terrain: &Terrain) -> [Vec2; 2] {
        let (from, velocity) = match self {
            Self::Poured { at } => return [at; 2],
            Self::Thrown { from, velocity } | Self::Dropped { from, velocity, .. } => (from, velocity),
        };
        // No ground is below the terrain. The clod that is scattered downhill flies the longest.
        let downhill = -terrain.slope(from.xz()).normalize_or_zero() * self.scatter_m_per_s();
        let seconds = terrain.seconds_of_flight(from, velocity + Vec3::new(downhill.x, 0.0, downhill.y));
        let margin_m = self.scatter_m_per_s() * seconds + MAX_KNOCKS as f32 * grid.cell_m as f32;
        let end = from.xz() + velocity.xz() * seconds;
        [from.xz().min(end) - margin_m, from.xz().max(end) + margin_m]
    }
}

impl Clod {
    fn advanced(self, heights: &DrawnSurface, [min, max]: [Vec2; 2], seconds: f32) -> Self {
        let Self::Flying { position, velocity, knocks } = self else { return self };
        let next = position + velocity * seconds + GRAVITY * (seconds * seconds / 2.0);
        let velocity = velocity + GRAVITY * seconds;

        // The last step may overshoot the pinned range.
        let top_m = |point: Vec3| {
            let at = point.xz().clamp(min, max);
            heights.sample(at).map_or_else(|| heights.pages.terrain.height_m(at), |sample| sample.height_m)
        };
        let [was_above, is_above] = [position, next].map(|point| point.y - top_m(point));
        // One that starts inside the snow is let rise out of it.
        let lands = is_above <= 0.0 && (was_above > 0.0 || velocity.y <= 0.0);
        let share = was_above.max(0.0) / (was_above.max(0.0) - is_above).max(1e-6);
        let next = if lands { position.lerp(next, share) } else { next };

        match heights.pages.first_solid(position, next) {
            Some(hit) if hit.normal.y > 0.5 || knocks == MAX_KNOCKS => {
                Self::Down { at: hit.position.xz(), solid_m: Some(hit.position.y) }
            }
            // It drops from far enough back that the nearest cell is on this side of the wall.
            Some(hit) => Self::Flying {
                position: hit.position + hit.normal * heights.pages.table.extent.cell_m as f32 * 0.75,
                velocity: Vec3::Y * velocity.y.min(0.0),
                knocks: knocks + 1,
            },
            None if lands => Self::Down { at: next.xz(), solid_m: None },
            None => Self::Flying { position: next, velocity, knocks },
        }
    }
}
