//! Chunks coming and going.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::chunk::{self, Baked, CHUNK_M};
use super::resident::{Leaving, Resident};
use super::spill::SpilledChunk;
use super::{Key, World};
use crate::error::{Result, require};
use crate::geometry::Collider;
use crate::graph::Frame;
use crate::jobs::{Job, Priority};
use crate::math::Rect;
use crate::profile::zone;
use crate::render::pixel::{GpuPixelModel, PixelModel};
use crate::snow::{Cursor, FieldState, Site, Snow, SnowSettings};

const CELL_M: f32 = 0.1;
/// Workers have this long for each chunk, and the first of several has three times as long.
const LOADING_TICKS: u64 = 18;
/// A readback has this long.
const LEAVING_TICKS: u64 = 30;
/// A chunk stays until it is this much further off than it was loaded at.
const SLACK_M: f32 = 6.0;
/// A fall this deep buries the tracks that were left.
const BURYING_UM: u64 = 100_000;
/// Further out, 32-bit positions are too coarse for the pixels.
const FURTHEST_M: f32 = 20_000.0;

pub struct Arriving {
    pub key: Key,
    pub cursor: Cursor,
    /// What it is being loaded from, for a save that is made meanwhile.
    pub spilled: Option<SpilledChunk>,
    due_tick: u64,
    owes_wear: bool,
    job: Job<Result<Loaded>>,
}

struct Loaded {
    site: Site,
    state: Option<FieldState>,
    picture: PixelModel,
    obstacles: Collider,
    covers: BTreeMap<u64, usize>,
    is_fresh: bool,
}

impl World {
    pub(super) fn stream(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        check_focus(focus)?;
        self.send_away(frame, focus, LEAVING_TICKS)?;
        let reach_m = self.settings.reach_m;
        let near = Rect { min: chunk::under(focus - reach_m), max: chunk::under(focus + reach_m) + 1 }.squares();
        let is_known = |key: Key| self.residents.contains_key(&key) || self.arriving.iter().any(|own| own.key == key);
        let mut wanted: Vec<_> =
            near.filter(|&at| chunk::distance_m(at, focus) <= reach_m && !is_known(at.into())).collect();
        wanted.sort_by_key(|&at| chunk::distance_m(at, focus) as u32);
        wanted.into_iter().for_each(|at| self.send_for(at));
        Ok(())
    }

    /// `false` if one is late.
    pub(super) fn take_in_arrivals(&mut self, frame: &mut Frame) -> Result<bool> {
        let tick = self.tick;
        while let Some(next) = self.arriving.pop_front_if(|next| next.due_tick <= tick && next.job.is_done()) {
            self.take_in(frame, next)?;
        }
        Ok(self.arriving.front().is_none_or(|next| next.due_tick > tick))
    }

    /// Distant chunks go first, so that a leap never holds two neighbourhoods in memory.
    pub(super) fn load_at_once(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        check_focus(focus)?;
        self.take_in_all(frame)?;
        loop {
            self.send_away(frame, focus, 0)?;
            if self.residents.values().all(|resident| resident.leaving.is_none()) {
                break;
            }
            for resident in self.residents.values_mut() {
                resident.finish_turning(frame)?;
                resident.take_turn(frame, &mut self.scoops, 0.05)?;
            }
            frame.finish()?;
            self.tick += LEAVING_TICKS;
        }
        frame.finish()?;
        self.stream(frame, focus)?;
        self.take_in_all(frame)
    }

    fn take_in_all(&mut self, frame: &mut Frame) -> Result<()> {
        while let Some(next) = self.arriving.pop_front() {
            self.take_in(frame, next)?;
            frame.submit()?;
        }
        Ok(())
    }

    fn send_for(&mut self, chunk: IVec2) {
        let spilled = self.spilled.chunks.remove(&chunk.to_array());
        let cursor = self.log.cursor_at(spilled.as_ref().map_or(self.log.start(), |spilled| spilled.history.place));
        let owes_wear =
            spilled.as_ref().is_none_or(|spilled| self.log.fallen_um - spilled.history.fallen_um >= BURYING_UM);
        let packed = spilled.as_ref().map(|spilled| spilled.snow.clone());
        let (land, cache, jobs) = (self.land.clone(), self.settings.cache.clone(), self.loaders.clone());
        let heading = cursor.first_heading();
        let load = move || {
            let _zone = zone("load chunk");
            let Baked { picture, mut fixtures, obstacles, is_fresh } = Baked::of(&*land, chunk, cache.as_deref());
            let mut covers = BTreeMap::new();
            for (id, cover) in land.covers(chunk) {
                covers.insert(id, fixtures.len());
                fixtures.push(cover.bare());
            }
            let mut settings = SnowSettings::new(Vec2::splat(CHUNK_M), CELL_M);
            (settings.corner_m, settings.collider) = (chunk.as_vec2() * CHUNK_M, false);
            let site = Site::bake(&jobs, &settings, fixtures, heading)?.for_pixels();
            let (site, state) = match packed {
                Some(packed) => packed.restore(site).map(|(site, state)| (site, Some(state)))?,
                None => (site, None),
            };
            Ok(Loaded { site, state, picture, obstacles, covers, is_fresh })
        };
        let after = self.arriving.back().map_or(0, |last| last.due_tick).max(self.tick + LOADING_TICKS * 2);
        let job = self.loaders.spawn(Priority::Background, load);
        self.arriving.push_back(Arriving {
            key: chunk.into(),
            cursor,
            spilled,
            due_tick: after + LOADING_TICKS,
            owes_wear,
            job,
        });
    }

    fn take_in(
        &mut self,
        frame: &mut Frame,
        Arriving { key, cursor, spilled, owes_wear, job, .. }: Arriving,
    ) -> Result<()> {
        let Loaded { site, state, picture, obstacles, covers, is_fresh } = job.wait()??;
        let _zone = zone("take in chunk");
        let mut snow = Snow::one_of_many(frame, site, &self.snapshots)?;
        let is_touched = state.is_some();
        if let Some(state) = state {
            snow.resume(frame, state);
        }
        let resident = Resident {
            is_touched,
            is_dug: spilled.is_some_and(|spilled| spilled.history.buried_at_um.is_none()),
            snow,
            picture: GpuPixelModel::new(frame, &picture)?,
            obstacles,
            corner_m: IVec2::from(key).as_vec2() * CHUNK_M,
            cursor,
            owes_wear,
            covers: (covers, 0),
            carriers: Vec::new(),
            turning: None,
            leaving: None,
        };
        self.residents.insert(key, resident);
        self.census.loaded += 1;
        self.census.baked += u64::from(is_fresh);
        frame.count(|counters| counters.chunks_loaded += 1);
        Ok(())
    }

    fn send_away(&mut self, frame: &mut Frame, focus: Vec2, patience_ticks: u64) -> Result<()> {
        let mut gone = Vec::new();
        for (&key, resident) in &mut self.residents {
            let is_far = chunk::distance_m(key.into(), focus) > self.settings.reach_m + SLACK_M;
            resident.leaving = match resident.leaving.take() {
                None | Some(Leaving::ComingToRest) if !is_far => None,
                Some(Leaving::ComingToRest) if resident.snow.is_at_rest() && resident.turning.is_none() => {
                    resident.hand_over(&mut self.scoops);
                    let asked = resident.is_touched.then(|| Box::new(resident.snow.read_state(frame)));
                    gone.extend(asked.is_none().then_some(key));
                    asked.map(|state| Leaving::Asked(state, self.tick + patience_ticks))
                }
                Some(Leaving::Asked(state, due_tick)) if due_tick <= self.tick => {
                    let spill = |pack| self.spilled.spill(&self.loaders, pack);
                    let chunk = SpilledChunk::of(state.wait(frame)?, resident.history(&self.log), spill);
                    self.spilled.chunks.insert(key, chunk);
                    gone.push(key);
                    None
                }
                leaving => leaving.or(Some(Leaving::ComingToRest)),
            };
        }
        self.residents.retain(|key, _| !gone.contains(key));
        Ok(())
    }
}

fn check_focus(focus: Vec2) -> Result<()> {
    require!(
        focus.abs().max_element() <= FURTHEST_M && focus.is_finite(),
        "{focus} is not within {FURTHEST_M} m of the origin"
    );
    Ok(())
}
