//! Words in the world, from one atlas of glyphs and in one draw.

use firn_shaders::passes::{Glyph, Glyphs};
use glam::{UVec2, Vec2, Vec3, Vec4};

use super::{Renderer, Shading};
use crate::error::Result;
use crate::graph::{Draw, Frame, Image, RasterPass, Rgba8, Target};
use crate::lettering::{self, ALPHABET, Font};
use crate::math::Pose;
use crate::picture::Picture;

const CELL_TEXELS: u32 = 64;
const COLUMNS: u32 = 32;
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
    font: Font,
    atlas: Image<Rgba8>,
}

impl Renderer {
    /// Writes all of a scene's text in this font from now on.
    #[doc(hidden)]
    pub fn set_font(&mut self, frame: &mut Frame, font: &Font) -> Result<()> {
        self.typeface = Typeface::of(frame, font.clone())?;
        Ok(())
    }
}

impl Typeface {
    pub fn new(frame: &mut Frame, target: &Target) -> Result<Self> {
        frame.load_for::<Glyphs>(target)?;
        Self::of(frame, Font::default())
    }

    fn of(frame: &mut Frame, font: Font) -> Result<Self> {
        let pen = font.pen(LINE_TEXELS);
        let size = UVec2::new(COLUMNS, (ALPHABET.len() as u32).div_ceil(COLUMNS)) * CELL_TEXELS;
        let mut ink = vec![0; size.element_product() as usize];
        for (index, letter) in ALPHABET.iter().enumerate() {
            pen.write(&letter.to_string(), ORIGIN_TEXELS, |within, opacity| {
                let at = cell_of(index) * CELL_TEXELS + within.min(UVec2::splat(CELL_TEXELS - 1));
                ink[(at.y * size.x + at.x) as usize] = (opacity * 255.0) as u8;
            });
        }
        let atlas = Picture::from_fn(size, |at| [ink[(at.y * size.x + at.x) as usize]; 4]);
        Ok(Self { font, atlas: frame.texture("glyphs", &atlas)? })
    }

    pub fn draw(&self, pass: &mut RasterPass, shading: &Shading, labels: &[Label]) {
        let glyphs = &pass.stage(&labels.iter().flat_map(|label| label.glyphs(&self.font)).collect::<Vec<_>>());
        let cell_uv = CELL_TEXELS as f32 / self.atlas.size().as_vec2();
        pass.draw(
            Draw::vertices(glyphs.len() as u32 * 6),
            Glyphs { view: shading.view, atlas: &self.atlas, glyphs, cell_uv },
        );
    }
}

impl Label {
    fn glyphs(&self, font: &Font) -> Vec<Glyph> {
        let Self { text, pose, line_m, colour } = self;
        let [right, down] = [Vec3::X, Vec3::NEG_Y].map(|axis| pose.orientation * axis * *line_m);
        let cell = CELL_TEXELS as f32 / LINE_TEXELS;
        let mut glyphs = Vec::new();
        for (row, line) in text.lines().enumerate() {
            let start = Vec2::new(-font.width(line) / 2.0, row as f32 * LINE_SPACING + 0.3);
            let mut pen = start - ORIGIN_TEXELS / LINE_TEXELS;
            for index in lettering::glyphs(line) {
                glyphs.push(Glyph {
                    corner: pose.position + right * pen.x + down * pen.y,
                    column: cell_of(index).x as f32,
                    right: right * cell,
                    row: cell_of(index).y as f32,
                    down: down * cell,
                    opacity: colour.w,
                    colour: *colour,
                });
                pen.x += font.advance(ALPHABET[index]);
            }
        }
        glyphs
    }
}

fn cell_of(index: usize) -> UVec2 {
    UVec2::new(index as u32 % COLUMNS, index as u32 / COLUMNS)
}
