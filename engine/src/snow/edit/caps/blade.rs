//! A blade on a cap. It pushes the snow ahead of it, and lets that fall where it leaves the cap or stops.

use bytemuck::Zeroable;
use firn_shaders::passes::{CapEdit, ONE};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{CapEditor, CapKey, Fate, PointEdit, barycentric, caps_meeting};
use crate::math::Bounds;
use crate::snow::edit::Carrier;
use crate::snow::edit::flight::Departure;
use crate::snow::grid::amount::{metres, micrometres, square_millimetres};
use crate::snow::pages::Pages;
use crate::snow::scene::area_normal;

/// A blade that is further than this below a surface passes under it.
const UNDERCUT_M: f32 = 0.15;
/// A blade that is higher than this over a fixture is clear of its snow.
const HIGHEST_CUT_M: f32 = 1.5;
/// A point whose area has been swept to this share is swept whole, so that rounding leaves no film.
const WHOLE_SHARE: f32 = 0.98;
/// The snow leaves the blade at this speed, and from this far above its edge.
const LEAVING_M_PER_S: f32 = 0.7;
const LEAVING_HEIGHT_M: f32 = 0.2;

/// One unbroken move of a blade over caps.
pub struct Stroke {
    carrier: Carrier,
    /// The flight that its snow will leave as.
    flight: u64,
    edge: [Vec3; 2],
    heading: Vec2,
    /// The mm² of each point that it has swept, whose snow the point has therefore lost already.
    swept_mm2: FxHashMap<(CapKey, u32), f32>,
    has_touched: bool,
}

/// The part of one point's area that a sweep covers, and that area times the blade's height above it.
#[derive(Default)]
struct Coverage {
    m2: f32,
    clearance_m3: f32,
}

impl CapEditor {
    /// Sweeps the caps between two poses of a blade's edge. `new_flight` numbers a flight, if one is needed.
    pub fn sweep(
        &mut self,
        pages: &Pages,
        carrier: Carrier,
        [from, to]: [[Vec3; 2]; 2],
        new_flight: impl FnOnce() -> u64,
    ) {
        let Bounds { min, max } = Bounds::around([from, to].into_iter().flatten());
        let space = Bounds { min: min - Vec3::Y * HIGHEST_CUT_M, max: max + Vec3::Y * UNDERCUT_M };
        let mut covered = Vec::new();
        for (key, cap, fixture) in caps_meeting(pages, space) {
            let tops = &fixture.cap().tops;
            let mut points = FxHashMap::<u32, Coverage>::default();
            for &triangle in tops.triangles.iter().filter(|&&face| Bounds::around(tops.corners(face)).meets(space)) {
                let corners = tops.corners(triangle);
                let deepest_m =
                    metres(triangle.map(|point| cap.points[point as usize].limit).into_iter().fold(0, u32::max));
                for half in [[from[0], from[1], to[1]], [from[0], to[1], to[0]]] {
                    let Some((m2, middle)) = overlap(half, corners) else { continue };
                    let weights = barycentric(corners, middle.xz());
                    let clearance_m = middle.y - weights.dot(Vec3::from(corners.map(|corner| corner.y)));
                    if (-UNDERCUT_M..deepest_m.min(HIGHEST_CUT_M)).contains(&clearance_m) {
                        for (point, weight) in triangle.into_iter().zip(weights.max(Vec3::ZERO).to_array()) {
                            let coverage = points.entry(point).or_default();
                            coverage.m2 += m2 * weight;
                            coverage.clearance_m3 += m2 * weight * clearance_m.max(0.0);
                        }
                    }
                }
            }
            let with_area = |(point, coverage): (u32, Coverage)| (key, point, cap.areas_mm2[point as usize], coverage);
            covered.extend(points.into_iter().map(with_area));
        }

        let known = self.strokes.iter().position(|stroke| stroke.carrier == carrier);
        if known.is_none() && covered.is_empty() {
            return;
        }
        let index = known.unwrap_or_else(|| {
            let swept_mm2 = FxHashMap::default();
            let flight = new_flight();
            self.strokes.push(Stroke { carrier, flight, edge: to, heading: Vec2::ZERO, swept_mm2, has_touched: false });
            self.strokes.len() - 1
        });
        let stroke = &mut self.strokes[index];
        // A blade that has jumped elsewhere leaves its snow where it was.
        if known.is_none() || stroke.edge[0].distance(from[0]) < UNDERCUT_M {
            stroke.edge = to;
            stroke.heading = (to[0] + to[1] - from[0] - from[1]).xz().normalize_or(stroke.heading);
        }
        stroke.has_touched |= !covered.is_empty();
        for (cap, point, area_mm2, Coverage { m2, clearance_m3 }) in covered {
            let swept_mm2 = stroke.swept_mm2.entry((cap, point)).or_default();
            let left_mm2 = area_mm2 as f32 - *swept_mm2;
            let covered_mm2 = square_millimetres(m2 * 1024.0, pages.table.extent) as f32 / 1024.0;
            *swept_mm2 += covered_mm2;
            let share = if *swept_mm2 >= area_mm2 as f32 * WHOLE_SHARE { 1.0 } else { covered_mm2 / left_mm2 };
            let keep = micrometres(clearance_m3 / m2.max(f32::MIN_POSITIVE));
            let edit = CapEdit { point, keep, share: (share * ONE as f32).round() as u32, ..CapEdit::zeroed() };
            self.edits.push(PointEdit { cap, edit, fate: Fate::Pushed(stroke.flight), area_mm2 });
        }
    }

    /// Ends the strokes that have touched no cap since the last call, and returns the flight of each.
    pub fn end_idle_strokes(&mut self) -> Vec<(u64, Departure)> {
        let idle = self.strokes.extract_if(.., |stroke| !std::mem::take(&mut stroke.has_touched));
        let departure = |Stroke { flight, edge: [left, right], heading, .. }| {
            let from = left.midpoint(right) + Vec3::Y * LEAVING_HEIGHT_M;
            let velocity = Vec3::new(heading.x, 0.0, heading.y) * LEAVING_M_PER_S;
            (flight, Departure::Dropped { from, velocity, radius_m: left.distance(right) / 2.0, hops: 0 })
        };
        idle.map(departure).collect()
    }
}

/// Returns the area that a swept triangle shares with an upward face, as seen from above, and the point of the
/// swept triangle that is over the middle of that.
fn overlap(swept: [Vec3; 3], face: [Vec3; 3]) -> Option<(f32, Vec3)> {
    let mut polygon = swept.to_vec();
    for [start, end] in [[0, 1], [1, 2], [2, 0]].map(|side| side.map(|corner| face[corner].xz())) {
        let inside = |at: Vec3| (at.xz() - start).perp_dot(end - start);
        let mut clipped = Vec::new();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            clipped.extend((inside(a) >= 0.0).then_some(a));
            if (inside(a) >= 0.0) != (inside(b) >= 0.0) {
                clipped.push(a.lerp(b, inside(a) / (inside(a) - inside(b))));
            }
        }
        polygon = clipped;
    }
    let first = *polygon.first()?;
    let (m2, moment) = polygon[1..].windows(2).fold((0.0, Vec3::ZERO), |(m2, moment), pair| {
        let part_m2 = area_normal([first, pair[0], pair[1]]).y.abs();
        (m2 + part_m2, moment + (pair[0] + pair[1] - first * 2.0) / 3.0 * part_m2)
    });
    (m2 > 1e-9).then(|| (m2, first + moment / m2))
}
