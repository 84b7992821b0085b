//! The squares, the Parkway's lawns, and the buildings that the city is known by.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::districts::store;
use super::streets::{
    CLOSED_SQUARES, FRANKLIN_BRIDGE_M, FRANKLIN_SQUARE, INDEPENDENCE_SQUARE, LOGAN_CIRCLE_M, LOGAN_SQUARE, PARKWAY,
    PARKWAY_STRIDE, THIRTIETH_STREET_M, is_within, logan_middle,
};
use super::{DELAWARE_M, SCHUYLKILL_M, monuments};
use crate::plan::blocks::Block;
use crate::plan::{
    BlockUse, Building, BuildingKind, KERB_M, Material, Plan, Prop, PropModel, Roof, RoofShape, ShopSign, Side, Stairs,
    Thing, nearest_on, rectangle,
};

const RITTENHOUSE_SQUARE: [Vec2; 2] = [vec2(-304.0, 164.0), vec2(-238.0, 220.0)];
const WASHINGTON_SQUARE: [Vec2; 2] = [vec2(504.0, 164.0), vec2(570.0, 220.0)];
const LOVE_PARK: [Vec2; 2] = [vec2(-106.0, -96.0), vec2(-40.0, -40.0)];
const INDEPENDENCE_MALL: [Vec2; 2] = [vec2(570.0, 40.0), vec2(636.0, 96.0)];
const TERMINAL_MARKET: [Vec2; 2] = [vec2(174.0, -96.0), vec2(240.0, -40.0)];
/// A square begins this far in from the middle of the streets around it.
const FRONTAGE_M: f32 = 8.5;
const MARBLE: u32 = 0xd6d2c8;
const SLATE: u32 = 0x56607a;

/// Returns whether a block is kept for a landmark, by its middle.
pub fn is_reserved(middle: Vec2) -> bool {
    let others = [RITTENHOUSE_SQUARE, WASHINGTON_SQUARE, LOVE_PARK, INDEPENDENCE_MALL, TERMINAL_MARKET];
    CLOSED_SQUARES.iter().chain(&others).any(|&square| is_within(square, middle))
        || nearest_on(PARKWAY, middle).distance(middle) < 5.0
}

pub fn build(plan: &mut Plan, rng: &mut Rng) {
    city_hall(plan, rng);
    for (square, name) in [
        (RITTENHOUSE_SQUARE, "RITTENHOUSE SQUARE"),
        (WASHINGTON_SQUARE, "WASHINGTON SQUARE"),
        (FRANKLIN_SQUARE, "FRANKLIN SQUARE"),
    ] {
        let [min, max] = inside(square);
        Block { min, max, style: 0, rng: rng.fork(), shop_corners: &[], plan }.fill(BlockUse::Square);
        name_corners(plan, square, name);
    }
    parkway(plan, rng);
    museum(plan, rng);
    independence_hall(plan, rng);
    stations(plan, rng);
    place(plan, monuments::friendship_gate(), vec2(306.0, -110.0), Vec2::Y);
    for x in [DELAWARE_M[0] + 25.0, DELAWARE_M[0] + 115.0] {
        place(plan, monuments::bridge_tower(), vec2(x, FRANKLIN_BRIDGE_M), Vec2::X);
    }
    for (x, name) in [(SCHUYLKILL_M[1] + 3.0, "SCHUYLKILL RIVER"), (DELAWARE_M[0] - 3.0, "DELAWARE RIVER")] {
        for z in [-10.0, 106.0, 174.0] {
            add_name(plan, name, vec2(x, z), Vec2::Y);
        }
    }
}

fn inside([min, max]: [Vec2; 2]) -> [Vec2; 2] {
    [min + FRONTAGE_M, max - FRONTAGE_M]
}

fn add(plan: &mut Plan, thing: Thing, at: Vec2, facing: Vec2) {
    plan.props.push(Prop::on_pavement(thing, at, facing));
}

fn place(plan: &mut Plan, model: PropModel, at: Vec2, facing: Vec2) {
    plan.models.push(model);
    add(plan, Thing::Model(plan.models.len() - 1), at, facing);
}

fn add_name(plan: &mut Plan, name: &str, at: Vec2, facing: Vec2) {
    plan.names.push(name.into());
    add(plan, Thing::Nameplate(plan.names.len() - 1), at, facing);
}

fn name_corners(plan: &mut Plan, square: [Vec2; 2], name: &str) {
    let [min, max] = inside(square);
    add_name(plan, name, max + vec2(-7.0, 0.7), Vec2::Y);
    add_name(plan, name, min + vec2(7.0, -0.7), Vec2::Y);
}

/// Makes a public building with fronts all round, under a roof of this shape and rise.
fn hall(rng: &mut Rng, ring: Vec<Vec2>, eave_m: f32, (shape, rise_m): (RoofShape, f32), colour: u32) -> Building {
    Building {
        sides: vec![Side::Front; ring.len()],
        material: Material::Plaster,
        colour: Some(colour),
        roof: Some(Roof { shape, eave_m, rise_m: Some(rise_m) }),
        roof_colour: Some(SLATE),
        signs: Some(Vec::new()),
        ..Building::new(vec![ring], eave_m + rise_m / 2.0, BuildingKind::House, rng.u64(..))
    }
}

fn named(building: Building, text: &str, near: Vec2) -> Building {
    Building { signs: Some(vec![ShopSign { text: text.into(), near }]), ..building }
}

/// Four wings stand round a courtyard, with a pavilion at each corner. Three portals lead in, and the tower is on the north.
fn city_hall(plan: &mut Plan, rng: &mut Rng) {
    const TOWER_M: f32 = 14.6;
    const DOME_M: f32 = 4.4;
    for quarter in 0..4 {
        let turn = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][quarter];
        let turned = |min: Vec2, max: Vec2| rectangle(min, max).into_iter().map(|corner| turn.rotate(corner)).collect();
        for [west, east] in [[-16.0, -2.6], [2.6, 16.0]] {
            let mut wing =
                hall(rng, turned(vec2(west, 16.0), vec2(east, 23.0)), 6.6, (RoofShape::Mansard, 2.4), MARBLE);
            wing.sides = vec![Side::Front, Side::Party, Side::Front, Side::Party];
            plan.buildings.push(if west < 0.0 { wing } else { named(wing, "CITY HALL", turn.rotate(vec2(9.0, 23.0))) });
        }
        plan.buildings.push(hall(
            rng,
            turned(Vec2::splat(16.0), Vec2::splat(24.0)),
            9.4,
            (RoofShape::Mansard, 3.2),
            MARBLE,
        ));
        let portal = turned(vec2(-2.6, 15.6), vec2(2.6, 23.6));
        if turn != Vec2::NEG_X {
            plan.buildings.push(Building {
                clearance_m: 4.2,
                height_m: 9.4,
                ..hall(rng, portal, 9.4, (RoofShape::Mansard, 3.2), MARBLE)
            });
        }
        for x in [-24.0, -12.0, 12.0, 24.0] {
            add(plan, if x * x > 200.0 { Thing::Tree } else { Thing::Lamp }, turn.rotate(vec2(x, 28.0)), turn.perp());
        }
        add(plan, Thing::Bench, turn.rotate(vec2(7.0, 12.0)), -turn.perp());
        plan.paths.push(
            [Vec2::ZERO, turn.rotate(vec2(0.0, 33.0))].map(|end| if turn == Vec2::NEG_X { end * 0.4 } else { end }),
        );
    }
    let tower = hall(rng, rectangle(vec2(-3.2, -24.2), vec2(3.2, -17.8)), TOWER_M, (RoofShape::Dome, DOME_M), MARBLE);
    plan.buildings.push(Building { kind: BuildingKind::Tower, roof_colour: Some(0xb4bcc4), ..tower });
    place(plan, monuments::william_penn(), vec2(0.0, -21.0), vec2(1.0, -1.0).normalize());
    if let Some(statue) = plan.props.last_mut() {
        statue.ground_m = KERB_M + TOWER_M + DOME_M - 0.3;
    }
    add(plan, Thing::FestiveFir, vec2(-17.0, -29.0), Vec2::Y);
    add(plan, Thing::FestiveFir, vec2(0.0, 4.0), Vec2::Y);
}

/// Lays out LOVE Park, Logan Square, and the lawns and flags that line the way.
fn parkway(plan: &mut Plan, rng: &mut Rng) {
    let along = PARKWAY_STRIDE.normalize();
    let [min, max] = inside(LOVE_PARK);
    plan.paths.push([max, min]);
    place(plan, monuments::love(), max + along * 9.0, -along);
    place(plan, monuments::fountain(), min.midpoint(max), Vec2::Y);
    name_corners(plan, LOVE_PARK, "LOVE PARK");
    plant(plan, rng, [min, max], 9);

    place(plan, monuments::fountain(), logan_middle(), Vec2::Y);
    name_corners(plan, LOGAN_SQUARE, "LOGAN SQUARE");
    plant(plan, rng, inside(LOGAN_SQUARE), 70);
    let first_flag = plan.models.len();
    plan.models.extend(monuments::flags());
    let flag_count = plan.models.len() - first_flag;
    for stride in [0.0, 1.0, 4.0, 5.0] {
        let from = PARKWAY[0] + PARKWAY_STRIDE * stride;
        plant(plan, rng, inside([from + PARKWAY_STRIDE, from]), 16);
        for (index, side) in (2..8).flat_map(|index| [(index, -1.0), (index, 1.0)]) {
            let at = from + PARKWAY_STRIDE * (index as f32 + 0.5) / 10.0 + along.perp() * side * 8.2;
            add(plan, Thing::Model(first_flag + rng.usize(..flag_count)), at, along.perp() * side);
        }
    }
}

/// Makes a lawn, with up to this many trees. None stands near the Parkway's line, or in Logan Circle.
fn plant(plan: &mut Plan, rng: &mut Rng, [min, max]: [Vec2; 2], trees: u32) {
    plan.lawns.push(vec![rectangle(min, max)]);
    for _ in 0..trees {
        let at = min + (max - min) * vec2(rng.f32(), rng.f32());
        if (at - PARKWAY[0]).perp_dot(PARKWAY_STRIDE.normalize()).abs() > 11.0
            && at.distance(logan_middle()) > LOGAN_CIRCLE_M + 9.0
        {
            add(plan, if rng.f32() < 0.2 { Thing::Fir } else { Thing::Tree }, at, Vec2::Y);
        }
    }
}

/// The Museum of Art closes the Parkway, at the top of its steps.
fn museum(plan: &mut Plan, rng: &mut Rng) {
    let ahead = PARKWAY_STRIDE.normalize();
    let at = |aside_m: f32, ahead_m: f32| PARKWAY[1] + ahead * ahead_m + ahead.perp() * aside_m;
    let block = |[left, right]: [f32; 2], [near, far]: [f32; 2]| {
        vec![at(left, near), at(right, near), at(right, far), at(left, far)]
    };
    let mut temple = |ring, shape| Building {
        kind: BuildingKind::Hall,
        roof_colour: Some(0x5d8f9c),
        ..hall(rng, ring, 7.5, (shape, 2.6), 0xdcb878)
    };
    plan.buildings.push(named(
        temple(block([-7.0, 7.0], [50.0, 68.0]), RoofShape::Gabled),
        "MUSEUM OF ART",
        at(0.0, 50.0),
    ));
    for [left, right] in [[-24.0, -7.0], [7.0, 24.0]] {
        plan.buildings.push(temple(block([left, right], [54.0, 64.0]), RoofShape::Hipped));
    }
    for [left, right] in [[-24.0, -14.0], [14.0, 24.0]] {
        plan.buildings.push(temple(block([left, right], [38.0, 54.0]), RoofShape::Gabled));
    }
    plan.stairs.push(Stairs {
        foot: at(0.0, 26.0),
        head: at(0.0, 33.0),
        width_m: 13.0,
        steps: 10,
        landing_m: vec2(22.0, 14.0),
    });
    place(plan, monuments::portico(), at(0.0, 48.4), -ahead);
    for side in [-9.0, 9.0] {
        add(plan, Thing::Lamp, at(side, 25.0), -ahead);
    }
    add_name(plan, "MUSEUM OF ART", at(12.0, 27.0), -ahead);
}

fn independence_hall(plan: &mut Plan, rng: &mut Rng) {
    let [min, max] = inside(INDEPENDENCE_SQUARE);
    let middle = vec2(min.x.midpoint(max.x), min.y + 6.0);
    let mut brick = |half: Vec2, off: Vec2, eave_m, roof| Building {
        material: Material::Brick,
        ..hall(rng, rectangle(middle + off - half, middle + off + half), eave_m, roof, 0xa8503c)
    };
    let state_house = brick(vec2(9.0, 4.0), Vec2::ZERO, 6.8, (RoofShape::Gabled, 2.4));
    let steeple = Building {
        kind: BuildingKind::Tower,
        roof_colour: Some(0xeeeae0),
        ..brick(Vec2::splat(2.4), Vec2::Y * 6.4, 12.0, (RoofShape::Dome, 5.5))
    };
    let wings = [-17.0, 17.0].map(|x| brick(vec2(4.5, 3.5), Vec2::X * x, 6.2, (RoofShape::Hipped, 2.0)));
    plan.buildings
        .extend([named(state_house, "INDEPENDENCE HALL", middle - Vec2::Y * 4.0), steeple].into_iter().chain(wings));
    plan.paths.push([middle + Vec2::Y * 10.0, middle.with_y(max.y)]);
    plant(plan, rng, [min + Vec2::Y * 22.0, max], 12);
    add_name(plan, "INDEPENDENCE HALL", middle + vec2(8.0, 9.0), Vec2::Y);

    let [min, max] = inside(INDEPENDENCE_MALL);
    plan.lawns.push(vec![rectangle(min, max)]);
    place(plan, monuments::liberty_bell(), min.midpoint(max).with_y(max.y - 6.0), Vec2::Y);
    add_name(plan, "LIBERTY BELL", min.midpoint(max).with_y(max.y - 2.0) + Vec2::X * 4.0, Vec2::Y);
}

fn stations(plan: &mut Plan, rng: &mut Rng) {
    let [min, max] = inside(TERMINAL_MARKET);
    let ring = rectangle(min, max);
    let signs = crate::plan::edges(&ring)
        .map(|[from, to]| ShopSign { text: "READING TERMINAL MARKET".into(), near: from.midpoint(to) });
    plan.buildings.push(Building {
        material: Material::Brick,
        colour: Some(0xb86a48),
        roof: Some(Roof { shape: RoofShape::GabledAcross, eave_m: 7.0, rise_m: Some(4.0) }),
        signs: Some(signs.collect()),
        ..store(rng, [min, max], 2)
    });

    let east = THIRTIETH_STREET_M - 14.0;
    let station =
        hall(rng, rectangle(vec2(east - 30.0, -44.0), vec2(east, 4.0)), 10.0, (RoofShape::Hipped, 1.5), 0xcfc6b4);
    plan.buildings.push(Building { kind: BuildingKind::Hall, ..station });
    place(plan, monuments::portico(), vec2(east + 1.6, -20.0), Vec2::X);
    add_name(plan, "30TH STREET STATION", vec2(east + 5.0, -30.0), Vec2::X);
    for x in [east - 38.0, east - 43.0] {
        plan.rails.extend((-8..7).map(|index| [index, index + 1].map(|end| vec2(x, end as f32 * 64.0))));
    }
}
