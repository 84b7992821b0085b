//! Chunks coming and going.

use glam::{IVec2, Vec2};

use super::chunk::{self, BakedChunk};
use super::memory::SpilledChunk;
use super::{ChunkKey, Resident, World};
use crate::error::{Error, Result};
use crate::files::ArchivePart;
use crate::geometry::Collider;
use crate::graph::{Frame, Prepared};
use crate::jobs::{Job, Priority};
use crate::math::Rect;
use crate::profile::zone;
use crate::render::pixel::GpuPixelModel;
use crate::snow::store::{NewCaps, PageRecord, UnpackedPage};
use crate::snow::{Disturbance, FixtureId, Page, ReadyPage};

/// Workers have this long for each chunk, and the first of several has three times as long.
const LOADING_TICKS: u64 = 18;
/// A fall this deep buries the tracks that were left.
const BURYING_UM: u64 = 100_000;

/// A chunk that a worker is loading.
pub struct Arriving {
    /// Its place in the log of weather.
    pub place: u64,
    /// What it is being loaded from, if it has been disturbed.
    pub spilled: Option<SpilledChunk>,
    key: ChunkKey,
    due_tick: u64,
    job: ChunkJob,
}

/// Dropping it waits for the job, since a thread that is still inside the driver when the program ends can crash it.
struct ChunkJob(Option<Job<Result<LoadedChunk>>>);

struct LoadedChunk {
    page: ReadyPage,
    picture: GpuPixelModel,
    uploads: Prepared,
    obstacles: Collider,
    is_fresh: bool,
}

impl ChunkJob {
    fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(Job::is_done)
    }

    fn wait(mut self) -> Result<LoadedChunk> {
        let Some(job) = self.0.take() else { unreachable!("only this and `drop` take it") };
        job.wait()?
    }
}

impl Drop for ChunkJob {
    fn drop(&mut self) {
        drop(self.0.take().map(Job::wait));
    }
}

impl World {
    /// Sends for the chunks within reach that are neither here nor on their way, nearest first.
    pub(super) fn send_for_near(&mut self, frame: &Frame, focus: Vec2) {
        let reach_m = self.settings.reach_m;
        let near = Rect { min: chunk::under(focus - reach_m), max: chunk::under(focus + reach_m) + 1 }.squares();
        let is_known = |key: ChunkKey| {
            self.residents.contains_key(&key)
                || self.arriving.iter().any(|arriving| arriving.key == key)
                || self.memory.expected(key).is_some()
        };
        let mut wanted: Vec<_> =
            near.filter(|&at| chunk::distance_m(at, focus) <= reach_m && !is_known(at.into())).collect();
        wanted.sort_by_key(|&at| chunk::distance_m(at, focus) as u32);
        for at in wanted {
            self.send_for(frame, at);
        }
    }

    pub(super) fn has_late_arrival(&self) -> bool {
        self.arriving.iter().any(|arriving| arriving.due_tick <= self.tick && !arriving.job.is_done())
    }

    /// Takes in the chunks that are due by a tick, as far as there is room. With no limit on the tick, it waits for each.
    pub(super) fn take_in_arrivals(&mut self, frame: &mut Frame, focus: Vec2, tick: u64) -> Result<()> {
        let waits = tick == u64::MAX;
        while let Some(next) = self.arriving.pop_front_if(|next| next.due_tick <= tick && (waits || next.job.is_done()))
        {
            if self.is_distant(next.key, focus) {
                if let Some(chunk) = next.spilled {
                    self.memory.put(chunk);
                }
            } else if self.snow.pages().table.room_for(next.key.into()).is_some() {
                let spilled = next.spilled.clone();
                if let Err(error) = self.take_in(frame, next) {
                    // Its snow must still be there for a save, or for another try.
                    if let Some(chunk) = spilled {
                        self.memory.put(chunk);
                    }
                    return Err(error);
                }
            } else {
                self.arriving.push_front(next);
                break;
            }
            // This bounds the staging memory.
            if waits {
                frame.submit()?;
            }
        }
        Ok(())
    }

    pub(super) fn has_distant(&self, focus: Vec2) -> bool {
        self.residents.keys().any(|&key| self.is_distant(key, focus))
    }

    pub(super) fn evict_distant(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        let can_go = |page: &&Page| self.is_distant(page.key.into(), focus) && self.snow.can_evict(page.key);
        let going = self.snow.pages().all().iter().filter(can_go).map(|page| (page.key, self.record_of(page)));
        for (key, record) in going.collect::<Vec<_>>() {
            if let Some(record) = record {
                self.memory.expect(record);
                self.sketch(key.into());
            }
            self.residents.remove(&key.to_array());
            self.obstacles.0.remove(&key.to_array());
            self.snow.evict_page(frame, key)?;
        }
        Ok(())
    }

    /// Returns how a resident page stands to the weather, unless it is undisturbed and need not be kept.
    pub(super) fn record_of(&self, page: &Page) -> Option<PageRecord> {
        let weathering = self.snow.weathering();
        let log = &weathering.log;
        let is_worn = self.residents.get(&page.key.to_array())?.worn_at_laying == Some(log.layings);
        (page.disturbance > Disturbance::None).then(|| PageRecord {
            key: page.key.into(),
            place: weathering.place_of(page.key),
            fallen_um: if is_worn { log.fallen_um } else { 0 },
            // No track is deeper than the snow can fall. On terrain, a crest may get too little of that to bury one.
            buried_at_um: (page.disturbance == Disturbance::Tracks && self.settings.terrain.is_level())
                .then(|| log.fallen_um + u64::from(log.limit_um)),
            ..PageRecord::default()
        })
    }

    fn is_distant(&self, key: ChunkKey, focus: Vec2) -> bool {
        chunk::distance_m(key.into(), focus) > self.settings.leaving_m()
    }

    fn send_for(&mut self, frame: &Frame, chunk: IVec2) {
        let spilled = self.memory.take(chunk.into());
        let place = spilled.as_ref().map_or(self.snow.weathering().log.start, |(record, _)| record.place);
        let heading = self.snow.weathering().first_heading(place);
        let baker = self.snow.pages().baker();
        let land = self.land.clone();
        let cache = self.settings.cache.clone();
        let helpers = self.loaders.clone();
        let stored = spilled.clone();
        let mut companion = frame.companion();
        let load = move || {
            let _zone = zone("load chunk");
            let BakedChunk { picture, fixtures, obstacles, is_fresh } = BakedChunk::of(&*land, chunk, cache.as_deref());
            let as_held = |(id, shelter)| Some((Some(FixtureId::Shelter(id)), baker.version_for(chunk, &shelter)?));
            let shelters = land.shelters(chunk).into_iter().filter_map(as_held);
            let fixtures = fixtures.into_iter().map(|fixture| (None, fixture)).chain(shelters);
            let mut page = baker.bake(&helpers, chunk, fixtures, heading)?;
            if let Some((record, snow)) = stored {
                let packed = snow.bytes().map_err(|cause| cause.to_string());
                let unpacked = packed.and_then(|packed| UnpackedPage::new(&record, &packed, page.grid));
                unpacked
                    .map_err(|cause| Error::Invalid(format!("a chunk's snow cannot be read: {cause}")))?
                    .lay_on(&mut page, NewCaps::LikeTheOthers);
            }
            let page = ReadyPage::new(&mut companion, page, true)?;
            let picture = GpuPixelModel::new(&mut companion, &picture)?;
            Ok(LoadedChunk { page, picture, uploads: companion.into_prepared()?, obstacles, is_fresh })
        };
        let after = self.arriving.back().map_or(0, |last| last.due_tick).max(self.tick + LOADING_TICKS * 2);
        let job = ChunkJob(Some(self.loaders.spawn(Priority::Background, load)));
        self.arriving.push_back(Arriving { key: chunk.into(), place, spilled, due_tick: after + LOADING_TICKS, job });
    }

    fn take_in(&mut self, frame: &mut Frame, Arriving { key, place, spilled, job, .. }: Arriving) -> Result<()> {
        let LoadedChunk { page, picture, uploads, obstacles, is_fresh } = job.wait()?;
        let _zone = zone("take in chunk");
        let bytes = frame.append(uploads);
        let record = spilled.map(|(record, _)| record);
        self.snow.insert_page(frame, (page, Some(&bytes)), place, record.as_ref())?;
        let log = &self.snow.weathering().log;
        let has_tracks = record.is_some_and(|record| log.fallen_um - record.fallen_um < BURYING_UM);
        let worn_at_laying = has_tracks.then_some(log.layings);
        self.residents.insert(key, Resident { picture, worn_at_laying, needs_clearing: record.is_none() });
        self.obstacles.0.insert(key, obstacles);
        self.census.loaded += 1;
        self.census.baked += u64::from(is_fresh);
        frame.count(|counters| counters.chunks_loaded += 1);
        Ok(())
    }
}
