//! The drawn field where the ground steps, and where the snow is thin.

use firn_engine::Picture;
use firn_engine::geometry::{Model, Paint};
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role};
use glam::{Affine3A, UVec2, Vec2, Vec3, vec3};

use crate::drawing::shoot;
use crate::rig::{Field, lying};

const MIDDLE: Vec3 = vec3(2.03, 0.0, 1.98);

/// Draws the field in even light, against black. `model` is black too.
fn seen(field: &mut Field, model: &Model, view: View, pixels: u32) -> Picture {
    field.frame.use_offscreen(UVec2::splat(pixels), 1).unwrap();
    let mut settings = RenderSettings::default();
    let mut lighting = Lighting::default();
    settings.shadow_texels = 16;
    settings.multisampled = false;
    lighting.haze_colour = Vec3::ZERO;
    lighting.key_colour = Vec3::ZERO;
    lighting.sky_colour = Vec3::ONE;
    lighting.bounce_colour = Vec3::ONE;
    let mut renderer = Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap();
    let model = GpuModel::new(&mut field.frame, model).unwrap();
    let mut scene = Scene::new(&lighting, MIDDLE, 5.0);
    shoot(&mut field.frame, &mut renderer, scene.model(&model, &[Pose::default()]).surface(&field.snow), &[view])
}

fn from_above(size_m: f32) -> View {
    View::orthographic(Pose::looking_at(MIDDLE + Vec3::Y * 5.0, MIDDLE), Vec2::splat(size_m), 6.0)
}

#[test]
fn the_field_closes_on_a_ledge_or_wall_at_any_angle_and_leaves_its_side_bare() {
    for (role, yaw) in
        [Role::Walkable, Role::Solid].into_iter().flat_map(|role| [0.0, 0.3, 0.785].map(|yaw| (role, yaw)))
    {
        let mut ledge = Model::default();
        let placement = Affine3A::from_translation(MIDDLE) * Affine3A::from_rotation_y(yaw);
        ledge.add_box(vec3(-0.62, 0.0, -0.62), vec3(0.62, 1.0, 0.62), Paint::hex(0));
        let ledge = ledge.placed(placement);
        let mut field = Field::new(&lying([4.0, 4.0], 0.1, 0.2), vec![Fixture::new(&ledge, role)]);

        // From above, only the brink itself may show: no gap beside it, and no tooth.
        for (index, pixel) in seen(&mut field, &ledge, from_above(2.0), 200).pixels().iter().enumerate() {
            let offset = vec3((index % 200) as f32 - 99.5, 0.0, (index / 200) as f32 - 99.5) / 100.0;
            let outside = placement.inverse().transform_vector3(offset).abs() - 0.62;
            let at_corner = outside.x > -0.1 && outside.z > -0.1 && outside.x.max(outside.z) < 0.0;
            assert!(
                pixel[0] > 60 || (-0.02..0.0).contains(&outside.x.max(outside.z)) || at_corner,
                "{role:?} {yaw}: {outside}"
            );
        }
        for side in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            let target = MIDDLE + Vec3::Y * 0.6;
            let away = placement.transform_vector3(side);
            let view = View::orthographic(Pose::looking_at(target + away * 2.0, target), Vec2::new(1.6, 0.7), 2.0);
            assert!(
                seen(&mut field, &ledge, view, 100).pixels().iter().all(|pixel| pixel[0] == 0),
                "{role:?} {yaw} {side}"
            );
        }
    }
}

#[test]
fn deep_snow_runs_over_a_crate_without_a_seam() {
    let mut low = Model::default();
    low.add_box(MIDDLE - vec3(0.4, 0.0, 0.3), MIDDLE + vec3(0.4, 0.3, 0.3), Paint::hex(0));
    let mut field = Field::new(&lying([4.0, 4.0], 0.1, 0.0), vec![Fixture::new(&low, Role::Solid)]);
    field.snow.fall(60.0).unwrap();
    assert!(field.settled().iter().all(|&(_, depth)| depth <= 0.5));
    let slanting = View::orthographic(
        Pose::looking_at(MIDDLE + vec3(1.0, 2.5, 1.5), MIDDLE + Vec3::Y * 0.5),
        Vec2::splat(1.6),
        6.0,
    );
    assert!(seen(&mut field, &low, slanting, 160).pixels().iter().all(|pixel| pixel[0] > 60));
}

#[test]
fn thin_snow_spreads_from_soft_clumps_to_full_coverage_at_10_cm() {
    let mut field = Field::open([4.1, 4.1], 0.1, 0.0);
    let mut before = vec![0u8; 160 * 160];
    let mut coverages = Vec::new();
    for _ in 0..=50 {
        field.settled();
        let now: Vec<_> =
            seen(&mut field, &Model::default(), from_above(3.8), 160).pixels().iter().map(|pixel| pixel[0]).collect();
        let linear = |level: u8| (f32::from(level) / 255.0).powf(2.2);
        assert!(
            now.iter().zip(&before).all(|(&now, &before)| now + 2 >= before && linear(now) - linear(before) < 0.4),
            "a clump popped in"
        );
        let is_speck = |index: usize| {
            [index - 1, index + 1, index - 160, index + 160]
                .iter()
                .all(|&near| now[index] > now[near].saturating_add(60))
        };
        assert!(!(161..160 * 159 - 1).any(is_speck));
        coverages.push(now.iter().filter(|&&level| level > 170).count() as f32 / now.len() as f32);
        before = now;
        field.snow.fall(0.2).unwrap();
    }
    assert_eq!(coverages[0], 0.0, "{coverages:?}");
    assert!((0.1..0.4).contains(&coverages[10]), "{coverages:?}");
    assert!((0.4..0.75).contains(&coverages[25]), "{coverages:?}");
    assert_eq!(coverages[50], 1.0, "{coverages:?}");
}

#[test]
fn a_print_is_drawn_finer_than_its_cells_and_turned_as_the_boot_points() {
    let mut field = Field::open([4.0, 4.0], 0.1, 0.15);
    let before = seen(&mut field, &Model::default(), from_above(0.6), 60);
    field.snow.boot(Vec2::new(MIDDLE.x, MIDDLE.z), Vec2::ONE, false).unwrap();
    field.settled();
    let after = seen(&mut field, &Model::default(), from_above(0.6), 60);
    // A pixel is a centimetre.
    let darkening = |x: i32, z: i32| {
        let index = ((30 + z) * 60 + 30 + x) as usize;
        i32::from(before.pixels()[index][0]) - i32::from(after.pixels()[index][0])
    };
    let [toe, heel, left, right] = [(7, 7), (-7, -7), (7, -7), (-7, 7)].map(|(x, z)| darkening(x, z));
    assert!(toe.min(heel) > 20, "{toe} {heel} {left} {right}");
    assert!(left.max(right) * 2 < toe.min(heel), "{toe} {heel} {left} {right}");
}
