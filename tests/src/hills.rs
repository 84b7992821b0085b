//! The weather on terrain, a world on it, and how they are drawn.

use std::sync::Arc;

use firn_engine::Picture;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Snow, SnowSettings};
use firn_engine::terrain::Terrain;
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{BareLand, Save, World, WorldSettings};
use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use crate::pictures::{assert_looks_like, share_differing};
use crate::rig::{Field, TICK, assert_near, command, frame, in_repo, lying, solid, succeeds};

/// Makes terrain with a sample at every `spacing_m`.
pub fn terrain(size_m: [f32; 2], spacing_m: f32, height_m: impl Fn(Vec2) -> f32) -> Terrain {
    Terrain::from_fn((Vec2::from(size_m) / spacing_m).round().as_uvec2() + 1, size_m.into(), height_m).unwrap()
}

pub fn lying_on(terrain: &Terrain, cell_m: f32, depth_m: f32) -> SnowSettings {
    let mut settings = SnowSettings::on(terrain, cell_m);
    settings.depth_m = depth_m;
    settings.limit_m = f32::INFINITY;
    settings
}

fn hold(field: &mut Field, weather: &Weather, hours: u32) {
    field.snow.set_weather_step(1800).unwrap();
    field.snow.weather(weather, f64::from(hours) * 3600.0).unwrap();
    field.settled();
}

fn kg_per_m2(field: &Field, x: f32, z: f32) -> f32 {
    let cell = (vec2(x, z) / field.cell_m).as_uvec2();
    field.snow.mass_map()[(cell.y * field.snow.cells().x + cell.x) as usize]
}

fn sunny(air_c: f32, sun: Sun) -> Weather {
    let mut weather = Weather::new(air_c, 0.0);
    weather.cloud = 0.0;
    weather.sun = sun;
    weather
}

#[test]
fn slopes_that_face_the_sun_melt_first_and_a_hill_shades_the_valley_behind_it() {
    // A ridge 60 m high runs east and west at z = 400, with flanks of 20°.
    let ridge = terrain([80.0, 800.0], 5.0, |at| (60.0 - (at.y - 400.0).abs() * 0.364).max(0.0));
    let mut field = Field::new(&lying_on(&ridge, 10.0, 0.5), Vec::new());
    hold(&mut field, &sunny(6.0, Sun::new(180.0, 30.0)), 12);
    let melted = |field: &Field, z| 50.0 - kg_per_m2(field, 40.0, z);
    let [north, south, plain] = [305.0, 495.0, 700.0].map(|z| melted(&field, z));
    assert_near(plain, 6.0 * 1.6, 0.01);
    assert!(south > plain * 1.3, "{south} beside {plain}");
    assert!(north < plain * 0.6, "{north} beside {plain}");

    // At 10° the ridge's shadow is 340 m long, and its north flank is 165 m of that.
    let sunlit = field.snow.survey(&mut field.frame, Sun::new(180.0, 10.0)).unwrap().sunlit;
    let lit: Vec<_> = [20, 100, 200, 300, 500, 700].map(|z| sunlit[z / 10 * 8 + 4]).into();
    assert_eq!(lit, [1.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn it_is_colder_higher_up_for_the_ground_and_for_caps_even_from_below_the_sea() {
    let ramp = terrain([8000.0, 100.0], 50.0, |at| at.x * 0.375 - 400.0);
    let hut = |x: f32| solid([x, x * 0.375 - 402.0, 20.0], [x + 3.0, x * 0.375 - 396.0, 23.0]);
    let mut field = Field::new(&lying_on(&ramp, 50.0, 0.0), vec![hut(100.0), hut(7000.0)]);
    assert_near(field.snow.ground_at(vec2(40.0, 60.0)).unwrap(), -385.0, 1e-3);
    assert_near(field.snow.ground_at(vec2(7990.0, 60.0)).unwrap(), 2596.25, 1e-3);

    // It is 8 °C at the bottom, so it freezes from 1,230 m above that.
    hold(&mut field, &Weather::new(8.0, 2.0), 10);
    assert_eq!(kg_per_m2(&field, 2000.0, 60.0), 0.0);
    assert_near(kg_per_m2(&field, 5500.0, 60.0), 20.0, 0.01);
    let caps = field.snow.caps(&mut field.frame).unwrap();
    assert_eq!(caps[0].unwrap().kg, 0.0);
    assert_near(caps[1].unwrap().kg, 9.0 * 20.0, 2.0);

    // Half a day at 18 °C melts a millimetre for each degree that is left.
    hold(&mut field, &Weather::new(18.0, 0.0), 12);
    assert_near(kg_per_m2(&field, 5525.0, 60.0), 20.0 - (18.0 - 5525.0 * 0.375 * 0.0065), 0.05);
    assert_near(kg_per_m2(&field, 7990.0, 60.0), 20.0, 0.1);
}

#[test]
fn wind_strips_a_crest_and_loads_the_lee_with_what_it_took() {
    let ridge = terrain([1600.0, 80.0], 10.0, |at| 80.0 * (-((at.x - 800.0) / 180.0).powi(2)).exp());
    for way in [1.0, -1.0] {
        let mut field = Field::new(&lying_on(&ridge, 10.0, 0.5), Vec::new());
        let mut gale = Weather::new(-10.0, 0.0);
        gale.wind = vec2(14.0 * way, 0.0);
        hold(&mut field, &gale, 8);
        let [plain, crest, lee] = [-750.0, 0.0, 170.0].map(|east| kg_per_m2(&field, 800.0 + east * way, 40.0));
        assert_near(plain, 50.0, 0.1);
        assert!(crest < 35.0, "{crest}");
        assert!(lee > 65.0, "{lee}");
        let ledger = field.snow.ledger();
        assert_near(ledger.blown_in_kg / ledger.blown_out_kg, 1.0, 0.03);
    }
}

#[test]
fn a_crag_sheds_its_snow_to_its_foot_while_a_slope_of_35_degrees_holds_it() {
    // From the west: a slope of 35°, a shelf, a crag of 70°, and level ground.
    let land = terrain([200.0, 8.0], 1.0, |at| (60.0 - at.x).max(0.0) * 0.7 + ((110.0 - at.x) * 2.75).clamp(0.0, 27.5));
    let mut field = Field::new(&lying_on(&land, 1.0, 0.4), Vec::new());
    field.snow.fall(60.0).unwrap();
    field.settled();
    let depth = |x| field.depth(x, 4.0);
    for x in [10.0, 30.0, 55.0, 80.0, 180.0] {
        assert_near(depth(x), 1.0, 1e-3);
    }
    assert!(depth(105.0) < 0.15, "{}", depth(105.0));
    assert!(depth(112.5) > 2.0, "{}", depth(112.5));
    assert_near(field.snow.ledger().lying_kg / (200.0 * 8.0 * 100.0), 1.0, 0.005);
}

#[test]
fn flat_terrain_at_any_height_weathers_as_level_ground_does_with_a_fences_drift() {
    let depths = |height_m: Option<f32>| {
        let mut settings = lying([24.0, 4.0], 0.25, 0.3);
        settings.limit_m = 2.0;
        settings.terrain = height_m.map(|height_m| terrain([24.0, 4.0], 2.0, |_| height_m)).unwrap_or_default();
        let foot_m = height_m.unwrap_or(0.0);
        let mut field = Field::new(&settings, vec![solid([8.0, foot_m, -1.0], [8.125, foot_m + 1.0, 5.0]).porous(0.5)]);
        let mut storm = Weather::new(-8.0, 1.0);
        storm.wind = vec2(12.0, 0.0);
        hold(&mut field, &storm, 4);
        hold(&mut field, &sunny(4.0, Sun::new(120.0, 20.0)), 2);
        field.snow.depth_map()
    };
    let level = depths(None);
    assert!(level.iter().any(|&depth_m| depth_m > 0.6));
    for height_m in [-256.0, 3072.0] {
        let worst_m = depths(Some(height_m)).iter().zip(&level).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst_m < 0.02, "{worst_m} at {height_m}");
    }
}

#[test]
fn snow_on_terrain_is_loaded_on_terrain_and_refuses_level_ground() {
    let ramp = terrain([400.0, 400.0], 25.0, |at| at.x * 0.3);
    let mut field = Field::new(&lying_on(&ramp, 25.0, 0.2), Vec::new());
    hold(&mut field, &Weather::new(0.0, 3.0), 3);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("hill.snow");
    field.snow.save(&mut field.frame, &file).unwrap();
    let loaded = Snow::load_on(&mut field.frame, &file, &ramp, Vec::new()).unwrap();
    assert_eq!(loaded.mass_map(), field.snow.mass_map());
    let refusal = Snow::load(&mut field.frame, &file, Vec::new()).err().unwrap().to_string();
    assert!(refusal.contains("lies on terrain"), "{refusal}");
}

fn mountainside() -> Terrain {
    terrain([4000.0, 4000.0], 50.0, |at| at.x * 0.4 + (at.y / 300.0).sin() * 40.0)
}

fn world_on(terrain: &Terrain, cell_m: f32) -> WorldSettings {
    let mut settings = WorldSettings::default();
    settings.terrain = terrain.clone();
    settings.cell_m = cell_m;
    settings.reach_m = 12.0;
    settings
}

#[test]
fn a_track_outlasts_a_kilometre_there_and_back_and_only_what_was_touched_is_kept() {
    let mut frame = frame();
    let mut world = World::new(&mut frame, Arc::new(BareLand), &world_on(&mountainside(), 0.25)).unwrap();
    let home = vec2(1008.0, 1008.0);
    world.snow.fall(30.0).unwrap();
    world.settle(&mut frame, home).unwrap();
    world.snow.tyre(home, home + Vec2::X * 4.0, 0.8).unwrap();
    world.settle(&mut frame, home).unwrap();
    let rut_m = |world: &World| {
        world.snow.depth_at(home + vec2(2.0, 3.0)).unwrap() - world.snow.depth_at(home + Vec2::X * 2.0).unwrap()
    };
    let fresh_m = rut_m(&world);
    assert!(fresh_m > 0.2, "{fresh_m}");

    // Putting the first page away takes scratch memory, which is kept. Nothing after that may take more.
    let at_home = frame.memory_bytes();
    world.settle(&mut frame, home + Vec2::Y * 50.0).unwrap();
    let bytes = frame.memory_bytes();
    assert!(bytes <= at_home + (16 << 20), "{bytes} from {at_home}");

    for metres in (100..=1000).chain((0..1000).rev()).step_by(50) {
        world.settle(&mut frame, home + Vec2::Y * metres as f32).unwrap();
        assert!(world.census().spilled <= 1);
    }
    world.settle(&mut frame, home).unwrap();
    assert_eq!(rut_m(&world), fresh_m);
    assert!(frame.memory_bytes() <= bytes, "{} from {bytes}", frame.memory_bytes());

    // A fall while it is away fills it by as much.
    world.settle(&mut frame, home + Vec2::Y * 1000.0).unwrap();
    world.snow.fall(10.0).unwrap();
    world.settle(&mut frame, home).unwrap();
    assert_near(rut_m(&world), f64::from(fresh_m) - 0.1, 0.005);
    assert!(world.snow.ledger().balanced);
}

#[test]
fn a_version_5_world_opens_whole_with_the_weather_of_each_height() {
    let mut frame = frame();
    let settings = world_on(&mountainside(), 2.0);
    let save = Save::read(in_repo("tests/stored/v5.world")).unwrap();
    let mut world = World::restored(&mut frame, Arc::new(BareLand), &settings, save).unwrap();
    // It had rained on the valley, and snowed 10 cm above, where a pile of 30 cm was then made.
    for (spot, depth_m) in [(vec2(3505.0, 1009.0), 0.4), (vec2(3505.0, 2000.0), 0.1), (vec2(300.0, 1009.0), 0.0)] {
        world.settle(&mut frame, spot).unwrap();
        assert_near(world.snow.depth_at(spot).unwrap(), depth_m, 0.003);
    }
    assert!(world.snow.ledger().balanced);
}

fn picture(frame: &mut Frame, renderer: &mut Renderer, world: &World, eye: Vec3, target: Vec3) -> Picture {
    let mut lighting = Lighting::default();
    lighting.haze_colour = vec3(1.0, 0.0, 1.0);
    let view = View::perspective(Pose::looking_at(eye, target), 1.0, frame.screen_aspect());
    renderer.draw(frame, Scene::new(&lighting, eye, 10.0).surface(&world.snow), &[view]).unwrap();
    let picture = frame.screenshot();
    frame.wait_for(picture).unwrap()
}

#[test]
fn kilometres_of_hills_are_drawn_with_no_crack_and_nothing_pops_as_the_eye_moves() {
    let bowl = terrain([6000.0, 6000.0], 40.0, |at| {
        at.distance_squared(Vec2::splat(3000.0)) / 9000.0 + (at.x / 130.0).sin() * (at.y / 170.0).cos() * 25.0
    });
    let mut frame = frame();
    frame.use_offscreen(UVec2::new(320, 180), 1).unwrap();
    let mut world = World::new(&mut frame, Arc::new(BareLand), &world_on(&bowl, 0.125)).unwrap();
    let middle = vec2(3024.0, 3024.0);
    world.snow.fall(30.0).unwrap();
    world.settle(&mut frame, middle).unwrap();
    let mut settings = RenderSettings::default();
    settings.multisampled = false;
    let mut renderer = Renderer::new(&mut frame, &settings, &[&world.snow]).unwrap();

    // The rim is 3 km off. Down each column the sky gives way to land once, and never shows again.
    let is_sky = |pixel: &[u8; 4]| pixel[1] == 0;
    let mut before = None;
    for step in 0..8 {
        let eye = bowl.point(middle + Vec2::X * step as f32 * 0.35) + Vec3::Y * 2.0;
        let seen = picture(&mut frame, &mut renderer, &world, eye, eye + vec3(1.0, 0.15, 0.3));
        for column in 0..320 {
            let pixels: Vec<_> = seen.pixels().iter().skip(column).step_by(320).collect();
            let skyline = pixels.iter().take_while(|pixel| is_sky(pixel)).count();
            assert!((15..80).contains(&skyline), "the skyline is at row {skyline}");
            assert!(!pixels[skyline..].iter().any(|pixel| is_sky(pixel)), "column {column} has a crack");
        }
        let distant = Picture::from_fn(UVec2::new(320, 80), |at| seen.pixels()[(at.y * 320 + at.x) as usize]);
        if let Some(before) = before.replace(distant.clone()) {
            assert!(share_differing(&before, &distant, 12) < 0.004, "{}", share_differing(&before, &distant, 12));
        }
    }

    // A track that is made near the eye shows.
    let eye = bowl.point(middle) + Vec3::Y * 2.0;
    let spot = middle + Vec2::X * 3.0;
    let untrodden = picture(&mut frame, &mut renderer, &world, eye, bowl.point(spot));
    world.snow.tyre(spot - Vec2::X * 2.0, spot + Vec2::X * 2.0, 0.4).unwrap();
    world.tick(&mut frame, middle, TICK).unwrap();
    let trodden = picture(&mut frame, &mut renderer, &world, eye, bowl.point(spot));
    assert!(share_differing(&untrodden, &trodden, 20) > 0.03, "{}", share_differing(&untrodden, &trodden, 20));
}

#[test]
fn the_mountain_example_looks_as_it_should_after_its_storm() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mountain.png");
    let flags = ["--headless", "--sledge", "--hour", "12", "--frames", "2", "--size", "480x270", "--screenshot"];
    succeeds(command("examples/mountain").args(flags).arg(&file));
    assert_looks_like("mountain", &Picture::load(&file).unwrap());
}
