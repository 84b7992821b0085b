//! What a record writes for other programs: the snow as meshes, and as the maps that they take.

use std::io::Cursor;

use anyhow::Result;
use exr::prelude::{Image, SpecificChannels, WritableImage};
use firn_engine::Picture;
use firn_engine::graph::Frame;
use firn_engine::snow::{Snow, Survey};
use glam::{UVec2, Vec2, Vec3};
use serde_json::{Value, json};

use super::glb::{GlbWriter, Material};
use super::object::Standing;

pub const ENDINGS: [&str; 5] = ["glb", "height.exr", "height.raw", "normal.png", "mask.png"];
/// The smooth look's snow hides the ground from this depth, and its water shows in full from this much.
const COVERING_M: f32 = 0.1;
const SOAKED_MM: f32 = 2.0;
/// Unity's heightmaps are a power of two and one across, within these.
const RAW_QUADS: [u32; 2] = [32, 4096];

pub struct Export {
    /// There is one for each of [`ENDINGS`].
    pub files: [Vec<u8>; 5],
    /// What Unity asks when it imports the RAW file.
    pub terrain: Value,
}

pub struct Subject<'a> {
    pub cell_m: f32,
    pub lift_m: f32,
    pub survey: &'a Survey,
    pub objects: &'a [Option<Standing<'a>>],
    pub credit: Option<&'a str>,
}

pub fn export(frame: &mut Frame, snow: &mut Snow, subject: &Subject) -> Result<Export> {
    let cells = snow.cells();
    let field_m = cells.as_vec2() * subject.cell_m;
    let meshes = snow.meshes(frame)?;
    let mut glb = GlbWriter::new([snow.corner_m(), field_m], subject.lift_m);
    glb.add("snow", &meshes.ground, Material::Snow);
    for (standing, cap) in subject.objects.iter().zip(&meshes.caps) {
        if let Some(standing) = standing {
            glb.add(&format!("snow on {}", standing.object.name), cap, Material::Snow);
        }
    }
    glb.add("icicles", &meshes.icicles, Material::Ice);

    let index = |cell: UVec2| (cell.y * cells.x + cell.x) as usize;
    let depths = snow.depth_map();
    let heights: Vec<_> = ground_map(snow, subject.cell_m, subject.lift_m)
        .iter()
        .zip(&depths)
        .map(|(ground, depth)| ground + depth)
        .collect();
    let byte = |share: f32| (share.clamp(0.0, 1.0) * 255.0).round() as u8;
    let normals = Picture::from_fn(cells, |cell| {
        let normal = snow.normal_at(snow.corner_m() + (cell.as_vec2() + 0.5) * subject.cell_m).unwrap_or(Vec3::Y);
        // Red is east, green is north and blue is up.
        [normal.x, -normal.z, normal.y, 1.0].map(|part| byte(part * 0.5 + 0.5))
    });
    let masks = Picture::from_fn(cells, |cell| {
        let Survey { water_mm, frost, .. } = subject.survey;
        [depths[index(cell)] / COVERING_M, water_mm[index(cell)] / SOAKED_MM, frost[index(cell)], 1.0].map(byte)
    });
    let grey = SpecificChannels::rgb(|at: exr::math::Vec2<usize>| {
        let height_m = heights[index(UVec2::new(at.x() as u32, at.y() as u32))];
        (height_m, height_m, height_m)
    });
    let mut exr = Cursor::new(Vec::new());
    Image::from_encoded_channels((cells.x as usize, cells.y as usize), exr::prelude::Encoding::SMALL_LOSSLESS, grey)
        .write()
        .to_buffered(&mut exr)?;
    let base_m = heights.iter().copied().fold(snow.terrain().range_m()[0], f32::min);
    let (raw, terrain) = unity_heightmap(&heights, base_m, cells, field_m);
    let files = [glb.finish(subject.credit)?, exr.into_inner(), raw, normals.to_png()?, masks.to_png()?];
    Ok(Export { files, terrain })
}

/// Returns the height that the snow lies on, as the scene file counts it, laid out as the other maps are.
pub fn ground_map(snow: &Snow, cell_m: f32, lift_m: f32) -> Vec<f32> {
    let cells = snow.cells();
    let centres = (0..cells.y).flat_map(|z| (0..cells.x).map(move |x| (UVec2::new(x, z).as_vec2() + 0.5) * cell_m));
    centres.map(|centre| snow.ground_at(snow.corner_m() + centre).unwrap_or(0.0) - lift_m).collect()
}

/// Resamples the heights from border to border. Unity's z runs north, so the first row is the southern one.
fn unity_heightmap(heights: &[f32], base_m: f32, cells: UVec2, field_m: Vec2) -> (Vec<u8>, Value) {
    let quads = cells.max_element().next_power_of_two().clamp(RAW_QUADS[0], RAW_QUADS[1]);
    let top_m = heights.iter().map(|height_m| height_m - base_m).fold(0.01, f32::max);
    let height_at = |share: Vec2| {
        let place = (share * cells.as_vec2() - 0.5).clamp(Vec2::ZERO, (cells - 1).as_vec2());
        let at = |step: UVec2| {
            let cell = (place.as_uvec2() + step).min(cells - 1);
            heights[(cell.y * cells.x + cell.x) as usize] - base_m
        };
        let row = |z: u32| at(UVec2::new(0, z)) * (1.0 - place.x.fract()) + at(UVec2::new(1, z)) * place.x.fract();
        row(0) * (1.0 - place.y.fract()) + row(1) * place.y.fract()
    };
    let shares = (0..=quads).rev().flat_map(|z| (0..=quads).map(move |x| UVec2::new(x, z).as_vec2() / quads as f32));
    let raw = shares.flat_map(|share| ((height_at(share) / top_m * f32::from(u16::MAX)).round() as u16).to_le_bytes());
    (raw.collect(), json!({ "resolution": quads + 1, "size_m": [field_m.x, top_m, field_m.y], "base_m": base_m }))
}
