//! Sun and shade, meltwater, icicles and frost.

use firn_engine::geometry::Model;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::{Sun, Weather};
use glam::{Affine3A, UVec2, Vec2, Vec3, vec3};

use crate::drawing::shoot;
use crate::rig::{Field, assert_near, block, lying};
use crate::run::Run;

const WALL: &str = "name = 'wall'; size = [20, 2, 0.4]; at = [2, 0, 5]";
const AWNING: &str = "name = 'awning'; size = [2, 0.1, 1]; at = [2, 2.5, 1]";

#[test]
fn sunlit_snow_melts_at_1_6_and_shaded_at_0_35_of_the_even_rate() {
    let skies = ["cloud = 0; even_melt = true", "cloud = 0", "cloud = 0.5", "cloud = 1"];
    let steps: Vec<_> = (0..4)
        .flat_map(|index| [format!("hours = 3; air = 5; sun = [180, 30]; {}", skies[index]), format!("record {index}")])
        .collect();
    let run = Run::scene([4, 7], "depth = 0.4", &[WALL], &steps.iter().map(String::as_str).collect::<Vec<_>>());
    let mass = |index: usize, z| run.at(&format!("{index}.mass"))(2.0, z);
    let even = 40.0 - mass(0, 6.5);
    assert_eq!(mass(0, 3.5), mass(0, 6.5));
    for (index, sunlit, shaded) in [(1, 1.6, 0.35), (2, 1.3, 0.675), (3, 1.0, 1.0)] {
        assert_near((mass(index - 1, 6.5) - mass(index, 6.5)) / even, sunlit, 0.002);
        assert_near((mass(index - 1, 3.5) - mass(index, 3.5)) / even, shaded, 0.002);
    }
    // The wall stands 1.6 m above the snow, so its shadow is 2.8 m long.
    assert_eq!([1.8, 2.2, 4.7, 5.3].map(|z| run.at("0.sun")(2.0, z)), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_sun_map_agrees_with_drawn_shadows_even_of_buildings_beyond_the_field() {
    let turned =
        |model: Model, x, z| model.placed(Affine3A::from_translation(vec3(x, 0.0, z)) * Affine3A::from_rotation_y(0.5));
    let mut town = turned(block([0.0; 3], [1.5, 2.0, 1.0]), 4.0, 4.0);
    for (x, z) in [(3.0, 12.0), (-6.0, 5.0), (14.0, 9.0), (7.0, -5.0)] {
        town.add(&turned(block([0.0; 3], [2.0, 7.0, 2.0]), x, z), Affine3A::IDENTITY);
    }
    assert_sun_map_matches_shadows(&town);
}

#[test]
fn the_sun_passes_under_and_between_overhangs_within_the_field_and_beyond_it() {
    let mut town = block([4.0, 0.0, 1.0], [6.0, 3.5, 2.0]);
    for (min, max) in [
        ([4.0, 2.4, 2.0], [6.0, 2.5, 3.0]),
        ([1.0, 2.0, 5.0], [8.0, 2.1, 5.8]),
        ([2.0, 2.6, 7.0], [9.0, 2.7, 8.8]),
        ([0.0, 4.0, 11.0], [7.0, 4.3, 12.0]),
        ([-4.0, 3.0, 1.0], [-3.0, 3.2, 9.0]),
    ] {
        town.add(&block(min, max), Affine3A::IDENTITY);
    }
    assert_sun_map_matches_shadows(&town);
}

#[test]
fn an_awning_shades_its_own_width_and_the_cap_of_what_stands_there() {
    let objects = [
        "name = 'awning'; size = [4, 0.1, 1]; at = [2, 2.5, 8.5]",
        "name = 'under'; size = [0.4, 0.6, 0.4]; at = [1, 0, 6.5]",
        "name = 'shaded'; size = [0.4, 0.6, 0.4]; at = [3, 0, 3.9]",
    ];
    let steps = ["hours = 3; air = 5; cloud = 0; sun = [180, 22]", "record end"];
    let run = Run::scene([4, 10], "depth = 0.1", &objects, &steps);
    let sun = run.at("end.sun");
    let shaded_m: Vec<_> = (0..100).map(|row| row as f32 * 0.1 + 0.05).filter(|&z| sun(2.0, z) == 0.0).collect();
    // The awning's width, and 0.25 m for its thickness.
    assert_near(shaded_m.len() as f32 * 0.1, 1.25, 0.16);
    assert_near(shaded_m[0], 8.0 - 2.55 / 22_f64.to_radians().tan(), 0.2);
    assert!(run.cap("end", "shaded", "thickest_m") > run.cap("end", "under", "thickest_m") + 0.01);
}

fn assert_sun_map_matches_shadows(town: &Model) {
    let mut field = Field::new(&lying([10.0, 8.0], 0.1, 0.12), vec![Fixture::new(town, Role::Solid)]);
    field.frame.use_offscreen(UVec2::new(100, 80), 1).unwrap();
    let mut settings = RenderSettings::default();
    settings.snow_shadows = false;
    let mut renderer = Renderer::new(&mut field.frame, &settings, &[&field.snow]).unwrap();
    let town = GpuModel::new(&mut field.frame, town).unwrap();
    let middle = vec3(5.0, 0.0, 4.0);
    let view = View::orthographic(Pose::looking_at(middle + Vec3::Y, middle), Vec2::new(10.0, 8.0), 2.0);
    for (azimuth, elevation) in [(180.0, 35.0), (118.0, 22.0), (262.0, 40.0), (20.0, 30.0), (225.0, 15.0)] {
        let sun = Sun::new(azimuth, elevation);
        let mut lighting = Lighting::default();
        lighting.to_key = sun.direction();
        lighting.sky_colour = Vec3::ZERO;
        lighting.bounce_colour = Vec3::ZERO;
        lighting.haze_colour = Vec3::ZERO;
        let sunlit = field.snow.survey(&mut field.frame, sun).unwrap().sunlit;
        let mut scene = Scene::new(&lighting, middle, 9.0);
        let picture = shoot(
            &mut field.frame,
            &mut renderer,
            scene.model(&town, &[Pose::default()]).surface(&field.snow),
            &[view],
        );
        let drawn_lit = |x: i32, z: i32| picture.pixels()[(z.clamp(0, 79) * 100 + x.clamp(0, 99)) as usize][0] > 90;
        for (x, z) in (2..78).flat_map(|z| (2..98).map(move |x| (x, z))) {
            let is_lit = sunlit[(z * 100 + x) as usize] == 1.0;
            assert!(
                (0..25).any(|near| drawn_lit(x + near % 5 - 2, z + near / 5 - 2) == is_lit),
                "{x}, {z} under {sun:?}"
            );
        }
        assert!((400.0..7600.0).contains(&sunlit.iter().map(|lit| 1.0 - lit).sum::<f32>()), "{sun:?}");
    }
}

#[test]
fn the_thaw_is_slow_near_zero_fast_in_warm_sun_and_faster_in_rain() {
    let steps = [
        "hours = 2; air = 0.5",
        "record mild",
        "hours = 2; air = 6; cloud = 0",
        "record sun",
        "hours = 2; air = 6; precipitation = 2",
        "record rain",
    ];
    let run = Run::scene([1, 1], "depth = 0.4", &[], &steps);
    let [mild, sun, rain] = ["mild", "sun", "rain"].map(|name| run.kg(name, "melted"));
    assert!(mild > 0.0, "{mild} {sun} {rain}");
    assert!(sun - mild > mild * 10.0, "{mild} {sun} {rain}");
    assert!(rain - sun > sun - mild, "{mild} {sun} {rain}");

    let mut field = Field::open([0.2, 0.2], 0.1, 0.1);
    let slush = [(2.0, 0.0, 1.0), (-5.0, 2.0, 2.0)].map(|(air_c, falling, hours)| {
        field.snow.weather(&Weather::new(air_c, falling), hours * 3600.0).unwrap();
        field.snow.survey(&mut field.frame, Sun::new(0.0, 0.0)).unwrap().slush[0]
    });
    assert_eq!(slush, [1.0, 0.0]);
}

#[test]
fn shaded_strips_outlast_sunlit_ground_and_gutters_drain_once_the_snow_has_gone() {
    let objects = [WALL, "name = 'pavement'; kind = 'walkable'; size = [2, 0.14, 8]; at = [4, 0, 4]"];
    let sunny = |hours| format!("hours = {hours}; air = 10; cloud = 0; sun = [180, 30]; tick = 3600");
    let steps = [&sunny(4), "record wet", &sunny(9), "record patchy", &sunny(100), "record dry"];
    let run = Run::scene([4, 7], "depth = 0.1", &objects, &steps);
    let wet = run.at("wet.water");
    let patchy = run.at("patchy.water");
    assert_eq!(run.at("patchy.depth")(1.0, 6.5), 0.0);
    assert!(run.at("patchy.depth")(1.0, 3.5) > 0.03);
    assert!(wet(2.95, 6.5) > wet(1.0, 6.5) * 5.0);
    assert!(wet(1.0, 6.5) > wet(1.0, 3.5));
    assert!(wet(1.0, 3.5) > 0.0);
    assert!(patchy(1.0, 3.5) > wet(1.0, 3.5) * 3.0, "none drains from under snow");
    assert!(patchy(1.0, 6.5) < 0.01);
    assert!(patchy(2.95, 6.5) > 2.0);
    assert!(
        ["depth", "mass", "water"].iter().all(|map| run
            .map(&format!("dry.{map}"))
            .concat()
            .iter()
            .all(|&left| left == 0.0))
    );
    assert_eq!((run.kg("dry", "melted"), run.cap("dry", "wall", "thickest_m")), (run.kg("dry", "start"), 0.0));
}

#[test]
fn a_thaw_that_is_reloaded_halfway_ends_the_same_at_any_tick() {
    let thaw = |hours: f64, tick: f64| format!("hours = {hours}; air = 3; cloud = 0.2; wind = [2, 1]; tick = {tick}");
    let start = [
        "hours = 3; air = -2; precipitation = 3; wind = [5, 2]",
        "do = 'walk'; path = [[0, 3], [4, 3]]",
        "hours = 4; air = -2; cloud = 0; sun = [170, 50]",
    ];
    let run = |middle: &[&str]| {
        Run::scene(
            [4, 7],
            "",
            &[WALL, AWNING],
            &[&start, middle, &["hours = 9; air = -4; cloud = 0", "record end"]].concat(),
        )
    };
    let straight = run(&[&thaw(4.0, 60.0)]);
    assert!(straight.kg("end", "melted") > 10.0);
    assert!(straight.cap("end", "awning", "longest_icicle_m") > 0.0);
    for other in [run(&[&thaw(1.9375, 60.0), "do = 'reload'", &thaw(2.0625, 60.0)]), run(&[&thaw(4.0, 7.0)])] {
        assert_eq!(other.record("end"), straight.record("end"));
        for map in ["depth", "mass", "sun", "water", "frost"].map(|map| format!("end.{map}.npy")) {
            assert!(other.file(&map) == straight.file(&map), "{map}");
        }
    }
}

#[test]
fn icicles_grow_from_sun_heat_and_freezing_rain_and_shrink_in_a_thaw() {
    let objects = [
        "name = 'sunny'; size = [1, 0.1, 0.5]; at = [1, 2.5, 6.5]",
        "name = 'shaded'; size = [1, 0.1, 0.5]; at = [1, 1.0, 4.2]",
        "name = 'heated'; size = [1, 0.1, 0.5]; at = [3, 1.0, 4.2]; heated = true",
        WALL,
    ];
    let sunny = |hours, air| format!("hours = {hours}; air = {air}; cloud = 0; sun = [180, 20]");
    let steps = [
        &sunny(5, -15),
        "record bitter",
        &sunny(5, -2),
        "record best",
        &sunny(5, -9),
        "record cold",
        "hours = 2; air = -1; precipitation = 2; freezing_rain = true",
        "record glazed",
        "hours = 1; air = -0.2; precipitation = 2",
        "record sleet",
        &sunny(1, 4),
        "record thaw",
    ];
    let run = Run::scene([4, 7], "depth = 0.1", &objects, &steps);
    let lengths = |record| ["sunny", "shaded", "heated"].map(|object| run.cap(record, object, "longest_icicle_m"));
    let [bitter, best, cold, glazed, sleet, thaw] = ["bitter", "best", "cold", "glazed", "sleet", "thaw"].map(lengths);
    assert_eq!(bitter, [0.0; 3]);
    assert!(best[0] > 0.01, "{best:?} {cold:?}");
    assert_eq!(best[1], 0.0, "{best:?} {cold:?}");
    assert!(best[2] > 0.01, "{best:?} {cold:?}");
    assert!(cold[0] - best[0] < best[0] / 2.0, "{best:?} {cold:?}");
    assert!(glazed[1] > 0.01);
    assert!(sleet[1] > glazed[1]);
    assert!(thaw[1] < sleet[1]);
    assert!(sleet[0] - thaw[0] > (sleet[1] - thaw[1]) * 2.0);
    assert_eq!(run.cap("glazed", "wall", "longest_icicle_m"), 0.0, "nothing overhangs there");
}

#[test]
fn frost_rimes_on_clear_nights_most_on_glass_and_lasts_until_the_sun_reaches_it() {
    let objects = [WALL, AWNING, "name = 'windscreen'; size = [1, 0.1, 0.5]; at = [1, 1, 6.5]; glass = true"];
    let night = |cloud| format!("hours = 8; air = -5; cloud = {cloud}; sun = [0, -30]");
    let steps = [
        &night(1),
        "record cloudy",
        &night(0),
        "record clear",
        "hours = 2; air = -1; cloud = 0; sun = [180, 25]",
        "record morning",
    ];
    let run = Run::scene([4, 7], "", &objects, &steps);
    let clear = run.at("clear.frost");
    let morning = run.at("morning.frost");
    assert!(run.map("cloudy.frost").concat().iter().all(|&frost| frost == 0.0));
    assert!(clear(3.0, 6.5) > 0.4);
    assert_eq!(clear(2.0, 1.0), 0.0);
    assert!(run.cap("clear", "windscreen", "frost") > f64::from(clear(3.0, 6.5)) * 1.4);
    assert_eq!(morning(3.0, 6.5), 0.0);
    assert!(morning(3.0, 3.5) > 0.4);
}
