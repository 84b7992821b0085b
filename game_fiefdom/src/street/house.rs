//! Brick row houses and the corner shop. A front lies along x at z = 0, and faces south.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use firn_engine::geometry::{Model, Paint};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{Piece, Stuff};
use crate::tuning::SHOP_LIGHT;

pub const WIDTH_M: f32 = 5.2;
pub const DEPTH_M: f32 = 7.0;
/// The shop is square.
pub const SHOP_M: f32 = 7.0;
pub const STYLES: usize = BRICKS.len();

/// Wall, accent brick and door.
const BRICKS: [[u32; 3]; 5] = [
    [0xa04a38, 0x8a3b30, 0x24443c],
    [0x7d4038, 0x94503f, 0x22324f],
    [0xb9794f, 0xa3653f, 0x7a2228],
    [0x6f5a5c, 0x5e4a4e, 0xb08a2e],
    [0x964f3f, 0xab6248, 0x1f2a30],
];
const STONE: u32 = 0xcdbfa8;
const LIT_GLASS: [u32; 3] = [0xffb95e, 0xffcf85, 0xff9f4d];
const STOREY_M: f32 = 2.8;

pub fn row_house(dice: &mut Rng, style: usize) -> Piece {
    const FLOOR_M: f32 = 0.34;
    let (mut house, [_, _, door]) = (Piece::of(Stuff::House), BRICKS[style]);
    let storeys = dice.usize(2..=3);
    let height_m = FLOOR_M + storeys as f32 * STOREY_M + dice.f32() * 0.5;
    shell(&mut house, vec3(-WIDTH_M / 2.0, 0.0, -DEPTH_M), vec3(WIDTH_M / 2.0, height_m, 0.0), style);
    brickwork(&mut house.standing, dice, WIDTH_M, 0.0..height_m, style);

    let door_bay = if dice.bool() { -1 } else { 1 };
    for (storey, bay) in (0..storeys).flat_map(|storey| (-1..=1).map(move |bay| (storey, bay))) {
        let foot = vec2(bay as f32 * 1.6, FLOOR_M + storey as f32 * STOREY_M);
        if (storey, bay) == (0, door_bay) {
            doorway(&mut house.standing, foot, door);
            for (reach_m, top_m) in [(0.6, FLOOR_M), (0.96, FLOOR_M / 2.0)] {
                house.ground.add_box(
                    vec3(foot.x - 0.72, 0.0, -0.2),
                    vec3(foot.x + 0.72, top_m, reach_m),
                    Paint::hex(0x655d5c),
                );
            }
        } else {
            window(&mut house.standing, dice, foot + Vec2::Y * 0.75);
        }
    }
    house
}

/// Its two fronts meet at the origin, and face south and east.
pub fn corner_shop(dice: &mut Rng) -> Piece {
    const HEIGHT_M: f32 = 6.9;
    let mut shop = Piece::of(Stuff::House);
    shell(&mut shop, vec3(-SHOP_M, 0.0, -SHOP_M), vec3(0.0, HEIGHT_M, 0.0), 0);
    for (middle, yaw, is_main) in [(Vec3::NEG_X, 0.0, true), (Vec3::NEG_Z, FRAC_PI_2, false)] {
        let mut front = shop_front(is_main);
        brickwork(&mut front.standing, dice, SHOP_M, 3.7..HEIGHT_M, 0);
        for bay in [-2.4, -0.8, 0.8, 2.4] {
            window(&mut front.standing, dice, vec2(bay, 4.3));
        }
        shop.add(&front, middle * SHOP_M / 2.0, yaw);
    }
    shop
}

fn shell(house: &mut Piece, min: Vec3, max: Vec3, style: usize) {
    let (wall, stone) = (Paint::hex(BRICKS[style][0]), Paint::hex(STONE));
    house.standing.add_box(min, max, wall);
    for (below_m, out_m) in [(0.42, 0.07), (0.16, 0.14)] {
        let out = vec3(out_m, 0.0, out_m);
        house.standing.add_box(min.with_y(max.y - below_m) - out, max + out + Vec3::Y * out_m / 4.0, stone);
    }
    let chimney = vec3(min.x + 0.4, max.y, -2.6);
    house.standing.add_box(chimney, chimney + vec3(0.6, 1.0, 1.0), wall);
    house.standing.add_box(chimney + vec3(-0.06, 1.0, -0.06), chimney + vec3(0.66, 1.12, 1.06), stone);
    house.add_obstacle(min, max);
}

/// A scatter of odd bricks, which suggests the rest.
fn brickwork(model: &mut Model, dice: &mut Rng, width_m: f32, heights: std::ops::Range<f32>, style: usize) {
    const BRICK: Vec2 = vec2(0.3, 0.11);
    let room = vec2(width_m, heights.end - heights.start - 0.5) / BRICK;
    for _ in 0..(room.element_product() / 12.0) as usize {
        let (column, row) = (dice.u32(..room.x as u32 - 1), dice.u32(..room.y as u32));
        let corner =
            vec2(column as f32 + (row % 2) as f32 / 2.0, row as f32) * BRICK + vec2(-width_m / 2.0, heights.start);
        pane(model, corner, corner + BRICK * 0.9, 0.008, Paint::hex(BRICKS[style][1]));
    }
}

/// `foot` is the middle of its sill.
fn window(model: &mut Model, dice: &mut Rng, foot: Vec2) {
    let glass = if dice.f32() < 0.45 {
        Paint::hex(LIT_GLASS[dice.usize(..LIT_GLASS.len())]).glowing(1.5)
    } else {
        Paint::hex(0x27324d)
    };
    let (frame, stone) = (Paint::hex(0xe4dccb), Paint::hex(STONE));
    pane(model, foot + vec2(-0.46, 0.0), foot + vec2(0.46, 1.5), 0.02, frame);
    for corner in [vec2(-0.39, 0.07), vec2(0.02, 0.07), vec2(-0.39, 0.78), vec2(0.02, 0.78)] {
        pane(model, foot + corner, foot + corner + vec2(0.37, 0.65), 0.03, glass);
    }
    ledge(model, foot + vec2(-0.56, -0.09), foot + vec2(0.56, 0.0), 0.16, stone);
    ledge(model, foot + vec2(-0.54, 1.5), foot + vec2(0.54, 1.7), 0.05, stone);
}

fn doorway(model: &mut Model, foot: Vec2, colour: u32) {
    ledge(model, foot + vec2(-0.62, 0.0), foot + vec2(0.62, 2.4), 0.04, Paint::hex(STONE));
    ledge(model, foot + vec2(-0.72, 2.4), foot + vec2(0.72, 2.52), 0.24, Paint::hex(STONE));
    pane(model, foot + vec2(-0.48, 0.0), foot + vec2(0.48, 1.98), 0.05, Paint::hex(colour));
    pane(model, foot + vec2(-0.48, 2.04), foot + vec2(0.48, 2.3), 0.05, Paint::hex(LIT_GLASS[0]).glowing(1.3));
    let wreath = (foot + Vec2::Y * 1.45).extend(0.05);
    model.add_rod((wreath, 0.22), (wreath + Vec3::Z * 0.06, 0.19), 8, Paint::hex(0x2f6b3c));
    model.add_rod((wreath, 0.1), (wreath + Vec3::Z * 0.065, 0.1), 8, Paint::hex(colour));
}

fn shop_front(is_main: bool) -> Piece {
    let (mut front, half) = (Piece::default(), SHOP_M / 2.0);
    let (wood, gilt) = (Paint::hex(0x1f5546), Paint::hex(0xe9c46a));
    let model = &mut front.standing;
    ledge(model, vec2(-half, 0.0), vec2(half + 0.05, 3.55), 0.05, wood);
    ledge(model, vec2(-half, 3.55), vec2(half + 0.2, 3.68), 0.2, wood);
    pane(model, vec2(-half + 0.3, 3.36), vec2(half - 0.3, 3.4), 0.06, gilt);
    for bay in 0..4 {
        let (left, is_door) = (-half + 0.3 + bay as f32 * 1.65, is_main && bay == 2);
        pane(
            model,
            vec2(left, if is_door { 0.3 } else { 0.75 }),
            vec2(left + 1.45, 2.5),
            0.06,
            Paint::hex(LIT_GLASS[0]).glowing(1.6),
        );
        pane(model, vec2(left + 0.69, 0.3), vec2(left + 0.76, 2.5), 0.07, wood);
        for shelf in [0.8, 1.4].into_iter().filter(|_| !is_door) {
            pane(model, vec2(left, shelf - 0.05), vec2(left + 1.45, shelf), 0.07, wood);
            for (nth, colour) in
                [0xb5482f, 0x8a5a2b, 0x55702f, 0xc9742e].into_iter().cycle().skip(bay).take(4).enumerate()
            {
                let corner = vec2(left + 0.08 + nth as f32 * 0.35, shelf);
                pane(
                    model,
                    corner,
                    corner + vec2(0.24, 0.2 + 0.07 * ((nth + bay) % 3) as f32),
                    0.065,
                    Paint::hex(colour).glowing(0.7),
                );
            }
        }
    }
    front.lamps.push((vec3(0.0, 2.0, 1.2), SHOP_LIGHT, 6.0));
    if is_main {
        awning(&mut front, half - 0.2);
    }
    front
}

fn awning(front: &mut Piece, half_m: f32) {
    const STRIPES: usize = 15;
    // From the wall, out to the hem and down it, as z and y.
    const PROFILE: [Vec2; 3] = [vec2(0.05, 3.3), vec2(1.45, 2.62), vec2(1.44, 2.5)];
    for stripe in 0..STRIPES {
        let paint = Paint::hex([0xb8322f, 0xefe6d2][stripe % 2]).glowing(0.12);
        let [left, right] = [stripe, stripe + 1].map(|edge| half_m * (2.0 * edge as f32 / STRIPES as f32 - 1.0));
        for (top, bottom) in [(PROFILE[0], PROFILE[1]), (PROFILE[1], PROFILE[2])] {
            let mut corners =
                [(left, top), (left, bottom), (right, bottom), (right, top)].map(|(x, at)| vec3(x, at.y, at.x));
            front.standing.add_face(&corners, paint);
            corners.reverse();
            front.standing.add_face(&corners.map(|corner| corner - vec3(0.0, 0.02, 0.02)), paint);
        }
    }
}

/// A flat rectangle, `out_m` in front of the wall.
fn pane(model: &mut Model, min: Vec2, max: Vec2, out_m: f32, paint: Paint) {
    model.add_face(&[min, vec2(max.x, min.y), max, vec2(min.x, max.y)].map(|corner| corner.extend(out_m)), paint);
}

fn ledge(model: &mut Model, min: Vec2, max: Vec2, out_m: f32, paint: Paint) {
    model.add_box(min.extend(0.0), max.extend(out_m), paint);
}
