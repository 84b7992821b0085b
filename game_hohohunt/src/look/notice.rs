//! What the clock's board says.

use std::fmt::Display;

use firn_engine::input::{Key, KeyboardLayout};
use hohohunt_event::ScoreKeeper;
use hohohunt_event::brand::{Brand, Text};
use hohohunt_event::records::ADVENT_DAYS;
use hohohunt_event::score::{Effort, clock};

use crate::play::hunt::Hunt;
use crate::play::{Mode, Play};
use crate::tuning::INTRO_SECONDS;

/// A notice's parts, from the top down.
pub struct Notice {
    pub headline: String,
    pub is_urgent: bool,
    pub figures: String,
    pub advice: String,
}

impl Notice {
    pub fn of(play: &Play, brand: &Brand, scores: &ScoreKeeper, in_headset: bool, layout: KeyboardLayout) -> Self {
        let letter = layout.label(Key::H);
        let stick = brand.texts.say(Text::Stick, &[]);
        let [confirm, back, toggle] = if in_headset { ["A", "B", &stick] } else { ["Enter", "Tab", &letter] };
        let keys: [(&str, &dyn Display); 3] = [("confirm", &confirm), ("back", &back), ("toggle", &toggle)];
        let say = |text: Text, blanks: &[(&str, &dyn Display)]| brand.texts.say(text, &[&keys, blanks].concat());
        let plain = |text: Text| say(text, &[]);
        let effort = |text: Text, Effort { strokes, litres, kilograms }: Effort| {
            say(text, &[("litres", &litres.round()), ("kilograms", &kilograms.round()), ("strokes", &strokes)])
        };
        let round_effort = effort(Text::Effort, play.effort);
        let gifts = |text: Text, hunt: &Hunt| say(text, &[("found", &hunt.found()), ("total", &hunt.gifts.len())]);

        let allowed = scores.allowed();
        let is_finished = play.finished_seconds.is_some();
        let (headline, figures, advice) = match &play.mode {
            _ if play.paused => (plain(Text::Paused), vec![], vec![]),
            Mode::Hunt(hunt) if is_finished => {
                let mut figures = vec![round_effort];
                if let Some((place, score)) = &scores.standings.player {
                    let seconds = format!("{:.1}", score.seconds);
                    let rank = place.saturating_add(1);
                    let players = scores.standings.players;
                    figures.insert(
                        0,
                        say(
                            Text::Result,
                            &[("found", &score.gifts), ("seconds", &seconds), ("rank", &rank), ("players", &players)],
                        ),
                    );
                    figures.extend(ticket(brand, scores));
                }
                let next = match (allowed.again, allowed.free_play) {
                    (true, true) => Text::Again,
                    (true, false) => Text::AgainOnly,
                    (false, true) => Text::ToFree,
                    (false, false) if in_headset => Text::HandBack,
                    (false, false) => Text::MakeWay,
                };
                (
                    plain(if hunt.found() == hunt.gifts.len() { Text::Won } else { Text::Lost }),
                    figures,
                    vec![plain(next)],
                )
            }
            Mode::Hunt(hunt) if hunt.is_running => {
                (clock(hunt.seconds_left()), vec![gifts(Text::Progress, hunt)], vec![])
            }
            Mode::Hunt(hunt) if hunt.intro_seconds < INTRO_SECONDS => {
                (brand.title.clone(), vec![plain(Text::Intro)], vec![plain(Text::Skip)])
            }
            Mode::Hunt(hunt) => {
                let how = match (in_headset, play.shovel.is_held()) {
                    (true, false) => Text::Take,
                    (true, true) => Text::Scoop,
                    (false, _) => Text::Mouse,
                };
                let advice = [how].into_iter().chain(allowed.free_play.then_some(Text::ToFree));
                (clock(hunt.seconds_left()), vec![gifts(Text::Task, hunt)], advice.map(plain).collect())
            }
            Mode::Free(snowballs) => {
                let state = plain(if snowballs.hard_snow { Text::On } else { Text::Off });
                (plain(Text::Free), vec![round_effort], vec![say(Text::FreeAdvice, &[("state", &state)])])
            }
            Mode::Advent(day) if is_finished => (
                say(Text::DayDone, &[("day", &day.number)]),
                vec![round_effort, effort(Text::DayTotal, scores.records.advent)],
                vec![say(Text::NextDay, &[("day", &scores.records.next_day())])],
            ),
            Mode::Advent(day) => (
                say(Text::Day, &[("day", &day.number), ("days", &ADVENT_DAYS)]),
                vec![say(Text::DayProgress, &[("percent", &(day.progress * 100.0).round())]), round_effort],
                vec![plain(Text::ToHunt)],
            ),
        };
        let is_hurrying = matches!(&play.mode, Mode::Hunt(hunt) if hunt.seconds_left() <= hunt.hurry_seconds());
        let is_urgent = is_hurrying && play.is_racing() && !play.paused;
        Self { headline, is_urgent, figures: figures.join("\n"), advice: advice.join("\n") }
    }
}

/// Returns the player's name and ticket, if their round has gone to a board.
pub fn ticket(brand: &Brand, scores: &ScoreKeeper) -> Option<String> {
    let (_, score) = scores.standings.player.as_ref().filter(|_| scores.has_board())?;
    Some(brand.texts.say(Text::Ticket, &[("name", &score.name), ("ticket", &score.ticket)]))
}
