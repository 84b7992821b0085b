//! `--props`: the user's models, brought to life size and lined up on the pavement.

use std::f32::consts::FRAC_PI_2;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use firn_city::plan::{Plan, Prop, PropModel, Thing, nearest_on};
use firn_engine::geometry::Model;
use firn_engine::{Error, Result};
use glam::{Affine3A, Vec2, Vec3, vec2};

const GAP_M: f32 = 0.5;
const MAX_FOLDER_DEPTH: usize = 2;
/// Packs come at any scale. A word in a file's name gives the metres that the longest side of the real
/// thing can have. A model outside those is brought to the usual length, which comes last.
const LIFE_SIZES: [(&[&str], RangeInclusive<f32>, f32); 12] = [
    (&["building", "house"], 3.0..=100.0, 7.0),
    (&["car", "taxi", "sedan", "truck", "van"], 2.3..=20.0, 4.0),
    (&["streetlight", "trafficlight", "lightposts", "tree", "trees"], 1.5..=50.0, 4.2),
    (&["lamp"], 0.2..=15.0, 4.2),
    (&["watertower", "tower"], 2.5..=100.0, 3.0),
    (&["lantern"], 0.2..=6.0, 3.0),
    (&["fountain"], 1.2..=20.0, 3.0),
    (&["dumpster", "skip"], 1.2..=7.0, 2.1),
    (&["bench", "table"], 0.5..=5.0, 1.8),
    (&["bush", "hedge"], 0.5..=25.0, 1.5),
    (&["firehydrant", "hydrant", "bin", "barrel", "chair"], 0.4..=2.0, 0.9),
    (&["box", "crate"], 0.25..=3.0, 0.7),
];
/// Any other model is taken to be in metres if its longest side is within the first range, and is
/// otherwise brought within the second.
const PLAUSIBLE_M: RangeInclusive<f32> = 0.1..=25.0;
const FALLBACK_M: RangeInclusive<f32> = 0.8..=3.0;

/// A strip of pavement. Props face the street, with their fronts on its line.
struct PropRow {
    start: Vec2,
    facing: Vec2,
    length_m: f32,
    depth_m: f32,
}

/// The rows nearest the player's start come first, and the deep ones are in the square.
const ROWS: [PropRow; 9] = [
    PropRow { start: vec2(-24.0, -4.6), facing: Vec2::Y, length_m: 11.0, depth_m: 1.6 },
    PropRow { start: vec2(-4.6, -14.0), facing: Vec2::X, length_m: 12.0, depth_m: 1.6 },
    PropRow { start: vec2(-12.2, -4.6), facing: Vec2::Y, length_m: 4.4, depth_m: 1.6 },
    PropRow { start: vec2(-4.6, -8.0), facing: Vec2::X, length_m: 5.0, depth_m: 1.6 },
    PropRow { start: vec2(-24.0, -2.4), facing: Vec2::Y, length_m: 15.0, depth_m: 2.0 },
    PropRow { start: vec2(-2.4, -9.0), facing: Vec2::X, length_m: 16.0, depth_m: 2.0 },
    PropRow { start: vec2(15.0, 15.6), facing: Vec2::Y, length_m: 26.0, depth_m: 7.5 },
    PropRow { start: vec2(15.6, 38.0), facing: Vec2::X, length_m: 20.0, depth_m: 7.5 },
    PropRow { start: vec2(17.0, 40.0), facing: Vec2::Y, length_m: 33.0, depth_m: 23.0 },
];

/// Adds a folder's models to the plan. A model that cannot be read, or has no room, is left out with a warning.
pub fn place(plan: &mut Plan, folder: &Path) -> Result<()> {
    let fault = Error::in_file::<String>(folder);
    let files = model_files(folder, MAX_FOLDER_DEPTH).map_err(|cause| fault(cause.to_string()))?;
    let mut used_m = [0.0; ROWS.len()];
    let mut placed = 0;
    let mut hasher = DefaultHasher::new();
    for file in &files {
        let model = match Model::load(file) {
            Ok(model) => life_sized(&model, &file.file_stem().unwrap_or_default().to_string_lossy()),
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => {
                tracing::warn!("left out {error}");
                continue;
            }
        };
        let size = model.bounds().size();
        let has_room =
            |(row, used_m): &(&PropRow, &mut f32)| size.z <= row.depth_m && **used_m + size.x <= row.length_m;
        let Some((row, used_m)) = ROWS.iter().zip(&mut used_m).find(has_room) else {
            tracing::warn!("left out {}: there is no room for its {:.1} by {:.1} m", file.display(), size.x, size.z);
            continue;
        };
        let along = -row.facing.perp();
        let at = row.start + along * *used_m;
        let taken = [at, at + along * size.x].map(|end| end - row.facing * size.z / 2.0);
        let is_clear = |spot: Vec2, room_m: f32| nearest_on(taken, spot).distance(spot) > size.z / 2.0 + room_m;
        plan.props.retain(|prop| {
            is_clear(prop.at, 0.8)
                || matches!(prop.thing, Thing::Lamp | Thing::Garland(_) | Thing::Signal(..) | Thing::Model(_))
        });
        plan.parked.retain(|car| is_clear(car.at + car.facing * 1.5, 0.6) && is_clear(car.at - car.facing * 1.5, 0.6));
        let prop = Prop::on_pavement(Thing::Model(plan.models.len()), at, row.facing);
        plan.props.push(if at.abs().min_element() < 4.4 { Prop { ground_m: 0.0, ..prop } } else { prop });
        for corner in model.triangles().flatten() {
            [corner.position, corner.colour].map(|part| part.to_array().map(f32::to_bits)).hash(&mut hasher);
        }
        for texture in model.textures() {
            texture.pixels().hash(&mut hasher);
        }
        // A pole with an arm, such as a lamp, would shelter a stripe of ground that it has no right to.
        plan.models.push(PropModel { model, is_thin: size.y > 2.5 && size.z < 1.3 });
        *used_m = *used_m + size.x + GAP_M;
        placed += 1;
    }
    if placed == 0 {
        return Err(fault("it holds no .gltf or .glb model that can be placed".into()));
    }
    plan.fingerprint ^= hasher.finish();
    tracing::info!("placed {placed} props from {}", folder.display());
    Ok(())
}

fn model_files(folder: &Path, depth: usize) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && depth > 0 {
            files.extend(model_files(&path, depth - 1)?);
        } else if path
            .extension()
            .is_some_and(|ending| ["gltf", "glb"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
        {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Returns a model, scaled if it is not life size, with its long side along x, and its front left foot at the origin.
pub(crate) fn life_sized(model: &Model, name: &str) -> Model {
    let size = model.bounds().size();
    let name = name.to_lowercase();
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).collect();
    let named = LIFE_SIZES.iter().find(|(kinds, ..)| kinds.iter().any(|kind| words.contains(kind)));
    let longest_m = size.max_element().max(f32::EPSILON);
    let wanted_m = match named {
        Some((_, real_m, usual_m)) if !real_m.contains(&longest_m) => *usual_m,
        None if !PLAUSIBLE_M.contains(&longest_m) => longest_m.clamp(*FALLBACK_M.start(), *FALLBACK_M.end()),
        _ => longest_m,
    };
    let scale = wanted_m / longest_m;

    let yaw = if size.z > size.x * 1.5 { FRAC_PI_2 } else { 0.0 };
    let turned = model.placed(Affine3A::from_rotation_y(yaw) * Affine3A::from_scale(Vec3::splat(scale)));
    let bounds = turned.bounds();
    turned.placed(Affine3A::from_translation(-bounds.min.with_z(bounds.max.z)))
}

#[cfg(test)]
mod tests {
    use firn_engine::geometry::Paint;
    use glam::vec3;

    use super::*;

    #[test]
    fn only_toys_and_giants_are_scaled_and_all_have_their_feet_on_the_ground() {
        for (name, size, expected) in [
            ("Car_sedan", vec3(0.4, 0.4, 1.0), vec3(4.0, 1.6, 1.6)),
            ("bench2", vec3(0.4, 0.1, 0.2), vec3(1.8, 0.45, 0.9)),
            ("van", vec3(5.9, 2.6, 2.0), vec3(5.9, 2.6, 2.0)),
            ("oak_tree", vec3(6.0, 11.0, 6.0), vec3(6.0, 11.0, 6.0)),
            ("gnome", vec3(0.2, 0.4, 0.2), vec3(0.2, 0.4, 0.2)),
            ("bus", vec3(12.0, 3.2, 2.5), vec3(12.0, 3.2, 2.5)),
            ("carpet", vec3(1.0, 0.1, 1.0), vec3(1.0, 0.1, 1.0)),
            ("statue", vec3(10.0, 30.0, 10.0), vec3(1.0, 3.0, 1.0)),
        ] {
            let mut model = Model::default();
            model.add_box(Vec3::splat(-7.0), size - 7.0, Paint::hex(0));
            let bounds = life_sized(&model, name).bounds();
            assert!(bounds.size().abs_diff_eq(expected, 1e-3), "{name}: {bounds:?}");
            assert!(bounds.min.y.abs() < 1e-5, "{name}: {bounds:?}");
        }
    }
}
