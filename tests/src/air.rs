//! The air, the ground's warmth, and what they make of the fall.

use std::fs;

use firn_engine::weather::{Climate, Season, Sun, Weather};
use glam::Vec2;

use crate::rig::{Field, assert_near, cases, in_repo};
use crate::run::Run;

#[test]
fn humidity_divides_snow_from_rain_by_the_wet_bulb() {
    // Each has the air, the humidity, and the share of snow for the wet-bulb temperature in a psychrometric table.
    for (air_c, humidity, snow_share) in [(4.0, 30, 1.0), (4.0, 60, 0.35), (1.0, 100, 0.5), (4.0, 100, 0.0)] {
        let fall = format!("hours = 0.5; air = {air_c}; ground = -20; precipitation = 40; humidity = {humidity}");
        let depth_m = Run::scene([1, 1], "", &[], &[&fall, "record end"]).at("end.depth")(0.5, 0.5);
        // Cold rain soaks in at a fifth of snow's depth.
        let soaked = if air_c < 1.5 { (1.0 - snow_share) / 5.0 } else { 0.0 };
        assert_near(depth_m / 0.2, snow_share + soaked, 0.07);
    }
}

fn ground_c(field: &mut Field) -> f32 {
    field.snow.survey(&mut field.frame, Sun::new(0.0, 0.0)).unwrap().ground_c[0]
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_sun_is_within_a_tenth_of_a_degree_of_the_reference() {
    let table = fs::read_to_string(in_repo("../shared/data/weather/philadelphia_sun.csv")).unwrap();
    assert!(table.lines().count() > 10);
    for row in table.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()) {
        let time = chrono::DateTime::parse_from_rfc3339(row[0]).unwrap();
        let sun = Climate::dated(39.9526, -75.1652, time.into(), 0).unwrap().sun(0.0).unwrap();
        assert_near(sun.azimuth_degrees, row[1].parse().unwrap(), 0.1);
        assert_near(sun.elevation_degrees, row[2].parse().unwrap(), 0.1);
    }
}

#[test]
fn a_year_left_alone_has_snow_in_winter_and_none_in_summer() {
    let mut field = Field::open([0.2, 0.2], 0.1, 0.0);
    let climate = Climate::four_months(39.95, -75.17, 2).unwrap();
    // The short form takes each hour as ten minutes of six times the fall.
    let mut deepest = [0.0f32; 2];
    let hurry = if cases(1) > 1 { 1.0 } else { 6.0 };
    for seconds in (0..90 * 24).map(|hour| f64::from(hour) * 3600.0) {
        let mut weather = climate.weather(seconds).unwrap();
        weather.precipitation_mm_per_hour *= hurry;
        field.snow.weather(&weather, 3600.0 / f64::from(hurry)).unwrap();
        field.tick();
        for (season, deepest) in [Season::Winter, Season::Summer].into_iter().zip(&mut deepest) {
            *deepest = deepest.max(field.depth(0.1, 0.1) * f32::from(climate.date(seconds).season == season));
        }
    }
    assert!(deepest[0] > 0.1, "{deepest:?}");
    assert_eq!(deepest[1], 0.0, "{deepest:?}");
}

#[test]
fn bare_ground_lags_the_air_by_an_hour_at_any_tick_and_is_warmer_by_day() {
    for tick in [1.0, 7.0, 3600.0] {
        let mut field = Field::open([0.2, 0.2], 0.1, 0.0);
        field.snow.set_ground_temperature(10.0).unwrap();
        for _ in 0..(3600.0f64 / tick).round() as u32 {
            field.snow.weather(&Weather::new(-10.0, 0.0), tick).unwrap();
            field.tick();
        }
        assert_near((10.0 - ground_c(&mut field)) / 20.0, 0.632, 0.003);
    }
    let mut day = Weather::new(-6.0, 0.0);
    day.sun = Sun::new(180.0, 30.0);
    for (depth, wanted) in [(0.0, -4.0), (0.1, 0.0)] {
        let mut field = Field::open([0.2, 0.2], 0.1, depth);
        field.snow.weather(&day, 9.0 * 3600.0).unwrap();
        assert_near(ground_c(&mut field), wanted, 0.05);
    }
}

#[test]
fn sleet_adds_only_to_lying_snow_and_rain_to_none() {
    let steps = [
        "do = 'brush'; at = [1, 1]; radius = 0.9; amount = -10",
        "hours = 2; air = 0; precipitation = 2",
        "record sleet",
        "hours = 1; air = -3; precipitation = 2; freezing_rain = true",
        "record glazed",
        "hours = 1; air = 1.6; precipitation = 2",
        "record rain",
    ];
    let run = Run::scene([4, 2], "depth = 0.2", &[], &steps);
    let [sleet, glazed, rain] = ["sleet.mass", "glazed.mass", "rain.mass"].map(|map| run.at(map));
    assert_eq!([&sleet, &glazed, &rain].map(|mass| mass(1.0, 1.0)), [0.0; 3]);
    assert_near(sleet(3.5, 1.0), 24.0, 0.001);
    assert_near(glazed(3.5, 1.0), 26.0, 0.001);
    assert!(rain(3.5, 1.0) < 25.9);
    assert!(run.kg("rain", "fallen") == run.kg("glazed", "fallen"));
    assert!(run.at("sleet.water")(1.0, 1.0) > 0.1);
}

#[test]
fn a_good_fall_cools_warm_ground_in_minutes_and_then_lies_ever_better() {
    for (ground_c, air_c, rate) in [(1.5, -2.0, 2.0), (3.0, -6.0, 5.0), (6.0, -3.0, 2.0)] {
        let mut field = Field::open([0.2, 0.2], 0.1, 0.0);
        field.snow.set_ground_temperature(ground_c).unwrap();
        let mut lain_in = |minutes: f64| {
            let before = field.snow.mass_map()[0];
            field.snow.weather(&Weather::new(air_c, rate), minutes * 60.0).unwrap();
            field.settled();
            (field.snow.mass_map()[0] - before) / (rate * minutes as f32 / 60.0)
        };
        let shares = [3.0, 7.0, 10.0, 600.0, 10.0].map(&mut lain_in);
        assert_eq!(shares[0], 0.0, "{shares:?}");
        assert!(shares[1] > 0.0, "{shares:?}");
        assert!(shares[2] < 0.5, "{shares:?}");
        assert!(shares[4] > 0.999, "{shares:?}");
    }
    let run = Run::scene([1, 1], "", &[], &["hours = 0.05; air = -1; ground = -0.01; precipitation = 2", "record end"]);
    assert_near(run.kg("end", "lying"), 0.1, 1e-6);
}

#[test]
fn fresh_snow_settles_over_days_and_does_not_melt_in_the_cold() {
    let cold_sun = |hours| format!("hours = {hours}; air = -3.01; ground = 8; cloud = 0; sun = [180, 60]; tick = 3600");
    let run = Run::scene([1, 1], "depth = 0.3", &[], &[&cold_sun(1), "record hour", &cold_sun(72), "record days"]);
    let density = |name: &str| 30.0 / run.at(&format!("{name}.depth"))(0.5, 0.5);
    assert!((100.5..103.0).contains(&density("hour")));
    assert!((140.0..200.0).contains(&density("days")));
    assert_eq!(run.kg("days", "melted"), 0.0);
}

#[test]
fn impossible_weather_is_refused_by_name() {
    let mut field = Field::open([0.2, 0.2], 0.1, 0.0);
    let mut gale = Weather::new(0.0, 0.0);
    gale.wind = Vec2::NAN;
    for (weather, seconds, word) in [
        (Weather::new(f32::NAN, 0.0), 1.0, "air"),
        (Weather::new(0.0, -1.0), 1.0, "precipitation"),
        (gale, 1.0, "wind"),
        (Weather::new(0.0, 0.0), 1e9, "s of weather"),
    ] {
        assert!(field.snow.weather(&weather, seconds).is_err_and(|error| error.to_string().contains(word)), "{word}");
    }
    field.snow.weather(&Weather::new(60.0, 500.0), 43_200.0).unwrap();
    assert!(field.snow.weather(&Weather::new(-90.0, 500.0), 43_200.0).is_err());
    field.tick();
    field.snow.weather(&Weather::new(-90.0, 500.0), 43_200.0).unwrap();
    assert!(field.settled().iter().all(|&(_, depth)| depth == 0.5));
}
