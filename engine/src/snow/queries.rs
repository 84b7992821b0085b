//! All that a game can ask of the snow.

use firn_shaders::passes::Cell;
use glam::{UVec2, Vec2, Vec3};

use super::Snow;
use super::caps::Cap;
use super::edit::{Carrier, Load, Lump};
use super::grid::amount::metres;
use super::ledger::{Ledger, Stocks, Totals};
use super::meshes::SnowMeshes;
use super::mirror::DrawnSurface;
use super::scene::Explanation;
use super::survey::Survey;
use super::view::SnowView;
use super::weather::Coats;
use crate::error::Result;
use crate::geometry::{Contact, Hit};
use crate::graph::Frame;
use crate::math::Rect;
use crate::terrain::Terrain;
use crate::weather::{Flurry, Sun, Weather};

/// These calls choose what the CPU knows in full.
impl Snow {
    /// Chooses the square in which queries are exact, by its centre and half its width, which may be
    /// infinite. Elsewhere they may answer with the mean of a tile of 16×16 cells, and much less is read back.
    /// The change shows after the lag, and never changes the snow itself. Default: everything.
    pub fn watch(&mut self, centre: Vec2, reach_m: f32) {
        let table = &self.pages.table;
        self.mirror.watch(table, table.paging.grid.cells_between(centre - reach_m, centre + reach_m));
    }

    /// Keeps a square exact for about a second, whatever is watched. A body calls this every tick,
    /// and then [`Self::pinned_depth_at`], so that what it does to the snow does not depend on the watch.
    pub fn pin(&mut self, centre: Vec2, reach_m: f32) {
        let cells = self.cells_around(centre, reach_m);
        self.mirror.pin(&self.pages.table, cells);
    }

    /// Returns whether a square has been pinned for so long that every query in it is exact.
    pub fn is_pinned(&self, centre: Vec2, reach_m: f32) -> bool {
        self.mirror.is_reliable(&self.pages.table, self.cells_around(centre, reach_m))
    }

    /// Returns [`Self::depth_at`] where the snow [is pinned](Self::is_pinned), and its tile's mean depth elsewhere.
    pub fn pinned_depth_at(&self, at: Vec2) -> Option<f32> {
        self.heights().pinned_depth_at(at)
    }

    fn cells_around(&self, centre: Vec2, reach_m: f32) -> Rect {
        let grid = self.pages.table.extent;
        grid.cells_between(centre - reach_m, centre + reach_m)
    }
}

/// These questions never block.
impl Snow {
    /// Returns the depth as it is drawn.
    pub fn depth_at(&self, at: Vec2) -> Option<f32> {
        self.heights().sample(at).map(|sample| sample.depth_m)
    }

    /// Returns the y of the snow's top as it is drawn, or of the ground where there is none.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        self.heights().sample(at).map(|sample| sample.height_m)
    }

    /// Returns the y of the ground under the snow. It is exact whatever is watched.
    pub fn ground_at(&self, at: Vec2) -> Option<f32> {
        self.heights().ground_at(at)
    }

    /// Returns [`Self::ground_at`] where the snow is resident, and the terrain's height everywhere else.
    pub fn floor_at(&self, at: Vec2) -> f32 {
        self.ground_at(at).unwrap_or_else(|| self.terrain().height_m(at))
    }

    /// Returns what it all lies on.
    pub fn terrain(&self) -> &Terrain {
        &self.pages.terrain
    }

    /// Returns the density of the nearest cell, in kg/m³. It is 0 where the ground is bare.
    pub fn density_at(&self, at: Vec2) -> Option<f32> {
        let cell = self.mirror.cell(&self.pages, self.pages.table.cell_at(at)?);
        Some(cell.mass as f32 / cell.depth.max(1) as f32)
    }

    /// Returns the smooth normal that the snow is shaded with.
    pub fn normal_at(&self, at: Vec2) -> Option<Vec3> {
        self.heights().normal_at(at)
    }

    /// Returns where the way from `from` to `to` first lies on or under the drawn surface.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.heights().cast_ray(from, to)
    }

    /// Returns the first fixture on the way from `from` to `to`, whatever its role, but for those that are bare.
    pub(crate) fn cast_ray_at_fixtures(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        let fixtures = self.pages.all().iter().flat_map(|page| page.overhead.fixtures.iter().flatten());
        let owned = fixtures.filter(|placed| !placed.fixture.is_bare());
        let hits = owned.filter_map(|placed| placed.fixture.shape.collider.cast_ray(from, to));
        hits.min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }

    /// Returns how a sphere sinks into the drawn surface, or `None` if it is clear.
    pub fn contact(&self, centre: Vec3, radius_m: f32) -> Option<Contact> {
        self.heights().contact(centre, radius_m)
    }

    /// Says why a spot gets the snow that it does, in the latest wind.
    pub fn explain(&self, at: Vec2) -> Option<Explanation> {
        let cell = self.pages.table.cell_at(at)?;
        let page = self.pages.get(self.pages.table.paging.page_under(cell))?;
        Some(page.overhead.explain(cell, self.weathering.windiness()))
    }

    /// Returns what a carrier holds, this tick's sweeps included. A carrier of another field holds nothing.
    pub fn load_of(&self, carrier: Carrier) -> Load {
        self.editor.load_of(self.pages.table.extent, carrier)
    }

    /// Returns the thrown snow that is in the air, to be drawn.
    pub fn lumps(&self) -> impl Iterator<Item = Lump> {
        self.editor.lumps()
    }

    /// Returns what came down in the last tick, in the field or beyond it.
    pub fn landed(&self) -> &[Lump] {
        self.editor.landed()
    }

    /// Returns what is falling through the air, for [`Scene::flakes`](crate::render::Scene::flakes).
    pub fn flurry(&self) -> &Flurry {
        &self.weathering.flurry
    }

    /// Sums every resident tile, so it is not for every frame. It is exact whatever is watched.
    pub fn ledger(&self) -> Ledger {
        let stocks = Stocks {
            lying: self.mirror.lying_mass(),
            carried: self.editor.carriers.mass(),
            airborne: self.editor.airborne_mass(),
            on_caps: self.pages.cap_masses.total(),
            on_vehicles: self.coats().mass(),
        };
        Totals { caps: self.coats().added_to(self.totals.caps), ..self.totals }.ledger(self.pages.table.extent, stocks)
    }

    /// Returns the coats of the vehicles that are on the move.
    pub fn coats(&self) -> &Coats {
        &self.weathering.coats
    }

    /// Returns the depth on open, level ground that nothing has disturbed, after all the weather so far.
    pub fn open_depth_m(&self) -> f32 {
        metres(self.weathering.log.open_ground.depth_um)
    }

    /// Returns the number of cells along x and z. For a world, that is of the rectangle around its resident pages.
    pub fn cells(&self) -> UVec2 {
        self.pages.table.extent.bounds.size().as_uvec2()
    }

    /// Returns the north-west corner of those cells.
    pub fn corner_m(&self) -> Vec2 {
        let grid = self.pages.table.extent;
        grid.position(grid.bounds.min.as_dvec2())
    }

    /// Returns the stored depth in metres of each of those cells, row by row from the north, as of the last snapshot.
    pub fn depth_map(&self) -> Vec<f32> {
        self.map(|cell| metres(cell.depth))
    }

    /// Returns every cell's mass in kg/m², laid out as [`Self::depth_map`].
    pub fn mass_map(&self) -> Vec<f32> {
        self.map(|cell| (f64::from(cell.mass) / 1e6) as f32)
    }

    pub(crate) fn view(&self) -> SnowView<'_> {
        SnowView {
            stamps: &self.stamps,
            table: &self.pages.table,
            pools: &self.pools,
            pages: self.pages.all(),
            mirror: &self.mirror,
            step_left: self.weathering.drawn_step_left(),
            step_depth_um: self.weathering.log.entries.last().map_or(0, |last| last.step.depth_change_um()),
            effects: self.weathering.effects,
            windiness: self.weathering.windiness(),
            blowing: self.weathering.blowing(),
            heading: self.weathering.log.clock.heading,
            blown_kg_per_m: self.weathering.log.entries.last().map_or(0.0, |last| last.step.drift.blown_kg_per_m),
            open_depth_um: self.weathering.log.open_ground.depth_um,
            is_thawing: self.weathering.latest().is_some_and(|weather| weather.air_c > 0.0),
            seconds: self.weathering.flurry.seconds(),
        }
    }

    /// Returns any coarse field, and the distances from the eye between which the pages give way to it.
    pub(crate) fn far_field(&self) -> Option<(&Self, [f32; 2])> {
        self.far.as_ref().map(|(far, link)| (&**far, link.fade_m))
    }

    /// Returns the page table without the pages that are still catching up with the weather.
    pub(crate) fn presentable_table(&self) -> Vec<u32> {
        let presentable = self.pages.all().iter().filter(|page| self.weathering.is_presentable(page.key));
        self.pages.table.entries_of(&presentable.map(|page| page.slot).collect::<Vec<_>>())
    }

    fn heights(&self) -> DrawnSurface<'_> {
        DrawnSurface { pages: &self.pages, mirror: &self.mirror, step_left: self.weathering.mirrored_step_left() }
    }

    fn map(&self, value: impl Fn(Cell) -> f32) -> Vec<f32> {
        self.pages
            .table
            .extent
            .bounds
            .squares()
            .map(|cell| value(self.mirror.confirmed_cell(&self.pages, cell)))
            .collect()
    }
}

/// These questions [settle](Self::settle) the snow and wait for the GPU, and so are for tools and tests.
impl Snow {
    /// Returns what lies on each fixture, by its index: `None` for one that has no cap, or was removed.
    /// For a world, it lists the fixtures of one resident page after another.
    pub fn caps(&mut self, frame: &mut Frame) -> Result<Vec<Option<Cap>>> {
        self.settle(frame)?;
        let mut caps = Vec::new();
        for page in self.pages.all() {
            caps.extend(page.caps.measure(frame, page.grid, &page.overhead.fixtures)?);
        }
        Ok(caps)
    }

    /// Returns the snow as triangles, for another renderer. The ground's is exact only where it is watched.
    pub fn meshes(&mut self, frame: &mut Frame) -> Result<SnowMeshes> {
        self.settle(frame)?;
        let mut meshes = SnowMeshes::of_ground(&self.heights(), self.pages.table.extent);
        self.pages.all().iter().try_for_each(|page| meshes.add_caps(frame, &page.caps))?;
        Ok(meshes)
    }

    /// Returns the weather's maps as they are now, with the sun at `sun`.
    pub fn survey(&mut self, frame: &mut Frame, sun: Sun) -> Result<Survey> {
        Weather { sun, ..Weather::new(0.0, 0.0) }.check()?;
        self.settle(frame)?;
        Survey::take(frame, &mut self.pools, &mut self.pages, sun)
    }
}
