//! A shop front, with its sign and its awning.

use firn_engine::geometry::Paint;
use firn_engine::render::pixel::{Hue, Light};
use glam::{Vec2, Vec3, vec2, vec3};

use super::facade::{Facade, LIT_GLASS, ShopFront};
use super::piece::{Layer, Piece, lit};

const WARES: [u32; 4] = [0xc2502f, 0x9a6230, 0x6a8436, 0xd98430];
pub const GILT: u32 = 0xf7dc8a;
const FASCIA_M: [f32; 2] = [2.95, 3.7];

/// Builds a front about the origin. `place` counts those before it on its facade, which differ from it.
pub fn front(facade: &Facade, &ShopFront { name, width_m, .. }: &ShopFront, place: usize, is_main: bool) -> Piece {
    let half_m = width_m / 2.0;
    let palette = facade.palette;
    let is_named = facade.building.signs.is_some();
    let variant = (facade.building.seed as usize >> 8) + if is_named { name.len() * 17 + place * 7 } else { 0 };
    let wood = Paint::hex(if is_named { palette.doors[variant % palette.doors.len()] } else { facade.style.door });
    let mut shop = Piece::default();
    let piece = &mut shop;
    piece.pane(vec2(-half_m, 0.0), vec2(half_m, FASCIA_M[1]), 0.03, wood);
    piece.ledge(vec2(-half_m, FASCIA_M[1]), vec2(half_m, FASCIA_M[1] + 0.12), 0.22, Paint::hex(facade.style.trim));
    piece.write(name, vec3(0.0, FASCIA_M[0].midpoint(FASCIA_M[1]), 0.05), width_m, GILT);
    let bays = (width_m / 1.65) as usize;
    let bay_m = (width_m - 0.3) / bays as f32;
    for bay in 0..bays {
        let left = -half_m + 0.25 + bay as f32 * bay_m;
        let is_door = is_main && bay + 2 == bays;
        let right = left + bay_m - 0.2;
        piece.pane(
            vec2(left, if is_door { 0.25 } else { 0.65 }),
            vec2(right, 2.5),
            0.05,
            lit(LIT_GLASS[usize::from(is_door)]),
        );
        if is_door {
            piece.add_door(left.midpoint(right));
            piece.pane(vec2(left, 1.0), vec2(right, 1.1), 0.07, wood);
            piece.pane(vec2(left.midpoint(right) - 0.04, 0.25), vec2(left.midpoint(right) + 0.04, 2.5), 0.07, wood);
            continue;
        }
        for shelf in [0.7, 1.35] {
            piece.pane(vec2(left, shelf - 0.06), vec2(right, shelf), 0.07, wood);
            for index in 0..4 {
                let corner = vec2(left + 0.08 + index as f32 * (right - left) / 4.0, shelf);
                let paint = Paint::hex(WARES[(index + bay + variant) % WARES.len()]).glowing(1.0);
                piece.pane(corner, corner + vec2(0.22, 0.18 + 0.09 * ((index + bay) % 3) as f32), 0.07, paint);
            }
        }
    }
    let pools = (width_m / 3.5).round();
    for x in (0..pools as u32).map(|index| (index as f32 + 0.5) / pools * width_m - half_m) {
        piece.lights.push(Light::new(vec3(x, 1.7, 0.1), Hue::Warm, 0.5, 4.4).aimed(Vec3::Z, 1.4));
    }
    if is_main {
        awning(piece, half_m - 0.2, palette.awnings[variant / 16 % palette.awnings.len()]);
    }
    shop
}

fn awning(piece: &mut Piece, half_m: f32, colour: u32) {
    // From the wall, out to the hem and down it, as z and y.
    const PROFILE: [Vec2; 3] = [vec2(0.0, 2.9), vec2(1.1, 2.5), vec2(1.1, 2.22)];
    let sheet = |[left, right]: [f32; 2], index: usize, lift_m: f32| {
        let top = PROFILE[index] + lift_m;
        let bottom = PROFILE[index + 1] + lift_m;
        [(left, top), (left, bottom), (right, bottom), (right, top)].map(|(x, at)| vec3(x, at.y, at.x))
    };
    let mut underside = sheet([-half_m, half_m], 0, -0.03);
    underside.reverse();
    for face in [sheet([-half_m, half_m], 0, -0.012), underside] {
        piece[Layer::House].add_face(&face, Paint::hex(colour));
    }
    let stripes = (half_m / 0.42) as usize * 2 + 1;
    for (stripe, index) in (0..stripes).flat_map(|stripe| [(stripe, 0), (stripe, 1)]) {
        let sides = [stripe, stripe + 1].map(|edge| half_m * (2.0 * edge as f32 / stripes as f32 - 1.0));
        piece[Layer::Detail].add_face(&sheet(sides, index, -0.004), Paint::hex([colour, 0xf0e8d6][stripe % 2]));
    }
}
