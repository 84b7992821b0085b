//! One thing in the city, and what each part of it is to the snow.

use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::render::pixel::{Light, Sign};
use firn_engine::snow::{Fixture, Role};
use firn_engine::world::Chunk;
use glam::{Affine3A, Vec2, Vec3, vec2};

#[derive(Clone, Copy)]
pub enum Layer {
    Solid,
    /// Its warmth grows icicles.
    House,
    /// It is solid, and takes frost on its sides.
    Metal,
    Walkable,
    Thin,
    /// It is thin, and a lamp within it grows icicles.
    Lantern,
    Leaves,
    Warm,
    /// The snow knows nothing of it.
    Detail,
    /// It is not drawn, but stops bodies.
    Obstacle,
    /// It is not drawn, but is the outline of slats that let half of the wind through.
    Porous,
}

const DRAWN: [Layer; 9] = [
    Layer::Solid,
    Layer::House,
    Layer::Metal,
    Layer::Walkable,
    Layer::Thin,
    Layer::Lantern,
    Layer::Leaves,
    Layer::Warm,
    Layer::Detail,
];

/// A model for each layer, and the lights and signs. Index it by a [`Layer`].
#[derive(Default)]
pub struct Piece {
    models: [Model; DRAWN.len() + 2],
    pub lights: Vec<Light>,
    signs: Vec<Sign>,
    /// The ends of the path from each door across the pavement.
    pub doors: Vec<[Vec3; 2]>,
}

impl Piece {
    pub fn of_model(model: &Model, is_thin: bool) -> Self {
        let mut piece = Self::default();
        piece[if is_thin { Layer::Thin } else { Layer::Solid }] = model.clone();
        piece[Layer::Obstacle] = model.clone();
        piece
    }

    pub fn add(&mut self, other: &Self, placement: Affine3A) {
        for (layer, model) in self.models.iter_mut().zip(&other.models) {
            layer.add(model, placement);
        }
        self.lights.extend(other.lights.iter().map(|light| light.placed(placement)));
        self.signs.extend(other.signs.iter().map(|sign| sign.placed(placement)));
        self.doors.extend(other.doors.iter().map(|path| path.map(|end| placement.transform_point3(end))));
    }

    pub fn with(mut self, other: &Self, placement: Affine3A) -> Self {
        self.add(other, placement);
        self
    }

    /// Adds a flat rectangle that faces south, `out_m` in front of z = 0.
    pub fn pane(&mut self, min: Vec2, max: Vec2, out_m: f32, paint: Paint) {
        self[Layer::Detail]
            .add_face(&[min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|corner| corner.extend(out_m)), paint);
    }

    /// Adds a line of text that faces south, spelt in plain letters.
    pub fn write(&mut self, text: &str, middle: Vec3, width_m: f32, ink: u32) {
        self.signs.push(Sign::new(&deunicode::deunicode(text), middle, width_m, Paint::hex(ink)));
    }

    /// Adds a block that stands out from a house's wall at z = 0.
    pub fn ledge(&mut self, min: Vec2, max: Vec2, out_m: f32, paint: Paint) {
        self[Layer::House].add_box(min.extend(0.0), max.extend(out_m), paint);
    }

    /// Adds a shape turned about the y axis, from pairs of height and radius.
    pub fn turn(&mut self, layer: Layer, profile: &[(f32, f32)], sides: usize, paint: Paint) {
        for pair in profile.windows(2) {
            self[layer].add_rod((Vec3::Y * pair[0].0, pair[0].1), (Vec3::Y * pair[1].0, pair[1].1), sides, paint);
        }
    }

    /// Notes a door in a wall that faces south at z = 0.
    pub fn add_door(&mut self, x: f32) {
        self.doors.push([1.0, 3.0].map(|out_m| Vec3::new(x, 0.0, out_m)));
    }

    pub fn add_obstacle(&mut self, corner: Vec3, opposite: Vec3) {
        self[Layer::Obstacle].add_box(corner, opposite, Paint::hex(0));
    }

    pub fn add_post_obstacle(&mut self, radius_m: f32) {
        self.turn(Layer::Obstacle, &[(0.0, radius_m), (1.8, radius_m)], 6, Paint::hex(0));
    }

    /// Adds it to a chunk. Only the chunk that owns it draws it and caps it. To its neighbours it is shelter and an
    /// obstacle.
    pub fn add_to(&self, chunk: &mut Chunk, is_owner: bool) {
        let mut drawn = Model::default();
        for layer in DRAWN.into_iter().filter(|&layer| self[layer].triangles().next().is_some()) {
            drawn.add(&self[layer], Affine3A::IDENTITY);
            let of = |role| Fixture::new(&self[layer], role);
            let fixture = match layer {
                Layer::Solid => of(Role::Solid),
                Layer::House => of(Role::Solid).heated(),
                Layer::Metal => of(Role::Solid).glass(),
                Layer::Lantern if is_owner => of(Role::Thin).glass().heated(),
                Layer::Walkable => of(Role::Walkable),
                Layer::Thin if is_owner => of(Role::Thin),
                Layer::Leaves => of(Role::Foliage),
                Layer::Warm => of(Role::Warm),
                _ => continue,
            };
            chunk.fixtures.push(if is_owner { fixture } else { fixture.bare() });
        }
        if self[Layer::Porous].triangles().next().is_some() {
            let fixture = Fixture::new(&self[Layer::Porous], Role::Solid).porous(0.5);
            chunk.fixtures.push(if is_owner { fixture } else { fixture.bare() });
        }
        chunk.obstacles.add(&self[Layer::Obstacle], Affine3A::IDENTITY);
        if is_owner {
            chunk.picture.add(&drawn);
            for &light in &self.lights {
                chunk.picture.add_light(light);
            }
            for sign in &self.signs {
                chunk.picture.add_sign(sign.clone());
            }
        }
    }
}

impl std::ops::Index<Layer> for Piece {
    type Output = Model;

    fn index(&self, layer: Layer) -> &Model {
        &self.models[layer as usize]
    }
}

impl std::ops::IndexMut<Layer> for Piece {
    fn index_mut(&mut self, layer: Layer) -> &mut Model {
        &mut self.models[layer as usize]
    }
}

/// Glass that shines this colour after dark.
pub fn lit(rgb: u32) -> Paint {
    Paint::hex(rgb).glowing(1.0).finished(Finish::Pane)
}
