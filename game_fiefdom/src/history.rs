//! The hours before the game begins, played out on the snow so that the street looks lived in.

use firn_engine::Result;
use firn_engine::bodies::Footsteps;
use firn_engine::graph::Frame;
use firn_engine::snow::Snow;
use firn_engine::weather::Weather;
use glam::{Vec2, vec2};

use crate::sky::Outlook;
use crate::street::{NORTH_WEST, SOUTH_EAST};

/// The share of the lying snow that came after the tracks were made.
const LATER_FALL: f64 = 0.08;
const TRACK_M: f32 = 1.55;
const TYRE_M: f32 = 0.22;
const PIECES: usize = 48;

/// Curves, each by its start, the point that it bends toward, and its end.
const DRIVES: [[Vec2; 3]; 4] = [
    [vec2(NORTH_WEST.x, 8.7), vec2(0.0, 9.6), vec2(SOUTH_EAST.x, 8.9)],
    [vec2(7.4, NORTH_WEST.y), vec2(7.0, -9.0), vec2(7.1, 0.5)],
    [vec2(7.1, 0.5), vec2(7.2, 8.3), vec2(-1.0, 8.1)],
    [vec2(-1.0, 8.1), vec2(-9.0, 7.9), vec2(NORTH_WEST.x, 8.3)],
];
const WALKS: [[Vec2; 3]; 3] = [
    [vec2(-20.0, 2.2), vec2(-6.0, 2.6), vec2(-2.4, 0.6)],
    [vec2(-2.2, 0.6), vec2(2.4, 3.4), vec2(1.3, -14.0)],
    [vec2(14.0, 14.0), vec2(9.0, 2.0), vec2(1.9, 2.4)],
];

/// The last walk is the player's own, and this is where it ends.
pub const PLAYER_START: Vec2 = WALKS[2][2];

pub fn play(frame: &mut Frame, snow: &mut Snow, outlook: &Outlook, weather: &Weather) -> Result<()> {
    snow.set_ground_temperature(outlook.ground_c)?;
    // This tells it the wind to drift by.
    snow.weather(weather, 0.0)?;
    snow.fall(outlook.lying_cm * (1.0 - LATER_FALL))?;
    snow.settle(frame)?;
    for curve in DRIVES {
        let wheels = |(at, heading): (Vec2, Vec2)| [-0.5, 0.5].map(|side| at + heading.perp() * side * TRACK_M);
        for pair in along(curve).map(wheels).collect::<Vec<_>>().windows(2) {
            (0..2).try_for_each(|wheel| snow.tyre(pair[0][wheel], pair[1][wheel], TYRE_M))?;
        }
    }
    for curve in WALKS {
        let mut feet = Footsteps::new(curve[0]);
        along(curve).try_for_each(|(at, _)| feet.walk_to(snow, at, false))?;
    }
    snow.fall(outlook.lying_cm * LATER_FALL)?;
    snow.weather(weather, outlook.earlier_hours * 3600.0)?;
    snow.settle(frame)
}

/// Points on the curve, each with its heading.
fn along([start, bend, end]: [Vec2; 3]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..=PIECES).map(move |piece| {
        let share = piece as f32 / PIECES as f32;
        let (from, to) = (start.lerp(bend, share), bend.lerp(end, share));
        (from.lerp(to, share), (to - from).normalize())
    })
}
