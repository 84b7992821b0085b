//! Firn with every cost counted, beside the GPU time alone of bevy_elements. Both take turns on one device.

mod firn;
mod peer;
#[path = "../../../../src/bench/stopwatch.rs"]
mod stopwatch;

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use bevy_elements::ElementsQuality;
use firn::Firn;
use firn_engine::glam::{Vec2, Vec3, vec3};
use firn_peers::{WARM_UP_ROUNDS, median, print_heading, print_part, print_row};
use peer::Peer;
use stopwatch::Cost;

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
        ("The cover after one of 256 boxes moves on".into(), 2),
        ("The same from rest, with its lees and shares".into(), 2),
        ("The cover under all 256 boxes afresh".into(), 2),
    ];
    let timed = &rounds[WARM_UP_ROUNDS..];
    for (ours, (work, theirs)) in rows.into_iter().enumerate() {
        let our_ms = |part: fn(Cost) -> Duration| {
            median(timed.iter().map(|round| part(round.0[ours]).as_secs_f64() * 1e3).collect())
        };
        let peer_ms = median(timed.iter().map(|round| round.1[theirs]).collect());
        print_row(&work, our_ms(Cost::all_in), peer_ms);
        print_row("  Its GPU passes alone", our_ms(|cost| cost.gpu), peer_ms);
        print_part("  Reading back", our_ms(|cost| cost.readback));
        print_part("  The frame thread", our_ms(|cost| cost.cpu));
    }
    Ok(())
}

/// Returns where a wheel is. Each drives a circle of its own at 8 m/s, 60 rounds to the second. Both fields are centred
/// on the origin.
fn wheel(index: usize, round: usize) -> Vec2 {
    let radius_m = 5.0 + index as f32;
    Vec2::from_angle(index as f32 + round as f32 * 8.0 / 60.0 / radius_m) * radius_m
}

/// Roofs 3 m up, in a grid over the field. The first goes to and fro, by more than a cell each way.
fn box_centre(index: usize, round: usize, cells: u32) -> Vec3 {
    let spot = (Vec2::new((index % 16) as f32, (index / 16) as f32) - 7.5) / 16.0 * cells as f32 * FIELD_CELL_M;
    vec3(spot.x, 3.0, spot.y) + vec3(0.13, 0.0, 0.11) * f32::from(index == 0 && round % 2 == 1)
}
