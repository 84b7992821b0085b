//! Snow, frost and ice on everything that is not ground. Each point of each cap has its own.

mod fit;
mod sums;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use firn_shaders::passes::{
    CAP_POINTS_PER_GROUP, CapPoint, CapSnow, Cell, FULL, Icicle, ON_GLASS, ON_SLIPPERY, ON_WALL, ONE, RINGS, Regroup,
    SumCaps,
};
pub use fit::{FittedCap, SLIDING_UPWARD};
use glam::Vec2;
pub use sums::{CapMasses, CapSum, PendingCapSum};

use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};
use crate::math::Bounds;
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{CapAmount, cap_kilograms, metres};
use crate::snow::scene::PlacedFixture;

/// Gives the snow on each point of a cap that has just been fitted.
pub type NewSnow<'a> = &'a dyn Fn(&FittedCap) -> Vec<CapSnow>;

/// What lies on one fixture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cap {
    /// The area of its upward faces under open sky, seen from above.
    pub area_m2: f64,
    /// The mass of all its snow, that on its walls included.
    pub kg: f64,
    /// The deepest snow on its upward faces.
    pub thickest_m: f32,
    /// This is 0 if it has no icicle.
    pub longest_icicle_m: f32,
    /// How far the wind has built its snow out over an edge.
    pub cornice_m: f32,
    /// The thickest snow on its walls.
    pub plaster_m: f32,
    /// The most frost on it, from 0 to 1.
    pub frost: f32,
}

/// The caps of one page's fixtures.
pub struct Caps {
    /// There is one for each fixture. A removed fixture's is empty.
    pub fitted: Vec<Arc<FittedCap>>,
    pub joined: JoinedCaps,
    pub snows: Buffer<CapSnow>,
}

/// All of a page's caps one after another, so that they take one dispatch and few draws.
pub struct JoinedCaps {
    pub points: Buffer<CapPoint>,
    pub areas: Buffer<u32>,
    pub top_indices: Buffer<u32>,
    pub wall_indices: Buffer<u32>,
    pub icicles: Buffer<Icicle>,
    pub bounds: Option<Bounds>,
    pub any_slippery: bool,
    pub any_glass: bool,
    /// There is one for each cap that has points, so that culling need read nothing else.
    pub parts: Vec<CapPart>,
}

pub struct CapPart {
    pub bounds: Bounds,
    pub top_indices: u32,
    pub wall_indices: u32,
    pub icicles: u32,
}

/// Returns the snow on some points, given the area of each.
pub fn amount_on<'a>(areas_mm2: impl IntoIterator<Item = &'a u32>, snows: &[CapSnow]) -> CapAmount {
    let mut amount = CapAmount::default();
    for (&area_mm2, snow) in areas_mm2.into_iter().zip(snows) {
        amount.add(snow.cell.mass, snow.cell.depth, area_mm2);
    }
    amount
}

/// Gives each point of some caps its share of `lying`, as far as its width allows.
pub fn starting_snow(caps: &[FittedCap], lying: Cell) -> Vec<CapSnow> {
    let snow_on = |point: &CapPoint| {
        let share = if point.traits & ON_WALL == 0 { point.share } else { 0 };
        let depth = (u64::from(lying.depth) * u64::from(share) / u64::from(ONE)).min(point.limit.into());
        let mass = depth * u64::from(lying.mass) / u64::from(lying.depth.max(1));
        CapSnow { cell: Cell { mass: mass as u32, depth: depth as u32, ..Cell::zeroed() }, ..CapSnow::zeroed() }
    };
    caps.iter().flat_map(|cap| &cap.points).map(snow_on).collect()
}

impl Caps {
    pub fn load(frame: &mut Frame) -> Result<()> {
        frame.load::<Regroup>()?;
        frame.load::<SumCaps>()
    }

    /// Uploads the caps. `snows` has an element for each point of each cap.
    pub fn new(frame: &mut Frame, fitted: Vec<FittedCap>, snows: &[CapSnow]) -> Result<Self> {
        Ok(Self {
            joined: JoinedCaps::of(frame, fitted.iter())?,
            snows: frame.buffer_from("cap snow", snows)?,
            fitted: fitted.into_iter().map(Arc::new).collect(),
        })
    }

    /// Refits the caps around `outlines`, after fixture `index` has come, gone or moved. It gets the `new_snow`, or
    /// else keeps its own, and the others keep theirs. If it fails, nothing has changed.
    pub fn refit(
        &mut self,
        frame: &mut Frame,
        grid: Grid,
        fixtures: &[Option<PlacedFixture>],
        (index, outlines): (usize, &[[Vec2; 2]]),
        new_snow: Option<NewSnow>,
    ) -> Result<()> {
        let is_near = |placed: &PlacedFixture| {
            outlines.iter().any(|&[min, max]| placed.overlaps([min - fit::REACH_M, max + fit::REACH_M]))
        };
        let refitted = frame.jobs().map(fixtures.len(), |other| {
            let placed = fixtures[other].as_ref();
            (other == index || placed.is_some_and(is_near)).then(|| FittedCap::among(grid, placed, fixtures))
        });
        let after = refitted.iter().enumerate().map(|(index, new)| new.as_ref().unwrap_or_else(|| &self.fitted[index]));
        let joined = JoinedCaps::of(frame, after)?;
        if let Some((new_snow, cap)) = new_snow.zip(refitted[index].as_ref()) {
            let mut snows = frame.buffer("cap snow", joined.points.len())?;
            let removed = self.stretch(index);
            let inserted = &frame.stage(&new_snow(cap));
            let regroup = Regroup {
                before: &self.snows,
                after: &mut snows,
                inserted,
                point_count: joined.points.len() as u32,
                start: removed.start as u32,
                removed_count: removed.len() as u32,
                inserted_count: cap.points.len() as u32,
            };
            frame.compute(groups_for(joined.points.len()), regroup);
            self.snows = snows;
        }
        self.fitted.resize_with(fixtures.len(), Arc::default);
        for (old, new) in self.fitted.iter_mut().zip(refitted) {
            if let Some(new) = new {
                *old = Arc::new(new);
            }
        }
        self.joined = joined;
        Ok(())
    }

    /// Waits for the GPU, and returns the snow on one fixture's points.
    pub fn read(&self, frame: &mut Frame, index: usize) -> Result<Vec<CapSnow>> {
        let snows = frame.read_back(&self.snows, self.stretch(index)).then(<[CapSnow]>::to_vec);
        frame.wait_for(snows)
    }

    /// Returns where one fixture's points lie among all the points. One that is yet to be added has none, at the end.
    pub fn stretch(&self, index: usize) -> Range<usize> {
        self.stretches().nth(index).unwrap_or(self.snows.len()..self.snows.len())
    }

    /// Returns each fixture's points.
    pub fn points(&self) -> impl Iterator<Item = &[CapPoint]> {
        self.fitted.iter().map(|cap| &cap.points[..])
    }

    /// Returns where each fixture's points lie among all the points.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        stretches(self.points().map(<[_]>::len))
    }

    /// Waits for the GPU, and returns what lies on each fixture.
    pub fn measure(
        &self,
        frame: &mut Frame,
        grid: Grid,
        fixtures: &[Option<PlacedFixture>],
    ) -> Result<Vec<Option<Cap>>> {
        let snows = frame.read_back(&self.snows, 0..self.snows.len()).then(<[CapSnow]>::to_vec);
        let snows = frame.wait_for(snows)?;
        let stretches: Vec<_> = self.points().zip(self.stretches()).collect();
        Ok(frame.jobs().map(fixtures.len(), |index| {
            let (points, stretch) = &stretches[index];
            let placed = fixtures[index].as_ref().filter(|_| !points.is_empty())?;
            let greatest = |value: &dyn Fn(bool, &CapSnow) -> u32| {
                let values = points.iter().zip(&snows[stretch.clone()]);
                values.map(|(point, snow)| value(point.traits & ON_WALL != 0, snow)).max().unwrap_or(0)
            };
            Some(Cap {
                area_m2: fit::open_area_m2(grid, placed, fixtures),
                kg: cap_kilograms(amount_on(&self.fitted[index].areas_mm2, &snows[stretch.clone()]).mass as i128, grid),
                thickest_m: metres(greatest(&|on_wall, snow| if on_wall { 0 } else { snow.cell.depth })),
                longest_icicle_m: metres(greatest(&|_, snow| snow.icicle)),
                cornice_m: metres(greatest(&|_, snow| snow.cornice)),
                plaster_m: metres(greatest(&|on_wall, snow| if on_wall { snow.cell.depth } else { 0 })),
                frost: greatest(&|_, snow| snow.skin.cold >> 16) as f32 / FULL as f32,
            })
        }))
    }
}

impl JoinedCaps {
    fn of<'a>(frame: &mut Frame, caps: impl Iterator<Item = &'a FittedCap>) -> Result<Self> {
        let mut points = Vec::new();
        let mut areas = Vec::new();
        let mut top_indices = Vec::new();
        let mut wall_indices = Vec::new();
        let mut icicles = Vec::new();
        let mut parts = Vec::new();
        for cap in caps {
            let [top_count, wall_count, icicle_count] =
                [cap.top_indices.len(), cap.wall_indices.len(), cap.icicles.len()].map(|len| len as u32);
            parts.extend(cap.bounds.filter(|_| !cap.points.is_empty()).map(|bounds| CapPart {
                bounds,
                top_indices: top_count,
                wall_indices: wall_count,
                icicles: icicle_count,
            }));
            let first = points.len() as u32;
            points.extend(&cap.points);
            areas.extend(&cap.areas_mm2);
            top_indices.extend(cap.top_indices.iter().map(|index| first * RINGS + index));
            wall_indices.extend(cap.wall_indices.iter().map(|index| first * RINGS + index));
            icicles.extend(cap.icicles.iter().map(|&icicle| Icicle { point: first + icicle.point, ..icicle }));
        }
        Ok(Self {
            points: frame.buffer_from::<CapPoint>("cap points", &points)?,
            areas: frame.buffer_from::<u32>("cap areas", &areas)?,
            any_slippery: points.iter().any(|point| point.traits & ON_SLIPPERY != 0),
            top_indices: frame.buffer_from("cap tops", &top_indices)?,
            wall_indices: frame.buffer_from("cap walls", &wall_indices)?,
            icicles: frame.buffer_from("icicles", &icicles)?,
            any_glass: points.iter().any(|point| point.traits & ON_GLASS != 0),
            bounds: (!parts.is_empty())
                .then(|| Bounds::around(parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]))),
            parts,
        })
    }
}

pub fn groups_for(points: usize) -> Dispatch {
    Dispatch::groups(points.div_ceil(CAP_POINTS_PER_GROUP as usize))
}

/// Returns where lists of these lengths lie when they are put end to end.
pub fn stretches(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    lengths.scan(0, |end, len| {
        *end += len;
        Some(*end - len..*end)
    })
}
