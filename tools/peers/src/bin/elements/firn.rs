//! Firn's side.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::glam::{Vec2, Vec3Swizzles};
use firn_engine::graph::{Buffer, Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::render::SurfaceCache;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use firn_peers::{chain, median, timed_ms};

use crate::{BOX_HALF_M, FIELD_CELL_M, TRACK_CELL_M, TRACK_CELLS, TYRE_M, WHEELS, box_centre, wheel};

const DEPTH_M: f32 = 0.2;
/// These copy changed tiles back for queries. The peer's own readbacks are not timed either.
const UNCOUNTED: [&str; 2] = ["summarise", "readback"];

pub struct Firn {
    frame: Frame,
    cells: u32,
    tracked: Snow,
    field: Snow,
    surfaces: SurfaceCache,
    sliding: usize,
    ballast: [Buffer<u32>; 2],
    passes: BTreeMap<(&'static str, &'static str), Vec<f64>>,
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
        Ok(Self {
            tracked: Snow::new(&mut frame, &lying(TRACK_CELLS, TRACK_CELL_M), Vec::new())?,
            field: Snow::new(
                &mut frame,
                &lying(cells, FIELD_CELL_M),
                (0..256).map(|index| roof(index, 0, cells)).collect(),
            )?,
            ballast: [frame.buffer("ballast", ballast_len)?, frame.buffer("ballast", ballast_len)?],
            surfaces: SurfaceCache::new(&mut frame)?,
            sliding: 0,
            passes: BTreeMap::new(),
            frame,
            cells,
        })
    }

    pub fn device(&self) -> &str {
        &self.frame.gpu().name
    }

    /// Warms the card up, since an idle one slows itself several times over.
    pub fn raise_clock(&mut self) -> Result<()> {
        chain(&mut self.frame, &mut self.ballast, 40);
        Ok(self.frame.finish()?)
    }

    /// Returns the milliseconds of the tracks, the weather, one box's move and all of the cover.
    pub fn round(&mut self, round: usize) -> Result<[f64; 4]> {
        (0..WHEELS).try_for_each(|index| self.tracked.tyre(wheel(index, round), wheel(index, round + 1), TYRE_M))?;
        let tracks_ms = self.gpu_ms("tracks")?;
        let mut gale = Weather::new(-5.0, 2.0);
        gale.wind = Vec2::X * 8.0;
        self.field.weather(&gale, 300.0)?;
        let weather_ms = self.gpu_ms("weather")?;

        let Self { frame, field, sliding, cells, .. } = self;
        let mut cover_ms = Vec::new();
        let moved = roof(0, round + 1, *cells);
        *sliding = timed_ms(&mut cover_ms, || {
            field.remove_fixture(frame, *sliding).and_then(|()| field.add_fixture(frame, moved))
        })?;
        timed_ms(&mut cover_ms, || field.bake_cover_afresh(frame));
        field.settle(frame)?;
        Ok([tracks_ms, weather_ms, cover_ms[0], cover_ms[1]])
    }

    fn gpu_ms(&mut self, work: &'static str) -> Result<f64> {
        self.surfaces.update(&mut self.frame, &[&self.field, &self.tracked])?;
        self.frame.finish()?;
        chain(&mut self.frame, &mut self.ballast, 40);
        let snow = if work == "weather" { &mut self.field } else { &mut self.tracked };
        snow.tick(&mut self.frame, 1.0 / 60.0)?;
        self.surfaces.update(&mut self.frame, &[&self.field, &self.tracked])?;
        self.frame.finish()?;
        let mut total_ms = 0.0;
        for pass in self.frame.pass_times().iter().filter(|pass| pass.name != "add_one") {
            let ms = pass.time.as_secs_f64() * 1e3;
            self.passes.entry((work, pass.name)).or_default().push(ms);
            total_ms += if UNCOUNTED.contains(&pass.name) { 0.0 } else { ms };
        }
        Ok(total_ms)
    }

    /// Checks that the work was really done.
    pub fn check(&mut self) -> Result<()> {
        self.tracked.settle(&mut self.frame)?;
        ensure!(
            (0..WHEELS).all(|index| self.tracked.depth_at(wheel(index, 20)) < Some(DEPTH_M * 0.6)),
            "Firn left no tracks"
        );
        let share = self.field.explain(box_centre(100, 0, self.cells).xz()).map(|spot| spot.share);
        let ledger = self.field.ledger();
        ensure!(share == Some(0.0) && ledger.balanced && ledger.fallen_kg > 0.0, "Firn's weather or cover is wrong");
        Ok(())
    }

    pub fn print_passes(self) {
        println!("\nFirn's passes, in ms. It does not count {UNCOUNTED:?} above");
        for ((work, name), times) in self.passes {
            println!("{work:<10}{name:<16}{:>8.4}", median(times));
        }
    }
}

/// Builds a roof that is bare, since the peer's boxes gather no snow either.
fn roof(index: usize, round: usize, cells: u32) -> Fixture {
    let mut model = Model::default();
    let centre = box_centre(index, round, cells);
    model.add_box(centre - BOX_HALF_M, centre + BOX_HALF_M, Paint::hex(0));
    Fixture::new(&model, Role::Solid).bare()
}
