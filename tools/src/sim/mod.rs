//! `firn sim`: a scene file played through the engine. `docs/sim.md` describes the file.

mod chart;
mod export;
mod field;
mod film;
mod glb;
mod layout;
mod limits;
mod object;
mod orbit;
mod painter;
mod path;
mod record;
mod replay;
mod results;
mod scene;
mod shape;
mod shot;
mod start;
mod step;
mod view;
mod weather;
mod world;

use std::path::PathBuf;

use anyhow::{Context, Result};
use firn_engine::graph::GpuSettings;
use results::Results;
use scene::SimScene;
pub use view::{ViewArguments, view};
use world::Simulation;

#[derive(clap::Args)]
pub struct SimArguments {
    /// The scene, in TOML
    scene: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write no PNG, and build no renderer
    #[arg(long)]
    no_pictures: bool,
}

pub fn run(SimArguments { scene: file, out, no_pictures }: &SimArguments, gpu: &GpuSettings) -> Result<()> {
    let in_file = || file.display().to_string();
    let scene = SimScene::read(file)?;
    let results = Results::open(out, record::file_names(&scene, !no_pictures), scene.inputs.clone())?;
    let mut world = Simulation::new(&scene, gpu).with_context(in_file)?;
    world.record_to(results, !no_pictures).with_context(in_file)?;
    for step in &scene.steps {
        world.play(step).with_context(|| step.place.clone()).with_context(in_file)?;
    }
    println!("{}", world.write_report()?.display());
    Ok(())
}
