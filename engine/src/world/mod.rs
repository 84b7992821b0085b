//! A land too large to keep: chunks of it stream in around a focus, and the world remembers what was
//! done to those that leave.
//!
//! A game describes its [`Land`] chunk by chunk. The world bakes each on a worker and caches that on disk.
//! Each chunk's snow is a page of one [`Snow`], so edits, queries and bodies work as in any field, and
//! either look draws it. The world only decides which pages are resident.

mod backdrop;
mod cache;
mod chunk;
mod memory;
mod obstacles;
mod overview;
mod placed;
mod save;
mod settings;
mod spill;
mod streaming;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub use backdrop::Backdrop;
pub use cache::prune_caches;
pub use chunk::{BareLand, CHUNK_M, Chunk, Land, bake};
use glam::Vec2;
pub use obstacles::Obstacles;
pub use save::{PendingSave, Save, SaveFolder, SaveKind, SaveSummary};
pub use settings::WorldSettings;

use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::Jobs;
use crate::render::pixel::{GpuPixelModel, PixelScene};
use crate::snow::{Coat, Fixture, FixtureId, Pace, Snow};

/// A world's chunks and what has become of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// How many are in memory now.
    pub resident: usize,
    /// How many have their snow on disk now, or compressed in memory if the disk is full.
    pub spilled: usize,
    /// How many have been loaded so far.
    pub loaded: u64,
    /// How many of those had no good bake in the cache.
    pub baked: u64,
    /// The steps of weather that are being kept.
    pub logged_steps: u64,
}

/// A chunk's number, in an order that is the same on every run.
type ChunkKey = [i32; 2];

/// The chunks near a focus.
///
/// As with one field, whatever workers make is taken in at a fixed tick, so a game that waits for
/// [`World::ready`] plays out the same on every run.
pub struct World {
    /// The snow on the resident chunks. Give it weather and edits, but let the world tick and settle it.
    pub snow: Snow,
    /// What stops bodies on the resident chunks.
    pub obstacles: Obstacles,
    land: Arc<dyn Land>,
    settings: WorldSettings,
    residents: BTreeMap<ChunkKey, Resident>,
    placed: BTreeMap<u64, placed::PlacedThing>,
    arriving: VecDeque<streaming::Arriving>,
    memory: memory::SpilledChunks,
    sketches: BTreeMap<ChunkKey, overview::ChunkSketch>,
    /// The shelters that have moved since the last tick.
    moved_shelters: VecDeque<(u64, Option<Fixture>)>,
    /// How much snow had fallen when the ways were last cleared.
    cleared_at_um: Option<u64>,
    /// These are the world's own, so that a long bake never delays a readback.
    loaders: Jobs,
    tick: u64,
    census: Census,
}

/// What a resident chunk has besides its snow and its obstacles.
struct Resident {
    picture: GpuPixelModel,
    /// How many times snow had been laid at once when its tracks were last fresh, if they are.
    worn_at_laying: Option<u64>,
    needs_clearing: bool,
}

impl World {
    /// Makes a world with nothing loaded, and no snow. Give its snow a past, and then [`Self::settle`] it.
    pub fn new(frame: &mut Frame, land: Arc<dyn Land>, settings: &WorldSettings) -> Result<Self> {
        let loaders = Jobs::default();
        let mut snow = Snow::empty(frame, &settings.of_snow(), settings.paging()?, Some(loaders.clone()))?;
        if !settings.terrain.is_level() {
            snow.add_far_field(frame, settings.reach_m)?;
        }
        Ok(Self {
            snow,
            obstacles: Obstacles::default(),
            land,
            settings: settings.clone(),
            residents: BTreeMap::new(),
            placed: BTreeMap::new(),
            arriving: VecDeque::new(),
            memory: memory::SpilledChunks::default(),
            sketches: BTreeMap::new(),
            moved_shelters: VecDeque::new(),
            cleared_at_um: None,
            loaders,
            tick: 0,
            census: Census::default(),
        })
    }

    /// Melts and dries everything at once, to set a new scene.
    pub fn clear(&mut self) {
        self.cleared_at_um = None;
        let (weathering, totals) = self.snow.history_mut();
        weathering.log.clear();
        for mass in self.memory.drop_all() {
            totals.melt_paged_out(mass);
        }
    }

    /// Has the land [clear the ways](Land::clear_ways) of every chunk that is not spilled, as it would have
    /// before the last `fallen_since_m` of snow fell. Chunks that are loaded later are cleared as they come.
    pub fn clear_ways(&mut self, fallen_since_m: f32) {
        self.snow.history_mut().0.log.flush();
        let fallen_um = self.snow.weathering().log.fallen_um;
        self.cleared_at_um = Some(fallen_um.saturating_sub((f64::from(fallen_since_m) * 1e6).round() as u64));
        for resident in self.residents.values_mut() {
            resident.needs_clearing = true;
            resident.worn_at_laying = None;
        }
    }

    /// Returns the snow that has fallen since the ways were cleared, if they were. A save does not hold it.
    pub fn fallen_since_clearing_m(&self) -> Option<f32> {
        self.cleared_at_um.map(|cleared_um| (self.snow.weathering().log.fallen_um - cleared_um) as f32 / 1e6)
    }

    /// Changes [`WorldSettings::watch_m`].
    pub fn set_watch_m(&mut self, watch_m: f32) {
        self.settings.watch_m = watch_m;
    }

    /// Returns what lies on a thing that has stood in the open all along.
    pub fn coat(&self) -> Coat {
        self.snow.weathering().log.coat
    }

    /// Takes away one of the land's [shelters](Land::shelters), or stands it somewhere else, from the next tick on.
    /// If it has a [coat](crate::snow::Coats) by the same number, its snow passes from its cap to that, and back.
    pub fn move_shelter(&mut self, id: u64, shelter: Option<Fixture>) {
        self.moved_shelters.push_back((id, shelter));
    }

    /// Returns whether all that the coming tick must see has arrived. It never blocks.
    pub fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        Ok(self.snow.ready(frame)? && !self.has_late_arrival())
    }

    /// Ends a tick of `seconds` of action time, with the chunks around `focus` wanted.
    pub fn tick(&mut self, frame: &mut Frame, focus: Vec2, seconds: f32) -> Result<()> {
        self.follow(frame, focus)?;
        self.take_in_arrivals(frame, focus, self.tick)?;
        self.evict_distant(frame, focus)?;
        self.send_for_near(frame, focus);
        self.snow.tick(frame, seconds)?;
        self.wear_tracks()?;
        self.forget_what_is_gone();
        self.tick += 1;
        Ok(())
    }

    /// Blocks until the chunks around `focus` are loaded, have all the weather, and are at rest.
    pub fn settle(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        self.snow.history_mut().0.log.flush();
        self.follow(frame, focus)?;
        // Distant chunks go first, so that a leap never holds two neighbourhoods in memory.
        while self.has_distant(focus) {
            self.snow.come_to_rest(frame, Pace::Paused)?;
            self.evict_distant(frame, focus)?;
        }
        self.snow.finish_edits(frame)?;
        self.spill_evicted();
        self.send_for_near(frame, focus);
        self.take_in_arrivals(frame, focus, u64::MAX)?;
        self.snow.settle(frame)?;
        self.wear_tracks()?;
        self.snow.settle(frame)?;
        self.forget_what_is_gone();
        Ok(())
    }

    /// Adds the chunks, their lights, their snow and what is falling. `blend` is the frame's.
    pub fn add_to<'a>(&'a self, scene: &mut PixelScene<'a>, blend: f32) {
        for picture in self.residents.values().map(|resident| &resident.picture).chain(self.placed_pictures()) {
            scene.scenery(picture);
        }
        scene.surface(&self.snow).flakes(self.snow.flurry(), blend);
    }

    /// Returns counts of its chunks.
    pub fn census(&self) -> Census {
        let logged_steps = self.snow.weathering().log.entries.len() as u64;
        Census { resident: self.residents.len(), spilled: self.memory.len(), logged_steps, ..self.census }
    }

    /// Passes on to the snow what the game has changed, and takes from it the pages that have drained.
    fn follow(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        settings::check_focus(focus)?;
        self.snow.watch(focus, self.settings.watch_m);
        while let Some((id, shelter)) = self.moved_shelters.pop_front() {
            self.snow.place_fixture(frame, FixtureId::Shelter(id), shelter)?;
        }
        self.spill_evicted();
        Ok(())
    }

    fn spill_evicted(&mut self) {
        for (key, state) in self.snow.take_evicted() {
            self.memory.spill(&self.loaders, key.into(), state, self.snow.weathering().log.limit_um);
        }
    }

    /// Has the land mark each chunk that has all the weather and lacks its usual tracks.
    fn wear_tracks(&mut self) -> Result<()> {
        let layings = self.snow.weathering().log.layings;
        let left_m = self.fallen_since_clearing_m();
        for (&key, resident) in
            self.residents.iter_mut().filter(|(_, resident)| resident.worn_at_laying != Some(layings))
        {
            let weathering = self.snow.weathering();
            if weathering.place_of(key.into()) == weathering.log.end() {
                resident.worn_at_laying = Some(layings);
                if let Some(left_m) = left_m.filter(|_| std::mem::take(&mut resident.needs_clearing)) {
                    self.snow.wear(key.into(), |snow| self.land.clear_ways(key.into(), snow, left_m))?;
                }
                self.snow.wear(key.into(), |snow| self.land.wear(key.into(), snow))?;
            }
        }
        Ok(())
    }

    /// Forgets the distant chunks that the weather has bared or buried, and the weather that no chunk needs.
    fn forget_what_is_gone(&mut self) {
        let (weathering, totals) = self.snow.history_mut();
        for mass in self.memory.drop_buried(&weathering.log) {
            totals.forget(mass);
        }
        if weathering.log.skip_melted_past() {
            for mass in self.memory.drop_melted(&weathering.log) {
                totals.melt_paged_out(mass);
            }
        }
        let arriving = self.arriving.iter().map(|arriving| arriving.place);
        weathering.trim_log(self.memory.places().chain(arriving));
    }
}
