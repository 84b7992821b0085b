//! OpenStreetMap files, through `firn bake`, `firn sim` and the game.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use firn_city::City;
use firn_city::osm::Map;
use firn_engine::Picture;
use firn_engine::weather::Weather;
use firn_engine::world::{World, WorldSettings};
use game_fiefdom::life::{Life, Orders};
use game_fiefdom::tuning::POPULATION;
use glam::vec2;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::game::{fiefdom, shot};
use crate::pictures::share_differing;
use crate::rig::{assert_near, cases, command, frame, in_repo, refuses, succeeds};

fn court() -> String {
    fs::read_to_string(in_repo("tests/scenes/court.osm")).unwrap()
}

fn written(text: impl AsRef<[u8]>) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.osm"), text).unwrap();
    folder
}

fn baking(map: &Path, out: &Path) -> std::process::Command {
    let mut firn = command("firn");
    firn.arg("bake").arg(map).arg("--out").arg(out);
    firn
}

fn bake(map: &Path, out: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(succeeds(&mut baking(map, out)).0.trim()).unwrap()).unwrap()
}

pub fn read(text: &str) -> Map {
    Map::read(&written(text).path().join("a.osm")).unwrap()
}

#[test]
fn a_multipolygon_is_one_building_and_snow_reaches_its_courtyard() {
    let out = tempdir().unwrap();
    let report = bake(&in_repo("tests/scenes/court.osm"), out.path());
    let [building] = &report["buildings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(building["id"], "relation/7");
    assert_eq!(building["height_m"], 9.0);
    assert_eq!(report["streets"], 1);
    assert!(report["lamps"].as_u64() > Some(2));
    assert_near(building["roof_m2"].as_f64().unwrap(), 300.0, 0.5);

    let city = City::new(read(&court()).plan);
    let middle = city.plan().buildings[0].rings[1].iter().sum::<glam::Vec2>() / 4.0;
    let mut settings = WorldSettings::default();
    settings.cache = Some(city.cache_in(out.path()));
    settings.reach_m = 12.0;
    let mut frame = frame();
    let mut world = World::new(&mut frame, Arc::new(city), &settings).unwrap();
    world.snow.fall(10.0).unwrap();
    world.settle(&mut frame, middle).unwrap();
    assert_near(world.snow.depth_at(middle).unwrap(), 0.1, 0.005);
    assert_eq!(world.snow.depth_at(middle + vec2(7.5, 0.0)), Some(0.0));
    assert_eq!(world.census().baked, 0);
}

#[test]
fn a_map_is_named_by_its_place_and_keeps_the_checksum_that_version_1_saves_know() {
    let original = read(&court()).plan;
    assert_eq!(original.name, "map-40n000-75w000");
    assert_eq!(original.file_checksum, Some(0x0000_053b_7b9c_7736));
    let resaved = read(&court().replace('\n', "\r\n").replace("v=\"9\"", "v=\"12\"")).plan;
    assert_eq!((&resaved.name, resaved.origin()), (&original.name, original.origin()));
    assert_ne!(resaved.fingerprint, original.fingerprint);
}

#[test]
fn a_wider_download_lines_up_with_a_given_origin_and_another_place_is_refused() {
    let original = read(&court()).plan;
    let folder = written(court().replace("maxlat=\"40.0004\"", "maxlat=\"40.01\""));
    let path = folder.path().join("a.osm");
    let by_itself = Map::read(&path).unwrap().plan;
    let lined_up = Map::read_around(&path, original.origin()).unwrap().plan;
    assert_ne!(by_itself.buildings, original.buildings);
    assert_eq!(lined_up.buildings, original.buildings);
    assert_eq!((&lined_up.name, lined_up.origin()), (&original.name, original.origin()));
    assert_ne!(lined_up.fingerprint, by_itself.fingerprint);
    for origin in [[40.1, -75.0], [-40.0, 105.0], [f64::NAN; 2]] {
        let message = Map::read_around(&path, origin).err().unwrap().to_string();
        assert!(message.contains("far from"), "{message}");
    }
}

#[test]
fn heights_are_read_as_people_write_them() {
    let with = |tags: &str| {
        let tag = |pair: &str| {
            pair.split_once('=').map(|(key, value)| format!("<tag k='{key}' v='{}'/>", value.replace('\'', "&apos;")))
        };
        let report =
            read(&court().replace(r#"<tag k="height" v="9"/>"#, &tags.split('|').filter_map(tag).collect::<String>()))
                .report;
        (report.buildings[0].height_m, report.warnings.join("\n"))
    };
    for (tags, height_m) in [
        ("height=574'", 174.96),
        ("height=12'6\"", 3.81),
        ("height=40 ft", 12.19),
        ("height=12 m", 12.0),
        ("height=12M", 12.0),
        ("height=89,10", 89.1),
        ("building:levels=9|building:height=7|height=5", 5.0),
        ("building:levels=9|building:height=7", 7.0),
        ("building:levels=2.5", 8.0),
        ("building:levels=3|roof:levels=1", 12.8),
        ("building:levels=3|roof:levels=1|roof:height=2", 11.6),
        ("height=10|roof:levels=1", 10.0),
        ("building:levels=0|roof:levels=2", 6.4),
        ("building:levels=0", 3.2),
        ("", 6.4),
    ] {
        assert_near(with(tags).0, height_m, 0.005);
        assert_eq!(with(tags).1, "");
    }
    for low in ["shed", "garage", "kiosk"] {
        let text = court().replace(r#"v="yes"/><tag k="height" v="9"/>"#, &format!("v='{low}'/>"));
        assert_eq!(read(&text).report.buildings[0].height_m, 3.2);
    }
    for bad in ["tall", "-5", "NaN", "inf", "1e9", "0", "5 yd"] {
        let (height_m, warning) = with(&format!("height={bad}|building:levels=5"));
        assert_eq!(height_m, 16.0, "{warning}");
        assert!(warning == format!("relation/7: height \"{bad}\" not understood; used 5 levels"), "{warning}");
    }
}

#[test]
fn gaps_strays_and_unsaved_edits_load_and_are_counted() {
    let without = |line: &str| court().lines().filter(|other| !other.contains(line)).collect::<String>();
    let roofs = |map: &Map| map.report.buildings.iter().map(|building| building.roof_m2.round()).collect::<Vec<_>>();
    let unbounded = read(&without("<bounds").replace("</osm>", "<node id='99' lat='41' lon='-70'/></osm>"));
    assert!(roofs(&unbounded) == [300.0]);
    assert!((unbounded.plan.bounds[1] - unbounded.plan.bounds[0]).max_element() < 70.0);
    let no_courtyard = read(&without("<way id=\"3\""));
    assert!(roofs(&no_courtyard) == [400.0]);
    assert!(no_courtyard.report.warnings[0].starts_with("relation/7"));
    for lost in ["<way id=\"2\"", "<node id=\"4\""] {
        let map = read(&without(lost));
        assert!(roofs(&map).is_empty());
        assert!(map.report.warnings == ["skipped buildings that lack nodes or members, or are not closed: 1"]);
    }
    let shed = "<way id='-5' action='modify'><nd ref='5'/><nd ref='6'/><nd ref='-1'/><nd ref='5'/><tag k='building' v='shed'/></way>
        <node id='-1' action='modify' lat='40.0000900' lon='-74.9998243'/></osm>";
    let edited = read(&format!(
        "\u{feff}{}",
        court().replace("<relation id", "<relation action='delete' id").replace("</osm>", shed)
    ));
    assert!(roofs(&edited) == [25.0]);
    assert_eq!(edited.report.buildings[0].id, "way/-5");
    assert_eq!(edited.report.skipped.values().sum::<usize>(), 1);
}

#[test]
fn overpass_may_give_places_inside_ways_and_members() {
    let [a, b, c] = ["lat='40' lon='-75'", "lat='40' lon='-74.9997658'", "lat='40.0001801' lon='-74.9997658'"];
    let way = format!(
        "<way id='1'><nd ref='1' {a}/><nd ref='2' {b}/><nd ref='3' {c}/><nd ref='1' {a}/><tag k='building' v='yes'/></way>"
    );
    let members = format!(
        "<member type='way' ref='2'><nd {a}/><nd {b}/><nd {c}/></member><member type='way' ref='3'><nd {a}/><nd {c}/></member>"
    );
    let map = read(&format!("<osm>{way}<relation id='4'>{members}<tag k='building' v='yes'/></relation></osm>"));
    let roofs: Vec<_> =
        map.report.buildings.iter().map(|building| (building.id.as_str(), building.roof_m2.round())).collect();
    assert_eq!(roofs, [("way/1", 200.0), ("relation/4", 200.0)]);

    // A member that has tags is given again, with its nodes' numbers.
    let tagged = format!("<way id='3'><nd ref='1' {a}/><nd ref='3' {c}/><tag k='highway' v='service'/></way>");
    let relation = format!("<relation id='4'>{members}<tag k='building' v='yes'/></relation>");
    for elements in [[&*tagged, &relation], [&relation, &tagged]] {
        let report = read(&format!("<osm>{}</osm>", elements.concat())).report;
        assert_eq!((report.buildings.len(), report.streets, report.warnings), (1, 1, Vec::new()));
    }
}

#[test]
fn a_map_in_utf_16_or_in_two_downloads_is_the_same_map() {
    let wide: Vec<_> = format!("\u{feff}{}", court()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let joined = court().replace("<relation", "</osm><?xml version='1.0'?><osm><relation");
    for bytes in [wide, joined.into_bytes()] {
        assert_eq!(
            Map::read(&written(bytes).path().join("a.osm")).unwrap().plan.buildings,
            read(&court()).plan.buildings
        );
    }
}

#[test]
fn a_pbf_that_requires_an_unknown_feature_is_refused() {
    let field = |number: u8, bytes: &[u8]| [&[number << 3 | 2, bytes.len() as u8], bytes].concat();
    let refusal = |feature: &str| {
        let blob = field(1, &field(4, feature.as_bytes()));
        let header = [field(1, b"OSMHeader"), vec![3 << 3, blob.len() as u8]].concat();
        let folder = written([&(header.len() as u32).to_be_bytes()[..], &header, &blob].concat());
        Map::read(&folder.path().join("a.osm")).err().unwrap().to_string()
    };
    assert!(refusal("HistoricalInformation").contains("requires the PBF feature \"HistoricalInformation\""));
    assert!(refusal("DenseNodes").contains("no nodes"));
}

#[test]
fn what_is_no_map_is_refused_and_no_damage_is_a_panic() {
    let wide = court().replace("maxlat=\"40.0004\"", "maxlat=\"41\"");
    for (text, word) in [
        ("", "XML"),
        (&court()[..900], "XML"),
        ("<gpx/>", "<gpx>"),
        ("<osm/>", "no nodes"),
        ("{\"version\": 0.6, \"elements\": []}", "[out:xml]"),
        ("BZh91AY&SY", "unpack it first"),
        (&court().replace("</osm>", "<remark> runtime error: Query timed out </remark></osm>"), "incomplete"),
        ("\0\0\0\x0dnot so", "PBF"),
        (&wide, "limit"),
        // Its bounds are enough, and the cut is never reached.
        (&wide[..900], "limit"),
        (&"<osm>".repeat(100_000), "deep"),
    ] {
        let folder = written(text);
        refuses(&mut baking(&folder.path().join("a.osm"), folder.path()), &["a.osm", word]);
    }
    let gzip = written(b"\x1f\x8b\x08\0");
    refuses(&mut baking(&gzip.path().join("a.osm"), gzip.path()), &["unpack it first"]);
    refuses(&mut fiefdom("--headless --map nowhere.osm"), &["nowhere.osm"]);
    let mut rng = fastrand::Rng::with_seed(1);
    let damaged = |_| {
        let mut bytes = court().into_bytes();
        let digits: Vec<_> = (200..bytes.len()).filter(|&index| bytes[index].is_ascii_digit()).collect();
        for _ in 0..3 {
            bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9');
        }
        let city = City::new(Map::read(&written(bytes).path().join("a.osm")).ok()?.plan);
        Some(firn_engine::world::Land::build(&city, glam::IVec2::ZERO).fixtures.len())
    };
    assert!((0..cases(60)).filter_map(damaged).count() > cases(20));
}

#[test]
fn the_last_snow_lies_north_of_the_building() {
    let out = tempdir().unwrap();
    succeeds(command("firn").arg("sim").arg(in_repo("tests/scenes/last-snow.toml")).arg("--out").arg(out.path()));
    let chart = Picture::load(out.path().join("thaw.map.png")).unwrap();
    chart.save(crate::rig::built("city/last snow.png")).unwrap();
    // The building runs from 24.4 to 44.4 m south of the map's edge, at 18 pixels to a metre.
    let blueness = |south_m: u32| crate::pictures::pixel(&chart, glam::uvec2(27 * 18, south_m * 18)).map(i32::from);
    let north = blueness(22);
    let south = blueness(52);
    assert!(north[2] - north[0] > south[2] - south[0] + 40, "{north:?} {south:?}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_maps_bake_and_play_and_their_traffic_flows() {
    for (name, buildings, highways, lamps) in [
        ("fremantle_josm.osm", 48..=48, 47, 0),
        ("berlin_neukoelln_overpass.osm", 127..=127, 211, 52),
        ("helsinki_centre.osm.pbf", 430..=452, 2650, 586),
    ] {
        let path = in_repo("../shared/data/osm").join(name);
        let Map { plan, report } = Map::read(&path).unwrap();
        let skipped: usize =
            report.skipped.iter().filter(|(sort, _)| sort.starts_with("highways")).map(|(_, count)| count).sum();
        assert!(buildings.contains(&report.buildings.len()), "{name}");
        assert!(report.streets + skipped == highways, "{name}");
        assert!(report.lamps > lamps, "{name}");
        let [dusk, noon] = ["", "--preset morning-after"]
            .map(|flags| shot(fiefdom(&format!("--size 640x360 --frames 9 {flags} --map")).arg(&path)).0);
        noon.save(crate::rig::built(&format!("city/{name}.png"))).unwrap();
        assert!(share_differing(&dusk, &noon, 20) > 0.5);

        let city = Arc::new(City::new(plan));
        let mut world = World::new(&mut frame(), city.clone(), &WorldSettings::default()).unwrap();
        let mut life = Life::new(city.clone(), &mut world, city.plan().start, POPULATION, 0).unwrap();
        let mut passages_in_a_minute = |_| {
            let before = life.streets.traffic_counts().passages;
            for _ in 0..1200 {
                life.tick(&mut world, &Weather::new(-3.0, 0.0), &Orders::default(), 0.05, 1.0).unwrap();
            }
            life.streets.traffic_counts().passages - before
        };
        let passages = [0; 10].map(&mut passages_in_a_minute);
        println!("{name}: {passages:?}, longest wait {} s", life.streets.traffic_counts().longest_wait_seconds);
        assert!(passages[5..].iter().sum::<u64>() > 20, "{name}");
    }
}
