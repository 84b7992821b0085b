//! A step of weather in calm air, against one in a gale that moves the lying snow.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use glam::{Vec2, Vec3};

use super::figures::{Figure, Section};
use super::{Times, WARM_UP_ROUNDS, total};

const CELL_M: f32 = 0.1;
const STEP_SECONDS: f64 = 300.0;
/// It slants across the cells, which is the dearest way for it to blow.
const GALE: Vec2 = Vec2::new(13.0, 7.0);
const FENCE_SPACING_M: f32 = 40.0;
const PARTS: [(&str, &str); 3] =
    [("gpu", "  The GPU's passes"), ("readback", "  Copying every cell back"), ("cpu", "  CPU time to record")];
const SNOW_PASSES: [&str; 5] = ["weather_field", "creep", "weather_caps", "drift", "summarise"];

pub fn run(frame: &mut Frame, cells: u32, rounds: u32) -> Result<Section> {
    let mut snow = fenced_field(frame, cells)?;
    let mut times = [Times::default(), Times::default()];
    let mut first_gale = Duration::ZERO;
    for round in 0..WARM_UP_ROUNDS + rounds {
        for (times, wind) in times.iter_mut().zip([Vec2::ZERO, GALE]) {
            let mut weather = Weather::new(-8.0, 1.0);
            weather.wind = wind;
            let started = Instant::now();
            snow.weather(&weather, STEP_SECONDS)?;
            snow.tick(frame, 1.0 / 72.0)?;
            times.cpu.push(started.elapsed());
            frame.finish()?;
            times.passes.push(total(frame.pass_times(), &SNOW_PASSES));
            times.readback.push(total(frame.pass_times(), &["readback"]));
            snow.settle(frame)?;
        }
        if round == 0 {
            first_gale = times[1].cpu[0];
        }
    }
    let ledger = snow.ledger();
    ensure!(ledger.balanced && ledger.blown_in_kg > ledger.blown_out_kg, "the fences have caught no snow: {ledger:?}");

    let [calm, gale] = [times[0].medians_ms()?, times[1].medians_ms()?];
    let [calm_ms, gale_ms] = [calm, gale].map(|parts| parts.iter().sum::<f64>());
    let parts = |weather: &str, times_ms: [f64; 3]| {
        [0, 1, 2].map(|part| Figure::new(&format!("{weather}_{}", PARTS[part].0), PARTS[part].1, times_ms[part]))
    };
    let mut figures = vec![Figure::new("calm", "In calm air, all in", calm_ms)];
    figures.extend(parts("calm", calm));
    figures.push(Figure::new("gale", "In a gale, all in", gale_ms).with_ratio(gale_ms / calm_ms, "as long"));
    figures.extend(parts("gale", gale));
    figures.push(Figure::new(
        "bake_cpu",
        "CPU time to bake the maps, when the wind turns",
        first_gale.as_secs_f64() * 1e3,
    ));
    Ok(Section { title: format!("One step of snowfall on {cells}²; medians of {rounds} rounds"), figures })
}

fn fenced_field(frame: &mut Frame, cells: u32) -> Result<Snow> {
    let size_m = cells as f32 * CELL_M;
    let mut settings = SnowSettings::new(Vec2::splat(size_m), CELL_M);
    settings.depth_m = 0.2;
    settings.limit_m = 2.0;
    let fence = |index: u32| {
        let x = 2.0 + index as f32 * FENCE_SPACING_M;
        let mut model = Model::default();
        model.add_box(Vec3::X * x, Vec3::new(x + 0.05, 1.0, size_m), Paint::hex(0));
        Fixture::new(&model, Role::Solid).porous(0.5)
    };
    Ok(Snow::new(frame, &settings, (0..=(size_m / FENCE_SPACING_M) as u32).map(fence).collect())?)
}
