//! What a land is made of, and the cache of baked chunks. `docs/formats.md` describes its files.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::files::{self, Packing};
use crate::geometry::{Collider, Model};
use crate::render::pixel::PixelModel;
use crate::snow::store::StoredFixture;
use crate::snow::{Fixture, Snow};

/// The width of a chunk. Chunk (0, 0) has its north-west corner at the origin.
pub const CHUNK_M: f32 = 32.0;

const PACKING: Packing = Packing { magic: b"FIRNCHNK", what: "a baked chunk", version: 4, max_megabytes: 256 };

/// Everything that stands still. It is asked from worker threads, for any chunk in any order.
pub trait Land: Send + Sync + 'static {
    /// Returns a number that changes whenever [`Self::build`] would give anything else, which makes a cached bake
    /// stale.
    fn stamp(&self, chunk: IVec2) -> u64;

    /// Returns what is in the chunk, in world space.
    fn build(&self, chunk: IVec2) -> Chunk;

    /// Returns the things over the chunk that shelter the ground and may later move, such as parked cars. Each
    /// has a number that is its own in the whole land. The chunk under its middle gathers its cap.
    fn shelters(&self, _chunk: IVec2) -> Vec<(u64, Fixture)> {
        Vec::new()
    }

    /// Ploughs and digs the chunk's ways, down to `left_m` above their ground. It is called before [`Self::wear`], for
    /// a chunk that has not been cleared since [`World::clear_ways`](super::World::clear_ways). Cuts stop at its border.
    fn clear_ways(&self, _chunk: IVec2, _snow: &mut Snow, _left_m: f32) -> Result<()> {
        Ok(())
    }

    /// Marks the snow as the chunk's usual traffic would have. It is called for a chunk that nobody
    /// has watched since a fall buried its tracks. Marks stop at the chunk's border.
    fn wear(&self, _chunk: IVec2, _snow: &mut Snow) -> Result<()> {
        Ok(())
    }
}

/// A land with nothing on it, for a world that is all terrain and the fixtures that a game adds.
pub struct BareLand;

impl Land for BareLand {
    fn stamp(&self, _chunk: IVec2) -> u64 {
        0
    }

    fn build(&self, _chunk: IVec2) -> Chunk {
        Chunk::default()
    }
}

/// One square of a [`Land`].
#[derive(Default)]
#[non_exhaustive]
pub struct Chunk {
    /// What is drawn of it, with its lights.
    pub picture: PixelModel,
    /// Its own fixtures, and [bare](Fixture::bare) ones for whatever of its neighbours' shades it or comes
    /// within 2 m of it, walkable ground included. Its snow then shows no seam at its border.
    pub fixtures: Vec<Fixture>,
    /// Plain shapes that stop bodies, with all that reach within a metre of it.
    pub obstacles: Model,
}

pub struct BakedChunk {
    pub picture: PixelModel,
    pub fixtures: Vec<Fixture>,
    pub obstacles: Collider,
    pub is_fresh: bool,
}

/// Each fixture comes with whether it is bare, its porosity, and whether it is slippery.
#[derive(Serialize, Deserialize)]
struct StoredChunk {
    stamp: u64,
    picture: PixelModel,
    fixtures: Vec<(StoredFixture, bool, f32, bool)>,
    obstacles: Vec<[Vec3; 3]>,
}

/// Bakes a chunk and its caps into a cache folder, ahead of any [`World`](super::World) that uses it.
pub fn bake(land: &dyn Land, chunk: IVec2, cache: &Path) -> Result<()> {
    BakedChunk::built(land, chunk).store(land.stamp(chunk), &path_of(cache, chunk))
}

impl BakedChunk {
    /// Reads it from the cache, unless its file is missing, stale or damaged.
    pub fn of(land: &dyn Land, chunk: IVec2, cache: Option<&Path>) -> Self {
        let stamp = land.stamp(chunk);
        let path = cache.map(|folder| path_of(folder, chunk));
        path.as_deref().and_then(|path| Self::cached(stamp, path)).unwrap_or_else(|| {
            let baked = Self::built(land, chunk);
            if let Some(Err(error)) = path.map(|path| baked.store(stamp, &path)) {
                static WARNED: std::sync::Once = std::sync::Once::new();
                WARNED.call_once(|| tracing::warn!("chunks will be baked again next time: {error}"));
            }
            baked
        })
    }

    fn built(land: &dyn Land, chunk: IVec2) -> Self {
        let Chunk { picture, fixtures, obstacles } = land.build(chunk);
        Self { picture, fixtures, obstacles: Collider::new(&obstacles), is_fresh: true }
    }

    fn cached(stamp: u64, path: &Path) -> Option<Self> {
        let record = PACKING.unpack(&files::read(path, PACKING.max_megabytes).ok()?).ok()?;
        let stored: StoredChunk = (record.version == PACKING.version).then(|| record.parse().ok())??;
        (stored.stamp == stamp && stored.picture.is_whole()).then_some(())?;
        // This marks it as lately used, so that pruning takes it last.
        File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        let restored = |(fixture, is_bare, porosity, slippery)| {
            let mut fixture = Fixture::restored(fixture).ok()?.porous(porosity);
            fixture.slippery = slippery;
            Some(if is_bare { fixture.bare() } else { fixture })
        };
        let fixtures = stored.fixtures.into_iter().map(restored).collect::<Option<_>>()?;
        Some(Self { picture: stored.picture, fixtures, obstacles: Collider::of(stored.obstacles), is_fresh: false })
    }

    fn store(&self, stamp: u64, path: &Path) -> Result<()> {
        let stored = |fixture: &Fixture| (fixture.stored(), fixture.is_bare(), fixture.porosity, fixture.slippery);
        let fixtures = self.fixtures.iter().map(stored).collect();
        let stored = StoredChunk {
            stamp,
            picture: self.picture.clone(),
            fixtures,
            obstacles: self.obstacles.triangles().collect(),
        };
        files::write(path, &PACKING.pack(&stored).map_err(Error::in_file(path))?)
    }
}

fn path_of(cache: &Path, chunk: IVec2) -> PathBuf {
    cache.join(format!("{}_{}.chunk", chunk.x, chunk.y))
}

pub fn under(spot: Vec2) -> IVec2 {
    (spot / CHUNK_M).floor().as_ivec2()
}

/// Returns the distance to the nearest point of a chunk.
pub fn distance_m(chunk: IVec2, spot: Vec2) -> f32 {
    let corner = chunk.as_vec2() * CHUNK_M;
    spot.distance(spot.clamp(corner, corner + CHUNK_M))
}
