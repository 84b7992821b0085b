//! Baking what stands over the snow: all of it, and after one thing has moved.

use anyhow::{Result, ensure};
use firn_engine::geometry::{Model, Paint};
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::Weather;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::figures::{Costs, Section};
use super::{Bench, WARM_UP_ROUNDS};

const CELL_M: f32 = 0.1;
/// There is a roof in each square of this many cells.
const SPACING_CELLS: u32 = 128;
const HALF_SIZE_M: Vec3 = Vec3::new(1.5, 0.1, 1.5);
/// The first roof goes to and fro by this, which changes some of its cells every time.
const MOVE_M: Vec3 = Vec3::new(0.13, 0.0, 0.11);

pub fn run(bench: &mut Bench) -> Result<Section> {
    let Bench { cells, rounds, .. } = *bench;
    let across = cells.div_ceil(SPACING_CELLS);
    let spacing_m = cells as f32 * CELL_M / across as f32;
    let centre =
        |index: u32| ((UVec2::new(index % across, index / across).as_vec2() + 0.5) * spacing_m).extend(3.0).xzy();
    let settings = SnowSettings::new(Vec2::splat(cells as f32 * CELL_M), CELL_M);
    let mut snow =
        Snow::new(&mut bench.frame, &settings, (0..across * across).map(|index| roof(centre(index))).collect())?;
    // With a wind, there are lees to bake too.
    let mut weather = Weather::new(-5.0, 2.0);
    weather.wind = Vec2::X * 6.0;
    snow.weather(&weather, 300.0)?;
    bench.watch(&mut snow, CELL_M)?;

    let [mut moved, mut moving, mut afresh] = [(); 3].map(|()| Costs::default());
    for round in 0..WARM_UP_ROUNDS + rounds {
        for (costs, offset) in [(&mut moved, MOVE_M), (&mut moving, Vec3::ZERO)] {
            let fixture = roof(centre(0) + offset);
            costs.0.push(bench.time(&mut snow, |frame, snow| Ok(snow.replace_fixture(frame, 0, fixture)?))?);
        }
        bench.watch(&mut snow, CELL_M)?;
        snow.forget_cover();
        afresh.0.push(bench.time(&mut snow, |frame, snow| Ok(snow.bake_cover_afresh(frame)?))?);
        bench.end_round(round);
    }
    let share = snow.explain(centre(0).xz()).map(|spot| spot.share);
    ensure!(share == Some(0.0), "the snow under a roof has a share of {share:?}");

    let mut figures = vec![moving.all_in("cover_moving", "After one moves on, all in")];
    figures.extend(moving.parts("cover_moving"));
    figures.push(moved.all_in("cover_moved", "After it moves from rest, with its lees and shares, all in"));
    figures.push(afresh.all_in("cover_afresh", "Afresh, without lees and shares, all in"));
    figures.extend(afresh.parts("cover_afresh"));
    Ok(Section {
        title: format!("The cover under {} roofs on {cells}²; medians of {rounds} rounds", across * across),
        figures,
    })
}

fn roof(centre: Vec3) -> Fixture {
    let mut model = Model::default();
    model.add_box(centre - HALF_SIZE_M, centre + HALF_SIZE_M, Paint::hex(0));
    Fixture::new(&model, Role::Solid).bare()
}
