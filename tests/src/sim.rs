//! The `firn` command.

use std::fs;

use firn_engine::Picture;

use crate::pictures::assert_looks_like;
use crate::rig::{assert_near, command, in_repo, refuses, succeeds};
use crate::run::{Run, object, step};

const FIELD: &str = "[field]\nsize = [4, 3]\ndepth = 0.3\n";
const RECORD: &str = "\n[[step]]\ndo = 'record'\nname = 'end'\n";

#[test]
fn every_step_plays_and_the_report_agrees_with_the_maps() {
    let scene = fs::read_to_string(in_repo("tests/scenes/yard.toml")).unwrap();
    let run = Run::of(&scene);
    let sum = |terms: &str| terms.split(' ').map(|term| run.kg("yard", term)).sum::<f64>();
    assert_near(sum("start fallen added"), sum("lying carried airborne melted lost"), 1e-9);
    assert_near(sum("start"), (48.0 - 0.6) * 20.0, 1e-9);
    assert_near(sum("fallen"), (48.0 - 0.6 - 1.5) * 10.0, 12.0);
    assert!(sum("carried") > 1.0);
    assert_eq!(sum("lost"), 0.0);
    let masses = run.map("yard.mass");
    assert_eq!((masses.len(), masses[0].len()), (240, 320));
    assert_near(masses.iter().flatten().map(|&kg| f64::from(kg) * 0.025 * 0.025).sum::<f64>(), sum("lying"), 1e-3);
    assert_looks_like("sim", &Picture::load(run.0.path().join("out/yard.png")).unwrap());

    let unsaved = Run::of(&scene.replace("[[step]]\ndo = \"reload\"", ""));
    assert!(scene.contains("reload"));
    assert!(unsaved.record("yard") == run.record("yard"));
    assert!(unsaved.file("yard.depth.npy") == run.file("yard.depth.npy"));
}

#[test]
fn a_blades_load_survives_a_reload_and_lands() {
    let blade = step("do = 'blade'; path = [[1, 0, 1], [2, 0, 1]]; width = 0.4; speed = 6; rate = 30");
    let throw = step("do = 'reload'") + &step("do = 'throw'; from = [2, 1, 2]; velocity = [2, 1, 0]");
    let run = Run::of(&[FIELD, &blade, &step("do = 'record'; name = 'cut'"), &throw, RECORD].concat());
    assert_near(run.kg("cut", "carried"), 12.0, 1e-9);
    assert_eq!((run.map("cut.depth")[9][14], run.map("cut.depth")[14][9]), (0.0, 0.3));
    assert_near(run.kg("end", "lying"), 360.0, 1e-9);
    assert!(run.map("end.depth")[20][30] > 0.45);
}

#[test]
fn weather_adds_its_precipitation_at_any_tick_except_under_solids() {
    let objects = [
        object("name = 'awning'; size = [1, 0.1, 1]; at = [1, 2.5, 1]"),
        object("name = 'cable'; kind = 'thin'; size = [1, 0.1, 1]; at = [3, 2.5, 1]"),
        object("name = 'deck'; kind = 'walkable'; size = [1, 1, 0.5]; scale = [-1, 1, 2]; yaw = 90; at = [3, 0, 2.4]"),
    ];
    for tick in ["0.013888889", "7", "100000"] {
        let weather = step(&format!("do = 'weather'; hours = 1; air = -6; precipitation = 0.3; tick = {tick}"));
        let run = Run::of(&[FIELD, &objects.concat(), &weather, RECORD].concat());
        for (x, z, kg_per_m2) in [(10, 10, 30.0), (30, 10, 30.3), (30, 24, 30.3), (0, 29, 30.3)] {
            assert_near(run.map("end.mass")[z][x], kg_per_m2, 0.001);
        }
    }
}

#[test]
fn a_truck_presses_two_ruts_and_shaves_between_them() {
    let drive = step("do = 'drive'; path = [[-1, 2.5], [7, 2.5]]; speed = 30");
    let run = Run::of(&["[field]\nsize = [6, 5]\ncell = 0.05\ndepth = 0.7\n", &drive, RECORD].concat());
    let depths = run.map("end.depth");
    assert!([33, 34, 65, 66].iter().all(|&z| depths[z].iter().all(|&depth| depth < 0.35)));
    assert!(depths[50].iter().all(|&depth| depth == 0.45));
    assert_eq!(run.kg("end", "lying"), run.kg("end", "start"));
}

#[test]
fn the_report_gives_the_sun_for_the_site_and_the_time() {
    // At an equinox's solar noon the sun is due south, 90° less the latitude up.
    let site = "[site]\nlatitude = 50\nlongitude = 0\nstart = 2026-03-20T10:07:30Z\n";
    let sun =
        Run::of(&[FIELD, site, &step("do = 'weather'; hours = 2; air = -3"), RECORD].concat()).record("end")["sun"]
            .take();
    assert_near(sun[0].as_f64().unwrap(), 180.0, 0.1);
    assert_near(sun[1].as_f64().unwrap(), 40.0, 0.1);
}

#[test]
fn a_scene_as_people_save_it_gives_the_same_result() {
    let site = "[site]\nstart = 2026-02-20T17:00:00Z\n";
    let clean = [FIELD, site, &step("do = 'brush'; at = [1, 1]; radius = 1; amount = 0.1"), RECORD].concat();
    let saved = format!("\u{feff}# My yard\n\n{clean}")
        .replace("'brush'", "\"Brush\"")
        .replace("2026-02-20T17:00:00Z", "\"2026-02-20 12:00:00-05:00\"")
        .replace('\n', " \r\n");
    assert_eq!(Run::of(&saved).record("end"), Run::of(&clean).record("end"));
}

#[test]
fn a_bad_scene_is_refused_before_the_gpu_opens() {
    let weather = |keys: &str| step(&format!("do = 'weather'; hours = 1; {keys}"));
    let boxed = |keys: &str| object(&format!("name = 'a'; at = [1, 0, 1]; {keys}"));
    let cases = [
        ("cell = nan".to_owned(), "[field]|cell"),
        ("limit = -1".to_owned(), "[field]|limit"),
        ("[site]\nlatitude = 91".to_owned(), "[site]|latitude"),
        ("[site]\nstart = 2026-02-20T17:00:00".to_owned(), "start|zone"),
        (RECORD.to_owned() + &step("do = 'dance'"), "step 2 (line 9)|dance"),
        (step("hours = 1"), "step 1|`do`"),
        (step("do = 'brush'; at = [1, 1]; radius = 1"), "missing field `amount`"),
        (step("do = 'brush'; at = [1, 1]; radius = 'big'; amount = 1"), "radius"),
        (step("do = 'brush'; at = [1, 1, 1]; radius = 1; amount = 1"), "at"),
        (step("do = 'blur'; at = [1, inf]; radius = 1"), "`at` is inf"),
        (step("do = 'reload'; now = true"), "now"),
        (step("do = 'walk'; path = [[1, 1]]"), "`path`|two points"),
        (step("do = 'drive'; path = [[0, 0], [900, 0]]; speed = 0.001"), "`path`|limit"),
        (step("do = 'record'; name = '../escape'"), "`name`|letters"),
        (RECORD.repeat(2), "another record"),
        (step("do = 'remove'; name = 'ghost'"), "ghost"),
        (step("do = 'replay'; file = 'a.epw'"), "step 1|a.epw"),
        (weather("air = -5; precipitation = -1"), "`precipitation`"),
        (weather("air = -5; tick = 0"), "`tick`"),
        (weather("air = 300"), "`air`"),
        (weather("air = -5; wind = [300, 0]"), "`wind`"),
        (weather("air = -5; sun = [180, 95]"), "`sun`"),
        (weather("air = -5; cloud = 50"), "`cloud`"),
        (weather("air = -5; ground = nan"), "`ground`"),
        (boxed("size = [1, 1, 1]; kind = 'hot'"), "object 1|hot|warm"),
        (boxed("size = [1, 1, 1]") + &step("do = 'place'; name = 'a'"), "waiting to be placed"),
        (boxed("size = [1, 0, 1]"), "`size`"),
        (boxed("size = [1, 1, 1]; scale = [1, 0, 1]"), "`scale`"),
        (boxed("model = 'absent.gltf'"), "absent.gltf"),
        (boxed("yaw = 3"), "`size` or `model`"),
        (boxed("size = [1, 1, 1]").repeat(2), "object 2|another object"),
    ];
    for (rest, words) in cases {
        let (run, mut firn) = Run::prepare(&format!("{FIELD}{rest}"));
        refuses(firn.env("VK_ICD_FILENAMES", "none"), &words.split('|').chain(["scene.toml"]).collect::<Vec<_>>());
        assert!(!run.0.path().join("out").exists());
    }
    for (line, cause) in
        [("cel = 0.1", "unknown field `cel`"), ("cell = 'fine'", "expected f32"), ("cell = “1”", "quoted")]
    {
        let message = Run::refusal(&format!("{FIELD}{line}"));
        for words in ["scene.toml", "line 4", line, cause] {
            assert!(message.contains(words), "{message}");
        }
    }
    refuses(&mut Run::prepare("[field]\nsize = [1e6, 1e6]").1, &["size", "8192"]);
    refuses(command("firn").args(["sim", "absent.toml", "--out", "unused"]), &["absent.toml"]);
}

#[test]
fn a_missing_driver_or_device_is_said_plainly() {
    refuses(
        Run::prepare(FIELD).1.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"),
        &["no Vulkan driver"],
    );
    refuses(Run::prepare(FIELD).1.args(["--gpu", "abacus"]), &["abacus", "Found 0: "]);
}

#[test]
fn the_benchmark_checks_what_it_times() {
    let (report, _) = succeeds(command("firn").args("bench --cells 100 --rounds 1 --only strokes".split(' ')));
    assert!(!report.contains("snowfall"), "{report}");
    assert!(report.contains("× as long"), "{report}");
    assert!(report.contains("match the CPU reference"), "{report}");
    let (json, _) = succeeds(command("firn").args(["bench", "--cells", "100", "--rounds", "1", "--json"]));
    let json: serde_json::Value = json.parse().unwrap();
    assert_eq!(json["sections"].as_array().unwrap().len(), 3);
    for section in json["sections"].as_array().unwrap() {
        let [all_in, parts @ ..] = [0, 1, 2, 3].map(|index| section["figures"][index]["ms"].as_f64().unwrap());
        assert!((all_in - parts.iter().sum::<f64>()).abs() < 1e-9, "{section}");
        assert!(parts.iter().all(|&ms| ms > 0.0), "{section}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_real_model_shelters_the_ground_under_it() {
    let car = in_repo("../shared/data/gltf/kaykit/car_sedan.gltf");
    let car = object(&format!("name = 'car'; model = {car:?}; at = [2, 0.28, 1.5]; scale = [-4, 4, 4]; yaw = 90"));
    let run = Run::of(
        &["[field]\nsize = [4, 3]\n", &car, &step("do = 'weather'; hours = 5; air = -4; precipitation = 2"), RECORD]
            .concat(),
    );
    // The banks beside it add to the fall, so only what each cell lacks is counted.
    let lacking: f64 = run.map("end.mass").iter().flatten().map(|&kg| (1.0 - f64::from(kg) / 10.0).max(0.0)).sum();
    assert_near(lacking * 0.01, 3.75 * 1.6, 0.8);
    assert_eq!((run.map("end.mass")[15][5], run.map("end.mass")[0][20]), (0.0, 10.0));
    assert!(run.cap("end", "car", "thickest_m") > 0.09);
}
