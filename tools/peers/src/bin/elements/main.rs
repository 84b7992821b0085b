//! GPU time beside bevy_elements, with both sides on one device and taking turns.

mod firn;
mod peer;

use std::process::Command;

use anyhow::Result;
use bevy_elements::ElementsQuality;
use firn::Firn;
use firn_engine::glam::{Vec2, Vec3, vec3};
use firn_peers::{WARM_UP_ROUNDS, median, print_heading, print_row};
use peer::Peer;

const ROUNDS: usize = 41;
const WHEELS: usize = 16;
const TYRE_M: f32 = 0.25;
const TRACK_CELLS: u32 = 1024;
const TRACK_CELL_M: f32 = 0.05;
const FIELD_CELLS: u32 = 2048;
const FIELD_CELL_M: f32 = 0.1;
const BOX_HALF_M: Vec3 = vec3(1.5, 0.1, 1.5);

fn main() -> Result<()> {
    let cells = FIELD_CELLS;
    let mut firn = Firn::open(cells)?;
    let mut tracked = Peer::open(ElementsQuality::High, 512)?;
    let mut field = Peer::open(ElementsQuality::Ultra, cells)?;
    let mut rounds = Vec::new();
    for round in 0..WARM_UP_ROUNDS + ROUNDS {
        let ours = firn.round(round)?;
        firn.raise_clock()?;
        let [trails, ..] = tracked.round(round)?;
        firn.raise_clock()?;
        let [_, weather, shelter] = field.round(round)?;
        rounds.push((ours, [trails, weather, shelter]));
    }
    let clock = Command::new("nvidia-smi").args(["--query-gpu=clocks.gr", "--format=csv,noheader"]).output();
    let clock = clock.map_or("an unknown clock".into(), |said| String::from_utf8_lossy(&said.stdout).trim().to_owned());
    firn.check()?;
    print_heading(&format!("{}, at {clock}", firn.device()));
    let rows = [
        ("Tracks of 16 wheels, 1024² at 5 cm".to_owned(), 0),
        (format!("A weather step with wetness and the drawn surface, {cells}²"), 1),
        ("The cover after one of 256 boxes moves (Firn: CPU)".into(), 2),
        ("The cover under all 256 boxes afresh (Firn: CPU)".into(), 2),
    ];
    let timed = &rounds[WARM_UP_ROUNDS..];
    for (ours, (work, theirs)) in rows.into_iter().enumerate() {
        print_row(
            &work,
            median(timed.iter().map(|round| round.0[ours]).collect()),
            median(timed.iter().map(|round| round.1[theirs]).collect()),
        );
    }
    firn.print_passes();
    Ok(())
}

/// Returns where a wheel is. Each drives a circle of its own at 8 m/s, 60 rounds to the second. Both fields are centred
/// on the origin.
fn wheel(index: usize, round: usize) -> Vec2 {
    let radius_m = 5.0 + index as f32;
    Vec2::from_angle(index as f32 + round as f32 * 8.0 / 60.0 / radius_m) * radius_m
}

/// Roofs 3 m up, in a grid over the field. The first slides a little each round.
fn box_centre(index: usize, round: usize, cells: u32) -> Vec3 {
    let spot = (Vec2::new((index % 16) as f32, (index / 16) as f32) - 7.5) / 16.0 * cells as f32 * FIELD_CELL_M;
    vec3(spot.x + if index == 0 { round as f32 * 0.03 } else { 0.0 }, 3.0, spot.y)
}
