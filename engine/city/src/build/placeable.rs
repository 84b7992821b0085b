//! The things that a player can place. Each faces south from the origin, and its length runs along x.

use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::world::Chunk;
use glam::{Affine3A, Vec3, vec3};

use super::furniture::{self, IRON, WOOD};
use super::piece::{Layer, Piece};

const FENCE_M: f32 = 1.3;
const SLAT_SPACING_M: f32 = 0.283;
const WALL_M: f32 = 1.5;

/// The shape of one thing, which is not yet anywhere.
pub struct Shape(Piece);

impl Shape {
    /// Builds a slatted fence, which lets half of the wind through.
    pub fn snow_fence(length_m: f32) -> Self {
        let mut fence = Piece::default();
        let half_m = length_m / 2.0;
        let slats = (length_m / SLAT_SPACING_M).round();
        for x in (0..slats as u32).map(|index| (index as f32 + 0.5) / slats * length_m - half_m) {
            fence[Layer::Detail].add_box(
                vec3(x - 0.07, 0.0, -0.02),
                vec3(x + 0.07, FENCE_M, 0.02),
                Paint::hex(0xe0662c),
            );
        }
        for y in [0.35, 1.0] {
            fence[Layer::Detail].add_box(vec3(-half_m, y, -0.04), vec3(half_m, y + 0.07, 0.04), Paint::hex(WOOD));
        }
        for x in [-half_m, half_m] {
            fence[Layer::Detail].add_rod((vec3(x, -0.15, 0.0), 0.07), (vec3(x, 1.45, 0.0), 0.07), 4, Paint::hex(IRON));
        }
        let corners = [vec3(-half_m, 0.0, -0.04), vec3(half_m, FENCE_M, 0.04)];
        fence[Layer::Porous].add_box(corners[0], corners[1], Paint::hex(0));
        fence.add_obstacle(corners[0], corners[1]);
        Self(fence)
    }

    pub fn wall(length_m: f32) -> Self {
        let mut wall = Piece::default();
        let corners = [vec3(-length_m / 2.0, -0.15, -0.18), vec3(length_m / 2.0, WALL_M, 0.18)];
        let brick = Paint::hex(0xa8553c).finished(Finish::Brick);
        wall[Layer::Solid].add_box(corners[0], corners[1], brick);
        wall.add_obstacle(corners[0], corners[1]);
        Self(wall)
    }

    /// Builds a striped sheet on four poles.
    pub fn awning() -> Self {
        let mut awning = Piece::default();
        let sheet = |left: f32, right: f32, lift_m: f32| {
            [vec3(left, 2.75, -1.1), vec3(left, 2.35, 1.1), vec3(right, 2.35, 1.1), vec3(right, 2.75, -1.1)]
                .map(|corner| corner + Vec3::Y * lift_m)
        };
        let mut underside = sheet(-1.5, 1.5, -0.03);
        underside.reverse();
        for face in [sheet(-1.5, 1.5, -0.012), underside] {
            awning[Layer::Solid].add_face(&face, Paint::hex(0x2f7a5a));
        }
        for stripe in 0..7 {
            let [left, right] = [stripe, stripe + 1].map(|edge| edge as f32 * 3.0 / 7.0 - 1.5);
            let paint = Paint::hex([0x2f7a5a, 0xf0e8d6][stripe % 2]);
            awning[Layer::Detail].add_face(&sheet(left, right, -0.004), paint);
            awning[Layer::Detail].add_box(vec3(left, 2.08, 1.08), vec3(right, 2.34, 1.11), paint);
            awning[Layer::Detail].add_box(vec3(left, 2.48, -1.11), vec3(right, 2.72, -1.08), paint);
        }
        for top in sheet(-1.45, 1.45, -0.05) {
            for layer in [Layer::Detail, Layer::Obstacle] {
                awning[layer].add_rod((top.with_y(-0.15), 0.05), (top, 0.05), 4, Paint::hex(IRON));
            }
        }
        Self(awning)
    }

    pub fn packing_case() -> Self {
        let mut case = Piece::default().with(&furniture::packing_case(), Affine3A::from_scale(Vec3::splat(1.35)));
        case[Layer::Obstacle] = case[Layer::Solid].clone();
        Self(case)
    }

    pub fn lamp() -> Self {
        Self(furniture::street_lamp())
    }

    /// Builds a warm grating.
    pub fn vent() -> Self {
        let mut vent = Piece::default();
        vent[Layer::Warm].add_box(vec3(-0.8, 0.0, -0.6), vec3(0.8, 0.012, 0.6), Paint::hex(0x2e2c33));
        for x in (0..4).map(|index| index as f32 * 0.34 - 0.6) {
            let glow = Paint::hex(0xe0702c).glowing(1.0);
            vent[Layer::Detail].add_box(vec3(x, 0.0, -0.42), vec3(x + 0.16, 0.03, 0.42), glow);
        }
        Self(vent)
    }

    pub fn of_model(model: &Model) -> Self {
        Self(Piece::of_model(model, false))
    }

    /// Returns it in its place, as a world takes it.
    pub fn placed(&self, placement: Affine3A) -> Chunk {
        let mut chunk = Chunk::default();
        Piece::default().with(&self.0, placement).add_to(&mut chunk, true);
        chunk
    }
}
