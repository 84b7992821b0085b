//! Turns a material's holes into holes in the triangles, for all that cannot test each texel's alpha:
//! the snow, and the pixel-art look.

use glam::Vec3;

use super::model::Part;
use super::shapes::face_normal;
use super::{Model, Vertex};

/// Triangles are cut to this size, or more coarsely if a model would get more than this many.
const MIN_PIECE_M: f32 = 0.05;
const MAX_PIECES: f32 = 40_000.0;
/// Far from the origin, floats cannot halve an edge that is shorter than this share of the distance.
const MIN_PIECE_SHARE: f32 = 1e-5;
/// The y of a normal.
const MAX_WALL_TILT: f32 = 0.3;
/// Where a piece is tested, as weights of its corners. It is solid if most of them are.
const PROBES: [[f32; 3]; 7] =
    [[2.0; 3], [4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0], [2.5, 2.5, 1.0], [2.5, 1.0, 2.5], [1.0, 2.5, 2.5]];

impl Model {
    /// Returns each part, and its solid pieces if it has any hole.
    pub(crate) fn cut_parts(&self) -> impl Iterator<Item = (&Part, Option<Vec<[Vertex; 3]>>)> {
        let masked = || self.parts.iter().filter(|part| part.material.cutoff > 0.0).flat_map(Part::corners);
        let squares_m2: f32 = masked().map(|corners| edge_m(&longest_first(corners)).powi(2)).sum();
        let reach_m = masked().flatten().map(|corner| corner.position.abs().max_element()).fold(0.0, f32::max);
        let piece_m = (2.0 * squares_m2 / MAX_PIECES).sqrt().max(MIN_PIECE_M).max(reach_m * MIN_PIECE_SHARE);
        self.parts.iter().map(move |part| (part, part.solid_pieces(piece_m)))
    }

    /// Lists the triangles that are left when the holes are cut out.
    pub(crate) fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let solid = self.cut_parts().flat_map(|(part, pieces)| {
            let whole = pieces.is_none().then(|| part.corners());
            pieces.into_iter().flatten().chain(whole.into_iter().flatten())
        });
        solid.map(|corners| corners.map(|corner| corner.position))
    }
}

impl Part {
    fn solid_pieces(&self, piece_m: f32) -> Option<Vec<[Vertex; 3]>> {
        if self.material.cutoff <= 0.0 {
            return None;
        }
        let mut pieces = Vec::new();
        let mut has_holes = false;
        for corners in self.corners().filter(|corners| corners.iter().all(|corner| corner.position.is_finite())) {
            has_holes |= !self.cut(corners, piece_m, &mut pieces);
        }
        has_holes.then_some(pieces)
    }

    /// Adds a triangle's solid pieces, and returns whether they are all of it.
    fn cut(&self, corners: [Vertex; 3], piece_m: f32, pieces: &mut Vec<[Vertex; 3]>) -> bool {
        let corners @ [a, b, c] = longest_first(corners);
        if edge_m(&corners) <= piece_m {
            let is_solid = self.is_solid(&corners);
            pieces.extend(is_solid.then_some(corners));
            return is_solid;
        }
        let first = pieces.len();
        let middle = a.halfway_to(b);
        let is_whole = [[a, middle, c], [middle, b, c]].map(|half| self.cut(half, piece_m, pieces)) == [true; 2];
        // A wall's pieces join up again. Others stay cut as their neighbours are, so that a cap has no crack.
        if is_whole && face_normal(corners.map(|corner| corner.position)).normalize_or_zero().y.abs() < MAX_WALL_TILT {
            pieces.truncate(first);
            pieces.push(corners);
        }
        is_whole
    }

    fn is_solid(&self, [a, b, c]: &[Vertex; 3]) -> bool {
        let is_solid_at = |weights: Vec3| {
            let uv = a.uv * weights.x + b.uv * weights.y + c.uv * weights.z;
            let texel = self.material.texture.as_ref().map_or(u8::MAX, |texture| texture.texel(uv)[3]);
            Vec3::new(a.alpha, b.alpha, c.alpha).dot(weights) * f32::from(texel) / 255.0 >= self.material.cutoff - 1e-5
        };
        PROBES.into_iter().filter(|&weights| is_solid_at(Vec3::from(weights) / 6.0)).count() > PROBES.len() / 2
    }
}

impl Vertex {
    fn halfway_to(self, other: Self) -> Self {
        Self {
            position: self.position.midpoint(other.position),
            normal: (self.normal + other.normal).normalize_or(self.normal),
            uv: self.uv.midpoint(other.uv),
            colour: self.colour.midpoint(other.colour),
            alpha: self.alpha.midpoint(other.alpha),
            ..self
        }
    }
}

/// Returns the same triangle, with its longest edge from its first corner to its second.
fn longest_first([a, b, c]: [Vertex; 3]) -> [Vertex; 3] {
    let longer = |best, turn| if edge_m(&turn) > edge_m(&best) { turn } else { best };
    [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], longer)
}

fn edge_m([a, b, _]: &[Vertex; 3]) -> f32 {
    a.position.distance(b.position)
}
