//! Saving a world during play, autosaving it, and finding the save to continue from.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Error, Result};
use crate::graph::Frame;
use crate::jobs::{Job, Priority};
use crate::world::{PendingSave, Save, SaveFolder, SaveKind, SaveSummary, World};

const FOLDER: &str = "saves";
const PREPARING_TICKS: u64 = 30;

/// One game's saves, in a [`SaveFolder`] under the data folder.
///
/// The game says what goes into a save besides the snow, and reads that back itself, with
/// [`Save::read`] and [`World::restored`].
///
/// ```
/// use firn_engine::Result;
/// use firn_engine::app::{SaveContents, Saves, Start, Tick};
/// use firn_engine::graph::Frame;
/// use firn_engine::world::{Save, SaveKind, World};
///
/// fn begin(start: &Start) -> (Saves, Option<Save>) {
///     let mut saves = Saves::default();
///     let newest = Saves::to_continue(&start.data_folder, |_notes| true).into_iter().find_map(|path| {
///         let save = Save::read(&path).ok()?;
///         saves.loaded = Some(path);
///         Some(save)
///     });
///     saves.claim_folder(&start.data_folder, "valley");
///     saves.autosave_ticks = Some(7200);
///     (saves, newest)
/// }
///
/// fn tick(saves: &mut Saves, frame: &mut Frame, tick: &Tick, world: &mut World, score: u32) -> Result<()> {
///     saves.prepare(frame, world, tick.number);
///     if saves.is_autosave_due(tick.number) {
///         saves.begin(frame, world, SaveKind::Auto, SaveContents::new(&score, "valley")?)?;
///     }
///     saves.poll(frame)?.map_or(Ok(()), |finished| finished.written.map(drop))
/// }
/// ```
#[derive(Default)]
pub struct Saves {
    /// The ticks between autosaves, if there are to be any.
    pub autosave_ticks: Option<u64>,
    /// The save that the game has carried on from. [`Self::claim_folder`] goes by it.
    pub loaded: Option<PathBuf>,
    /// The data folder, and this game's folder within it.
    folders: Option<(PathBuf, SaveFolder)>,
    reading_back: Option<(SaveKind, PendingSave, LazySetup)>,
    writing: Option<(SaveKind, Job<Result<PathBuf>>)>,
    finished: VecDeque<FinishedSave>,
    /// The last call to `may_discard` said no.
    has_refused: bool,
}

/// The game's own part of a save. Both halves are stored as JSON.
pub struct SaveContents {
    notes: String,
    setup: LazySetup,
}

/// A setup may hold whole files, so it is turned into JSON on the thread that writes.
type LazySetup = Box<dyn FnOnce() -> Result<String> + Send + Sync>;

/// How a save that was begun has ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct FinishedSave {
    /// Why it was made.
    pub kind: SaveKind,
    /// Its file, or why there is none.
    pub written: Result<PathBuf>,
}

impl SaveContents {
    /// Turns the notes into JSON. `notes` are what changes in play, and come back as [`Save::notes`]. `setup` is what
    /// the land is made from, and comes back as [`Save::setup`].
    pub fn new(notes: &impl Serialize, setup: impl Serialize + Send + Sync + 'static) -> Result<Self> {
        Ok(Self { notes: to_json(notes)?, setup: Box::new(move || to_json(&setup)) })
    }
}

impl Saves {
    /// Lists the saves in a data folder whose notes are wanted, newest first.
    pub fn list(data_folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<SaveSummary> {
        let mut saves = SaveFolder::list(&data_folder.join(FOLDER));
        saves.retain(|save| is_wanted(&save.notes));
        saves
    }

    /// Lists the saves to try, in order, when the player asks to continue. Those that were made before a
    /// load are left out, or loading the newest would only undo itself.
    pub fn to_continue(data_folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let saves = Self::list(data_folder, is_wanted).into_iter();
        saves.filter(|save| save.kind != SaveKind::BeforeLoad).map(|save| save.path).collect()
    }

    /// Gives the game a folder to save in, among those of `place`. It is the folder of the `loaded` save if that
    /// is its game's newest, and otherwise a new one. Call this at the start, after a load, and for a new game.
    pub fn claim_folder(&mut self, data_folder: &Path, place: &str) {
        // The old folder's lock must go first, since this game may carry on in it.
        self.folders = None;
        let root = data_folder.join(FOLDER);
        let folder = match &self.loaded {
            Some(loaded) => SaveFolder::resuming(&root, place, loaded),
            None => SaveFolder::new(&root, place),
        };
        self.folders = Some((data_folder.to_owned(), folder));
    }

    /// Returns the data folder that was claimed. Until there is one, every save fails.
    pub fn data_folder(&self) -> Option<&Path> {
        self.folders.as_ref().map(|(data_folder, _)| data_folder.as_path())
    }

    /// Returns whether an autosave should begin in the tick with this number.
    pub fn is_autosave_due(&self, tick: u64) -> bool {
        self.autosave_ticks.is_some_and(|ticks| (tick + 1).is_multiple_of(ticks))
    }

    /// [Prepares](World::prepare_save) for the autosaves: in the first tick, and shortly before each. Call it in every tick.
    pub fn prepare(&self, frame: &mut Frame, world: &World, tick: u64) {
        if self.is_autosave_due(tick + PREPARING_TICKS) || (tick == 0 && self.autosave_ticks.is_some()) {
            world.prepare_save(frame);
        }
    }

    /// Begins a save, which [`Self::poll`] sees through while play goes on. It first waits for any earlier one.
    pub fn begin(
        &mut self,
        frame: &mut Frame,
        world: &mut World,
        kind: SaveKind,
        contents: SaveContents,
    ) -> Result<()> {
        self.wait(frame)?;
        self.reading_back = Some((kind, world.begin_save(frame, contents.notes)?, contents.setup));
        Ok(())
    }

    /// Moves a save along without blocking, and returns each one that has ended, once. Call it in every tick.
    pub fn poll(&mut self, frame: &mut Frame) -> Result<Option<FinishedSave>> {
        self.advance(frame, false)?;
        Ok(self.finished.pop_front())
    }

    /// Blocks until no save is under way. [`Self::poll`] then says how it went.
    pub fn wait(&mut self, frame: &mut Frame) -> Result<()> {
        self.advance(frame, true)
    }

    /// Saves, and blocks until the file is on the disk. If the GPU is lost, it saves what [`World::rescue`] can,
    /// so it suits [`Game::end`](super::Game::end).
    pub fn save_now(
        &mut self,
        frame: &mut Frame,
        world: &mut World,
        kind: SaveKind,
        SaveContents { notes, setup }: SaveContents,
    ) -> Result<PathBuf> {
        let save = self.wait(frame).and_then(|()| world.begin_save(frame, notes.clone())?.wait(frame));
        let save = save.unwrap_or_else(|error| {
            tracing::warn!("saving the nearest snow without its caps, ice or prints: {error}");
            world.rescue(notes)
        });
        self.writer(kind, save, setup)()
    }

    /// Returns whether a world may be discarded, given whether saving it has just worked.
    /// After a failure it says no once, so the player can be told, and then yes if they ask again.
    pub fn may_discard(&mut self, was_saved: bool) -> bool {
        self.has_refused = !was_saved && !self.has_refused;
        !self.has_refused
    }

    /// Hands a save that has been read back to a worker, and collects one that has been written.
    fn advance(&mut self, frame: &mut Frame, waits: bool) -> Result<()> {
        if let Some((kind, pending, setup)) =
            self.reading_back.take_if(|(_, pending, _)| waits || pending.has_arrived())
        {
            let write = self.writer(kind, pending.wait(frame)?, setup);
            self.writing = Some((kind, frame.jobs().spawn(Priority::Background, write)));
        }
        if let Some((kind, job)) = self.writing.take_if(|(_, job)| waits || job.is_done()) {
            self.finished.push_back(FinishedSave { kind, written: job.wait().flatten() });
        }
        Ok(())
    }

    /// Returns the slow part of a save, which any thread may run.
    fn writer(&self, kind: SaveKind, save: Save, setup: LazySetup) -> impl FnOnce() -> Result<PathBuf> + Send + use<> {
        let folders = self.folders.clone();
        move || match folders {
            Some((_, folder)) => folder.write(kind, save.with_setup(setup()?)),
            None => Err(Error::Invalid("this game has no folder for its saves".into())),
        }
    }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|cause| Error::Invalid(cause.to_string()))
}
