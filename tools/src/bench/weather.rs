//! A step of weather in calm air, against one in a gale that moves the lying snow, and against one on hills.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::terrain::Terrain;
use firn_engine::weather::Weather;
use glam::{UVec2, Vec2, Vec3};

use super::figures::{Costs, Figure, Section};
use super::stopwatch::TICK_SECONDS;
use super::{Bench, WARM_UP_ROUNDS};

const CELL_M: f32 = 0.1;
const STEP_SECONDS: f64 = 300.0;
/// It slants across the cells, which is the dearest way for it to blow.
const GALE: Vec2 = Vec2::new(13.0, 7.0);
const FENCE_SPACING_M: f32 = 40.0;
const TERRAIN_SPACING_CELLS: u32 = 16;

pub fn run(bench: &mut Bench) -> Result<Section> {
    let Bench { cells, rounds, .. } = *bench;
    let mut level = fenced_field(&mut bench.frame, cells)?;
    let mut hilly = hills(&mut bench.frame, cells)?;
    bench.watch(&mut level, CELL_M)?;
    bench.watch(&mut hilly, CELL_M)?;
    let [mut calm, mut gale, mut on_hills] = [(); 3].map(|()| Costs::default());
    for round in 0..WARM_UP_ROUNDS + rounds {
        calm.0.push(bench.time(&mut level, |_, snow| blow(snow, Vec2::ZERO, STEP_SECONDS))?);
        gale.0.push(bench.time(&mut level, |_, snow| blow(snow, GALE, STEP_SECONDS))?);
        on_hills.0.push(bench.time(&mut hilly, |_, snow| blow(snow, GALE, STEP_SECONDS))?);
        bench.end_round(round);
    }
    let ledger = level.ledger();
    ensure!(ledger.balanced && ledger.blown_in_kg > ledger.blown_out_kg, "the fences have caught no snow: {ledger:?}");
    let ledger = hilly.ledger();
    ensure!(ledger.balanced && ledger.fallen_kg > 0.0, "no snow has fallen on the hills: {ledger:?}");

    let mut figures = vec![calm.all_in("calm", "In calm air, all in")];
    let calm_ms = figures[0].ms;
    figures.extend(calm.parts("calm"));
    figures.push(gale.all_in("gale", "In a gale, all in").against(calm_ms));
    figures.extend(gale.parts("gale"));
    figures.push(on_hills.all_in("hills", "In a gale on hills, all in").against(calm_ms));
    let first_gale_ms = gale.0[0].cpu.as_secs_f64() * 1e3;
    figures.push(Figure::new("bake_cpu", "The frame thread, when the wind turns in the tick of a step", first_gale_ms));
    let prebaked_ms = turn_early(bench, &mut level)?.as_secs_f64() * 1e3;
    figures.push(Figure::new("prebaked_cpu", "The same, when it turns earlier and a worker bakes", prebaked_ms));
    Ok(Section { title: format!("One step of snowfall on {cells}²; medians of {rounds} rounds"), figures })
}

/// Turns the gale half a step before that ends, and returns the frame thread's time in both ticks.
fn turn_early(bench: &mut Bench, snow: &mut Snow) -> Result<Duration> {
    let started = Instant::now();
    blow(snow, -GALE, STEP_SECONDS / 2.0)?;
    snow.tick(&mut bench.frame, TICK_SECONDS)?;
    let first_tick = started.elapsed();
    while snow.is_baking_ahead() {
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(first_tick + bench.time(snow, |_, snow| blow(snow, -GALE, STEP_SECONDS / 2.0))?.cpu)
}

fn blow(snow: &mut Snow, wind: Vec2, seconds: f64) -> Result<()> {
    let mut weather = Weather::new(-8.0, 1.0);
    weather.wind = wind;
    Ok(snow.weather(&weather, seconds)?)
}

fn settings(cells: u32) -> SnowSettings {
    let mut settings = SnowSettings::new(Vec2::splat(cells as f32 * CELL_M), CELL_M);
    settings.depth_m = 0.2;
    settings.limit_m = 2.0;
    settings
}

fn hills(frame: &mut Frame, cells: u32) -> Result<Snow> {
    let mut settings = settings(cells);
    let samples = UVec2::splat(cells / TERRAIN_SPACING_CELLS + 1);
    settings.terrain = Terrain::from_fn(samples, settings.size_m, |at| (at.x / 9.0).sin() * (at.y / 13.0).cos() * 4.0)?;
    Ok(Snow::new(frame, &settings, Vec::new())?)
}

fn fenced_field(frame: &mut Frame, cells: u32) -> Result<Snow> {
    let settings = settings(cells);
    let size_m = settings.size_m.x;
    let fence = |index: u32| {
        let x = 2.0 + index as f32 * FENCE_SPACING_M;
        let mut model = Model::default();
        model.add_box(Vec3::X * x, Vec3::new(x + 0.05, 1.0, size_m), Paint::hex(0));
        Fixture::new(&model, Role::Solid).porous(0.5)
    };
    Ok(Snow::new(frame, &settings, (0..=(size_m / FENCE_SPACING_M) as u32).map(fence).collect())?)
}
