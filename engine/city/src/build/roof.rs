//! Sloping roofs on any footprint.
//!
//! Each eave is moved inward at its own speed, and the roof rises as they go, as in a straight skeleton. A gable
//! does not move. Eaves that shrink to nothing drop out, and the roof ends in a flat deck before any two would cross.

use glam::{Vec2, Vec3};

use super::above;
use super::polygon::{area_m2, triangles};
use crate::plan::{Building, Roof, RoofShape, Side, edges, nearest_on};

/// A corner that stands out by less than this is left out of a roof's outline.
const SMOOTHING_M: f32 = 0.4;
/// With more corners than this, a roof is left flat.
const MAX_CORNERS: usize = 120;
const OVERHANG_M: f32 = 0.25;
/// A slope runs no further than this, and a mansard's no further than that.
const LONGEST_RUN_M: f32 = 6.0;
const MANSARD_RUN_M: f32 = 1.3;
const WIDEST_GABLE_M: f32 = 24.0;
/// These are the usual rises for each metre of run.
const PITCH: f32 = 0.68;
const MANSARD_PITCH: f32 = 2.2;
const SKILLION_PITCH: f32 = 0.25;
const DOME_RINGS: usize = 5;
const VANISHED_M: f32 = 0.01;

/// A flat, convex face of a roof.
pub struct Face {
    pub corners: Vec<Vec3>,
    pub is_gable: bool,
}

/// One side of the shrinking outline. It runs from its start to the next one's.
#[derive(Clone, Copy)]
struct Eave {
    start: Vec2,
    inward: Vec2,
    speed: f32,
}

/// Returns the faces of a roof whose eaves are at this height.
pub fn faces(building: &Building, Roof { shape, rise_m, .. }: Roof, eave_m: f32) -> Vec<Face> {
    let outline = outline(building, shape);
    if outline.is_empty() {
        return Vec::new();
    }
    let (run_m, pitch) = match shape {
        RoofShape::Mansard => (MANSARD_RUN_M, MANSARD_PITCH),
        RoofShape::Skillion => (LONGEST_RUN_M * 3.0, SKILLION_PITCH),
        _ => (LONGEST_RUN_M, PITCH),
    };
    let mut faces = match shape {
        RoofShape::Pyramidal => pointed(&outline[0], 1),
        RoofShape::Dome => pointed(&outline[0], DOME_RINGS),
        _ => sloped(outline, run_m),
    };
    // So far, each corner's height is the distance that the eaves had run.
    let top = faces.iter().flat_map(|face| &face.corners).fold(f32::MIN_POSITIVE, |top, corner| top.max(corner.y));
    let scale = rise_m.map_or(pitch, |rise_m| rise_m / top);
    for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
        corner.y = eave_m + corner.y * scale;
    }
    faces
}

/// Returns the footprint's rings, smoothed, with the eaves overhanging.
fn outline(building: &Building, shape: RoofShape) -> Vec<Vec<Eave>> {
    let party_walls: Vec<_> = edges(&building.rings[0])
        .zip(&building.sides)
        .filter(|(_, side)| **side == Side::Party)
        .map(|(wall, _)| wall)
        .collect();
    let is_party = |spot: Vec2| party_walls.iter().any(|&wall| nearest_on(wall, spot).distance(spot) < SMOOTHING_M);
    let rings: Vec<_> = building.rings.iter().map(|ring| smoothed(ring)).collect();
    if rings.iter().any(|ring| ring.len() < 3) || rings.iter().map(Vec::len).sum::<usize>() > MAX_CORNERS {
        return Vec::new();
    }
    let eaves_of = |ring: &Vec<Vec2>| {
        let sides: Vec<_> = edges(ring).collect();
        let way = |index: usize| sides[index % sides.len()][1] - sides[index % sides.len()][0];
        let longest = (0..sides.len()).max_by(|&a, &b| way(a).length().total_cmp(&way(b).length()));
        let has_party_wall = sides.iter().any(|[from, to]| is_party(from.midpoint(*to)));
        let eave = |index: usize| {
            let [before, here, after] = [index + sides.len() - 1, index, index + 1].map(way);
            let is_end = before.normalize().dot(after.normalize()) < -0.8 && before.perp_dot(here) < 0.0;
            // The small difference settles which two sides of a square are its gables.
            let length_m = |side: Vec2| side.length() + side.normalize().y.abs() * 0.05;
            let is_short = length_m(here) < length_m(before).min(length_m(after));
            let is_gable = is_party(sides[index][0].midpoint(sides[index][1]))
                || match shape {
                    RoofShape::Gabled => !has_party_wall && is_end && is_short && here.length() < WIDEST_GABLE_M,
                    RoofShape::GabledAcross => is_end && !is_short,
                    RoofShape::Skillion => Some(index) != longest,
                    _ => false,
                };
            Eave { start: sides[index][0], inward: -here.normalize().perp(), speed: f32::from(!is_gable) }
        };
        (0..sides.len()).map(eave).collect::<Vec<_>>()
    };
    let rings: Vec<_> = rings.iter().map(eaves_of).collect();
    if rings[0].iter().all(|eave| eave.speed == 0.0) {
        return Vec::new();
    }
    rings.iter().map(|ring| advanced(ring, -OVERHANG_M)).collect()
}

/// Drops the corner that stands out least, until none stands out by less than [`SMOOTHING_M`].
fn smoothed(ring: &[Vec2]) -> Vec<Vec2> {
    let mut ring = ring[..ring.len().min(MAX_CORNERS * 8)].to_vec();
    while ring.len() > 3 {
        let standing_out_m = |index: usize| {
            let chord = [ring[(index + ring.len() - 1) % ring.len()], ring[(index + 1) % ring.len()]];
            nearest_on(chord, ring[index]).distance(ring[index])
        };
        let least = (0..ring.len()).min_by(|&a, &b| standing_out_m(a).total_cmp(&standing_out_m(b)));
        match least.filter(|&index| standing_out_m(index) < SMOOTHING_M) {
            Some(index) => _ = ring.remove(index),
            None => break,
        }
    }
    ring.dedup_by(|a, b| a.distance(*b) < VANISHED_M);
    ring
}

/// Returns the velocity of the corner at which an eave starts.
fn velocity(ring: &[Eave], index: usize) -> Vec2 {
    let [before, here] = [ring[(index + ring.len() - 1) % ring.len()], ring[index % ring.len()]];
    let turn = before.inward.perp_dot(here.inward);
    if turn.abs() < 0.1 {
        return (before.inward * before.speed + here.inward * here.speed) / 2.0;
    }
    (before.inward.perp() * here.speed - here.inward.perp() * before.speed) / turn
}

fn advanced(ring: &[Eave], run_m: f32) -> Vec<Eave> {
    (0..ring.len())
        .map(|index| Eave { start: ring[index].start + velocity(ring, index) * run_m, ..ring[index] })
        .collect()
}

fn corners(ring: &[Eave]) -> Vec<Vec2> {
    ring.iter().map(|eave| eave.start).collect()
}

/// Returns the run after which the first of a ring's eaves has shrunk to nothing.
fn run_to_first_vanishing_m(ring: &[Eave]) -> f32 {
    let run_m = |index: usize| {
        let along = ring[index].inward.perp();
        let length_m = (ring[(index + 1) % ring.len()].start - ring[index].start).dot(along);
        let shrinking = (velocity(ring, index) - velocity(ring, index + 1)).dot(along);
        if shrinking > 1e-4 { length_m.max(0.0) / shrinking } else { f32::INFINITY }
    };
    (0..ring.len()).map(run_m).fold(f32::INFINITY, f32::min)
}

/// Returns whether the rings still outline a shape after a run: none has turned inside out, and no two eaves cross.
fn is_sound_after(rings: &[Vec<Eave>], run_m: f32) -> bool {
    let moved: Vec<_> = rings.iter().map(|ring| corners(&advanced(ring, run_m - VANISHED_M))).collect();
    let sides: Vec<_> = moved.iter().flat_map(|ring| edges(ring)).collect();
    let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -1e-6;
    let crosses = |(index, &side): (usize, &[Vec2; 2])| {
        sides[..index].iter().any(|&other| straddles(side, other) && straddles(other, side))
    };
    let has_hole_outside = moved[1..].iter().any(|hole| !crate::plan::is_inside(&vec![moved[0].clone()], hole[0]));
    area_m2(&moved) > 0.0 && !has_hole_outside && !sides.iter().enumerate().any(crosses)
}

fn sloped(mut rings: Vec<Vec<Eave>>, longest_run_m: f32) -> Vec<Face> {
    let mut faces = Vec::new();
    let mut run_m = 0.0;
    for _ in 0..MAX_CORNERS {
        let wanted_m = rings.iter().map(|ring| run_to_first_vanishing_m(ring)).fold(longest_run_m - run_m, f32::min);
        // It goes on by short strides, since eaves that have passed right through each other cross no longer.
        let strides = (1..=16).map(|stride| wanted_m * stride as f32 / 16.0);
        let step_m = strides.take_while(|&step_m| is_sound_after(&rings, step_m)).last().unwrap_or(0.0);
        for ring in &mut rings {
            let next = advanced(ring, step_m);
            for (index, [low, high]) in
                edges(&corners(ring)).zip(edges(&corners(&next))).map(<[_; 2]>::from).enumerate()
            {
                let mut corners = vec![
                    above(low[0], run_m),
                    above(low[1], run_m),
                    above(high[1], run_m + step_m),
                    above(high[0], run_m + step_m),
                ];
                corners.dedup_by(|a, b| a.distance(*b) < VANISHED_M);
                faces.extend(
                    (step_m > 0.0 && corners.len() > 2).then_some(Face { corners, is_gable: ring[index].speed == 0.0 }),
                );
            }
            let is_left =
                |&index: &usize| next[index].start.distance(next[(index + 1) % next.len()].start) >= VANISHED_M;
            *ring = (0..next.len()).filter(is_left).map(|index| next[index]).collect();
        }
        run_m += step_m;
        let has_folded = |ring: &Vec<Eave>| {
            ring.len() < 3
                || (0..ring.len()).any(|index| ring[index].inward.dot(ring[(index + 1) % ring.len()].inward) < -0.995)
        };
        if step_m < wanted_m * 0.99 || run_m >= longest_run_m - VANISHED_M || rings.iter().any(has_folded) {
            break;
        }
    }
    let deck: Vec<_> = rings.iter().filter(|ring| ring.len() > 2).map(|ring| corners(ring)).collect();
    if rings[0].len() > 2 && area_m2(&deck) > 0.05 {
        let flat =
            |corners: [Vec2; 3]| Face { corners: corners.map(|corner| above(corner, run_m)).into(), is_gable: false };
        faces.extend(triangles(&deck).into_iter().map(flat));
    }
    faces
}

/// Returns a roof that draws in to a point over its middle: straight, or with several rings, along a quarter of a circle.
fn pointed(ring: &[Eave], ring_count: usize) -> Vec<Face> {
    let corners = corners(ring);
    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let radius_m = corners.iter().map(|corner| corner.distance(middle)).sum::<f32>() / corners.len() as f32;
    let at = |corner: Vec2, level: usize| {
        let (sine, cosine) = (level as f32 / ring_count as f32 * std::f32::consts::FRAC_PI_2).sin_cos();
        above(middle.lerp(corner, cosine.max(0.0)), sine * radius_m)
    };
    let face = |([from, to], level): ([Vec2; 2], usize)| {
        let mut corners = vec![at(from, level), at(to, level), at(to, level + 1), at(from, level + 1)];
        corners.dedup_by(|a, b| a.distance(*b) < VANISHED_M);
        Face { corners, is_gable: false }
    };
    edges(&corners).flat_map(|side| (0..ring_count).map(move |level| (side, level))).map(face).collect()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::plan::{BuildingKind, rectangle};

    #[test]
    fn every_shape_covers_its_footprint_once_and_rises_as_far_as_it_is_told() {
        let oblong = vec![rectangle(Vec2::ZERO, vec2(12.0, 7.0))];
        let ell =
            vec![[[0, 20], [8, 20], [8, 8], [25, 8], [25, 0], [0, 0]].map(|[x, z]| vec2(x as f32, z as f32)).to_vec()];
        let mut court = vec![rectangle(Vec2::ZERO, vec2(40.0, 30.0)), rectangle(Vec2::splat(9.0), vec2(30.0, 20.0))];
        court[1].reverse();
        let sloping =
            [RoofShape::Gabled, RoofShape::GabledAcross, RoofShape::Hipped, RoofShape::Mansard, RoofShape::Skillion];
        let cases = sloping.into_iter().flat_map(|shape| [(shape, &oblong), (shape, &ell), (shape, &court)]);
        for (shape, rings) in cases.chain([(RoofShape::Pyramidal, &oblong), (RoofShape::Dome, &oblong)]) {
            let building = Building::new(rings.clone(), 9.0, BuildingKind::House, 0);
            let faces = faces(&building, Roof { shape, eave_m: 6.0, rise_m: Some(3.0) }, 6.0);
            let from_above =
                |face: &Face| area_m2(&[face.corners.iter().map(|corner| vec2(corner.x, corner.z)).collect()]);
            let share = faces.iter().map(from_above).sum::<f64>() / area_m2(rings);
            assert!((0.999..1.13).contains(&share), "{shape:?} covers {share} of {rings:?}");
            assert!(faces.iter().all(|face| from_above(face) > -1e-3), "{shape:?} on {rings:?}");
            let top_m = faces.iter().flat_map(|face| &face.corners).fold(0.0, |top_m, corner| corner.y.max(top_m));
            assert!((top_m - 9.0).abs() < 1e-3, "{shape:?} on {rings:?}");
        }
    }
}
