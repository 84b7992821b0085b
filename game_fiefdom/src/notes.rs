//! The words on the screen: the keys, the weather, and why the snow underfoot is as it is.

use std::f32::consts::FRAC_PI_4;

use firn_engine::math::Pose;
use firn_engine::render::Scene;
use firn_engine::snow::{Explanation, Snow};
use firn_engine::weather::{Precipitation, Weather};
use glam::{Vec2, Vec4};

const KEYS: &str = "WASD walk · Shift run · Q E turn · Z X zoom · I hide this
1–5 presets · R sleet, rain, ice · N seasons · T hurry · M even melt";
/// They hang this far before the eye, where half of the view is this high.
const AHEAD_M: f32 = 0.1;
const LINE_SHARE: f32 = 0.065;
const OUTLINE_SHARE: f32 = 0.006;
const OUTLINE: Vec4 = Vec4::new(0.01, 0.01, 0.03, 1.0);

pub fn write(scene: &mut Scene, eye: Pose, height_radians: f32, weather: &Weather, snow: &Snow, feet: Vec2) {
    let falling = match weather.falling() {
        Some(Precipitation::Snow) => "snow",
        Some(Precipitation::Sleet) => "sleet",
        Some(Precipitation::FreezingRain) => "freezing rain",
        Some(_) => "rain",
        None => "dry",
    };
    let mut report = format!("{:.0} °C · {falling} · wind {:.0} m/s", weather.air_c, weather.wind.length());
    if let Some(Explanation { share, shelter, warmth, bank, ridge, rounding, wind, .. }) = snow.explain(feet) {
        let factors = [
            ("shelter", shelter),
            ("warmth", warmth),
            ("bank", bank),
            ("ridge", ridge),
            ("edge", rounding),
            ("wind", wind),
        ];
        report += &format!("\nThis spot gets {:.0}% of the fall", share * 100.0);
        report.extend(
            factors
                .iter()
                .filter(|factor| (factor.1 - 1.0).abs() >= 0.01)
                .map(|(name, factor)| format!(" · {name} ×{factor:.2}")),
        );
    }
    let half_m = AHEAD_M * (height_radians / 2.0).tan();
    for (text, up) in [(report.as_str(), 0.93), (KEYS, -0.85)] {
        // An outline keeps them readable on snow.
        let outline = (0..8).map(|nth| (Vec2::from_angle(nth as f32 * FRAC_PI_4) * OUTLINE_SHARE, OUTLINE));
        for (offset, colour) in outline.chain([(Vec2::ZERO, Vec4::ONE)]) {
            let position = eye.point(((offset + Vec2::Y * up) * half_m).extend(-AHEAD_M));
            scene.text(text, Pose { position, ..eye }, half_m * LINE_SHARE, colour);
        }
    }
}
