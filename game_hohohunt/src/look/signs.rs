//! The words in the world: the clock on the fence, what to do, and the leaderboard.

use firn_engine::math::Pose;
use firn_engine::render::Scene;
use glam::{Quat, Vec3, Vec4, vec3, vec4};

use crate::play::advent::DAYS;
use crate::play::hunt::Hunt;
use crate::play::{Effort, Mode, Play};
use crate::records::Records;
use crate::tuning::{HURRY_SECONDS, INTRO_SECONDS, ROUND_SECONDS};

/// Each is a middle, a yaw, and a width and height.
pub const CLOCK: (Vec3, f32, [f32; 2]) = (vec3(0.0, 0.95, -2.17), 0.0, [1.5, 0.74]);
pub const LEADERS: (Vec3, f32, [f32; 2]) = (vec3(1.62, 1.3, -2.2), -0.55, [1.0, 0.74]);
const SHOWN_LEADERS: usize = 5;

const CHALK: Vec4 = vec4(0.85, 0.85, 0.8, 1.0);
const GOLD: Vec4 = vec4(1.0, 0.62, 0.13, 1.0);
const ALARM: Vec4 = vec4(1.0, 0.16, 0.1, 1.0);
const FAINT: Vec4 = vec4(0.4, 0.52, 0.55, 1.0);

/// What the clock's board says, from the top down.
struct Notice {
    headline: (String, Vec4),
    figures: String,
    advice: String,
}

pub fn pose_of((position, yaw, _): (Vec3, f32, [f32; 2])) -> Pose {
    Pose { position, orientation: Quat::from_rotation_y(yaw) }
}

pub fn write(scene: &mut Scene, play: &Play, records: &Records, in_headset: bool) {
    let mut write = |board, (x, y), line_m, colour, text: &str| {
        scene.text(text, Pose { position: pose_of(board).point(vec3(x, y, 0.03)), ..pose_of(board) }, line_m, colour);
    };
    let Notice { headline, figures, advice } = notice(play, records, in_headset);
    write(CLOCK, (0.0, 0.19), (2.2 / headline.0.chars().count() as f32).min(0.3), headline.1, &headline.0);
    write(CLOCK, (0.0, -0.035), 0.088, CHALK, &figures);
    write(CLOCK, (0.0, -0.22), 0.066, FAINT, &advice);

    write(LEADERS, (0.0, 0.26), 0.1, GOLD, "Best Santas");
    let latest = records.latest.filter(|&place| place >= SHOWN_LEADERS);
    let places = (0..SHOWN_LEADERS - usize::from(latest.is_some())).chain(latest);
    for (row, (place, score)) in places.filter_map(|place| Some((place, records.scores.get(place)?))).enumerate() {
        let colour = if Some(place) == records.latest { GOLD } else { CHALK };
        let name: String = score.name.chars().take(10).collect();
        let cells = [
            (-0.41, (place + 1).to_string()),
            (-0.16, name),
            (0.13, format!("{}★", score.gifts)),
            (0.35, format!("{:.1} s", score.seconds)),
        ];
        cells.iter().for_each(|(x, text)| write(LEADERS, (*x, 0.13 - row as f32 * 0.1), 0.07, colour, text));
    }
    if records.could_not_save || records.scores.is_empty() {
        let text = if records.could_not_save { "The last result could not be saved" } else { "Be the first!" };
        write(LEADERS, (0.0, if records.scores.is_empty() { 0.0 } else { -0.34 }), 0.055, FAINT, text);
    }
}

/// Where a desktop player's scoop will go.
pub fn mark(scene: &mut Scene, spot: Vec3, head: Pose) {
    scene.text("+", Pose { position: spot.move_towards(head.position, 0.15), ..head }, 0.07, GOLD.with_w(0.8));
}

fn notice(play: &Play, records: &Records, in_headset: bool) -> Notice {
    let [confirm, back, toggle] = if in_headset { ["A", "B", "Stick click"] } else { ["Enter", "Tab", "H"] };
    let how = match (in_headset, play.shovel.is_held()) {
        (true, false) => "Take hold of the shovel",
        (true, true) => "Scoop, lift and fling",
        (false, _) => "Hold the mouse to scoop, let go to throw",
    };
    let (is_finished, gold) = (play.finished_seconds.is_some(), |text: &str| (text.to_owned(), GOLD));
    let (headline, figures, advice) = match &play.mode {
        _ if play.paused => (gold("Paused"), String::new(), String::new()),
        Mode::Hunt(hunt) if is_finished => {
            let rank = records
                .latest
                .map_or(String::new(), |place| format!(" · rank {} of {}", place + 1, records.scores.len()));
            let figures = format!("{} gifts · {:.1} s{rank}\n{}", hunt.found(), hunt.clock, effort(play.effort));
            let headline = if hunt.found() == hunt.gifts.len() { "Christmas is saved!" } else { "Time is up!" };
            (gold(headline), figures, format!("\n{confirm}: again · {back}: free play"))
        }
        Mode::Hunt(hunt) if hunt.is_running => {
            (clock(hunt), format!("{} of {} gifts", hunt.found(), hunt.gifts.len()), String::new())
        }
        Mode::Hunt(hunt) if hunt.intro_seconds < INTRO_SECONDS => {
            (gold("Ho-Ho Hunt"), "Look out, Santa!".into(), format!("{confirm}: skip"))
        }
        Mode::Hunt(hunt) => (
            clock(hunt),
            format!("Dig out {} gifts at the ribbons", hunt.gifts.len()),
            format!("{how}\n{back}: free play"),
        ),
        Mode::Free(snowballs) => {
            let hardness = if snowballs.hard_snow { "on" } else { "off" };
            let advice =
                format!("{confirm}: a snowball to push and stack\n{toggle}: hard snow {hardness} · {back}: advent");
            (gold("Free play"), effort(play.effort), advice)
        }
        Mode::Advent(day) if is_finished => {
            let figures = format!(
                "{}\nIn all {:.0} l · {:.0} kg",
                effort(play.effort),
                records.advent.litres,
                records.advent.kilograms
            );
            (
                gold(&format!("Day {} is done!", day.number)),
                figures,
                format!("\n{confirm}: day {} · {back}: the hunt", records.next_day()),
            )
        }
        Mode::Advent(day) => {
            let figures = format!("{:.0}% clear between the stakes\n{}", day.progress * 100.0, effort(play.effort));
            (gold(&format!("Day {} of {DAYS}", day.number)), figures, format!("\n{back}: the hunt"))
        }
    };
    Notice { headline, figures, advice }
}

fn clock(hunt: &Hunt) -> (String, Vec4) {
    let left = (ROUND_SECONDS - hunt.clock).ceil();
    (format!("{}:{:02}", left as u32 / 60, left as u32 % 60), if left <= HURRY_SECONDS { ALARM } else { GOLD })
}

fn effort(Effort { strokes, litres, kilograms }: Effort) -> String {
    format!("{litres:.0} l · {kilograms:.0} kg · {strokes} strokes")
}
