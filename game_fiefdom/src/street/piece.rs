//! A part of the street, and what each thing in it is to the snow.

use firn_engine::geometry::{Model, Paint};
use firn_engine::render::Lamp;
use firn_engine::snow::{Fixture, Role};
use glam::{Affine3A, Quat, Vec3};

#[derive(Clone, Copy, Default)]
pub enum Stuff {
    #[default]
    Solid,
    /// Its warmth grows icicles.
    House,
    Glass,
    Thin,
    Leaves,
    Warm,
    /// The snow knows nothing of it.
    Backdrop,
}

/// A thing built about its own origin, or the whole street built of them.
#[derive(Default)]
pub struct Piece {
    /// What is walked on.
    pub ground: Model,
    /// The rest of it, and what that is made of.
    pub standing: Model,
    pub stuff: Stuff,
    /// Of the pieces that have been added to it.
    pub parts: Vec<(Model, Stuff)>,
    /// Plain shapes that stop walkers.
    pub obstacles: Model,
    /// Position, colour and reach.
    pub lamps: Vec<(Vec3, Vec3, f32)>,
}

impl Piece {
    pub fn of(stuff: Stuff) -> Self {
        Self { stuff, ..Self::default() }
    }

    /// Unturned, a piece faces south.
    pub fn add(&mut self, other: &Piece, at: Vec3, yaw: f32) {
        let placement = Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), at);
        self.ground.add(&other.ground, placement);
        self.obstacles.add(&other.obstacles, placement);
        self.parts.extend(other.all_parts().map(|(model, stuff)| (model.placed(placement), stuff)));
        self.lamps
            .extend(other.lamps.iter().map(|&(at, colour, reach_m)| (placement.transform_point3(at), colour, reach_m)));
    }

    pub fn add_obstacle(&mut self, corner: Vec3, opposite: Vec3) {
        self.obstacles.add_box(corner, opposite, Paint::hex(0));
    }

    pub fn model(&self) -> Model {
        let mut all = Model::default();
        self.all_parts().for_each(|(model, _)| all.add(model, Affine3A::IDENTITY));
        all.add(&self.ground, Affine3A::IDENTITY);
        all
    }

    pub fn fixtures(&self) -> Vec<Fixture> {
        let fixture = |(model, stuff)| match stuff {
            Stuff::Solid => Some(Fixture::new(model, Role::Solid)),
            Stuff::House => Some(Fixture::new(model, Role::Solid).heated()),
            Stuff::Glass => Some(Fixture::new(model, Role::Solid).glass()),
            Stuff::Thin => Some(Fixture::new(model, Role::Thin)),
            Stuff::Leaves => Some(Fixture::new(model, Role::Foliage)),
            Stuff::Warm => Some(Fixture::new(model, Role::Warm)),
            Stuff::Backdrop => None,
        };
        self.all_parts().filter_map(fixture).chain([Fixture::new(&self.ground, Role::Walkable)]).collect()
    }

    pub fn lights(&self) -> Vec<Lamp> {
        self.lamps.iter().map(|&(at, colour, reach_m)| Lamp::new(at, colour, reach_m)).collect()
    }

    fn all_parts(&self) -> impl Iterator<Item = (&Model, Stuff)> {
        self.parts.iter().map(|(model, stuff)| (model, *stuff)).chain([(&self.standing, self.stuff)])
    }
}
