//! What the snow looks like, and that the picture agrees with the numbers.

use firn_engine::Picture;
use firn_engine::graph::{Frame, Shader};
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lamp, Lighting, RenderSettings, Renderer, Scene, SurfaceCache, View};
use firn_engine::weather::Flurry;
use firn_engine::weather::Weather;
use firn_shaders::passes::{
    Blur, Carve, Creep, Refresh, Slump, SnowSurface, Summarise, Sunlight, WeatherCaps, WeatherField,
};
use glam::{UVec2, Vec2, Vec3, vec2, vec3};
use spirq::spirv::Op;

use crate::pictures::{assert_looks_like, pixel, share_differing};
use crate::rig::{Field, assert_near, block, edge, frame, frame_with, lying, solid};

pub fn shoot(frame: &mut Frame, renderer: &mut Renderer, scene: &Scene, views: &[View]) -> Picture {
    renderer.draw(frame, scene, views).unwrap();
    let picture = frame.screenshot();
    frame.wait_for(picture).unwrap()
}

/// Looks straight down from `eye`, seeing only as far as `depth_m`. True where there is snow.
pub fn snow_seen(field: &mut Field, eye: Vec3, size_m: Vec2, depth_m: f32, pixels: UVec2) -> Vec<bool> {
    field.frame.use_offscreen(pixels, 1).unwrap();
    let mut settings = RenderSettings::default();
    let mut lighting = Lighting::default();
    settings.shadow_texels = 16;
    settings.multisampled = false;
    lighting.haze_colour = Vec3::ZERO;
    let mut renderer = Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap();
    let view = View::orthographic(Pose::looking_at(eye, eye - Vec3::Y), size_m, depth_m);
    let picture = shoot(&mut field.frame, &mut renderer, Scene::new(&lighting, eye, 5.0).surface(&field.snow), &[view]);
    picture.pixels().iter().map(|pixel| pixel[2] > 0).collect()
}

/// Draws a dug and trodden yard at night, with everything that the renderer draws.
fn yard(frame: Frame, eyes: &[f32]) -> (Picture, Vec<f32>) {
    let (min, max) = ([0.5, 0.0, 0.3], [3.5, 1.1, 0.5]);
    let mut field = Field::on(frame, &lying([4.0, 3.0], 0.025, 0.16), vec![solid(min, max)]);
    let blade = field.snow.add_carrier(1.0).unwrap();
    field.snow.sweep(blade, edge(0.6, 0.12, 1.3, 0.5), edge(1.9, -0.04, 1.3, 0.5)).unwrap();
    field.snow.throw(blade, vec3(2.0, 0.8, 1.3), vec3(2.0, 0.5, -0.6)).unwrap();
    field.snow.blur(vec2(1.3, 1.3), 1.0).unwrap();
    field.snow.tyre(vec2(0.0, 2.7), vec2(4.0, 2.5), 0.25).unwrap();
    for step in 0..5 {
        field.snow.boot(vec2(0.6 + step as f32 * 0.6, 1.9 + (step % 2) as f32 * 0.2), Vec2::X, false).unwrap();
    }
    field.settled();

    let Field { mut frame, snow, .. } = field;
    frame.use_offscreen(UVec2::new(360, 240), eyes.len() as u32).unwrap();
    // Grain that depends on where the head is would make a lone eye differ from one of a pair.
    let mut settings = RenderSettings::default();
    settings.grain.sparkle = 0.0;
    settings.grain.detail_reach_m = 100.0;
    let mut renderer = Renderer::new(&mut frame, &settings, &[&snow]).unwrap();
    let [wall, paving] = [block(min, max), block([0.0, -0.2, 0.0], [4.0, 0.0, 3.0])]
        .map(|model| GpuModel::new(&mut frame, &model).unwrap());
    let built = frame.counters().pipelines_built;

    let mut lighting = Lighting::default();
    lighting.key_colour = vec3(0.4, 0.5, 0.8);
    lighting.sky_colour = vec3(0.08, 0.1, 0.2);
    lighting.haze_colour = Vec3::splat(0.02);
    lighting.lamps.push(Lamp::new(vec3(3.4, 1.3, 1.6), vec3(6.0, 3.4, 1.2), 4.0));
    let middle = vec3(2.0, 0.2, 1.5);
    let in_place = [Pose::default()];
    let view = |&x: &f32| View::perspective(Pose::looking_at(vec3(2.0 + x, 2.6, 4.2), middle + Vec3::X * x), 0.7, 1.5);
    let mut scene = Scene::new(&lighting, middle, 3.0);
    let mut flurry = Flurry::default();
    flurry.advance(&Weather::new(-5.0, 8.0), 1.0);
    scene.surface(&snow).model(&wall, &in_place).model(&paving, &in_place).flakes(&flurry, 1.0);
    let picture = shoot(&mut frame, &mut renderer, &scene, &eyes.iter().map(view).collect::<Vec<_>>());
    assert_eq!(frame.counters().pipelines_built, built, "pipelines are built at load");
    (picture, snow.depth_map())
}

#[test]
fn the_yard_looks_as_it_should() {
    assert_looks_like("yard", &yard(frame(), &[0.0]).0);
}

#[test]
fn half_and_full_precision_hold_the_same_snow_and_draw_it_alike() {
    let [half, full] = [false, true].map(|full| frame_with(|settings| settings.full_precision = full));
    assert!(half.gpu().half_precision, "this device has no half precision to test");
    let [(half, half_depths), (full, full_depths)] = [half, full].map(|frame| yard(frame, &[0.0]));
    assert_eq!(half_depths, full_depths);
    assert!(half != full);
    assert!(share_differing(&half, &full, 2) <= 0.01);
}

#[test]
fn optimised_shaders_hold_the_same_snow_and_draw_it_alike() {
    for stage in SnowSurface::program().stages.iter().chain(Carve::program().stages) {
        assert!(stage.spirv(true, true).len() < stage.spirv(true, false).len(), "{}", stage.source);
    }
    let draw = |optimised| yard(frame_with(|settings| settings.optimised_shaders = optimised), &[0.0]);
    let [(plain, plain_depths), (optimised, optimised_depths)] = [false, true].map(draw);
    assert_eq!(plain_depths, optimised_depths);
    assert!(share_differing(&plain, &optimised, 2) <= 0.01);
}

#[test]
fn each_eye_of_one_pass_sees_what_it_would_alone() {
    let (both, _) = yard(frame(), &[-0.1, 0.1]);
    let eyes = [0, 1].map(|eye| Picture::from_fn(UVec2::new(360, 240), |at| pixel(&both, at + UVec2::X * 360 * eye)));
    assert!(share_differing(&eyes[0], &eyes[1], 2) > 0.1);
    assert!(share_differing(&eyes[1], &yard(frame(), &[0.1]).0, 2) < 0.001);
}

#[test]
fn a_45_degree_ramp_has_a_45_degree_normal_at_any_resolution() {
    for (cell, stride) in [(0.01, 1), (0.037, 3), (0.1, 1), (0.25, 2)] {
        let mut settings = lying([2.0, 1.5], cell, 3.0);
        settings.mesh_stride = stride;
        let mut field = Field::new(&settings, Vec::new());
        let blade = field.snow.add_carrier(f32::INFINITY).unwrap();
        field.snow.sweep(blade, edge(-0.5, 0.0, 0.75, 3.0), edge(2.5, 3.0, 0.75, 3.0)).unwrap();
        field.settled();
        let mut surfaces = SurfaceCache::new(&mut field.frame).unwrap();
        surfaces.update(&mut field.frame, &[&field.snow]).unwrap();
        let surface = surfaces.image(&field.snow).unwrap();
        let cells = field.snow.cells();
        let texels = field.frame.read_back_image(surface, UVec2::ZERO, cells).then(|texels| texels.to_vec());
        // Border cells included.
        for (index, texel) in field.frame.wait_for(texels).unwrap().into_iter().enumerate() {
            let [depth, x, z, _] = texel.map(f32::from);
            assert_near((-x).asin().to_degrees(), 45.0, 1.0);
            assert_near(z, 0.0, 0.01);
            assert_near(depth, 0.5 + (f64::from(index as u32 % cells.x) + 0.5) * f64::from(cell), 0.0025);
        }
        assert!(field.snow.normal_at(Vec2::ONE).unwrap().abs_diff_eq(vec3(-1.0, 1.0, 0.0).normalize(), 0.002));
        assert_near(field.snow.height_at(Vec2::ONE).unwrap(), 1.5, 0.001);
    }
}

#[test]
fn in_a_saddle_the_query_and_the_picture_agree_within_a_millimetre() {
    // One diagonal is 0.1 m above the other, so the wrong split, or a bilinear blend, is 5 cm out or more.
    for high in [[vec2(0.45, 0.45), vec2(0.55, 0.55)], [vec2(0.55, 0.45), vec2(0.45, 0.55)]] {
        let mut field = Field::open([1.0, 1.0], 0.1, 0.3);
        for corner in high {
            field.snow.brush(corner, 0.06, 0.1).unwrap();
        }
        field.settled();
        field.snow.weather(&Weather::new(-5.0, 60.0), 450.0).unwrap();
        for _ in 0..5 {
            field.tick();
        }
        let asked = field.depth(0.5, 0.5);
        let mut is_drawn_near = |y: f32| {
            snow_seen(&mut field, vec3(0.5, y + 0.001, 0.5), Vec2::splat(0.02), 0.002, UVec2::splat(65))[65 * 32 + 32]
        };
        assert_eq!([-0.003, 0.0, 0.003].map(|error| is_drawn_near(asked + error)), [false, true, false]);
    }
}

#[test]
fn the_picture_covers_the_field_exactly_at_any_mesh_density() {
    for stride in [1, 3, 16] {
        let mut settings = lying([10.0, 7.0], 0.1, 0.2);
        settings.mesh_stride = stride;
        let mut field = Field::new(&settings, Vec::new());
        let seen = snow_seen(&mut field, vec3(5.0, 2.0, 3.5), vec2(10.4, 7.4), 5.0, UVec2::new(260, 185));
        for (index, is_snow) in seen.into_iter().enumerate() {
            assert_eq!(
                is_snow,
                (5..255).contains(&(index % 260)) && (5..180).contains(&(index / 260)),
                "pixel {index}"
            );
        }
    }
}

/// Counts the scalar operations of arithmetic in 16 and in 32 bits.
fn float_arithmetic(spirv: &[u8]) -> [u32; 2] {
    const ARITHMETIC: [Op; 11] = {
        use Op::*;
        [FNegate, FAdd, FSub, FMul, FDiv, FMod, Dot, VectorTimesScalar, MatrixTimesVector, VectorTimesMatrix, ExtInst]
    };
    let words: Vec<_> = spirv.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let mut rest = &words[5..];
    let mut floats = std::collections::HashMap::new();
    let mut counts = [0; 2];
    while let Some(&first) = rest.first() {
        let op = first & 0xffff;
        let operands = &rest[1..first as usize >> 16];
        if op == Op::TypeFloat as u32 {
            floats.insert(operands[0], (usize::from(operands[1] != 16), 1));
        } else if let Some(&(width, _)) = (op == Op::TypeVector as u32).then(|| floats.get(&operands[1])).flatten() {
            floats.insert(operands[0], (width, operands[2]));
        } else if let Some(&(width, lanes)) =
            ARITHMETIC.iter().find(|&&known| known as u32 == op).and_then(|_| floats.get(&operands[0]))
        {
            counts[width] += lanes;
        }
        rest = &rest[operands.len() + 1..];
    }
    counts
}

#[test]
fn most_arithmetic_in_shading_and_the_refresh_is_16_bit() {
    for stage in [SnowSurface::program().stages[1], Refresh::program().stages[0]] {
        let [half, full] = float_arithmetic(stage.half.unwrap());
        println!("{}: {half} of {} float operations are 16-bit", stage.source, half + full);
        assert!(half > 2 * full, "{}: {half} against {full}", stage.source);
        assert_eq!(float_arithmetic(stage.full)[0], 0);
    }
}

#[test]
fn nothing_that_changes_the_snow_has_a_half_precision_build() {
    let weather = [WeatherField::program(), WeatherCaps::program(), Creep::program(), Sunlight::program()];
    for program in
        [Carve::program(), Slump::program(), Blur::program(), Summarise::program()].into_iter().chain(weather)
    {
        assert!(program.stages[0].half.is_none(), "{}", program.name);
    }
}
