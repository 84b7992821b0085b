//! All that a game can do to the snow. Each call is passed to the part that does the work.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Snow;
use super::edit::{Carrier, Departure, Stamp};
use super::grid::amount::CapAmount;
use super::pages::{Disturbance, FixtureId, LooseCap, Page, Placing};
use super::scene::{ChangedTiles, Fixture};
use super::weather::Coats;
use crate::error::{Result, require};
use crate::graph::Frame;
use crate::math::{Bounds, Pose};
use crate::weather::Weather;

const MAX_THROW_M_PER_S: f32 = 100.0;

/// These calls mark the snow, and carry none away.
impl Snow {
    /// Makes a round pile of fresh snow, or a dent if `amount_m` is negative: that deep at the centre,
    /// and easing to nothing at the rim. It never digs below the ground or reaches through a wall, and its
    /// pile does not slump.
    pub fn brush(&mut self, at: Vec2, radius_m: f32, amount_m: f32) -> Result<()> {
        self.editor.marker(&self.pages).brush(at, radius_m, amount_m)
    }

    /// Softens edges once, over about a cell, after the tick's other edits.
    pub fn blur(&mut self, at: Vec2, radius_m: f32) -> Result<()> {
        self.editor.marker(&self.pages).blur(at, radius_m)
    }

    /// Melts a dent shaped as the [brush](Self::brush)'s, as salt does. The ledger books it as melted.
    pub fn melt(&mut self, at: Vec2, radius_m: f32, depth_m: f32) -> Result<()> {
        self.editor.marker(&self.pages).melt(at, radius_m, depth_m)
    }

    /// Packs the snow under one boot that points along `heading`. Running packs it harder.
    pub fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()> {
        self.editor.marker(&self.pages).boot(at, heading, running)
    }

    /// Packs a rut along the line that a tyre has rolled.
    pub fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()> {
        self.editor.marker(&self.pages).tyre(from, to, width_m)
    }

    /// Presses the snow on the ground down to the underside of a shape that stands at `pose`. What cannot be packed
    /// comes up as a rim, after the lag. A body that slides or falls is stamped in every tick. It may span up to
    /// 2048² cells, and costs a ray for each.
    pub fn stamp(&mut self, stamp: &Stamp, pose: Pose) -> Result<()> {
        self.editor.stamp(&self.pages, &mut self.mirror, stamp, pose)
    }

    /// Levels the snow to an edge that moves between two poses, as a vehicle's underside does.
    /// It is pressed down a little, and the rest is heaped beyond the edge's two ends.
    pub fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.editor.marker(&self.pages).underbody(from, to)
    }

    /// Clears the snow above an edge that moves between two poses. The share that is `banked`, from 0 to 1, is
    /// heaped beyond the edge's two ends, and the rest is carted away and booked as lost.
    pub fn plough(&mut self, from: [Vec3; 2], to: [Vec3; 2], banked: f32) -> Result<()> {
        self.editor.marker(&self.pages).plough(from, to, banked)
    }

    /// Knocks whatever holds snow within `touch_m` of a point, which is up to 1 m. Its snow slides off, up to 65 cm
    /// around. Returns whether anything was struck, even if it was bare.
    pub fn knock(&mut self, at: Vec3, touch_m: f32) -> Result<bool> {
        require!(
            at.is_finite() && (0.0..=1.0).contains(&touch_m),
            "a knock at {at} must reach 0 to 1 m, not {touch_m}"
        );
        Ok(self.editor.caps.knock(&self.pages, at, touch_m))
    }

    /// Packs the snow down toward the flat between two edges, as the back of a shovel does. It
    /// gives by two fifths at most, and none is moved.
    pub fn pat(&mut self, back: [Vec3; 2], front: [Vec3; 2]) -> Result<()> {
        self.editor.marker(&self.pages).pat(back, front)
    }

    /// Runs `mark`, whose marks stop at the edge of one page and leave it counted as undisturbed.
    pub(crate) fn wear(&mut self, key: IVec2, mark: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.editor.wearing = Some(self.pages.table.paging.page_grid(key).bounds);
        let result = mark(self);
        self.editor.wearing = None;
        result
    }
}

/// These calls move snow between the field and its carriers.
impl Snow {
    /// Adds an empty carrier that holds up to `capacity_m3`, which may be infinite, and returns its handle.
    pub fn add_carrier(&mut self, capacity_m3: f32) -> Result<Carrier> {
        self.editor.carriers.add(self.pages.table.extent, capacity_m3)
    }

    /// Changes what a carrier can hold. It keeps what it has, even if that is more.
    pub fn set_capacity(&mut self, carrier: Carrier, capacity_m3: f32) -> Result<()> {
        self.editor.carriers.set_capacity(self.pages.table.extent, carrier, capacity_m3)
    }

    /// Moves a blade's edge between two poses, each given by its two ends, and takes the snow above
    /// it. What the carrier cannot hold is heaped beyond the ends. The load and the queries show the
    /// cut at once. The snow on a cap is not taken: the blade pushes it along, and it falls where the blade leaves
    /// the cap or stops.
    pub fn sweep(&mut self, carrier: Carrier, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.editor.sweep(&self.pages, &mut self.mirror, carrier, [from, to])
    }

    /// Rolls a snowball a short way, such as one tick's travel. It carves a groove and keeps the snow.
    /// Returns its radius, which grows from `core_radius_m` with the load.
    pub fn roll(&mut self, carrier: Carrier, from: Vec2, to: Vec2, core_radius_m: f32) -> Result<f32> {
        self.editor.roll(&self.pages, &mut self.mirror, carrier, [from, to], core_radius_m)
    }

    /// Throws all that the carrier holds. It drops at a wall, and lands on a cap, or on the ground as a
    /// loose pile, which spills over any wall that it outgrows. What lands where no snow is resident is lost.
    pub fn throw(&mut self, carrier: Carrier, from: Vec3, velocity: Vec3) -> Result<()> {
        self.spill(carrier, 1.0, from, velocity)
    }

    /// Does as [`Self::throw`] does, with only a `share` of the load, from 0 to 1.
    pub fn spill(&mut self, carrier: Carrier, share: f32, from: Vec3, velocity: Vec3) -> Result<()> {
        let grid = self.pages.table.paging.grid;
        grid.check_points(&self.pages.terrain, &[from])?;
        let is_possible = velocity.length() <= MAX_THROW_M_PER_S;
        require!(is_possible, "velocity is {velocity}, but must be at most {MAX_THROW_M_PER_S} m/s");
        self.editor.release(grid, carrier, share, Departure::Thrown { from, velocity })
    }

    /// Sets down a `share` of the load, from 0 to 1, as a loose pile.
    pub fn pour(&mut self, carrier: Carrier, share: f32, at: Vec2) -> Result<()> {
        let grid = self.pages.table.paging.grid;
        grid.check_spots(&[at])?;
        self.editor.release(grid, carrier, share, Departure::Poured { at })
    }
}

/// These calls give the snow its weather.
impl Snow {
    /// Holds `weather` for `seconds` of weather time, up to 12 hours. Snow falls, drifts, settles and
    /// melts, on the ground and on every fixture, after the tick's edits. A bounded field takes it all
    /// in the next tick, and refuses more than 200 steps of it. A world takes it as fast as it can afford.
    ///
    /// The maps step once in five minutes of weather, and the picture and the queries ease each
    /// step in over the next five. The ground starts as warm as the first air that it is given.
    pub fn weather(&mut self, weather: &Weather, seconds: f64) -> Result<()> {
        self.weathering.hold(weather, seconds)
    }

    /// Lays fresh snow at once, each spot and cap by its share, however warm the ground. It is for
    /// setting a scene, and costs a step of the maps. 1 kg/m² is 1 cm of snow.
    pub fn fall(&mut self, kg_per_m2: f64) -> Result<()> {
        self.weathering.lay(kg_per_m2)
    }

    /// Sets the temperature of all bare ground and every fixture. Under lying snow it holds at 0 °C.
    pub fn set_ground_temperature(&mut self, celsius: f32) -> Result<()> {
        self.weathering.set_ground(celsius)
    }

    /// Steps the maps once in this many seconds of weather, from 60 to 1,800. A longer step makes a
    /// time-lapse cheaper. It is not saved. Default: 300.
    pub fn set_weather_step(&mut self, seconds: u32) -> Result<()> {
        self.weathering.set_step(seconds)
    }

    /// Makes sunlit and shaded snow melt alike from now on, for comparison. Default: off.
    pub fn set_even_melt(&mut self, even: bool) {
        self.weathering.even_melt = even;
    }
}

/// These calls change what stands in the field.
impl Snow {
    /// Stands another fixture in the field, with no snow on it, and returns its index. Snow that
    /// is lying stays as it is, and only the fixture's surroundings are baked afresh.
    pub fn add_fixture(&mut self, frame: &mut Frame, fixture: Fixture) -> Result<usize> {
        self.place_fixture(frame, FixtureId::Index(self.fixture_count), Some(fixture))?;
        self.fixture_count += 1;
        Ok(self.fixture_count - 1)
    }

    /// Takes away a fixture, and lets its snow fall. Those that the field was made with are numbered in their
    /// order. If it has a cap, this waits for the GPU.
    pub fn remove_fixture(&mut self, frame: &mut Frame, index: usize) -> Result<()> {
        self.place_fixture(frame, self.standing(index)?, None)
    }

    /// Puts another fixture in the place of one. If that is the same thing [posed](Fixture::posed) anew, it takes
    /// its cap along, and spills it from the faces that have tipped past 30°. Otherwise the old one's snow falls.
    ///
    /// While one keeps moving, [`Self::explain`] follows it only at each step of weather, and 30 ticks after it stops.
    pub fn replace_fixture(&mut self, frame: &mut Frame, index: usize, fixture: Fixture) -> Result<()> {
        self.place_fixture(frame, self.standing(index)?, Some(fixture))
    }

    /// Lends the coats of the vehicles that are on the move.
    pub fn coats_mut(&mut self) -> &mut Coats {
        &mut self.weathering.coats
    }

    /// Marks the pages under a box as dug, since the weather alone could no longer make them again.
    pub(crate) fn keep_pages_under(&mut self, bounds: Bounds) {
        let cells = self.pages.table.paging.grid.cells_between(bounds.min.xz(), bounds.max.xz());
        self.pages.disturb(cells, Disturbance::Dug);
    }

    fn standing(&self, index: usize) -> Result<FixtureId> {
        let id = FixtureId::Index(index);
        require!(index < self.fixture_count && !self.pages.is_removed(id), "there is no fixture {index}");
        Ok(id)
    }

    /// A shelter that leaves keeps its snow as its coat, if it has one, and one that arrives has its coat for a cap.
    pub(crate) fn place_fixture(&mut self, frame: &mut Frame, id: FixtureId, fixture: Option<Fixture>) -> Result<()> {
        self.flush_cap_edits(frame)?;
        let air_c = self.weathering.latest().map_or(0.0, |weather| weather.air_c);
        let coats = &mut self.weathering.coats;
        let vehicle = if let FixtureId::Shelter(number) = id { Some(number) } else { None };
        let parked = vehicle.filter(|_| fixture.is_some());
        let snow = parked.map_or(CapAmount::default(), |number| coats.amount(number));
        let placed =
            self.pages.place(frame, &mut self.pools, Placing { id, fixture: fixture.as_ref(), air_c, snow })?;
        if let Some(number) = parked {
            coats.hand_over(number, placed.laid_mass);
        }
        let mut is_kept = |loose: &LooseCap| vehicle.is_some_and(|number| coats.gather(number, loose.amount));
        if let Some(loose) = placed.loose.filter(|loose| !is_kept(loose)) {
            self.editor.drop_cap(self.pages.table.extent, &loose, &mut self.totals);
        }
        if let Some((cap, before)) = self.pages.cap_of(id).zip(placed.moved_from) {
            self.editor.caps.tip(&self.pages, cap, &before);
        }
        Ok(())
    }

    /// Returns whether a worker is baking the maps of a wind that has turned. It is for benchmarks.
    #[doc(hidden)]
    pub fn is_baking_ahead(&self) -> bool {
        self.weathering.prebake.is_baking()
    }

    /// Forgets the maps of ground and cover. It is for benchmarks, which must call [`Self::bake_cover_afresh`] next.
    #[doc(hidden)]
    pub fn forget_cover(&mut self) {
        for page in self.pages.all_mut() {
            page.overhead.forget_cover();
        }
    }

    /// Bakes and uploads those maps, without the lees and shares that follow from them.
    #[doc(hidden)]
    pub fn bake_cover_afresh(&mut self, frame: &mut Frame) -> Result<()> {
        let bake = |Page { key, overhead, .. }: &mut Page| {
            let regrounded = overhead.bake_cover(frame.jobs(), overhead.grid.tiles()).tiles;
            (*key, ChangedTiles { regrounded, ..ChangedTiles::default() })
        };
        let baked: Vec<_> = self.pages.all_mut().iter_mut().map(bake).collect();
        baked.into_iter().try_for_each(|(key, changed)| self.pages.upload(frame, &mut self.pools, key, changed))
    }
}
