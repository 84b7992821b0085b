//! What makes a city a place of its own: Philadelphia, a map's looks, its clocks and its parked cars.

use std::collections::HashSet;
use std::fs;

use firn_city::osm::Map;
use firn_city::plan::{Building, BuildingKind, Make, Material, Parked, Plan, RoofShape, Thing};
use firn_engine::Picture;
use game_fiefdom::life::Orders;
use game_fiefdom::presets::{Air, Outlook, Preset, Spell};
use game_fiefdom::town;
use glam::{UVec2, Vec2, vec2, vec3};

use crate::city::Sandbox;
use crate::maps::read;
use crate::pictures::pixel;
use crate::relief::commonest_share;
use crate::rig::in_repo;

fn ends_of(plan: &Plan, name: &str) -> Vec<Vec2> {
    let streets = (0..plan.streets.len()).filter(|&street| plan.streets[street].name.contains(name));
    let ends: Vec<_> = streets.flat_map(|street| plan.line(street)).collect();
    assert!(!ends.is_empty(), "there is no {name}");
    ends
}

#[test]
fn philadelphia_has_penns_grid_its_squares_the_parkway_and_both_rivers() {
    let plan = Plan::philadelphia();
    for (name, axis) in [("Broad Street", 0), ("Market Street", 1)] {
        let ends = ends_of(&plan, name);
        assert!(ends.iter().all(|end| end[axis] == 0.0 && end.length() > 25.0), "{name} stops at City Hall");
        assert!([-1.0, 1.0].iter().all(|side| ends.iter().any(|end| end[1 - axis] * side > 400.0)));
    }
    let southward = ["Vine", "Race", "Arch", "Market", "Chestnut", "Sansom", "Walnut", "Locust", "Spruce", "Pine"];
    assert!(southward.map(|name| ends_of(&plan, &format!("{name} Street"))[0].y).is_sorted());
    let width_m = |name: &str| plan.streets.iter().find(|street| street.name.contains(name)).unwrap().half_width_m;
    assert!(width_m("Elfreth") < width_m("Spruce") && width_m("Spruce") < width_m("Broad"));
    let parkway = ends_of(&plan, "Parkway");
    assert!(parkway.iter().all(|end| end.max_element() < 0.0) && parkway.iter().any(|end| end.max_element() < -300.0));

    for (square, quarter) in
        [("LOGAN", [-1, -1]), ("FRANKLIN", [1, -1]), ("RITTENHOUSE", [-1, 1]), ("WASHINGTON", [1, 1])]
    {
        let is_its = |thing| matches!(thing, Thing::Nameplate(name) if plan.names[name] == format!("{square} SQUARE"));
        let at = plan.props.iter().find(|prop| is_its(prop.thing)).unwrap().at;
        assert_eq!(at.signum().as_ivec2().to_array(), quarter);
        assert!(plan.lawns.iter().any(|lawn| lawn[0].iter().any(|corner| corner.distance(at) < 20.0)), "{square}");
    }
    let is_water = |x: f32| {
        plan.waters.iter().any(|rings| rings[0].iter().any(|at| at.x < x) && rings[0].iter().any(|at| at.x > x))
    };
    assert_eq!([-640.0, 0.0, 1100.0].map(is_water), [true, false, true]);

    let within = |min: Vec2, max: Vec2| {
        let is_in = move |house: &&Building| house.rings[0][0].cmpge(min).all() && house.rings[0][0].cmple(max).all();
        plan.buildings.iter().filter(is_in)
    };
    assert!(within(vec2(-500.0, -150.0), vec2(-40.0, 130.0)).filter(|tower| tower.height_m > 20.0).count() > 15);
    let south: Vec<_> = within(vec2(-500.0, 290.0), vec2(900.0, 450.0)).collect();
    let rows = south.iter().filter(|house| house.material == Material::Brick && house.height_m < 11.0).count();
    assert!(rows > 500 && rows * 10 > south.len() * 9, "{rows} of {}", south.len());
}

#[test]
fn a_map_keeps_its_roofs_colours_materials_names_and_rails() {
    let canopy = fs::read_to_string(in_repo("tests/scenes/maps/canopy.osm")).unwrap();
    let with = |tags: &[(&str, &str)]| {
        let tags: String = tags.iter().map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect();
        read(&canopy.replace(r#"<tag k="name" v="Old Mill"/>"#, &tags)).plan.buildings.remove(0)
    };
    for (tag, shape) in
        [("gabled", Some(RoofShape::Gabled)), ("mansard", Some(RoofShape::Mansard)), ("dome", Some(RoofShape::Dome))]
    {
        let house = with(&[("roof:shape", tag), ("roof:height", "3")]);
        assert_eq!((house.roof.map(|roof| roof.shape), house.eave_m()), (shape, 6.5));
    }
    assert_eq!(with(&[("roof:shape", "flat")]).roof, None);
    assert_eq!(with(&[("building:material", "glass")]).material, Material::Glass);
    let painted = with(&[("building:colour", "Light Blue"), ("roof:colour", "#20a040")]);
    let [[_, wall_red, _, wall_blue], [_, roof_red, roof_green, _]] =
        [painted.colour, painted.roof_colour].map(|colour| colour.unwrap().to_be_bytes());
    assert!(wall_blue > wall_red + 15 && roof_green > roof_red + 60);
    assert_eq!(with(&[("building:colour", "sort of beige"), ("building:material", "brick")]).colour, None);

    let names = |house: Building| house.signs.unwrap().into_iter().map(|sign| sign.text).collect::<Vec<_>>();
    assert_eq!(names(with(&[("shop", "bakery"), ("name", "Café Süß")])), ["Café Süß"]);
    assert!(names(with(&[])).is_empty(), "no name is invented");
    let tram = read(&canopy.replace(r#"k="highway" v="residential""#, r#"k="railway" v="tram""#));
    assert_eq!(tram.plan.rails.len(), 1);
}

#[test]
fn an_untagged_map_varies_and_fills_its_back_lots() {
    let side = |row: i32, column: i32| {
        let first = (row * 8 + column) * 4 + 1;
        let node = |(corner, [north, east]): (i32, [i32; 2])| {
            let [latitude, longitude] = [row * 3 + north, column * 3 + east].map(|steps| f64::from(steps) * 1e-4);
            format!("<node id='{}' lat='{}' lon='{}'/>", first + corner, 52.0 + latitude, 13.0 + longitude * 1.6)
        };
        let nodes: String = (0..).zip([[0, 0], [0, 1], [1, 1], [1, 0]]).map(node).collect();
        let ring: String = [0, 1, 2, 3, 0].map(|corner| format!("<nd ref='{}'/>", first + corner)).concat();
        (nodes, format!("<way id='{first}'>{ring}<tag k='building' v='yes'/></way>"))
    };
    let (nodes, ways): (String, String) = (0..64).map(|index| side(index / 8, index % 8)).unzip();
    let Map { plan, .. } = read(&format!("<osm version='0.6'>{nodes}{ways}</osm>"));
    let looks: HashSet<_> = plan
        .buildings
        .iter()
        .map(|house| format!("{:?} {:?}", house.material, house.roof.map(|roof| roof.shape)))
        .collect();
    assert!(looks.len() >= 5, "{looks:?}");
    assert!(plan.buildings.iter().filter(|house| house.material == Material::Brick).count() < 24);
    let things: HashSet<_> = plan.props.iter().map(|prop| std::mem::discriminant(&prop.thing)).collect();
    assert!(plan.props.len() > 64 && things.len() >= 4, "{} of {} kinds", plan.props.len(), things.len());
}

#[test]
fn the_towers_clock_tells_the_games_time() {
    let plan = town::plan(0);
    let towers = plan.buildings.iter().filter(|house| house.kind == BuildingKind::Tower);
    let tower = towers.min_by_key(|tower| tower.rings[0][0].length() as u32).unwrap().clone();
    let [min, max] = [Vec2::min, Vec2::max].map(|pick| tower.rings[0].iter().copied().reduce(pick).unwrap());
    let mut sandbox = Sandbox::small(Preset::FrostyNight, 12.0);
    sandbox.travel(max + 1.0, Vec2::X);
    sandbox.game.camera.target = Some(vec3(min.midpoint(max).x, tower.eave_m() - 2.15, max.y));
    sandbox.game.camera.zoom(2);
    sandbox.play(Orders::default(), 0.1);
    let mut hands_at = |hour: f64| {
        sandbox.game.sky.set_hour(hour);
        let picture = sandbox.snapshot(&format!("clock {hour}"));
        Picture::from_fn(UVec2::splat(40), |at| pixel(&picture, at + UVec2::new(300, 160)))
    };
    let [three, nine] = [hands_at(3.0), hands_at(21.0)];
    let darker = |a: &Picture, b: &Picture| {
        let columns = (0..1600).filter(|&at| a.pixels()[at][0] < b.pixels()[at][0] / 2).map(|at| at % 40);
        columns.collect::<Vec<_>>()
    };
    let [right, left] = [darker(&three, &nine), darker(&nine, &three)];
    assert!(right.len() > 8 && right.iter().all(|&column| column >= 19), "{right:?}");
    assert!(left.len() > 8 && left.iter().all(|&column| column <= 21), "{left:?}");
}

#[test]
fn a_car_in_the_shade_keeps_its_snow_longer() {
    let wall = vec![vec2(2.0, 11.0), vec2(14.0, 11.0), vec2(14.0, 8.0), vec2(2.0, 8.0)];
    let mut plan = Plan { latitude: 45.0, bounds: [Vec2::splat(-30.0), Vec2::splat(30.0)], ..Plan::default() };
    plan.name = "shade".into();
    plan.buildings.push(Building::new(vec![wall], 12.0, BuildingKind::Warehouse, 0));
    plan.parked = [5.0, 16.0].map(|z| Parked { make: Make::Saloon, at: vec2(8.0, z), facing: Vec2::X }).into();
    plan.start = vec2(16.0, 12.0);
    let mut sandbox = Sandbox::of_plan(plan, Preset::FrostyNight, 10.0);
    let spells = vec![Spell { laid_cm: 12.0, hours: 6.0, air: Air::clear(7.0) }];
    let outlook = Outlook { hour: 14.5, ground_c: -3.0, spells, is_ploughed: false };
    sandbox.game.sky.choose(outlook, &mut sandbox.game.world).unwrap();
    sandbox.settle();
    sandbox.play(Orders::default(), 0.1);
    let [shaded, sunlit] = [5.0, 16.0].map(|z| {
        sandbox.travel(vec2(8.0, z + 1.6), Vec2::NEG_Y);
        sandbox.play(Orders { door: true, ..Orders::default() }, 0.0);
        sandbox.play(Orders::default(), 0.5);
        let depth_m = sandbox.game.life.player.car().unwrap().coat.depth_m;
        sandbox.play(Orders { door: true, ..Orders::default() }, 0.0);
        depth_m
    });
    assert!(shaded > 0.03 && shaded > sunlit * 1.3, "{shaded} {sunlit}");
}

#[test]
fn deep_winter_has_drifts_a_ploughed_street_and_a_dug_path_and_no_colour_fills_its_picture() {
    let mut sandbox = Sandbox::within(Preset::DeepWinter, 24.0);
    sandbox.play(Orders::default(), 0.5);
    let share = commonest_share(&sandbox.snapshot("deep winter"));
    assert!(share < 0.28, "{share}");
    let depth_m = |x: f32, z: f32| sandbox.game.world.snow.depth_at(vec2(x, z)).unwrap();
    let deepest_m =
        (0..3600).map(|at| depth_m((at % 60) as f32 * 0.4 - 20.0, (at / 60) as f32 * 0.4 - 20.0)).fold(0.0, f32::max);
    // A plough heaps its banks on top of the drifts.
    assert!((0.85..1.8).contains(&deepest_m), "{deepest_m}");
    let across: Vec<_> = (0..70).map(|step| depth_m(-16.0, step as f32 * 0.1)).collect();
    assert!(across[..18].iter().all(|&road_m| road_m < 0.16), "{across:?}");
    assert!(across[24..45].iter().any(|&bank_m| bank_m > 0.4), "{across:?}");
    assert!(across[50..].iter().any(|&path_m| path_m < 0.06), "{across:?}");
}
