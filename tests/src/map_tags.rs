//! What a map's tags and shapes become: canopies, cellars, courtyards and water.

use std::fs;
use std::sync::Arc;

use firn_city::City;
use firn_city::life::Population;
use firn_city::osm::Map;
use firn_engine::Picture;
use firn_engine::input::Key;
use firn_engine::weather::Weather;
use firn_engine::world::{World, WorldSettings};
use game_fiefdom::life::{Life, Orders};
use game_fiefdom::presets::Preset;
use glam::{Vec2, uvec2, vec2};

use crate::city::Sandbox;
use crate::maps::read;
use crate::pictures::pixel;
use crate::rig::{assert_near, frame, in_repo, succeeds};
use crate::run::{Run, step};

const RIVER: &str = r#"<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><nd ref="1"/><tag k="natural" v="water"/></way>"#;

fn text(name: &str) -> String {
    fs::read_to_string(in_repo(&format!("tests/scenes/maps/{name}.osm"))).unwrap()
}

fn roofs_m2(map: &Map) -> Vec<f64> {
    map.report.buildings.iter().map(|building| building.roof_m2.round()).collect()
}

/// Records `start`, under 20 cm of snow, and `end`, after 4 mm more.
fn snowed_on(name: &str, flags: &[&str]) -> Run {
    let map = in_repo(&format!("tests/scenes/maps/{name}.osm"));
    let steps = [
        "do = 'record'; name = 'start'",
        "do = 'weather'; hours = 2; air = -6; precipitation = 2",
        "do = 'record'; name = 'end'",
    ];
    let (run, mut firn) =
        Run::prepare(&format!("map = {map:?}\n[field]\ncell = 0.5\ndepth = 0.2\n{}", steps.map(step).concat()));
    succeeds(firn.args(flags));
    run
}

#[test]
fn a_canopy_is_a_roof_over_open_ground() {
    let run = snowed_on("canopy", &["--no-pictures"]);
    assert_eq!(run.map("start.depth")[24][46], 0.2);
    assert_near(run.map("end.mass")[24][46], 20.0, 0.01);
    assert_near(run.cap("end", "map", "area_m2"), 244.0, 2.0);

    let clearance_m = |tags: &str| read(&text("canopy").replace(r#"v="roof"/>"#, tags)).plan.buildings[1].clearance_m;
    assert_near(clearance_m("v='carport'/>"), 4.7, 1e-4);
    assert_near(clearance_m("v='bridge'/><tag k='min_height' v='3'/>"), 3.0, 1e-4);
    assert_near(clearance_m("v='yes'/><tag k='building:min_level' v='1'/>"), 3.2, 1e-4);
    assert_eq!(clearance_m("v='yes'/><tag k='min_height' v='18'/>"), 0.0);
}

#[test]
fn a_cutting_is_built_and_what_is_underground_is_not() {
    let cutting = text("layer-minus-one");
    assert_eq!(read(&cutting).report.streets, 2);
    for below in [r#"k="tunnel" v="yes""#, r#"k="location" v="underground""#] {
        assert_eq!(read(&cutting.replace(r#"k="cutting" v="yes""#, below)).report.streets, 1);
    }
    let with = |tags: &str| read(&text("underground-building").replace(r#"<tag k="location" v="underground"/>"#, tags));
    for tags in [
        "<tag k='location' v='underground'/>",
        "<tag k='parking' v='underground'/>",
        "<tag k='building:levels' v='0'/><tag k='building:levels:underground' v='2'/>",
    ] {
        let map = with(tags);
        assert_eq!(roofs_m2(&map), [100.0]);
        assert_eq!(map.report.warnings, ["skipped buildings that are underground: 1"]);
    }
    for tags in ["", "<tag k='parking' v='underground'/><tag k='building:levels' v='3'/>"] {
        assert_eq!(roofs_m2(&with(tags)), [100.0, 300.0]);
    }
}

#[test]
fn a_multipolygon_is_one_building_wherever_its_tags_are() {
    let on_both = text("tags-on-both");
    let (way, relation) = on_both.split_at(on_both.find("<relation").unwrap());
    let tag = r#"<tag k="building" v="yes"/>"#;
    let tall_way = way.replace(tag, &format!("{tag}<tag k='height' v='15'/>"));
    assert_eq!(roofs_m2(&read(&on_both)), [100.0, 300.0]);
    for map in [tall_way.clone() + relation, tall_way + &relation.replace(tag, "")].map(|text| read(&text)) {
        assert_eq!(roofs_m2(&map), [100.0, 300.0]);
        assert_eq!(map.report.buildings[1].height_m, 15.0);
    }
}

#[test]
fn a_map_with_no_bounds_keeps_all_the_buildings_that_fit() {
    assert_eq!(read(&text("no-bounds-6km")).report.buildings.len(), 3);
    let too_wide = read(&text("no-bounds-6km").replace("lon=\"9.07", "lon=\"9.17"));
    assert_eq!(too_wide.report.warnings, ["skipped buildings outside the bounds: 2"]);
}

#[test]
fn a_river_is_water_however_it_is_mapped_and_nobody_starts_in_it() {
    let line = |id: u32, [from, to]: [u32; 2], tags: &str| {
        format!("<way id='{id}'><nd ref='{from}'/><nd ref='{to}'/>{tags}</way>")
    };
    let banks = |tags: &str| line(10, [1, 2], tags) + &line(11, [3, 4], tags);
    let members = [10, 11, 99].map(|id| format!("<member type='way' ref='{id}' role='outer'/>")).concat();
    let middle = "<node id='7' lat='0' lon='-0.002'/><node id='8' lat='0' lon='0.002'/>".to_owned();
    for river in [
        RIVER.to_owned(),
        // The extract lacks the rest of its banks.
        format!(
            "{}<relation id='1'>{members}<tag k='type' v='multipolygon'/><tag k='natural' v='water'/></relation>",
            banks("")
        ),
        RIVER.replace(r#"<nd ref="3"/>"#, r#"<nd ref="98"/><nd ref="3"/>"#),
        banks("<tag k='natural' v='coastline'/>"),
        middle.clone() + &line(10, [7, 8], "<tag k='waterway' v='river'/><tag k='width' v='22'/>"),
    ] {
        let city = City::new(read(&text("river").replace(RIVER, &river)).plan);
        let is_water = |spot: Vec2| city.is_water(spot);
        let spots = [vec2(0.0, 0.0), vec2(40.0, 10.0), vec2(0.0, 13.0), vec2(0.0, -13.0), vec2(-22.0, 0.0)];
        assert_eq!(spots.map(is_water), [true, true, false, false, false], "{river}");
        assert!(!is_water(city.plan().start), "{river}");
        assert!(!city.plan().props.iter().any(|prop| is_water(prop.at)), "{river}");
    }
    let culvert = middle + &line(10, [7, 8], "<tag k='waterway' v='river'/><tag k='tunnel' v='culvert'/>");
    assert!(read(&text("river").replace(RIVER, &culvert)).plan.waters.is_empty());
}

#[test]
fn in_the_city_a_river_takes_no_snow_and_cannot_be_walked_into() {
    let city = Arc::new(City::new(read(&text("river")).plan));
    let mut settings = WorldSettings::default();
    settings.reach_m = 12.0;
    let mut frame = frame();
    let mut world = World::new(&mut frame, city.clone(), &settings).unwrap();
    let bank = vec2(5.0, 13.0);
    world.snow.fall(10.0).unwrap();
    world.settle(&mut frame, bank).unwrap();
    assert_near(world.snow.depth_at(bank).unwrap(), 0.1, 0.005);
    assert_eq!(world.snow.depth_at(vec2(5.0, 8.0)), Some(0.0));

    let nobody = Population::new(0, 0);
    let mut life = Life::new(city.clone(), &mut world, bank, nobody, 0).unwrap();
    for _ in 0..100 {
        let north = Orders { walk: Vec2::NEG_Y, ..Orders::default() };
        life.tick(&mut world, &Weather::new(-3.0, 0.0), &north, 0.05, 1.0).unwrap();
    }
    assert_near(life.player.spot().y, 11.35, 0.2);
    // An older save may have been made there.
    assert_eq!(Life::new(city.clone(), &mut world, Vec2::ZERO, nobody, 0).unwrap().player.spot(), city.plan().start);
}

#[test]
fn in_a_scene_a_river_takes_no_snow_and_the_picture_has_the_maps_credit() {
    let run = snowed_on("river", &[]);
    let [river, bridge, bank] = [[88, 120], [88, 44], [20, 100]];
    for (record, kg_per_m2) in [("start", 20.0), ("end", 24.0)] {
        let mass = run.map(&format!("{record}.mass"));
        assert_eq!(mass[river[0]][river[1]], 0.0);
        for [z, x] in [bridge, bank] {
            assert_near(mass[z][x], kg_per_m2, 0.01);
        }
    }
    let picture = Picture::load(run.0.path().join("out/end.png")).unwrap();
    let label: Vec<_> =
        (0..180).flat_map(|x| (540..558).map(move |y| uvec2(x, y))).map(|at| pixel(&picture, at)[0]).collect();
    let ink = label.iter().filter(|&&red| red < 150).count();
    assert!((150..900).contains(&ink), "{ink} of {} pixels are dark", label.len());
}

#[test]
fn a_screenshot_in_the_game_has_the_maps_credit_and_no_other_words() {
    let data = tempfile::tempdir().unwrap();
    let mut sandbox = Sandbox::of_plan(read(&text("river")).plan, Preset::FrostyNight, 1.0);
    sandbox.game.keep_things_in(data.path());
    sandbox.press(Key::C, 0);
    let picture = Picture::load(data.path().join("screenshots/1.png")).unwrap();
    // At night, nothing else along the top is as bright as the words.
    let bright_pixels = |columns: std::ops::Range<u32>| {
        columns.flat_map(|x| (0..24).map(move |y| uvec2(x, y))).filter(|&at| pixel(&picture, at)[0] > 100).count()
    };
    assert!((150..900).contains(&bright_pixels(480..640)), "{}", bright_pixels(480..640));
    assert_eq!(bright_pixels(0..160), 0);
}
