//! How wide a surface is at each point, which limits the snow that it can hold.

use glam::{Vec2, Vec3Swizzles};

use super::{Faces, area_normal};

/// Where an island of this area is this broad it is a roof, however long the cables joined to it.
const ROOF_M2: f32 = 1.0;
const BROAD_M: f32 = 0.5;
/// Measuring straight across takes the square of the edges, so larger islands go without.
const MAX_EDGES_MEASURED: usize = 2000;

#[derive(Clone, Default)]
struct Island {
    points: Vec<u32>,
    rim: Vec<[u32; 2]>,
    area_m2: f32,
}

/// Returns the width at each point. A connected island's width is its area over its longest reach, both seen from above.
/// That is narrowed wherever it is less straight across, as on a cable joined to a roof.
pub fn at_points(faces: &Faces) -> Vec<f32> {
    let spot = |index: u32| faces.points[index as usize].xz();
    let mut neighbours = vec![Vec::new(); faces.points.len()];
    for &[a, b, c] in &faces.triangles {
        for &[a, b, c] in [[a, b, c], [b, c, a], [c, a, b]].iter() {
            neighbours[a as usize].extend([b, c]);
        }
    }
    let (island_of, mut islands) = connect(&neighbours);
    for &triangle in &faces.triangles {
        islands[island_of[triangle[0] as usize]].area_m2 += area_normal(faces.corners(triangle)).y;
    }
    for edge in faces.rim() {
        islands[island_of[edge[0] as usize]].rim.push(edge);
    }

    let mut widths_m = vec![0.0; faces.points.len()];
    for Island { points, rim, area_m2 } in islands {
        let spots: Vec<_> = points.iter().map(|&index| spot(index)).collect();
        let overall_m = area_m2 / longest_reach(&spots).max(1e-6);
        let rim: Vec<_> = rim.iter().filter(|_| rim.len() <= MAX_EDGES_MEASURED).map(|edge| edge.map(spot)).collect();
        let across_m: Vec<_> = rim.iter().map(|&edge| straight_across(edge, &rim)).collect();
        for (index, at) in points.into_iter().zip(spots) {
            // It goes by the nearest edge, or at a corner by the narrower of the two.
            let edges = rim.iter().zip(&across_m).map(|(&edge, &across_m)| (distance_to(edge, at), across_m));
            let nearest = edges.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            widths_m[index as usize] = match nearest.map(|(distance_m, across_m)| across_m.max(distance_m * 2.0)) {
                Some(here_m) if here_m.is_finite() && here_m >= BROAD_M && area_m2 >= ROOF_M2 => here_m,
                here_m => overall_m.min(here_m.unwrap_or(overall_m)),
            };
        }
    }
    widths_m
}

fn distance_to([a, b]: [Vec2; 2], at: Vec2) -> f32 {
    let share = ((at - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    at.distance(a.lerp(b, share))
}

fn connect(neighbours: &[Vec<u32>]) -> (Vec<usize>, Vec<Island>) {
    let mut island_of = vec![usize::MAX; neighbours.len()];
    let mut islands = Vec::new();
    for first in 0..neighbours.len() as u32 {
        let mut island = Island::default();
        let mut reached = vec![first];
        while let Some(index) = reached.pop() {
            if island_of[index as usize] == usize::MAX {
                island_of[index as usize] = islands.len();
                island.points.push(index);
                reached.extend(&neighbours[index as usize]);
            }
        }
        islands.extend((!island.points.is_empty()).then_some(island));
    }
    (island_of, islands)
}

/// Returns the distance from the point furthest from any to the point furthest from that.
fn longest_reach(points: &[Vec2]) -> f32 {
    let furthest = |from: Vec2| {
        points.iter().copied().max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    };
    let end = furthest(points[0]).unwrap_or(points[0]);
    furthest(end).map_or(0.0, |other| other.distance(end))
}

fn straight_across([a, b]: [Vec2; 2], rim: &[[Vec2; 2]]) -> f32 {
    let from = a.midpoint(b);
    let inward = -(b - a).perp().normalize_or_zero();
    let meeting = |[c, d]: [Vec2; 2]| {
        let turn = inward.perp_dot(d - c);
        let reach_m = (c - from).perp_dot(d - c) / turn;
        let share = (c - from).perp_dot(inward) / turn;
        (reach_m > 1e-5 && (-1e-3..=1.001).contains(&share)).then_some(reach_m)
    };
    rim.iter().copied().filter(|&other| other != [a, b]).filter_map(meeting).fold(f32::INFINITY, f32::min)
}
