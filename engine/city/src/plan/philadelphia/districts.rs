//! What fills the blocks: towers to the west, shops along the middle, and brick row houses to the south.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::landmarks::is_reserved;
use super::streets::{COLUMNS, ROWS, is_within};
use crate::plan::blocks::Block;
use crate::plan::{
    BlockUse, Building, BuildingKind, Material, Plan, Roof, RoofShape, STOREY_M, ShopSign, Side, edges, rectangle,
};

const TOWERS: [Vec2; 2] = [vec2(-502.0, -152.0), vec2(-40.0, 130.0)];
const STORES: [Vec2; 2] = [vec2(-40.0, -96.0), vec2(504.0, 130.0)];
const CHINATOWN: [Vec2; 2] = [vec2(240.0, -320.0), vec2(438.0, -96.0)];
const OLD_CITY: [Vec2; 2] = [vec2(636.0, -208.0), vec2(1000.0, 400.0)];
/// The row houses begin at Locust Street.
const ROW_HOUSES_FROM_M: f32 = 220.0;

const RED_BRICKS: [u32; 5] = [0xa8503c, 0x96463a, 0xb45c42, 0x86463c, 0x9e5444];
const STONES: [u32; 4] = [0xcfc6b4, 0xb9b2a6, 0xd8c8a4, 0xa8a4a0];
const CURTAIN_WALLS: [u32; 4] = [0x6f94b8, 0x8fa6b4, 0x5c7898, 0x9a7a6c];
#[rustfmt::skip]
const SHOPS: [&str; 22] = [
    "CHEESESTEAKS", "HOAGIES", "SOFT PRETZELS", "WATER ICE", "TOMATO PIE", "ROAST PORK", "SCRAPPLE & EGGS", "TAPROOM", "COFFEE",
    "BOOKS", "HARDWARE", "PHARMACY", "BARBER", "LAUNDRY", "DINER", "GROCERY", "JEWELERS", "RECORDS", "BAKERY", "PIZZA", "FLORIST",
    "ANTIQUES",
];
const CHINATOWN_SHOPS: [&str; 6] = ["NOODLES", "DIM SUM", "TEA HOUSE", "ROAST DUCK", "BAKERY", "HERBS"];

pub fn fill(plan: &mut Plan, rng: &mut Rng) {
    for (rows, columns) in ROWS.windows(2).flat_map(|rows| COLUMNS.windows(2).map(move |columns| (rows, columns))) {
        let min = vec2(columns[0].at_m + columns[0].class.frontage_m(), rows[0].at_m + rows[0].class.frontage_m());
        let max = vec2(columns[1].at_m - columns[1].class.frontage_m(), rows[1].at_m - rows[1].class.frontage_m());
        let middle = min.midpoint(max);
        if is_reserved(middle) {
            continue;
        }
        if is_within(TOWERS, middle) {
            add_tower(plan, rng, [min, max]);
        } else if is_within(STORES, middle) || (middle.x.abs() < 40.0 && middle.y < ROW_HOUSES_FROM_M) {
            add_stores(plan, rng, [min, max]);
        } else {
            add_rows(plan, rng, [min, max]);
        }
    }
}

/// Makes a building of stone with fronts all round, and shops in them.
pub fn store(rng: &mut Rng, [min, max]: [Vec2; 2], storeys: u32) -> Building {
    let ring = rectangle(min, max);
    let along_fronts = edges(&ring).flat_map(|[from, to]| {
        let count = (from.distance(to) / 13.0).ceil();
        (0..count as u32).map(move |index| from.lerp(to, (index as f32 + 0.5) / count))
    });
    let mut names = SHOPS;
    rng.shuffle(&mut names);
    let signs = along_fronts.zip(names).map(|(near, name)| ShopSign { text: name.into(), near }).collect();
    Building {
        sides: vec![Side::Front; 4],
        material: Material::Plaster,
        colour: Some(STONES[rng.usize(..STONES.len())]),
        signs: Some(signs),
        ..Building::new(vec![ring], storeys as f32 * STOREY_M + 1.2, BuildingKind::Shop, rng.u64(..))
    }
}

/// Adds a tower on a base of shops. The two tallest, between Market and Chestnut, have Liberty Place's spires.
fn add_tower(plan: &mut Plan, rng: &mut Rng, [min, max]: [Vec2; 2]) {
    let middle = min.midpoint(max);
    let is_liberty_place = is_within([vec2(-172.0, 0.0), vec2(-106.0, 96.0)], middle);
    let half = ((max - min) / 2.0 - 3.0).min(Vec2::splat(if is_liberty_place { 9.0 } else { 10.0 + rng.f32() * 6.0 }));
    let height_m = if is_liberty_place { 15.0 } else { rng.u32(7..=13) as f32 } * STOREY_M + 1.2;
    let is_glass = is_liberty_place || rng.f32() < 0.65;
    let colours = if is_glass { CURTAIN_WALLS } else { STONES };
    let shaft = Building {
        material: if is_glass { Material::Glass } else { Material::Plaster },
        colour: Some(colours[if is_liberty_place { 0 } else { rng.usize(..colours.len()) }]),
        roof: is_liberty_place.then_some(Roof { shape: RoofShape::Pyramidal, eave_m: height_m, rise_m: Some(14.0) }),
        roof_colour: is_liberty_place.then_some(CURTAIN_WALLS[2]),
        ..Building::new(vec![rectangle(middle - half, middle + half)], height_m, BuildingKind::House, rng.u64(..))
    };
    let base = store(rng, [min, max], 2);
    plan.buildings.push(Building { height_m, parts: vec![base.clone(), shaft], ..base });
}

fn add_stores(plan: &mut Plan, rng: &mut Rng, [min, max]: [Vec2; 2]) {
    let count = ((max.x - min.x) / 20.0).round().max(1.0);
    for index in 0..count as u32 {
        let [west, east] = [index, index + 1].map(|edge| (min.x + (max.x - min.x) * edge as f32 / count).round());
        let storeys = rng.u32(3..=5);
        let mut store = store(rng, [min.with_x(west), max.with_x(east)], storeys);
        for (side, is_shared) in [(1, index + 1 < count as u32), (3, index > 0)] {
            if is_shared {
                store.sides[side] = Side::Party;
            }
        }
        if rng.f32() < 0.35 {
            store.material = Material::Brick;
            store.colour = Some(RED_BRICKS[rng.usize(..RED_BRICKS.len())]);
        }
        plan.buildings.push(store);
    }
}

fn add_rows(plan: &mut Plan, rng: &mut Rng, [min, max]: [Vec2; 2]) {
    let middle = min.midpoint(max);
    let is_chinatown = is_within(CHINATOWN, middle);
    let is_large = (max - min).cmpgt(vec2(48.0, 38.0)).all();
    let used_for = match rng.u32(..100) {
        _ if is_chinatown || (96.0..ROW_HOUSES_FROM_M).contains(&middle.y) && middle.x < OLD_CITY[0].x => {
            BlockUse::Parade
        }
        0..7 if is_large => BlockUse::Landmark,
        7..40 if is_large && middle.y < -320.0 => BlockUse::Yard,
        _ => BlockUse::Terraces,
    };
    let first = plan.buildings.len();
    Block { min, max, style: 0, rng: rng.fork(), shop_corners: &[], plan }.fill(used_for);
    let names = if is_chinatown { &CHINATOWN_SHOPS[..] } else { &SHOPS };
    for (index, house) in (rng.usize(..names.len())..).zip(&mut plan.buildings[first..]) {
        house.colour = Some(RED_BRICKS[rng.usize(..RED_BRICKS.len())]);
        if house.kind == BuildingKind::Shop {
            let text = names[index % names.len()].into();
            house.signs = Some(vec![ShopSign { text, near: house.rings[0][0].midpoint(house.rings[0][1]) }]);
        } else if house.kind == BuildingKind::House && is_within(OLD_CITY, middle) {
            house.roof = Some(Roof { shape: RoofShape::Gabled, eave_m: house.height_m, rise_m: None });
            house.roof_colour = Some(0x4d5566);
        }
    }
}
