//! Lying snow that the wind lifts, carries and drops.

use std::sync::Arc;

use firn_engine::geometry::Model;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{PixelCamera, PixelRenderer, PixelScene};
use firn_engine::render::{Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Fixture, Role, Snow, SnowSettings};
use firn_engine::weather::{Sun, Weather};
use firn_engine::world::{Chunk, Land, World, WorldSettings};
use glam::{Affine3A, IVec2, Quat, Vec2, uvec2, vec2, vec3};

use crate::rig::{Field, assert_near, block, built, cases, frame, in_repo, lying, solid};
use crate::run::Run;

const GALE: &str = "air = -10; wind = [15, 0]";
/// This is what Tabler's law gives at 15 m/s, in kg across each metre in an hour.
const GALE_KG_PER_M: f64 = 453.4;
const FENCE: &str = "name = 'fence'; size = [0.05, 1, 1]; at = [14, 0, 0.5]; porosity = 0.5";

fn windy(wind: Vec2) -> Weather {
    let mut weather = Weather::new(-10.0, 0.0);
    weather.wind = wind;
    weather
}

fn blow(field: &mut Field, wind: Vec2, hours: u32) {
    field.snow.set_weather_step(1800).unwrap();
    for _ in 0..hours {
        field.snow.weather(&windy(wind), 3600.0).unwrap();
        field.tick();
    }
    field.settled();
}

fn unlimited(size: [f32; 2], cell_m: f32, depth_m: f32) -> SnowSettings {
    let mut settings = lying(size, cell_m, depth_m);
    settings.limit_m = f32::INFINITY;
    settings
}

/// Returns the length, depth and section of the full drifts in a fence's lee and to windward, in its heights.
fn full_drifts(height_m: f32, porosity: f32, cell_m: f32, degrees: f32) -> [[f32; 3]; 2] {
    let way = Vec2::from_angle(degrees.to_radians());
    let size = (way.abs() * 52.0 + 4.0) * height_m;
    let foot = size / 2.0 - way * 11.0 * height_m;
    let placement =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-way.to_angle()), vec3(foot.x, 0.0, foot.y));
    let model: Model = block([-0.02, 0.0, -200.0], [0.02, height_m, 200.0]).placed(placement);
    let fence = Fixture::new(&model, Role::Solid).porous(porosity).bare();
    let mut field = Field::new(&unlimited(size.into(), cell_m, 0.1), vec![fence]);
    blow(&mut field, way * 25.0, (height_m * height_m * 8.0) as u32 + 4);

    let depth = |heights: f32| field.snow.depth_at(foot + way * heights * height_m).unwrap() / height_m;
    [(1.0, 37), (-1.0, 14)].map(|(side, reach)| {
        let open = depth(-14.5);
        let profile: Vec<_> = (3..reach * 10).map(|tenths| depth(side * tenths as f32 / 10.0) - open).collect();
        let deepest = profile.iter().copied().fold(0.0, f32::max);
        let length = profile.iter().rposition(|&depth| depth > deepest * 0.05).unwrap() + 3;
        [length as f32 / 10.0, deepest, profile.iter().sum::<f32>() / 10.0]
    })
}

#[test]
fn a_half_open_fence_makes_tablers_drift_at_any_height_cell_and_heading() {
    for (height_m, cell_m, degrees) in [(0.5, 0.05, 0.0), (0.6, 0.15, 30.0), (1.0, 0.25, 225.0), (2.0, 0.5, 270.0)] {
        let [lee, windward] = full_drifts(height_m, 0.5, cell_m, degrees);
        println!("{height_m} m, on {cell_m} m cells, at {degrees}°: {lee:?}, and to windward {windward:?}");
        for (got, tabler) in lee.into_iter().chain(windward).zip([30.0, 1.2, 19.3, 12.0, 0.5]) {
            assert_near(got / tabler, 1.0, 0.25);
        }
    }
}

/// Returns the depth of Tabler's fitted drift, some way behind a Wyoming fence. Both are in fence heights.
fn tablers_profile(behind: f32) -> f32 {
    [5.105e-7, -5.421e-5, 0.002193, -0.0412, 0.302, 0.43].into_iter().fold(0.0, |sum, term| sum * behind + term)
}

#[test]
fn the_manuals_fence_grows_toward_tablers_profile() {
    let run = Run::of(&std::fs::read_to_string(in_repo("tests/scenes/fence.toml")).unwrap());
    let [early, later, full] = ["3-hours", "8-hours", "48-hours"].map(|name| {
        let depths = run.map(&format!("{name}.depth")).remove(10);
        (0..560).map(|cell| vec2(cell as f32 / 10.0 - 15.95, depths[cell] - depths[0])).collect::<Vec<_>>()
    });
    let tabler: Vec<_> = (0..=300).map(|tenths| tenths as f32 / 10.0).map(|x| vec2(x, tablers_profile(x))).collect();
    for (firn, tabler) in full[160..].iter().zip(&tabler) {
        assert_near(firn.y, tabler.y.into(), 0.2);
    }

    let mut svg =
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 270' font-family='sans-serif' font-size='12'>\n"
            .to_owned();
    svg += "<rect width='700' height='270' fill='white'/>\n<path d='M220 210v-140' stroke='#844' stroke-width='3'/>\n";
    for depth_m in [0.0, 0.5, 1.0] {
        let y = 210.0 - depth_m * 140.0;
        svg += &format!("<path d='M44 {y}H660' stroke='#ddd'/><text x='6' y='{}'>{depth_m:.1} m</text>\n", y + 4.0);
    }
    for metres in (-10..=40).step_by(10) {
        svg += &format!("<text x='{}' y='260' text-anchor='middle'>{metres} m</text>\n", 220 + metres * 11);
    }
    let lines = [
        (early, "#a9c8f5", "Firn, 3 hours"),
        (later, "#6aa0ec", "8 hours"),
        (full, "#1b54b3", "48 hours"),
        (tabler, "#222", "Tabler's full drift"),
    ];
    for (row, (points, colour, name)) in lines.into_iter().enumerate() {
        let points: String = points
            .iter()
            .step_by(2)
            .map(|at| format!("{:.0},{:.1} ", 220.0 + at.x * 11.0, 210.0 - at.y * 140.0))
            .collect();
        svg += &format!("<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='1.6'/>\n");
        svg += &format!("<text x='540' y='{}' fill='{colour}'>{name}</text>\n", 20 + row * 14);
    }
    std::fs::write(built("fence.svg"), svg + "</svg>\n").unwrap();
}

#[test]
fn both_looks_draw_blowing_snow_only_where_there_is_a_flux() {
    let mut field = Field::open([16.0, 16.0], 0.25, 0.2);
    field.frame.use_offscreen(uvec2(160, 90), 1).unwrap();
    let mut smooth = Renderer::new(&mut field.frame, &RenderSettings::default(), &[&field.snow]).unwrap();
    let mut pixel = PixelRenderer::new(&mut field.frame).unwrap();
    let middle = vec3(8.0, 0.0, 8.0);
    // Returns, for each look, how many pixels change when a gale drops.
    let mut blowing_pixels = |field: &mut Field| {
        blow(field, Vec2::X * 16.0, 1);
        let [gale, calm] = [Vec2::X * 16.0, Vec2::ZERO].map(|wind| {
            let Field { snow, frame, .. } = field;
            snow.weather(&windy(wind), 0.0).unwrap();
            let lighting = Lighting::default();
            let view = View::perspective(Pose::looking_at(middle + vec3(0.0, 3.0, 6.0), middle), 0.8, 16.0 / 9.0);
            smooth.draw(frame, Scene::new(&lighting, middle, 8.0).surface(snow), &[view]).unwrap();
            let first = frame.screenshot();
            let first = frame.wait_for(first).unwrap();
            pixel
                .draw(frame, PixelScene::new(&windy(Vec2::ZERO), 0.3).surface(snow), &PixelCamera::new(middle))
                .unwrap();
            let second = frame.screenshot();
            [first, frame.wait_for(second).unwrap()]
        });
        [0, 1].map(|look| gale[look].pixels().iter().zip(calm[look].pixels()).filter(|(a, b)| a != b).count())
    };
    assert!(blowing_pixels(&mut field).into_iter().all(|count| count > 100));
    field.snow.weather(&Weather::new(3.0, 0.0), 4.0 * 3600.0).unwrap();
    assert_eq!(blowing_pixels(&mut field), [0, 0], "the snow has a crust");
}

#[test]
fn a_solid_wall_makes_a_short_drift_on_both_sides() {
    for [length, depth, _] in full_drifts(1.0, 0.0, 0.2, 0.0) {
        assert_near(length, 12.0, 3.0);
        assert_near(depth, 1.0, 0.25);
    }
}

#[test]
fn a_drift_grows_by_what_the_wind_brings_and_every_kilogram_is_booked() {
    let run = Run::scene([40, 1], "depth = 0.2", &[FENCE], &[&format!("hours = 2; {GALE}"), "record end"]);
    let moved = |term: &str| run.record("end")["moved_kg"][term].as_f64().unwrap();
    assert_near(moved("blown_in"), GALE_KG_PER_M * 2.0, 1.0);
    assert_eq!([run.kg("end", "added"), run.kg("end", "lost")], [moved("blown_in"), moved("blown_out")]);
    assert_near(run.kg("end", "lying") - run.kg("end", "start"), moved("blown_in") - moved("blown_out"), 1e-6);
    let depth = run.at("end.depth");
    assert!(depth(15.5, 0.5) > 0.5, "it has begun at the fence");
    assert!(depth(24.0, 0.5) < 0.2, "it has not reached this far");
}

#[test]
fn open_ground_keeps_the_whole_fall_in_any_weather() {
    let mut rng = fastrand::Rng::with_seed(17);
    for _ in 0..cases(3) {
        let mut settings = lying([3.3, 1.9], 0.1, rng.f32() * 0.02);
        settings.limit_m = rng.f32() * 0.4;
        let mut field = Field::new(&settings, Vec::new());
        for _ in 0..60 {
            let mut weather = Weather::new(rng.f32() * 14.0 - 10.0, (rng.f32() * 6.0 - 2.0).max(0.0));
            weather.wind = Vec2::from_angle(rng.f32() * 7.0) * rng.f32() * 30.0;
            weather.cloud = rng.f32();
            weather.sun = Sun::new(180.0, f64::from(rng.f32()) * 60.0 - 30.0);
            field.snow.weather(&weather, f64::from(rng.f32()) * 2400.0).unwrap();
            field.tick();
        }
        let depths = field.settled();
        assert!(depths.iter().all(|&(_, depth_m)| depth_m == depths[0].1));
        let ledger = field.snow.ledger();
        assert!(ledger.blown_in_kg > 0.0);
        assert_eq!(ledger.blown_in_kg, ledger.blown_out_kg);
    }
}

#[test]
fn only_a_strong_wind_moves_snow_and_only_snow_that_is_dry_and_soft() {
    let blown_kg = |field: &str, steps: &[&str]| {
        let run = Run::scene([20, 1], &format!("depth = 0.2; {field}"), &[FENCE], &[steps, &["record end"]].concat());
        let moved = &run.record("end")["moved_kg"];
        moved["blown_in"].as_f64().unwrap() + moved["blown_out"].as_f64().unwrap()
    };
    let gale = format!("hours = 1; {GALE}");
    let fresh_breeze = "hours = 1; air = -10; wind = [8.5, 0]";
    let thaw = "hours = 3; air = 3";
    assert_eq!(blown_kg("", &["hours = 6; air = -10; wind = [5, 0]"]), 0.0);
    assert!(blown_kg("", &[fresh_breeze]) > 40.0);
    assert_eq!(blown_kg("", &["hours = 1; air = -1; wind = [7.5, 0]"]), 0.0, "warmer snow is stickier");
    assert_eq!(blown_kg("", &["hours = 120; air = -10; tick = 3600", fresh_breeze]), 0.0, "old snow has set");
    assert_eq!(blown_kg("drifting = false", &[&gale]), 0.0);
    assert!(blown_kg("", &[thaw, "hours = 1; air = 2; wind = [15, 0]"]) < 0.01, "it is wet");
    assert!(blown_kg("", &[thaw, "hours = 12; air = -10", &gale]) < 0.01, "it has a crust");
    assert!(
        blown_kg("", &[thaw, "hours = 2; air = -10; precipitation = 3", &gale]) > 400.0,
        "new snow lies on the crust"
    );
}

#[test]
fn footprints_stand_proud_where_the_snow_around_them_is_scoured_away() {
    // The snow is brushed on, so the ground upwind is bare, and the wind comes with none.
    let mut field = Field::open([6.0, 2.0], 0.05, 0.0);
    field.snow.brush(vec2(3.0, 1.0), 10.0, 0.2).unwrap();
    field.snow.boot(vec2(3.0, 1.0), Vec2::Y, false).unwrap();
    field.settled();
    let print_m = field.depth(3.0, 1.0);
    assert!(print_m < field.depth(3.0, 0.4) / 2.0);
    blow(&mut field, Vec2::X * 15.0, 6);
    assert!(field.depth(3.0, 1.0) >= print_m * 0.95);
    assert!(field.depth(3.0, 0.4) < 0.005);
}

#[test]
fn a_path_across_the_wind_fills_from_its_upwind_edge_with_denser_snow() {
    let cut = "do = 'blade'; path = [[4, 0, -1], [4, 0, 2]]; width = 2; speed = 30";
    let steps =
        [cut, "hours = 0.25; air = -10; wind = [11, 0]", "record soon", &format!("hours = 12; {GALE}"), "record end"];
    let run = Run::scene([10, 1], "depth = 0.3", &[], &steps);
    let [soon, end, mass] = ["soon.depth", "end.depth", "end.mass"].map(|map| run.at(map));
    assert!(soon(3.15, 0.5) > 0.1);
    assert!(soon(4.75, 0.5) < 0.01);
    assert_near(end(4.75, 0.5), end(1.0, 0.5).into(), 0.02);
    assert!(mass(4.0, 0.5) / end(4.0, 0.5) > 300.0);
}

#[test]
fn when_the_wind_turns_the_old_drift_wears_away_no_faster_than_it_can_be_carried() {
    let wall = solid([19.95, 0.0, 0.0], [20.05, 1.0, 1.0]).porous(0.5);
    let mut field = Field::new(&unlimited([60.0, 1.0], 0.2, 0.1), vec![wall]);
    let kg_between =
        |field: &Field, [from, to]: [usize; 2]| field.snow.mass_map()[from * 5..to * 5].iter().sum::<f32>() * 0.2;
    blow(&mut field, Vec2::X * 20.0, 12);
    let old_kg = kg_between(&field, [21, 60]);
    let windward_kg = kg_between(&field, [0, 19]);

    blow(&mut field, Vec2::NEG_X * 15.0, 1);
    let worn_kg = f64::from(old_kg - kg_between(&field, [21, 60]));
    assert!((GALE_KG_PER_M * 0.3..GALE_KG_PER_M * 1.01).contains(&worn_kg), "{worn_kg}");
    blow(&mut field, Vec2::NEG_X * 15.0, 60);
    assert!(kg_between(&field, [21, 60]) < old_kg * 0.4);
    assert!(kg_between(&field, [0, 19]) > windward_kg * 3.0);
}

#[test]
fn the_drift_is_in_the_lee_of_the_wind_that_blew_longest() {
    let steps = [
        "hours = 0.1; air = -5; precipitation = 2; wind = [15, 0]",
        "hours = 8; air = -5; precipitation = 6; tick = 3600; wind = [-15, 0]",
        "record end",
    ];
    let depth =
        Run::scene([16, 1], "", &["name = 'wall'; size = [0.1, 1.5, 6]; at = [8, 0, 0.5]"], &steps).at("end.depth");
    assert!(depth(7.0, 0.5) > depth(9.0, 0.5) * 2.0);
}

#[test]
fn a_building_has_scoured_corners_a_long_tail_and_a_cornice_and_a_post_has_a_horseshoe() {
    let house = solid([8.0, 0.0, 5.0], [14.0, 3.0, 11.0]);
    let mut field = Field::new(&unlimited([36.0, 16.0], 0.25, 0.3), vec![house]);
    blow(&mut field, Vec2::X * 18.0, 12);
    let open_m = field.depth(20.0, 0.5);
    for z in [4.6, 11.4] {
        assert!(field.depth(8.3, z) < open_m * 0.3);
    }
    assert!(field.depth(16.0, 8.0) > 1.2);
    assert!(field.depth(24.0, 8.0) > open_m + 0.2);
    assert!(field.snow.caps(&mut field.frame).unwrap()[0].unwrap().cornice_m > 0.2);

    let mut field = Field::new(&unlimited([5.0, 4.0], 0.05, 0.3), vec![solid([1.9, 0.0, 1.9], [2.1, 2.0, 2.1])]);
    blow(&mut field, Vec2::X * 15.0, 3);
    let open_m = field.depth(0.1, 0.1);
    for (x, z) in [(1.75, 2.0), (2.0, 1.8), (2.0, 2.2), (2.5, 1.75), (2.5, 2.25)] {
        assert!(field.depth(x, z) < open_m - 0.05, "at {x}, {z}");
    }
    assert!(field.depth(2.5, 2.0) > open_m);
}

#[test]
fn wind_keeps_to_its_limit_and_out_of_a_closed_room() {
    let room = [
        "name = 'west'; size = [0.2, 2, 3]; at = [20, 0, 0.5]",
        "name = 'east'; size = [0.2, 2, 3]; at = [23, 0, 0.5]",
        "name = 'roof'; size = [3.2, 0.2, 3]; at = [21.5, 2, 0.5]",
    ];
    let steps = ["hours = 12; air = -10; wind = [25, 0]; tick = 3600", "record end"];
    let run = Run::scene([30, 1], "depth = 0.1; drift_limit = 0.4", &room, &steps);
    assert_near(run.map("end.depth").concat().into_iter().fold(0.0, f32::max), 0.4, 0.001);
    assert_eq!(run.at("end.mass")(21.5, 0.5), 10.0);
}

#[test]
fn a_reload_in_a_gale_changes_nothing() {
    let gale = format!("hours = 0.6; {GALE}");
    let before = ["hours = 1; air = 1", "hours = 1; air = -8; precipitation = 2", &gale];
    let [kept, reloaded] = [&[][..], &["do = 'reload'"]].map(|between| {
        let steps = [&before[..], between, &[&gale, "record end"]].concat();
        Run::scene([24, 1], "depth = 0.1; drift_limit = 0.3", &[FENCE], &steps)
    });
    assert!(kept.file("end.mass.npy") == reloaded.file("end.mass.npy"));
    assert_eq!(kept.record("end"), reloaded.record("end"));
}

/// A plain with one long fence, a few metres upwind of the edge between two chunks.
struct Plain;

impl Land for Plain {
    fn stamp(&self, _: IVec2) -> u64 {
        0
    }

    fn build(&self, _: IVec2) -> Chunk {
        let mut chunk = Chunk::default();
        chunk.fixtures = vec![plain_fence()];
        chunk
    }
}

fn plain_fence() -> Fixture {
    solid([27.9, 0.0, -100.0], [28.0, 0.6, 100.0]).porous(0.5).bare()
}

fn plain(frame: &mut Frame) -> World {
    let mut settings = WorldSettings::default();
    settings.reach_m = 1.0;
    settings.watch_m = f32::INFINITY;
    settings.cell_m = 0.25;
    settings.drift_limit_m = Some(1.5);
    let mut world = World::new(frame, Arc::new(Plain), &settings).unwrap();
    world.snow.set_ground_temperature(-10.0).unwrap();
    world.snow.fall(15.0).unwrap();
    world
}

#[test]
fn the_flux_crosses_the_edges_of_pages_and_what_crosses_their_rim_is_booked() {
    let mut frame = frame();
    let mut settings = lying([64.0, 64.0], 0.25, 0.0);
    settings.drift_limit_m = Some(1.5);
    let mut whole = Snow::new(&mut frame, &settings, vec![plain_fence()]).unwrap();
    whole.set_ground_temperature(-10.0).unwrap();
    whole.fall(15.0).unwrap();
    let mut world = plain(&mut frame);
    for _ in 0..12 {
        world.snow.weather(&windy(Vec2::X * 22.0), 300.0).unwrap();
        world.settle(&mut frame, Vec2::splat(32.0)).unwrap();
        whole.weather(&windy(Vec2::X * 22.0), 300.0).unwrap();
        whole.settle(&mut frame).unwrap();
    }
    assert_eq!(world.census().resident, 4);
    assert!(world.snow.depth_at(vec2(33.0, 32.0)).unwrap() > 0.5, "the drift has crossed the edge");
    let gaps_m = whole.depth_map().into_iter().zip(world.snow.depth_map()).map(|(whole, paged)| (whole - paged).abs());
    assert_near(gaps_m.fold(0.0, f32::max), 0.0, 0.003);
    let [whole, paged] = [whole.ledger(), world.snow.ledger()];
    assert!(paged.balanced);
    assert_eq!(paged.blown_in_kg, whole.blown_in_kg);
    assert_near(paged.blown_out_kg / whole.blown_out_kg, 1.0, 0.01);
}

#[test]
fn a_district_that_was_away_catches_up_with_dry_gales() {
    let mut frame = frame();
    let [mut watched, mut away, mut alone] = [(); 3].map(|()| plain(&mut frame));
    let edge = vec2(32.0, 16.0);
    let home = vec2(48.0, 16.0);
    for hour in 0..48 {
        let weather = match hour {
            0..12 => windy(Vec2::X * 16.0),
            12..24 => Weather::new(-6.0, 0.5),
            24..32 => windy(vec2(12.0, 9.0)),
            _ => Weather::new(2.0, 0.0),
        };
        watched.snow.weather(&weather, 3600.0).unwrap();
        watched.settle(&mut frame, edge).unwrap();
        away.snow.weather(&weather, 3600.0).unwrap();
        alone.snow.weather(&weather, 3600.0).unwrap();
    }
    // First both pages come back together, and then the downwind one comes back without the other.
    for (world, focus, tolerances_m) in [(&mut away, edge, [0.003, 0.01]), (&mut alone, home, [0.04, 0.1])] {
        world.settle(&mut frame, focus).unwrap();
        let spots = (0..32 * 32).map(|index| vec2(32.5 + (index % 32) as f32, 0.5 + (index / 32) as f32));
        let gaps_m: Vec<_> =
            spots.map(|at| (world.snow.depth_at(at).unwrap() - watched.snow.depth_at(at).unwrap()).abs()).collect();
        let mean_m = gaps_m.iter().sum::<f32>() / gaps_m.len() as f32;
        let worst_m = gaps_m.into_iter().fold(0.0, f32::max);
        println!("{} pages: {mean_m} m apart on average, and {worst_m} m at worst", world.census().resident);
        assert!(world.snow.ledger().balanced);
        assert!(world.snow.depth_at(vec2(33.0, 16.0)).unwrap() > 0.5);
        assert!(mean_m < tolerances_m[0]);
        assert!(worst_m < tolerances_m[1]);
    }
}
