//! What cutting, throwing and packing look like in the smooth look, and what a lamp does to them.

use firn_engine::Picture;
use firn_engine::math::Pose;
use firn_engine::render::{Clods, Inspection, Lamp, Lighting, RenderSettings, Renderer, Scene, View};
use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use crate::drawing::shoot;
use crate::pictures::{pixel, share_differing};
use crate::rig::{Field, built, edge};

const PIXELS: u32 = 160;
const MIDDLE: Vec3 = vec3(1.0, 0.15, 1.0);

struct Shot {
    settings: RenderSettings,
    lighting: Lighting,
    view: View,
    inspection: Option<Inspection>,
}

impl Shot {
    /// Takes in a square of this width about the middle, from a direction.
    fn toward(way: Vec3, width_m: f32) -> Self {
        let mut settings = RenderSettings::default();
        settings.multisampled = false;
        settings.shadow_texels = 512;
        let mut lighting = Lighting::default();
        lighting.key_colour *= 0.4;
        let view = View::orthographic(Pose::looking_at(MIDDLE - way * 0.6, MIDDLE), Vec2::splat(width_m), 3.0);
        Self { settings, lighting, view, inspection: None }
    }

    fn of(&self, field: &mut Field, name: &str) -> Picture {
        field.settled();
        field.frame.use_offscreen(UVec2::splat(PIXELS), 1).unwrap();
        let mut renderer = Renderer::new(&mut field.frame, &self.settings, &[&field.snow]).unwrap();
        let mut scene = Scene::new(&self.lighting, MIDDLE, 2.0);
        scene.surface(&field.snow).inspect(self.inspection);
        let picture = shoot(&mut field.frame, &mut renderer, &scene, &[self.view]);
        picture.save(built(&format!("close-up/{name}.png"))).unwrap();
        picture
    }
}

/// Returns 30 cm of snow, of which the south half has been cut down to 2 cm.
fn cut() -> Field {
    let mut field = Field::open([2.0, 2.0], 0.02, 0.3);
    field.snow.plough(edge(-1.0, 0.02, 1.75, 1.5), edge(3.0, 0.02, 1.75, 1.5), 0.0).unwrap();
    field
}

fn mean(picture: &Picture, rows: std::ops::Range<u32>) -> Vec3 {
    let colours: Vec<_> = rows.flat_map(|y| (40..120).map(move |x| pixel(picture, UVec2::new(x, y)))).collect();
    colours.iter().map(|&[red, green, blue, _]| vec3(red.into(), green.into(), blue.into())).sum::<Vec3>()
        / colours.len() as f32
}

/// Returns the share of the middle that changes with a small step.
fn roughness(picture: &Picture, step: UVec2) -> f32 {
    let part = |offset: UVec2| Picture::from_fn(UVec2::splat(70), |at| pixel(picture, at + offset + 45));
    share_differing(&part(UVec2::ZERO), &part(step), 8)
}

#[test]
fn a_cut_face_is_scored_and_glints_and_turns_blue_toward_its_foot() {
    let mut field = cut();
    let mut shot = Shot::toward(Vec3::NEG_Z, 0.4);
    shot.lighting.to_key = vec3(0.1, 0.8, 0.6);
    let face = shot.of(&mut field, "face");
    let [along, down] = [UVec2::new(5, 0), UVec2::new(0, 5)].map(|step| roughness(&face, step));
    assert!(down > 0.1 && down > along * 1.2, "{along} {down}");
    let [lip, foot] = [mean(&face, 25..45), mean(&face, 105..125)];
    assert!(foot.z - foot.x > lip.z - lip.x + 8.0 && foot.x < lip.x - 15.0, "{lip} {foot}");
    shot.settings.grain.sparkle = 0.0;
    assert!(share_differing(&face, &shot.of(&mut field, "dull face"), 25) > 0.001);
}

#[test]
fn light_from_behind_passes_through_a_lip_and_not_through_the_wall_below() {
    let mut field = cut();
    let mut shot = Shot::toward(Vec3::NEG_Z, 0.4);
    shot.lighting.to_key = vec3(0.0, 0.3, -1.0);
    let backlit = shot.of(&mut field, "backlit");
    shot.lighting.key_colour = Vec3::ZERO;
    let unlit = shot.of(&mut field, "unlit");
    let [lip, foot] = [22..35, 105..125].map(|rows| (mean(&backlit, rows.clone()) - mean(&unlit, rows)).y);
    assert!(lip > 5.0 && foot < 1.0, "{lip} {foot}");
}

#[test]
fn a_lamp_with_shadows_leaves_the_foot_of_a_cut_dark() {
    let mut field = cut();
    let mut shot = Shot::toward(Vec3::NEG_Y, 1.6);
    shot.lighting.key_colour = Vec3::ZERO;
    shot.lighting.sky_colour = Vec3::splat(0.05);
    field.snow.fall(12.0).unwrap();
    let lamp = Lamp::new(vec3(1.0, 1.0, 0.2), Vec3::splat(2.0), 4.0);
    let [plain, shadowed] = [lamp, lamp.with_shadows()].map(|lamp| {
        shot.lighting.lamps = vec![lamp];
        let picture = shot.of(&mut field, "lamp");
        [40..60, 90..105, 135..150].map(|rows| mean(&picture, rows).x)
    });
    assert!(shadowed[1] < plain[1] * 0.6, "{plain:?} {shadowed:?}");
    assert!([0, 2].iter().all(|&open| (shadowed[open] - plain[open]).abs() < 2.0), "{plain:?} {shadowed:?}");
}

#[test]
fn thrown_snow_is_lumpy_and_keeps_its_clods_and_packed_snow_is_smooth_and_dark() {
    let shot = Shot::toward(Vec3::NEG_Y, 0.8);
    let mut field = Field::open([2.0, 2.0], 0.02, 0.15);
    let fallen = shot.of(&mut field, "fallen");
    let mut clods = Clods::new(&mut field.frame).unwrap();
    let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
    field.snow.sweep(blade, edge(0.2, 0.0, 0.2, 0.3), edge(1.0, 0.0, 0.2, 0.3)).unwrap();
    field.snow.throw(blade, vec3(1.0, 0.6, 0.7), Vec3::Z).unwrap();
    for _ in 0..120 {
        field.tick();
        clods.tick(&field.snow, 1.0 / 72.0);
    }
    let thrown = shot.of(&mut field, "thrown");
    assert!(clods.resting().count() >= 8);
    assert!(clods.resting().all(|(at, radius_m)| (at.y - field.depth(at.x, at.z)).abs() < radius_m));

    let mut field = Field::open([2.0, 2.0], 0.02, 0.15);
    field.snow.tyre(vec2(0.0, 1.0), vec2(2.0, 1.0), 1.2).unwrap();
    let packed = shot.of(&mut field, "packed");
    let [of_packed, of_fallen, of_thrown] = [&packed, &fallen, &thrown].map(|seen| roughness(seen, UVec2::splat(4)));
    assert!(of_packed < of_fallen && of_thrown > of_fallen * 1.5, "{of_packed} {of_fallen} {of_thrown}");
    assert!(mean(&packed, 50..110).x < mean(&fallen, 50..110).x - 20.0);
}

#[test]
fn the_snow_takes_a_colour_and_can_be_drawn_as_its_triangles_normals_and_depth() {
    let mut field = cut();
    let mut shot = Shot::toward(Vec3::NEG_Y, 0.32);
    shot.settings.grain.colour = vec3(0.9, 0.2, 0.2);
    let pink = mean(&shot.of(&mut field, "pink"), 0..40);
    assert!(pink.x > pink.z + 30.0, "{pink}");
    let [wireframe, normals, depth] =
        [Inspection::Wireframe, Inspection::Normals, Inspection::Depth].map(|inspection| {
            shot.inspection = Some(inspection);
            shot.of(&mut field, &format!("{inspection:?}"))
        });
    // A row crosses 16 cells, and each has a side and a diagonal.
    let is_wire = |x: u32| pixel(&wireframe, UVec2::new(x, 20))[2] > 130;
    assert!((30..=33).contains(&(1..PIXELS).filter(|&x| is_wire(x) && !is_wire(x - 1)).count()));
    assert!(mean(&normals, 0..40).abs_diff_eq(vec3(137.0, 255.0, 137.0), 2.0), "{}", mean(&normals, 0..40));
    assert!(mean(&depth, 0..40).y > mean(&depth, 120..160).y + 40.0);
}
