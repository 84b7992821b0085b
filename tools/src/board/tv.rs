//! The page for the TV: today's top ten, and the running rounds.

use axum::Router;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use hohohunt_event::brand::Text;
use hohohunt_event::score::clock;
use hohohunt_event::score::{self, Score};
use maud::{Markup, html};

use super::web::{Answer, Board, Shared, page};

const LEADERS: usize = 10;
/// More would be too small to see, so they take turns.
const MAX_YARDS: usize = 8;
const TURN_SECONDS: u64 = 5;

pub fn routes() -> Router<Shared> {
    Router::new().route("/", get(whole)).route("/now", get(changing))
}

async fn whole(State(board): State<Shared>) -> Answer<Html<String>> {
    let board = &mut *board.lock();
    let sections = sections(board)?;
    let brand = &board.brand;
    let body = html! {
        header {
            h1 .fit { span { (brand.title) } }
            @if brand.logo.is_some() { img #logo src="/logo.png" alt=""; }
        }
        main { (sections) }
        p #offline role="alert" hidden { (offline_text(brand.texts.language)) }
        script type="module" src="/tv.js" {}
    };
    Ok(page(&brand.title, brand.texts.language, "tv", body))
}

async fn changing(State(board): State<Shared>) -> Answer<Html<String>> {
    Ok(Html(sections(&mut board.lock())?.into_string()))
}

fn sections(Board { store, brand, headsets, .. }: &mut Board) -> anyhow::Result<Markup> {
    let say = |text| brand.texts.say(text, &[]);
    let today = store.today()?;
    let shown = today.shown(brand);
    let leaders = shown.map_or(&[][..], |ranking| &ranking.entries);
    let running: Vec<_> = headsets.awake().filter_map(|(_, headset)| headset.round.as_ref()).collect();
    let yards = turn_of(&running);
    Ok(html! {
        section #leaders {
            h2 .fit { span { (say(Text::Leaders)) } }
            @if leaders.is_empty() { p .hint .fit { span { (say(Text::Nobody)) } } }
            ol {
                @for (index, entry) in leaders.iter().take(LEADERS).enumerate() {
                    (row(Some(index), &entry.score, today.latest[0].score.id == entry.score.id))
                }
            }
        }
        section #running data-yards=(yards.len()) {
            @if yards.is_empty() { p .hint .fit { span { (say(Text::TvWaiting)) } } }
            @for (round, yard) in yards {
                figure {
                    .player .fit { bdi { (round.name) } }
                    b .clock { (clock(round.seconds_left)) }
                    img src=(yard) alt="" decoding="sync";
                    p .fit { span { (brand.texts.say(Text::Progress, &[("found", &round.found), ("total", &round.total)])) } }
                }
            }
        }
        section #latest {
            @if !today.latest.is_empty() { h2 .fit { span { (say(Text::TvLatest)) } } }
            ol {
                @for entry in &today.latest {
                    @let ranking = shown.filter(|ranking| ranking.rules == entry.score.rules);
                    (row(ranking.map(|ranking| ranking.place_of(entry)), &entry.score, false))
                }
            }
        }
    })
}

/// Returns the rounds whose turn it is. Each turn has about as many.
fn turn_of<T>(running: &[T]) -> &[T] {
    let turns = running.len().div_ceil(MAX_YARDS).max(1);
    let turn = (score::now() / TURN_SECONDS) as usize % turns;
    &running[running.len() * turn / turns..running.len() * (turn + 1) / turns]
}

/// Lays out a row of the ranking. `place` is from 0. A round under other rules than the TV's has none.
fn row(place: Option<usize>, score: &Score, is_newest: bool) -> Markup {
    html! {
        li .newest[is_newest] {
            .place { @if let Some(place) = place { (place + 1) } @else { "–" } }
            .name .fit { bdi { (score.name) } }
            .ticket { (score.ticket) }
            .gifts { (score.gifts) "★" }
            .time { (format!("{:.1} s", score.seconds)) }
        }
    }
}

fn offline_text(language: &str) -> &'static str {
    match language {
        "de" => "Keine Verbindung. Die Ergebnisse werden nachgetragen.",
        "es" => "Sin conexión. Los resultados aparecerán más tarde.",
        "fr" => "Pas de connexion. Les scores seront ajoutés plus tard.",
        _ => "No connection. Scores will catch up.",
    }
}
