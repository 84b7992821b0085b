//! Real weather through `firn sim` and `fiefdom`.

use std::collections::HashMap;
use std::fs;

use crate::game::{fiefdom, shot};
use crate::rig::{assert_near, built, in_repo, refuses, succeeds};
use crate::run::{Run, step};

const FIELD: &str = "[field]\nsize = [0.4, 0.4]\n";

fn series(run: &Run) -> Vec<(String, [f64; 3])> {
    let text = String::from_utf8(run.file("series.csv")).unwrap();
    assert!(text.starts_with("time,air_c,precipitation_mm,depth_m\n"));
    let row = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        (cells[0].to_owned(), [1, 2, 3].map(|column| cells[column].parse().unwrap()))
    };
    text.lines().skip(1).map(row).collect()
}

/// Plays a file from the repository's root, and records the `end`. Returns the warnings too.
fn replayed(path: &str, keys: &str) -> (Run, String) {
    let replay = step(&format!("do = 'replay'; file = {:?}; {keys}", in_repo(path)));
    let (run, mut firn) = Run::prepare(&[FIELD, &replay, &step("do = 'record'; name = 'end'")].concat());
    let warnings = succeeds(firn.arg("--no-pictures")).1;
    (run, warnings)
}

fn real(name: &str, keys: &str) -> Run {
    replayed(&format!("../shared/data/weather/{name}"), keys).0
}

/// Plots each day's modelled and measured depth, from 1 October.
fn plot(depths: &[[f64; 2]]) -> String {
    let at = |day: usize, depth_m: f64| (50.0 + day as f64 * 2.5, 290.0 - depth_m * 160.0);
    let label =
        |(x, y): (f64, f64), colour: &str, text: &str| format!("<text x='{x}' y='{y}' fill='{colour}'>{text}</text>\n");
    let mut svg =
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 320' font-family='sans-serif' font-size='12'>\n"
            .to_owned();
    svg += "<rect width='700' height='320' fill='white'/>\n";
    for depth_m in [0.0, 0.5, 1.0, 1.5] {
        let y = at(0, depth_m).1;
        svg += &(format!("<path d='M50 {y}H685' stroke='#ddd'/>")
            + &label((8.0, y + 4.0), "#444", &format!("{depth_m:.1} m")));
    }
    for (index, month) in "Oct Nov Dec Jan Feb Mar Apr May Jun".split(' ').enumerate() {
        svg += &label(at(index * 304 / 10, -0.11), "#444", month);
    }
    for (index, colour, name) in [(1, "#222", "Measured, 2005–06 (Météo-France)"), (0, "#2a6fdb", "Firn")] {
        let points: Vec<_> =
            (0..depths.len()).map(|day| at(day, depths[day][index])).map(|(x, y)| format!("{x},{y:.0}")).collect();
        svg += &format!("<polyline points='{}' fill='none' stroke='{colour}' stroke-width='1.6'/>\n", points.join(" "));
        svg += &label((56.0, 20.0 + index as f64 * 16.0), colour, name);
    }
    svg + "</svg>\n"
}

#[test]
fn a_replay_plays_at_the_files_site_and_appends_a_row_an_hour() {
    let replay = |keys: &str| step(&format!("do = 'replay'; file = 'storm.csv'; {keys}"));
    let steps = [
        replay("hours = 1"),
        step("do = 'reload'"),
        replay("from = 2024-07-01T02:00:00Z"),
        step("do = 'record'; name = 'end'"),
    ];
    let (run, mut firn) = Run::prepare(&(FIELD.to_owned() + &steps.concat()));
    let storm = "latitude,longitude,utc_offset_seconds\n-40,120,0\n\ntime,temperature_2m (°C),precipitation (mm)
2024-07-01T01:00,-5,2\n2024-07-01T02:00,-5,7\n2024-07-01T03:00,,1\n2024-07-01T04:00,-3,0\n";
    fs::write(run.0.path().join("storm.csv"), storm).unwrap();
    assert!(succeeds(&mut firn).1.contains("filled in 1 missing value"));
    let rows = series(&run);
    assert_eq!(rows.iter().map(|row| &row.0[11..]).collect::<Vec<_>>(), ["00:00:00Z", "02:00:00Z", "03:00:00Z"]);
    assert_eq!(rows[1].1[..2], [-4.0, 1.0]);
    assert_near(rows[2].1[2], 0.03, 0.001);
    // Noon there, in the southern winter.
    assert_near(run.record("end")["sun"][1].as_f64().unwrap(), 26.9, 0.2);

    let (late, mut firn) = Run::prepare(&(FIELD.to_owned() + &replay("from = 2025-01-01T00:00:00Z")));
    fs::write(late.0.path().join("storm.csv"), storm).unwrap();
    refuses(&mut firn, &["step 1", "`from`", "runs from 2024-07-01T00:00:00Z"]);
}

#[test]
fn wet_snow_lies_and_rain_below_zero_is_glaze() {
    let (wet, warnings) = replayed("tests/scenes/weather/wet-snow.csv", "");
    assert_near(wet.kg("end", "fallen") / 0.16, 24.0, 0.01);
    assert!(wet.map("end.mass")[1][1] > 16.0, "{}", wet.record("end"));
    assert!(!warnings.contains("WARN"), "{warnings}");
    for name in ["rain-below-zero.csv", "freezing-rain-code.epw"] {
        let glazed = replayed(&format!("tests/scenes/weather/{name}"), "").0;
        assert_eq!(glazed.map("end.depth")[1][1], 0.0, "{name}");
        assert!(glazed.map("end.water")[1][1] > 2.0, "{name}");
    }
}

#[test]
fn a_file_that_cannot_give_all_its_weather_says_so() {
    for (name, words) in [
        ("rain-only.csv", "no snowfall column"),
        ("zeros-with-snow-codes.epw", "no usable precipitation"),
        ("two-models.csv", "only that of \"temperature_2m_icon_seamless"),
    ] {
        let warnings = replayed(&format!("tests/scenes/weather/{name}"), "").1;
        assert!(warnings.contains(words), "{warnings}");
    }
}

#[test]
fn a_scene_has_no_limit_unless_it_states_one() {
    let steps = [
        "hours = 10; air = -10; precipitation = 60",
        "do = 'reload'",
        "hours = 10; air = -10; precipitation = 60",
        "record end",
    ];
    assert_near(Run::scene([1, 1], "", &[], &steps).map("end.mass")[5][5], 1200.0, 0.01);
    assert!(Run::scene([1, 1], "limit = 0.5", &[], &steps).map("end.depth")[5][5] <= 0.5);

    let glacier = ["do = 'weather'; hours = 6; air = -10; precipitation = 400", "do = 'record'; name = 'end'"];
    let (_run, mut firn) = Run::prepare(&(FIELD.to_owned() + &glacier.map(step).concat()));
    assert!(succeeds(firn.arg("--no-pictures")).1.contains("a spot holds at most 2000 kg/m²"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_storms_bring_their_known_water() {
    for (name, keys, mm) in [
        ("philadelphia_tmy3.epw", "from = 1994-02-08T05:00:00Z; hours = 96", 27.0),
        ("new_york_open_meteo.csv", "from = 2024-02-13T00:00:00Z; hours = 30", 27.6),
    ] {
        assert_near(series(&real(name, keys)).iter().map(|row| row.1[1]).sum::<f64>(), mm, 1.0);
    }
    let new_york = real("new_york_open_meteo.csv", "from = 2024-02-13T00:00:00Z; hours = 20");
    println!("New York: {} m, {} kg/m²", new_york.map("end.depth")[1][1], new_york.map("end.mass")[1][1]);
    assert!(new_york.map("end.mass")[1][1] > 27.6 / 2.0);
    let new_year = series(&real("philadelphia_tmy3.epw", "from = 2025-12-31T00:00:00Z; hours = 48"));
    assert_eq!(new_year[47].0, "2026-01-01T23:00:00Z");
    let warnings =
        shot(&mut fiefdom("--size 64x36 --frames 2 --weather ../shared/data/weather/philadelphia_tmy3.epw")).1;
    assert!(warnings.contains("biggest snowfall"), "{warnings}");
    assert!(warnings.contains("-02-08T"), "{warnings}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_winter_at_col_de_porte_is_within_12_cm_of_what_was_measured() {
    let rows = series(&real("col_de_porte.csv", ""));
    let mut days = HashMap::<_, Vec<f64>>::new();
    for (time, [.., depth_m]) in rows.iter() {
        days.entry(&time[..10]).or_default().push(*depth_m);
    }
    let measured = fs::read_to_string(in_repo("../shared/data/weather/col_de_porte_measured.csv")).unwrap();
    let pair = |(day, depth_m): (&str, &str)| {
        [days[day].iter().sum::<f64>() / days[day].len() as f64, depth_m.parse().unwrap()]
    };
    let depths: Vec<_> = measured.lines().skip(1).filter_map(|line| line.split_once(',')).map(pair).collect();
    fs::write(built("col-de-porte.svg"), plot(&depths)).unwrap();
    let errors: Vec<_> = depths.iter().map(|[modelled, measured]| modelled - measured).collect();
    let rmse = (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt();
    println!("RMSE {rmse:.3} m over {} days", errors.len());
    assert_eq!(errors.len(), 253, "{rmse}");
    assert!(rmse <= 0.12, "{rmse}");
}
