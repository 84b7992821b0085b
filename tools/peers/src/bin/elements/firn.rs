//! Firn's side.

use anyhow::{Result, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::glam::{Vec2, Vec3Swizzles};
use firn_engine::graph::{Buffer, Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::render::SurfaceCache;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use firn_peers::chain;

use crate::stopwatch::{Cost, time_tick};
use crate::{BOX_HALF_M, FIELD_CELL_M, TRACK_CELL_M, TRACK_CELLS, TYRE_M, WHEELS, box_centre, wheel};

const DEPTH_M: f32 = 0.2;
/// Queries are exact this many cells from the middle, as in `firn bench`.
const WATCHED_CELLS: f32 = 127.5;
const STEP_SECONDS: f64 = 300.0;
const BALLAST_PASSES: usize = 80;

pub struct Firn {
    frame: Frame,
    cells: u32,
    tracked: Snow,
    field: Snow,
    /// Its roofs move, which would have each step of weather bake its wakes again.
    covered: Snow,
    surfaces: SurfaceCache,
    ballast: [Buffer<u32>; 2],
}

impl Firn {
    pub fn open(cells: u32) -> Result<Self> {
        let mut frame = Frame::open(&GpuSettings::default(), &Jobs::default())?;
        let lying = |cells: u32, cell_m: f32| {
            let mut settings = SnowSettings::new(Vec2::splat(cells as f32 * cell_m), cell_m);
            settings.depth_m = DEPTH_M;
            settings.corner_m = Vec2::splat(cells as f32 * cell_m / -2.0);
            settings
        };
        let ballast_len = if frame.gpu().software { 64 } else { 32 << 20 };
        let roofs: Vec<_> = (0..256).map(|index| roof(index, 0, cells)).collect();
        let mut firn = Self {
            tracked: Snow::new(&mut frame, &lying(TRACK_CELLS, TRACK_CELL_M), Vec::new())?,
            field: Snow::new(&mut frame, &lying(cells, FIELD_CELL_M), roofs.clone())?,
            covered: Snow::new(&mut frame, &lying(cells, FIELD_CELL_M), roofs)?,
            ballast: [frame.buffer("ballast", ballast_len)?, frame.buffer("ballast", ballast_len)?],
            surfaces: SurfaceCache::new(&mut frame)?,
            frame,
            cells,
        };
        firn.tracked.watch(Vec2::ZERO, WATCHED_CELLS * TRACK_CELL_M);
        firn.field.watch(Vec2::ZERO, WATCHED_CELLS * FIELD_CELL_M);
        firn.covered.watch(Vec2::ZERO, WATCHED_CELLS * FIELD_CELL_M);
        firn.covered.weather(&gale(), STEP_SECONDS)?;
        firn.covered.settle(&mut firn.frame)?;
        firn.surfaces.update(&mut firn.frame, &[&firn.tracked, &firn.field, &firn.covered])?;
        firn.frame.finish()?;
        Ok(firn)
    }

    pub fn device(&self) -> &str {
        &self.frame.gpu().name
    }

    /// Warms the card up, since an idle one slows itself several times over.
    pub fn raise_clock(&mut self) -> Result<()> {
        chain(&mut self.frame, &mut self.ballast, BALLAST_PASSES);
        Ok(self.frame.finish()?)
    }

    /// Returns the costs of the tracks, the weather, a box that moves on, one that moves from rest, and all of the cover.
    pub fn round(&mut self, round: usize) -> Result<[Cost; 5]> {
        let Self { frame, tracked, field, covered, surfaces, ballast, cells } = self;
        let mut time = |snow: &mut Snow, change: &dyn Fn(&mut Frame, &mut Snow) -> firn_engine::Result<()>| {
            chain(frame, ballast, BALLAST_PASSES);
            time_tick(frame, (snow, surfaces), |frame, snow| Ok(change(frame, snow)?))
        };
        let ruts: Vec<_> = (0..WHEELS).map(|index| [wheel(index, round), wheel(index, round + 1)]).collect();
        let moves = [1, 0].map(|place| roof(0, place, *cells));
        let tracks = time(tracked, &|_, snow| ruts.iter().try_for_each(|&[from, to]| snow.tyre(from, to, TYRE_M)))?;
        let weather = time(field, &|_, snow| snow.weather(&gale(), STEP_SECONDS))?;
        let [from_rest, moving] =
            moves.map(|moved| time(covered, &|frame, snow| snow.replace_fixture(frame, 0, moved.clone())));
        covered.forget_cover();
        let afresh = time(covered, &|frame, snow| snow.bake_cover_afresh(frame))?;
        covered.settle(frame)?;
        frame.finish()?;
        Ok([tracks, weather, moving?, from_rest?, afresh])
    }

    /// Checks that the work was really done.
    pub fn check(&mut self) -> Result<()> {
        self.tracked.watch(Vec2::ZERO, f32::INFINITY);
        self.tracked.settle(&mut self.frame)?;
        ensure!(
            (0..WHEELS).all(|index| self.tracked.depth_at(wheel(index, 20)) < Some(DEPTH_M * 0.6)),
            "Firn left no tracks"
        );
        let share = self.covered.explain(box_centre(100, 0, self.cells).xz()).map(|spot| spot.share);
        let ledger = self.field.ledger();
        ensure!(share == Some(0.0) && ledger.balanced && ledger.fallen_kg > 0.0, "Firn's weather or cover is wrong");
        Ok(())
    }
}

/// Snow falls and drifts, as it does for the peer.
fn gale() -> Weather {
    let mut weather = Weather::new(-5.0, 2.0);
    weather.wind = Vec2::X * 8.0;
    weather
}

/// Builds a roof that is bare, since the peer's boxes gather no snow either.
fn roof(index: usize, round: usize, cells: u32) -> Fixture {
    let mut model = Model::default();
    let centre = box_centre(index, round, cells);
    model.add_box(centre - BOX_HALF_M, centre + BOX_HALF_M, Paint::hex(0));
    Fixture::new(&model, Role::Solid).bare()
}
