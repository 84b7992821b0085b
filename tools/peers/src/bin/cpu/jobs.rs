//! The same closures on Firn's pool and on rayon's, by turns.

use std::hint::black_box;
use std::sync::mpsc;

use anyhow::{Result, ensure};
use firn_city::City;
use firn_engine::glam::IVec2;
use firn_engine::jobs::{Job, Jobs, Priority};
use firn_engine::world::Land;
use firn_peers::{median, print_row, timed_ms};
use game_fiefdom::town;
use rayon::prelude::*;

const TASKS: usize = 100_000;
const CHUNKS_ACROSS: usize = 10;

pub fn compare(threads: usize) -> Result<()> {
    // A loop's caller works too in Firn, and only waits in rayon.
    let jobs = Jobs::new(threads - 1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let in_a_loop = |work: &str, rounds: usize, count: usize, body: &(dyn Fn(usize) -> u64 + Sync)| {
        let peer = || pool.install(|| (0..count).into_par_iter().map(body).collect());
        by_turns(&format!("{work}, {threads} threads"), rounds, || jobs.map(count, body), peer)
    };
    in_a_loop("100,000 small tasks in a loop, beside rayon", 201, TASKS, &small)?;

    let city = City::new(town::plan(0));
    in_a_loop("Baking the caps of 100 city chunks", 7, CHUNKS_ACROSS.pow(2), &|index| {
        let chunk =
            IVec2::new((index % CHUNKS_ACROSS) as i32, (index / CHUNKS_ACROSS) as i32) - CHUNKS_ACROSS as i32 / 2;
        city.build(chunk).fixtures.iter().map(|fixture| fixture.to_bytes().map_or(0, |bytes| bytes.len() as u64)).sum()
    })?;

    let jobs = Jobs::new(threads);
    let spawned = || {
        let all: Vec<Job<u64>> = (0..TASKS).map(|index| jobs.spawn(Priority::Frame, move || small(index))).collect();
        all.into_iter().flat_map(Job::wait).collect()
    };
    // rayon's tasks have no handle, so their results come back through a channel.
    let peer = || {
        let (sender, receiver) = mpsc::channel();
        for (index, sender) in (0..TASKS).map(|index| (index, sender.clone())) {
            pool.spawn(move || _ = sender.send((index, small(index))));
        }
        let mut results = vec![0; TASKS];
        for (index, result) in receiver.iter().take(TASKS) {
            results[index] = result;
        }
        results
    };
    by_turns(&format!("100,000 small tasks spawned one by one, {threads} threads"), 21, spawned, peer)
}

/// Works for about a third of a microsecond.
fn small(index: usize) -> u64 {
    (0..black_box(200)).fold(index as u64, |state, _| (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) + 1)
}

fn by_turns(work: &str, rounds: usize, firn: impl Fn() -> Vec<u64>, peer: impl Fn() -> Vec<u64>) -> Result<()> {
    let [mut firn_ms, mut peer_ms] = [const { Vec::new() }; 2];
    // Each side's workers must have stopped spinning before the other's start.
    let rest = || std::thread::sleep(std::time::Duration::from_millis(3));
    for _ in 0..rounds {
        let ours = (rest(), timed_ms(&mut firn_ms, &firn)).1;
        ensure!(ours == (rest(), timed_ms(&mut peer_ms, &peer)).1, "{work}: the results differ");
    }
    print_row(work, median(firn_ms), median(peer_ms));
    Ok(())
}
