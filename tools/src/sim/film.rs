//! A step's `film`: pictures spread over the step, as a GIF or as numbered PNGs.

use anyhow::{Context, Result, ensure};
use firn_engine::Picture;
use serde::Deserialize;
use toml::Value;

use super::limits::{check_name, within};
use super::results::Results;
use super::scene::from_table;
use super::shot::Shot;

pub const PICTURES_PER_SECOND: f32 = 12.5;
const MAX_PIXELS: u64 = 1_000_000_000;
/// The effort spent on each picture's palette, from 1, the best, to 30, the quickest.
const PALETTE_SPEED: i32 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Film {
    pub name: String,
    #[serde(default = "usual_frames")]
    pub frames: u32,
    #[serde(default)]
    format: Format,
    #[serde(skip)]
    pub shot: Shot,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    #[serde(alias = "GIF")]
    Gif,
    #[serde(alias = "PNG")]
    Png,
}

/// A film that is being shot.
pub struct Reel<'a> {
    pub film: &'a Film,
    taken: u32,
    gif: Option<gif::Encoder<Vec<u8>>>,
}

fn usual_frames() -> u32 {
    25
}

impl Film {
    pub fn read(written: Value) -> Result<Self> {
        let mut keys = written.as_table().context("it must be a table, as in film = { name = \"storm\" }")?.clone();
        let film = Self { shot: Shot::take(&mut keys)?, ..from_table(keys)? };
        check_name(&film.name)?;
        within("frames", film.frames, 2.0..=9999.0)?;
        let pixels = film.shot.size().as_u64vec2().element_product() * u64::from(film.frames);
        ensure!(pixels <= MAX_PIXELS, "`size` and `frames` make {pixels} pixels, and the limit is {MAX_PIXELS}");
        Ok(film)
    }

    pub fn file_names(&self) -> Vec<String> {
        match self.format {
            Format::Gif => vec![self.file_name(0)],
            Format::Png => (0..self.frames).map(|index| self.file_name(index)).collect(),
        }
    }

    fn file_name(&self, index: u32) -> String {
        match self.format {
            Format::Gif => format!("{}.gif", self.name),
            Format::Png => format!("{}.{:04}.png", self.name, index + 1),
        }
    }
}

impl<'a> Reel<'a> {
    pub fn new(film: &'a Film) -> Result<Self> {
        let mut gif = None;
        if let Format::Gif = film.format {
            let size = film.shot.size().as_u16vec2();
            gif.insert(gif::Encoder::new(Vec::new(), size.x, size.y, &[])?).set_repeat(gif::Repeat::Infinite)?;
        }
        Ok(Self { film, taken: 0, gif })
    }

    /// Returns how many more pictures it needs once this share of the step is done. The last waits for the snow to
    /// come to rest, which is any share above 1.
    pub fn due(&self, share: f64) -> u32 {
        let last = self.film.frames - 1;
        let wanted = if share > 1.0 { last + 1 } else { ((share * f64::from(last) + 1e-6) as u32 + 1).min(last) };
        wanted.saturating_sub(self.taken)
    }

    pub fn add(&mut self, picture: &Picture, results: &Results) -> Result<()> {
        if let Some(gif) = &mut self.gif {
            let size = picture.size().as_u16vec2();
            let mut shown = gif::Frame::from_rgba_speed(size.x, size.y, &mut picture.pixels().concat(), PALETTE_SPEED);
            shown.delay = (100.0 / PICTURES_PER_SECOND) as u16;
            gif.write_frame(&shown)?;
        } else {
            results.write(&self.film.file_name(self.taken), &picture.to_png()?)?;
        }
        self.taken += 1;
        Ok(())
    }

    pub fn finish(self, results: &Results) -> Result<()> {
        self.gif.map_or(Ok(()), |gif| results.write(&self.film.file_name(0), &gif.into_inner()?))
    }
}
