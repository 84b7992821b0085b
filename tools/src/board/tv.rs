//! The page for the TV: today's top ten, the running rounds, and the codes of the newest cards.

use anyhow::Result;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use axum::{Extension, Form, Router};
use hohohunt_event::brand::{Brand, Text};
use hohohunt_event::score::{self, Score, clock};
use maud::{Markup, html};
use serde::Deserialize;

use super::card;
use super::connections::RemotePeer;
use super::gate::is_same_secret;
use super::store::{Store, StoredRound};
use super::web::{Answer, Board, Shared, logos, page};

const LEADERS: usize = 10;
/// More would be too small to see, so they take turns.
const MAX_YARDS: usize = 8;
const TURN_SECONDS: u64 = 5;
/// A card's code is shown until it has been scanned, or for this long.
const CODE_SECONDS: u64 = 180;
const MAX_CODES: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
struct TvQuery {
    key: String,
}

pub fn routes() -> Router<Shared> {
    Router::new().route("/", get(whole)).route("/now", get(changing))
}

async fn whole(
    State(board): State<Shared>,
    Extension(peer): Extension<RemotePeer>,
    Form(query): Form<TvQuery>,
) -> Answer<Html<String>> {
    let board = &mut *board.lock();
    let sections = sections(board, peer, &query)?;
    let brand = &board.brand;
    let body = html! {
        header { h1 .fit { span { (brand.title) } } (logos(brand)) }
        main { (sections) }
        p #offline role="alert" hidden { (offline_text(brand.texts.language)) }
        script type="module" src="/tv.js" {}
    };
    Ok(page(&brand.title, brand.texts.language, "tv", body))
}

async fn changing(
    State(board): State<Shared>,
    Extension(peer): Extension<RemotePeer>,
    Form(query): Form<TvQuery>,
) -> Answer<Html<String>> {
    Ok(Html(sections(&mut board.lock(), peer, &query)?.into_string()))
}

/// Returns the rounds whose codes are due, each with its code's address. Guests can open this page too, so only the
/// laptop and a TV with the key get any.
fn codes(store: &mut Store, peer: RemotePeer, query: &TvQuery) -> Result<Vec<(StoredRound, String)>> {
    let mut codes = Vec::new();
    if peer.is_local || is_same_secret(&query.key.to_ascii_uppercase(), &store.tv_key()?) {
        for entry in store.unopened(CODE_SECONDS, MAX_CODES)? {
            codes.extend(store.card_of(&entry.score.id)?.map(|card| (entry, card::path(&card) + "/code.svg")));
        }
    }
    Ok(codes)
}

fn sections(Board { store, brand, headsets, .. }: &mut Board, peer: RemotePeer, query: &TvQuery) -> Result<Markup> {
    let say = |text| brand.texts.say(text, &[]);
    let codes = codes(store, peer, query)?;
    let today = store.today()?;
    let shown = today.shown(brand);
    let leaders =
        today.recalled.as_ref().map(|(_, ranking)| ranking).or(shown).map_or(&[][..], |ranking| &ranking.entries);
    let newest = today.latest.first().map(|entry| &entry.score.id);
    let place_of = |entry: &StoredRound| {
        shown.filter(|ranking| ranking.rules == entry.score.rules).map(|ranking| ranking.place_of(entry))
    };
    let running: Vec<_> = headsets
        .awake()
        .filter(|headset| !headset.is_idle_desktop())
        .filter_map(|headset| headset.round.as_ref())
        .collect();
    let yards = turn_of(&running);
    Ok(html! {
        section #leaders {
            h2 .fit {
                span {
                    (say(Text::Leaders))
                    @if let Some((day, _)) = &today.recalled { " · " (brand.texts.say(Text::EventDay, &[("day", day)])) }
                }
            }
            @if leaders.is_empty() { p .hint .fit { span { (say(Text::Nobody)) } } }
            ol {
                @for (index, entry) in leaders.iter().take(LEADERS).enumerate() {
                    (row(brand, Some(index), &entry.score, newest == Some(&entry.score.id)))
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
        @if codes.is_empty() {
            section #latest {
                @if !today.latest.is_empty() { h2 .fit { span { (say(Text::TvLatest)) } } }
                ol { @for entry in &today.latest { (row(brand, place_of(entry), &entry.score, false)) } }
            }
        } @else {
            section #latest .codes {
                h2 .fit { span { (say(Text::TvScan)) } }
                ol { @for (entry, code) in &codes { li { img .code src=(code) alt=""; (cells(brand, place_of(entry), &entry.score)) } } }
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
fn row(brand: &Brand, place: Option<usize>, score: &Score, is_newest: bool) -> Markup {
    html! { li .newest[is_newest] { (cells(brand, place, score)) } }
}

fn cells(brand: &Brand, place: Option<usize>, score: &Score) -> Markup {
    html! {
        .place { @if let Some(place) = place { (place + 1) } @else { "–" } }
        .name .fit { bdi { (score.name) } }
        .ticket { (score.ticket) }
        .gifts { (score.gifts) "★" }
        .time { (brand.texts.numbers.write(score.seconds, 1)) " s" }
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
