//! Flat shapes: cutting them, and making faces of them.

use firn_engine::geometry::{Model, Paint};
use glam::{Vec2, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::above;
use crate::plan::{Rings, edges};

/// Returns what of `rings` lies within any of `others`, which may overlap.
pub fn within(rings: &[Vec<Vec2>], others: &[Vec<Vec2>]) -> Vec<Rings> {
    combined(rings, others, OverlayRule::Intersect)
}

pub fn without(rings: &[Vec<Vec2>], others: &[Vec<Vec2>]) -> Vec<Rings> {
    combined(rings, others, OverlayRule::Difference)
}

fn combined(rings: &[Vec<Vec2>], others: &[Vec<Vec2>], rule: OverlayRule) -> Vec<Rings> {
    // With north as its y, the library's rings run the way that ours do.
    let [subject, clip] = [rings, others].map(|rings| {
        rings
            .iter()
            .map(|ring| ring.iter().map(|spot| [f64::from(spot.x), -f64::from(spot.y)]).collect())
            .collect::<Vec<Vec<_>>>()
    });
    let ours = |ring: Vec<[f64; 2]>| ring.into_iter().map(|[x, north]| Vec2::new(x as f32, -north as f32)).collect();
    subject
        .overlay(&clip, rule, FillRule::NonZero)
        .into_iter()
        .map(|shape| shape.into_iter().map(ours).collect())
        .collect()
}

/// Returns a shape's area, less its holes. It is negative if the rings run the wrong way.
pub fn area_m2(rings: &[Vec<Vec2>]) -> f64 {
    let doubled = rings.iter().flat_map(|ring| edges(ring)).map(|[from, to]| to.as_dvec2().perp_dot(from.as_dvec2()));
    doubled.sum::<f64>() / 2.0
}

/// Returns a line with a width, and with its ends cut off `beyond_m` past its points.
pub fn strip([from, to]: [Vec2; 2], half_width_m: f32, beyond_m: f32) -> Vec<Vec2> {
    let along = (to - from).normalize_or(Vec2::X);
    let right = along.perp() * half_width_m;
    let [from, to] = [from - along * beyond_m, to + along * beyond_m];
    vec![from + right, to + right, to - right, from - right]
}

/// Returns a line with a width, and the octagons that round off its ends.
pub fn thick_line(line @ [from, to]: [Vec2; 2], half_width_m: f32) -> [Vec<Vec2>; 3] {
    let along = (to - from).normalize_or(Vec2::X);
    let corner = |index: u32| Vec2::from_angle((index as f32 + 0.5) * -std::f32::consts::FRAC_PI_4).rotate(along);
    let [first, last] = line.map(|end| (0..8).map(|index| end + corner(index) * half_width_m * 1.082).collect());
    [strip(line, half_width_m, 0.0), first, last]
}

/// Returns the part of a convex face that lies over a rectangle.
pub fn clipped(corners: &[Vec3], [min, max]: [Vec2; 2]) -> Vec<Vec3> {
    let borders = [(Vec3::X, min.x), (Vec3::NEG_X, -max.x), (Vec3::Z, min.y), (Vec3::NEG_Z, -max.y)];
    borders.into_iter().fold(corners.to_vec(), |corners, (inward, offset_m)| {
        let inside_m = |corner: Vec3| corner.dot(inward) - offset_m;
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            kept.extend((inside_m(from) >= 0.0).then_some(from));
            if (inside_m(from) >= 0.0) != (inside_m(to) >= 0.0) {
                kept.push(from.lerp(to, inside_m(from) / (inside_m(from) - inside_m(to))));
            }
        }
        kept
    })
}

/// Adds a level face that faces up.
pub fn add_flat(model: &mut Model, rings: &[Vec<Vec2>], height_m: f32, paint: Paint) {
    for corners in triangles(rings) {
        model.add_face(&corners.map(|corner| above(corner, height_m)), paint);
    }
}

/// Triangulates a shape. Each runs anticlockwise, seen from above.
pub fn triangles(rings: &[Vec<Vec2>]) -> Vec<[Vec2; 3]> {
    let spots = rings.concat();
    let mut indices = Vec::<u32>::new();
    let holes: Vec<_> = (1..rings.len()).map(|ring| rings[..ring].iter().map(Vec::len).sum::<usize>() as u32).collect();
    earcut::Earcut::new().earcut(spots.iter().map(|spot| spot.as_dvec2().to_array()), &holes, &mut indices);
    let triangle = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| spots[index as usize]);
        if (b - a).perp_dot(c - a) < 0.0 { [a, b, c] } else { [a, c, b] }
    };
    indices.as_chunks().0.iter().map(triangle).collect()
}

/// Walls and a roof, and an underside if its foot is off the ground.
pub fn add_prism(model: &mut Model, rings: &[Vec<Vec2>], [foot_m, top_m]: [f32; 2], paint: Paint) {
    add_walls(model, rings, [foot_m, top_m], paint);
    add_flat(model, rings, top_m, paint);
    if foot_m > 0.0 {
        for [a, b, c] in triangles(rings) {
            model.add_face(&[a, c, b].map(|corner| above(corner, foot_m)), paint);
        }
    }
}

pub fn add_walls(model: &mut Model, rings: &[Vec<Vec2>], [foot_m, top_m]: [f32; 2], paint: Paint) {
    for [from, to] in rings.iter().flat_map(|ring| edges(ring)) {
        model.add_face(&[above(from, foot_m), above(to, foot_m), above(to, top_m), above(from, top_m)], paint);
    }
}
