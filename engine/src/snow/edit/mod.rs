//! Edits: from a call, into the tick's batch, through the GPU, and into the ledger.
//!
//! The GPU only takes snow and reports how much, or lays down amounts that the CPU has shared out
//! cell by cell. Everything between, such as a load, a throw or a bank, is an integer here.

mod batch;
mod caps;
mod carriers;
mod falls;
mod flight;
mod gather;
mod heap;
mod marks;
mod overflow;
mod passes;
mod rewrite;
mod rim;
pub mod shape;
mod slump;
mod stamp;
mod walls;

use std::collections::{BTreeMap, VecDeque};

use batch::{Action, Batch, Bins, Purpose};
use caps::CapEditor;
pub use caps::{CapReading, PendingCapEdits};
pub use carriers::{Carrier, CarrierState, Carriers, Load};
use firn_shaders::passes::{EDIT_FIRM, Tally};
use flight::Flight;
pub use flight::{Departure, Lump};
use heap::Heaper;
pub use marks::Marker;
use rim::Imprint;
use slump::Slumping;
pub use stamp::Stamp;

use crate::error::{Result, require};
use crate::graph::{Buffer, Frame};
use crate::math::Rect;
use crate::snow::grid::amount::Amount;
use crate::snow::grid::{Grid, PageTable, TileSet};
use crate::snow::ledger::Totals;
use crate::snow::mirror::{DrawnSurface, Mirror};
use crate::snow::pages::{Disturbance, Pages};
use crate::snow::state::{BufferPool, Fetch, Pools};
use crate::terrain::Terrain;

pub struct Editor {
    pub carriers: Carriers,
    pub caps: CapEditor,
    pub slumping: Slumping,
    /// Until there may be a track, edits need not read the skins.
    pub any_tracks: bool,
    /// While this is set, marks stop at the border of these cells, and disturb no page.
    pub wearing: Option<Rect>,
    /// This tick's edits.
    batch: Batch,
    /// Earlier ticks' edits, oldest first, whose tallies are on their way back.
    sent: VecDeque<Batch>,
    flights: BTreeMap<u64, Flight>,
    flights_begun: u64,
    /// Flights come down on this.
    terrain: Terrain,
    landed: Vec<Lump>,
    spare_tallies: BufferPool<Tally>,
}

/// A batch that has its buffer, so that recording it cannot fail.
pub struct PlannedEdits {
    /// The cells that it may change, and their tiles.
    pub touched: Vec<Rect>,
    pub tiles: TileSet,
    awake: Vec<Rect>,
    bins: Bins,
    tallies: Buffer<Tally>,
}

/// What each of a batch's edits has moved, on its way back.
pub struct PendingTallies(Fetch<Tally, Vec<Amount>>);

impl Editor {
    pub fn new(frame: &mut Frame, lag_ticks: u32, cell_m: f64, terrain: Terrain) -> Result<Self> {
        passes::load(frame)?;
        Ok(Self {
            carriers: Carriers::default(),
            caps: CapEditor::new(frame)?,
            slumping: Slumping::new(lag_ticks, cell_m),
            any_tracks: false,
            wearing: None,
            batch: Batch::default(),
            sent: VecDeque::new(),
            flights: BTreeMap::new(),
            flights_begun: 0,
            terrain,
            landed: Vec::new(),
            spare_tallies: BufferPool::new("snow tallies", usize::MAX).stocked(frame, lag_ticks + 1, 0)?,
        })
    }

    pub fn marker<'a>(&'a mut self, pages: &'a Pages) -> Marker<'a> {
        let max_disturbance = if self.wearing.is_some() { Disturbance::None } else { Disturbance::Dug };
        Marker { clip: self.clip(&pages.table), batch: &mut self.batch, pages, max_disturbance }
    }

    /// Sends a share of a carrier's load on its way.
    pub fn release(&mut self, grid: Grid, carrier: Carrier, share: f32, launch: Departure) -> Result<()> {
        require!((0.0..=1.0).contains(&share), "share is {share}, but must be 0 to 1");
        self.carriers.check(carrier)?;
        self.flights_begun += 1;
        let expected_m3 = self.load_of(grid, carrier).m3 * f64::from(share);
        self.flights.insert(self.flights_begun, Flight::new(grid, &self.terrain, Some(carrier), launch, expected_m3));
        self.batch.push(Purpose::Release { carrier, share, flight: self.flights_begun }, Disturbance::None, []);
        Ok(())
    }

    pub fn load_of(&self, grid: Grid, carrier: Carrier) -> Load {
        Load::of(self.carriers.load_after(carrier, self.unbooked()), grid)
    }

    pub fn lumps(&self) -> impl Iterator<Item = Lump> {
        self.flights.values().flat_map(Flight::lumps)
    }

    pub fn landed(&self) -> &[Lump] {
        &self.landed
    }

    /// Returns the cells that each flight may pass over, which it needs pinned.
    pub fn flight_ranges(&self, grid: Grid) -> impl Iterator<Item = Rect> {
        self.flights.values().map(move |flight| flight.pinned_cells(grid))
    }

    /// Moves thrown snow on by a tick, heaps up what has come down, and sets the snow that has stopped slumping.
    pub fn advance(&mut self, heights: &DrawnSurface, seconds: f32) {
        self.landed.clear();
        self.end_idle_strokes(heights.pages.table.extent);
        for flight in self.flights.values_mut() {
            flight.fly(heights, seconds, &mut self.landed);
        }
        self.heap_landings(heights.pages, heights.mirror);
        let still = self.slumping.expire();
        if !still.is_empty() {
            let edits = still.into_iter().map(|cells| shape::over(cells, EDIT_FIRM));
            self.batch.push(Purpose::Reshape, Disturbance::None, edits);
        }
    }

    pub fn heap_landings(&mut self, pages: &Pages, mirror: &Mirror) {
        let mut heaper = Heaper { pages, batch: &mut self.batch, slumping: &mut self.slumping };
        for flight in self.flights.values_mut() {
            while let Some(landing) = flight.next_landing(pages.table.extent) {
                if landing.snow.depth > 0 && !self.caps.land(pages, &landing) {
                    heaper.heap(mirror, &self.sent, landing);
                }
            }
        }
        self.flights.retain(|_, flight| !flight.is_over());
    }

    pub fn has_edits(&self) -> bool {
        !self.batch.is_empty() || self.caps.has_edits()
    }

    /// Returns whether nothing is waiting to be applied, in the air, or slumping.
    pub fn is_at_rest(&self) -> bool {
        self.batch.is_empty() && self.flights.is_empty() && self.caps.is_at_rest() && self.slumping.is_still()
    }

    /// Returns whether snow is being dug from some cells or is on its way to them, so that they must stay resident.
    pub fn is_moving_snow(&self, grid: Grid, cells: Rect) -> bool {
        let digs = |batch: &Batch| {
            let actions = batch.actions.iter().filter(|action| action.disturbance == Disturbance::Dug);
            actions
                .flat_map(|action| batch.edits_of(action))
                .any(|edit| !shape::cells_of(edit).within(cells).is_empty())
        };
        self.flight_ranges(grid).any(|range| !range.within(cells).is_empty()) || self.batches().any(digs)
    }

    pub fn plan(&mut self, frame: &mut Frame, table: &PageTable, slumps: bool) -> Result<PlannedEdits> {
        let bins = self.batch.binned(table);
        let awake: Vec<_> = self.slumping.tiles().filter(|_| slumps && self.slumping.is_due()).collect();
        let edited = self.batch.edits.iter().chain(&self.batch.blurs).map(shape::cells_of);
        let touched: Vec<_> = edited.chain(awake.iter().copied()).collect();
        let mut tiles = table.set_under(touched[self.batch.edits.len()..].iter().copied());
        tiles.add(&bins.tiles);
        Ok(PlannedEdits { touched, tiles, awake, tallies: self.spare_tallies.take(frame, bins.tally_count())?, bins })
    }

    pub fn record(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        pages: &mut Pages,
        planned: PlannedEdits,
    ) -> PendingTallies {
        let PlannedEdits { awake, bins, mut tallies, .. } = planned;
        let batch = self.batch.take();
        self.any_tracks |= batch.edits.iter().any(|edit| edit.density != 0);
        passes::carve(frame, pools, &pages.table, (&batch, &bins), &mut tallies, self.any_tracks);
        passes::blur(frame, pools, &pages.table, &batch);
        passes::slump(frame, pools, &pages.table, &awake);

        for action in &batch.actions {
            for edit in batch.edits_of(action).iter() {
                pages.disturb(shape::cells_of(edit), action.disturbance);
            }
        }
        for cells in batch.blurs.iter().map(shape::cells_of).chain(awake) {
            pages.disturb(cells, Disturbance::Tracks);
        }

        self.sent.push_back(batch);
        PendingTallies(Fetch::new(tallies, bins.tally_count(), move |tallies| {
            let of_edit = |places: &[u32]| &tallies[places[0] as usize..places[1] as usize];
            let sum = |tallies: &[Tally]| tallies.iter().fold(Amount::default(), |sum, &tally| sum + tally.into());
            bins.first_tallies.windows(2).map(of_edit).map(sum).collect()
        }))
    }

    /// Books the oldest batch, whose tallies have arrived, and whose snapshot the mirror has taken in.
    pub fn take_in(
        &mut self,
        tallies: PendingTallies,
        pages: &Pages,
        mirror: &mut Mirror,
        step_left: f32,
        totals: &mut Totals,
    ) {
        let moved = tallies.0.into_result(&mut self.spare_tallies);
        let Some(batch) = self.sent.pop_front() else { return };
        self.predict_afresh(pages, mirror);
        let heights = DrawnSurface { pages, mirror, step_left };
        for action in &batch.actions {
            // A batch that reached no resident tile has no tallies.
            let parts = moved.get(action.edits.clone()).unwrap_or_default();
            self.book(
                (&batch, action),
                parts.iter().fold(Amount::default(), |sum, &part| sum + part),
                &heights,
                totals,
            );
        }
    }

    /// Returns the mass that has been booked out of the field, the caps and the carriers, and not yet back in.
    pub fn airborne_mass(&self) -> u128 {
        let landing = self.unbooked().map(|purpose| if let Purpose::Land(snow) = purpose { snow.mass } else { 0 });
        let flying = self.flights.values().filter_map(|flight| flight.cargo).map(|snow| snow.mass);
        landing.chain(flying).map(u128::from).sum::<u128>() + self.caps.airborne_mass()
    }

    /// Returns the carriers as a save should hold them, with snow that is still flying back in its thrower.
    pub fn carriers_with_flights(&self) -> Carriers {
        let mut carriers = self.carriers.clone();
        for (carrier, cargo) in self.flights.values().filter_map(|flight| flight.carrier.zip(flight.cargo)) {
            carriers.get_mut(carrier).load += cargo;
        }
        carriers
    }

    fn clip(&self, table: &PageTable) -> Grid {
        self.wearing.map_or(table.extent, |cells| table.extent.over(cells))
    }

    fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.sent.iter().chain([&self.batch])
    }

    /// Returns the purposes of all that has been done but is not yet booked, oldest first.
    fn unbooked(&self) -> impl Iterator<Item = Purpose> {
        self.batches().flat_map(|batch| &batch.actions).map(|action| action.purpose)
    }

    /// Enters the snow that the GPU says an action moved.
    fn book(
        &mut self,
        (batch, action): (&Batch, &Action),
        mut moved: Amount,
        heights: &DrawnSurface,
        totals: &mut Totals,
    ) {
        let mut heaper = Heaper { pages: heights.pages, batch: &mut self.batch, slumping: &mut self.slumping };
        match action.purpose {
            Purpose::Reshape => {}
            Purpose::PushToRim if moved.depth == 0 => {}
            Purpose::PushToRim => {
                let imprint = Imprint::of(batch, &batch.edits[action.edits.start]);
                let shape = rim::shape(heights, imprint, self.sent.iter().chain([&*heaper.batch]), moved);
                heaper.rim(moved, shape);
            }
            Purpose::Add => totals.added += u128::from(moved.mass),
            Purpose::Remove => totals.lost += u128::from(moved.mass),
            Purpose::Melt => totals.melted += u128::from(moved.mass),
            // Snow is turned away by ground that is not resident, and by a cell as full as its integers allow.
            Purpose::Land(sent) => totals.lost += u128::from(sent.mass - moved.mass),
            Purpose::Carry { carrier, overflow, .. } => {
                heaper.bank(self.carriers.get_mut(carrier).add(moved), overflow, Disturbance::Dug);
            }
            Purpose::PushAside(sides, share) => {
                heaper.bank(moved.split_off_share(share), sides, Disturbance::Tracks);
                totals.lost += u128::from(moved.mass);
            }
            Purpose::Drop(number) => {
                if let Some(flight) = self.flights.get_mut(&number) {
                    flight.load(heights, self.caps.waiting.remove(&number).unwrap_or_default());
                }
            }
            Purpose::Release { carrier, share, flight } => {
                if let Some(flight) = self.flights.get_mut(&flight) {
                    flight.load(heights, self.carriers.get_mut(carrier).load.split_off_share(share));
                }
            }
        }
    }
}

impl PendingTallies {
    pub fn has_arrived(&mut self, frame: &mut Frame) -> bool {
        self.0.has_arrived(frame)
    }
}
