//! `firn sim`: a scene file played through the engine. `docs/sim.md` describes the file.

mod chart;
mod limits;
mod object;
mod path;
mod record;
mod replay;
mod scene;
mod step;
mod weather;
mod world;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use firn_engine::graph::GpuSettings;

use scene::Scene;
use world::World;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene, in TOML
    scene: PathBuf,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { scene: file, out }: &Arguments, gpu: &GpuSettings) -> Result<()> {
    let in_file = || file.display().to_string();
    let scene = Scene::read(file)?;
    fs::create_dir_all(out).with_context(|| out.display().to_string())?;
    let mut world = World::new(&scene, gpu, out).with_context(in_file)?;
    for (place, step) in &scene.steps {
        world.play(step).with_context(|| place.clone()).with_context(in_file)?;
    }
    println!("{}", world.write_report()?.display());
    Ok(())
}
