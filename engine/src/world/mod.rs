//! A land too large to keep: chunks of it stream in around a focus, each with a field of snow, and
//! the world remembers what was done to those that leave.
//!
//! A game describes its [`Land`] chunk by chunk. The world bakes each on a worker, caches that on
//! disk, and brings its snow up to date from a log of the weather. It is drawn in the
//! [pixel-art look](crate::render::pixel). `game_fiefdom` is built on it.

mod cache;
mod chunk;
mod edits;
mod resident;
mod save;
mod spill;
mod streaming;

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

pub use cache::prune_caches;
pub use chunk::{CHUNK_M, Chunk, Land, bake};
pub use edits::Scoop;
use glam::{IVec2, Vec2};
pub use save::{PendingSave, Save, SaveFolder, SaveKind, SaveSummary};

use crate::error::{Result, require};
use crate::graph::Frame;
use crate::jobs::Jobs;
use crate::render::Flurry;
use crate::render::pixel::PixelScene;
use crate::snow::{Amount, Cap, Coat, Fixture, Log, Shelf};
use crate::weather::Weather;
use resident::Resident;

/// Each field takes its edits once in this many ticks, which divides their passes by as much.
const TICKS_PER_TURN: u64 = 3;
/// The merged steps of weather that one field may take in a tick, on a GPU and in software.
const MOST_STEPS: [usize; 2] = [24, 6];

/// How to make a [`World`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Where baked chunks are kept between runs. Default: nowhere.
    pub cache: Option<PathBuf>,
    /// Chunks that come this near the focus are loaded: 1 to 200 m. Default: 50.
    pub reach_m: f32,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { cache: None, reach_m: 50.0 }
    }
}

/// A world's chunks and what has become of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// In memory now.
    pub resident: usize,
    /// With their snow on disk now, or compressed in memory if the disk is full.
    pub put_away: usize,
    /// Loaded so far.
    pub loaded: u64,
    /// Of those, the ones that had no good bake in the cache.
    pub baked: u64,
    /// The steps of weather that are being kept.
    pub logged_steps: u64,
}

/// A chunk's number, in an order that is the same on every run.
type Key = [i32; 2];

/// The chunks near a focus. Edits elsewhere do nothing, and queries there answer `None`.
///
/// As with one field, whatever workers make is taken in at a fixed tick, so a game that waits for
/// [`World::ready`] plays out the same on every run.
pub struct World {
    land: Arc<dyn Land>,
    settings: WorldSettings,
    residents: BTreeMap<Key, Resident>,
    arriving: VecDeque<streaming::Arriving>,
    spilled: spill::SpillStore,
    log: Log,
    even_melt: bool,
    flurry: Flurry,
    /// Every cover that has been moved, with the count of moves at its last.
    moved: BTreeMap<u64, (u64, Option<Fixture>)>,
    moves: u64,
    scoops: Vec<Amount>,
    snapshots: Shelf<firn_shaders::passes::Cell>,
    /// Its own, so that a long bake never delays a readback.
    loaders: Jobs,
    /// When the last lees that were asked for are due.
    lees_due: u64,
    tick: u64,
    census: Census,
}

impl World {
    /// With nothing loaded, and no snow. Give it its past, and then [`Self::settle`] it.
    pub fn new(land: Arc<dyn Land>, settings: &WorldSettings) -> Result<Self> {
        require!((1.0..=200.0).contains(&settings.reach_m), "reach is {} m, but must be 1 to 200", settings.reach_m);
        Ok(Self {
            land,
            settings: settings.clone(),
            residents: BTreeMap::new(),
            arriving: VecDeque::new(),
            spilled: Default::default(),
            log: Log::default(),
            even_melt: false,
            flurry: Flurry::default(),
            moved: BTreeMap::new(),
            moves: 0,
            scoops: Vec::new(),
            snapshots: Shelf::default(),
            loaders: Jobs::default(),
            lees_due: 0,
            tick: 0,
            census: Census::default(),
        })
    }

    /// As [`Snow::weather`](crate::snow::Snow::weather), everywhere, and with no limit on the calls in a tick.
    pub fn weather(&mut self, weather: &Weather, seconds: f64) -> Result<()> {
        self.log.hold(weather, seconds, self.even_melt)
    }

    /// As [`Snow::fall`](crate::snow::Snow::fall). Where it buries the tracks, the land's wear returns.
    pub fn fall(&mut self, kg_per_m2: f64) -> Result<()> {
        self.log.lay(kg_per_m2)?;
        self.residents.values_mut().for_each(|resident| resident.owes_wear = true);
        Ok(())
    }

    /// As [`Snow::set_ground_temperature`](crate::snow::Snow::set_ground_temperature).
    pub fn set_ground_temperature(&mut self, celsius: f32) -> Result<()> {
        self.log.set_ground(celsius)
    }

    /// As [`Snow::set_even_melt`](crate::snow::Snow::set_even_melt).
    pub fn set_even_melt(&mut self, even: bool) {
        self.even_melt = even;
    }

    /// Melts and dries everything at once, to set a new scene.
    pub fn clear(&mut self) {
        self.log.clear();
        self.spilled.chunks.clear();
    }

    /// What lies on a thing that has stood in the open all along.
    pub fn coat(&self) -> Coat {
        self.log.coat
    }

    /// Lets the weather since an earlier call work on a thing's own coat. `mark` is kept between
    /// calls, and starts as `None`.
    pub fn weather_coat(&self, coat: &mut Coat, mark: &mut Option<u64>) {
        self.log.weather_coat(coat, mark.replace(self.log.end()).unwrap_or(self.log.end()));
    }

    /// Takes away one of the land's [covers](Land::covers), or stands it somewhere else.
    pub fn move_cover(&mut self, id: u64, cover: Option<Fixture>) {
        self.moves += 1;
        self.moved.insert(id, (self.moves, cover.map(Fixture::bare)));
    }

    /// Whether all that the coming tick must see has arrived. It never blocks.
    pub fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        let mut is_ready = self.take_in_arrivals(frame)?;
        for resident in self.residents.values_mut() {
            is_ready &= resident.ready(frame, self.tick)?;
        }
        Ok(is_ready)
    }

    /// Ends a tick of `seconds` of action time, with the chunks around `focus` wanted.
    pub fn tick(&mut self, frame: &mut Frame, focus: Vec2, seconds: f32) -> Result<()> {
        require!(seconds > 0.0 && seconds <= 1.0, "a tick of {seconds} s must be above 0 and at most 1 s");
        self.log.latest().iter().for_each(|weather| self.flurry.advance(weather, seconds));
        self.stream(frame, focus)?;
        let turn = self.tick % TICKS_PER_TURN;
        let in_turn = |key: &Key| (key[0] - key[1]).rem_euclid(TICKS_PER_TURN as i32) as u64 == turn;
        // One field a tick, so that a step of weather is spread over many frames.
        let behind = self.residents.iter().filter(|(key, resident)| in_turn(key) && resident.is_behind(&self.log));
        let nearness = |key: Key| chunk::distance_m(key.into(), focus) as u32;
        if let Some(key) =
            behind.min_by_key(|(key, own)| (nearness(**key) / 32, own.cursor.place())).map(|(key, _)| *key)
        {
            self.catch_up(frame, key, MOST_STEPS[usize::from(frame.gpu().software)])?;
        }
        for (key, resident) in &mut self.residents {
            if in_turn(key) {
                resident.follow_covers(frame, &self.moved, self.moves)?;
                resident.take_turn(frame, &mut self.scoops, (seconds * TICKS_PER_TURN as f32).min(1.0))?;
            }
            self.log.show_on(&mut resident.snow, resident.cursor.place());
        }
        self.forget_what_is_gone();
        self.tick += 1;
        Ok(())
    }

    /// Blocks until the chunks around `focus` are loaded, have all the weather, and are at rest.
    pub fn settle(&mut self, frame: &mut Frame, focus: Vec2) -> Result<()> {
        self.log.flush();
        self.load_at_once(frame, focus)?;
        // One at a time, since each has copies of its whole map on their way back meanwhile.
        for key in self.residents.keys().copied().collect::<Vec<_>>() {
            loop {
                self.catch_up(frame, key, MOST_STEPS[0])?;
                let Some(resident) = self.residents.get_mut(&key) else { break };
                resident.finish_turning(frame)?;
                resident.follow_covers(frame, &self.moved, self.moves)?;
                if resident.is_settled(&self.log) {
                    break;
                }
                resident.take_turn(frame, &mut self.scoops, 0.05)?;
                frame.finish()?;
            }
        }
        self.lees_due = self.tick;
        self.forget_what_is_gone();
        for resident in self.residents.values_mut() {
            resident.hand_over(&mut self.scoops);
            self.log.show_on(&mut resident.snow, resident.cursor.place());
        }
        Ok(())
    }

    /// Adds the chunks, their lights, their snow and what is falling. `blend` is the frame's.
    pub fn add_to<'a>(&'a self, scene: &mut PixelScene<'a>, blend: f32) {
        for resident in self.residents.values() {
            scene.scenery(&resident.picture).surface(&resident.snow);
        }
        scene.flakes(&self.flurry, blend);
    }

    /// As [`Snow::caps`](crate::snow::Snow::caps), for the chunk under a spot. It is empty if none is loaded there.
    pub fn caps_at(&mut self, frame: &mut Frame, at: Vec2) -> Result<Vec<Option<Cap>>> {
        let resident = self.residents.get_mut(&chunk::under(at).to_array());
        resident.map_or(Ok(Vec::new()), |resident| resident.snow.caps(frame))
    }

    /// Counts of its chunks.
    pub fn census(&self) -> Census {
        let logged_steps = self.log.len() as u64;
        Census { resident: self.residents.len(), put_away: self.spilled.chunks.len(), logged_steps, ..self.census }
    }

    /// Forgets the weather whose snow has melted, and the distant chunks that it has certainly bared, or
    /// whose tracks it has buried.
    /// A chunk that may still hold a heap keeps all the weather that it has yet to take.
    fn forget_what_is_gone(&mut self) {
        self.spilled.chunks.retain(|_, chunk| chunk.history.buried_at_um.is_none_or(|um| um > self.log.fallen_um));
        if self.log.skip_melted_past() {
            self.spilled.chunks.retain(|_, chunk| !self.log.has_melted(&mut chunk.heaviest));
        }
        let spilled = self.spilled.chunks.values().map(|chunk| chunk.history.place);
        let loaded = self.residents.values().map(|resident| resident.cursor.place());
        self.log.trim(spilled.chain(loaded).chain(self.arriving.iter().map(|arriving| arriving.cursor.place())));
    }

    fn catch_up(&mut self, frame: &mut Frame, key: Key, most_steps: usize) -> Result<()> {
        let Some(resident) = self.residents.get_mut(&key).filter(|own| own.is_behind(&self.log)) else { return Ok(()) };
        resident.follow_covers(frame, &self.moved, self.moves)?;
        if let Some(heading) = resident.catch_up(&self.log, &*self.land, IVec2::from(key), most_steps)? {
            self.lees_due = self.lees_due.max(self.tick) + resident::TURNING_TICKS;
            resident.start_turning(&self.loaders, heading, self.lees_due);
        }
        Ok(())
    }
}
