//! A brand's pictures: finding them, and mounting them on a colour.

use std::fs;
use std::path::{Path, PathBuf};

use firn_engine::Picture;
use glam::{IVec2, UVec2, Vec3, Vec4, Vec4Swizzles};
use unicode_normalization::UnicodeNormalization;

use super::{Colour, FILE, svg};

const LOGO_PIXELS: u32 = 1024;
const PAPER_PIXELS: u32 = 512;
/// The margin around the logo, as a share of its shorter side.
const MARGIN: f32 = 0.14;
/// A pixel with less alpha than this cannot be seen.
const MIN_ALPHA: u8 = 8;
/// Ink with less contrast than this is lost on its backing.
const MIN_CONTRAST: f32 = 1.3;
/// A backing will do if it hides no more than this share of a logo's outline.
const MAX_HIDDEN_SHARE: f32 = 0.05;

pub fn find(folder: &Path, name: &str) -> Result<PathBuf, String> {
    // An APK's assets are one flat folder.
    if Path::new(name).file_name() != Some(name.as_ref()) || name.contains('\\') {
        return Err(format!("{name:?} must be the name of a file beside {FILE}"));
    }
    // A Mac names a file with each accent apart from its letter.
    let mut files = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let found = files.find(|file| file.file_name().to_string_lossy().nfc().eq(name.nfc()));
    Ok(found.map_or_else(|| folder.join(name), |file| folder.join(file.file_name())))
}

pub fn paper(path: &Path, backing: Colour) -> Result<Picture, String> {
    Ok(mounted(&read(path, svg::SvgArea::Page)?, backing, 0.0).shrunk_to(PAPER_PIXELS))
}

pub fn texture(path: &Path) -> Result<Picture, String> {
    Ok(read(path, svg::SvgArea::Page)?.shrunk_to(LOGO_PIXELS))
}

/// Trims the logo and lays it on `backing`. With none given, it takes one that shows the logo's outline.
pub fn logo(path: &Path, backing: Option<Colour>, background: Colour) -> Result<Picture, String> {
    let picture = read(path, svg::SvgArea::Drawing)?;
    let logo = trimmed(&picture).ok_or("it is wholly clear")?;
    let outline = outline(&picture);
    let hides = |backing: Colour, ink: Colour| ink.contrast(backing) < MIN_CONTRAST;
    let hidden = |&backing: &Colour| {
        let count = outline.iter().filter(|&&ink| hides(backing, ink)).count();
        count.max((outline.len() as f32 * MAX_HIDDEN_SHARE) as usize)
    };
    let choices = [Colour::LIGHT, background, Colour::DARK, Colour(0x8a9099)];
    let backing = backing.or(choices.into_iter().min_by_key(hidden)).unwrap_or(Colour::LIGHT);
    let mut inks = logo.pixels().iter().filter(|pixel| pixel[3] >= MIN_ALPHA);
    if !outline.is_empty() && inks.all(|&ink| hides(backing, Colour::of(ink))) {
        return Err(format!("it cannot be seen on colours.behind_logo {backing}: change that, or leave it out"));
    }
    Ok(mounted(&logo, backing, MARGIN).shrunk_to(LOGO_PIXELS))
}

fn read(path: &Path, area: svg::SvgArea) -> Result<Picture, String> {
    let is_svg = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"));
    let picture = if is_svg { svg::draw(path, area) } else { Picture::load(path) };
    picture.map_err(|cause| format!("{cause}. A brand's pictures may be PNG, JPEG, WebP or SVG"))
}

fn pixel(picture: &Picture, at: IVec2) -> Option<[u8; 4]> {
    let size = picture.size().as_ivec2();
    (at.min_element() >= 0 && at.cmplt(size).all()).then(|| picture.pixels()[(at.y * size.x + at.x) as usize])
}

/// Returns the place and colour of each pixel that can be seen.
fn inked(picture: &Picture) -> impl Iterator<Item = (IVec2, [u8; 4])> {
    let width = picture.size().x as i32;
    let pixels = (0..).zip(picture.pixels()).filter(|(_, pixel)| pixel[3] >= MIN_ALPHA);
    pixels.map(move |(index, &pixel)| (IVec2::new(index % width, index / width), pixel))
}

fn trimmed(picture: &Picture) -> Option<Picture> {
    let (min, max) = inked(picture).map(|(at, _)| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(Picture::from_fn((max - min + 1).as_uvec2(), |at| pixel(picture, min + at.as_ivec2()).unwrap_or_default()))
}

/// Returns the colours that meet its clear parts. White letters inside a red badge are not among them.
fn outline(logo: &Picture) -> Vec<Colour> {
    let is_clear = |at| pixel(logo, at).is_some_and(|pixel| pixel[3] < MIN_ALPHA);
    let is_rim = |at: IVec2| IVec2::AXES.into_iter().any(|axis| is_clear(at + axis) || is_clear(at - axis));
    inked(logo).filter(|&(at, _)| is_rim(at)).map(|(_, ink)| Colour::of(ink)).collect()
}

/// Lays a picture on `backing`, as a browser would.
fn mounted(picture: &Picture, backing: Colour, margin: f32) -> Picture {
    let backing = Vec3::from(backing.bytes().map(f32::from));
    let margin = UVec2::splat((picture.size().min_element() as f32 * margin) as u32);
    Picture::from_fn(picture.size() + margin * 2, |at| {
        let ink = Vec4::from(pixel(picture, at.as_ivec2() - margin.as_ivec2()).unwrap_or_default().map(f32::from));
        backing.lerp(ink.xyz(), ink.w / 255.0).extend(255.0).round().to_array().map(|level| level as u8)
    })
}
