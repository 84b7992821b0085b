//! What is seen of a land beyond its resident chunks.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3};

use super::{CHUNK_M, ChunkKey, Land, World, chunk};
use crate::error::Result;
use crate::geometry::{Finish, Model, Paint};
use crate::graph::Frame;
use crate::jobs::{Job, Priority};
use crate::math::{Pose, Rect};
use crate::render::pixel::{GpuPixelModel, Mover, PixelModel, PixelScene};

/// No more chunks than this are built at once, which leaves workers for the snow.
const MAX_BUILDING: usize = 2;
/// A face holds snow if its normal rises this much, and it has this many m².
const MIN_UPWARD: f32 = 0.6;
const MIN_AREA_M2: f32 = 0.15;
/// The snow is drawn no thicker than this, or it would float.
const MAX_COAT_M: f32 = 0.12;
const LIFT_M: f32 = 0.03;

/// Pictures of the chunks that are not resident, for a camera that sees further than the world reaches.
///
/// They are built in the background, and wear an even coat of the snow that lies on open ground. They have no
/// drifts or tracks, and nothing in play depends on them. Make a new one for each land.
#[derive(Default)]
pub struct Backdrop {
    /// Each chunk's picture, and its coat of snow about its own middle.
    built: BTreeMap<ChunkKey, (GpuPixelModel, Option<GpuPixelModel>)>,
    building: BTreeMap<ChunkKey, Job<(PixelModel, Model)>>,
}

impl Backdrop {
    /// Sends for the chunks within `reach_m` of a spot, nearest first, and forgets those that are a chunk further off.
    /// Returns whether it has them all. Call it in each frame.
    pub fn follow(&mut self, frame: &mut Frame, world: &World, centre: Vec2, reach_m: f32) -> Result<bool> {
        let distance_m = |key: ChunkKey| chunk::distance_m(key.into(), centre);
        for (key, job) in self.building.extract_if(.., |_, job| job.is_done()) {
            let (picture, coat) = job.wait()?;
            let has_coat = coat.triangles().next().is_some();
            let coat = has_coat.then(|| GpuPixelModel::new(frame, &(&coat).into())).transpose()?;
            self.built.insert(key, (GpuPixelModel::new(frame, &picture)?, coat));
        }
        self.built.retain(|&key, _| distance_m(key) <= reach_m + CHUNK_M);
        let near = Rect { min: chunk::under(centre - reach_m), max: chunk::under(centre + reach_m) + 1 }.squares();
        let is_wanted = |key: &ChunkKey| {
            distance_m(*key) <= reach_m
                && !(world.residents.contains_key(key)
                    || self.built.contains_key(key)
                    || self.building.contains_key(key))
        };
        let mut wanted: Vec<_> = near.map(ChunkKey::from).filter(is_wanted).collect();
        wanted.sort_by_key(|&key| distance_m(key) as u32);
        for key in wanted.into_iter().take(MAX_BUILDING - self.building.len()) {
            let land = world.land.clone();
            self.building.insert(key, frame.jobs().spawn(Priority::Background, move || build(&*land, key.into())));
        }
        Ok(self.building.is_empty())
    }

    /// Adds the chunks that the world does not have.
    pub fn add_to<'a>(&'a self, scene: &mut PixelScene<'a>, world: &World) {
        for (&key, (picture, coat)) in self.built.iter().filter(|(key, _)| !world.residents.contains_key(*key)) {
            scene.scenery(picture);
            if let Some(coat) = coat {
                let mut mover = Mover::new(Pose { position: middle(key.into()), ..Pose::default() });
                mover.is_still = true;
                mover.coat_m = world.snow.open_depth_m().min(MAX_COAT_M);
                scene.mover(coat, mover);
            }
        }
    }
}

fn middle(chunk: IVec2) -> Vec3 {
    Vec3::new(chunk.x as f32 + 0.5, 0.0, chunk.y as f32 + 0.5) * CHUNK_M
}

fn build(land: &dyn Land, chunk: IVec2) -> (PixelModel, Model) {
    let picture = land.build(chunk).picture;
    let mut coat = Model::default();
    for corners in Model::from(&picture).triangles() {
        let [a, b, c] = corners.map(|corner| corner.position - middle(chunk) + Vec3::Y * LIFT_M);
        if corners[0].normal.y >= MIN_UPWARD && (b - a).cross(c - a).length() / 2.0 >= MIN_AREA_M2 {
            coat.add_face(&[a, b, c], Paint::hex(0).finished(Finish::Coat));
        }
    }
    (picture, coat)
}
