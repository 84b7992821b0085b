use glam::Vec2;

use super::*;

const ABOUT: &str =
    "latitude,longitude,elevation,utc_offset_seconds,timezone\n40.5,-74.0,51.0,-18000,America/New_York\n\n";
const CLEAN: &str = "time,temperature_2m (°F),precipitation (inch),wind_speed_10m (km/h),wind_direction_10m (°)
2024-03-01T23:00,23.0,0.10,18.0,0
2024-03-02T00:00,32.0,0.00,36.0,270
2024-03-02T01:00,41.9,0.05,0.0,90
";

fn read(text: &str) -> (WeatherFile, String) {
    let (file, warnings) = WeatherFile::parse(text, [0.0; 2]).unwrap();
    (file, warnings.join("; "))
}

fn column(file: &WeatherFile, value: fn(&Weather) -> f32) -> Vec<f32> {
    file.hours.iter().map(|hour| (value(hour) * 1e3).round() / 1e3).collect()
}

/// Writes an EPW file. Each row is a date and hour, the air, and then the precipitation and its hours, if it is not a
/// short one.
fn epw(rows: &[(&str, f32, &str)]) -> String {
    let row = |(stamp, air_c, fallen): &(&str, f32, &str)| {
        let rest = if fallen.is_empty() {
            String::new()
        } else {
            format!("{},9999,0,0,0,0,0,0,180,999,99,99{},{fallen}", ",0".repeat(6), ",0".repeat(9))
        };
        format!("{stamp},0,?,{air_c}{rest}\n")
    };
    "LOCATION,Town,PA,USA,TMY3,1,39.87,-75.23,-5.0,2.0\nCOMMENTS 1,a; b; c\nDATA PERIODS,1,1\n".to_owned()
        + &rows.iter().map(row).collect::<String>()
}

#[test]
fn units_come_from_the_header_and_times_from_the_zone() {
    let (file, warnings) = read(&[ABOUT, CLEAN].concat());
    assert_eq!((spelled(file.start), file.site, warnings.as_str()), ("2024-03-02T03:00:00Z".into(), [40.5, -74.0], ""));
    assert_eq!(column(&file, |hour| hour.air_c), [-5.0, 0.0, 5.5]);
    assert_eq!(column(&file, |hour| hour.precipitation_mm_per_hour), [2.54, 0.0, 1.27]);
    assert!(file.hours[0].wind.abs_diff_eq(Vec2::Y * 5.0, 1e-4));
    assert!(file.hours[1].wind.abs_diff_eq(Vec2::X * 10.0, 1e-4));
    assert_eq!(column(&file, |hour| hour.cloud), [1.0, 0.5, 1.0]);
}

#[test]
fn a_spreadsheets_copy_gives_the_same_weather() {
    let clean = [ABOUT, CLEAN].concat();
    let dated = |first: &str, second: &str| clean.replace("2024-03-01T", first).replace("2024-03-02T", second);
    let mut backward: Vec<_> = CLEAN.lines().collect();
    backward[1..].reverse();
    for saved in [
        clean.replace(',', ";").replace('.', ",").replace('\n', ";;\r\n;;;;\r\n"),
        format!("\u{feff}Weather at home\n\n{}", clean.replace(',', "\t").to_uppercase()),
        clean.replace("41.9", "\"41,9\"").replace('°', "\u{fffd}"),
        dated("01/03/2024 ", "02/03/2024 "),
        dated("3/1/24 ", "3/2/24 ").replace("23:00", "11:00 PM").replace(" 00:00", "").replace("01:00", "1:00:00 AM"),
        dated("2024-03-01 ", "2024-03-02 ").replace(":00,", ":00-05:00,"),
        dated("01.03.2024 ", "02.03.2024 "),
        dated("1-Mar-2024 ", "2-Mar-2024 "),
        dated("2024/03/01 ", "2024/03/02 ").replace("2024/03/02 00:00", "45353"),
        ABOUT.to_owned() + &backward.join("\n") + "\n\ntime,sunrise\n2024-03-01,06:30\n",
    ] {
        let file = read(&saved).0;
        let original = read(&clean).0;
        assert_eq!((file.start, file.site, file.hours), (original.start, original.site, original.hours), "{saved}");
    }
}

#[test]
fn what_cannot_be_understood_is_named() {
    let clean = [ABOUT, CLEAN].concat();
    for (text, words) in [
        (
            "time,temperature_2m\n01/03/2024 10:00,1\n01/03/2024 11:00,2".to_owned(),
            "line 2: \"01/03/2024 10:00\" is ambiguous",
        ),
        (clean.replace("41.9", "warm"), "line 7: column 2 has \"warm\""),
        (clean.replace("03-02T01", "13-02T01"), "line 7"),
        (clean.replace("03-02T01", "03-02T00"), "lines 6 and 7"),
        (clean.replace("2024-03-01", "1904-03-01"), "fifty years"),
        (clean.replace("-18000", ""), "utc_offset_seconds"),
        (clean.replace("inch", "pints"), "pints"),
        (clean.replace("40.5", "405"), "latitude 405"),
        (ABOUT.to_owned() + "time,temperature_2m\n", "no hours"),
        (epw(&[("1999,2,30,1", 0.0, "")]), "line 4: there is no month 2, day 30"),
        (epw(&[("1999,2,3,1", 99.9, "")]), "no usable temperature"),
        (String::new(), "neither"),
    ] {
        let fault = WeatherFile::parse(&text, [0.0; 2]).unwrap_err();
        assert!(fault.contains(words), "{fault}");
    }
}

#[test]
fn missing_values_are_never_weather() {
    let (file, warnings) =
        read(&epw(&[("1999,1,1,1", -5.0, "2,1"), ("1999,1,1,2", 99.9, "999,99"), ("1999,1,1,3", -3.0, "1,1")]));
    assert_eq!(column(&file, |hour| hour.air_c), [-5.0, -4.0, -3.0]);
    assert_eq!(column(&file, |hour| hour.precipitation_mm_per_hour), [2.0, 0.0, 1.0]);
    assert_eq!((warnings.as_str(), file.hours[1].wind), ("filled in 2 missing values", Vec2::ZERO));
    assert_eq!(spelled(file.start), "1999-01-01T05:00:00Z");
    assert!(read(&epw(&[("1999,1,1,1", -5.0, "999,99"), ("1999,1,1,2", -5.0, "")])).1.contains("plays dry"));

    let gathered = epw(&[("1999,1,1,1", 0.0, "0,1"), ("1999,1,1,2", 0.0, "3,1"), ("1999,1,1,4", 3.0, "9,3")]);
    assert_eq!(column(&read(&gathered).0, |hour| hour.precipitation_mm_per_hour), [0.0, 5.0, 2.0, 2.0]);
}

#[test]
fn leap_years_mixed_years_and_hour_24_make_even_hours() {
    for (stamps, hours) in [
        (["1976,2,28,24", "1990,3,1,1"], 2),
        (["1999,2,29,24", "1985,3,1,1"], 2),
        (["2020,2,28,24", "2020,2,29,1"], 2),
        (["2005,12,31,24", "2006,1,1,2"], 3),
    ] {
        assert_eq!(read(&epw(&stamps.map(|stamp| (stamp, 0.0, "")))).0.hours(), hours, "{stamps:?}");
    }
    let typical = read(&epw(&[("1976,1,31,24", 1.0, ""), ("1994,2,1,1", 2.0, "")])).0;
    let later = typical.starting_at(parse_time("2026-02-01T05:30").unwrap()).unwrap();
    assert_eq!((spell_time(later.start()), later.hours[0].air_c), ("2026-02-01T05:00:00Z".into(), 2.0));
    assert!(
        typical
            .starting_at(parse_time("2026-06-01").unwrap())
            .is_err_and(|error| error.to_string().contains("runs from"))
    );
}

#[test]
fn no_damage_to_a_file_makes_it_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let files = [[ABOUT, CLEAN].concat(), epw(&[("1999,1,1,1", -5.0, "2,1"), ("1999,1,1,3", 0.0, "2,6")])];
    for case in 0..3000 {
        let mut cells: Vec<_> = files[case % 2].split(',').collect();
        for _ in 0..3 {
            let index = rng.usize(..cells.len());
            cells[index] = ["", "inf", "-1e300", "9999999999999", "\n", "é:", "\"", "-7", "time"][rng.usize(..9)];
        }
        if let Ok((file, _)) = WeatherFile::parse(&cells.join(","), [0.0; 2]) {
            assert!(file.weather(0.0).unwrap().check().is_ok());
            assert!(file.hours.iter().all(|hour| hour.check().is_ok()));
        }
    }
}
