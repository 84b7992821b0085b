//! Weather files as they are downloaded, joined and saved.

use std::fs;

use firn_engine::weather::{Precipitation, Weather, WeatherFile, parse_time, spell_time};

use crate::rig::{assert_near, in_repo};

const SITE: &str = "latitude,longitude,utc_offset_seconds\n47.26,11.39,3600\n\n";

fn stored(name: &str) -> Vec<u8> {
    fs::read(in_repo(&format!("tests/scenes/weather/{name}"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(stored(name)).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<WeatherFile, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    WeatherFile::read(file.path(), [0.0; 2]).map_err(|error| error.to_string())
}

fn hours(file: &WeatherFile) -> Vec<Weather> {
    (0..file.hours()).map(|hour| file.weather(hour as f64 * 3600.0).unwrap()).collect()
}

fn falls_mm(file: &WeatherFile) -> Vec<f32> {
    hours(file).iter().map(|hour| hour.precipitation_mm_per_hour).collect()
}

#[test]
fn each_layout_gives_its_hours_at_its_site() {
    for (name, start, mm) in [
        ("15-minute-and-hourly.csv", "2025-01-12T22", vec![2.0; 6]),
        ("3-hourly.csv", "2025-01-12T20", vec![1.0; 12]),
        ("date-and-time-columns.csv", "2025-01-12T22", vec![1.0; 4]),
        ("pandas-lat-lon-columns.csv", "2025-01-12T22", vec![1.0; 4]),
        ("two-downloads-joined.csv", "2024-12-31T18", vec![1.0; 7]),
        ("two-models.csv", "2025-01-12T22", vec![2.0; 4]),
        ("utf16.csv", "2025-01-12T22", vec![1.2, 1.3, 1.4, 1.5, 1.6, 1.7]),
        ("comma-in-name.epw", "2025-01-12T23", vec![1.0; 4]),
    ] {
        let file = read(stored(name)).unwrap();
        assert_eq!(falls_mm(&file), mm, "{name}");
        assert_eq!(spell_time(file.start()), format!("{start}:00:00Z"), "{name}");
        assert_eq!(file.site(), [47.26, 11.39], "{name}");
    }
}

#[test]
fn tables_of_other_intervals_fill_in_what_the_hourly_one_lacks() {
    let current = "time,temperature_2m,precipitation\n2025-01-13T01:15,9,9\n";
    let quarters =
        ["00:15", "00:30", "00:45", "01:00", "01:15"].map(|time| format!("2025-01-13T{time},0.5\n")).concat();
    let hourly = "time,temperature_2m\n2025-01-13T01:00,-4\n2025-01-13T02:00,-6\n";
    let daily = "time,weather_code,temperature_2m_max,precipitation_sum\n2025-01-13,3,-4,99\n";
    let file = read(format!("{SITE}{current}time,precipitation\n{quarters}{hourly}{daily}")).unwrap();
    assert_eq!(falls_mm(&file), [2.0, 0.5]);
    assert_eq!(hours(&file).iter().map(|hour| hour.air_c).collect::<Vec<_>>(), [-4.0, -6.0]);

    let coarse = read(text("3-hourly.csv").replace("T03:00,-5.0", "T03:00,-2.0")).unwrap();
    assert_eq!(hours(&coarse)[2..6].iter().map(|hour| hour.air_c).collect::<Vec<_>>(), [-5.0, -4.0, -3.0, -2.0]);
    let clocks_go_back =
        "time,temperature_2m,precipitation,utc_offset_seconds\n2024-10-27T02:00,1,1,7200\n2024-10-27T02:00,1,2,3600";
    assert_eq!(falls_mm(&read(clocks_go_back).unwrap()), [1.0, 2.0]);
    // A regional model has no values outside its region.
    assert_eq!(falls_mm(&read(text("two-models.csv").replace("-5.0,2.00", "NaN,NaN")).unwrap()), [1.5; 4]);
}

#[test]
fn what_has_no_one_reading_is_refused_by_name() {
    let joined = text("two-downloads-joined.csv");
    let epw = text("freezing-rain-code.epw");
    for (text, words) in [
        (text("two-locations.csv"), "location 0 at 47.26, 11.39 and location 1 at 46.8, 9.83"),
        (joined.replacen("47.26", "52.5", 1), "52.5, 11.39 and 47.26, 11.39"),
        (epw.clone() + &epw.replace("47.26", "52.5"), "line 13: a second place"),
        (text("comma-in-name.epw").replace(",574.0", ""), "11.39 hours is no time zone"),
        ("time,temperature_2m_degF\n2025-01-13T00:00,20".into(), "`temperature_2m` columns"),
        ("date,temperature_2m\n2025-01-13,1\n2025-01-14,2".into(), "24 hours apart"),
        ("time,temperature_2m,precipitation\n2025-01-13T00:00,1,\"1,200\"".into(), "\"1,200\", which is ambiguous"),
        (joined.replace("2024-12-31T21:00", "noon"), "line 6: \"noon\" is not a time"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn units_totals_and_grouped_thousands_change_nothing() {
    let rows = "2025-06-13T12:00,23.0,0.1,1010.5\n2025-06-13T13:00,32.0,0.2,1001\n";
    let clean = format!("{SITE}time,temperature_2m (°F),precipitation (inch),shortwave_radiation\n{rows}");
    let epw = text("freezing-rain-code.epw");
    let grouped_epw = epw.replace("\n2025,", "\n\"2,025\",").replace("979999999", "\"979,999,999\"");
    let (first_half, second_half) = epw.split_at(epw.find("2025,1,13,3").unwrap());
    for (clean, saved) in [
        (&clean, format!("{SITE}time,temperature_2m,precipitation,shortwave_radiation\niso8601,°F,inch,W/m²\n{rows}")),
        (&clean, clean.clone() + "Total,55.0,0.3,2011.5\nSource: Open-Meteo\n"),
        (&clean, clean.clone() + ",27.5,0.3,\n"),
        (&clean, clean.replace("2025-06-13T13", "Subtotal,23.0,0.1,1\n2025-06-13T13")),
        (&clean, clean.replace("3600", "\"3,600\"").replace("1010.5", "\"1,010.5\"").replace("1001", "\"1,001\"")),
        (&clean, clean.replace(',', ";").replace('.', ",").replace("1010", "1.010").replace("1001", "1.001")),
        (&clean, clean.replace(" (inch)", "（inch）")),
        (&epw, grouped_epw),
        (&epw, epw.replace("979999999", "979999999.0").replace("\n2025,", "\n2025.0,")),
        (&epw, epw.replace("979999999", "'979999999'")),
        (&epw, epw.replace(',', ";").replace('.', ",").replace("\n2025", "\n2.025")),
        (&epw, epw.clone() + "Total,,,,,,-8.0\n"),
        (&epw, [first_half, &epw[..epw.find("2025,").unwrap()], second_half].concat()),
    ] {
        let [clean, copy] = [clean, &saved].map(|text| read(text).unwrap());
        assert_eq!((copy.start(), hours(&copy)), (clean.start(), hours(&clean)), "{saved}");
    }
}

#[test]
fn what_a_file_says_fell_outweighs_the_air() {
    use Precipitation::{FreezingRain, Rain, Sleet, Snow};
    let hour = |columns: &str, values: &str| {
        hours(&read(format!("{SITE}time,temperature_2m,{columns}\n2025-01-13T00:00,{values}")).unwrap())[0]
    };
    for (columns, values, falling) in [
        ("precipitation", "0.3,2", Sleet),
        ("precipitation,weather_code", "2.5,2,75", Snow),
        ("precipitation,weather_code", "1,2,61", Rain),
        ("precipitation,weather_code", "-3,2,61", FreezingRain),
        ("precipitation,weather_code", "0.5,2,66", FreezingRain),
        ("precipitation,weather_code", "-3,2,3", Snow),
        ("precipitation,snowfall,weather_code", "1,2,1.4,61", Snow),
        ("precipitation,snowfall", "-2,2,0", FreezingRain),
        ("precipitation,rain", "1,2,0", Snow),
        ("precipitation,rain", "15,2,0", Rain),
        ("precipitation,relative_humidity_2m", "3,2,40", Snow),
        ("precipitation,relative_humidity_2m", "1,2,100", Sleet),
        ("precipitation,relative_humidity_2m", "3,2,95", Rain),
        ("precipitation,rain,relative_humidity_2m", "3,2,0,40", Snow),
        ("precipitation,snowfall_water_equivalent", "3,2,2", Snow),
    ] {
        assert_eq!(hour(columns, values).falling(), Some(falling), "{columns}: {values}");
    }
    let mixed = hour("rain,showers,snowfall", "0.5,1,2,0.7");
    assert_near(mixed.precipitation_mm_per_hour, 4.0, 1e-6);
    assert_near(mixed.snow_share.unwrap(), 0.25, 1e-6);

    let warm = text("freezing-rain-code.epw").replace("-2.0", "1.0");
    for (codes, falling) in [
        ("0,999199999", Snow),
        ("0,919999999", Rain),
        ("0,997999999", FreezingRain),
        ("0,19999999", Rain),
        // Unobserved codes count for nothing, and the air is dry enough for snow.
        ("9,919999999", Snow),
    ] {
        assert_eq!(hours(&read(warm.replace("0,979999999", codes)).unwrap())[0].falling(), Some(falling), "{codes}");
    }
}

#[test]
fn a_typical_year_runs_on_from_december_into_january() {
    // Each hour's air is the number of its month, and it snows on the last and first days of the year.
    let year = |source: &str, year_of: fn(u32) -> u32| {
        let days = chrono::NaiveDate::from_ymd_opt(2001, 1, 1).unwrap().iter_days().take(365);
        let rows = days.flat_map(|date| (1..=24).map(move |hour| (date, hour))).map(|(date, hour)| {
            let [month, day] = [chrono::Datelike::month(&date), chrono::Datelike::day(&date)];
            let mm = u32::from([[12, 31], [1, 1]].contains(&[month, day]));
            format!("{},{month},{day},{hour},0,?,-{month}{},{mm},1\n", year_of(month), ",".repeat(26))
        });
        read(format!("LOCATION,Town,,,{source},1,40,0,0,0\n{}", rows.collect::<String>())).unwrap()
    };
    let new_years_eve = parse_time("2001-12-31T23:00").unwrap();
    let air_c = |file: &WeatherFile, hour: u32| file.weather(f64::from(hour) * 3600.0).unwrap().air_c;
    for typical in [year("Own", |month| 1990 + month), year("TMY3", |_| 2005)] {
        let file = typical.starting_at(new_years_eve).unwrap();
        assert_eq!(file.hours(), 8760);
        assert_eq!([0, 1, 800, 8760, 8761].map(|hour| air_c(&file, hour)), [-12.0, -1.0, -2.0, -12.0, -1.0]);
        assert_eq!(air_c(&typical, 8760), -1.0);
        assert_eq!(typical.biggest_snowfall().unwrap().1, 48.0);
        assert_eq!(air_c(&typical.starting_at(parse_time("2028-02-29").unwrap()).unwrap(), 0), -2.0);
    }
    assert_eq!(year("AMY", |_| 2001).starting_at(new_years_eve).unwrap().hours(), 1);
}
