//! Poses along a path.

use glam::{Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy)]
pub struct Station {
    pub position: Vec3,
    /// This direction is level, and square to the path.
    right: Vec3,
}

impl Station {
    pub fn spot(self) -> Vec2 {
        self.position.xz()
    }

    /// Returns the left and right ends of a level edge across the path.
    pub fn edge(self, width_m: f32) -> [Vec3; 2] {
        [-0.5, 0.5].map(|side| self.position + self.right * side * width_m)
    }
}

pub fn on_ground(spots: &[Vec2]) -> Vec<Vec3> {
    spots.iter().map(|spot| Vec3::new(spot.x, 0.0, spot.y)).collect()
}

pub fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// Returns each move from one pose to the next, `stride_m` apart. At a corner it stops, and turns on the spot.
pub fn moves(points: &[Vec3], stride_m: f32) -> Vec<[Station; 2]> {
    let right_of = |leg: &[Vec3]| (leg[1] - leg[0]).cross(Vec3::Y).try_normalize();
    let mut right = points.windows(2).find_map(right_of).unwrap_or(Vec3::X);
    let mut stations = Vec::new();
    for leg in points.windows(2) {
        // A leg that goes straight up or down keeps the facing that it had.
        right = right_of(leg).unwrap_or(right);
        let strides = leg[0].distance(leg[1]) / stride_m;
        let before_end = (0..strides.ceil() as u32).map(|index| leg[0].lerp(leg[1], index as f32 / strides));
        stations.extend(before_end.chain([leg[1]]).map(|position| Station { position, right }));
    }
    stations.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}
