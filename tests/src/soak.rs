//! Long runs, which must end in the memory that they began with. `tools/test --long` runs them whole.

use std::process::Command;
use std::{env, fs, thread};

use firn_engine::bodies::Footsteps;
use firn_engine::render::pixel::Overlay;
use firn_engine::weather::{Sun, Weather};
use game_fiefdom::life::Orders;
use game_fiefdom::presets::Preset;
use glam::{UVec2, Vec2, vec2};

use crate::city::{Sandbox, TICK};
use crate::desktop::Desktop;
use crate::game::fiefdom;
use crate::rig::{Field, cases, edge, lying, solid, succeeds};
use crate::world::chunk_depths;

/// It leaves out mapped files, and so a card's staging blocks.
fn resident_mb_of(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let lines = status.lines().filter(|line| line.starts_with("RssAnon:") || line.starts_with("RssShmem:"));
    lines.map(|line| line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()).sum::<u64>() / 1024
}

/// Returns the pages of machine code that this process has made as it ran, which are software Vulkan's shaders.
fn compiled_pages() -> u64 {
    let pages = |mapping: &str| {
        let [range, "r-xp", _, _, _] = mapping.split_whitespace().collect::<Vec<_>>()[..] else { return 0 };
        let (start, end) = range.split_once('-').unwrap();
        let address = |hex| u64::from_str_radix(hex, 16).unwrap();
        (address(end) - address(start)) / 4096
    };
    fs::read_to_string("/proc/self/maps").unwrap().lines().map(pages).sum()
}

/// Under a plain `cargo test`, other tests share the resident memory, so this runs the caller in a process of its own.
/// That has one heap, since glibc would keep freed memory in a heap for each worker, and so more on more cores.
fn has_passed_apart() -> bool {
    if env::var_os("MALLOC_ARENA_MAX").is_some() && env::args().any(|argument| argument == "--exact") {
        return false;
    }
    let mut again = Command::new(env::current_exe().unwrap());
    again.env("MALLOC_ARENA_MAX", "1");
    let said = succeeds(again.args(["--nocapture", "--exact"]).args(thread::current().name())).0;
    print!("{said}");
    assert!(said.contains("ok. 1 passed"));
    true
}

#[test]
fn the_city_lives_through_its_year_with_exact_ledgers_in_the_same_memory() {
    if has_passed_apart() {
        return;
    }
    let is_whole = cases(1) > 1;
    let (outings, hours_apart, reach_m, away_every) = if is_whole { (120, 24, 50.0, 20) } else { (8, 1, 18.0, 2) };
    let mut sandbox = Sandbox::within(Preset::Dusk, reach_m);
    let mut memory_mb = Vec::new();
    let mut depths_m = Vec::new();
    let mut home = vec2(12.5, -1.6);
    let mut drives = 0;
    let door = Orders { door: true, ..Orders::default() };
    sandbox.game.sky.held = None;
    for outing in 0..outings {
        for _ in 0..hours_apart {
            sandbox.game.sky.pass(&mut sandbox.game.world, 3600.0).unwrap();
            sandbox.play(Orders::default(), 4.0 * TICK);
        }
        let is_away = outing % away_every == 1;
        sandbox.travel(if is_away { home + vec2(300.0, 0.0) } else { home }, Vec2::NEG_Y);
        sandbox.play(door, TICK);
        sandbox.play(Orders { drive: Vec2::Y * [1.0, -1.0][drives % 2], ..Orders::default() }, 0.5);
        drives += usize::from(sandbox.game.life.player.car().is_some());
        // The door opens only once the car has all but stopped.
        for _ in 0..600 {
            if sandbox.game.life.player.car().is_some() {
                sandbox.play(door, TICK);
            }
        }
        if !is_away {
            home = sandbox.game.life.player.spot();
        }
        sandbox.play(Orders { walk: Vec2::X, ..Orders::default() }, 0.5);
        sandbox.settle();
        sandbox.picture();
        let world = &sandbox.game.world;
        let spot = sandbox.game.life.player.spot();
        assert!(world.snow.ledger().balanced, "outing {outing}: {:?}", world.snow.ledger());
        let depths = chunk_depths(world, spot);
        depths_m.push(depths.iter().sum::<f32>() / depths.len() as f32);
        let [held_mb, used_mb] =
            [sandbox.frame.memory_bytes(), sandbox.frame.used_memory_bytes()].map(|bytes| bytes >> 20);
        memory_mb.push([held_mb, used_mb, resident_mb_of(std::process::id())]);
        println!(
            "{outing}: {drives} drives, {:.3} m, held, used and resident MB {:?}",
            depths_m[outing], memory_mb[outing]
        );
    }
    assert!(drives >= outings / 2);
    assert!(depths_m.iter().any(|&depth_m| depth_m > 0.05));
    assert!(!is_whole || depths_m.iter().any(|&depth_m| depth_m < 0.001));
    // One small buffer can keep a whole block that a trip has added, which is 64 MB on a discrete card.
    let block_mb = if sandbox.frame.gpu().software { 0 } else { 64 };
    for (kind, slack_mb) in [block_mb, 0, 0].into_iter().enumerate() {
        let series: Vec<_> = memory_mb.iter().map(|all| all[kind]).collect();
        let (earlier, later) = series.split_at(outings / 2);
        // Spare buffers and half-used blocks come and go after a trip, whereas a leak raises the least that is held.
        let floor = |half: &[u64]| *half[half.len() * 2 / 3..].iter().min().unwrap();
        // One chunk takes 6 MB, and each half of the run loads a dozen or more.
        assert!(floor(later) <= floor(earlier) + 24 + slack_mb, "{memory_mb:?}");
        // A burst may leave 64 MB of idle staging, and a spare snapshot of 32 MB.
        let peak = |half: &[u64]| *half.iter().max().unwrap();
        assert!(peak(later) <= peak(earlier) + 96, "{memory_mb:?}");
    }
}

/// Mesa 22.3 compiles some shaders again at each use, and frees none: see `docs/shaders.md`.
#[test]
fn walking_through_the_city_compiles_no_shader_again_and_takes_no_more_memory() {
    const FRAMES: u64 = 16;
    if has_passed_apart() {
        return;
    }
    for is_full in [false, true] {
        let mut sandbox = Sandbox::at_precision(is_full, Preset::Blizzard, 6.0);
        sandbox.frame.use_offscreen(UVec2::new(96, 54), 1).unwrap();
        for (hour, overlay) in [(23.0, None), (12.0, None), (12.0, Some(Overlay::Depth))] {
            sandbox.game.sky.set_hour(hour);
            sandbox.game.panel.overlay = overlay;
            let [(warm_pages, warm_mb), (later_pages, later_mb)] = [Vec2::X, Vec2::NEG_X].map(|walk| {
                for _ in 0..FRAMES {
                    sandbox.play(Orders { walk, ..Orders::default() }, 3.0 * TICK);
                    sandbox.picture();
                }
                (compiled_pages(), resident_mb_of(std::process::id()))
            });
            let case = format!("at {hour} h with {overlay:?}, and full precision {is_full}");
            // Each copy of a shader takes at least a page.
            assert!(later_pages < warm_pages + FRAMES / 2, "{warm_pages} pages, then {later_pages} {case}");
            assert!(later_mb < warm_mb + 8, "{warm_mb} MB, then {later_mb} MB {case}");
        }
    }
}

#[test]
fn a_year_of_weather_with_walking_and_driving_keeps_its_ledger_and_its_memory() {
    let days = cases(19).min(365);
    let mut field = Field::new(&lying([6.4, 4.8], 0.1, 0.0), vec![solid([4.5, 0.0, 3.0], [5.5, 2.0, 4.0])]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut feet = Footsteps::new(Vec2::ONE);
    let mut memory = Vec::new();
    let mut deepest_m = 0.0f32;
    for (day, hour) in (0..days).flat_map(|day| (0..24).step_by(3).map(move |hour| (day, f64::from(hour)))) {
        let season_c = -12.0 * (day as f32 / days as f32 * std::f32::consts::TAU).cos() + 3.0;
        let mut weather = Weather::new(season_c + rng.f32() * 8.0 - 4.0, (rng.f32() * 6.0 - 4.0).max(0.0));
        weather.wind = Vec2::from_angle((day / 3) as f32) * rng.f32() * 9.0;
        weather.sun = Sun::new(hour * 15.0, 30.0 - (hour - 12.0).abs() * 6.0);
        feet.walk_to(&mut field.snow, vec2(rng.f32() * 4.0, rng.f32() * 3.0), rng.bool()).unwrap();
        let z = 1.0 + rng.f32();
        for side in [-0.7, 0.7] {
            field.snow.tyre(vec2(0.0, z + side), vec2(6.4, z + side), 0.25).unwrap();
        }
        field.snow.underbody(edge(0.5, 0.2, z, 1.2), edge(6.0, 0.2, z, 1.2)).unwrap();
        field.snow.weather(&weather, 3.0 * 3600.0).unwrap();
        field.tick();
        if hour == 21.0 {
            deepest_m = field.settled().iter().map(|cell| cell.1).fold(deepest_m, f32::max);
            memory.push(field.frame.memory_bytes());
        }
    }
    let ledger = field.snow.ledger();
    assert!(deepest_m > 0.1, "{ledger:?}");
    assert!(ledger.melted_kg > 100.0, "{ledger:?}");
    assert!(ledger.lying_kg > 0.0, "{ledger:?}");
    assert!(memory[days / 2..].iter().max() <= memory[..days / 2].iter().max(), "{memory:?}");
}

/// A leak grows at every resize. The chunks, pipelines and buffers that a new game is still loading come to an end, at
/// a time that depends on the machine, so it resizes until it has seen a level stretch.
#[test]
fn resizing_the_window_again_and_again_takes_no_more_memory() {
    // Either way, leaking one picture at each resize would take 14 MB or more over a stretch.
    let (stretch, smallest) = if cases(1) > 1 { (500, UVec2::new(100, 60)) } else { (6, UVec2::new(1000, 600)) };
    let mut rng = fastrand::Rng::with_seed(2);
    let mut game = fiefdom("--size 96x54 --autosave 0 --reach 1");
    // Left to choose, glibc holds on to a varying number of freed pictures, which would pass for a leak.
    game.env("MALLOC_MMAP_THRESHOLD_", "131072");
    // When it follows submits, Debian 12's validation layer itself keeps more at every present.
    game.env_remove("VK_LAYER_ENABLES");
    let mut desktop = Desktop::play(&mut game);
    let mut resident_mb = Vec::new();
    // A size that has just been left may still be in memory.
    let is_level = |resident_mb: &[u64]| {
        let settled_mb = |end: usize| *resident_mb[end - 3..end].iter().min().unwrap();
        let end = resident_mb.len();
        end >= stretch * 2 && settled_mb(end) < settled_mb(end - stretch) + 8
    };
    while !is_level(&resident_mb) {
        assert!(resident_mb.len() < stretch * 2 + 60, "{resident_mb:?}");
        let size = smallest + UVec2::new(rng.u32(..40), rng.u32(..20));
        desktop.xdotool(&format!("windowsize WINDOW {} {}", size.x, size.y));
        desktop.shown_at(size);
        resident_mb.push(resident_mb_of(desktop.game_id()));
    }
    desktop.quit();
    println!("Resident MB: {:?}", resident_mb.iter().step_by(stretch / 6).collect::<Vec<_>>());
}
