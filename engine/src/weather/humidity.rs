//! Water vapour in the air.

/// The psychrometric constant at sea level, in kPa for each °C.
const PSYCHROMETRIC: f32 = 0.0665;

/// Returns the temperature to which evaporation cools a wet thing, such as a melting flake.
pub fn wet_bulb_c(air_c: f32, humidity_percent: f32) -> f32 {
    let vapour_kpa = saturation_kpa(air_c) * humidity_percent / 100.0;
    // Newton's method comes within a hundredth of a degree in these steps.
    (0..5).fold(air_c, |guess_c, _| {
        let saturation_kpa = saturation_kpa(guess_c);
        let slope = saturation_kpa * 17.625 * 243.04 / (guess_c + 243.04).powi(2);
        guess_c - (saturation_kpa - PSYCHROMETRIC * (air_c - guess_c) - vapour_kpa) / (slope + PSYCHROMETRIC)
    })
}

/// This is the Magnus formula, over water.
fn saturation_kpa(celsius: f32) -> f32 {
    0.610_94 * (17.625 * celsius / (celsius + 243.04)).exp()
}
