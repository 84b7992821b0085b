//! `firn bench`: batched strokes against one whole-map dispatch for each, and a gale against calm air, in one run.

mod figures;
mod reference;
mod sides;
mod weather;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use figures::{Figure, Section};
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::profile::PassTime;
use glam::Vec2;
use reference::Reference;
use sides::{Batched, WholeMap};
use statrs::statistics::{Data, Median};

const RADIUS_CELLS: f32 = 24.0;
const CELL_M: f32 = 0.02;
const DEPTH_M: f32 = 0.3;
/// These rounds are untimed, while clocks rise and pools fill.
const WARM_UP_ROUNDS: u32 = 4;

#[derive(clap::Args)]
pub struct BenchArguments {
    /// Cells across the field. The strokes also run on a field four times as wide
    #[arg(long, default_value_t = 2048, value_parser = clap::value_parser!(u32).range(64..=2048))]
    cells: u32,
    /// Timed rounds; the medians are reported
    #[arg(long, default_value_t = 41, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// In each round
    #[arg(long, default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=4096))]
    strokes: u32,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
}

/// `centre` is in cells.
#[derive(Clone, Copy)]
struct BenchStroke {
    centre: Vec2,
    amount_m: f32,
}

/// Every round's times for one kind of work.
#[derive(Default)]
struct Times {
    passes: Vec<Duration>,
    readback: Vec<Duration>,
    cpu: Vec<Duration>,
}

impl Times {
    fn medians_ms(&self) -> Result<[f64; 3]> {
        Ok([median_ms(&self.passes)?, median_ms(&self.readback)?, median_ms(&self.cpu)?])
    }
}

pub fn run(&BenchArguments { cells, rounds, strokes: count, json }: &BenchArguments, gpu: &GpuSettings) -> Result<()> {
    let mut frame = Frame::open(gpu, &Jobs::default())?;
    let mut whole_map = WholeMap::new(&mut frame, cells)?;
    let mut fields = [Batched::new(&mut frame, cells)?, Batched::new(&mut frame, cells * 4)?];
    let mut reference = Reference::new(cells);
    frame.finish()?;

    let mut whole_map_times = Vec::new();
    let mut times = [Times::default(), Times::default()];
    let mut clock = None;
    for round in 0..WARM_UP_ROUNDS + rounds {
        let strokes = strokes(count, cells, round);
        reference.apply(&strokes);
        // The long pass comes first in the same submission, so the GPU's clock is up for the short ones.
        whole_map.record(&mut frame, &strokes);
        let order = if round % 2 == 0 { [0, 1] } else { [1, 0] };
        for field in order {
            let started = Instant::now();
            fields[field].record(&mut frame, &strokes)?;
            times[field].cpu.push(started.elapsed());
        }
        frame.finish()?;

        let passes = frame.pass_times();
        whole_map_times.push(total(passes, &["whole_map_brush"]));
        for (field, passes) in order.into_iter().zip(passes.chunk_by(|_, next| next.name != "carve").skip(1)) {
            times[field].passes.push(total(passes, &["carve", "refresh"]));
            times[field].readback.push(total(passes, &["summarise", "readback"]));
        }
        if round == WARM_UP_ROUNDS + rounds / 2 {
            clock = graphics_clock();
        }
        fields.iter_mut().try_for_each(|field| field.settle(&mut frame))?;
    }

    let mut worst_m = reference.compare("the whole-map side", &whole_map.depths(&mut frame)?)?;
    for field in &fields {
        worst_m = worst_m.max(field.check(&mut frame, &reference)?);
    }
    let whole_map_ms = median_ms(&whole_map_times)?;
    let [small, large] = [times[0].medians_ms()?, times[1].medians_ms()?];
    let [small_ms, large_ms] = [small, large].map(|parts| parts.iter().sum::<f64>());
    let figures = vec![
        Figure::new("strokes", format!("Batched, all in, {cells}²"), small_ms)
            .with_ratio(whole_map_ms / small_ms, "faster"),
        Figure::new("strokes_gpu", "  The GPU's passes, with the surface refresh", small[0])
            .with_ratio(whole_map_ms / small[0], "faster"),
        Figure::new("strokes_readback", "  Copying the changed tiles back for queries", small[1]),
        Figure::new("strokes_cpu", "  CPU time to bin and record", small[2]),
        Figure::new("strokes_wide", format!("Batched, all in, {}²", cells * 4), large_ms)
            .with_ratio(large_ms / small_ms, "as long"),
        Figure::new("whole_map_gpu", format!("One whole-map dispatch a stroke, GPU alone, {cells}²"), whole_map_ms),
    ];
    let title = format!("{count} strokes of radius {RADIUS_CELLS} cells; medians of {rounds} rounds");
    drop(fields);
    let sections = [Section { title, figures }, weather::run(&mut frame, cells, rounds)?];

    let gpu = frame.gpu();
    if json {
        let report = serde_json::json!({
            "gpu": gpu.name, "software": gpu.software, "clock": clock, "error_mm": worst_m * 1e3, "sections": sections,
        });
        println!("{report:#}");
        return Ok(());
    }
    println!("Device: {}{}", gpu.name, if gpu.software { " (software: these times say nothing of a GPU)" } else { "" });
    println!("Graphics clock: {}", clock.as_deref().unwrap_or("not reported"));
    sections.iter().for_each(Section::print);
    println!("\nAll three results match the CPU reference, within {:.3} mm.", worst_m * 1e3);
    Ok(())
}

/// Returns the same places each round. They dent and pile by turns, so the depth stays near where it began.
fn strokes(count: u32, cells: u32, round: u32) -> Vec<BenchStroke> {
    let mut rng = fastrand::Rng::with_seed(1);
    let stroke = |index: usize| BenchStroke {
        centre: Vec2::new(rng.f32(), rng.f32()) * (cells as f32 - RADIUS_CELLS * 2.0) + RADIUS_CELLS,
        amount_m: [-0.05, 0.048][(index + round as usize) % 2],
    };
    (0..count as usize).map(stroke).collect()
}

fn total(passes: &[PassTime], names: &[&str]) -> Duration {
    passes.iter().filter(|pass| names.contains(&pass.name)).map(|pass| pass.time).sum()
}

fn median_ms(rounds: &[Duration]) -> Result<f64> {
    let timed: Vec<_> = rounds.iter().skip(WARM_UP_ROUNDS as usize).map(|time| time.as_secs_f64() * 1e3).collect();
    ensure!(!timed.is_empty(), "this device gives no timestamps");
    Ok(Data::new(timed).median())
}

/// Returns the card's clock. An idle card slows itself several times over, so this belongs with the figures.
fn graphics_clock() -> Option<String> {
    let output = Command::new("nvidia-smi").args(["--query-gpu=clocks.gr", "--format=csv,noheader"]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().replace('\n', ", "))
}
