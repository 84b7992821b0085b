//! Gifts and their bows.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use firn_engine::geometry::{Model, Paint};
use glam::{Affine3A, Vec2, Vec3, uvec2, vec2, vec3};
use hohohunt_event::brand::Wrapping;

use super::{FUR, add_cloth};
use crate::play::gift::GIFT_M;

/// A product does not fill its box, so it may be a little larger.
const PRODUCT_ROOM: f32 = 1.2;

pub fn gift(model: &mut Model, Wrapping { paper, ribbon, picture }: &Wrapping) {
    // They glow a little, to stay bright at the bottom of a hole.
    let half = GIFT_M / 2.0;
    let [paper, ribbon] = [paper, ribbon].map(|colour| colour.paint().glowing(0.28));
    let square = [vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)];
    let print = Some(Paint::hex(0xffffff).glowing(0.28));
    model.add_box(-half * vec3(0.95, 1.0, 0.95), half * 0.95, paper);
    model.add_box((-half).with_y(half.y * 0.55), half, paper.lerp(Paint::hex(FUR), 0.04));
    let mut side = Model::default();
    let side_m = half.x * 0.95 + 0.001;
    if let Some(picture) = picture {
        model.add_picture(square.map(|corner| (half + 0.001) * vec3(corner.x, 1.0, -corner.y)), picture, print);
        side.add_picture(square.map(|corner| vec3(corner.x * side_m, corner.y * half.y, side_m)), picture, print);
    } else {
        let dot = paper.lerp(Paint::hex(FUR).glowing(0.3), 0.7);
        let disc = |at: Vec2| (0..6).map(move |corner| at + Vec2::from_angle(corner as f32 * TAU / 6.0) * 0.009);
        for at in [vec2(0.045, 0.025), vec2(0.088, -0.005), vec2(0.045, -0.04), vec2(0.088, -0.07)] {
            for at in [at, at * vec2(-1.0, 1.0)] {
                side.add_face(&disc(at).map(|at| at.extend(side_m)).collect::<Vec<_>>(), dot);
            }
        }
        for at in [vec2(0.05, 0.05), vec2(0.095, 0.06), vec2(0.06, 0.095)] {
            side.add_face(&disc(at).map(|at| vec3(at.x, half.y + 0.001, -at.y)).collect::<Vec<_>>(), dot);
        }
    }
    for turn in 0..4 {
        model.add(&side, Affine3A::from_rotation_y(turn as f32 * FRAC_PI_2));
    }
    for band in [half.with_x(0.018), half.with_z(0.018)].map(|band| band + 0.003) {
        model.add_box(-band, band, ribbon);
    }
    bow(model, Vec3::Y * half.y, 0.085, ribbon);
}

/// Adds a brand's product, as large as fits in about a gift's box, with a bow on top.
pub fn product(model: &mut Model, product: &Model, ribbon: Paint) {
    let bounds = product.bounds();
    let scale = (GIFT_M * PRODUCT_ROOM / bounds.size()).min_element();
    model.add(product, Affine3A::from_scale(Vec3::splat(scale)) * Affine3A::from_translation(-bounds.centre()));
    bow(model, Vec3::Y * bounds.size().y * scale / 2.0, 0.06, ribbon.glowing(0.28));
}

/// Adds a satin bow of four loops and two tails.
pub fn bow(model: &mut Model, knot: Vec3, size_m: f32, satin: Paint) {
    let shaded = satin.lerp(Paint::hex(0), 0.55);
    for (turn, length, lift) in [(0.25, 1.0, 0.45), (PI - 0.25, 1.0, 0.45), (-0.75, 0.72, 0.8), (PI + 0.75, 0.72, 0.8)]
    {
        add_cloth(model, uvec2(1, 8), |at| {
            let out = (at.y * PI).sin();
            let local = vec3(out * length, (at.y * TAU).sin() * out * 0.3, (at.x - 0.5) * (0.14 + out * 0.42));
            (knot + local.rotate_z(lift).rotate_y(turn) * size_m, shaded.lerp(satin, out))
        });
    }
    for turn in [-1.15, -2.0] {
        add_cloth(model, uvec2(2, 4), |at| {
            let along = at.y * (1.35 + (at.x - 0.5).abs() * 0.5);
            let local = vec3(along, 0.14 + (along * 5.0).sin() * 0.08, (at.x - 0.5) * (0.18 + along * 0.16));
            (knot + local.rotate_y(turn) * size_m, shaded.lerp(satin, 0.3 + at.y * 0.7))
        });
    }
    model.add_ball(knot + Vec3::Y * size_m * 0.13, Vec3::splat(size_m * 0.2), 6, 0.0, satin);
}
