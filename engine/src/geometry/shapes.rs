//! Models made in code.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::model::Material;
use super::{Finish, Model, Vertex};
use crate::math::{Bounds, value_noise};
use crate::picture::Picture;

/// A plain colour for a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    colour: Vec3,
    glow: f32,
    finish: Finish,
}

impl Paint {
    /// Makes a paint from sRGB written as `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self { colour: [red, green, blue].map(fast_srgb8::srgb8_to_f32).into(), glow: 0.0, finish: Finish::Plain }
    }

    /// Makes a paint from a linear colour.
    pub fn of_linear(colour: Vec3) -> Self {
        Self { colour, ..Self::hex(0) }
    }

    /// Returns the paint that is a `share` of the way to another, in colour and in glow.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            colour: self.colour.lerp(other.colour, share),
            glow: self.glow + (other.glow - self.glow) * share,
            ..self
        }
    }

    /// Returns a paint that also gives off light of its own colour, `glow` times as bright. That lights nothing else.
    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Returns its colour, as lights and words take theirs.
    pub fn linear(self) -> Vec3 {
        self.colour
    }

    /// Returns it with a finish for the pixel-art look.
    pub fn finished(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }
}

impl Model {
    /// Adds a flat, convex face whose corners run anticlockwise.
    pub fn add_face(&mut self, corners: &[Vec3], paint: Paint) {
        self.add_flat(corners, &Material::default(), paint);
    }

    /// Adds a face that shows `picture`, from its top left corner and anticlockwise. With a `tint`
    /// it is lit as any paint is. With none, the smooth look shows its exact colours.
    pub fn add_picture(&mut self, corners: [Vec3; 4], picture: &Picture, tint: Option<Paint>) {
        let material = Material { texture: Some(Arc::new(picture.clone())), cutoff: 0.0, unlit: tint.is_none() };
        self.add_flat(&corners, &material, tint.unwrap_or(Paint::hex(0xffffff)));
    }

    fn add_flat(&mut self, corners: &[Vec3], material: &Material, Paint { colour, glow, finish }: Paint) {
        let square = match material.texture {
            Some(_) => [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X],
            None => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y],
        };
        let fan: Vec<_> = (2..corners.len() as u32).map(|last| [0, last - 1, last]).collect();
        let areas = fan.iter().map(|&[a, b, c]| face_normal([a, b, c].map(|index| corners[index as usize])));
        let normal = areas.sum::<Vec3>().normalize_or(Vec3::Y);
        let vertices: Vec<_> = corners
            .iter()
            .zip(square.iter().cycle())
            .map(|(&position, &uv)| Vertex { position, normal, uv, colour, alpha: 1.0, glow, finish })
            .collect();
        self.add_placed(material, &vertices, &fan, Affine3A::IDENTITY);
    }

    /// Adds the box between two opposite corners.
    pub fn add_box(&mut self, corner: Vec3, opposite: Vec3, paint: Paint) {
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corners = Bounds::around([corner, opposite]).corners();
        for face in FACES {
            self.add_face(&face.map(|index| corners[index]), paint);
        }
    }

    /// Adds a smooth ball of `sides` facets around, with a radius along each axis. `roughness` is
    /// the share of that by which lumps stand out of it.
    pub fn add_ball(
        &mut self,
        centre: Vec3,
        radii: Vec3,
        sides: u32,
        roughness: f32,
        Paint { colour, glow, finish }: Paint,
    ) {
        let (sides, rings) = (sides.max(3), sides.max(4) / 2);
        let surface = |way: Vec3| {
            let lumps = value_noise(Vec2::new(way.x, way.y) * 2.6 + 9.0)
                + value_noise(Vec2::new(way.z, way.y + way.x) * 2.6 - 9.0);
            way * radii * (1.0 + roughness * (lumps - 1.0))
        };
        let vertex = |index: u32| {
            let way = Vec3::Y
                .rotate_z((index / sides) as f32 / rings as f32 * TAU / 2.0)
                .rotate_y((index % sides) as f32 / sides as f32 * TAU);
            let (a, b) = way.any_orthonormal_pair();
            let [along_a, along_b] =
                [a, b].map(|aside| surface((way + aside * 0.1).normalize()) - surface((way - aside * 0.1).normalize()));
            Vertex {
                position: centre + surface(way),
                normal: along_a.cross(along_b).normalize_or(way),
                uv: Vec2::ZERO,
                colour,
                alpha: 1.0,
                glow,
                finish,
            }
        };
        let quad = |index: u32| {
            let next = index - index % sides + (index + 1) % sides;
            [[index, index + sides, next + sides], [index, next + sides, next]]
        };
        let vertices: Vec<_> = (0..sides * (rings + 1)).map(vertex).collect();
        self.add_placed(
            &Material::default(),
            &vertices,
            &(0..sides * rings).flat_map(quad).collect::<Vec<_>>(),
            Affine3A::IDENTITY,
        );
    }

    /// Adds a smooth sheet of this many quads each way. `point` gives its position and paint for an x and a y from 0
    /// to 1. It faces the side from which x runs right and y up.
    pub fn add_sheet(&mut self, quads: UVec2, point: impl Fn(Vec2) -> (Vec3, Paint)) {
        let quads = quads.max(UVec2::ONE);
        let across = quads.x + 1;
        let vertex = |index: u32| {
            let uv = UVec2::new(index % across, index / across).as_vec2() / quads.as_vec2();
            let (position, Paint { colour, glow, finish }) = point(uv);
            // It is sampled a little inside, since a sheet may close to a point at its border.
            let step = 0.25 / quads.as_vec2();
            let inside = uv.clamp(step, 1.0 - step);
            let [right, up] = Vec2::AXES.map(|axis| point(inside + step * axis).0 - point(inside - step * axis).0);
            Vertex { position, normal: right.cross(up).normalize_or(Vec3::Y), uv, colour, alpha: 1.0, glow, finish }
        };
        let vertices: Vec<_> = (0..across * (quads.y + 1)).map(vertex).collect();
        let corners = (0..across * quads.y).filter(|index| index % across < quads.x);
        let triangles = corners.flat_map(|at| [[at, at + 1, at + across + 1], [at, at + across + 1, at + across]]);
        self.add_placed(&Material::default(), &vertices, &triangles.collect::<Vec<_>>(), Affine3A::IDENTITY);
    }

    /// Adds a smooth, open tube through two or more points, each a centre and a radius.
    pub fn add_tube(&mut self, path: &[(Vec3, f32)], sides: u32, paint: Paint) {
        let [first, .., last] = path else { return };
        let lengths = path.len() - 1;
        // Every ring is turned from an axis that the path does not run along, so that the tube does not twist.
        let alignment = |axis: &Vec3| path.windows(2).map(|pair| (pair[1].0 - pair[0].0).dot(*axis).abs()).sum::<f32>();
        let axis = Vec3::AXES.into_iter().min_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(Vec3::Y);
        let ring = |index: usize, turn: f32| {
            let along = path[(index + 1).min(lengths)].0 - path[index.saturating_sub(1)].0;
            let along = along.normalize_or((last.0 - first.0).normalize_or(Vec3::Y));
            let spoke = axis.cross(along).normalize_or(along.any_orthonormal_vector());
            path[index].0 + spoke.rotate_axis(along, turn * TAU) * path[index].1
        };
        self.add_sheet(UVec2::new(sides.max(3), lengths as u32), |at| {
            let index = ((at.y * lengths as f32) as usize).min(lengths - 1);
            (ring(index, at.x).lerp(ring(index + 1, at.x), at.y * lengths as f32 - index as f32), paint)
        });
    }

    /// Adds a closed rod of `sides` flat sides between two ends, each a centre and a radius.
    pub fn add_rod(&mut self, from: (Vec3, f32), to: (Vec3, f32), sides: usize, paint: Paint) {
        let axis = (to.0 - from.0).normalize_or(Vec3::Y);
        let across = axis.any_orthonormal_vector();
        let ring = |(centre, radius): (Vec3, f32)| {
            let spoke = |side: usize| across.rotate_axis(axis, (side as f32 + 0.5) * TAU / sides as f32);
            (0..sides).map(|side| centre + spoke(side) * radius).collect::<Vec<_>>()
        };
        let mut start = ring(from);
        let end = ring(to);
        for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
            self.add_face(&[start[side], start[next], end[next], end[side]], paint);
        }
        start.reverse();
        self.add_face(&start, paint);
        self.add_face(&end, paint);
    }
}

/// Returns a triangle's normal. Its length is twice the triangle's area.
pub(super) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outward_even_when_mirrored() {
        let mut cube = Model::default();
        let mut rod = Model::default();
        cube.add_box(Vec3::ONE, Vec3::NEG_ONE, Paint::hex(0));
        rod.add_rod((Vec3::NEG_ONE, 0.5), (Vec3::ONE, 0.3), 5, Paint::hex(0));
        let mirrored = cube.placed(Affine3A::from_scale(Vec3::new(1.0, -2.0, 3.0)));
        assert_eq!([&cube, &rod, &mirrored].map(|model| model.triangles().count()), [12, 16, 12]);
        for corners in [cube, rod, mirrored].iter().flat_map(Model::triangles) {
            let wound = face_normal(corners.map(|corner| corner.position)).normalize();
            assert!(wound.dot(corners[0].position) > 0.0, "{corners:?}");
            assert!(wound.abs_diff_eq(corners[0].normal, 1e-5), "{corners:?}");
        }
    }

    #[test]
    fn a_ball_faces_outward() {
        let mut ball = Model::default();
        ball.add_ball(Vec3::ZERO, Vec3::new(1.0, 2.0, 3.0), 9, 0.2, Paint::hex(0));
        for corners @ [first, ..] in ball.triangles() {
            assert!(face_normal(corners.map(|corner| corner.position)).dot(first.position) > -1e-5);
            assert!(first.normal.dot(first.position) > 0.0);
        }
    }

    #[test]
    fn a_bent_tube_faces_outward() {
        let mut tube = Model::default();
        let path = [0.0, 0.5, 1.0, 1.5].map(|turn| (Vec3::X.rotate_z(turn) * 5.0, 0.5));
        tube.add_tube(&path, 6, Paint::hex(0));
        assert_eq!(tube.triangles().count(), 36);
        for corners @ [first, ..] in tube.triangles() {
            let outward = first.position - first.position.with_z(0.0).normalize() * 5.0;
            assert!(face_normal(corners.map(|corner| corner.position)).dot(outward) > 0.0);
            assert!(first.normal.dot(outward) > 0.4);
        }
    }

    #[test]
    fn paint_is_made_linear() {
        assert!(Paint::hex(0x80ff00).colour.abs_diff_eq(Vec3::new(0.2159, 1.0, 0.0), 1e-4));
    }
}
