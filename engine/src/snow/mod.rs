//! A field of snow that can be walked on, cut, thrown, snowed on and thawed, with every milligram booked.
//!
//! The snow lives on the GPU. Edits are collected during a tick and applied together by
//! [`Snow::tick`]. Queries read a copy that trails by a fixed number of ticks, with the blade's
//! later cuts played over it, so they never wait and give the same answers on every run.
//!
//! ```
//! use firn_engine::glam::{Vec2, Vec3};
//! use firn_engine::graph::{Frame, GpuSettings};
//! use firn_engine::jobs::Jobs;
//! use firn_engine::snow::{Snow, SnowSettings};
//!
//! let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
//! let mut settings = SnowSettings::new(Vec2::new(3.0, 2.0), 0.02);
//! settings.depth_m = 0.3;
//! let mut snow = Snow::new(&mut frame, &settings, Vec::new())?;
//!
//! let shovel = snow.add_carrier(0.03)?;
//! let edge = |x| [Vec3::new(x, 0.0, 0.8), Vec3::new(x, 0.0, 1.2)];
//! snow.sweep(shovel, edge(0.5), edge(0.7))?;
//! assert!((snow.load_of(shovel).m3 - 0.024).abs() < 1e-6);
//!
//! snow.throw(shovel, Vec3::new(0.7, 1.0, 1.0), Vec3::new(2.0, 2.0, 0.0))?;
//! snow.settle(&mut frame)?;
//! assert!(snow.depth_at(Vec2::new(2.0, 1.0)) > Some(0.4));
//! assert!(snow.ledger().balanced);
//! # Ok::<(), firn_engine::Error>(())
//! ```

mod caps;
mod change;
mod edit;
mod edits;
mod eviction;
mod far;
pub(crate) mod grid;
mod ledger;
mod meshes;
mod mirror;
mod pages;
mod queries;
mod scene;
mod state;
pub(crate) mod store;
mod survey;
#[cfg(test)]
mod tests;
mod tick;
mod view;
mod weather;

use std::collections::VecDeque;
use std::path::Path;

pub use caps::Cap;
pub use change::SnowChange;
pub use edit::{Carrier, Load, Lump, Stamp};
use glam::{IVec2, Vec2};
pub use grid::SnowSettings;
pub use ledger::{CapLedger, Ledger};
pub use meshes::{SnowMesh, SnowMeshes};
pub use scene::{Explanation, Fixture, Role};
pub use survey::Survey;
pub use weather::{Coat, Coats};
pub(crate) use {
    caps::{CapPart, Caps, JoinedCaps},
    meshes::{CapMeshes, read_cap_meshes},
    pages::{BakedPage, Disturbance, FixtureId, Page, Pages, ReadyPage},
    state::{Pools, TileSummary},
    view::SnowView,
    weather::{Log, MassBound, Pace, Weathering},
};

use crate::error::{Error, Result, require};
use crate::graph::{Frame, PreparedBytes};
use crate::jobs::Jobs;
use crate::terrain::Terrain;
use edit::Editor;
use eviction::{Eviction, Evictions};
use grid::{Grid, Paging};
use ledger::Totals;
use mirror::Mirror;
use store::{NewCaps, PageRecord, PageState, PendingPage, SaveContents, StoredField, UnpackedPage};
use view::ChangeStamps;
pub(crate) use weather::Effects;

/// A field of snow. See the [module](self) for how its calls fit together.
///
/// [`Snow::new`] makes a bounded field, all of which is resident. A [`World`](crate::world::World) has one
/// whose pages come and go. Where nothing is resident, edits do nothing and queries answer `None`.
///
/// Positions are in world space: `Vec2`s are x and z. Every edit refuses a position that is not finite,
/// or lies over 10 km from the field.
pub struct Snow {
    settings: SnowSettings,
    pages: Pages,
    pools: Pools,
    mirror: Mirror,
    editor: Editor,
    weathering: Weathering,
    evictions: Evictions,
    stamps: ChangeStamps,
    totals: Totals,
    tick: u64,
    /// Earlier ticks, oldest first, whose results are on their way back.
    pending: VecDeque<tick::PendingTick>,
    /// How many fixtures have been given an index.
    fixture_count: usize,
    /// A world on terrain has a coarse field too, which is drawn beyond its pages.
    far: Option<(Box<Snow>, far::FarLink)>,
}

impl Snow {
    /// Bakes the fixtures' maps and caps on the frame's jobs, and lays the starting snow.
    pub fn new(frame: &mut Frame, settings: &SnowSettings, fixtures: Vec<Fixture>) -> Result<Self> {
        Self::starting(frame, settings, fixtures, |_| {})
    }

    /// Does as [`Self::new`] does, but lays only a share of the starting snow on each spot and cap. `share_at` gives
    /// that for an x and z, from 0 to 1.
    pub fn painted(
        frame: &mut Frame,
        settings: &SnowSettings,
        fixtures: Vec<Fixture>,
        share_at: impl Fn(Vec2) -> f32,
    ) -> Result<Self> {
        Self::starting(frame, settings, fixtures, |page| page.thin_snow(settings.lying(), share_at))
    }

    fn starting(
        frame: &mut Frame,
        settings: &SnowSettings,
        fixtures: Vec<Fixture>,
        paint: impl FnOnce(&mut BakedPage),
    ) -> Result<Self> {
        let mut snow = Self::empty(frame, settings, Paging::bounded(settings.grid()?), None)?;
        let mut page = snow.bake_whole(frame, fixtures)?;
        page.lay_starting_snow(settings.lying(), settings.terrain.relief(frame.jobs()));
        paint(&mut page);
        let page = ReadyPage::new(frame, page, false)?;
        snow.insert_page(frame, (page, None), 0, None)?;
        snow.totals.start = snow.mirror.lying_mass();
        Ok(snow)
    }

    /// Blocks until the snow is at rest, then writes it with its ledger, its carriers' loads, its
    /// caps and ice, and the weather since its last step. An older file at `path` stays whole
    /// until the new one is. Fixtures are not stored. A world's snow is saved by its world.
    pub fn save(&mut self, frame: &mut Frame, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let page = self.read_page_at_rest(frame).map_err(Error::in_file(path))?.wait(frame)?;
        let record = PageRecord { mass: page.measures.mass, place: self.weathering.log.end(), ..PageRecord::default() };
        let packed = page.packed().map_err(Error::in_file(path))?;
        SaveContents::new(self.stored(record.mass), vec![(record, packed)]).write(path)
    }

    /// Reads what [`Self::save`] wrote, and lays it among `fixtures`. Each that is where it was
    /// gets its cap back, in whatever order they come. The snow of any other falls to the ground.
    pub fn load(frame: &mut Frame, path: impl AsRef<Path>, fixtures: Vec<Fixture>) -> Result<Self> {
        Self::load_on(frame, path, &Terrain::default(), fixtures)
    }

    /// Works as [`Self::load`], for snow that lies on terrain. That is not stored, just as fixtures are not.
    pub fn load_on(
        frame: &mut Frame,
        path: impl AsRef<Path>,
        terrain: &Terrain,
        fixtures: Vec<Fixture>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let (field, record, packed) = &store::read_bounded(path)?;
        let settings = field.settings(terrain).map_err(Error::in_file(path))?;
        let grid = settings.grid()?;
        let stored = UnpackedPage::new(record, packed, grid).map_err(Error::in_file(path))?;
        let mut snow = Self::empty(frame, &settings, Paging::bounded(grid), None)?;
        snow.restore(field, record.mass);
        let mut page = snow.bake_whole(frame, fixtures)?;
        stored.lay_on(&mut page, NewCaps::Bare);
        let page = ReadyPage::new(frame, page, false)?;
        snow.insert_page(frame, (page, None), record.place, Some(record))?;
        Ok(snow)
    }

    /// Returns the settings of the field that [`Self::load_on`] would read from a file. It needs no GPU.
    pub fn settings_in(path: impl AsRef<Path>, terrain: &Terrain) -> Result<SnowSettings> {
        let path = path.as_ref();
        store::read_bounded(path)?.0.settings(terrain).map_err(Error::in_file(path))
    }

    fn bake_whole(&mut self, frame: &Frame, fixtures: Vec<Fixture>) -> Result<BakedPage> {
        self.fixture_count = fixtures.len();
        let numbered =
            fixtures.into_iter().enumerate().map(|(index, fixture)| (Some(FixtureId::Index(index)), fixture));
        self.pages.baker().bake(frame.jobs(), IVec2::ZERO, numbered, self.weathering.log.clock.heading)
    }

    fn read_page_at_rest(&mut self, frame: &mut Frame) -> Result<PendingPage> {
        let is_bounded = self.pages.table.paging.is_bounded();
        require!(is_bounded, "a world's snow is saved with `World::save`");
        self.come_to_rest(frame, Pace::Settling)?;
        Ok(self.read_page(frame, &self.pages.all()[0]))
    }
}

/// These are for the world, which decides which pages are resident.
impl Snow {
    /// Makes a field with no resident page. A streamed one has `bakers` for its lees.
    pub(crate) fn empty(
        frame: &mut Frame,
        settings: &SnowSettings,
        paging: Paging,
        bakers: Option<Jobs>,
    ) -> Result<Self> {
        Caps::load(frame)?;
        let pages = Pages::new(paging, settings.terrain.clone());
        let relief = settings.terrain.relief(frame.jobs());
        Ok(Self {
            settings: settings.clone(),
            pools: Pools::new(frame, &pages.table, relief)?,
            mirror: Mirror::new(frame, &pages.table, settings.lag_ticks)?,
            editor: Editor::new(frame, settings.lag_ticks, settings.cell_m.into(), settings.terrain.clone())?,
            weathering: Weathering::new(frame, settings, bakers)?,
            evictions: Evictions::default(),
            stamps: ChangeStamps::new(paging.pool_len()),
            totals: Totals::default(),
            tick: 0,
            pending: VecDeque::new(),
            fixture_count: 0,
            far: None,
            pages,
        })
    }

    pub(crate) fn pages(&self) -> &Pages {
        &self.pages
    }

    pub(crate) fn weathering(&self) -> &Weathering {
        &self.weathering
    }

    /// Lends what the world needs in order to forget pages and weather.
    pub(crate) fn history_mut(&mut self) -> (&mut Weathering, &mut Totals) {
        (&mut self.weathering, &mut self.totals)
    }

    /// Makes a page resident at a place in the log of weather. One that was paged out comes with its record. The table must have room.
    pub(crate) fn insert_page(
        &mut self,
        frame: &mut Frame,
        (mut page, bytes): (ReadyPage, Option<&PreparedBytes>),
        place: u64,
        record: Option<&PageRecord>,
    ) -> Result<()> {
        let BakedPage { key, grid, .. } = page.baked;
        let slot =
            self.pages.table.room_for(key).ok_or(Error::OutOfMemory("the snow has no room for a page".into()))?;
        let orphaned_caps = std::mem::take(&mut page.baked.orphaned_caps);
        let loose_tiles = std::mem::take(&mut page.loose_tiles);
        self.mirror.insert(&self.pages.table, slot, &page.baked.snow.cells, &page.summaries);
        let loose_caps = self.pages.insert(frame, &mut self.pools, slot, (page, bytes), &mut self.totals.caps)?;
        self.weathering.insert(key, place);
        self.stamps.stamp_paging();
        for loose in &loose_caps {
            self.editor.drop_cap(grid, loose, &mut self.totals);
        }
        for orphaned in orphaned_caps {
            self.editor.drop_orphaned_cap(grid, orphaned, &mut self.totals);
        }
        let Some(record) = record else { return Ok(()) };

        self.totals.paged_out -= record.mass;
        self.pages
            .disturb(grid.bounds, if record.buried_at_um.is_some() { Disturbance::Tracks } else { Disturbance::Dug });
        self.editor.any_tracks = true;
        for tile in loose_tiles {
            self.editor.slumping.wake(Grid::tile_cells(tile));
        }
        Ok(())
    }

    /// Returns whether a page can leave without snow that is being dug from it or thrown at it going astray.
    pub(crate) fn can_evict(&self, key: IVec2) -> bool {
        let paging = self.pages.table.paging;
        !self.editor.is_moving_snow(paging.grid, paging.page_grid(key).bounds) && !self.editor.caps.is_editing(key)
    }

    /// Takes a page out of the field. If it has been disturbed, its snow comes from [`Self::take_evicted`] later.
    pub(crate) fn evict_page(&mut self, frame: &mut Frame, key: IVec2) -> Result<()> {
        let Some(page) = self.pages.get(key) else { return Ok(()) };
        let snow = (page.disturbance > Disturbance::None).then(|| self.read_page(frame, page));
        self.evictions.draining.push_back(Eviction { tick: self.tick, key, slot: page.slot, snow });
        self.weathering.remove(key);
        self.stamps.stamp_paging();
        self.pages.remove(frame, &mut self.pools, key)
    }

    pub(crate) fn take_evicted(&mut self) -> Vec<(IVec2, PageState)> {
        std::mem::take(&mut self.evictions.drained)
    }

    pub(crate) fn read_page(&self, frame: &mut Frame, page: &Page) -> PendingPage {
        PendingPage::read(frame, &self.pools, self.pages.table.paging, page)
    }

    /// Returns the mass on a resident page, as of the last snapshot.
    pub(crate) fn page_mass(&self, page: &Page) -> u128 {
        self.pages
            .table
            .paging
            .pool_tiles(page.slot)
            .map(|tile| u128::from(self.mirror.summary(tile as u32).mass))
            .sum()
    }

    /// Returns what the CPU has of each disturbed page that is resident or draining.
    pub(crate) fn mirrored_pages(&self) -> Vec<(IVec2, PageState)> {
        self.evictions.with_resident(&self.pages, &self.mirror)
    }

    /// Returns all but the pages, for a save whose pages hold `saved_mass`. The snow on any others is forgotten in it.
    pub(crate) fn stored(&self, saved_mass: u128) -> StoredField {
        let mut totals = self.totals;
        totals.forgotten += self.mirror.lying_mass() + totals.paged_out - saved_mass;
        let carriers = self.editor.carriers_with_flights();
        totals.lost += self.editor.airborne_mass() + self.editor.carriers.mass() - carriers.mass();
        totals.caps = self.coats().added_to(totals.caps);
        totals.caps.arrived -= (self.pages.cap_masses.total() + self.coats().mass()) as i128;
        let is_bounded = self.pages.table.paging.is_bounded();
        StoredField::new(&self.settings, is_bounded, totals, &carriers, &self.weathering)
    }

    /// Takes all but the pages from a save, whose pages hold `saved_mass`.
    pub(crate) fn restore(&mut self, field: &StoredField, saved_mass: u128) {
        self.totals = field.totals(saved_mass);
        self.editor.carriers = field.carriers();
        field.restore_weather(&mut self.weathering);
        self.weathering.coats.skip_to_end(&self.weathering.log);
        let clock = &self.weathering.log.clock;
        if clock.ground_is_set || clock.heading.is_some() {
            self.weathering.effects = Effects::ALL;
        }
    }
}
