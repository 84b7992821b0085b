//! `firn bench`: what strokes, weather and cover cost, with the GPU, the readback and the frame thread all counted.

mod cover;
mod figures;
mod reference;
mod sides;
mod stopwatch;
mod strokes;
mod weather;

use std::process::Command;

use anyhow::Result;
use figures::Section;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_engine::render::SurfaceCache;
use firn_engine::snow::Snow;
use sides::FloatMap;

/// These rounds are untimed, while clocks rise and pools fill.
const WARM_UP_ROUNDS: u32 = 4;
/// Queries are exact on this many cells each way, which is a little more than either game watches.
const WATCHED_CELLS: u32 = 256;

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
    /// Run only this part
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Strokes,
    Weather,
    Cover,
}

/// What the sections share.
struct Bench {
    frame: Frame,
    surfaces: SurfaceCache,
    ballast: FloatMap,
    cells: u32,
    rounds: u32,
    /// The card's clock in the middle of each section.
    clocks: Vec<String>,
}

impl Bench {
    fn end_round(&mut self, round: u32) {
        if round == WARM_UP_ROUNDS + self.rounds / 2 {
            self.clocks.extend(graphics_clock());
        }
    }

    /// Has a field watch a square in the middle of the cells that are timed, and brings its drawn surface up to date.
    fn watch(&mut self, snow: &mut Snow, cell_m: f32) -> Result<()> {
        let middle = snow.corner_m() + self.cells as f32 * cell_m / 2.0;
        snow.watch(middle, (WATCHED_CELLS - 1) as f32 * cell_m / 2.0);
        snow.settle(&mut self.frame)?;
        self.surfaces.update(&mut self.frame, &[snow])?;
        Ok(self.frame.finish()?)
    }

    fn time(
        &mut self,
        snow: &mut Snow,
        change: impl FnOnce(&mut Frame, &mut Snow) -> Result<()>,
    ) -> Result<stopwatch::Cost> {
        self.ballast.keep_busy(&mut self.frame);
        stopwatch::time_tick(&mut self.frame, (snow, &mut self.surfaces), change)
    }

    fn time_passes(&mut self, record: impl FnOnce(&mut Frame)) -> Result<stopwatch::Cost> {
        self.ballast.keep_busy(&mut self.frame);
        stopwatch::time(&mut self.frame, |frame| {
            record(frame);
            Ok(())
        })
    }
}

pub fn run(arguments: &BenchArguments, gpu: &GpuSettings) -> Result<()> {
    let BenchArguments { cells, rounds, strokes: count, only, json } = *arguments;
    let mut frame = Frame::open(gpu, &Jobs::default())?;
    let ballast_cells = if frame.gpu().software { 8 } else { 2048 };
    let ballast = FloatMap::new(&mut frame, ballast_cells)?;
    let mut bench =
        Bench { surfaces: SurfaceCache::new(&mut frame)?, frame, ballast, cells, rounds, clocks: Vec::new() };
    let is_wanted = |part| only.is_none_or(|only| only == part);
    let mut sections = Vec::new();
    let mut error_mm = None;
    if is_wanted(Part::Strokes) {
        let strokes::Outcome { section, worst_m } = strokes::run(&mut bench, count)?;
        sections.push(section);
        error_mm = Some(worst_m * 1e3);
    }
    if is_wanted(Part::Weather) {
        sections.push(weather::run(&mut bench)?);
    }
    if is_wanted(Part::Cover) {
        sections.push(cover::run(&mut bench)?);
    }

    let clock = (!bench.clocks.is_empty()).then(|| bench.clocks.join(", "));
    let gpu = bench.frame.gpu();
    if json {
        let report = serde_json::json!({
            "gpu": gpu.name, "software": gpu.software, "clock": clock, "error_mm": error_mm, "sections": sections,
        });
        println!("{report:#}");
        return Ok(());
    }
    println!("Device: {}{}", gpu.name, if gpu.software { " (software: these times say nothing of a GPU)" } else { "" });
    println!("Graphics clock, in each part: {}", clock.as_deref().unwrap_or("not reported"));
    sections.iter().for_each(Section::print);
    if let Some(error_mm) = error_mm {
        println!("\nAll four results of the strokes match the CPU reference, within {error_mm:.3} mm.");
    }
    Ok(())
}

/// Returns the card's clock. An idle card slows itself several times over, so this belongs with the figures.
fn graphics_clock() -> Option<String> {
    let output = Command::new("nvidia-smi").args(["--query-gpu=clocks.gr", "--format=csv,noheader"]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().replace('\n', ", "))
}
