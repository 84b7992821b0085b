//! `firn`: scripted scenes, baking, profiling, benchmarks, the Quest build and the event board.
#![forbid(unsafe_code)]

mod apk;
mod bake;
mod bench;
mod board;
mod install;
mod passes {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}
mod private;
mod profile;
mod programs;
mod shaders;
mod sim;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Parser, Subcommand};
use firn_engine::graph::GpuSettings;

/// It is Fiefdom's, so that `firn profile` times the city as it is played.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tools for the Firn snow engine
#[derive(Parser)]
#[command(name = "firn", version)]
struct FirnArguments {
    #[command(subcommand)]
    command: Command,
    /// The Vulkan device, by index or part of its name [default: FIRN_GPU, or the best]
    #[arg(long, global = true, value_name = "NAME")]
    gpu: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scripted scene, and write its maps, pictures and mass ledger
    Sim(sim::SimArguments),
    /// Play a scene, and open its records in a window
    View(sim::ViewArguments),
    /// Bake an OpenStreetMap file into city chunks, and report what was built
    Bake(bake::BakeArguments),
    /// Time strokes, weather and cover, with every cost counted
    Bench(bench::BenchArguments),
    /// Play a scene with no window, and say what its frames cost
    Profile(profile::scene::SceneArguments),
    /// Say what a capture's frames cost, and what was to blame for the worst. It also opens a device report
    Report(profile::ProfileArguments),
    /// Say whether one capture is slower than another
    Compare(profile::compare::CompareArguments),
    /// Draw the passes, barriers and memory of a scene's last frame
    Graph(profile::graph::GraphArguments),
    /// List the shaders that a headset runs, or what this GPU's compiler makes of them
    Shaders(shaders::ShadersArguments),
    /// Build Ho-Ho Hunt for a Quest. Run it inside a checkout of Firn
    Apk(apk::ApkArguments),
    /// Put Ho-Ho Hunt on a Quest, with a brand and a board, and check that it plays. It needs only adb
    Install(install::InstallArguments),
    /// Serve an event's leaderboard, with a page for the TV and one for the operator
    Board(board::BoardArguments),
}

fn main() -> ExitCode {
    let arguments = FirnArguments::parse();
    tracing_subscriber::fmt().with_writer(std::io::stderr).without_time().with_target(false).init();
    // A server must outlive a client that hangs up. Anything else ends quietly when its reader does.
    if !matches!(arguments.command, Command::Board(_)) {
        sigpipe::reset();
    }
    let mut gpu = GpuSettings::default();
    gpu.device = arguments.gpu.or(gpu.device);
    run(arguments.command, &gpu).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(command: Command, gpu: &GpuSettings) -> anyhow::Result<ExitCode> {
    match command {
        Command::Sim(arguments) => sim::run(&arguments, gpu)?,
        Command::View(arguments) => return sim::view(arguments, gpu),
        Command::Bake(arguments) => bake::run(&arguments)?,
        Command::Bench(arguments) => bench::run(&arguments, gpu)?,
        Command::Profile(arguments) => return profile::scene::run(arguments, gpu.device.clone()),
        Command::Report(arguments) => return profile::open(&arguments, gpu.device.clone()),
        Command::Compare(arguments) => return profile::compare::run(&arguments),
        Command::Graph(arguments) => return profile::graph::run(arguments, gpu.device.clone()),
        Command::Shaders(arguments) => shaders::run(&arguments, gpu)?,
        Command::Apk(arguments) => apk::run(&arguments)?,
        Command::Install(arguments) => return install::run(&arguments),
        Command::Board(arguments) => board::run(arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns a data folder beside the games' own.
fn data_folder(name: &str) -> anyhow::Result<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "firn").context("there is no home folder to keep data in")?;
    Ok(folders.data_dir().join(name))
}
