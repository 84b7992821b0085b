//! A city from a seed: a grid of invented streets, whose middle junction is the origin.

use fastrand::Rng;
use glam::{IVec2, Vec2, vec2};

use super::blocks::{Block, BlockUse};
use super::{Plan, Street};

/// The range of distances between one street and the next, in whole metres, along x and z.
const SPACING_M: [std::ops::RangeInclusive<u32>; 2] = [58..=80, 48..=58];
const FIRST_WORDS: [&str; 12] =
    ["Alder", "Brindle", "Cinder", "Dove", "Ember", "Fallow", "Garnet", "Heron", "Juniper", "Kettle", "Linnet", "Marl"];
const ENDINGS: [[&str; 5]; 2] = [["gate", "wick", "ton", "side", "ham"], ["field", "brook", "mere", "wood", "ford"]];

/// What a game may choose about a generated city.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridLayout {
    /// The streets reach at least this far each way from the origin. It is kept from 1 m to 10 km.
    pub half_size_m: f32,
    /// The latitude and longitude of the origin.
    pub origin: [f64; 2],
    /// Blocks whose use is not left to chance. Block (0, 0) lies south-east of the origin.
    pub fixed_blocks: Vec<(IVec2, BlockUse)>,
    /// Corners of blocks that are sure to have a shop, in the block's own brick.
    pub shop_corners: Vec<Vec2>,
}

impl GridLayout {
    /// The distance from the middle of a street to either kerb.
    pub const HALF_WIDTH_M: f32 = 4.4;
    /// The distance from the middle of a street to the house fronts.
    pub const FRONTAGE_M: f32 = 7.5;
}

impl Default for GridLayout {
    /// Returns a city 1 km across, at 45° N on the prime meridian, with everything left to chance.
    fn default() -> Self {
        Self { half_size_m: 500.0, origin: [45.0, 0.0], fixed_blocks: Vec::new(), shop_corners: Vec::new() }
    }
}

impl Plan {
    /// Invents a grid of streets, with a junction at the origin, and names it `city-SEED`.
    /// The same seed and layout always give the same plan.
    pub fn generate(seed: u64, layout: &GridLayout) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut plan = Self {
            name: format!("city-{seed}"),
            fingerprint: seed,
            latitude: layout.origin[0],
            longitude: layout.origin[1],
            start: Vec2::splat(GridLayout::HALF_WIDTH_M.midpoint(GridLayout::FRONTAGE_M)),
            ..Self::default()
        };
        let half_size_m = if layout.half_size_m > 1.0 { layout.half_size_m.min(10_000.0) } else { 1.0 };
        let [xs, zs] = SPACING_M.map(|spacing| lines(&mut rng, spacing, half_size_m));
        let middle = IVec2::from([&xs, &zs].map(|lines| lines.partition_point(|&line| line < 0.0) as i32));
        plan.bounds = [
            vec2(xs[0], zs[0]) - GridLayout::FRONTAGE_M,
            vec2(xs[xs.len() - 1], zs[zs.len() - 1]) + GridLayout::FRONTAGE_M,
        ];
        for (&z, &x) in zs.iter().flat_map(|z| xs.iter().map(move |x| (z, x))) {
            plan.add_junction(vec2(x, z));
        }
        for (axis, counts) in [[xs.len(), zs.len()], [zs.len(), xs.len()]].into_iter().enumerate() {
            for line in 0..counts[0] {
                let word = FIRST_WORDS[(line + seed as usize % 12) % FIRST_WORDS.len()];
                let name =
                    format!("{word}{} {}", ENDINGS[axis][line / FIRST_WORDS.len() % 5], ["Street", "Row"][axis]).into();
                let is_main = (line as i32 - middle[axis]).rem_euclid(4) == 0;
                let street = Street {
                    name,
                    ends: [0; 2],
                    half_width_m: GridLayout::HALF_WIDTH_M,
                    traffic: if is_main { 0.8 } else { 0.1 + rng.f32() * 0.4 },
                };
                let junction = |index: usize| if axis == 0 { index * xs.len() + line } else { line * xs.len() + index };
                for index in 1..counts[1] {
                    plan.add_street(Street { ends: [junction(index - 1), junction(index)], ..street.clone() });
                }
            }
        }
        for (row, column) in (1..zs.len()).flat_map(|row| (1..xs.len()).map(move |column| (row, column))) {
            let place = IVec2::new(column as i32, row as i32) - middle - 1;
            let (min, max) = (
                vec2(xs[column - 1], zs[row - 1]) + GridLayout::FRONTAGE_M,
                vec2(xs[column], zs[row]) - GridLayout::FRONTAGE_M,
            );
            // Any two blocks that touch, even at a corner, are given different bricks.
            let style = (place.x + 2 * place.y + 3 + (seed % 5) as i32).rem_euclid(5) as usize;
            let mut block =
                Block { min, max, style, rng: rng.fork(), shop_corners: &layout.shop_corners, plan: &mut plan };
            // The draw is made for a fixed block too, so that fixing one changes no other.
            let drawn = random_use(place, &mut rng);
            block.fill(
                layout.fixed_blocks.iter().find(|(fixed, _)| *fixed == place).map_or(drawn, |&(_, used_for)| used_for),
            );
        }
        for junction in 0..plan.junctions.len() {
            let streets = &plan.junctions[junction].streets;
            plan.junctions[junction].has_signal =
                streets.len() > 2 && streets.iter().any(|&street| plan.streets[street].traffic > 0.45);
        }
        plan.furnish(&mut rng, true);
        plan
    }
}

/// Returns where the streets that cross one axis lie, in order. One is at 0.
fn lines(rng: &mut Rng, spacing_m: std::ops::RangeInclusive<u32>, half_size_m: f32) -> Vec<f32> {
    let mut lines = vec![0.0f32];
    for way in [-1.0, 1.0] {
        let mut reach_m = 0.0f32;
        while reach_m < half_size_m {
            reach_m += rng.u32(spacing_m.clone()) as f32;
            lines.push(reach_m * way);
        }
    }
    lines.sort_by(f32::total_cmp);
    lines
}

fn random_use(place: IVec2, rng: &mut Rng) -> BlockUse {
    let percentile = rng.u32(..100);
    // Squares and landmarks keep to one colour of a chequerboard, so no two are neighbours.
    let may_be_special = (place.x + place.y) % 2 == 0 && place.abs().max_element() > 1;
    match percentile {
        0..12 if may_be_special => BlockUse::Square,
        12..17 if may_be_special => BlockUse::Landmark,
        _ => [
            BlockUse::Terraces,
            BlockUse::Terraces,
            BlockUse::Terraces,
            BlockUse::Parade,
            BlockUse::Cottages,
            BlockUse::Yard,
        ][percentile as usize % 6],
    }
}
