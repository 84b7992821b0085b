//! A city from a seed: a grid of invented streets, whose middle junction is the origin.

use fastrand::Rng;
use glam::{IVec2, Vec2, vec2};

use super::blocks::{Block, Use};
use super::{Make, Parked, Plan, Prop, Street, Thing};
use crate::tuning::{LATITUDE, LONGITUDE};

/// The streets reach at least this far each way from the origin.
const HALF_SIZE_M: f32 = 1010.0;
const HALF_WIDTH_M: f32 = 4.4;
/// From the middle of a street to the house fronts, so the fronts are 15 m apart.
const FRONTAGE_M: f32 = 7.5;
/// Between one street and the next, in whole metres, along x and z.
const SPACING_M: [std::ops::RangeInclusive<u32>; 2] = [58..=80, 48..=58];
const FIRST_WORDS: [&str; 12] =
    ["Alder", "Brindle", "Cinder", "Dove", "Ember", "Fallow", "Garnet", "Heron", "Juniper", "Kettle", "Linnet", "Marl"];
const ENDINGS: [[&str; 5]; 2] = [["gate", "wick", "ton", "side", "ham"], ["field", "brook", "mere", "wood", "ford"]];

impl Plan {
    pub fn generate(seed: u64) -> Self {
        Self::enlarged(seed, 1)
    }

    /// With this many times the usual area.
    pub fn enlarged(seed: u64, area: u32) -> Self {
        let (mut dice, name) =
            (Rng::with_seed(seed), if area == 1 { format!("city-{seed}") } else { format!("city-{seed}x{area}") });
        let mut plan = Self {
            file_name_v1: name.clone(),
            name,
            fingerprint: seed,
            latitude: LATITUDE,
            longitude: LONGITUDE,
            start: vec2(-8.4, -5.2),
            ..Self::default()
        };
        let [xs, zs] = SPACING_M.map(|spacing| lines(&mut dice, spacing, HALF_SIZE_M * (area as f32).sqrt()));
        let middle = IVec2::from([&xs, &zs].map(|lines| lines.partition_point(|&line| line < 0.0) as i32));
        plan.bounds = [vec2(xs[0], zs[0]) - FRONTAGE_M, vec2(xs[xs.len() - 1], zs[zs.len() - 1]) + FRONTAGE_M];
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
                    half_width_m: HALF_WIDTH_M,
                    traffic: if is_main { 0.8 } else { 0.1 + dice.f32() * 0.4 },
                };
                let junction = |nth: usize| if axis == 0 { nth * xs.len() + line } else { line * xs.len() + nth };
                (1..counts[1]).for_each(|nth| {
                    plan.add_street(Street { ends: [junction(nth - 1), junction(nth)], ..street.clone() })
                });
            }
        }
        for (row, column) in (1..zs.len()).flat_map(|row| (1..xs.len()).map(move |column| (row, column))) {
            let place = IVec2::new(column as i32, row as i32) - middle - 1;
            let (min, max) = (vec2(xs[column - 1], zs[row - 1]) + FRONTAGE_M, vec2(xs[column], zs[row]) - FRONTAGE_M);
            // Any two blocks that touch, even at a corner, are given different bricks.
            let style = (place.x + 2 * place.y + 3 + (seed % 5) as i32).rem_euclid(5) as usize;
            Block { min, max, style, dice: dice.fork(), plan: &mut plan }.fill(use_of(place, &mut dice));
        }
        for junction in 0..plan.junctions.len() {
            let streets = &plan.junctions[junction].streets;
            plan.junctions[junction].has_signal =
                streets.len() > 2 && streets.iter().any(|&street| plan.streets[street].traffic > 0.45);
        }
        plan.furnish(&mut dice, true);
        plan.dress_opening_corner();
        plan
    }

    /// What the first frame shows is placed by hand.
    fn dress_opening_corner(&mut self) {
        let is_near = |at: Vec2| at.abs().max_element() < 21.0;
        self.props.retain(|prop| {
            !is_near(prop.at) || prop.at.abs().min_element() > FRONTAGE_M || matches!(prop.thing, Thing::Signal(..))
        });
        self.props.retain(|prop| {
            prop.at.abs().max_element() > 24.0 || prop.at.abs().min_element() > FRONTAGE_M || prop.thing != Thing::Tree
        });
        self.parked.retain(|car| car.at.abs().max_element() > 27.0);
        let (kerbside, (north, east, south, west)) = (HALF_WIDTH_M + 0.5, (Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X));
        let props = [
            (Thing::Lamp, vec2(-12.6, -kerbside), south),
            (Thing::Lamp, vec2(-kerbside, -13.5), east),
            (Thing::Lamp, vec2(kerbside, -9.5), west),
            (Thing::Lamp, vec2(-9.0, kerbside), north),
            (Thing::Lamp, vec2(kerbside, 9.0), west),
            (Thing::Garland(10.6), vec2(-kerbside, -13.5), vec2(9.8, 4.0).normalize()),
            (Thing::Hydrant, vec2(-kerbside, -9.4), east),
            (Thing::PostBox, vec2(-10.8, -kerbside), south),
            (Thing::Bench, vec2(-15.2, -kerbside - 0.1), south),
            (Thing::Tree, vec2(-19.0, -kerbside), south),
            (Thing::Tree, vec2(-kerbside, -19.5), east),
            (Thing::Tree, vec2(17.0, -kerbside), south),
            (Thing::Barrel, vec2(-7.0, -14.2), east),
            (Thing::Crate, vec2(-6.9, -15.1), east),
            (Thing::Bin, vec2(-12.0, kerbside), north),
        ];
        self.props.extend(props.map(|(thing, at, facing)| Prop::on_pavement(thing, at, facing)));
        self.props.push(Prop { ground_m: 0.0, ..Prop::on_pavement(Thing::Manhole, vec2(0.2, -3.2), south) });
        let beside = HALF_WIDTH_M - 1.0;
        let cars = [
            (Make::Saloon, vec2(-15.5, -beside), west),
            (Make::Estate, vec2(-21.5, -beside), west),
            (Make::Estate, vec2(-beside, -17.0), south),
            (Make::Truck, vec2(-beside, -23.0), south),
            (Make::Plough, vec2(12.5, -beside + 0.1), west),
        ];
        self.parked.extend(cars.map(|(make, at, facing)| Parked { make, at, facing }));
    }
}

/// Where the streets that cross one axis lie, in order. One is at 0.
fn lines(dice: &mut Rng, spacing_m: std::ops::RangeInclusive<u32>, half_size_m: f32) -> Vec<f32> {
    let mut lines = vec![0.0f32];
    for way in [-1.0, 1.0] {
        let mut reach_m = 0.0f32;
        while reach_m < half_size_m {
            reach_m += dice.u32(spacing_m.clone()) as f32;
            lines.push(reach_m * way);
        }
    }
    lines.sort_by(f32::total_cmp);
    lines
}

/// Block (0, 0) lies south-east of the origin.
fn use_of(place: IVec2, dice: &mut Rng) -> Use {
    let luck = dice.u32(..100);
    // Squares and landmarks keep to one colour of a chequerboard, so no two are neighbours.
    let may_be_special = (place.x + place.y) % 2 == 0 && place.abs().max_element() > 1;
    match place.to_array() {
        [-1, -1] => Use::Terraces,
        // A winter sun would not reach the opening street over taller ones.
        [-1, 0] => Use::Cottages,
        [0, 0] => Use::Square,
        [0, -1] => Use::Landmark,
        _ if may_be_special && luck < 12 => Use::Square,
        _ if may_be_special && luck < 17 => Use::Landmark,
        _ => [Use::Terraces, Use::Terraces, Use::Terraces, Use::Parade, Use::Cottages, Use::Yard][luck as usize % 6],
    }
}
