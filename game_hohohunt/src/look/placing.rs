//! Where each thing that moves is drawn.

use firn_engine::bodies::Shovel;
use firn_engine::math::Pose;
use firn_engine::render::Scene;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use hohohunt_event::records::ADVENT_DAYS;

use super::signs::{self, CLOCK};
use super::things::Things;
use crate::art::sleigh::TEAM_M;
use crate::play::gift::{GIFT_M, GiftStage};
use crate::play::hunt::Hunt;
use crate::play::sleigh::{WRECK, wreck};
use crate::play::{Mode, Play};

/// With no headset, the hands are drawn this far up the shaft, where they are in view.
const SEEN_GRIPS_M: [f32; 2] = [0.42, 0.85];
/// A full load is this thick, and its cracks open this wide.
const LOAD_M: f32 = 0.19;
const CRACK_M: f32 = 0.02;
/// These are the middle and the size of each block of the load, in shares of the blade.
const BLOCKS: [[f32; 4]; 5] = [
    [-0.24, 0.27, 0.5, 0.5],
    [0.25, 0.21, 0.48, 0.38],
    [-0.3, 0.75, 0.38, 0.46],
    [0.05, 0.72, 0.32, 0.52],
    [0.34, 0.67, 0.28, 0.54],
];

/// Adds the hands. One that holds the shovel is drawn on its shaft.
pub fn add_hands<'a>(scene: &mut Scene<'a>, things: &'a Things, play: &Play, blade: Pose, in_headset: bool) {
    let along_shaft = blade.orientation * Quat::from_rotation_x(-Shovel::LIFT_RADIANS);
    for (side, model) in things.hands.iter().enumerate() {
        let Some(hand) = play.hands[side] else { continue };
        let back_m = (hand.position - blade.position).dot(along_shaft * Vec3::Z).clamp(0.15, play.shovel.shaft_m());
        let back_m = if in_headset { back_m } else { SEEN_GRIPS_M[side] };
        let held = Pose { position: blade.position + along_shaft * Vec3::Z * back_m, orientation: along_shaft };
        scene.model(model, &[if play.shovel.hands().contains(&Some(side)) { held } else { hand }]);
    }
}

/// Returns the blocks of cut snow on the blade. They fill it from the edge, and part as it cracks.
pub fn load(fullness: f32, cracking: f32, blade: Pose) -> impl Iterator<Item = (Pose, Vec3)> {
    let length = (fullness * 2.2).sqrt().min(1.0);
    (0..).zip(BLOCKS).filter(move |_| fullness > 0.01).map(move |(index, [x, z, width, depth])| {
        let away = vec3(x, 0.0, 0.5 - z);
        let at = vec3(x * Shovel::BLADE_M.x, 0.004, ((1.0 - z) * length - 1.0) * Shovel::BLADE_M.y);
        let tilt =
            Quat::from_scaled_axis(Vec3::Y.cross(away) * cracking * 0.35 + Vec3::Y * (index as f32 * 2.3).sin() * 0.08);
        let height_m = LOAD_M * fullness / length * (1.0 + (index as f32 * 4.1).sin() * cracking * 0.14);
        let size = vec3(width * Shovel::BLADE_M.x, height_m, depth * Shovel::BLADE_M.y * length) * 1.06;
        (
            Pose { position: blade.point(at + away * cracking * CRACK_M * 2.0), orientation: blade.orientation * tilt },
            size,
        )
    })
}

/// Adds the gifts and their ribbons, and returns the gifts' poses.
pub fn add_gifts<'a>(scene: &mut Scene<'a>, things: &'a Things, play: &Play, hunt: &Hunt) -> Vec<Pose> {
    let sleigh = play.sleigh();
    let mut seen_gifts = Vec::new();
    for (wrapping, model) in things.gifts.iter().enumerate() {
        let gifts = hunt.gifts.iter().skip(wrapping).step_by(things.gifts.len());
        let first = seen_gifts.len();
        seen_gifts.extend(gifts.filter(|gift| gift.stage != GiftStage::Spilling || hunt.has_crashed()).map(|gift| {
            let Pose { position, orientation } = gift.body.pose;
            let turn = sleigh.orientation * wreck().orientation.inverse();
            // One that is nearly free wriggles.
            let wriggle = (play.seconds * 11.0).sin() * (gift.exposure(&play.snow) - 0.2).max(0.0) * 0.3;
            match gift.stage {
                GiftStage::Stowed => {
                    Pose { position: sleigh.position + turn * (position - WRECK), orientation: turn * orientation }
                }
                GiftStage::Buried => Pose { position, orientation: orientation * Quat::from_rotation_z(wriggle) },
                _ => gift.body.pose,
            }
        }));
        scene.model(model, &seen_gifts[first..]);
    }
    let ribbons = hunt.buried().map(|gift| (gift, on_snow(play, gift.xz())));
    let poking_out = ribbons.filter(|(gift, ribbon)| ribbon.position.y > gift.y + GIFT_M.y / 2.0 + 0.02);
    scene.model(&things.ribbon, &poking_out.map(|(_, ribbon)| ribbon).collect::<Vec<_>>());
    seen_gifts
}

/// Adds the sleigh and its team, and a star over the clock for each gift that is home or each day that has come.
pub fn add_sleigh<'a>(scene: &mut Scene<'a>, things: &'a Things, play: &Play) {
    let (count, total) = match &play.mode {
        Mode::Hunt(hunt) => {
            (hunt.gifts.iter().filter(|gift| gift.stage == GiftStage::Stowed).count(), hunt.gifts.len())
        }
        Mode::Advent(day) => (day.number as usize, ADVENT_DAYS as usize),
        Mode::Free(_) => (0, 0),
    };
    let spacing_m = CLOCK.2[0] / total as f32;
    scene.scaled_model(
        &things.star,
        (0..total).map(|index| {
            let mut pose =
                signs::on(CLOCK, (index as f32 + 0.5) * spacing_m - CLOCK.2[0] / 2.0, CLOCK.2[1] / 2.0 + 0.06);
            pose.position.z += 0.11;
            (pose, Vec3::splat(spacing_m * if index < count { 0.48 } else { 0.17 }))
        }),
    );

    let sleigh = play.sleigh();
    let is_flying = sleigh.position.distance(WRECK) > 0.3;
    let swollen = 0.85 + count as f32 / total.max(1) as f32 * 0.3;
    scene.model(&things.sleigh, &[sleigh]);
    scene.scaled_model(
        &things.sack,
        [(Pose { position: sleigh.point(vec3(0.52, 0.4, -0.05)), ..sleigh }, Vec3::splat(swollen))],
    );
    let team = TEAM_M.map(|ahead_m| {
        let sway =
            (play.seconds * if is_flying { 7.0 } else { 0.9 } + ahead_m).sin() * if is_flying { 0.14 } else { 0.025 };
        let upright = Quat::from_rotation_x(if is_flying { 0.0 } else { -0.42 });
        let position = sleigh.point(vec3(-ahead_m, 0.06 + f32::from(is_flying) * sway, 0.0));
        Pose { position, orientation: sleigh.orientation * upright * Quat::from_rotation_z(sway) }
    });
    scene.model(&things.reindeer[usize::from(is_flying)], &team);
    scene.scaled_model(
        &things.nose,
        [(Pose { position: team[1].point(vec3(-0.84, 1.18, 0.0)), ..sleigh }, Vec3::splat(0.05))],
    );
}

fn on_snow(play: &Play, spot: Vec2) -> Pose {
    Pose {
        position: vec3(spot.x, play.snow.height_at(spot).unwrap_or(0.0), spot.y),
        orientation: Quat::from_rotation_y((spot.x * 7.0).sin() * 0.6 - spot.x * 0.5),
    }
}
