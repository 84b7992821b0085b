//! Snow on things.

use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::{Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Cap, Fixture, Role};
use firn_engine::weather::Weather;
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, vec2, vec3};

use crate::drawing::{shoot, snow_seen};
use crate::rig::{Field, assert_near, block, lying, solid};
use crate::run::Run;

fn joined(blocks: impl IntoIterator<Item = Model>) -> Model {
    let mut all = Model::default();
    for block in blocks {
        all.add(&block, Affine3A::IDENTITY);
    }
    all
}

/// Returns a field and its caps under 40 cm of snow.
fn snowed_on(fixtures: Vec<Fixture>) -> (Field, Vec<Option<Cap>>) {
    let mut field = Field::new(&lying([4.0, 4.0], 0.1, 0.0), fixtures);
    field.snow.fall(40.0).unwrap();
    let caps = field.snow.caps(&mut field.frame).unwrap();
    (field, caps)
}

/// Returns whether snow stands higher than `height_m`, at each centimetre along x from `from`.
fn above(field: &mut Field, from: Vec2, height_m: f32) -> Vec<bool> {
    snow_seen(field, vec3(from.x + 1.0, 9.0, from.y), vec2(2.0, 0.01), 9.0 - height_m, UVec2::new(200, 1))
}

#[test]
fn a_cable_holds_at_most_3_cm_at_any_yaw_or_slope() {
    let mut cables = Vec::new();
    for (yaw, slope) in [(0.0, 0.0), (0.785, 0.0), (0.3, 0.3), (2.0, 0.785), (4.0, 1.0)] {
        let turn = Affine3A::from_rotation_translation(
            Quat::from_rotation_y(yaw) * Quat::from_rotation_z(slope),
            vec3(2.0, 6.0, 2.0),
        );
        let mut round = Model::default();
        round.add_rod((Vec3::NEG_X * 3.0, 0.01), (Vec3::X * 3.0, 0.01), 8, Paint::hex(0));
        cables.extend(
            [round, block([-3.0, 0.0, 0.0], [3.0, 0.02, 0.02])]
                .map(|cable| Fixture::new(&cable.placed(turn), Role::Thin)),
        );
    }
    let caps = snowed_on(cables).1;
    assert!(caps.iter().all(|cap| (0.001..=0.03).contains(&cap.unwrap().thickest_m)), "{caps:?}");
}

#[test]
fn five_slats_in_one_mesh_are_five_narrow_caps() {
    let slats = (0..5).map(|index| 1.0 + index as f32 * 0.12).map(|x| block([x, 0.42, 1.0], [x + 0.08, 0.45, 2.6]));
    let legs = [1.1, 2.45].map(|z| block([1.0, 0.0, z], [1.08, 0.42, z + 0.05]));
    let (mut field, caps) = snowed_on(vec![Fixture::new(&joined(slats.chain(legs)), Role::Solid)]);
    assert_near(caps[0].unwrap().thickest_m, 0.08, 0.005);
    assert_near(caps[0].unwrap().area_m2, 0.64, 1e-3);
    let tops = above(&mut field, vec2(0.5, 1.8), 0.51);
    assert_eq!(tops.windows(2).filter(|pair| pair[1] && !pair[0]).count(), 5);
    assert!(tops.iter().filter(|&&top| top).count() <= 30, "each is rounded");
}

#[test]
fn a_roof_joined_to_a_cable_keeps_its_depth_and_the_cable_stays_thin() {
    let mut model = Model::default();
    let corner = |x, z| vec3(x, 2.0, z);
    model.add_face(
        &[corner(0.0, 1.0), corner(0.0, 3.0), corner(2.0, 3.0), corner(2.0, 1.02), corner(2.0, 1.0)],
        Paint::hex(0),
    );
    model.add_face(&[corner(2.0, 1.0), corner(2.0, 1.02), corner(30.0, 1.02), corner(30.0, 1.0)], Paint::hex(0));
    let (mut field, caps) = snowed_on(vec![Fixture::new(&model, Role::Solid)]);
    assert_near(caps[0].unwrap().thickest_m, 0.4, 1e-4);
    assert!(above(&mut field, vec2(0.0, 2.0), 2.39)[100]);
    assert!(!above(&mut field, vec2(3.0, 1.01), 2.03).contains(&true));
    assert!(!above(&mut field, vec2(3.0, 1.01), 2.01).contains(&false));
}

#[test]
fn a_cap_has_a_lip_at_open_edges_and_none_at_seams_or_walls() {
    let halves = [
        solid([1.0, 2.0, 1.0], [2.0, 2.1, 3.0]),
        solid([2.0, 2.0, 0.7], [2.8, 2.1, 3.4]),
        solid([2.8, 0.0, 0.0], [3.0, 9.5, 4.0]),
    ];
    let (mut field, _) = snowed_on(halves.into());
    let [tops, feet] = [2.49, 2.11].map(|height_m| above(&mut field, vec2(0.8, 2.0), height_m));
    assert!(feet[21], "{tops:?}");
    assert!(!feet[16], "{tops:?}");
    assert!(!tops[28], "{tops:?}");
    assert!(tops[40..].iter().all(|&top| top), "{tops:?}");
}

#[test]
fn a_finely_meshed_sheet_half_under_a_roof_holds_the_snow_that_a_plain_one_does() {
    let [plain, fine] = [1, 100].map(|across| {
        let mut sheet = Model::default();
        for index in 0..across * across {
            let corner =
                |(x, z)| (vec3((index % across + x) as f32, 0.0, (index / across + z) as f32) / across as f32) + 1.0;
            sheet.add_face(&[(0, 0), (0, 1), (1, 1), (1, 0)].map(corner), Paint::hex(0));
        }
        let roof = solid([1.5, 9.5, 0.0], [3.0, 9.6, 3.0]);
        let (mut field, _) = snowed_on(vec![Fixture::new(&sheet, Role::Solid), roof]);
        snow_seen(&mut field, vec3(1.5, 9.0, 1.5), vec2(1.0, 0.01), 9.0 - 1.2, UVec2::new(100, 1))
    });
    for tops in [plain, fine] {
        assert!(tops[15..35].iter().all(|&top| top), "{tops:?}");
        assert!(tops[65..].iter().all(|&top| !top), "{tops:?}");
    }
}

#[test]
fn mirrored_sheltered_and_degenerate_shapes_get_the_right_caps() {
    let objects = [
        "name = 'mirrored'; size = [1, 1, 1]; at = [1, 0, 1]; scale = [-1, 1, 1]",
        "name = 'upturned'; size = [1, 1, 1]; at = [1, 1, 3]; scale = [1, -1, 1]",
        "name = 'table'; size = [2, 0.1, 1]; at = [4, 1, 1]",
        "name = 'roof'; size = [2, 0.1, 3]; at = [5, 3, 1]",
        "name = 'stool'; size = [0.4, 0.7, 0.4]; at = [5, 0, 2]",
    ];
    let run = Run::scene([6, 4], "", &objects, &["hours = 2; air = -6; precipitation = 5", "record end"]);
    for (object, area_m2, thickest_m) in
        [("mirrored", 1.0, 0.1), ("upturned", 1.0, 0.1), ("table", 1.0, 0.1), ("stool", 0.0, 0.0)]
    {
        assert_near(run.cap("end", object, "area_m2"), area_m2, 0.03);
        assert_near(run.cap("end", object, "thickest_m"), thickest_m, 0.002);
    }

    let mut junk = block([1.0, 1.0, 1.0], [2.0, 2.0, 2.0]);
    for corners in [
        [Vec3::ONE; 3],
        [Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0],
        [Vec3::NAN, Vec3::X, Vec3::Y],
        [Vec3::Y, vec3(0.0, 1.0, 1e-7), vec3(3.0, 1.0, 0.0)],
    ] {
        junk.add_face(&corners, Paint::hex(0));
    }
    let (mut field, caps) =
        snowed_on(vec![Fixture::new(&junk, Role::Solid), Fixture::new(&Model::default(), Role::Solid)]);
    assert!(caps[1].is_none());
    assert!(above(&mut field, vec2(0.5, 1.5), 2.39)[100]);
    assert_near(caps[0].unwrap().area_m2, 1.0, 1e-4);
}

#[test]
fn each_cap_melts_by_its_own_sun() {
    let objects = [
        "name = 'tower'; size = [2, 9, 1]; at = [1, 0, 5]",
        "name = 'shaded'; size = [1, 1, 1]; at = [1, 0, 2]",
        "name = 'sunny'; size = [1, 1, 1]; at = [4, 0, 2]",
    ];
    let run =
        Run::scene([6, 4], "depth = 0.1", &objects, &["hours = 8; air = 10; cloud = 0; sun = [180, 30]", "record end"]);
    assert_eq!(run.cap("end", "sunny", "thickest_m"), 0.0);
    assert!(run.cap("end", "shaded", "thickest_m") > 0.05);
}

#[test]
fn only_walls_that_face_the_snow_are_plastered() {
    let mut field = Field::new(&lying([6.0, 6.0], 0.1, 0.0), vec![solid([2.0, 0.0, 1.0], [4.0, 4.0, 5.0])]);
    let mut weather = Weather::new(-4.0, 4.0);
    weather.wind = vec2(8.0, 0.0);
    field.snow.weather(&weather, 7200.0).unwrap();
    field.settled();
    field.frame.use_offscreen(UVec2::splat(64), 1).unwrap();
    let mut renderer = Renderer::new(&mut field.frame, &RenderSettings::default(), &[&field.snow]).unwrap();
    let mut lighting = Lighting::default();
    let middle = vec3(3.0, 2.0, 3.0);
    lighting.haze_colour = Vec3::ZERO;
    let white = [Vec3::NEG_X, Vec3::X].map(|side| {
        let view = View::orthographic(Pose::looking_at(middle + side * 2.0, middle), Vec2::splat(2.5), 2.0);
        let picture =
            shoot(&mut field.frame, &mut renderer, Scene::new(&lighting, middle, 5.0).surface(&field.snow), &[view]);
        picture.pixels().iter().filter(|pixel| pixel[2] > 60).count() as f32 / 4096.0
    });
    assert!((0.15..0.7).contains(&white[0]), "{white:?}");
    assert_eq!(white[1], 0.0, "{white:?}");
}
