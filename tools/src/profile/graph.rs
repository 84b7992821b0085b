//! `firn graph`: one frame's passes, barriers and memory, as a list and as a drawing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use firn_engine::files::{self, Output, check_outputs};
use firn_engine::graph::sketch::{Sketch, SketchedPass, SketchedUse};
use maud::{Markup, html};

use super::scene::Playing;

/// How every such drawing begins, which tells it from a user's own SVG.
const SIGNATURE: &[u8] = br#"<svg id="firn-graph""#;
const STEP: usize = 17;
const LEFT: usize = 240;
const TOP: usize = 270;
const READ: &str = "#2b7bd6";
const WRITTEN: &str = "#d9731a";
const BARRIER: &str = "#c4182a";

#[derive(clap::Args)]
pub struct GraphArguments {
    #[command(flatten)]
    playing: Playing,
    /// The drawing to write
    #[arg(long, value_name = "FILE.svg", default_value = "graph.svg")]
    out: PathBuf,
}

/// Resources of one name, such as every chunk's cells, share a column.
struct GraphColumn<'a> {
    name: &'a str,
    is_transient: bool,
    bytes: BTreeMap<&'a str, u64>,
    passes: Vec<usize>,
}

pub fn run(GraphArguments { playing, out }: GraphArguments, gpu: Option<String>) -> Result<ExitCode> {
    let output = Output { path: &out, kind: "a drawing of a frame", signature: SIGNATURE };
    check_outputs(&[output], playing.replay.as_deref().as_slice())?;
    let folder = tempfile::tempdir()?;
    let mut options = playing.options(gpu);
    let path = folder.path().join("sketch.json");
    options.sketch = Some(path.clone());
    let ended = playing.play(options)?;
    if ended == ExitCode::SUCCESS {
        let sketch: Sketch = serde_json::from_slice(&std::fs::read(path)?)?;
        files::write(&out, drawing(&sketch).into_string().as_bytes())?;
        for pass in &sketch.passes {
            println!("{}", line(pass));
        }
        println!("\n{}\nDrawn in {}", totals(&sketch), out.display());
    }
    Ok(ended)
}

fn line(SketchedPass { name, work, uses }: &SketchedPass) -> String {
    let list = |verb: &str, wanted: fn(&SketchedUse) -> bool| {
        let mut names: Vec<_> = uses.iter().filter(|used| wanted(used)).map(|used| &*used.resource).collect();
        names.sort_unstable();
        names.dedup();
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
    };
    let lists = [
        list("writes", |used| used.writes),
        list("reads", |used| !used.writes),
        list("barrier on", |used| used.barrier.is_some()),
    ];
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    format!("{name:<16}{work:>14}  {}", if uses.is_empty() { "culled".into() } else { lists.join("; ") })
}

fn totals(Sketch { passes, staged_bytes, reserved_bytes }: &Sketch) -> String {
    let memory = |is_transient: bool| {
        let uses = passes.iter().flat_map(|pass| &pass.uses).filter(|used| used.is_transient == is_transient);
        size(uses.map(|used| (&used.memory, used.bytes)).collect::<BTreeMap<_, _>>().values().sum())
    };
    let barriers = passes.iter().filter(|pass| pass.uses.iter().any(|used| used.barrier.is_some())).count();
    format!(
        "{} passes and {barriers} barriers, using {} that lasts, {} that is pooled and {} staged. The device holds {}.",
        passes.iter().filter(|pass| !pass.uses.is_empty()).count(),
        memory(false),
        memory(true),
        size(*staged_bytes as u64),
        size(*reserved_bytes),
    )
}

fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}

fn columns(passes: &[SketchedPass]) -> Vec<GraphColumn<'_>> {
    let mut columns: Vec<GraphColumn> = Vec::new();
    for (row, used) in passes.iter().enumerate().flat_map(|(row, pass)| pass.uses.iter().map(move |used| (row, used))) {
        let index = columns.iter().position(|column| column.name == used.resource).unwrap_or_else(|| {
            columns.push(GraphColumn {
                name: &used.resource,
                is_transient: used.is_transient,
                bytes: BTreeMap::new(),
                passes: Vec::new(),
            });
            columns.len() - 1
        });
        columns[index].bytes.insert(&used.memory, used.bytes);
        columns[index].passes.push(row);
    }
    columns
}

/// Passes run downward, and each resource is a column.
fn drawing(sketch: &Sketch) -> Markup {
    let columns = columns(&sketch.passes);
    let y = |row: usize| TOP + row * STEP;
    let (width, height) = ((LEFT + columns.len() * STEP + 130).max(900), y(sketch.passes.len()) + 10);
    html! {
        svg id="firn-graph" xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) font-family="sans-serif" font-size="12" {
            rect width="100%" height="100%" fill="white" {}
            text x="10" y="22" font-size="14" { (totals(sketch)) }
            text x="10" y="44" {
                tspan fill=(WRITTEN) { "■ written " } tspan fill=(READ) { " ● read " } tspan fill=(BARRIER) { " ▔ behind a barrier " }
                tspan fill="#2c8a4b" { " ▮ pooled, while it is lent " } "· Point at a mark for more."
            }
            @for (row, pass) in sketch.passes.iter().enumerate() {
                rect y=(y(row)) width="100%" height=(STEP) fill=(["#f2f4f7", "white"][row % 2]) {}
                text x="10" y=(y(row) + 13) { (pass.name) }
                text x=(LEFT - 10) y=(y(row) + 13) text-anchor="end" fill="#667" { @if pass.uses.is_empty() { "culled" } @else { (pass.work) } }
            }
            @for (x, column) in (LEFT..).step_by(STEP).zip(&columns) {
                @let (first, last) = (column.passes[0], column.passes[column.passes.len() - 1]);
                text transform=(format!("translate({} {}) rotate(-60)", x + 12, TOP - 6)) {
                    (column.name) @if column.bytes.len() > 1 { " ×" (column.bytes.len()) }
                    tspan fill="#667" { " " (size(column.bytes.values().sum())) }
                }
                rect x=(x + 8) y=(TOP) width="1" height=(y(last) - TOP + 8) fill="#ccd" {}
                @if column.is_transient { rect x=(x + 2) y=(y(first)) width="13" height=(y(last + 1) - y(first)) fill="#bfe6cb" {} }
                @for (row, pass) in sketch.passes.iter().enumerate() {
                    @for used in pass.uses.iter().filter(|used| used.resource == column.name) { (mark(used, x, y(row))) }
                }
            }
        }
    }
}

fn mark(used: &SketchedUse, x: usize, y: usize) -> Markup {
    html! {
        g {
            title { (used.resource) ": " (used.barrier.as_deref().unwrap_or("no barrier")) }
            rect x=(x + 4) y=(y + 5) width="9" height="9" rx=(if used.writes { 0 } else { 5 }) fill=(if used.writes { WRITTEN } else { READ }) {}
            @if used.barrier.is_some() { rect x=(x + 1) y=(y + 1) width="15" height="2" fill=(BARRIER) {} }
        }
    }
}
