//! What stands in the wind's way on each line, found by cutting the fixtures' triangles.

use glam::{IVec2, Vec3Swizzles};

use super::WindLines;
use crate::snow::grid::amount::metres;
use crate::snow::scene::{Overhead, Role};

/// What is higher above the ground than this does not slow the wind down there.
const MAX_HEIGHT_M: f32 = 4.0;
const MIN_HEIGHT_M: f32 = 0.1;
/// Faces that follow each other this closely are one obstacle.
const THICKNESS_M: f64 = 0.3;
/// The wind starts to pass under a thing whose gap is this share of its height, and does so freely at twice that.
const GAP_SHARE: f32 = 0.2;
/// A hedge or a crown lets this share of the wind through.
const FOLIAGE_POROSITY: f32 = 0.5;

pub struct Obstacle {
    /// This counts from the first line.
    pub line: usize,
    pub step: i32,
    /// The height above the ground.
    pub height_m: f32,
    /// The share of the wind that passes through it or under it.
    pub porosity: f32,
}

/// Where a line passes through a triangle. Heights are above the ground.
struct Cut {
    line: i32,
    step: f64,
    bottom_m: f32,
    top_m: f32,
    solidity: f32,
    faces_upwind: bool,
}

/// Returns the obstacles in the order of their steps.
pub fn on_lines(overhead: &Overhead, lines: &WindLines) -> Vec<Obstacle> {
    let mut cuts = cuts(overhead, lines);
    cuts.sort_unstable_by(|a, b| a.line.cmp(&b.line).then(a.step.total_cmp(&b.step)));
    let mut obstacles = Vec::new();
    let mut rest = &cuts[..];
    while let Some(first) = rest.first() {
        let is_joined = |cut: &&Cut| cut.line == first.line && (cut.step - first.step) * lines.spacing_m <= THICKNESS_M;
        let (joined, later) = rest.split_at(rest.iter().take_while(is_joined).count());
        rest = later;

        let height_m = joined.iter().map(|cut| cut.top_m).fold(0.0, f32::max);
        let gap_m = joined.iter().map(|cut| cut.bottom_m).fold(height_m, f32::min);
        // A closed shape has a front and a back, and a sheet has only one of them.
        let [front_m, back_m] = [true, false].map(|faces_upwind| {
            let faces = joined.iter().filter(|cut| cut.faces_upwind == faces_upwind);
            faces.map(|cut| (cut.top_m - cut.bottom_m) * cut.solidity).sum::<f32>()
        });
        let footing = (2.0 - gap_m / (height_m * GAP_SHARE)).clamp(0.0, 1.0);
        let solidity = (front_m.max(back_m) / height_m).min(1.0) * footing;
        if height_m >= MIN_HEIGHT_M && solidity > 0.0 {
            let line = (first.line - lines.nodes.min.x) as usize;
            obstacles.push(Obstacle { line, step: first.step.round() as i32, height_m, porosity: 1.0 - solidity });
        }
    }
    obstacles.sort_by_key(|obstacle| obstacle.step);
    obstacles
}

fn cuts(overhead: &Overhead, lines: &WindLines) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for placed in overhead.fixtures.iter().flatten().filter(|placed| !placed.low) {
        let solidity = match placed.role() {
            Role::Solid => 1.0 - placed.fixture.porosity,
            Role::Foliage => 1.0 - FOLIAGE_POROSITY,
            _ => continue,
        };
        for corners in placed.flattened_triangles() {
            // Each corner becomes its line, its step and its height.
            let [a, b, c] = corners.map(|corner| lines.locate(corner.xz()).extend(corner.y.into()));
            let [least, greatest] = [a.min(b).min(c), a.max(b).max(c)];
            if least.z == greatest.z {
                continue;
            }
            let faces_upwind = (b - a).cross(c - a).y > 0.0;
            for line in
                (least.x.ceil() as i32).max(lines.nodes.min.x)..(greatest.x.ceil() as i32).min(lines.nodes.max.x)
            {
                let across = f64::from(line);
                let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(a, b)| (a.x <= across) != (b.x <= across));
                let mut ends = edges.map(|(a, b)| a.lerp(b, (across - a.x) / (b.x - a.x)));
                let (Some(one), Some(other)) = (ends.next(), ends.next()) else { continue };
                let [bottom, top] = if one.z < other.z { [one, other] } else { [other, one] };
                let under = overhead.grid.nearest_cell(lines.position(IVec2::new(line, bottom.y as i32)));
                let ground_m = metres(overhead.grounds[under].height);
                let [bottom_m, top_m] = [bottom, top].map(|end| (end.z as f32 - ground_m).clamp(0.0, MAX_HEIGHT_M));
                if bottom_m < top_m && lines.steps.contains(&(bottom.y as i32)) {
                    cuts.push(Cut { line, step: bottom.y, bottom_m, top_m, solidity, faces_upwind });
                }
            }
        }
    }
    cuts
}
