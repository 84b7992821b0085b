//! `--props`: the user's models, brought to life size and lined up on the pavement.

use std::f32::consts::FRAC_PI_2;
use std::fs;
use std::path::{Path, PathBuf};

use firn_engine::geometry::Model;
use firn_engine::{Error, Result};
use glam::{Affine3A, Vec2, Vec3, vec2};

use crate::street::{FAR_KERB, KERB_M, NEAR_KERB, Piece, Stuff, above};

const GAP_M: f32 = 0.5;
const DEEPEST_FOLDER: usize = 2;
/// Packs come at any scale, so a word in the file's name gives its longest side in metres.
const LIFE_SIZES: [(&[&str], f32); 9] = [
    (&["building", "house"], 7.0),
    (&["car", "taxi", "sedan", "truck", "van"], 4.0),
    (&["streetlight", "trafficlight", "lightposts", "lamp", "tree", "trees"], 4.2),
    (&["watertower", "tower", "lantern", "fountain"], 3.0),
    (&["dumpster", "skip"], 2.1),
    (&["bench", "table"], 1.8),
    (&["bush", "hedge"], 1.5),
    (&["firehydrant", "hydrant", "bin", "barrel", "chair"], 0.9),
    (&["box", "crate"], 0.7),
];
/// Anything else keeps its size if that is within these, in metres.
const PLAUSIBLE_M: [f32; 2] = [0.8, 3.0];

/// A strip of pavement. Props face the street, with their fronts on its line.
struct Row {
    start: Vec2,
    yaw: f32,
    length_m: f32,
    depth_m: f32,
}

/// Those nearest the player's start come first. The lamps stand between them.
const ROWS: [Row; 8] = [
    Row { start: vec2(-8.0, NEAR_KERB - 0.25), yaw: 0.0, length_m: 7.5, depth_m: 1.9 },
    Row { start: vec2(NEAR_KERB - 0.25, 0.2), yaw: FRAC_PI_2, length_m: 8.6, depth_m: 1.9 },
    Row { start: vec2(FAR_KERB + 0.25, -3.6), yaw: -FRAC_PI_2, length_m: 5.0, depth_m: 1.9 },
    Row { start: vec2(FAR_KERB + 0.4, NEAR_KERB - 0.25), yaw: 0.0, length_m: 5.6, depth_m: 1.9 },
    Row { start: vec2(-15.0, NEAR_KERB - 0.25), yaw: 0.0, length_m: 6.0, depth_m: 1.9 },
    Row { start: vec2(NEAR_KERB - 0.25, -9.6), yaw: FRAC_PI_2, length_m: 12.0, depth_m: 1.9 },
    Row { start: vec2(-15.0, 22.5), yaw: 0.0, length_m: 19.0, depth_m: 7.5 },
    Row { start: vec2(FAR_KERB + 2.0, 23.5), yaw: 0.0, length_m: 15.0, depth_m: 7.5 },
];

/// A model that cannot be read, or has no room, is left out with a warning.
pub fn place(street: &mut Piece, folder: &Path) -> Result<()> {
    let fault = |cause: String| Error::File { path: folder.to_owned(), cause };
    let files = model_files(folder, DEEPEST_FOLDER).map_err(|cause| fault(cause.to_string()))?;
    let (mut used_m, mut placed) = ([0.0; ROWS.len()], 0);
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
        let has_room = |(row, used_m): &(&Row, &mut f32)| size.z <= row.depth_m && **used_m + size.x <= row.length_m;
        let Some((row, used_m)) = ROWS.iter().zip(&mut used_m).find(has_room) else {
            tracing::warn!("left out {}: the pavement is full", file.display());
            continue;
        };
        let at = above(row.start, KERB_M) + Vec3::X.rotate_y(row.yaw) * *used_m;
        // A pole with an arm, such as a lamp, would shelter a stripe of ground that it has no right to.
        let is_thin = size.y > 2.5 && size.z < 1.3;
        let stuff = if is_thin { Stuff::Thin } else { Stuff::Solid };
        street.add(&Piece { standing: model.clone(), obstacles: model, ..Piece::of(stuff) }, at, row.yaw);
        (*used_m, placed) = (*used_m + size.x + GAP_M, placed + 1);
    }
    if placed == 0 {
        return Err(fault("it holds no .gltf or .glb model that can be placed".into()));
    }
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

/// Scaled, with its long side along x, and its front left foot at the origin.
fn life_sized(model: &Model, name: &str) -> Model {
    let (size, name) = (model.bounds().size(), name.to_lowercase());
    let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).collect();
    let named = LIFE_SIZES.iter().find(|(kinds, _)| kinds.iter().any(|kind| words.contains(kind)));
    let longest_m = size.max_element().max(f32::EPSILON);
    let scale = named.map_or(longest_m.clamp(PLAUSIBLE_M[0], PLAUSIBLE_M[1]), |&(_, metres)| metres) / longest_m;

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
    fn toys_and_giants_come_to_life_size_with_their_feet_on_the_ground() {
        for (name, size, expected) in [
            ("Car_sedan", vec3(0.4, 0.4, 1.0), vec3(4.0, 1.6, 1.6)),
            ("bench2", vec3(0.4, 0.1, 0.2), vec3(1.8, 0.45, 0.9)),
            ("carpet", vec3(1.0, 0.1, 1.0), vec3(1.0, 0.1, 1.0)),
            ("statue", vec3(10.0, 30.0, 10.0), vec3(1.0, 3.0, 1.0)),
        ] {
            let mut model = Model::default();
            model.add_box(Vec3::splat(-7.0), size - 7.0, Paint::hex(0));
            let bounds = life_sized(&model, name).bounds();
            assert!(bounds.size().abs_diff_eq(expected, 1e-3) && bounds.min.y.abs() < 1e-5, "{name}: {bounds:?}");
        }
    }
}
