use super::*;

const DAY: f64 = 86_400.0;

fn hours(days: std::ops::Range<u32>) -> impl Iterator<Item = f64> {
    (days.start * 24..days.end * 24).map(|hour| f64::from(hour) * 3600.0)
}

#[test]
fn what_falls_follows_the_air() {
    use Precipitation::*;
    let falling = [-0.51, -0.5, 1.5, 1.51].map(|air_c| Weather::new(air_c, 1.0).falling().unwrap());
    assert_eq!(falling, [Snow, Sleet, Sleet, Rain]);
    assert_eq!(Weather { freezing_rain: true, ..Weather::new(-3.0, 1.0) }.falling(), Some(FreezingRain));
    assert_eq!(Weather::new(-3.0, 0.0).falling(), None);
    let [snow, rain] =
        [-5.0, 5.0].map(|air_c| Weather { wind: Vec2::new(3.0, -4.0), ..Weather::new(air_c, 1.0) }.slant());
    assert!(snow.abs_diff_eq(rain * 3.0, 1e-6));
    assert!(rain.x > 0.0);
}

#[test]
fn four_months_are_four_seasons_and_one_solar_year() {
    use Season::*;
    for latitude in [39.95, -39.95] {
        let climate = Climate::four_months(latitude, -75.17, 1).unwrap();
        let seasons = [0.0, 29.9, 30.1, 60.1, 90.1, 119.9, 120.1].map(|day| climate.date(day * DAY).season);
        assert_eq!(seasons, [Winter, Winter, Spring, Summer, Autumn, Autumn, Winter]);
        let elevation = |seconds| climate.sun(seconds).unwrap().elevation_degrees;
        let [midwinter, midsummer, again] = [7.5, 67.5, 127.5].map(|day| elevation(day * DAY));
        assert!((midwinter - 26.6).abs() < 0.3);
        assert!((midsummer - 73.4).abs() < 0.3);
        assert!((again - midwinter).abs() < 0.1);
        let daylight = |day| hours(day..day + 1).filter(|&seconds| elevation(seconds) > 0.0).count();
        assert_eq!((daylight(7), daylight(67)), (9, 15));
    }
}

#[test]
fn left_alone_it_snows_in_winter_and_never_in_summer() {
    for seed in 0..12 {
        let climate = Climate::four_months(39.95, -75.17, seed).unwrap();
        let season = |days| hours(days).map(|seconds| climate.weather(seconds).unwrap()).collect::<Vec<_>>();
        let winter = season(0..30);
        let summer = season(60..90);
        let snowy_hours =
            |season: &[Weather]| season.iter().filter(|hour| hour.falling() == Some(Precipitation::Snow)).count();
        assert!(snowy_hours(&winter) > 20, "seed {seed}");
        assert_eq!(snowy_hours(&summer), 0, "seed {seed}");
        let warmest_in_winter = winter.iter().map(|hour| hour.air_c).fold(f32::MIN, f32::max);
        assert!(summer.iter().all(|hour| hour.air_c > warmest_in_winter && hour.check().is_ok()));
    }
}

#[test]
fn nights_are_seven_degrees_colder_than_noons() {
    let climate = Climate::four_months(39.95, -75.17, 3).unwrap();
    let mean_c = |hour: f64| {
        (0..120).map(|day| climate.weather((f64::from(day) + hour / 24.0) * DAY).unwrap().air_c).sum::<f32>() / 120.0
    };
    assert!((mean_c(12.0) - mean_c(0.0) - 7.0).abs() < 0.1);
}

#[test]
fn a_dated_climate_keeps_the_real_calendar() {
    let start = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_771_606_800);
    let climate = Climate::dated(39.95, -75.17, start, 0).unwrap();
    let real = Sun::at(39.95, -75.17, start + std::time::Duration::from_secs(120 * 86_400)).unwrap();
    assert!(climate.sun(120.0 * DAY).unwrap().direction().abs_diff_eq(real.direction(), 1e-5));
    assert_eq!([0.0, 120.0].map(|day| climate.date(day * DAY).season), [Season::Winter, Season::Summer]);
    assert!(Climate::dated(91.0, 0.0, start, 0).is_err());
    assert!(climate.weather(f64::NAN).is_err());
}
