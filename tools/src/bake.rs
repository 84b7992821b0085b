//! `firn bake`: an OpenStreetMap file as city chunks with their caps.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use firn_city::City;
use firn_city::osm::{Map, MapReport, MappedBuilding};
use firn_engine::files::{self, Output, check_outputs};
use firn_engine::jobs::Jobs;
use firn_engine::world;
use indicatif::ProgressBar;
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct BakeArguments {
    /// OpenStreetMap XML or PBF
    map: PathBuf,
    /// The folder for the chunks and the report. `fiefdom --map MAP --data DIR` uses it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(BakeArguments { map, out }: &BakeArguments) -> Result<()> {
    let path = out.join("report.json");
    check_outputs(&[Output { path: &path, kind: "the report of a bake", signature: b"{\n  \"buildings\":" }], &[map])?;
    let Map { plan, report } = Map::read(map)?;
    report.warn();
    let city = City::new(plan);
    let chunks = city.chunks();
    let cache = city.cache_in(out);
    fs::create_dir_all(&cache).with_context(|| cache.display().to_string())?;
    let progress = ProgressBar::new(chunks.len() as u64);
    let baked =
        Jobs::default().map(chunks.len(), |index| world::bake(&city, chunks[index], &cache).map(|()| progress.inc(1)));
    progress.finish_and_clear();
    baked.into_iter().collect::<Result<(), _>>()?;

    files::write(&path, format!("{:#}\n", described(&report, chunks.len())).as_bytes())?;
    println!("{}", path.display());
    Ok(())
}

fn described(
    MapReport { buildings, streets, lamps, trees, skipped, warnings, .. }: &MapReport,
    chunks: usize,
) -> Value {
    let rounded = |value: f64| (value * 100.0).round() / 100.0;
    let building = |MappedBuilding { id, height_m, roof_m2, .. }: &MappedBuilding| json!({ "id": id, "height_m": rounded((*height_m).into()), "roof_m2": rounded(*roof_m2) });
    let buildings: Vec<_> = buildings.iter().map(building).collect();
    json!({ "buildings": buildings, "streets": streets, "lamps": lamps, "trees": trees, "chunks": chunks, "skipped": skipped, "warnings": warnings })
}
