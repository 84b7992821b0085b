//! Edits to caps: snow that lands on them, and snow that is swept, tipped or shed off them.
//!
//! As on the ground, the GPU only lays down what the CPU has shared out, and reports what it took.
//! All that is taken leaves as flights, so it comes down on whatever is below.

mod blade;
mod reading;
mod slides;

use std::collections::BTreeMap;

use blade::Stroke;
use bytemuck::Zeroable;
use firn_shaders::passes::{CapEdit, EditCaps, FULL, MAX_DEPTH, ON_SLIPPERY, ONE, Parcel};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
pub use reading::CapReading;
use rustc_hash::FxHashMap;
pub use slides::spread_over;
use slides::{Slide, departures};

use super::flight::{Departure, Landing};
use super::heap::{SPREAD, radius_at_repose_m};
use crate::error::Result;
use crate::graph::{Buffer, Frame};
use crate::math::Bounds;
use crate::snow::caps::{FittedCap, groups_for};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::{Amount, CapAmount};
use crate::snow::ledger::Totals;
use crate::snow::pages::{Disturbance, LooseCap, Pages};
use crate::snow::scene::Fixture;
use crate::snow::state::{BufferPool, Fetch};

/// A clod has hit a cap if it has stopped this near to one.
const HIT_M: f32 = 0.05;
/// A heap on a cap stands no higher than this share of the cap's width, nor than this.
const HEAP_SHARE: f32 = 0.45;
const HIGHEST_HEAP_UM: u32 = 1_200_000;
/// Snow that has overflowed this many times stays where it lands, however high it is heaped.
const MAX_HOPS: u32 = 8;
/// A knock shakes snow loose this far off.
const SHAKEN_M: f32 = 0.65;
/// A face keeps all of its snow up to the first slope, and none from the second, as EN 1991-1-3 has it.
const SPILLING_DEGREES: [f32; 2] = [30.0, 60.0];

/// Names a cap by its page's key and its fixture's index there.
type CapKey = ([i32; 2], usize);

/// Where the snow that an edit takes goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Slides(Slide),
    /// It joins what a blade is pushing, which will be this flight.
    Pushed(u64),
}

/// An edit to one point. The point counts from its cap's first.
#[derive(Clone, Copy)]
struct PointEdit {
    cap: CapKey,
    edit: CapEdit,
    fate: Fate,
    area_mm2: u32,
}

pub struct CapEditor {
    /// This tick's edits.
    edits: Vec<PointEdit>,
    /// The mass of each landing among them, and how much of that its points are given.
    landings: Vec<(u64, u128)>,
    /// The mass of the landings that are not yet booked.
    landing_mass: u128,
    strokes: Vec<Stroke>,
    /// The snow that has come off caps, by the flight that is yet to be loaded with it.
    pub waiting: BTreeMap<u64, Amount>,
    spare_parcels: BufferPool<Parcel>,
}

/// One page's edits, with their buffer.
pub struct PlannedCapEdits {
    pub key: IVec2,
    edits: Vec<PointEdit>,
    taken: Buffer<Parcel>,
}

/// What a tick's edits have taken, on its way back.
#[derive(Default)]
pub struct PendingCapEdits {
    landings: Vec<(u64, u128)>,
    pages: Vec<SentCapEdits>,
}

struct SentCapEdits {
    edits: Vec<PointEdit>,
    taken: Fetch<Parcel, Vec<Parcel>>,
}

impl CapEditor {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        frame.load::<EditCaps>()?;
        Ok(Self {
            edits: Vec::new(),
            landings: Vec::new(),
            landing_mass: 0,
            strokes: Vec::new(),
            waiting: BTreeMap::new(),
            spare_parcels: BufferPool::new("cap parcels", usize::MAX),
        })
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    pub fn is_at_rest(&self) -> bool {
        self.edits.is_empty() && self.strokes.is_empty()
    }

    /// Returns whether a page has edits that are yet to be recorded.
    pub fn is_editing(&self, key: IVec2) -> bool {
        self.edits.iter().any(|edit| edit.cap.0 == key.to_array())
    }

    pub fn airborne_mass(&self) -> u128 {
        self.landing_mass + self.waiting.values().map(|snow| u128::from(snow.mass)).sum::<u128>()
    }

    /// Heaps a clod on the cap that it has hit, and returns whether there was one.
    pub fn land(&mut self, pages: &Pages, landing: &Landing) -> bool {
        let Some(at) = landing.solid_m.map(|height_m| Vec3::new(landing.at.x, height_m, landing.at.y)) else {
            return false;
        };
        let is_hit = |&(_, _, fixture): &(CapKey, &FittedCap, &Fixture)| spacing_at(fixture, at).is_some();
        let Some((key, cap, fixture)) = caps_meeting(pages, Bounds { min: at - HIT_M, max: at + HIT_M }).find(is_hit)
        else {
            return false;
        };
        let grid = pages.table.extent;
        let radius_m = (radius_at_repose_m(landing.snow.m3(grid)) * SPREAD).max(landing.min_radius_m) as f32;
        let reach_m = radius_m.max(spacing_at(fixture, at).unwrap_or(0.0));
        let tops = (0..).zip(&fixture.cap().tops.points).zip(&cap.areas_mm2);
        let weight = |((point, position), &area_mm2): ((u32, &Vec3), &u32)| {
            (point, ((1.0 - position.distance(at) / reach_m).max(0.0) * 1024.0) as u128, area_mm2)
        };
        let weights: Vec<_> = tops.map(weight).filter(|&(_, weight, area_mm2)| weight > 0 && area_mm2 > 0).collect();
        let total: u128 = weights.iter().map(|&(_, weight, area_mm2)| weight * u128::from(area_mm2)).sum();
        if total == 0 {
            return false;
        }

        let mut shared_out = 0;
        for (point, weight, area_mm2) in weights {
            let weighted = |value: u64| u128::from(value) * grid.cell_area_mm2() * weight;
            let snow = CapAmount { mass: weighted(landing.snow.mass), depth: weighted(landing.snow.depth) };
            let (mass, depth) = snow.spread_over(total);
            shared_out += u128::from(mass) * u128::from(area_mm2);
            let heap_um = ((cap.points[point as usize].limit as f32 * HEAP_SHARE) as u32).min(HIGHEST_HEAP_UM);
            let keep = if landing.hops < MAX_HOPS { heap_um } else { MAX_DEPTH };
            let edit = CapEdit { point, keep, share: ONE, min_slush: 0, given: Parcel { mass, depth } };
            self.edits.push(PointEdit { cap: key, edit, fate: Fate::Slides(Slide::Outward(landing.hops)), area_mm2 });
        }
        self.landings.push((landing.snow.mass, shared_out));
        self.landing_mass += u128::from(landing.snow.mass);
        true
    }

    /// Spills the snow from the faces of a cap that are steeper than they were `before`.
    pub fn tip(&mut self, pages: &Pages, (key, index): (IVec2, usize), before: &Fixture) {
        let key = (key.to_array(), index);
        let Some((cap, fixture)) = cap_at(pages, key) else { return };
        let kept = |normal: Vec3| {
            let [gentle, steep] = SPILLING_DEGREES;
            ((steep - normal.angle_between(Vec3::Y).to_degrees()) / (steep - gentle)).clamp(0.0, 1.0)
        };
        let normals = before.cap().tops.normals().into_iter().zip(fixture.cap().tops.normals());
        for (point, (old, new)) in (0..).zip(normals) {
            let is_steeper = new.y < old.y - 1e-4;
            let share = ((1.0 - kept(new) / kept(old).max(f32::MIN_POSITIVE)) * ONE as f32) as u32;
            if is_steeper && share > 0 {
                self.slide(key, cap, CapEdit { point, share, ..CapEdit::zeroed() });
            }
        }
    }

    /// Shakes the snow from around a blow, off each cap that is within `touch_m` of it. Returns whether there was one.
    pub fn knock(&mut self, pages: &Pages, at: Vec3, touch_m: f32) -> bool {
        let space = Bounds { min: at - touch_m, max: at + touch_m };
        let is_struck = |&(_, _, fixture): &(CapKey, &FittedCap, &Fixture)| {
            let tops = &fixture.cap().tops;
            tops.triangles.iter().any(|&face| Bounds::around(tops.corners(face)).meets(space))
        };
        let mut has_struck = false;
        for (key, cap, fixture) in caps_meeting(pages, space).filter(is_struck) {
            has_struck = true;
            for (point, position) in (0..).zip(&fixture.cap().tops.points) {
                let share = ((1.0 - position.distance(at) / SHAKEN_M) * 3.0).min(1.0) * ONE as f32;
                if share >= 1.0 {
                    self.slide(key, cap, CapEdit { point, share: share as u32, ..CapEdit::zeroed() });
                }
            }
        }
        has_struck
    }

    /// Sheds the snow that meltwater has loosened from a page's slippery slopes.
    pub fn shed(&mut self, pages: &Pages, key: IVec2) {
        let Some(page) = pages.get(key).filter(|page| page.caps.joined.any_slippery) else { return };
        for (index, cap) in page.caps.fitted.iter().enumerate() {
            for (point, _) in (0..).zip(&cap.points).filter(|(_, point)| point.traits & ON_SLIPPERY != 0) {
                let edit = CapEdit { point, share: ONE, min_slush: FULL, ..CapEdit::zeroed() };
                self.slide((key.to_array(), index), cap, edit);
            }
        }
    }

    /// Finds a buffer for each page's edits. They must be recorded before any fixture changes.
    pub fn plan(&mut self, frame: &mut Frame) -> Result<Vec<PlannedCapEdits>> {
        self.edits.sort_by_key(|edit| (edit.cap, edit.edit.point));
        let plan = |edits: &[PointEdit]| {
            let taken = self.spare_parcels.take(frame, edits.len())?;
            Ok(PlannedCapEdits { key: edits[0].cap.0.into(), edits: edits.to_vec(), taken })
        };
        self.edits.chunk_by(|a, b| a.cap.0 == b.cap.0).map(plan).collect()
    }

    pub fn record(&mut self, frame: &mut Frame, pages: &mut Pages, planned: Vec<PlannedCapEdits>) -> PendingCapEdits {
        self.edits.clear();
        let mut pending = PendingCapEdits { landings: std::mem::take(&mut self.landings), pages: Vec::new() };
        for PlannedCapEdits { key, edits, mut taken } in planned {
            let Some(page) = pages.get_mut(key) else { continue };
            let firsts: Vec<_> = page.caps.stretches().map(|stretch| stretch.start as u32).collect();
            let in_page = |edit: &PointEdit| CapEdit { point: firsts[edit.cap.1] + edit.edit.point, ..edit.edit };
            let staged = &frame.stage(&edits.iter().map(in_page).collect::<Vec<_>>());
            let pass = EditCaps { edits: staged, snows: &mut page.caps.snows, taken: &mut taken };
            frame.compute(groups_for(edits.len()), pass);
            // The weather alone would shed a roof again.
            if edits.iter().any(|edit| edit.edit.min_slush == 0) {
                page.disturbance = Disturbance::Dug;
            }
            pending.pages.push(SentCapEdits { taken: Fetch::new(taken, edits.len(), <[Parcel]>::to_vec), edits });
        }
        pending
    }

    /// Books a tick's edits, and returns the snow that now slides off caps.
    pub fn take_in(
        &mut self,
        pending: PendingCapEdits,
        pages: &Pages,
        totals: &mut Totals,
    ) -> Vec<(Departure, Amount)> {
        let grid = pages.table.extent;
        for (mass, shared_out) in pending.landings {
            self.landing_mass -= u128::from(mass);
            totals.put_on_caps(mass, shared_out, grid);
        }
        let mut takings = BTreeMap::<(CapKey, Fate), (CapAmount, FxHashMap<u32, u64>)>::new();
        for SentCapEdits { edits, taken } in pending.pages {
            let taken = edits.iter().zip(taken.into_result(&mut self.spare_parcels));
            for (edit, parcel) in taken.filter(|(_, parcel)| parcel.depth > 0) {
                let (amount, depths) = takings.entry((edit.cap, edit.fate)).or_default();
                amount.add(parcel.mass, parcel.depth, edit.area_mm2);
                *depths.entry(edit.edit.point).or_default() += u64::from(parcel.depth);
            }
        }
        let mut falls = Vec::new();
        for ((key, fate), (amount, depths)) in takings {
            let snow = totals.take_from_caps(amount, grid);
            match (fate, cap_at(pages, key)) {
                (Fate::Pushed(flight), _) => *self.waiting.entry(flight).or_default() += snow,
                (Fate::Slides(slide), Some((_, fixture))) => {
                    falls.extend(departures(fixture, &|point| depths.get(&point).copied().unwrap_or(0), slide, snow));
                }
                // Its page has left.
                (Fate::Slides(_), None) => totals.lost += u128::from(snow.mass),
            }
        }
        falls
    }

    fn slide(&mut self, key: CapKey, cap: &FittedCap, edit: CapEdit) {
        let area_mm2 = cap.areas_mm2[edit.point as usize];
        self.edits.push(PointEdit { cap: key, edit, fate: Fate::Slides(Slide::Downhill), area_mm2 });
    }
}

impl PendingCapEdits {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        // All are polled, so that a lost one is asked for again at once.
        self.pages.iter_mut().fold(true, |have_all, page| page.taken.has_arrived(frame) & have_all)
    }
}

/// Books the snow of a cap that is gone, and returns how it falls.
pub fn drop_loose(loose: &LooseCap, grid: Grid, totals: &mut Totals) -> Vec<(Departure, Amount)> {
    let depth_at = |point: u32| loose.snows[point as usize].cell.depth.into();
    departures(&loose.fixture, &depth_at, Slide::Straight, totals.take_from_caps(loose.amount, grid))
}

fn cap_at(pages: &Pages, (key, index): CapKey) -> Option<(&FittedCap, &Fixture)> {
    let page = pages.get(key.into())?;
    Some((page.caps.fitted.get(index)?, &page.overhead.fixtures.get(index)?.as_ref()?.fixture))
}

/// Lists the caps whose fixtures reach into a box.
fn caps_meeting(pages: &Pages, space: Bounds) -> impl Iterator<Item = (CapKey, &FittedCap, &Fixture)> {
    let meets = move |bounds: Option<Bounds>| bounds.is_some_and(|bounds| bounds.meets(space));
    pages.all().iter().filter(move |page| meets(page.caps.joined.bounds)).flat_map(move |page| {
        let caps = page.caps.fitted.iter().zip(&page.overhead.fixtures).enumerate();
        caps.filter(move |(_, (cap, _))| !cap.points.is_empty() && meets(cap.bounds)).filter_map(
            |(index, (cap, placed))| Some(((page.key.to_array(), index), &**cap, &placed.as_ref()?.fixture)),
        )
    })
}

/// Returns the longest side of the face of a cap that a point lies on, if there is one.
fn spacing_at(fixture: &Fixture, at: Vec3) -> Option<f32> {
    let tops = &fixture.cap().tops;
    tops.triangles.iter().map(|&triangle| tops.corners(triangle)).find_map(|corners @ [a, b, c]| {
        let weights = barycentric(corners, at.xz());
        let is_on = weights.min_element() > -0.01 && (weights.dot(Vec3::new(a.y, b.y, c.y)) - at.y).abs() < HIT_M;
        is_on.then(|| a.distance(b).max(b.distance(c)).max(c.distance(a)))
    })
}

/// Returns the weights of a triangle's corners at a spot, as seen from above.
fn barycentric(corners: [Vec3; 3], spot: Vec2) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.xz() - spot);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    areas / areas.element_sum()
}
