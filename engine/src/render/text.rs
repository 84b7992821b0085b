//! Words in the world, from one atlas of glyphs and in one draw.

use firn_shaders::passes::{Glyph, Glyphs};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::Shading;
use crate::error::Result;
use crate::graph::{Draw, Frame, Image, RasterPass, Rgba8, Target};
use crate::lettering::Pen;
use crate::math::Pose;
use crate::picture::Picture;

const CELL_TEXELS: u32 = 64;
const COLUMNS: u32 = 20;
/// The height of a line, and where a glyph's origin lies in its cell.
const LINE_TEXELS: f32 = 46.0;
const ORIGIN_TEXELS: Vec2 = Vec2::new(8.0, 46.0);
const LINE_SPACING: f32 = 1.1;

pub struct Label {
    pub text: String,
    pub pose: Pose,
    pub line_m: f32,
    pub colour: Vec4,
}

pub struct Typeface {
    atlas: Image<Rgba8>,
    /// In order, each with its advance in lines.
    letters: Vec<(char, f32)>,
}

impl Typeface {
    pub fn new(frame: &mut Frame, target: &Target) -> Result<Self> {
        frame.load_for::<Glyphs>(target)?;
        let (pen, letters) = (Pen::new(LINE_TEXELS), alphabet().collect::<Vec<_>>());
        let size = UVec2::new(COLUMNS, (letters.len() as u32).div_ceil(COLUMNS)) * CELL_TEXELS;
        let mut ink = vec![0; size.element_product() as usize];
        for (nth, &letter) in letters.iter().enumerate() {
            pen.write(&letter.to_string(), ORIGIN_TEXELS, |within, cover| {
                let at = cell_of(nth) * CELL_TEXELS + within.min(UVec2::splat(CELL_TEXELS - 1));
                ink[(at.y * size.x + at.x) as usize] = (cover * 255.0) as u8;
            });
        }
        Ok(Self {
            atlas: frame.texture("glyphs", &Picture::from_fn(size, |at| [ink[(at.y * size.x + at.x) as usize]; 4]))?,
            letters: letters.into_iter().map(|letter| (letter, pen.advance(letter) / LINE_TEXELS)).collect(),
        })
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading, labels: &[Label]) {
        let glyphs = &pass.stage(&labels.iter().flat_map(|label| self.set(label)).collect::<Vec<_>>());
        let cell_uv = CELL_TEXELS as f32 / self.atlas.size().as_vec2();
        pass.draw(
            Draw::vertices(glyphs.len() as u32 * 6),
            Glyphs { view: shading.view, atlas: &self.atlas, glyphs, cell_uv },
        );
    }

    fn set(&self, Label { text, pose, line_m, colour }: &Label) -> Vec<Glyph> {
        let find = |letter: char| {
            self.letters.binary_search_by_key(&letter, |known| known.0).unwrap_or(self.letters.len() - 1)
        };
        let [right, down] = [Vec3::X, Vec3::NEG_Y].map(|axis| pose.orientation * axis * *line_m);
        let (cell, mut glyphs) = (CELL_TEXELS as f32 / LINE_TEXELS, Vec::new());
        for (row, line) in text.lines().enumerate() {
            let width: f32 = line.chars().map(|letter| self.letters[find(letter)].1).sum();
            let mut pen = Vec2::new(-width / 2.0, row as f32 * LINE_SPACING + 0.3) - ORIGIN_TEXELS / LINE_TEXELS;
            for nth in line.chars().map(find) {
                glyphs.push(Glyph {
                    corner: pose.position + right * pen.x + down * pen.y,
                    column: cell_of(nth).x as f32,
                    right: right * cell,
                    row: cell_of(nth).y as f32,
                    down: down * cell,
                    opacity: colour.w,
                    colour: *colour,
                });
                pen.x += self.letters[nth].1;
            }
        }
        glyphs
    }
}

/// In order, ending with what stands for all others.
pub fn alphabet() -> impl Iterator<Item = char> {
    (' '..='~').chain('\u{a0}'..='\u{17f}').chain("–—‘’‚“”„•…€™★\u{fffd}".chars())
}

fn cell_of(nth: usize) -> UVec2 {
    UVec2::new(nth as u32 % COLUMNS, nth as u32 / COLUMNS)
}
