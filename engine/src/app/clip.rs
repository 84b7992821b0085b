//! Keeping a game's latest pictures, and writing them as a GIF.

use std::collections::VecDeque;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use glam::{IVec3, UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::error::{Error, Result, require};
use crate::files::Draft;
use crate::graph::{Frame, Readback};
use crate::jobs::{Job, Priority};
use crate::lettering::{self, Pen};
use crate::picture::Picture;

/// A GIF's pictures are made this many times as large, so that a viewer's own scaling blurs them less.
const ENLARGEMENT: u32 = 2;
/// Of a picture's 256 colours, this many are its commonest. The others go to those that would be furthest out.
const COMMONEST: usize = 192;
const CREDIT_PIXELS: f32 = 12.0;

type Colour = [u8; 4];

/// The last few seconds of a game's pictures, at up to 12.5 a second.
///
/// Give it the small pictures of [`PixelRenderer::draw_and_read`](crate::render::pixel::PixelRenderer::draw_and_read).
/// Each of their pixels becomes a square of four, and nothing is dithered.
pub struct Clip {
    length_seconds: f64,
    pictures: VecDeque<(f64, Readback<Picture>)>,
}

impl Clip {
    /// The shortest time for which a picture is shown.
    pub const PICTURE_SECONDS: f64 = 0.08;

    /// Makes an empty clip that keeps this many seconds, which may be infinite.
    pub fn new(length_seconds: f64) -> Self {
        Self { length_seconds, pictures: VecDeque::new() }
    }

    /// Returns whether it wants a picture of this moment.
    pub fn is_due(&self, seconds: f64) -> bool {
        self.pictures.back().is_none_or(|(last, _)| seconds - last >= Self::PICTURE_SECONDS - 1e-6)
    }

    /// Adds the picture of a moment, and forgets those that are now too old.
    pub fn add(&mut self, seconds: f64, picture: Readback<Picture>) {
        self.pictures.retain(|(taken, _)| seconds - taken <= self.length_seconds);
        self.pictures.push_back((seconds, picture));
    }

    /// Hands its pictures to a worker, which writes a GIF that loops and returns its path. `credit` is written in a corner
    /// of each. Those from before the screen changed size are left out.
    pub fn write(&mut self, frame: &mut Frame, path: PathBuf, credit: Option<&str>) -> Result<Job<Result<PathBuf>>> {
        require!(!self.pictures.is_empty(), "nothing has been filmed yet");
        let arrived = self.pictures.drain(..).map(|(seconds, picture)| Ok((seconds, frame.arrived(picture)?)));
        let mut pictures = arrived.collect::<Result<Vec<_>>>()?;
        let size = pictures[pictures.len() - 1].1.size();
        pictures.retain(|(_, picture)| picture.size() == size);
        let credit = credit.map(str::to_owned);
        let write = move || write_gif(&path, pictures, credit.as_deref()).map(|()| path);
        Ok(frame.jobs().spawn(Priority::Background, write))
    }
}

fn write_gif(path: &Path, pictures: Vec<(f64, Picture)>, credit: Option<&str>) -> Result<()> {
    let small = pictures[0].1.size();
    let size = (small * ENLARGEMENT).as_u16vec2();
    let draft = BufWriter::new(Draft::of(path)?);
    let mut gif = gif::Encoder::new(draft, size.x, size.y, &[]).map_err(Error::in_file(path))?;
    gif.set_repeat(gif::Repeat::Infinite).map_err(Error::in_file(path))?;
    for (index, (seconds, picture)) in pictures.iter().enumerate() {
        let mut pixels = picture.pixels().to_vec();
        if let Some(credit) = credit {
            write_credit(&mut pixels, small, credit);
        }
        let (palette, indices) = indexed(&pixels);
        let rows = indices.chunks(small.x as usize).flat_map(|row| std::iter::repeat_n(row, ENLARGEMENT as usize));
        let enlarged: Vec<_> = rows.flatten().flat_map(|&index| [index; ENLARGEMENT as usize]).collect();
        let mut shown = gif::Frame::from_palette_pixels(size.x, size.y, enlarged, palette, None);
        let shown_seconds = pictures.get(index + 1).map_or(Clip::PICTURE_SECONDS, |(next, _)| next - seconds);
        shown.delay = (shown_seconds * 100.0).round() as u16;
        gif.write_frame(&shown).map_err(Error::in_file(path))?;
    }
    let buffered = gif.into_inner().map_err(Error::in_file(path))?;
    buffered.into_inner().map_err(Error::in_file(path))?.keep().map_err(Error::in_file(path))
}

/// Writes white on black in the top left corner.
fn write_credit(pixels: &mut [Colour], size: UVec2, credit: &str) {
    let card = Vec2::new(lettering::width(credit) * CREDIT_PIXELS + 4.0, CREDIT_PIXELS + 2.0).as_uvec2().min(size);
    for row in pixels.chunks_mut(size.x as usize).take(card.y as usize) {
        row[..card.x as usize].fill([0, 0, 0, u8::MAX]);
    }
    Pen::new(CREDIT_PIXELS).write(credit, Vec2::new(2.0, 1.0), |at, coverage| {
        if at.cmplt(card).all() {
            let level = (coverage.clamp(0.0, 1.0) * 3.0).round() as u8 * 85;
            let pixel = &mut pixels[(at.y * size.x + at.x) as usize];
            *pixel = [level, level, level, u8::MAX].max(*pixel);
        }
    });
}

/// Returns a palette of up to 256 of the pixels' own colours, and each pixel's nearest.
fn indexed(pixels: &[Colour]) -> (Vec<u8>, Vec<u8>) {
    let mut counts = FxHashMap::<Colour, u32>::default();
    for &pixel in pixels {
        *counts.entry(pixel).or_default() += 1;
    }
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_unstable_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let rgb = |[red, green, blue, _]: Colour| IVec3::new(red.into(), green.into(), blue.into());
    // Each colour's squared distance from the palette so far, and the entry that is that near.
    let mut nearest = vec![(i32::MAX, 0); colours.len()];
    let mut palette = Vec::new();
    for entry in 0..colours.len().min(256) {
        let furthest = || (0..colours.len()).max_by_key(|&index| nearest[index].0).unwrap_or(0);
        let chosen = colours[if entry < COMMONEST { entry } else { furthest() }];
        palette.extend(&chosen[..3]);
        for (nearest, &colour) in nearest.iter_mut().zip(&colours) {
            *nearest = (rgb(colour).distance_squared(rgb(chosen)), entry as u8).min(*nearest);
        }
    }
    let entries: FxHashMap<_, _> = colours.into_iter().zip(nearest.into_iter().map(|(_, entry)| entry)).collect();
    (palette, pixels.iter().map(|pixel| entries[pixel]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_bright_colour_keeps_its_place_among_many_greys() {
        let greys = (0..600u32).map(|index| [100 + (index % 25) as u8, 100 + (index / 25) as u8, 110, 255]);
        let pixels: Vec<_> = greys.clone().chain(greys).chain([[255, 0, 0, 255]]).collect();
        let (palette, indices) = indexed(&pixels);
        assert_eq!(palette.len(), 256 * 3);
        assert_eq!(palette[usize::from(indices[1200]) * 3..][..3], [255, 0, 0]);
    }
}
