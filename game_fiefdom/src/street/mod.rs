//! The corner: where everything stands. The shop's outer corner is the origin.

mod furniture;
mod house;
mod piece;
mod tree;

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use firn_engine::geometry::Paint;
use glam::{Vec2, Vec3, vec2, vec3};
pub use piece::{Piece, Stuff};

/// The snow's extent.
pub const NORTH_WEST: Vec2 = vec2(-26.0, -24.0);
pub const SOUTH_EAST: Vec2 = vec2(30.0, 24.0);
/// Walkers keep within these corners, from where the snow's border is out of sight.
pub const ROAMING: [Vec2; 2] = [vec2(-12.0, -8.0), vec2(17.0, 18.0)];

pub const KERB_M: f32 = 0.14;
/// Both streets run between these distances east, or south, of the origin.
pub const NEAR_KERB: f32 = 4.6;
pub const FAR_KERB: f32 = 11.4;
const FAR_HOUSES: f32 = FAR_KERB + NEAR_KERB;

/// `furnished` adds the game's own benches and the like, where props would otherwise go.
pub fn corner(seed: u64, furnished: bool) -> Piece {
    let (mut street, mut dice) = (Piece::of(Stuff::Backdrop), Rng::with_seed(seed));
    pave(&mut street);
    build_houses(&mut street, &mut dice);
    let kerbside = NEAR_KERB - 0.4;
    for (x, z, yaw) in
        [(kerbside, kerbside, PI / 4.0), (-8.6, kerbside, 0.0), (-21.0, kerbside, 0.0), (kerbside, -9.0, FRAC_PI_2)]
            .into_iter()
            .chain([(18.0, kerbside, 0.0), (-3.0, FAR_KERB + 0.4, PI), (FAR_KERB + 0.6, FAR_KERB + 0.6, -0.75 * PI)])
    {
        street.add(&furniture::street_lamp(), vec3(x, KERB_M, z), yaw);
    }
    for (x, z) in [(-15.5, 3.8), (FAR_KERB + 1.0, -4.5), (23.0, 3.8), (-16.0, 14.0), (20.0, 14.5)] {
        street.add(&tree::bare(&mut dice), vec3(x, KERB_M, z), 0.0);
    }
    street.add(&furniture::car(0x9c2f32), vec3(-11.5, 0.0, NEAR_KERB + 1.15), FRAC_PI_2);
    street.add(&furniture::car(0x33587a), vec3(FAR_KERB - 1.15, 0.0, -7.0), 0.0);
    street.add(&furniture::manhole(), vec3(8.0, 0.0, 4.4), 0.0);
    street.add(&furniture::cable(vec3(-12.8, 0.0, 0.0)), vec3(kerbside, 3.3 + KERB_M, kerbside), 0.0);
    if furnished {
        street.add(&furniture::low_crate(), vec3(0.75, KERB_M, -1.2), 0.5);
        street.add(&furniture::bench(), vec3(-5.6, KERB_M, 3.7), 0.0);
        street.add(&furniture::bench(), vec3(1.0, KERB_M, 14.2), PI);
        street.add(&furniture::hydrant(), vec3(3.9, KERB_M, 1.2), 0.0);
        street.add(&furniture::post_box(), vec3(-2.6, KERB_M, 3.9), 0.0);
        street.add(&tree::festive(&mut dice), vec3(2.9, KERB_M, -3.6), 0.0);
    }
    street
}

pub fn above(spot: Vec2, height_m: f32) -> Vec3 {
    vec3(spot.x, height_m, spot.y)
}

fn pave(street: &mut Piece) {
    const KERBSTONE_M: f32 = 0.15;
    const SLAB_M: f32 = 0.7;
    street.ground.add_box(above(NORTH_WEST, -0.1), above(SOUTH_EAST, 0.0), Paint::hex(0x3b3d47));
    for (kerb_x, far_x) in [(NEAR_KERB, NORTH_WEST.x), (FAR_KERB, SOUTH_EAST.x)] {
        for (kerb_z, far_z) in [(NEAR_KERB, NORTH_WEST.y), (FAR_KERB, SOUTH_EAST.y)] {
            let (kerb, far, stone) = (vec2(kerb_x, kerb_z), vec2(far_x, far_z), Paint::hex(0x8f8d92));
            let inner = kerb + (far - kerb).signum() * KERBSTONE_M;
            street.ground.add_box(above(inner, 0.0), above(far, KERB_M), Paint::hex(0x5c5658));
            street.ground.add_box(above(kerb, 0.0), vec3(inner.x, KERB_M, far.y), stone);
            street.ground.add_box(vec3(inner.x, 0.0, kerb.y), vec3(far.x, KERB_M, inner.y), stone);
        }
    }
    // The awning keeps these bare.
    for (column, row) in (0..10).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let corner = vec3(-(column + 1) as f32 * SLAB_M, KERB_M, row as f32 * SLAB_M);
        let paint = Paint::hex([0x8d8580, 0x837c7a, 0x948b83][(column * 2 + row) as usize % 3]);
        street.ground.add_box(corner, corner + vec3(SLAB_M - 0.03, 0.002, SLAB_M - 0.03), paint);
    }
    // White land beyond the field, out into the haze.
    const FAR_M: f32 = 200.0;
    let [west, north, east, south] = [NORTH_WEST.x, NORTH_WEST.y, SOUTH_EAST.x, SOUTH_EAST.y];
    for [from, to] in [
        [vec2(-FAR_M, -FAR_M), vec2(FAR_M, north)],
        [vec2(-FAR_M, south), vec2(FAR_M, FAR_M)],
        [vec2(-FAR_M, north), vec2(west, south)],
        [vec2(east, north), vec2(FAR_M, south)],
    ] {
        street.standing.add_box(above(from, 0.0), above(to, KERB_M * 1.7), Paint::hex(0xe0e0e0));
    }
}

fn build_houses(street: &mut Piece, dice: &mut Rng) {
    const WIDTH_M: f32 = house::WIDTH_M;
    street.add(&house::corner_shop(dice), vec3(0.0, KERB_M, 0.0), 0.0);
    // Each terrace is given by its first house's middle, the step to the next, and its facing.
    let terraces = [
        (vec2(-house::SHOP_M - WIDTH_M / 2.0, 0.0), Vec2::NEG_X, 0.0, 4),
        (vec2(0.0, -house::SHOP_M - WIDTH_M / 2.0), Vec2::NEG_Y, FRAC_PI_2, 3),
        (vec2(FAR_HOUSES + WIDTH_M / 2.0, 0.0), Vec2::X, 0.0, 3),
        (vec2(FAR_HOUSES, -house::DEPTH_M - WIDTH_M / 2.0), Vec2::NEG_Y, -FRAC_PI_2, 3),
        // These two close the ends of the streets.
        (vec2(WIDTH_M / 2.0, NORTH_WEST.y + 1.4), Vec2::X, 0.0, 3),
        (vec2(NORTH_WEST.x + 1.4, WIDTH_M / 2.0), Vec2::Y, FRAC_PI_2, 4),
    ];
    for (first, along, yaw, count) in terraces {
        let mut style = dice.usize(..house::STYLES);
        for nth in 0..count {
            style = (style + dice.usize(1..house::STYLES)) % house::STYLES;
            street.add(&house::row_house(dice, style), above(first + along * WIDTH_M * nth as f32, KERB_M), yaw);
        }
    }
}
