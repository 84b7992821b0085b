//! Comparing pictures.

use std::env;

use firn_engine::Picture;
use glam::{UVec2, Vec3};

use crate::rig::{built, in_repo};

/// Devices place an edge's pixels a little differently, so the eye's blur is imitated with blocks.
const BLOCK: u32 = 3;
const NOTICEABLE: f32 = 6.0;
const MAX_NOTICEABLE_SHARE: f32 = 0.004;

pub fn pixel(picture: &Picture, at: UVec2) -> [u8; 4] {
    picture.pixels()[(at.y * picture.size().x + at.x) as usize]
}

/// Returns the share of pixels in which some channel differs by more than `levels`.
pub fn share_differing(a: &Picture, b: &Picture, levels: u8) -> f32 {
    assert_eq!(a.size(), b.size());
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > levels);
    let share = a.pixels().iter().zip(b.pixels()).filter(differs).count() as f32 / a.pixels().len() as f32;
    println!("{:.3}% of pixels differ by more than {levels}/255", share * 100.0);
    share
}

/// Compares with `tests/pictures/NAME.png`. `FIRN_BLESS=1` replaces that, and fails so that it is looked at.
#[track_caller]
pub fn assert_looks_like(name: &str, picture: &Picture) {
    let path = in_repo(&format!("tests/pictures/{name}.png"));
    if env::var_os("FIRN_BLESS").is_some() {
        picture.save(&path).unwrap();
        panic!("wrote {}: look at it, then run again without FIRN_BLESS", path.display());
    }
    let heat = heat_map(&Picture::load(path).unwrap(), picture);
    let share = heat.pixels().iter().filter(|heat| heat[0] == u8::MAX).count() as f32 / heat.pixels().len() as f32;
    if share > MAX_NOTICEABLE_SHARE {
        picture.save(built(&format!("{name}.new.png"))).unwrap();
        heat.save(built(&format!("{name}.heat.png"))).unwrap();
        panic!("{:.1}% of {name} looks different: see {}", share * 100.0, built(&format!("{name}.heat.png")).display());
    }
}

/// Draws a picture that is full red where a block's colour has changed noticeably, with channels weighted as the eye
/// weights them.
fn heat_map(a: &Picture, b: &Picture) -> Picture {
    assert_eq!(a.size(), b.size());
    Picture::from_fn(a.size() / BLOCK, |block| {
        let colour = |picture, at| Vec3::from_slice(&pixel(picture, at).map(f32::from));
        let pixels = (0..BLOCK * BLOCK).map(|index| block * BLOCK + UVec2::new(index % BLOCK, index / BLOCK));
        let change = pixels.map(|at| colour(a, at) - colour(b, at)).sum::<Vec3>() / (BLOCK * BLOCK) as f32;
        let seen = (change * change).dot(Vec3::new(0.3, 0.55, 0.15)).sqrt();
        [(seen / NOTICEABLE * 255.0) as u8, 0, 0, u8::MAX]
    })
}
