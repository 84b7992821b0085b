//! `firn shaders`: the programs that a headset runs, and what a driver's compiler makes of them.

use anyhow::Result;
use firn_engine::graph::generated::Program;
use firn_engine::graph::{Frame, GpuSettings};
use firn_engine::jobs::Jobs;
use firn_shaders::passes::EVERY_PROGRAM;
use serde_json::{Value, json};

/// Each with what drivers call it, in lower case, the likeliest first.
const COLUMNS: [(&str, &[&str]); 4] = [
    ("instructions", &["instruction count", "instructions"]),
    ("registers", &["registers used", "register count", "vgprs", "number of gprs"]),
    ("waves", &["max waves per core", "subgroups per simd", "max warps/sm"]),
    ("spills", &["stp count", "spilled vgprs", "spill count", "spills to memory"]),
];

#[derive(clap::Args)]
pub struct ShadersArguments {
    /// List the city's programs, in place of a headset's
    #[arg(long)]
    city: bool,
    /// Compile each in both precisions, and give its instructions, registers, waves and spills
    #[arg(long)]
    stats: bool,
    /// Print every figure that the driver gives, as JSON
    #[arg(long, requires = "stats")]
    json: bool,
}

struct Row {
    shader: &'static str,
    stage: String,
    is_half: bool,
    figures: Vec<(String, f64)>,
}

pub fn run(arguments: &ShadersArguments, gpu: &GpuSettings) -> Result<()> {
    let is_city = |program: &Program| program.name.starts_with("pixel_") || program.name == "panel";
    let programs: Vec<_> =
        EVERY_PROGRAM.iter().map(|program| program()).filter(|one| is_city(one) == arguments.city).collect();
    if !arguments.stats {
        for program in programs {
            let sources: Vec<_> = program.stages.iter().map(|stage| stage.source).collect();
            println!(
                "{:<20}{:<15}{}",
                program.name,
                if has_half(program) { "full and half" } else { "full" },
                sources.join(" ")
            );
        }
        return Ok(());
    }
    let mut rows = Vec::new();
    let mut device = String::new();
    for is_half in [false, true] {
        let mut settings = gpu.clone();
        settings.shader_statistics = true;
        settings.full_precision = !is_half;
        let mut frame = Frame::open(&settings, &Jobs::new(0))?;
        device.clone_from(&frame.gpu().name);
        if frame.gpu().half_precision != is_half {
            tracing::warn!("{device} has no half precision");
            break;
        }
        for &program in programs.iter().filter(|program| !is_half || has_half(program)) {
            let parts = frame.statistics(program)?.into_iter();
            rows.extend(parts.map(|part| Row {
                shader: program.name,
                stage: part.name,
                is_half,
                figures: part.figures,
            }));
        }
    }
    rows.sort_by_key(|row| (row.shader, row.stage.clone(), row.is_half));
    if arguments.json {
        println!("{:#}", json!({ "device": device, "shaders": Value::from_iter(rows.iter().map(Row::to_json)) }));
        return Ok(());
    }
    println!(
        "Device: {device}\n\n{:<20}{:<24}{:<10}{}",
        "Shader",
        "Stage",
        "Precision",
        cells(COLUMNS.map(|column| column.0.into()))
    );
    for row in &rows {
        let figures = COLUMNS.map(|(_, names)| row.figure(names).map_or("-".into(), |figure| figure.to_string()));
        println!("{:<20}{:<24}{:<10}{}", row.shader, row.stage, row.precision(), cells(figures));
    }
    Ok(())
}

impl Row {
    fn precision(&self) -> &str {
        if self.is_half { "half" } else { "full" }
    }

    fn figure(&self, names: &[&str]) -> Option<f64> {
        names.iter().find_map(|name| Some(self.figures.iter().find(|figure| figure.0.eq_ignore_ascii_case(name))?.1))
    }

    fn to_json(&self) -> Value {
        json!({ "shader": self.shader, "stage": self.stage, "precision": self.precision(), "figures": Value::from_iter(self.figures.clone()) })
    }
}

fn has_half(program: &Program) -> bool {
    program.stages.iter().any(|stage| stage.half.is_some())
}

fn cells(cells: [String; 4]) -> String {
    cells.map(|cell| format!("{cell:>14}")).concat()
}
