//! Long runs, which must end in the memory that they began with. `tools/test --long` runs them whole.

use std::fs;

use firn_engine::bodies::Footsteps;
use firn_engine::weather::{Sun, Weather};
use glam::{UVec2, Vec2, vec2};

use crate::desktop::Desktop;
use crate::game::fiefdom;
use crate::rig::{Field, cases, edge, lying, solid};

#[test]
fn a_year_of_weather_with_walking_and_driving_keeps_its_ledger_and_its_memory() {
    let days = cases(19).min(365);
    let mut field = Field::new(&lying([6.4, 4.8], 0.1, 0.0), vec![solid([4.5, 0.0, 3.0], [5.5, 2.0, 4.0])]);
    let (mut dice, mut feet, mut memory, mut deepest_m) =
        (fastrand::Rng::with_seed(1), Footsteps::new(Vec2::ONE), Vec::new(), 0.0f32);
    for (day, hour) in (0..days).flat_map(|day| (0..24).step_by(3).map(move |hour| (day, f64::from(hour)))) {
        let season_c = -12.0 * (day as f32 / days as f32 * std::f32::consts::TAU).cos() + 3.0;
        let mut weather = Weather::new(season_c + dice.f32() * 8.0 - 4.0, (dice.f32() * 6.0 - 4.0).max(0.0));
        (weather.wind, weather.sun) = (
            Vec2::from_angle((day / 3) as f32) * dice.f32() * 9.0,
            Sun::new(hour * 15.0, 30.0 - (hour - 12.0).abs() * 6.0),
        );
        feet.walk_to(&mut field.snow, vec2(dice.f32() * 4.0, dice.f32() * 3.0), dice.bool()).unwrap();
        let z = 1.0 + dice.f32();
        [-0.7, 0.7]
            .into_iter()
            .for_each(|side| field.snow.tyre(vec2(0.0, z + side), vec2(6.4, z + side), 0.25).unwrap());
        field.snow.underbody(edge(0.5, 0.2, z, 1.2), edge(6.0, 0.2, z, 1.2)).unwrap();
        field.snow.weather(&weather, 3.0 * 3600.0).unwrap();
        field.tick();
        if hour == 21.0 {
            deepest_m = field.settled().iter().map(|cell| cell.1).fold(deepest_m, f32::max);
            memory.push(field.frame.memory_bytes());
        }
    }
    let ledger = field.snow.ledger();
    assert!(deepest_m > 0.1 && ledger.melted_kg > 100.0 && ledger.lying_kg > 0.0, "{ledger:?}");
    assert!(memory[days / 2..].iter().max() <= memory[..days / 2].iter().max(), "{memory:?}");
}

#[test]
fn resizing_the_window_again_and_again_takes_no_more_memory() {
    let (resizes, mut dice) = (if cases(1) > 1 { 1000 } else { 16 }, fastrand::Rng::with_seed(2));
    let mut desktop = Desktop::play(&mut fiefdom("--size 96x54 --autosave 0"));
    let mut resident_mb = Vec::new();
    for _ in 0..resizes {
        let size = UVec2::new(dice.u32(40..120), dice.u32(30..70));
        desktop.xdotool(&format!("windowsize WINDOW {} {}", size.x, size.y));
        desktop.shown_at(size);
        let pages = fs::read_to_string(format!("/proc/{}/statm", desktop.game_id())).unwrap();
        resident_mb.push(pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() / 256);
    }
    desktop.quit();
    println!("Resident MB: {:?}", resident_mb.iter().step_by(resizes / 8).collect::<Vec<_>>());
    assert!(resident_mb[resizes - 1] < resident_mb[resizes / 2] + 64, "{resident_mb:?}");
}
