//! What both benchmarks share.

use std::time::Instant;

use firn_engine::graph::{Buffer, Dispatch, Frame};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// These rounds are untimed, while clocks rise and pools fill.
pub const WARM_UP_ROUNDS: usize = 8;

/// Passes that each add one to what the last wrote. After an even number, the sum is in the first buffer.
pub fn chain(frame: &mut Frame, [even, odd]: &mut [Buffer<u32>; 2], passes: usize) {
    for index in 0..passes {
        let (from, to) = if index % 2 == 0 { (&*even, &mut *odd) } else { (&*odd, &mut *even) };
        frame.compute(Dispatch::groups(from.len() / 64), AddOne { from, to });
    }
}

pub fn timed_ms<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    times.push(began.elapsed().as_secs_f64() * 1e3);
    result
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn print_heading(device: &str) {
    println!("Device: {device}\n\n{:<64}{:>10}{:>10}  Firn is", "Median ms", "Firn", "Peer");
}

pub fn print_row(work: &str, firn_ms: f64, peer_ms: f64) {
    println!("{work:<64}{firn_ms:>10.4}{peer_ms:>10.4}  {:.2}× as fast", peer_ms / firn_ms);
}

pub fn print_part(part: &str, firn_ms: f64) {
    println!("{part:<64}{firn_ms:>10.4}");
}
