//! Things that are put into a world during play, and finding what a pointer is on.

use glam::{Vec3, Vec3Swizzles};

use super::{Chunk, World, chunk};
use crate::error::Result;
use crate::geometry::{Collider, Hit, Model};
use crate::graph::Frame;
use crate::math::Bounds;
use crate::render::pixel::GpuPixelModel;

/// A pointer may miss a thing by this much, or a pole would be hard to pick.
const PICKING_SLACK_M: f32 = 0.15;

pub struct PlacedThing {
    picture: GpuPixelModel,
    shape: Collider,
    bounds: Bounds,
    /// Its fixtures' indices in the snow.
    fixtures: Vec<usize>,
}

impl World {
    /// Stands a thing in the world under a number of the game's choosing, in place of any that has that number. With `None`,
    /// it only takes that away. The thing is given as a chunk is, in world space, and may lie anywhere.
    ///
    /// It is drawn, stops bodies, shelters and drifts the snow, and gathers a cap. The snow on the one that it replaces falls.
    /// A save does not hold it: place it again before the restored world is settled, and it gets its cap back.
    pub fn place(&mut self, frame: &mut Frame, id: u64, thing: Option<Chunk>) -> Result<()> {
        if let Some(old) = self.placed.remove(&id) {
            self.obstacles.1.remove(&id);
            self.snow.keep_pages_under(old.bounds);
            old.fixtures.into_iter().try_for_each(|index| self.snow.remove_fixture(frame, index))?;
        }
        let Some(Chunk { picture, fixtures, obstacles }) = thing else { return Ok(()) };
        let model = Model::from(&picture);
        let picture = GpuPixelModel::new(frame, &picture)?;
        let thing = PlacedThing { picture, shape: Collider::new(&model), bounds: model.bounds(), fixtures: Vec::new() };
        self.snow.keep_pages_under(thing.bounds);
        self.obstacles.1.insert(id, Collider::new(&obstacles));
        let thing = self.placed.entry(id).or_insert(thing);
        for fixture in fixtures {
            thing.fixtures.push(self.snow.add_fixture(frame, fixture)?);
        }
        Ok(())
    }

    /// Returns the number of the first [placed](Self::place) thing on or just beside the way from `from` to `to`.
    pub fn pick(&self, from: Vec3, to: Vec3) -> Option<u64> {
        let (right, up) = (to - from).try_normalize()?.any_orthonormal_pair();
        let offsets = [Vec3::ZERO, right, -right, up, -up].map(|way| way * PICKING_SLACK_M);
        offsets.into_iter().find_map(|offset| {
            let hit =
                |(&id, thing): (&u64, &PlacedThing)| Some((id, thing.shape.cast_ray(from + offset, to + offset)?));
            let hits = self.placed.iter().filter_map(hit);
            hits.min_by(|a, b| a.1.distance_m.total_cmp(&b.1.distance_m)).map(|(id, _)| id)
        })
    }

    /// Returns the first thing on the way from `from` to `to`: the ground's snow, or any fixture, however thin.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let hits = self.snow.cast_ray(from, to).into_iter().chain(self.snow.cast_ray_at_fixtures(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    /// Lists the pictures of the placed things that stand on resident chunks.
    pub(super) fn placed_pictures(&self) -> impl Iterator<Item = &GpuPixelModel> {
        let is_resident =
            |thing: &&PlacedThing| self.residents.contains_key(&chunk::under(thing.bounds.centre().xz()).to_array());
        self.placed.values().filter(is_resident).map(|thing| &thing.picture)
    }
}
