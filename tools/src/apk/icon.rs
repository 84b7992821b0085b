//! The launcher's icon: the sponsor's logo, or a gift in the snow.

use firn_engine::Picture;
use glam::{UVec2, Vec2, vec2};
use hohohunt_event::brand::{Brand, Colour};

const PIXELS: u32 = 512;
const SNOW: Colour = Colour(0xf3f5fa);

pub fn of(brand: &Brand) -> Picture {
    let Some(logo) = brand.logo.as_ref().map(|logo| logo.shrunk_to(PIXELS)) else {
        // Drawn large and shrunk, which smooths its edges.
        let gift = |at: UVec2| gift(brand, at.as_vec2() / PIXELS as f32 - 1.0).opaque();
        return Picture::from_fn(UVec2::splat(PIXELS * 2), gift).shrunk_to(PIXELS);
    };
    let size = logo.size();
    let side = UVec2::splat(size.max_element());
    Picture::from_fn(side, |at| {
        let at = at.saturating_sub((side - size) / 2).min(size - 1);
        logo.pixels()[(at.y * size.x + at.x) as usize]
    })
}

/// Returns the icon's colour at a point. `at` runs from −1 to 1, rightward and downward.
fn gift(brand: &Brand, at: Vec2) -> Colour {
    let wrapping = &brand.wrappings[0];
    let half = vec2(at.x.abs(), at.y);
    let is_box = (half.x < 0.48 && at.y > -0.1) || (half.x < 0.56 && (-0.3..-0.12).contains(&at.y));
    let in_bow = ((half - vec2(0.2, -0.46)).rotate(Vec2::from_angle(0.6)) / vec2(0.24, 0.14)).length();
    if at.y > 0.52 + (at.x * 3.0).sin() * 0.08 {
        SNOW
    } else if (is_box && half.x < 0.09) || (!is_box && (0.5..1.0).contains(&in_bow)) {
        wrapping.ribbon
    } else if is_box {
        wrapping.paper
    } else {
        brand.colours.background
    }
}
