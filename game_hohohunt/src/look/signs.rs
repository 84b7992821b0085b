//! The words in the world: the clock on the fence, what to do, and the leaderboard.

use firn_engine::math::Pose;
use firn_engine::render::Scene;
use glam::{Quat, Vec3, Vec4, vec3, vec4};
use hohohunt_event::ScoreKeeper;
use hohohunt_event::brand::{Brand, Colour, Colours, Text};
use hohohunt_event::score::Standings;

use super::notice::Notice;

/// A middle, a yaw, and a width and height.
pub type Sign = (Vec3, f32, [f32; 2]);

pub const CLOCK: Sign = (vec3(0.0, 1.12, -2.78), 0.0, [1.5, 0.74]);
pub const LEADERS: Sign = (vec3(1.75, 1.3, -2.7), -0.5, [1.0, 0.74]);
/// Each stands only if the brand has a logo for it.
pub const BANNERS: [Sign; 2] =
    [(vec3(-2.35, 1.8, -3.0), 0.6, [1.25, 0.62]), (vec3(1.79, 2.18, -2.77), -0.5, [1.0, 0.48])];

const ALARM: Colour = Colour(0xff6f59);
/// The opacity of small print. Dark ink fades much faster than light ink does.
const FAINT_LIGHT: f32 = 0.5;
const FAINT_DARK: f32 = 0.92;

/// Returns the pose at a point of the sign's face, from its middle.
pub fn on((position, yaw, _): Sign, x: f32, y: f32) -> Pose {
    let sign = Pose { position, orientation: Quat::from_rotation_y(yaw) };
    Pose { position: sign.point(vec3(x, y, 0.03)), ..sign }
}

pub fn write(
    scene: &mut Scene,
    Notice { headline, is_urgent, figures, advice }: Notice,
    brand: &Brand,
    scores: &ScoreKeeper,
) {
    let Colours { background, accent, text, .. } = brand.colours;
    let faint = ink(text).with_w(if brand.colours.has_dark_words() { FAINT_DARK } else { FAINT_LIGHT });
    let [accent, chalk, alarm] = [accent, text, background.readable_ink(&[ALARM, Colour(0xc01000)])].map(ink);
    let mut write = |text: &str, pose: Pose, line_m: f32, room: [f32; 2], colour: Vec4| {
        scene.text(text, pose, line_m.min(fitting(brand, text, room)), colour);
    };
    write(&headline, on(CLOCK, 0.0, 0.19), 0.3, [1.3, 0.3], if is_urgent { alarm } else { accent });
    write(&figures, on(CLOCK, 0.0, -0.02), 0.088, [1.4, 0.26], chalk);
    let from_foot = advice.lines().count().min(2) as f32 * 0.073;
    write(&advice, on(CLOCK, 0.0, from_foot - 0.375), 0.066, [1.4, 0.15], faint);

    write(&brand.texts.say(Text::Leaders, &[]), on(LEADERS, 0.0, 0.26), 0.1, [0.9, 0.11], accent);
    let Standings { leaders, player, .. } = &scores.standings;
    let below = player.as_ref().filter(|player| player.0 >= Standings::LEADERS).map(|(place, score)| (*place, score));
    let rows = leaders.iter().enumerate().take(Standings::LEADERS - usize::from(below.is_some())).chain(below);
    for (row, (place, score)) in rows.enumerate() {
        let colour = if player.as_ref().is_some_and(|player| player.0 == place) { accent } else { chalk };
        let cells = [
            (-0.42, 0.12, place.saturating_add(1).to_string()),
            (-0.16, 0.4, score.name.clone()),
            (0.13, 0.16, format!("{}★", score.gifts)),
            (0.35, 0.27, format!("{:.1} s", score.seconds)),
        ];
        for (x, width_m, text) in cells {
            write(&text, on(LEADERS, x, 0.13 - row as f32 * 0.1), 0.07, [width_m, 0.08], colour);
        }
    }
    if !scores.records.could_not_save() {
        write(scores.label(), on(LEADERS, 0.0, -0.34), 0.04, [0.9, 0.05], faint);
    }
    let notes = [(scores.records.could_not_save(), Text::Unsaved, -0.34), (leaders.is_empty(), Text::Nobody, 0.0)];
    for (_, text, y) in notes.into_iter().filter(|note| note.0) {
        write(&brand.texts.say(text, &[]), on(LEADERS, 0.0, y), 0.055, [0.9, 0.13], faint);
    }
}

/// Shows a headline, a request and a note before the eyes, in the dark between two players.
pub fn message(scene: &mut Scene, brand: &Brand, head: Pose, lines: [String; 3]) {
    let Colours { accent, text, .. } = brand.colours;
    for (text, (colour, y, height_m)) in
        lines.into_iter().zip([(accent, 0.16, 0.2), (text, -0.08, 0.15), (text, -0.3, 0.09)])
    {
        let line_m = fitting(brand, &text, [1.7, height_m]);
        scene.text(
            text,
            Pose { position: head.point(vec3(0.0, y, -2.0)), ..head },
            line_m,
            ink(Colour::DARK.readable_ink(&[colour])),
        );
    }
}

/// Marks where a desktop player's scoop will go.
pub fn mark(scene: &mut Scene, spot: Vec3, head: Pose) {
    scene.text(
        "+",
        Pose { position: spot.move_towards(head.position, 0.15), ..head },
        0.07,
        vec4(1.0, 0.62, 0.13, 0.8),
    );
}

/// Returns the tallest lines in which `text` fills no more than this width and height.
fn fitting(brand: &Brand, text: &str, [width_m, height_m]: [f32; 2]) -> f32 {
    (width_m / brand.font().width(text)).min(height_m / (text.lines().count().max(1) as f32 * 1.1 - 0.1))
}

fn ink(colour: Colour) -> Vec4 {
    colour.paint().linear().extend(1.0)
}
