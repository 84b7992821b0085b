//! Snow from near by.

use firn_engine::Picture;
use firn_engine::math::Pose;
use firn_engine::render::{Lighting, RenderSettings, Renderer, Scene, SnowGrain, View};
use glam::{UVec2, Vec2, Vec3, vec3};

use crate::drawing::shoot;
use crate::pictures::{pixel, share_differing};
use crate::rig::{Field, assert_near};

const PIXELS: u32 = 200;
const PIXEL_M: f32 = 0.002;

/// Draws the field straight down from `height_m`, with an eye at each of these pixels along x.
fn seen(field: &mut Field, height_m: f32, eyes: &[u32], change: impl FnOnce(&mut SnowGrain)) -> Picture {
    field.frame.use_offscreen(UVec2::splat(PIXELS), eyes.len() as u32).unwrap();
    let mut settings = RenderSettings::default();
    let mut lighting = Lighting::default();
    change(&mut settings.grain);
    settings.shadow_texels = 16;
    settings.snow_shadows = false;
    lighting.key_colour = Vec3::splat(0.5);
    lighting.sky_colour = Vec3::splat(0.2);
    let mut renderer = Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap();
    let view = |&pixels: &u32| {
        let eye = vec3(0.5 + pixels as f32 * PIXEL_M, height_m, 0.5);
        View::orthographic(Pose::looking_at(eye, eye - Vec3::Y), Vec2::splat(PIXELS as f32 * PIXEL_M), 10.0)
    };
    let views: Vec<_> = eyes.iter().map(view).collect();
    shoot(&mut field.frame, &mut renderer, Scene::new(&lighting, Vec3::ZERO, 5.0).surface(&field.snow), &views)
}

fn plain(pixel: [u8; 4]) -> Option<Picture> {
    Some(Picture::from_fn(UVec2::ONE, |_| pixel))
}

#[test]
fn the_noise_texture_takes_the_white_from_0_8_to_1_1() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.2);
    let [dark, bright] = [0, 255].map(|red| {
        let level = seen(&mut field, 8.0, &[0], |grain| grain.noise = plain([red, 128, 128, 0])).pixels()[0][1];
        // Back through the sRGB curve and the highlights' shoulder.
        -(1.0 - ((f64::from(level) / 255.0 + 0.055) / 1.055).powf(2.4)).ln()
    });
    assert_near(bright / dark, 1.1 / 0.8, 0.03);
}

#[test]
fn the_detail_shows_near_the_eye_and_is_gone_by_6_m() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.2);
    let [near, far] = [0.5, 6.25].map(|height_m| {
        let smooth = seen(&mut field, height_m, &[0], |grain| grain.detail = plain([128, 128, 0, 0]));
        share_differing(&seen(&mut field, height_m, &[0], |_| {}), &smooth, 2)
    });
    assert!(near > 0.3);
    assert_eq!(far, 0.0);
}

#[test]
fn both_eyes_see_the_same_glints_and_they_change_only_as_the_head_moves() {
    let mut field = Field::open([1.0, 1.0], 0.1, 0.2);
    let both = seen(&mut field, 0.5, &[0, 32], |_| {});
    let [left, right] =
        [32, PIXELS].map(|x| Picture::from_fn(UVec2::new(PIXELS - 32, PIXELS), |at| pixel(&both, at + UVec2::X * x)));
    assert_eq!(share_differing(&left, &right, 4), 0.0);
    assert!(both == seen(&mut field, 0.5, &[0, 32], |_| {}));
    let [dull, moved] =
        [seen(&mut field, 0.5, &[0, 32], |grain| grain.sparkle = 0.0), seen(&mut field, 0.7, &[0, 32], |_| {})];
    assert!((0.001..0.05).contains(&share_differing(&both, &dull, 30)));
    assert!(share_differing(&both, &moved, 30) > 0.001);
}
